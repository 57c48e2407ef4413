//! Parsers for the values of flags.

use std::net::{SocketAddr, ToSocketAddrs};
use std::ops::RangeInclusive;
use std::time::Duration;

use bytesize::ByteSize;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use perfectplay_judge::checker::Protocol;
use perfectplay_judge::export::PackageFormat;
use perfectplay_problem::Method;

use crate::cli::output::{OutputFormat, ReportFormat, TableFormat};

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: Vec<(&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let names = PossibleValuesParser::new(choices.iter().map(|choice| choice.0));
    names.map(move |name| {
        choices.iter().find(|choice| choice.0 == name).expect("clap has checked the name").1
    })
}

pub(crate) fn method() -> impl TypedValueParser<Value = Method> {
    one_of(vec![("direct", Method::Direct), ("search", Method::Search)])
}

pub(crate) fn package_format() -> impl TypedValueParser<Value = PackageFormat> {
    one_of(vec![
        ("kattis", PackageFormat::Kattis),
        ("kattis-legacy", PackageFormat::KattisLegacy),
        ("cms", PackageFormat::Cms),
    ])
}

pub(crate) fn protocol() -> impl TypedValueParser<Value = Protocol> {
    one_of(vec![
        ("testlib", Protocol::Testlib),
        ("kattis", Protocol::Kattis),
        ("cms", Protocol::Cms),
    ])
}

pub(crate) fn interactor_protocol() -> impl TypedValueParser<Value = Protocol> {
    one_of(vec![("testlib", Protocol::Testlib), ("kattis", Protocol::Kattis)])
}

const ROW_FORMATS: [(&str, OutputFormat); 3] =
    [("text", OutputFormat::Text), ("jsonl", OutputFormat::JSONL), ("csv", OutputFormat::CSV)];

pub(crate) fn row_format() -> impl TypedValueParser<Value = OutputFormat> {
    one_of(ROW_FORMATS.into())
}

pub(crate) fn stress_format() -> impl TypedValueParser<Value = OutputFormat> {
    one_of(vec![("text", OutputFormat::Text), ("jsonl", OutputFormat::JSONL)])
}

pub(crate) fn report_format() -> impl TypedValueParser<Value = ReportFormat> {
    let rows = ROW_FORMATS.map(|(name, format)| (name, ReportFormat::Common(format)));
    one_of([&rows[..], &[("junit", ReportFormat::Junit), ("html", ReportFormat::Html)]].concat())
}

pub(crate) fn table_format() -> impl TypedValueParser<Value = TableFormat> {
    let rows = ROW_FORMATS.map(|(name, format)| (name, TableFormat::Common(format)));
    one_of([&rows[..], &[("html", TableFormat::Html)]].concat())
}

pub(crate) fn parameter(text: &str) -> Result<(String, String), String> {
    match text.split_once('=') {
        Some((name, value)) => Ok((name.trim().to_owned(), value.to_owned())),
        None => Err("expected NAME=VALUE, such as takes=1,3,4".to_owned()),
    }
}

pub(crate) fn size(text: &str) -> Result<u64, String> {
    let size = text.parse::<ByteSize>().map(|size| size.as_u64());
    size.map_err(|_| "expected a size such as 512MiB, 2GB or a number of bytes".to_owned())
}

pub(crate) fn size_in(range: RangeInclusive<u64>) -> impl Fn(&str) -> Result<u64, String> + Clone {
    move |text| match size(text)? {
        size if range.contains(&size) => Ok(size),
        _ => Err(format!("expected {} to {}", ByteSize(*range.start()), ByteSize(*range.end()))),
    }
}

/// A bare number is in seconds.
pub(crate) fn duration(text: &str) -> Result<Duration, String> {
    const LONGEST: Duration = Duration::from_secs(365 * 24 * 3_600);
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    let time =
        seconds.or_else(|| humantime::parse_duration(text).ok()).filter(|&time| time <= LONGEST);
    time.ok_or_else(|| "expected a time such as 500ms, 5s or 2m, up to a year".to_owned())
}

pub(crate) fn time_limit(text: &str) -> Result<Duration, String> {
    match duration(text)? {
        Duration::ZERO => Err("no program ends in no time; give a limit such as 2s".to_owned()),
        limit => Ok(limit),
    }
}

pub(crate) fn memory_limit(text: &str) -> Result<u64, String> {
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

pub(crate) fn address(text: &str) -> Result<SocketAddr, String> {
    let found =
        text.to_socket_addrs().ok().and_then(|addresses| addresses.min_by_key(SocketAddr::is_ipv6));
    found.ok_or_else(|| "expected HOST:PORT, such as 127.0.0.1:50051 or [::]:50051".to_owned())
}
