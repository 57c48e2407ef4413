//! Loads a rules file: compiles it, and runs its top level once.

use std::sync::Arc;

use perfectplay_search::{Allowance, Lease, Play};

use super::Outputs;
use super::definitions::{Definitions, Places, SubtaskRule};
use super::marking::{Referee, run_top_level};
use super::misspelt::refuse_misspelt;
use crate::compile::{Program, Signature, compile};
use crate::heap::{Callable, Frozen, Heap, Value};
use crate::resolve::{Uses, resolve};
use crate::run::Interpreter;
use crate::shape::{TopLevelFunctions, TracedRules};
use crate::syntax::parse;
use crate::{Fallible, Source, Text};

/// What compiling holds for a moment, for each byte of the densest text.
const COMPILER_BYTES: usize = 200;
/// The work that it does for each.
const COMPILER_STEPS: usize = 12;

/// What a file names of the library. That tells, before any search, which values it can have.
#[derive(Clone, Copy, Debug)]
pub struct Traits {
    /// `Chance`.
    pub has_chance: bool,
    /// `Again`, or an ending.
    pub has_turns: bool,
    /// `Sum`.
    pub has_sums: bool,
    /// `Fraction`.
    pub has_fractions: bool,
    /// `value`.
    pub asks_for_values: bool,
    /// `distance`.
    pub asks_for_distances: bool,
}

impl Traits {
    fn of(uses: &Uses) -> Self {
        let names = |members: &[&str]| uses.names_any("perfectplay", members);
        Self {
            has_chance: names(&["Chance"]),
            has_turns: names(&["Again", "WIN", "DRAW", "LOSS"]),
            has_sums: names(&["Sum"]),
            has_fractions: uses.names_any("fractions", &["Fraction"]),
            asks_for_values: names(&["value"]),
            asks_for_distances: names(&["distance"]),
        }
    }
}

/// Rules that are ready to run. Nothing in it changes, so any number of threads can share it.
#[derive(Debug)]
pub struct Module {
    text: Text,
    bytes: usize,
    pub(crate) program: Program,
    functions: TopLevelFunctions,
    pub(super) frozen: Arc<Frozen>,
    pub(crate) globals: Vec<Value>,
    pub(super) definitions: Definitions,
    traits: Traits,
    outputs: Outputs,
    /// The keyword-only parameters of `moves`, but for the `player` of partisan play.
    parameter_names: Vec<Box<str>>,
    /// How many of those come before `player`.
    pub(super) player_place: Option<usize>,
}

impl Module {
    /// Loads `source`. The memory of the result is no longer counted against `allowance`.
    pub fn load(source: &Source, allowance: &Arc<Allowance>) -> Fallible<Self> {
        let text = source.text().clone();
        let mut heap = Heap::new(None, allowance);
        let mut program_memory = Lease::new(allowance);
        program_memory.cover(text.as_str().len() * COMPILER_BYTES)?;
        heap.meter.spend(text.as_str().len() * COMPILER_STEPS)?;
        let statements = parse(text.as_str())?;
        let places = Places::of(&statements)?;
        let (resolved, uses) = resolve(statements)?;
        let (program, statements) = compile(resolved)?;
        let functions = TopLevelFunctions::of(statements, text.as_str().len());
        let program_bytes = program.bytes() + functions.bytes();
        program_memory.shrink_to(program_bytes);

        let mut globals = heap.buffer(program.globals.len() + program.constants.len())?;
        globals.resize(program.globals.len(), Value::Unset);
        for constant in &program.constants {
            globals.push(heap.import(constant)?);
        }
        let top_level =
            Value::Function(Callable::new(program.functions.len() - 1, heap.new_run(&[])?));
        let mut interpreter = Interpreter::new(heap, globals);
        interpreter.start(&program, top_level, &[])?;
        let marked = run_top_level(&mut interpreter, &program, &uses)?;

        let Interpreter { heap, mut globals, kept, .. } = interpreter;
        globals.extend(kept);
        let (frozen, frozen_bytes) = heap.freeze(&mut globals, 0)?;
        let referee =
            marked.and_then(|marked| Some(Referee { function: globals.pop()?, ..marked }));
        let heap = Heap::new(Some(Arc::clone(&frozen)), allowance);
        refuse_misspelt(&program, &globals, &heap, &places, &uses, referee)?;
        let definitions = Definitions::find(&program, &globals, &heap, &places, referee)?;
        let bytes = size_of::<Self>() + text.as_str().len() + program_bytes + frozen_bytes;
        let moves = program.signature(definitions.moves).expect("it has been checked");
        let mut parameter_names = moves.parameters[moves.positional..].to_vec();
        let player_place = parameter_names
            .iter()
            .position(|name| definitions.play.partisan && &**name == "player");
        player_place.map(|place| parameter_names.remove(place));
        let traits = Traits::of(&uses);
        let outputs = match referee {
            Some(referee) => referee.outputs,
            None if uses.names_any("perfectplay", &["AnyOf"]) => Outputs::Several,
            None if uses.names_any("perfectplay", &["Approx"]) => Outputs::Approximate,
            None => Outputs::One,
        };
        Ok(Self {
            text,
            bytes,
            program,
            functions,
            frozen,
            globals,
            definitions,
            traits,
            outputs,
            parameter_names,
            player_place,
        })
    }

    /// The text that it was loaded from.
    pub fn text(&self) -> &Text {
        &self.text
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// How its game is played.
    #[inline]
    pub fn play(&self) -> Play {
        self.definitions.play
    }

    /// What it names of the library.
    pub fn traits(&self) -> Traits {
        self.traits
    }

    /// How a program's outputs are judged.
    pub fn outputs(&self) -> Outputs {
        self.outputs
    }

    /// Whether it is interactive and has no `answer`, so that its answers say nothing.
    pub fn only_talks(&self) -> bool {
        self.outputs == Outputs::Interactive && self.definitions.answer.is_none()
    }

    /// What `SUBTASKS` lists.
    pub fn subtasks(&self) -> &[SubtaskRule] {
        &self.definitions.subtasks
    }

    /// The keyword-only parameters of `moves` that choose a game.
    pub fn parameter_names(&self) -> &[Box<str>] {
        &self.parameter_names
    }

    pub(super) fn for_tracing(&self) -> TracedRules<'_> {
        let Self { program, globals, functions, .. } = self;
        TracedRules { program, globals, functions, moves: self.moves_signature() }
    }

    #[inline]
    pub(crate) fn moves_signature(&self) -> &Signature {
        self.program.signature(self.definitions.moves).expect("loading checks `moves`")
    }
}
