//! Smaller graphs and grids, which stay graphs and grids: without some vertices, edges, rows or columns.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use perfectplay_problem::shrinking::parts;
use perfectplay_rules::{GraphSpec, Request};

use crate::rules::problem::tape::{Tape, TapedRead};

/// Each costs a run of the program for every part of it.
const MOST_STRUCTURES: usize = 8;
const MOST_EDGES: usize = 32;

#[derive(Clone)]
enum Cut {
    /// Each of these vertices becomes one with a neighbour, so that a tree stays a tree.
    Merge(Range<usize>),
    /// These vertices go, and their edges with them.
    Vertices(Range<usize>),
    /// The ends of this edge become one vertex, with the label of the first or second.
    Contract(usize, usize),
    Edges(Range<usize>),
    Rows(Range<usize>),
    Columns(Range<usize>),
}

pub(super) fn smaller_structures(tape: Rc<Tape>) -> impl Iterator<Item = Tape> {
    let cuts_of = |read: &TapedRead| -> Vec<Cut> {
        match read.request {
            Request::Graph(GraphSpec { vertices, edges, .. }) if vertices <= 1 << 24 => {
                let contractions = (0..edges.min(MOST_EDGES))
                    .flat_map(|edge| [0, 1].map(|end| Cut::Contract(edge, end)));
                let of_vertices = parts(vertices)
                    .flat_map(|part| [Cut::Merge(part.clone()), Cut::Vertices(part)]);
                of_vertices.chain(parts(edges).map(Cut::Edges)).chain(contractions).collect()
            }
            Request::Grid { rows, columns, .. } => {
                parts(rows).map(Cut::Rows).chain(parts(columns).map(Cut::Columns)).collect()
            }
            _ => Vec::new(),
        }
    };
    let all = tape
        .0
        .iter()
        .map(cuts_of)
        .enumerate()
        .filter(|(_, cuts)| !cuts.is_empty())
        .take(MOST_STRUCTURES);
    let cuts =
        Vec::from_iter(all.flat_map(|(index, cuts)| cuts.into_iter().map(move |cut| (index, cut))));
    cuts.into_iter().flat_map(move |(index, cut)| {
        let mut smaller = Tape::clone(&tape);
        let sizes = match tape.0[index].request {
            Request::Graph(graph) => cut_graph(&mut smaller, index, graph, cut),
            _ => cut_grid(&mut smaller.0[index], cut),
        };
        with_sizes(smaller, index, sizes)
    })
}

/// Nothing says which earlier integers are the two sizes of a structure. They have their old values,
/// so the nearest such ones are changed: in either order, since the two may be equal.
fn with_sizes(tape: Tape, index: usize, [first, second]: [[usize; 2]; 2]) -> Vec<Tape> {
    let changed = |order: [[usize; 2]; 2]| {
        let (mut changed, mut taken) = (tape.clone(), None);
        for [old, new] in order {
            let holds_old = |&place: &usize| {
                Some(place) != taken
                    && matches!(tape.0[place].request, Request::Integer { .. })
                    && tape.0[place].values == [old as i64]
            };
            taken = (index.saturating_sub(64)..index).rev().find(holds_old);
            taken.into_iter().for_each(|place| changed.0[place].values[0] = new as i64);
        }
        changed
    };
    // With only its first size read, as a tree has, the second must not claim some other number.
    vec![changed([first, [usize::MAX; 2]]), changed([second, first]), changed([first, second])]
}

/// Returns the old and the new number of rows, and of columns.
fn cut_grid(read: &mut TapedRead, cut: Cut) -> [[usize; 2]; 2] {
    let Request::Grid { rows, columns, .. } = &mut read.request else { return [[0; 2]; 2] };
    let (old_rows, old_columns) = (*rows, *columns);
    let (lost_rows, lost_columns) = match cut {
        Cut::Rows(part) => (part, 0..0),
        Cut::Columns(part) => (0..0, part),
        _ => (0..0, 0..0),
    };
    (*rows, *columns) = (old_rows - lost_rows.len(), old_columns - lost_columns.len());
    let mut cells = (0..).map(|cell| {
        lost_rows.contains(&(cell / old_columns)) || lost_columns.contains(&(cell % old_columns))
    });
    read.values.retain(|_| cells.next() == Some(false));
    [[old_rows, *rows], [old_columns, *columns]]
}

