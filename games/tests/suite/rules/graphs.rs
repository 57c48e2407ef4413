//! `read_tree` and `read_graph`.

use perfectplay_problem::{Problem, Rng};

use super::read;
use super::reading::shown;
use super::structures::{check, check_draws, check_layout, check_mistake, reading, unreached};

const FLAGS: [&str; 5] = ["directed", "acyclic", "connected", "simple", "ascending"];

/// Each setting of the [`FLAGS`], and the keywords that say it.
fn settings() -> impl Iterator<Item = ([bool; 5], String)> {
    (0..32).map(|bits| {
        let flags = [0, 1, 2, 3, 4].map(|bit| bits >> bit & 1 == 1);
        let keywords =
            FLAGS.iter().zip(flags).map(|(name, flag)| format!("{name}={}", u8::from(flag)));
        (flags, Vec::from_iter(keywords).join(", "))
    })
}

fn graph(keywords: &str) -> String {
    format!("read_graph(read(0, 10**18), readln(0, 10**18), {keywords})")
}

#[test]
fn a_tree_is_a_list_of_edges() {
    check(
        "read_tree(readln(0, 9)) + [0]",
        &[
            ("1", "(0,)"),
            ("3\n2 1\n2 3", "((2, 1), (2, 3), 0)"),
            ("3\n1 2\n2 4", "invalid: a:3:3: expected an integer from 1 to 3, found 4"),
            ("3\n1 2\n2 2", "invalid: a:3:1: edge 2, `2 2`, is a loop"),
            ("3\n1 2\n2 1", "invalid: a:3:1: edge 2, `2 1`, repeats edge 1"),
            ("5\n1 2\n2 3\n3 1\n4 5", "invalid: a:4:1: edge 3, `3 1`, closes a cycle"),
            ("0", "invalid: a:1:2: a connected graph needs at least 1 vertex"),
        ],
    );
    check(
        "read_tree(2, first=0, ascending=True, weights=(-1, 5))",
        &[
            ("0 1 -1", "((0, 1, -1),)"),
            ("1 0 5", "invalid: a:1:1: edge 1, `1 0`, must have its lower vertex first"),
            ("0 1 6", "invalid: a:1:5: expected an integer from -1 to 5, found 6"),
        ],
    );
    check_mistake("read_tree(2, weights=5)", "`weights` must be a pair");
    check_mistake("read_tree(3, first=2**62 - 1 + 2**62)", "must fit 64 bits");
    let warnings = unreached("read_tree(2, weights=(0, 9))", "1 2 0");
    assert!(warnings.len() == 1 && warnings[0].ends_with("the greatest weight is 0"));
}

#[test]
fn a_flaw_of_a_graph_is_named_and_costs_only_its_case() {
    check(
        &graph("connected=True"),
        &[
            ("4 3\n1 2\n2 4\n4 1", "invalid: a:2:1: vertex 3 is not connected to vertex 1"),
            (
                "4 1\n1 2",
                "invalid: a:1:4: with 4 vertices, this graph needs at least 3 edges, and not 1",
            ),
            (
                "2 2\n1 2\n2 1",
                "invalid: a:1:4: with 2 vertices, this graph can have at most 1 edge, and not 2",
            ),
        ],
    );
    let error = "invalid: a:5:1: edge 4, `3 4`, closes a cycle";
    check(&graph("directed=True, acyclic=True"), &[("5 5\n1 2\n4 2\n2 3\n3 4\n4 5", error)]);
    let rules = reading("while not at_end(): yield read_tree(2)");
    assert_eq!(shown(&rules, "1 1\n1 2\n")[1..], ["((1, 2),)"]);
}

/// The definitions, by transitive closure.
fn is_legal(n: usize, edges: &[[usize; 2]], flags: [bool; 5]) -> bool {
    let [directed, acyclic, connected, simple, ascending] = flags;
    let reaches = |from: usize, to: usize, skipped: Option<usize>, directed: bool| {
        let mut reached = 1 << from;
        for (index, &[u, v]) in (0..n).flat_map(|_| edges.iter().enumerate()) {
            if Some(index) != skipped {
                reached |= (reached >> u & 1) << v;
                reached |= (reached >> v & u8::from(!directed)) << u;
            }
        }
        reached >> to & 1 == 1
    };
    let is_allowed = |(index, &[u, v]): (usize, &[usize; 2])| {
        let repeats =
            edges[..index].contains(&[u, v]) || (!directed && edges[..index].contains(&[v, u]));
        let flaws = [
            simple && (u == v || repeats),
            ascending && u >= v,
            acyclic && reaches(v, u, Some(index), directed),
        ];
        !flaws.contains(&true)
    };
    edges.iter().enumerate().all(is_allowed)
        && (!connected || (n > 0 && (0..n).all(|vertex| reaches(0, vertex, None, false))))
}

