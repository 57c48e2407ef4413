//! Decodes the cases of one request, with the rules and the shared values that they refer to.

use std::ops::Range;
use std::sync::Arc;

use perfectplay_solver::rules::{Allowance, Case, Data, Lease, Source};
use perfectplay_solver::{Refusal, RefusalCode};

use super::value::{GIVEN_TWICE, Paid, ValueDecoder, text_of};
use super::{RULES, RULES_INDEX, SHARED, VALUE};
use crate::wire::errors::invalid;
use crate::wire::fields::{FieldValue, WRONG_TYPE, take_field};
use crate::wire::{Malformed, RawGame, RawPosition};

/// A slot in a list that has just doubled, and the message of a refusal.
const ATTACHMENT_BYTES: usize = 256;
const LONGEST_NAME: usize = 4_096;

/// It keeps what several cases need, so use one for each request.
pub struct CaseDecoder {
    /// Where each `RulesFile` lies in the request.
    files: Vec<Range<usize>>,
    shared: Vec<Result<Data, Refusal>>,
    _attachments_paid: Paid,
    last_rules: Option<(u64, Source)>,
    rules_paid: Paid,
    case_paid: Paid,
}

/// Decoding cannot pause, so a trial leaves a long message to the next attempt.
fn admit_operation(bytes: usize, allowance: &dyn Allowance) -> Result<(), Refusal> {
    if bytes as i64 > allowance.longest_operation() {
        return Err(Refusal::new(RefusalCode::OverLimit, "the case is too large to decode"));
    }
    Ok(())
}

impl CaseDecoder {
    /// Decodes the shared values of `request`. A fault in one costs only the cases that use it.
    pub fn new(request: &[u8], allowance: &Arc<dyn Allowance>) -> Result<Self, Refusal> {
        admit_operation(request.len(), &**allowance)?;
        let [mut paid, rules_paid, case_paid] =
            [(); 3].map(|()| Paid::new(Lease::new(Arc::clone(allowance))));
        let (mut files, mut shared, mut unread) = (Vec::new(), Vec::new(), request);
        while let Some((field, value)) = take_field(&mut unread)? {
            let (Ok(field @ (RULES | SHARED)), FieldValue::Bytes(body)) =
                (u8::try_from(field), value)
            else {
                continue;
            };
            paid.add(ATTACHMENT_BYTES)?;
            if field == RULES {
                let end = request.len() - unread.len();
                files.push(end - body.len()..end);
            } else {
                let decoded = ValueDecoder { shared: &shared, paid: &mut paid }.decode(body);
                // If memory was refused, another attempt may get it.
                paid.add(0)?;
                shared.push(decoded);
            }
        }
        Ok(Self { files, shared, _attachments_paid: paid, last_rules: None, rules_paid, case_paid })
    }

    /// The case in `position`, which is part of `request`. The previous case must have been dropped.
    pub fn case(
        &mut self,
        request: &[u8],
        position: RawPosition,
        allowance: &dyn Allowance,
    ) -> Result<Case, Refusal> {
        let (_, raw) = position.known_game()?;
        admit_operation(raw.bytes.len(), allowance)?;
        let (index, value) = fields_of_case(raw)?;
        let source = self.source(request, index)?;
        self.case_paid.start_again();
        let data =
            ValueDecoder { shared: &self.shared, paid: &mut self.case_paid }.decode(value)?;
        Ok(Case::new(source, data))
    }

    fn source(&mut self, request: &[u8], index: u64) -> Result<Source, Refusal> {
        if let Some((_, source)) = self.last_rules.as_ref().filter(|(last, _)| *last == index) {
            return Ok(source.clone());
        }
        let Some(span) = usize::try_from(index).ok().and_then(|index| self.files.get(index)) else {
            let count = self.files.len();
            return Err(invalid(format!(
                "`rules_index` is {index}, but the request has {count} `rules`"
            )));
        };
        let (name, text) = fields_of_file(&request[span.clone()])?;
        let name = if name.is_empty() {
            "rules.py"
        } else {
            &name[..name.floor_char_boundary(LONGEST_NAME)]
        };
        self.last_rules = None;
        self.rules_paid.start_again();
        self.rules_paid.add(name.len() + 2 * text.len().min(Source::MOST_BYTES))?;
        let source = Source::new(name, text)
            .map_err(|fault| Refusal::new(RefusalCode::OverLimit, fault.message()))?;
        Ok(self.last_rules.insert((index, source)).1.clone())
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
