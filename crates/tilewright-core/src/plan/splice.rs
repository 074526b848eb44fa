//! Taking some items out of a list and putting others in, in one pass, for several lists that run in parallel.

/// Where items leave a list, and where others enter it.
pub struct Splice {
    /// The indices of those that leave, rising.
    pub(super) removed: Vec<usize>,
    /// For each that enters, the index before the change of the item that it goes in front of. They never fall.
    pub(super) inserted: Vec<usize>,
}

impl Splice {
    /// Changes `list`, with `new` for the items that enter. It moves only the items whose index changes.
    pub fn apply<T: Copy>(&self, list: &mut Vec<T>, new: &[T]) {
        let (old_length, new_length) = (list.len(), list.len() + new.len() - self.removed.len());
        // Each stretch that stays, with the index that it goes to.
        let (mut stretches, mut from, mut to) = (Vec::new(), 0, 0);
        let mut removed = self.removed.iter().copied().peekable();
        for next in self.inserted.iter().copied().chain([old_length]) {
            while from < next {
                let end = removed.next_if(|&at| at < next).unwrap_or(next);
                stretches.push((from..end, to));
                (to, from) = (to + end - from, (end + 1).min(next));
            }
            to += 1;
        }
        if let Some(&filler) = new.first() {
            list.resize(old_length.max(new_length), filler);
        }
        // In these orders, no stretch lands on one that has yet to move.
        let earlier = stretches.iter().filter(|(from, to)| *to < from.start);
        let later = stretches.iter().rev().filter(|(from, to)| *to > from.start);
        earlier.chain(later).for_each(|(from, to)| list.copy_within(from.clone(), *to));
        self.entered().zip(new).for_each(|(at, &item)| list[at] = item);
        list.truncate(new_length);
    }

    /// The indices of the items that have entered, after the change.
    pub fn entered(&self) -> impl Iterator<Item = usize> {
        let place =
            |(nth, &before): (usize, &usize)| before + nth - self.removed.partition_point(|&at| at < before);
        self.inserted.iter().enumerate().map(place)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_equals_sorting_again() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let mut list: Vec<u32> = (0..random.u32(..12)).map(|at| 10 * at + 5).collect();
            let removed: Vec<usize> = (0..list.len()).filter(|_| random.bool()).collect();
            let mut new: Vec<u32> = (0..random.u32(..6)).map(|_| 2 * random.u32(..65)).collect();
            new.sort_unstable();
            let kept = list.iter().enumerate().filter(|(at, _)| !removed.contains(at)).map(|(_, &it)| it);
            let mut expected: Vec<u32> = kept.chain(new.iter().copied()).collect();
            expected.sort_unstable();

            let inserted = new.iter().map(|item| list.partition_point(|other| other < item)).collect();
            let splice = Splice { removed, inserted };
            splice.apply(&mut list, &new);
            assert_eq!(list, expected);
            assert!(splice.entered().map(|at| list[at]).eq(new));
        }
    }
}
