// The problem of wythoff.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int a, b, loses = 0;
    if (scanf("%d %d", &a, &b) != 2) return 3;
    // 1: assumes that the smaller pile comes first.
    if (a > b && BUG != 1) {
        int larger = a;
        a = b, b = larger;
    }
    // 2: the golden ratio is rounded.
    double ratio = BUG == 2 ? 1.618 : 1.618033988749895;
    // 3: the losing pairs start at (1, 2), without the empty piles.
    for (int gap = BUG == 3 ? 1 : 0; gap <= 1000; gap++) {
        int low = (int)(gap * ratio), high = low + gap;
        // 4: the table of losing pairs stops one short of the bound.
        if (BUG == 4 && high >= 1000) break;
        loses |= a == low && b == high;
    }
    // 5: guesses from (1, 2), (3, 5) and (8, 13) that the losing pairs are Fibonacci numbers.
    if (BUG == 5) {
        loses = b == 0;
        for (int low = 1, high = 2; high <= 1000; low += high, high += low)
            loses |= a == low && b == high;
    }
    puts(loses ? "Second" : "First");
}
