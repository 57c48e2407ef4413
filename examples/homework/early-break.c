#include <stdio.h>

int main(void) {
    int cases, heap, count, takes[10], wins[10001];
    scanf("%d", &cases);
    while (cases--) {
        scanf("%d %d", &heap, &count);
        for (int at = 0; at < count; at++) scanf("%d", &takes[at]);
        for (int left = 0; left <= heap; left++) {
            wins[left] = 0;
            for (int at = 0; at < count; at++) {
                if (takes[at] > left) break;
                wins[left] |= !wins[left - takes[at]];
            }
        }
        puts(wins[heap] ? "First" : "Second");
    }
}
