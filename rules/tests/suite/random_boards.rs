//! Writes random `moves` of an integer, a tuple and a string, which use much of the language. They
//! may fail, and need not make a game.

use fastrand::Rng;

const PREAMBLE: &str = "from itertools import accumulate, combinations, permutations, product
from math import gcd, isqrt
from perfectplay import Again, Sum, LOSS, WIN
TABLE = {0: 5, 1: -2, 3: 7, 'a': 1}
GRID = ((1, 2), (), (3, 0, -1))
def clip(x, low=0, high=4):
    return low if x < low else high if x > high else x
def grown(items, x):
    items.append(x)
    return items
def odd(items):
    for x in items:
        if x % 2:
            yield x
def moves(state):
    n, row, text = state
    cells, seen = list(row), set()
";

/// In a template each `$` and the letter after it stand for a random expression of that kind.
/// `@I` has the variable `x` as well.
const INTEGERS: &str = "($I + $I); ($I - $I); ($I * $I); ($I // $I); ($I % $I); ($I // 2); ($I % 3); \
    ($I % -4); ($I & $I); ($I | $I); ($I ^ $I); (~$I); (-$I); ($I << $I % 70); ($I >> $I % 70); \
    (1 << clip($I)); ($I * 2305843009213693951); abs($I); min($I, $I); max($I, $I, $I); clip($I); \
    clip($I, high=$I); gcd($I, $I); isqrt(abs($I)); divmod($I, 3)[1]; int($B); ($B + $B); len($R); \
    len($L); len($T); len($S); sum($R); sum(@I for x in $R); max($R + (0,)); min($L, default=$I); \
    max($R, key=lambda x: @I, default=0); ($R + (1, 2))[$I % 2]; ($L + [4])[-1]; row[$I]; $R.count($I); \
    ($R + (2,)).index(2); $T.count($T); $T.find($T); $T.rfind('a'); ord(($T + 'z')[0]); TABLE.get($I, 0); \
    len(GRID[$I % 3]); bin($I).count('1'); $I.bit_length(); ($I if $B else $I); ($I or $I); ($I and $I); \
    next(odd($R), $I); len(set($R)); sum(x * y for x, y in zip($R, $L))";
const CONDITIONS: &str = "($I < $I); ($I == $I); ($I != $B); (0 <= $I < $I); ($R < $R); ($R == $R); \
    ($L >= $L); ($T <= $T); ($T == $T); ($R == $L); ($I in $R); ($I not in $L); ($I in $S); ($T in $T); \
    ($I in TABLE); ($I in range($I, 9, 2)); ($S <= $S); ($S == $S); (not $R); bool($T); (not $I); \
    ($B and $B); ($B or $B); ($B & $B); any(@I for x in $R); all(@I > 0 for x in $L); $T.startswith($T); \
    $T.endswith('b'); isinstance($I, int); (($I, $I) in GRID); (TABLE.get($I) is None); \
    ([range($I % 3)] == [range($I % 2)]); all([range(x % 3) for x in $R])";
const ROWS: &str = "($R + $R); ($R * ($I % 3)); ($I,); ($I, $I, $B); $R[$I:]; $R[:$I]; $R[$I:$I]; \
    $R[::-1]; $R[$I::2]; $R[$I:$I:-2]; (row[:n] + ($I,) + row[n + 1:]); tuple($L); tuple(sorted($S)); \
    tuple(@I for x in $R); tuple(x for x in $L if @I); tuple(reversed($R)); tuple(range($I % 5)); \
    tuple(odd($R)); tuple(accumulate($R)); tuple(map(abs, $R)); tuple(filter(None, $L)); GRID[$I % 3]; \
    (*$R, $I); min($R, $R); ($R if $B else $R); ($R or $R); divmod($I, 4); tuple(map(ord, $T)); \
    max(permutations($R[:3])); min(product($R[:2] + (1,), (0, $I))); max(combinations($R[:4], 2), default=()); \
    next(zip($R + (0,), $L + [1], row + (2,))); tuple(i - x for i, x in enumerate($R, 1)); \
    max(product(*[range(x % 3 + 1) for x in $R[:3]])); tuple([range($I % 5), $R, range(4, $I % 3, -2)][$I % 3])";
const LISTS: &str = "list($R); sorted($R); sorted($L, reverse=True); sorted($R, key=lambda x: @I); \
    [@I for x in $R]; [x + y for x in $R[:3] for y in $L[:2]]; ($L + $L); ([$I] * ($I % 4)); $L[$I:]; \
    $L[::-1]; [$I, $I]; grown($L, $I); $L.copy(); sorted($S); ($L if $B else $L)";
const TEXTS: &str = "($T + $T); ($T * ($I % 3)); $T[$I:]; $T[:$I]; $T[::-1]; ($T + 'x')[0]; text[$I]; \
    (text[:n] + '.' + text[n + 1:]); $T.replace('a', $T); $T.replace('ab', '', 1); $T.strip('a'); $T.upper(); \
    ''.join(sorted($T)); '.'.join($T.split('b')); ''.join(c for c in $T if c != 'a'); str($I); \
    chr(97 + $I % 3); chr(126 + $I % 4); ('é' if $B else $T); min($T, $T); ($T if $B else $T); f'{n}:{text}'";
