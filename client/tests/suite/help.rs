//! What `-h` and `--help` show.

use perfectplay_testkit::server::ServerProcess;

use crate::workdir::Workdir;

const RULES: &str = "from perfectplay import read
def moves(heap):
    yield from range(heap)
def cases():
    yield read(0, 99)
";

/// Wrong for an empty heap, so `stress` ends at once.
const SOLUTION: &str = "#include <stdio.h>\nint main(void) { puts(\"First\"); }\n";

#[test]
fn connection_and_resource_flags_are_only_in_the_long_help() {
    let workdir = Workdir::with(&[]);
    for (command, own, shared) in [
        ("generate", "--seed", &["--server", "--ca-cert", "--workers", "--table-memory"][..]),
        ("grade", "--run-time-limit", &["--server", "--max-zip-size", "--max-batch"]),
        ("table", "--to", &["--max-case-time", "--table-memory"]),
        ("status", "--server", &["--retry-for", "--workers"]),
        ("serve", "--tls-cert", &["--workers", "--max-streams"]),
    ] {
        let [short, long] = ["-h", "--help"].map(|flag| workdir.run(&format!("{command} {flag}")));
        short.exits(0).says(own).says("see more with '--help'");
        for flag in shared {
            assert!(!short.out.contains(flag), "{command} -h shows {flag}");
            long.exits(0).says(own).says(flag);
        }
    }
}

#[test]
fn every_command_has_examples_that_run() {
    let workdir = Workdir::with(&[
        ("rules.py", RULES),
        ("match.py", include_str!("../../../examples/games/last_stone.py")),
        ("solution.c", SOLUTION),
        ("tests/1.in", "2\n"),
        ("tests/1.ans", "First\n"),
        ("output.txt", "First\n"),
        ("class/ada.c", SOLUTION),
    ]);
    let server = ServerProcess::start(&[]);
    for command in workdir.commands() {
        let help = workdir.run(&format!("{command} -h")).out;
        let (_, examples) = help.split_once("\nExamples:\n").expect(&command);
        let lines = Vec::from_iter(examples.lines().filter(|line| !line.starts_with("  #")));
        assert!(!lines.is_empty(), "{command}");
        for line in lines {
            assert!(line.contains(&format!("perfectplay {command}")), "{line}");
            let line = line
                .replace("127.0.0.1:50051", &server.address)
                .replace("127.0.0.1:9090", &server.metrics_address);
            match command.as_str() {
                // It would run for ever, on a fixed port. Flags before `-h` are still parsed.
                "serve" => workdir.shell(&format!("{line} -h")).exits(0),
                // Of the formats, only this one needs no Python.
                "package" => workdir.shell(&line.replace("kattis-legacy", "cms")).exits(0),
                "stress" => workdir.shell(&line).exits(1).says("Second"),
                _ => workdir.shell(&line).exits(0),
            };
        }
    }
}
