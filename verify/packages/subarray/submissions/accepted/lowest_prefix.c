#include <stdio.h>

int main(void) {
    int n, x, sum = 0, lowest = 0, best = -1000;
    scanf("%d", &n);
    while (n--) {
        scanf("%d", &x);
        sum += x;
        if (sum - lowest > best) best = sum - lowest;
        if (sum < lowest) lowest = sum;
    }
    printf("%d\n", best);
}
