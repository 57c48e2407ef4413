//! The record that `generate` keeps beside its tests: which files are its own, and who answered each.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use perfectplay_problem::text::decoded;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::File;
use crate::files::or_current;

/// It lies in the folder `data`.
pub(crate) const MANIFEST: &str = "perfectplay.json";
pub(crate) const VERSION: u32 = 1;
/// A test lies at most so far below it, as in `secret/group1/01.in`.
const DEPTH: usize = 3;

/// This is stored data, which docs/judges.md describes.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    pub(crate) version: u32,
    pub(crate) seed: u64,
    /// The digest of the rules file.
    pub(crate) rules: Option<String>,
    /// The names of the programs that have all given the answers of [`Author::Solution`].
    pub(crate) solutions: Vec<String>,
    /// The words of each line of those answers that are an `Approx`, each with its decimals.
    pub(crate) approx: Vec<[u32; 2]>,
    /// The digest of each file of a judge's settings, by its path.
    pub(crate) settings: BTreeMap<String, String>,
    pub(crate) tests: Vec<ListedTest>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ListedTest {
    /// Its path below `data`, without `.in`.
    pub(crate) name: String,
    /// The other folders that have links to it.
    pub(crate) links: Vec<String>,
    pub(crate) answered_by: Author,
    /// The digests of its files.
    pub(crate) input: String,
    pub(crate) answer: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Author {
    Solver,
    Solution,
}

/// The start of the SHA-256 of a text, as UTF-8 with a line feed after each line. So it survives
/// what Git and editors do to line ends.
pub(crate) fn digest_of(text: impl Read) -> io::Result<String> {
    let (mut text, mut line, mut digest) =
        (BufReader::new(decoded(text)), Vec::new(), Sha256::new());
    while text.read_until(b'\n', &mut line)? > 0 {
        digest.update(line.trim_ascii_end());
        digest.update(b"\n");
        line.clear();
    }
    Ok(digest.finalize()[..16].iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Whether `file` can be read, and has this digest.
pub(crate) fn has_digest(file: &File, digest: &str) -> bool {
    file.read(|text| digest_of(text)).flatten().is_ok_and(|own| own == digest)
}

impl Manifest {
    /// The error says why it cannot be used.
    pub(crate) fn read(file: &File) -> Result<Self, String> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let text = file.read(|source| io::read_to_string(decoded(source))).flatten();
        let text = text.map_err(|error| format!("this manifest cannot be read: {error}"))?;
        let broken = |error| format!("this is no manifest of `generate`: {error}");
        match serde_json::from_str::<Versioned>(&text).map_err(broken)?.version {
            VERSION => serde_json::from_str(&text).map_err(broken),
            other => Err(format!(
                "this manifest has version {other}, and this perfectplay reads only version {VERSION}"
            )),
        }
    }

    /// The manifest in one of the folders above `path`, if there is one.
    pub(crate) fn above(path: &Path) -> Option<File> {
        let real = or_current(path).canonicalize().ok()?;
        let mut places = real.ancestors().skip(1).take(DEPTH).map(|folder| folder.join(MANIFEST));
        places.find(|place| place.is_file()).map(|place| File::at(&place))
    }
}
