// The first line has n, from 1 to 100,000, and the second n integers from -1000 to 1000.
#include <iostream>
#include <iterator>
#include <sstream>
#include <string>

int main() {
    const std::string text(std::istreambuf_iterator<char>(std::cin), {});
    std::istringstream words(text);
    int n = 0, x = 0;
    if (!(words >> n) || n < 1 || n > 100000) return 43;
    std::string plain = std::to_string(n) + "\n";
    while (n--) {
        if (!(words >> x) || x < -1000 || x > 1000) return 43;
        plain += std::to_string(x) + (n ? " " : "\n");
    }
    return plain == text ? 42 : 43;
}
