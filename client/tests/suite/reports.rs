//! Names and outputs stay text in every format.

use crate::workdir::Workdir;

const NAME: &str = "=<b onx=\"1\">&'\x1b[2J\n;+é";
const SHOWN: &str = "=<b onx=\"1\">&'\\u{1b}[2J\\n;+é";

fn report(format: &str) -> String {
    let workdir = Workdir::with(&[
        (&format!("t/{NAME}.in"), "2 0\n"),
        ("t/bad.in", "<i>\n"),
        ("t/good.in", "1 0\n"),
        (&format!("{NAME}/{NAME}.out"), "@SUM(1)<script>]]> \x01\u{202e}"),
        (&format!("{NAME}/good.out"), "4 0"),
    ]);
    let ran = workdir
        .run(&format!("grade t --format {format} --outputs {}", shlex::try_quote(NAME).unwrap()));
    assert!(!ran.exits(2).out.contains(['\x1b', '\x01', '\u{202e}']));
    ran.out
}

#[test]
fn text_escapes_control_characters() {
    assert!(report("text").lines().nth(1).unwrap().starts_with(SHOWN));
}

#[test]
fn json_keeps_names_exactly() {
    let first: serde_json::Value =
        serde_json::from_str(report("jsonl").lines().next().unwrap()).unwrap();
    assert_eq!([&first["submission"], &first["test"]], [NAME, &format!("t/{NAME}.in")]);
}

#[test]
fn csv_holds_no_formula() {
    let text = report("csv");
    let records: Vec<_> =
        csv::Reader::from_reader(text.as_bytes()).into_records().map(Result::unwrap).collect();
    assert_eq!(
        records.iter().map(|record| &record[0]).collect::<Vec<_>>(),
        ["test", "test", "test", "jury", "summary"]
    );
    assert!(
        records
            .iter()
            .flatten()
            .flat_map(|cell| cell.split(';'))
            .all(|cell| !cell.starts_with(['=', '+', '-', '@']))
    );
    assert!(records[0].iter().any(|cell| cell.starts_with("'@SUM(1)")));
}

#[test]
fn junit_is_well_formed_and_counts_right() {
    let text = report("junit");
    let document = roxmltree::Document::parse(&text).unwrap();
    let suite = document.descendants().find(|node| node.has_tag_name("testsuite")).unwrap();
    assert_eq!(
        ["name", "tests", "failures", "errors"].map(|name| suite.attribute(name).unwrap()),
        [SHOWN, "3", "1", "1"]
    );
    let failure = suite.descendants().find(|node| node.has_tag_name("failure")).unwrap();
    assert!(failure.attribute("message").unwrap().contains("<script>]]>"));
    assert_eq!(failure.text(), failure.attribute("message"), "GitLab shows only the body");
}

#[test]
fn html_is_self_contained_and_escaped() {
    let page = report("html");
    for markup in ["<script", "<b onx", "<i>", "src=", "http:", "https:", "url("] {
        assert!(!page.contains(markup), "{markup}");
    }
    assert!(
        page.contains("=&lt;b onx=&quot;1&quot;&gt;&amp;")
            && page.contains("@SUM(1)&lt;script&gt;")
    );
    for link in page.split("href=\"#").skip(1) {
        assert!(page.contains(&format!("id=\"{}\"", link.split('"').next().unwrap())));
    }
}
