"""The names that `from typing import *` gives. Any other may be imported by name."""

Any = _annotation


Callable = _annotation


Dict = _annotation


FrozenSet = _annotation


Generator = _annotation


Iterable = _annotation


Iterator = _annotation


List = _annotation


Optional = _annotation


Sequence = _annotation


Set = _annotation


Tuple = _annotation


Union = _annotation
