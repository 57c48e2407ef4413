//! Tells which built-in game a program is for, if the user has named none.

use perfectplay_solver::{Contest, Game};

use super::trials::{Stop, Trials};
use crate::Verdict;

/// Each is tried once. They are low, so that a slow program or one with a bug still passes some.
const LEVELS: [u64; 6] = [0, 0, 1, 1, 2, 3];

/// The first game in which the program gives a right answer. No game's answers fit another's.
pub(super) fn of_program(trials: &mut Trials, warnings: &mut Vec<String>) -> Result<Contest, Stop> {
    let contests = Vec::from_iter(Game::BUILT_IN.into_iter().filter_map(Contest::of));
    for contest in &contests {
        let mut samples = trials.samples_of(contest, 0, &|| true)?;
        for level in LEVELS {
            let Ok(Some(sample)) = samples.draw(level) else { continue };
            match trials.run_alone(&sample)?.map(|finding| finding.verdict) {
                Some(Verdict::Ok) => return Ok(contest.clone()),
                // It may be waiting for another format, and would do so each time.
                Some(Verdict::TimeLimit) => break,
                _ => {}
            }
        }
    }
    warnings.push(format!(
        "the program gives no right answer in any built-in game, so {} is assumed; --game names \
         another",
        contests[0].name()
    ));
    Ok(contests[0].clone())
}
