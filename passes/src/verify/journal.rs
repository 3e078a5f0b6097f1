//! A map whose newest entries can be taken back, as the gates that they name can.

use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::rc::Rc;

/// Its keys are lists.
pub struct Journal<K, V> {
    entries: FxHashMap<Rc<[K]>, V>,
    order: Vec<Rc<[K]>>,
}

impl<K, V> Default for Journal<K, V> {
    fn default() -> Self {
        Self { entries: FxHashMap::default(), order: Vec::new() }
    }
}

impl<K: Copy + Eq + Hash, V> Journal<K, V> {
    pub fn len(&self) -> usize {
        self.order.len()
    }

    pub fn get(&self, key: &[K]) -> Option<&V> {
        self.entries.get(key)
    }

    /// The key that came in when there were `position` others.
    pub fn key(&self, position: usize) -> &[K] {
        &self.order[position]
    }

    /// The value that `key` was first given.
    pub fn get_or_insert(&mut self, key: &[K], value: impl FnOnce() -> V) -> V
    where
        V: Clone,
    {
        self.entries.get(key).cloned().unwrap_or_else(|| {
            let key: Rc<[K]> = key.into();
            self.order.push(key.clone());
            self.entries.entry(key).or_insert(value()).clone()
        })
    }

    pub fn truncate(&mut self, len: usize) {
        for key in self.order.drain(len..) {
            self.entries.remove(&key);
        }
    }
}
