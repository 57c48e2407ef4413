//! The moves of one `yield`.

use super::linear::Linear;

/// The moves of one `yield`: one for each round of its loop in which all conditions hold.
#[derive(Debug)]
pub(super) struct Family {
    /// Each is at least zero when it holds.
    pub(super) conditions: Vec<Linear>,
    pub(super) most_rounds: i64,
    /// The states that a move leaves. Nothing if the rules fail here instead.
    pub(super) parts: Option<Vec<[Linear; 2]>>,
}

impl Family {
    pub(super) fn formulas(&self) -> impl Iterator<Item = &Linear> {
        self.conditions.iter().chain(self.parts.iter().flatten().flatten())
    }

    /// The first and the last round in which the conditions hold.
    #[inline(always)]
    pub(super) fn rounds(&self, slots: &[i64]) -> Option<(i64, i64)> {
        let (mut first, mut last) = (0, self.most_rounds - 1);
        for condition in &self.conditions {
            let at_start = condition.evaluate(slots);
            match condition.per_round() {
                0 if at_start < 0 => return None,
                0 => {}
                -1 => last = last.min(at_start),
                -2 => last = last.min(at_start >> 1),
                fall @ ..0 => last = last.min(at_start.div_euclid(-fall)),
                rise => first = first.max(-at_start.div_euclid(rise)),
            }
        }
        if first <= last { Some((first, last)) } else { None }
    }
}
