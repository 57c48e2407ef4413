"""The values of positions, straight from their definitions."""

from collections import defaultdict
from collections.abc import Callable, Generator
from typing import Any

from . import _rules
from ._positions import Score, Sum, freeze
from ._rules import RulesError

# A definition yields each position whose value it needs, and is sent that value. Recursion would
# be shorter, but play can go far deeper than Python's stack.
Steps = Generator[Any, int, int]
Definition = Callable[[Any], Steps]


def wins(position: object, /, **parameters: object) -> bool:
    """Whether the player to move wins, in normal or misère play.

    `parameters` go to the keyword-only parameters of `moves`. Without sums, moves are tried in
    order until one wins.
    """
    game = _game("wins", ("normal", "misere"), parameters)
    if _rules.names["PLAY"] == "misere":
        return bool(game.value(game.misere_outcome, _in_order(position)))
    return bool(game.value(game.normal_outcome, _unwrapped(position)))


def grundy(position: object, /, **parameters: object) -> int:
    """The Grundy value of a position in normal play: 0 exactly when the player to move loses."""
    return _game("grundy", ("normal",), parameters).grundy(position)


def score(state: object, /, **parameters: object) -> int:
    """The mover's points less the other player's, in scoring play. With no moves it is 0."""
    game = _game("score", ("scoring",), parameters)
    if isinstance(state, Sum):
        raise RulesError("scoring games have no sums")
    return game.value(game.best_score, freeze(state))


class _Game:
    """The rules under one choice of parameters, with the values found so far."""

    def __init__(self, parameters: dict[str, Any]) -> None:
        self.parameters = parameters
        self.tables: dict[Definition, dict[Any, int]] = defaultdict(dict)

    def moves(self, state: Any) -> Any:
        return _rules.call(_rules.names["moves"], state, self.parameters)

    def grundy(self, position: Any) -> int:
        total = 0
        for part in Sum(position).parts:
            total ^= self.value(self.mex, part)
        return total

    def mex(self, state: Any) -> Steps:
        seen = set()
        for after in self.moves(state):
            total = 0
            for part in Sum(after).parts:
                total ^= yield part
            seen.add(total)
        return min(set(range(len(seen) + 1)) - seen)

    def normal_outcome(self, position: Any) -> Steps:
        if isinstance(position, Sum):
            return self.grundy(position) != 0
        for after in self.moves(position):
            if not (yield _unwrapped(after)):
                return True
        return False

    def misere_outcome(self, position: Any) -> Steps:
        # Grundy values do not decide a misère sum, so it is searched as a whole.
        parts = Sum(position).parts
        can_move = False
        for index, part in enumerate(parts):
            for after in self.moves(part):
                can_move = True
                if not (yield _in_order(Sum(*parts[:index], after, *parts[index + 1 :]))):
                    return True
        return not can_move

    def best_score(self, state: Any) -> Steps:
        results = []
        for move in self.moves(state):
            if not isinstance(move, Score):
                raise RulesError(f"in scoring play `moves` must yield a Score, found {move!r}")
            reply = 0 if move.state is None else (yield move.state)
            results.append(move.points - reply)
        return max(results, default=0)

    def value(self, definition: Definition, start: Any) -> int:
        """Searches depth first, and remembers every value."""
        table = self.tables[definition]
        if start in table:
            return table[start]
        stack = [(start, definition(start))]
        depths = {start: 0}
        reply: Any = None
        with _rules.running("moves"):
            while stack:
                position, steps = stack[-1]
                try:
                    needed = steps.send(reply)
                except StopIteration as finished:
                    reply = table[position] = finished.value
                    del depths[position]
                    stack.pop()
                    continue
                except Exception as error:
                    raise RulesError(f"{error} (in the moves of {position!r})") from error
                if needed in depths:
                    raise _cycle_error([earlier for earlier, _ in stack[depths[needed] :]])
                reply = table.get(needed)
                if reply is None:
                    depths[needed] = len(stack)
                    stack.append((needed, definition(needed)))
        return table[start]


_games: dict[Any, _Game] = {}


def _game(asker: str, plays: tuple[str, ...], parameters: dict[str, object]) -> _Game:
    _rules.require_running("answer", "ask for values")
    play = _rules.names["PLAY"]
    if play not in plays:
        raise RulesError(f'`{asker}` has no meaning when `PLAY` is "{play}"')
    key = freeze(sorted(parameters.items()))
    return _games.setdefault(key, _Game(dict(key)))


def _unwrapped(position: object) -> Any:
    """A sum of one part is that part."""
    whole = Sum(position)
    return whole.parts[0] if len(whole.parts) == 1 else whole


def _in_order(position: object) -> Any:
    """One key for every order of the parts. They sort as text, since their types may differ."""
    return _unwrapped(Sum(*sorted(Sum(position).parts, key=repr)))


def _cycle_error(cycle: list[Any]) -> RulesError:
    shown = [repr(position) for position in [*cycle, cycle[0]]]
    if len(shown) > 12:
        shown[8:-3] = ["..."]
    return RulesError(f"the game can repeat a position: {' -> '.join(shown)}")
