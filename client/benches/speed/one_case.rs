//! One hard case of each of ten games, against strong C++, on one worker and on two.

use crate::brute_force::{compiled, own_rules, solving, words};
use crate::race::Bench;
use crate::{heading, rounded, row, time};

/// For each game: its name, a size for tests and its answer, and the same for this benchmark.
const SIZES: &str = include_str!("../rules/sizes.tsv");
/// The games whose peers are in `tables.cpp`. The others are in `boards.cpp`.
const OF_TABLES: [&str; 4] = ["chomp_board", "coin_row", "matching", "stone_piles"];

pub(crate) fn run(bench: &Bench) {
    heading(
        "One hard case against strong C++",
        &["Game", "Size", "C++", "One worker", "Times as long", "Gain from two workers"],
    );
    let [tables, boards] = ["tables", "boards"].map(|name| compiled(bench, name));
    let mut ratios = Vec::new();
    for line in SIZES.lines().skip(1) {
        let [game, _, _, size, answer] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("sizes.tsv has five columns");
        };
        let work = bench.file(size, answer.into());
        let peer = if OF_TABLES.contains(&game) { &tables } else { &boards };
        let [one, two] =
            ["--workers=1", "--workers=2"].map(|flag| solving(&work, &own_rules(game), &[flag]));
        let times = bench.race(&[work.by(&words(&[peer, game])), one, two]);
        let (ratio, gain) = (times[1] / times[0], times[1] / times[2]);
        row(&[game, size, &time(times[0]), &time(times[1]), &rounded(ratio), &rounded(gain)]);
        ratios.push(ratio);
    }
    let mean = ratios.iter().product::<f64>().powf(1.0 / ratios.len() as f64);
    row(&["Geometric mean", "", "", "", &rounded(mean), ""]);
}
