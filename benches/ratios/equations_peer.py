"""Does the work that the arguments name with a peer, and prints its answers and then its seconds."""

import functools
import sys
import tempfile
import time
from collections.abc import Callable, Sequence

import mpmath
import stormpy

WALK = """dtmc module walk
  x: [0..41] init 20; y: [0..41] init 20;
  [] x > 0 & x < 41 & y > 0 & y < 41 ->
     3/10: (x'=x+1) + 2/10: (x'=x-1) + 4/10: (y'=y+1) + 1/10: (y'=y-1);
endmodule
rewards true: 1; endrewards"""

RUIN = """dtmc module ruin
  s: [0..10000] init 5000;
  [] s > 0 & s < 10000 -> 49/100: (s'=s+1) + 51/100: (s'=s-1);
endmodule"""


def ice() -> str:
    """The fewest steps to a corner, where a step may slip sideways or back."""

    def to(a: int, b: int) -> str:
        return f"(x'=max(0, min(24, x + ({a})))) & (y'=max(0, min(24, y + ({b}))))"

    moves = [
        f"[] x + y < 48 -> 7/10: {to(a, b)} + 2/10: {to(b, -a)} + 1/10: {to(-a, -b)};"
        for a, b in ((1, 0), (0, 1), (-1, 0), (0, -1))
    ]
    start = "mdp module ice x: [0..24] init 0; y: [0..24] init 0;"
    return "\n".join([start, *moves, "endmodule rewards true: 1; endrewards"])


Work = Callable[[], Sequence[object]]


def storm(text: str, question: str) -> Work:
    """Building the model is not timed."""
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        print(text, file=file, flush=True)
        program = stormpy.parse_prism_program(file.name)
    properties = stormpy.parse_properties(question, program)
    model = stormpy.build_model[stormpy.Rational](program, properties)
    start = model.initial_states[0]
    return lambda: [stormpy.model_checking(model, properties[0]).get_value(start)]


def wythoff() -> Work:
    @functools.cache
    def win(a: int, b: int) -> bool:
        return (
            any(not win(x, b) for x in range(a))
            or any(not win(a, y) for y in range(b))
            or any(not win(a - k, b - k) for k in range(1, min(a, b) + 1))
        )

    return lambda: [int(win(a, b)) for a in range(201) for b in range(201)]


def recurrence() -> Work:
    """The terms are asked for in order, as CPython cannot recurse so deep."""

    @functools.cache
    def term(k: int) -> int:
        return 1 - k if k < 2 else (k - 1) * (term(k - 1) + term(k - 2)) % 998244353

    return lambda: [term(k) for k in range(10**6 + 1)][-1:]


def formula(function: Callable[..., mpmath.mpf]) -> Work:
    """Reading the numbers is not timed."""
    mpmath.mp.dps = 30
    cases = [[mpmath.mpf(word) for word in line.split()] for line in sys.stdin]
    return lambda: [float(function(*case)) for case in cases]


def ruin(n: mpmath.mpf, m: mpmath.mpf, p: mpmath.mpf, q: mpmath.mpf) -> mpmath.mpf:
    k = q * (1 - p) / (p * (1 - q))
    return (1 - k**n) / (1 - k ** (n + m))


def density(x: mpmath.mpf, s: mpmath.mpf) -> mpmath.mpf:
    return mpmath.exp(-((mpmath.log(x) / s) ** 2) / 2) / (x * s * mpmath.sqrt(2 * mpmath.pi))


WORK: dict[str, Callable[[], Work]] = {
    "walk": lambda: storm(WALK, "R=? [F x=0 | x=41 | y=0 | y=41]"),
    "chain": lambda: storm(RUIN, "P=? [F s=10000]"),
    "ice": lambda: storm(ice(), "Rmin=? [F x + y = 48]"),
    "recurrence": recurrence,
    "wythoff": wythoff,
    "ruin": lambda: formula(ruin),
    "density": lambda: formula(density),
}

work = WORK[sys.argv[1]]()
started = time.perf_counter()
answers = work()
seconds = time.perf_counter() - started
print(*answers, seconds / len(answers), sep="\n")
