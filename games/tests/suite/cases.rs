use std::fs;

use perfectplay_games::Solver;
use perfectplay_problem::{Limits, Method};

use crate::solve;

fn assert_answers(name: &str, method: Method) {
    let read = |extension| fs::read_to_string(format!("../cases/{name}.{extension}")).unwrap();
    let (input, solver) = (read("in"), Solver::new(Limits::default(), 1 << 26, 2));
    let answers: Vec<_> =
        perfectplay_games::reader(input.as_bytes(), None, Limits::default(), method)
            .map(|item| solve(&solver, item.unwrap().1, method))
            .collect();
    assert_eq!(answers, read("ans").lines().collect::<Vec<_>>(), "{name}");
}

#[test]
fn direct_gives_the_known_answers() {
    for name in ["samples", "contest", "wide", "forests", "large"] {
        assert_answers(&format!("double-move/{name}"), Method::Direct);
    }
    assert_answers("pile-pairs/contest", Method::Direct);
}

#[test]
fn search_gives_the_known_answers() {
    for name in ["double-move/samples", "double-move/contest", "pile-pairs/contest"] {
        assert_answers(name, Method::Search);
    }
}

#[test]
#[ignore = "solves the largest cases"]
fn direct_gives_the_known_answers_for_the_largest_piles() {
    assert_answers("pile-pairs/wide", Method::Direct);
}
