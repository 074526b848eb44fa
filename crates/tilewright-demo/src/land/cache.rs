//! A small cache of values by position.

/// Holds the latest value for each place in a window that wraps around, so nearby places never collide.
pub struct PositionCache<T, const WIDTH: usize, const HEIGHT: usize> {
    entries: Vec<([i64; 2], T)>,
}

impl<T: Copy + Default, const WIDTH: usize, const HEIGHT: usize> PositionCache<T, WIDTH, HEIGHT> {
    pub fn new() -> Self {
        Self { entries: vec![([i64::MIN; 2], T::default()); WIDTH * HEIGHT] }
    }

    #[inline]
    fn index(x: i64, y: i64) -> usize {
        y as usize % HEIGHT * WIDTH + x as usize % WIDTH
    }

    #[inline]
    pub fn get(&self, x: i64, y: i64) -> Option<T> {
        let (position, value) = &self.entries[Self::index(x, y)];
        (position[0] == x && position[1] == y).then_some(*value)
    }

    /// Stores `value` and hands it back.
    #[inline]
    pub fn keep(&mut self, x: i64, y: i64, value: T) -> T {
        self.entries[Self::index(x, y)] = ([x, y], value);
        value
    }
}
