//! The types that the interpreter has seen at each instruction. They are only a guide to the code.

use std::collections::HashMap;

use foldhash::fast::RandomState;
use strum::VariantArray;

use super::kind::Kind;
use crate::Span;
use crate::compile::{JumpTarget, Op, Program, Register};
use crate::heap::{Heap, Value};
use crate::run::{Observer, Place};

const MOST_SITES: usize = 4_096;
/// Stands for the start of a function, which reads its parameters.
pub(super) const ENTRY: JumpTarget = JumpTarget::MAX;

/// A register that an instruction reads. One of the prelude also has the place that has called it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Site {
    pub(super) caller: Option<Place>,
    pub(super) place: Place,
    pub(super) register: Register,
}

#[derive(Clone, Default)]
pub(crate) struct Profile {
    /// A bit for each kind.
    kinds: HashMap<Site, u16, RandomState>,
    /// The last value that compiled code cannot have, as a message would call it, with its place.
    pub(crate) foreign: Option<(&'static str, Span)>,
}

impl Profile {
    /// The most memory that one takes.
    pub(crate) const MOST_BYTES: usize = 2 * MOST_SITES * (size_of::<(Site, u16)>() + 1);

    pub(crate) fn is_empty(&self) -> bool {
        self.kinds.is_empty()
    }

    /// Returns whether any kind is new.
    fn add(&mut self, site: Site, kinds: u16) -> bool {
        let is_full = self.kinds.len() == MOST_SITES;
        match self.kinds.get_mut(&site) {
            Some(known) => std::mem::replace(known, *known | kinds) & kinds != kinds,
            None => !is_full && self.kinds.insert(site, kinds).is_none(),
        }
    }

    /// Takes over all of `other`, and returns whether it has learnt anything.
    pub(crate) fn absorb(&mut self, other: Self) -> bool {
        self.foreign = other.foreign.or(self.foreign);
        other.kinds.into_iter().fold(false, |is_new, (site, kinds)| self.add(site, kinds) | is_new)
    }

    pub(super) fn kinds_at(&self, site: Site) -> Vec<Kind> {
        let bits = self.kinds.get(&site).copied().unwrap_or(0);
        let has = |kind: Kind| bits >> kind as u16 & 1 == 1;
        let is_covered = |kind: Kind| kind == Kind::Char && has(Kind::Text);
        Kind::VARIANTS.iter().copied().filter(|&kind| has(kind) && !is_covered(kind)).collect()
    }
}

/// Fills a profile from the next instructions that the interpreter runs.
#[derive(Default)]
pub(crate) struct Recorder {
    pub(crate) profile: Profile,
    /// How many more instructions it watches.
    pub(crate) left: usize,
    code: u16,
    caller: Option<Place>,
}

fn foreign(heap: &Heap, value: Value) -> Option<&'static str> {
    let is_foreign_text =
        || heap.as_text(value).is_some_and(|text| !text.iter().take(256).all(char::is_ascii));
    match value {
        Value::Int(_) if Kind::of(heap, value).is_some() => None,
        Value::Int(_) | Value::Big(_) => Some("an integer beyond 62 bits"),
        Value::Float(_) | Value::Fraction(_) => Some(value.kind()),
        _ => is_foreign_text().then_some("a string beyond ASCII"),
    }
}

impl Observer for Recorder {
    fn enter(&mut self, code: u16, caller: impl FnOnce() -> Option<Place>) {
        if self.left > 0 {
            (self.code, self.caller) = (code, caller());
        }
    }

    #[inline]
    fn see(&mut self, program: &Program, next: JumpTarget, registers: &[Value], heap: &Heap) {
        if self.left > 0 {
            self.record(program, next, registers, heap);
        }
    }
}

impl Recorder {
    fn record(&mut self, program: &Program, next: JumpTarget, registers: &[Value], heap: &Heap) {
        let Self { profile, left, code, caller } = self;
        let function = &program.functions[usize::from(*code)];
        let mut note = |next: JumpTarget, register: Register| {
            let (value, place) = (registers[register as usize], (*code, next));
            if let Some(kind) =
                Kind::of(heap, value).or(matches!(value, Value::Range(_)).then_some(Kind::Range))
            {
                profile.add(Site { caller: *caller, place, register }, 1 << kind as u16);
            }
            if let Some(name) = foreign(heap, value).filter(|_| next != ENTRY) {
                profile.foreign =
                    function.span_before(next + 1).map(|span| (name, span)).or(profile.foreign);
            }
        };
        if next == 0 {
            (0..function.signature.positional as Register)
                .for_each(|register| note(ENTRY, register));
        }
        match &function.ops[next as usize] {
            Op::Move { .. } | Op::Next { .. } | Op::Function { .. } | Op::LoadCell { .. } => {}
            op => op.for_each_read(program, |register| note(next, register)),
        }
        *left -= 1;
    }
}
