"""The usual functions of the module `operator`."""


def add(_a, _b):
    return _a + _b


def sub(_a, _b):
    return _a - _b


def mul(_a, _b):
    return _a * _b


def floordiv(_a, _b):
    return _a // _b


def truediv(_a, _b):
    return _a / _b


def mod(_a, _b):
    return _a % _b


def and_(_a, _b):
    return _a & _b


def or_(_a, _b):
    return _a | _b


def xor(_a, _b):
    return _a ^ _b


def lshift(_a, _b):
    return _a << _b


def rshift(_a, _b):
    return _a >> _b


def eq(_a, _b):
    return _a == _b


def ne(_a, _b):
    return _a != _b


def lt(_a, _b):
    return _a < _b


def le(_a, _b):
    return _a <= _b


def gt(_a, _b):
    return _a > _b


def ge(_a, _b):
    return _a >= _b


def pow(_a, _b):
    return _a**_b


def not_(_a):
    return not _a


def ixor(_a, _b):
    _a ^= _b
    return _a


def neg(_a):
    return -_a


def itemgetter(_key, *more):
    if more:
        return lambda items: tuple(items[key] for key in (_key, *more))
    return lambda items: items[_key]
