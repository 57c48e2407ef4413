//! The places in `cases` that read, and how large their values are.

use std::collections::BTreeMap;

use perfectplay_rules::{Request, Span};

use super::window::Window;
use crate::rules::problem::tape::{Tape, TapedRead};

/// The bounds where the rules set none.
pub(super) const MOST_ROUNDS: u64 = 1_000;
pub(super) const MOST_PARTS: u64 = 10;

/// A size that can grow on its own: that of the values which one place in the rules reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Site {
    /// Its size is a distance in steps from the allowed value that is nearest zero.
    Read(Option<Span>),
    /// Its size is the number of times that it says no, less one.
    AtEnd(Option<Span>),
    /// Without `cases`: the number of parts in a position, less one.
    Parts,
}

impl Site {
    pub(super) fn of(read: &TapedRead) -> Self {
        if read.request == Request::AtEnd {
            Self::AtEnd(read.caller.0)
        } else {
            Self::Read(read.caller.0)
        }
    }
}

/// A setting for each site.
#[derive(Clone, Debug, Default)]
pub(super) struct PerSite<T> {
    own: Vec<(Site, T)>,
    /// That of the sites which have none of their own.
    usual: T,
}

/// The largest size of each site.
pub(super) type Scale = PerSite<u64>;

impl<T: Copy> PerSite<T> {
    pub(super) fn uniform(usual: T) -> Self {
        Self { own: Vec::new(), usual }
    }

    pub(super) fn of(&self, site: Site) -> T {
        self.own.iter().find(|own| own.0 == site).map_or(self.usual, |own| own.1)
    }

    pub(super) fn set(&mut self, site: Site, value: T) {
        match self.own.iter_mut().find(|own| own.0 == site) {
            Some(own) => own.1 = value,
            None => self.own.push((site, value)),
        }
    }

    pub(super) fn with(&self, sites: &[Site], value: T) -> Self {
        let mut changed = self.clone();
        sites.iter().for_each(|&site| changed.set(site, value));
        changed
    }

    pub(super) fn map(&self, change: impl Fn(T) -> T) -> Self {
        let own = self.own.iter().map(|&(site, value)| (site, change(value))).collect();
        Self { own, usual: change(self.usual) }
    }
}

/// What the values of one site have come to.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub(super) size: u64,
    /// The largest size that the rules have allowed.
    pub(super) room: u64,
}

#[derive(Clone, Default)]
pub(super) struct Extents(pub(super) BTreeMap<Site, Extent>);

impl Extents {
    pub(super) fn of(tape: &Tape) -> Self {
        let (mut extents, mut rounds) = (Self::default(), Scale::default());
        for read in &tape.0 {
            let (site, len) = (Site::of(read), read.values.len() as u64);
            match read.request {
                Request::AtEnd => {
                    rounds.set(site, rounds.of(site) + read.values[0] as u64);
                    let size = rounds.of(site).saturating_sub(1);
                    extents.note(site, Extent { size, room: MOST_ROUNDS - 1 });
                }
                Request::Word { shortest, longest, .. } => {
                    let room = (longest - shortest) as u64;
                    extents.note(site, Extent { size: len - shortest as u64, room });
                }
                Request::Line { group, is_single } if !is_single || group.is_none() => {
                    let size = len / group.unwrap_or(1) as u64 - 1;
                    extents.note(Site::Parts, Extent { size, room: MOST_PARTS - 1 });
                }
                _ => extents.note(site, Extent::default()),
            }
            if let Some(window) = Window::of(&read.request) {
                let size = read.amounts().map(|value| window.distance(value)).max().unwrap_or(0);
                extents.note(site, Extent { size, room: window.size() });
            }
        }
        extents
    }

    pub(super) fn at(&self, site: Site) -> Extent {
        self.0.get(&site).copied().unwrap_or_default()
    }

    pub(super) fn merge(&mut self, other: &Self) {
        other.0.iter().for_each(|(&site, &extent)| self.note(site, extent));
    }

    pub(super) fn is_within(&self, scale: &Scale) -> bool {
        self.0.iter().all(|(&site, extent)| extent.size <= scale.of(site))
    }

    fn note(&mut self, site: Site, Extent { size, room }: Extent) {
        let known = self.0.entry(site).or_default();
        *known = Extent { size: known.size.max(size), room: known.room.max(room) };
    }
}
