"""What the interpreter calls, and what the parser turns statements into."""


def _iterate(items):
    yield from items


def _extended(target, items):
    for item in list(items) if items is target else items:
        target.append(item)
    return target


def _contains(items, wanted):
    for item in items:
        if item == wanted:
            return True
    return False


def _drained(items, taker=None):
    # A generator may change a pair after it has yielded it.
    if taker is dict or taker is collections.defaultdict:
        return [tuple(item) for item in items]
    return [item for item in items]


def _call_drained(function, arguments, named):
    return function(*[_drained(x, function) if _is_iterator(x) else x for x in arguments], **named)


def _missing(table, key):
    assert not _is_frozen(table), "a top-level `defaultdict` is frozen; use `.get(key, default)`"
    make = table.default_factory
    table[key] = item = make()
    return item


def _lines():
    while not perfectplay.at_end():
        yield _read_line()


def _delete(items, key):
    if isinstance(items, collections.deque):
        _take_out(items, range(len(items))[key])
    elif isinstance(items, collections.Counter):
        items.pop(key, 0)
    else:
        assert isinstance(items, (list, dict)), "`del` takes an item of a list or a dict"
        items.pop(key)


def _delete_slice(items, start, stop, step):
    if step is None:
        items[start:stop] = ()
    else:
        places = range(len(items))[start:stop:step]
        items[:] = [item for place, item in enumerate(items) if place not in places]
