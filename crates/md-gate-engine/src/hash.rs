//! The hash behind finding ids, shards and corpus file names.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

/// FNV-1a, mixed so that its low bits spread. Stored files depend on it, so it never changes.
pub fn stable_hash(parts: &[&str]) -> u64 {
    let bytes = parts.iter().flat_map(|part| part.bytes().chain([0xff]));
    let hash = bytes.fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    });
    hash ^ (hash >> 32)
}

/// For telling values apart within one run.
pub(crate) fn quick_hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

/// Bytes for `arbitrary` that depend only on `seed`.
pub(crate) fn seeded_bytes(seed: u64, length: usize) -> Vec<u8> {
    let mut bytes = vec![0; length];
    fastrand::Rng::with_seed(seed).fill(&mut bytes);
    bytes
}
