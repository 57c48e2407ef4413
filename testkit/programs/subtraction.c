// The problem of examples/games/subtraction.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int cases, heap, count, takes[10], good[10001];
    if (scanf("%d", &cases) != 1) return 3;
    while (cases--) {
        if (scanf("%d %d", &heap, &count) != 2) return 3;
        for (int at = 0; at < count; at++)
            if (scanf("%d", &takes[at]) != 1) return 3;
        if (BUG == 2) heap %= 1024;
        for (int left = 0; left <= heap; left++) {
            good[left] = 0;
            for (int at = 0; at < count; at++) {
                if (BUG == 1 && takes[at] > left) break;
                good[left] += takes[at] <= left && !good[left - takes[at]];
            }
        }
        printf("%d\n", good[heap]);
    }
}
