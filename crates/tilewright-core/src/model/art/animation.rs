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

    /// Whether both change frames at the same times.
    fn keeps_time_with<U>(&self, other: &Animation<U>) -> bool {
        self.0.iter().map(|(_, end)| end).eq(other.0.iter().map(|(_, end)| end))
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

/// Says which frame of several combined animations shows.
#[derive(Default)]
pub struct Timeline(Vec<Animation<usize>>);

impl Timeline {
    /// The index of the frame that shows at `time`.
    pub fn frame_at(&self, time: Duration) -> usize {
        self.0.iter().map(|digit| digit.at(time)).sum()
    }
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

    /// Every list of images that can show for `numbers`, and which one shows when, unless there are more than `most`.
    ///
    /// Animations that keep time with each other step together. The others count as the digits of one number, so their
    /// periods need no common multiple.
    pub(super) fn combine(&self, numbers: &[u32], most: usize) -> Option<(Vec<Vec<u32>>, Timeline)> {
        let (mut frames, mut digits) = (vec![numbers.to_vec()], Vec::<Animation<usize>>::new());
        for (position, number) in numbers.iter().enumerate() {
            let Some(animation) = self.0.get(number) else { continue };
            let count = animation.0.len();
            let digit = digits.iter().position(|digit| digit.keeps_time_with(animation));
            let stride = digits.iter().take(digit.unwrap_or(usize::MAX)).map(|it| it.0.len()).product();
            if digit.is_none() {
                let total = frames.len().checked_mul(count).filter(|&total| total <= most)?;
                frames = frames.into_iter().cycle().take(total).collect();
                let steps = (0..).step_by(stride).zip(animation.0.iter().map(|&(_, end)| end));
                digits.push(Animation(steps.collect()));
            }
            for (index, frame) in frames.iter_mut().enumerate() {
                frame[position] = animation.0[index / stride % count].0;
            }
        }
        Some((frames, Timeline(digits)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn combined_animations_show_what_each_would() {
        let looped = |first: u32, lengths: &[u64]| {
            (first, Animation::new((first..).zip(lengths.iter().map(|&ms| Duration::from_millis(ms)))))
        };
        let table: AnimationTable = [
            looped(10, &[130, 70]),
            looped(20, &[17, 0, 90]),
            looped(30, &[130, 70]),
            looped(40, &[5, u64::MAX]),
        ]
        .into_iter()
        .collect();
        let numbers = [20, 10, 5, 40, 30];
        let (frames, timeline) = table.combine(&numbers, 12).unwrap();
        for time in (0..3000).map(Duration::from_millis).chain([Duration::MAX]) {
            assert_eq!(frames[timeline.frame_at(time)], numbers.map(|number| table.frame(number, time)));
        }
        assert!(table.combine(&numbers, 11).is_none());
    }
}
