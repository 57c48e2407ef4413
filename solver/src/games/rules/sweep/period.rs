//! Periods that are proved. One that is only observed never gets here.

use perfectplay_rules::Reach;

/// From `preperiod` on, every heap has the value of the heap that is `period` larger.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Period {
    pub(crate) preperiod: usize,
    pub(crate) period: usize,
}

impl Period {
    /// The least period and preperiod, if `values` repeat for long enough to prove them.
    pub(super) fn proved_by(values: &[u32], reach: Reach) -> Option<Self> {
        let from_end = |index: usize| values[values.len() - 1 - index];
        // For each suffix, the length of the longest shorter one that it also starts with. The rest
        // of its length is its least period (Knuth, Morris and Pratt).
        let mut borders = vec![0_u32; values.len()];
        let (mut border, mut proved) = (0, None);
        for index in 1..values.len() {
            while border > 0 && from_end(border) != from_end(index) {
                border = borders[border - 1] as usize;
            }
            if from_end(border) == from_end(index) {
                border += 1;
                let (preperiod, period) = (values.len() - 1 - index, index + 1 - border);
                if (preperiod + border) as u64
                    >= reach.repeats_needed(preperiod as u64, period as u64)
                {
                    proved = Some(Self { preperiod, period });
                }
            }
            borders[index] = border as u32;
        }
        proved
    }

    /// The first heap that the period gives the same value as `heap`, which is past the preperiod.
    #[inline]
    pub(super) fn first_like(self, heap: i64) -> usize {
        self.preperiod + ((heap as u64 - self.preperiod as u64) % self.period as u64) as usize
    }
}
