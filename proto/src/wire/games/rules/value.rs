//! Decodes a `Value`.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::OnceLock;

use parking_lot::Mutex;
use perfectplay_problem::{Refusal, RefusalCode, SolveError};
use perfectplay_rules::{Data, Packer};
use perfectplay_search::{Fraction, Fuel, Head, Lease, MOST_BITS, Nest, Reservation, bits_of};

use super::fields::{
    BIG_INTEGER, BOOLEAN, DICT, FRACTION, INTEGER, INTEGERS, ITEMS, REAL, SET, SHARED_INDEX, SUM,
    TEXT, TUPLE,
};
use crate::protobuf::Malformed;
use crate::protobuf::errors::invalid;
use crate::protobuf::fields::{FieldValue, WRONG_TYPE, take_field, take_packed};

const VALUE_STEPS: usize = 8;
pub(crate) const GIVEN_TWICE: Malformed = Malformed("a field of a case is given twice");

/// Where an entry of `shared` lies in its request, and what it is once a case has referred to it.
pub(crate) type SharedValue = (Range<usize>, OnceLock<Data>);

#[derive(Clone, Copy)]
pub(crate) struct ValueDecoder<'a> {
    pub(crate) request: &'a [u8],
    /// Those that the value may refer to.
    pub(crate) shared: &'a [SharedValue],
    /// The lock for decoding one of those, unless it is held already.
    pub(crate) decoding: Option<&'a Mutex<()>>,
    /// For those that are too small to pay for themselves.
    pub(crate) memory: &'a Reservation,
    /// Counts the shared values that this case has decoded towards its size.
    pub(crate) decoded: &'a RefCell<Lease>,
    pub(crate) fuel: &'a Fuel,
}

fn unzigzag(number: u64) -> Head {
    Head::Int((number >> 1) as i64 ^ -((number & 1) as i64))
}

pub(crate) fn text_of(bytes: &[u8]) -> Result<&str, Malformed> {
    str::from_utf8(bytes).map_err(|_| Malformed("a string is not UTF-8"))
}

/// As in `-3/4` or `2`.
pub(crate) fn parse_fraction(text: &str) -> Option<Fraction> {
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    let is_digits = |digits: &str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let is_plain = is_digits(above.strip_prefix('-').unwrap_or(above))
        && is_digits(below)
        && below.bytes().any(|byte| byte != b'0');
    is_plain.then(|| text.parse().ok())?
}

fn too_deep() -> Refusal {
    let message = format!("a value may have at most {} tuples inside each other", Data::MOST_DEPTH);
    Refusal::new(RefusalCode::OverLimit, message)
}

impl<'a> ValueDecoder<'a> {
    pub(crate) fn decode(self, body: &[u8]) -> Result<Data, SolveError> {
        let data = self.pack(body, Data::MOST_DEPTH)?;
        if data.size() > Data::MOST_SIZE {
            return Err(
                Refusal::new(RefusalCode::OverLimit, "a case may take at most 1 GiB").into()
            );
        }
        Ok(data)
    }

    fn pack(self, body: &[u8], depth_left: usize) -> Result<Data, SolveError> {
        let mut reserved = 0;
        let data = Packer::pack(Some(self.fuel.allowance()), |packer| {
            self.value(packer, body, depth_left).map(|()| reserved = packer.reserved_bytes())
        })?;
        self.decoded
            .borrow_mut()
            .pin(reserved + if data.is_large() { 0 } else { data.small_bytes() })?;
        Ok(data)
    }

