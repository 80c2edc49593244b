"""Solutions of POJ 2348. The argument names a fault, and "right" has none."""

import ctypes
import sys

FAULT = sys.argv[1]
PHI = (1 + 5**0.5) / 2


def single(number):
    return ctypes.c_float(number).value


def forced_moves(a, b, twice):
    mover = True
    while a != b and a < twice(b):
        a, b, mover = b, a - b, not mover
    return mover


def search(a, b):
    moves = range(a - b, -1, -b) if b else ()
    return any(not search(max(left, b), min(left, b)) for left in moves)


def mover_wins(first, second):
    a, b = max(first, second), min(first, second)
    if FAULT == "doubling":
        return forced_moves(a, b, lambda number: ctypes.c_int32(2 * number).value)
    if FAULT == "golden-double":
        return a == b or a / b > PHI
    if FAULT == "golden-float":
        return a == b or single(single(a) / single(b)) > single(PHI)
    if FAULT == "plain-search":
        return search(a, b)
    if (FAULT == "larger-first" and first < second) or (FAULT == "equal-numbers" and a == b):
        return False
    return forced_moves(a, b, lambda number: 2 * number)


for line in sys.stdin:
    first, second = map(int, line.split())
    if first == second == 0:
        break
    if FAULT != "skips-a-line" or first // second <= 2_000_000_000:
        print("Stan wins" if mover_wins(first, second) else "Ollie wins")
