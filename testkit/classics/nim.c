// The problem of nim.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int cases, total = 0;
    if (scanf("%d", &cases) != 1) return 3;
    while (cases--) {
        int count, sum = 0, unpaired = 0, is_odd[1001] = {0};
        if (scanf("%d", &count) != 1) return 3;
        // 1: the xor is not reset between cases.
        if (BUG != 1) total = 0;
        for (int at = 1; at <= count; at++) {
            int heap;
            if (scanf("%d", &heap) != 1) return 3;
            // 2: an array of 50 heaps is indexed from 1, so the last one is lost.
            if (BUG == 2 && at >= 50) continue;
            total ^= heap;
            sum += heap;
            unpaired += (is_odd[heap] ^= 1) ? 1 : -1;
        }
        int wins = total != 0;
        // 3: guesses from two heaps that the second player wins only by mirroring.
        if (BUG == 3) wins = unpaired > 0;
        // 4: the xor is kept in a byte.
        if (BUG == 4) wins = (unsigned char)total != 0;
        // 5: guesses that the parity of all the stones decides among three or more heaps.
        if (BUG == 5 && count > 2) wins = sum % 2;
        puts(wins ? "First" : "Second");
    }
}
