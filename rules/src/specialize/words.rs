//! Between symbols and the words of the code.

use perfectplay_native::Calc::{Add, And, Or, ShiftLeft, ShiftRightUnsigned};
use perfectplay_native::{Condition, Operand, Routine, Tag, Test, Word};

use super::kind::Kind;
use super::library::Operation;
use super::symbol::{Row, Symbol};
use super::translator::{Detour, Refusal, Translated, Translator, cannot};
use crate::heap::Value;

/// A heavier tuple goes to memory at once, so that no symbol grows without bound.
const MOST_WEIGHT: usize = 40;

impl Translator<'_> {
    /// Nothing for a value that cannot be a word.
    pub(super) fn kind(&self, symbol: &Symbol) -> Option<Kind> {
        match symbol {
            Symbol::Known(value) => Kind::of(self.heap, *value),
            Symbol::Word(kind, _) => Some(*kind),
            Symbol::Row(Row::Tuple, _) => Some(Kind::Tuple),
            Symbol::Row(Row::Record(_), _) => Some(Kind::Move),
            _ => None,
        }
    }

    pub(super) fn is(&self, symbol: &Symbol, test: impl FnOnce(Kind) -> bool) -> bool {
        self.kind(symbol).is_some_and(test)
    }

    pub(super) fn can_be_word(&self, symbol: &Symbol) -> bool {
        let has_only_words = |items: &[Symbol]| items.iter().all(|item| self.can_be_word(item));
        self.kind(symbol).is_some()
            && !matches!(symbol, Symbol::Row(_, items) if !has_only_words(items))
    }

    /// What a message calls it.
    pub(super) fn described(&self, symbol: &Symbol) -> String {
        match (symbol, self.kind(symbol)) {
            (Symbol::Known(Value::Int(_) | Value::Big(_)), None) => {
                "an integer beyond 62 bits".into()
            }
            (Symbol::Known(Value::Char(_)), None) => "a string beyond ASCII".into(),
            (Symbol::Known(value), _) => value.kind().into(),
            (Symbol::Row(Row::Range, _), _) => "a range".into(),
            (_, Some(Kind::Dict)) => "a dict".into(),
            (_, Some(kind)) => {
                kind.class().map_or("a move".into(), |class| format!("a `{}`", class.name()))
            }
            _ => "a function or a generator".into(),
        }
    }

    /// The word of `symbol`, which is written to memory if it needs that.
    pub(super) fn word(&mut self, symbol: &Symbol) -> Translated<Operand> {
        let (tag, items) = match symbol {
            Symbol::Word(_, word) => return Ok(*word),
            Symbol::Known(value) if self.kind(symbol).is_some() => {
                return match self.constants.word(self.heap, *value) {
                    Some(Word::FOREIGN) => cannot("a string beyond ASCII, or a huge constant"),
                    Some(word) => Ok(word.0.into()),
                    None => Err(Detour::Refused(Refusal::NotNow)),
                };
            }
            Symbol::Row(Row::Tuple, items) => (Tag::Tuple, items),
            Symbol::Row(Row::Record(tag), items) => (*tag, items),
            _ => return cannot(format!("{} in this place", self.described(symbol))),
        };
        self.in_a_row(tag, items)
    }

    fn in_a_row(&mut self, tag: Tag, items: &[Symbol]) -> Translated<Operand> {
        let words = self.words_to_store(items)?;
        let address = self.code.allocate(8 * items.len() as i64);
        self.store_all(address, &words);
        Ok(self.word_at(tag, address, (8 * items.len() as i64).into()))
    }

    /// The same, for a place that does not keep its kind.
    pub(super) fn word_to_store(&mut self, symbol: &Symbol) -> Translated<Operand> {
        self.note_hidden(self.kind(symbol));
        match self.range_parts(symbol) {
            Some(parts) => self.in_a_row(Tag::Foreign, &parts),
            None => self.word(symbol),
        }
    }

    pub(super) fn words_to_store(&mut self, symbols: &[Symbol]) -> Translated<Vec<Operand>> {
        self.spend(symbols.len())?;
        symbols.iter().map(|symbol| self.word_to_store(symbol)).collect()
    }

    fn note_hidden(&mut self, kind: Option<Kind>) {
        if kind.is_some_and(Kind::can_change) && !self.may_nest {
            (self.may_nest, self.is_stale) = (true, true);
        }
    }

    pub(super) fn store_all(&mut self, address: Operand, words: &[Operand]) {
        (0..).zip(words).for_each(|(index, &word)| self.code.store(address, 8 * index, word));
    }

    /// The word for so many `bytes` of items or characters at `address`.
    pub(super) fn word_at(&mut self, tag: Tag, address: Operand, bytes: Operand) -> Operand {
        let len = self.code.calc(ShiftLeft, bytes, if tag == Tag::Text { 8 } else { 5 });
        let (high, low) =
            (self.code.calc(ShiftLeft, address, 32), self.code.calc(Or, len, tag as i64));
        self.code.calc(Or, high, low)
    }

    pub(super) fn with_tag(&mut self, word: Operand, old: Tag, new: Tag) -> Operand {
        self.code.calc(Add, word, new as i64 - old as i64)
    }

    pub(super) fn address(&mut self, word: Operand) -> Operand {
        self.code.calc(ShiftRightUnsigned, word, 32)
    }

    /// The length that `word` holds, times 2^`shift`.
    pub(super) fn scaled_len(&mut self, word: Operand, shift: i64) -> Operand {
        let shifted = self.code.calc(ShiftRightUnsigned, word, 8 - shift);
        self.code.calc(And, shifted, (Word::MOST_ITEMS as i64) << shift)
    }

    pub(super) fn has_tag(&mut self, word: Operand, tag: Tag) -> Condition {
        Test::Equal.of(self.code.calc(And, word, 0xff), tag as i64)
    }

    /// Whether `word` has this tag and this length.
    pub(super) fn has_head(&mut self, word: Operand, tag: Tag, len: usize) -> Condition {
        Test::Equal.of(self.code.calc(And, word, 0xffff_ffff), Word::of(tag, 0, len).0)
    }

    pub(super) fn is_of(&mut self, word: Operand, kind: Kind) -> Condition {
        match (kind, kind.tag()) {
            (Kind::Int, _) => Test::Equal.of(self.code.calc(And, word, 1), 0),
            (Kind::Char, _) => self.has_head(word, Tag::Text, 1),
            (Kind::Range, _) => self.has_head(word, Tag::Foreign, 3),
            (_, Some(tag)) => self.has_tag(word, tag),
            _ => Condition::of_bool(false),
        }
    }

    /// The symbol for a `word` that is of this kind.
    pub(super) fn as_kind(&mut self, word: Operand, kind: Kind) -> Symbol {
        self.note_hidden(Some(kind));
        match kind {
            Kind::None => Symbol::Known(Value::None),
            Kind::Char => {
                let address = self.address(word);
                self.character_at(address)
            }
            Kind::Range => {
                let address = self.address(word);
                Symbol::row(
                    Row::Range,
                    [0, 8, 16]
                        .map(|offset| Symbol::Word(Kind::Int, self.code.load(address, offset))),
                )
            }
            _ => Symbol::Word(kind, word),
        }
    }

    pub(super) fn character_at(&mut self, address: Operand) -> Symbol {
        let code = self.code.load_part(address, 0, 1);
        Symbol::Word(Kind::Char, self.word_at(Tag::Text, code, 1.into()))
    }

    pub(super) fn boolean(&mut self, condition: Condition) -> Symbol {
        match self.code.decided(condition) {
            Some(holds) => Symbol::Known(holds.into()),
            None => Symbol::Word(
                Kind::Bool,
                self.code.select(condition, Word::of_bool(true).0, Word::of_bool(false).0),
            ),
        }
    }

    /// A tuple, a record, a range or a function that is made of `items`.
    pub(super) fn row(&mut self, row: Row, items: Vec<Symbol>) -> Translated<Symbol> {
        if row == Row::Tuple
            && let Some(known) = self.computed(Operation::Tuple, &items)?
        {
            return Ok(known);
        }
        let symbol = Symbol::row(row, items);
        match self.kind(&symbol) {
            _ if symbol.weight() <= MOST_WEIGHT => Ok(symbol),
            Some(kind) => Ok(Symbol::Word(kind, self.word(&symbol)?)),
            None => cannot("a function that holds so many values"),
        }
    }

    /// The result of `operation`, if all its arguments are known and it can stand for good.
    pub(super) fn computed(
        &mut self,
        operation: Operation,
        arguments: &[Symbol],
    ) -> Translated<Option<Symbol>> {
        let known =
            |symbol: &Symbol| if let Symbol::Known(value) = *symbol { Some(value) } else { None };
        let Some(values) = arguments.iter().map(known).collect::<Option<Vec<_>>>() else {
            return Ok(None);
        };
        self.spend(2 + values.len())?;
        if !self.constants.has_time(self.heap) {
            return Err(Detour::Refused(Refusal::NotNow));
        }
        Ok(self.constants.result(self.heap, operation, values).map(Symbol::Known))
    }

    pub(super) fn call_routine(
        &mut self,
        routine: Routine,
        arguments: &[&Symbol],
    ) -> Translated<Operand> {
        let words: Vec<_> =
            arguments.iter().map(|symbol| self.word(symbol)).collect::<Translated<_>>()?;
        Ok(self.code.call(routine as u32, &words))
    }

    /// Has the interpreter's library carry out `operation` each time that the code gets here.
    pub(super) fn call_library(
        &mut self,
        operation: Operation,
        arguments: &[Symbol],
    ) -> Translated<Symbol> {
        if arguments.len() > 4 {
            return cannot("a call with so many arguments");
        }
        let entry = (operation, arguments.len());
        let index = self.operations.iter().position(|&known| known == entry).unwrap_or_else(|| {
            self.operations.push(entry);
            self.operations.len() - 1
        });
        let words: Vec<_> =
            arguments.iter().map(|symbol| self.word(symbol)).collect::<Translated<_>>()?;
        Ok(Symbol::Word(
            Kind::Any,
            self.code.call(Routine::FIRST_OF_LIBRARY + index as u32, &words),
        ))
    }
}
