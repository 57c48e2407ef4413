//! What may stand in an answer in place of the words that are printed.

use dashu_int::IBig;
use dashu_int::ops::Abs;
use perfectplay_search::Fraction;

use crate::library::fixed_point;

/// How many more decimals the ends of a tolerance have than its number. They are rounded inwards.
const FINER: usize = 30;

/// The other right outputs for one case. Each list is in the order of the words.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Alternatives {
    /// One for each `Approx`.
    pub tolerances: Vec<Tolerance>,
    /// One for each `AnyOf` that has several different outputs.
    pub choices: Vec<Choice>,
}

impl Alternatives {
    /// Those of an answer that has no other form.
    #[doc(hidden)]
    pub const NONE: &Self = &Self { tolerances: Vec::new(), choices: Vec::new() };

    /// Whether only the printed words are right.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tolerances.is_empty() && self.choices.is_empty()
    }

    /// A bound on what they add to a reply.
    #[doc(hidden)]
    #[inline]
    pub fn bytes(&self) -> usize {
        let tolerances = self.tolerances.iter().map(Tolerance::bytes);
        tolerances.chain(self.choices.iter().map(Choice::bytes)).sum()
    }

    /// As one line, to wait in a file. Tabs part the entries, and a character that no answer has
    /// parts their fields.
    #[doc(hidden)]
    pub fn to_line(&self) -> String {
        let tolerance = |Tolerance { word, least, most }: &_| format!("~{word}\0{least}\0{most}\t");
        let choice = |Choice { word, outputs }: &_| format!("|{word}\0{}\t", outputs.join("\0"));
        self.tolerances.iter().map(tolerance).chain(self.choices.iter().map(choice)).collect()
    }

    /// Those that such a line was made of.
    #[doc(hidden)]
    pub fn of_line(line: &str) -> Self {
        let mut all = Self::default();
        for (kind, entry) in line.split('\t').filter_map(|entry| entry.split_at_checked(1)) {
            let mut fields = entry.split('\0').map(str::to_owned);
            let Some(Ok(word)) = fields.next().map(|word| word.parse()) else { continue };
            if kind == "|" {
                all.choices.push(Choice { word, outputs: fields.collect() });
            } else if let (Some(least), Some(most)) = (fields.next(), fields.next()) {
                all.tolerances.push(Tolerance { word, least, most });
            }
        }
        all
    }
}

/// The outputs that are right in the place of some words of an answer.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Choice {
    /// The index of the first of those words, from 0.
    pub word: u32,
    /// Each has one space between its words, and none starts with another. The first is printed.
    pub outputs: Vec<String>,
}

impl Choice {
    pub(super) fn bytes(&self) -> usize {
        self.outputs.iter().map(|output| output.len() + 5).sum::<usize>() + 12
    }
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

    pub(super) fn around(word: u32, number: &Fraction, decimals: usize) -> Self {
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

    pub(super) fn bytes(&self) -> usize {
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
