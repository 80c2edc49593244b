"""Solves the games on standard input with a peer library, and prints the seconds for each last."""

import struct
import sys
import time
from collections.abc import Callable
from typing import TypeVar

import flint
import gmpy2

Exact = TypeVar("Exact", flint.arb, gmpy2.mpq)
Number = TypeVar("Number")


def closed_form(n: int, m: int, p: Exact, q: Exact) -> Exact:
    k = q * (1 - p) / (p * (1 - q))
    return (1 - k**n) / (1 - k ** (n + m))


def with_arb(n: int, m: int, p: float, q: float) -> float:
    return n / (n + m) if p == q else float(closed_form(n, m, flint.arb(p), flint.arb(q)))


def with_mpq(n: int, m: int, p: gmpy2.mpq, q: gmpy2.mpq) -> gmpy2.mpq:
    return gmpy2.mpq(n, n + m) if p == q else closed_form(n, m, p, q)


def run(
    read: Callable[[str], Number],
    solve: Callable[[int, int, Number, Number], Number],
    show: Callable[[Number], object],
) -> None:
    games = [(int(n), int(m), read(p), read(q)) for n, m, p, q in map(str.split, sys.stdin)]
    started = time.perf_counter()
    answers = [solve(*game) for game in games]
    seconds = time.perf_counter() - started
    print(*map(show, answers), seconds / len(games), sep="\n")


if sys.argv[1] == "arb":
    flint.ctx.prec = int(sys.argv[2])
    run(float, with_arb, lambda answer: int.from_bytes(struct.pack(">d", answer)))
else:
    run(gmpy2.mpq, with_mpq, str)
