//! Puts cases together to a file.

use std::mem;

use perfectplay_problem::Refusal;

use super::generator::{Bookmark, Cursor, DrawnCase, Failure, Generator, MOST_BYTES, unless_fatal};
use super::layout::{Layout, MOST_CASES, Retries, no_input};
use super::reach::Reach;
use super::recipe::Recipe;
use super::scale::{MOST_ROUNDS, Scale};
use super::window::{LARGEST_SIZE, Spread};
use crate::rules::problem::tape::{Tape, data_of};
use crate::rules::problem::transcript::Transcript;

/// The most work on one file, and on solving the cases that only fill it up.
const DRAWING_STEPS: u64 = 3_000_000_000;
const CLOSING_STEPS: u64 = 50_000_000;

pub(super) struct FileInProgress<'a> {
    layout: &'a Layout,
    reach: &'a Reach,
    /// How many cases it is to have. The rules may insist on another number.
    wanted: u64,
    pub(super) cases: u64,
    pub(super) place: Bookmark,
    transcript: Transcript,
}

impl<'a> FileInProgress<'a> {
    pub(super) fn new(
        generator: &Generator,
        layout: &'a Layout,
        reach: &'a Reach,
        wanted: u64,
    ) -> Self {
        let (place, transcript) = (generator.start.clone(), Transcript::default());
        Self { layout, reach, wanted: wanted.min(layout.capacity), cases: 0, place, transcript }
    }

    pub(super) fn has_room(&self) -> bool {
        !self.place.is_done && self.cases < self.wanted
    }

    /// Adds the case that has the values of `guide`.
    pub(super) fn follow(
        &mut self,
        generator: &mut Generator,
        guide: &Tape,
    ) -> Result<(), Failure> {
        let recipe =
            self.layout.for_cases(Recipe::plain(Scale::default(), Spread::Least), self.wanted);
        let (case, cursor) = generator.draw(&mut self.place, &recipe, guide, self.reach.subtask)?;
        self.add(case, cursor)
    }

    /// Draws the remaining cases, each by the next of the `recipes`, if solving them takes about so many steps.
    pub(super) fn finish(
        &mut self,
        generator: &mut Generator,
        mut recipes: impl FnMut(&mut Generator) -> Recipe,
        steps: u64,
    ) -> Result<Vec<u8>, Failure> {
        let (last_step, solved_before, mut early_ends) =
            (generator.steps + DRAWING_STEPS, generator.solving_steps, 0);
        while !self.place.is_done && (self.cases != self.wanted || !self.try_to_end(generator)?) {
            let mut recipe = self.layout.for_cases(recipes(generator), self.wanted);
            let Reach { styles, subtask, case_steps, .. } = self.reach;
            let (case, cursor) = self.layout.draw_legal(
                generator,
                &mut self.place,
                &mut recipe,
                Retries::patient(styles, &[]),
                *subtask,
            )?;
            // The value that ends a file may be drawn by chance.
            if case.cases.is_empty() && self.cases < self.wanted && early_ends < 20 + self.cases {
                early_ends += 1;
                continue;
            }
            if let Some(case_steps) = case_steps {
                generator.solve(&case.cases, *case_steps)?;
            }
            self.add(case, cursor)?;
            if self.cases > MOST_CASES && !self.place.is_done && self.layout.counts.is_empty() {
                return Err(Failure::Rejected("no value that was tried ends the input".to_owned()));
            }
            // The first cases may fill a table for the others, so they say little about the rest.
            let solving = generator.solving_steps - solved_before;
            let is_too_slow = solving > steps
                || solving > steps / 3 && solving / self.cases.max(1) > 4 * steps / self.wanted;
            if (is_too_slow || generator.steps > last_step) && !self.place.is_done {
                return Err(Failure::TooLarge);
            }
        }
        if self.cases == 0 {
            return Err(Failure::Rejected("`cases` yields no case".to_owned()));
        }
        self.transcript.finish();
        Ok(mem::take(&mut self.transcript.text))
    }

    /// Fills it up with cases that are as small as may be.
    pub(super) fn close(mut self, generator: &mut Generator) -> Result<Vec<u8>, Failure> {
        let Reach { scale, styles, .. } = self.reach;
        let mut sizes = (0..).map(|case: u64| 1 + case.min(8));
        let small = |_: &mut Generator| {
            let most = sizes.next().unwrap_or_default();
            Recipe {
                styles: styles.clone(),
                ..Recipe::plain(scale.map(|size| size.min(most)), Spread::Even)
            }
        };
        self.finish(generator, small, CLOSING_STEPS)
    }

