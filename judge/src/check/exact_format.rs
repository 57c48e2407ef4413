//! Finds the first byte at which a file departs from the contest's format, and names the blemish.

use std::io::{BufRead, BufReader, Read};

use perfectplay_problem::text::{InputError, Location};

pub(super) fn same_bytes(exact: impl BufRead, file: impl Read) -> Result<(), InputError> {
    let (mut exact, mut file) = (exact.bytes(), BufReader::new(file).bytes());
    let mut location = Location::START;
    loop {
        let blemish = match (exact.next().transpose()?, file.next().transpose()?) {
            (None, None) => return Ok(()),
            (Some(b'\n'), Some(b'\n')) => {
                location = Location { line: location.line + 1, column: 1 };
                continue;
            }
            (wanted, found) if wanted == found => {
                location.column += 1;
                continue;
            }
            (_, None) if location.column == 1 => "an empty line is missing",
            (_, None) => "no final newline",
            (_, Some(b'\r')) => "a carriage return",
            (_, Some(b'\n')) if location.column == 1 => "a blank line",
            (_, Some(b'\n')) => "a line break where the line should go on",
            (Some(b'\n'), Some(b' ')) => "a space where the line should end",
            (_, Some(b' ')) => "an extra space",
            (_, Some(b'\t')) => "a tab",
            (_, Some(b'+')) => "a plus sign",
            (_, Some(b'0')) => "a leading zero",
            (_, Some(b'#')) => "a comment",
            (_, Some(b',' | b';' | b'"')) => "a spreadsheet's punctuation",
            (_, Some(b'a'..=b'z')) => "a lower-case letter",
            (Some(b'a'..=b'z'), Some(b'A'..=b'Z')) => "an upper-case letter",
            (_, Some(0xef | 0xfe | 0xff)) => "a byte-order mark",
            _ => "a stray character",
        };
        return Err(InputError::invalid(
            location,
            format!("not the contest's exact format: {blemish}"),
        ));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_blemish_is_named_with_its_place() {
        let check = |file: &str| same_bytes(&b"3 1\n1 3\n"[..], file.as_bytes());
        assert_eq!(check("3 1\n1 3\n"), Ok(()));
        for (file, place, blemish) in [
            ("3 1\n1 3", "2:4", "no final newline"),
            ("3 1\r\n1 3\r\n", "1:4", "a carriage return"),
            ("3 1\n1 3\n\n", "3:1", "a blank line"),
            ("3 1 \n1 3\n", "1:4", "a space where the line should end"),
            ("3 1\n1  3\n", "2:3", "an extra space"),
            ("3 01\n1 3\n", "1:3", "a leading zero"),
            ("\u{feff}3 1\n1 3\n", "1:1", "a byte-order mark"),
        ] {
            let expected = format!("f:{place}: not the contest's exact format: {blemish}");
            assert_eq!(check(file).unwrap_err().in_file("f"), expected);
        }
    }
}
