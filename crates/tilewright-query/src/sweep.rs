//! Moving a body through the map, sliding along what it meets.

use glam::DVec2;
use tilewright_core::area::Area;
use tilewright_core::barriers::{edges, is_in_range};
use tilewright_core::{Error, MapPoint};

use crate::body::{Impact, SKIN};
use crate::raycast::{steps, too_far};
use crate::{Body, Colliders, checked, point, vector};

/// A sweep ends after this many walls.
const MAX_SLIDES: usize = 16;
/// Ground that is this near counts as stood on.
const GROUND_REACH: f64 = 4.0 * SKIN;
/// The most chunks that a body may cover.
const MAX_CHUNKS_COVERED: u64 = 1 << 12;

/// How a [sweep](Colliders::sweep) treats the ground, which is whatever faces the top of the map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepOptions {
    /// The cosine of the steepest slope.
    least_up: f64,
    grips: bool,
    drops: bool,
}

impl Default for SweepOptions {
    fn default() -> Self {
        Self { least_up: 50f64.to_radians().cos(), grips: false, drops: false }
    }
}

impl SweepOptions {
    /// The steepest slope that is ground, in radians: 50 degrees unless set.
    #[must_use]
    pub fn max_slope(self, radians: f64) -> Self {
        Self { least_up: radians.cos().max(0.01), ..self }
    }

    /// Whether the body stands still on a slope, walks up and down it at its speed in x, and climbs nothing steeper
    /// unless it moves upwards, as in a platformer. By default it slides along the ground as along any wall.
    #[must_use]
    pub fn grip_ground(self, grips: bool) -> Self {
        Self { grips, ..self }
    }

    /// Whether it falls through one-way platforms. One frame is enough.
    #[must_use]
    pub fn drop_through(self, drops: bool) -> Self {
        Self { drops, ..self }
    }
}

/// One of the game's own obstacles, such as a lift or a crate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MovingBox {
    corners: [DVec2; 2],
    motion: DVec2,
    is_one_way: bool,
}

impl MovingBox {
    /// A box between two opposite corners at the start of the step, which moves by `motion` in it. It pushes a body that
    /// is in its way, and carries one that stands on it.
    pub fn new(corners: [MapPoint; 2], motion: [f64; 2]) -> Self {
        Self { corners: corners.map(vector), motion: motion.into(), is_one_way: false }
    }

    /// Makes it a one-way platform.
    #[must_use]
    pub fn one_way(self) -> Self {
        Self { is_one_way: true, ..self }
    }

    /// Its walls, measured from `origin`.
    fn walls(&self, origin: DVec2) -> Vec<[DVec2; 2]> {
        let [least, most] = [DVec2::min, DVec2::max].map(|it| it(self.corners[0], self.corners[1]) - origin);
        let corners = [least, least.with_x(most.x), most, least.with_y(most.y)];
        edges(&corners).take(if self.is_one_way { 1 } else { 4 }).collect()
    }
}

/// Something that a body has met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The unit vector that points out of it.
    pub normal: [f64; 2],
    /// The point of it that the body touches.
    pub point: MapPoint,
    /// Its index among the moving boxes, unless it is of the map.
    pub moving_box: Option<usize>,
    /// Whether it is a one-way platform.
    pub is_one_way: bool,
}

/// The result of a sweep.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Moved {
    /// The body's new centre.
    pub position: MapPoint,
    /// What it has met, in order.
    pub contacts: Vec<Contact>,
    /// What it now stands on.
    pub ground: Option<Contact>,
    /// Whether a moving box has pressed it against something, and now overlaps it.
    pub is_crushed: bool,
}

impl Colliders {
    /// Whether a body at this position reaches into something solid. Touching does not count.
    ///
    /// # Errors
    /// [`Error::OutOfRange`] for a number that is not finite, or a body of more than 16,384 pixels.
    pub fn overlaps(&mut self, body: Body, position: MapPoint) -> Result<bool, Error> {
        let (core, center) = (self.check_body(body)?.grown(-2.0 * SKIN), checked(position)?);
        let mut is_touched = self.is_solid(center);
        self.near([center - core.half, center + core.half], center, |wall, is_one_way| {
            is_touched |= !is_one_way && core.touches(wall);
        });
        Ok(is_touched)
    }

