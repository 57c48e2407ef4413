//! Reads the files of tokens, certificates and keys that flags name.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use perfectplay_problem::text::{decoded, printable};

use crate::cli::CommandError;
use crate::net::{SecretSource, fixed};

/// The content of the file that `flag` names, as it is each time that it is asked for.
pub(crate) fn secret_file(flag: &str, path: &Path) -> Result<SecretSource<Vec<u8>>, CommandError> {
    let (place, file) = (place_of(flag, path), path.to_owned());
    let read = move || read_text(&file).map_err(|error| format!("{place}: {error}"));
    let content = read().map_err(CommandError::Usage)?;
    // A pipe can be read only once.
    Ok(if path.is_file() { Arc::new(read) } else { fixed(content) })
}

fn read_text(path: &Path) -> io::Result<Vec<u8>> {
    let mut text = Vec::new();
    decoded(File::open(path)?).read_to_end(&mut text).map(|_| text)
}

fn place_of(flag: &str, path: &Path) -> String {
    format!("{flag} {}", printable(&path.to_string_lossy()))
}

/// The tokens of a file: at least one. Errors never show them.
pub(crate) fn token_file(path: &Path) -> Result<SecretSource<Vec<String>>, CommandError> {
    const FLAG: &str = "--token-file";
    let (file, place) = (secret_file(FLAG, path)?, place_of(FLAG, path));
    Ok(Arc::new(move || tokens_in(&file()?).map_err(|cause| format!("{place}: {cause}"))))
}

fn tokens_in(bytes: &[u8]) -> Result<Vec<String>, String> {
    let text = String::from_utf8_lossy(bytes);
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut tokens = Vec::new();
    for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
        if !line.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(format!("line {number}: a token is printable ASCII with no spaces"));
        }
        tokens.push(line.to_owned());
    }
    if tokens.is_empty() { Err("it holds no token".to_owned()) } else { Ok(tokens) }
}
