//! How far a piece of work may go: its memory, its time, and who may stop it.

mod allowance;
mod budget;
mod cancel;
mod fuel;
mod lease;
mod shelf;
mod stop;

pub use self::allowance::{Allowance, Pace};
pub(crate) use self::budget::Evict;
pub use self::budget::{Budget, Reservation};
pub use self::cancel::{CANCEL_POLL, Cancel, Cancelled};
pub use self::fuel::{Fuel, STEPS_PER_PAUSE};
pub use self::lease::Lease;
pub use self::shelf::{SHELF_ENTRY_BYTES, Shelf, Shelved};
pub use self::stop::{NoValue, Stop};
