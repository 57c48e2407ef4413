//! Chooses the search and the kind of value for a question.

use crate::depth_first::{DepthFirst, LOOKUP_STEPS};
use crate::kinds::{Misere, Normal, Scores};
use crate::shortcut::Shortcut;
use crate::values::TableView;
use crate::whole_sums::{WholeSums, join};
use crate::{Ask, Game, IntegerState, Kind, Parts, Play, Stop, Table};

/// How many parts of a sum are looked up in a sweep under one lock.
const SWEPT_AT_ONCE: usize = 4_096;

/// Values positions of one game, and keeps its table from being evicted meanwhile.
pub struct Search<'a> {
    shortcut: Shortcut<'a>,
    may_sweep: bool,
}

impl<'a> Search<'a> {
    /// Without `shortcuts` it tries every move that it needs, and trusts no formula.
    #[inline]
    pub fn new(game: &impl Game, table: &'a Table, shortcuts: bool) -> Result<Self, Stop> {
        let (table, sweep) =
            (TableView::new(&table.values, game.fuel().allowance())?, &table.sweep);
        let may_sweep = shortcuts && game.play() != Play::Scoring;
        Ok(Self { shortcut: Shortcut { table, sweep, watch: None }, may_sweep })
    }

    /// Has `watch` called at each pause.
    pub fn watch(&mut self, watch: &'a dyn Fn() -> Result<(), Stop>) {
        self.shortcut.watch = Some(watch);
    }

    /// The sweep of the game, if it may be used.
    pub fn shortcut(&mut self) -> Option<&mut Shortcut<'a>> {
        self.may_sweep.then_some(&mut self.shortcut)
    }

    /// The reply to `ask`, which must have a meaning in the game's kind of play.
    pub fn value<G: Game>(
        &mut self,
        game: &mut G,
        ask: Ask,
        position: &Parts,
    ) -> Result<i64, G::Error> {
        match game.play() {
            Play::Misere if position.is_empty() => Ok(1),
            Play::Misere => {
                let mut whole = Parts::default();
                join(&mut whole, position.iter());
                self.value_of::<_, Misere>(&mut WholeSums::new(game), (), whole.get(0))
            }
            Play::Scoring if position.is_empty() => Ok(0),
            Play::Scoring => self.value_of::<_, Scores>(game, (), position.get(0)),
            Play::Normal => {
                let want = if position.len() == 1 { ask } else { Ask::Grundy };
                let (mut xor, mut next) = (0, 0);
                while next < position.len() {
                    if let Some(shortcut) = self.shortcut() {
                        let batch = next..position.len().min(next + SWEPT_AT_ONCE);
                        let (count, swept) =
                            shortcut.swept_prefix(batch.map(|index| position.get(index)));
                        game.fuel().count(4 * count);
                        (xor, next) = (xor ^ i64::from(swept), next + count);
                    }
                    if next < position.len() {
                        xor ^= self.value_of::<_, Normal>(game, want, position.get(next))?;
                        next += 1;
                    }
                }
                Ok(if ask == Ask::Wins { i64::from(xor != 0 && xor != Normal::LOSS) } else { xor })
            }
        }
    }

    fn value_of<G: Game, K: Kind>(
        &mut self,
        game: &mut G,
        want: K::Want,
        key: &[u8],
    ) -> Result<i64, G::Error> {
        game.fuel().spend(LOOKUP_STEPS + key.len())?;
        if game.fuel().is_pause_due() {
            self.shortcut.pause(game.fuel())?;
        }
        if let Some(value) = self.shortcut.table.get(key, K::least(want)) {
            return Ok(value);
        }
        let state = IntegerState::of(key).filter(|_| self.may_sweep);
        let (mut walk, older_calls) =
            (DepthFirst::<K>::new(game.fuel().allowance()), game.call_count());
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
            shortcut.pause(game.fuel())?;
            // Another search may have found it.
            if let Some(value) = shortcut.table.get(key, K::least(want)) {
                return Ok(value);
            }
        }
    }
}
