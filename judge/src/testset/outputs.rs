//! Matches the files of a submission to tests, by name. Where tests share a name, the folders
//! around an output decide whose it is.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::Path;

use super::layout::{BareName, Likelihood, input_folder, likelihood_of_output};
use super::pairing::PathMeaning;
use crate::files::{self, FileId, Listed, Listing};
use crate::{File, Finding, Test, Verdict};

/// Lists a folder or zip of outputs. A link that leaves it is a part that cannot be listed.
pub(crate) fn list_outputs(path: &Path, max_zip_size: u64) -> Listing {
    let mut listing = files::list_submission(path, max_zip_size, PathMeaning::of);
    let links = listing.entries.extract_if(.., |entry| entry.file.is_refused_link());
    listing.errors.extend(links.map(|link| (link.file.name().to_owned(), files::refusal())));
    listing
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum OutputName<'a> {
    Exact(&'a BareName),
    Loose(&'a str),
}

/// The tests of one name whose paths end in the same folders.
struct Node {
    /// How many folders that is.
    closeness: usize,
    is_exact: bool,
    first_test: usize,
    /// The tests are different files, so no output can serve them all.
    is_contested: bool,
}

/// A tree for each name, whose branches are the tests' folders from the innermost out. An output
/// belongs to the tests of the deepest node that its own folders lead to.
pub(crate) struct TestIndex<'a> {
    tests: &'a [Test],
    nodes: Vec<Node>,
    roots: HashMap<OutputName<'a>, usize>,
    branches: HashMap<(usize, &'a str), usize>,
    /// The nodes that hold each test.
    paths: Vec<Vec<usize>>,
    identities: Vec<Option<FileId>>,
}

/// A file that may be a test's output.
#[derive(Clone, Copy)]
struct Candidate<'a> {
    file: &'a File,
    likelihood: Likelihood,
    node: &'a Node,
}

impl Candidate<'_> {
    /// The lowest is the best.
    fn rank(&self) -> impl Ord + use<> {
        let Node { is_contested, is_exact, closeness, .. } = *self.node;
        (is_contested, Reverse((self.likelihood, is_exact, closeness)))
    }
}

impl<'a> TestIndex<'a> {
    pub(crate) fn new(tests: &'a [Test]) -> Self {
        let mut index = Self {
            tests,
            nodes: Vec::new(),
            roots: HashMap::new(),
            branches: HashMap::new(),
            paths: vec![Vec::new(); tests.len()],
            identities: tests.iter().map(|test| test.input.identity()).collect(),
        };
        for (number, test) in tests.iter().enumerate() {
            index.insert(number, OutputName::Exact(&test.bare_name));
            if let Some(name) = test.bare_name.loosely() {
                index.insert(number, OutputName::Loose(name));
            }
        }
        index
    }

    fn insert(&mut self, test: usize, name: OutputName<'a>) {
        let mut folders = self.tests[test].folders.iter().rev();
        let mut node = *self.roots.entry(name).or_insert(self.nodes.len());
        for closeness in 0.. {
            if let Some(known) = self.nodes.get_mut(node) {
                let identity = self.identities[test];
                known.is_contested |=
                    identity.is_none() || identity != self.identities[known.first_test];
            } else {
                let is_exact = matches!(name, OutputName::Exact(_));
                self.nodes.push(Node {
                    closeness,
                    is_exact,
                    first_test: test,
                    is_contested: false,
                });
            }
            self.paths[test].push(node);
            let Some(folder) = folders.next() else { break };
            node = *self.branches.entry((node, folder)).or_insert(self.nodes.len());
        }
    }

    fn node_of(&self, output: &Listed) -> Option<usize> {
        let name = BareName::of(&output.name);
        let mut node = match self.roots.get(&OutputName::Exact(&name)) {
            Some(&root) => root,
            None if name.is_called_output() => {
                *self.roots.get(&OutputName::Loose(name.loosely()?))?
            }
            None => return None,
        };
        let is_part_of_layout = |folder: &&String| input_folder(folder).is_some();
        for folder in output.folders.iter().rev().skip_while(is_part_of_layout) {
            let Some(&next) = self.branches.get(&(node, folder.as_str())) else { break };
            node = next;
        }
        Some(node)
    }

