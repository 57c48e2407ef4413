"""The module `itertools`."""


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
    return _iterate(()) if count > len(pool) else _permutations(pool, count)


def _permutations(pool, count):
    order = list(range(len(pool)))
    while True:
        yield tuple(pool[index] for index in order[:count])
        # With the unused indices in falling order, the next order of all changes a used one.
        order[count:] = order[count:][::-1]
        last, other = len(order) - 2, len(order) - 1
        while last >= 0 and order[last] > order[last + 1]:
            last -= 1
        if last < 0:
            return
        while order[other] < order[last]:
            other -= 1
        order[last], order[other] = order[other], order[last]
        order[last + 1 :] = order[:last:-1]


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


def combinations_with_replacement(iterable, r):
    # With its place added to each index, a choice becomes one without replacement.
    pool = tuple(iterable)
    choices = combinations(range(len(pool) + r - 1), r)
    return (tuple(pool[index - place] for place, index in enumerate(row)) for row in choices)


def chain(*iterables):
    return chain_class__from_iterable(iterables)


def chain_class__from_iterable(_iterables):
    return (item for items in _iterator_of(_iterables) for item in items)


def compress(data, selectors):
    return (item for item, is_chosen in zip(data, selectors) if is_chosen)


def count(start=0, step=1):
    while True:
        yield start
        start = start + step


def cycle(_items):
    seen = []
    for item in _items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeat(object, times=None):
    return (object for _ in (count() if times is None else range(times)))


def dropwhile(_test, _items):
    is_dropping = True
    for item in _items:
        is_dropping = is_dropping and _test(item)
        if not is_dropping:
            yield item


def takewhile(_test, _items):
    for item in _items:
        if not _test(item):
            return
        yield item


def filterfalse(_test, _items):
    test = bool if _test is None else _test
    return (item for item in _iterator_of(_items) if not test(item))


def starmap(_function, _rows):
    return (_function(*row) for row in _iterator_of(_rows))


def pairwise(_items):
    items = _iterator_of(_items)
    for last in items:
        for item in items:
            yield last, item
            last = item
        return


def batched(iterable, n):
    assert n >= 1, "a batch must have at least one item"
    items = _iterator_of(iterable)
    while batch := tuple(islice(items, n)):
        yield batch


def islice(_items, *bounds):
    assert 1 <= len(bounds) <= 3, "`islice` takes a stop, or a start, a stop and a step"
    start, stop, step = (None, bounds[0], None) if len(bounds) == 1 else (bounds + (None,))[:3]
    assert all(x is None or x >= 0 for x in bounds) and step != 0, "`islice` cannot count back"
    places = count() if stop is None else range(max(stop, start or 0))
    return _islice(zip(places, _items), start or 0, step or 1)


def _islice(pairs, wanted, step):
    for place, item in pairs:
        if place == wanted:
            yield item
            wanted += step


def zip_longest(*iterables, fillvalue=None):
    iterators, end = [_iterator_of(items) for items in iterables], []
    while True:
        row = [next(iterator, end) for iterator in iterators]
        if all(item is end for item in row):
            return
        yield tuple(fillvalue if item is end else item for item in row)


def groupby(iterable, key=None):
    # All groups read one iterator. `ahead` has the next item and its key, once that has been read.
    items, ahead, groups = _iterator_of(iterable), [], [0]
    while _look_ahead(items, key, ahead):
        wanted = ahead[1]
        yield wanted, _group(items, key, ahead, groups, groups[0], wanted)
        groups[0] += 1
        while _look_ahead(items, key, ahead) and ahead[1] == wanted:
            ahead.clear()


def _look_ahead(items, key, ahead):
    if not ahead:
        for item in items:
            ahead += [item, item if key is None else key(item)]
            break
    return ahead


def _group(items, key, ahead, groups, number, wanted):
    while groups[0] == number and _look_ahead(items, key, ahead) and ahead[1] == wanted:
        item = ahead[0]
        ahead.clear()
        yield item


def tee(_items, _count=2):
    items, seen = _iterator_of(_items), []
    return tuple(_replay(items, seen) for _ in range(_count))


def _replay(items, seen):
    for place in count():
        if place == len(seen):
            seen += islice(items, 1)
        if place == len(seen):
            return
        yield seen[place]
