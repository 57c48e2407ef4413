//! An answer as the contest prints it.

use std::fmt;

use crate::{Answer, Field};

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, field) in Field::all_of(self).enumerate() {
            f.write_str(if index == 0 { "" } else { " " })?;
            field.with_text(|text| f.write_str(text))?;
        }
        Ok(())
    }
}

/// Appends the line that `answer` prints as, faster than `writeln!` would.
#[inline]
pub fn append_answer(out: &mut Vec<u8>, answer: &Answer) {
    for field in Field::all_of(answer) {
        field.with_text(|text| out.extend_from_slice(text.as_bytes()));
        out.push(b' ');
    }
    out.pop();
    out.push(b'\n');
}
