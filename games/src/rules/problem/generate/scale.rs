//! How large the draws at each place in `cases` may be.

use std::collections::BTreeMap;

use perfectplay_rules::Span;

/// A size that can grow on its own: that of the values which one place in the rules reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Site {
    /// Its size is a distance in steps from the allowed value that is nearest zero.
    Read(Option<Span>),
    /// Its size is the number of times that it says no, less one.
    AtEnd(Option<Span>),
    /// The number of cases, less one, in a file that ends with a value such as 0.
    Terminator,
    /// Without `cases`: the number of parts in a position, less one.
    Parts,
}

/// The largest size of each site.
#[derive(Clone, Debug)]
pub(super) struct Scale {
    sizes: BTreeMap<Site, u64>,
    /// That of sites which have none of their own.
    usual: u64,
}

impl Scale {
    /// Far enough from the end of 64 bits that no sum of two sizes overflows.
    pub(super) const LARGEST: u64 = 1 << 62;

    pub(super) fn uniform(size: u64) -> Self {
        Self { sizes: BTreeMap::new(), usual: size }
    }

    pub(super) fn of(&self, site: Site) -> u64 {
        self.sizes.get(&site).copied().unwrap_or(self.usual)
    }

    pub(super) fn with(&self, sites: &[Site], size: u64) -> Self {
        let mut scale = self.clone();
        scale.sizes.extend(sites.iter().map(|&site| (site, size)));
        scale
    }

    pub(super) fn map(&self, change: impl Fn(u64) -> u64) -> Self {
        let sizes = self.sizes.iter().map(|(&site, &size)| (site, change(size))).collect();
        Self { sizes, usual: change(self.usual) }
    }
}

/// What the draws of one file have come to at one site.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub(super) size: u64,
    /// The largest size that the rules have allowed.
    pub(super) room: u64,
}

pub(super) type Extents = BTreeMap<Site, Extent>;
