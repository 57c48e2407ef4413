//! Finds the move with which a program lost a dialogue, and one that would have won.
//!
//! Only the interactor knows how a move is written. So the dialogue is played again, and from its last
//! move backwards, other replies are tried on copies of the interactor until one leads to its consent.

use std::collections::VecDeque;
use std::iter;
use std::time::{Duration, Instant};

use perfectplay_problem::text::quoted;
use perfectplay_rules::{Data, FaultKind, Request};

use super::talk::Talk;
use crate::rules::local::Asker;
use crate::rules::problem::tape::{TapedRead, data_of};

const MOST_TRIES: u32 = 30_000;
const LONGEST_TIME: Duration = Duration::from_secs(2);
/// Each read of a continuation takes a copy of the interactor, and a frame of the stack.
const MOST_READS: u32 = 300;
/// Of a longer list or word, only small changes to the one that the judge has shown are tried.
const LONGEST_LISTED: usize = 1 << 16;
/// How far back the search may go.
const LAST_MOVES: usize = 32;

/// The interactor while it waits for a reply.
#[derive(Clone)]
struct Waiting {
    talk: Talk,
    request: Request,
    /// Its last line.
    said: String,
}

/// Where a reply leads.
enum Sequel {
    Accepted,
    Rejected,
    /// With whether the interactor has spoken, and so has ended the program's move.
    Waiting(Box<Waiting>, bool),
}

/// The search has met a limit, a fault of the rules, or a read whose values it cannot list.
struct GivenUp;

struct Search<'a> {
    asker: &'a mut Asker,
    tries: u32,
    started: Instant,
    /// The first whole move that the interactor has let pass.
    tolerated: Option<String>,
}

/// `talk` has the picks that it had before `case`, in which it has rejected `replies`.
pub(super) fn better_move(
    mut talk: Talk,
    case: &Data,
    replies: &[Data],
    asker: &mut Asker,
) -> Option<String> {
    let mut search = Search { asker, tries: 0, started: Instant::now(), tolerated: None };
    talk.machine.start_refereeing(case).ok()?;
    let (mut moves, mut count) = (VecDeque::new(), 0);
    let mut sequel = search.go_on(talk, String::new())?;
    for (index, reply) in replies.iter().enumerate() {
        let Sequel::Waiting(waiting, has_spoken) = sequel else { return None };
        if has_spoken || count == 0 {
            count += 1;
            moves.truncate(LAST_MOVES - 1);
            let is_late = replies.len() - index <= MOST_READS as usize;
            moves.push_front((is_late.then(|| waiting.clone()), String::new()));
        }
        if moves[0].0.is_some() {
            moves[0].1 = joined(&moves[0].1, reply);
        }
        sequel = search.reply(*waiting, reply)?;
    }
    search.started = Instant::now();
    for (back, (waiting, played)) in moves.into_iter().enumerate() {
        let played = format!("move {}, {}", count - back, quoted(&played));
        match search.winning_move(&*waiting?, Some(""), 0) {
            Ok(Some(better)) => {
                let better = quoted(&better);
                return Some(format!("{played}, gave up the win; {better} would have kept it"));
            }
            Ok(None) => {}
            Err(GivenUp) => {
                return Some(match search.tolerated.filter(|_| back == 0) {
                    Some(other) => {
                        format!(
                            "in place of {played}, the judge would have taken {}",
                            quoted(&other)
                        )
                    }
                    None => format!("the search for a better move was given up at {played}"),
                });
            }
        }
    }
    None
}

/// The words of a move, with one more read.
fn joined(start: &str, reply: &Data) -> String {
    let words = match reply {
        Data::Tuple(items) => items.iter().fold(String::new(), |words, item| joined(&words, item)),
        Data::Text(word) => word.as_str().to_owned(),
        number => number.to_string(),
    };
    if start.is_empty() { words } else { format!("{start} {words}") }
}

