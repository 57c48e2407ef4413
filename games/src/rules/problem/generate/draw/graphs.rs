//! Draws a graph: a random tree if it must be connected or a forest, and then random edges.
//!
//! Edges are drawn from a lower vertex to a higher one, which closes no directed cycle. Shuffled
//! labels then hide that order.

use std::collections::HashSet;

use perfectplay_problem::Rng;
use perfectplay_rules::GraphSpec;

use super::distinct::draw_distinct;
use crate::rules::problem::graph::{allows_both_ways, allows_loops, check_counts, must_be_forest};

/// The edges without their weights, or nothing if there is no such graph.
pub(super) fn draw_edges(rng: &mut Rng, graph: &GraphSpec) -> Option<Vec<[i64; 2]>> {
    check_counts(graph).ok()?;
    // No more vertices than this can have an edge, however many the graph has.
    let count = graph.vertices.min(2 * graph.edges) as u64;
    let mut labels = Vec::from_iter(draw_distinct(rng, count, graph.vertices as u64));
    rng.shuffle(&mut labels);
    let mut edges = unlabelled(rng, graph, count);
    rng.shuffle(&mut edges);
    let labelled = |edge: [u64; 2]| {
        let [u, v] = edge.map(|vertex| graph.first + labels[vertex as usize] as i64);
        let turns = if graph.ascending { u > v } else { !graph.directed && rng.draw(0..=1) == 0 };
        if turns { [v, u] } else { [u, v] }
    };
    Some(edges.into_iter().map(labelled).collect())
}

/// Edges between the vertices below `count`.
fn unlabelled(rng: &mut Rng, graph: &GraphSpec, count: u64) -> Vec<[u64; 2]> {
    // Each possible edge that is no loop has an index. The pairs come in the order 0 1, 0 2, 1 2,
    // 0 3, and each has one index for each way that it may point.
    let ways = 1 + u64::from(allows_both_ways(graph));
    let pairs_below = |vertex: u64| vertex * vertex.saturating_sub(1) / 2;
    let edge_at = |index: u64| {
        let high = (8 * (index / ways) + 1).isqrt().div_ceil(2);
        let low = index / ways - pairs_below(high);
        if index.is_multiple_of(ways) { [low, high] } else { [high, low] }
    };
    let (possible, mut indices) = (ways * pairs_below(count), Vec::new());
    if graph.connected || must_be_forest(graph) {
        indices.extend(
            (1..count).map(|child| ways * pairs_below(child) + rng.draw(0..=ways * child - 1)),
        );
        rng.shuffle(&mut indices);
    }
    if graph.simple && indices.len() < graph.edges {
        // As many as all edges are drawn, so enough remain without those of the tree.
        let tree = HashSet::<u64>::from_iter(indices.iter().copied());
        let others = draw_distinct(rng, graph.edges as u64, possible);
        indices.extend(others.filter(|index| !tree.contains(index)));
        rng.shuffle(&mut indices[tree.len()..]);
    }
    let mut edges = Vec::from_iter(indices.into_iter().map(edge_at));
    let loops = if allows_loops(graph) { count } else { 0 };
    edges.resize_with(graph.edges, || match rng.draw(0..=loops + possible - 1) {
        vertex if vertex < loops => [vertex; 2],
        index => edge_at(index - loops),
    });
    edges
}
