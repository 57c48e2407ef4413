//! Chooses the search and the kind of value for a question.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use crate::depth_first::{DepthFirst, LOOKUP_STEPS};
use crate::kinds::{Distances, Kind, Normal, Outcomes, Partisan, Scores, with_forms};
use crate::shortcut::Shortcut;
use crate::values::TableView;
use crate::wholes::{Label, Wholes};
use crate::{
    Calculus, Conway, Finish, Form, Forms, Fraction, Game, Goal, IntegerState, Lease, Outcome,
    Parts, Side, Stop, Table, chance, retrograde,
};

/// How many parts of a sum are looked up in a sweep under one lock.
const SWEPT_AT_ONCE: usize = 4_096;

/// What is wanted of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// How it ends for the mover. Not in scoring play.
    Outcome,
    /// That, and how soon.
    Finish,
    /// Its Grundy value, where the game has those.
    Grundy,
    /// The mover's points less the other's, on average. Outside scoring play, a win counts 1 and a
    /// loss -1.
    Mean,
    /// Conway's value, where the game has those.
    Conway,
}

/// The reply to an [`Ask`] of the same name.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "`Ask` describes them")]
pub enum Worth {
    Outcome(Outcome),
    Finish(Finish),
    Grundy(u64),
    Mean(Fraction),
    Conway(Box<Conway>),
}

/// Values positions of one game, and keeps its table from being evicted meanwhile.
pub struct Search<'a> {
    table: &'a Table,
    shortcut: Shortcut<'a>,
    shortcuts: bool,
    may_sweep: bool,
}

impl<'a> Search<'a> {
    /// Without `shortcuts` it tries every move that it needs, and trusts no formula.
    #[inline]
    pub fn new(game: &impl Game, table: &'a Table, shortcuts: bool) -> Result<Self, Stop> {
        let view = TableView::new(&table.values, game.fuel().allowance())?;
        let play = game.play();
        let may_sweep = shortcuts && play.goal != Goal::Scoring && !play.repeats && !play.partisan;
        Ok(Self {
            table,
            shortcut: Shortcut { table: view, sweep: &table.sweep },
            shortcuts,
            may_sweep,
        })
    }

    /// Has `watch` called at each pause.
    pub fn watch(&mut self, watch: &'a dyn Fn() -> Result<(), Stop>) {
        self.shortcut.table.watch = Some(watch);
    }

