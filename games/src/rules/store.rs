//! What all workers share of rules files: the loaded files, their tables, their large values, and
//! machines that hold cached results.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;

use perfectplay_problem::Method;
use perfectplay_rules::{
    Data, Fallible, Machine, Module, Parameters, SharedCode, SharedValues, Source, Text,
};
use perfectplay_search::Game;
use perfectplay_search::{
    Allowance, Budget, Cancel, Reservation, SHELF_ENTRY_BYTES, Shelf, Shelved, Stop, Table, Traffic,
};

/// A loaded file, with its memory.
pub(super) type StoredModule = Arc<Shelved<(Arc<Module>, Reservation)>>;
/// The table of one game: a file with one choice of parameters. It keeps the file loaded.
pub(super) type StoredTable = Shelved<GameTables>;

pub(super) struct GameTables {
    pub(super) table: Table,
    pub(super) code: Arc<SharedCode>,
    _file: Option<StoredModule>,
}

/// Each method has a table of its own, so that one can check the other.
type TableKey = (Text, Parameters, Method);

/// Machines that no worker has, with what `@cache` has kept in them. Each keeps its file loaded.
type Parked = Mutex<Vec<(Machine, Option<StoredModule>)>>;

pub(crate) struct Store {
    parked: Arc<Shelf<Text, Parked>>,
    pub(super) tables: Arc<Shelf<TableKey, GameTables>>,
    modules: Arc<Shelf<Text, (Arc<Module>, Reservation)>>,
    pub(super) values: Arc<SharedValues>,
    pub(crate) traffic: Arc<Traffic>,
}

impl Store {
    pub(crate) fn new(budget: &Arc<Budget>) -> Arc<Self> {
        // Shelves evict in this order, and a file is idle only once its tables have gone.
        let (parked, tables, modules) =
            (Shelf::new(budget), Shelf::new(budget), Shelf::new(budget));
        Arc::new(Self {
            parked,
            tables,
            modules,
            values: SharedValues::new(budget),
            traffic: Arc::default(),
        })
    }

    /// How many files are loaded, and how many games have a table.
    pub(crate) fn counts(&self) -> (u64, u64) {
        (self.modules.count() as u64, self.tables.count() as u64)
    }

    pub(super) fn module(
        &self,
        source: &Source,
        allowance: &Arc<Allowance>,
    ) -> Fallible<StoredModule> {
        self.modules.get_or(source.text().clone(), || {
            let module = Module::load(source, allowance)?;
            let memory = allowance.reserve(module.bytes() + SHELF_ENTRY_BYTES)?;
            Ok((Arc::new(module), memory))
        })
    }

    /// Keeps a machine for the next worker, if that saves work and there is room.
    pub(super) fn park(&self, mut machine: Machine, module: Option<StoredModule>) {
        if !machine.has_cached_results() {
            return;
        }
        let budget = machine.fuel().allowance().budget();
        let idle = Allowance::new(budget, Duration::MAX, Arc::new(Cancel::default()));
        if machine.move_to(&idle).is_ok() {
            let text = machine.module().text().clone();
            let Ok(parked) = self.parked.get_or(text, || Ok::<_, Infallible>(Parked::default()));
            parked.lock().push((machine, module));
        }
    }

    pub(super) fn unpark(&self, text: &Text, allowance: &Arc<Allowance>) -> Option<Machine> {
        let parked = self.parked.get_or(text.clone(), || Err(())).ok()?;
        let ((mut machine, _module), is_last) = {
            let mut all = parked.lock();
            (all.pop()?, all.is_empty())
        };
        if is_last {
            self.parked.remove(text);
        }
        machine.move_to(allowance).ok().map(|()| machine)
    }

    /// The table for the machine's last question.
    pub(super) fn table(
        &self,
        machine: &Machine,
        method: Method,
        module: Option<&StoredModule>,
    ) -> Result<Arc<StoredTable>, Stop> {
        self.tables.get_or(key_of(machine, method), || {
            // Large values have paid for themselves.
            let small = machine.parameters().iter().flatten().filter(|data| !data.is_large());
            let key_bytes = small.map(Data::small_bytes).sum::<usize>()
                + size_of_val(&machine.parameters()[..]);
            let table = Table::new(
                &self.traffic,
                SHELF_ENTRY_BYTES + key_bytes,
                machine.fuel().allowance(),
            )?;
            Ok(GameTables { table, code: SharedCode::new(false), _file: module.cloned() })
        })
    }
}

pub(super) fn key_of(machine: &Machine, method: Method) -> TableKey {
    (machine.module().text().clone(), Arc::clone(machine.parameters()), method)
}
