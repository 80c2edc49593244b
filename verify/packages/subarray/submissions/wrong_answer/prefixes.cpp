#include <algorithm>
#include <cstdio>

int main() {
    int n, x, best = -1000, here = 0;
    std::scanf("%d", &n);
    while (n--) {
        std::scanf("%d", &x);
        here = here + x;
        best = std::max(best, here);
    }
    std::printf("%d\n", best);
}