    fn value(
        self,
        packer: &mut Packer,
        mut body: &[u8],
        depth_left: usize,
    ) -> Result<(), SolveError> {
        self.fuel.spend(VALUE_STEPS)?;
        let Some((field, value)) = take_field(&mut body)? else {
            return Ok(packer.scalar(Head::None)?);
        };
        if !body.is_empty() {
            return Err(GIVEN_TWICE.into());
        }
        match (u8::try_from(field).unwrap_or(u8::MAX), value) {
            (INTEGER, FieldValue::Varint(number)) => packer.scalar(unzigzag(number))?,
            (BOOLEAN, FieldValue::Varint(number)) => packer.scalar(Head::Bool(number != 0))?,
            (TEXT, FieldValue::Bytes(text)) => {
                self.fuel.spend(text.len() / 4)?;
                packer.text(text_of(text)?)?;
            }
            (REAL, FieldValue::Fixed64(bits)) if f64::from_bits(bits).is_nan() => {
                return Err(invalid("a float is a NaN").into());
            }
            (REAL, FieldValue::Fixed64(bits)) => packer.data(&Data::float(f64::from_bits(bits)))?,
            (kind @ (BIG_INTEGER | FRACTION), FieldValue::Bytes(text)) => {
                packer.data(&self.number(text_of(text)?, kind == FRACTION)?)?
            }
            (kind @ (TUPLE | SUM | SET | DICT), FieldValue::Bytes(items)) => {
                let nest = match kind {
                    TUPLE => Nest::Tuple,
                    SUM => Nest::Sum,
                    SET => Nest::Set,
                    _ => Nest::Dict,
                };
                let depth_left = depth_left.checked_sub(1).ok_or_else(too_deep)?;
                packer.nest(nest, |packer| self.items(packer, items, depth_left))?;
            }
            (SHARED_INDEX, FieldValue::Varint(index)) => {
                let data = self.shared(index, depth_left)?;
                if data.depth() > depth_left {
                    return Err(too_deep().into());
                }
                // A small value is copied, and so are the parts of a sum within a sum.
                self.fuel.spend(if data.is_large() && !matches!(data, Data::Sum(_)) {
                    0
                } else {
                    data.small_bytes() / 16
                })?;
                packer.data(data)?;
            }
            (INTEGER..=DICT, _) => return Err(WRONG_TYPE.into()),
            // Taking it for `None` would answer another case.
            _ => return Err(invalid("a value is of a kind that this server does not know").into()),
        }
        Ok(())
    }

    fn number(self, text: &str, is_fraction: bool) -> Result<Data, SolveError> {
        let too_long =
            || Refusal::new(RefusalCode::OverLimit, "an integer may have at most 262,144 bits");
        // A digit has over three bits.
        if text.len() > 2 * MOST_BITS / 3 {
            return Err(too_long().into());
        }
        self.fuel.spend(100 + (text.len() / 32).pow(2))?;
        match parse_fraction(text).filter(|_| is_fraction || !text.contains('/')) {
            None => Err(invalid("a number is not written in decimal digits").into()),
            Some(number) if bits_of(&number) > MOST_BITS => Err(too_long().into()),
            Some(number) if is_fraction => Ok(Data::fraction(&number)),
            Some(number) => Ok(Data::integer(number.into_parts().0)),
        }
    }

    fn shared(self, index: u64, depth_left: usize) -> Result<&'a Data, SolveError> {
        let with_earlier = usize::try_from(index).ok().and_then(|index| self.shared.get(..=index));
        let Some([earlier @ .., (span, decoded)]) = with_earlier else {
            return Err(invalid(format!(
                "a value refers to shared value {index}, which does not come before it"
            ))
            .into());
        };
        let lock = self.decoding.filter(|_| decoded.get().is_none());
        let _decoding = lock.map(|lock| self.fuel.allowance().lock(lock)).transpose()?;
        if let Some(data) = decoded.get() {
            return Ok(data);
        }
        // A chain of mere references would nest without bound.
        let body = &self.request[span.clone()];
        let is_reference = matches!(take_field(&mut &*body)?, Some((field, _)) if field == u64::from(SHARED_INDEX));
        let depth_left = depth_left.checked_sub(is_reference.into()).ok_or_else(too_deep)?;
        let data = Self { shared: earlier, decoding: None, ..self }.pack(body, depth_left)?;
        if !data.is_large() {
            self.memory.absorb(self.fuel.allowance().reserve(data.small_bytes())?);
        }
        Ok(decoded.get_or_init(|| data))
    }

    fn items(
        self,
        packer: &mut Packer,
        mut unread: &[u8],
        depth_left: usize,
    ) -> Result<(), SolveError> {
        let (mut has_items, mut has_integers) = (false, false);
        while let Some((field, value)) = take_field(&mut unread)? {
            self.fuel.spend(VALUE_STEPS)?;
            match (u8::try_from(field), value) {
                (Ok(ITEMS), FieldValue::Bytes(item)) => {
                    has_items = true;
                    self.value(packer, item, depth_left)?;
                }
                (Ok(INTEGERS), FieldValue::Varint(number)) => {
                    has_integers = true;
                    packer.scalar(unzigzag(number))?;
                }
                (Ok(INTEGERS), FieldValue::Bytes(mut run)) => {
                    has_integers |= !run.is_empty();
                    while !run.is_empty() {
                        self.fuel.spend(2)?;
                        packer.scalar(unzigzag(take_packed(&mut run)?))?;
                    }
                }
                (Ok(ITEMS | INTEGERS), _) => return Err(WRONG_TYPE.into()),
                _ => {}
            }
        }
        if has_items && has_integers {
            return Err(invalid("a tuple or a sum has both `items` and `integers`").into());
        }
        Ok(())
    }
}
