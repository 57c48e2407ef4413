//! Whatever the text, loading and running it ends in answers or in a fault that can be shown.

use std::fs;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use crate::budget::Limited;
use crate::{examples, files, solve, source};

/// Pieces of Python, with a space between them.
const WORDS: &str = "\n \n\t \t \\\n ( ) [ ] { } , : ; . = == < + - * ** // % << += ' \" ''' f' # \
    0 1 -1 64 9223372036854775807 1e é None True a b moves def return yield from if else for in \
    while break lambda not and is assert import range len Sum wins read .append .parts \
    1.5 1e308 1e-9 / | & := del nonlocal @cache {0} {0:1} '%5d' {a!r:>9} .format .items() Fraction float \
    round Counter deque Again Chance Cost WIN DRAW Approx value outcome distance player";

static EXAMPLES: LazyLock<Vec<String>> = LazyLock::new(|| {
    files(&examples(), "py").iter().map(|path| fs::read_to_string(path).unwrap()).collect()
});

fn word() -> impl Strategy<Value = &'static str> {
    select(Vec::from_iter(WORDS.split(' ').chain([" "; 8])))
}

/// An example in which a few words are replaced with others of its own, or with any.
fn mutated_example() -> impl Strategy<Value = String> {
    let edits = vec((any::<Index>(), any::<Index>(), proptest::option::of(word())), 1..3);
    (select(&EXAMPLES[..]), edits).prop_map(|(example, edits)| {
        let mut words = words_of(&example);
        for (place, other, word) in edits {
            let place = place.index(words.len());
            words[place] = word.unwrap_or(*other.get(&words));
        }
        words.concat()
    })
}

fn words_of(mut text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    while !text.is_empty() {
        let len = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
        let (word, rest) = text.split_at(len.max(text.ceil_char_boundary(1)));
        words.push(word);
        text = rest;
    }
    words
}

fn check(text: &str) -> Result<(), TestCaseError> {
    let (source, budget) = (source(text), Limited::new(2 << 20, 2));
    if let Err(fault) = solve(&source, "1\n2 2\n1 2\n2 1\n", &budget) {
        let line = fault.on_one_line(&source);
        prop_assert!(line.starts_with("rules.py") && !line.contains(char::is_control), "{line:?}");
        prop_assert!(fault.drawn(&source).starts_with("error: "));
    }
    prop_assert_eq!(budget.held(), 0);
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_bytes_are_handled(bytes in vec(any::<u8>(), 0..40)) {
        check(&String::from_utf8_lossy(&bytes))?;
    }

    #[test]
    fn any_words_are_handled(words in vec(word(), 0..12)) {
        check(&words.concat())?;
    }

    #[test]
    fn a_mutated_example_is_handled(text in mutated_example()) {
        check(&text)?;
    }
}
