//! Choices that depend on a position alone, and so are the same in every view, on every back end and after a save.

/// Hashes a position. Saved worlds show the variants that this picks, so it must never change.
#[inline]
pub(crate) fn hash(x: i64, y: i64) -> u64 {
    let mut bits =
        (x as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15) ^ (y as u64).wrapping_mul(0xc2b2_ae3d_27d4_eb4f);
    for _ in 0..2 {
        bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    }
    bits ^ bits >> 32
}

/// A weighted random choice among one or more items.
#[derive(Clone, Debug)]
pub(crate) struct Weighted<T>(Vec<(u64, T)>);

impl<T: Copy> Weighted<T> {
    /// Gives nothing if there are no items. If every weight is 0, all are equally likely.
    pub fn new(items: impl IntoIterator<Item = (T, f32)>) -> Option<Self> {
        let items: Vec<(T, f32)> = items.into_iter().collect();
        let weightless = items.iter().all(|&(_, weight)| weight == 0.0);
        let share = |weight: f32| if weightless { 1.0 } else { f64::from(weight) };
        let (total, mut sum) = (items.iter().map(|&(_, weight)| share(weight)).sum::<f64>(), 0.0);
        let ends = items.iter().map(|&(item, weight)| {
            sum += share(weight);
            ((sum / total * (1u64 << 32) as f64) as u64, item)
        });
        Some(Self(ends.collect())).filter(|it| !it.0.is_empty())
    }

    /// Picks an item by the upper 32 bits of `hash`.
    #[inline]
    pub fn pick(&self, hash: u64) -> T {
        self.0[self.0.partition_point(|&(end, _)| end <= hash >> 32)].1
    }

    pub fn items(&self) -> impl ExactSizeIterator<Item = T> {
        self.0.iter().map(|&(_, item)| item)
    }
}

pub(crate) fn check_weight(weight: f32) -> Result<(), crate::Error> {
    if (0.0..=1e9).contains(&weight) {
        return Ok(());
    }
    Err(crate::Error::Invalid(format!("a weight is from 0 to a billion, not {weight}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn picks_follow_the_weights_and_show_no_rows() {
        let items = Weighted::new([(0, 1.0), (1, 0.0), (2, 3.0)]).unwrap();
        for step in [(1, 0), (0, 1), (1, 1), (64, 0)] {
            let mut counts = [0; 3];
            (-4000..4000).for_each(|at| counts[items.pick(hash(at * step.0, at * step.1))] += 1);
            assert!((1850..2150).contains(&counts[0]) && counts[1] == 0, "{step:?}: {counts:?}");
        }
        assert_eq!([0, u64::MAX].map(|hash| items.pick(hash)), [0, 2]);
    }
}
