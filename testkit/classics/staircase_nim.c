// The problem of staircase_nim.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int count, total = 0, unpaired = 0, skipped = 0, has_coins = 0;
    if (scanf("%d", &count) != 1) return 3;
    for (int stair = 1; stair <= count; stair++) {
        int coins;
        if (scanf("%d", &coins) != 1) return 3;
        has_coins |= coins > 0;
        // 1: strips the empty stairs at the bottom, which shifts the others.
        if (BUG == 1 && !has_coins) skipped++;
        // 2: counts the alternate stairs from the top.
        int matters = BUG == 2 ? (count - stair) % 2 == 0 : (stair - skipped) % 2;
        if (!matters) continue;
        total ^= coins;
        if (coins) unpaired ^= 1 << coins;
    }
    int wins = total != 0;
    // 3: guesses from four stairs that the odd stairs must pair up for a loss.
    if (BUG == 3) wins = unpaired != 0;
    // 4: takes a single stair for a win, even if it is empty.
    if (BUG == 4 && count == 1) wins = 1;
    // 5: with two stairs, expects to win by sweeping the coins down, if there are any.
    if (BUG == 5 && count == 2) wins = has_coins;
    puts(wins ? "First" : "Second");
}
