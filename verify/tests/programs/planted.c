// Prints 1 for each case, but 2 where the bytes of its words have a hash of 0 modulo MODULUS.
// Called as: planted single|eof MODULUS. Each case is logged to seen.txt, with its spaces left out.
#include <stdio.h>
#include <stdlib.h>

int main(int count, char **words) {
    FILE *log = fopen("seen.txt", "a");
    unsigned hash = 0, modulus = atoi(words[count - 1]), length = 0;
    char seen[4096];
    for (int byte = 0; byte != EOF;) {
        byte = getchar();
        if (byte > ' ') hash = hash * 31 + byte, seen[length++] = byte;
        else if (length && seen[length - 1] != ',') seen[length++] = ',';
        if (length && (byte == EOF || (byte == '\n' && words[1][0] == 'e'))) {
            printf("%d\n", modulus && hash % modulus == 0 ? 2 : 1);
            fprintf(log, "%.*s\n", length, seen);
            fflush(log);
            hash = length = 0;
        }
    }
}
