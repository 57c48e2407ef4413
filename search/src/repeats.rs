//! Finds the least period of every end of a sequence, in linear time.

/// Calls `visit` with the length and the least period of each end that repeats, from the shortest
/// up. `from_end` gives each of the `len` items by its distance from the last.
#[inline]
pub fn for_each_repeating_end<T: PartialEq>(
    len: usize,
    from_end: impl Fn(usize) -> T,
    mut visit: impl FnMut(usize, usize),
) {
    // For each end, the length of the longest shorter one that it also starts with. The rest of its
    // length is its least period (Knuth, Morris and Pratt).
    let (mut borders, mut border) = (vec![0_u32; len], 0);
    for index in 1..len {
        while border > 0 && from_end(border) != from_end(index) {
            border = borders[border - 1] as usize;
        }
        if from_end(border) == from_end(index) {
            border += 1;
            visit(index + 1, index + 1 - border);
        }
        borders[index] = border as u32;
    }
}
