//! Finds the value of one state, by whichever method has become worth its cost.
//!
//! The plain search always starts. A fast search takes over once the question is hard, and a sweep
//! or an array may take over from either at any pause.

use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crate::dense::{ARRAY_EFFORT, Takeover, is_small};
use crate::depth_first::{DepthFirst, LOOKUP_STEPS};
use crate::fast::{Aim, Engine, GrundySearch, PrunedSearch, Pruning, Quest, Team};
use crate::kinds::Kind;
use crate::{Game, Halt, Helpers, IntegerState, Parts, Shortcut, Stop, Table};

/// The steps that make a question hard, or all further questions of its game.
const HARD: u64 = 400_000;
/// A fast search is slow to start, so even in a hard game a question first gets so many pauses without.
const FIRST_PAUSES: u64 = 2;
/// A sweep will most likely take over before so many times that.
const PATIENCE_FOR_SWEEP: u64 = 64;
const FULL_TABLE: &str =
    "the search has had to forget positions, so more --table-memory makes it faster";

/// Which methods a search may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Speed {
    /// It tries every move that it needs, in their order, and trusts no formula.
    Plain,
    /// It uses each shortcut once that is worth its cost.
    Fast,
    /// It starts with the shortcuts, so that tests can reach them with small games.
    Eager,
}

/// What the questions of one search share.
pub(crate) struct Methods<'a> {
    pub(crate) table: &'a Table,
    pub(crate) shortcut: Shortcut<'a>,
    pub(crate) speed: Speed,
    pub(crate) may_sweep: bool,
    pub(crate) helpers: Option<&'a dyn Helpers>,
}

/// A question that is under way.
struct Question<'k, K: Kind> {
    key: &'k [u8],
    want: K::Want,
    /// Its state, if a sweep may take over.
    swept: Option<IntegerState>,
    /// How the fast methods put it, if they may be used.
    quest: Option<(Quest<'k>, Takeover)>,
    /// The steps that searches have taken for it.
    effort: u64,
    /// How often the plain search has paused.
    pauses: u64,
    /// The effort that makes it hard, once [`HARD`] has been reached.
    patience: Option<u64>,
    walk: DepthFirst<K>,
    /// Whether a fast method has the question, so that the path of `walk` says nothing.
    is_fast: bool,
    /// What has made the fast search give up.
    unsupported: Option<&'static str>,
}

impl<'a> Methods<'a> {
    /// The value of the state with this `key`, which a `quest` may put to the fast methods.
    pub(crate) fn value_of<G: Game, K: Kind>(
        &mut self,
        game: &mut G,
        (kind, want): (K, K::Want),
        key: &[u8],
        quest: Option<Quest>,
    ) -> Result<i64, G::Error> {
        game.fuel().spend(LOOKUP_STEPS + key.len())?;
        self.shortcut.table.pause_if_due(game.fuel())?;
        if let Some(value) = self.shortcut.table.get(key, K::least(want)) {
            return Ok(value);
        }
        let quest = quest.filter(|_| self.speed != Speed::Plain && game.lister().is_some());
        if let Some(value) = quest.as_ref().and_then(|quest| self.table.array.value(quest)) {
            self.shortcut.table.count_hits(1);
            return Ok(K::of_reply(want, value));
        }
        let mut question = Question {
            key,
            want,
            swept: IntegerState::of(key).filter(|_| self.may_sweep),
            quest: quest.map(|quest| (quest, Takeover::new(&quest, self.speed == Speed::Eager))),
            effort: 0,
            pauses: 0,
            patience: None,
            walk: DepthFirst::new(kind, game.fuel().allowance()),
            is_fast: false,
            unsupported: None,
        };
        let older_calls = game.call_count();
        let found = self.find(game, &mut question).map_err(|error| {
            let hint = question.swept.and_then(|state| self.shortcut.missing_proof(state));
            let is_pruned = question.is_fast
                && question.quest.as_ref().is_some_and(|it| it.0.aim != Aim::Grundy);
            let has_forgotten =
                is_pruned && self.table.pruning.get().is_some_and(Pruning::has_forgotten);
            let hint = hint
                .or(question
                    .unsupported
                    .map(|what| format!("the faster searches cannot take {what}")))
                .or(has_forgotten.then(|| FULL_TABLE.into()));
            let mut first = Parts::default();
            first.push(key);
            game.explain(error, if question.is_fast { &first } else { &question.walk.path }, hint)
        });
        game.stop_calls(older_calls..game.call_count());
        found
    }

