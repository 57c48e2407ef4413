"""The kinds of play."""

from dataclasses import KW_ONLY, dataclass

KINDS = ("normal", "misere", "scoring")


@dataclass(frozen=True)
class Play:
    """A value for `PLAY`. `kind` is "normal", "misere" or "scoring".

    With `repeats`, positions may repeat. With `partisan`, `moves` has the keyword-only argument
    `player`, which is 0 or 1.
    """

    kind: str = "normal"
    _: KW_ONLY
    repeats: bool = False
    partisan: bool = False

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(
                f'the kind of play must be "normal", "misere" or "scoring", found {self.kind!r}'
            )
        for name, flag in ("repeats", self.repeats), ("partisan", self.partisan):
            if not isinstance(flag, bool):
                raise TypeError(f"`{name}` must be True or False, found {flag!r}")

    def __repr__(self) -> str:
        return f"Play({self.kind!r}, repeats={self.repeats}, partisan={self.partisan})"
