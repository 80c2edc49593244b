// Plain generators: `rows KIND N` prints N random rows that depend on each other.
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <set>
#include <string>
#include <vector>

std::mt19937 random_bits(1);

std::vector<std::string> names(int n) {
    std::set<std::string> seen;
    std::vector<std::string> all;
    while (int(all.size()) < n) {
        std::string name(10, 'a');
        for (char &letter : name) letter += random_bits() % 26;
        if (seen.insert(name).second) all.push_back(name);
    }
    return all;
}

int main(int, char **arguments) {
    std::string kind = arguments[1];
    int n = atoi(arguments[2]);
    printf("%d\n", n);
    if (kind == "intervals") {
        std::vector<int> ends(2 * n);
        for (int &end : ends) end = random_bits() % (1000000000 - n);
        std::sort(ends.begin(), ends.end());
        for (int i = 0; i < n; i++) printf("%d %d\n", ends[2 * i] + i, ends[2 * i + 1] + i + 1);
    } else if (kind == "stack") {
        for (int i = 0, size = 0; i < n; i++) {
            if (size > 0 && random_bits() % 2) puts("-"), size--;
            else printf("+ %d\n", int(random_bits() % 1000000000 + 1)), size++;
        }
    } else if (kind == "deletions") {
        std::set<int> seen;
        std::vector<int> present;
        for (int i = 0; i < n; i++) {
            if (!present.empty() && random_bits() % 2) {
                std::swap(present[random_bits() % present.size()], present.back());
                printf("drop %d\n", present.back());
                present.pop_back();
            } else {
                int x = random_bits() % 1000000000 + 1;
                if (seen.insert(x).second) present.push_back(x);
                printf("add %d\n", x);
            }
        }
    } else if (kind == "names") {
        for (auto &name : names(n)) puts(name.c_str());
    } else if (kind == "tree") {
        auto all = names(n);
        for (auto &name : all) puts(name.c_str());
        for (int v = 1; v < n; v++) printf("%s %s\n", all[random_bits() % v].c_str(), all[v].c_str());
    } else {
        for (int i = 0; i < n; i++) {
            std::string digits(100, '0');
            for (char &digit : digits) digit += random_bits() % 10;
            digits[0] = '1' + random_bits() % 9;
            puts(digits.c_str());
        }
    }
}
