//! The real binary, against real servers on loopback.

mod analyze;
mod blame;
mod check;
mod checker;
mod compatibility;
mod docs;
mod failover;
mod generate;
mod grade;
mod layouts;
mod library;
mod lifecycle;
mod limits;
mod mutants;
mod overwriting;
mod programs;
mod reports;
mod rules_commands;
mod rules_service;
mod security;
mod soak;
mod solve;
mod structure;
mod surroundings;
mod transport;
mod workdir;
