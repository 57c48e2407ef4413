from perfectplay import at_end, readln


def moves(heap):
    for take in range(1, heap // 2 + 1):
        yield heap - take


def cases():
    while not at_end():
        yield readln(1, 1000)
