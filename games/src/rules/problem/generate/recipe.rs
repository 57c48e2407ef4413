//! How the values of a case are drawn.

use perfectplay_problem::Rng;

use super::scale::{PerSite, Scale};
use super::window::Spread;

/// A place in the list of styles of whatever the site reads. The first of each list is plain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Style(usize);

impl Style {
    pub(super) fn any(rng: &mut Rng) -> Self {
        Self(rng.index(1 << 20))
    }

    pub(super) fn among<T: Copy>(self, styles: &[T]) -> T {
        styles[self.0 % styles.len()]
    }
}

/// How each site draws.
#[derive(Clone)]
pub(super) struct Recipe {
    pub(super) scale: Scale,
    pub(super) spreads: PerSite<Spread>,
    pub(super) styles: PerSite<Style>,
}

impl Recipe {
    pub(super) fn plain(scale: Scale, spread: Spread) -> Self {
        Self { scale, spreads: PerSite::uniform(spread), styles: PerSite::default() }
    }
}
