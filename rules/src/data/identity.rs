//! Lets two large values be compared once, however often the question comes up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// What is known of a value without looking at its content, which never changes.
#[derive(Debug)]
pub(crate) struct Identity {
    pub(crate) hash: u64,
    /// Values with the same class, other than 0, are equal. That holds under any race, because a
    /// class is either new, or copied from a value that has just been found equal.
    class: AtomicU64,
}

static NEXT_CLASS: AtomicU64 = AtomicU64::new(1);

impl Identity {
    pub(crate) fn new(hash: u64) -> Self {
        Self { hash, class: AtomicU64::new(0) }
    }

    /// Whether the two values are equal. `compare` looks at their contents, if that is needed.
    pub(crate) fn matches(&self, other: &Self, compare: impl FnOnce() -> bool) -> bool {
        let classes = [self.class.load(Relaxed), other.class.load(Relaxed)];
        if classes[0] == classes[1] && classes[0] != 0 {
            return true;
        }
        if self.hash != other.hash || !compare() {
            return false;
        }
        // The oldest class wins, so that many equal values come to share one.
        let oldest = classes.into_iter().filter(|&class| class != 0).min();
        let class = oldest.unwrap_or_else(|| NEXT_CLASS.fetch_add(1, Relaxed));
        self.class.store(class, Relaxed);
        other.class.store(class, Relaxed);
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_are_compared_once_and_a_shared_hash_proves_nothing() {
        let [a, b, c, unequal] = [7; 4].map(Identity::new);
        assert!(a.matches(&b, || true) && c.matches(&b, || true));
        assert!(a.matches(&c, || unreachable!()));
        assert!(!a.matches(&unequal, || false) && !unequal.matches(&a, || false));
    }
}
