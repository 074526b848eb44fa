//! Cutting a list of quads into groups within which none overlap.
//!
//! Each tile blends with all that was drawn before it, its own layer included. Where a blend mode takes more than
//! one step, only tiles that do not overlap can take those steps together.

use std::ops::Range;

use glam::DAffine2;
use tilewright_core::area::Area;
use tilewright_core::plan::Quad;

/// Groups are kept small, since each new quad is tested against the whole group.
const LARGEST_GROUP: usize = 512;

/// Quads that follow each other in their list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Group {
    pub quads: Range<usize>,
    /// The box around them.
    pub pixels: Area,
}

pub fn disjoint_groups(quads: &[Quad]) -> Vec<Group> {
    let boxes: Vec<Area> = quads.iter().map(|quad| quad.pixels(&DAffine2::IDENTITY)).collect();
    let mut groups: Vec<Group> = Vec::new();
    for (at, &pixels) in boxes.iter().enumerate() {
        let is_clear = |other: &Area| other.intersection(pixels).is_empty();
        let has_room = |group: &&mut Group| {
            group.quads.len() < LARGEST_GROUP
                && (is_clear(&group.pixels) || boxes[group.quads.clone()].iter().all(is_clear))
        };
        match groups.last_mut().filter(has_room) {
            Some(group) => (group.quads.end, group.pixels) = (at + 1, group.pixels.union(pixels)),
            None => groups.push(Group { quads: at..at + 1, pixels }),
        }
    }
    groups
}

impl Group {
    /// The same group with its box in screen pixels, and a pixel to spare for rounding.
    pub fn on_screen(&self, to_screen: DAffine2) -> Self {
        let corners = self.pixels.corners().map(|corner| to_screen.transform_point2(corner));
        Self { quads: self.quads.clone(), pixels: Area::around(corners).grown(1, 1) }
    }
}
