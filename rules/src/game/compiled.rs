//! The machine code of one game's `moves`, which its workers share, and when it is made.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::Mutex;
use perfectplay_native::{Compiled, NativeLister, Purpose, StateForm};
use perfectplay_search::{Allowance, Lease, Reservation};

use crate::Span;
use crate::heap::Heap;
use crate::specialize::{Obstacle, Operations, Profile, Refusal, Specimen, translate};

/// The steps in the interpreter after which `moves` is compiled. They take about as long as that does.
const HOT: u64 = 1_000_000;
/// A sweep will most likely take over before so many times that.
const PATIENCE_FOR_SWEEP: u64 = 32;
/// New types make the code be compiled again, but only so often.
const MOST_VERSIONS: u32 = 8;
/// Work with less fuel than this is meant to be brief, and compiling cannot pause.
const LEAST_FUEL: u64 = 1 << 32;
/// The code of one game, and what one thread needs to run it, may take this share of the memory.
const CEILING_PER_CODE: usize = 4;
/// Under a lower ceiling no code would fit, so no types are kept.
const LEAST_CEILING: usize = 16 << 20;
const NO_ROOM: &str = "these rules in so little memory";
const MOST_IDLE: usize = 2;
/// The code has its own copy of the constants, which may take this share of the steps so far.
const HEAT_PER_COPYING: u64 = 8;
/// Each runner has another copy, which takes a step for so many bytes.
const BYTES_PER_STEP: usize = 256;

/// What the workers of one game know of its `moves`: a file with one choice of parameters.
pub struct SharedCode {
    /// The steps that the interpreter has spent on `moves`, and the count at which it is compiled.
    heat: AtomicU64,
    due: AtomicU64,
    inner: Mutex<Inner>,
}

#[derive(Default)]
struct Inner {
    /// With its memory.
    profile: Option<(Profile, Reservation)>,
    /// Whether the profile has changed since the last version.
    has_learnt: bool,
    versions: u32,
    latest: Option<Arc<Version>>,
    idle: Vec<Runner>,
    /// What keeps some states, or all, in the interpreter.
    obstacle: Option<Obstacle>,
    /// Where the search for the shape of the moves has given up.
    no_shape: Option<Span>,
}

pub(super) struct Version {
    pub(super) compiled: Compiled,
    pub(super) operations: Operations,
    obstacles: Vec<Obstacle>,
    memory: Reservation,
}

/// One thread's means to run a version.
pub(super) struct Runner {
    pub(super) lister: NativeLister,
    version: Arc<Version>,
    memory: Reservation,
}

impl Runner {
    pub(super) fn bytes(&self) -> usize {
        self.memory.bytes()
    }
}

impl Version {
    pub(super) fn new(
        specimen: &Specimen,
        heap: &mut Heap,
        purpose: Purpose,
    ) -> Result<Self, Refusal> {
        let made = translate(specimen, heap, purpose)?;
        let (fuel, (steps, bytes)) = (&heap.meter.fuel, Compiled::cost(&made.code));
        let allowance = fuel.allowance();
        if 2 * made.image.size() + bytes > allowance.budget().ceiling() / CEILING_PER_CODE {
            return Err(Refusal::NoRoom);
        }
        let mut lease = Lease::new(allowance);
        lease
            .cover(2 * made.image.size() + bytes)
            .and_then(|()| fuel.spend(steps))
            .or(Err(Refusal::NotNow))?;
        let compiled =
            Compiled::new(made.frame, &made.code, made.image).ok_or(Refusal::NoCompiler)?;
        let memory = allowance.reserve(compiled.bytes()).or(Err(Refusal::NotNow))?;
        Ok(Self { compiled, operations: made.operations, obstacles: made.obstacles, memory })
    }

    pub(super) fn bytes_to_run(&self) -> usize {
        self.compiled.bytes_to_run() + self.operations.bytes()
    }
}

impl SharedCode {
    /// Nothing is compiled until `moves` is hot. If it `is_eager`, that is after its first calls, so
    /// that tests can reach compiled code with small games.
    pub fn new(is_eager: bool) -> Arc<Self> {
        let due = if is_eager { 0 } else { HOT }.into();
        Arc::new(Self { heat: 0.into(), due, inner: Mutex::default() })
    }

    /// Its memory, apart from the runners that are in use.
    pub(super) fn bytes(&self) -> usize {
        let Inner { profile, latest, idle, .. } = &*self.inner.lock();
        let memories = profile.iter().map(|it| &it.1).chain(latest.iter().map(|it| &it.memory));
        memories.chain(idle.iter().map(|it| &it.memory)).map(Reservation::bytes).sum()
    }

    /// Counts steps of the interpreter, and returns how many there have been.
    pub(super) fn add_heat(&self, steps: u64) -> u64 {
        self.heat.fetch_add(steps, Relaxed) + steps
    }

    /// How many steps are left until the next version.
    pub(super) fn steps_left(&self) -> u64 {
        self.due.load(Relaxed).saturating_sub(self.heat.load(Relaxed))
    }

    pub(super) fn is_soon_due(&self) -> bool {
        self.steps_left() <= HOT * 3 / 4
    }

    /// Returns whether any of it is new.
    pub(super) fn learn(&self, seen: Profile, allowance: &Allowance) -> bool {
        let is_first =
            self.inner.lock().profile.is_none() && allowance.budget().ceiling() >= LEAST_CEILING;
        let memory = is_first.then(|| allowance.reserve(3 * Profile::MOST_BYTES).ok()).flatten();
        let Inner { profile, has_learnt, .. } = &mut *self.inner.lock();
        if profile.is_none() {
            *profile = memory.map(|memory| (Profile::default(), memory));
        }
        let is_new = profile.as_mut().is_some_and(|(known, _)| known.absorb(seen));
        *has_learnt |= is_new;
        is_new
    }

