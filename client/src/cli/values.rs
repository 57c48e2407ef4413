//! Parsers for the values of flags.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use perfectplay_judge::checker::Protocol;
use perfectplay_judge::{Halt, report, rows};
use perfectplay_solver::text::printable;
use perfectplay_solver::{Game, Method};

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|choice| choice.0));
    names.map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap has checked the name").1
    })
}

pub(super) fn game() -> impl TypedValueParser<Value = Game> {
    one_of(Game::ALL.map(|game| (game.name(), game)).into())
}

pub(super) fn method() -> impl TypedValueParser<Value = Method> {
    one_of(vec![("direct", Method::Direct), ("search", Method::Search)])
}

pub(super) fn protocol() -> impl TypedValueParser<Value = Protocol> {
    one_of(vec![
        ("testlib", Protocol::Testlib),
        ("kattis", Protocol::Kattis),
        ("cms", Protocol::Cms),
    ])
}

const ROW_FORMATS: [(&str, rows::Format); 3] =
    [("text", rows::Format::Text), ("jsonl", rows::Format::Jsonl), ("csv", rows::Format::Csv)];

pub(super) fn row_format() -> impl TypedValueParser<Value = rows::Format> {
    one_of(ROW_FORMATS.into())
}

pub(super) fn report_format() -> impl TypedValueParser<Value = report::Format> {
    let rows = ROW_FORMATS.map(|(name, format)| (name, report::Format::Rows(format)));
    one_of(
        [&rows[..], &[("junit", report::Format::Junit), ("html", report::Format::Html)]].concat(),
    )
}

pub(super) fn size(text: &str) -> Result<u64, String> {
    let size = text.parse::<ByteSize>().map(|size| size.as_u64());
    size.map_err(|_| "expected a size such as 512MiB, 2GB or a number of bytes".to_owned())
}

pub(super) fn size_in(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| {
        let outside =
            || format!("expected {} to {}", ByteSize(*range.start()), ByteSize(*range.end()));
        Some(size(text)?).filter(|size| range.contains(size)).ok_or_else(outside)
    }
}

/// A bare number is in seconds.
pub(super) fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 3_600);
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|&time| time <= LONGEST);
    time.ok_or_else(|| "expected a time such as 500ms, 5s or 2m, up to a year".to_owned())
}

pub(super) fn time_limit(text: &str) -> Result<Duration, String> {
    match duration(text)? {
        Duration::ZERO => Err("no program ends in no time; give a limit such as 2s".to_owned()),
        limit => Ok(limit),
    }
}

pub(super) fn memory_limit(text: &str) -> Result<u64, String> {
    // The C library alone takes over half of this.
    const LEAST: u64 = 2_000_000;
    match size(text)? {
        limit if limit >= LEAST => Ok(limit),
        limit if text.parse::<u64>().is_ok() => Err(format!(
            "{limit} bytes is too little to measure; add a unit, as in {limit}{}",
            if limit < 1 << 14 { "MiB" } else { "KiB" }
        )),
        _ => Err("that is too little to measure; give at least 2MB".to_owned()),
    }
}

/// The content of the file that `flag` names.
pub(super) fn read_file(flag: &str, path: &Path) -> Result<Vec<u8>, Halt> {
    fs::read(path).map_err(|error| bad_file(flag, path, error))
}

fn bad_file(flag: &str, path: &Path, cause: impl std::fmt::Display) -> Halt {
    Halt::Usage(format!("{flag} {}: {cause}", printable(&path.to_string_lossy())))
}

/// The tokens of a file, one a line. Errors never show them.
pub(super) fn read_tokens(path: &Path) -> Result<Vec<String>, Halt> {
    const FLAG: &str = "--token-file";
    let bytes = read_file(FLAG, path)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let tokens = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).map(
        |(number, line)| {
            let token = line.bytes().all(|byte| byte.is_ascii_graphic()).then(|| line.to_owned());
            token.ok_or_else(|| {
                bad_file(
                    FLAG,
                    path,
                    format!("line {number}: a token is printable ASCII with no spaces"),
                )
            })
        },
    );
    let tokens = tokens.collect::<Result<Vec<_>, _>>()?;
    if tokens.is_empty() { Err(bad_file(FLAG, path, "it holds no token")) } else { Ok(tokens) }
}
