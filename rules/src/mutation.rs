//! Small changes of a game's rules, like the mistakes of someone who has misread them.

use std::collections::BTreeSet;

use perfectplay_search::{Goal, Play};

use crate::game::play_line;
use crate::syntax::{
    CompareOp, Expr, ExprKind, Relation, Stmt, StmtKind, for_each_expression, for_each_statement,
    parse,
};
use crate::{Data, Source, Span, cut};

/// Each costs a search, so of longer rules only so many are taken, evenly spread.
const MOST_MUTATIONS: usize = 48;
const LONGEST_LINE: usize = 100;

/// Rules with one change. They need not load, nor differ from the original in any answer.
pub struct Mutation {
    /// What it has in the place of the original, and where.
    pub change: String,
    /// The changed file.
    pub source: Source,
}

/// The changes of `moves`, of all that it uses, and of how the game is played.
pub fn mutations(source: &Source, play: Play) -> Vec<Mutation> {
    let text = source.text().as_str();
    let mut edits = Edits { text, all: BTreeSet::new() };
    for statement in used_by_moves(&parse(text).unwrap_or_default()) {
        edits.of_statements(std::slice::from_ref(statement));
        for_each_expression(std::slice::from_ref(statement), &mut |expression| {
            edits.of_expression(expression)
        });
    }
    let stride = edits.all.len().div_ceil(MOST_MUTATIONS).max(1);
    let edited = edits.all.into_iter().step_by(stride).map(|(span, new)| {
        let (range, line) = (span.range(), source.place(span).0);
        let changed = [&text[..range.start], &new, &text[range.end..]].concat();
        let shown = cut(changed.lines().nth(line - 1).unwrap_or_default().trim(), LONGEST_LINE);
        (format!("`{shown}` in {}:{line}", source.name()), changed)
    });
    let other_play = match play.goal {
        Goal::Normal => Some((Goal::Misere, "misère play")),
        Goal::Misere => Some((Goal::Normal, "normal play")),
        Goal::Scoring => None,
    };
    let other_play = other_play.map(|(goal, change)| {
        let line = play_line(Play { goal, ..play });
        (change.to_owned(), format!("{text}\nfrom perfectplay import Play\n{line}\n"))
    });
    let all = edited.chain(other_play);
    all.filter_map(|(change, text)| {
        Some(Mutation { change, source: Source::new(source.name(), &text).ok()? })
    })
    .collect()
}

/// The top-level statements that define `moves`, or a name that such a statement has in it.
fn used_by_moves(statements: &[Stmt]) -> Vec<&Stmt> {
    let (mut names, mut used) = (BTreeSet::from(["moves"]), Vec::new());
    let mut unused = Vec::from_iter(statements);
    while let Some(place) = unused.iter().position(|&statement| {
        let mut defines = false;
        for_each_statement(std::slice::from_ref(statement), &mut |inner| {
            inner.for_each_bound(&mut |name| defines |= names.contains(&*name.text));
        });
        // A loop or a call may fill a list that has been defined before.
        if !matches!(statement.kind, StmtKind::Assign(..)) {
            for_each_expression(std::slice::from_ref(statement), &mut |expression| {
                defines |=
                    matches!(&expression.kind, ExprKind::Name(name) if names.contains(&*name.text));
            });
        }
        defines
    }) {
        used.push(unused.remove(place));
        for_each_expression(std::slice::from_ref(used[used.len() - 1]), &mut |expression| {
            if let ExprKind::Name(name) = &expression.kind {
                names.insert(&name.text);
            }
        });
    }
    used
}

struct Edits<'a> {
    text: &'a str,
    /// What to put in the place of each span.
    all: BTreeSet<(Span, String)>,
}

impl Edits<'_> {
    fn text_of(&self, span: Span) -> &str {
        &self.text[span.range()]
    }

    /// Drops a move. The parser also makes a `yield` of the element of a comprehension.
    fn of_statements(&mut self, block: &[Stmt]) {
        for_each_statement(block, &mut |statement| match &statement.kind {
            StmtKind::Yield(_) | StmtKind::YieldFrom(_)
                if self.text_of(statement.span).starts_with("yield") =>
            {
                self.all.insert((statement.span, "yield from ()".to_owned()));
                if let StmtKind::YieldFrom(moves) = &statement.kind {
                    self.drop_an_end(moves.span);
                }
            }
            StmtKind::For(each) if !self.text_of(each.iterable.span).starts_with("range(") => {
                self.drop_an_end(each.iterable.span)
            }
            _ => {}
        });
    }

    fn drop_an_end(&mut self, span: Span) {
        let items = self.text_of(span).to_owned();
        self.all.extend(["1:", ":-1"].map(|kept| (span, format!("[*({items})][{kept}]"))));
    }

    fn off_by_one(&mut self, expression: &Expr) {
        let old = self.text_of(expression.span).to_owned();
        let news = match expression.kind {
            ExprKind::Constant(Data::Int(value)) => {
                [-1, 1].map(|by| value.saturating_add(by).to_string())
            }
            ExprKind::Name(_) => ['-', '+'].map(|sign| format!("{old} {sign} 1")),
            _ => ['-', '+'].map(|sign| format!("({old}) {sign} 1")),
        };
        self.all.extend(news.map(|new| (expression.span, new)));
    }

    fn of_expression(&mut self, expression: &Expr) {
        match &expression.kind {
            // The parser makes some constants that the text does not have.
            ExprKind::Constant(Data::Int(_))
                if self.text_of(expression.span).parse::<i64>().is_ok() =>
            {
                self.off_by_one(expression)
            }
            ExprKind::Lambda(function) => self.of_statements(&function.body),
            ExprKind::Call(call) if self.text_of(call.callee.span) == "range" => {
                call.positional
                    .iter()
                    .take(2)
                    .filter(|end| !end.is_starred())
                    .for_each(|end| self.off_by_one(end));
                if let [end] = &call.positional[..] {
                    self.all
                        .insert((expression.span, format!("range(1, {})", self.text_of(end.span))));
                }
            }
            ExprKind::Compare(first, others) => {
                let lefts = [&**first].into_iter().chain(others.iter().map(|(_, right)| right));
                for (left, (operator, right)) in lefts.zip(others) {
                    let (old, new) = match operator {
                        CompareOp::Relation(Relation::Less) => ("<", "<="),
                        CompareOp::Relation(Relation::AtMost) => ("<=", "<"),
                        CompareOp::Relation(Relation::Greater) => (">", ">="),
                        CompareOp::Relation(Relation::AtLeast) => (">=", ">"),
                        _ => continue,
                    };
                    let (whole, [end, start]) = (
                        expression.span.range(),
                        [left.span.range().end, right.span.range().start],
                    );
                    let Some(between) = self
                        .text
                        .get(end..start)
                        .filter(|_| whole.start <= end && start <= whole.end)
                    else {
                        continue;
                    };
                    let changed = [
                        &self.text[whole.start..end],
                        &between.replacen(old, new, 1),
                        &self.text[start..whole.end],
                    ]
                    .concat();
                    self.all.insert((expression.span, changed));
                }
            }
            _ => {}
        }
    }
}
