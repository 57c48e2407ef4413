//! Numbers that are no integers of 64 bits, as rows of such integers.

use dashu_int::IBig;
use perfectplay_search::{Fraction, Head, Nest};

use super::{Data, Packer};

fn push_words(words: &mut Vec<i64>, integer: &IBig) {
    let fill = if *integer < IBig::ZERO { 0xff } else { 0 };
    words.extend(integer.to_le_bytes().chunks(8).map(|chunk| {
        let mut word = [fill; 8];
        word[..chunk.len()].copy_from_slice(chunk);
        i64::from_le_bytes(word)
    }));
}

/// The words of the numerator, those of the denominator, and how many the first has.
pub(crate) fn words_of(number: &Fraction) -> Vec<i64> {
    let mut words = Vec::new();
    push_words(&mut words, number.numerator());
    let len = words.len() as i64;
    push_words(&mut words, number.denominator().as_ibig());
    words.push(len);
    words
}

/// The number that [`words_of`] has been given.
pub(crate) fn number_of(words: &[i64]) -> Fraction {
    let integer = |words: &[i64]| {
        IBig::from_le_bytes(&Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes())))
    };
    let (&len, words) = words.split_last().expect("a number has words");
    let (numerator, denominator) = words.split_at(len as usize);
    Fraction::from_parts_signed(integer(numerator), integer(denominator))
}

impl Data {
    /// An integer of any size.
    #[doc(hidden)]
    pub fn integer(integer: IBig) -> Self {
        i64::try_from(&integer)
            .map_or_else(|_| Packer::pack_items(Nest::Big, words_of(&integer.into())), Self::Int)
    }

    /// A `Fraction`.
    #[doc(hidden)]
    pub fn fraction(number: &Fraction) -> Self {
        Packer::pack_items(Nest::Fraction, words_of(number))
    }

    /// A float. No value of rules is a NaN.
    #[doc(hidden)]
    pub fn float(number: f64) -> Self {
        Packer::pack_items(Nest::Float, [number.to_bits() as i64])
    }

    fn words(&self) -> Vec<i64> {
        let (_, items) = self.nest().expect("it is a rare number");
        let mut key = items.unpacker().key;
        (0..items.len())
            .filter_map(|_| if let Head::Int(word) = key.head() { Some(word) } else { None })
            .collect()
    }

    /// Its value, if it is a `Fraction` or an integer beyond 64 bits.
    #[doc(hidden)]
    pub fn as_exact(&self) -> Option<Fraction> {
        matches!(self, Self::Rare(Nest::Big | Nest::Fraction, _)).then(|| number_of(&self.words()))
    }

    /// Its value, if it is a float.
    #[doc(hidden)]
    pub fn as_float(&self) -> Option<f64> {
        matches!(self, Self::Rare(Nest::Float, _)).then(|| f64::from_bits(self.words()[0] as u64))
    }
}
