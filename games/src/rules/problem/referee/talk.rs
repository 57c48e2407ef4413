//! A running checker or interactor, with the random numbers of its `pick`.

use std::io::Read;
use std::sync::Arc;

use perfectplay_problem::Outputs;
use perfectplay_problem::text::decoded;
use perfectplay_rules::{Fallible, Machine, Refereeing, Request};
use perfectplay_search::Allowance;
use sha2::{Digest, Sha256};

use crate::Rules;
use crate::rules::local::Asker;

/// A clone goes on from the same point.
#[derive(Clone)]
pub(super) struct Talk {
    pub(super) machine: Machine,
    allowance: Arc<Allowance>,
    pub(super) picks: Picks,
}

impl Talk {
    pub(super) fn new(rules: &Rules, allowance: &Arc<Allowance>, input: &[u8]) -> Fallible<Self> {
        let machine = Machine::alone(Arc::clone(&rules.module), allowance)?;
        let may_pick = rules.module.outputs() == Outputs::Interactive;
        let picks = Picks::of(if may_pick { input } else { &[] });
        Ok(Self { machine, allowance: Arc::clone(allowance), picks })
    }

    /// Runs on to the next read, or to the end of the case.
    pub(super) fn run(
        &mut self,
        asker: &mut Asker,
        say: &mut dyn FnMut(&str),
    ) -> Fallible<Option<Request>> {
        self.allowance.restart_clock();
        loop {
            match self.machine.referee_on(asker)? {
                Refereeing::Wants(request) => return Ok(Some(request)),
                Refereeing::Says(line) => say(&line),
                Refereeing::Picks(count) => self.machine.supply_pick(self.picks.below(count)),
                Refereeing::Done => return Ok(None),
            }
        }
    }
}

/// SplitMix64, seeded by the words of the input. The Python module has the same numbers, so that a
/// program meets the same opponent on a judge.
#[derive(Clone, Copy)]
pub(super) struct Picks(u64);

impl Picks {
    fn of(input: &[u8]) -> Self {
        let (mut text, mut digest) = (Vec::new(), Sha256::new());
        decoded(input).read_to_end(&mut text).expect("it is in memory");
        for word in text.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
            digest.update(word);
            digest.update(b"\n");
        }
        Self(u64::from_be_bytes(*digest.finalize().first_chunk().expect("it has 32 bytes")))
    }

    fn below(&mut self, count: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % count
    }
}
