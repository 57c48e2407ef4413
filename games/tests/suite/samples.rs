//! The inputs of a stress test are legal, and shrink to the least that has some property.

use std::{fs, io};

use perfectplay_games::{Rules, Solver, built_in_problem};
use perfectplay_problem::{
    GameId, LEVELS, Limits, LineBreaks, Method, Position, Problem, Rng, Sample, Samples,
};
use perfectplay_search::Cancel;

fn samples_of(problem: &dyn Problem) -> Box<dyn Samples + '_> {
    let solver = Solver::default();
    let analyze = |position: Position| {
        Ok(solver.analyze(&position, Method::Direct, &Cancel::default()).unwrap())
    };
    problem.samples(Rng::new(1), None, &analyze, &|| true).unwrap()
}

fn read(problem: &dyn Problem, text: &[u8]) -> Vec<Position> {
    let reader = perfectplay_games::reader(text, Some(problem), Limits::default(), Method::Direct);
    reader.map(|item| item.unwrap().1).collect()
}

fn assert_is_legal(problem: &dyn Problem, sample: &Sample) {
    assert_eq!(read(problem, &sample.text), sample.positions);
    let mut reader = problem.reader(Box::new(&sample.text[..]), Limits::default(), Method::Direct);
    reader.rewrite(LineBreaks::Exact, &mut io::sink()).unwrap();
}

#[test]
fn every_drawn_or_shrunk_input_of_a_built_in_game_is_legal_and_the_bounds_are_reached() {
    for (game, bounds) in [
        (GameId::DoubleMove, &[("n", 35)][..]),
        (GameId::PilePairs, &[("T", 100), ("N", 10_000), ("a pile", 500)]),
    ] {
        let problem = built_in_problem(game).unwrap();
        let problem = &*problem;
        let (mut samples, mut sizes) = (samples_of(problem), Vec::new());
        for level in (0..LEVELS).flat_map(|level| [level; 20]) {
            let sample = samples.draw(level).unwrap().unwrap();
            assert_is_legal(problem, &sample);
            if sample.text.len() < 60 {
                for smaller in samples.smaller(&sample) {
                    assert_is_legal(problem, &smaller);
                }
            }
            sizes.extend(sample.sizes);
        }
        for &(name, bound) in bounds {
            assert!(sizes.contains(&(name.to_owned(), bound)), "{name}");
        }
    }
}

#[test]
fn every_drawn_or_shrunk_input_of_the_example_games_is_legal() {
    for entry in fs::read_dir("../examples/games").unwrap() {
        let text = fs::read_to_string(entry.unwrap().path()).unwrap();
        let problem = Rules::new("game.py", &text).unwrap();
        let (mut samples, mut checked) = (samples_of(&problem), 0);
        for level in 0..6 {
            let Some(sample) = samples.draw(level).unwrap() else { continue };
            for sample in samples.smaller(&sample).take(50).chain([sample.clone()]) {
                assert_is_legal(&problem, &sample);
                checked += 1;
            }
        }
        assert!(checked > 10, "{text}");
    }
}

/// Shrinks `text` as far as it goes on holding `kept`.
fn shrunk(cases: &str, text: &str, kept: &str) -> String {
    shrunk_while(cases, text, &|text| text.contains(kept))
}

fn shrunk_while(cases: &str, text: &str, holds: &dyn Fn(&str) -> bool) -> String {
    let imports = "from perfectplay import *";
    let rules = format!("{imports}\ndef moves(heap):\n    return []\n{cases}");
    let problem = Rules::new("game.py", &rules).unwrap();
    let samples = samples_of(&problem);
    let mut sample = Sample { text: text.into(), ..Sample::default() };
    let holds = |sample: &Sample| holds(&String::from_utf8_lossy(&sample.text));
    while let Some(smaller) = { samples.smaller(&sample.clone()).find(holds) } {
        assert_is_legal(&problem, &smaller);
        sample = smaller;
    }
    String::from_utf8(sample.text).unwrap()
}

