"""The module `heapq`. It leaves a list in the same order as CPython's does."""


def _rise(heap, top, place, item):
    while place > top and item < heap[(place - 1) // 2]:
        heap[place] = heap[(place - 1) // 2]
        place = (place - 1) // 2
    heap[place] = item


def _sink(heap, top, item):
    # The gap goes down to a leaf, and the item rises from there.
    place, size = top, len(heap)
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and not heap[child] < heap[child + 1]:
            child += 1
        heap[place] = heap[child]
        place = child
    _rise(heap, top, place, item)


def heappush(_heap, _item):
    _heap.append(_item)
    _rise(_heap, 0, len(_heap) - 1, _item)


def heappop(_heap):
    last = _heap.pop()
    return heapreplace(_heap, last) if _heap else last


def heapreplace(_heap, _item):
    least = _heap[0]
    _sink(_heap, 0, _item)
    return least


def heappushpop(_heap, _item):
    return heapreplace(_heap, _item) if _heap and _heap[0] < _item else _item


def heapify(_items):
    for top in range(len(_items) // 2 - 1, -1, -1):
        _sink(_items, top, _items[top])


def nsmallest(n, iterable, key=None):
    return sorted(iterable, key=key)[: max(n, 0)]


def nlargest(n, iterable, key=None):
    return sorted(iterable, key=key, reverse=True)[: max(n, 0)]


def _merge_keyed(sources, reverse):
    if len(sources) == 1:
        return sources[0]
    half = len(sources) // 2
    parts = [_merge_keyed(part, reverse) for part in (sources[:half], sources[half:])]
    return _merge_two(*parts, reverse)


def _merge_two(first, second, reverse):
    a, b = next(first, None), next(second, None)
    while a and b:
        if a[0] < b[0] if reverse else b[0] < a[0]:
            yield b
            b = next(second, None)
        else:
            yield a
            a = next(first, None)
    if a or b:
        yield a or b
        yield from first if a else second


def merge(*iterables, key=None, reverse=False):
    sources = [((key(x) if key else x, x) for x in items) for items in iterables or [()]]
    return (pair[1] for pair in _merge_keyed(sources, reverse))
