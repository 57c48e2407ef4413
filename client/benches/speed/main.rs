//! The benchmark: `cargo bench --bench speed -- [--peer GAME=COMMAND]... [SECTION]...`.
//!
//! It makes its own inputs, checks every answer that it times, and prints Markdown.
//! docs/performance.md explains the figures.

mod brute_force;
mod cluster;
mod generate;
mod growth;
mod network;
mod one_case;
mod race;
mod rules;
mod sandbox;
mod scaling;
mod service;
mod stress;
mod table;
mod targets;

use std::path::PathBuf;

use clap::{Parser, ValueEnum};

use self::race::Bench;

#[derive(Parser)]
struct Options {
    /// Which parts to run [default: all]
    sections: Vec<Section>,
    /// Another solver, which reads standard input. The first for double-move sets the unit B
    #[arg(long, value_name = "GAME=COMMAND")]
    peer: Vec<String>,
    /// How often each command is timed
    #[arg(long, default_value_t = 15)]
    runs: usize,
    /// Draw time against n into this SVG file
    #[arg(long, value_name = "FILE")]
    plot: Option<PathBuf>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Section {
    Targets,
    OneCase,
    BruteForce,
    Memory,
    Growth,
    Scaling,
    Service,
    Network,
    Rules,
    Generate,
    Stress,
    Sandbox,
    Table,
    Cluster,
}

fn main() {
    if std::env::args().nth(1).as_deref() == Some(race::WEIGH) {
        return race::weigh();
    }
    let options = Options::parse();
    // `cargo test --all-targets` runs benchmarks too, unoptimised.
    if !options.bench {
        return;
    }
    let bench = Bench::new(&options.peer, options.runs);
    let is_wanted =
        |section: &&Section| options.sections.is_empty() || options.sections.contains(section);
    for section in Section::value_variants().iter().filter(is_wanted) {
        match section {
            Section::Targets => targets::time(&bench),
            Section::OneCase => one_case::run(&bench),
            Section::BruteForce => brute_force::run(&bench),
            Section::Memory => targets::memory(&bench),
            Section::Growth => growth::run(&bench, options.plot.as_deref()),
            Section::Scaling => scaling::run(&bench),
            Section::Service => service::run(&bench),
            Section::Network => network::run(&bench),
            Section::Rules => rules::run(),
            Section::Generate => generate::run(&bench),
            Section::Stress => stress::run(&bench),
            Section::Sandbox => sandbox::run(&bench),
            Section::Table => table::run(&bench),
            Section::Cluster => cluster::run(&bench),
        }
    }
}

/// Starts a Markdown table.
fn heading(title: &str, columns: &[&str]) {
    println!("\n## {title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn row(cells: &[&str]) {
    println!("| {} |", cells.join(" | "));
}

/// Three significant digits.
fn rounded(value: f64) -> String {
    format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 6.0) as usize)
}

fn time(seconds: f64) -> String {
    let (value, unit) = match seconds {
        1.0.. => (seconds, "s"),
        1e-3.. => (seconds * 1e3, "ms"),
        1e-6.. => (seconds * 1e6, "µs"),
        _ => (seconds * 1e9, "ns"),
    };
    format!("{} {unit}", rounded(value))
}

fn verdict(is_met: bool) -> &'static str {
    if is_met { "met" } else { "**missed**" }
}
