//! What `read_graph` and `read_tree` ask for.

use crate::heap::{Heap, Value};
use crate::{Fallible, Fault, Items};

/// The arguments of `read_graph`. There may be no such graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GraphSpec {
    /// How many vertices it has.
    pub vertices: usize,
    /// How many edges it has.
    pub edges: usize,
    /// The number of the first vertex. That of the last fits 64 bits too.
    pub first: i64,
    /// Whether `u v` and `v u` are different edges.
    pub directed: bool,
    /// No cycle, and so no loop.
    pub acyclic: bool,
    /// In one piece, if directions are ignored.
    pub connected: bool,
    /// No loop and no repeated edge.
    pub simple: bool,
    /// Each edge has its lower vertex first, and so is no loop.
    pub ascending: bool,
    /// The least and the greatest weight, if edges have one.
    pub weights: Option<(i64, i64)>,
}

impl GraphSpec {
    pub(super) fn new(heap: &Heap, arguments: [Value; 9]) -> Fallible<Self> {
        let [n, m, first, flags @ .., weights] = arguments;
        let [directed, acyclic, connected, simple, ascending] =
            flags.map(|flag| heap.is_true(flag));
        let (n, m, first) = (n.integer()?.max(0), m.integer()?.max(0), first.integer()?);
        if first.checked_add(n - 1).is_none() {
            return Err(Fault::new("the number of the last vertex must fit 64 bits"));
        }
        let weights = match heap.as_items(weights) {
            Some(&[low, high]) => Some((low.integer()?, high.integer()?)),
            _ if weights == Value::None => None,
            _ => return Err(Fault::new("`weights` must be a pair `(low, high)`, or `None`")),
        };
        let (vertices, edges) = (n as usize, m as usize);
        Ok(Self {
            vertices,
            edges,
            first,
            directed,
            acyclic,
            connected,
            simple,
            ascending,
            weights,
        })
    }

    /// The number of the last vertex.
    pub fn last(&self) -> i64 {
        self.first + (self.vertices as i64 - 1)
    }

    /// How many numbers an edge has.
    pub fn width(&self) -> usize {
        2 + usize::from(self.weights.is_some())
    }

    /// A list with a tuple for each edge.
    pub(super) fn import(&self, heap: &mut Heap, numbers: &Items) -> Fallible<Value> {
        let (count, mut unread) = (numbers.len() / self.width(), numbers.unpacker());
        let (mut edges, mut edge) = (heap.buffer(count)?, vec![Value::None; self.width()]);
        for _ in 0..count {
            for number in &mut edge {
                *number = heap.import(&unread.data())?;
            }
            edges.push(heap.new_tuple(&edge)?);
        }
        heap.new_list(edges)
    }
}
