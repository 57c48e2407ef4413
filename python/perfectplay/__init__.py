"""What a rules file may import, in plain Python.

The `perfectplay` program reads rules files without Python. This package runs the same files under
CPython, for debuggers and editors, and as a cross-check:

    python3 -m perfectplay RULES.py [INPUT]
"""

from ._graphs import read_graph, read_tree
from ._heaps import octal, subtract
from ._input import at_end, read, read_choice, read_decimal, read_grid, read_list, read_word, readln
from ._positions import Score, Sum
from ._search import grundy, score, wins

__all__ = [
    "Score",
    "Sum",
    "at_end",
    "grundy",
    "octal",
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
    "wins",
]
