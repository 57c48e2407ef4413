//! How long `stress` takes to compile a wrong program, find a failure and shrink it.

use std::fs;
use std::time::Instant;

use perfectplay_testkit::planted;
use perfectplay_testkit::process::{binary, command};
use serde_json::Value;

use crate::race::{Bench, percentile};
use crate::{heading, rounded, row, time};

/// The solution, the number of its bug, and what that is.
const BUGS: [(&str, u32, &str); 8] = [
    ("double-move", 2, "Double Move: an early clash is charged to the wrong player"),
    ("double-move", 3, "Double Move: trees of over 4 stones are never merged"),
    ("double-move", 4, "Double Move: a count overflows 32 bits"),
    ("pile-pairs", 3, "Pile pairs: Grundy values lose their high bits"),
    ("subtraction", 1, "`subtraction.py`: the takes are assumed sorted"),
    ("subtraction", 2, "`subtraction.py`: the heap is taken modulo 1,024"),
    ("coin_row", 1, "`coin_row.py`: the larger coin is always taken"),
    ("graph_tokens", 1, "`graph_tokens.py`: outcomes are xored, not Grundy values"),
];

pub(crate) fn run(bench: &Bench) {
    heading(
        "Stress tests, with a seed for each run",
        &["Bug in a C program", "Median", "Slowest", "Median over `gcc -O2`", "Most numbers left"],
    );
    for (name, bug, description) in BUGS {
        let (source, program) = (bench.new_path().with_extension("c"), bench.new_path());
        fs::write(&source, planted::source(name, bug)).expect("a scratch file");
        let rules = format!("{}/../examples/games/{name}.py", env!("CARGO_MANIFEST_DIR"));
        let game = if fs::exists(&rules).is_ok_and(|exists| exists) { &rules } else { name };
        let (mut stressing, mut compiling, mut most_numbers) = (Vec::new(), Vec::new(), 0);
        for seed in 1..=bench.runs {
            let started = Instant::now();
            let compiled =
                command("gcc").args(["-O2", "-w", "-o"]).args([&program, &source]).status();
            assert!(compiled.is_ok_and(|status| status.success()));
            compiling.push(started.elapsed().as_secs_f64());

            let flags = ["--game", game, "--seed", &seed.to_string(), "--format", "jsonl"];
            let started = Instant::now();
            let ran = command(binary()).arg("stress").arg(&source).args(flags).output();
            stressing.push(started.elapsed().as_secs_f64());
            let output = String::from_utf8(ran.expect("it starts").stdout).expect("it is text");
            let first: Value =
                output.lines().next().and_then(|line| line.parse().ok()).expect("a record");
            assert!(
                first["verdict"] == "wrong" && first["smallest"] == true,
                "{description}: {first}"
            );
            let input = first["input"].as_str().expect("an input");
            most_numbers = most_numbers.max(input.split_whitespace().count());
        }
        let median = percentile(stressing.clone(), 50);
        row(&[
            description,
            &time(median),
            &time(percentile(stressing, 100)),
            &format!("{}×", rounded(median / percentile(compiling, 50))),
            &most_numbers.to_string(),
        ]);
    }
}
