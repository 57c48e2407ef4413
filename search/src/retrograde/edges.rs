//! The moves between listed positions, in two or three bytes each.
//!
//! Memory decides which games fit, and moves far outnumber positions. Positions that are listed one
//! after the other tend to have neighbours with near numbers, so an edge holds only a difference.

use crate::values::TableView;
use crate::{Fuel, KeyReader, Lease, Stop, write_number};

const CHUNK_BYTES: usize = 64 << 10;
const LONGEST_EDGE_BYTES: usize = 16;
const EDGE_STEPS: usize = 8;

#[derive(Clone, Copy)]
pub(super) struct Edge {
    /// The position at its other end.
    pub(super) node: u32,
    pub(super) is_again: bool,
    pub(super) cost: u64,
}

impl Edge {
    /// Appends it, after an edge to the node `last`.
    #[inline]
    fn write(self, last: u32, out: &mut Vec<u8>) {
        let step = i64::from(self.node) - i64::from(last);
        let zigzag = (step << 1 ^ step >> 63) as u64;
        write_number(out, zigzag << 2 | u64::from(self.is_again) << 1 | u64::from(self.cost != 1));
        if self.cost != 1 {
            write_number(out, self.cost);
        }
    }

    #[inline]
    fn read(last: u32, bytes: &mut KeyReader) -> Self {
        let first = bytes.number();
        let step = (first >> 3) as i64 ^ -((first >> 2 & 1) as i64);
        let cost = if first & 1 == 0 { 1 } else { bytes.number() };
        Self { node: (i64::from(last) + step) as u32, is_again: first & 2 != 0, cost }
    }
}

/// The moves of each position in turn. They lie in chunks, so that growing copies nothing.
pub(super) struct Successors {
    chunks: Vec<Vec<u8>>,
    last: u32,
    lease: Lease,
}

impl Successors {
    pub(super) fn new(lease: Lease) -> Self {
        Self { chunks: Vec::new(), last: 0, lease }
    }

    #[inline]
    pub(super) fn push(&mut self, edge: Edge) -> Result<(), Stop> {
        let is_full = |chunk: &Vec<u8>| chunk.len() + LONGEST_EDGE_BYTES > CHUNK_BYTES;
        if self.chunks.last().is_none_or(is_full) {
            // The first chunk grows as needed, since most passes are tiny.
            let capacity = self.chunks.len().min(1) * CHUNK_BYTES;
            self.lease.cover(self.chunks.len() * CHUNK_BYTES + capacity)?;
            self.chunks.push(Vec::with_capacity(capacity));
        }
        edge.write(self.last, self.chunks.last_mut().expect("there is one"));
        self.last = edge.node;
        Ok(())
    }

    /// Visits each edge as its target sees it: with its bytes in the list of that target.
    /// `counts` has the number of edges of each position, and `last` is scratch of that length.
    fn for_each_reversed(
        &self,
        counts: &[u32],
        last: &mut [u32],
        (table, fuel): (&TableView, &Fuel),
        mut visit: impl FnMut(usize, &[u8]),
    ) -> Result<(), Stop> {
        (0..).zip(&mut *last).for_each(|(node, last)| *last = node);
        let mut sources =
            (0..).zip(counts).flat_map(|(node, &count)| (0..count).map(move |_| node));
        let (mut target, mut bytes) = (0, Vec::new());
        for chunk in &self.chunks {
            fuel.count(EDGE_STEPS * chunk.len() / 2);
            table.pause_if_due(fuel)?;
            let mut unread = KeyReader(chunk);
            while !unread.0.is_empty() {
                let edge = Edge::read(target, &mut unread);
                let source = sources.next().expect("each edge has been counted");
                target = edge.node;
                bytes.clear();
                Edge { node: source, ..edge }.write(last[target as usize], &mut bytes);
                last[target as usize] = source;
                visit(target as usize, &bytes);
            }
        }
        Ok(())
    }
}

/// The moves that lead to each position.
pub(super) struct Predecessors {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    _lease: Lease,
}

impl Predecessors {
    /// A counting sort of the edges by their targets.
    pub(super) fn of(
        edges: Successors,
        counts: &[u32],
        table: &TableView,
        fuel: &Fuel,
    ) -> Result<Self, Stop> {
        let mut lease = table.lend(2 * size_of_val(counts))?;
        let (mut ends, mut last, mut total) = (vec![0_u32; counts.len()], vec![0; counts.len()], 0);
        edges.for_each_reversed(counts, &mut last, (table, fuel), |target, bytes| {
            ends[target] = ends[target].wrapping_add(bytes.len() as u32);
            total += bytes.len();
        })?;
        u32::try_from(total).map_err(|_| Stop::PastOwnBudget(1 << 32))?;
        lease.cover(2 * size_of_val(counts) + total)?;
        // Each list fills from its start, and so comes to know its end.
        ends.iter_mut().fold(0, |start, end| start + std::mem::replace(end, start));
        let mut all = vec![0; total];
        edges.for_each_reversed(counts, &mut last, (table, fuel), |target, bytes| {
            all[ends[target] as usize..][..bytes.len()].copy_from_slice(bytes);
            ends[target] += bytes.len() as u32;
        })?;
        lease.shrink_to(size_of_val(counts) + total);
        Ok(Self { bytes: all, ends, _lease: lease })
    }

    #[inline]
    pub(super) fn to(&self, node: u32) -> impl Iterator<Item = Edge> {
        let start = node.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        let (mut unread, mut last) =
            (KeyReader(&self.bytes[start as usize..self.ends[node as usize] as usize]), node);
        std::iter::from_fn(move || {
            let edge = (!unread.0.is_empty()).then(|| Edge::read(last, &mut unread))?;
            last = edge.node;
            Some(edge)
        })
    }
}
