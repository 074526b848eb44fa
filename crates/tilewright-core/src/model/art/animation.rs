//! A loop of frames.

use std::time::Duration;

/// Each frame, and the time at which it ends, in nanoseconds. It has at least one.
#[derive(Clone, Debug)]
pub(crate) struct Animation<T>(Vec<(T, u64)>);

impl<T> Animation<T> {
    pub fn new(frames: impl IntoIterator<Item = (T, Duration)>) -> Self {
        let mut end = 0u64;
        let ending = |(frame, duration)| {
            end = end.saturating_add(nanoseconds(duration));
            (frame, end)
        };
        Self(frames.into_iter().map(ending).collect())
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Animation<U> {
        Animation(self.0.into_iter().map(|(frame, end)| (change(frame), end)).collect())
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = &T> {
        self.0.iter().map(|(frame, _)| frame)
    }

    pub fn first(&self) -> &T {
        &self.0[0].0
    }

    pub fn at(&self, time: Duration) -> &T {
        self.after(nanoseconds(time))
    }

    #[inline]
    pub fn after(&self, nanoseconds: u64) -> &T {
        let elapsed = nanoseconds.checked_rem(self.0[self.0.len() - 1].1);
        &self.0[elapsed.map_or(0, |elapsed| self.0.partition_point(|&(_, end)| end <= elapsed))].0
    }
}

/// Saturating, at 584 years.
#[inline]
pub(crate) fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}
