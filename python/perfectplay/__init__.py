"""What a rules file may import, in plain Python.

The `perfectplay` program reads rules files without Python. This package runs the same files under
Python, for debuggers, editors and the validators of a problem package, and as a cross-check:

    python3 -m perfectplay RULES.py [INPUT] [--check OUTPUT]
"""

from ._dialogue import pick, say
from ._graphs import read_graph, read_tree
from ._heaps import octal, subtract
from ._input import at_end, read, read_choice, read_decimal, read_grid, read_list, read_word, readln
from ._moves import DRAW, LOSS, WIN, Again, Chance, Cost, Score
from ._output import AnyOf, Approx, modulo
from ._play import Play
from ._positions import Sum
from ._questions import distance, grundy, outcome, probability, score, value, wins
from ._roles import checker, interactor

__all__ = [
    "DRAW",
    "LOSS",
    "WIN",
    "Again",
    "AnyOf",
    "Approx",
    "Chance",
    "Cost",
    "Play",
    "Score",
    "Sum",
    "at_end",
    "checker",
    "distance",
    "grundy",
    "interactor",
    "modulo",
    "octal",
    "outcome",
    "pick",
    "probability",
    "read",
    "read_choice",
    "read_decimal",
    "read_graph",
    "read_grid",
    "read_list",
    "read_tree",
    "read_word",
    "readln",
    "say",
    "score",
    "subtract",
    "value",
    "wins",
]
