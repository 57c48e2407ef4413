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


def merge(*iterables, key=None, reverse=False):
    if len(iterables) < 2:
        yield from itertools.chain(*iterables)
        return
    half, pick = len(iterables) // 2, max if reverse else min
    sources = [
        merge(*part, key=key, reverse=reverse) for part in (iterables[:half], iterables[half:])
    ]
    heads = [[item, source] for source in sources for item in itertools.islice(source, 1)]
    while heads:
        head = pick(heads, key=lambda head: key(head[0]) if key else head[0])
        yield head[0]
        head[0] = next(head[1], heads)
        heads = [other for other in heads if other[0] is not heads]
