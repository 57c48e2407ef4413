"""The statements of random programs, as forms with holes (see random_expressions.py).

`show` records a value for the answer. A line `$body` stands for a few statements of `IN_LOOPS`.
"""

# These grow no value by much, so repeating them is safe. Blank lines separate the forms.
IN_LOOPS = """
show($any)

show($any, $int)

show($int, $bool)

show($str)

show($list, $tuple)

show($rows, $words)

show($dict, sorted($set))

a = $int % 100

a, b = b, $int % -50

a += $int % 9; b -= i

a *= $divisor; b //= $divisor

a %= $divisor; b ^= $small

a <<= $small; b >>= $small

a |= $small; b &= $int

flag = $bool

flag ^= $bool

s += $str[:3]

row += $tuple[:2]

xs += $tuple[:2]

ys = ys + $list[:2]

ys = xs

xs[$index] = $int % 9

ys[$index] -= $small

xs[0], xs[-1] = xs[-1], xs[0]

xs.append($int % 20)

ys.extend(range($small))

xs.insert($int % 15 - 7, $small)

show(xs.pop(), ys.pop($index))

xs.remove($small)

show(ys.reverse())

xs.sort()

ys.sort(key=$key, reverse=$bool)

seen.add($int % 9)

seen.discard($small)

seen.remove($small)

seen |= {$small}; seen -= {$small}

seen ^= {$small, 5}; seen &= $set

table[$small] = $int % 9

table[$small] += 1

show(table.pop($small))

show(table.pop($small, None), table.setdefault($small, $small))

pass

assert $bool or $bool or $bool

assert $int or $bool, $str

if $bool and $bool and $bool:
    return $tuple
"""

OUTSIDE_LOOPS = r"""
a = b = $int

a **= $small

s, t = $str, $str

xs = ys = $list

[a, (b, i)] = $int, ($int, $int)

a, b = $iter

a, *xs = $iter

*ys, a, b = $int, *$iter

s, *letters, t = $str + 'yz'
show(letters)

row = $tuple; seen = $set; table = $dict

total: int = $int
show(total)

xs[$bound:$bound] = $tuple

before = xs
xs += xs
xs *= $small
show(before, before is xs)

before, alias = row, seen
row += $tuple
seen |= $set
show(before, sorted(alias))

grid = [[0] * 2] * 2 + [[0] * 2 for _ in range(2)]
grid[$index][$index] += $int
copied = grid.copy()
copied[$index].append($int)
show(grid, copied is grid)

groups = {}
for i in $iter:
    groups.setdefault((i % 2, s[:1]), []).append(i)
show(groups, list(groups.values()))

table[7] = table.pop($small, 0)
table[$small] = $int
keys = table.keys()
table[8] = 0
show(list(table.items()), list(keys), len(keys))

show({1: 'a', True: 'b', 0: 'c', False: 'd'}, len({1, True, 0}), (1, 0) == (True, False))

show(0x1F, 0b101, 0o17, 1_000, -2 ** 2, 'a' "b", ['\t\n\x41\u00e9', r'\n', '''q'''])

xs[note($index)] = note($int) - note($int)
show(note($int) < note($int) < note($int), {note(1): note(2)})

ys[note($index)] += note($int)
show(weigh(scale=note($int), first=note($int)), note($int) or note($int))

if $bool:
    $body
elif $plain:
    $body
else:
    $body

if $bool:
    maybe = $int
show(maybe)

for i in $list[:4]:
    $body

for a, b in $rows[:4]:
    if $bool:
        continue
    $body
    if $bool:
        break
else:
    $body

for i, t in enumerate($str[:3]):
    for b in range($small):
        if $bool:
            break
        $body
    else:
        continue
    $body

for a, *rest in [$list + [1], $tuple]:
    show(a, rest)

for i in xs:
    if len(xs) < 8:
        xs.append(i + 1)

for i in ys:
    ys.remove(i)

for i in table:
    if $bool:
        table[100 + len(table)] = 0

left = $small
while left:
    left -= 1
    if $bool:
        continue
    $body
    if $bool:
        break
else:
    $body

left = 3
while True:
    $body
    left -= 1
    if left < 0 or $bool:
        break

return $int

return $any, $any
"""
