//! Generated sets are sound, and catch the programs that people get wrong.

use std::os::unix::fs::MetadataExt;
use std::time::Instant;

use nix::sys::signal::Signal;
use perfectplay::{DoubleMove, Method, Position};
use perfectplay_problem::Limits;

use crate::workdir::{Workdir, finish, signal};

/// The inputs of a new set, by name.
fn generate(workdir: &Workdir, game: &str, seed: u64) -> Vec<(String, String)> {
    workdir.run(&format!("generate --game {game} --seed {seed} -o set{seed}")).exits(0);
    assert_eq!(workdir.run(&format!("check --strict set{seed}")).exits(0).err, "");
    let files = walkdir::WalkDir::new(workdir.path(&format!("set{seed}")))
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap);
    let inputs = files
        .filter(|file| !file.path_is_symlink())
        .filter(|file| file.path().extension().is_some_and(|extension| extension == "in"));
    inputs
        .map(|file| {
            (
                file.path().file_stem().unwrap().to_str().unwrap().to_owned(),
                std::fs::read_to_string(file.path()).unwrap(),
            )
        })
        .collect()
}

fn score(
    workdir: &Workdir,
    tests: &[(String, String)],
    program: impl Fn(Position) -> String,
) -> u32 {
    for (name, input) in tests {
        let positions =
            perfectplay_games::reader(input.as_bytes(), None, Limits::default(), Method::Direct);
        workdir.write(
            &format!("s/{name}.out"),
            positions.map(|item| program(item.unwrap().1) + "\n").collect::<String>(),
        );
    }
    workdir.run("grade set1 --outputs s --format jsonl").fields("summary", &["score"])[0]
        .parse()
        .unwrap()
}

/// Plays on from the prefix by the best-move rule, or by always looping the smallest tree.
fn play(position: &DoubleMove, may_merge: bool) -> [u64; 2] {
    let stones = position.stones() as usize;
    // A component is named after one of its stones, and all cyclic ones after 0.
    let (mut names, mut open, mut won) = (Vec::from_iter(0..=stones), 2u64 << stones, [0, 0]);
    for turn in 0..=stones {
        let size = |name: usize| names.iter().filter(|&&other| other == name).count() as u64;
        let trees: Vec<usize> = (1..=stones).filter(|&name| size(name) > 0).collect();
        let smallest: Vec<usize> = trees
            .iter()
            .copied()
            .filter(|&name| trees.iter().all(|&other| size(other) >= size(name)))
            .collect();
        let [a, b] = match position.announcements().get(turn) {
            Some(pair) => pair.map(|stone| names[stone as usize]),
            None if may_merge && smallest.len() % 3 == 2 => [smallest[0], smallest[1]],
            None => [smallest.first().copied().unwrap_or(0); 2],
        };
        let survivors: u64 =
            [a, b].iter().map(|&name| if name == 0 { 0 } else { open / 2 / size(name) }).sum();
        (won[1 - turn % 2], open) = (won[1 - turn % 2] + open - survivors, survivors);
        let joined = if a == b { 0 } else { a.min(b) };
        names.iter_mut().filter(|name| [a, b].contains(name)).for_each(|name| *name = joined);
    }
    won
}

#[test]
#[ignore = "writes and grades the largest tests"]
fn double_move_sets_catch_overflow_and_greed() {
    let workdir = Workdir::with(&[]);
    let tests = generate(&workdir, "double-move", 1);
    let score_of = |may_merge: bool, mask: u64| {
        score(&workdir, &tests, |position| {
            let Position::DoubleMove(position) = position else { panic!() };
            let [alice, bob] = play(&position, may_merge);
            format!("{} {}", alice & mask, bob & mask)
        })
    };
    assert_eq!(
        [score_of(true, u64::MAX), score_of(true, u32::MAX.into()), score_of(false, u64::MAX)],
        [100, 69, 0]
    );
    for seed in 2..12 {
        assert_ne!(generate(&workdir, "double-move", seed), tests);
    }
}

/// Grundy values by the plain recurrence, stored through `mask`.
fn grundy_values(mask: usize) -> Vec<Vec<usize>> {
    let mut values = vec![vec![0; 1_001]; 1_001];
    for (a, b) in (0..=1_000)
        .flat_map(|sum: usize| (0..=sum / 2).map(move |b| (sum - b, b)))
        .filter(|&(a, b)| 2 * a + b <= 1_500)
    {
        let mut seen = [false; 512];
        (1..=a / 2).for_each(|half| seen[values[a - 2 * half][b + half]] = true);
        (1..=b / 2).for_each(|half| seen[values[a + half][b - 2 * half]] = true);
        values[a][b] = seen.iter().position(|seen| !seen).unwrap() & mask;
        values[b][a] = values[a][b];
    }
    values
}