    /// Nothing until there is compiled code.
    pub(super) fn profile_of_code(&self) -> Option<Profile> {
        let inner = self.inner.lock();
        inner.latest.as_ref().and(inner.profile.as_ref()).map(|(profile, _)| profile.clone())
    }

    /// Notes what the search for a shape has found, or where it has given up.
    pub(super) fn note_shape(&self, found: Result<(), Option<Span>>) {
        self.inner.lock().no_shape = found.err().flatten();
        if found.is_ok() {
            self.due.fetch_max(PATIENCE_FOR_SWEEP * HOT, Relaxed);
        }
    }

    /// Has `compile` make a new version, if one is due and no other worker is making it.
    pub(super) fn renew(
        &self,
        allowance: &Allowance,
        compile: impl FnOnce(&Profile, u64) -> Result<Version, Refusal>,
    ) {
        let (heat, due) = (self.heat.load(Relaxed), self.due.load(Relaxed));
        let later = 2 * heat;
        if heat < due || allowance.fuel() < LEAST_FUEL {
            return;
        }
        if allowance.budget().ceiling() < LEAST_CEILING {
            self.inner.lock().obstacle = Some(Obstacle { what: NO_ROOM.into(), span: None });
            return self.due.store(u64::MAX, Relaxed);
        }
        let profile = {
            let inner = &mut *self.inner.lock();
            let is_mine = inner.has_learnt
                && self.due.compare_exchange(due, u64::MAX, Relaxed, Relaxed).is_ok();
            let Some((profile, _)) = inner.profile.as_ref().filter(|_| is_mine) else { return };
            inner.has_learnt = false;
            profile.clone()
        };
        let made = compile(&profile, heat.max(HOT) / HEAT_PER_COPYING);
        let inner = &mut *self.inner.lock();
        let what = match made {
            Ok(version) => {
                (inner.latest, inner.idle, inner.obstacle) =
                    (Some(Arc::new(version)), Vec::new(), None);
                inner.versions += 1;
                return self
                    .due
                    .store(if inner.versions < MOST_VERSIONS { later } else { u64::MAX }, Relaxed);
            }
            Err(Refusal::NotNow) => {
                inner.has_learnt = true;
                return self.due.store(later, Relaxed);
            }
            Err(Refusal::TooLarge) => "so much code",
            Err(Refusal::NoRoom) => NO_ROOM,
            Err(Refusal::NoCompiler) => "these rules on this machine",
        };
        inner.obstacle = Some(Obstacle { what: what.into(), span: None });
    }

    /// Replaces `runner` with one for the latest version, if there is memory for that. A new one
    /// must not take longer than the `steps` that the case has spent on `moves`.
    pub(super) fn update(
        &self,
        runner: &mut Option<Box<Runner>>,
        steps: u64,
        form: impl FnOnce() -> StateForm,
        heap: &Heap,
    ) {
        let mut inner = self.inner.lock();
        let is_current = |version: &Arc<Version>| {
            runner.as_ref().is_some_and(|it| Arc::ptr_eq(&it.version, version))
        };
        let Some(version) = inner.latest.clone().filter(|version| !is_current(version)) else {
            return;
        };
        let idle = inner.idle.pop();
        drop(inner);
        *runner = None;
        let new = || {
            let (fuel, bytes) = (&heap.meter.fuel, version.bytes_to_run());
            let fits = bytes <= fuel.allowance().budget().ceiling() / CEILING_PER_CODE;
            (fits && (bytes / BYTES_PER_STEP) as u64 <= steps).then_some(())?;
            let memory = fuel
                .spend(bytes / BYTES_PER_STEP)
                .and_then(|()| fuel.allowance().reserve(bytes))
                .ok()?;
            let lister =
                NativeLister::new(&version.compiled, form(), version.operations.library())?;
            Some(Runner { lister, version, memory })
        };
        *runner = idle.or_else(new).map(Box::new);
    }

    /// Drops the code in which `runner` keeps failing. Another version may follow.
    pub(super) fn discard(&self, runner: &Runner) {
        let obstacle = self.obstacle(Some(runner));
        let inner = &mut *self.inner.lock();
        if inner.latest.take_if(|it| Arc::ptr_eq(it, &runner.version)).is_some() {
            (inner.obstacle, inner.idle, inner.has_learnt) = (obstacle, Vec::new(), true);
        }
    }

    pub(super) fn put_back(&self, runner: Runner) {
        let mut inner = self.inner.lock();
        if inner.idle.len() < MOST_IDLE
            && inner.latest.as_ref().is_some_and(|it| Arc::ptr_eq(it, &runner.version))
        {
            inner.idle.push(runner);
        }
    }

    /// What keeps `moves` in the interpreter, if that runs it for most states. Those have failed in
    /// `runner`, if there is one.
    pub(super) fn obstacle(&self, runner: Option<&Runner>) -> Option<Obstacle> {
        let inner = self.inner.lock();
        let Some(runner) = runner else { return inner.obstacle.clone() };
        let foreign = inner.profile.as_ref().and_then(|(profile, _)| profile.foreign);
        let foreign = foreign.map(|(what, span)| Obstacle { what: what.into(), span: Some(span) });
        let known = runner
            .lister
            .last_reason()
            .and_then(|it| runner.version.obstacles.get(it as usize - 1));
        let other = || Obstacle { what: "so many moves, or such large states".into(), span: None };
        Some(foreign.or(known.cloned()).unwrap_or_else(other))
    }

    pub(super) fn no_shape(&self) -> Option<Span> {
        self.inner.lock().no_shape
    }
}
