//! Replays recorded commands. An output may gain fields, and may not lose, move or change any.

use serde_json::Value;

use super::baseline;
use crate::workdir::Workdir;

/// Fields that are prose or measurements, so that only their presence and type are promised.
const FREE: [&str; 12] = [
    "message",
    "error_message",
    "evidence",
    "seconds",
    "cpu_seconds",
    "time",
    "memory_bytes",
    "version",
    "replica",
    "workers",
    "table_bytes",
    "search_bytes",
];

fn keeps_json(old: &Value, new: &Value) -> bool {
    match (old, new) {
        (Value::Object(old), Value::Object(new)) => {
            // One pass over the new fields, so that their order counts too.
            let mut unseen = new.iter();
            old.iter().all(|(name, old)| match unseen.find(|field| field.0 == name) {
                Some((_, new)) if FREE.contains(&name.as_str()) => {
                    std::mem::discriminant(old) == std::mem::discriminant(new)
                }
                Some((_, new)) => keeps_json(old, new),
                None => false,
            })
        }
        (Value::Array(old), Value::Array(new)) => {
            old.len() == new.len() && old.iter().zip(new).all(|(old, new)| keeps_json(old, new))
        }
        _ => old == new,
    }
}

fn keeps_jsonl(old: &str, new: &str) -> bool {
    let parse = |text: &str| text.lines().map(|line| line.parse::<Value>().unwrap()).collect();
    keeps_json(&parse(old), &parse(new))
}

/// Programs may read columns by position, so new ones go at the end.
fn keeps_csv(old: &str, new: &str) -> bool {
    let [old, new] = [old, new].map(|text| {
        let reader = csv::ReaderBuilder::new().has_headers(false).from_reader(text.as_bytes());
        reader.into_records().map(Result::unwrap).collect::<Vec<_>>()
    });
    let keeps_row = |(row, (old_row, new_row)): (usize, (_, &csv::StringRecord))| {
        old[0].iter().zip(old_row).enumerate().all(|(column, (name, cell))| {
            new_row.get(column).is_some_and(|new| new == cell || (row > 0 && FREE.contains(&name)))
        })
    };
    old.len() == new.len() && old.iter().zip(&new).enumerate().all(keeps_row)
}

fn keeps_element(old: roxmltree::Node, new: roxmltree::Node) -> bool {
    let keeps_attribute = |old: roxmltree::Attribute| {
        let is_free = FREE.contains(&old.name());
        new.attribute(old.name()).is_some_and(|value| is_free || value == old.value())
    };
    let mut unseen = new.children();
    let mut children = old.children().filter(roxmltree::Node::is_element);
    old.tag_name() == new.tag_name()
        && old.attributes().all(keeps_attribute)
        && children.all(|old| unseen.any(|new| keeps_element(old, new)))
}

fn keeps(command: &str, old: &str, new: &str) -> bool {
    if command.contains("--format jsonl") {
        keeps_jsonl(old, new)
    } else if command.contains("--format csv") {
        keeps_csv(old, new)
    } else if command.contains("--format junit") {
        let [old, new] = [old, new].map(|text| roxmltree::Document::parse(text).unwrap());
        keeps_element(old.root_element(), new.root_element())
    } else {
        old == new
    }
}

#[test]
fn released_commands_keep_their_outputs_and_exit_statuses() {
    let (workdir, text) = (Workdir::with(&[]), baseline("outputs.txt"));
    let mut broken = Vec::new();
    for step in format!("\n{text}").split("\n$ ").skip(1) {
        let (command, rest) = step.split_once('\n').unwrap();
        let (out, status) = rest.trim_end().rsplit_once("exit ").unwrap();
        let ran = workdir.shell(command);
        if ran.status.to_string() != status || !keeps(command, out, &ran.out) {
            broken.push(format!("$ {step}\nnow gives\n{}{}exit {}", ran.out, ran.err, ran.status));
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n\n"));
}

#[test]
fn only_additions_pass() {
    for (format, old, added, broken) in [
        (
            "jsonl",
            r#"{"a":1,"b":[{"c":2}],"seconds":1}"#,
            r#"{"a":1,"x":0,"b":[{"c":2,"y":0}],"seconds":9}"#,
            &[
                r#"{"b":[{"c":2}],"a":1,"seconds":1}"#,
                r#"{"a":"1","b":[{"c":2}],"seconds":1}"#,
                r#"{"a":1,"b":[{}],"seconds":1}"#,
                r#"{"a":1,"b":[{"c":2}],"seconds":"1"}"#,
                "",
            ][..],
        ),
        (
            "csv",
            "a,seconds\n1,2",
            "a,seconds,x\n1,9,0",
            &["x,a,seconds\n0,1,2", "a,secs\n1,2", "a,seconds\n0,2", "a\n1", "a,seconds"],
        ),
        (
            "junit",
            r#"<a b="1"><c/></a>"#,
            r#"<a x="0" b="1"><y/><c>text</c></a>"#,
            &[r#"<a b="2"><c/></a>"#, "<a><c/></a>", r#"<a b="1"><d/></a>"#],
        ),
    ] {
        let command = format!("--format {format}");
        assert!(keeps(&command, old, added), "{added}");
        for new in broken {
            assert!(!keeps(&command, old, new), "{new}");
        }
    }
}
