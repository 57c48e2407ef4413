//! Regions that never change, so that all workers can read one copy.
//!
//! The large values of a case, and its large parameters, each become such a region, and every heap
//! that needs one puts it in a slot. A region's indices name its slot, so it fits no other.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use foldhash::fast::RandomState;
use parking_lot::Mutex;
use perfectplay_search::{
    Budget, Fuel, Lease, Reservation, SHELF_ENTRY_BYTES, Shelf, Shelved, Stop,
};

use super::import::{Importer, refuse_deep};
use super::{FROZEN, Heap, Object, PLACE_BITS, Region, SLOTS, Value};
use crate::{Data, Fallible};

/// A large value with at most so many large parts, and few bytes beside them, is likely to be new in
/// each case, around parts that are not. So it is copied, and only its parts are shared.
const FEW_PARTS: usize = 8;
const FEW_BYTES: usize = 4 << 10;
/// The most that is copied for one case or parameter.
const MOST_COPIED_BYTES: usize = 64 << 10;
/// Each time so much has been frozen, the regions whose data nobody has any more are dropped.
const BYTES_BETWEEN_CLEARINGS: usize = 1 << 20;

#[derive(Debug)]
pub(crate) struct Frozen {
    pub(super) region: Region,
    /// What its large values have been exported as.
    exports: Mutex<HashMap<Value, Data, RandomState>>,
}

impl Frozen {
    pub(super) fn new(region: Region) -> Arc<Self> {
        Arc::new(Self { region, exports: Mutex::default() })
    }
}

/// The regions of large values, by their content and their slot.
pub struct SharedValues {
    shelf: Arc<Shelf<(Data, usize), LazyRegion>>,
    bytes_since_clearing: AtomicUsize,
}

#[derive(Default)]
struct LazyRegion {
    made: OnceLock<MadeRegion>,
    /// Its maker's lock. It holds the size once that is known, so that one count refuses all cases.
    making: Mutex<usize>,
}

struct MadeRegion {
    frozen: Arc<Frozen>,
    root: Value,
    memory: Reservation,
    packed_bytes: usize,
}

/// A region in a slot of one heap.
#[derive(Clone)]
pub(super) struct Attached {
    slot: usize,
    data: Data,
    root: Value,
    _in_use: (Arc<Shelved<LazyRegion>>, Lease),
}

impl SharedValues {
    /// None yet.
    pub fn new(budget: &Arc<Budget>) -> Arc<Self> {
        Arc::new(Self { shelf: Shelf::new(budget), bytes_since_clearing: 0.into() })
    }

    /// Makes the region, unless another worker does.
    fn make<'r>(
        &self,
        lazy: &'r LazyRegion,
        data: &Data,
        slot: usize,
        fuel: &Fuel,
    ) -> Fallible<&'r MadeRegion> {
        let mut known_bytes = fuel.allowance().lock(&lazy.making)?;
        if let Some(made) = lazy.made.get() {
            return Ok(made);
        }
        Lease::new(fuel.allowance()).pin(*known_bytes)?;
        let mut import = Importer::default();
        import.count(data, fuel)?;
        let Importer { cells, texts, characters, packed_bytes, .. } = import;
        // A case keeps two copies of the data alive: its own, and the shelf's key from an earlier request.
        let packed_bytes = 2 * packed_bytes;
        // Each string has an allocation, and so has the region's entry on the shelf.
        let bytes = cells * size_of::<Value>()
            + texts * (size_of::<Object>() + 16)
            + characters * size_of::<char>()
            + SHELF_ENTRY_BYTES;
        *known_bytes = bytes + packed_bytes;
        Lease::new(fuel.allowance()).pin(*known_bytes)?;
        if self.bytes_since_clearing.fetch_add(bytes, Relaxed) + bytes > BYTES_BETWEEN_CLEARINGS {
            self.bytes_since_clearing.store(0, Relaxed);
            self.shelf.drop_idle(|(data, _), _| data.is_alone());
        }
        if import.has_rare {
            let mut heap = Heap::new(None, fuel.allowance());
            let mut roots = vec![heap.unpack_data(data, &mut None)?];
            let (frozen, bytes) = heap.freeze(&mut roots, slot)?;
            let memory = fuel.allowance().reserve(bytes + SHELF_ENTRY_BYTES)?;
            return Ok(lazy.made.get_or_init(|| MadeRegion {
                frozen,
                root: roots[0],
                memory,
                packed_bytes,
            }));
        }
        let memory = fuel.allowance().reserve(bytes)?;
        let mut region =
            Region { cells: Vec::with_capacity(cells), objects: Vec::with_capacity(texts) };
        let root = import.make(data, &mut region, FROZEN | (slot as u32) << PLACE_BITS);
        Ok(lazy.made.get_or_init(|| MadeRegion {
            frozen: Frozen::new(region),
            root,
            memory,
            packed_bytes,
        }))
    }
}

