//! Draws a test set by running `cases` on drawn values: small and large files for the whole
//! problem and for each subtask, and one for each bound.

mod distinct;
mod file;
mod gaps;
mod graphs;
mod outcomes;
mod samples;
mod scale;
mod sizes;
mod values;
mod work;

use std::{io, slice};

use perfectplay_problem::text::{printable, quoted};
use perfectplay_problem::{
    Bounds, DrawnFile, DrawnSet, Limits, LineBreaks, Refusal, RefusalCode, Rng,
};

use self::file::FileSpec;
use self::outcomes::AnswerTally;
use self::scale::{Extents, Scale, Site};
use self::sizes::{Generator, Proven, TRIAL_STEPS};
use self::values::Spread;
use super::cases::Cases;
use crate::Rules;

pub(super) use self::samples::RulesSamples;

/// A kept file may take more work than a trial, of which half goes on balancing its answers.
const FILE_STEPS: u64 = 8 * TRIAL_STEPS;
/// How often a file is drawn, each time at a smaller scale, before it is left out.
const ATTEMPTS: usize = 8;
const MOST_BOUND_FILES: usize = 8;

struct SetInProgress<'a> {
    generator: Generator<'a>,
    /// The sites that decide how many cases a file has.
    counts: Vec<Site>,
    files: Vec<DrawnFile>,
    /// The answers of the small files, and of the others. Each kind is balanced on its own.
    outcomes: [AnswerTally; 2],
    warnings: Vec<String>,
    bounds: Bounds,
    /// What the files of the current group have come to.
    reached: Extents,
}

/// One file to draw.
#[derive(Clone, Copy)]
struct FilePlan<'a> {
    folder: &'a str,
    kind: &'static str,
    subtask: Option<usize>,
    spread: Spread,
    at_top: &'a [Site],
}

pub(super) fn draw_tests(
    rules: &Rules,
    rng: &mut Rng,
    may_go_on: &dyn Fn() -> bool,
) -> Result<DrawnSet, Refusal> {
    let mut generator = Generator { rules, rng, may_go_on, shared: &mut None };
    let start = generator.first_start()?;
    let counts = generator.counts_of_cases(&start)?;
    let (files, outcomes, warnings, bounds, reached) = Default::default();
    let mut set = SetInProgress { generator, counts, files, outcomes, warnings, bounds, reached };

    let sample = FilePlan {
        folder: "sample",
        kind: "sample",
        subtask: None,
        spread: Spread::Even,
        at_top: &[],
    };
    set.add(sample, &start.scale.map(|size| size.max(6)).with(&set.counts, 3))?;
    for (index, subtask) in rules.module.subtasks().iter().enumerate() {
        match set.generator.start(Some(index), &set.counts)? {
            Ok(start) => set.add_group(&format!("secret/group{}", index + 1), start)?,
            Err(cause) => set.warnings.push(format!(
                "subtask {} ({}) has no test: {cause}",
                index + 1,
                subtask.name
            )),
        }
    }
    if rules.module.subtasks().is_empty() {
        set.add_group("secret", Proven { scale: start.scale.with(&set.counts, 0), ..start })?;
    }

    let mut warnings = set.warnings;
    warnings.extend(set.bounds.unreached());
    if let Some((outcome, percent)) = set.outcomes[1].dominant() {
        warnings.push(format!(
            "{percent}% of the larger tests' answers end in {}: others are too rare to draw",
            quoted(outcome)
        ));
    }
    let warnings = warnings.iter().map(|warning| printable(warning).into_owned()).collect();
    Ok(DrawnSet { files: set.files, warnings })
}

