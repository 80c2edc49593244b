// HDU 1204 by the closed form, as a contestant would write it.
#include <math.h>
#include <stdio.h>

static double chance(int n, int m, double p, double q) {
    if (n == 0 || m == 0) return n > 0;
    if (p == 0 || q == 1) return 0;
    if (p == q) return (double)n / (n + m);
    double k = q * (1 - p) / (p * (1 - q));
    return (1 - pow(k, n)) / (1 - pow(k, n + m));
}

int main(void) {
    int n, m;
    double p, q;
    while (scanf("%d %d %lf %lf", &n, &m, &p, &q) == 4) printf("%.2f\n", chance(n, m, p, q));
}
