//! The inner loops of splits. Each takes the xor of two slices, of which the second is read from its
//! end. They have no early exit within a chunk, so that they compile to vector instructions. The
//! widest that the processor has are chosen at run time.

use multiversion::multiversion;

const CHUNK: usize = 64;

/// Neighbouring values, with a bit for each that some pair has made.
#[derive(Clone, Copy)]
pub(super) struct Group {
    first: u16,
    seen: u32,
}

impl Group {
    const LEN: u16 = u32::BITS as u16;

    /// The group that holds `value`, with nothing seen.
    #[inline]
    pub(super) fn of(value: u16) -> Self {
        Self { first: value - value % Self::LEN, seen: 0 }
    }

    #[inline]
    pub(super) fn holds(self, value: u16) -> bool {
        value ^ self.first < Self::LEN
    }

    #[inline]
    pub(super) fn has_seen(self, value: u16) -> bool {
        self.seen >> (value % Self::LEN) & 1 == 1
    }

    /// Looks at pairs until it has seen `value`, and returns how many that were.
    #[inline]
    pub(super) fn gather(&mut self, rising: &[u16], falling: &[u16], value: u16) -> usize {
        gather(self, rising, falling, value)
    }

    #[inline(always)]
    fn add(&mut self, rising: &[u16], falling: &[u16]) {
        let places = xors(rising, falling).map(|xor| u32::from(xor ^ self.first));
        self.seen |= places.fold(0, |seen, place| seen | 1_u32.unbounded_shl(place));
    }
}

#[inline(always)]
fn xors(rising: &[u16], falling: &[u16]) -> impl Iterator<Item = u16> {
    rising.iter().zip(falling.iter().rev()).map(|(a, b)| a ^ b)
}

/// Gives chunks of pairs to `is_enough`. Returns how many pairs it has had when it says yes.
#[inline(always)]
fn take_chunks(
    rising: &[u16],
    falling: &[u16],
    mut is_enough: impl FnMut(&[u16], &[u16]) -> bool,
) -> Option<usize> {
    let (firsts, first_rest) = rising.as_chunks::<CHUNK>();
    let (second_rest, seconds) = falling.as_rchunks::<CHUNK>();
    for (index, (first, second)) in firsts.iter().zip(seconds.iter().rev()).enumerate() {
        if is_enough(first, second) {
            return Some((index + 1) * CHUNK);
        }
    }
    if is_enough(first_rest, second_rest) { Some(rising.len()) } else { None }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn gather(group: &mut Group, rising: &[u16], falling: &[u16], value: u16) -> usize {
    let found = take_chunks(
        rising,
        falling,
        #[inline(always)]
        |first, second| {
            group.add(first, second);
            group.has_seen(value)
        },
    );
    found.unwrap_or(rising.len())
}

/// About how many pairs come before one whose xor is `value`.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub(super) fn find_xor(rising: &[u16], falling: &[u16], value: u16) -> Option<usize> {
    take_chunks(
        rising,
        falling,
        #[inline(always)]
        |first, second| xors(first, second).fold(false, |has, xor| has | (xor == value)),
    )
}