    /// Moves a body from a position by `motion`, as far as it can go, and slides it along walls and slopes. It passes
    /// through nothing at any speed. If it starts inside something, a surface that its centre is behind does not stop it.
    ///
    /// # Errors
    /// As [`overlaps`](Self::overlaps) and [`raycast`](Self::raycast).
    pub fn sweep(
        &mut self,
        body: Body,
        from: MapPoint,
        motion: [f64; 2],
        boxes: &[MovingBox],
        options: SweepOptions,
    ) -> Result<Moved, Error> {
        let (body, position, motion) = (self.check_body(body)?, checked(from)?, DVec2::from(motion));
        let mut numbers =
            boxes.iter().flat_map(|it| [it.corners[0], it.corners[1], it.motion]).chain([motion]);
        if let Some(number) = numbers.find(|&it| !is_in_range(it)) {
            checked(point(number))?;
        }
        let (contacts, carried) = (Vec::new(), DVec2::ZERO);
        let mut mover =
            Mover { colliders: self, body, position, boxes: boxes.into(), options, contacts, carried };
        let mut is_crushed = false;
        for index in (0..boxes.len()).filter(|&index| boxes[index].motion != DVec2::ZERO) {
            is_crushed |= mover.move_box(index)?;
        }
        let (start, is_walking) =
            (mover.position, options.grips && motion.y >= 0.0 && mover.ground().is_some());
        mover.slide(motion, None)?;
        if is_walking {
            mover.snap_to_ground((mover.position.x - start.x).abs());
        }
        let ground = mover.ground();
        Ok(Moved { position: point(mover.position), contacts: mover.contacts, ground, is_crushed })
    }

    fn check_body(&self, body: Body) -> Result<Body, Error> {
        if self.keys_under(Area::around([-body.check()?.half, body.half])).count() > MAX_CHUNKS_COVERED {
            return Err(Error::OutOfRange("a body may cover at most 2048x2048 cells".into()));
        }
        Ok(body)
    }

    /// Visits the walls and platforms that touch a box, measured from `origin`, and says which are platforms.
    fn near(&mut self, [least, most]: [DVec2; 2], origin: DVec2, mut visit: impl FnMut([DVec2; 2], bool)) {
        for key in self.keys_under(Area::around([least, most]).grown(1, 1)).points() {
            let corner = self.corner(key);
            let (shapes, least, most) = (self.shapes(key), least - corner, most - corner);
            for (walls, is_one_way) in [(&shapes.walls, false), (&shapes.platforms, true)] {
                let near =
                    walls.iter().filter(|[a, b]| (a.min(*b).cmple(most) & a.max(*b).cmpge(least)).all());
                near.for_each(|wall| visit(wall.map(|end| corner - origin + end), is_one_way));
            }
        }
    }
}

struct Mover<'a> {
    colliders: &'a mut Colliders,
    body: Body,
    position: DVec2,
    /// Where each is now.
    boxes: Vec<MovingBox>,
    options: SweepOptions,
    contacts: Vec<Contact>,
    /// How far the boxes that it stands on have carried it.
    carried: DVec2,
}

/// Keeps the first of a body's impacts.
struct Cast {
    body: Body,
    position: DVec2,
    motion: DVec2,
    options: SweepOptions,
    /// Whether all else is passed, as a steep slope at whose foot the body stands must be.
    is_for_ground: bool,
    first: Option<(f64, Contact)>,
}

impl Cast {
    fn test(&mut self, wall: [DVec2; 2], is_one_way: bool, moving_box: Option<usize>) {
        let Some(Impact { time, normal, is_sunk }) = self.body.cast(self.motion, wall) else { return };
        let is_steep = -normal.y < self.options.least_up;
        let is_passed =
            (is_one_way && (self.options.drops || is_sunk || is_steep)) || (self.is_for_ground && is_steep);
        if !is_passed && time < self.first.map_or(1.0, |(first, _)| first) {
            let (time, along) = (time.max(0.0), wall[1] - wall[0]);
            let nearest = self.motion * time + self.body.furthest(-normal);
            let touched =
                wall[0] + along * ((nearest - wall[0]).dot(along) / along.length_squared()).clamp(0.0, 1.0);
            let (normal, point) = ((normal + 0.0).into(), point(self.position + touched));
            self.first = Some((time, Contact { normal, point, moving_box, is_one_way }));
        }
    }

    fn test_box(&mut self, index: usize, it: &MovingBox) {
        it.walls(self.position).into_iter().for_each(|wall| self.test(wall, it.is_one_way, Some(index)));
    }
}

