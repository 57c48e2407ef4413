//! Numbers with decimals, read and written exactly.

use std::fmt;

/// The number `scaled` / 10^`digits`. It prints with all its decimals, or under `{:#}` without the
/// zeros that end them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Decimal {
    /// The number times 10^`digits`.
    pub scaled: i64,
    /// At most 18.
    pub digits: u32,
}

/// Why a text is no [`Decimal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalError {
    /// It is no number at all.
    Syntax,
    /// Its value has more decimals than are allowed.
    TooPrecise,
    /// It does not fit 64 bits once it is scaled.
    TooLarge,
}

impl Decimal {
    /// Reads what Python's `Fraction` reads, such as `-0.25`, `.5`, `1e-3` and `1/4`.
    pub fn parse(text: &str, digits: u32) -> Result<Self, DecimalError> {
        let (sign, text) = signed(text);
        let size = match text.split_once('/') {
            Some((above, below)) => quotient(above, below, digits)?,
            None => scientific(text, digits)?,
        };
        let scaled = i64::try_from(sign * size).map_err(|_| DecimalError::TooLarge)?;
        Ok(Self { scaled, digits })
    }

    /// Whether `text` is how it prints, apart from some of the zeros that end its decimals.
    pub fn is_plainly(self, text: &str) -> bool {
        self.to_string().starts_with(text)
            && text.starts_with(&format!("{self:#}"))
            && !text.ends_with('.')
    }
}

fn signed(text: &str) -> (i128, &str) {
    match text.strip_prefix(['-', '−']) {
        Some(rest) => (-1, rest),
        None => (1, text.strip_prefix('+').unwrap_or(text)),
    }
}

/// The digits of `text`, between which it may have underscores.
fn digits_of(text: &str) -> Result<String, DecimalError> {
    let is_group =
        |group: &str| !group.is_empty() && group.bytes().all(|byte| byte.is_ascii_digit());
    if text.split('_').all(is_group) {
        Ok(text.replace('_', ""))
    } else {
        Err(DecimalError::Syntax)
    }
}

/// The number of these digits, times 10^`power`.
fn shifted(digits: &str, power: u32) -> Result<i128, DecimalError> {
    let factors = digits.parse::<i128>().ok().zip(10_i128.checked_pow(power));
    factors.and_then(|(number, unit)| number.checked_mul(unit)).ok_or(DecimalError::TooLarge)
}

fn quotient(above: &str, below: &str, digits: u32) -> Result<i128, DecimalError> {
    let (above, below) = (digits_of(above)?, digits_of(below)?);
    let (above, below) = (shifted(&above, digits)?, shifted(&below, 0)?);
    match above.checked_rem(below) {
        Some(0) => Ok(above / below),
        Some(_) => Err(DecimalError::TooPrecise),
        None => Err(DecimalError::Syntax),
    }
}

fn scientific(text: &str, digits: u32) -> Result<i128, DecimalError> {
    let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (sign, exponent) = signed(exponent);
    let exponent = sign * i128::from(digits_of(exponent)?.parse().unwrap_or(u32::MAX));
    let (whole, decimals) = match number.split_once('.') {
        Some(("", decimals)) => (String::new(), digits_of(decimals)?),
        Some((whole, "")) => (digits_of(whole)?, String::new()),
        Some((whole, decimals)) => (digits_of(whole)?, digits_of(decimals)?),
        None => (digits_of(number)?, String::new()),
    };
    let all = format!("{whole}{decimals}");
    let significant = all.trim_end_matches('0');
    match exponent + i128::from(digits) + whole.len() as i128 - significant.len() as i128 {
        _ if significant.is_empty() => Ok(0),
        ..0 => Err(DecimalError::TooPrecise),
        power => shifted(significant, power.try_into().unwrap_or(u32::MAX)),
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (sign, digits) = (if self.scaled < 0 { "-" } else { "" }, self.digits as usize);
        let all = format!("{:01$}", self.scaled.unsigned_abs(), digits + 1);
        let (whole, decimals) = all.split_at(all.len() - digits);
        let decimals = if f.alternate() { decimals.trim_end_matches('0') } else { decimals };
        write!(f, "{sign}{whole}{}{decimals}", if decimals.is_empty() { "" } else { "." })
    }
}
