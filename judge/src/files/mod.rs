//! Files on disk and in zips, behind one type.

mod archive;
mod file;
mod folder;
mod identity;
mod limited;
mod list;
mod listing;
mod member;
mod names;
mod recording;
mod reopened;
mod replace;
mod slice;
mod spool;

pub use self::file::File;
pub(crate) use self::file::refusal;
pub(crate) use self::folder::{context_of, or_current};
pub(crate) use self::identity::FileId;
pub(crate) use self::list::{is_container, list, list_beside, list_shallow, list_submission};
pub(crate) use self::listing::{Listed, Listing};
pub(crate) use self::names::{is_clutter, is_gzip, listed, text_of};
pub(crate) use self::recording::Recorder;
pub(crate) use self::replace::Draft;
pub use self::replace::{check_writable, replace_file};
pub(crate) use self::spool::{Kept, Spool, scratch_error, scratch_file};
