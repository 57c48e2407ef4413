// Double Move by the proved best move. BUG is 0 for a right program.
#include <stdio.h>

typedef long long Count;
static int parent[40], size[40], is_cyclic[40];

static int root(int stone) { return parent[stone] ? root(parent[stone]) : stone; }

static Count plans(const int *trees) {
    Count all = 2;
    for (int size = 1; size < 40; size++)
        for (int tree = 0; tree < trees[size]; tree++) all *= 2 * size;
    return all;
}

// The plans that the mover wins, if there are trees[s] trees of s stones.
static Count mover_wins(int *trees) {
    int least = 1;
    while (least < 40 && !trees[least]) least++;
    if (least == 40) return 0;
    int merges = trees[least] % 3 == 2 && !(BUG == 3 && least > 4);
    trees[least] -= 1 + merges;
    if (merges) trees[2 * least]++;
    Count after = plans(trees);
    return (after - mover_wins(trees)) * (merges ? 1 : 2);
}

int main(void) {
    int n, k, cycles = 0, trees[40] = {0};
    if (scanf("%d %d", &n, &k) != 2 || n < 1 || n > 35 || k > n + 1) return 3;
    Count open = 2LL << n, won[2] = {0, 0};
    for (int stone = 1; stone <= n; stone++) size[stone] = 1;
    for (int turn = 0; turn < k && open; turn++) {
        int a, b;
        if (scanf("%d %d", &a, &b) != 2 || a < 1 || b < 1 || a > n || b > n) return 3;
        a = root(a), b = root(b);
        Count left = 0;
        if (is_cyclic[a] != is_cyclic[b]) left = open / (2 * size[is_cyclic[a] ? b : a]);
        else if (!is_cyclic[a] && a == b) left = open / size[a], cycles++;
        else if (!is_cyclic[a]) left = open * (size[a] + size[b]) / (2 * size[a] * size[b]);
        is_cyclic[b] |= a == b || is_cyclic[a];
        if (a != b) parent[a] = b, size[b] += size[a];
        won[BUG == 2 && !left && turn < n ? 1 : 1 - turn % 2] += open - left;
        open = left;
    }
    for (int stone = 1; stone <= n; stone++)
        if (!parent[stone] && !is_cyclic[stone]) trees[size[stone]]++;
    Count wins = open ? mover_wins(trees) << cycles : 0;
    if (BUG == 1 && cycles) wins = (wins >> cycles) * 2 * cycles;
    won[k % 2] += wins;
    won[1 - k % 2] += open - wins;
    if (BUG == 4) won[0] = (unsigned) won[0];
    printf("%lld %lld\n", won[0], won[1]);
}
