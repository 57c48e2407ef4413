// Pile pairs by Grundy values. BUG is 0 for a right program.
#include <stdio.h>

static short known[1001][1001];

static int grundy(int a, int b) {
    if (known[a][b]) return known[a][b] - 1;
    char seen[1001] = {0};
    for (int half = 1; 2 * half <= a; half++) seen[grundy(a - 2 * half, b + half)] = 1;
    for (int half = 1; 2 * half <= b; half++) seen[grundy(a + half, b - 2 * half)] = 1;
    int value = 0;
    while (seen[value]) value++;
    known[a][b] = value + 1;
    return value;
}

int main(void) {
    int games, xor = 0;
    if (scanf("%d", &games) != 1 || games < 1 || games > 100) return 3;
    while (games--) {
        int pairs, a, b;
        if (scanf("%d", &pairs) != 1 || pairs < 1 || pairs > 10000) return 3;
        if (BUG != 2) xor = 0;
        while (pairs--) {
            if (scanf("%d %d", &a, &b) != 2 || a < 0 || b < 0 || a > 500 || b > 500) return 3;
            int value = grundy(a, b);
            xor ^= BUG == 1 ? value > 0 : BUG == 3 ? value % 32 : value;
        }
        puts(xor ? "YES" : "NO");
    }
}
