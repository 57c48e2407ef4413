"""Exact mean scores of games that can repeat, by strategy iteration."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, NamedTuple

from ._errors import RulesError
from ._game import Branch, Game, Node

if TYPE_CHECKING:
    from ._game import Number

# A node and a side: 1 if the asker moves, and -1 if the opponent does. All values here are the
# asker's. Strategy iteration needs the sides apart, even where they have the same moves.
Turn = tuple[Node, int]


class Mean(NamedTuple):
    """A constant, plus a multiple of the value of each of some turns, given by their indices."""

    constant: Number
    factors: dict[int, Number]

    def at(self, values: list[Number]) -> Number:
        return self.constant + sum(factor * values[i] for i, factor in self.factors.items())


class Stochastic:
    """Solves one strongly connected component at a time, starting from the end of the game."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._values: dict[Turn, Number] = {}

    def mean(self, root: Node) -> Number:
        moves: dict[Turn, list[list[Branch]]] = {}

        def unsolved_after(turn: Turn) -> Iterator[Turn]:
            node, side = turn
            moves[turn] = list(self._game.chance_moves(node))
            for branches in moves[turn]:
                for _, _, sign, after in branches:
                    if after is not None and (after, side * sign) not in self._values:
                        yield after, side * sign

        if (root, 1) not in self._values:
            for turns in _components((root, 1), unsolved_after):
                self._solve(turns, [moves.pop(turn) for turn in turns])
        return self._values[root, 1]

    def _solve(self, turns: list[Turn], moves: list[list[list[Branch]]]) -> None:
        indices = {turn: index for index, turn in enumerate(turns)}
        sides = [side for _, side in turns]
        options = [
            [self._mean_of(branches, side, indices) for branches in moves[index]]
            or [Mean(side * self._game.value_without_moves, {})]
            for index, side in enumerate(sides)
        ]
        if trap := _endless(options):
            position = self._game.show(turns[max(trap)][0])
            raise RulesError(
                f"the players can keep play going for ever from {position}, and endless play has "
                "no score or probability; help: remove the moves that only stall, or count the "
                "moves in the state and end the game at a limit"
            )
        for index, value in enumerate(_best_values(options, sides)):
            self._values[turns[index]] = value

    def _mean_of(self, branches: list[Branch], side: int, indices: dict[Turn, int]) -> Mean:
        constant: Number = 0
        factors: dict[int, Number] = {}
        for odds, points, sign, after in branches:
            constant += odds * points * side
            if after is None:
                continue
            if (index := indices.get((after, side * sign))) is None:
                constant += odds * self._values[after, side * sign]
            else:
                factors[index] = factors.get(index, 0) + odds
        return Mean(constant, factors)


def _components(root: Turn, successors: Callable[[Turn], Iterator[Turn]]) -> Iterator[list[Turn]]:
    """The path-based algorithm. Both the components and their turns come in depth-first postorder.

    `successors` must leave out the turns of the components that have been yielded.
    """
    preorder = {root: 0}
    path = [(root, successors(root))]
    finished: list[Turn] = []
    # For each open component, the preorder number of its first turn and its start in `finished`.
    starts = [(0, 0)]
    while path:
        turn, rest = path[-1]
        after = next(rest, None)
        if after is None:
            path.pop()
            finished.append(turn)
            if starts[-1][0] == preorder[turn]:
                _, start = starts.pop()
                yield finished[start:]
                del finished[start:]
        elif after in preorder:
            while starts[-1][0] > preorder[after]:
                starts.pop()
        else:
            preorder[after] = len(preorder)
            starts.append((preorder[after], len(finished)))
            path.append((after, successors(after)))


def _endless(options: list[list[Mean]]) -> set[int]:
    """The turns from which some choice of moves is certain to stay in the component."""
    staying = [
        {number for number, mean in enumerate(own) if sum(mean.factors.values()) == 1}
        for own in options
    ]
    users = defaultdict(list)
    for index, numbers in enumerate(staying):
        for number in numbers:
            for after in options[index][number].factors:
                users[after].append((index, number))
    leaving = [index for index, numbers in enumerate(staying) if not numbers]
    while leaving:
        for index, number in users[leaving.pop()]:
            if staying[index] == {number}:
                leaving.append(index)
            staying[index].discard(number)
    return {index for index, numbers in enumerate(staying) if numbers}


def _best_values(options: list[list[Mean]], sides: list[int]) -> list[Number]:
    """Hoffman and Karp's method: the asker changes moves only once the opponent's are the best."""
    chosen = [own[0] for own in options]

    def improve(side: int, values: list[Number]) -> bool:
        improved = False
        for index, own in enumerate(options):
            if sides[index] == side and len(own) > 1:
                worths = [side * mean.at(values) for mean in own]
                if (best := max(worths)) > side * values[index]:
                    chosen[index] = own[worths.index(best)]
                    improved = True
        return improved

    while True:
        values = _solution(chosen)
        if not improve(-1, values) and not improve(1, values):
            return values


def _solution(equations: list[Mean]) -> list[Number]:
    """The values with `values[i] == equations[i].at(values)`, by sparse Gaussian elimination."""
    # Each row names only later turns. In postorder those are few: the targets of back edges.
    rows: list[Mean] = []
    for index, (constant, factors) in enumerate(equations):
        factors = dict(factors)
        earlier = sorted(other for other in factors if other < index)
        while earlier:
            known = heapq.heappop(earlier)
            weight = factors.pop(known)
            constant += weight * rows[known].constant
            for other, factor in rows[known].factors.items():
                if other < index and other not in factors:
                    heapq.heappush(earlier, other)
                factors[other] = factors.get(other, 0) + weight * factor
        if index in factors:
            scale = 1 / Fraction(1 - factors.pop(index))
            constant *= scale
            factors = {other: factor * scale for other, factor in factors.items()}
        rows.append(Mean(constant, factors))
    values: list[Number] = [0] * len(rows)
    for index in reversed(range(len(rows))):
        values[index] = rows[index].at(values)
    return values
