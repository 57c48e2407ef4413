// The problem of misere_nim.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int cases, large = 0;
    if (scanf("%d", &cases) != 1) return 3;
    while (cases--) {
        int count, total = 0;
        if (scanf("%d", &count) != 1) return 3;
        // 1: the count of heaps above one is not reset between cases.
        if (BUG != 1) large = 0;
        for (int at = 0; at < count; at++) {
            int heap;
            if (scanf("%d", &heap) != 1) return 3;
            total ^= heap;
            // 2: the flag is overwritten, so only the last heap sets it.
            if (BUG == 2) large = 0;
            large += heap > 1;
        }
        int wins = large ? total != 0 : count % 2 == 0;
        // 3: plays as in normal Nim, except with a single stone.
        if (BUG == 3 && count > 1) wins = total != 0;
        // 4: takes heaps of one for a loss, however many there are.
        if (BUG == 4 && !large) wins = 0;
        // 5: starts the endgame too early, when one of several heaps is still above one.
        if (BUG == 5 && large == 1 && count > 1) wins = count % 2 == 0;
        puts(wins ? "First" : "Second");
    }
}
