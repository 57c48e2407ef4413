"""A stand-in for `dataclasses`, whose import would slow the start of every validator."""


class Record:
    """Compares and hashes by its attributes, which must not change."""

    def __eq__(self, other: object) -> bool:
        return vars(self) == vars(other) if type(self) is type(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))
