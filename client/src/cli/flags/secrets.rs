//! Reads the files of tokens, certificates and keys that flags name.

use std::fs;
use std::path::Path;

use perfectplay_solver::text::printable;

use crate::cli::CommandError;

/// The content of the file that `flag` names.
pub(crate) fn read_file(flag: &str, path: &Path) -> Result<Vec<u8>, CommandError> {
    fs::read(path).map_err(|error| bad_file(flag, path, error))
}

fn bad_file(flag: &str, path: &Path, cause: impl std::fmt::Display) -> CommandError {
    CommandError::Usage(format!("{flag} {}: {cause}", printable(&path.to_string_lossy())))
}

/// The tokens of a file, one a line. Errors never show them.
pub(crate) fn read_tokens(path: &Path) -> Result<Vec<String>, CommandError> {
    const FLAG: &str = "--token-file";
    let bytes = read_file(FLAG, path)?;
    let text = String::from_utf8_lossy(&bytes);
    let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
    let mut tokens = Vec::new();
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        if !line.bytes().all(|byte| byte.is_ascii_graphic()) {
            let cause = format!("line {number}: a token is printable ASCII with no spaces");
            return Err(bad_file(FLAG, path, cause));
        }
        tokens.push(line.to_owned());
    }
    if tokens.is_empty() { Err(bad_file(FLAG, path, "it holds no token")) } else { Ok(tokens) }
}
