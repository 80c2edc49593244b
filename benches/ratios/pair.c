// The generator of the shell loop: one case of Euclid's game for a seed.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **argv) {
    srand(count > 1 ? atoi(argv[1]) : 0);
    int a = rand() % 2147483647 + 1;
    printf("%d %d\n", a, rand() % 2147483647 + 1);
}
