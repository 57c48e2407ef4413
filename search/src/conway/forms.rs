//! Holds each form once, so that equal forms have equal numbers.

use std::collections::HashMap;
use std::sync::Arc;

use foldhash::fast::RandomState;

use crate::{Fraction, Side};

/// One of some [`Forms`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Form(u32);

impl Form {
    /// As one integer.
    pub fn pack(self) -> i64 {
        self.0.into()
    }

    /// The form that was packed.
    pub fn unpack(packed: i64) -> Self {
        Self(packed as u32)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Content {
    /// A number plus a nimber.
    Simple(Fraction, u32),
    /// The options of Left and of Right, in ascending order. It equals no number.
    Options([Arc<[Form]>; 2]),
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) content: Content,
    /// How many levels of options lie below it. That bounds every recursion.
    pub(super) height: u16,
    /// Simple forms with the numbers at which play stops, if Left starts and if Right does.
    pub(super) stops: [Form; 2],
}

/// Forms, and all that has been found out about them.
#[derive(Clone, Debug, Default)]
pub struct Forms {
    pub(super) entries: Vec<Entry>,
    pub(super) by_content: HashMap<Content, Form, RandomState>,
    pub(super) orders: HashMap<[Form; 2], bool, RandomState>,
    pub(super) sums: HashMap<[Form; 2], Form, RandomState>,
}

impl Forms {
    pub(super) fn entry(&self, form: Form) -> &Entry {
        &self.entries[form.0 as usize]
    }

    pub(super) fn next_form(&self) -> Form {
        Form(self.entries.len() as u32)
    }

    /// Its number and its nimber, if it is the sum of those.
    pub(super) fn simple(&self, form: Form) -> Option<(&Fraction, u32)> {
        match &self.entry(form).content {
            Content::Simple(number, nimber) => Some((number, *nimber)),
            Content::Options(_) => None,
        }
    }

    /// The number at which play stops if `side` starts.
    pub(super) fn stop(&self, form: Form, side: Side) -> &Fraction {
        self.simple(self.entry(form).stops[side as usize]).expect("a stop is simple").0
    }

    /// The number that it equals, if there is one.
    pub fn number(&self, form: Form) -> Option<&Fraction> {
        self.simple(form).filter(|&(_, nimber)| nimber == 0).map(|(number, _)| number)
    }

    /// As in `3/4`, `*2`, `1/2*` or `{2|-1/2}`. Nothing if that takes more bytes than `room` has.
    /// A form may occur in another far more often than it is stored.
    pub fn text(&self, form: Form, room: &mut usize) -> Option<String> {
        let text = match &self.entry(form).content {
            Content::Simple(number, 0) => number.to_string(),
            Content::Simple(number, nimber) => {
                let unless = |is_left_out: bool, text: String| {
                    if is_left_out { String::new() } else { text }
                };
                format!(
                    "{}*{}",
                    unless(number.is_zero(), number.to_string()),
                    unless(*nimber == 1, nimber.to_string())
                )
            }
            Content::Options(sides) => {
                *room = room.checked_sub(1 + sides[0].len() + sides[1].len())?;
                let mut list = |options: &[Form]| {
                    let mut texts: Vec<_> = options
                        .iter()
                        .map(|&option| self.text(option, room))
                        .collect::<Option<_>>()?;
                    texts.sort_unstable();
                    Some(texts.join(","))
                };
                return Some(format!("{{{}|{}}}", list(&sides[0])?, list(&sides[1])?));
            }
        };
        *room = room.checked_sub(text.len())?;
        Some(text)
    }
}

/// One form, with all that it is made of.
#[derive(Clone, Debug)]
pub struct Conway {
    /// Its parts.
    pub forms: Forms,
    /// Itself, among those.
    pub form: Form,
}

impl Conway {
    /// The value of an impartial position with this Grundy value.
    pub(crate) fn nimber(nimber: u32) -> Self {
        let (form, content) = (Form(0), Content::Simple(Fraction::ZERO, nimber));
        let entries = vec![Entry { content, height: 0, stops: [form; 2] }];
        Self { forms: Forms { entries, ..Forms::default() }, form }
    }
}
