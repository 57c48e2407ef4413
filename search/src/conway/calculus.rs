//! Compares, adds and simplifies forms.
//!
//! No number's options are ever listed. A player who can win the sum of a number and a game that is
//! no number can do so by moving in the game (the theorem of number avoidance).

use std::collections::HashMap;
use std::ops::Add;
use std::sync::Arc;

use super::forms::{Content, Entry, Form, Forms};
use super::simplest::{End, simplest};
use crate::fractions::compute;
use crate::{
    Fraction, Fuel, MOST_BITS, Outcome, Side, Stop, bits_of, fraction_bytes, fraction_steps,
};

/// Recursion goes a few times as deep as this.
const MOST_HEIGHT: u16 = 400;
/// What an entry takes, and one comparison or sum, in maps that have just doubled.
const ENTRY_BYTES: usize = 2 * size_of::<Entry>() + 3 * size_of::<(Content, Form)>() + 64;
const RESULT_BYTES: usize = 32;
const STEPS: usize = 12;

/// Works on forms, and counts the steps and memory of that.
pub struct Calculus<'a> {
    forms: &'a mut Forms,
    fuel: &'a Fuel,
    pay: &'a mut dyn FnMut(usize) -> Result<(), Stop>,
}

impl<'a> Calculus<'a> {
    /// `pay` is told of each allocation in `forms` before it is made.
    pub fn new(
        forms: &'a mut Forms,
        fuel: &'a Fuel,
        pay: &'a mut dyn FnMut(usize) -> Result<(), Stop>,
    ) -> Self {
        Self { forms, fuel, pay }
    }

    /// The form of a number whose denominator is a power of two.
    pub fn number(&mut self, number: Fraction) -> Result<Form, Stop> {
        self.store(Content::Simple(number, 0))
    }

    fn store(&mut self, content: Content) -> Result<Form, Stop> {
        let bytes = match &content {
            Content::Simple(number, _) if bits_of(number) > MOST_BITS => {
                return Err(Stop::LongFraction);
            }
            Content::Simple(number, _) => 2 * fraction_bytes(number),
            Content::Options([left, right]) => (left.len() + right.len()) * size_of::<Form>(),
        };
        self.fuel.spend(STEPS + bytes / 4)?;
        if let Some(&known) = self.forms.by_content.get(&content) {
            return Ok(known);
        }
        let (forms, form) = (&*self.forms, self.forms.next_form());
        let (mut height, mut stops) = (0, [form; 2]);
        if let Content::Options([left, right]) = &content {
            height = left
                .iter()
                .chain(&**right)
                .map(|&option| forms.entry(option).height + 1)
                .max()
                .unwrap_or(0);
            let best = [self.best_stop(left, Side::Left)?, self.best_stop(right, Side::Right)?];
            stops =
                best.map(|stop| stop.expect("with no option on one side, it would be a number"));
        }
        if height > MOST_HEIGHT {
            return Err(Stop::DeepForm);
        }
        (self.pay)(ENTRY_BYTES + bytes)?;
        self.forms.by_content.insert(content.clone(), form);
        self.forms.entries.push(Entry { content, height, stops });
        Ok(form)
    }

    /// The best stop that `side` can reach by moving to one of `options`.
    fn best_stop(&self, options: &[Form], side: Side) -> Result<Option<Form>, Stop> {
        let mut stops =
            options.iter().map(|&option| self.forms.entry(option).stops[side.other() as usize]);
        let Some(mut best) = stops.next() else { return Ok(None) };
        for stop in stops {
            let (new, old) = (self.forms.stop(stop, side), self.forms.stop(best, side));
            self.fuel.spend(fraction_steps(new, old))?;
            if if side == Side::Left { new > old } else { new < old } {
                best = stop;
            }
        }
        Ok(Some(best))
    }

    /// Those of a simple form come in ascending order of their nimbers, so that each finds the results
    /// for the smaller ones, and recursion stays shallow.
    fn options(&mut self, form: Form, side: Side) -> Result<Arc<[Form]>, Stop> {
        match self.forms.entry(form).content.clone() {
            Content::Options(sides) => Ok(Arc::clone(&sides[side as usize])),
            Content::Simple(number, nimber) => {
                (0..nimber).map(|less| self.store(Content::Simple(number.clone(), less))).collect()
            }
        }
    }

