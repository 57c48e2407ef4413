//! A generated Double Move set fails every small mutation of a right program, on any seed.

use std::cmp::Ordering;

use crate::workdir::Workdir;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Part {
    Single,
    Tree,
    Cyclic,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Joining {
    OneStone,
    OneComponent,
    Apart,
    /// Two trees, the first smaller, equal or larger.
    Trees(Ordering),
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Mutant {
    None,
    /// This player's announcement of this kind loses one plan too many.
    Miscounted(usize, [Part; 2], Joining),
    /// This player's clash is charged to the other, if it comes in the first or the last two turns.
    ClashMischarged {
        player: usize,
        link: Joining,
        is_early: bool,
    },
    EarlyClashIsAlices,
    PlaysOnAfterAClash,
    IgnoresTheLastAnnouncement,
    AliceAlwaysMovesNext,
    /// Counts 2c ways for c cycles, in place of 2^c.
    CyclesAddUp,
    CyclesCountUpTo(u32),
    CycleCountsItsStones,
    AttachingForgetsTheCycle,
    MergesOnlyUpTo(u64),
    NeverMergesSize(u64),
    MergesOnlyRunsUpTo(usize),
    MergesRunsOfFour,
    MergesEvenRuns,
    MergesNearlyEqualTrees,
    LoopsTheLargest,
    MergedTreeGoesLast,
    Wraps(u32),
}

/// The mover's winning plans and all plans, for trees of these sizes in ascending order.
fn best_play(mut trees: Vec<u64>, mutant: Mutant) -> (u64, u64) {
    let plans = (2 << trees.len()) * trees.iter().product::<u64>();
    let Some(&size) = trees.first() else { return (0, plans) };
    let run = trees.iter().take_while(|&&other| other == size).count();
    let merges = match mutant {
        Mutant::MergesOnlyUpTo(most) if size > most => false,
        Mutant::NeverMergesSize(never) if size == never => false,
        Mutant::MergesOnlyRunsUpTo(most) if run > most && size > 1 => false,
        Mutant::MergesRunsOfFour if run == 4 && size > 1 => true,
        Mutant::MergesEvenRuns if size > 1 => run % 2 == 0,
        Mutant::MergesNearlyEqualTrees if size > 1 && trees.get(1) == Some(&(size + 1)) => true,
        _ => run % 3 == 2,
    };
    if merges {
        let merged = trees.drain(..2).sum();
        trees.push(merged);
        if mutant != Mutant::MergedTreeGoesLast {
            trees.sort_unstable();
        }
    } else {
        trees.remove(if mutant == Mutant::LoopsTheLargest { trees.len() - 1 } else { 0 });
    }
    let (wins, later_plans) = best_play(trees, mutant);
    ((later_plans - wins) * if merges { 1 } else { 2 }, plans)
}

fn solve(numbers: &[usize], mutant: Mutant) -> [u64; 2] {
    let (stones, mut pairs) = (numbers[0], numbers[2..].as_chunks::<2>().0);
    if mutant == Mutant::IgnoresTheLastAnnouncement && pairs.len() > stones {
        pairs = &pairs[..stones - 1];
    }
    let (mut names, mut is_cyclic) = (Vec::from_iter(0..=stones), vec![false; stones + 1]);
    let size = |names: &[usize], name: usize| names.iter().filter(|&&n| n == name).count() as u64;
    let (mut alive, mut wins) = (1u64, [0u64; 2]);
    for (turn, pair) in pairs.iter().enumerate() {
        let [a, b] = pair.map(|stone| names[stone]);
        let parts = [a, b].map(|name| match size(&names, name) {
            _ if is_cyclic[name] => Part::Cyclic,
            1 => Part::Single,
            _ => Part::Tree,
        });
        let link = if pair[0] == pair[1] {
            Joining::OneStone
        } else if a == b {
            Joining::OneComponent
        } else if parts == [Part::Tree; 2] {
            Joining::Trees(size(&names, a).cmp(&size(&names, b)))
        } else {
            Joining::Apart
        };
        let ways = |name: usize| if is_cyclic[name] { 0 } else { alive / size(&names, name) };
        let (survivors, is_clash) = (ways(a) + ways(b), parts == [Part::Cyclic; 2]);
        let loser = match mutant {
            Mutant::ClashMischarged { player, link: l, is_early }
                if is_clash
                    && (player, l) == (turn % 2, link)
                    && if is_early {
                        turn <= 3 && turn + 1 < stones
                    } else {
                        turn + 1 >= stones
                    } =>
            {
                turn + 1
            }
            Mutant::EarlyClashIsAlices if is_clash && turn < stones => 0,
            _ => turn,
        };
        wins[1 - loser % 2] += (2 * alive - survivors) << (stones - turn);
        wins[1 - turn % 2] += u64::from(mutant == Mutant::Miscounted(turn % 2, parts, link));
        if is_clash && mutant != Mutant::PlaysOnAfterAClash {
            return wins;
        }
        alive = if is_clash { alive } else { survivors };
        is_cyclic[b] |= a == b || (is_cyclic[a] && mutant != Mutant::AttachingForgetsTheCycle);
        names.iter_mut().filter(|name| **name == a).for_each(|name| *name = b);
    }

    if pairs.len() > stones {
        return wins;
    }
    let roots = (1..=stones).filter(|&stone| names[stone] == stone);
    let (cycles, trees): (Vec<usize>, Vec<usize>) = roots.partition(|&root| is_cyclic[root]);
    let factor = match mutant {
        Mutant::CyclesAddUp => (2 * cycles.len() as u64).max(1),
        Mutant::CyclesCountUpTo(most) => 1 << (cycles.len() as u32).min(most),
        Mutant::CycleCountsItsStones => {
            cycles.iter().map(|&root| size(&names, root).max(2)).product()
        }
        _ => 1 << cycles.len(),
    };
    let mut trees: Vec<u64> = trees.into_iter().map(|root| size(&names, root)).collect();
    trees.sort_unstable();
    let (won, plans) = best_play(trees, mutant);
    let mover = if mutant == Mutant::AliceAlwaysMovesNext { 0 } else { pairs.len() % 2 };
    wins[mover] += won * factor;
    wins[1 - mover] += (plans - won) * factor;
    match mutant {
        Mutant::Wraps(bits) => wins.map(|count| count % (1 << bits)),
        _ => wins,
    }
}

/// Each mutant, with the most stones of the smallest subtask that must fail it.
fn mutants() -> Vec<(Mutant, usize)> {
    use Part::{Cyclic, Single, Tree};
    let mut all = vec![
        (Mutant::EarlyClashIsAlices, 4),
        (Mutant::PlaysOnAfterAClash, 4),
        (Mutant::IgnoresTheLastAnnouncement, 10),
        (Mutant::AliceAlwaysMovesNext, 4),
        (Mutant::CyclesAddUp, 4),
        (Mutant::CycleCountsItsStones, 10),
        (Mutant::AttachingForgetsTheCycle, 10),
        (Mutant::MergesRunsOfFour, 25),
        (Mutant::MergesEvenRuns, 25),
        (Mutant::MergesNearlyEqualTrees, 10),
        (Mutant::LoopsTheLargest, 4),
        (Mutant::MergedTreeGoesLast, 25),
        (Mutant::MergesOnlyRunsUpTo(2), 10),
        (Mutant::MergesOnlyRunsUpTo(5), 25),
        (Mutant::MergesOnlyRunsUpTo(16), 35),
        (Mutant::Wraps(16), 25),
        (Mutant::Wraps(32), 35),
        (Mutant::Wraps(36), 35),
    ];
    let subtask = |stones: usize| [4, 10, 25, 35].into_iter().find(|&most| most >= stones).unwrap();
    all.extend((0..35).map(|most| (Mutant::CyclesCountUpTo(most), subtask(most as usize + 1))));
    all.extend((0..17).map(|most| (Mutant::MergesOnlyUpTo(most), subtask(2 * most as usize + 2))));
    all.extend((1..=8).map(|size| (Mutant::NeverMergesSize(size), 35)));
    for player in 0..2 {
        for link in [Joining::OneStone, Joining::OneComponent, Joining::Apart] {
            all.push((Mutant::ClashMischarged { player, link, is_early: true }, 10));
            all.push((Mutant::ClashMischarged { player, link, is_early: false }, 4));
        }
        let within =
            [(Single, Joining::OneStone), (Tree, Joining::OneStone), (Tree, Joining::OneComponent)];
        let mut kinds = within.map(|(part, link)| ([part; 2], link)).to_vec();
        kinds.extend(
            [Ordering::Less, Ordering::Equal, Ordering::Greater]
                .map(|order| ([Tree; 2], Joining::Trees(order))),
        );
        kinds.push(([Single; 2], Joining::Apart));
        for [a, b] in [[Single, Tree], [Single, Cyclic], [Tree, Cyclic]] {
            kinds.extend([([a, b], Joining::Apart), ([b, a], Joining::Apart)]);
        }
        all.extend(
            kinds.into_iter().map(|(parts, link)| (Mutant::Miscounted(player, parts, link), 25)),
        );
    }
    all
}

#[test]
#[ignore = "tries over a hundred mutants on 20 seeds"]
fn every_mutant_fails_on_every_seed() {
    let mut survivors = Vec::new();
    for seed in 1..=20 {
        let workdir = Workdir::with(&[]);
        workdir.run(&format!("generate --game double-move --seed {seed} -o set")).exits(0);
        let mut tests = Vec::new();
        for name in workdir.shell("find set -type f -name '*.in'").out.lines() {
            let input: Vec<usize> =
                workdir.read(name).split_whitespace().flat_map(str::parse).collect();
            let answer = workdir.read(&name.replace(".in", ".ans"));
            let answer: Vec<u64> = answer.split_whitespace().flat_map(str::parse).collect();
            assert_eq!(solve(&input, Mutant::None), answer[..], "{name}");
            tests.push((input, answer));
        }
        for (mutant, most_stones) in mutants() {
            let mut subtask = tests.iter().filter(|(input, _)| input[0] <= most_stones);
            if subtask.all(|(input, answer)| solve(input, mutant) == answer[..]) {
                survivors.push(format!("seed {seed}: {mutant:?}"));
            }
        }
    }
    assert_eq!(survivors, [""; 0], "of {} mutants", mutants().len());
}
