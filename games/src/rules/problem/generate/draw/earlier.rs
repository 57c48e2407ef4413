//! What a case has read so far, for the draws that must repeat it or avoid it.

use foldhash::{HashMap, HashSet};
use perfectplay_problem::Rng;
use perfectplay_rules::Request;

use crate::rules::problem::generate::window::Window;
use crate::rules::problem::tape::Tape;

/// It is filled only when asked, since most draws never do.
#[derive(Default)]
pub(crate) struct Earlier {
    /// How many reads of the tape it has seen.
    reads: usize,
    /// Values with the same bounds are taken for things of one kind, such as vertices.
    by_bounds: HashMap<[i64; 2], Used>,
    /// Neighbours in a line, the lower first.
    pairs: HashSet<[i64; 2]>,
}

#[derive(Default)]
pub(super) struct Used {
    pub(super) in_order: Vec<i64>,
    all: HashSet<i64>,
}

fn bounds_of(request: &Request) -> Option<[i64; 2]> {
    match *request {
        Request::Integer { low, high, .. } | Request::List { low, high, .. } => Some([low, high]),
        _ => None,
    }
}

/// The integer before the read with this index, if it is in the same line.
pub(super) fn left_neighbour(tape: &Tape, index: usize) -> Option<i64> {
    let read = &tape.0[index.checked_sub(1)?];
    matches!(read.request, Request::Integer { ends_line: false, .. }).then(|| read.values[0])
}

impl Earlier {
    pub(super) fn used(&mut self, tape: &Tape, request: &Request) -> &mut Used {
        self.catch_up(tape);
        self.by_bounds.entry(bounds_of(request).unwrap_or_default()).or_default()
    }

    pub(super) fn has_pair(&mut self, tape: &Tape, a: i64, b: i64) -> bool {
        self.catch_up(tape);
        self.pairs.contains(&[a.min(b), a.max(b)])
    }

    fn catch_up(&mut self, tape: &Tape) {
        for (index, read) in tape.0.iter().enumerate().skip(self.reads) {
            let Some(bounds) = bounds_of(&read.request) else { continue };
            let used = self.by_bounds.entry(bounds).or_default();
            for &value in &read.values {
                used.add(value);
            }
            if let (Some(left), &[value]) = (left_neighbour(tape, index), &read.values[..]) {
                self.pairs.insert([left.min(value), left.max(value)]);
            }
        }
        self.reads = tape.0.len();
    }
}

impl Used {
    /// Returns whether it is new.
    fn add(&mut self, value: i64) -> bool {
        let is_new = self.all.insert(value);
        self.in_order.extend(is_new.then_some(value));
        is_new
    }

    /// Takes an unused value of `whole`: within `size` of its least, if enough are left there.
    pub(super) fn take_new(&mut self, rng: &mut Rng, whole: Window, size: u64) -> Option<i64> {
        let window = whole.within(size.max(2 * self.all.len() as u64));
        let start = rng.draw(0..=window.last());
        let random = std::iter::repeat_with(|| rng.draw(0..=window.last())).take(64);
        // With all but a few used, only a scan finds one.
        let mut indices = random.chain(start..=window.last()).chain(0..start);
        let is_full = self.all.len() as u64 > window.last();
        indices
            .by_ref()
            .take_while(|_| !is_full)
            .map(|index| window.value(index))
            .find(|&value| self.add(value))
    }
}
