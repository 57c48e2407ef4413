"""The methods of the types that need no import."""


def _keys_while_empty(items, key):
    # In CPython a list looks empty to the key that sorts it.
    held, items[:] = items[:], ()
    keys = [key(item) for item in held]
    assert not items, "the list has changed during the sort"
    items[:] = held
    return keys


def list__sort(_self, *, key=None, reverse=False):
    _reorder(_self, _self if key is None else _keys_while_empty(_self, key), reverse)


def list__extend(_self, _items):
    _self += _items


def list____getitem__(_self, _index):
    return _self[_index]


def tuple____getitem__(_self, _index):
    return _self[_index]


def dict____getitem__(_self, _key):
    return _self[_key]


def dict__update(_self, _items=(), **named):
    for key, value in _items.items() if isinstance(_items, dict) else _items:
        _self[key] = value
    for key in named:
        _self[key] = named[key]


def dict_class__fromkeys(_keys, _value=None):
    return {key: _value for key in _keys}


def _changeable(members):
    assert isinstance(members, set), "a frozenset cannot change; work on `set(items)`"
    return members


def _members(items):
    return items if isinstance(items, (set, frozenset)) else set(items)


def set__union(_self, *others):
    for other in others or [()]:
        _self = _self | _members(other)
    return _self


def set__intersection(_self, *others):
    for other in others or [_self]:
        _self = _self & _members(other)
    return _self


def set__difference(_self, *others):
    for other in others or [()]:
        _self = _self - _members(other)
    return _self


def set__symmetric_difference(_self, _other):
    return _self ^ _members(_other)


def set__update(_self, *others):
    for other in others:
        for item in other:
            _self.add(item)


def set__intersection_update(_self, *others):
    members = _changeable(_self)
    for other in others:
        members &= _members(other)


def set__difference_update(_self, *others):
    members = _changeable(_self)
    for other in others:
        members -= _members(other)


def set__symmetric_difference_update(_self, _other):
    members = _changeable(_self)
    members ^= _members(_other)


def set__issubset(_self, _other):
    return _self <= _members(_other)


def set__issuperset(_self, _other):
    return all(item in _self for item in _other)


def set__isdisjoint(_self, _other):
    if isinstance(_other, (set, frozenset)) and len(_other) > len(_self):
        _self, _other = _other, _self
    return not any(item in _self for item in _other)


def keys__isdisjoint(_self, _other):
    return set__isdisjoint(_self, _other)


def items__isdisjoint(_self, _other):
    return set__isdisjoint(_self, _other)


def range__index(_self, _item):
    return list(_self).index(_item)


def range__count(_self, _item):
    return int(_item in _self)


def float__is_integer(_self):
    return abs(_self) != math.inf and _self % 1 == 0


def float__as_integer_ratio(_self):
    exact = fractions.Fraction(_self)
    return exact.numerator, exact.denominator


def str__format(_self, *values, **named):
    return _fill(_self, values, named)


def _has_case(text):
    # It refuses the letters on which Rust and Python may differ.
    text.isalpha()
    return text.lower() != text.upper()


def str__islower(_self):
    return _has_case(_self) and _self == _self.lower()


def str__isupper(_self):
    return _has_case(_self) and _self == _self.upper()


def str__istitle(_self):
    return _has_case(_self) and _self == _self.title()


def str__title(_self):
    pairs = zip(" " + _self, _self)
    return "".join(c.lower() if _has_case(c) and _has_case(b) else c.upper() for b, c in pairs)


def str__capitalize(_self):
    return _self[:1].title() + _self[1:].lower()


def str__swapcase(_self):
    return "".join(c.lower() if c.isupper() else c.upper() for c in _self)


def str__casefold(_self):
    return _self.lower() if _has_case(_self) else _self


def str__ljust(_self, _width, _fill=" "):
    return _self + chr(ord(_fill)) * (_width - len(_self))


def str__rjust(_self, _width, _fill=" "):
    return chr(ord(_fill)) * (_width - len(_self)) + _self


def str__center(_self, _width, _fill=" "):
    gap = max(_width - len(_self), 0)
    return (_fill * (gap // 2 + (gap & _width & 1)) + _self).ljust(_width, _fill)


def str__zfill(_self, _width):
    sign = _self[:1] if _self[:1] in ("+", "-") else ""
    return sign + _self[len(sign) :].rjust(_width - len(sign), "0")


def str__partition(_self, _separator):
    before, *after = _self.split("" + _separator, 1)
    return (before, _separator, after[0]) if after else (before, "", "")


def str__rpartition(_self, _separator):
    *before, after = _self.rsplit("" + _separator, 1)
    return (before[0], _separator, after) if before else ("", "", after)


def str__rsplit(_self, sep=None, maxsplit=-1):
    return [piece[::-1] for piece in _self[::-1].split(sep and sep[::-1], maxsplit)][::-1]


def str__splitlines(_self):
    text = _self.replace("\r\n", "\n")
    for end in "\r\v\f\x1c\x1d\x1e\x85\u2028\u2029":
        text = text.replace(end, "\n")
    return text.removesuffix("\n").split("\n") if text else []


def str__removeprefix(_self, _prefix):
    return _self[len(_prefix) :] if _self.startswith("" + _prefix) else _self


def str__removesuffix(_self, _suffix):
    return _self[: len(_self) - len(_suffix)] if _self.endswith("" + _suffix) else _self


def str_class__maketrans(_old, _new=None, _removed=""):
    if _new is None:
        return {ord(key) if isinstance(key, str) else key: _old[key] for key in _old}
    pairs = {ord(old): ord(new) for old, new in zip(_old, _new, strict=True)}
    return pairs | {ord(c): None for c in _removed}


def str__translate(_self, _table):
    pieces = [_table.get(ord(c), c) for c in _self]
    return "".join(chr(piece) if isinstance(piece, int) else piece or "" for piece in pieces)
