def moves(heap):
    for take in range(1, heap // 2 + 1):
        yield heap - take
