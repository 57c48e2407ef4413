//! Draws single integers. Their styles matter in loops, which read lists, edges or queries by hand.

use perfectplay_rules::Request;

use super::Draws;
use super::earlier::left_neighbour;
use crate::rules::problem::generate::scale::Site;
use crate::rules::problem::generate::window::{Spread, Window};

#[derive(Clone, Copy)]
enum IntegerStyle {
    Plain,
    NearPower,
    /// Next to the integer before it.
    Neighbour,
    /// As in the last round of the loop.
    Constant,
    /// A little above that.
    Rising,
    Unused,
    /// One that has come before. After an unused one, it makes the edge of a tree.
    Used,
    /// With the integer to its left, it makes an edge that is new and no loop.
    NewPair,
    /// The same, and it is the greater of the two.
    NewRisingPair,
}

use IntegerStyle::{
    Constant, NearPower, Neighbour, NewPair, NewRisingPair, Plain, Rising, Unused, Used,
};

const STYLES: [IntegerStyle; 9] =
    [Plain, NearPower, Neighbour, Constant, Rising, Unused, Used, NewPair, NewRisingPair];
/// How far back the last round of a loop is looked for.
const LONGEST_ROUND: usize = 16;

impl Draws<'_> {
    pub(super) fn integer(&mut self, site: Site, request: &Request, whole: Window) -> i64 {
        let (size, spread) = (self.recipe.scale.of(site), self.recipe.spreads.of(site));
        let (window, reads) = (whole.within(size), &self.tape.0);
        let last = reads.iter().rev().take(LONGEST_ROUND).find(|read| Site::of(read) == site);
        let last = last.and_then(|read| read.values.first().copied());
        let left = left_neighbour(self.tape, reads.len());
        let styled = match self.recipe.styles.of(site).among(&STYLES) {
            // One value is enough to meet a bound, and a loop would repeat it.
            _ if spread == Spread::Top && last.is_none() => None,
            Plain => None,
            NearPower => Some(window.near_power(self.rng)),
            Neighbour => reads
                .last()
                .and_then(|read| read.values.last())
                .map(|before| window.nearest(before.saturating_add(self.rng.pick(&[-1, 0, 1, 1])))),
            Constant => last.map(|last| window.nearest(last)),
            Rising => Some(last.map_or(window.ends()[0], |last| {
                whole.nearest(last.saturating_add_unsigned(whole.step))
            })),
            Unused => self.earlier.used(self.tape, request).take_new(self.rng, whole, size),
            Used => {
                let used = self.earlier.used(self.tape, request);
                match &used.in_order[..] {
                    [] | [_] => used.take_new(self.rng, whole, size),
                    [others @ .., _] => Some(self.rng.pick(others)),
                }
            }
            NewPair => left.and_then(|left| self.partner(left, window, i64::MIN)),
            NewRisingPair => left.and_then(|left| self.partner(left, whole, left)),
        };
        let spread = if last.is_some() && matches!(spread, Spread::Top | Spread::High) {
            Spread::Even
        } else {
            spread
        };
        styled.unwrap_or_else(|| window.draw(self.rng, spread))
    }

    fn partner(&mut self, left: i64, window: Window, above: i64) -> Option<i64> {
        let [low, high] = window.ends();
        let window = Window::whole(window.nearest(above.max(low)), high, window.step as i64)?;
        let drawn = std::iter::repeat_with(|| window.draw(self.rng, Spread::Even));
        drawn
            .take(32)
            .find(|&value| value != left && !self.earlier.has_pair(self.tape, left, value))
    }
}
