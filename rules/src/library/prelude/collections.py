"""The methods of `Counter` and `deque` that are not written in Rust."""


def Counter__most_common(_self, n=None):
    pairs = sorted(_self.items(), key=lambda pair: pair[1], reverse=True)
    return pairs if n is None else pairs[: max(n, 0)]


def Counter__elements(_self):
    return (key for key, count in _self.items() for _ in range(count))


def Counter__total(_self):
    return sum(_self.values())


def Counter__update(_self, _items=(), **named):
    for key, count in [*Counter(_items).items(), *named.items()]:
        _self[key] += count


def Counter__subtract(_self, _items=(), **named):
    for key, count in [*Counter(_items).items(), *named.items()]:
        _self[key] -= count


def deque__extend(_self, _items):
    _self += _items


def deque__extendleft(_self, _items):
    for item in list(_items) if _items is _self else _items:
        _self.appendleft(item)


def deque__rotate(_self, _steps=1):
    steps = _steps % (len(_self) or 1)
    for _ in range(steps if 2 * steps <= len(_self) else 0):
        _self.appendleft(_self.pop())
    for _ in range(len(_self) - steps if 2 * steps > len(_self) else 0):
        _self.append(_self.popleft())


def deque__clear(_self):
    while _self:
        _self.pop()


def deque__copy(_self):
    return deque(_self, _self.maxlen)


def deque__count(_self, _item):
    return list(_self).count(_item)


def deque__index(_self, *arguments):
    return list(_self).index(*arguments)


def _take_out(items, place):
    items.rotate(-place)
    items.popleft()
    items.rotate(place)


def deque__insert(_self, _index, _item):
    assert len(_self) != _self.maxlen, "the deque is full"
    place = len(range(len(_self))[:_index])
    _self.rotate(-place)
    _self.appendleft(_item)
    _self.rotate(place)


def deque__remove(_self, _item):
    place = next((place for place, item in enumerate(_self) if item == _item), None)
    assert place is not None, f"{_item!r} is not in it"
    _take_out(_self, place)


def deque__reverse(_self):
    _self.extend([_self.pop() for _ in range(len(_self))])
