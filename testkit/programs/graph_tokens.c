// The problem of examples/games/graph_tokens.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    static char has_edge[101][101];
    int n, edges, tokens, a, b, values[101], xor = 0;
    if (scanf("%d %d %d", &n, &edges, &tokens) != 3) return 3;
    while (edges--) {
        if (scanf("%d %d", &a, &b) != 2 || a >= b || b > n || has_edge[a][b]) return 3;
        has_edge[a][b] = 1;
    }
    for (a = n; a > 0; a--) {
        char seen[101] = {0};
        for (b = a + 1; b <= n; b++)
            if (has_edge[a][b]) seen[values[b]] = 1;
        for (values[a] = 0; seen[values[a]];) values[a]++;
    }
    while (tokens--) {
        if (scanf("%d", &a) != 1) return 3;
        xor ^= BUG == 1 ? values[a] > 0 : values[a];
    }
    puts(xor ? "First" : "Second");
}
