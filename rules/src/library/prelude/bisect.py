"""The module `bisect`."""


def _search(items, wanted, low, high, key, is_right):
    assert low >= 0, "`lo` cannot be negative"
    high = len(items) if high is None else high
    while low < high:
        middle = (low + high) // 2
        item = items[middle] if key is None else key(items[middle])
        if not wanted < item if is_right else item < wanted:
            low = middle + 1
        else:
            high = middle
    return low


def bisect_left(a, x, lo=0, hi=None, *, key=None):
    return _search(a, x, lo, hi, key, False)


def bisect_right(a, x, lo=0, hi=None, *, key=None):
    return _search(a, x, lo, hi, key, True)


def bisect(a, x, lo=0, hi=None, *, key=None):
    return _search(a, x, lo, hi, key, True)


def insort_left(a, x, lo=0, hi=None, *, key=None):
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


def insort_right(a, x, lo=0, hi=None, *, key=None):
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)


def insort(a, x, lo=0, hi=None, *, key=None):
    insort_right(a, x, lo, hi, key=key)
