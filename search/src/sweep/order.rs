//! The order in which a sweep takes the states. Every move must lead to an earlier one.

use crate::Point;

use super::grid::Grid;

/// The weights of the two integers that are tried in turn, once a move has made one of them larger.
const WEIGHTS: [Point; 13] = [
    [1, 1],
    [2, 1],
    [1, 2],
    [3, 2],
    [2, 3],
    [3, 1],
    [1, 3],
    [4, 1],
    [1, 4],
    [6, 1],
    [1, 6],
    [12, 1],
    [1, 12],
];

const STRIP_WIDTH: i64 = 128;

#[derive(Clone, Copy)]
pub(super) enum Order {
    /// Through the rectangle below the target, in upright strips, and row by row in each. The lines
    /// that cross one strip fit a core's cache.
    Rows,
    /// By a weighted sum of the two integers, and then by the first.
    Diagonals {
        /// An index of [`WEIGHTS`].
        weights: usize,
        /// All states before this one have a value.
        reached: Point,
    },
}

fn rank(weights: usize, [a, b]: Point) -> (i128, i64) {
    let [of_a, of_b] = WEIGHTS[weights].map(i128::from);
    (of_a * i128::from(a) + of_b * i128::from(b), a)
}

impl Order {
    /// The next order in which `earlier` comes before `later`.
    pub(super) fn next_with(self, earlier: Point, later: Point) -> Option<Self> {
        let first = match self {
            _ if earlier[0] < 0 || earlier[1] < 0 => return None,
            Self::Rows => 0,
            Self::Diagonals { weights, .. } => weights + 1,
        };
        let weights = (first..WEIGHTS.len()).find(|&of| rank(of, earlier) < rank(of, later))?;
        Some(Self::Diagonals { weights, reached: [0, 0] })
    }

    /// About how many states up to `target` have no value. Nothing if some are past `largest`.
    pub(super) fn missing_states(self, grid: &Grid, target: Point, largest: Point) -> Option<u64> {
        match self {
            Self::Rows => {
                let [rows, width] = target.map(|last| last as u64 + 1);
                let begun = &grid.rows()[..grid.rows().len().min(rows as usize)];
                let whole = begun.partition_point(|row| row.len() as u64 >= width);
                let known: u64 = begun[whole..].iter().map(|row| row.len() as u64).sum();
                Some((rows - whole as u64).checked_mul(width)? - known)
            }
            Self::Diagonals { weights, .. } => {
                let sum = i64::try_from(rank(weights, target).0).ok()?;
                let [last_a, last_b] = WEIGHTS[weights].map(|weight| sum / weight);
                if last_a > largest[0] || last_b > largest[1] {
                    return None;
                }
                let triangle = (last_a as u64 + 1).checked_mul(last_b as u64 + 2)? / 2;
                Some(triangle.saturating_sub(grid.len()))
            }
        }
    }

    /// The first state that has no value, unless `target` has one.
    pub(super) fn first_missing(&mut self, grid: &Grid, target: Point) -> Option<Point> {
        match *self {
            Self::Rows => {
                let last = strip_end(grid.row_len(target[0]), target);
                let row = grid.rows().partition_point(|row| row.len() as i64 > last) as i64;
                if row <= target[0] { Some([row, grid.row_len(row)]) } else { None }
            }
            Self::Diagonals { reached, .. } => self.after(reached, grid, target),
        }
    }

    /// The same, given that all states before `known` have a value.
    #[inline]
    pub(super) fn after(&mut self, known: Point, grid: &Grid, target: Point) -> Option<Point> {
        match self {
            Self::Rows if known[1] < strip_end(known[1], target) => Some([known[0], known[1] + 1]),
            Self::Rows => self.first_missing(grid, target),
            Self::Diagonals { .. } if grid.get(target).is_some() => None,
            Self::Diagonals { weights, reached } => {
                while grid.get(*reached).is_some() {
                    *reached = next_on_diagonals(WEIGHTS[*weights], *reached);
                }
                Some(*reached)
            }
        }
    }
}

/// The last column of the strip that holds `column`.
#[inline]
fn strip_end(column: i64, target: Point) -> i64 {
    (column | (STRIP_WIDTH - 1)).min(target[1])
}

#[inline]
fn next_on_diagonals([of_a, of_b]: Point, [a, b]: Point) -> Point {
    // The weights have no common factor, so no state of the same sum lies in between.
    if b >= of_a {
        return [a + of_b, b - of_a];
    }
    let first_with_sum = |sum: i64| {
        let a = (0..of_b).find(|a| of_a * a <= sum && (sum - of_a * a) % of_b == 0)?;
        Some([a, (sum - of_a * a) / of_b])
    };
    (of_a * a + of_b * b + 1..).find_map(first_with_sum).expect("every large sum has a state")
}