    /// The files among `entries` that may be the output of some test.
    pub(crate) fn candidates<'e>(&self, entries: &'e [Listed]) -> impl Iterator<Item = &'e File> {
        entries.iter().filter(|entry| self.node_of(entry).is_some()).map(|entry| &entry.file)
    }

    /// The output of each test.
    pub(crate) fn match_outputs(&self, entries: &[Listed]) -> Vec<Result<File, Finding>> {
        let mut by_node = HashMap::<usize, Vec<Candidate>>::new();
        for entry in entries {
            if let (Some(likelihood), Some(node)) =
                (likelihood_of_output(entry), self.node_of(entry))
            {
                let best = by_node.entry(node).or_default();
                if !best.iter().any(|known| {
                    known.likelihood >= likelihood && known.file.is_same_as(&entry.file)
                }) {
                    best.push(Candidate { file: &entry.file, likelihood, node: &self.nodes[node] });
                }
                // Two are enough to see a tie.
                best.sort_by_key(Candidate::rank);
                best.truncate(2);
            }
        }
        let mut candidates: Vec<Vec<Candidate>> = Vec::new();
        for path in &self.paths {
            candidates.push(
                path.iter().filter_map(|node| by_node.get(node)).flatten().copied().collect(),
            );
        }

        // A test that links into several groups needs its output in only one of them.
        let mut by_identity = HashMap::new();
        for (identity, found) in self.identities.iter().zip(&candidates) {
            if let (Some(identity), false) = (identity, found.is_empty()) {
                by_identity.entry(identity).or_insert(found);
            }
        }
        let output = |number: usize| {
            let shared = self.identities[number].and_then(|identity| by_identity.get(&identity));
            match shared {
                Some(shared) if candidates[number].is_empty() => {
                    choose(&self.tests[number], shared)
                }
                _ => choose(&self.tests[number], &candidates[number]),
            }
        };
        (0..self.tests.len()).map(output).collect()
    }
}

/// A guess could grade the wrong file, so a tie is reported instead.
fn choose(test: &Test, candidates: &[Candidate]) -> Result<File, Finding> {
    let mut candidates = candidates.to_vec();
    candidates.sort_by_key(Candidate::rank);
    let cause = match &candidates[..] {
        [] => format!("no output named {}", test.bare_name.output_file()),
        [best, ..] if best.node.is_contested => format!(
            "several tests have the name of {}; put each output in a folder named like its test's",
            best.file.name()
        ),
        [best, next, ..] if best.rank() == next.rank() => format!(
            "both {} and {} fit this test; give one folder for each submission",
            best.file.name(),
            next.file.name()
        ),
        [best, ..] => return Ok(best.file.clone()),
    };
    Err(Finding::new(Verdict::Missing, cause))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Listing;
    use crate::testset::pairing::pair_up;

    /// For each input, the output that it gets or the reason why it has none.
    fn matched(inputs: &str, outputs: &str) -> Vec<String> {
        let listed = |paths: &str| Vec::from_iter(paths.split(' ').map(Listed::imagined));
        let tests = pair_up(&Listing { entries: listed(inputs), ..Listing::default() }).tests;
        let show = |found: Result<File, Finding>| match found {
            Ok(file) => file.name().to_owned(),
            Err(finding) => finding.message,
        };
        TestIndex::new(&tests).match_outputs(&listed(outputs)).into_iter().map(show).collect()
    }

    #[test]
    fn an_output_goes_by_its_name_then_by_its_folders_and_is_never_guessed() {
        assert_eq!(
            matched("t/1.in t/2.in", "s/1.ans s/1.in s/1.out"),
            ["s/1.out", "no output named 2.out"]
        );
        assert_eq!(matched("t/7.in", "s/output_007.txt"), ["s/output_007.txt"]);
        assert_eq!(matched("t/a/1.in t/b/1.in", "s/b/1.out s/a/1.out"), ["s/a/1.out", "s/b/1.out"]);
        assert!(
            matched("t/a/1.in t/b/1.in", "s/1.out")[0].starts_with("several tests have the name")
        );
        assert!(
            matched("t/1.in", "s/x/1.out s/y/1.out")[0].starts_with("both s/x/1.out and s/y/1.out")
        );
    }

    /// All bytes allocated in matching `count` tests of one name to outputs in these folders.
    fn bytes_to_match(count: usize, output_folder: &str, matched: usize) -> u64 {
        let entries = |folder: &str, name: &str| -> Vec<Listed> {
            (0..count).map(|test| Listed::imagined(&format!("{folder}{test}/{name}"))).collect()
        };
        let tests =
            pair_up(&Listing { entries: entries("t", "test.in"), ..Listing::default() }).tests;
        let outputs = entries(output_folder, "test.out");
        let used = allocation_counter::measure(|| {
            let found = TestIndex::new(&tests).match_outputs(&outputs);
            assert_eq!(found.iter().flatten().count(), matched);
        });
        used.bytes_total
    }

    #[test]
    fn tests_of_one_name_are_matched_at_a_cost_that_grows_with_their_number() {
        assert!(bytes_to_match(3_000, "t", 3_000) < 20 * bytes_to_match(300, "t", 300));
        assert!(bytes_to_match(3_000, "other", 0) < 20 * bytes_to_match(300, "other", 0));
    }
}
