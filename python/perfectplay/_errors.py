"""The faults that the package tells apart, since each has another culprit."""


class RulesError(Exception):
    """A fault in the rules file that Python itself would let pass."""


class ReadError(Exception):
    """An input, or a program's output, does not fit the rules file."""
