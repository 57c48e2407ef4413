//! The fast path for ordinary lines. Whatever it declines, the tokeniser reads.

/// The bytes that a plain line may touch.
pub(super) const WINDOW: usize = 18;

/// Reads a line of two numbers of up to seven digits, with one space between, and returns them
/// with the line's length.
#[inline]
pub(super) fn pair(bytes: &[u8; WINDOW]) -> Option<([u32; 2], usize)> {
    let (a, a_len) = number(bytes)?;
    let (b, b_len) = number(&bytes[a_len + 1..])?;
    let end = a_len + 1 + b_len;
    match (bytes[a_len], bytes[end], bytes[end + 1]) {
        (b' ', b'\n', _) => Some(([a, b], end + 1)),
        (b' ', b'\r', b'\n') => Some(([a, b], end + 2)),
        _ => None,
    }
}

/// Converts the leading digits of eight bytes at once. A loop over digits would mispredict its
/// exit on most numbers.
#[inline]
fn number(bytes: &[u8]) -> Option<(u32, usize)> {
    const EACH_BYTE: u64 = 0x0101_0101_0101_0101;
    let digits = u64::from_le_bytes(*bytes.first_chunk()?) ^ (EACH_BYTE * u64::from(b'0'));
    // Adding 0x76 sets the top bit of a byte above 9. A carry can only spoil later bytes.
    let not_digits = (digits.wrapping_add(EACH_BYTE * 0x76) | digits) & (EACH_BYTE * 0x80);
    let len = not_digits.trailing_zeros() as usize / 8;
    if !(1..8).contains(&len) {
        return None;
    }
    // Pad with zeros in front, then join neighbours into groups of two, four and eight digits.
    let ones = digits << (64 - 8 * len);
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some(((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32, len))
}
