// Plain dynamic programming for the games of ../rules, as a problem setter would write it.
// Usage: grundy GAME < INPUT. It reads the same input as the rules file of that name.

#include <algorithm>
#include <cstdio>
#include <iostream>
#include <string>
#include <vector>

// The values that the moves of one position lead to.
class Reached {
    std::vector<int> marks = std::vector<int>(1 << 16, 0);
    int position = 1;

  public:
    void add(int value) { marks[value] = position; }

    // Returns the least missing value, and starts on the next position.
    int finish() {
        int value = 0;
        while (marks[value] == position) ++value;
        ++position;
        return value;
    }
};

int wythoff(int size) {
    Reached reached;
    std::vector<std::vector<int>> values(size + 1, std::vector<int>(size + 1));
    for (int a = 0; a <= size; ++a) {
        for (int b = 0; b <= size; ++b) {
            for (int left = 0; left < a; ++left) reached.add(values[left][b]);
            for (int left = 0; left < b; ++left) reached.add(values[a][left]);
            for (int take = std::min(a, b); take > 0; --take) reached.add(values[a - take][b - take]);
            values[a][b] = reached.finish();
        }
    }
    return values[size][size];
}

int splits(int size) {
    Reached reached;
    std::vector<int> values(size + 1);
    for (int heap = 0; heap <= size; ++heap) {
        for (int small = 1, large = heap - 1; small < large; ++small, --large) {
            reached.add(values[small] ^ values[large]);
        }
        values[heap] = reached.finish();
    }
    return values[size];
}

int squares(int size) {
    Reached reached;
    std::vector<int> values(size + 1);
    for (int heap = 0; heap <= size; ++heap) {
        for (int root = 1; root * root <= heap; ++root) reached.add(values[heap - root * root]);
        values[heap] = reached.finish();
    }
    return values[size];
}

void pile_pairs() {
    // Every move lowers the sum of the two piles, which starts at 1,000 at most.
    const int most = 1000;
    Reached reached;
    std::vector<std::vector<int>> values(most + 1, std::vector<int>(most + 1));
    for (int sum = 0; sum <= most; ++sum) {
        for (int a = 0, b = sum; b >= 0; ++a, --b) {
            for (int added = 1; 2 * added <= a; ++added) reached.add(values[a - 2 * added][b + added]);
            for (int added = 1; 2 * added <= b; ++added) reached.add(values[a + added][b - 2 * added]);
            values[a][b] = reached.finish();
        }
    }
    int games, pairs, a, b;
    for (std::cin >> games; games > 0; --games) {
        int total = 0;
        for (std::cin >> pairs; pairs > 0 && std::cin >> a >> b; --pairs) total ^= values[a][b];
        std::puts(total != 0 ? "YES" : "NO");
    }
}

int main(int count, char **arguments) {
    std::ios::sync_with_stdio(false);
    const std::string game = count == 2 ? arguments[1] : "";
    if (game == "pile_pairs") {
        pile_pairs();
        return 0;
    }
    int size = 0;
    std::cin >> size;
    if (game == "wythoff") std::printf("%d\n", wythoff(size));
    else if (game == "splits") std::printf("%d\n", splits(size));
    else if (game == "squares") std::printf("%d\n", squares(size));
    else return 2;
}
