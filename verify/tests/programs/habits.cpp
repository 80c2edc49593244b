// Adds two numbers on each line. The argument names what else it does, mostly when the first
// number is 700 or more.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <random>
#include <string>

int main(int count, char **argv) {
    std::string habit = count > 1 ? argv[1] : "";
    if (habit == "leaves-a-child" || habit == "leaves-a-daemon") {
        if (fork() == 0) {
            if (habit == "leaves-a-daemon") setsid();
            for (;;) pause();
        }
    }
    long long a, b, before = 0, lines = 0;
    if (habit == "count-first" && std::scanf("%lld", &before) != 1) return 1;
    while (std::scanf("%lld %lld", &a, &b) == 2) {
        bool strikes = a >= 700;
        if (habit == "stops-at-zeros" && a == 0 && b == 0) break;
        if (habit == "slow") usleep(100000);
        if (habit == "holds-1000" && ++lines > 1000) std::abort();
        if (habit == "hangs-after" && before >= 700 && strikes) pause();
        if (habit == "remembers" && before >= 700 && b >= 50) a++;
        if (strikes && habit == "hangs") pause();
        if (strikes && habit == "crashes") {
            std::fprintf(stderr, "first words\n\x1b[31mlast words\n");
            std::abort();
        }
        if (strikes && habit == "exits-with-3") return 3;
        if (strikes && habit == "skips") continue;
        while (strikes && habit == "floods") std::puts("1");
        while (strikes && habit == "eats") std::memset(new char[1 << 20], 1, 1 << 20);
        if (strikes && habit == "binary") std::fwrite("\xff\0\x1b[2J", 1, 6, stdout);
        if (strikes && habit == "wavers" && std::random_device()() % 2) a++;
        if (strikes && habit == "errs") a++;
        std::printf(habit == "one-line" ? "%lld " : "%lld\n", a + b);
        if (habit == "reads-one") break;
        before = a;
    }
}
