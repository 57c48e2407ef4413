//! Writes the values of cases, and gathers what a request sends once for all of them.

use std::collections::HashMap;

use perfectplay_rules::{Data, Source};
use prost::Message;

use super::{BOOLEAN, INTEGER, INTEGERS, ITEMS, RULES, SHARED, SHARED_INDEX, SUM, TEXT, TUPLE};
use crate::v1;
use crate::wire::fields::{put_nested, put_number, put_varint};

/// The rules files and the large values that the positions of one request refer to.
#[derive(Default)]
pub struct Attachments {
    /// The fields `rules` and `shared` of the request.
    pub encoded: Vec<u8>,
    rules: HashMap<Source, u64>,
    shared: HashMap<Data, u64>,
}

fn zigzag(integer: i64) -> u64 {
    (integer << 1 ^ integer >> 63) as u64
}

impl Attachments {
    pub(super) fn rules_index(&mut self, source: &Source) -> u64 {
        if let Some(&index) = self.rules.get(source) {
            return index;
        }
        let file =
            v1::RulesFile { name: source.name().into(), source: source.text().as_str().into() };
        put_nested(&mut self.encoded, RULES, |out| file.encode_raw(out));
        let index = self.rules.len() as u64;
        self.rules.insert(source.clone(), index);
        index
    }

    /// Appends the content of a `Value`.
    pub(super) fn write_value(&mut self, out: &mut Vec<u8>, data: &Data) {
        match data {
            Data::Bool(flag) => put_number(out, BOOLEAN, (*flag).into()),
            Data::Int(integer) => put_number(out, INTEGER, zigzag(*integer)),
            Data::Text(text) => put_nested(out, TEXT, |out| out.extend(text.as_str().as_bytes())),
            Data::Tuple(items) => put_nested(out, TUPLE, |out| self.write_items(out, items)),
            Data::Sum(items) => put_nested(out, SUM, |out| self.write_items(out, items)),
            _ => {}
        }
    }

    fn write_items(&mut self, out: &mut Vec<u8>, items: &[Data]) {
        let integer =
            |item: &Data| if let Data::Int(integer) = *item { Some(integer) } else { None };
        if items.iter().all(|item| integer(item).is_some()) {
            return put_nested(out, INTEGERS, |out| {
                for integer in items.iter().filter_map(integer) {
                    put_varint(out, zigzag(integer));
                }
            });
        }
        for item in items {
            put_nested(out, ITEMS, |out| {
                if item.is_large() {
                    put_number(out, SHARED_INDEX, self.shared_index(item));
                } else {
                    self.write_value(out, item);
                }
            });
        }
    }

    fn shared_index(&mut self, data: &Data) -> u64 {
        if let Some(&index) = self.shared.get(data) {
            return index;
        }
        // Its own large items are attached first.
        let mut value = Vec::new();
        self.write_value(&mut value, data);
        put_nested(&mut self.encoded, SHARED, |out| out.extend(value));
        let index = self.shared.len() as u64;
        self.shared.insert(data.clone(), index);
        index
    }
}
