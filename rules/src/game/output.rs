//! From what `answer` returns to the text that is printed, and to the numbers that may stand in it.

use dashu_int::IBig;
use dashu_int::ops::Abs;
use perfectplay_search::{Fraction, fraction_steps};

use crate::heap::{Heap, Value};
use crate::library::fixed_point;
use crate::syntax::Type;
use crate::{Fallible, Fault};

/// An answer of this size, with its tolerances, still fits one reply.
const MOST_BYTES: usize = 4_000_000;
/// How many more decimals the ends of a tolerance have than its number. They are rounded inwards.
const FINER: usize = 30;

/// The right output for one case.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output {
    /// As it is printed, with no final line end.
    pub text: String,
    /// One for each `Approx`, in order.
    pub tolerances: Vec<Tolerance>,
}

/// The numbers that are right in the place of one word of an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tolerance {
    /// The index of the word, from 0. ASCII white space separates words.
    pub word: u32,
    /// The least of them, in decimal.
    pub least: String,
    /// The greatest.
    pub most: String,
}

impl Tolerance {
    /// That of an `Approx` with so many `decimals`, if `text` is a number.
    #[doc(hidden)]
    pub fn of_text(word: u32, text: &str, decimals: usize) -> Option<Self> {
        Some(Self::around(word, &parse_decimal(text)?, decimals.min(1_000)))
    }

    fn around(word: u32, number: &Fraction, decimals: usize) -> Self {
        let ten_to = |power| Fraction::from(IBig::from(10).pow(power));
        let (error, unit) =
            (number.clone().abs().max(Fraction::ONE) / ten_to(decimals), ten_to(decimals + FINER));
        let ends = [((number - &error) * &unit).ceil(), ((number + &error) * &unit).floor()];
        let [least, most] = ends.map(|end| {
            decimal(&(end / &unit), decimals + FINER)
                .trim_end_matches('0')
                .trim_end_matches('.')
                .to_owned()
        });
        Self { word, least, most }
    }

    /// Whether `word` is one of those numbers. It may have an exponent, as in `1.5e-3`.
    pub fn allows(&self, word: &str) -> bool {
        match [&self.least, word, &self.most].map(parse_decimal) {
            [Some(least), Some(number), Some(most)] => least <= number && number <= most,
            _ => false,
        }
    }

    /// A bound on what it adds to a reply.
    #[doc(hidden)]
    pub fn bytes(&self) -> usize {
        self.least.len() + self.most.len() + 20
    }
}

fn parse_decimal(text: &str) -> Option<Fraction> {
    let (digits, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    let mut unsigned =
        whole.strip_prefix(['+', '-']).unwrap_or(whole).bytes().chain(decimals.bytes());
    let integer: IBig = unsigned
        .all(|byte| byte.is_ascii_digit())
        .then(|| format!("{whole}{decimals}").parse().ok())??;
    // No floating-point type has a larger exponent, and the power must be quick to compute.
    let exponent =
        exponent.parse::<i16>().ok().filter(|exponent| exponent.unsigned_abs() <= 5_000)? as isize
            - decimals.len() as isize;
    let power = Fraction::from(IBig::from(10).pow(exponent.unsigned_abs()));
    Some(if exponent < 0 { integer / power } else { integer * power })
}

/// A number with so many decimals, rounded to the nearest. Zero has no sign.
pub fn decimal(number: &Fraction, decimals: usize) -> String {
    let size = fixed_point(number, decimals);
    if *number < Fraction::ZERO && size.contains(|digit| matches!(digit, '1'..='9')) {
        format!("-{size}")
    } else {
        size
    }
}

/// The text of an `Approx`, and its tolerance.
fn approximate(heap: &Heap, fields: &[Value], word: u32) -> Fallible<(String, Tolerance)> {
    let (number, decimals) = (heap.exact(fields[0])?.into_owned(), fields[1].integer()? as usize);
    heap.meter.spend(1_000 + 4 * fraction_steps(&number, &number))?;
    Ok((decimal(&number, decimals), Tolerance::around(word, &number, decimals)))
}

pub(super) fn output_of(heap: &Heap, value: Value) -> Fallible<Output> {
    let is_approximate = |item: &Value| item.record(Type::Approx).is_some();
    let (mut text, mut tolerances, mut words, mut bytes) = (String::new(), Vec::new(), 0, 0);
    for (index, items) in heap
        .as_items(value)
        .unwrap_or(&[value])
        .chunk_by(|a, b| !is_approximate(a) && !is_approximate(b))
        .enumerate()
    {
        let piece = match items[0].record(Type::Approx) {
            Some(fields) => {
                let (piece, tolerance) = approximate(heap, heap.cells(fields), words)?;
                bytes += tolerance.bytes();
                tolerances.push(tolerance);
                piece
            }
            None => heap.print(items, " ")?,
        };
        words += piece.split_ascii_whitespace().count() as u32;
        text = if index == 0 { piece } else { text + " " + &piece };
        if text.len() + bytes > MOST_BYTES {
            return Err(Fault::limit(
                "the answer and its tolerances are longer than the limit of 4 MB",
            ));
        }
        heap.meter.lend(2 * (text.len() + bytes))?;
    }
    // Answers are printed as they are, and a terminal would obey these. A reader would drop a
    // byte-order mark.
    match text.chars().find(|&c| (c.is_control() && c != '\n' && c != '\t') || c == '\u{feff}') {
        Some(control) => {
            Err(Fault::new(format!("the answer has the control character {control:?}")))
        }
        None => Ok(Output { text, tolerances }),
    }
}
