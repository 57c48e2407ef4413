// Retrograde analysis, as a problem setter would write it.
// Usage: retrograde rook_ending|graph_cycles < INPUT. It reads the input of the rules file of that name.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// Works back from the lost positions. An odd distance is a win, and -1 is a draw.
// `predecessors(position, visit)` visits each position that has a move to it.
template <class Predecessors>
std::vector<int> distances(std::vector<int> open_moves, std::vector<int> queue, Predecessors predecessors) {
    std::vector<int> distance(open_moves.size(), -1);
    for (int lost : queue) distance[lost] = 0;
    for (size_t done = 0; done < queue.size(); ++done) {
        const int left = distance[queue[done]];
        predecessors(queue[done], [&](int before) {
            if (distance[before] >= 0 || (left % 2 == 1 && --open_moves[before] > 0)) return;
            distance[before] = left + 1;
            queue.push_back(before);
        });
    }
    return distance;
}

void graph_cycles() {
    int vertices, edges, start, end;
    if (std::scanf("%d %d", &vertices, &edges) != 2) return;
    std::vector<std::vector<int>> into(vertices);
    std::vector<int> open_moves(vertices), lost;
    while (std::scanf("%d %d", &start, &end) == 2) into[end].push_back(start), ++open_moves[start];
    for (int vertex = 0; vertex < vertices; ++vertex)
        if (open_moves[vertex] == 0) lost.push_back(vertex);
    const auto predecessors = [&](int vertex, auto visit) { std::for_each(into[vertex].begin(), into[vertex].end(), visit); };
    for (int left : distances(open_moves, lost, predecessors)) left < 0 ? std::puts("None") : std::printf("%d\n", left);
}

bool near(int a, int b) { return std::abs(a / 8 - b / 8) <= 1 && std::abs(a % 8 - b % 8) <= 1; }

bool attacks(int rook, int king, int square) {
    const int step = rook / 8 == square / 8 ? 1 : rook % 8 == square % 8 ? 8 : 0;
    const bool is_between = std::min(rook, square) < king && king < std::max(rook, square);
    return step != 0 && rook != square && !(is_between && (king - rook) % step == 0);
}

// Visits the squares in each direction, up to `reach` steps away or until `visit` returns false.
template <class Visit>
void walk(int from, bool has_diagonals, int reach, Visit visit) {
    for (int dx = -1; dx <= 1; ++dx)
        for (int dy = -1; dy <= 1; ++dy) {
            if (!(dx || dy) || (dx && dy && !has_diagonals)) continue;
            int x = from / 8 + dx, y = from % 8 + dy;
            for (int far = 0; far < reach && x >= 0 && x < 8 && y >= 0 && y < 8 && visit(8 * x + y); ++far) x += dx, y += dy;
        }
}

void rook_ending() {
    const auto index = [](int king, int rook, int black, int player) { return ((king * 64 + rook) * 64 + black) * 2 + player; };
    std::vector<int> open_moves(1 << 19), mates;
    for (int at = 0; at < 1 << 18; ++at) {
        const int king = at >> 12, rook = at >> 6 & 63, black = at & 63;
        if (king == rook || rook == black || near(king, black)) continue;
        // Taking the rook counts as a move that never loses.
        int &count = open_moves[2 * at + 1];
        walk(black, true, 1, [&](int to) { return count += !near(to, king) && !attacks(rook, king, to); });
        if (count == 0 && attacks(rook, king, black)) mates.push_back(2 * at + 1);
    }
    const auto distance = distances(open_moves, mates, [&](int at, auto visit) {
        const int king = at >> 13, rook = at >> 7 & 63, black = at >> 1 & 63;
        const auto white_before = [&](int king, int rook) {
            if (king == rook || rook == black) return false;
            if (!near(king, black) && !attacks(rook, king, black)) visit(index(king, rook, black, 0));
            return true;
        };
        if (at % 2 == 1) {
            walk(king, true, 1, [&](int from) { return white_before(from, rook); });
            walk(rook, false, 7, [&](int from) { return white_before(king, from); });
            return;
        }
        walk(black, true, 1, [&](int from) {
            if (from != rook && !near(from, king)) visit(index(king, rook, from, 1));
            return true;
        });
    });
    const auto square = [](const char *name) { return 8 * (name[0] - 'a') + name[1] - '1'; };
    for (char king[3], rook[3], black[3], who[6]; std::scanf("%2s %2s %2s %5s", king, rook, black, who) == 4;) {
        const int left = distance[index(square(king), square(rook), square(black), who[0] == 'b')];
        left < 0 ? std::puts("draw") : std::printf("mate in %d\n", (left + 1) / 2);
    }
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    std::strcmp(arguments[1], "rook_ending") == 0 ? rook_ending() : graph_cycles();
}
