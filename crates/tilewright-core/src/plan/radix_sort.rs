//! A stable radix sort by `f32` keys, which at 25,000 sprites is several times quicker than comparing.

const DIGIT_BITS: u32 = 11;
const DIGITS: usize = 3;
/// Below this many keys, clearing the counts costs more than comparing does.
const FEW: usize = 256;

/// A key and the index of its sprite.
#[derive(Clone, Copy, Default)]
#[repr(align(8))]
pub(super) struct Keyed {
    /// The key's bits, changed so that they rise with it.
    order: u32,
    pub index: u32,
}

impl Keyed {
    #[inline]
    pub fn new(key: f32, index: u32) -> Self {
        // Adding 0 makes -0 equal to 0.
        let bits = (key + 0.0).to_bits();
        Self { order: bits ^ ((bits as i32 >> 31) as u32 | 1 << 31), index }
    }

    #[inline]
    pub fn key(self) -> f32 {
        f32::from_bits(self.order ^ (!(self.order as i32 >> 31) as u32 | 1 << 31))
    }

    #[inline]
    fn digit(self, pass: usize) -> usize {
        (self.order >> (pass as u32 * DIGIT_BITS)) as usize % (1 << DIGIT_BITS)
    }
}

/// Sorts `keys`. `spare` is working space.
pub(super) fn sort(keys: &mut Vec<Keyed>, spare: &mut Vec<Keyed>) {
    if keys.len() < FEW {
        return keys.sort_by_key(|keyed| keyed.order);
    }
    let mut counts = [[0u32; 1 << DIGIT_BITS]; DIGITS];
    for keyed in keys.iter() {
        (0..DIGITS).for_each(|pass| counts[pass][keyed.digit(pass)] += 1);
    }
    // Clearing `spare` brings it into the cache in order, which is quicker than the scattered writes would.
    spare.clear();
    spare.resize(keys.len(), Keyed::default());
    for (pass, next) in counts.iter_mut().enumerate() {
        // A digit that all keys share needs no pass. With whole pixels, the lowest is such a digit.
        if next[keys[0].digit(pass)] as usize == keys.len() {
            continue;
        }
        next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
        scatter(keys, spare, next, pass);
        std::mem::swap(keys, spare);
    }
}

/// One pass of the sort. It is a function of its own so that the compiler knows that the slices do not overlap.
#[inline(never)]
fn scatter(keys: &[Keyed], sorted: &mut [Keyed], next: &mut [u32; 1 << DIGIT_BITS], pass: usize) {
    for keyed in keys {
        let next = &mut next[keyed.digit(pass)];
        sorted[*next as usize] = *keyed;
        *next += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_a_stable_comparison_sort() {
        let mut random = fastrand::Rng::with_seed(4);
        for (count, steps) in [(0, 1.0), (100, 4.0), (5000, 1.0), (5000, 1024.0)] {
            let mut key = || (random.f32() * 900.0 * steps).round() / steps - 450.0;
            let mut expected: Vec<(f32, u32)> = (0..count).map(|index| (key(), index)).collect();
            let mut keys = expected.iter().map(|&(key, index)| Keyed::new(key, index)).collect();
            sort(&mut keys, &mut Vec::new());
            expected.sort_by(|a, b| a.0.total_cmp(&b.0));
            assert_eq!(keys.iter().map(|keyed| (keyed.key(), keyed.index)).collect::<Vec<_>>(), expected);
        }
    }
}