    fn find<G: Game, K: Kind>(
        &mut self,
        game: &mut G,
        question: &mut Question<K>,
    ) -> Result<i64, G::Error> {
        let mut untried = question.quest.as_ref().map(|(quest, _)| *quest);
        loop {
            if let Some(value) = self.take_over(game, question)? {
                return Ok(value);
            }
            if let Some(quest) = untried
                && question.patience.is_none()
                && self.is_hard(question)
            {
                question.patience = Some(self.patience(game, question, quest)?);
            }
            if let Some(quest) = untried.take_if(|_| self.is_hard(question)) {
                question.is_fast = true;
                match self.search_fast(game, question, quest) {
                    Ok(value) => return Ok(value),
                    // The table of bounds may hold the memory that was lacking.
                    Err(Halt::Stopped(Stop::TooLarge(_))) if quest.aim != Aim::Grundy => {
                        self.give_up_fast()
                    }
                    Err(Halt::Stopped(stop)) => return Err(stop.into()),
                    Err(Halt::Unsuitable) => self.give_up_fast(),
                    Err(Halt::Unsupported(what)) => {
                        question.unsupported = Some(what);
                        self.give_up_fast();
                    }
                }
                question.is_fast = false;
            }
            let (walk, steps_before) = (&mut question.walk, game.fuel().used());
            if walk.path.is_empty() {
                walk.start(game, question.want, question.key)?;
            }
            let found = walk.run(game, &mut self.shortcut.table)?;
            let steps = game.fuel().used() - steps_before;
            self.add_effort(question, steps);
            question.pauses += 1;
            if untried.is_some() {
                self.table.effort.fetch_add(steps, Relaxed);
            }
            if let Some(value) =
                found.map_or_else(|| self.pause(game, question, true), |it| Ok(Some(it)))?
            {
                return Ok(value);
            }
        }
    }

    fn effort<K: Kind>(&self, question: &Question<K>) -> u64 {
        question.effort.max(self.table.effort.load(Relaxed))
    }

    /// Pruning can lose more than all the work of a small game, so such a game gets longer without it.
    fn patience<K: Kind>(
        &self,
        game: &mut impl Game,
        question: &Question<K>,
        quest: Quest,
    ) -> Result<u64, Stop> {
        let may_wait = self.speed != Speed::Eager
            && quest.aim != Aim::Grundy
            && self.effort(question) < ARRAY_EFFORT;
        let Some(lister) = game.lister().filter(|_| may_wait) else { return Ok(HARD) };
        Ok(if is_small(lister, quest.state, question.effort)? { ARRAY_EFFORT } else { HARD })
    }

    fn is_hard<K: Kind>(&self, question: &Question<K>) -> bool {
        let is_long = self.effort(question) >= question.patience.unwrap_or(HARD);
        let has_tried = question.pauses >= FIRST_PAUSES;
        self.speed == Speed::Eager || is_long && has_tried && !self.waits_for_sweep(question)
    }

    fn waits_for_sweep<K: Kind>(&self, question: &Question<K>) -> bool {
        question.effort < PATIENCE_FOR_SWEEP * HARD
            && question.swept.is_some()
            && self.shortcut.has_shape()
    }

    /// A sweep values the same states more quickly, so it goes first.
    fn is_array_due<K: Kind>(&self, question: &Question<K>) -> bool {
        question.quest.as_ref().is_some_and(|(_, it)| it.is_due(question.effort))
            && !self.waits_for_sweep(question)
            && !question.swept.is_some_and(|state| self.shortcut.can_reach(state))
    }

