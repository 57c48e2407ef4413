"""Random expressions in the subset of Python that rules files use.

A form is source text with holes, such as `$int + $int`. Each hole is filled with an expression of
that kind. Comprehensions and lambdas reuse the names of variables that every function defines, so
any form fits anywhere, and shadowing gets tested too.

No form shows the order of a set, makes a float or asks for much memory.
"""

import ast
import re

HOLE = re.compile(r"\$([a-z]+)")

# Forms are separated by semicolons and line ends. Leaves have no holes.
LEAVES = {
    "int": "a; b; i; a; b; i; 0; 1; 2; 3; 7; 12; 255; -1; -2; -5; -13; True; LIMIT",
    "small": "0; 1; 2; 3",
    "index": "0; 0; 0; -1; -1; -1; 1; -2; 2; False",
    "bound": "0; 1; 2; 3; -1; -2; -4; 9; -9; None",
    "step": "1; 2; 3; -1; -1; -2; -3",
    "divisor": "1; 2; 3; 7; -1; -2; -5; True",
    "edge": """
        9223372036854775807; -9223372036854775807 - 1; 4611686018427387904; 4294967296
        -2147483648; 3037000500; 1000000007; -1
    """,
    "bool": "flag; flag; True; False",
    "str": """
        s; t; s; t; ''; 'a'; 'ab'; 'banana'; ' a  b '; 'x,y,,z'; 'Straße'; 'żÓłw'; '日本語'
        'a😀b'; "it's"; 'say "no"'; '\\\\'; '\\'"'
    """,
    "piece": "'a'; 'a'; 'an'; 'b'; ','; ' '; 'ß'; '本'; '😀'; ''",
    "numeral": "'0'; '-17'; '+4'; ' 12 '; '007'; '1_000'; '42'; '1x'; ''",
    "list": "xs; ys; xs; ys; []; [0]; [3, 1, 2]; [2, -1, 2, 0, 5]; [True, 1, 0]",
    "tuple": "row; row; (); (4,); (1, 2); (5, -3, 5, 0); PRIMES",
    "range": "range(4); range(0); range(1, 6); range(5, -4, -2); range(-3, 9, 4)",
    "set": "seen; seen; set(); {1}; {3, -1, 2, 0}",
    "dict": "table; table; {}; {2: 1, 0: 5, 1: -3}",
    "words": "[]; ['b', 'a', 'B']; ['é', 'z', '', 'ab']; ['😀', 'ｚ']",
    "rows": "[]; [(1, 2), (0, 5), (1, -1)]; [(2, 0), (2, 0)]",
    "iter": "xs; ys; row; range(3); table",
    "key": "abs; bool; str; lambda v: -v; lambda v: v % 3; lambda v: (v % 2, -v)",
    "unary": "abs; int; bool; weigh; lambda v: v * v; lambda v: v - a",
    "plain": "None; a; flag; s; xs; row; table; (); []; ''; 0",
    "any": "None; a; s; xs; row",
}

