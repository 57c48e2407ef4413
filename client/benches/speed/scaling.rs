//! Whether the cost of working with test sets grows no faster than the set.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use perfectplay_testkit::inputs::{largest_pile_games, text_of};
use perfectplay_testkit::process::binary;

use crate::race::{Bench, Contender, Workload};
use crate::{heading, rounded, row, time};

/// Fills a folder with a job of some size. Returns a line of shell to run there, in which `$0` is
/// the binary, and that line's right output.
type SetJob = fn(&Path, usize) -> (&'static str, String);

const JOBS: [(&str, SetJob); 4] = [
    ("`grade`, every test named `tN/test.in`", |folder, tests| {
        write_same_names(folder, tests, "t");
        ("\"$0\" grade tests --outputs work --format csv | grep -c ,ok,", tests.to_string())
    }),
    ("The same, with outputs in folders of other names", |folder, tests| {
        write_same_names(folder, tests, "other");
        ("\"$0\" grade tests --outputs work --format csv | grep -c ,missing,", tests.to_string())
    }),
    ("`solve`, one unanswered test in each folder", |folder, tests| {
        write_same_names(folder, tests, "t");
        ("\"$0\" solve tests | grep -c '4 4$'", tests.to_string())
    }),
    ("`solve`, 14 group folders that each link to all earlier ones", |folder, tests| {
        for test in 0..tests {
            write(&folder.join(format!("g{}/{test}.in", test % 14)), "2 0\n");
        }
        for (group, earlier) in (0..14).flat_map(|group| (0..group).map(move |to| (group, to))) {
            symlink(format!("../g{earlier}"), folder.join(format!("g{group}/g{earlier}")))
                .expect("a link");
        }
        ("\"$0\" solve . | grep -c '4 4$'", tests.to_string())
    }),
];

fn write(path: &Path, text: &str) {
    fs::create_dir_all(path.parent().expect("a folder")).expect("a scratch folder");
    fs::write(path, text).expect("a scratch file");
}

fn write_same_names(folder: &Path, tests: usize, output_folder: &str) {
    for test in 0..tests {
        write(&folder.join(format!("tests/t{test}/test.in")), "2 0\n");
        write(&folder.join(format!("work/{output_folder}{test}/test.out")), "4 4\n");
    }
}

fn prepare(bench: &Bench, job: SetJob, tests: usize) -> (Workload, Vec<String>) {
    let folder = bench.new_path();
    let (line, expected) = job(&folder, tests);
    let words = ["sh", "-c", &format!("cd \"$1\" && {line}"), binary(), &folder.to_string_lossy()];
    (bench.file("", expected), words.map(str::to_owned).into())
}

pub(crate) fn run(bench: &Bench) {
    heading("Ten times the tests", &["Work", "3,000 tests", "30,000 tests", "Time", "Memory"]);
    for (name, job) in JOBS {
        let jobs = [3_000, 30_000].map(|tests| prepare(bench, job, tests));
        let contenders: Vec<Contender> = jobs.iter().map(|(work, words)| work.by(words)).collect();
        let times = bench.race(&contenders);
        let memory: Vec<f64> =
            contenders.iter().map(|contender| bench.peak_memory(contender)).collect();
        let [small, large] =
            [0, 1].map(|size| format!("{}, {} MiB", time(times[size]), rounded(memory[size])));
        let [time, memory] = [times, memory].map(|pair| format!("{}×", rounded(pair[1] / pair[0])));
        row(&[name, &small, &large, &time, &memory]);
    }

    heading("Line ends", &["Work", "LF", "CRLF", "Ratio"]);
    let games = largest_pile_games();
    let once = bench.work(&games);
    let tenfold = text_of(&[&games[..]; 10].concat());
    for (name, text, expected) in [
        ("The largest legal pile-pairs file", text_of(&games), once.expected.clone()),
        ("Ten times its games", tenfold, once.expected.repeat(10)),
    ] {
        let [lf, crlf] =
            ["\n", "\r\n"].map(|end| bench.file(&text.replace('\n', end), expected.clone()));
        let times = bench.race(&[lf.ours("solve"), crlf.ours("solve")]);
        row(&[
            name,
            &time(times[0]),
            &time(times[1]),
            &format!("{}×", rounded(times[1] / times[0])),
        ]);
    }
}
