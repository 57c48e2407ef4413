//! Routines on strings.

use crate::{Arena, Tag, Word};

/// The two strings, once the worst search of one in the other is paid for.
pub(super) fn both<'a>(arena: &'a Arena, text: Word, part: Word) -> Option<(&'a [u8], &'a [u8])> {
    let (text, part) = (arena.text(text)?, arena.text(part)?);
    arena.spend(text.len() * (8 + part.len()) / 32).and(Some((text, part)))
}

fn place(text: &[u8], part: &[u8]) -> Option<usize> {
    match part {
        [] => Some(0),
        [only] => text.iter().position(|byte| byte == only),
        [first, ..] => {
            text.windows(part.len()).position(|window| window[0] == *first && window == part)
        }
    }
}

pub(super) fn find(arena: &Arena, text: Word, part: Word) -> Option<Option<usize>> {
    both(arena, text, part).map(|(text, part)| place(text, part))
}

pub(super) fn count(arena: &Arena, text: Word, part: Word) -> Option<usize> {
    let ((mut text, part), mut count) = (both(arena, text, part)?, 0);
    match part {
        [] => count = text.len() + 1,
        [only] => count = text.iter().filter(|&byte| byte == only).count(),
        _ => {
            while let Some(place) = place(text, part) {
                (text, count) = (&text[place + part.len()..], count + 1);
            }
        }
    }
    Some(count)
}

/// Builds a string at the top of the arena, from pieces of others.
struct Builder {
    start: usize,
    len: usize,
}

impl Builder {
    #[inline]
    fn add(&mut self, arena: &mut Arena, piece: Word) -> Option<()> {
        let (from, to, len) = (piece.address(), self.start + self.len, arena.text(piece)?.len());
        self.len += len;
        arena.top = self.start;
        arena.allocate(self.len)?;
        match len {
            0 => {}
            1 => arena.memory[to] = arena.memory[from],
            _ => arena.memory.copy_within(from..from + len, to),
        }
        Some(())
    }

    fn finish(self) -> Word {
        Word::of(Tag::Text, self.start, self.len)
    }
}

pub(super) fn join(arena: &mut Arena, separator: Word, pieces: Word) -> Option<Word> {
    let (run, mut joined) = (arena.run(pieces)?, Builder { start: arena.top, len: 0 });
    arena.spend(run.len())?;
    for index in 0..run.len() {
        if index > 0 && separator.len() > 0 {
            joined.add(arena, separator)?;
        }
        joined.add(arena, arena.load(run.address() + 8 * index)?)?;
    }
    Some(joined.finish())
}

pub(super) fn replace(arena: &mut Arena, [text, old, new]: [Word; 3]) -> Option<Word> {
    both(arena, text, old).filter(|_| old.len() > 0 && new.has(Tag::Text))?;
    let (mut rest, mut result) = (text, Builder { start: arena.top, len: 0 });
    while let Some(place) = place(arena.text(rest)?, arena.text(old)?) {
        result.add(arena, Word::of(Tag::Text, rest.address(), place))?;
        result.add(arena, new)?;
        let skipped = place + old.len();
        rest = Word::of(Tag::Text, rest.address() + skipped, rest.len() - skipped);
    }
    result.add(arena, rest).and(Some(result.finish()))
}
