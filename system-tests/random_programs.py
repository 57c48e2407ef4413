"""Seeded rules files that exercise the language: case number n runs function number n."""

import random
import textwrap

from random_closures import CLOSURES
from random_expressions import HOLE, expression
from random_statements import IN_LOOPS, OUTSIDE_LOOPS

FUNCTIONS = 100

_IN_LOOPS = IN_LOOPS.strip().split("\n\n")
_OUTSIDE_LOOPS = (OUTSIDE_LOOPS + CLOSURES).strip().split("\n\n")

HEADER = '''"""A random program."""
import itertools
import math
from itertools import accumulate, combinations, permutations, product
from math import gcd, isqrt, lcm, prod

from perfectplay import Score, Sum, at_end, octal, readln, subtract

LIMIT = 2 ** 5 - 1
PRIMES = tuple(n for n in range(2, 12) if all(n % d for d in range(2, n)))
NAMES = {n: len(name) for n, name in enumerate(["zero", "one", "two", "three"])}

def moves(heap):
    if heap:
        yield heap - 1

def weigh(first, second=2, *rest, scale=1):
    return (first - second + len(rest)) * scale

def gather(*values):
    return values

def triangle(n):
    return n + triangle(n - 1) if n else 0

def iterate(values):
    yield from values

def countdown(n):
    while n:
        yield n
        n -= 1
'''

# `show` turns its values to text at once, so that later changes to them do not hide a difference.
OPENING = """\
shown = []
def show(*values):
    shown.append(str(values))
def note(value):
    show(value)
    return value
a, b, i, flag = {numbers}, {flag}
s, t, row = {words}, {row}
xs, ys = {xs}, {ys}
seen, table = {{0, 1, 2, 6}}, {{3: a, 0: b, 1: i, 2: 4}}
"""
CLOSING = "return *shown, [a, b, i, flag, s, t], xs, ys, row, sorted(seen), table"

FOOTER = """
FUNCTIONS = [{names}]

def cases():
    while not at_end():
        yield readln(0, len(FUNCTIONS) - 1)

def answer(number):
    return FUNCTIONS[number]()
"""


def _statement(rng, forms):
    lines = []
    for line in rng.choice(forms).split("\n"):
        if line.strip() == "$body":
            body = "\n".join(_statement(rng, _IN_LOOPS) for _ in range(rng.randint(1, 2)))
            lines.append(textwrap.indent(body, line.removesuffix("$body")))
        else:
            lines.append(HOLE.sub(lambda hole: expression(rng, hole[1]), line))
    return "\n".join(lines)


def _function(rng, name):
    def numbers(count):
        return [rng.randint(-4, 6) for _ in range(count)]

    opening = OPENING.format(
        numbers=", ".join(map(str, numbers(3))),
        flag=rng.random() < 0.5,
        words=", ".join(map(repr, rng.sample(["abca", "a b", "Añb", "本a😀", "b,a,", "A"], 2))),
        row=tuple(numbers(3)),
        xs=numbers(rng.randint(3, 5)),
        ys=numbers(rng.randint(2, 4)),
    )
    tables = [["show($any)", "show($plain, $int)"], _IN_LOOPS, _OUTSIDE_LOOPS, _OUTSIDE_LOOPS]
    statements = [_statement(rng, rng.choice(tables)) for _ in range(rng.randint(2, 5))]
    body = opening + "\n".join([*statements, CLOSING])
    return f"def {name}():\n{textwrap.indent(body, '    ')}\n"


def random_program(seed):
    """A rules file, an input for it, and the source of the function that each case runs."""
    rng = random.Random(seed)
    names = [f"function_{number}" for number in range(FUNCTIONS)]
    functions = [_function(rng, name) for name in names]
    rules = "\n".join([HEADER, *functions, FOOTER.format(names=", ".join(names))])
    return rules, "".join(f"{number}\n" for number in range(FUNCTIONS)), functions
