/* A wrong solution to stones.py: it guesses that the player to move loses every odd heap. */
#include <stdio.h>

int main(void) {
    int heap;
    while (scanf("%d", &heap) == 1)
        puts(heap % 2 == 1 ? "Second" : "First");
}
