//! The numbers that a contest's statement bounds.

use std::ops::RangeInclusive;

use perfectplay_problem::text::{InputError, Location};
use perfectplay_problem::{Bounds, GameId};

/// A number in a test, with the range that the contest allows it.
pub(crate) struct Quantity {
    /// What the statement calls it.
    pub(crate) name: &'static str,
    pub(crate) value: u64,
    pub(crate) range: RangeInclusive<u64>,
    /// The upper bound as the statement writes it, such as `35` or `n+1`.
    pub(crate) top: String,
}

impl Quantity {
    /// A quantity whose bounds are constants.
    pub(crate) fn new(name: &'static str, value: u64, range: RangeInclusive<u64>) -> Self {
        Self { name, value, top: range.end().to_string(), range }
    }

    /// Refuses a value out of range, and notes the bounds that it reaches.
    pub(super) fn admit(
        self,
        game: GameId,
        at: Location,
        bounds: &mut Bounds,
    ) -> Result<(), InputError> {
        let Self { name, value, range, top } = self;
        let (least, most) = (*range.start(), *range.end());
        if !range.contains(&value) {
            let message = format!("{name} is {value}, but the contest allows {least} to {most}");
            return Err(InputError::invalid(at, message));
        }
        for (bound, shown) in [(least, least.to_string()), (most, top)] {
            let warning = format!("{game}: the bound {name} = {shown} is never reached");
            bounds.note(
                Default::default(),
                warning.clone(),
                (value != bound).then_some((0, warning)),
            );
        }
        Ok(())
    }
}
