//! Refuses a sum of states that each keep a turn of their own. Its xor would be the value of another
//! game than the one that is meant.
//!
//! A field counts as a turn if it flips between the same two values at every move that a short probe
//! sees, in both directions. The probe starts from the question, and never reads a table.

use perfectplay_search::{
    Game, Head, KeyReader, Move, NextMove, Parts, Side, write_head, write_integer,
};

use super::{Machine, shown_state};
use crate::{Fallible, Fault, FaultKind};

const MOST_STATES: usize = 64;
const MOST_MOVES: usize = 64;
const MOST_STEPS: u64 = 2_000_000;
const MOST_SUSPECTS: usize = 8;
/// The first look is at a state with no integer above this. Nobody numbers players higher.
const SMALL: i64 = 128;
/// Small states may have too few moves to show a turn, so the probe also makes up larger ones.
const RAISES: [i64; 6] = [1, 2, 3, 5, 8, 21];

/// A field that has flipped at every move so far.
struct Suspect {
    field: usize,
    /// The keys of its two values, as the first move has changed it.
    values: [Vec<u8>; 2],
    has_flipped_back: bool,
}

#[derive(Default)]
struct Probe {
    states: Parts,
    /// Nothing until there has been a move.
    suspects: Option<Vec<Suspect>>,
    has_sum: bool,
}

impl Probe {
    fn add(&mut self, state: &[u8]) {
        if self.states.len() < MOST_STATES && self.states.iter().all(|known| known != state) {
            self.states.push(state);
        }
    }

    fn is_cleared(&self) -> bool {
        self.suspects.as_ref().is_some_and(Vec::is_empty)
    }

    fn note(&mut self, before: &Parts, after: &Parts) {
        let pair = |field| [before.get(field), after.get(field)];
        let suspect = |field| Suspect {
            field,
            values: pair(field).map(<[u8]>::to_vec),
            has_flipped_back: false,
        };
        let fields = 0..if before.len() == after.len() { before.len() } else { 0 };
        let changed = fields.clone().filter(|&field| before.get(field) != after.get(field));
        self.suspects.get_or_insert_with(|| changed.map(suspect).collect()).retain_mut(|suspect| {
            let [first, second] = suspect.values.each_ref().map(Vec::as_slice);
            let seen = fields.contains(&suspect.field).then(|| pair(suspect.field));
            suspect.has_flipped_back |= seen == Some([second, first]);
            seen == Some([first, second]) || seen == Some([second, first])
        });
    }

    /// Adds copies of `state` in which all integers but one field's are larger.
    fn add_raised(&mut self, state: &[u8], kept: usize) {
        for raise in RAISES {
            self.add(&with_integers(state, |field, integer| {
                if field == kept { integer } else { integer.saturating_add(raise) }
            }));
        }
    }
}

/// The state with each field that is an integer changed.
fn with_integers(state: &[u8], change: impl Fn(usize, i64) -> i64) -> Vec<u8> {
    let (fields, mut key) = (fields_of(state), Vec::new());
    write_head(&mut key, Head::Tuple(fields.len()));
    for (field, value) in fields.iter().enumerate() {
        match KeyReader(value).head() {
            Head::Int(integer) => write_integer(&mut key, change(field, integer)),
            _ => key.extend_from_slice(value),
        }
    }
    key
}

fn has_fields(state: &&[u8]) -> bool {
    matches!(KeyReader(state).head(), Head::Tuple(2..))
}

fn fields_of(state: &[u8]) -> Parts {
    let mut fields = Parts::default();
    fields.push_items(state);
    fields
}

impl Machine {
    #[inline]
    pub(super) fn refuse_turn_in_sum(&mut self, position: &Parts) -> Fallible<()> {
        let may_be_sum = position.len() > 1 || self.module.traits().has_sums;
        if may_be_sum
            && !self.module.definitions.is_play_spelt_out
            && let Some(first) = position.iter().find(has_fields)
        {
            return self.probe_turns(position, first);
        }
        Ok(())
    }

