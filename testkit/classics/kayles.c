// The problem of kayles.py. BUG is 0 for a right program.
#include <stdio.h>

static int values[84];

static int value(int pins) {
    int periodic = values[72 + pins % 12];
    // 1: trusts the period from the start.
    if (BUG == 1) return periodic;
    // 2: the period is applied from 70 pins, though that row is its last exception.
    if (BUG == 2 && pins >= 70) return periodic;
    // 3: the exceptions are copied only from the first four periods.
    if (BUG == 3 && pins >= 48) return periodic;
    // 4: repeats the values of 60 to 71 pins, before the period has settled.
    if (BUG == 4 && pins >= 60) return values[60 + pins % 12];
    return pins < 72 ? values[pins] : periodic;
}

int main(void) {
    for (int pins = 1; pins < 84; pins++) {
        int seen = 0;
        for (int take = 1; take <= 2; take++)
            for (int left = 0; left + take <= pins; left++)
                seen |= 1 << (values[left] ^ values[pins - take - left]);
        while (seen >> values[pins] & 1) values[pins]++;
    }
    int cases;
    if (scanf("%d", &cases) != 1) return 3;
    while (cases--) {
        int count, total = 0, rows[10];
        if (scanf("%d", &count) != 1) return 3;
        for (int at = 0; at < count; at++) {
            if (scanf("%d", &rows[at]) != 1) return 3;
            int is_repeated = 0;
            for (int other = 0; other < at; other++) is_repeated |= rows[other] == rows[at];
            // 5: keeps the rows in a set, so equal ones count once.
            if (BUG == 5 && is_repeated) continue;
            total ^= value(rows[at]);
        }
        puts(total ? "First" : "Second");
    }
}