#[test]
#[ignore = "writes and grades the largest tests"]
fn pile_pairs_sets_catch_bytes_and_parity() {
    let workdir = Workdir::with(&[]);
    let tests = generate(&workdir, "pile-pairs", 1);
    let score_of = |value: &dyn Fn(usize, usize) -> usize| {
        score(&workdir, &tests, |position| {
            let Position::PilePairs(game) = position else { panic!() };
            let xor =
                game.pairs().iter().fold(0, |xor, &[a, b]| xor ^ value(a as usize, b as usize));
            if xor == 0 { "NO" } else { "YES" }.to_owned()
        })
    };
    let (right, bytes) = (grundy_values(usize::MAX), grundy_values(0xff));
    assert_eq!(score_of(&|a, b| right[a][b]), 100);
    assert_eq!(score_of(&|a, b| bytes[a][b]), 0);
    assert_eq!(score_of(&|a, b| right[a][b] & 0xff), 0);
    assert_eq!(score_of(&|a, b| usize::from(a.abs_diff(b) > 1)), 0);
    assert_eq!(score_of(&|a, b| right[a.min(499)][b.min(499)]), 0);
    assert_eq!(score_of(&|a, b| a.abs_diff(b) / 2), 0);

    let answers = workdir.run("solve set1").out;
    assert!((45..=55).contains(&(100 * answers.matches(": NO").count() / answers.lines().count())));
}

#[test]
fn other_tests_are_replaced_only_by_force() {
    let workdir = Workdir::with(&[]);
    workdir.run_both("generate --game double-move --seed 1 -o set").exits(0);
    workdir.run("generate --game double-move --seed 2 -o set").exits(2).says("--force");
    workdir.run("generate --game double-move --seed 2 -o set --force").exits(0);
    workdir.run("check --strict set").exits(0);
}

#[test]
fn a_test_and_its_answer_change_together_and_only_when_asked() {
    let workdir = Workdir::with(&[]);
    let generate =
        |flags: &str| workdir.run(&format!("generate --game double-move -o set {flags}"));
    generate("--max-stones 20").exits(2).says("nothing was written").says("--max-stones");
    assert!(!workdir.path("set").exists());

    generate("").exits(0);
    let edited = "set/data/sample/01-opening.ans";
    workdir.write(edited, "edited");
    let contents = || workdir.shell("find set -type f | sort | xargs cat").out;
    let before = contents();
    generate("").exits(2).says("01-opening.ans holds another answer; --force");
    generate("--seed 2 --force --max-stones 20").exits(2);
    assert_eq!(contents(), before);
    generate("--force").exits(0);
    assert_eq!(workdir.read(edited), "4 4\n");
}

#[test]
#[ignore = "generates a test set many times"]
fn no_input_is_left_with_an_old_answer_whenever_generate_is_stopped() {
    let workdir = Workdir::with(&[]);
    let first_random = "set/data/secret/group1/104-forest.in";
    workdir.run("generate --game double-move -o set").exits(0);
    for (seed, how) in (2..12).zip([Signal::SIGINT, Signal::SIGKILL].iter().cycle()) {
        let inode = || std::fs::metadata(workdir.path(first_random)).unwrap().ino();
        let old = inode();
        let child =
            workdir.spawn(&format!("generate --game double-move -o set --force --seed {seed}"));
        // Stop it as it starts to replace files.
        let started = Instant::now();
        while inode() == old {
            assert!(started.elapsed().as_secs() < 120, "no file is replaced");
        }
        signal(&child, *how);
        finish(child);
        let verdicts = workdir.run("check set --format jsonl").fields("test", &["verdict"]);
        assert!(verdicts.iter().all(|verdict| verdict == "ok" || (verdict == "missing" && *how == Signal::SIGKILL)));
    }
}

#[test]
#[ignore = "writes the largest tests"]
fn a_seed_gives_the_same_tests_each_time_and_another_seed_gives_others() {
    for game in ["double-move", "pile-pairs"] {
        let [first, again, other] = [1, 1, 2].map(|seed| generate(&Workdir::with(&[]), game, seed));
        assert!(first == again && first != other, "{game}");
    }
}
