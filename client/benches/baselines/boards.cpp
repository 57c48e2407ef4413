// Peers of the rules files for board games: alpha-beta on bit masks, with one hash table.
// Use: echo SIZE | ./boards GAME

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

using Mask = std::uint64_t;

Mask bit(int index) { return Mask{1} << index; }
Mask lowest(Mask mask) { return mask & -mask; }
bool several(Mask mask) { return mask & (mask - 1); }

// Without a flag for the processor, the built-in is a library call on x86.
int count(Mask mask) {
    mask -= mask >> 1 & 0x5555555555555555;
    mask = (mask & 0x3333333333333333) + (mask >> 2 & 0x3333333333333333);
    return static_cast<int>(((mask + (mask >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

int read_number() {
    int number;
    if (std::scanf("%d", &number) != 1) {
        std::fputs("the size is missing from the input\n", stderr);
        std::exit(2);
    }
    return number;
}

void print_winner(bool first) { std::puts(first ? "First" : "Second"); }

// An entry keeps its whole key, so a collision costs time but never gives a wrong answer.
struct Entry {
    Mask key;
    std::int8_t low, high;
    bool used;
};

constexpr int table_bits = 21;
Entry table[1 << table_bits];

Entry& slot(Mask key) { return table[(key ^ key >> 29) * 0x9e3779b97f4a7c15 >> (64 - table_bits)]; }

// Looks up a position that is won or lost, and calls `search` if it is not in the table.
template <class Search>
bool cached_win(Mask key, Search search) {
    Entry& entry = slot(key);
    if (entry.used && entry.key == key) return entry.low;
    const bool won = search();
    entry = {key, won, won, true};
    return won;
}

// The same for a value within -limit..limit. `search` gets the window that the table leaves open.
template <class Search>
int cached_value(Mask key, int limit, int alpha, int beta, Search search) {
    Entry& entry = slot(key);
    const bool known = entry.used && entry.key == key;
    int low = known ? entry.low : -limit, high = known ? entry.high : limit;
    if (low >= beta || low == high) return low;
    if (high <= alpha) return high;
    alpha = std::max(alpha, low);
    beta = std::min(beta, high);
    const int value = search(alpha, beta);
    if (value > alpha) low = value;
    if (value < beta) high = value;
    entry = {key, static_cast<std::int8_t>(low), static_cast<std::int8_t>(high), true};
    return value;
}

// Moves by falling merit. The lists are short, so insertion is the fastest sort.
template <class Move>
struct Ordered {
    Move moves[64];
    int merits[64];
    int size = 0;

    void add(const Move& move, int merit) {
        int at = size++;
        for (; at > 0 && merits[at - 1] < merit; at--) {
            moves[at] = moves[at - 1];
            merits[at] = merits[at - 1];
        }
        moves[at] = move;
        merits[at] = merit;
    }
    const Move* begin() const { return moves; }
    const Move* end() const { return moves + size; }
};

// A board that is numbered row by row.
struct Grid {
    int rows = read_number(), columns = read_number();
    Mask all = bit(rows * columns) - 1;
    Mask first_column = all / (bit(columns) - 1), last_column = first_column << (columns - 1);

    Mask left(Mask cells) const { return (cells & ~first_column) >> 1; }
    Mask right(Mask cells) const { return (cells & ~last_column) << 1; }
    Mask up(Mask cells) const { return cells >> columns; }
    Mask down(Mask cells) const { return cells << columns & all; }
    Mask sides(Mask cells) const { return left(cells) | right(cells); }
    Mask around(Mask cells) const { return sides(cells) | up(cells) | down(cells); }
};

struct Sides {
    Mask mine, theirs;
};

struct Clobber : Grid {
    bool wins(Mask mine, Mask theirs) const {
        return cached_win(mine << 32 | theirs, [&] {
            Ordered<Sides> ordered;
            for (Mask froms = mine & around(theirs); froms; froms &= froms - 1) {
                const Mask from = lowest(froms);
                for (Mask tos = theirs & around(from); tos; tos &= tos - 1) {
                    const Mask us = mine ^ from ^ lowest(tos), them = theirs ^ lowest(tos);
                    // Two directions fit in one word, since a board has at most 32 cells.
                    const int replies = count((us & left(them)) << 32 | (us & right(them))) +
                                        count((us & up(them)) << 32 | (us & down(them)));
                    if (replies == 0) return true;
                    // The fewest replies first, as they are the quickest to refute.
                    ordered.add({us, them}, -replies);
                }
            }
            for (const Sides& after : ordered) {
                if (!wins(after.theirs, after.mine)) return true;
            }
            return false;
        });
    }

    void solve() const {
        Mask first = 0;
        for (int cell = 0; cell < rows * columns; cell++) {
            if ((cell / columns + cell % columns) % 2 == 0) first |= bit(cell);
        }
        print_winner(wins(first, all ^ first));
    }
};

struct Domineering : Grid {
    // The first cell of each domino that fits.
    Mask places(Mask empty, bool upright) const {
        return empty & (upright ? up(empty) : left(empty));
    }

    bool wins(Mask empty, bool upright) const {
        return cached_win(empty << 1 | upright, [&] {
            Ordered<Mask> ordered;
            for (Mask rest = places(empty, upright); rest; rest &= rest - 1) {
                const Mask cell = lowest(rest);
                const Mask after = empty ^ cell ^ cell << (upright ? columns : 1);
                const Mask replies = places(after, !upright);
                if (!replies) return true;
                // The fewest replies first, as they are the quickest to refute.
                ordered.add(after, -count(replies));
            }
            for (const Mask after : ordered) {
                if (!wins(after, !upright)) return true;
            }
            return false;
        });
    }

    void solve() const { print_winner(wins(all, true)); }
};

struct Breakthrough : Grid {
    Mask top = bit(columns) - 1, bottom = top << (rows - 1) * columns;

    Mask ahead(Mask cells, bool white) const { return white ? down(cells) : up(cells); }

    bool wins(Mask mine, Mask theirs, bool white) const {
        // A pawn one step from the goal always has a diagonal move onto it.
        if (ahead(mine, white) & (white ? bottom : top)) return true;
        // So an enemy pawn that is one step away must be taken now.
        const Mask threats = theirs & ahead(white ? top : bottom, white);
        if (several(threats) || !mine) return false;
        // No white pawn is ever on the bottom row here, so that row of the key holds the turn.
        const Mask key = white ? (mine | bottom) << 32 | theirs : theirs << 32 | mine;
        return cached_win(key, [&] {
            const Mask allowed = threats ? threats : ~mine;
            const Mask attacked = sides(ahead(theirs, !white));
            Ordered<Sides> ordered;
            for (Mask froms = mine; froms; froms &= froms - 1) {
                const Mask from = lowest(froms), front = ahead(from, white);
                const int row = __builtin_ctzll(from) / columns;
                const int progress = white ? row : rows - 1 - row;
                Mask tos = (sides(front) | (front & ~theirs)) & allowed;
                for (; tos; tos &= tos - 1) {
                    const Mask to = lowest(tos);
                    // Captures and safe steps first, and among those the foremost pawn.
                    const int gain = ((to & theirs) != 0) - ((to & attacked) != 0);
                    ordered.add({mine ^ from ^ to, theirs & ~to}, gain * rows + progress);
                }
            }
            for (const Sides& after : ordered) {
                if (!wins(after.theirs, after.mine, !white)) return true;
            }
            return false;
        });
    }

    void solve() const { print_winner(wins(top | down(top), bottom | up(bottom), true)); }
};

struct ThreeInLine : Grid {
    int k = read_number();
    Mask lines[32][32] = {};
    int line_counts[32] = {};

    // The cells that complete a line through `cell`, once the player has taken that cell.
    Mask new_threats(int cell, Mask mine, Mask theirs) const {
        Mask threats = 0;
        for (int i = 0; i < line_counts[cell]; i++) {
            const Mask missing = lines[cell][i] & ~mine;
            if (!several(missing)) threats |= missing;
        }
        return threats & ~theirs;
    }

    // Lines that are still open count for more as they fill up, for attack and defence alike.
    int merit(int cell, Mask mine, Mask theirs) const {
        int total = 0;
        for (int i = 0; i < line_counts[cell]; i++) {
            const Mask us = lines[cell][i] & mine, them = lines[cell][i] & theirs;
            if (!us || !them) total += 1 << count(us | them);
        }
        return total;
    }

    // Every threat is blocked at once, so the mover never has an immediate win.
    int value(Mask mine, Mask theirs, Mask threats, int alpha, int beta) const {
        if (several(threats)) return -1;
        const Mask empty = all ^ mine ^ theirs;
        if (!empty) return 0;
        return cached_value(mine << 32 | theirs, 1, alpha, beta, [&](int low, int high) {
            Ordered<int> ordered;
            for (Mask rest = threats ? threats : empty; rest; rest &= rest - 1) {
                const int cell = __builtin_ctzll(rest);
                ordered.add(cell, merit(cell, mine, theirs));
            }
            int best = -1;
            for (const int cell : ordered) {
                const Mask us = mine | bit(cell), made = new_threats(cell, us, theirs);
                best = std::max(best, -value(theirs, us, made, -high, -std::max(low, best)));
                if (best >= high) break;
            }
            return best;
        });
    }

    void solve() {
        const int directions[4][2] = {{0, 1}, {1, 0}, {1, 1}, {1, -1}};
        for (int start = 0; start < rows * columns; start++) {
            for (const auto& [rise, run] : directions) {
                const int row = start / columns + rise * (k - 1);
                const int column = start % columns + run * (k - 1);
                if (row >= rows || column < 0 || column >= columns) continue;
                Mask line = 0;
                for (int i = 0; i < k; i++) line |= bit(start + i * (rise * columns + run));
                for (Mask rest = line; rest; rest &= rest - 1) {
                    const int cell = __builtin_ctzll(rest);
                    lines[cell][line_counts[cell]++] = line;
                }
            }
        }
        std::printf("%d\n", value(0, 0, 0, -1, 1));
    }
};

// Each column has a spare bit on top, so that no line wraps into the next column.
struct ConnectFour {
    int width = read_number(), height = read_number();
    Mask bottom = (bit(width * (height + 1)) - 1) / (bit(height + 1) - 1);
    Mask all = bottom * (bit(height) - 1);

    // The empty cells that would complete a line of `discs`.
    Mask threats(Mask discs, Mask taken) const {
        Mask cells = discs << 1 & discs << 2 & discs << 3;
        for (int step = height; step <= height + 2; step++) {
            cells |= discs << step & discs << 2 * step & (discs << 3 * step | discs >> step);
            cells |= discs >> step & discs >> 2 * step & (discs >> 3 * step | discs << step);
        }
        return cells & all & ~taken;
    }

    // No move that allows an immediate win is tried, so the mover never has one.
    int value(Mask mine, Mask taken, int alpha, int beta) const {
        if (taken == all) return 0;
        const Mask danger = threats(mine ^ taken, taken);
        Mask playable = (taken + bottom) & all;
        if (several(playable & danger)) return -1;
        if (playable & danger) playable &= danger;
        playable &= ~(danger >> 1);
        if (!playable) return -1;
        return cached_value(mine + taken, 1, alpha, beta, [&](int low, int high) {
            // The most threats first, and among equals the most central column.
            Ordered<Mask> ordered;
            for (int i = 0; i < width; i++) {
                const int column = width / 2 + (i % 2 ? -(i + 1) / 2 : i / 2);
                const Mask cell = playable & (bit(height) - 1) << column * (height + 1);
                if (cell) ordered.add(cell, count(threats(mine | cell, taken | cell)));
            }
            int best = -1;
            for (const Mask cell : ordered) {
                const int floor = std::max(low, best);
                best = std::max(best, -value(mine ^ taken, taken | cell, -high, -floor));
                if (best >= high) break;
            }
            return best;
        });
    }

    void solve() const { std::printf("%d\n", value(0, 0, -1, 1)); }
};

struct Kalah {
    int pits = read_number(), seeds = read_number();

    // A byte for each pit, so that a side is one word.
    struct Move {
        Mask mine, theirs;
        int points;
        bool again;
    };

    static int total(Mask side) { return static_cast<int>(side * 0x0101010101010101 >> 56); }
    static int held(Mask side, int pit) { return side >> 8 * pit & 255; }

    Move sow(Mask mine, Mask theirs, int pit) const {
        int last = pit, points = 0;
        int hand = held(mine, pit);
        mine &= ~(Mask{255} << 8 * pit);
        for (; hand > 0; hand--) {
            last = last == 2 * pits ? 0 : last + 1;
            if (last < pits) {
                mine += bit(8 * last);
            } else if (last == pits) {
                points++;
            } else {
                theirs += bit(8 * (last - pits - 1));
            }
        }
        const int opposite = pits - 1 - last;
        if (last < pits && held(mine, last) == 1 && held(theirs, opposite) > 0) {
            points += 1 + held(theirs, opposite);
            mine -= bit(8 * last);
            theirs &= ~(Mask{255} << 8 * opposite);
        }
        return {mine, theirs, points, last == pits};
    }

    int value(Mask mine, Mask theirs, int alpha, int beta) const {
        if (!mine || !theirs) return total(mine) - total(theirs);
        // No lead exceeds the seeds in play, which often settles a position without the table.
        const int limit = total(mine + theirs);
        if (limit <= alpha) return limit;
        if (-limit >= beta) return -limit;
        // In unary, a position takes one bit for each seed and each pit.
        Mask key = 0;
        for (int pit = 0; pit < pits; pit++) {
            key = (key << 1 | 1) << held(mine, pit);
            key = (key << 1 | 1) << held(theirs, pit);
        }
        return cached_value(key, limit, alpha, beta, [&](int low, int high) {
            // Extra turns first, then the most points, then the pit nearest to the store.
            Ordered<Move> ordered;
            for (int pit = pits - 1; pit >= 0; pit--) {
                if (held(mine, pit) == 0) continue;
                const Move move = sow(mine, theirs, pit);
                ordered.add(move, move.again * 100 + move.points);
            }
            int best = -limit;
            for (const Move& move : ordered) {
                const int from = std::max(low, best) - move.points, to = high - move.points;
                const int rest = move.again ? value(move.mine, move.theirs, from, to)
                                            : -value(move.theirs, move.mine, -to, -from);
                best = std::max(best, move.points + rest);
                if (best >= high) break;
            }
            return best;
        });
    }

    // Null windows cut off far more than one wide window, and the table carries their work over.
    void solve() const {
        Mask side = 0;
        for (int pit = 0; pit < pits; pit++) side = side << 8 | seeds;
        int high = 2 * pits * seeds, low = -high, guess = 0;
        while (low < high) {
            const int beta = std::max(guess, low + 1);
            guess = value(side, side, beta - 1, beta);
            (guess < beta ? high : low) = guess;
        }
        std::printf("%d\n", low);
    }
};

}  // namespace

int main(int argument_count, char** arguments) {
    const struct {
        const char* name;
        void (*solve)();
    } games[] = {
        {"breakthrough", [] { Breakthrough().solve(); }},
        {"clobber", [] { Clobber().solve(); }},
        {"connect_four", [] { ConnectFour().solve(); }},
        {"domineering", [] { Domineering().solve(); }},
        {"kalah", [] { Kalah().solve(); }},
        {"three_in_line", [] { ThreeInLine().solve(); }},
    };
    for (const auto& game : games) {
        if (argument_count == 2 && std::strcmp(arguments[1], game.name) == 0) {
            game.solve();
            return 0;
        }
    }
    std::fputs("usage: boards breakthrough|clobber|connect_four|domineering|kalah|three_in_line\n",
               stderr);
    return 2;
}