FORMS = {
    "int": """
        $int + $int; $int - $int; $int * $int; $int // $divisor; $int % $divisor; $int // $int
        $int % $int; $int ** $small; -$int; +$int; ~$int; $int & $int; $int | $int; $int ^ $int
        $int << $small; $int >> $small; $int if $bool else $int; $int and $int; $int or $int
        $bool; $bool + $bool; $list[$index]; $tuple[$index]; $range[$index]; $dict[$small]
        abs($int); int($bool); int($numeral); int(str($int)); int(bin(abs($int))[2:], 2)
        len($list); len($str); len($tuple); len($set); len($dict); len($range); ord($str[$index])
        max($int, $int); min($int, $int, $int); max($iter); min($iter, default=$int)
        max($iter, key=$key, default=$int); min($int, $int, key=$key); max($set, default=0)
        sum($iter); sum($iter, $int); sum($iter, start=$int); sum($set); pow($int, $small)
        pow($int, $small, $divisor); divmod($int, $divisor)[$index]
        next(($int for i in $iter if $bool), $int); gcd($int, $int); math.gcd(*$list)
        lcm($int, $int); math.lcm($int, $int, $int); isqrt(abs($int)); math.isqrt($int)
        prod($list[:4]); math.prod($tuple[:3], start=$int); $int.bit_count(); $int.bit_length()
        $list.count($int); $list.index($small); $tuple.count($int); $tuple.index($int)
        $str.count($piece); $str.find($piece); $str.find($piece, $bound); $str.index($piece)
        $dict.get($small, $int); (lambda i: $int)($int); (lambda a, b=$int: $int)($int)
        weigh($int); weigh($int, $int, scale=$int); weigh(*$list); weigh(second=$int, first=$int)
        triangle($small); NAMES[$small]
    """,
    "small": "$int % 4",
    "bound": "$int % 7 - 3",
    "bool": """
        $int < $int; $int <= $int; $int == $int; $int != $int; $int > $int; $int >= $int
        $int < $int <= $int; $int == $int != $int > $int; $str < $str; $str == $str
        $list <= $list; $tuple > $tuple; $rows < $rows; $range == $range; $dict == $dict
        $set <= $set; $set < $set; $set >= $set; $set > $set; $set == $set; $plain == $plain
        $int in $list; $int not in $tuple; $int in $range; $int in $set; $int in $dict
        $int in $iter; $piece in $str; $str not in $words; ($int, $int) in $rows
        $plain is None; $dict.get($small) is not None; xs is ys; not $plain; not $set
        not $range; $bool and $bool; $bool or $bool; $bool & $bool; $bool | $bool; $bool ^ $bool
        bool($plain); all($iter); any($iter); all($bool for i in $iter)
        any($bool for i in $iter); $str.startswith($piece); $str.endswith($piece)
        $str.startswith(($piece, $piece)); Sum($int, $tuple) == Sum($int, $list)
        Sum(*$list) < Sum(*$tuple); Score($int, $tuple) == Score($int, $list)
    """,
    "str": """
        $str + $str; $str * $small; $index * $str; $str[$index]; $str[$bound:$bound]
        $str[$bound:$bound:$step]; $str[::$step]; str($any); str($range); bin($int)
        chr(97 + $small); chr(0x3B1 + $small); $str.lower(); $str.upper(); $str.strip()
        $str.strip($piece); $str.replace($piece, $piece); $str.replace($piece, $piece, $small)
        $piece.join($words); $piece.join(map(str, $iter)); ''.join(reversed($str))
        max($str, $str); min($words, key=len, default=''); $str or $str; $str if $bool else $str
        f'{a}'; f'{s}:{b - i} {{{flag}}}'; f'é{xs}{row}{None}'; f'{[s, t]} {table}'
    """,
    "list": """
        [$int]; [$int, $int, $int]; [*$iter, $int, *$iter]; $list + $list; $list * $small
        $list[$bound:$bound]; $list[$bound:]; $list[:$bound]; $list[$bound:$bound:$step]
        $list[::$step]; $list[::$bound]; $list.copy(); list($iter); sorted($iter); sorted($set)
        sorted($iter, reverse=$bool); sorted($iter, key=$key); $list or $list
        sorted($iter, key=$key, reverse=$bool); [$int for i in $iter]
        [$int for i in $iter if $bool]; [$int for a in $tuple[:3] if $bool for b in $list[:3]]
        [$int for a, b in $rows]; sum([$list, $list], []); [ord(s) for s in $str]
    """,
    "tuple": """
        ($int,); ($int, $int); (*$iter, $int); $tuple + $tuple; $tuple * $small; tuple($iter)
        $tuple[$bound:$bound]; $tuple[$bound::$step]; divmod($int, $int); $rows[$index]
        max($rows, default=()); gather($int, *$iter); Sum($int, Sum(*$iter)).parts
    """,
    "range": """
        range($small); range($int % 9 - 4, $int % 9 - 4); range($int % 9, $index, $step)
        range($index, $int % 9, $int % 5 - 2); $range[$bound:$bound:$step]
    """,
    # Adding 0 turns a boolean into an integer. Which of 1 and True a set keeps is CPython's affair.
    "set": """
        {$int + 0, $small}; {*$range, $small}; set($range); {$int + 0 for i in $iter}
        $set | $set; $set & $set; $set - $set; $set ^ $set
    """,
    "dict": """
        {$int: $int}; {$small: $int, $small: $int, $small: $int}; dict($rows); dict($dict); dict()
        {$int: $int for i in $iter}; {b: a for a, b in $dict.items() if $bool}
    """,
    "words": """
        [$str, $str]; list($str); $str.split(); $str.split($piece); $str.split($piece, $small)
        sorted($words); sorted($words, key=len, reverse=$bool); sorted(set($str))
        [$str for s in $words[:3]]
    """,
    "rows": """
        [($int, $int), ($int, $int)]; list(zip($iter, $iter)); list(enumerate($iter))
        list(enumerate($iter, $int)); list(enumerate($iter, start=$int)); list($dict.items())
        list(combinations($list[:4], 2)); list(itertools.permutations($tuple[:3], 2))
        list(product($list[:2], $range)); sorted($rows); sorted({($small, $small), (1, 2)})
        sorted($rows, key=lambda row: row[1], reverse=$bool)
    """,
    "iter": """
        $list; $tuple; $range; $dict; $dict.keys(); $dict.values(); reversed($list)
        reversed($tuple); reversed($range); map($unary, $iter); map(max, $iter, $iter)
        map(lambda a, b: $int, $iter, $iter); ($int for i in $iter if $bool); iterate($iter)
        accumulate($iter); itertools.accumulate($iter, min); countdown($small)
        subtract($int, $tuple)
    """,
    "plain": "$int; $bool; $str; $list; $tuple; $dict; $words; $rows; None",
    # These can only be printed. Many mix types, and so are errors.
    "any": """
        $plain; $plain; $plain; $int; $str; $list; [$any, $any]; ($any,); {$str: $any, $tuple: $any}
        $plain + $plain; $plain - $plain; $plain * $small; $plain < $plain; $plain in $plain
        $plain[$index]; -$plain; len($plain); {$plain: 1}; sorted([$plain, $plain])
        $plain and $plain; $plain or $plain; $dict.get($int); list($plain); list(zip(*$rows))
        list(zip($str, $iter, $words)); list(permutations($list[:3]))
        list(itertools.combinations($str[:4], $small)); list(product())
        list(itertools.product($tuple[:2], repeat=$small)); list(accumulate($words))
        [[$int for a in range($small)] for b in range($small)]; chr($int % 3 - 1) < 'a'
        Sum($int, $list, Sum($str, None)); Sum(); Score($int + 0); Score($int + 0, $list)
        Score($int + 0, $tuple).state; Score($int + 0).points; list(octal($int % 9, '0.137'))
        $edge + $int; $int - $edge; $edge * $int; $edge // $divisor; $edge % $divisor; -$edge
        abs($edge); $edge >> $int % 70; $int << $int % 70; $int >> $index; $int ** ($int % 70)
        $edge & $edge; $edge ^ $int; bin($edge); $edge.bit_length(); $edge.bit_count()
        isqrt($edge); gcd($edge, $edge); lcm($edge, $int); pow($edge, $int % 99, $edge)
        divmod($edge, $edge); sum([$edge, $int]); $list[$edge:]; $str[::$edge]; $int in range($edge)
    """,
}


def _parsed(table):
    return {
        kind: [form.strip() for form in re.split(r"[;\n]", text) if form.strip()]
        for kind, text in table.items()
    }


_LEAVES, _FORMS = _parsed(LEAVES), _parsed(FORMS)


def _parenthesised(rng, kind, depth):
    if depth == 0 or kind not in _FORMS or rng.random() < 0.15:
        return f"({rng.choice(_LEAVES[kind])})"
    form = rng.choice(_FORMS[kind])
    return f"({HOLE.sub(lambda hole: _parenthesised(rng, hole[1], rng.randrange(depth)), form)})"


def expression(rng, kind):
    # Unparsing drops every parenthesis that is not needed, which tests precedence.
    text = ast.unparse(ast.parse(_parenthesised(rng, kind, rng.randint(1, 3)), mode="eval"))
    return text if text.isidentifier() or text.isdigit() else f"({text})"
