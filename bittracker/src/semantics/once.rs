//! Definitions that depend on more than an opcode.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

/// What `write` gives for `key`, asking it once in the life of the process. `local` is a thread's own copy of
/// part of `shared`, which saves it the lock.
pub(crate) fn written_once<K: Clone + Eq + Hash, V: Copy>(
    local: &mut FxHashMap<K, V>,
    shared: &Mutex<FxHashMap<K, V>>,
    key: K,
    write: impl FnOnce(&K) -> V,
) -> V {
    if let Some(&known) = local.get(&key) {
        return known;
    }
    let value =
        *shared.lock().unwrap_or_else(PoisonError::into_inner).entry(key.clone()).or_insert_with_key(write);
    local.insert(key, value);
    value
}
