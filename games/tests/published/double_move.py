"""Double Move as a game of chance: each announcement's pick is drawn as it is made.

In a tree of s stones, one stone is still there, and each is as likely. A state is the sizes of the
trees, and whether any stone is surely gone. A case is n, and its answer counts the plans.
"""

from itertools import combinations

from perfectplay import LOSS, Chance, probability


def moves(trees, has_cycle):
    def without(*gone):
        return [size for at, size in enumerate(trees) if at not in gone]

    if has_cycle:
        yield LOSS
    for at, size in enumerate(trees):
        yield Chance([(1, (without(at), True)), (size - 1, LOSS)])
        if has_cycle:
            yield Chance([(1, (without(at), True)), (2 * size - 1, LOSS)])
    for (i, a), (j, b) in combinations(enumerate(trees), 2):
        merged = sorted([*without(i, j), a + b]), has_cycle
        yield Chance([(a + b, merged), (2 * a * b - a - b, LOSS)])


def cases():
    yield from range(1, 21)


def answer(n):
    alice = probability(([1] * n, False)) * 2 ** (n + 1)
    return alice, 2 ** (n + 1) - alice
