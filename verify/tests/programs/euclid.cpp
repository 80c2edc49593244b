// Solutions of POJ 2348. The first argument names a fault, and "right" has none. With a second,
// one case is read and there is no terminator.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <string>

static std::string fault;

static bool right(long long a, long long b) {
    bool mover = true;
    for (; a != b && a < 2 * b; mover = !mover) std::swap(a -= b, b);
    return mover;
}

static bool search(int a, int b) {
    if (b == 0) return false;
    for (int left = a - b; left >= 0; left -= b)
        if (!search(std::max(left, b), std::min(left, b))) return true;
    return false;
}

static bool doubling(int a, int b) {
    bool mover = true;
    for (; a != b && a < int(2u * b); mover = !mover) std::swap(a -= b, b);
    return mover;
}

static bool mover_wins(int first, int second) {
    int a = std::max(first, second), b = std::min(first, second);
    if (fault == "doubling") return doubling(a, b);
    if (fault == "golden-double") return a == b || double(a) / b > (1 + std::sqrt(5.0)) / 2;
    if (fault == "golden-float") return a == b || float(a) / float(b) > (1 + std::sqrt(5.0f)) / 2;
    if (fault == "larger-first") return first >= second && right(a, b);
    if (fault == "equal-numbers") return a != b && right(a, b);
    if (fault == "plain-search") return search(a, b);
    return right(a, b);
}

int main(int count, char **argv) {
    fault = argv[1];
    bool is_right = fault == "right";
    int a, b;
    while (std::scanf("%d %d", &a, &b) == 2 && (a || b)) {
        if (!is_right && fault == "skips-a-line" && a / b > 2000000000) continue;
        bool wins = is_right ? right(std::max(a, b), std::min(a, b)) : mover_wins(a, b);
        std::puts(wins ? "Stan wins" : "Ollie wins");
        if (count > 2) break;
    }
}
