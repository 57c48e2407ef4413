//! Runs a rules file from input to output, with the plainest parser and search that will do.

use std::collections::{HashMap, HashSet, VecDeque};
use std::sync::Arc;

use perfectplay_rules::{
    Answering, Data, Fallible, Fault, Machine, Module, Parameters, Question, Reading, Request,
    Source, Valuer,
};
use perfectplay_search::{Ask, Game, Goal, Move, NextMove, Outcome, Parts, Side, Worth};

use crate::budget::Limited;

/// A loaded file, and the values that have been found under it.
pub(crate) struct Player {
    pub(crate) machine: Machine,
    pub(crate) budget: Arc<Limited>,
    /// How many moves in a row the search follows. It recurses.
    pub(crate) most_depth: usize,
    values: HashMap<Parameters, HashMap<Vec<u8>, i64>>,
}

impl Player {
    pub(crate) fn load(source: &Source, budget: &Arc<Limited>) -> Fallible<Self> {
        let module = Module::load(source, &budget.allowance)?;
        let machine = Machine::alone(Arc::new(module), &budget.allowance)?;
        Ok(Self { machine, budget: budget.clone(), most_depth: 200, values: HashMap::new() })
    }

    /// The cases in `input`, which is trusted to fit the rules.
    pub(crate) fn cases(&mut self, input: &str) -> Fallible<Vec<Data>> {
        let lines = input.lines().map(|line| line.split_whitespace().collect());
        let mut input = Input(lines.filter(|line: &VecDeque<_>| !line.is_empty()).collect());
        let mut cases = Vec::new();
        let mut reader = self.machine.clone();
        reader.start_cases()?;
        loop {
            match reader.read_on(self)? {
                Reading::Wants(request) => reader.supply(&request, &input.read(&request)?)?,
                Reading::Case(_) if cases.len() == 200_000 => {
                    return Err(Fault::limit("too many cases"));
                }
                Reading::Case(case) => cases.push(case),
                Reading::Done => return Ok(cases),
            }
        }
    }

    pub(crate) fn answer(&mut self, case: &Data) -> Fallible<String> {
        let mut position = Parts::default();
        let mut progress = self.machine.answer(case, &mut position)?;
        loop {
            let question = match progress {
                Answering::Asks(question) => question,
                Answering::Done(output) => return Ok(output.text),
            };
            let value = self.worth(&question, &position, &self.machine.parameters().clone())?;
            progress = self.machine.reply(question, value, &mut position)?;
        }
    }

    /// Every move from the state with this key.
    pub(crate) fn moves(&mut self, state: &[u8]) -> Fallible<Vec<Move>> {
        let (mut moves, mut found) = (Vec::new(), Move::default());
        self.machine.start_moves(state, Side::Left)?;
        loop {
            match self.machine.next_move(&mut found)? {
                NextMove::Found => {
                    self.machine.fuel().count(20 + found.parts.key_bytes());
                    moves.push(found.clone());
                }
                NextMove::Paused => {
                    self.machine.fuel().pause().map_err(|stop| {
                        self.machine.explain(stop.into(), &Parts::default(), None)
                    })?
                }
                NextMove::NoMore => return Ok(moves),
            }
        }
    }

    /// The Grundy value, the score, or in misère play 1 for a win.
    fn position_value(
        &mut self,
        position: &Parts,
        known: &mut Known,
        depth: usize,
    ) -> Fallible<i64> {
        if self.machine.play().goal == Goal::Misere {
            let mut states: Vec<&[u8]> = position.iter().collect();
            states.sort_unstable();
            let mut whole = Parts::default();
            whole.push_joined(&states);
            return self.value(whole.get(0), known, depth);
        }
        position.iter().try_fold(0, |total, state| Ok(total ^ self.value(state, known, depth)?))
    }

