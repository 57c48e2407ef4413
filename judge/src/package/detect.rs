//! Finds the package that a test set is in, and makes the set follow it.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use perfectplay_problem::text::printable;

use super::contents::Contents;
use super::{Package, cms, kattis, polygon, tps};
use crate::files::{self, or_current, text_of};
use crate::testset::manifest::has_digest;
use crate::{File, JudgeError, Test, TestSet};

struct PackageFormat {
    /// A package has one of these at its top.
    marks: &'static [&'static str],
    /// The folders of its tests. The first has the inputs.
    folders: &'static [&'static str],
    read: fn(&Contents) -> Result<Package, String>,
}

const FORMATS: [PackageFormat; 4] = [
    PackageFormat {
        marks: &["problem.yaml", "domjudge-problem.ini", "submissions/accepted"],
        folders: &["data"],
        read: kattis::read,
    },
    PackageFormat { marks: &["task.yaml"], folders: &["input", "output"], read: cms::read },
    PackageFormat { marks: &["problem.xml"], folders: &["tests"], read: polygon::read },
    PackageFormat { marks: &["problem.json"], folders: &["tests"], read: tps::read },
];

/// How the paths of a package's other settings end.
const SETTINGS_ENDINGS: [&str; 6] =
    [".yaml", ".timelimit", "/GEN", "/mapping", "subtasks.json", "solutions.json"];

/// In a YAML file among tests that are in no package, these show settings that we would miss.
const SCORING_KEYS: &str = "accept_score max_score grader_flags output_validator_flags \
    output_validator_args validation validator_flags limits score_type time_limit subtasks \
    test_cases checker checker_type points";

/// Where a package lies.
struct Found {
    /// Its folder, which may be above the path that the user has named, or in a zip.
    root: PathBuf,
    format: &'static PackageFormat,
    /// The path that the user has named, as seen from there. It is empty unless that is in the package.
    part: String,
}

impl Package {
    /// The package of the tests that were found at `path`, if they are in one. `set` is left with
    /// the package's tests at or below `path`, in the package's order.
    pub fn adopt(
        set: &mut TestSet,
        path: &Path,
        max_zip_size: u64,
    ) -> Result<Option<Self>, JudgeError> {
        let adopt = |set: &mut TestSet| match find(set, path)? {
            Some(found) => adopt(set, path, &found, max_zip_size).map(Some).map_err(|cause| {
                format!("the package {}: {cause}", text_of(or_current(&found.root)))
            }),
            None => refuse_stray_settings(set).map(|()| None),
        };
        adopt(set).map_err(|cause| {
            let advice =
                "With --ignore-package, the tests are graded without the package's settings";
            JudgeError::Usage(format!("{}. {advice}", printable(&cause)))
        })
    }
}

fn find(set: &TestSet, path: &Path) -> Result<Option<Found>, String> {
    let names = files::context_of(path);
    let is_zip = files::is_container(path) && !path.is_dir();
    for (height, name) in names.iter().rev().enumerate().filter(|_| !is_zip) {
        for format in FORMATS.iter().filter(|format| format.folders[0] == name) {
            let root = above(path, height + 1);
            if format.marks.iter().any(|mark| root.join(mark).exists()) {
                return Ok(Some(Found {
                    root,
                    format,
                    part: names[names.len() - height - 1..].join("/"),
                }));
            }
        }
    }
    let mut roots = Vec::from_iter(
        set.settings_files.iter().filter_map(|file| Path::new(file.name()).parent()),
    );
    roots.push(path);
    roots.sort_unstable();
    roots.dedup();
    let inputs = || set.tests.iter().map(|test| Path::new(test.input.name()));
    let has = |mark: PathBuf| {
        mark.exists() || set.settings_files.iter().any(|file| mark == Path::new(file.name()))
    };
    for root in roots {
        for format in
            FORMATS.iter().filter(|format| format.marks.iter().any(|mark| has(root.join(mark))))
        {
            // A Polygon package whose tests are not built yet has none.
            let is_unbuilt = root == path && format.marks == ["problem.xml"];
            if is_unbuilt || inputs().any(|input| input.starts_with(root.join(format.folders[0]))) {
                return match inputs().find(|input| !input.starts_with(root)) {
                    None => Ok(Some(Found { root: root.to_owned(), format, part: String::new() })),
                    Some(other) => Err(format!(
                        "{} is a package, and {} is not in it; name one problem at a time",
                        text_of(root),
                        text_of(other)
                    )),
                };
            }
        }
    }
    Ok(None)
}

