//! Rules files: the engine, the reader and the generator.

mod analysis;
mod benchmark;
mod engine;
mod generate;
mod graphs;
mod kinds;
mod known;
mod published;
mod reading;
mod sharing;
mod structures;
mod sweep;
mod table;

use std::fs;

use perfectplay_games::{Rules, Solver};
use perfectplay_problem::text::InputError;
use perfectplay_problem::{Limits, Method, Position, Reader, Refusal, SolveError};
use perfectplay_rules::Data;
use perfectplay_search::Cancel;

const IMPORTS: &str = "from perfectplay import (DRAW, LOSS, WIN, Again, Chance, Cost, Play, Score, Sum, \
    at_end, distance, grundy, modulo, octal, outcome, probability, read, read_list, read_word, readln, \
    score, value, wins)\n";

/// The imports are line 1.
fn rules(text: &str) -> Rules {
    Rules::new("g.py", &format!("{IMPORTS}{text}")).unwrap_or_else(|error| panic!("{error}"))
}

/// Rules whose cases are made by the test.
fn with_answer(moves: &str, answer: &str) -> Rules {
    rules(&format!("{moves}\ndef cases(): yield 0\ndef answer(case): return {answer}\n"))
}

fn example(name: &str) -> Rules {
    Rules::new(name, &fs::read_to_string(format!("../examples/games/{name}.py")).unwrap()).unwrap()
}

fn try_answer(solver: &Solver, rules: &Rules, case: impl Into<Data>) -> Result<String, Refusal> {
    match solver.solve(rules.case(case).into(), Method::Direct, &Cancel::default()) {
        Ok(answer) => Ok(answer.to_string()),
        Err(SolveError::Refused(refusal)) => Err(refusal),
        Err(SolveError::Interrupted(_)) => unreachable!(),
    }
}

fn answer(rules: &Rules, case: impl Into<Data>) -> String {
    try_answer(&Solver::default(), rules, case).unwrap()
}

fn reader<'a>(rules: &Rules, text: &'a [u8]) -> Box<dyn Reader + 'a> {
    perfectplay_games::reader(text, Some(rules), Limits::default(), Method::Direct)
}

fn read(rules: &Rules, text: &[u8]) -> Vec<Result<Position, InputError>> {
    reader(rules, text).map(|item| item.map(|(_, position)| position)).collect()
}
