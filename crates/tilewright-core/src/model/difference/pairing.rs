//! Pairing the things of one list with those of another, by the surest sign first.

pub(super) struct Pairing {
    /// For each thing of the first list, the index of its partner in the second.
    pub partners: Vec<Option<usize>>,
    pub is_taken: Vec<bool>,
}

impl Pairing {
    pub fn new(first: usize, second: usize) -> Self {
        Self { partners: vec![None; first], is_taken: vec![false; second] }
    }

    /// Pairs in order the things that are still single and that `is_same` accepts, by their indices.
    pub fn by(mut self, is_same: impl Fn(usize, usize) -> bool) -> Self {
        for (first, partner) in self.partners.iter_mut().enumerate().filter(|(_, it)| it.is_none()) {
            *partner = (0..self.is_taken.len()).find(|&it| !self.is_taken[it] && is_same(first, it));
            partner.iter().for_each(|&second| self.is_taken[second] = true);
        }
        self
    }

    /// Pairs things with both the same id and name, then those with the same id, and then those with the same name.
    pub fn by_id_and_name(
        self,
        has_same_id: impl Fn(usize, usize) -> bool,
        has_same_name: impl Fn(usize, usize) -> bool,
    ) -> Self {
        self.by(|a, b| has_same_id(a, b) && has_same_name(a, b)).by(&has_same_id).by(&has_same_name)
    }
}
