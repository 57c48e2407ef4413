// The problem of fibonacci_nim.py. BUG is 0 for a right program.
#include <stdio.h>

static int is_square(int number) {
    int root = 0;
    while (root * root < number) root++;
    return root * root == number;
}

int main(void) {
    int cases, terms[15] = {1, 2};
    for (int at = 2; at < 15; at++) terms[at] = terms[at - 1] + terms[at - 2];
    if (scanf("%d", &cases) != 1) return 3;
    while (cases--) {
        int heap, take = 0;
        if (scanf("%d", &heap) != 1) return 3;
        // 1: the table of Fibonacci numbers is one too short.
        for (int at = BUG == 1 ? 13 : 14, left = heap; at >= 0; at--) {
            if (terms[at] > left) continue;
            left -= take = terms[at];
            // 2: moves to the nearest Fibonacci number, even if the reply can take all of it.
            if (BUG == 2 && left) {
                take = left;
                break;
            }
        }
        int loses = take == heap;
        // 3: the test for a Fibonacci number tries 5n^2 + 4, but not 5n^2 - 4.
        if (BUG == 3) loses = is_square(5 * heap * heap + 4);
        // 4: tries only moves of up to 100 stones, as larger ones never seemed to be needed.
        if (BUG == 4 && take > 100) loses = 1;
        // 5: takes one stone from a tiny heap without thinking, as a base case.
        if (BUG == 5 && heap <= 2) loses = 0, take = 1;
        printf("%d\n", loses ? 0 : take);
    }
}
