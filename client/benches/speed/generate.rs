//! How many wrong programs the generated tests catch, and how fast tests and stress inputs come.

use std::time::Instant;

use perfectplay_testkit::classics::{self, BUGS, GAMES};
use perfectplay_testkit::process::{binary, command};
use serde_json::Value;

use crate::race::{Bench, percentile};
use crate::{heading, rounded, row, time, verdict};

pub(crate) fn run(bench: &Bench) {
    heading(
        "Generated tests, with a seed for each run",
        &["Game", "`generate`, median", "Wrong programs that passed", "`stress`, inputs a second"],
    );
    let mut missed = vec![0; bench.runs];
    for game in GAMES {
        let (rules, programs) = (classics::file(&format!("{game}.py")), bench.new_path());
        classics::build(game, &programs);
        let (mut seconds, mut passed) = (Vec::new(), 0);
        for (seed, missed) in (1..).zip(&mut missed) {
            let (tests, started) = (bench.new_path(), Instant::now());
            let mut generate = command(binary());
            generate
                .args(["generate", "--seed", &seed.to_string(), "--game"])
                .arg(&rules)
                .arg("-o")
                .arg(&tests);
            assert!(generate.output().is_ok_and(|ran| ran.status.success()));
            seconds.push(started.elapsed().as_secs_f64());
            let survivors = classics::survivors(&programs, &tests);
            assert_eq!(survivors.first(), Some(&0), "the right program must pass");
            (passed, *missed) = (passed + survivors.len() - 1, *missed + survivors.len() - 1);
        }
        let mut stress = command(binary());
        stress
            .args(["stress", "--for", "10s", "--format", "jsonl", "--game"])
            .arg(&rules)
            .arg("--run")
            .arg(programs.join("0"));
        let summary: Value = serde_json::from_slice(&stress.output().expect("it starts").stdout)
            .expect("one record");
        let [inputs, stressing] =
            ["inputs", "seconds"].map(|field| summary[field].as_f64().expect("a number"));
        let passed = format!("{passed} of {}", BUGS as usize * bench.runs);
        row(&[game, &time(percentile(seconds, 50)), &passed, &rounded(inputs / stressing)]);
    }
    let (all, worst) = (GAMES.len() * BUGS as usize, missed.into_iter().max().unwrap_or(0));
    println!(
        "\nThe worst seed catches {} of {all}. The goal is 95%: {}.",
        all - worst,
        verdict(20 * worst <= all)
    );
}
