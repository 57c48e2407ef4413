//! From what `answer` returns to the text that is printed, and to what else may stand in it.

use perfectplay_search::fraction_steps;

use super::alternatives::{Alternatives, Choice, Tolerance, decimal};
use crate::heap::{Heap, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault, cut};

/// An answer of this size, with its alternatives, still fits one reply.
const MOST_BYTES: usize = 4_000_000;

/// How the outputs of a problem are judged. Each kind asks more of a judge than those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outputs {
    /// Only the words of the answer are right.
    One,
    /// The rules name `Approx`.
    Approximate,
    /// They name `AnyOf`.
    Several,
    /// They have a `@checker`.
    Checked,
    /// They have an `@interactor`.
    Interactive,
}

impl Outputs {
    /// Whether a right output may differ from the answer in more than its digits. One right output then
    /// cannot judge another, and `answer` mostly asks about the positions after each move.
    pub fn may_differ(self) -> bool {
        !matches!(self, Self::One | Self::Approximate)
    }
}

/// The right output for one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// As it is printed, with no final line end.
    pub text: String,
    /// What else is right.
    pub alternatives: Alternatives,
}

impl Output {
    pub(super) fn plain(text: String) -> Self {
        Self { text, alternatives: Alternatives::default() }
    }
}

/// The text of an `Approx`, and its tolerance.
fn approximate(heap: &Heap, fields: &[Value], word: u32) -> Fallible<(String, Tolerance)> {
    let (number, decimals) = (heap.exact(fields[0])?.into_owned(), fields[1].integer()? as usize);
    heap.meter.spend(1_000 + 4 * fraction_steps(&number, &number))?;
    Ok((decimal(&number, decimals), Tolerance::around(word, &number, decimals)))
}

/// The text of an `AnyOf`, and its different outputs.
fn any_of(heap: &Heap, outputs: Value, word: u32) -> Fallible<(String, Choice)> {
    let (mut first, mut all, mut bytes) = (None, Vec::new(), 0);
    for &output in heap.as_items(outputs).expect("`AnyOf` keeps a tuple") {
        let text = printable(heap.print(heap.as_items(output).unwrap_or(&[output]), " ")?)?;
        bytes += text.len() + 5;
        check_size(heap, bytes)?;
        heap.meter.spend(50 + text.len())?;
        all.push(Vec::from_iter(text.split_ascii_whitespace()).join(" "));
        first.get_or_insert(text);
    }
    // With a space after each word, an output that starts another comes just before one that it starts.
    let key = |output: &str| output.to_lowercase() + if output.is_empty() { "" } else { " " };
    let mut sorted = Vec::from_iter(all.iter().map(|output| key(output)).zip(0..));
    sorted.sort_unstable();
    sorted.dedup_by(|later, earlier| later.0 == earlier.0);
    if let Some(pair) = sorted.windows(2).find(|pair| pair[1].0.starts_with(&pair[0].0)) {
        let [short, long] = [0, 1].map(|place| cut(&all[pair[place].1], 60));
        let message = format!("in `AnyOf`, the output `{long}` starts with the whole of `{short}`");
        return Err(Fault::new(message).help("start each with its length, or write a `@checker`"));
    }
    sorted.sort_unstable_by_key(|&(_, index)| index);
    let outputs = sorted.into_iter().map(|(_, index)| std::mem::take(&mut all[index])).collect();
    Ok((first.expect("`AnyOf` has an output"), Choice { word, outputs }))
}

pub(super) fn output_of(heap: &Heap, value: Value) -> Fallible<Output> {
    let is_plain = |item: &Value| item.record(Type::Approx).or(item.record(Type::AnyOf)).is_none();
    let (mut output, mut words, mut bytes) = (Output::plain(String::new()), 0, 0);
    let Output { text, alternatives } = &mut output;
    for (index, items) in heap
        .as_items(value)
        .unwrap_or(&[value])
        .chunk_by(|a, b| is_plain(a) && is_plain(b))
        .enumerate()
    {
        let piece = if let Some(fields) = items[0].record(Type::Approx) {
            let (piece, tolerance) = approximate(heap, heap.cells(fields), words)?;
            bytes += tolerance.bytes();
            alternatives.tolerances.push(tolerance);
            piece
        } else if let Some(fields) = items[0].record(Type::AnyOf) {
            let (piece, choice) = any_of(heap, heap.cells(fields)[0], words)?;
            if choice.outputs.len() > 1 {
                bytes += choice.bytes();
                alternatives.choices.push(choice);
            }
            piece
        } else {
            printable(heap.print(items, " ")?)?
        };
        words += piece.split_ascii_whitespace().count() as u32;
        if index == 0 {
            *text = piece;
        } else {
            text.extend([" ", &piece]);
        }
        check_size(heap, text.len() + bytes)?;
    }
    Ok(output)
}

fn check_size(heap: &Heap, bytes: usize) -> Fallible<()> {
    if bytes > MOST_BYTES {
        let message = "the answer and its alternatives are longer than the limit of 4 MB";
        return Err(Fault::limit(message));
    }
    heap.meter.lend(2 * bytes)?;
    Ok(())
}

/// Answers are printed as they are, and a terminal would obey a control character. A reader would
/// drop a byte-order mark.
fn printable(text: String) -> Fallible<String> {
    match text.chars().find(|&c| (c.is_control() && c != '\n' && c != '\t') || c == '\u{feff}') {
        Some(control) => {
            Err(Fault::new(format!("the answer has the control character {control:?}")))
        }
        None => Ok(text),
    }
}
