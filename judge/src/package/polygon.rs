//! The packages of Polygon, where Codeforces's problems are prepared.

use std::str::FromStr;

use roxmltree::{Document, Node};

use super::contents::{Contents, seconds, unsupported};
use super::declared::{DeclaredVerdict, Expectation};
use super::{
    Checking, CreditUse, Declared, JuryProgram, Package, PackageTest, Validator, ValidatorCode,
};
use crate::checker::Protocol;
use crate::compare::{Comparison, Spacing};
use crate::run::{NamedFiles, WantedSettings};
use crate::score::{GroupMember, Rule, ScoreGroup, Scoring};

const PROBLEM: &str = "problem.xml";
const MOST_TESTS: usize = 1 << 20;

/// A test's element, as far as it concerns points.
struct PolygonTest<'a> {
    group: &'a str,
    points: f64,
}

pub(super) fn read(contents: &Contents) -> Result<Package, String> {
    let text = contents.text(PROBLEM)?.unwrap_or_default();
    let document = Document::parse(&text).map_err(|error| format!("{PROBLEM}: {error}"))?;
    let problem = document.root_element();
    let judging = first(problem, "judging").ok_or(format!("{PROBLEM} has no <judging>"))?;
    let testset =
        all(judging, "testset").into_iter().find(|set| set.attribute("name") == Some("tests"));
    let testset = testset.ok_or(format!("{PROBLEM} has no <testset> named `tests`"))?;
    if first(problem, "assets/interactor").is_some() {
        return unsupported(PROBLEM, "an <interactor>");
    }
    if judging.attribute("run-count").is_some_and(|count| count != "1") {
        return unsupported(PROBLEM, "`run-count`");
    }
    let is_for_solutions = |asset: &Node| asset.attribute("name") == Some("solution");
    if all(problem, "files/resources/file/assets/asset").iter().any(is_for_solutions) {
        return unsupported(PROBLEM, "a grader that is linked to each program");
    }
    let percent = "treat-points-from-checker-as-percent";
    if judging.descendants().any(|node| node.attribute(percent) == Some("true")) {
        return unsupported(PROBLEM, &format!("`{percent}`"));
    }

    let validator =
        first(problem, "assets/checker").map(|node| checker(contents, node)).transpose()?;
    let (elements, mut listed, mut tests) = (all(testset, "tests/test"), Vec::new(), Vec::new());
    let count = number(testset, "test-count")?.unwrap_or(elements.len()).min(MOST_TESTS);
    let groups = all(testset, "groups/group");
    let has_points = elements
        .iter()
        .filter_map(|test| test.attribute("points")?.parse().ok())
        .any(|points: f64| points > 0.0);
    for index in 0..count {
        let attribute = |name: &str| elements.get(index).and_then(|test| test.attribute(name));
        let (group, points) =
            (attribute("group").unwrap_or("all"), parsed(attribute("points").unwrap_or("0"))?);
        // In a group that counts as a whole, a test with no points does not say what is enough.
        let is_in_whole =
            || groups.iter().any(|&node| is_whole(node) && node.attribute("name") == Some(group));
        let is_scored = points > 0.0 || (has_points && !is_in_whole());
        let credit = if is_scored { CreditUse::UpTo(points) } else { CreditUse::Forbidden };
        listed.push(PolygonTest { group, points });
        tests.push(PackageTest {
            input: path_of(testset, "input-path-pattern", "tests/%02d", index + 1),
            answer: path_of(testset, "answer-path-pattern", "tests/%02d.a", index + 1),
            is_sample: attribute("sample") == Some("true"),
            checking: match validator {
                Some(_) => Checking::Validated(Vec::new(), credit),
                None => Checking::Compared(Comparison::case_sensitive(Spacing::Any)),
            },
        });
    }

    let name = |attribute: &str| {
        judging.attribute(attribute).filter(|name| !["", "stdin", "stdout"].contains(name))
    };
    let files = NamedFiles::new(name("input-file"), name("output-file"));
    let settings = WantedSettings {
        time: number::<f64>(testset, "time-limit")?
            .map(|time| seconds(PROBLEM, time / 1e3))
            .transpose()?,
        memory: number(testset, "memory-limit")?,
        output: None,
        files: Some(files.map_err(|cause| format!("{PROBLEM}: {cause}"))?),
    };
    let solutions = all(problem, "assets/solutions/solution").into_iter();
    let jury = solutions.filter_map(|solution| jury_program(contents, solution)).collect();
    Ok(Package {
        tests,
        scoring: scoring_of(testset, &listed)?,
        settings,
        validator,
        jury,
        ..Package::default()
    })
}

/// The elements at the end of a `path` of tags.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        nodes.iter().flat_map(Node::children).filter(|child| child.has_tag_name(tag)).collect()
    })
}

fn first<'a>(node: Node<'a, 'a>, path: &str) -> Option<Node<'a, 'a>> {
    all(node, path).first().copied()
}

fn parsed<T: FromStr>(text: &str) -> Result<T, String> {
    text.trim().parse().map_err(|_| format!("{PROBLEM}: `{text}` is not a number"))
}