    /// Whether `b` is at least as good for Left as `a`, in every sum.
    pub fn is_at_most(&mut self, a: Form, b: Form) -> Result<bool, Stop> {
        self.fuel.spend(STEPS)?;
        if a == b {
            return Ok(true);
        } else if let (Some((a, _)), Some((b, _))) = (self.forms.simple(a), self.forms.simple(b)) {
            self.fuel.spend(fraction_steps(a, b))?;
            return Ok(a < b);
        } else if let Some(&known) = self.forms.orders.get(&[a, b]) {
            return Ok(known);
        }
        let holds = self.option_as_good(a, Side::Left, b)?.is_none()
            && self.option_as_good(b, Side::Right, a)?.is_none();
        (self.pay)(RESULT_BYTES)?;
        self.forms.orders.insert([a, b], holds);
        Ok(holds)
    }

    /// Whether `side` likes `a` at least as much as `b`.
    fn is_as_good(&mut self, side: Side, a: Form, b: Form) -> Result<bool, Stop> {
        if side == Side::Left { self.is_at_most(b, a) } else { self.is_at_most(a, b) }
    }

    /// The first of `options` that `side` likes at least as much as `other`.
    fn first_as_good(
        &mut self,
        options: &[Form],
        side: Side,
        other: Form,
    ) -> Result<Option<Form>, Stop> {
        for &option in options {
            if self.is_as_good(side, option, other)? {
                return Ok(Some(option));
            }
        }
        Ok(None)
    }

    fn option_as_good(
        &mut self,
        form: Form,
        side: Side,
        other: Form,
    ) -> Result<Option<Form>, Stop> {
        let options = self.options(form, side)?;
        self.first_as_good(&options, side, other)
    }

    /// How the game ends for `side`, who moves first.
    pub fn outcome(&mut self, form: Form, side: Side) -> Result<Outcome, Stop> {
        let zero = self.number(Fraction::ZERO)?;
        Ok(if self.is_as_good(side, zero, form)? { Outcome::Loss } else { Outcome::Win })
    }

    /// The canonical form of the game with these options for Left and for Right.
    pub(crate) fn canonical(&mut self, sides: [Vec<Form>; 2]) -> Result<Form, Stop> {
        let mut sides =
            [self.undominated(&sides[0], Side::Left)?, self.undominated(&sides[1], Side::Right)?];
        if let Some(number) =
            simplest(self.end(&sides[0], Side::Left)?, self.end(&sides[1], Side::Right)?)
        {
            return self.number(number);
        }
        // Simplifying keeps the value, so the first form serves for every comparison.
        let mut first = None;
        loop {
            if let Some(simple) = self.as_simple(&sides) {
                return self.store(simple);
            }
            let content = Content::Options(sides.each_ref().map(|options| options[..].into()));
            let current = self.store(content)?;
            let game = *first.get_or_insert(current);
            let bypassed = [
                self.bypassed(&sides[0], Side::Left, game)?,
                self.bypassed(&sides[1], Side::Right, game)?,
            ];
            if bypassed == sides {
                return Ok(current);
            }
            sides = bypassed;
        }
    }

    /// The options, in ascending order, without those that another is as good as.
    fn undominated(&mut self, options: &[Form], side: Side) -> Result<Vec<Form>, Stop> {
        let mut kept = Vec::new();
        for &option in options {
            if self.first_as_good(&kept, side, option)?.is_none() {
                for other in std::mem::replace(&mut kept, vec![option]) {
                    kept.extend((!self.is_as_good(side, option, other)?).then_some(other));
                }
            }
        }
        kept.sort_unstable();
        Ok(kept)
    }

    /// Where the numbers end that none of these options is as good as. If a number is such for both
    /// sides, the game equals the simplest of them.
    fn end(&mut self, options: &[Form], side: Side) -> Result<End, Stop> {
        let Some(stop) = self.best_stop(options, side)? else { return Ok(None) };
        let number = self.forms.stop(stop, side).clone();
        self.fuel.spend(fraction_steps(&number, &number))?;
        let form = self.number(number.clone())?;
        Ok(Some((number, self.first_as_good(options, side, form)?.is_none())))
    }