impl Search<'_> {
    /// Nothing after a fault that says nothing of the reply.
    fn go_on(&mut self, mut talk: Talk, mut said: String) -> Option<Sequel> {
        let mut has_spoken = false;
        match talk.run(self.asker, &mut |line| (said, has_spoken) = (line.to_owned(), true)) {
            Ok(Some(request)) => {
                Some(Sequel::Waiting(Box::new(Waiting { talk, request, said }), has_spoken))
            }
            Ok(None) => Some(Sequel::Accepted),
            Err(fault) => (fault.kind() == FaultKind::Assertion).then_some(Sequel::Rejected),
        }
    }

    fn reply(&mut self, mut waiting: Waiting, reply: &Data) -> Option<Sequel> {
        waiting.talk.machine.supply(&waiting.request, reply).ok()?;
        self.go_on(waiting.talk, waiting.said)
    }

    /// The move after which the interactor can be led to accept, if there is one.
    /// `start` has the words of that move so far, until the move is over.
    fn winning_move(
        &mut self,
        waiting: &Waiting,
        start: Option<&str>,
        reads: u32,
    ) -> Result<Option<String>, GivenUp> {
        for values in candidates(&waiting.request, &waiting.said).ok_or(GivenUp)? {
            self.tries += 1;
            if self.tries > MOST_TRIES
                || reads > MOST_READS
                || self.started.elapsed() > LONGEST_TIME
            {
                return Err(GivenUp);
            }
            if !is_legal(waiting, &values) {
                continue;
            }
            let reply = data_of(&TapedRead::new(None, waiting.request.clone(), values));
            let words = start.map(|start| joined(start, &reply));
            match self.reply(waiting.clone(), &reply).ok_or(GivenUp)? {
                Sequel::Accepted => return Ok(Some(words.unwrap_or_default())),
                Sequel::Rejected => {}
                Sequel::Waiting(next, has_spoken) => {
                    let unfinished = words.as_deref().filter(|_| !has_spoken);
                    if has_spoken && self.tolerated.is_none() {
                        self.tolerated.clone_from(&words);
                    }
                    if let Some(whole) = self.winning_move(&next, unfinished, reads + 1)? {
                        return Ok(Some(words.filter(|_| has_spoken).unwrap_or(whole)));
                    }
                }
            }
        }
        Ok(None)
    }
}

/// Values for a read, as on a tape. Nothing if they cannot be listed.
fn candidates(request: &Request, said: &str) -> Option<Box<dyn Iterator<Item = Vec<i64>>>> {
    Some(match *request {
        Request::Integer { low, high, step, .. } => {
            Box::new((low..=high).step_by(step as usize).map(|value| vec![value]))
        }
        Request::Choice { ref words, .. } => {
            Box::new((0..words.len() as i64).map(|word| vec![word]))
        }
        Request::List { count, low, high, .. } => {
            let shown = Vec::from_iter(said.split(' ').filter_map(|word| word.parse().ok()));
            Box::new(sequences(shown, count, low, high))
        }
        Request::Word { ref alphabet, shortest, longest, .. } => {
            let letter = |letter| alphabet.binary_search(&letter).ok().map(|index| index as i64);
            let (shown, last) =
                (Vec::from_iter(said.chars().filter_map(letter)), alphabet.len() as i64 - 1);
            // Longer words give no candidates, so passing through all their lengths would count no tries.
            let shown_len = Some(shown.len())
                .filter(|len| (shortest.max(LONGEST_LISTED + 1)..=longest).contains(len));
            let lengths = (shortest..=longest.min(LONGEST_LISTED)).chain(shown_len);
            Box::new(lengths.flat_map(move |len| sequences(shown.clone(), len, 0, last)))
        }
        _ => return None,
    })
}

/// All sequences of `len` values in a range. A move is often written as the position after it, so
/// those come first that differ in one place from the sequence that the judge has `shown`.
fn sequences(shown: Vec<i64>, len: usize, low: i64, high: i64) -> impl Iterator<Item = Vec<i64>> {
    let is_position = shown.len() == len && shown.iter().all(|value| (low..=high).contains(value));
    let places = 0..if is_position { len } else { 0 };
    let near = places.flat_map(move |place| (low..=high).map(move |value| (place, value)));
    let near =
        near.map(move |(place, value)| [&shown[..place], &[value], &shown[place + 1..]].concat());
    let first = (len == 0 || low <= high && len <= LONGEST_LISTED).then(|| vec![low; len]);
    near.chain(iter::successors(first, move |last: &Vec<i64>| {
        let place = last.iter().rposition(|&value| value < high)?;
        Some([&last[..place], &[last[place] + 1], &vec![low; len - place - 1]].concat())
    }))
}

fn is_legal(Waiting { talk, request, .. }: &Waiting, values: &[i64]) -> bool {
    let is_allowed =
        || values.iter().all(|&value| talk.machine.without().contains(value) == Ok(false));
    match *request {
        Request::Integer { .. } => is_allowed(),
        Request::List { distinct, ascending, .. } => {
            let repeats = |place: usize| values[..place].contains(&values[place]);
            is_allowed()
                && (!ascending || values.is_sorted())
                && !(distinct && (0..values.len()).any(repeats))
        }
        _ => true,
    }
}