    fn add(&mut self, case: DrawnCase, cursor: Cursor) -> Result<(), Failure> {
        for read in &case.tape.0 {
            self.transcript.push_read(&read.request, &data_of(read));
        }
        self.cases += u64::from(!case.cases.is_empty());
        self.place.advance(cursor, case.tape);
        if self.transcript.text.len() as u64 > MOST_BYTES { Err(Failure::TooLarge) } else { Ok(()) }
    }

    /// Offers `cases` the values that may end an input: those near zero, the bounds, and the numbers that
    /// the rules name. Returns whether it has taken one so.
    fn try_to_end(&mut self, generator: &mut Generator) -> Result<bool, Failure> {
        let near_zero = [0]
            .into_iter()
            .chain([1; 15])
            .map(|size| Recipe::plain(Scale::uniform(size), Spread::Even));
        let far = Recipe::plain(Scale::uniform(LARGEST_SIZE), Spread::Top);
        let numbers = generator.rules.source.text().as_str().split(|c: char| !c.is_ascii_digit());
        let named = numbers
            .filter_map(|number| number.parse::<i64>().ok())
            .take(100)
            .flat_map(|number| [number, -number]);
        let offers = near_zero
            .map(|recipe| (recipe, None))
            .chain(named.map(|number| (far.clone(), Some(number))))
            .chain([(far.clone(), None)]);
        let mut guide = Tape::default();
        for (recipe, number) in offers {
            let changed = number.map(|number| guide.with_all_amounts(number)).unwrap_or_default();
            match unless_fatal(generator.draw(&mut self.place, &recipe, &changed, None))? {
                Ok((case, cursor)) if case.cases.is_empty() => {
                    return self.add(case, cursor).map(|()| true);
                }
                Ok((case, _)) if number.is_none() => guide = case.tape,
                _ => {}
            }
        }
        Ok(false)
    }
}

/// Fails if the rules read cases until a value that cannot be found.
pub(super) fn check_ending(
    generator: &mut Generator,
    layout: &Layout,
    reach: &Reach,
) -> Result<(), Refusal> {
    if !layout.counts.is_empty() || layout.capacity == 1 {
        return Ok(());
    }
    let mut unsolved = reach.clone();
    unsolved.case_steps = None;
    let mut file = FileInProgress::new(generator, layout, &unsolved, 1);
    let small = |_: &mut Generator| Recipe {
        styles: reach.styles.clone(),
        ..Recipe::plain(reach.scale.clone(), Spread::Even)
    };
    match unless_fatal(file.finish(generator, small, 0))? {
        Err(failure) if file.cases > MOST_ROUNDS => Err(no_input(&failure)),
        _ => Ok(()),
    }
}

/// A file, and the places in some list of the cases that it starts with.
pub(super) type Packed = (Vec<u8>, Vec<usize>);

/// Files with the cases that have the values of `guides`, at most `per_file` in each.
pub(super) fn pack(
    generator: &mut Generator,
    layout: &Layout,
    reach: &Reach,
    guides: &[&Tape],
    per_file: usize,
) -> Result<Vec<Packed>, Refusal> {
    let (places, mut files) = (Vec::from_iter(0..guides.len()), Vec::new());
    let per_file = if layout.has_header { 1 } else { per_file.clamp(1, layout.capacity as usize) };
    let mut pending = Vec::from_iter(places.chunks(per_file).rev().map(<[usize]>::to_vec));
    // Cases that fit no file together get files of their own, but not without end.
    let most_files = 2 * pending.len() + 16;
    while let Some(mut places) =
        pending.pop().filter(|_| files.len() < most_files || layout.counts.is_empty())
    {
        let mut file = FileInProgress::new(generator, layout, reach, places.len() as u64);
        let mut followed = places.iter();
        let mut result = Ok(());
        while let (true, Some(&place)) = (result.is_ok() && file.has_room(), followed.next()) {
            result = file.follow(generator, guides[place]);
        }
        let taken = file.cases as usize;
        match unless_fatal(result.and_then(|()| file.close(generator)))? {
            Ok(text) => {
                pending.extend(
                    Some(places.split_off(taken)).filter(|rest| !rest.is_empty() && taken > 0),
                );
                files.push((text, places));
            }
            // Most likely the rules bound the total size of a file's cases.
            Err(_) if places.len() > 1 => {
                places.sort_by_cached_key(|&place| guides[place].len());
                let total: usize = places.iter().map(|&place| guides[place].len()).sum();
                let mut sum = 0;
                let light = places.iter().take_while(|&&place| {
                    sum += guides[place].len();
                    2 * sum <= total
                });
                let heavy = places.split_off(light.count().clamp(1, places.len() - 1));
                pending.extend([heavy, places]);
            }
            Err(_) => {}
        }
    }
    Ok(files)
}
