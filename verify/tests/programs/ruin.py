"""Solutions of HDU 1204. The argument names a fault, and "right" has none."""

import math
import sys

FAULT = sys.argv[1]
memory = {"filled": 0, "last": 0.0}


def right(n, m, p, q):
    gain, loss = p * (1 - q), q * (1 - p)
    if n == 0 or (m > 0 and gain == 0):
        return 0.0
    if m == 0 or loss == 0:
        return 1.0
    if p == q:
        return n / (n + m)
    k = min(gain, loss) / max(gain, loss)
    gap = abs(p - q) / max(gain, loss)
    log_k = math.log1p(-gap) if gap < 0.5 else math.log(k)
    share = math.expm1(n * log_k) / math.expm1((n + m) * log_k)
    return share if p > q else share * math.exp(m * log_k)


def textbook(n, m, k):
    return (1 - k**n) / (1 - k ** (n + m))


def answer(n, m, p, q):
    best = right(n, m, p, q)
    gain, loss = p * (1 - q), q * (1 - p)
    if n == 0 or m == 0:
        return best
    if FAULT == "no-guard" and loss > 0 and gain == 0:
        return textbook(n, m, loss / gain)
    if FAULT == "never-ends" and p == q:
        return n / (n + m)
    if FAULT == "pivot-threshold" and gain + loss < 1e-9:
        return 0.0
    if FAULT == "fixed-rounds":
        return best * (1 - max(0.0, 1 - gain - loss) ** 2**32)
    if FAULT == "leftover-state":
        if n + m >= 60 and 0 < memory["filled"] < n + m and abs(p - q) < 0.05:
            best = memory["last"]
        memory.update(filled=n + m, last=best)
    if gain == 0 or loss == 0:
        return best
    k = loss / gain
    if FAULT == "power-overflows" and abs(k - 1) > 1e-6:
        return textbook(n, m, k)
    if FAULT == "denominator-overflows" and k > 1.1 and n * math.log(k) < 709:
        return (1 - k**n) / (1 - k**n * math.exp(min(709, m * math.log(k))))
    if FAULT == "tests-p-equals-q" and p != q and k == 1:
        return textbook(n, m, k)
    if FAULT == "fair-typo" and p == q:
        return n / (m + m)
    if FAULT == "negative-zero" and 2 < k < 100:
        return 1 - (1 - k**-m) / (1 - 1 / k) / sum(k**-i for i in range(n + m))
    return best


for line in sys.stdin:
    words = line.split()
    print(f"{answer(int(words[0]), int(words[1]), float(words[2]), float(words[3])):.2f}")
