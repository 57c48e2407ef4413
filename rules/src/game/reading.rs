//! Runs `cases`, which stops whenever it reads. Its owner may take the input from a file, or draw it.

use perfectplay_search::Goal;

use super::definitions::Definitions;
use super::machine::{check_arguments, no_result};
use super::{GraphSpec, Machine, Valuer};
use crate::heap::{Heap, Value};
use crate::library::{Helper, wrong_count};
use crate::run::{Event, OwnersCall};
use crate::{Data, Fallible, Fault};

/// What `cases` wants of the input. Both ends of each range are allowed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are the arguments of the functions that read")]
pub enum Request {
    /// Whether it has ended, as a boolean.
    AtEnd,
    /// An integer. `step` is positive. See also [`Machine::without`].
    Integer { low: i64, high: i64, step: i64, ends_line: bool },
    /// Integers, as a tuple. `ascending` allows equal neighbours.
    List { count: usize, low: i64, high: i64, distinct: bool, ascending: bool, ends_line: bool },
    /// A word, as a string. `alphabet` is sorted and has no repeats.
    Word { alphabet: Vec<char>, shortest: usize, longest: usize, ends_line: bool },
    /// One of `words`, as a string. `alphabet` has their characters, sorted and without repeats.
    Choice { words: Vec<String>, alphabet: Vec<char>, ends_line: bool },
    /// A number with at most `digits` decimals. It and its bounds are integers, scaled by 10^`digits`.
    Decimal { low: i64, high: i64, digits: u32, ends_line: bool },
    /// Lines of one word each, as a tuple of strings. `alphabet` and `once` are sorted and have no
    /// repeats, and the first includes the second.
    Grid { rows: usize, columns: usize, alphabet: Vec<char>, once: Vec<char> },
    /// Lines of one edge each, as one flat tuple of all their numbers.
    Graph(GraphSpec),
    /// For a file without `cases`: a line's position, whose states have `group` numbers each. With
    /// no `group` all are one tuple. If `is_single`, the game has no sums.
    Line { group: Option<usize>, is_single: bool },
}

/// How far `cases` has come.
#[derive(Debug)]
pub enum Reading {
    /// It waits for [`Machine::supply`].
    Wants(Request),
    /// It has yielded a case.
    Case(Data),
    /// It has ended.
    Done,
}

impl Machine {
    /// Starts `cases`, or what stands for it.
    pub fn start_cases(&mut self) -> Fallible<()> {
        self.end_case();
        let cases =
            self.module.definitions.cases.unwrap_or(self.module.globals[Helper::Lines as usize]);
        self.interpreter.arguments.clear();
        self.interpreter.start(&self.module.program, cases, &[])
    }

    /// Goes on with `cases`. It must not have ended or failed.
    pub fn read_on(&mut self, valuer: &mut dyn Valuer) -> Fallible<Reading> {
        loop {
            let reading = match self.run_asking(valuer)? {
                Event::Called(call) => self.request(call).map(Reading::Wants),
                Event::Yielded(case) => self.case(case).map(Reading::Case),
                Event::Returned(items, place) => {
                    self.start_iterating("cases", items, place)?;
                    continue;
                }
                Event::Ended => Err(no_result("cases", self.module.definitions.cases_span)),
                _ => Ok(Reading::Done),
            };
            return reading.map_err(|fault| fault.at(self.span()));
        }
    }

    /// Gives `cases` what it wants. A list is given as a tuple.
    pub fn supply(&mut self, request: &Request, data: &Data) -> Fallible<()> {
        let heap = &mut self.interpreter.heap;
        let value = match (request, data) {
            (Request::List { .. } | Request::Grid { .. }, Data::Tuple(items)) => {
                heap.import_list(items)
            }
            (Request::Graph(graph), Data::Tuple(numbers)) => graph.import(heap, numbers),
            _ => heap.import(data),
        };
        let value = value.map_err(|fault| fault.at(self.span()))?;
        self.interpreter.set_result(self.reads_into, value);
        Ok(())
    }

    fn case(&mut self, case: Value) -> Fallible<Data> {
        let heap = &mut self.interpreter.heap;
        let data = heap.export(case)?;
        let Definitions { answer, referee, .. } = self.module.definitions;
        for taker in answer.into_iter().chain(referee.map(|referee| referee.function)) {
            let signature = self.module.program.signature(taker).expect("loading checks it");
            check_arguments(heap, signature, case, "case")?;
        }
        if answer.is_none() && !self.module.only_talks() && !matches!(case, Value::Sum(_)) {
            check_arguments(heap, self.module.moves_signature(), case, "state")?;
        }
        Ok(data)
    }

