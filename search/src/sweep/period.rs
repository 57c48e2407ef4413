//! Periods that are proved. One that is only observed never gets here.

use crate::Reach;

use crate::for_each_repeating_end;

/// From `preperiod` on, every heap has the value of the heap that is `period` larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Period {
    /// The first heap that repeats.
    pub preperiod: usize,
    /// The length.
    pub period: usize,
}

impl Period {
    /// The least period and preperiod, if `values` repeat for long enough to prove them.
    pub(super) fn proved_by(values: &[u32], reach: Reach) -> Option<Self> {
        let from_end = |index: usize| values[values.len() - 1 - index];
        let mut proved = None;
        for_each_repeating_end(values.len(), from_end, |len, period| {
            let (preperiod, checked) = (values.len() - len, values.len() - period);
            if checked as u64 >= reach.repeats_needed(preperiod as u64, period as u64) {
                proved = Some(Self { preperiod, period });
            }
        });
        proved
    }

    /// The first heap that the period gives the same value as `heap`, which is past the preperiod.
    #[inline]
    pub(super) fn first_like(self, heap: i64) -> usize {
        self.preperiod + ((heap as u64 - self.preperiod as u64) % self.period as u64) as usize
    }
}
