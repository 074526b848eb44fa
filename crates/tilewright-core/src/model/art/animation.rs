//! Loops of frames.

use std::time::Duration;

use rustc_hash::FxHashMap;

/// Each frame, and the time at which it ends, in nanoseconds. It has at least one.
#[derive(Clone, Debug)]
pub struct Animation<T>(Vec<(T, u64)>);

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

/// A duration in nanoseconds, which saturates at 584 years.
#[inline]
pub(crate) fn nanoseconds(time: Duration) -> u64 {
    time.as_nanos().try_into().unwrap_or(u64::MAX)
}

/// The animations among numbered images. Each frame is an image's number too.
#[derive(Default)]
pub struct AnimationTable(FxHashMap<u32, Animation<u32>>);

impl AnimationTable {
    /// Whether other images show in place of this one as time passes.
    #[inline]
    pub fn is_animated(&self, number: u32) -> bool {
        self.0.contains_key(&number)
    }

    /// Every image that can show for `number`.
    pub fn frames(&self, number: u32) -> impl Iterator<Item = u32> {
        let animation = self.0.get(&number);
        animation
            .into_iter()
            .flat_map(Animation::frames)
            .copied()
            .chain(animation.is_none().then_some(number))
    }

    /// The image that shows for `number` at `time`.
    pub fn frame(&self, number: u32, time: Duration) -> u32 {
        self.0.get(&number).map_or(number, |animation| *animation.at(time))
    }

    /// The [frame](Self::frame) of each number below `count`, which must exceed every animated number.
    pub fn frames_at(&self, count: u32, time: Duration) -> Vec<u32> {
        let mut frames: Vec<u32> = (0..count).collect();
        self.0.iter().for_each(|(&number, animation)| frames[number as usize] = *animation.at(time));
        frames
    }
}

impl FromIterator<(u32, Animation<u32>)> for AnimationTable {
    fn from_iter<I: IntoIterator<Item = (u32, Animation<u32>)>>(animations: I) -> Self {
        Self(animations.into_iter().collect())
    }
}
