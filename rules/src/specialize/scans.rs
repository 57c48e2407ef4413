//! The short loops over a board that are too common to leave to a routine.

use perfectplay_native::Calc::{Add, And, Or, ShiftLeft, ShiftRight, ShiftRightUnsigned, Xor};
use perfectplay_native::{Code, Operand, Routine, Tag, Test, Word};

use super::integers::arithmetic;
use super::kind::Kind;
use super::sequences::Run;
use super::symbol::Symbol;
use super::translator::{Translated, Translator};
use crate::syntax::BinaryOp;

fn word_at(code: &mut Code, run: Run, index: Operand) -> Operand {
    let offset = code.calc(ShiftLeft, index, 3);
    let address = code.calc(Add, run.address, offset);
    code.load(address, 0)
}

fn byte_at(code: &mut Code, run: Run, index: Operand) -> Operand {
    let address = code.calc(Add, run.address, index);
    code.load_part(address, 0, 1)
}

impl Translator<'_> {
    /// A new tuple of the characters of a string.
    pub(super) fn characters(&mut self, text: &Symbol) -> Translated<Operand> {
        let run = self.run(text)?;
        let bytes = self.code.calc(ShiftLeft, run.bytes, 3);
        let start = self.code.allocate(bytes);
        self.code.fold(run.bytes, |code, nothing, index| {
            let (byte, offset) = (byte_at(code, run, index), code.calc(ShiftLeft, index, 3));
            let (high, address) = (code.calc(ShiftLeft, byte, 32), code.calc(Add, start, offset));
            let character = code.calc(Or, high, Word::of_character(0).0);
            code.store(address, 0, character);
            nothing
        });
        Ok(self.word_at(Tag::Tuple, start, bytes))
    }

    /// `"".join(pieces)`, for a list or a tuple whose items are mostly single characters.
    pub(super) fn join_characters(
        &mut self,
        empty: &Symbol,
        pieces: &Symbol,
    ) -> Translated<Operand> {
        let (arguments, run) = ([self.word(empty)?, self.word(pieces)?], self.run(pieces)?);
        let count = self.code.calc(ShiftRight, run.bytes, 3);
        let padded = self.code.calc(Add, count, 7);
        let room = self.code.calc(And, padded, !7);
        let start = self.code.allocate(room);
        let other_bits = self.code.fold(count, |code, other_bits, index| {
            let (piece, address) = (word_at(code, run, index), code.calc(Add, start, index));
            let (byte, rest) = (
                code.calc(ShiftRightUnsigned, piece, 32),
                code.calc(Xor, piece, Word::of_character(0).0),
            );
            code.store_byte(address, byte);
            code.calc(Or, other_bits, rest)
        });
        let are_characters = Test::Equal.of(self.code.calc(And, other_bits, !(0x7f << 32)), 0);
        let text = self.word_at(Tag::Text, start, count);
        Ok(self.code.either(
            are_characters,
            |_| text,
            |code| code.call(Routine::Join as u32, &arguments),
        ))
    }

    /// `tuple(item op other for item in items)`, if `op` needs no routine. The code fails unless all
    /// are integers.
    pub(super) fn map_integers(
        &mut self,
        op: BinaryOp,
        items: &Symbol,
        other: &Symbol,
        is_item_first: bool,
    ) -> Translated<Symbol> {
        let (run, other) = (self.run(items)?, self.number(other)?);
        let (start, count) =
            (self.code.allocate(run.bytes), self.code.calc(ShiftRight, run.bytes, 3));
        let all_bits = self.code.fold(count, |code, all_bits, index| {
            let (item, offset) = (word_at(code, run, index), code.calc(ShiftLeft, index, 3));
            let (a, b) = if is_item_first { (item, other) } else { (other, item) };
            let result = arithmetic(code, op, a, b).expect("it needs no routine");
            let address = code.calc(Add, start, offset);
            code.store(address, 0, result);
            code.calc(Or, all_bits, item)
        });
        let are_integers = self.is_of(all_bits, Kind::Int);
        self.code.require(are_integers);
        Ok(Symbol::Word(Kind::Tuple, self.word_at(Tag::Tuple, start, run.bytes)))
    }

    /// Twice the count of `item` in a sequence.
    pub(super) fn count(&mut self, sequence: &Symbol, item: &Symbol) -> Translated<Operand> {
        let is_text = self.is(sequence, Kind::is_text);
        if self.kind(item) != Some(if is_text { Kind::Char } else { Kind::Int }) {
            return self.call_routine(Routine::Count, &[sequence, item]);
        }
        let (arguments, run) = ([self.word(sequence)?, self.word(item)?], self.run(sequence)?);
        let wanted = if is_text { self.address(arguments[1]) } else { arguments[1] };
        let len = self.code.calc(ShiftRight, run.bytes, if is_text { 0 } else { 3 });
        // The lowest bit says that an item is no integer. It may be a boolean that equals one.
        let count = self.code.fold(len, |code, count, index| {
            let found = if is_text { byte_at(code, run, index) } else { word_at(code, run, index) };
            let step = code.select(Test::Equal.of(found, wanted), 2, 0);
            let (count, is_other) =
                (code.calc(Add, count, step), code.calc(And, found, i64::from(!is_text)));
            code.calc(Or, count, is_other)
        });
        let is_sure = Test::Equal.of(self.code.calc(And, count, 1), 0);
        Ok(self.code.either(
            is_sure,
            |_| count,
            |code| code.call(Routine::Count as u32, &arguments),
        ))
    }
}
