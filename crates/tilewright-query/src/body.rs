//! Boxes and circles against one wall.
//!
//! A body is tested by its *core*, which is a little smaller, and is stopped a little before it would touch. So one that
//! rests on a floor is clear of it, and no corner in that floor can catch it.

use glam::DVec2;
use tilewright_core::Error;

/// The gap that a sweep leaves, and the depth by which a core is smaller, in pixels.
pub(crate) const SKIN: f64 = 1.0 / 128.0;
/// The greatest width or height, in pixels.
const MAX_SIZE: f64 = 16_384.0;

/// An upright box or a circle. Its position is its centre.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub(crate) half: DVec2,
    is_round: bool,
}

/// Where a moving body first comes within a skin of a wall.
#[derive(Clone, Copy)]
pub(crate) struct Impact {
    /// The share of its motion, which is negative if it is nearer already.
    pub time: f64,
    pub normal: DVec2,
    /// Whether its core was in the wall from the start.
    pub is_sunk: bool,
}

impl Body {
    /// A box of this width and height in map pixels.
    pub fn rectangle(size: [f64; 2]) -> Self {
        Self { half: DVec2::from(size) / 2.0, is_round: false }
    }

    /// A circle. With a radius of 0 it is a point.
    pub fn circle(radius: f64) -> Self {
        Self { half: DVec2::splat(radius), is_round: true }
    }

    pub(crate) fn check(self) -> Result<Self, Error> {
        if (self.half.cmpge(DVec2::ZERO) & self.half.cmple(DVec2::splat(MAX_SIZE / 2.0))).all() {
            return Ok(self);
        }
        Err(Error::OutOfRange(format!(
            "a body is from 0 to {MAX_SIZE} pixels across, not {}",
            self.half * 2.0
        )))
    }

    pub(crate) fn grown(self, by: f64) -> Self {
        Self { half: (self.half + by).max(DVec2::ZERO), ..self }
    }

    /// Its point that lies furthest along a unit vector, measured from its centre. Of a side, it is the middle.
    pub(crate) fn furthest(self, direction: DVec2) -> DVec2 {
        let signs = DVec2::select(direction.cmpeq(DVec2::ZERO), direction, direction.signum());
        self.half * if self.is_round { direction } else { signs }
    }

    /// Whether it touches a wall, whose ends are measured from its centre.
    pub(crate) fn touches(self, [from, to]: [DVec2; 2]) -> bool {
        let along = to - from;
        if self.is_round {
            let share = if along == DVec2::ZERO { 0.0 } else { -from.dot(along) / along.length_squared() };
            return from.lerp(to, share.clamp(0.0, 1.0)).length() <= self.half.x;
        }
        (from.min(to).cmple(self.half) & from.max(to).cmpge(-self.half)).all()
            && along.perp_dot(from).abs() <= along.perp().abs().dot(self.half)
    }

    /// Its impact with the front of a wall, however far it would have to move on for that.
    pub(crate) fn cast(self, motion: DVec2, wall: [DVec2; 2]) -> Option<Impact> {
        let normal = -(wall[1] - wall[0]).perp().try_normalize()?;
        // What is left of a motion after a slide points into that wall by no more than rounding.
        let least = 1e-9 * motion.length();
        if motion.dot(normal) >= -least {
            return None;
        }
        // A body that is thinner than its skins is swept as if it were not.
        let core = Self { half: (self.half - SKIN).max(DVec2::splat(SKIN)), ..self };
        let (time, facing) = core.entry(motion, wall, normal)?;
        let depth = time * motion.dot(facing);
        let impact = match (depth > SKIN, self.is_round) {
            // Otherwise both faces of a thin wall would hold a body that lies across it.
            (true, _) if wall[0].dot(normal) > 0.0 => return None,
            (true, _) => Impact { time: 0.0, normal, is_sunk: true },
            (false, false) => {
                Impact { time: time + 2.0 * SKIN / motion.dot(facing), normal: facing, is_sunk: false }
            }
            (false, true) => {
                let (time, normal) = core.grown(2.0 * SKIN).entry(motion, wall, normal)?;
                Impact { time, normal, is_sunk: false }
            }
        };
        (motion.dot(impact.normal) < -least).then_some(impact)
    }

    /// When it first touches a wall that it has not yet passed, and the normal there.
    fn entry(self, motion: DVec2, [from, to]: [DVec2; 2], normal: DVec2) -> Option<(f64, DVec2)> {
        if self.is_round {
            return self.round_entry(motion, [from, to], normal);
        }
        let (mut entry, mut exit) = ((f64::NEG_INFINITY, normal), f64::INFINITY);
        for axis in [normal, DVec2::X, DVec2::Y] {
            let (speed, reach, [a, b]) =
                (motion.dot(axis), axis.abs().dot(self.half), [from, to].map(|it| it.dot(axis)));
            let [least, most] = [a.min(b) - reach, a.max(b) + reach];
            if speed == 0.0 {
                (least < 0.0 && most > 0.0).then_some(())?;
                continue;
            }
            let [first, last] =
                (if speed > 0.0 { [least, most] } else { [most, least] }).map(|it| it / speed);
            entry = if first > entry.0 { (first, -axis * speed.signum()) } else { entry };
            exit = exit.min(last);
        }
        (entry.0 < exit && exit > 0.0).then_some(entry)
    }

    fn round_entry(self, motion: DVec2, [from, to]: [DVec2; 2], normal: DVec2) -> Option<(f64, DVec2)> {
        let (radius, along, height) = (self.half.x, to - from, -from.dot(normal));
        let time = (radius - height) / motion.dot(normal);
        let share = (motion * time.max(0.0) - from).dot(along) / along.length_squared();
        if (0.0..=1.0).contains(&share) {
            return (height > -radius).then_some((time, normal));
        }
        let at_end = |end: DVec2| {
            let (speed, ahead) = (motion.length_squared(), end.dot(motion));
            let room = radius * radius * speed - motion.perp_dot(end).powi(2);
            let time = (room > 0.0 && ahead > 0.0).then(|| (ahead - room.sqrt()) / speed)?;
            Some((time, (motion * time.max(0.0) - end).try_normalize()?))
        };
        [from, to].into_iter().filter_map(at_end).min_by(|a, b| a.0.total_cmp(&b.0))
    }
}
