"""Kayles: knock down one pin, or two that stand side by side. Who cannot move loses.

Input: one position a line, as the lengths of its rows of pins.
Output: First or Second, the player who wins.
"""

from perfectplay import octal


def moves(pins):
    yield from octal(pins, "0.77")
