// The problem of dawson.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int pins;
    if (scanf("%d", &pins) != 1) return 3;
    int phase = pins % 34;
    int loses = phase == 5 || phase == 9 || phase == 21 || phase == 25 || phase == 29;
    // 1: trusts the period from the start, except for a row with no move.
    if (BUG != 1) loses |= pins == 15;
    // 2: looks for exceptions only within the first period.
    if (BUG != 1 && BUG != 2) loses |= pins == 35;
    // 3: misses the row that has no move.
    if (BUG != 3) loses |= pins == 1;
    // 4: repeats the values of 34 to 67 pins, before the period has settled.
    if (BUG == 4) loses |= phase == 1;
    // 5: guesses a period of 4 from the losses at 1, 5 and 9.
    if (BUG == 5) loses = pins % 4 == 1;
    puts(loses ? "Second" : "First");
}