impl SetInProgress<'_> {
    /// `start` gives files with as few cases as may be.
    fn add_group(&mut self, folder: &str, start: Proven) -> Result<(), Refusal> {
        let counts = self.counts.clone();
        let large = self.generator.largest_cases(&start, &counts)?;
        self.reached.clear();
        let plan = |kind, spread, at_top| FilePlan {
            folder,
            kind,
            subtask: start.subtask,
            spread,
            at_top,
        };

        self.add(plan("least", Spread::Even, &[]), &Scale::uniform(0))?;
        // Files of one case need to be more, to try as much.
        for most in if counts.is_empty() { &[3, 4, 5, 6, 7, 8, 9, 9][..] } else { &[4, 9] } {
            let scale = large.scale.map(|size| size.min(*most)).with(&counts, 99);
            self.add(plan("small", Spread::Even, &counts), &scale)?;
        }
        let medium = large.scale.map(|size| size.min(3 * size.isqrt() + 3)).with(&counts, 49);
        self.add(plan("medium", Spread::Even, &counts), &medium)?;
        self.add(plan("mixed", Spread::Low, &counts), &large.scale.with(&counts, 19))?;
        self.add(plan("large", Spread::Even, &counts), &large.scale.with(&counts, 9))?;
        for _ in 0..2 {
            self.add(plan("large", Spread::High, &[]), &large.scale)?;
        }
        let sites: Vec<Site> = large.extents.keys().copied().collect();
        let sizes: Vec<Site> =
            sites.iter().copied().filter(|site| !counts.contains(site)).collect();
        self.add(plan("largest", Spread::High, &sizes), &large.stretched().with(&counts, 0))?;

        let is_short = |site: &Site| {
            self.reached.get(site).is_none_or(|extent| extent.size < large.extents[site].room)
        };
        if large.costly.iter().any(is_short) {
            self.warnings.push(format!(
                "{folder}: the work of solving has kept the largest tests below the bounds"
            ));
        }
        for site in sites.iter().take(MOST_BOUND_FILES) {
            let reached = self.reached.get(site).map_or(0, |extent| extent.size);
            if reached >= large.extents[site].room {
                continue;
            }
            // With the others small, a site may come much nearer its bound.
            let alone = self.generator.grow(start.clone(), |other| other == *site)?.stretched();
            let scale =
                if alone.of(*site) >= large.scale.of(*site) { &alone } else { &large.scale };
            if scale.of(*site) > reached {
                self.add(plan("bound", Spread::Even, slice::from_ref(site)), scale)?;
            }
        }
        Ok(())
    }

    /// Adds a file at about `scale`, unless none can be drawn that is new.
    fn add(&mut self, plan: FilePlan, scale: &Scale) -> Result<(), Refusal> {
        let FilePlan { folder, kind, subtask, spread, at_top } = plan;
        let (mut scale, size_class) =
            (scale.clone(), usize::from(!["sample", "least", "small"].contains(&kind)));
        for _ in 0..ATTEMPTS {
            let earlier = Some(&self.outcomes[size_class]);
            let spec =
                FileSpec { scale: &scale, spread, at_top, subtask, steps: FILE_STEPS, earlier };
            let Ok(drawn) = self.generator.draw(spec)? else {
                scale = scale.map(|size| size - size / 3);
                continue;
            };
            if self.files.iter().any(|file| file.text == drawn.text) {
                break;
            }
            // The cases come from reading the text, so the answers are surely those of the file.
            let mut positions = Vec::new();
            let mut cases =
                Cases::new(&drawn.text[..], self.generator.rules, Limits::DEFAULT.max_case_time);
            let read =
                cases.rewrite_with(LineBreaks::Exact, &mut io::sink(), |case| positions.push(case));
            let read = read.map_err(|error| {
                Refusal::new(
                    RefusalCode::Rules,
                    format!("`cases` cannot read what it has drawn: {error}"),
                )
            })?;
            self.bounds.merge(read.bounds);
            for (site, extent) in drawn.extents {
                let known = self.reached.entry(site).or_default();
                known.size = known.size.max(extent.size);
            }
            self.outcomes[size_class].merge(&drawn.outcomes);
            self.files.push(DrawnFile {
                folder: folder.to_owned(),
                kind,
                text: drawn.text,
                positions,
            });
            break;
        }
        Ok(())
    }
}
