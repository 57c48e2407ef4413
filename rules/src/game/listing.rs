//! Gives the fast searches many moves at once: from compiled code, or else from the interpreter.

use std::ops::Range;
use std::sync::Arc;

use perfectplay_search::{
    Allowance, Array, ArrayPlan, Fuel, Glance, Halt, Listed, Lister, MOST_GLANCES, Move, MoveList,
    NextMove, Side, Stop,
};

use super::Machine;
use crate::{Fault, FaultKind};

/// The plain search may need only the first of these moves, so it gets a state that takes more.
const MOST_STEPS: u64 = 4_000_000;
const MOST_KEY_BYTES: usize = 1 << 20;

fn halt(fault: Fault) -> Halt {
    match fault.kind() {
        FaultKind::Stopped(stop @ Stop::OutOfTime(_)) => stop.into(),
        FaultKind::Stopped(stop) if stop.is_interruption() => stop.into(),
        _ => Halt::Unsuitable,
    }
}

impl Machine {
    #[inline(never)]
    fn list_interpreted(
        &mut self,
        state: &[u8],
        side: Side,
        wanted: Range<usize>,
        out: &mut MoveList,
    ) -> Result<bool, Halt> {
        self.warm_up();
        let (depth, goal, mut found) =
            (self.interpreter.depth(), self.module.play().goal, std::mem::take(&mut self.found));
        let (last_step, last_byte) =
            (self.steps().used() + MOST_STEPS, out.key_bytes() + MOST_KEY_BYTES);
        let mut list = |this: &mut Self, found: &mut Move| {
            this.start_interpreted(state, side).map_err(halt)?;
            let mut place = 0;
            while place < wanted.end {
                match this.next_interpreted(found).map_err(halt)? {
                    NextMove::NoMore => return Ok(false),
                    _ if this.steps().used() > last_step || out.key_bytes() > last_byte => {
                        return Err(Halt::Unsupported(
                            "a state whose moves need so much time or memory",
                        ));
                    }
                    NextMove::Paused => this.steps().pause()?,
                    NextMove::Found if place < wanted.start => place += 1,
                    NextMove::Found => {
                        out.push_move(found, goal)?;
                        place += 1;
                    }
                }
            }
            Ok(true)
        };
        let has_more = list(self, &mut found);
        self.interpreter.abandon(depth..self.interpreter.depth());
        self.found = if found.parts.capacity_bytes() <= MOST_KEY_BYTES / 64 {
            found
        } else {
            Move::default()
        };
        has_more
    }
}

impl Lister for Machine {
    #[inline]
    fn steps(&self) -> &Fuel {
        &self.interpreter.heap.meter.fuel
    }

    fn list(
        &mut self,
        state: &[u8],
        side: Side,
        wanted: Range<usize>,
        out: &mut MoveList,
    ) -> Result<bool, Halt> {
        let fuel = &self.interpreter.heap.meter.fuel;
        match self
            .tier
            .try_code(fuel, |code, _| code.list((state, side), wanted.clone(), out, fuel))
        {
            Some(has_more) => Ok(has_more),
            None => self.list_interpreted(state, side, wanted, out),
        }
    }

    fn glance(
        &mut self,
        moves: &MoveList,
        states: &[(Listed, Side)],
        out: &mut Vec<Glance>,
    ) -> Result<(), Halt> {
        let (fuel, known) = (&self.interpreter.heap.meter.fuel, out.len());
        // One call is short, but a search may make many in a row.
        fuel.spend(1)?;
        if self.tier.try_code(fuel, |code, _| code.glance(moves, states, out, fuel)).is_some() {
            return Ok(());
        }
        out.truncate(known);
        let mut replies = MoveList::default();
        for (entry, side) in states {
            replies.truncate(0);
            let has_more = self.list(moves.key(entry), *side, 0..MOST_GLANCES, &mut replies)?;
            out.push(Glance::of(replies.entries(), has_more, self.module.play().goal));
            self.steps().spend(1)?;
        }
        Ok(())
    }

    fn twin(&self, allowance: &Arc<Allowance>) -> Option<Box<dyn Lister + Send>> {
        let mut twin =
            Self::new(Arc::clone(&self.module), allowance, Arc::clone(&self.shared)).ok()?;
        twin.use_parameters(self.parameters.to_vec()).ok()?;
        self.code().inspect(|code| twin.use_code(code));
        Some(Box::new(twin))
    }

    fn is_compiled(&self) -> bool {
        self.tier.has_code() && !self.tier.fails_often()
    }

    fn array(&mut self, plan: &ArrayPlan) -> Option<Box<dyn Array>> {
        self.new_array(plan)
    }
}
