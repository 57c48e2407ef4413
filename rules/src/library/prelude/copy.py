"""The module `copy`."""


def copy(x):
    return x.copy() if isinstance(x, (list, set, dict, collections.deque)) else x


def deepcopy(x):
    return _deep_copy(x, [])


def _deep_copy(value, done):
    # A value that occurs twice is copied once, as in CPython.
    if isinstance(value, tuple):
        return tuple(_deep_copy(item, done) for item in value)
    if not isinstance(value, (list, set, dict, collections.deque)):
        return value
    for old, new in done:
        if old is value:
            return new
    new = value.copy()
    done.append((value, new))
    if not isinstance(value, set):
        for key in value if isinstance(value, dict) else range(len(value)):
            new[key] = _deep_copy(value[key], done)
    return new
