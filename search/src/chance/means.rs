//! The means that all searches of one game share.

use std::sync::OnceLock;

use dashmap::DashMap;
use foldhash::fast::RandomState;

use crate::values::TableView;
use crate::{Fraction, Stop, fraction_bytes};

const SHARDS: usize = 16;
/// A slot in a map that has just doubled, and the allocations of a key and a value.
const ENTRY_BYTES: usize = 25 * 16 / 7 + 32;

/// Only finished values go in, and racing workers store equal ones.
#[derive(Default)]
pub(crate) struct Means(OnceLock<DashMap<Box<[u8]>, Box<Fraction>, RandomState>>);

impl Means {
    pub(super) fn has(&self, key: &[u8]) -> bool {
        self.0.get().is_some_and(|map| map.contains_key(key))
    }

    pub(super) fn get(&self, key: &[u8], table: &mut TableView) -> Option<Fraction> {
        let mean = Fraction::clone(&*self.0.get()?.get(key)?);
        table.count_hits(1);
        Some(mean)
    }

    pub(super) fn insert(
        &self,
        key: &[u8],
        mean: Fraction,
        table: &mut TableView,
    ) -> Result<(), Stop> {
        if !self.has(key) {
            let empty = if self.0.get().is_none() { SHARDS * 256 } else { 0 };
            table.pay(empty + ENTRY_BYTES + key.len() + fraction_bytes(&mean))?;
            table.count_search(true);
            let new = || DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS);
            self.0.get_or_init(new).insert(key.into(), Box::new(mean));
        }
        Ok(())
    }
}