impl Mover<'_> {
    fn start_cast(&self, motion: DVec2) -> Cast {
        Cast {
            body: self.body,
            position: self.position,
            motion,
            options: self.options,
            is_for_ground: false,
            first: None,
        }
    }

    /// The share of the cast's motion that is free, and what ends it.
    fn cast(&mut self, mut cast: Cast, skipped_box: Option<usize>) -> Option<(f64, Contact)> {
        let (motion, reach) = (cast.motion, self.body.half + 4.0 * SKIN);
        let corners =
            [motion.min(DVec2::ZERO) - reach, motion.max(DVec2::ZERO) + reach].map(|it| self.position + it);
        self.colliders.near(corners, self.position, |wall, is_one_way| cast.test(wall, is_one_way, None));
        for (index, it) in self.boxes.iter().enumerate().filter(|&(index, _)| Some(index) != skipped_box) {
            cast.test_box(index, it);
        }
        cast.first
    }

    fn is_ground(&self, contact: &Contact) -> bool {
        -contact.normal[1] >= self.options.least_up
    }

    fn ground(&mut self) -> Option<Contact> {
        let cast = Cast { is_for_ground: true, ..self.start_cast(DVec2::Y * GROUND_REACH) };
        self.cast(cast, None).map(|(_, contact)| contact)
    }

    /// Puts a body down on the ground, if that has fallen away no more steeply than a slope may over this distance in x.
    fn snap_to_ground(&mut self, walked: f64) {
        let steepest = self.options.least_up.acos().tan();
        let reach = (walked * steepest).min(self.colliders.size.y as f64) + GROUND_REACH;
        if let Some((time, _)) =
            self.cast(self.start_cast(DVec2::Y * reach), None).filter(|(_, it)| self.is_ground(it))
        {
            self.position.y += reach * time;
        }
    }

    fn slide(&mut self, motion: DVec2, skipped_box: Option<usize>) -> Result<(), Error> {
        let (mut left, mut last_normal, mut slides) = (motion, DVec2::ZERO, 0);
        // A long motion goes a chunk at a time, so that only the walls along it are tested.
        let longest = self.colliders.size.min_element() as f64;
        for _ in steps() {
            if left == DVec2::ZERO || slides == MAX_SLIDES {
                return Ok(());
            }
            let step = left.clamp_length_max(longest);
            let met = self.cast(self.start_cast(step), skipped_box);
            let free = step * met.map_or(1.0, |(time, _)| time);
            (self.position, left) = (self.position + free, left - free);
            let Some((_, contact)) = met else { continue };
            let (normal, grips) =
                (DVec2::from(contact.normal), self.options.grips && self.is_ground(&contact));
            left = if grips {
                normal.perp() * left.x / -normal.y
            } else {
                normal.perp() * left.dot(normal.perp())
            };
            let is_cornered = free.length() < SKIN && left.dot(last_normal) < -1e-9 * left.length();
            let is_climbing = self.options.grips && motion.y >= 0.0 && left.y < 0.0;
            if is_cornered || (!grips && (is_climbing || left.dot(motion) <= 0.0)) {
                left = DVec2::ZERO;
            }
            (last_normal, slides) = (normal, slides + 1);
            self.contacts.push(contact);
        }
        Err(too_far())
    }

    /// Moves a box, with the body if it is carried or pushed. Says whether the body is crushed.
    fn move_box(&mut self, index: usize) -> Result<bool, Error> {
        let it = self.boxes[index];
        let [standing, pushed] = [DVec2::Y * GROUND_REACH, -it.motion].map(|motion| {
            let mut cast = self.start_cast(motion);
            cast.test_box(index, &it);
            cast.first
        });
        let carries = standing.is_some_and(|(_, contact)| self.is_ground(&contact));
        let push = match pushed {
            // A body on the seam of two boxes goes with them once.
            _ if carries => it.motion - self.carried,
            Some((time, contact)) => {
                self.contacts.push(contact);
                it.motion.project_onto_normalized(contact.normal.into()) * (1.0 - time)
            }
            None => DVec2::ZERO,
        };
        self.boxes[index].corners = it.corners.map(|corner| corner + it.motion);
        let (start, wanted) = (self.position, self.position + push);
        self.slide(push, Some(index))?;
        if carries {
            self.carried += self.position - start;
        }
        let normal = pushed.map_or(DVec2::ZERO, |(_, contact)| contact.normal.into());
        Ok(!it.is_one_way && (wanted - self.position).dot(normal) > GROUND_REACH)
    }
}
