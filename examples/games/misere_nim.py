"""Misère Nim: take any number of tokens from one heap. Who takes the last token loses.

Input: one position a line, as its heap sizes.
Output: First or Second, the player who wins.
"""

PLAY = "misere"


def moves(*heaps):
    for index, heap in enumerate(heaps):
        for left in range(heap):
            after = [*heaps[:index], left, *heaps[index + 1 :]]
            # Order and empty heaps do not matter, so dropping them leaves far fewer states.
            yield sorted(size for size in after if size > 0)
