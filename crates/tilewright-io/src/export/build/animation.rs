//! Several loops of frames as one, in whole milliseconds.

use std::time::Duration;

/// Loops that would need more frames than this to line up again are cut short.
const MOST_FRAMES: usize = 256;
/// The duration of a frame that never ends. Tiled's durations are signed.
const FOREVER: u64 = 1 << 31;

/// What shows, and for how many milliseconds.
pub(super) type Frame<T> = (T, u64);

/// The `frames` of `image` without those that never show, so at least one. Each ends at the nearest millisecond.
pub(super) fn in_milliseconds(image: u32, frames: &[(u32, Duration)]) -> Vec<Frame<u32>> {
    let (mut shown, mut end) = (Vec::new(), 0);
    for &(frame, duration) in frames {
        let rounded = |nanoseconds: u128| (nanoseconds + 500_000) / 1_000_000;
        let milliseconds = rounded(end + duration.as_nanos()) - rounded(end);
        end += duration.as_nanos();
        shown.extend((milliseconds > 0).then_some((frame, milliseconds.min(FOREVER.into()) as u64)));
    }
    if shown.len() < 2 {
        return vec![(
            shown.first().map(|it| it.0).or(frames.first().map(|it| it.0)).unwrap_or(image),
            FOREVER,
        )];
    }
    shown
}

/// The image of each loop from one change to the next, until all start again together. If that takes too many frames,
/// they last as long as the slowest loop, and `false` comes with them.
pub(super) fn combined(loops: &[Vec<Frame<u32>>]) -> (Vec<Frame<Vec<u32>>>, bool) {
    let start = Vec::from_iter(loops.iter().map(|frames| (0, frames[0].1)));
    let most = loops.iter().map(Vec::len).fold(MOST_FRAMES, usize::max);
    // For each loop, the frame that shows and the time that it has left.
    let (mut positions, mut steps) = (start.clone(), Vec::new());
    while steps.len() < most {
        let step = positions.iter().map(|&(_, left)| left).min().unwrap_or(FOREVER);
        steps.push((loops.iter().zip(&positions).map(|(frames, &(at, _))| frames[at].0).collect(), step));
        for (frames, (at, left)) in loops.iter().zip(&mut positions).filter(|(_, it)| it.1 < FOREVER) {
            *left -= step;
            if *left == 0 {
                *at = (*at + 1) % frames.len();
                *left = frames[*at].1;
            }
        }
        if step == FOREVER || positions == start {
            return (steps, true);
        }
    }
    let lengths = loops.iter().map(|frames| frames.iter().map(|it| it.1).sum());
    let (slowest, mut elapsed) = (lengths.filter(|&length| length < FOREVER).max().unwrap_or(FOREVER), 0);
    steps.retain(|&(_, step)| {
        elapsed += step;
        elapsed <= slowest
    });
    (steps, false)
}

/// Tiled stays for good on a frame with no duration.
pub(super) fn tiled_duration(milliseconds: u64) -> u64 {
    if milliseconds < FOREVER { milliseconds } else { 0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn loops_run_until_they_line_up_or_else_for_the_slowest() {
        let (still, quick) = (vec![(9, FOREVER)], vec![(1, 100), (2, 100)]);
        let (steps, is_exact) = combined(&[quick.clone(), still, vec![(3, 150), (4, 150)]]);
        assert!(is_exact);
        assert_eq!(steps[..3], [(vec![1, 9, 3], 100), (vec![2, 9, 3], 50), (vec![2, 9, 4], 50)]);
        assert_eq!(steps.iter().map(|it| it.1).sum::<u64>(), 600);

        let (steps, is_exact) = combined(&[quick, vec![(3, 500), (4, 509)]]);
        assert_eq!((steps.iter().map(|it| it.1).sum::<u64>(), is_exact), (1009, false));
    }

    #[test]
    fn rounding_does_not_add_up() {
        let frames = [1, 2, 3].map(|frame| (frame, Duration::from_secs(1) / 3));
        assert_eq!(in_milliseconds(0, &frames), [(1, 333), (2, 334), (3, 333)]);
    }
}
