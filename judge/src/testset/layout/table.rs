//! Every layout of a test set that is known. docs/judges.md shows the same table.

use self::TestCondition::{Distinctive, Ordinary, PlainText};
use super::pattern::Pattern as P;

/// One way to name the two files of a test.
pub(crate) struct Layout {
    pub(crate) place: Placement,
    /// Each name of an input, with the name that a new answer to it gets unless its neighbours
    /// use another.
    pub(crate) inputs: &'static [(P, P)],
    /// The names of an answer. If a test has several, the earliest wins.
    pub(crate) answers: &'static [P],
    /// What `*` may stand for.
    pub(crate) stem: fn(&[u8]) -> bool,
    pub(crate) kind: TestCondition,
}

/// The folders that the files are in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Placement {
    /// Both are in one folder.
    Together,
    /// Both are in one folder with one of these names.
    TogetherIn(&'static [&'static str]),
    /// They are in two folders that lie side by side.
    Apart { inputs: &'static str, answers: &'static str },
}

/// When a file with an input's name is a test. In a set that has no test otherwise, it always is.
/// One stray input would cost every submission its points, so an ordinary name needs an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum TestCondition {
    /// Always.
    Distinctive,
    /// If its folder has an answer of the layout.
    Ordinary,
    /// If it has its own answer.
    PlainText,
}

fn any(_: &[u8]) -> bool {
    true
}

fn number(stem: &[u8]) -> bool {
    !stem.is_empty() && stem.iter().all(u8::is_ascii_digit)
}

const fn together(inputs: &'static [(P, P)], answers: &'static [P], kind: TestCondition) -> Layout {
    Layout { place: Placement::Together, inputs, answers, stem: any, kind }
}

/// It is also short for a solution. So such a file is never replaced, and alone it is no fault.
pub(crate) const SOL: P = P("*.sol");

const IN: Layout =
    together(&[(P("*.in"), P("*.out"))], &[P("*.ans"), P("*.out"), SOL], Distinctive);

const POLYGON: Layout =
    Layout { stem: number, ..together(&[(P("*"), P("*.a"))], &[P("*.a")], Ordinary) };

const ATCODER: Layout = Layout {
    place: Placement::Apart { inputs: "in", answers: "out" },
    ..together(
        &[(P("*.in"), P("*.out")), (P("*"), P("*"))],
        &[P("*.ans"), P("*.out"), P("*.in"), P("*")],
        Distinctive,
    )
};

const INPUT_AND_OUTPUT: Placement = Placement::Apart { inputs: "input", answers: "output" };

const INPUT_TXT: Layout = together(
    &[(P("input*.txt"), P("output*.txt"))],
    &[P("output*.txt"), P("input*.ans"), P("input*.out")],
    Ordinary,
);

/// A file belongs to the first layout that takes it.
pub(crate) const LAYOUTS: &[Layout] = &[
    // A folder that holds whole tests may be called `in` or `out` too.
    Layout { kind: Ordinary, ..IN },
    // CMS
    Layout {
        place: INPUT_AND_OUTPUT,
        answers: &[P("output*.txt")],
        kind: Distinctive,
        ..INPUT_TXT
    },
    ATCODER,
    Layout { place: INPUT_AND_OUTPUT, kind: Ordinary, ..ATCODER },
    // Kattis, Luogu, USACO
    IN,
    Layout { place: Placement::TogetherIn(&["tests", "pretests"]), kind: Distinctive, ..POLYGON },
    POLYGON,
    // COCI, DMOJ
    together(&[(P("*.in.#"), P("*.out.#"))], &[P("*.ans.#"), P("*.out.#"), P("*.sol.#")], Ordinary),
    // Hydro
    together(&[(P("*.in#"), P("*.out#"))], &[P("*.ans#"), P("*.out#"), P("*.ou#")], Ordinary),
    together(
        &[(P("*.in.txt"), P("*.out.txt"))],
        &[P("*.ans.txt"), P("*.out.txt"), P("*.in.ans"), P("*.in.out")],
        Ordinary,
    ),
    INPUT_TXT,
    together(&[(P("input*#"), P("output*#"))], &[P("output*#")], Ordinary),
    together(&[(P("*.txt"), P("*.out"))], &[P("*.ans"), P("*.out")], PlainText),
];

/// How surely a name marks a contestant's own output, and not a copy of the jury's file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Likelihood {
    LikeASolution,
    NoExtension,
    LikeAnAnswer,
    Neutral,
    CalledOutput,
    LikeAnOutput,
}

/// The endings of a submission's outputs. A name has the first that fits.
pub(crate) const OUTPUTS: &[(&[P], Likelihood)] = &[
    (
        &[P("*.out"), P("*.out.#"), P("*.out#"), P("*.ou#"), P("*.out.txt")],
        Likelihood::LikeAnOutput,
    ),
    (&[P("*.ans"), P("*.ans.#"), P("*.ans#"), P("*.ans.txt"), P("*.a")], Likelihood::LikeAnAnswer),
    (&[SOL, P("*.sol.#")], Likelihood::LikeASolution),
    (&[P("*.txt"), P("*.output")], Likelihood::Neutral),
];

/// The pairs of folders that keep inputs and answers apart.
fn folder_pairs() -> impl Iterator<Item = (&'static str, &'static str)> {
    LAYOUTS.iter().filter_map(|layout| match layout.place {
        Placement::Apart { inputs, answers } => Some((inputs, answers)),
        _ => None,
    })
}

/// If a folder of this name holds inputs, the name of the one that holds their answers.
pub(crate) fn answer_folder(name: &str) -> Option<&'static str> {
    folder_pairs().find(|pair| name.eq_ignore_ascii_case(pair.0)).map(|pair| pair.1)
}

/// If a folder of this name holds answers, the name of the one that holds their inputs.
pub(crate) fn input_folder(name: &str) -> Option<&'static str> {
    folder_pairs().find(|pair| name.eq_ignore_ascii_case(pair.1)).map(|pair| pair.0)
}

/// The name of the folder that holds the other halves of the tests in this one.
pub(crate) fn other_folder(name: &str) -> Option<&'static str> {
    answer_folder(name).or_else(|| input_folder(name))
}
