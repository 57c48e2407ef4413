//! Patterns of file names.

use crate::files::is_gzip;

/// A name in which `*` stands for any text, and a final `#` for the rest of the last extension from
/// its first digit on, as in `a.in.2b`. Letters match in any case, and `.gz` may follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern(pub(crate) &'static str);

/// What `*` and `#` stand for in a name. These are bytes, since names need not be UTF-8.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct NameParts<'a> {
    pub(crate) stem: &'a [u8],
    pub(crate) number: &'a [u8],
}

pub(crate) fn without_gzip(name: &[u8]) -> &[u8] {
    if is_gzip(name) { &name[..name.len() - ".gz".len()] } else { name }
}

impl Pattern {
    /// The text before and after `*`.
    fn ends(self) -> (&'static [u8], &'static [u8]) {
        let (before, after) = self.0.split_once('*').expect("every pattern has a star");
        (before.as_bytes(), after.trim_end_matches('#').as_bytes())
    }

    pub(crate) fn parts(self, name: &[u8]) -> Option<NameParts<'_>> {
        let (mut name, mut number) = (without_gzip(name), &[][..]);
        if self.0.ends_with('#') {
            let extension = name.iter().rposition(|&byte| byte == b'.').unwrap_or(0);
            let digit = extension + name[extension..].iter().position(u8::is_ascii_digit)?;
            (name, number) = name.split_at(digit);
        }
        let (before, after) = self.ends();
        let (start, rest) = name.split_at_checked(before.len())?;
        let (stem, end) = rest.split_at(rest.len().checked_sub(after.len())?);
        let fits = start.eq_ignore_ascii_case(before) && end.eq_ignore_ascii_case(after);
        fits.then_some(NameParts { stem, number })
    }

    pub(crate) fn name(self, parts: NameParts) -> Vec<u8> {
        let (before, after) = self.ends();
        [before, parts.stem, after, parts.number].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_taken_apart_and_put_together_by_another_pattern() {
        for (from, name, to, expected) in [
            ("*.in", "a.b.IN", "*.out", Some("a.b.out")),
            ("*.in", "1.in.gz", "*.ans", Some("1.ans")),
            ("*.in.#", "b.in.12a", "*.out.#", Some("b.out.12a")),
            ("*.in#", "b2.in7", "*.out#", Some("b2.out7")),
            ("input*#", "input.007", "output*#", Some("output.007")),
            ("input*.txt", "Input_0.txt", "output*.txt", Some("output_0.txt")),
            ("*.in.#", "b.in.bak", "*.out.#", None),
            ("input*.txt", "input", "output*.txt", None),
        ] {
            let renamed = Pattern(from).parts(name.as_bytes()).map(|parts| Pattern(to).name(parts));
            assert_eq!(renamed.as_deref(), expected.map(str::as_bytes), "{name}");
        }
    }
}