    fn value(&mut self, key: &[u8], known: &mut Known, depth: usize) -> Fallible<i64> {
        if let Some(&value) = known.get(key) {
            return Ok(value);
        }
        let depth = depth.checked_sub(1).ok_or_else(|| Fault::limit("play is too long"))?;
        let play = self.machine.play().goal;
        let moves = if play == Goal::Misere { self.moves_in_sum(key)? } else { self.moves(key)? };
        let mut results = HashSet::new();
        for Move { points, parts, .. } in moves {
            let value = self.position_value(&parts, known, depth)?;
            results.insert(if play == Goal::Scoring { points.wrapping_sub(value) } else { value });
        }
        let value = match play {
            Goal::Normal => (0..).find(|value| !results.contains(value)).unwrap_or_default(),
            Goal::Misere => i64::from(results.is_empty() || results.contains(&0)),
            Goal::Scoring => results.into_iter().max().unwrap_or(0),
        };
        known.insert(key.to_vec(), value);
        Ok(value)
    }

    fn moves_in_sum(&mut self, key: &[u8]) -> Fallible<Vec<Move>> {
        let (mut states, mut moves) = (Parts::default(), Vec::new());
        states.push_split(key);
        for (moved, state) in states.iter().enumerate() {
            for mut found in self.moves(state)? {
                self.machine.fuel().count(20 * key.len());
                self.machine.fuel().pause()?;
                for (_, other) in states.iter().enumerate().filter(|&(place, _)| place != moved) {
                    found.parts.push(other);
                }
                moves.push(found);
            }
        }
        Ok(moves)
    }
}

type Known = HashMap<Vec<u8>, i64>;

/// The unread words of each line.
struct Input<'a>(VecDeque<VecDeque<&'a str>>);

impl<'a> Input<'a> {
    fn word(&mut self) -> Fallible<&'a str> {
        let line = self.0.front_mut().ok_or_else(|| Fault::new("the input has ended"))?;
        let word = line.pop_front().unwrap_or_default();
        if line.is_empty() {
            self.0.pop_front();
        }
        Ok(word)
    }

    fn integers(&mut self, count: usize) -> Fallible<Vec<i64>> {
        (0..count).map(|_| self.word()?.parse().map_err(|_| Fault::new("no integer"))).collect()
    }

    fn read(&mut self, request: &Request) -> Fallible<Data> {
        Ok(match *request {
            Request::AtEnd => self.0.is_empty().into(),
            Request::Integer { .. } => self.integers(1)?[0].into(),
            Request::List { count, .. } => Data::tuple(self.integers(count)?),
            Request::Word { .. } => self.word()?.into(),
            Request::Line { group, is_single } => {
                let numbers = self.integers(self.0.front().map_or(1, VecDeque::len))?;
                let Some(group) = group else { return Ok(Data::tuple(numbers)) };
                let mut states = numbers.chunks(group).map(|state| match state {
                    [only] if group == 1 => Data::Int(*only),
                    _ => Data::tuple(state.iter().copied()),
                });
                if is_single { states.next().unwrap_or(Data::None) } else { Data::sum(states) }
            }
            _ => return Err(Fault::new("the tests of the games crate cover this read")),
        })
    }
}

impl Valuer for Player {
    fn worth(
        &mut self,
        question: &Question,
        position: &Parts,
        given: &Parameters,
    ) -> Fallible<Worth> {
        if !Arc::ptr_eq(given, self.machine.parameters()) {
            self.machine.use_parameters(given.to_vec())?;
        }
        let mut known = self.values.remove(given).unwrap_or_default();
        let value = self.position_value(position, &mut known, self.most_depth)?;
        self.values.insert(given.clone(), known);
        Ok(match question.asked.ask() {
            Ask::Outcome => Worth::Outcome(if value == 0 { Outcome::Loss } else { Outcome::Win }),
            Ask::Grundy => Worth::Grundy(value as u64),
            Ask::Mean if self.machine.play().goal == Goal::Scoring => Worth::Mean(value.into()),
            _ => return Err(Fault::limit("this player knows only plain games")),
        })
    }
}