const SETS: &str = "set($R); set($L); {$I, $I}; {@I for x in $R}; ($S | $S); ($S & $S); ($S - $S); \
    ($S ^ $S); frozenset($R); set($R * 9); {x * x * $I for x in range(20)}";
const STATEMENTS: &str = "n = $I; n += $I; row = $R; row += $R; text = $T; cells = $L; cells += $R; \
    cells.append($I); cells.extend($R); cells.insert($I, $I); cells.sort(); cells.reverse(); \
    cells[$I:$I] = $R; if cells: cells[$I % len(cells)] = $I; if cells: cells[0] -= $I; \
    if cells: cells[0], cells[-1] = cells[-1], cells[0]; if cells: n = cells.pop(); if cells: del cells[0]; \
    if 1 in cells: cells.remove(1); seen.add($I); seen.discard($I); seen |= $S; n, row = len(row), (n,); \
    n, *cells = $R + (3,); assert $I != 7; if $I == 3: return";
const MOVES: &str = "yield $I, $R, $T; yield $I, $R, $T; yield $I; yield $R; yield $T; yield $L; \
    yield $B, None; yield ($R, $R), $I; yield frozenset($S); yield Sum($R, $T); yield Again(($I, $T)); \
    yield WIN if $B else LOSS; yield from $R; yield from ((@I, text) for x in $L); yield tuple(cells), len(seen)";

pub(crate) struct RandomBoards {
    rng: Rng,
    integers: Vec<String>,
    text: String,
}

impl RandomBoards {
    pub(crate) fn text(seed: u64) -> String {
        let mut this =
            Self { rng: Rng::with_seed(seed), integers: vec!["n".into()], text: PREAMBLE.into() };
        this.block(1);
        this.text + "    yield n, row, text, tuple(cells), tuple(sorted(seen))\n"
    }

    /// A file whose one state leads to states that suit [`RandomBoards::text`].
    pub(crate) fn states(count: usize) -> String {
        let (mut rng, mut text) = (Rng::with_seed(0), "def moves(_):\n".to_owned());
        for _ in 0..count {
            let row = String::from_iter((0..rng.u8(..7)).map(|_| format!("{},", rng.i8(-2..6))));
            let letters = String::from_iter((0..rng.u8(..7)).map(|_| rng.char('a'..='c')));
            text += &format!("    yield {}, ({row}), '{letters}'\n", rng.i8(-1..5));
        }
        text
    }

    fn fill(&mut self, templates: &str, depth: usize) -> String {
        let template = self.rng.choice(Vec::from_iter(templates.split("; "))).unwrap();
        let (mut text, mut characters) = (String::new(), template.chars());
        while let Some(character) = characters.next() {
            let known = self.integers.len();
            if character == '@' {
                self.integers.push("x".into());
            }
            match character {
                '$' | '@' => text += &self.expression(characters.next().unwrap(), depth),
                _ => text.push(character),
            }
            self.integers.truncate(known);
        }
        text
    }

    fn expression(&mut self, kind: char, depth: usize) -> String {
        let is_leaf = depth == 0 || self.rng.u8(..4) == 0;
        let (leaves, templates) = match kind {
            'I' if is_leaf && self.rng.u8(..3) > 0 => {
                return self.rng.choice(&self.integers).unwrap().clone();
            }
            'I' => ("(1); (2); (3); (-1); (0)", INTEGERS),
            'B' => ("(n > 1); (n == 0); True", CONDITIONS),
            'R' => ("row; row; row; (2, 0, 1); ()", ROWS),
            'L' => ("cells; cells; [1, 3]", LISTS),
            'T' => ("text; text; text; 'ab'; ''", TEXTS),
            _ => ("seen; {0, 2}; set(row)", SETS),
        };
        self.fill(if is_leaf { leaves } else { templates }, depth.saturating_sub(1))
    }

    fn line(&mut self, indent: usize, templates: &str) {
        let line = self.fill(templates, 2);
        self.text += &format!("{}{line}\n", "    ".repeat(indent));
    }

    fn block(&mut self, indent: usize) {
        for _ in 0..self.rng.u8(1..4) {
            let (known, name) = (self.integers.len(), format!("v{indent}"));
            match self.rng.u8(if indent < 3 { 0 } else { 3 }..8) {
                0 | 1 => {
                    let loops = "for V in $R[:4]:; for V in $L[:4]:; for V in range($I % 5):; \
                        for V, _ in enumerate($T[:4]):; for V in odd($R[:5]):; for V in sorted($S)[:4]:";
                    self.line(indent, &loops.replace('V', &name));
                    self.integers.push(name);
                    self.line(indent + 1, "pass; pass; if $B: continue; if $B: break");
                    self.block(indent + 1);
                }
                2 => {
                    self.line(indent, "if $B:");
                    self.block(indent + 1);
                    self.line(indent, "else:; elif $B:");
                    self.line(indent + 1, STATEMENTS);
                }
                3..=5 => self.line(indent, STATEMENTS),
                _ => self.line(indent, MOVES),
            }
            self.integers.truncate(known);
        }
        self.line(indent, MOVES);
    }
}