/// Returns the old and the new number of vertices, and of edges.
fn cut_graph(tape: &mut Tape, index: usize, graph: GraphSpec, cut: Cut) -> [[usize; 2]; 2] {
    let mut edges = Vec::from_iter(tape.0[index].values.chunks(graph.width()).map(<[i64]>::to_vec));
    let ends = |edge: &[i64]| [0, 1].map(|end| (edge[end] - graph.first) as usize);
    // The vertex that takes the place of each, if any does.
    let mut heirs = Vec::from_iter((0..graph.vertices).map(Some));
    match cut {
        Cut::Edges(part) => drop(edges.drain(part)),
        Cut::Contract(edge, end) => {
            heirs[ends(&edges[edge])[1 - end]] = Some(ends(&edges[edge])[end])
        }
        Cut::Vertices(part) => heirs[part].fill(None),
        Cut::Merge(part) => {
            let mut neighbours = vec![Vec::new(); graph.vertices];
            for [u, v] in edges.iter().map(|edge| ends(edge)) {
                neighbours[u].push(v);
                neighbours[v].push(u);
            }
            heirs[part.clone()].fill(None);
            let mut pending = Vec::from_iter((0..part.start).chain(part.end..graph.vertices));
            while let Some(vertex) = pending.pop() {
                for &next in &neighbours[vertex] {
                    if heirs[next].is_none() {
                        heirs[next] = heirs[vertex];
                        pending.push(next);
                    }
                }
            }
        }
        Cut::Rows(_) | Cut::Columns(_) => {}
    }
    let kept = Vec::from_iter((0..graph.vertices).filter(|&vertex| heirs[vertex] == Some(vertex)));
    let label = |old: i64| {
        Some(graph.first + kept.binary_search(&heirs[(old - graph.first) as usize]?).ok()? as i64)
    };

    let mut seen = HashSet::new();
    edges.retain_mut(|edge| {
        let (Some(u), Some(v)) = (label(edge[0]), label(edge[1])) else { return false };
        let (was_loop, sorted) = (edge[0] == edge[1], [u.min(v), u.max(v)]);
        edge[..2].copy_from_slice(&if graph.ascending { sorted } else { [u, v] });
        (u != v || was_loop)
            && (!graph.simple
                || seen.insert(if graph.directed && !graph.ascending { [u, v] } else { sorted }))
    });
    // The reads around it may name vertices too, or have a value for each.
    let is_this_graph = |read: &TapedRead| read.caller == tape.0[index].caller;
    let start =
        (0..index).rfind(|&place| is_this_graph(&tape.0[place])).map_or(0, |place| place + 1);
    let end = (index + 1..tape.0.len())
        .find(|&place| is_this_graph(&tape.0[place]))
        .unwrap_or(tape.0.len());
    for (place, read) in tape.0.iter_mut().enumerate().take(end).skip(start) {
        if let Request::Integer { low, high, .. } | Request::List { low, high, .. } = read.request
            && (low, high) == (graph.first, graph.last())
            && (place > index || read.values != [graph.vertices as i64])
        {
            read.values
                .iter_mut()
                .for_each(|vertex| *vertex = label(*vertex).unwrap_or(graph.first));
        }
        if matches!(read.request, Request::List { .. } | Request::Word { .. })
            && read.values.len() == graph.vertices
        {
            read.values = kept.iter().map(|&vertex| read.values[vertex]).collect();
        }
    }
    tape.0[index].values = edges.concat();
    [[graph.vertices, kept.len()], [graph.edges, edges.len()]]
}
