use std::collections::BTreeSet;

use perfectplay_testkit::server::ServerProcess;

use super::baseline;
use crate::workdir::Workdir;

/// A sample without its value. The bounds of a histogram's buckets may be tuned.
fn series(sample: &str) -> String {
    let series = sample.rsplit_once(' ').unwrap().0;
    match series.split_once("le=\"") {
        Some((before, rest)) => format!("{before}le{}", rest.split_once('"').unwrap().1),
        None => series.to_owned(),
    }
}

#[test]
fn every_released_series_is_exported() {
    let server = ServerProcess::start(&[]);
    Workdir::with(&[]).pipe("2 0\n", &format!("solve --server {}", server.url())).exits(0);
    let page = server.get("/metrics");
    let samples = page.lines().filter(|line| line.starts_with("perfectplay_"));
    let exported: BTreeSet<String> = samples.map(series).collect();

    let released = baseline("metrics.txt");
    let lost: Vec<&str> = released.lines().filter(|line| !exported.contains(*line)).collect();
    assert_eq!(lost, [""; 0], "exported: {exported:#?}");
}
