#include <algorithm>
#include <cstdio>

int main() {
    int n, x, best = 0, here = 0;
    std::scanf("%d", &n);
    while (n--) {
        std::scanf("%d", &x);
        here = std::max(here + x, 0);
        best = std::max(best, here);
    }
    std::printf("%d\n", best);
}
