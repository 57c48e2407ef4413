// The problem of examples/games/coin_row.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int count, coins[300], lead[301] = {0}, sum = 0;
    if (scanf("%d", &count) != 1) return 3;
    for (int at = 0; at < count; at++) {
        if (scanf("%d", &coins[at]) != 1) return 3;
        sum += coins[at];
    }
    for (int len = 1; len <= count; len++) {
        for (int start = 0; start + len <= count; start++) {
            int first = coins[start], last = coins[start + len - 1];
            int left = first - lead[start + 1], right = last - lead[start];
            lead[start] = (BUG == 1 ? first > last : left > right) ? left : right;
        }
    }
    printf("%d %d\n", (sum + lead[0]) / 2, (sum - lead[0]) / 2);
}
