//! The fast path for ordinary lines. Whatever it declines, the tokeniser reads.

/// The bytes that a plain line may touch.
pub(super) const WINDOW: usize = 18;

const EACH_BYTE: u64 = 0x0101_0101_0101_0101;

/// Reads a line of two numbers of up to seven digits, with one separator between and at most
/// one space after, and returns them with the line's length.
#[inline(always)]
pub(super) fn pair(bytes: &[u8; WINDOW]) -> Option<([u32; 2], usize)> {
    let (digits, not_digits) = classify(bytes)?;
    let a_len = not_digits.trailing_zeros() as usize / 8;
    // Most lines fit one word, which then shows both ends without waiting for a second load.
    let b_len = ((not_digits & not_digits.wrapping_sub(1)).trailing_zeros() as usize / 8)
        .wrapping_sub(a_len + 1);
    let (pair, b_len) = if (1..=3).contains(&a_len) && (1..=3).contains(&b_len) {
        let a = u64::from((digits as u32) << (32 - 8 * a_len));
        let b = u64::from(((digits >> (8 * a_len + 8)) as u32) << (32 - 8 * b_len));
        let both = groups_of_four(a | b << 32);
        ([both as u32, (both >> 32) as u32], b_len)
    } else {
        let (a, _) = number(bytes)?;
        let (b, b_len) = number(&bytes[a_len + 1..])?;
        ([a, b], b_len)
    };
    let end = a_len + 1 + b_len;
    if (bytes[a_len], bytes[end]) == (b' ', b'\n') {
        return Some((pair, end + 1));
    }
    if !matches!(bytes[a_len], b' ' | b'\t' | b',' | b';') {
        return None;
    }
    // The tokeniser refuses `2,000`.
    if b_len == 3 && bytes[a_len..a_len + 2] == *b",0" {
        return None;
    }
    let end = end + usize::from(bytes[end] == b' ');
    match (bytes[end], bytes[end + 1]) {
        (b'\r', b'\n') => Some((pair, end + 2)),
        (b'\r' | b'\n', _) => Some((pair, end + 1)),
        _ => None,
    }
}

/// Eight bytes as digit values, and the top bit of each that is no digit.
#[inline(always)]
fn classify(bytes: &[u8]) -> Option<(u64, u64)> {
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    // Adding 0x76 sets the top bit of a byte above 9. Only a byte that no plain line has can carry.
    Some((digits, (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80)))
}

/// Joins neighbouring digits into twos, and those into one number in each half of the word.
#[inline(always)]
fn groups_of_four(digits: u64) -> u64 {
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff
}

/// Converts the leading digits of eight bytes at once. A loop over digits would mispredict its
/// exit on most numbers.
#[inline]
fn number(bytes: &[u8]) -> Option<(u32, usize)> {
    let (digits, not_digits) = classify(bytes)?;
    let len = not_digits.trailing_zeros() as usize / 8;
    if !(1..8).contains(&len) {
        return None;
    }
    let fours = groups_of_four(digits << (64 - 8 * len));
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, len))
}
