// Peers of the rules files whose states are dense enough to fill a table from the bottom up.
// Use: echo SIZE | ./tables GAME

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

namespace {

int read_number() {
    int number;
    if (std::scanf("%d", &number) != 1) {
        std::fputs("the size is missing from the input\n", stderr);
        std::exit(2);
    }
    return number;
}

// The same generator as in the rules files.
int next_random() {
    static std::uint64_t seed = 1;
    seed = seed * 48271 % 2147483647;
    return static_cast<int>(seed);
}

// Boards are numbered in the combinatorial number system, so the table has no gaps, and every
// move leads to a smaller number. The rows are kept shortest first.
int chomp_board() {
    const int rows = read_number(), columns = read_number();
    int choose[32][32] = {};
    for (int n = 0; n <= rows + columns; n++) {
        choose[n][0] = 1;
        for (int k = 1; k <= n; k++) choose[n][k] = choose[n - 1][k - 1] + choose[n - 1][k];
    }
    const int boards = choose[rows + columns][rows];
    std::vector<std::uint8_t> grundy(boards);
    // Eating the poison would lead to board 0. No mex reaches this value, so that move is ignored.
    grundy[0] = 255;
    int widths[16] = {}, seen[256] = {};
    for (int board = 1; board < boards; board++) {
        int grown = 0;
        while (grown + 1 < rows && widths[grown] == widths[grown + 1]) widths[grown++] = 0;
        widths[grown]++;
        // A bite at one column in the next longer row changes only that row's term.
        int after[16];
        std::fill(after, after + columns, board);
        for (int row = 0; row < rows; row++) {
            const int width = widths[row], term = choose[width + row][row + 1];
            for (int column = 0; column < width; column++) {
                after[column] += choose[column + row][row + 1] - term;
                seen[grundy[after[column]]] = board;
            }
        }
        int mex = 0;
        while (seen[mex] == board) mex++;
        grundy[board] = static_cast<std::uint8_t>(mex);
    }
    return grundy[boards - 1];
}

// Each length needs only the one before it, so a single row of leads stays in the cache.
int coin_row() {
    const int n = read_number();
    std::vector<int> coins(n), lead(n + 1);
    for (int& coin : coins) coin = next_random() % 1000 + 1;
    for (int length = 1; length <= n; length++) {
        for (int left = 0; left + length <= n; left++) {
            lead[left] =
                std::max(coins[left] - lead[left + 1], coins[left + length - 1] - lead[left]);
        }
    }
    return lead[0];
}

// A move keeps the parity of the number of vertices, so the lowest bit of a mask follows from the
// others, and the table leaves it out.
int matching() {
    const int n = read_number();
    std::uint32_t later[32] = {};
    for (int u = 0; u < n; u++) {
        for (int v = u + 1; v < n; v++) {
            if (next_random() % 100 < 30) later[u] |= 1u << v;
        }
    }
    std::vector<std::uint8_t> grundy(1u << (n - 1));
    for (std::uint32_t index = 0; index < grundy.size(); index++) {
        const std::uint32_t alive = index << 1 | ((__builtin_parity(index) ^ n) & 1);
        // A game has at most n / 2 moves, which also bounds its Grundy value.
        std::uint32_t seen = 0;
        for (std::uint32_t us = alive; us; us &= us - 1) {
            const std::uint32_t rest = alive ^ (us & -us);
            for (std::uint32_t vs = alive & later[__builtin_ctz(us)]; vs; vs &= vs - 1) {
                seen |= 1u << grundy[(rest ^ (vs & -vs)) >> 1];
            }
        }
        grundy[index] = static_cast<std::uint8_t>(__builtin_ctz(~seen));
    }
    return grundy.back();
}

// Each length needs only the three before it, so four layers are used in turn.
int stone_piles() {
    const int n = read_number();
    std::vector<int> before(n + 1);
    for (int i = 0; i < n; i++) before[i + 1] = before[i] + next_random() % 1000 + 1;
    std::vector<int> leads(4 * 3 * (n + 1));
    const auto layer = [&](int length, int last) {
        return &leads[((length & 3) * 3 + last - 1) * (n + 1)];
    };
    constexpr int impossible = -1000000000;
    int best = 0;
    for (int length = 1; length <= n; length++) {
        const int *from1 = layer(length - 1, 1), *from2 = layer(length - 2, 2);
        const int* from3 = layer(length - 3, 3);
        int *to1 = layer(length, 1), *to2 = layer(length, 2), *to3 = layer(length, 3);
        for (int left = 0, right = length; right <= n; left++, right++) {
            const auto take = [&](int count, const int* lead) {
                if (count > length) return impossible;
                return std::max(before[left + count] - before[left] - lead[left + count],
                                before[right] - before[right - count] - lead[left]);
            };
            const int one = take(1, from1), two = take(2, from2), three = take(3, from3);
            // A last single pile cannot be taken after a move that took one.
            to1[left] = length == 1 ? 0 : std::max(two, three);
            to2[left] = std::max(one, three);
            to3[left] = std::max(one, two);
        }
        best = std::max(to2[0], to3[0]);
    }
    return best;
}

}  // namespace

int main(int count, char** arguments) {
    const struct {
        const char* name;
        int (*solve)();
    } games[] = {
        {"chomp_board", chomp_board},
        {"coin_row", coin_row},
        {"matching", matching},
        {"stone_piles", stone_piles},
    };
    for (const auto& game : games) {
        if (count == 2 && std::strcmp(arguments[1], game.name) == 0) {
            std::printf("%d\n", game.solve());
            return 0;
        }
    }
    std::fputs("usage: tables chomp_board|coin_row|matching|stone_piles\n", stderr);
    return 2;
}