#[test]
fn each_form_of_input_shrinks_around_what_matters() {
    for (body, text, kept, least) in [
        (
            "for _ in range(readln(1, 9)): yield sum(read_list(readln(1, 9), 1, 99))",
            "3\n2\n5 6\n3\n8 77 9\n1\n4\n",
            "77",
            "1\n1\n77\n",
        ),
        (
            "n = readln(1, 9); read_list(n, 0, 99); yield sum(read_list(n, -99, 0))",
            "3\n5 6 7\n-1 -77 -3\n",
            "-77",
            "1\n0\n-77\n",
        ),
        (
            "n, m = read(2, 99), readln(0, 9); yield sum(read(1, n) + readln(1, n) for _ in range(m))",
            "90 3\n5 6\n77 8\n9 10\n",
            "\n77",
            "77 1\n77 1\n",
        ),
        (
            "r, c = read(1, 9), readln(1, 9); yield len([read_word('.#x', c, c) for _ in range(r)])",
            "3 3\n.#.\n#x.\n..#\n",
            "x",
            "1 1\nx\n",
        ),
        ("yield len(read_word('abx', 1, 9))", "abbxab\n", "x", "x\n"),
        ("while not at_end(): yield readln(0, 99)", "5\n77\n6\n", "77", "77\n"),
        (
            "while True:\n        n = readln(0, 99)\n        if n == 0: break\n        yield n",
            "5\n77\n6\n0\n",
            "77",
            "77\n0\n",
        ),
        ("yield read(10, 90, 5) + readln(1, 99)", "85 77\n", "77", "10 77\n"),
        (
            "a = read_list(3, 1, 99, distinct=True); assert a == sorted(a); yield a[0]",
            "9 30 77\n",
            "77",
            "1 2 77\n",
        ),
    ] {
        assert_eq!(shrunk(&format!("def cases():\n    {body}\n"), text, kept), least, "{body}");
    }
    assert_eq!(shrunk("", "1 2\n5 77 6\n9\n", "77"), "77\n");
}

#[test]
fn a_list_shrinks_to_the_fewest_numbers_with_its_sum() {
    let cases = "def cases():\n    yield len(read_list(readln(1, 50), 0, 700))\n";
    let sum = |text: &str| {
        text.split_whitespace().skip(1).map(|word| word.parse::<u32>().unwrap()).sum::<u32>()
    };
    let least =
        shrunk_while(cases, &format!("15\n{}\n", ["140"; 15].join(" ")), &|text| sum(text) > 2_000);
    assert_eq!((least.lines().next(), sum(&least)), (Some("3"), 2_001));
}

#[test]
fn trees_graphs_and_grids_shrink_as_such() {
    let cases = |body: &str| format!("def cases():\n    {body}\n    yield 0\n");
    let has_fork = |text: &str| {
        let ends = Vec::from_iter(text.split_whitespace().skip(1));
        ends.iter().any(|end| ends.iter().filter(|other| *other == end).count() >= 3)
    };
    let tree = shrunk_while(
        &cases("read_tree(readln(1, 99))"),
        "9\n1 2\n2 3\n3 9\n9 4\n9 5\n5 6\n4 7\n7 8\n",
        &has_fork,
    );
    assert!(tree.starts_with("4\n"), "{tree}");

    // The list has a value for each vertex, and the last line names one.
    let body = "n, m = read(1, 99), readln(0, 99); read_list(n, 0, 99); read_graph(n, m, connected=True, weights=(1, 99)); readln(1, n)";
    let text = "6 6\n0 0 0 0 55 0\n1 2 1\n2 3 1\n3 4 1\n4 5 1\n5 6 77\n6 1 1\n5\n";
    let graph =
        shrunk_while(&cases(body), text, &|text| text.contains("55") && text.contains("77"));
    assert!(graph.starts_with("2 1\n"), "{graph}");

    let grid = "4 4\n....\n.x..\n....\n...S\n";
    assert_eq!(
        shrunk(&cases("read_grid(read(1, 9), readln(1, 9), '.x', once='S')"), grid, "x"),
        "2 1\nx\nS\n"
    );
}

#[test]
fn a_stress_test_of_few_cases_tries_them_all_and_a_full_file() {
    for (cases, most) in [
        ("yield readln(1, 1000)", 1),
        ("for _ in range(readln(1, 100)): yield readln(1, 1000)", 100),
    ] {
        let text = format!(
            "from perfectplay import readln\ndef moves(heap): return []\ndef cases():\n    {cases}\n"
        );
        let problem = Rules::new("game.py", &text).unwrap();
        let mut samples = samples_of(&problem);
        let drawn = Vec::from_iter(
            (0..LEVELS).cycle().take(6_000).filter_map(|level| samples.draw(level).unwrap()),
        );
        let tried = Vec::from_iter(drawn.iter().flat_map(|sample| &sample.positions));
        assert!((1..=1_000).all(|heap| tried.contains(&&problem.case(heap).into())), "{cases}");
        assert!(drawn.iter().any(|sample| sample.positions.len() == most), "{cases}");
    }
}
