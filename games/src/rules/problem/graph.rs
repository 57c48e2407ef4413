//! Checks that edges make the graph that `cases` asks for, in nearly linear time.

use foldhash::{HashMap, HashMapExt};
use perfectplay_problem::text::counted;
use perfectplay_rules::GraphSpec;

/// What is wrong with a graph.
pub(super) struct Flaw {
    /// The index of the edge that is to blame, if one is.
    pub(super) edge: Option<usize>,
    pub(super) message: String,
}

pub(super) fn allows_loops(graph: &GraphSpec) -> bool {
    !(graph.simple || graph.acyclic || graph.ascending)
}

/// Whether `u v` and `v u` may both occur, as different edges.
pub(super) fn allows_both_ways(graph: &GraphSpec) -> bool {
    graph.directed && !graph.acyclic && !graph.ascending
}

pub(super) fn must_be_forest(graph: &GraphSpec) -> bool {
    graph.acyclic && !graph.directed
}

/// Says why, if no such graph has that many vertices and edges.
pub(super) fn check_counts(graph: &GraphSpec) -> Result<(), String> {
    let (n, m) = (graph.vertices as u128, graph.edges as u128);
    let most = match n {
        0 if graph.connected => return Err("a connected graph needs at least 1 vertex".to_owned()),
        0 => 0,
        1 if !allows_loops(graph) => 0,
        _ if must_be_forest(graph) => n - 1,
        _ if !graph.simple => u128::MAX,
        _ if allows_both_ways(graph) => n * (n - 1),
        _ => n * (n - 1) / 2,
    };
    let (bound, edges) = match m {
        _ if m > most => ("can have at most", most),
        _ if graph.connected && m < n - 1 => ("needs at least", n - 1),
        _ => return Ok(()),
    };
    let (vertices, edges) =
        (if n == 1 { "vertex" } else { "vertices" }, counted(edges as usize, "edge"));
    Err(format!("with {n} {vertices}, this graph {bound} {edges}, and not {m}"))
}

/// `numbers` has all edges, with their vertices in range, and [`check_counts`] has passed.
pub(super) fn check_edges(graph: &GraphSpec, numbers: &[i64]) -> Result<(), Flaw> {
    let blame = |edge: usize, cause: &str| {
        let [u, v] = [0, 1].map(|end| numbers[edge * graph.width() + end]);
        Err(Flaw { edge: Some(edge), message: format!("edge {}, `{u} {v}`, {cause}", edge + 1) })
    };
    let (count, edges) = renumbered(graph, numbers);
    let (mut pieces, mut seen) = (Pieces(Vec::from_iter(0..count)), HashMap::new());
    for (index, &[u, v]) in edges.iter().enumerate() {
        if u == v && !allows_loops(graph) {
            return blame(index, "is a loop");
        }
        if u > v && graph.ascending {
            return blame(index, "must have its lower vertex first");
        }
        let key = if graph.directed { [u, v] } else { [u.min(v), u.max(v)] };
        if graph.simple
            && let Some(earlier) = seen.insert(key, index as u32)
        {
            return blame(index, &format!("repeats edge {}", earlier + 1));
        }
        if !pieces.join(u, v) && must_be_forest(graph) {
            return blame(index, "closes a cycle");
        }
    }
    if graph.acyclic
        && graph.directed
        && let Some(index) = last_edge_of_a_cycle(count as usize, &edges)
    {
        return blame(index, "closes a cycle");
    }
    // A connected graph has enough edges to keep all its vertices when it is renumbered.
    if graph.connected
        && let Some(apart) = (0..count).find(|&vertex| pieces.root(vertex) != 0)
    {
        let (first, apart) = (graph.first, graph.first + i64::from(apart));
        let message = format!("vertex {apart} is not connected to vertex {first}");
        return Err(Flaw { edge: None, message });
    }
    Ok(())
}

/// A count of vertices, and the edges with vertices below it that keep their order. If most
/// vertices have no edge, only the others are counted, so that the input bounds the memory.
fn renumbered(graph: &GraphSpec, numbers: &[i64]) -> (u32, Vec<[u32; 2]>) {
    let edges = numbers.chunks(graph.width()).map(|edge| [edge[0], edge[1]]);
    if graph.vertices <= 2 * graph.edges + 1 {
        let edges = edges.map(|edge| edge.map(|vertex| (vertex - graph.first) as u32));
        return (graph.vertices as u32, edges.collect());
    }
    let mut used = Vec::from_iter(edges.clone().flatten());
    used.sort_unstable();
    used.dedup();
    let rank = |vertex| used.partition_point(|&other| other < vertex) as u32;
    (used.len() as u32, edges.map(|edge| edge.map(rank)).collect())
}

/// Union-find, as the parent of each vertex. The root of a piece is its lowest vertex.
struct Pieces(Vec<u32>);

impl Pieces {
    fn root(&mut self, mut vertex: u32) -> u32 {
        while self.0[vertex as usize] != vertex {
            let grandparent = self.0[self.0[vertex as usize] as usize];
            (self.0[vertex as usize], vertex) = (grandparent, grandparent);
        }
        vertex
    }

    /// Returns whether they were apart.
    fn join(&mut self, u: u32, v: u32) -> bool {
        let (u, v) = (self.root(u), self.root(v));
        self.0[u.max(v) as usize] = u.min(v);
        u != v
    }
}

/// Of some directed cycle, the edge that comes last in the input.
fn last_edge_of_a_cycle(count: usize, edges: &[[u32; 2]]) -> Option<usize> {
    // The unexplored edges from each vertex, as linked lists.
    let (mut heads, mut links) = (vec![None; count], Vec::with_capacity(edges.len()));
    for (index, &[from, _]) in (0_u32..).zip(edges) {
        links.push(heads[from as usize].replace(index));
    }
    // A depth-first search. For each vertex on its path, `depths` has the edges before it.
    let (mut path, mut depths) = (Vec::new(), vec![None; count]);
    for mut vertex in 0..count {
        loop {
            depths[vertex] = Some(path.len() as u32);
            if let Some(edge) = heads[vertex].map(|edge| edge as usize) {
                (heads[vertex], vertex) = (links[edge], edges[edge][1] as usize);
                path.push(edge);
                if let Some(depth) = depths[vertex] {
                    return path[depth as usize..].iter().copied().max();
                }
            } else {
                depths[vertex] = None;
                let Some(edge) = path.pop() else { break };
                vertex = edges[edge][0] as usize;
            }
        }
    }
    None
}
