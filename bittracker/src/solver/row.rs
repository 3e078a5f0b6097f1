//! The values of a register of more than 64 bits, one for each 64-bit word.

/// Runs of words that say the same, each of its own lanes. A vector whose lanes are alike has one run, whatever its
/// length.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Row<V> {
    /// The first word of each run, with its value.
    runs: Vec<(u32, V)>,
}

impl<V> Default for Row<V> {
    fn default() -> Self {
        Self { runs: Vec::new() }
    }
}

impl<V: Clone + PartialEq> Row<V> {
    /// The value of the word at `index`. `advance` is [`Forward::advance`](super::Forward::advance).
    pub fn word(&self, index: u32, advance: impl Fn(&mut V, u32)) -> V {
        let (start, value) = &self.runs[self.runs.partition_point(|run| run.0 <= index) - 1];
        let mut value = value.clone();
        if index > *start {
            advance(&mut value, index - start);
        }
        value
    }

    /// Whether the word at `index` belongs to the run of the one below it.
    pub fn continues(&self, index: u32) -> bool {
        self.runs.binary_search_by_key(&index, |run| run.0).is_err()
    }

    /// Sets the word at `index`, which is above all that have been set. A word that is never set continues its run.
    pub fn push(&mut self, index: u32, value: V, advance: impl Fn(&mut V, u32)) {
        if self.runs.is_empty() || self.word(index, advance) != value {
            self.runs.push((index, value));
        }
    }

    /// The value of the first word of each run.
    pub fn runs(&self) -> &[(u32, V)] {
        &self.runs
    }
}
