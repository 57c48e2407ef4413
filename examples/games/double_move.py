"""Double Move (EGOI 2021), the built-in game `double-move` as rules.

There are n stones. Alice and Bob take turns to announce two stones, n + 1 times in all. A plan
picks one stone of each announcement, and under it the first player whose stone is gone loses.

Input: `n k`, then the first k announcements `a b`, one a line. Positions may follow each other.
Output: the numbers of plans that Alice and Bob win, when both play the rest perfectly.

Announcements are the edges of a graph on the stones. Picking without a clash can be done in s ways
in a tree of s stones, in 2 ways in a component with one cycle, and not at all in a denser one. So
a state is the sorted sizes of the trees and the number of cycles. A move scores minus the number
of plans that it loses.
"""

from math import prod

from perfectplay import Score, at_end, read, readln, score

PLAY = "scoring"

SUBTASKS = [
    ("n<=4", 15, lambda n, announcements: n <= 4),
    ("n<=10", 34, lambda n, announcements: n <= 10),
    ("n<=25", 20, lambda n, announcements: n <= 25),
    ("k=0", 10, lambda n, announcements: not announcements),
    ("all", 21, None),
]


def open_plans(trees, cycles):
    """The plans with no clash yet. One announcement is left for each tree, and one more."""
    return prod(trees) << (cycles + len(trees) + 1)


def without(trees, index):
    return trees[:index] + trees[index + 1 :]


def moves(trees, cycles):
    plans = open_plans(trees, cycles)

    def move_to(new_trees, new_cycles):
        return Score(open_plans(new_trees, new_cycles) - plans, (new_trees, new_cycles))

    for size in sorted(set(trees)):
        others = without(trees, trees.index(size))
        # Both stones in this tree.
        yield move_to(others, cycles + 1)
        # One here, and one in a component with a cycle.
        if cycles:
            yield move_to(others, cycles)
        # One here, and one in another tree.
        for other in sorted(set(others)):
            if other >= size:
                yield move_to(sorted([*without(others, others.index(other)), size + other]), cycles)
    # Both in components with a cycle: every plan clashes.
    if cycles:
        yield Score(-plans)


def cases():
    while not at_end():
        n = read(1, 35)
        k = readln(0, n + 1)
        yield n, [(read(1, n), readln(1, n)) for _ in range(k)]


def answer(n, announcements):
    # Each stone is labelled with its tree, or with 0 once its component has a cycle.
    labels = list(range(1, n + 1))
    trees, cycles = [1] * n, 0
    plans = total = open_plans(trees, cycles)
    # Alice's plans less Bob's, and 1 or -1 as she or he is to move.
    lead, sign = 0, 1
    for a, b in announcements:
        low, high = sorted([labels[a - 1], labels[b - 1]])
        if high == 0:
            lead -= sign * plans
            break
        if low == high:
            low = 0
            cycles += 1
        labels = [low if label == high else label for label in labels]
        trees = sorted(labels.count(label) for label in set(labels) if label)
        lost = plans - open_plans(trees, cycles)
        lead -= sign * lost
        plans -= lost
        sign = -sign
    else:
        lead += sign * score((trees, cycles))
    return (total + lead) // 2, (total - lead) // 2
