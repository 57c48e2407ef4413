"""The module `math`, as far as it is not written in Rust."""


def prod(_items, *, start=1):
    for item in _items:
        start = start * item
    return start


inf = float("inf")


pi = 3.141592653589793


tau = 6.283185307179586


e = 2.718281828459045


def lcm(*integers):
    multiple = 1
    for integer in integers:
        multiple = abs(multiple // (gcd(multiple, integer) or 1) * integer)
    return multiple


def perm(_n, _k=None):
    count = _n if _k is None else _k
    assert _n >= 0 and count >= 0, "the number is negative"
    return prod(range(_n - count + 1, _n + 1)) if count <= _n else 0


def factorial(_n):
    return perm(_n)


def comb(_n, _k):
    assert _n >= 0 and _k >= 0, "the number is negative"
    ways = int(_k <= _n)
    for taken in range(min(_k, _n - _k)):
        ways = ways * (_n - taken) // (taken + 1)
    return ways


def trunc(_number):
    return int(_number + 0)


def fabs(_number):
    return abs(_number + 0.0)


def pow(_base, _exponent):
    return (_base * 1.0) ** (_exponent * 1.0)


def log(_number, _base=None):
    return _log(_number) if _base is None else _log(_number) / _log(_base)


def fsum(_numbers):
    return float(sum(fractions.Fraction(number + 0.0) for number in _numbers))


def isinf(_number):
    return fabs(_number) == inf


def isfinite(_number):
    return not isinf(_number)


def isclose(a, b, *, rel_tol=1e-09, abs_tol=0.0):
    if isinf(a) or isinf(b):
        return a == b
    return fabs(float(a) - float(b)) <= max(rel_tol * max(fabs(a), fabs(b)), abs_tol)
