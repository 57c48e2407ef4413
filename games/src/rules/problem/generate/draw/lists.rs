//! Draws lists of integers.

use perfectplay_problem::Rng;
use perfectplay_rules::Request;

use super::Draws;
use super::distinct::draw_distinct;
use crate::rules::problem::generate::scale::Site;
use crate::rules::problem::generate::window::{Spread, Window};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Values {
    Any,
    Distinct,
    Consecutive,
    /// Distinct, and in no earlier list of the case.
    Unused,
    /// Each allowed value, as far as the length lets it.
    Covering,
    Equal,
    EqualButOne,
    LeastButOne,
    TwoKinds,
    /// Each value twice, so that a sum of games cancels.
    Pairs,
    Extremes,
    NearPowers,
    /// All with one remainder by 2 or 3.
    Congruent,
}

#[derive(Clone, Copy)]
enum Order {
    Shuffled,
    Ascending,
    Descending,
    /// Up and then down. Pairs make a palindrome.
    Peak,
}

use Order::{Ascending, Descending, Peak, Shuffled};
use Values::{
    Any, Congruent, Consecutive, Covering, Distinct, Equal, EqualButOne, Extremes, LeastButOne,
    NearPowers, Pairs, TwoKinds, Unused,
};

const STYLES: [(Values, Order); 23] = [
    (Any, Shuffled),
    (Any, Ascending),
    (Any, Descending),
    (Any, Peak),
    (Distinct, Shuffled),
    (Distinct, Ascending),
    (Distinct, Descending),
    (Consecutive, Shuffled),
    (Consecutive, Ascending),
    (Unused, Shuffled),
    (Unused, Ascending),
    (Covering, Shuffled),
    (Covering, Ascending),
    (Equal, Shuffled),
    (EqualButOne, Shuffled),
    (LeastButOne, Shuffled),
    (TwoKinds, Shuffled),
    (Pairs, Shuffled),
    (Pairs, Ascending),
    (Pairs, Peak),
    (Extremes, Shuffled),
    (NearPowers, Shuffled),
    (Congruent, Shuffled),
];

impl Draws<'_> {
    /// `count` is positive.
    pub(super) fn list(
        &mut self,
        site: Site,
        request: &Request,
        whole: Window,
        count: usize,
        must_be_distinct: bool,
    ) -> Option<Vec<i64>> {
        let (size, spread) = (self.recipe.scale.of(site), self.recipe.spreads.of(site));
        let (values, order) = self.recipe.styles.of(site).among(&STYLES);
        let others = count as u64 - 1;
        let values = match values {
            _ if whole.last() < others && must_be_distinct => return None,
            Distinct | Consecutive | Unused if whole.last() < others => Any,
            Consecutive | Unused => values,
            _ if must_be_distinct => Distinct,
            _ => values,
        };
        let window = whole.within(if matches!(values, Distinct | Consecutive | Covering) {
            size.max(others)
        } else {
            size
        });
        let mut list = if values == Unused {
            let used = self.earlier.used(self.tape, request);
            (0..count).map(|_| used.take_new(self.rng, whole, size)).collect::<Option<_>>()?
        } else {
            draw_values(self.rng, values, window, spread, count)
        };
        list.sort_unstable();
        if spread == Spread::Top && !matches!(values, Unused | Covering) {
            stretch(&mut list, window);
        }
        match order {
            _ if matches!(request, Request::List { ascending: true, .. }) => {}
            Shuffled => self.rng.shuffle(&mut list),
            Ascending => {}
            Descending => list.reverse(),
            Peak => {
                let falling = list.iter().skip(1).step_by(2).rev();
                list = list.iter().step_by(2).chain(falling).copied().collect();
            }
        }
        Some(list)
    }
}

fn draw_values(
    rng: &mut Rng,
    values: Values,
    window: Window,
    spread: Spread,
    count: usize,
) -> Vec<i64> {
    let spread = if spread == Spread::Top { Spread::Even } else { spread };
    let two = [(); 2].map(|()| window.draw(rng, spread));
    let (len, last, modulus) = (count as u64, window.last(), rng.pick(&[2, 2, 3]));
    let start = rng.draw(0..=last.saturating_sub(len - 1));
    if values == Distinct {
        return draw_distinct(rng, len, last.saturating_add(1))
            .map(|index| window.value(index))
            .collect();
    }
    let mut before = 0;
    let value = |index: u64| match values {
        Consecutive => window.value(start + index),
        Covering if index <= last => window.value(index),
        EqualButOne | LeastButOne if index == 0 => two[1],
        Equal | EqualButOne => two[0],
        LeastButOne => window.least,
        TwoKinds => rng.pick(&two),
        Pairs if index % 2 == 1 => before,
        Extremes => rng.pick(&window.ends()),
        NearPowers => window.near_power(rng),
        Congruent => {
            let any = window.draw(rng, spread);
            window.nearest(any.saturating_add(two[0].rem_euclid(modulus) - any.rem_euclid(modulus)))
        }
        _ => {
            before = window.draw(rng, spread);
            before
        }
    };
    (0..len).map(value).collect()
}

/// Makes a sorted list reach the ends of `window` that are far from zero. Equal values stay equal.
fn stretch(list: &mut [i64], window: Window) {
    let ([low, high], first, last) = (window.ends(), list[0], list[list.len() - 1]);
    for value in list {
        if *value == last && high > window.least {
            *value = high;
        } else if *value == first && low < window.least {
            *value = low;
        }
    }
}
