"""Pile pairs (CodeChef REC19D), the built-in game `pile-pairs` as rules.

A move picks a pair of piles, takes a positive even number from one pile and adds half as many to
the other. Who cannot move loses.

Input: the number of games. Each has its number of pairs, and then one pair `a b` a line.
Output: YES if the first player wins, otherwise NO.
"""

from perfectplay import Sum, read, readln, wins


def moves(a, b):
    for added in range(1, a // 2 + 1):
        yield a - 2 * added, b + added
    for added in range(1, b // 2 + 1):
        yield a + added, b - 2 * added


def cases():
    games = readln(1, 100)
    for _ in range(games):
        count = readln(1, 10_000)
        pairs = [(read(0, 500), readln(0, 500)) for _ in range(count)]
        yield Sum(*pairs)


def answer(game):
    return "YES" if wins(game) else "NO"