#[test]
fn every_small_graph_is_judged_as_the_definitions_say() {
    for (flags, keywords) in settings() {
        let rules = reading(&format!(
            "while not at_end(): yield {}",
            graph(&format!("first=0, {keywords}"))
        ));
        let (mut text, mut expected) = (String::new(), Vec::new());
        for (n, m) in
            (0..=4_usize).flat_map(|n| (0..=3).map(move |m| (n, m))).chain([(3, 4), (6, 2)])
        {
            for code in 0..n.pow(2 * m) {
                let edges = Vec::from_iter(
                    (0..m).map(|edge| [0, 1].map(|end| code / n.pow(2 * edge + end) % n)),
                );
                text += &format!("{n} {m}\n");
                text.extend(edges.iter().map(|[u, v]| format!("{u} {v}\n")));
                expected.push(is_legal(n, &edges, flags));
            }
        }
        assert!(read(&rules, text.as_bytes()).iter().map(Result::is_ok).eq(expected), "{keywords}");
    }
}

#[test]
fn huge_counts_take_no_memory() {
    let (huge, case) = (10_u64.pow(18), graph("acyclic=True"));
    let memory = allocation_counter::measure(|| {
        check(
            &case,
            &[
                (&format!("{huge} 1\n{huge} 1"), &format!("(({huge}, 1),)")),
                (&format!("{huge} 2\n{huge} 1\n1 {huge}"), "invalid: a:3:1: edge 2"),
                (
                    &format!("{huge} {}\n1 2\n", huge - 1),
                    &format!(
                        "count: a:3:1: expected an integer from 1 to {huge}, but the input ends (edge 2 of"
                    ),
                ),
            ],
        );
    });
    assert!(memory.bytes_max < 4 << 20);
}

#[test]
fn a_path_of_a_million_edges_is_read() {
    let edges =
        String::from_iter((1..=1_000_000).map(|vertex| format!("{vertex} {}\n", vertex + 1)));
    let case = format!("len({})", graph("directed=True, acyclic=True, connected=True"));
    check(&case, &[(&format!("1000001 1000000\n{edges}"), "1000000")]);
}

#[test]
fn each_edge_has_a_line_and_no_edges_have_none() {
    let case = "read_tree(readln(1, 9), weights=(0, 9)), readln(0, 9)";
    check_layout(case, "3 1 2\n0 2 3 9 7", "3\n1 2 0\n2 3 9\n7\n");
    check_layout(case, "1\n\n7", "1\n7\n");
}

#[test]
fn drawn_and_shrunk_graphs_are_legal() {
    for (_, keywords) in settings() {
        check_draws(&format!("yield read_graph(read(0, 6), readln(0, 9), {keywords})"));
    }
    check_draws("yield read_graph(10**18, readln(0, 5), first=-5, acyclic=True)");
    let [longest, least] = check_draws("yield read_tree(readln(1, 9), first=0, weights=(-5, 5))");
    assert!(longest.lines().count() > 5 && least.len() < longest.len(), "{longest} {least}");
}

#[test]
fn large_and_full_graphs_need_no_luck() {
    for (case, lines) in [
        ("read_tree(readln(1, 2000), ascending=True)", 2000),
        ("read_graph(40, readln(700, 780), directed=True, acyclic=True, connected=True)", 781),
        ("read_graph(30, readln(800, 870), directed=True, connected=True)", 871),
    ] {
        let rules = reading(&format!("yield {case}"));
        let set = rules.draw_tests(&mut Rng::new(1), &|_| unreachable!(), &|| true).unwrap();
        let counts =
            set.files.iter().map(|file| str::from_utf8(&file.text).unwrap().lines().count());
        assert_eq!(counts.max(), Some(lines), "{case}");
    }
    let rules = reading("yield read_graph(3, 4)");
    let refusal = rules.draw_tests(&mut Rng::new(1), &|_| unreachable!(), &|| true).unwrap_err();
    assert!(refusal.message().contains("no value can be drawn here"), "{refusal}");
}
