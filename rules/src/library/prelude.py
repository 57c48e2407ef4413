"""The part of the library that is written in the rules language.

Two blank lines separate the functions. A parameter starts with an underscore where Python takes
no keyword for it. A failed `assert` is reported by its message alone, at the caller's line.
"""

# The names that start with an underscore and have no `def` here are written in Rust.
# ruff: noqa: F821, SIM110, UP028


def _iterate(items):
    yield from items


def _drained(items):
    return [item for item in items]


def _extended(target, items):
    for item in items:
        target.append(item)
    return target


def _extend(target, items):
    _extended(target, items)


def _contains(items, wanted):
    for item in items:
        if item == wanted:
            return True
    return False


def _call_with_list(function, items):
    return function(_drained(items))


def _lines():
    while not at_end():
        yield _read_line()


def _sort(_items, *, key=None, reverse=False):
    _reorder(_items, _items if key is None else _keys_while_empty(_items, key), reverse)


def _keys_while_empty(items, key):
    # In CPython a list looks empty to the key that sorts it.
    held, items[:] = items[:], ()
    keys = [key(item) for item in held]
    assert not items, "the list has changed during the sort"
    items[:] = held
    return keys


def sorted(_items, *, key=None, reverse=False):
    items = list(_items)
    _reorder(items, items if key is None else [key(item) for item in items], reverse)
    return items


def all(_items):
    for item in _items:
        if not item:
            return False
    return True


def any(_items):
    for item in _items:
        if item:
            return True
    return False


def sum(_items, start=0):
    assert not _is_text(start), '`sum` cannot add strings; write `"".join(items)`'
    for item in _items:
        start = start + item
    return start


def prod(_items, *, start=1):
    for item in _items:
        start = start * item
    return start


def min(*values, key=None, default=_extreme):
    return _extreme(values, key, default, False)


def max(*values, key=None, default=_extreme):
    return _extreme(values, key, default, True)


def _extreme(values, key, default, is_max):
    # Rules cannot name this function, so it can stand for a default that was left out.
    has_default = default is not _extreme
    if len(values) == 1:
        values = values[0]
    else:
        assert values and not has_default, "give several values, or one sequence and a `default`"
    is_first, best, best_rank = True, default, None
    for item in values:
        rank = item if key is None else key(item)
        if is_first or (rank > best_rank if is_max else rank < best_rank):
            best, best_rank, is_first = item, rank, False
    assert has_default or not is_first, "the sequence is empty; add `default=...`"
    return best


def next(_iterator, *default):
    assert _is_iterator(_iterator), "`next` takes a generator; for a first item, write `items[0]`"
    assert len(default) <= 1, "`next` takes a generator and at most one default"
    for item in _iterator:
        return item
    assert default, "the generator has no more items; give `next` a default"
    return default[0]


def _iterator_of(items):
    return items if _is_iterator(items) else _iterate(_iterable(items))


def enumerate(iterable, start=0):
    return _enumerate(_iterator_of(iterable), start + 0)


def _enumerate(items, index):
    for item in items:
        yield index, item
        index += 1


def reversed(_items):
    keys = _keys_of(_items)
    if keys is not None:
        return _entries_backwards(_items, keys)
    return _backwards(_items, len(_items))


def _backwards(items, count):
    for index in range(count - 1, -1, -1):
        if index >= len(items):
            return
        yield items[index]


def _entries_backwards(view, keys):
    for key in _backwards(keys, len(keys)):
        assert len(view) == len(keys), "the dict has changed during the loop"
        yield _entry(view, key)
    assert len(view) == len(keys), "the dict has changed during the loop"


def zip(*iterables):
    iterators = [_iterator_of(items) for items in iterables]
    return _zip_two(*iterators) if len(iterators) == 2 else _zip(iterators)


def _zip_two(firsts, seconds):
    for first in firsts:
        for second in seconds:
            yield first, second
            break
        else:
            return


def _zip(iterators):
    while iterators:
        row = []
        for iterator in iterators:
            for item in iterator:
                row.append(item)
                break
            else:
                return
        yield tuple(row)


def map(_function, _items, *more):
    if more:
        return (_function(*row) for row in zip(_items, *more))  # noqa: B905
    return (_function(item) for item in _iterator_of(_items))


def accumulate(iterable, func=None, *, initial=None):
    return _accumulate(_iterator_of(iterable), func, initial)


def _accumulate(items, function, total):
    has_total = total is not None
    if has_total:
        yield total
    for item in items:
        if has_total:
            total = total + item if function is None else function(total, item)
        else:
            total, has_total = item, True
        yield total


def combinations(iterable, r):
    assert r >= 0, "`combinations` cannot choose a negative number of items"
    return _combinations(tuple(iterable), r)


def _combinations(pool, count):
    spare = len(pool) - count
    if spare < 0:
        return
    chosen = list(range(count))
    while True:
        yield tuple(pool[index] for index in chosen)
        last = count - 1
        while last >= 0 and chosen[last] == last + spare:
            last -= 1
        if last < 0:
            return
        chosen[last:] = range(chosen[last] + 1, chosen[last] + 1 + count - last)


def permutations(iterable, r=None):
    pool = tuple(iterable)
    count = len(pool) if r is None else r
    assert count >= 0, "`permutations` cannot choose a negative number of items"
    return _iterate(()) if count > len(pool) else _permutations((), pool, count)


def _permutations(chosen, pool, count):
    if len(chosen) == count:
        yield chosen
        return
    for index in range(len(pool)):
        yield from _permutations(chosen + (pool[index],), pool[:index] + pool[index + 1 :], count)


def product(*iterables, repeat=1):
    assert repeat >= 0, "`product` cannot repeat a negative number of times"
    return _product([tuple(items) for items in iterables] * repeat)


def _product(pools):
    if not all(pools):
        return
    indices = [0] * len(pools)
    while True:
        yield tuple(pools[place][indices[place]] for place in range(len(pools)))
        last = len(pools) - 1
        while last >= 0 and indices[last] + 1 == len(pools[last]):
            indices[last] = 0
            last -= 1
        if last < 0:
            return
        indices[last] += 1


def subtract(heap, takes):
    assert heap >= 0, "a heap cannot be negative"
    for take in takes:
        if take <= heap:
            yield heap - take


def octal(heap, code):
    assert heap >= 0, "a heap cannot be negative"
    assert _is_text(code), 'the code of an octal game is a string, such as "0.77"'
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
    return _read_choice(end, *words)


def read_decimal(low, high, digits, *, end=False):
    assert 0 <= digits <= 18, "`read_decimal` reads from 0 to 18 decimals"
    return _read_decimal(low * 10**digits, high * 10**digits, digits, end)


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
