//! Compiles a function with wasmtime, and gives it a memory of its own.

use std::sync::LazyLock;

use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit};
use wasmtime::{Caller, Config, Engine, Func, Instance, Memory, Module, Store, TypedFunc};

use crate::layout::{
    BYTES_PER_STEP, CELLS, FUEL, FUEL_LEFT, FUEL_PER_STEP, MARGIN, VALUES, VALUES_END,
};
use crate::wasm::{PAGE_BYTES, module};
use crate::{Arena, Code, Frame, Image, Purpose, Routine, Word};

/// What the compiler takes for each instruction: in steps, in bytes while it runs, and in bytes of code.
const COMPILER_STEPS: usize = 1_000;
const COMPILER_BYTES: usize = 5 << 10;
const CODE_BYTES: usize = 64;
/// Entering the code and leaving it.
const CALL_STEPS: usize = 6;

/// Nothing on a machine for which wasmtime cannot compile.
static ENGINE: LazyLock<Option<Engine>> = LazyLock::new(|| {
    let mut config = Config::new();
    // Each memory reserves gigabytes of addresses, so that the processor catches any access outside
    // it. A judge's sandbox may limit those, and then the code checks each address itself.
    if !getrlimit(Resource::RLIMIT_AS).is_ok_and(|(soft, _)| soft == RLIM_INFINITY) {
        config.signals_based_traps(false).memory_reservation(0).memory_guard_size(0);
        config.memory_reservation_for_growth(0).guard_before_linear_memory(false);
    }
    // Mach ports do not survive a `fork`.
    config.macos_use_mach_ports(false).wasm_branch_hinting(true);
    config.native_unwind_info(false).generate_address_map(false).wasm_backtrace_max_frames(None);
    Engine::new(&config).ok()
});

/// The functions that a front end adds to the [`Routine`]s.
pub trait Library: Send {
    /// Runs the one with this index. It gives nothing if the interpreter must decide.
    fn call(&mut self, index: usize, arena: &mut Arena, arguments: [Word; 4]) -> Option<Word>;
}

/// A function as machine code. Any number of threads can share it.
pub struct Compiled {
    module: Module,
    image: Image,
    pub(crate) purpose: Purpose,
    code_bytes: usize,
}

fn memory_bytes(image: &Image) -> usize {
    (image.address + image.size() + MARGIN).next_multiple_of(PAGE_BYTES)
}

impl Compiled {
    /// The steps and the memory that compiling `code` takes. Nothing can stop it meanwhile.
    pub fn cost(code: &Code) -> (usize, usize) {
        (code.size() * COMPILER_STEPS, (1 << 20) + code.size() * COMPILER_BYTES)
    }

    /// Nothing if this machine cannot run it.
    pub fn new(frame: Frame, code: &Code, image: Image) -> Option<Self> {
        let bytes = module(&frame, code, (memory_bytes(&image) / PAGE_BYTES) as u64)?;
        let module = Module::from_binary(ENGINE.as_ref()?, &bytes).ok()?;
        Some(Self { module, image, purpose: frame.purpose, code_bytes: code.size() * CODE_BYTES })
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        PAGE_BYTES + self.code_bytes + self.image.bytes.capacity()
    }

    /// The memory that each thread needs to run it. A routine may sort a copy of all values.
    pub fn bytes_to_run(&self) -> usize {
        memory_bytes(&self.image) + 2 * (CELLS - VALUES)
    }
}

struct Host {
    memory: Option<Memory>,
    library: Box<dyn Library>,
    scratch: Vec<Word>,
    spent: i64,
}

/// One thread's means to run a [`Compiled`].
pub(crate) struct Sandbox {
    store: Store<Host>,
    function: TypedFunc<(i64, i64, i64, i64), ()>,
    memory: Memory,
}

fn run_routine(
    mut caller: Caller<Host>,
    number: i64,
    top: i64,
    a: i64,
    b: i64,
    c: i64,
    d: i64,
) -> i64 {
    let memory = caller.data().memory.expect("it is set before the first call");
    let (memory, host) = memory.data_and_store_mut(&mut caller);
    let (mut arena, arguments) =
        (Arena::new(memory, top as usize, host.spent), [a, b, c, d].map(Word));
    let result = match Routine::from_repr(number as u32) {
        Some(routine) => routine.run(&mut arena, arguments, &mut host.scratch),
        None => {
            let index = (number as u32 - Routine::FIRST_OF_LIBRARY) as usize;
            host.library.call(index, &mut arena, arguments)
        }
    };
    host.spent = arena.spent.get();
    arena.store(VALUES_END, Word(arena.top as i64));
    result.unwrap_or(Word::FOREIGN).0
}

impl Sandbox {
    pub(crate) fn new(compiled: &Compiled, library: Box<dyn Library>) -> Option<Self> {
        let host = Host { memory: None, library, scratch: Vec::new(), spent: 0 };
        let mut store = Store::new(compiled.module.engine(), host);
        let routine = Func::wrap(&mut store, run_routine);
        let instance = Instance::new(&mut store, &compiled.module, &[routine.into()]).ok()?;
        let function = instance.get_typed_func(&mut store, "moves").ok()?;
        let memory = instance.get_memory(&mut store, "memory")?;
        store.data_mut().memory = Some(memory);
        let bytes = memory.data_mut(&mut store);
        bytes.iter_mut().zip(0..128).for_each(|(byte, code)| *byte = code);
        bytes[compiled.image.address..][..compiled.image.size()]
            .copy_from_slice(&compiled.image.bytes);
        Some(Self { store, function, memory })
    }

    pub(crate) fn memory(&self) -> &[u8] {
        self.memory.data(&self.store)
    }

    /// Its memory, with no value in it.
    #[inline]
    pub(crate) fn arena(&mut self) -> Arena<'_> {
        Arena::new(self.memory.data_mut(&mut self.store), VALUES, 0)
    }

    /// Runs the function. Returns the steps that it has taken, and the memory.
    #[inline]
    pub(crate) fn run(&mut self, arguments: (i64, i64, i64, i64)) -> Option<(usize, Arena<'_>)> {
        self.store.data_mut().spent = 0;
        let result = self.function.call(&mut self.store, arguments);
        debug_assert!(result.is_ok(), "the code has left its memory: {result:?}");
        let (spent, arena) = (self.store.data().spent, self.arena());
        let fuel = (FUEL - arena.load(FUEL_LEFT)?.0 + spent) as usize;
        let bytes = (arena.load(VALUES_END)?.0 as usize).saturating_sub(VALUES);
        result.ok()?;
        Some((CALL_STEPS + fuel / FUEL_PER_STEP + bytes / BYTES_PER_STEP, arena))
    }
}
