//! Draws the values that `cases` asks for.

use std::collections::BTreeMap;

use perfectplay_problem::Rng;
use perfectplay_rules::{Data, GraphSpec, Request, Span};

use super::distinct::draw_distinct;
use super::gaps::Gaps;
use super::graphs::draw_edges;
use super::scale::{Extents, Scale, Site};
use crate::rules::problem::input::{grid_of, position_of};

/// The bounds where the rules set none.
pub(super) const MOST_ROUNDS: u64 = 1_000;
const MOST_PARTS: u64 = 10;
const LARGEST_NUMBER: i64 = 1_000_000_000;

/// Where in its scale a draw falls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spread {
    Top,
    /// In the top quarter.
    High,
    Even,
    /// Each number of digits is as likely as any other.
    Low,
}

/// What a file's draws so far mean for the later ones. It is copied, to draw a case again.
#[derive(Clone, Default)]
pub(super) struct EarlierDraws {
    pub(super) extents: Extents,
    /// For each `at_end`, how many more times it will say no.
    rounds_left: BTreeMap<Site, u64>,
    has_ended: bool,
}

pub(super) struct Draws<'a> {
    pub(super) rng: &'a mut Rng,
    pub(super) history: &'a mut EarlierDraws,
    pub(super) scale: &'a Scale,
    pub(super) spread_of: &'a dyn Fn(Site) -> Spread,
}

/// The allowed values that lie within some size of the one nearest zero, by their indices.
#[derive(Clone, Copy)]
struct Window {
    low: i64,
    step: u64,
    centre: u64,
    below: u64,
    above: u64,
}

impl Window {
    /// All of them, or nothing if none is allowed.
    fn whole(low: i64, high: i64, step: i64) -> Option<Self> {
        if low > high {
            return None;
        }
        let step = step as u64;
        let last = high.abs_diff(low) / step;
        let centre = (low.min(0).unsigned_abs() / step).min(last);
        Some(Self { low, step, centre, below: centre, above: last - centre }.within(Scale::LARGEST))
    }

    fn within(self, size: u64) -> Self {
        Self { below: self.below.min(size), above: self.above.min(size), ..self }
    }

    fn size(self) -> u64 {
        self.below.max(self.above)
    }

    fn ends(self) -> [u64; 2] {
        [self.centre - self.below, self.centre + self.above]
    }

    fn value(self, index: u64) -> i64 {
        self.low.wrapping_add_unsigned(index * self.step)
    }

    fn draw(self, rng: &mut Rng, spread: Spread) -> u64 {
        let any = self.centre - self.below + rng.draw(0..=self.below + self.above);
        let side = if any < self.centre || self.above == 0 { self.below } else { self.above };
        let distance = match spread {
            Spread::Even => return any,
            Spread::Top => side,
            Spread::High => rng.draw(side - side / 4..=side),
            Spread::Low => {
                let bits = rng.draw(0..=u64::from(side.checked_ilog2().unwrap_or(0)));
                rng.draw(0..=side >> bits)
            }
        };
        if any < self.centre || self.above == 0 {
            self.centre - distance
        } else {
            self.centre + distance
        }
    }
}

