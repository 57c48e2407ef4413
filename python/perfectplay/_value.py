"""Conway's values, as a rules file sees them."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from . import _forms
from ._forms import Plain

if TYPE_CHECKING:
    from ._forms import Form


class Value:
    """The value of a position for player 0, as `value` returns it.

    Values add, subtract and compare, with each other and with integers and dyadic fractions.
    Their order is partial: `*` is neither at most 0 nor at least 0.
    """

    def __init__(self, form: Form) -> None:
        self._form = form

    def __add__(self, other: Operand) -> Value:
        return Value(_forms.add(self._form, _form_of(other)))

    __radd__ = __add__

    def __neg__(self) -> Value:
        return Value(_forms.negative(self._form))

    def __sub__(self, other: Operand) -> Value:
        return self + -Value(_form_of(other))

    def __rsub__(self, other: Operand) -> Value:
        return -self + other

    def __eq__(self, other: object) -> bool:
        if isinstance(other, (int, float, Fraction)):
            return self._number() == other
        return isinstance(other, Value) and self._form is other._form

    def __hash__(self) -> int:
        number = self._number()
        return hash(self._form if number is None else number)

    def __le__(self, other: Operand) -> bool:
        return _forms.no_better(0, self._form, _form_of(other))

    def __ge__(self, other: Operand) -> bool:
        return _forms.no_better(1, self._form, _form_of(other))

    def __lt__(self, other: Operand) -> bool:
        return self <= other and self != other

    def __gt__(self, other: Operand) -> bool:
        return self >= other and self != other

    def __bool__(self) -> bool:
        return self != 0

    def __int__(self) -> int:
        return int(self._exact())

    def __float__(self) -> float:
        return float(self._exact())

    def __repr__(self) -> str:
        return _forms.text(self._form)

    def _exact(self) -> Fraction:
        number = self._number()
        if number is None:
            raise ValueError(f"the value {self} is no number")
        return number

    def _number(self) -> Fraction | None:
        form = self._form
        return form.number if isinstance(form, Plain) and not form.star else None


if TYPE_CHECKING:
    Operand = Value | int | Fraction


def _form_of(operand: object) -> Form:
    if isinstance(operand, Value):
        return operand._form
    if isinstance(operand, (int, Fraction)) and bin(operand.denominator).count("1") == 1:
        return _forms.number(operand)
    raise TypeError(
        f"{operand!r} is not the value of a game; help: use a value, an integer, or a Fraction "
        "whose denominator is a power of two"
    )
