// The problem of euclid.py. BUG is 0 for a right program.
#include <stdio.h>

static int wins(int small, int large) {
    if (!small) return 0;
    // 1: needs a quotient above two for a choice, and otherwise takes all that it can.
    if (large / small >= (BUG == 1 ? 3 : 2)) return 1;
    return !wins(large % small, small);
}

int main(void) {
    int cases;
    if (scanf("%d", &cases) != 1) return 3;
    while (cases--) {
        int a, b;
        if (scanf("%d %d", &a, &b) != 2) return 3;
        int small = a < b ? a : b, large = a < b ? b : a, first = wins(small, large);
        // 2: compares with the golden ratio, and misses equal numbers.
        if (BUG == 2) first = large > small * 1.618033988749895;
        // 3: the golden ratio is rounded.
        if (BUG == 3) first = a == b || large > small * 1.618;
        // 4: compares with the golden ratio in single precision.
        if (BUG == 4) first = a == b || (float)((float)large / small) > (float)1.618033988749895;
        // 5: truncates the product with the golden ratio, and then lets a tie win.
        if (BUG == 5) first = a == b || large >= (int)(small * 1.618033988749895);
        puts(first ? "First" : "Second");
    }
}
