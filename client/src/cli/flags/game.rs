//! The value of `--game`: a built-in game, a rules file, or the short form of one.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::builder::{OsStringValueParser, PossibleValue, TypedValueParser};
use perfectplay_games::{Rules, built_in_problem};
use perfectplay_problem::text::printable;
use perfectplay_problem::{GameId, Problem};

use crate::cli::CommandError;

#[derive(Clone)]
pub(crate) enum GameChoice {
    BuiltIn(Arc<dyn Problem>),
    File(PathBuf),
    /// A name such as `octal:0.77`, and the rules that it stands for.
    Short(String, String),
}

/// It offers the built-in games to help and to completions, and takes other values too.
#[derive(Clone)]
pub(crate) struct GameParser;

impl TypedValueParser for GameParser {
    type Value = GameChoice;

    fn parse_ref(
        &self,
        command: &clap::Command,
        flag: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<GameChoice, clap::Error> {
        OsStringValueParser::new()
            .try_map(|value| parse(Path::new(&value)))
            .parse_ref(command, flag, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(GameId::BUILT_IN.into_iter().map(|game| game.name().into())))
    }
}

fn parse(value: &Path) -> Result<GameChoice, String> {
    if value.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("py")) {
        return Ok(GameChoice::File(value.to_owned()));
    }
    let name = value.to_string_lossy();
    let call = match name.split_once(':') {
        Some(("octal", code)) => octal(code)?,
        Some(("subtraction", takes)) => subtraction(takes)?,
        _ => {
            let built_in = GameId::BUILT_IN.into_iter().find(|game| game.name() == name);
            return built_in.and_then(built_in_problem).map(GameChoice::BuiltIn).ok_or_else(|| {
                let names = GameId::BUILT_IN.map(GameId::name).join(", ");
                format!("expected {names}, a rules file that ends in .py, octal:0.77 or subtraction:1,3,4")
            });
        }
    };
    let text = format!(
        "from perfectplay import octal, subtract\ndef moves(heap):\n    yield from {call}\n"
    );
    Ok(GameChoice::Short(name.into_owned(), text))
}

fn octal(code: &str) -> Result<String, String> {
    let is_octal = |digits: &str| {
        !digits.is_empty() && digits.bytes().all(|digit| matches!(digit, b'0'..=b'7'))
    };
    match code.split_once('.') {
        Some(("" | "0" | "4", digits)) if is_octal(digits) => {
            Ok(format!("octal(heap, \"{code}\")"))
        }
        _ => {
            Err("an octal code is 0 or 4, a point and digits from 0 to 7, as in octal:0.77"
                .to_owned())
        }
    }
}

fn subtraction(takes: &str) -> Result<String, String> {
    let parse = |take: &str| take.trim().parse::<i64>().ok().filter(|&take| take > 0);
    match takes.split(',').map(parse).collect::<Option<Vec<i64>>>() {
        Some(takes) => Ok(format!("subtract(heap, {takes:?})")),
        None => Err("the takes are positive integers with commas between, as in subtraction:1,3,4"
            .to_owned()),
    }
}

impl GameChoice {
    /// The top level of a rules file may run for `longest_time`.
    pub(crate) fn load(&self, longest_time: Duration) -> Result<Arc<dyn Problem>, CommandError> {
        let rules = match self {
            Self::BuiltIn(problem) => return Ok(problem.clone()),
            Self::Short(name, text) => Rules::within(name, text, longest_time),
            Self::File(path) => {
                let name = path.to_string_lossy();
                let unreadable =
                    |error| CommandError::Usage(format!("--game {}: {error}", printable(&name)));
                Rules::within(&name, &read_start(path).map_err(unreadable)?, longest_time)
            }
        };
        Ok(Arc::new(rules.map_err(CommandError::Rules)?))
    }
}

/// Enough of the file to tell that it is too large.
fn read_start(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(2 * Rules::MOST_BYTES as u64).read_to_end(&mut bytes)?;
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8, as Python's source must be"))
    })
}
