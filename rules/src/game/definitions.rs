//! Finds and checks what a file defines: `moves`, `PLAY`, `cases`, `answer` and `SUBTASKS`.

use std::collections::HashMap;

use perfectplay_search::{Goal, Play};

use super::Outputs;
use super::marking::Referee;
use crate::compile::{Op, Program, Signature};
use crate::fault::counted;
use crate::heap::{Heap, Value};
use crate::syntax::{
    Collection, Expr, ExprKind, Function, Stmt, StmtKind, Type, for_each_statement,
};
use crate::{Fallible, Fault, Span};

const MOST_SUBTASKS: usize = 32;

/// The values of `PLAY`.
pub(super) const PLAYS: [(&str, Goal); 3] =
    [("normal", Goal::Normal), ("misere", Goal::Misere), ("scoring", Goal::Scoring)];

/// An entry of `SUBTASKS`.
#[derive(Debug)]
pub struct SubtaskRule {
    /// Its heading in reports.
    pub name: String,
    /// What it is worth.
    pub points: u32,
    pub(super) fits: Option<Value>,
}

#[derive(Debug)]
pub(super) struct Definitions {
    pub(super) play: Play,
    /// Whether `PLAY` is a `Play(...)`, and so the file knows of partisan play.
    pub(super) is_play_spelt_out: bool,
    pub(super) moves: Value,
    pub(super) cases: Option<Value>,
    pub(super) answer: Option<Value>,
    pub(super) referee: Option<Referee>,
    pub(super) moves_span: Option<Span>,
    pub(super) cases_span: Option<Span>,
    pub(super) answer_span: Option<Span>,
    pub(super) subtasks: Vec<SubtaskRule>,
}

/// A top-level name of the file, with its value once the top level has run.
#[derive(Clone, Copy)]
pub(super) struct Global<'a> {
    pub(super) slot: u32,
    pub(super) name: &'a str,
    pub(super) value: Value,
}

pub(super) fn defined<'a>(
    program: &'a Program,
    globals: &[Value],
) -> impl Iterator<Item = Global<'a>> {
    let all = (0..).zip(program.globals.iter().zip(globals));
    all.filter_map(|(slot, (name, &value))| Some(Global { slot, name: name.as_deref()?, value }))
        .filter(|global| global.value != Value::Unset)
}

/// Where each top-level name is last assigned.
pub(super) struct Places(HashMap<Box<str>, Span>);

impl Places {
    /// Also checks what the text alone shows to be wrong with `moves`.
    pub(super) fn of(statements: &[Stmt]) -> Fallible<Self> {
        let (mut places, mut moves) = (HashMap::new(), None);
        for_each_statement(statements, &mut |statement| {
            let StmtKind::Assign(targets, value) = &statement.kind else { return };
            targets[0].for_each_bound(&mut |name| {
                places.insert(name.text.clone(), name.span);
                if let ("moves", ExprKind::Lambda(function)) = (&*name.text, &value.kind) {
                    moves = Some(function);
                }
            });
        });
        moves.map_or(Ok(()), |moves| check_yields(moves))?;
        Ok(Self(places))
    }

    pub(super) fn get(&self, name: &str) -> Option<Span> {
        self.0.get(name).copied()
    }
}

fn check_yields(moves: &Function) -> Fallible<()> {
    let (count, mut wrong) = (moves.positional.len(), None);
    if count < 2 || moves.rest.is_some() || moves.positional.iter().any(|one| one.default.is_some())
    {
        return Ok(());
    }
    for_each_statement(&moves.body, &mut |statement| {
        if let StmtKind::Yield(Expr { kind: ExprKind::Display(Collection::Tuple, items), span }) =
            &statement.kind
            && items.len() != count
            && !items.iter().any(Expr::is_starred)
        {
            wrong.get_or_insert((items.len(), *span));
        }
    });
    let Some((found, span)) = wrong else { return Ok(()) };
    let message = format!("this yields {}, but `moves` takes {count}", counted(found, "value"));
    Err(Fault::new(message).at(span).help("yield the whole state after the move"))
}

