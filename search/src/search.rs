//! Chooses the search and the kind of value for a question.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;

use crate::fast::{Aim, Quest};
use crate::kinds::{Distances, Normal, Outcomes, Partisan, Scores, with_forms};
use crate::question::Methods;
use crate::shortcut::Shortcut;
use crate::values::TableView;
use crate::wholes::{Label, Wholes};
use crate::{
    Calculus, Conway, Finish, Form, Forms, Fraction, Game, Goal, Helpers, Lease, Outcome, Parts,
    Side, Speed, Stop, Table, chance, retrograde,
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
pub struct Search<'a>(Methods<'a>);

impl<'a> Search<'a> {
    /// A search on the calling thread.
    #[inline]
    pub fn new(game: &impl Game, table: &'a Table, speed: Speed) -> Result<Self, Stop> {
        let (view, play) = (TableView::new(&table.values, game.fuel().allowance())?, game.play());
        let may_sweep =
            speed != Speed::Plain && play.goal != Goal::Scoring && !play.repeats && !play.partisan;
        let shortcut = Shortcut { table: view, sweep: &table.sweep };
        Ok(Self(Methods { table, shortcut, speed, may_sweep, helpers: None }))
    }

    /// Lets it share a hard question with idle workers.
    #[inline]
    pub fn share_with(&mut self, helpers: &'a dyn Helpers) {
        self.0.helpers = Some(helpers);
    }

    /// Has `watch` called at each pause.
    pub fn watch(&mut self, watch: &'a dyn Fn() -> Result<(), Stop>) {
        self.0.shortcut.table.watch = Some(watch);
    }

    /// The sweep of the game, if it may be used.
    pub fn shortcut(&mut self) -> Option<&mut Shortcut<'a>> {
        self.0.may_sweep.then_some(&mut self.0.shortcut)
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
        let (play, forms) = (game.play(), &self.0.table.forms);
        let quest = (position.len() == 1).then(|| Quest {
            state: position.get(0),
            side,
            aim: Aim::Outcome,
            play,
        });
        if position.is_empty() {
            return Ok(play.stuck());
        } else if play.has_grundy_values() {
            return Ok(Normal::outcome(match position.len() {
                1 => self.0.value_of(game, (Normal::default(), false), position.get(0), quest)?,
                _ => self.grundy(game, position)? as i64,
            }));
        } else if play.repeats {
            return Ok(self.finish(game, position, side)?.outcome);
        }
        let splits_sums = self.0.speed != Speed::Plain && play.has_conway_values();
        if splits_sums && position.len() > 1 {
            let sum = self.form(game, position)?;
            let table = &mut self.0.shortcut.table;
            return Ok(with_forms(forms, table, game.fuel(), |forms| forms.outcome(sum, side))?);
        }
        let (key, game) =
            (whole(Label::Usual(side), position), &mut Wholes::new(game, splits_sums));
        Ok(Outcomes::outcome(if splits_sums {
            self.0.value_of(game, (Partisan::new(forms, play), ()), key.get(0), quest)?
        } else {
            self.0.value_of(game, (Outcomes { stuck: play.stuck() }, ()), key.get(0), quest)?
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
                &mut self.0.shortcut.table,
                &self.0.table.large_pass,
                key.get(0),
            );
        }
        let key = whole(Label::Distance(side), position);
        self.0
            .value_of(game, (Distances { stuck: play.stuck() }, ()), key.get(0), None)
            .map(Finish::unpack)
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
                let (state, play) = (position.get(next), game.play());
                let quest = Quest { state, side: Side::Left, aim: Aim::Grundy, play };
                xor ^= self.0.value_of(game, (Normal::default(), true), state, Some(quest))? as u64;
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
        let (play, table) = (game.play(), self.0.table);
        if position.is_empty() {
            return Ok((play.stuck() as i64).into());
        }
        let key = || whole(Label::Usual(side), position);
        if play.goal == Goal::Scoring && !play.repeats && !table.needs_fractions.load(Relaxed) {
            let needs_fractions = &Cell::new(false);
            let (kind, state) = ((Scores { needs_fractions }, ()), position.get(0));
            let quest = Some(Quest { state, side, aim: Aim::Score, play });
            let score = if play.partisan {
                self.0.value_of(&mut Wholes::new(game, false), kind, key().get(0), quest)
            } else {
                self.0.value_of(game, kind, state, quest)
            };
            if !needs_fractions.get() {
                return score.map(Fraction::from);
            }
            table.needs_fractions.store(true, Relaxed);
        }
        chance::solve(
            &mut Wholes::new(game, false),
            &mut self.0.shortcut.table,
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
            (fuel.allowance().lock(&self.0.table.forms)?, Lease::new(fuel.allowance()));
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
        let (play, forms, mut parts) = (game.play(), &self.0.table.forms, Vec::new());
        let game = &mut Wholes::new(game, true);
        for key in whole(Label::Form, position).iter() {
            parts.push(Form::unpack(self.0.value_of(
                game,
                (Partisan::new(forms, play), ()),
                key,
                None,
            )?));
        }
        Ok(with_forms(forms, &mut self.0.shortcut.table, game.fuel(), |forms| {
            forms.sum(&mut parts)
        })?)
    }
}

fn whole(label: Label, position: &Parts) -> Parts {
    let mut keys = Parts::default();
    label.write(&mut keys, position.iter());
    keys
}