    pub(super) fn request(&mut self, call: OwnersCall) -> Fallible<Request> {
        self.reads_into = call.to;
        // A plain `read(low, high)` does not pass the last argument.
        if let ("_read", &[_, _, _, _, without]) | ("_read_list", &[.., without]) =
            (call.native.builtin().name, &self.interpreter.arguments[..])
        {
            self.prepare_without(without)?;
        }
        let heap = &self.interpreter.heap;
        let size = |value: Value| value.integer().map(|size| size.max(0) as usize);
        Ok(match (call.native.builtin().name, &self.interpreter.arguments[..]) {
            ("perfectplay.at_end", []) => Request::AtEnd,
            ("perfectplay.at_end", arguments) => {
                return Err(wrong_count("at_end", arguments.len()));
            }
            ("_read", &[low, high, step, ends_line, ..]) => {
                let (low, high, step) = (low.integer()?, high.integer()?, step.integer()?);
                if step < 1 {
                    return Err(Fault::new(format!("the step must be positive, found {step}")));
                }
                Request::Integer { low, high, step, ends_line: heap.is_true(ends_line) }
            }
            ("_read_list", &[count, low, high, distinct, ascending, ends_line, ..]) => {
                let (low, high) = (low.integer()?, high.integer()?);
                let [distinct, ascending, ends_line] =
                    [distinct, ascending, ends_line].map(|flag| heap.is_true(flag));
                Request::List { count: size(count)?, low, high, distinct, ascending, ends_line }
            }
            ("_read_word", &[alphabet, shortest, longest, ends_line]) => {
                let alphabet = checked(alphabet_of(heap, &[alphabet])?)?;
                let (shortest, ends_line) = (size(shortest)?, heap.is_true(ends_line));
                // Only a line end tells an empty word from the token after it.
                if shortest == 0 && !ends_line {
                    return Err(Fault::new("a word that does not end its line cannot be empty")
                        .help("make the shortest length at least 1"));
                }
                Request::Word { alphabet, shortest, longest: size(longest)?, ends_line }
            }
            ("_read_choice", &[ends_line, ref words @ ..]) => {
                let alphabet = alphabet_of(heap, words)?;
                let words = words.iter().map(|&word| Ok(heap.text(word)?.iter().collect()));
                let words = words.collect::<Fallible<Vec<String>>>()?;
                let is_word =
                    |word: &String| !word.is_empty() && !word.contains(char::is_whitespace);
                if words.is_empty() || !words.iter().all(is_word) {
                    return Err(Fault::new(
                        "`read_choice` needs words, each with characters and no white space",
                    ));
                }
                Request::Choice { words, alphabet, ends_line: heap.is_true(ends_line) }
            }
            ("_read_decimal", &[low, high, digits, ends_line]) => {
                // The prelude checks `digits`, since it scales the bounds.
                let (low, high, digits) =
                    (low.integer()?, high.integer()?, digits.integer()? as u32);
                Request::Decimal { low, high, digits, ends_line: heap.is_true(ends_line) }
            }
            ("_read_grid", &[rows, columns, alphabet, once]) => Request::Grid {
                rows: size(rows)?,
                columns: size(columns)?,
                alphabet: checked(alphabet_of(heap, &[alphabet, once])?)?,
                once: alphabet_of(heap, &[once])?,
            },
            ("_read_graph", arguments) if let Ok(arguments) = arguments.try_into() => {
                Request::Graph(GraphSpec::new(heap, arguments)?)
            }
            ("_read_line", _) => {
                let moves = self.module.moves_signature();
                let group = if moves.has_rest { None } else { Some(moves.positional) };
                Request::Line { group, is_single: self.module.play().goal == Goal::Scoring }
            }
            _ => return Err(call.not_allowed()),
        })
    }
}

/// The characters of some strings, sorted and without repeats.
fn alphabet_of(heap: &Heap, texts: &[Value]) -> Fallible<Vec<char>> {
    let mut alphabet = Vec::new();
    for &text in texts {
        let text = heap.text(text)?;
        heap.meter.spend(8 * text.len())?;
        alphabet.extend_from_slice(&text);
    }
    alphabet.sort_unstable();
    alphabet.dedup();
    Ok(alphabet)
}

fn checked(alphabet: Vec<char>) -> Fallible<Vec<char>> {
    if alphabet.is_empty() || alphabet.iter().any(|c| c.is_whitespace()) {
        return Err(Fault::new("the alphabet must have characters, and no white space"));
    }
    Ok(alphabet)
}