    fn add_effort<K: Kind>(&self, question: &mut Question<K>, steps: u64) {
        question.effort += steps;
        if question.swept.is_some() {
            self.shortcut.add_effort(steps);
        }
    }

    fn give_up_fast(&mut self) {
        self.table.effort.store(0, Relaxed);
        if let Some(pruning) = self.table.pruning.get() {
            pruning.clear(&mut self.shortcut.table);
        }
    }

    /// Takes a pause, and returns the value if another search has found it meanwhile.
    fn pause<K: Kind>(
        &mut self,
        game: &impl Game,
        question: &Question<K>,
        is_alone: bool,
    ) -> Result<Option<i64>, Stop> {
        let view = &mut self.shortcut.table;
        view.let_go();
        if is_alone {
            view.wait_if_overtaken()?;
        }
        view.pause(game.fuel())?;
        Ok(view.get(question.key, K::least(question.want)))
    }

    /// The value, if a sweep or an array is worth its work by now.
    fn take_over<K: Kind>(
        &mut self,
        game: &mut impl Game,
        question: &mut Question<K>,
    ) -> Result<Option<i64>, Stop> {
        let stack = (question.walk.path.len(), question.walk.bytes());
        if let Some(state) = question.swept
            && let Some(swept) = self.shortcut.value(game, state, stack)?
        {
            return Ok(Some(swept.into()));
        }
        if !self.is_array_due(question) {
            return Ok(None);
        }
        let (Some((quest, takeover)), Some(lister)) = (&mut question.quest, game.lister()) else {
            return Ok(None);
        };
        let was_fast = std::mem::replace(&mut question.is_fast, true);
        let tables = (&self.table.array, self.table.pruning.get(), &mut self.shortcut.table);
        let reply = takeover.value(lister, tables, quest, question.effort)?;
        question.is_fast = was_fast;
        reply.map(|reply| self.keep(question, reply)).transpose()
    }

    /// Stores the reply of a fast method as the plain search would have.
    fn keep<K: Kind>(&mut self, question: &Question<K>, reply: i64) -> Result<i64, Stop> {
        let value = K::of_reply(question.want, reply);
        self.shortcut.table.insert(question.key, value).and(Ok(value))
    }

    fn search_fast<K: Kind>(
        &mut self,
        game: &mut impl Game,
        question: &mut Question<K>,
        quest: Quest,
    ) -> Result<i64, Halt> {
        let (table, allowance) = (self.table, game.fuel().allowance());
        let mut engine: Box<dyn Engine> = if quest.aim == Aim::Grundy {
            Box::new(GrundySearch::new(&quest, allowance)?)
        } else {
            if table.pruning.get().is_none() {
                self.shortcut.table.pay(Pruning::EMPTY_BYTES)?;
            }
            let shared = (table.pruning.get_or_init(Pruning::default), &mut self.shortcut.table);
            Box::new(PrunedSearch::new(quest, shared, allowance)?)
        };
        let team = Team::default();
        thread::scope(|scope| {
            let mut crew = team.crew(scope, self.speed == Speed::Eager);
            loop {
                let lister = game.lister().ok_or(Halt::Unsuitable)?;
                if let Some(idle) = self.helpers {
                    crew.recruit(idle, (&*engine, lister, &table.values), question.effort);
                }
                let steps_before = lister.steps().used();
                let reply = engine.run(lister, &mut self.shortcut.table, crew.board())?;
                self.add_effort(question, lister.steps().used() - steps_before);
                match reply {
                    // The search for a Grundy value has stored it already.
                    Some(reply) if quest.aim == Aim::Grundy => return Ok(reply),
                    Some(reply) => return Ok(self.keep(question, reply)?),
                    None => {}
                }
                if let Some(value) = self.pause(game, question, !crew.is_at_work())? {
                    return Ok(value);
                }
                if self.is_array_due(question) {
                    crew.dismiss();
                }
                if let Some(value) = self.take_over(game, question)? {
                    return Ok(value);
                }
            }
        })
    }
}