fn number<T: FromStr>(node: Node, tag: &str) -> Result<Option<T>, String> {
    let child = node.children().find(|child| child.has_tag_name(tag));
    child.and_then(|child| child.text()).map(parsed).transpose()
}

/// Fills a pattern such as `tests/%02d`.
fn path_of<'a>(testset: Node<'a, 'a>, tag: &str, usual: &str, number: usize) -> String {
    let pattern = first(testset, tag).and_then(|node| node.text()).unwrap_or(usual).trim();
    let (before, rest) = pattern.split_once('%').unwrap_or((pattern, ""));
    let (width, after) = rest.split_once('d').unwrap_or_default();
    format!("{before}{number:0width$}{after}", width = width.parse::<u8>().map_or(0, usize::from))
}

fn checker<'a>(contents: &Contents, node: Node<'a, 'a>) -> Result<Validator, String> {
    let paths =
        ["source", "copy"].into_iter().filter_map(|tag| first(node, tag)?.attribute("path"));
    let path = paths.chain(["check.cpp"]).find(|path| contents.get(path).is_some());
    let path =
        path.ok_or(format!("the source of the checker that {PROBLEM} names is not there"))?;
    let source = contents.source_with_headers(path, &["testlib.h", "files"]);
    Ok(Validator::new(path, Protocol::Testlib, vec![ValidatorCode::Source(source)]))
}

/// Whether a group earns its points only if all its tests are passed.
fn is_whole(group: Node) -> bool {
    group.attribute("points-policy") == Some("complete-group")
}

fn scoring_of<'a>(testset: Node<'a, 'a>, tests: &[PolygonTest]) -> Result<Option<Scoring>, String> {
    let elements = all(testset, "groups/group");
    let element =
        |name: &str| elements.iter().copied().find(|group| group.attribute("name") == Some(name));
    let tests_of =
        |name: &str| Vec::from_iter((0..tests.len()).filter(|&test| tests[test].group == name));
    let (mut groups, mut total) = (Vec::<ScoreGroup>::new(), 0.0);
    for &PolygonTest { group: name, .. } in tests {
        if groups.iter().any(|group| group.name.as_deref() == Some(name)) {
            continue;
        }
        let own = tests_of(name);
        let mut group = ScoreGroup::of(
            Rule::Sum,
            own.iter().map(|&test| GroupMember::test(test, tests[test].points)),
        );
        let mut points = own.iter().map(|&test| tests[test].points).sum();
        if let Some(whole) = element(name).filter(|&group| is_whole(group)) {
            points = whole.attribute("points").map_or(Ok(points), parsed)?;
            group.rule = Rule::AllOrNothing(points);
        }
        // A group that is not run, for want of its own dependencies, is not passed either.
        let (mut needed, mut done) = (vec![name], 0);
        while let Some(&next) = needed.get(done) {
            let nodes = element(next)
                .map(|group| all(group, "dependencies/dependency"))
                .unwrap_or_default();
            let names = Vec::from_iter(nodes.iter().filter_map(|node| node.attribute("group")));
            needed.extend(Vec::from_iter(names.into_iter().filter(|name| !needed.contains(name))));
            done += 1;
        }
        if let Some(absent) = needed.iter().find(|name| tests_of(name).is_empty()) {
            return Err(format!(
                "{PROBLEM}: the group {name} depends on {absent}, which has no test"
            ));
        }
        let required_tests = needed[1..].iter().flat_map(|name| tests_of(name)).collect();
        groups.push(ScoreGroup { name: Some(name.to_owned()), required_tests, ..group });
        total += points;
    }
    Ok((total > 0.0).then(|| Scoring::sum_of(groups)))
}

fn jury_program<'a>(contents: &Contents, solution: Node<'a, 'a>) -> Option<JuryProgram> {
    let (tag, path) = (solution.attribute("tag")?, first(solution, "source")?.attribute("path")?);
    let claim = match tag {
        "do-not-run" => return None,
        "main" | "accepted" => Expectation::only(&[DeclaredVerdict::Accepted]),
        "time-limit-exceeded-or-accepted" => {
            Expectation::only(&[DeclaredVerdict::Accepted, DeclaredVerdict::Slow])
        }
        "wrong-answer" | "presentation-error" => Expectation::some(&[DeclaredVerdict::Wrong]),
        "time-limit-exceeded" => Expectation::some(&[DeclaredVerdict::Slow]),
        "memory-limit-exceeded" => Expectation::some(&[DeclaredVerdict::Crashed]),
        "time-limit-exceeded-or-memory-limit-exceeded" => {
            Expectation::some(&[DeclaredVerdict::Slow, DeclaredVerdict::Crashed])
        }
        _ => Expectation::some(&DeclaredVerdict::FAILURES),
    };
    let (files, declared) = (contents.program(path), Some(Declared::new(tag, claim)));
    Some(JuryProgram { path: path.to_owned(), files, declared, sets_time_limit: false })
}