    /// The sweep of the game, if it may be used.
    pub fn shortcut(&mut self) -> Option<&mut Shortcut<'a>> {
        self.may_sweep.then_some(&mut self.shortcut)
    }

    /// The reply to `ask`, which must have a meaning in the game's kind of play.
    #[inline]
    pub fn value<G: Game>(
        &mut self,
        game: &mut G,
        ask: Ask,
        position: &Parts,
        side: Side,
    ) -> Result<Worth, G::Error> {
        Ok(match ask {
            Ask::Outcome => Worth::Outcome(self.outcome(game, position, side)?),
            Ask::Finish => Worth::Finish(self.finish(game, position, side)?),
            Ask::Grundy => Worth::Grundy(self.grundy(game, position)?),
            Ask::Mean => Worth::Mean(self.mean(game, position, side)?),
            Ask::Conway => Worth::Conway(Box::new(self.conway(game, position)?)),
        })
    }

    /// See [`Ask::Outcome`].
    pub fn outcome<G: Game>(
        &mut self,
        game: &mut G,
        position: &Parts,
        side: Side,
    ) -> Result<Outcome, G::Error> {
        let (play, forms) = (game.play(), &self.table.forms);
        if position.is_empty() {
            return Ok(play.stuck());
        } else if play.has_grundy_values() {
            return Ok(Normal::outcome(match position.len() {
                1 => self.value_of(game, Normal::default(), false, position.get(0))?,
                _ => self.grundy(game, position)? as i64,
            }));
        } else if play.repeats {
            return Ok(self.finish(game, position, side)?.outcome);
        }
        let splits_sums = self.shortcuts && play.has_conway_values();
        if splits_sums && position.len() > 1 {
            let sum = self.form(game, position)?;
            let table = &mut self.shortcut.table;
            return Ok(with_forms(forms, table, game.fuel(), |forms| forms.outcome(sum, side))?);
        }
        let (key, game) =
            (whole(Label::Usual(side), position), &mut Wholes::new(game, splits_sums));
        Ok(Outcomes::outcome(if splits_sums {
            self.value_of(game, Partisan::new(forms, play), (), key.get(0))?
        } else {
            self.value_of(game, Outcomes { stuck: play.stuck() }, (), key.get(0))?
        }))
    }

    /// See [`Ask::Finish`].
    pub fn finish<G: Game>(
        &mut self,
        game: &mut G,
        position: &Parts,
        side: Side,
    ) -> Result<Finish, G::Error> {
        let (play, game) = (game.play(), &mut Wholes::new(game, false));
        if position.is_empty() {
            return Ok(Finish::at_once(play.stuck()));
        } else if play.repeats {
            let key = whole(Label::Usual(side), position);
            return retrograde::solve(
                game,
                &mut self.shortcut.table,
                &self.table.large_pass,
                key.get(0),
            );
        }
        let key = whole(Label::Distance(side), position);
        self.value_of(game, Distances { stuck: play.stuck() }, (), key.get(0)).map(Finish::unpack)
    }

    /// See [`Ask::Grundy`].
    pub fn grundy<G: Game>(&mut self, game: &mut G, position: &Parts) -> Result<u64, G::Error> {
        let (mut xor, mut next) = (0, 0);
        while next < position.len() {
            if let Some(shortcut) = self.shortcut() {
                let batch = next..position.len().min(next + SWEPT_AT_ONCE);
                let (count, swept) = shortcut.swept_prefix(batch.map(|index| position.get(index)));
                game.fuel().count(4 * count);
                (xor, next) = (xor ^ u64::from(swept), next + count);
            }
            if next < position.len() {
                xor ^= self.value_of(game, Normal::default(), true, position.get(next))? as u64;
                next += 1;
            }
        }
        Ok(xor)
    }

    /// See [`Ask::Mean`].
    pub fn mean<G: Game>(
        &mut self,
        game: &mut G,
        position: &Parts,
        side: Side,
    ) -> Result<Fraction, G::Error> {
        let (play, table) = (game.play(), self.table);
        if position.is_empty() {
            return Ok((play.stuck() as i64).into());
        }
        let key = || whole(Label::Usual(side), position);
        if play.goal == Goal::Scoring && !play.repeats && !table.needs_fractions.load(Relaxed) {
            let needs_fractions = &Cell::new(false);
            let kind = Scores { needs_fractions };
            let score = if play.partisan {
                self.value_of(&mut Wholes::new(game, false), kind, (), key().get(0))
            } else {
                self.value_of(game, kind, (), position.get(0))
            };
            if !needs_fractions.get() {
                return score.map(Fraction::from);
            }
            table.needs_fractions.store(true, Relaxed);
        }
        chance::solve(
            &mut Wholes::new(game, false),
            &mut self.shortcut.table,
            &table.means,
            key().get(0),
        )
    }

    /// See [`Ask::Conway`].
    pub fn conway<G: Game>(&mut self, game: &mut G, position: &Parts) -> Result<Conway, G::Error> {
        if !game.play().partisan {
            return Ok(Conway::nimber(self.grundy(game, position)? as u32));
        }
        let (form, fuel) = (self.form(game, position)?, game.fuel());
        let (shared, mut lease) =
            (fuel.allowance().lock(&self.table.forms)?, Lease::new(fuel.allowance()));
        let (mut forms, mut held) = (Forms::default(), 0);
        let pay = &mut |bytes: usize| {
            held += bytes;
            lease.cover(held)
        };
        let form = Calculus::new(&mut forms, fuel, pay).copy(&shared, form)?;
        Ok(Conway { forms, form })
    }

    /// The canonical form of a position, among the table's forms.
    fn form<G: Game>(&mut self, game: &mut G, position: &Parts) -> Result<Form, G::Error> {
        let (play, forms, mut parts) = (game.play(), &self.table.forms, Vec::new());
        let game = &mut Wholes::new(game, true);
        for key in whole(Label::Form, position).iter() {
            parts.push(Form::unpack(self.value_of(game, Partisan::new(forms, play), (), key)?));
        }
        Ok(with_forms(forms, &mut self.shortcut.table, game.fuel(), |forms| forms.sum(&mut parts))?)
    }

    fn value_of<G: Game, K: Kind>(
        &mut self,
        game: &mut G,
        kind: K,
        want: K::Want,
        key: &[u8],
    ) -> Result<i64, G::Error> {
        game.fuel().spend(LOOKUP_STEPS + key.len())?;
        self.shortcut.table.pause_if_due(game.fuel())?;
        if let Some(value) = self.shortcut.table.get(key, K::least(want)) {
            return Ok(value);
        }
        let state = IntegerState::of(key).filter(|_| self.may_sweep);
        let (mut walk, older_calls) =
            (DepthFirst::new(kind, game.fuel().allowance()), game.call_count());
        let found = self.find(game, &mut walk, (want, key), state).map_err(|error| {
            let hint = state.and_then(|state| self.shortcut.missing_proof(state));
            game.explain(error, &walk.path, hint)
        });
        game.stop_calls(older_calls..game.call_count());
        found
    }

    /// If `key` is given as a `state`, a sweep may take over at any pause.
    fn find<G: Game, K: Kind>(
        &mut self,
        game: &mut G,
        walk: &mut DepthFirst<K>,
        (want, key): (K::Want, &[u8]),
        state: Option<IntegerState>,
    ) -> Result<i64, G::Error> {
        let shortcut = &mut self.shortcut;
        loop {
            if let Some(state) = state
                && let Some(swept) = shortcut.value(game, state, (walk.path.len(), walk.bytes()))?
            {
                return Ok(swept.into());
            }
            let steps_before = game.fuel().used();
            if walk.path.is_empty() {
                walk.start(game, want, key)?;
            }
            let found = walk.run(game, &mut shortcut.table)?;
            if state.is_some() {
                shortcut.add_effort(game.fuel().used() - steps_before);
            }
            if let Some(value) = found {
                return Ok(value);
            }
            shortcut.table.wait_if_overtaken()?;
            shortcut.table.pause(game.fuel())?;
            // Another search may have found it.
            if let Some(value) = shortcut.table.get(key, K::least(want)) {
                return Ok(value);
            }
        }
    }
}

fn whole(label: Label, position: &Parts) -> Parts {
    let mut keys = Parts::default();
    label.write(&mut keys, position.iter());
    keys
}
