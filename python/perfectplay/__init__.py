"""What a rules file may import, in plain Python.

The `perfectplay` program reads rules files without Python. This package runs the same files under
CPython, for debuggers and editors, and as a cross-check:

    python3 -m perfectplay RULES.py [INPUT]
"""

from ._graphs import read_graph, read_tree
from ._heaps import octal, subtract
from ._input import at_end, read, read_choice, read_decimal, read_grid, read_list, read_word, readln
from ._moves import DRAW, LOSS, WIN, Again, Chance, Cost, Score
from ._output import Approx, modulo
from ._play import Play
from ._positions import Sum
from ._questions import distance, grundy, outcome, probability, score, value, wins

__all__ = [
    "DRAW",
    "LOSS",
    "WIN",
    "Again",
    "Approx",
    "Chance",
    "Cost",
    "Play",
    "Score",
    "Sum",
    "at_end",
    "distance",
    "grundy",
    "modulo",
    "octal",
    "outcome",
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
    "score",
    "subtract",
    "value",
    "wins",
]