impl Heap {
    /// As [`Heap::import`], but large parts are shared. They stay valid until they are detached.
    #[inline]
    pub(crate) fn import_shared(&mut self, data: &Data, shared: &SharedValues) -> Fallible<Value> {
        if data.large_parts().is_empty() {
            return self.import(data);
        }
        refuse_deep(data)?;

        let mut import = Importer::default();
        let mut parts = parts_to_share(data);
        // The slots may run out, and what gets none is copied.
        parts.sort_by_key(|part| Reverse(part.size()));
        for part in parts {
            import.large.extend(self.attach(part, shared)?.map(|root| (part, Some(root))));
        }
        self.finish_import(import, data)
    }

    /// The value of `data` in its region, unless no slot is free or large enough.
    fn attach(&mut self, data: &Data, shared: &SharedValues) -> Fallible<Option<Value>> {
        if let Some(known) = self.attached.iter().find(|known| known.data == *data) {
            return Ok(Some(known.root));
        }
        // The first choice goes by size, so that a small value seldom takes the slot of a huge one.
        let mut slots = (0..SLOTS).map(|step| (2 * data.size().ilog2() as usize + step) % SLOTS);
        let free = slots.find(|&slot| self.slots[slot].is_none());
        let Some(slot) = free.filter(|_| data.size() >> PLACE_BITS == 0) else { return Ok(None) };
        let fuel = &self.meter.fuel;
        let lazy =
            shared.shelf.get_or((data.clone(), slot), || Ok::<_, Stop>(LazyRegion::default()))?;
        let made = lazy.made.get().map_or_else(|| shared.make(&lazy, data, slot, fuel), Ok)?;
        let (root, mut pin) = (made.root, Lease::new(fuel.allowance()));
        pin.pin(made.memory.bytes() + made.packed_bytes)?;
        self.slots[slot] = Some(Arc::clone(&made.frozen));
        self.attached.push(Attached { slot, data: data.clone(), root, _in_use: (lazy, pin) });
        Ok(Some(root))
    }

    /// How many regions are attached.
    pub(crate) fn attached_count(&self) -> usize {
        self.attached.len()
    }

    /// Frees the slots of all regions but the first `kept`. No live value may lie in them, unless a
    /// cache may have handed it out: then they all stay.
    pub(crate) fn detach_after(&mut self, kept: usize) {
        if self.memo.is_of_case {
            return;
        }
        for attached in self.attached.drain(kept..) {
            self.slots[attached.slot] = None;
        }
    }

    pub(super) fn frozen_export(&self, slot: usize, value: Value) -> Option<Data> {
        match self.attached.iter().find(|attached| attached.root == value) {
            Some(attached) => Some(attached.data.clone()),
            None => self.slots[slot].as_ref()?.exports.lock().get(&value).cloned(),
        }
    }

    pub(super) fn remember_frozen(&self, slot: usize, value: Value, data: Data) {
        self.slots[slot].as_ref().expect("the value lies there").exports.lock().insert(value, data);
    }
}

fn parts_to_share(data: &Data) -> Vec<&Data> {
    let (mut unseen, mut parts, mut copied) = (Vec::from_iter(data.large_parts()), Vec::new(), 0);
    while let Some(part) = unseen.pop() {
        if (1..=FEW_PARTS).contains(&part.large_items().len()) && part.own_bytes() <= FEW_BYTES {
            unseen.extend(part.large_items());
            copied += part.own_bytes();
        } else {
            parts.push(part);
        }
        // Stopping halfway would leave wrappers of one value, and each would hold a copy of it.
        if copied > MOST_COPIED_BYTES {
            return Vec::from_iter(data.large_parts());
        }
    }
    parts
}