impl Draws<'_> {
    /// Nothing if no value is allowed. No value has over `longest` numbers or letters.
    pub(super) fn draw(
        &mut self,
        span: Option<Span>,
        request: &Request,
        without: Vec<i64>,
        longest: usize,
    ) -> Option<Data> {
        let site = Site::Read(span);
        match *request {
            Request::AtEnd => Some(self.at_end(Site::AtEnd(span)).into()),
            _ if self.history.has_ended => None,
            Request::Integer { low, high, step, .. } => {
                let gaps = Gaps::new(low, high, step, without)?;
                Some(
                    gaps.open(self.integer(site, Window::whole(gaps.low, gaps.high, step)?)).into(),
                )
            }
            Request::List { count: 0, .. } => Some(Data::tuple([0; 0])),
            Request::List { count, .. } if count > longest => None,
            Request::List { count, low, high, distinct, ascending, .. } => {
                let gaps = Gaps::new(low, high, 1, without)?;
                let mut list =
                    self.list(site, count, Window::whole(gaps.low, gaps.high, 1)?, distinct)?;
                if ascending {
                    list.sort_unstable();
                }
                Some(Data::tuple(list.into_iter().map(|value| gaps.open(value))))
            }
            Request::Word { ref alphabet, shortest, longest: allowed, .. } => {
                let lengths = Window::whole(shortest as i64, allowed.min(longest) as i64, 1)?;
                let len = self.integer(site, lengths);
                Some(String::from_iter(self.letters(alphabet, len as usize)).as_str().into())
            }
            Request::Choice { ref words, .. } => {
                Some(words[self.rng.draw(0..=words.len() as u64 - 1) as usize].as_str().into())
            }
            Request::Decimal { low, high, .. } => {
                Some(self.integer(site, Window::whole(low, high, 1)?).into())
            }
            Request::Grid { rows: 1.., columns: 0, .. } => None,
            Request::Grid { rows, columns, ref alphabet, ref once } => {
                let len = rows.checked_mul(columns).filter(|&len| len <= longest)?;
                Some(grid_of(&self.cells(alphabet, once, len)?, columns))
            }
            Request::Graph(ref graph) if graph.edges > longest / graph.width() => None,
            Request::Graph(ref graph) => self.graph(site, graph),
            Request::Line { group, is_single } => {
                let parts = if is_single && group.is_some() {
                    1
                } else {
                    self.count(Site::Parts, MOST_PARTS)
                };
                let numbers = Window::whole(0, LARGEST_NUMBER, 1)?;
                let len = parts as usize * group.unwrap_or(1);
                let values: Vec<i64> = (0..len).map(|_| self.integer(site, numbers)).collect();
                Some(position_of(&values, group))
            }
        }
    }

    fn note(&mut self, site: Site, whole: Window, index: u64) {
        let extent = self.history.extents.entry(site).or_default();
        extent.size = extent.size.max(index.abs_diff(whole.centre));
        extent.room = extent.room.max(whole.size());
    }

    fn integer(&mut self, site: Site, whole: Window) -> i64 {
        let index = whole.within(self.scale.of(site)).draw(self.rng, (self.spread_of)(site));
        self.note(site, whole, index);
        whole.value(index)
    }

    fn count(&mut self, site: Site, most: u64) -> u64 {
        self.integer(site, Window { low: 1, step: 1, centre: 0, below: 0, above: most - 1 }) as u64
    }

    fn at_end(&mut self, site: Site) -> bool {
        let left = match self.history.rounds_left.get(&site) {
            Some(&left) => left,
            None => self.count(site, MOST_ROUNDS),
        };
        self.history.rounds_left.insert(site, left.saturating_sub(1));
        self.history.has_ended |= left == 0;
        self.history.has_ended
    }

    /// Lists are sometimes sorted or distinct, or hold their least value, since asserts often ask that.
    fn list(
        &mut self,
        site: Site,
        count: usize,
        whole: Window,
        must_be_distinct: bool,
    ) -> Option<Vec<i64>> {
        let (spread, others) = ((self.spread_of)(site), count as u64 - 1);
        let size = self.scale.of(site);
        let window = whole.within(if must_be_distinct { size.max(others) } else { size });
        let ([first, last], rng) = (window.ends(), &mut *self.rng);
        let mut indices: Vec<u64> = if last - first >= others
            && (must_be_distinct || rng.draw(0..=1) == 0)
        {
            draw_distinct(rng, others + 1, last - first + 1).map(|index| first + index).collect()
        } else if must_be_distinct {
            return None;
        } else {
            let spread = if spread == Spread::Low { spread } else { Spread::Even };
            (0..count).map(|_| window.draw(rng, spread)).collect()
        };
        indices.sort_unstable();
        if rng.draw(0..=2) == 0 || (spread == Spread::Top && window.below > 0) {
            indices[0] = first;
        }
        if spread == Spread::Top {
            indices[count - 1] = last;
        }
        self.note(site, whole, indices[0]);
        self.note(site, whole, indices[count - 1]);
        if self.rng.draw(0..=3) > 0 {
            self.rng.shuffle(&mut indices);
        }
        Some(indices.into_iter().map(|index| whole.value(index)).collect())
    }

    fn graph(&mut self, site: Site, graph: &GraphSpec) -> Option<Data> {
        let edges = draw_edges(self.rng, graph)?;
        let weights = match graph.weights {
            Some((low, high)) if graph.edges > 0 => {
                self.list(site, graph.edges, Window::whole(low, high, 1)?, false)?
            }
            _ => Vec::new(),
        };
        let mut weights = weights.into_iter();
        Some(Data::tuple(edges.into_iter().flat_map(|edge| edge.into_iter().chain(weights.next()))))
    }

    fn cells(&mut self, alphabet: &[char], once: &[char], len: usize) -> Option<Vec<char>> {
        let mut others = alphabet.to_vec();
        others.retain(|letter| once.binary_search(letter).is_err());
        let free = len.checked_sub(once.len()).filter(|&free| free == 0 || !others.is_empty())?;
        let mut cells = self.letters(&others, free);
        cells.extend(once);
        self.rng.shuffle(&mut cells);
        Some(cells)
    }

    /// Each word has its own frequencies, so that some grids are nearly empty and some nearly full.
    fn letters(&mut self, alphabet: &[char], len: usize) -> Vec<char> {
        let mut total = 0;
        let mut add_weight = |_| {
            total += self.rng.draw(1..=10).pow(2);
            total
        };
        let totals: Vec<u64> = alphabet.iter().map(&mut add_weight).collect();
        let letter = |_| {
            let drawn = self.rng.draw(1..=total);
            alphabet[totals.partition_point(|&total| total < drawn)]
        };
        (0..len).map(letter).collect()
    }
}
