//! Translates the making of moves, and their way to the search.

use perfectplay_native::{Follow, Frame, Operand, Purpose, Routine, Tag, Test};
use perfectplay_search::{ArrayPlan, Goal, Region};

use super::kind::{Kind, tag_of_record};
use super::sequences::FEW;
use super::symbol::{Row, Symbol};
use super::translator::{Translated, Translator, cannot, mistake};
use crate::heap::Value;

impl Translator<'_> {
    /// A copy that later changes cannot reach. No key is made of a list or a set that this has missed.
    fn frozen(&mut self, symbol: &Symbol) -> Translated<Symbol> {
        Ok(match symbol {
            Symbol::Row(Row::Tuple, items) => Symbol::Row(
                Row::Tuple,
                items.iter().map(|item| self.frozen(item)).collect::<Translated<_>>()?,
            ),
            Symbol::Word(Kind::List, _) if !self.may_nest => self.as_tuple(symbol)?,
            Symbol::Word(kind @ (Kind::List | Kind::Set | Kind::Tuple | Kind::Any), _)
                if self.may_nest || *kind == Kind::Set =>
            {
                Symbol::Word(Kind::Any, self.call_routine(Routine::Freeze, &[symbol])?)
            }
            _ => symbol.clone(),
        })
    }

    /// A `Score` or the like. Its fields are checked when it is yielded.
    pub(super) fn record(&mut self, tag: Tag, fields: &[Symbol]) -> Translated<Symbol> {
        let fields = fields.iter().map(|field| self.frozen(field)).collect::<Translated<_>>()?;
        self.row(Row::Record(tag), fields)
    }

    pub(super) fn sum_of(&mut self, parts: &Symbol) -> Translated<Symbol> {
        if let Some(parts) = self.few_items(parts, FEW)? {
            return self.record(Tag::Sum, &parts);
        }
        let parts = self.frozen(parts).and_then(|parts| self.word(&parts))?;
        Ok(Symbol::Word(Kind::Move, self.with_tag(parts, Tag::Tuple, Tag::Sum)))
    }

    pub(super) fn yield_move(&mut self, yielded: &Symbol) -> Translated<()> {
        let yielded = self.frozen(yielded)?;
        match self.frame.purpose().clone() {
            Purpose::Listing => self.word(&yielded).map(|word| self.code.add_move(word)),
            Purpose::Sweeping(plan) => self.add_swept(&plan, &yielded),
        }
    }

    pub(super) fn swept_state(&mut self, region: &Region) -> Symbol {
        let mut fields = vec![Symbol::UNSET; region.axes.len()];
        for axis in &region.axes {
            let coordinate = Frame::coordinate(axis);
            fields[axis.field] = match axis.is_bool {
                true => self.boolean(Test::NotEqual.of(coordinate, 0)),
                false => Symbol::Word(Kind::Int, coordinate),
            };
        }
        if region.is_tuple { Symbol::row(Row::Tuple, fields) } else { fields.remove(0) }
    }

    /// The tag and the fields of a record, if the translator knows them.
    fn fields(&self, symbol: &Symbol) -> Option<(Tag, Vec<Symbol>)> {
        let known = |run| self.heap.cells(run).iter().copied().map(Symbol::Known).collect();
        match symbol {
            Symbol::Row(Row::Record(tag), fields) => Some((*tag, fields.to_vec())),
            Symbol::Known(Value::Sum(run)) => Some((Tag::Sum, known(*run))),
            Symbol::Known(Value::Record(record)) => {
                Some((tag_of_record(record.class())?, known(record.values())))
            }
            _ => None,
        }
    }

    /// The code fails unless `symbol` is of this kind.
    fn checked(&mut self, symbol: &Symbol, kind: Kind) -> Translated<Symbol> {
        match *symbol {
            Symbol::Word(Kind::Any, word) => {
                let condition = self.is_of(word, kind);
                self.code.require(condition);
                Ok(Symbol::Word(kind, word))
            }
            _ if self.kind(symbol) == Some(kind) => Ok(symbol.clone()),
            _ => cannot("a state of another form"),
        }
    }

    /// Twice the points of a move, and what follows them.
    fn points_and_rest(&mut self, yielded: &Symbol) -> Translated<(Operand, Option<Symbol>)> {
        let form = &self.specimen.form;
        let fields = match (self.fields(yielded), yielded) {
            (Some((Tag::Score, fields)), _) if form.goal == Goal::Scoring => fields,
            (_, &Symbol::Word(Kind::Any | Kind::Move, word)) if form.goal == Goal::Scoring => {
                let (is_score, address) = (self.has_tag(word, Tag::Score), self.address(word));
                self.code.require(is_score);
                Vec::from_iter(
                    [0, 8].map(|offset| Symbol::Word(Kind::Any, self.code.load(address, offset))),
                )
            }
            _ if form.goal != Goal::Scoring || form.takes_plain_moves => {
                return Ok((0.into(), Some(yielded.clone())));
            }
            _ => return mistake(),
        };
        let points = if self.is(&fields[0], Kind::is_number) {
            fields[0].clone()
        } else {
            self.checked(&fields[0], Kind::Int)?
        };
        Ok((
            self.number(&points)?,
            Some(fields[1].clone()).filter(|rest| *rest != Symbol::Known(Value::None)),
        ))
    }

    fn add_swept(&mut self, plan: &ArrayPlan, yielded: &Symbol) -> Translated<()> {
        let (is_scoring, region) = (self.specimen.form.goal == Goal::Scoring, &plan.region);
        let (mut points, rest) = self.points_and_rest(yielded)?;
        let follow = match rest.map(|rest| (self.fields(&rest), rest)) {
            None => Follow::End,
            Some((None, state)) => Follow::Other(vec![self.integers_of(region, &state)?]),
            Some((Some((Tag::Again, state)), _)) => {
                Follow::Again(self.integers_of(region, &state[0])?)
            }
            Some((Some((Tag::Ending, outcome)), _)) if !is_scoring => {
                points = self.number(&outcome[0])?;
                Follow::End
            }
            Some((Some((Tag::Sum, parts)), _)) if !is_scoring => Follow::Other(
                parts
                    .iter()
                    .map(|part| self.integers_of(region, part))
                    .collect::<Translated<_>>()?,
            ),
            Some(_) => return cannot("such a move in an array"),
        };
        if self.code.add_swept(plan, points, follow) { Ok(()) } else { mistake() }
    }

    fn integers_of(&mut self, region: &Region, state: &Symbol) -> Translated<Vec<Operand>> {
        let fields = match region.is_tuple {
            true => self
                .checked(state, Kind::Tuple)
                .and_then(|it| self.unpack(&it, region.axes.len(), None))?,
            false => vec![state.clone()],
        };
        let mut words = vec![0.into(); fields.len()];
        for axis in &region.axes {
            let field = self
                .checked(&fields[axis.field], if axis.is_bool { Kind::Bool } else { Kind::Int })?;
            words[axis.field] = self.number(&field)?;
        }
        Ok(words)
    }
}