/// The folder so many levels above `path`, in the user's own words as far as they go.
fn above(path: &Path, levels: usize) -> PathBuf {
    (0..levels).fold(path.to_owned(), |path, _| match (path.file_name(), path.parent()) {
        (Some(_), Some(parent)) => parent.to_owned(),
        _ => path.join(".."),
    })
}

fn adopt(
    set: &mut TestSet,
    path: &Path,
    Found { root, format, part }: &Found,
    max_zip_size: u64,
) -> Result<Package, String> {
    let contents = contents_of(root, path, max_zip_size)?;
    let mut package = (format.read)(&contents)?;
    let absent = package.tests.iter().filter(|test| contents.get(&test.input).is_none());
    let absent = Vec::from_iter(absent.map(|test| test.input.as_str()));
    if !absent.is_empty() {
        let (count, all, names) =
            (absent.len(), package.tests.len(), files::listed(absent.into_iter()));
        return Err(format!(
            "{count} of its {all} tests are not there: {names}; build its tests first"
        ));
    }

    let is_named = |input: &str| Path::new(input).starts_with(part.trim_end_matches(".gz"));
    if !package.tests.iter().all(|test| test.is_sample || is_named(&test.input)) {
        package.tests.retain(|test| is_named(&test.input) || test.answer == *part);
        package.is_cut = true;
        package.jury.iter_mut().for_each(|program| program.declared = None);
        if package.scoring.take().is_some() {
            package.warnings.push(
                "these are only some of the package's tests, so its points do not apply".to_owned(),
            );
        }
    }
    if package.tests.is_empty() {
        return Err("it lists no test here".to_owned());
    }

    let mut found: HashMap<PathBuf, Test> =
        set.tests.drain(..).map(|test| (test.input.name().into(), test)).collect();
    for test in &package.tests {
        let input = contents.get(&test.input).expect("it is not absent");
        let below = Path::new(&test.input).strip_prefix(part).ok().filter(|_| !part.is_empty());
        let as_typed = below.map_or_else(|| input.name().into(), |below| path.join(below));
        let alone = || Test::alone(input.clone(), contents.get(&test.answer).cloned());
        set.tests.push(found.remove(&as_typed).unwrap_or_else(alone));
    }
    // What looks like a test or an answer elsewhere in a package is something else.
    let is_among_tests = |file: &str| {
        !part.is_empty()
            || format.folders.iter().any(|folder| Path::new(file).starts_with(root.join(folder)))
    };
    set.faults.retain(|fault| fault.file.as_deref().is_some_and(is_among_tests));
    set.unread.retain(|(file, _)| is_among_tests(file.name()));
    let is_setting = |path: &str| {
        SETTINGS_ENDINGS.iter().any(|ending| path.ends_with(ending)) || format.marks.contains(&path)
    };
    let files =
        contents.0.into_iter().filter(|(path, _)| is_setting(path)).map(|(_, file)| file).collect();
    Ok(Package { root: or_current(root).to_owned(), files, ..package })
}

fn contents_of(root: &Path, path: &Path, max_zip_size: u64) -> Result<Contents, String> {
    let container = if or_current(root).is_dir() { root } else { path };
    // A folder that is linked under several names is listed under each, as a group of its own.
    let listing = files::list(container, max_zip_size, |names, _| names.last().cloned());
    if let Some((name, error)) = listing.errors.first() {
        return Err(format!("{name}: {error}"));
    }
    let inside =
        |file: File| Some((text_of(Path::new(file.name()).strip_prefix(root).ok()?), file));
    Ok(Contents(listing.entries.into_iter().filter_map(|entry| inside(entry.file)).collect()))
}

fn refuse_stray_settings(set: &TestSet) -> Result<(), String> {
    for file in &set.settings_files {
        let folder = Path::new(file.name()).parent().unwrap_or(Path::new(""));
        if !set.tests.iter().any(|test| Path::new(test.input.name()).starts_with(folder)) {
            continue;
        }
        // The points that `generate` has written down are those of the game's subtasks.
        let mut ours = set.manifests.iter().flat_map(|manifest| manifest.settings.values());
        if ours.any(|digest| has_digest(file, digest)) {
            continue;
        }
        let alone = Contents(BTreeMap::from([(String::new(), file.clone())]));
        let keys = alone.yaml::<yaml_serde::Mapping>("").unwrap_or_default();
        if let Some(key) = SCORING_KEYS.split(' ').find(|key| keys.contains_key(key)) {
            return Err(format!(
                "{} sets `{key}`, but is not part of a Kattis, CMS, Polygon or TPS package, the only \
                 ones whose settings perfectplay reads",
                file.name()
            ));
        }
    }
    Ok(())
}
