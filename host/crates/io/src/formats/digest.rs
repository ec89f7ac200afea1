//! The hash that files may hold.

use std::hash::Hasher;

use fnv::FnvHasher;

/// FNV-1a. Unlike the standard library's hash, it is the same in every build.
pub fn digest(bytes: impl IntoIterator<Item = u8>) -> u64 {
    let mut hasher = FnvHasher::default();
    bytes.into_iter().for_each(|byte| hasher.write_u8(byte));
    hasher.finish()
}
