//! One search's copy of the entries that it has used last. It fits a core's cache, which a large
//! table does not, and it takes no lock.

use super::keys::ShortKey;

const INDEX_BITS: u32 = 13;
/// An entry with this value is empty.
const NO_VALUE: i64 = i64::MIN;

pub(super) struct RecentKeys(Box<[(ShortKey, i64)]>);

impl RecentKeys {
    pub(super) const BYTES: usize = size_of::<(ShortKey, i64)>() << INDEX_BITS;

    pub(super) fn new() -> Self {
        Self(vec![((0, 0), NO_VALUE); 1 << INDEX_BITS].into())
    }

    #[inline]
    pub(super) fn get(&self, key: ShortKey) -> Option<i64> {
        let (known, value) = self.0[index_of(key)];
        if known == key && value != NO_VALUE { Some(value) } else { None }
    }

    #[inline]
    pub(super) fn insert(&mut self, key: ShortKey, value: i64) {
        self.0[index_of(key)] = (key, value);
    }
}

/// Keys that collide only cost a look-up in the table, so the hash needs no secret seed.
#[inline]
fn index_of((low, high): ShortKey) -> usize {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (low ^ low >> 29).wrapping_mul(ODD) ^ high;
    (mixed.wrapping_mul(ODD) >> (u64::BITS - INDEX_BITS)) as usize
}
