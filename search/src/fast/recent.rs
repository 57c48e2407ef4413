//! One search's copy of the Grundy values that it has used last. It fits a core's cache, which a
//! large table does not.

/// An entry is a key of up to so many bytes, and one more than its value in the last two.
const LONGEST_KEY: usize = 14;
const KEY_BITS: usize = 8 * LONGEST_KEY;
const ENTRIES: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Recent(Option<Box<[u128; ENTRIES]>>);

/// Keys that collide only cost a look-up in the table, so the hash needs no secret seed.
#[inline(always)]
fn place_of(head: u128) -> usize {
    let (low, high) = (head as u64, (head >> 64) as u64);
    let product =
        u128::from(low ^ 0x9e37_79b9_7f4a_7c15) * u128::from(high ^ 0xd6e8_feb8_6659_fd93);
    ((product as u64 ^ (product >> 64) as u64) >> (64 - ENTRIES.ilog2())) as usize
}

impl Recent {
    pub(super) fn bytes(&self) -> usize {
        self.0.as_deref().map_or(0, size_of_val)
    }

    /// Takes its memory, once a search has made enough `lookups` to be worth that.
    pub(super) fn grow_for(&mut self, lookups: u64, ceiling: usize) {
        if self.0.is_none()
            && lookups > ENTRIES as u64
            && ceiling / 64 >= size_of::<[u128; ENTRIES]>()
        {
            self.0 = vec![0; ENTRIES].try_into().ok();
        }
    }

    /// The key comes with its first 16 bytes.
    #[inline(always)]
    pub(super) fn get(&self, (key, head): (&[u8], u128)) -> Option<u32> {
        let entry = self.0.as_ref()?[place_of(head)];
        let is_same = key.len() <= LONGEST_KEY && (entry ^ head) << (128 - KEY_BITS) == 0;
        if is_same { ((entry >> KEY_BITS) as u32).checked_sub(1) } else { None }
    }

    #[inline(always)]
    pub(super) fn insert(&mut self, (key, head): (&[u8], u128), value: u32) {
        if let Some(entries) =
            self.0.as_mut().filter(|_| key.len() <= LONGEST_KEY && value < u16::MAX.into())
        {
            entries[place_of(head)] = head | u128::from(value + 1) << KEY_BITS;
        }
    }
}
