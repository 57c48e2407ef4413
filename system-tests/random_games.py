"""Seeded rules files of small games. Every move makes the state smaller, so none has a cycle."""

import random
import re
import textwrap

# In a form, `#` stands for a number from 1 to 4, and CODE for an octal code.
ONE_HEAP = [
    "yield from subtract(a, takes)",
    "yield from subtract(a, (#, # + 2, 7))",
    "if a >= # + 3:\n    yield a - #",
    "if a % (# + 1) == 1:\n    yield a // (# + 1)",
    "for take in range(#, a // # + 1, #):\n    yield a - take",
    "for left in range(a - #, -1, -#):\n    yield left",
    "for left in range(a):\n    if (left ^ bias) % (# + 1) == 0:\n        yield left",
    "yield from (a - n * n for n in range(1, a + 1) if n * n <= a)",
]
SPLITS = [
    "yield from octal(a, CODE)",
    "rest = a - #\nfor left in range(1, rest // 2 + 1):\n    yield Sum(left, rest - left)",
    "for left in range(#, (a + 1) // 2):\n    yield Sum(left, a - left)",
    "if a > #:\n    yield Sum(a // 3, Sum(a // 3, a // 4))",
    "if a == #:\n    yield Sum()",
]
TWO_HEAPS = [
    "for take in range(#, a + 1, #):\n    yield a - take, b",
    "for left in range(b):\n    yield a, left",
    "for take in range(1, min(a, b) + 1):\n    yield a - take, b - take",
    "for n in range(1, a // 2 + 1):\n    yield a - 2 * n, b + n",
    "for n in range(1, b // 3 + 1):\n    yield [a + n, b - 3 * n]",
    "for left in subtract(b, takes):\n    yield left, a",
    "if a > 0 and (a + bias) % # == 0:\n    yield b, a - 1",
    "if b > -# and a > 0:\n    yield a - 1, b - 1",
]
CUTS = [
    "for cut in range(1, a):\n    yield Sum((cut, b // 2), (a - cut, b // 2))",
    "for cut in range(#, b):\n    yield Sum((a, cut), (a, b - cut))",
]
MANY_HEAPS = [
    "if heaps:\n    yield heaps[1:]",
    "if len(heaps) > #:\n    yield heaps[-2::-1]",
    "if len(heaps) > 1:\n    yield heaps[0] + heaps[1], *heaps[2:]",
    "for n, heap in enumerate(heaps):\n    for left in subtract(heap, takes):\n"
    "        yield *heaps[:n], left, *heaps[n + 1 :]",
]
WORDS = [
    "if word:\n    yield word[:-1]",
    "if word.startswith('x'):\n    yield word[#:][::-1]",
    "if 'xo' in word:\n    yield word.replace('xo', 'x', 1)",
    "for take in takes:\n    if word.endswith('o' * take):\n        yield word[:-take]",
]
WORD_CUTS = [
    "for n in range(len(word)):\n    if word[n] == 'x':\n        yield Sum(word[:n], word[n + 1 :])"
]

# The parameters of `moves`, its forms without and with sums, and a state made of the numbers p, q.
SHAPES = [
    ("a, *", ONE_HEAP, SPLITS, "p + q"),
    ("a, *", ONE_HEAP, SPLITS, "p + q"),
    ("a, b, *", TWO_HEAPS, CUTS, "(p, q)"),
    ("*heaps", MANY_HEAPS, [], "(p % 5, q % 4, p // 5, q // 4)[: p % 5]"),
    ("word, *", WORDS, WORD_CUTS, "bin(p * 16 + q)[2:].replace('1', 'x').replace('0', 'o')"),
]
ANSWERS = {
    "normal": "wins(one, ARGS), grundy(one, ARGS), wins(both, ARGS), grundy(both, ARGS)",
    "misere": "wins(one, ARGS), wins(both, ARGS), wins(Sum(), ARGS)",
    "scoring": "score(one, ARGS), score(state(q, p), ARGS)",
}

RULES = """\
from perfectplay import Score, Sum, at_end, grundy, octal, read, read_list, readln
from perfectplay import score, subtract, wins

PLAY = "{play}"

def moves({parameters}, takes, bias=0):
{body}

def state(p, q):
    return {state}

def cases():
    while not at_end():
        yield read(0, 99), read(0, 99), readln(0, 1), read_list(2, 1, 3, distinct=True)

def answer(p, q, bias, takes):
    one = state(p, q)
    both = Sum(one, state(q % 4, p % 3))
    return {answer}
"""

SCORING = """\
def targets():
{body}
for number, target in enumerate(targets()):
    points = (number * # + len(str(target)) + bias) % 7 - #
    yield Score(points) if points == # else Score(points, target)"""


def random_game(seed):
    """A rules file and an input for it."""
    rng = random.Random(seed)
    play = ["normal", "misere", "normal", "scoring"][seed % 4]
    parameters, plain, with_sums, state = rng.choice(SHAPES)
    has_sums = play != "scoring" and with_sums and rng.random() < 0.6
    forms = rng.sample(plain, rng.randint(0 if has_sums else 1, 3))
    if has_sums:
        forms.insert(rng.randint(0, len(forms)), rng.choice(with_sums))
    body = "\n".join(forms)
    if play == "scoring":
        body = SCORING.format(body=textwrap.indent(body, "    "))
    code = f"{rng.choice('004')}.{rng.randrange(8)}{rng.randrange(8)}{rng.randrange(1, 8)}"
    body = re.sub("#", lambda _: str(rng.randint(1, 4)), body).replace("CODE", repr(code))
    rules = RULES.format(
        play=play,
        parameters=parameters,
        body=textwrap.indent(body, "    "),
        state=state,
        answer=ANSWERS[play].replace("ARGS", "takes=takes, bias=bias"),
    )

    # A misère sum is searched as a whole, which only small ones allow.
    largest = 4 if play == "misere" and has_sums else rng.choice([8, 15])
    if play == "normal" and parameters == "a, *":
        largest = 99
    lines = []
    for _ in range(25):
        first, second = rng.sample([1, 2, 3], 2)
        p, q = rng.randint(0, largest), rng.randint(0, largest)
        lines.append(f"{p} {q} {rng.randint(0, 1)}\n{first} {second}\n")
    return rules, "".join(lines)
