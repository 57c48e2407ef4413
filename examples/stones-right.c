/* A right solution to stones.py: the player to move loses if the heap is one less than a power of two. */
#include <stdio.h>

int main(void) {
    int heap;
    while (scanf("%d", &heap) == 1)
        puts(heap & (heap + 1) ? "First" : "Second");
}
