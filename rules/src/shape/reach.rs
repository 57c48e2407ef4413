//! How far back the moves of a heap game reach, which says when its values must repeat for ever.
//!
//! docs/algorithms.md has the proof.

use perfectplay_search::{LARGEST_HEAP, Reach, Take};

use super::family::Family;
use super::linear::Linear;

/// For formulas that hold up to [`LARGEST_HEAP`].
pub(super) fn of(takes: &[Take], families: &[Family]) -> Option<Reach> {
    let mut reach = Reach {
        settled: takes.last().map_or(0, |take| take.least_heap as u64),
        longest_take: takes.iter().map(|take| take.amount as u64).max().unwrap_or(0),
        least_part: None,
    };
    families.iter().try_for_each(|family| add(&mut reach, family))?;
    Some(reach)
}

/// Adds the moves of `family`, unless they break the proof.
fn add(reach: &mut Reach, family: &Family) -> Option<()> {
    let mut conditions = family.conditions.iter().filter_map(Linear::in_heap_and_round);
    if let Some([.., largest]) = conditions.find(|&[heap, round, _]| heap == -1 && round == 0) {
        reach.settled = reach.settled.max(largest as u64 + 1);
        return Some(());
    }
    match family.parts.as_deref()? {
        [[_, rest]] => add_takes(reach, family, rest),
        [[_, first], [_, second]] => add_splits(reach, family, first, second),
        _ => None,
    }
}

/// The loop must take a fixed amount in each round, and end at one round for all large heaps.
fn add_takes(reach: &mut Reach, family: &Family, rest: &Linear) -> Option<()> {
    let conditions: Vec<[i64; 3]> =
        family.conditions.iter().map(Linear::in_heap_and_round).collect::<Option<_>>()?;
    let ends = conditions.iter().filter(|&&[heap, round, _]| heap == 0 && round < 0);
    let last_round = ends
        .map(|&[_, round, constant]| constant.div_euclid(-round))
        .fold(family.most_rounds - 1, i64::min);
    let last_round = i64::from(u32::try_from(last_round).ok()?);
    // The least heap for which a formula is at least zero in every round.
    let least_heap = |[_, round, constant]: [i64; 3]| {
        let in_last_round = round.checked_mul(last_round)?.checked_add(constant)?;
        Some(in_last_round.min(constant).min(0).unsigned_abs())
    };
    for condition in conditions {
        match condition[0] {
            0 => {}
            1.. => reach.settled = reach.settled.max(least_heap(condition)?),
            _ => return None,
        }
    }
    let rest @ [1, ..] = rest.in_heap_and_round()? else { return None };
    reach.longest_take = reach.longest_take.max(least_heap(rest)?);
    Some(())
}

/// The loop must split the heap in two in every way, once a fixed amount is taken.
fn add_splits(reach: &mut Reach, family: &Family, first: &Linear, second: &Linear) -> Option<()> {
    let (least, other) = match (first.in_heap_and_round()?, second.in_heap_and_round()?) {
        ([0, 1, least], [1, -1, other]) | ([1, -1, other], [0, 1, least]) => (least, other),
        _ => return None,
    };
    let (take, least) =
        (u32::try_from(-least.checked_add(other)?).ok()?, u32::try_from(least).ok()?);
    let (take, least) = (i64::from(take), i64::from(least));
    let mut least_part = None;
    for condition in &family.conditions {
        match condition.in_heap_and_round()? {
            [1, 0, below] => reach.settled = reach.settled.max(below.unsigned_abs()),
            // The loop goes on until the parts are equal, or until the other is the small one.
            [1, -2, end] if least_part.is_none() && end == -take - 2 * least => {
                let is_long_enough = family.most_rounds > (LARGEST_HEAP + end) / 2;
                least_part = Some(is_long_enough.then_some(least)?);
            }
            [1, -1, end]
                if least_part.is_none()
                    && family.most_rounds > LARGEST_HEAP.checked_add(end)? =>
            {
                least_part =
                    Some(u32::try_from(other.checked_sub(end)?).ok()?.max(least as u32).into());
            }
            _ => return None,
        }
    }
    reach.longest_take = reach.longest_take.max(take as u64);
    reach.least_part = reach.least_part.max(Some(least_part?.max(1) as u64));
    Some(())
}
