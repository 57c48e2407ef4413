//! The `console` blocks of the docs run as written. A command must succeed, unless a line such as
//! `(exit status 1)` follows its output. A block with `title=NAME` is added to that file.

use std::collections::BTreeSet;
use std::fs;

use perfectplay_testkit::server::ServerProcess;

use crate::workdir::{Workdir, repository};

/// The words of an output, without the times and memory that differ from run to run.
fn steady_words(text: &str) -> Vec<Vec<&str>> {
    let is_unit = |word: &str| ["s", "KiB", "MiB"].contains(&word);
    let words = text.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    words
        .map(|words| {
            (0..words.len())
                .filter(|&at| !words[at..].iter().take(2).any(|word| is_unit(word)))
                .map(|at| words[at])
                .collect()
        })
        .collect()
}

fn with_examples() -> Workdir {
    let workdir = Workdir::with(&[]);
    workdir.shell(&format!("cp -R '{}' .", repository().join("examples").display())).exits(0);
    workdir
}

fn assert_page_runs(page: &str, prelude: &str) {
    let workdir = with_examples();
    let text = fs::read_to_string(repository().join(page)).unwrap();
    let mut steps = 0;
    for block in text.split("```").skip(1).step_by(2) {
        let (heading, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = heading.split_once("title=") {
            let earlier = fs::read_to_string(workdir.path(name)).unwrap_or_default();
            workdir.write(name, earlier + body);
        }
        for step in block.strip_prefix("console").unwrap_or_default().split("\n$ ").skip(1) {
            assert_step_runs(&workdir, page, prelude, step);
            steps += 1;
        }
    }
    assert!(steps > 0);
}

fn assert_step_runs(workdir: &Workdir, page: &str, prelude: &str, step: &str) {
    let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
    let line = line.replace("cargo run --release --", "perfectplay");
    let ran = workdir.shell(&format!("{prelude} exec 2>&1; {line}"));
    let shown = match ran.status {
        0 => ran.out,
        status => format!("{}(exit status {status})\n", ran.out),
    };
    assert_eq!(steady_words(&shown), steady_words(expected), "{page}: {line}\n{shown}");
}

#[test]
fn the_pages_run_as_written() {
    for page in [
        "README.md",
        "docs/commands.md",
        "docs/grading.md",
        "docs/judges.md",
        "docs/proof.md",
        "docs/rules.md",
        "docs/setting.md",
        "docs/table.md",
    ] {
        assert_page_runs(page, "");
    }
}

#[test]
#[ignore = "runs a solution hundreds of times"]
fn the_page_on_packages_runs_as_written() {
    assert_page_runs("docs/packages.md", "");
}

#[test]
#[ignore = "runs programs hundreds of times"]
fn the_pages_on_grading_and_stress_tests_also_run_through_a_server() {
    let server = ServerProcess::start(&[]);
    for page in ["docs/grading.md", "docs/setting.md"] {
        assert_page_runs(page, &format!("export PERFECTPLAY_SERVER={};", server.url()));
    }
}

#[test]
fn the_table_of_languages_is_shown_as_it_is() {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    assert!(read("docs/grading.md").contains(&read("judge/src/sources/languages.toml")));
}

#[test]
fn the_readme_shows_the_plot_that_its_command_draws() {
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    let line = readme.lines().find_map(|line| line.strip_prefix("$ perfectplay table ")).unwrap();
    let workdir = with_examples();
    workdir.run(&format!("table {line}")).exits(0);
    let page = workdir.read("stones.html");
    let (_, plot) = page.split_once("<svg").unwrap().1.split_once('>').unwrap();
    let (plot, _) = plot.split_once("</svg>").unwrap();
    assert!(plot.contains("<circle"));
    assert!(fs::read_to_string(repository().join("docs/stones.svg")).unwrap().contains(plot));
}

/// Whole words, so that `--run-time-limit` does not pass for `--run`.
fn words(text: &str) -> BTreeSet<&str> {
    text.split(|c: char| !(c.is_ascii_alphanumeric() || c == '-' || c == '_')).collect()
}

#[test]
fn every_flag_and_metric_is_documented() {
    let read = |page: &str| fs::read_to_string(repository().join("docs").join(page)).unwrap();
    let manual = [
        "commands.md",
        "grading.md",
        "judges.md",
        "packages.md",
        "service.md",
        "setting.md",
        "table.md",
    ]
    .map(read)
    .concat();
    let (documented, workdir) = (words(&manual), Workdir::with(&[]));
    for command in workdir.commands() {
        let help = workdir.run(&format!("{command} --help"));
        let flags = words(&help.exits(0).out).into_iter().filter(|word| word.starts_with("--"));
        let flags: BTreeSet<&str> = flags.collect();
        assert!(flags.contains("--help"), "{command}");
        assert_eq!(&flags - &documented, BTreeSet::new(), "{command}");
    }

    let page = ServerProcess::start(&[]).get("/metrics");
    let mut names = Vec::new();
    for line in page.lines().filter_map(|line| line.strip_prefix("# TYPE perfectplay_")) {
        let (name, kind) = line.split_once(' ').unwrap();
        names.push(if kind == "counter" { format!("{name}_total") } else { name.to_owned() });
    }
    assert!(names.iter().any(|name| name == "positions_total"));
    names.retain(|name| !documented.contains(name.as_str()));
    assert_eq!(names, [""; 0]);
}
