//! Writes the values of cases, and gathers what a request sends once for all of them.

use std::collections::{HashMap, HashSet};
use std::hash::BuildHasher;
use std::mem;

use perfectplay_rules::{Data, Source, Unpacker};
use perfectplay_search::{Head, Nest};
use prost::Message;

use super::fields::{
    BIG_INTEGER, BOOLEAN, DICT, FRACTION, INTEGER, INTEGERS, ITEMS, REAL, RULES, SET, SHARED,
    SHARED_INDEX, SUM, TEXT, TUPLE,
};
use crate::protobuf::fields::{put_nested, put_number, put_varint};
use crate::v1;

/// To send a smaller value again costs little.
const NOTED_BYTES: usize = 16 << 10;
const MOST_NOTED: usize = 1 << 16;

/// The rules files and the large values that the positions of one request refer to.
#[derive(Default)]
pub struct Attachments {
    /// The fields `rules` and `shared` of the request.
    pub encoded: Vec<u8>,
    rules: HashMap<Source, u64>,
    shared: HashMap<Data, u64>,
    /// How many of the encoded bytes are of values that an earlier request has had.
    pub resent_bytes: usize,
    /// The hashes of the largest values of recent requests.
    sent: HashSet<u64>,
}

fn zigzag(integer: i64) -> u64 {
    (integer << 1 ^ integer >> 63) as u64
}

impl Attachments {
    /// Those of the next request, which has none yet.
    pub fn following(&mut self) -> Self {
        let sent = Some(mem::take(&mut self.sent)).filter(|sent| sent.len() < MOST_NOTED);
        Self { sent: sent.unwrap_or_default(), ..Self::default() }
    }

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

    /// Appends the content of a `Value`. A large one is attached, and referred to.
    pub(super) fn write_value(&mut self, out: &mut Vec<u8>, data: &Data) {
        if data.is_large() {
            put_number(out, SHARED_INDEX, self.shared_index(data))
        } else {
            self.write_whole(out, data)
        }
    }

    fn write_whole(&mut self, out: &mut Vec<u8>, data: &Data) {
        match data {
            Data::Bool(flag) => put_number(out, BOOLEAN, (*flag).into()),
            Data::Int(integer) => put_number(out, INTEGER, zigzag(*integer)),
            Data::Text(text) => put_nested(out, TEXT, |out| out.extend(text.as_str().as_bytes())),
            _ if let Some(float) = data.as_float() => {
                prost::encoding::double::encode(REAL.into(), &float, out)
            }
            _ if let Some(number) = data.as_exact() => {
                let field =
                    if let Data::Rare(Nest::Big, _) = data { BIG_INTEGER } else { FRACTION };
                put_nested(out, field, |out| out.extend(number.to_string().bytes()));
            }
            _ if let Some((nest, items)) = data.nest() => {
                self.write_items(out, nest, &mut items.unpacker(), items.len())
            }
            _ => {}
        }
    }

    fn write_items(&mut self, out: &mut Vec<u8>, nest: Nest, unread: &mut Unpacker, len: usize) {
        let field = match nest {
            Nest::Sum => SUM,
            Nest::Set => SET,
            Nest::Dict => DICT,
            _ => TUPLE,
        };
        let mut ahead = unread.key.clone();
        let are_integers = (0..len).all(|_| matches!(ahead.head(), Head::Int(_)));
        put_nested(out, field, |out| {
            if !are_integers {
                return (0..len)
                    .for_each(|_| put_nested(out, ITEMS, |out| self.write_item(out, unread)));
            }
            put_nested(out, INTEGERS, |out| {
                for _ in 0..len {
                    if let Head::Int(integer) = unread.key.head() {
                        put_varint(out, zigzag(integer));
                    }
                }
            });
        });
    }

    fn write_item(&mut self, out: &mut Vec<u8>, unread: &mut Unpacker) {
        let mut whole = unread.clone();
        match unread.key.head() {
            Head::None => {}
            Head::Rare(Nest::Big | Nest::Float | Nest::Fraction, _) => {
                self.write_whole(out, &whole.data());
                *unread = whole;
            }
            Head::Rare(nest, len) => self.write_items(out, nest, unread, len),
            Head::Bool(flag) => put_number(out, BOOLEAN, flag.into()),
            Head::Int(integer) => put_number(out, INTEGER, zigzag(integer)),
            Head::Text(len) => put_nested(out, TEXT, |out| {
                (0..len).for_each(|_| {
                    out.extend(unread.key.character().encode_utf8(&mut [0; 4]).bytes())
                });
            }),
            Head::Tuple(len) => self.write_items(out, Nest::Tuple, unread, len),
            Head::Sum(len) => self.write_items(out, Nest::Sum, unread, len),
            Head::Elsewhere => self.write_value(out, unread.large()),
        }
    }

    fn shared_index(&mut self, data: &Data) -> u64 {
        if let Some(&index) = self.shared.get(data) {
            return index;
        }
        // Its own large items are attached first.
        let (mut value, start, resent) = (Vec::new(), self.encoded.len(), self.resent_bytes);
        self.write_whole(&mut value, data);
        put_nested(&mut self.encoded, SHARED, |out| out.extend(value));
        if data.size() >= NOTED_BYTES && !self.sent.insert(self.sent.hasher().hash_one(data)) {
            self.resent_bytes = resent + self.encoded.len() - start;
        }
        let index = self.shared.len() as u64;
        self.shared.insert(data.clone(), index);
        index
    }
}
