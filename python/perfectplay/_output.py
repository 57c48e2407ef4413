"""Ways to print an exact number."""

import math
from fractions import Fraction


class Approx:
    """An output that is printed with `digits` decimals. A half is rounded to the even digit.

    >>> print(Approx(Fraction(1, 8), 2), Approx(-0.0001, 3))
    0.12 0.000
    """

    def __init__(self, number: float | Fraction, digits: int) -> None:
        if not isinstance(number, (int, float, Fraction)):
            raise TypeError(f"`Approx` takes an integer, a float or a Fraction, found {number!r}")
        if isinstance(number, float) and not math.isfinite(number):
            raise ValueError(f"`Approx` takes a finite number, found {number!r}")
        if not isinstance(digits, int) or not 1 <= digits <= 100:
            raise ValueError(f"`Approx` prints 1 to 100 digits, found {digits!r}")
        units = round(Fraction(number) * 10**digits)
        figures = str(abs(units)).zfill(digits + 1)
        self._text = f"{'-' if units < 0 else ''}{figures[:-digits]}.{figures[-digits:]}"

    def __repr__(self) -> str:
        return self._text


def modulo(fraction: int | Fraction, prime: int) -> int:
    """The numerator times the inverse of the denominator, modulo `prime`.

    >>> modulo(Fraction(1, 2), 7)
    4
    """
    if not isinstance(fraction, (int, Fraction)):
        raise TypeError(f"`modulo` takes an integer or a Fraction, found {fraction!r}")
    if not isinstance(prime, int) or prime < 2:
        raise ValueError(f"`modulo` takes a prime, found {prime!r}")
    if math.gcd(fraction.denominator, prime) != 1:
        raise ValueError(f"the denominator of {fraction} has no inverse modulo {prime}")
    return pow(fraction.denominator, -1, prime) * fraction.numerator % prime
