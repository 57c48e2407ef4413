//! Draws the values that `cases` asks for.
//!
//! Each site draws in a *style*, such as "sorted" or "a path". Styles give inputs the shapes that
//! random ones lack, and meet the usual asserts without luck.

mod distinct;
mod earlier;
mod gaps;
mod graphs;
mod integers;
mod letters;
mod lists;

use perfectplay_problem::Rng;
use perfectplay_rules::{GraphSpec, Request, Span, Without};

pub(super) use self::earlier::Earlier;
use self::gaps::Gaps;
use super::recipe::Recipe;
use super::scale::{MOST_PARTS, MOST_ROUNDS, PerSite, Site};
use super::window::{Spread, Window};
use crate::rules::problem::tape::Tape;

/// The most numbers or letters that one read is given.
const LONGEST: usize = 8 << 20;

/// How far the loops over `at_end` have come in one file.
#[derive(Clone, Default)]
pub(super) struct Rounds {
    /// For each `at_end`, how many more times it will say no.
    left: PerSite<Option<u64>>,
    pub(super) has_ended: bool,
}

pub(super) struct Draws<'a> {
    pub(super) rng: &'a mut Rng,
    pub(super) recipe: &'a Recipe,
    /// The reads of this case so far.
    pub(super) tape: &'a Tape,
    pub(super) earlier: &'a mut Earlier,
    pub(super) rounds: &'a mut Rounds,
    pub(super) steps: &'a mut u64,
}

impl Draws<'_> {
    /// The values as a tape holds them, or nothing if none is allowed.
    pub(super) fn draw(
        &mut self,
        span: Option<Span>,
        request: &Request,
        without: Without,
    ) -> Option<Vec<i64>> {
        let site = Site::Read(span);
        let is_least = self.recipe.spreads.of(site) == Spread::Least;
        let style = (!is_least).then(|| self.recipe.styles.of(site));
        Some(match *request {
            Request::AtEnd => vec![self.goes_on(Site::AtEnd(span)).into()],
            _ if self.rounds.has_ended => return None,
            Request::Integer { low, high, step, .. } => {
                let value = self.integer(site, request, Window::of(request)?);
                if matches!(without.contains(value), Ok(false)) {
                    return Some(vec![value]);
                }
                let gaps = self.gaps(low, high, step, without)?;
                vec![gaps.open(self.plain(site, Window::whole(gaps.low, gaps.high, step)?))]
            }
            Request::Decimal { .. } => vec![self.plain(site, Window::of(request)?)],
            Request::List { count: 0, .. } => Vec::new(),
            Request::List { count, low, high, distinct, .. } => {
                let gaps = self.gaps(low, high, 1, without)?;
                let whole = Window::whole(gaps.low, gaps.high, 1).filter(|_| count <= LONGEST)?;
                let list = self.list(site, request, whole, count, distinct)?;
                list.into_iter().map(|value| gaps.open(value)).collect()
            }
            Request::Word { ref alphabet, shortest, longest, .. } => {
                let len = self
                    .plain(site, Window::whole(shortest as i64, longest.min(LONGEST) as i64, 1)?);
                let all = Vec::from_iter(0..alphabet.len() as i64);
                letters::draw(self.rng, &all, [1, len as usize], style)
            }
            Request::Choice { .. } if is_least => vec![0],
            Request::Choice { ref words, .. } => vec![self.rng.index(words.len()) as i64],
            Request::Grid { rows, columns, ref alphabet, ref once } => {
                rows.checked_mul(columns).filter(|&len| len <= LONGEST)?;
                letters::draw_grid(self.rng, alphabet, once, [rows, columns], style)?
            }
            Request::Graph(ref graph) if graph.edges > LONGEST / graph.width() => return None,
            Request::Graph(ref graph) => self.graph(site, request, graph)?,
            Request::Line { group, is_single } => {
                let parts = if is_single && group.is_some() {
                    1
                } else {
                    self.count(Site::Parts, MOST_PARTS)
                };
                self.list(
                    site,
                    request,
                    Window::of(request)?,
                    parts as usize * group.unwrap_or(1),
                    false,
                )?
            }
        })
    }

    fn gaps(&mut self, low: i64, high: i64, step: i64, without: Without) -> Option<Gaps> {
        let excluded = without.values();
        *self.steps += 4 * excluded.len() as u64;
        Gaps::new(low, high, step, excluded)
    }

    fn plain(&mut self, site: Site, whole: Window) -> i64 {
        whole.within(self.recipe.scale.of(site)).draw(self.rng, self.recipe.spreads.of(site))
    }

    fn count(&mut self, site: Site, most: u64) -> u64 {
        self.plain(site, Window::whole(1, most as i64, 1).expect("it has 1")) as u64
    }

    fn goes_on(&mut self, site: Site) -> bool {
        let left = self.rounds.left.of(site).unwrap_or_else(|| self.count(site, MOST_ROUNDS));
        self.rounds.left.set(site, Some(left.saturating_sub(1)));
        left > 0 && !self.rounds.has_ended
    }

    fn graph(&mut self, site: Site, request: &Request, graph: &GraphSpec) -> Option<Vec<i64>> {
        let edges = graphs::draw_edges(self.rng, graph, self.recipe.styles.of(site))?;
        let mut weights = match graph.weights {
            Some(_) if graph.edges > 0 => {
                self.list(site, request, Window::of(request)?, graph.edges, false)?
            }
            _ => Vec::new(),
        }
        .into_iter();
        Some(edges.into_iter().flat_map(|edge| edge.into_iter().chain(weights.next())).collect())
    }
}
