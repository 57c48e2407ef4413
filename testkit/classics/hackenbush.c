// The problem of hackenbush.py. BUG is 0 for a right program.
#include <stdio.h>

static int near[25][25], degree[25], unpaired;

static void add_edge(int from, int to) {
    // 1: a list of neighbours has room for only eight.
    if (BUG == 1 && degree[from] == 8) return;
    near[from][degree[from]++] = to;
}

static int value(int vertex, int parent) {
    // 2: takes any vertex with one neighbour for a leaf, even the root.
    if (BUG == 2 && degree[vertex] == 1) return 0;
    int total = 0;
    for (int at = 0; at < degree[vertex]; at++) {
        if (near[vertex][at] == parent) continue;
        int branch = value(near[vertex][at], vertex) + 1;
        total ^= branch;
        if (!parent) unpaired ^= 1 << branch;
    }
    return total;
}

int main(void) {
    int count, is_path = 1;
    if (scanf("%d", &count) != 1) return 3;
    for (int edge = 1; edge < count; edge++) {
        int u, v;
        if (scanf("%d %d", &u, &v) != 2) return 3;
        add_edge(u, v);
        // 3: assumes that an edge names the parent first.
        if (BUG != 3) add_edge(v, u);
        is_path &= degree[u] <= 2 && degree[v] <= 2;
    }
    int wins = value(1, 0) != 0;
    // 4: takes a path for a single stalk, though the root may be in its middle.
    if (BUG == 4 && is_path) wins = count > 1;
    // 5: guesses that the values of the root's branches must pair up for a loss.
    if (BUG == 5) wins = unpaired != 0;
    puts(wins ? "First" : "Second");
}
