"""The values of games in which no position repeats, straight from their definitions."""

from __future__ import annotations

from functools import reduce
from operator import xor
from typing import TYPE_CHECKING

from . import _forms
from ._errors import RulesError
from ._game import Game, Node
from ._memo import Memo, Steps

if TYPE_CHECKING:
    from ._forms import Form
    from ._game import Number

# The result for the player to move, and the cost of the moves that are left. A draw's cost is 0.
End = tuple[int, int]


class Search:
    """A depth-first search for each kind of value."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.outcome = Memo(self._outcome, game.cycle_error)
        self.end = Memo(self._end, game.cycle_error)
        self.mean = Memo(self._mean, game.cycle_error)
        self._part_grundy = Memo(self._mex, self._part_cycle_error)
        self._part_form = Memo(self._canonical_form, self._part_cycle_error)

    def grundy(self, node: Node) -> int:
        return reduce(xor, map(self._part_grundy, node[0]), 0)

    def form(self, node: Node) -> Form:
        if not self._game.play.partisan:
            return _forms.number(0, star=self.grundy(node))
        return reduce(_forms.add, map(self._part_form, node[0]), _forms.ZERO)

    def _outcome(self, node: Node) -> Steps[Node, int]:
        parts, player = node
        # The values of the parts do not decide a misère sum, so that is searched as a whole.
        if len(parts) > 1 and self._game.play.kind == "normal":
            if not self._game.play.partisan:
                return 1 if self.grundy(node) else -1
            return -1 if _forms.no_better(player, self.form(node), _forms.ZERO) else 1
        known, best = self.outcome.known, None
        for _, (_, points, sign, after) in self._game.certain_moves(node):
            result = int(points) if after is None else sign * (known.get(after) or (yield after))
            if result == 1:
                return 1
            if best != 0:
                best = result
        return self._game.value_without_moves if best is None else best

    def _end(self, node: Node) -> Steps[Node, End]:
        ends = []
        for cost, (_, points, sign, after) in self._game.certain_moves(node):
            result, rest = (0, 0) if after is None else (yield after)
            result = int(points) + sign * result
            ends.append((result, cost + rest if result else 0))
        # The winner hurries, and the loser delays.
        stuck = self._game.value_without_moves, 0
        return max(ends, key=lambda end: (end[0], -end[0] * end[1]), default=stuck)

    def _mean(self, node: Node) -> Steps[Node, Number]:
        means = []
        for branches in self._game.chance_moves(node):
            mean: Number = 0
            for odds, points, sign, after in branches:
                mean += odds * (points if after is None else points + sign * (yield after))
            means.append(mean)
        return max(means, default=self._game.value_without_moves)

    def _mex(self, part: int) -> Steps[int, int]:
        known, seen = self._part_grundy.known, set()
        for parts in self._game.part_moves(part, 0):
            total = 0
            for after in parts:
                total ^= known[after] if after in known else (yield after)
            seen.add(total)
        return min(set(range(len(seen) + 1)) - seen)

    def _canonical_form(self, part: int) -> Steps[int, Form]:
        options: tuple[set[Form], set[Form]] = set(), set()
        for player in 0, 1:
            for parts in self._game.part_moves(part, player):
                total = _forms.ZERO
                for after in parts:
                    total = _forms.add(total, (yield after))
                options[player].add(total)
        return _forms.canonical(*options)

    def _part_cycle_error(self, cycle: list[int]) -> RulesError:
        return self._game.cycle_error([((part,), 0) for part in cycle])