impl Program {
    fn gives_nothing(&self, function: Value) -> bool {
        let gives = |op: &Op| matches!(op, Op::Yield { .. } | Op::Return { .. });
        matches!(function, Value::Function(code) if !self.functions[code.number()].ops.iter().any(gives))
    }

    #[inline]
    pub(super) fn signature(&self, function: Value) -> Option<&Signature> {
        match function {
            Value::Function(code) => Some(&self.functions[code.number()].signature),
            _ => None,
        }
    }
}

impl Definitions {
    pub(super) fn find(
        program: &Program,
        globals: &[Value],
        heap: &Heap,
        places: &Places,
        referee: Option<Referee>,
    ) -> Fallible<Self> {
        let global = |wanted: &str| {
            defined(program, globals)
                .find(|global| global.name == wanted)
                .map(|global| uncached(heap, global.value))
        };
        let fault = |name: &str, message: &str| Fault::new(message).at(places.get(name));
        let function = |name: &str| match global(name) {
            Some(value) if program.signature(value).is_none() => {
                Err(fault(name, &format!("`{name}` must be a function, found {}", value.kind())))
            }
            found => Ok(found),
        };

        let moves = function("moves")?.ok_or_else(|| {
            let fault = Fault::new("the file does not define `moves`");
            fault.help("add `def moves(heap):`, and yield each position that one move leads to")
        })?;
        let play = match global("PLAY") {
            None => Play::default(),
            Some(play) => play_of(heap, play).ok_or_else(|| {
                let found = heap.shown(play);
                fault(
                    "PLAY",
                    &format!(r#"`PLAY` must be "normal", "misere", "scoring" or a `Play(...)`, found {found}"#),
                )
            })?,
        };
        let (cases, answer) = (function("cases")?, function("answer")?);
        let signature = |function: Option<Value>| program.signature(function?);
        if signature(cases).is_some_and(|cases| !cases.takes(0)) {
            return Err(fault("cases", "`cases` must take no arguments"));
        }
        for (name, function) in [("moves", Some(moves)), ("cases", cases)] {
            if function.is_some_and(|function| program.gives_nothing(function)) {
                return Err(fault(name, &format!("`{name}` yields nothing")).help("add `yield`"));
            }
        }
        if signature(answer).is_some_and(|answer| answer.is_generator) {
            return Err(fault("answer", "`answer` must return its output, not yield it"));
        }
        if answer.is_some() && cases.is_none() {
            let help = "add `def cases():`, which reads the input and yields each case";
            return Err(fault("answer", "`answer` needs `cases`").help(help));
        }
        if let Some(Referee { function, span, .. }) = referee {
            let fault = |message: &str| Fault::new(format!("a checker or an interactor {message}"));
            if program.signature(function).is_none_or(|function| function.is_generator) {
                return Err(fault("must be a plain function, with no `yield`").at(span));
            } else if cases.is_none() {
                let help = "add `def cases():`, which reads the input and yields each case";
                return Err(fault("needs `cases`").at(span).help(help));
            }
        }
        let is_interactive = referee.is_some_and(|one| one.outputs == Outputs::Interactive);
        let moves_signature = signature(Some(moves)).expect("it is a function");
        if moves_signature.has_named {
            return Err(fault("moves", "`moves` cannot take `**`")
                .help("name each parameter, as in `moves(heap, *, takes)`"));
        }
        if moves_signature.positional == 0 && !moves_signature.has_rest {
            return Err(fault("moves", "`moves` must take the state as its arguments"));
        }
        let mut named = moves_signature
            .parameters
            .iter()
            .zip(&moves_signature.defaults)
            .skip(moves_signature.positional);
        let is_player = |name: &str| play.partisan && name == "player";
        if play.partisan && !named.clone().any(|(name, _)| is_player(name)) {
            let help = "give it the keyword-only argument `player`, as in `moves(heap, *, player)`";
            return Err(
                fault("moves", "with `partisan=True`, `moves` must be told who moves").help(help)
            );
        }
        if answer.is_none()
            && !is_interactive
            && named.any(|(name, default)| default.is_none() && !is_player(name))
        {
            let help = "give each a default, which `table --param` can replace; or add `cases` to read them, and `answer` to pass them, as in `wins(heap, takes=takes)`";
            return Err(fault(
                "moves",
                "nothing in this file gives `moves` its keyword-only parameters",
            )
            .help(help));
        }
        let subtasks =
            global("SUBTASKS").map_or(Ok(Vec::new()), |list| subtasks_of(program, heap, list));
        let subtasks = subtasks.map_err(|fault| fault.at(places.get("SUBTASKS")))?;
        let [moves_span, cases_span, answer_span] =
            ["moves", "cases", "answer"].map(|name| places.get(name));
        let is_play_spelt_out =
            global("PLAY").is_some_and(|play| play.record(Type::Play).is_some());
        Ok(Self {
            play,
            is_play_spelt_out,
            moves,
            cases,
            answer,
            referee,
            moves_span,
            cases_span,
            answer_span,
            subtasks,
        })
    }
}

/// A cache of a function that the solver calls would only repeat the table.
pub(super) fn uncached(heap: &Heap, function: Value) -> Value {
    let Value::Method(bound) = function else { return function };
    heap.cells(bound)[1].record(Type::Cache).map_or(function, |cache| heap.cells(cache)[0])
}

pub(super) fn play_of(heap: &Heap, value: Value) -> Option<Play> {
    let (goal, repeats, partisan) = match value.record(Type::Play).map(|fields| heap.cells(fields))
    {
        Some(&[goal, repeats, partisan]) => (goal, heap.is_true(repeats), heap.is_true(partisan)),
        _ => (value, false, false),
    };
    let text = heap.as_text(goal)?;
    let &(_, goal) = PLAYS.iter().find(|(name, _)| name.chars().eq(text.iter().copied()))?;
    Some(Play { goal, repeats, partisan })
}

/// How a file would define this `play`.
pub(crate) fn play_line(play: Play) -> String {
    let goal = (play.goal != Goal::Normal).then(|| format!("\"{}\"", PLAYS[play.goal as usize].0));
    let flags = [(play.repeats, "repeats"), (play.partisan, "partisan")];
    let flags = flags.into_iter().filter(|flag| flag.0).map(|flag| format!("{}=True", flag.1));
    format!("PLAY = Play({})", Vec::from_iter(goal.into_iter().chain(flags)).join(", "))
}

pub(super) fn subtasks_of(
    program: &Program,
    heap: &Heap,
    list: Value,
) -> Fallible<Vec<SubtaskRule>> {
    let entries =
        heap.as_items(list).ok_or_else(|| list.is_not("a list of `(name, points, fits)`"))?;
    if entries.len() > MOST_SUBTASKS {
        return Err(Fault::new(format!("there may be at most {MOST_SUBTASKS} subtasks")));
    }
    let mut subtasks: Vec<SubtaskRule> = Vec::new();
    for &entry in entries {
        let wrong = |what: &str| Fault::new(format!("subtask {} {what}", subtasks.len() + 1));
        let Some(&[name, points, fits]) = heap.as_items(entry) else {
            return Err(wrong("must be `(name, points, fits)`"));
        };
        let name = match heap.as_text(name) {
            Some(name)
                if (1..=100).contains(&name.len()) && !name.iter().any(|c| c.is_control()) =>
            {
                String::from_iter(&*name)
            }
            _ => {
                return Err(wrong("needs a string of 1 to 100 characters on one line as its name"));
            }
        };
        let Value::Int(points @ 0..=1_000_000) = points else {
            return Err(wrong("needs an integer from 0 to 1,000,000 as its points"));
        };
        let fits = Some(uncached(heap, fits)).filter(|&fits| fits != Value::None);
        if fits.is_some_and(|fits| program.signature(fits).is_none_or(|fits| fits.is_generator)) {
            return Err(wrong("needs `None`, or a function that says whether a case fits"));
        }
        if subtasks.iter().any(|earlier| earlier.name == name) {
            return Err(wrong("has the name of an earlier one"));
        }
        subtasks.push(SubtaskRule { name, points: points as u32, fits });
    }
    if !subtasks.is_empty() && subtasks.iter().all(|subtask| subtask.points == 0) {
        return Err(Fault::new("no subtask is worth any points"));
    }
    Ok(subtasks)
}
