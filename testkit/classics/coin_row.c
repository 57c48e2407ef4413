// The problem of coin_row.py. BUG is 0 for a right program.
#include <stdio.h>

int main(void) {
    int count;
    long long coins[300], lead[301] = {0}, sum = 0, alternate = 0;
    if (scanf("%d", &count) != 1) return 3;
    for (int at = 0; at < count; at++) {
        if (scanf("%lld", &coins[at]) != 1) return 3;
        // 1: an array of 300 coins is indexed from 1, so the last one is lost.
        if (BUG == 1 && at + 1 >= 300) coins[at] = 0;
        sum += coins[at];
        alternate += at % 2 ? -coins[at] : coins[at];
    }
    for (int len = 1; len <= count; len++) {
        for (int start = 0; start + len <= count; start++) {
            long long first = coins[start], last = coins[start + len - 1];
            long long left = first - lead[start + 1], right = last - lead[start];
            // 2: when both ends are equal, takes the left one without trying the other.
            lead[start] = left > right || (BUG == 2 && first == last) ? left : right;
        }
    }
    // 3: with an even count, takes the better of the odd and the even places.
    if (BUG == 3 && count % 2 == 0) lead[0] = alternate < 0 ? -alternate : alternate;
    long long twice = sum + lead[0];
    // 4: the total fits 32 bits, but twice the total does not.
    if (BUG == 4) twice = (int)(unsigned)twice;
    // 5: the result is set only in the loop over lengths from two up.
    if (BUG == 5 && count < 2) twice = 0;
    printf("%lld\n", twice / 2);
}
