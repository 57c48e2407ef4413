//! Writes random `moves` of the kinds that can have a shape, and of kinds just beside those. They
//! may fail, and need not make a game that ends.

use fastrand::Rng;

pub(crate) struct RandomMoves {
    rng: Rng,
    is_pair: bool,
    variables: Vec<String>,
    names: usize,
    text: String,
}

impl RandomMoves {
    pub(crate) fn text(seed: u64, is_pair: bool) -> String {
        let variables = if is_pair { vec!["a".into(), "b".into()] } else { vec!["a".to_owned()] };
        let text = format!(
            "from math import isqrt
from perfectplay import Sum, octal, subtract
TAKES = (1, 3, 4)
def less(x, y=2):
    if x < y:
        return 0
    return x - y
def moves({}):
",
            variables.join(", ")
        );
        let mut this = Self { rng: Rng::with_seed(seed), is_pair, variables, names: 0, text };
        if this.rng.u8(..8) == 0 {
            let line = format!("assert {} > {}", this.variable(), this.rng.u8(..4));
            this.line(1, line);
        }
        this.block(1, false);
        if this.rng.u8(..4) == 0 { this.with_a_list() } else { this.text + "    yield from ()\n" }
    }

    /// The same moves, gathered in a list. Now and then another list is returned.
    fn with_a_list(mut self) -> String {
        let text = std::mem::take(&mut self.text);
        let (before, moves) = text.split_at(text.find("def moves").unwrap());
        let mut lines = Vec::new();
        for line in moves.lines().chain(["    return"]) {
            lines.push(match (line.split_once("yield from "), line.split_once("yield ")) {
                (Some((indent, items)), _) if self.rng.bool() => format!("{indent}out += {items}"),
                (Some((indent, items)), _) => format!("{indent}out.extend({items})"),
                (_, Some((indent, position))) => format!("{indent}out.append({position})"),
                _ if line.ends_with("return") => {
                    format!("{line} {}", self.pick(&["out", "out", "out", "[]"]))
                }
                _ => line.to_owned(),
            });
        }
        lines.insert(1, "    out = []".to_owned());
        format!("{before}{}\n", lines.join("\n"))
    }

    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.rng.usize(..choices.len())]
    }

    fn variable(&mut self) -> String {
        // The newest is most often the variable of a loop.
        let last = self.variables.len() - 1;
        let index = if self.rng.bool() { last } else { self.rng.usize(..=last) };
        self.variables[index].clone()
    }

    fn integer(&mut self, depth: usize) -> String {
        let small = self.rng.i32(1..5);
        if depth == 0 {
            return if self.rng.u8(..4) == 0 { (small - 1).to_string() } else { self.variable() };
        }
        let (x, y) = (self.integer(depth - 1), self.integer(depth - 1));
        match self.rng.u8(..24) {
            0..=3 => x,
            4..=7 => format!("({x} - {y})"),
            8..=9 => format!("({x} + {y})"),
            10..=11 => format!("({x} {} {small})", self.pick(&["+", "-"])),
            12..=13 => format!("({} * {x})", self.rng.i32(-3..4)),
            14..=15 => format!("({x} // {})", self.pick(&["2", "3", "-2"])),
            16 => format!(
                "({x} {})",
                self.pick(&["% 2", "% 3", "% -3", "& 1", "& 3", ">> 1", "<< 1"])
            ),
            17..=18 => format!("{}({x}, {y})", self.pick(&["min", "max"])),
            19 => format!("{}({x})", self.pick(&["abs", "less", "isqrt", "-"])),
            20 => format!("less({x}, y={y})"),
            21 => format!("({x} if {} else {y})", self.condition(0)),
            22 => format!("({x} {} {y})", self.pick(&["*", "//"])),
            _ => format!("({x} * 2**60 // 2**60)"),
        }
    }

    fn condition(&mut self, depth: usize) -> String {
        let (x, y) = (self.integer(1), self.integer(0));
        match self.rng.u8(..if depth == 0 { 8 } else { 12 }) {
            0..=4 => format!("{x} {} {y}", self.pick(&["<", "<=", ">", ">=", "==", "!="])),
            5 => x,
            6 => format!("0 <= {x} < {y}"),
            7 => format!(
                "{x} {}",
                self.pick(&[
                    "in TAKES",
                    "not in (0, 2)",
                    "in {3, 1}",
                    "% 2 == 0",
                    "in range(2, 9)"
                ])
            ),
            8 => format!("not ({})", self.condition(0)),
            _ => format!(
                "({} {} {})",
                self.condition(0),
                self.pick(&["and", "or"]),
                self.condition(0)
            ),
        }
    }

    fn items(&mut self) -> String {
        let (x, y) = (self.integer(1), self.integer(1));
        match self.rng.u8(..12) {
            0..=1 => format!("range({x})"),
            2..=3 => format!("range(1, {x} + 1)"),
            4 => format!("range({x}, 0, -1)"),
            5 => format!("range({x}, {y}, {})", self.pick(&["1", "2", "3", "-1", "-2"])),
            6 => format!("reversed(range({x}, {y}, {}))", self.pick(&["1", "2", "-3"])),
            7 => format!("({x}, {y})"),
            8 => format!("range(max(0, {x}), a, {})", self.pick(&["1", "1", "2"])),
            9 => format!("[{x}] + [{y}, 1]"),
            _ => self.pick(&["TAKES", "range(1, 4)", "[2, 5]", "{9, 2, 4, 2}"]).to_owned(),
        }
    }

    fn position(&mut self) -> String {
        let state = |this: &mut Self| match this.is_pair {
            true => format!("({}, {})", this.integer(1), this.integer(1)),
            false => this.integer(2),
        };
        match self.rng.u8(..8) {
            0 => format!("Sum({}, {})", state(self), state(self)),
            1 => "Sum()".to_owned(),
            2 if self.is_pair => {
                format!("({} if {} else {})", state(self), self.condition(0), state(self))
            }
            _ => state(self),
        }
    }

    fn line(&mut self, indent: usize, line: String) {
        self.text += &format!("{}{line}\n", "    ".repeat(indent));
    }

    fn new_variable(&mut self) -> String {
        self.names += 1;
        self.variables.push(format!("v{}", self.names));
        format!("v{}", self.names)
    }

    fn block(&mut self, indent: usize, is_in_loop: bool) {
        let known = self.variables.len();
        for _ in 0..self.rng.u8(..3) {
            self.statement(indent, is_in_loop);
        }
        let last = match self.rng.u8(..8) {
            0 if is_in_loop => self.pick(&["continue", "break"]).to_owned(),
            1 if indent > 1 => "return".to_owned(),
            _ => format!("yield {}", self.position()),
        };
        self.line(indent, last);
        // Now and then a variable is used where it may have no value, or that of a past round.
        if self.rng.u8(..6) > 0 {
            self.variables.truncate(known);
        }
    }

    fn statement(&mut self, indent: usize, is_in_loop: bool) {
        let line = match self.rng.u8(if indent < 3 { 0 } else { 9 }..18) {
            0..=4 => {
                let (items, name) = (self.items(), self.new_variable());
                self.line(indent, format!("for {name} in {items}:"));
                self.block(indent + 1, true);
                if self.rng.u8(..6) > 0 {
                    self.variables.retain(|variable| *variable != name);
                }
                return;
            }
            5..=7 => {
                let condition = self.condition(1);
                self.line(indent, format!("if {condition}:"));
                self.block(indent + 1, is_in_loop);
                if self.rng.u8(..3) == 0 {
                    self.line(indent, "else:".to_owned());
                    self.block(indent + 1, is_in_loop);
                }
                return;
            }
            8 if self.rng.bool() => return self.while_loop(indent),
            8 => return self.while_loop_like_a_range(indent),
            9..=10 => {
                let value = self.integer(2);
                format!("{} = {value}", self.new_variable())
            }
            11 => {
                format!("{} {} {}", self.variable(), self.pick(&["=", "+=", "-="]), self.integer(0))
            }
            12 => format!("assert {}", self.condition(1)),
            13 => {
                let jump =
                    if is_in_loop { self.pick(&["continue", "break", "return"]) } else { "return" };
                format!("if {}: {jump}", self.condition(1))
            }
            14 => {
                let (items, name) = (self.items(), self.new_variable());
                let (position, condition) = (self.position(), self.condition(0));
                self.variables.pop();
                format!("yield from [{position} for {name} in {items} if {condition}]")
            }
            15 if !self.is_pair => {
                let code = format!("{}.{:o}", self.pick(&["0", "4"]), self.rng.u16(..512));
                match self.rng.u8(..3) {
                    0 => format!("yield from octal({}, '{code}')", self.integer(0)),
                    1 => format!("yield from subtract({}, {})", self.integer(0), self.items()),
                    _ => format!("yield from {}", self.items()),
                }
            }
            16 => {
                let (yes, no) = (self.position(), self.position());
                format!("yield from ([{yes}] if {} else [{no}, {yes}])", self.condition(1))
            }
            _ => format!("yield {}", self.position()),
        };
        self.line(indent, line);
    }

    fn while_loop_like_a_range(&mut self, indent: usize) {
        let (start, bound, name) = (self.integer(1), self.integer(1), self.new_variable());
        let (relation, sign) =
            [("<", '+'), ("<=", '+'), (">", '-'), (">=", '-')][self.rng.usize(..4)];
        self.line(indent, format!("{name} = {start}"));
        self.line(indent, format!("while {name} {relation} {bound}:"));
        let mut body = [
            format!("yield {}", self.position()),
            format!("{name} {sign}= {}", self.pick(&["1", "1", "2", "3"])),
            format!("if {}: {}", self.condition(0), self.pick(&["pass", "pass", "break"])),
        ];
        self.rng.shuffle(&mut body);
        for line in body {
            self.line(indent + 1, line);
        }
    }

    fn while_loop(&mut self, indent: usize) {
        let (start, bound, name) = (self.integer(0), self.integer(0), self.new_variable());
        let (start, test, update) = match self.rng.u8(..3) {
            0 => (start, "> 0".to_owned(), self.pick(&["-= 1", "-= 2", "//= 2"])),
            1 => ("1".to_owned(), format!("<= {bound}"), self.pick(&["+= 1", "+= 3", "*= 2"])),
            _ => ("1".to_owned(), format!("* {name} <= {bound}"), "+= 1"),
        };
        self.line(indent, format!("{name} = {start}"));
        // A second counter, which must not be one that the test depends on.
        let other = self.new_variable();
        self.line(indent, format!("{other} = a"));
        let also = match self.rng.u8(..6) {
            0 => self.condition(1),
            1 => format!("{name} % 3 != 0"),
            2 => format!("abs({name} - 5) > 1"),
            _ => "True".to_owned(),
        };
        self.line(indent, format!("while {name} {test} and {also}:"));
        let change = self.pick(&["+= 2", "-= 1", "= 3", "+= a"]);
        let mut body = [
            format!("yield {}", self.position()),
            format!("{name} {update}"),
            format!("{other} {change}"),
        ];
        self.rng.shuffle(&mut body);
        for line in body {
            self.line(indent + 1, line);
        }
    }
}
