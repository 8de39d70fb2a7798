//! A worklist: the islands or parts that wait to be processed, each listed at most once.

/// A stack of numbers with no repeats.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Worklist {
    items: Vec<usize>,
    /// For each number, whether it is in `items`.
    listed: Vec<bool>,
}

impl Worklist {
    /// Makes an empty list for the numbers below `bound`.
    pub fn new(bound: usize) -> Self {
        Self { items: Vec::new(), listed: vec![false; bound] }
    }

    /// Adds a number, unless it is listed already.
    #[inline]
    pub fn push(&mut self, item: usize) {
        if !self.listed[item] {
            self.listed[item] = true;
            self.items.push(item);
        }
    }

    /// Removes and returns the number that was added last.
    #[inline]
    pub fn pop(&mut self) -> Option<usize> {
        let item = self.items.pop()?;
        self.listed[item] = false;
        Some(item)
    }

    pub fn clear(&mut self) {
        self.items.clear();
        self.listed.fill(false);
    }

    pub fn is_empty(&self) -> bool {
        self.items.is_empty()
    }

    /// The listed numbers in the order added, which is the whole state of the list.
    pub fn items(&self) -> &[usize] {
        // `listed` is a cache, worked out from `items`.
        let Self { items, listed: _ } = self;
        items
    }
}
