//! From what `moves` yields to the moves of a search.

use perfectplay_search::{
    Branch, Fraction, Goal, Move, Outcome, Parts, Sequel, fraction_bytes, fraction_steps,
};

use super::Machine;
use super::machine::check_arguments;
use crate::heap::{Heap, Value};
use crate::syntax::Type;
use crate::{Fallible, Fault};

/// How many `Score`s and `Chance`s may lie inside each other.
const MOST_DEPTH: usize = 100;
/// A branch has two keys while the search labels it.
const BRANCH_BYTES: usize = 2 * size_of::<Branch>() + 128;

impl Machine {
    #[inline]
    pub(super) fn pack_move(&mut self, value: Value, found: &mut Move) -> Fallible<()> {
        (found.cost, found.sequel) = (1, Sequel::Other);
        found.branches.clear();
        let is_scoring = self.module.play().goal == Goal::Scoring;
        let position =
            match value.record(Type::Score).map(|fields| self.interpreter.heap.cells(fields)) {
                Some(&[Value::Int(points), state])
                    if is_scoring && !matches!(state, Value::Record(_) | Value::None) =>
                {
                    found.points = points;
                    state
                }
                None if !is_scoring && !matches!(value, Value::Record(_)) => value,
                _ => return self.pack_rich_move(value, found),
            };
        self.pack_position(position, &mut found.parts)
    }

    #[inline(never)]
    fn pack_rich_move(&mut self, mut value: Value, found: &mut Move) -> Fallible<()> {
        let heap = &self.interpreter.heap;
        if let Some(fields) = value.record(Type::Cost) {
            (found.cost, value) = (heap.cells(fields)[0].integer()? as u64, heap.cells(fields)[1]);
        }
        let is_scoring = self.module.play().goal == Goal::Scoring;
        let (points, rest) = match value.record(Type::Score).map(|fields| heap.cells(fields)) {
            Some(&[Value::Int(points), rest]) if is_scoring => {
                (points, Some(rest).filter(|&rest| rest != Value::None))
            }
            None if is_scoring
                && !matches!(value, Value::Record(_))
                && !self.module.definitions.is_play_spelt_out =>
            {
                let fault = Fault::new(format!(
                    "in scoring play a move is a `Score`, found {}",
                    heap.shown(value)
                ));
                return Err(fault.help("yield `Score(points, state)`"));
            }
            _ => (0, Some(value)),
        };
        if rest.is_none_or(|rest| rest.record(Type::Score).or(rest.record(Type::Chance)).is_none())
        {
            found.points = points;
            found.sequel = self.pack_sequel(rest, &mut found.parts)?;
            return Ok(());
        }
        (found.points, found.parts) = Default::default();
        self.add_branches(
            Some(value),
            [Fraction::ONE, Fraction::ZERO],
            &mut found.branches,
            MOST_DEPTH,
        )?;
        // What is certain is no chance.
        if let [only] = &found.branches[..]
            && let Ok(points) = only.points.clone().try_into()
        {
            let only = found.branches.remove(0);
            (found.points, found.sequel, found.parts) = (points, only.sequel, only.parts);
        }
        Ok(())
    }

    /// Adds all that can come of `value`, which happens with this probability after these points.
    fn add_branches(
        &mut self,
        value: Option<Value>,
        [probability, points]: [Fraction; 2],
        branches: &mut Vec<Branch>,
        depth: usize,
    ) -> Fallible<()> {
        let depth =
            depth.checked_sub(1).ok_or_else(|| Fault::limit("a move is nested too deeply"))?;
        let (heap, fields) = (&mut self.interpreter.heap, |class| value?.record(class));
        heap.meter.spend(fraction_steps(&probability, &points))?;
        if let Some(fields) = fields(Type::Score) {
            if self.module.play().goal != Goal::Scoring {
                return Err(Fault::new("a `Score` has no meaning outside scoring play")
                    .help(r#"write `PLAY = "scoring"`"#));
            }
            let (more, rest) = (heap.exact(heap.cells(fields)[0])?, heap.cells(fields)[1]);
            let points = heap.combine(&points, |a, b| a + b, &more)?;
            return self.add_branches(
                Some(rest).filter(|&rest| rest != Value::None),
                [probability, points],
                branches,
                depth,
            );
        }
        let Some(fields) = fields(Type::Chance) else {
            let mut parts = Parts::default();
            let sequel = self.pack_sequel(value, &mut parts)?;
            let bytes = BRANCH_BYTES
                + 2 * parts.capacity_bytes()
                + fraction_bytes(&probability)
                + fraction_bytes(&points);
            self.interpreter.heap.meter.pay(bytes)?;
            branches.push(Branch { probability, points, sequel, parts });
            return Ok(());
        };
        let (pairs, mut total) = (heap.items(heap.cells(fields)[0])?, Fraction::ZERO);
        let halves =
            |heap: &Heap, pair| [0, 1].map(|index| heap.item(pair, index).expect("it is a pair"));
        for &pair in &pairs {
            total = heap.combine(&total, |a, b| a + b, &*heap.exact(halves(heap, pair)[0])?)?;
        }
        let unit = heap.combine(&probability, |a, b| a / b, &total)?;
        for pair in pairs {
            let heap = &self.interpreter.heap;
            let [weight, inner] = halves(heap, pair);
            if heap.is_true(weight) {
                let probability = heap.combine(&unit, |a, b| a * b, &*heap.exact(weight)?)?;
                self.add_branches(Some(inner), [probability, points.clone()], branches, depth)?;
            }
        }
        Ok(())
    }

    /// `rest` is a position, an `Again` or an ending. Nothing stands for the end of scoring play.
    #[inline]
    fn pack_sequel(&self, rest: Option<Value>, parts: &mut Parts) -> Fallible<Sequel> {
        let (heap, is_scoring) = (&self.interpreter.heap, self.module.play().goal == Goal::Scoring);
        parts.clear();
        let Some(rest) = rest else { return Ok(Sequel::Other) };
        if let Some(fields) = rest.record(Type::Ending) {
            if is_scoring {
                let fault = Fault::new(format!(
                    "`{}` has no meaning in scoring play, where the points decide",
                    heap.shown(rest)
                ));
                return Err(fault.help("end the game with `Score(points)`"));
            }
            return Ok(Sequel::End(Outcome::of_sign(heap.cells(fields)[0].integer()?)));
        }
        let again = rest.record(Type::Again).map(|fields| heap.cells(fields)[0]);
        self.pack_position(again.unwrap_or(rest), parts)?;
        Ok(if again.is_some() { Sequel::Again } else { Sequel::Other })
    }

    #[inline(always)]
    pub(super) fn pack_position(&self, position: Value, parts: &mut Parts) -> Fallible<()> {
        parts.clear();
        let Value::Sum(run) = position else { return self.pack_state(position, parts) };
        if self.module.play().goal == Goal::Scoring {
            return Err(Fault::new("scoring games have no sums"));
        }
        self.interpreter.heap.cells(run).iter().try_for_each(|&state| self.pack_state(state, parts))
    }

    #[inline(always)]
    fn pack_state(&self, state: Value, parts: &mut Parts) -> Fallible<()> {
        let heap = &self.interpreter.heap;
        heap.pack(state, parts)?;
        check_arguments(heap, self.module.moves_signature(), state, "state")
    }
}
