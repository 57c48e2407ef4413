//! One machine's way from the interpreter to compiled code.

use std::mem;
use std::sync::Arc;

use perfectplay_native::{NativeSweeper, Purpose, StateForm};
use perfectplay_search::{Array, ArrayPlan, Lease, Stop};

use super::compiled::{SharedCode, Version};
use super::tier::Tier;
use super::{Machine, Module};
use crate::specialize::{Profile, Refusal, Specimen};
use crate::{Fault, FaultKind, Span};

/// The steps in the interpreter after which a machine first looks for compiled code, and then again.
const FIRST_LOOK: u64 = 4_000;
const LATER_LOOKS: u64 = 25_000;
/// After each look so many instructions are watched, if the code is soon to be compiled.
const WATCHED: usize = 1_000;
/// Code that fails so often in a row gives its memory back.
const USELESS: u32 = 2_000;
/// Steps for copying the constants of an array's code, which the code for listing has copied before.
const ARRAY_STEPS: u64 = 1 << 40;

/// What compiled code has done for one machine, in its current game.
#[derive(Clone, Copy, Debug)]
pub struct CompiledWork {
    /// How often it has listed moves.
    pub calls: u64,
    /// How many arrays of values it has started.
    pub arrays: u64,
}

fn form_of(module: &Module) -> StateForm {
    let signature = module.moves_signature();
    let least = (0..=signature.positional).find(|&count| signature.takes(count)).unwrap_or(0);
    let most = if signature.has_rest { usize::MAX } else { signature.positional };
    let (goal, lengths) = (module.play().goal, (!signature.takes_one()).then_some(least..=most));
    StateForm { goal, lengths, takes_plain_moves: module.definitions.is_play_spelt_out }
}

impl Machine {
    /// Lets `moves` be compiled once it is hot, until the parameters change or the case ends. `code`
    /// must serve no other game. No call of `moves` may be under way.
    #[inline]
    pub fn use_code(&mut self, code: &Arc<SharedCode>) {
        if !self.tier.shared.as_ref().is_some_and(|own| Arc::ptr_eq(own, code)) {
            self.tier = Tier::default();
            (self.tier.shared, self.tier.next_look) =
                (Some(Arc::clone(code)), FIRST_LOOK.min(code.steps_left()));
        }
    }

    /// Lets tests see that they have reached compiled code.
    pub fn compiled_work(&self) -> CompiledWork {
        CompiledWork { calls: self.tier.runs - self.tier.failures, arrays: self.tier.arrays }
    }

    pub(super) fn code(&self) -> Option<&Arc<SharedCode>> {
        self.tier.shared.as_ref()
    }

    /// Call it before the interpreter starts on a state.
    #[inline]
    pub(super) fn warm_up(&mut self) {
        if self.tier.heat >= self.tier.next_look && self.tier.is_in_use() {
            self.look_for_code();
        }
    }

    #[cold]
    fn look_for_code(&mut self) {
        let shared = Arc::clone(self.code().expect("it is in use"));
        let allowance = Arc::clone(self.interpreter.heap.meter.fuel.allowance());
        self.tier.waste = self.tier.waste.saturating_sub(self.tier.heat);
        self.tier.looks += 1;
        shared.add_heat(mem::take(&mut self.tier.heat));
        if !self.tier.recorder.profile.is_empty()
            && shared.learn(mem::take(&mut self.tier.recorder.profile), &allowance)
        {
            self.tier.next_watch = 0;
        }
        if self.tier.failures_in_a_row >= USELESS
            && let Some(runner) = self.tier.runner.take()
        {
            shared.discard(&runner);
            self.tier.failures_in_a_row = 0;
        }
        shared.renew(&allowance, |profile, most_steps| {
            self.compile(profile, most_steps, Purpose::Listing)
        });
        let Self { module, interpreter, tier, .. } = self;
        shared.update(
            &mut tier.runner,
            tier.looks * LATER_LOOKS,
            || form_of(module),
            &interpreter.heap,
        );
        let lease = tier.lease.get_or_insert_with(|| Lease::new(&allowance));
        if lease
            .pin_exactly(shared.bytes() + tier.runner.as_ref().map_or(0, |runner| runner.bytes()))
            .is_err()
        {
            tier.runner = None;
        }
        tier.next_look = LATER_LOOKS.min(shared.steps_left().max(WATCHED as u64));
        if shared.is_soon_due() && !tier.has_code() {
            tier.recorder.left = WATCHED;
        }
    }

    fn compile(
        &mut self,
        profile: &Profile,
        most_steps: u64,
        purpose: Purpose,
    ) -> Result<Version, Refusal> {
        let Self { module, interpreter, keywords, .. } = self;
        let values = interpreter.kept.iter().copied().map(Some).chain([None]);
        let specimen = Specimen {
            program: &module.program,
            globals: &module.globals,
            moves: module.definitions.moves,
            parameters: keywords.iter().map(|name| &**name).zip(values).collect(),
            form: form_of(module),
            profile,
            most_steps,
        };
        Version::new(&specimen, &mut interpreter.heap, purpose)
    }

    pub(super) fn new_array(&mut self, plan: &ArrayPlan) -> Option<Box<dyn Array>> {
        let profile = self.code()?.profile_of_code()?;
        let version = self.compile(&profile, ARRAY_STEPS, Purpose::Sweeping(plan.clone())).ok()?;
        let bytes = version.bytes_to_run() + version.compiled.bytes();
        let _memory = self.interpreter.heap.meter.lend(bytes).ok()?;
        self.tier.arrays += 1;
        Some(Box::new(NativeSweeper::new(&version.compiled, version.operations.library(), bytes)?))
    }

    /// Adds to the fault of a limit what has kept the game off a faster method.
    pub(super) fn with_obstacles(&self, mut fault: Fault) -> Fault {
        let Some(shared) = self.code() else { return fault };
        let line = |span: Span| {
            1 + self.module.text().as_str()[..span.range().start].matches('\n').count()
        };
        if let Some(span) = shared.no_shape() {
            fault = fault.more_help(&format!(
                "line {} keeps the moves from being swept by a formula",
                line(span)
            ));
        }
        let runner = self.tier.runner.as_deref();
        let is_slow = matches!(fault.kind(), FaultKind::Stopped(Stop::OutOfTime(_)))
            && (runner.is_none() || self.tier.fails_often());
        match shared.obstacle(runner).filter(|_| is_slow) {
            Some(obstacle) => {
                let place = obstacle
                    .span
                    .map(|span| format!(" in line {}", line(span)))
                    .unwrap_or_default();
                fault.more_help(&format!(
                    "`moves` runs slowly, since the compiler cannot handle {}{place}",
                    obstacle.what
                ))
            }
            None => fault,
        }
    }
}
