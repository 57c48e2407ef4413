//! Short keys as integers, which need no allocation.

/// A key of up to 16 bytes.
pub(super) type ShortKey = (u64, u64);

/// No key is the start of another, so zeros can pad it.
#[inline]
pub(super) fn short_key(key: &[u8]) -> Option<ShortKey> {
    match (key.len(), key.first_chunk(), key.last_chunk()) {
        (17.., ..) => None,
        (len @ 9.., Some(&first), Some(&last)) => {
            Some((u64::from_le_bytes(first), u64::from_le_bytes(last) >> (8 * (16 - len))))
        }
        _ => Some((key.iter().rev().fold(0, |packed, &byte| packed << 8 | u64::from(byte)), 0)),
    }
}
