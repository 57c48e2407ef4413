//! The project's targets for time and memory.

use std::fs;

use fastrand::Rng;
use perfectplay_testkit::inputs::{largest_pile_games, openings, small_prefixes};
use perfectplay_testkit::prefixes::live_prefix;
use perfectplay_testkit::server::ServerProcess;

use crate::race::{Bench, Contender, Workload};
use crate::{heading, rounded, row, time as shown, verdict};

fn wide_piles(bench: &Bench) -> Workload {
    let read = |extension: &str| {
        fs::read_to_string(format!(
            "{}/../cases/pile-pairs/wide.{extension}",
            env!("CARGO_MANIFEST_DIR")
        ))
    };
    bench.file(&read("in").expect("the cases"), read("ans").expect("the cases"))
}

pub(crate) fn time(bench: &Bench) {
    heading("Whole processes", &["Work", "Time", "Ratio", "Target", ""]);
    against_b(bench);

    let [small, large] = [100_000, 1_000_000].map(|stones| bench.work(&openings(stones, 1)));
    let times = bench.race(&[small.ours("solve"), large.ours("solve")]);
    let ratio = times[1] / times[0];
    row(&[
        "`100000 0`",
        &shown(times[0]),
        &format!("`1000000 0` takes {}×", rounded(ratio)),
        "≤ 25×",
        verdict(ratio <= 25.0),
    ]);

    let bulk = bench.work(&small_prefixes(1, 1_000_000));
    let over_tcp = Contender { servers: &|| vec![ServerProcess::start(&[])], ..bulk.ours("solve") };
    let baseline = bench.peers("double-move").next().map(|peer| bulk.by(peer));
    faster(bench, "1,000,000 live prefixes, n ≤ 35, over TCP", over_tcp, baseline, 3.0);

    let piles = bench.work(&largest_pile_games());
    let baseline = bench.peers("pile-pairs").next().map(|peer| piles.by(peer));
    faster(bench, "The largest legal pile-pairs file", piles.ours("solve"), baseline, 8.0);

    let costly = bench.work(&openings(100_100, 200));
    faster(
        bench,
        "200 openings near 100,000, two workers against one",
        costly.ours("solve --workers 2"),
        Some(costly.ours("solve --workers 1")),
        1.6,
    );

    let one = bench.work(&openings(1_000_000, 1));
    let copies = bench.file(&"1000000 0\n".repeat(50), one.expected.repeat(50));
    let times = bench.race(&[one.ours("solve"), copies.ours("solve")]);
    row(&[
        "50 copies of `1000000 0`",
        &shown(times[1]),
        &format!("{}× one", rounded(times[1] / times[0])),
        "",
        "",
    ]);

    check_many(bench);
}

fn against_b(bench: &Bench) {
    let [contest, million] = [35, 1_000_000].map(|stones| bench.work(&openings(stones, 1)));
    let (long, wide) = (
        bench.work(&[live_prefix(&mut Rng::with_seed(2), 1_000_000, 900_000).into()]),
        wide_piles(bench),
    );
    let ours = [
        ("`35 0`", contest.ours("solve"), 0.05),
        ("`35 0` with `--method search`", contest.ours("solve --method search"), 1.0),
        ("`1000000 0`", million.ours("solve"), 1.0),
        ("n = 1,000,000, k = 900,000, random and alive", long.ours("solve"), 3.0),
        ("`pile-pairs/wide`, piles to 10,000", wide.ours("solve"), 10.0),
    ];
    let goals = ours.each_ref().map(|&(name, _, goal)| (name, goal));
    let contenders: Vec<Contender> = ours
        .into_iter()
        .map(|(_, contender, _)| contender)
        .chain(bench.peers("double-move").map(|peer| contest.by(peer)))
        .collect();
    let times = bench.race(&contenders);
    let in_b = |seconds: f64| times.get(goals.len()).map(|b| seconds / b);
    for (contender, &seconds) in contenders.iter().zip(&times).skip(goals.len()) {
        let name =
            contender.words.last().and_then(|word| word.rsplit('/').next()).unwrap_or_default();
        row(&[
            &format!("`35 0` by the peer `{name}`"),
            &shown(seconds),
            &format!("{} B", rounded(seconds / times[goals.len()])),
            "",
            "",
        ]);
    }
    for ((name, goal), &seconds) in goals.into_iter().zip(&times) {
        let ratio = in_b(seconds)
            .map_or("needs `--peer`".to_owned(), |ratio| format!("{} B", rounded(ratio)));
        row(&[
            name,
            &shown(seconds),
            &ratio,
            &format!("≤ {goal} B"),
            in_b(seconds).map_or("", |ratio| verdict(ratio <= goal)),
        ]);
    }
}

pub(crate) fn faster(
    bench: &Bench,
    name: &str,
    ours: Contender,
    other: Option<Contender>,
    goal: f64,
) {
    let times = bench.race(&[ours].into_iter().chain(other).collect::<Vec<_>>());
    let ratio = times.get(1).map_or("needs `--peer`".to_owned(), |other| {
        format!("{}× as fast as {}", rounded(other / times[0]), shown(*other))
    });
    row(&[
        name,
        &shown(times[0]),
        &ratio,
        &format!("≥ {goal}×"),
        times.get(1).map_or("", |other| verdict(other / times[0] >= goal)),
    ]);
}

fn check_many(bench: &Bench) {
    let (folder, positions) = (bench.new_path(), small_prefixes(3, 10_000));
    fs::create_dir(&folder).expect("a scratch folder");
    for (test, answer) in bench.work(&positions).expected.lines().enumerate() {
        let input = perfectplay_testkit::inputs::text_of(&positions[test..=test]);
        for (extension, text) in [("in", input.as_str()), ("ans", answer)] {
            fs::write(folder.join(format!("{test}.{extension}")), text).expect("a scratch file");
        }
    }
    let report = bench.file("", "10000 tests: 10000 ok".to_owned());
    let words = [
        "sh",
        "-c",
        "ulimit -n 256; exec \"$0\" check \"$1\"",
        perfectplay_testkit::process::binary(),
        &folder.to_string_lossy(),
    ];
    let seconds = bench.race(&[report.by(&words.map(str::to_owned))])[0];
    row(&["`check` on 10,000 tests, under `ulimit -n 256`", &shown(seconds), "", "about 1 s", ""]);
}

pub(crate) fn memory(bench: &Bench) {
    heading("Peak memory", &["Work", "MiB", "Target", ""]);
    let wide = bench.peak_memory(&wide_piles(bench).ours("solve"));
    row(&["`pile-pairs/wide`", &rounded(wide), "< 300", verdict(wide < 300.0)]);

    let million = bench.work(&small_prefixes(1, 1_000_000));
    let text = fs::read_to_string(&million.input).expect("the input");
    let ten_million = bench.file(&text.repeat(10), million.expected.repeat(10));
    let [small, large] = [&million, &ten_million].map(|work| {
        bench.peak_memory(&Contender {
            servers: &|| vec![ServerProcess::start(&[])],
            ..work.ours("solve")
        })
    });
    row(&["The client, 1,000,000 positions", &rounded(small), "", ""]);
    // Two runs on the same input differ by a few percent.
    row(&[
        "The client, 10,000,000 positions",
        &rounded(large),
        "< 100, and within 5% of the above",
        verdict(large < 100.0 && large <= 1.05 * small),
    ]);
}