    /// `first` is the first part that has fields.
    fn probe_turns(&mut self, position: &Parts, first: &[u8]) -> Fallible<()> {
        let last_step = self.fuel().used() + MOST_STEPS;
        // A large state may take far longer to list its moves than the table takes to answer.
        let (mut quick, small) =
            (Probe::default(), with_integers(first, |_, integer| integer.min(SMALL)));
        self.probe_moves(&mut quick, &small, self.fuel().used() + MOST_STEPS / 100)?;
        if quick.is_cleared() {
            return Ok(());
        }
        let mut probe = Probe { has_sum: position.len() > 1, ..Probe::default() };
        position.iter().filter(has_fields).take(MOST_STATES / 4).for_each(|state| probe.add(state));
        self.probe_all(&mut probe, last_step)?;
        // Each copy keeps one field and may spoil the others, so it can clear only that one.
        for suspect in probe.suspects.into_iter().flatten().take(MOST_SUSPECTS) {
            let field = suspect.field;
            let mut raised =
                Probe { suspects: Some(vec![suspect]), has_sum: probe.has_sum, ..Probe::default() };
            raised.add_raised(first, field);
            self.probe_all(&mut raised, self.fuel().used() + MOST_STEPS)?;
            if let Some([turn @ Suspect { has_flipped_back: true, .. }]) =
                raised.suspects.as_deref()
                && raised.has_sum
            {
                return Err(self.turn_in_sum(turn));
            }
        }
        Ok(())
    }

    /// Follows moves from the probe's states, until no suspect or no state is left.
    fn probe_all(&mut self, probe: &mut Probe, last_step: u64) -> Fallible<()> {
        let mut done = 0;
        while !probe.is_cleared() && done < probe.states.len() {
            let state = probe.states.get(done).to_vec();
            self.probe_moves(probe, &state, last_step)?;
            done += 1;
        }
        Ok(())
    }

    fn turn_in_sum(&self, turn: &Suspect) -> Fault {
        let [first, second] = turn.values.each_ref().map(|value| shown_state(value, 40));
        let message = format!(
            "field {} of the state flips between {first} and {second} at every move, as a turn does, and each part of a `Sum` would keep its own turn",
            turn.field + 1
        );
        let help = "if it is the turn, write `PLAY = Play(partisan=True)` and `moves(..., *, player)`; if not, write `PLAY = Play()`, with your kind of play in the brackets";
        Fault::new(message).at(self.module.definitions.moves_span).help(help)
    }

    /// A fault is left to the search. The state may be one that no play reaches.
    fn probe_moves(&mut self, probe: &mut Probe, state: &[u8], last_step: u64) -> Fallible<()> {
        let (before, older_calls, mut found) =
            (fields_of(state), self.call_count(), Move::default());
        let mut run = |this: &mut Self| {
            this.start_moves(state, Side::Left)?;
            let mut count = 0;
            while count < MOST_MOVES && !probe.is_cleared() && this.fuel().used() < last_step {
                match this.next_move(&mut found)? {
                    NextMove::NoMore => break,
                    NextMove::Paused => this.fuel().pause()?,
                    NextMove::Found => {
                        (count, probe.has_sum) =
                            (count + 1, probe.has_sum || found.parts.len() > 1);
                        this.fuel().count(20 + 4 * found.parts.key_bytes());
                        for after in found.parts.iter() {
                            probe.note(&before, &fields_of(after));
                            if !probe.is_cleared() && after.len() <= 1 << 10 {
                                probe.add(after);
                            }
                        }
                    }
                }
            }
            Fallible::Ok(())
        };
        let ran = run(self);
        self.stop_calls(older_calls..self.call_count());
        ran.or_else(|fault| match fault.kind() {
            FaultKind::Stopped(stop) if stop.is_interruption() => Err(fault),
            _ => Ok(()),
        })
    }
}
