//! Holds the binary to what releases offered, as recorded in the folder `compatibility`.
//! docs/compatibility.md explains the gates.

mod flags;

mod languages;
mod manifest;
mod metrics;
mod outputs;
mod rules;

use crate::workdir::repository;

/// A baseline without its comment lines.
fn baseline(name: &str) -> String {
    let text = std::fs::read_to_string(repository().join("compatibility").join(name)).unwrap();
    let lines = text.lines().filter(|line| !line.starts_with('#'));
    lines.map(|line| format!("{line}\n")).collect()
}
