//! Reads a game's message that consists of a list of numbers, and perhaps one more number.

use perfectplay_problem::Refusal;

use super::errors::invalid;
use super::fields::{FieldValue, WRONG_TYPE, take_field, take_packed, take_varint};
use super::{Malformed, RawGame};

#[derive(Clone, Copy)]
pub(crate) struct NumberList<'a> {
    pub(crate) raw: RawGame<'a>,
    pub(crate) list_field: u64,
    /// The field of the number that stands apart from the list.
    pub(crate) number_field: Option<u64>,
}

impl NumberList<'_> {
    /// Gives `visit` each run of packed numbers in the list, and returns the number apart from it.
    #[inline(always)]
    pub(crate) fn for_each_run(
        self,
        mut visit: impl FnMut(&[u8]) -> Result<(), Malformed>,
    ) -> Result<u64, Malformed> {
        let (mut unread, mut number) = (self.raw.bytes, 0);
        while let Some((outer, value)) = take_field(&mut unread)? {
            let mut body = match value {
                FieldValue::Bytes(body) if outer == self.raw.field => body,
                _ => continue,
            };
            loop {
                let from_key = body;
                let Some((field, value)) = take_field(&mut body)? else { break };
                let (is_list, is_number) =
                    (field == self.list_field, Some(field) == self.number_field);
                match value {
                    FieldValue::Varint(value) if is_number => number = value,
                    FieldValue::Bytes(run) if is_list => visit(run)?,
                    // An unpacked element is a run of one.
                    FieldValue::Varint(_) if is_list => {
                        let mut run = &from_key[..from_key.len() - body.len()];
                        take_varint(&mut run)?;
                        visit(run)?;
                    }
                    _ if is_list || is_number => return Err(WRONG_TYPE),
                    _ => {}
                }
            }
        }
        Ok(number)
    }

    pub(crate) fn check_encoding(self) -> Result<(), Malformed> {
        self.for_each_run(|mut run| {
            while !run.is_empty() {
                take_varint(&mut run)?;
            }
            Ok(())
        })?;
        Ok(())
    }

    /// Like [`NumberList::for_each_run`], but also returns how many pairs the list has.
    #[inline(always)]
    pub(crate) fn count_pairs(
        self,
        mut visit: impl FnMut(&[u8]) -> Result<(), Malformed>,
    ) -> Result<(u64, u64), Refusal> {
        let mut values = 0;
        let number = self.for_each_run(|run| {
            // The last byte of each number is the only one below 128.
            values += if run.is_ascii() {
                run.len()
            } else {
                run.iter().filter(|byte| byte.is_ascii()).count()
            } as u64;
            visit(run)
        })?;
        if values % 2 == 1 {
            return Err(invalid(format!(
                "the list holds {values} numbers, but they must come in pairs"
            )));
        }
        Ok((number, values / 2))
    }

    /// The list, which has been counted to have `len` pairs.
    #[inline(always)]
    pub(crate) fn pairs<T: Copy>(
        self,
        len: u64,
        narrow: impl Fn(u64) -> T,
    ) -> Result<Vec<[T; 2]>, Malformed> {
        let (mut pairs, mut unpaired) = (Vec::with_capacity(len as usize), None);
        self.for_each_run(|mut run| {
            if let (None, (one_byte_each, []), true) = (unpaired, run.as_chunks(), run.is_ascii()) {
                pairs.extend(
                    one_byte_each.iter().map(|&[a, b]| [narrow(a.into()), narrow(b.into())]),
                );
                return Ok(());
            }
            while !run.is_empty() {
                let value = narrow(take_packed(&mut run)?);
                match unpaired.take() {
                    Some(first) => pairs.push([first, value]),
                    None => unpaired = Some(value),
                }
            }
            Ok(())
        })?;
        Ok(pairs)
    }
}
