//! The record of what a judge and a program have said to each other.

use std::collections::VecDeque;

use perfectplay_problem::text::{cut_short, printable};

/// A long dialogue keeps its first lines, which set the game up, and its last ones.
const FIRST_LINES: usize = 10;
const LAST_LINES: usize = 30;
const LINE_CHARS: usize = 200;

/// Who speaks, as Kattis's `.interaction` files mark it.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Speaker {
    Judge = b'<',
    Program = b'>',
}

#[derive(Default)]
pub(super) struct Dialogue {
    first: Vec<Vec<u8>>,
    last: VecDeque<Vec<u8>>,
    has_gap: bool,
    /// Who has not ended the newest line.
    open: Option<Speaker>,
}

impl Dialogue {
    pub(super) fn add(&mut self, speaker: Speaker, mut bytes: &[u8]) {
        // Of a flood, only the last lines would be left.
        let mut ends = bytes.iter().enumerate().rev().filter(|&(_, &byte)| byte == b'\n');
        if self.has_gap
            && let Some((end, _)) = ends.nth(LAST_LINES)
        {
            (bytes, self.open) = (&bytes[end + 1..], None);
        }
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.open != Some(speaker) {
                if self.last.len() == LAST_LINES {
                    let oldest = self.last.pop_front();
                    self.has_gap = self.first.len() == FIRST_LINES;
                    self.first.extend(oldest.filter(|_| !self.has_gap));
                }
                self.last.push_back(vec![speaker as u8]);
            }
            let line = self.last.back_mut().expect("a line is open");
            line.extend(piece.iter().take((4 * LINE_CHARS + 8).saturating_sub(line.len())));
            self.open = Some(speaker).filter(|_| !piece.ends_with(b"\n"));
        }
    }

    pub(super) fn lines(&self) -> Vec<String> {
        let shown = |line: &Vec<u8>| {
            let line = String::from_utf8_lossy(line.trim_ascii_end()).replace('\t', " ");
            printable(&cut_short(&line, LINE_CHARS)).into_owned()
        };
        let gap = self.has_gap.then(|| "…".to_owned());
        self.first.iter().map(shown).chain(gap).chain(self.last.iter().map(shown)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_are_joined_into_lines_and_the_middle_of_a_long_dialogue_is_left_out() {
        let mut dialogue = Dialogue::default();
        dialogue.add(Speaker::Judge, b"2\n3 ");
        dialogue.add(Speaker::Judge, b"4\n");
        dialogue.add(Speaker::Program, b"1 \x1b");
        dialogue.add(Speaker::Judge, b"\n");
        assert_eq!(dialogue.lines(), ["<2", "<3 4", r">1 \u{1b}", "<"]);
        (5..=40).for_each(|line| dialogue.add(Speaker::Program, format!("{line}\n").as_bytes()));
        assert!(!dialogue.lines().contains(&"…".to_owned()));
        dialogue.add(Speaker::Program, b"41\n");
        assert_eq!(dialogue.lines()[9..12], [">10", "…", ">12"]);
        dialogue.add(
            Speaker::Program,
            String::from_iter((42..=99).map(|line| format!("{line}\n"))).as_bytes(),
        );
        assert_eq!(dialogue.lines()[9..12], [">10", "…", ">70"]);
    }
}
