//! Loops of frames.

use std::ops::Range;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::playback::{Clock, Playback};
use super::random::hash;

/// A tile with a random phase starts on one of at most this many frames.
const MAX_PHASES: usize = 32;

/// At least one frame.
#[derive(Clone, Debug)]
pub struct Animation<T> {
    /// Each frame, and the time at which it ends, in nanoseconds.
    frames: Vec<(T, u64)>,
    /// The number of the tile whose playback it follows, or 0.
    tile: u32,
    /// How far in it begins, in nanoseconds.
    phase: u64,
}

impl<T> Animation<T> {
    pub fn new(frames: impl IntoIterator<Item = (T, Duration)>) -> Self {
        let mut end = 0u64;
        let ending = |(frame, duration)| {
            end = end.saturating_add(nanoseconds(duration));
            (frame, end)
        };
        Self { frames: frames.into_iter().map(ending).collect(), tile: 0, phase: 0 }
    }

    pub fn of_tile(self, tile: u32) -> Self {
        Self { tile, ..self }
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Animation<U> {
        let frames = self.frames.into_iter().map(|(frame, end)| (change(frame), end)).collect();
        Animation { frames, tile: self.tile, phase: self.phase }
    }

    /// Copies of it that begin on frames spread all through it.
    pub fn in_each_phase(&self) -> impl ExactSizeIterator<Item = Self>
    where
        T: Clone,
    {
        let count = self.frames.len().min(MAX_PHASES);
        (0..count).map(move |nth| {
            let before = &self.frames[..nth * self.frames.len() / count];
            Self { phase: before.last().map_or(0, |&(_, end)| end), ..self.clone() }
        })
    }

    pub fn frames(&self) -> impl ExactSizeIterator<Item = &T> {
        self.frames.iter().map(|(frame, _)| frame)
    }

    /// Whether both change frames at the same times.
    fn keeps_time_with<U>(&self, other: &Animation<U>) -> bool {
        self.frames.iter().map(|(_, end)| end).eq(other.frames.iter().map(|(_, end)| end))
    }

    pub fn first(&self) -> &T {
        &self.frames[0].0
    }

    pub fn at(&self, clock: &Clock) -> &T {
        self.played(&clock.playback(self.tile), nanoseconds(clock.time()))
    }

    #[inline]
    pub fn played(&self, playback: &Playback, nanoseconds: u64) -> &T {
        let elapsed = playback.elapsed(nanoseconds, self.phase, self.frames[self.frames.len() - 1].1);
        &self.frames[elapsed.map_or(0, |elapsed| self.frames.partition_point(|&(_, end)| end <= elapsed))].0
    }
}

/// For each animation with a random phase, the numbers of its copies in each phase.
#[derive(Default)]
pub(crate) struct Phases(pub(super) FxHashMap<u32, Range<u32>>);

impl Phases {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The number that stands for `number` in cell `x`, `y`.
    #[inline]
    pub fn number_at(&self, number: u32, x: i64, y: i64) -> u32 {
        self.0.get(&number).map_or(number, |copies| copies.start + hash(x, y) as u32 % copies.len() as u32)
    }

    pub fn copies_of(&self, number: u32) -> Range<u32> {
        self.0.get(&number).cloned().unwrap_or_default()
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
    /// The index of the frame that shows.
    pub fn frame_at(&self, clock: &Clock) -> usize {
        self.0.iter().map(|digit| digit.at(clock)).sum()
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

    /// The images that show in turn for `number` from time 0, each with its duration. A still image has none.
    pub fn timed_frames(&self, number: u32) -> Vec<(u32, Duration)> {
        let Some(Animation { frames, phase, .. }) = self.0.get(&number) else { return Vec::new() };
        let starts = [0].into_iter().chain(frames.iter().map(|&(_, end)| end));
        let timed = |(&(frame, end), start): (&(u32, u64), u64)| (frame, Duration::from_nanos(end - start));
        let mut timed: Vec<_> = frames.iter().zip(starts).map(timed).collect();
        timed.rotate_left(frames.partition_point(|&(_, end)| end <= *phase));
        timed
    }

    /// The image that shows for `number`.
    pub fn frame(&self, number: u32, clock: &Clock) -> u32 {
        self.0.get(&number).map_or(number, |animation| *animation.at(clock))
    }

    /// Every list of images that can show for `numbers`, and which one shows when, unless there are more than `most`.
    ///
    /// Animations that keep time with each other step together. The others count as the digits of one number, so their
    /// periods need no common multiple.
    pub(super) fn combine(&self, numbers: &[u32], most: usize) -> Option<(Vec<Vec<u32>>, Timeline)> {
        let (mut frames, mut digits) = (vec![numbers.to_vec()], Vec::<Animation<usize>>::new());
        for (position, number) in numbers.iter().enumerate() {
            let Some(animation) = self.0.get(number) else { continue };
            let count = animation.frames.len();
            let digit = digits.iter().position(|digit| digit.keeps_time_with(animation));
            let stride = digits.iter().take(digit.unwrap_or(usize::MAX)).map(|it| it.frames.len()).product();
            if digit.is_none() {
                let total = frames.len().checked_mul(count).filter(|&total| total <= most)?;
                frames = frames.into_iter().cycle().take(total).collect();
                let steps = (0..).step_by(stride).zip(animation.frames.iter().map(|&(_, end)| end));
                digits.push(Animation { frames: steps.collect(), tile: 0, phase: 0 });
            }
            for (index, frame) in frames.iter_mut().enumerate() {
                frame[position] = animation.frames[index / stride % count].0;
            }
        }
        Some((frames, Timeline(digits)))
    }

    /// The [frame](Self::frame) of each number below `count`, which must exceed every animated number.
    pub fn frames_at(&self, count: u32, clock: &Clock) -> Vec<u32> {
        let mut frames: Vec<u32> = (0..count).collect();
        self.0.iter().for_each(|(&number, animation)| frames[number as usize] = *animation.at(clock));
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
            let clock = &Clock::of(&crate::Map::new([1, 1]).unwrap(), time);
            assert_eq!(frames[timeline.frame_at(clock)], numbers.map(|number| table.frame(number, clock)));
        }
        assert!(table.combine(&numbers, 11).is_none());
    }
}
