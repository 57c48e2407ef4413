//! The best move, as docs/proof.md proves it.

/// How the proved best line uses up the `count` smallest trees: the number of moves, and how many
/// trees of twice the size they leave. It merges two when `count % 3 == 2` and otherwise loops one.
#[inline]
pub(super) fn best_run(count: u32) -> (u32, u32) {
    let merges = (count + 1) / 3;
    (count - merges, merges)
}
