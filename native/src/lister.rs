//! Lists the moves of single states with compiled code.

use std::ops::Range;

use perfectplay_search::{Fuel, Glance, KeyReader, Listed, MOST_GLANCES, MoveList, Side};

use crate::arena::{MOST_DEPTH, word};
use crate::keys::unpack;
use crate::layout::{FUEL_LEFT, MOVE_BYTES, MOVES, MOVES_END, REASON, STATES};
use crate::sandbox::Sandbox;
use crate::{Arena, Compiled, Library, StateForm, Word};

/// The keys of one call may take so much.
const MOST_KEY_BYTES: usize = 1 << 20;

/// One thread's means to run code that was made for [`Purpose::Listing`](crate::Purpose::Listing).
/// Its methods give nothing for a state that the interpreter must take.
pub struct NativeLister {
    sandbox: Sandbox,
    form: StateForm,
}

/// Runs the code for the first `most` moves of each of these states.
#[inline(always)]
fn run<'s, 'k>(
    sandbox: &'s mut Sandbox,
    states: impl ExactSizeIterator<Item = (&'k [u8], Side)>,
    most: usize,
    fuel: &Fuel,
) -> Option<Arena<'s>> {
    let (count, mut arena) = (states.len(), sandbox.arena());
    (count <= MOST_GLANCES && (1..=MOVE_BYTES / 8).contains(&most.checked_mul(count)?))
        .then_some(())?;
    for (address, (state, side)) in (STATES..).step_by(16).zip(states) {
        let state = unpack(&mut arena, &mut KeyReader(state), MOST_DEPTH)?;
        arena.store(address, state)?;
        arena.store(address + 8, Word(2 * side as i64))?;
    }
    let arguments =
        (STATES as i64, 8 * most as i64, arena.top as i64, (STATES + 16 * count) as i64);
    let (steps, arena) = sandbox.run(arguments)?;
    fuel.count(steps + count);
    (arena.load(MOVES_END)?.0 != 0 && arena.load(FUEL_LEFT)?.0 >= 0).then_some(arena)
}

impl NativeLister {
    /// Nothing if the machine refuses the memory.
    pub fn new(compiled: &Compiled, form: StateForm, library: Box<dyn Library>) -> Option<Self> {
        Some(Self { sandbox: Sandbox::new(compiled, library)?, form })
    }

    /// As [`Lister::list`](perfectplay_search::Lister::list).
    pub fn list(
        &mut self,
        mover: (&[u8], Side),
        wanted: Range<usize>,
        out: &mut MoveList,
        fuel: &Fuel,
    ) -> Option<bool> {
        let arena = run(&mut self.sandbox, [mover].into_iter(), wanted.end, fuel)?;
        let bytes = MOVES..arena.load(STATES)?.0 as usize;
        let has_more = bytes.len() == 8 * wanted.end;
        let (height, key_bytes) = (out.height(), out.key_bytes());
        for yielded in arena.memory.get(bytes)?.as_chunks().0.iter().skip(wanted.start) {
            let is_packed = self.form.pack(&arena, word(yielded), out).is_some();
            if !is_packed || out.key_bytes() - key_bytes > MOST_KEY_BYTES {
                fuel.count((out.key_bytes() - key_bytes) / 8);
                out.truncate(height);
                return None;
            }
        }
        fuel.count(out.height() - height + (out.key_bytes() - key_bytes) / 16);
        Some(has_more)
    }

    /// As [`Lister::glance`](perfectplay_search::Lister::glance).
    pub fn glance(
        &mut self,
        moves: &MoveList,
        states: &[(Listed, Side)],
        out: &mut Vec<Glance>,
        fuel: &Fuel,
    ) -> Option<()> {
        let keys = states.iter().map(|(entry, side)| (moves.padded_key(entry), *side));
        let (arena, mut start) = (run(&mut self.sandbox, keys, MOST_GLANCES, fuel)?, MOVES);
        for address in (STATES..).step_by(16).take(states.len()) {
            let bytes = start..arena.load(address)?.0 as usize;
            let mut glance =
                Glance { has_more: bytes.len() == 8 * MOST_GLANCES, ..Glance::default() };
            start = bytes.end;
            for yielded in arena.memory.get(bytes)?.as_chunks().0 {
                self.form.note(&arena, word(yielded), &mut glance)?;
            }
            out.push(glance);
        }
        Some(())
    }

    /// The number of the last [`Exit::Fail`](crate::Exit::Fail) that the code has taken.
    pub fn last_reason(&self) -> Option<u32> {
        let reason = word(self.sandbox.memory()[REASON..].first_chunk()?);
        Some(reason.0 as u32).filter(|&reason| reason != 0)
    }
}
