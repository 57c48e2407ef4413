"""Forms that test nested functions and generators, written as in random_statements.py."""

CLOSURES = """
def inner(a: int, b=$int, *rest, i=$int) -> list:
    "A docstring."
    return [$int, rest, i]
a += 1
show(inner($int), inner(*$tuple, 1, i=$int), inner(b=$int, a=$int))

def needs(first, *, second):
    if first:
        return second
chosen = [needs, weigh, gather][$index]
show(chosen(*$list[:2], second=$int))

def remember(value, kept=[]):
    kept.append(value)
    return kept
show(remember($int), remember($int, []), remember($int))

late = [lambda: i for i in range(3)]
early = [lambda i=i: i for i in range(3)]
show([get() for get in late + early], i)

getters = []
for b in $list[:3]:
    getters.append(lambda: $int + b)
a = $int
show([get() for get in getters])

def adder(a):
    def middle(b):
        return lambda i: (a, b, i, $int, xs)
    return middle
add = adder($int)($int)
xs = $list
show(add($int), adder(0)(1)(2))

def even(n):
    return n == 0 or odd(n - 1)
def odd(n):
    return n != 0 and even(n - 1)
show(even($int % 20))

def shadows():
    if flag:
        a = 1
    return a
show(shadows())

def steps(n):
    show('start')
    for i in range(n):
        yield $int
        if $bool:
            return
    yield from $iter
    show('end')
running = steps($small)
show(next(running, None))
a = $int
show(list(running), list(running), next(running, 'done'))

running = iterate($iter)
for i in running:
    if $bool:
        break
show($int in running, list(zip(running, running)))

lazy = (note(i + a) for i in xs)
xs, a = $list, $int
show(any(lazy), sum(lazy))

lazy = map(note, $list)
show(list(zip(lazy, range($small))), list(lazy))

show(next(iterate($iter)))

def blank():
    yield
    yield $int, $int
show(list(blank()))
"""
