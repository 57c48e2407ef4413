"""The kinds of play."""

from ._record import Record

KINDS = ("normal", "misere", "scoring")


class Play(Record):
    """A value for `PLAY`. `kind` is "normal", "misere" or "scoring".

    With `repeats`, positions may repeat. With `partisan`, `moves` has the keyword-only argument
    `player`, which is 0 or 1.
    """

    def __init__(self, kind: str = "normal", *, repeats: bool = False, partisan: bool = False):
        if kind not in KINDS:
            raise ValueError(
                f'the kind of play must be "normal", "misere" or "scoring", found {kind!r}'
            )
        for name, flag in ("repeats", repeats), ("partisan", partisan):
            if not isinstance(flag, bool):
                raise TypeError(f"`{name}` must be True or False, found {flag!r}")
        self.kind = kind
        self.repeats = repeats
        self.partisan = partisan

    def __repr__(self) -> str:
        return f"Play({self.kind!r}, repeats={self.repeats}, partisan={self.partisan})"
