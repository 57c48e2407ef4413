//! Times whole processes against each other.

use std::cell::Cell;
use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use nix::sys::resource::{UsageWho, getrusage};
use perfectplay::{Method, Position};
use perfectplay_testkit::inputs::{answers_to, text_of};
use perfectplay_testkit::modular;
use perfectplay_testkit::process::{binary, command};
use perfectplay_testkit::server::ServerProcess;
use tempfile::TempDir;

/// The first argument that makes this program call [`weigh`].
pub(crate) const WEIGH: &str = "--weigh";

pub(crate) struct Bench {
    pub(crate) runs: usize,
    peers: Vec<(String, Vec<String>)>,
    folder: TempDir,
    files: Cell<usize>,
}

/// An input file and its right output.
pub(crate) struct Workload {
    pub(crate) input: PathBuf,
    pub(crate) expected: String,
}

/// A command on some work.
pub(crate) struct Contender<'a> {
    pub(crate) words: Vec<String>,
    pub(crate) work: &'a Workload,
    /// If there are any, each run gets these servers afresh, so that their tables are cold.
    pub(crate) servers: &'a dyn Fn() -> Vec<ServerProcess>,
}

impl Workload {
    /// `perfectplay` with these arguments.
    pub(crate) fn ours(&self, arguments: &str) -> Contender<'_> {
        self.by(&[binary()]
            .into_iter()
            .chain(arguments.split(' '))
            .map(str::to_owned)
            .collect::<Vec<_>>())
    }

    pub(crate) fn by(&self, words: &[String]) -> Contender<'_> {
        Contender { words: words.to_vec(), work: self, servers: &Vec::new }
    }
}

pub(crate) fn percentile(mut values: Vec<f64>, percent: usize) -> f64 {
    values.sort_by(f64::total_cmp);
    values[(values.len() * percent / 100).min(values.len() - 1)]
}

impl Bench {
    pub(crate) fn new(peers: &[String], runs: usize) -> Self {
        let parse = |peer: &String| {
            let (game, line) = peer
                .split_once('=')
                .filter(|(game, _)| ["double-move", "pile-pairs", "octal"].contains(game))?;
            Some((game.to_owned(), shlex::split(line).filter(|words| !words.is_empty())?))
        };
        let peers = peers.iter().map(|peer| {
            parse(peer)
                .expect("--peer takes double-move=COMMAND, pile-pairs=COMMAND or octal=OGSOLVE")
        });
        Self {
            runs,
            peers: peers.collect(),
            folder: TempDir::new().expect("a scratch folder"),
            files: Cell::new(0),
        }
    }

    pub(crate) fn peers(&self, game: &str) -> impl Iterator<Item = &[String]> {
        self.peers.iter().filter(move |peer| peer.0 == game).map(|peer| peer.1.as_slice())
    }

    pub(crate) fn new_path(&self) -> PathBuf {
        self.folder.path().join(self.files.replace(self.files.get() + 1).to_string())
    }

    pub(crate) fn file(&self, input: &str, expected: String) -> Workload {
        let path = self.new_path();
        fs::write(&path, input).expect("a scratch file");
        Workload { input: path, expected }
    }

    /// The right output comes from the search where it reaches, and past that is held to the series
    /// modulo a prime.
    pub(crate) fn work(&self, positions: &[Position]) -> Workload {
        let is_large = |position: &Position| match position {
            Position::DoubleMove(prefix) => prefix.stones() > 35,
            _ => false,
        };
        let method = if positions.iter().any(is_large) { Method::Direct } else { Method::Search };
        let expected = answers_to(positions, method);
        for (position, answer) in positions.iter().zip(expected.lines()) {
            if let (Position::DoubleMove(prefix), Method::Direct) = (position, method) {
                assert_eq!(modular::reduce(answer), modular::by_the_series(prefix));
            }
        }
        self.file(&text_of(positions), expected)
    }

    /// The median seconds of each runner, over rounds in which all take turns.
    pub(crate) fn race(&self, contenders: &[Contender]) -> Vec<f64> {
        let mut times = vec![Vec::new(); contenders.len()];
        for _ in 0..self.runs {
            contenders
                .iter()
                .zip(&mut times)
                .for_each(|(contender, times)| times.push(self.run(contender, &[]).0));
        }
        times.into_iter().map(|times| percentile(times, 50)).collect()
    }

    /// The median peak of resident memory, in MiB.
    pub(crate) fn peak_memory(&self, contender: &Contender) -> f64 {
        let this = std::env::current_exe().expect("the benchmark's own path");
        let weigh = |_| {
            self.run(contender, &[&this.to_string_lossy(), WEIGH])
                .1
                .trim()
                .parse::<f64>()
                .expect("a size")
        };
        percentile((0..3).map(weigh).collect(), 50) / f64::from(1 << 20)
    }

    fn run(&self, contender: &Contender, wrapper: &[&str]) -> (f64, String) {
        let (output, servers) = (self.folder.path().join("output"), (contender.servers)());
        let mut words = wrapper.iter().copied().chain(contender.words.iter().map(String::as_str));
        let mut command = command(words.next().expect("a command"));
        command.args(words).args(servers.iter().map(|server| format!("--server={}", server.url())));
        command
            .stdin(File::open(&contender.work.input).expect("the input"))
            .stdout(File::create(&output).expect("a scratch file"));
        let started = Instant::now();
        let ran = command
            .stderr(Stdio::piped())
            .output()
            .unwrap_or_else(|error| panic!("{:?}: {error}", contender.words));
        let (seconds, errors) =
            (started.elapsed().as_secs_f64(), String::from_utf8_lossy(&ran.stderr).into_owned());
        let is_right = fs::read_to_string(&output).is_ok_and(|found| {
            found.split_whitespace().eq(contender.work.expected.split_whitespace())
        });
        assert!(
            ran.status.success() && is_right,
            "{:?} gave a wrong answer: {errors}",
            contender.words
        );
        (seconds, errors)
    }
}

/// Runs a command and prints its peak memory. A child's peak starts at its parent's size, so this
/// takes a fresh, small process.
pub(crate) fn weigh() {
    let words: Vec<String> = std::env::args().skip(2).collect();
    assert!(
        Command::new(&words[0]).args(&words[1..]).status().is_ok_and(|status| status.success())
    );
    let unit = if cfg!(target_os = "macos") { 1 } else { 1_024 };
    eprintln!("{}", getrusage(UsageWho::RUSAGE_CHILDREN).expect("the usage").max_rss() * unit);
}
