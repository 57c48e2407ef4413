//! Draws a graph: a tree of some shape if it needs one, and then further edges of some shape.
//!
//! Unless a cycle is wanted, edges go from a lower vertex to a higher one, which closes no directed
//! cycle. Shuffled labels then hide that order.

use foldhash::HashSet;
use perfectplay_problem::Rng;
use perfectplay_rules::GraphSpec;

use super::distinct::draw_distinct;
use crate::rules::problem::generate::recipe::Style;
use crate::rules::problem::graph::{allows_both_ways, allows_loops, check_counts, must_be_forest};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tree {
    /// Only a graph that needs a tree has one.
    Random,
    Path,
    Star,
    /// A path with leaves along it.
    Caterpillar,
    /// A path with leaves at its end.
    Broom,
    /// Paths that meet in one vertex.
    Spider,
    Binary,
    /// Each parent is among the last few vertices.
    Deep,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Extra {
    Random,
    /// Between neighbouring layers. Two layers make a bipartite graph.
    Layered,
    /// Among as few vertices as can hold them.
    Dense,
    /// Between vertices that are near each other, which makes long paths and short cycles.
    Local,
    /// The first closes the path to a cycle.
    Cycle,
}

/// These come last among the styles. Their edges and labels keep their order, as subtasks often ask.
const IN_ORDER: [(Tree, Extra); 4] = [
    (Tree::Path, Extra::Cycle),
    (Tree::Star, Extra::Dense),
    (Tree::Binary, Extra::Layered),
    (Tree::Random, Extra::Local),
];

const STYLES: [(Tree, Extra); 11] = [
    (Tree::Random, Extra::Random),
    (Tree::Path, Extra::Cycle),
    (Tree::Path, Extra::Local),
    (Tree::Star, Extra::Random),
    (Tree::Caterpillar, Extra::Local),
    (Tree::Broom, Extra::Dense),
    (Tree::Spider, Extra::Layered),
    (Tree::Binary, Extra::Layered),
    (Tree::Deep, Extra::Local),
    (Tree::Random, Extra::Layered),
    (Tree::Random, Extra::Dense),
];

/// The edges without their weights, or nothing if there is no such graph.
pub(super) fn draw_edges(rng: &mut Rng, graph: &GraphSpec, style: Style) -> Option<Vec<[i64; 2]>> {
    check_counts(graph).ok()?;
    let all = Vec::from_iter(
        STYLES.map(|style| (style, false)).into_iter().chain(IN_ORDER.map(|style| (style, true))),
    );
    let ((tree, extra), is_in_order) = style.among(&all);
    // No more vertices than this can have an edge, however many the graph has.
    let count = graph.vertices.min(2 * graph.edges) as u64;
    let mut labels = Vec::from_iter(draw_distinct(rng, count, graph.vertices as u64));
    // The labels of an ascending graph decide where its edges point. Vertex 1 is often a root.
    if !(is_in_order || graph.ascending && graph.directed || rng.one_in(4)) {
        rng.shuffle(&mut labels);
    }
    let mut edges = Vec::new();
    if graph.connected || must_be_forest(graph) || tree != Tree::Random {
        edges = tree_edges(rng, tree, count);
        if !is_in_order && (tree == Tree::Random || rng.one_in(2)) {
            rng.shuffle(&mut edges);
        }
        edges.truncate(graph.edges);
    }
    add_extra_edges(rng, graph, extra, count, &mut edges);
    if !is_in_order {
        rng.shuffle(&mut edges);
    }
    let labelled = |edge: [u64; 2]| {
        let [u, v] = edge.map(|vertex| graph.first + labels[vertex as usize] as i64);
        let turns =
            if graph.ascending { u > v } else { !graph.directed && !is_in_order && rng.one_in(2) };
        if turns { [v, u] } else { [u, v] }
    };
    Some(edges.into_iter().map(labelled).collect())
}

fn tree_edges(rng: &mut Rng, tree: Tree, count: u64) -> Vec<[u64; 2]> {
    let (spine, arms) = (count.div_ceil(2), rng.draw(2..=4));
    let parent = |child: u64| match tree {
        Tree::Random => rng.draw(0..=child - 1),
        Tree::Star => 0,
        Tree::Caterpillar if child >= spine => rng.draw(0..=spine - 1),
        Tree::Broom => child.min(spine) - 1,
        Tree::Path | Tree::Caterpillar => child - 1,
        Tree::Spider => child.saturating_sub(arms + 1),
        Tree::Binary => (child - 1) / 2,
        Tree::Deep => rng.draw(child.saturating_sub(arms)..=child - 1),
    };
    (1..count).map(parent).zip(1..).map(Into::into).collect()
}

/// Adds edges between the vertices below `count`, until the graph has all.
fn add_extra_edges(
    rng: &mut Rng,
    graph: &GraphSpec,
    extra: Extra,
    count: u64,
    edges: &mut Vec<[u64; 2]>,
) {
    if edges.len() == graph.edges {
        return;
    }
    let (wanted, has_both_ways) = (graph.edges as u64, allows_both_ways(graph));
    let key = |[u, v]: [u64; 2]| if has_both_ways { [u, v] } else { [u.min(v), u.max(v)] };
    let mut seen = HashSet::from_iter(edges.iter().copied());
    let mut offer = |edge: [u64; 2]| {
        let is_allowed = edge[0] != edge[1] || allows_loops(graph);
        if edges.len() < graph.edges && is_allowed && (!graph.simple || seen.insert(key(edge))) {
            edges.push(key(edge));
        }
        edges.len() < graph.edges
    };
    let (last, degree) = (count - 1, wanted / count + 2);
    let width = rng.draw(degree..=degree.max(count / 2)).min(count.div_ceil(2));
    let (crowd, has_cycles) =
        (last.min((2 * wanted).isqrt()), extra == Extra::Random || rng.one_in(2));
    if extra == Extra::Cycle {
        offer([last, 0]);
    }
    for _ in 0..4 * wanted + 32 {
        let u = rng.draw(0..=if extra == Extra::Dense { crowd } else { last });
        let v = match extra {
            Extra::Random | Extra::Cycle => rng.draw(0..=last),
            Extra::Layered => (u / width + 1) * width + rng.draw(0..=width - 1),
            Extra::Dense => rng.draw(0..=crowd),
            Extra::Local => u + rng.draw(1..=degree),
        };
        let turns = if has_cycles { rng.one_in(2) } else { u > v };
        if v <= last && !offer(if turns { [v, u] } else { [u, v] }) {
            return;
        }
    }
    // The shape has run out of edges. Each pair has an index, in the order 0 1, 0 2, 1 2, 0 3, and
    // one for each way that it may point. As many as all edges are drawn, so enough are new.
    let ways = 1 + u64::from(has_both_ways);
    let possible = ways * (count * last / 2);
    let mut indices = Vec::from_iter(draw_distinct(rng, wanted.min(possible), possible));
    rng.shuffle(&mut indices);
    let edge_at = |&index: &u64| {
        let high = (8 * (index / ways) + 1).isqrt().div_ceil(2);
        let low = index / ways - high * (high - 1) / 2;
        if index.is_multiple_of(ways) { [low, high] } else { [high, low] }
    };
    // Only a graph that may repeat edges goes round, and only one of a single vertex needs loops.
    let mut rest = indices.iter().cycle().map(edge_at).chain(std::iter::repeat([0, 0]));
    while rest.next().is_some_and(&mut offer) {}
}
