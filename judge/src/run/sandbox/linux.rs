//! The sandbox on Linux: Landlock for files, and a filter of system calls for the rest.
//!
//! Namespaces are no alternative, since Docker and Ubuntu refuse them to ordinary users.

use std::ffi::OsString;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;

use landlock::{
    ABI, Access, AccessFs, LandlockStatus, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    RulesetError, Scope, path_beneath_rules,
};
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::stat::{SFlag, fstat};
use procfs::Current;
use rustix::thread::{CapabilitySet, CapabilitySets, capabilities, set_capabilities};

use super::{Reach, system_calls};

/// The first version that keeps signals inside a sandbox. An older kernel enforces what it knows.
const VERSION: ABI = ABI::V6;
/// The supervisor ends a run long before it has added this many threads to the machine.
const SPARE_THREADS: u64 = 8_192;

/// Confines this process and all that it starts. Returns the words to put before the program's.
pub(in crate::run) fn enter(reach: &Reach, folder: &Path) -> io::Result<Vec<OsString>> {
    if let Ok(load) = procfs::LoadAverage::current() {
        let most = getrlimit(Resource::RLIMIT_NPROC)?.0.min(u64::from(load.max) + SPARE_THREADS);
        setrlimit(Resource::RLIMIT_NPROC, most, most)?;
    }
    // The superuser keeps only the right to read a toolchain that another user owns.
    let kept = capabilities(None)?.permitted & CapabilitySet::DAC_OVERRIDE;
    let inheritable = CapabilitySet::empty();
    set_capabilities(None, CapabilitySets { effective: kept, permitted: kept, inheritable })?;

    match restrict_files(reach, folder).map_err(io::Error::other)? {
        LandlockStatus::Available { effective_abi, .. } => {
            system_calls::restrict(effective_abi >= VERSION).map(|()| Vec::new())
        }
        _ => Err(io::Error::other("this kernel lacks Landlock (Linux 5.13), or has it turned off")),
    }
}

fn restrict_files(reach: &Reach, folder: &Path) -> Result<LandlockStatus, RulesetError> {
    use AccessFs::{
        MakeBlock, MakeChar, MakeSock, MakeSym, ReadDir, ReadFile, Truncate, WriteFile,
    };
    let (all, read) = (AccessFs::from_all(VERSION), AccessFs::from_read(VERSION));
    let stream = ReadFile | WriteFile | Truncate;
    // With no links in the folder, the grader cannot be led out of it.
    let own = all & !(MakeSym | MakeChar | MakeBlock | MakeSock);
    // Programs open their streams again, as `/dev/stdin` and `/dev/stdout`. Landlock neither guards a
    // pipe nor takes a rule for one.
    let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
    let is_pipe = |stream| {
        fstat(stream).is_ok_and(|stat| stat.st_mode & SFlag::S_IFMT.bits() == SFlag::S_IFIFO.bits())
    };
    let files = [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()]
        .into_iter()
        .filter(|&stream| !is_pipe(stream));
    let rules = Ruleset::default().handle_access(all)?.scope(Scope::from_all(VERSION))?.create()?;
    let status = rules
        .add_rules(path_beneath_rules(&reach.readable, read))?
        .add_rules(path_beneath_rules(&reach.listable, ReadDir))?
        .add_rules(path_beneath_rules(["/proc/self"], read))?
        .add_rules(path_beneath_rules([folder], own))?
        .add_rules(path_beneath_rules(["/dev/null"], stream))?
        .add_rules(files.map(|file| Ok::<_, RulesetError>(PathBeneath::new(file, stream))))?
        .restrict_self()?;
    Ok(status.landlock)
}
