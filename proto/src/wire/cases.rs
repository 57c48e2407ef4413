//! Decodes the cases of one request, with the rules and the shared values that they refer to.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use perfectplay_problem::{Case, Refusal, RefusalCode, SolveError};
use perfectplay_rules::Source;
use perfectplay_search::{Allowance, Fuel, Lease, Reservation};

use super::RawPosition;
use super::games::rules::fields::{RULES, RULES_INDEX, SHARED, VALUE};
use super::games::rules::value::{GIVEN_TWICE, SharedValue, ValueDecoder, text_of};
use crate::protobuf::errors::invalid;
use crate::protobuf::fields::{FieldValue, WRONG_TYPE, take_field};
use crate::protobuf::{Malformed, RawGame};

const LONGEST_NAME: usize = 4_096;
/// A slot in a list that has just doubled.
const ATTACHMENT_BYTES: usize = 3 * size_of::<SharedValue>();
/// The work of passing over one field of the request.
const FIELD_STEPS: usize = 4;

/// One for each request, which all its workers share. It decodes each attachment at its first use.
pub struct CaseDecoder {
    /// Where each `RulesFile` lies in the request.
    files: Vec<(Range<usize>, OnceLock<Source>)>,
    shared: Vec<SharedValue>,
    /// Held by whoever decodes a shared value.
    decoding: Mutex<()>,
    memory: Reservation,
}

impl CaseDecoder {
    /// Finds the rules and the shared values of `request`.
    pub fn new(request: &[u8], allowance: &Arc<Allowance>) -> Result<Self, SolveError> {
        let (mut files, mut shared, mut unread) = (Vec::new(), Vec::new(), request);
        let (fuel, mut lease) = (Fuel::new(allowance), Lease::new(allowance));
        while let Some((field, value)) = take_field(&mut unread)? {
            fuel.spend(FIELD_STEPS)?;
            let (Ok(field @ (RULES | SHARED)), FieldValue::Bytes(body)) =
                (u8::try_from(field), value)
            else {
                continue;
            };
            lease.cover((1 + files.len() + shared.len()) * ATTACHMENT_BYTES)?;
            let end = request.len() - unread.len();
            let span = end - body.len()..end;
            if field == RULES {
                files.push((span, OnceLock::new()))
            } else {
                shared.push((span, OnceLock::new()))
            }
        }
        drop(lease);
        let memory = allowance.reserve((files.len() + shared.len()) * ATTACHMENT_BYTES)?;
        Ok(Self { files, shared, decoding: Mutex::new(()), memory })
    }

    /// The case in `position`, which is part of `request`.
    pub fn case(
        &self,
        request: &[u8],
        position: RawPosition,
        fuel: &Fuel,
    ) -> Result<Case, SolveError> {
        let (index, value) = fields_of_case(position.known_game()?.1)?;
        let source = self.source(request, index, fuel)?;
        let Self { shared, decoding, memory, .. } = self;
        let decoded = &RefCell::new(Lease::new(fuel.allowance()));
        decoded.borrow_mut().pin((self.files.len() + shared.len()) * ATTACHMENT_BYTES)?;
        let decoder =
            ValueDecoder { request, shared, decoding: Some(decoding), memory, decoded, fuel };
        Ok(Case::new(source, decoder.decode(value)?))
    }

    fn source(&self, request: &[u8], index: u64, fuel: &Fuel) -> Result<Source, SolveError> {
        let Some((span, decoded)) =
            usize::try_from(index).ok().and_then(|index| self.files.get(index))
        else {
            let count = self.files.len();
            return Err(invalid(format!(
                "`rules_index` is {index}, but the request has {count} `rules`"
            ))
            .into());
        };
        if let Some(source) = decoded.get() {
            return Ok(source.clone());
        }
        fuel.spend(span.len())?;
        let (name, text) = fields_of_file(&request[span.clone()])?;
        let name = if name.is_empty() {
            "rules.py"
        } else {
            &name[..name.floor_char_boundary(LONGEST_NAME)]
        };
        let source =
            Source::new(name, text).map_err(|cause| Refusal::new(RefusalCode::OverLimit, cause))?;
        self.memory.absorb(fuel.allowance().reserve(name.len() + text.len() + 256)?);
        Ok(decoded.get_or_init(|| source).clone())
    }
}

/// The index of the rules, and the encoded value.
fn fields_of_case(
    RawGame { field: case_field, mut bytes }: RawGame<'_>,
) -> Result<(u64, &[u8]), Malformed> {
    let (mut index, mut value) = (0, None);
    while let Some((outer, content)) = take_field(&mut bytes)? {
        let mut body = match content {
            FieldValue::Bytes(body) if outer == case_field => body,
            _ => continue,
        };
        while let Some((field, content)) = take_field(&mut body)? {
            match (u8::try_from(field), content) {
                (Ok(RULES_INDEX), FieldValue::Varint(number)) => index = number,
                (Ok(VALUE), FieldValue::Bytes(_)) if value.is_some() => return Err(GIVEN_TWICE),
                (Ok(VALUE), FieldValue::Bytes(encoded)) => value = Some(encoded),
                (Ok(RULES_INDEX | VALUE), _) => return Err(WRONG_TYPE),
                _ => {}
            }
        }
    }
    Ok((index, value.unwrap_or_default()))
}

/// The name and the source.
fn fields_of_file(mut body: &[u8]) -> Result<(&str, &str), Malformed> {
    let (mut name, mut source) = (&[][..], &[][..]);
    while let Some(field) = take_field(&mut body)? {
        match field {
            (1, FieldValue::Bytes(text)) => name = text,
            (2, FieldValue::Bytes(text)) => source = text,
            (1 | 2, _) => return Err(WRONG_TYPE),
            _ => {}
        }
    }
    Ok((text_of(name)?, text_of(source)?))
}
