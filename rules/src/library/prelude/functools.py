"""The module `functools`."""


def cache(_function):
    return _cached(_call_cached, _function)


def lru_cache(maxsize=128, typed=False):
    # The size shows only in the speed of a pure function.
    decorate = _typed_cache if typed else cache
    return decorate if maxsize is None or isinstance(maxsize, int) else decorate(maxsize)


def _typed_cache(function):
    cached = cache(lambda _types, *values, **named: function(*values, **named))
    return lambda *values, **named: cached(
        tuple(map(type, [*values, *named.values()])), *values, **named
    )


def _call_cached(_cache, *arguments, **named):
    key = (arguments, _annotation, *named.items()) if named else arguments
    result = _recall(_cache, key)
    if result is _cache:
        return _memorize(_cache, key, _uncached(_cache)(*arguments, **named))
    return result


def reduce(_function, _items, *initial):
    assert len(initial) <= 1, "`reduce` takes a function, the items and at most one start"
    has_total, total = bool(initial), initial[0] if initial else None
    for item in _items:
        has_total, total = True, _function(total, item) if has_total else item
    assert has_total, "the sequence is empty; give `reduce` a start"
    return total


def partial(_function, *first, **named):
    return lambda *rest, **more: _function(*first, *rest, **(named | more))
