"""The module `perfectplay`, as far as it is not written in Rust."""


def subtract(heap, takes):
    assert heap >= 0, "a heap cannot be negative"
    for take in takes:
        if take <= heap:
            yield heap - take


def octal(heap, code):
    assert heap >= 0, "a heap cannot be negative"
    assert isinstance(code, str), 'the code of an octal game is a string, such as "0.77"'
    point = code.find(".")
    digits = "0" + code[1:] if point == 0 else code.replace(".", "", 1)
    is_octal = all(digit in "01234567" for digit in digits)
    has_one_unit = len(code) == 1 if point < 0 else point < 2 and len(digits) > 1
    assert is_octal and has_one_unit and digits[0] in "04", f'"{code}" is no octal code like "0.77"'
    for take in range(min(len(digits), heap + 1)):
        digit, rest = int(digits[take]), heap - take
        if digit & 1 and rest == 0:
            yield Sum()
        if digit & 2 and rest > 0:
            yield rest
        if digit & 4:
            for left in range(1, rest // 2 + 1):
                yield Sum(left, rest - left)


def read(low, high, step=1, *, without=()):
    return _read(low, high, step, False, without)


def readln(low, high, step=1, *, without=()):
    return _read(low, high, step, True, without)


def read_list(count, low, high, distinct=False, *, without=(), ascending=False, end=True):
    return _read_list(count, low, high, distinct, ascending, end, without)


def read_word(alphabet, shortest, longest, *, end=True):
    return _read_word("".join(alphabet), shortest, longest, end)


def read_choice(*words, end=True):
    assert all(isinstance(word, str) for word in words), (
        "give each word apart: `read_choice(*words)`"
    )
    return _read_choice(end, *words)


def read_decimal(low, high, digits, *, end=False):
    assert 0 <= digits <= 18, "`read_decimal` reads from 0 to 18 decimals"
    # A float as a bound means the decimal that is written.
    unit, bounds = 10**digits, [fractions.Fraction(str(bound)) for bound in (low, high)]
    low, high = math.ceil(bounds[0] * unit), math.floor(bounds[1] * unit)
    return fractions.Fraction(_read_decimal(low, high, digits, end), unit)


def read_grid(rows, columns, alphabet, *, once=""):
    return _read_grid(rows, columns, "".join(alphabet), "".join(once))


def read_graph(
    n,
    m,
    *,
    first=1,
    directed=False,
    acyclic=False,
    connected=False,
    simple=True,
    ascending=False,
    weights=None,
):
    return _read_graph(n, m, first, directed, acyclic, connected, simple, ascending, weights)


def read_tree(n, *, first=1, ascending=False, weights=None):
    return _read_graph(n, n - 1, first, False, True, True, True, ascending, weights)


def say(*items):
    _say(" ".join(map(str, items)))


def pick(items):
    if not isinstance(items, range):
        items = list(items)
    assert len(items), "`pick` has nothing to choose from"
    return items[_pick(len(items))]


WIN = _ending(1)


DRAW = _ending(0)


LOSS = _ending(-1)


def Play(kind="normal", *, repeats=False, partisan=False):
    kinds = ("normal", "misere", "scoring")
    assert kind in kinds, (
        f'the kind of play must be "normal", "misere" or "scoring", found {kind!r}'
    )
    assert repeats in (False, True), f"`repeats` must be True or False, found {repeats!r}"
    assert partisan in (False, True), f"`partisan` must be True or False, found {partisan!r}"
    return _play(kind, bool(repeats), bool(partisan))


def modulo(fraction, prime):
    assert not isinstance(fraction, float), (
        "a float is not exact: write `Fraction(a, b)`, not `a / b`"
    )
    assert fraction.denominator % prime, "the denominator has no inverse modulo the prime"
    return fraction.numerator * pow(fraction.denominator, -1, prime) % prime
