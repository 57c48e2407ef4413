"""The rules as a graph. The solvers see numbered states and plain branches, and no rules file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from fractions import Fraction
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from ._errors import RulesError
from ._moves import DRAW, NO_ENDINGS, NO_SUMS, Again, Chance, Cost, Ending, Score
from ._play import Play
from ._positions import Move, Sum, is_plain, key_of, parts_of
from ._rules import Rules, call

if TYPE_CHECKING:
    Number = int | Fraction

Item = TypeVar("Item")

# The numbers of a position's states in ascending order, and the player to move.
# Unless the game is partisan, the player is always 0.
Node = tuple[tuple[int, ...], int]


class Branch(NamedTuple):
    """One outcome of a move. It is worth `points + sign * (the value of after)` to the mover."""

    odds: Number
    points: Number  # Outside scoring play, the result of an ending.
    sign: int  # 1 if the same player moves again, and -1 if the other does.
    after: Node | None  # `None` if the game is over.


class Game:
    """The rules under one choice of parameters."""

    def __init__(self, rules: Rules, parameters: dict[str, Any]) -> None:
        self.rules = rules
        self.play = rules.play
        self.value_without_moves = {"normal": -1, "misere": 1, "scoring": 0}[self.play.kind]
        self._parameters = parameters
        self._states: list[Any] = []
        self._numbers: dict[Hashable, int] = {}
        # What a plain position means as a move, by the method that has converted it and the player.
        self._converted: dict[Hashable, dict[Hashable, Any]] = defaultdict(dict)

    def node(self, position: object, player: int, others: tuple[int, ...] = ()) -> Node:
        if self.play.kind == "scoring" and isinstance(position, Sum):
            raise RulesError(NO_SUMS)
        parts = self._parts(position) + others
        if len(parts) > 1:
            parts = tuple(sorted(parts))
        return parts, player if self.play.partisan else 0

    def _parts(self, position: object) -> tuple[int, ...]:
        if is_plain(position):
            return (self._number(position, position),)
        return tuple([self._number(state, key_of(state)) for state in parts_of(position)])

    def _number(self, state: object, key: Hashable) -> int:
        number = self._numbers.get(key)
        if number is None:
            number = self._numbers[key] = len(self._states)
            self._states.append(state)
        return number

    def yielded(self, state: object, player: int = 0) -> Any:
        """What `moves` gives."""
        turn = {**self._parameters, "player": player} if self.play.partisan else self._parameters
        return call(self.rules.moves, state, turn)

    def _moves(
        self,
        part: int,
        player: int,
        convert: Callable[[Any, int], Item],
        converted: dict[Hashable, Item],
    ) -> Iterator[Item]:
        """Calls `convert` on each move of a state, without its `Cost`, and on that cost.

        Many moves lead to each position, so `converted` keeps the results for plain ones.
        """
        state = self._states[part]
        try:
            for move in self.yielded(state, player):
                if type(move) is int or is_plain(move):
                    item = converted.get(move)
                    if item is None:
                        item = converted[move] = convert(move, 1)
                    yield item
                elif type(move) is Cost:
                    yield convert(move.move, move.amount)
                else:
                    yield convert(move, 1)
        except Exception as error:
            fault, mark, remedy = (str(error) or type(error).__name__).partition("; help: ")
            raise RulesError(f"{fault} (in the moves of {state!r}){mark}{remedy}") from error

    def part_moves(self, part: int, player: int) -> Iterator[tuple[int, ...]]:
        """The states that each move leaves in place of one part of a sum."""
        return self._moves(part, player, self._in_part, self._converted[self._in_part, player])

    def certain_moves(self, node: Node) -> Iterator[tuple[int, Branch]]:
        """The cost and the only outcome of each move."""
        return self._node_moves(node, self._certain)

    def chance_moves(self, node: Node) -> Iterator[list[Branch]]:
        """The outcomes of each move."""
        return self._node_moves(node, self._by_chance)

    def _node_moves(self, node: Node, convert: Callable[..., Item]) -> Iterator[Item]:
        parts, player = node
        if len(parts) == 1:
            converted = self._converted[convert, player]
            return self._moves(parts[0], player, partial(convert, player, ()), converted)
        return chain.from_iterable(
            self._moves(part, player, partial(convert, player, parts[:i] + parts[i + 1 :]), {})
            for i, part in enumerate(parts)
        )

    def _in_part(self, move: object, _: int) -> tuple[int, ...]:
        return self._parts(_in_sum(move))

    def _certain(
        self, player: int, others: tuple[int, ...], move: object, cost: int
    ) -> tuple[int, Branch]:
        branches = self._branches(move, player, others)
        if len(branches) > 1:
            raise RulesError(
                "a game with `Chance` has no certain winner, so `wins`, `outcome` and `distance` "
                "have no meaning; help: use `probability`"
            )
        return cost, branches[0]

    def _by_chance(
        self, player: int, others: tuple[int, ...], move: object, _: int
    ) -> list[Branch]:
        if self.play.kind == "scoring":
            if not isinstance(move, Move) and not self.rules.uses_play_object:
                raise RulesError(
                    f"in scoring play a move is a `Score`, found {move!r}; "
                    "help: yield `Score(points, state)`"
                )
            return self._branches(move, player, others)
        branches = self._branches(move, player, others)
        if any(after is None and points == DRAW.result for _, points, _, after in branches):
            raise RulesError(
                "`probability` has no meaning with `DRAW`, since the best move depends on what a "
                "draw is worth; help: use scoring play, and end the game with `Score(points)`"
            )
        return branches

    def _branches(self, move: object, player: int, others: tuple[int, ...] = ()) -> list[Branch]:
        if others or not isinstance(move, Move):
            return [Branch(1, 0, -1, self.node(_in_sum(move), 1 - player, others))]
        if isinstance(move, Again):
            return [Branch(1, 0, 1, self.node(move.position, player))]
        if isinstance(move, Chance):
            total = sum(weight for weight, _ in move.pairs)
            return [
                branch._replace(odds=branch.odds * Fraction(weight, total))
                for weight, inner in move.pairs
                if weight
                for branch in self._branches(inner, player)
            ]
        if isinstance(move, Ending):
            if self.play.kind == "scoring":
                raise RulesError(NO_ENDINGS.format(move))
            return [Branch(1, move.result, 0, None)]
        assert isinstance(move, Score)
        if self.play.kind != "scoring":
            raise RulesError(_NEEDS_SCORING)
        if move.state is None:
            return [Branch(1, move.points, 0, None)]
        rest = self._branches(move.state, player)
        return [Branch(odds, points + move.points, sign, to) for odds, points, sign, to in rest]

    def show(self, node: Node) -> str:
        states = [self._states[part] for part in node[0]]
        return repr(states[0] if len(states) == 1 else Sum(*states))

    def cycle_error(self, cycle: list[Node]) -> RulesError:
        shown = [self.show(node) for node in [*cycle, cycle[0]]]
        if len(shown) > 12:
            shown[8:-3] = ["..."]
        repeating = Play(self.play.kind, repeats=True, partisan=self.play.partisan)
        return RulesError(
            f"the game can repeat a position: {' -> '.join(shown)}; help: every move must bring "
            f"the end nearer, unless you write `PLAY = {repeating}`"
        )


_NEEDS_SCORING = 'a `Score` has no meaning outside scoring play; help: write `PLAY = "scoring"`'


def _in_sum(move: object) -> object:
    if not isinstance(move, Move):
        return move
    if isinstance(move, Score):
        raise RulesError(_NEEDS_SCORING)
    raise RulesError(
        f"{move!r} cannot be a move in a `Sum`, or for `grundy` or `value`: those need every move "
        "to lead to one position and to pass the turn; help: put all the parts in one state, and "
        "use `outcome` or `probability`"
    )
