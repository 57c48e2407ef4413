"""Interactive. A move takes 1 to 3 stones, and whoever takes the last one wins.

The judge prints the size of the heap. The program prints how many stones it takes, the judge prints
how many it takes in reply, and so on until the heap is empty. The program can always win, and must.
"""

from perfectplay import interactor, pick, readln, say, subtract, wins


def moves(heap):
    yield from subtract(heap, (1, 2, 3))


def cases():
    heap = readln(1, 100)
    assert wins(heap)
    yield heap


@interactor
def play(heap):
    say(heap)
    while True:
        heap -= readln(1, min(3, heap))
        if heap == 0:
            return
        assert not wins(heap), "the judge can win now"
        left = pick(moves(heap))
        say(heap - left)
        heap = left