    /// If both sides have the same nimbers added to one number, the game has the least other one.
    fn as_simple(&self, [left, right]: &[Vec<Form>; 2]) -> Option<Content> {
        let (number, _) = self.forms.simple(*left.first().filter(|_| left == right)?)?;
        let nimber = |&form: &Form| {
            self.forms.simple(form).filter(|simple| simple.0 == number).map(|simple| simple.1)
        };
        let mut nimbers: Vec<u32> = left.iter().map(nimber).collect::<Option<_>>()?;
        nimbers.sort_unstable();
        Some(Content::Simple(
            number.clone(),
            (0..).zip(nimbers).take_while(|(a, b)| a == b).count() as u32,
        ))
    }

    /// Replaces each option to which the opponent has a reply that is as good as `game` itself.
    fn bypassed(&mut self, options: &[Form], side: Side, game: Form) -> Result<Vec<Form>, Stop> {
        let mut all = Vec::new();
        for &option in options {
            match self.option_as_good(option, side.other(), game)? {
                Some(reply) => all.extend(&*self.options(reply, side)?),
                None => all.push(option),
            }
        }
        if all == options { Ok(all) } else { self.undominated(&all, side) }
    }

    /// The two games side by side.
    pub fn add(&mut self, a: Form, b: Form) -> Result<Form, Stop> {
        if let (Some(a), Some(b)) = (self.forms.simple(a), self.forms.simple(b)) {
            return self.store(Content::Simple(compute(self.fuel, a.0, Add::add, b.0)?, a.1 ^ b.1));
        }
        self.fuel.spend(STEPS)?;
        let pair = [a.min(b), a.max(b)];
        if let Some(&known) = self.forms.sums.get(&pair) {
            return Ok(known);
        }
        let mut sides = [Vec::new(), Vec::new()];
        for side in [Side::Left, Side::Right] {
            for (moved, other) in [(a, b), (b, a)] {
                for &option in &*self.options(moved, side)? {
                    sides[side as usize].push(self.add(option, other)?);
                }
            }
        }
        let sum = self.canonical(sides)?;
        (self.pay)(RESULT_BYTES)?;
        self.forms.sums.insert(pair, sum);
        Ok(sum)
    }

    /// All these games side by side.
    pub(crate) fn sum(&mut self, parts: &mut [Form]) -> Result<Form, Stop> {
        // Numbers are added up first, since each would move every option of the sum so far.
        parts.sort_by_key(|&part| self.forms.simple(part).is_some());
        let (others, simple) =
            parts.split_at(parts.partition_point(|&part| self.forms.simple(part).is_none()));
        let zero = self.number(Fraction::ZERO)?;
        let mut total = |parts: &[Form]| match parts.split_first() {
            Some((&first, rest)) => rest.iter().try_fold(first, |sum, &part| self.add(sum, part)),
            None => Ok(zero),
        };
        match (total(others)?, total(simple)?) {
            (others, simple) if simple == zero => Ok(others),
            (others, simple) => self.add(others, simple),
        }
    }

    /// The same game with the players swapped.
    pub fn negative(&mut self, form: Form) -> Result<Form, Stop> {
        self.transfer(None, form, &mut HashMap::new())
    }

    /// The form that is `form` among `other` forms.
    pub fn copy(&mut self, other: &Forms, form: Form) -> Result<Form, Stop> {
        self.transfer(Some(other), form, &mut HashMap::new())
    }

    /// Copies a form of `other` forms, or else negates one of its own.
    fn transfer(
        &mut self,
        other: Option<&Forms>,
        form: Form,
        done: &mut HashMap<Form, Form>,
    ) -> Result<Form, Stop> {
        if let Some(&known) = done.get(&form) {
            return Ok(known);
        }
        let content = match other.unwrap_or(self.forms).entry(form).content.clone() {
            Content::Simple(number, nimber) => {
                Content::Simple(if other.is_some() { number } else { -number }, nimber)
            }
            Content::Options(mut sides) => {
                for options in &mut sides {
                    let moved = options.iter().map(|&option| self.transfer(other, option, done));
                    let mut moved: Vec<Form> = moved.collect::<Result<_, _>>()?;
                    moved.sort_unstable();
                    *options = moved.into();
                }
                sides.rotate_left(other.is_none().into());
                Content::Options(sides)
            }
        };
        let new = self.store(content)?;
        done.insert(form, new);
        Ok(new)
    }
}
