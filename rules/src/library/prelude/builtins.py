"""The functions that need no import."""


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
    assert not isinstance(start, str), '`sum` cannot add strings; write `"".join(items)`'
    for item in _items:
        start = start + item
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


def zip(*iterables, strict=False):
    if strict:
        return _zip_strictly(iterables)
    if len(iterables) == 2:
        return _zip_two(_iterator_of(iterables[0]), _iterator_of(iterables[1]))
    if iterables and all(isinstance(items, (tuple, list, str)) for items in iterables):
        return _zip_rows(iterables)
    return _zip([_iterator_of(items) for items in iterables])


def _zip_rows(rows):
    index = 0
    while all(index < len(row) for row in rows):
        yield tuple(row[index] for row in rows)
        index += 1


def _zip_two(firsts, seconds):
    # In CPython a `zip` that has ended tries its iterators again in the next loop.
    while True:
        for first in firsts:
            for second in seconds:
                yield first, second
                break
            else:
                break
        yield _unset()


def _zip(iterators):
    while iterators:
        row = []
        for iterator in iterators:
            for item in iterator:
                row.append(item)
                break
            else:
                yield _unset()
                break
        else:
            yield tuple(row)


def map(_function, _items, *more):
    if more:
        return _map_rows(_function, zip(_items, *more))
    return (_function(item) for item in _iterator_of(_items))


def _map_rows(function, rows):
    while True:
        for row in rows:
            yield function(*row)
        yield _unset()


def filter(_function, _items):
    test = bool if _function is None else _function
    return (item for item in _iterator_of(_items) if test(item))


def iter(_items):
    return _iterator_of(_items)


def _zip_strictly(iterables):
    end = []
    for row in itertools.zip_longest(*iterables, fillvalue=end):
        assert all(item is not end for item in row), "the arguments of `zip` differ in length"
        yield row
