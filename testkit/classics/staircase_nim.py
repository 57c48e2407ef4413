"""Staircase Nim: move any number of coins from one stair to the next lower one.

Coins that leave the lowest stair are out of the game. Who cannot move loses.

Input: n, then a line with the numbers of coins on the n stairs, from the lowest up.
Output: First or Second, the player who wins.
"""

from perfectplay import read_list, readln, wins


def moves(*stairs):
    for index, coins in enumerate(stairs):
        for count in range(coins, 0, -1):
            after = list(stairs)
            after[index] -= count
            if index:
                after[index - 1] += count
            yield after


def cases():
    yield read_list(readln(1, 6), 0, 4)


def answer(stairs):
    return "First" if wins(stairs) else "Second"
