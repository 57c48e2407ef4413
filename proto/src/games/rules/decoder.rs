//! Decodes the cases of one request, with the rules and the shared values that they refer to.

use std::ops::Range;
use std::sync::Arc;

use perfectplay_problem::{Case, Refusal, RefusalCode};
use perfectplay_rules::{Allowance, Lease, Source};

use super::value::{DecodedMemory, GIVEN_TWICE, Shared, ValueDecoder, spend, text_of};
use super::{RULES, RULES_INDEX, SHARED, VALUE};
use crate::wire::errors::invalid;
use crate::wire::fields::{FieldValue, WRONG_TYPE, take_field};
use crate::wire::{Malformed, RawGame, RawPosition};

/// A slot in a list that has just doubled.
const ATTACHMENT_BYTES: usize = 3 * size_of::<Shared>();
const LONGEST_NAME: usize = 4_096;

/// It keeps what several cases need, so use one for each request.
pub struct CaseDecoder {
    /// Where each `RulesFile` lies in the request.
    files: Vec<Range<usize>>,
    shared: Vec<Shared>,
    shared_memory: DecodedMemory,
    last_rules: Option<(u64, Source)>,
    rules_memory: DecodedMemory,
    case_memory: DecodedMemory,
}

impl CaseDecoder {
    /// Finds the rules and the shared values of `request`.
    pub fn new(request: &[u8], allowance: &Arc<dyn Allowance>) -> Result<Self, Refusal> {
        spend(&mut allowance.longest_operation(), request.len())?;
        let [mut shared_memory, rules_memory, case_memory] =
            [(); 3].map(|()| DecodedMemory::new(Lease::new(Arc::clone(allowance))));
        let (mut files, mut shared, mut unread) = (Vec::new(), Vec::new(), request);
        while let Some((field, value)) = take_field(&mut unread)? {
            let (Ok(field @ (RULES | SHARED)), FieldValue::Bytes(body)) =
                (u8::try_from(field), value)
            else {
                continue;
            };
            shared_memory.add(ATTACHMENT_BYTES)?;
            let end = request.len() - unread.len();
            let span = end - body.len()..end;
            if field == RULES {
                files.push(span);
            } else {
                shared.push(Shared { span, decoded: None });
            }
        }
        Ok(Self { files, shared, shared_memory, last_rules: None, rules_memory, case_memory })
    }

    /// The case in `position`, which is part of `request`. The previous case must have been dropped.
    pub fn case(
        &mut self,
        request: &[u8],
        position: RawPosition,
        allowance: &dyn Allowance,
    ) -> Result<Case, Refusal> {
        let (_, raw) = position.known_game()?;
        let (index, value) = fields_of_case(raw)?;
        let source = self.source(request, index)?;
        self.case_memory.start_again();
        let mut decoder = ValueDecoder {
            request,
            shared: &mut self.shared,
            shared_memory: &mut self.shared_memory,
            case_memory: Some(&mut self.case_memory),
            bytes_left: &mut allowance.longest_operation(),
        };
        Ok(Case::new(source, decoder.decode(value)?))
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
        self.rules_memory.start_again();
        self.rules_memory.add(name.len() + 2 * text.len().min(Source::MOST_BYTES))?;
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
