//! From a volume to quads: bit masks find the faces that show, and equal ones are merged greedily.
//!
//! The `binary-greedy-meshing` crate meshes cubes, and has one kind of transparency. A column is up to eight times
//! as high as it is wide, and needs its quads in groups by opacity, and skirts.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use crate::Opacity;
use crate::column::SIDE;
use crate::volume::{PADDED, Volume};

/// The way that a face looks. In this order, the three that a camera above sees make one or two ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Face {
    East,
    South,
    Top,
    West,
    North,
    Bottom,
}

impl Face {
    /// Every face, each at the index of its discriminant.
    pub const ALL: [Self; 6] = [Self::East, Self::South, Self::Top, Self::West, Self::North, Self::Bottom];

    /// The axis that it looks along.
    pub fn axis(self) -> usize {
        self as usize % 3
    }

    /// The step to the block that it touches.
    pub fn normal(self) -> [i64; 3] {
        std::array::from_fn(|axis| i64::from(axis == self.axis()) * if self < Self::West { 1 } else { -1 })
    }

    /// The axes of a quad's width and height.
    pub fn plane(self) -> [usize; 2] {
        [[1, 2], [0, 2], [0, 1]][self.axis()]
    }

    /// Its index in the slots of a [`BlockStyle`](crate::stack::BlockStyle).
    pub fn slot_index(self) -> usize {
        [1, 1, 0, 1, 1, 2][self as usize]
    }
}

/// A rectangle of equal faces, as `blocks.wgsl` reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// From the lowest bit: x (5), y (5), z (8), the width less 1 (5) and the height less 1 (8).
    shape: u32,
    /// From the lowest bit: the slot or animation (29) and the face (3).
    slot_and_face: u32,
}

impl Quad {
    fn new([x, y, z]: [usize; 3], [width, height]: [usize; 2], face: Face, slot: u32) -> Self {
        let shape = x | y << 5 | z << 10 | (width - 1) << 18 | (height - 1) << 23;
        Self { shape: shape as u32, slot_and_face: slot | (face as u32) << 29 }
    }

    /// The least of its blocks, in the column's samples.
    pub fn corner(self) -> [u32; 3] {
        [self.shape & 31, self.shape >> 5 & 31, self.shape >> 10 & 255]
    }

    /// Its width and height, along the axes of its face's [plane](Face::plane).
    pub fn size(self) -> [u32; 2] {
        [(self.shape >> 18 & 31) + 1, (self.shape >> 23) + 1]
    }

    /// The way that it looks.
    pub fn face(self) -> Face {
        Face::ALL[(self.slot_and_face >> 29) as usize]
    }

    /// The slot or animation that it repeats.
    pub fn slot(self) -> u32 {
        self.slot_and_face & ((1 << 29) - 1)
    }

    /// The same rectangle with another slot or animation.
    #[must_use]
    pub fn with_slot(self, slot: u32) -> Self {
        Self { slot_and_face: (self.slot_and_face ^ self.slot()) | slot, ..self }
    }
}

/// Quads that are drawn alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    /// The faces that show.
    Faces(Opacity),
    /// The opaque faces on the column's border that a neighbour of the same level hides. Beside one of another
    /// level they are drawn, which closes the column, so that no crack can open.
    Skirts,
}

impl Group {
    fn index(self, face: Face) -> usize {
        6 * match self {
            Self::Faces(opacity) => opacity as usize,
            Self::Skirts => 3,
        } + face as usize
    }
}

/// The range of a mesh's quads for each group and face.
#[derive(Clone, Debug)]
pub struct Contents {
    /// The start of each group's quads for each face, and then the end.
    starts: [u32; 25],
    pub(crate) height: usize,
}

impl Contents {
    /// The range of the mesh's quads for a group and a face.
    pub fn range(&self, group: Group, face: Face) -> Range<u32> {
        self.starts[group.index(face)]..self.starts[group.index(face) + 1]
    }

    pub(crate) fn quad_count(&self) -> usize {
        self.starts[24] as usize
    }
}

/// A column's quads.
pub struct Mesh {
    /// In each range, translucent ones run from back to front, and the rest from front to back.
    pub quads: Vec<Quad>,
    /// Where each group lies.
    pub contents: Contents,
}

impl Mesh {
    /// Meshes a volume. A face shows unless it touches an opaque block or one of its own kind.
    pub fn new(volume: &Volume) -> Self {
        let mut mesher = Mesher::new(volume);
        Face::ALL.into_iter().for_each(|face| mesher.add(face));
        let (mut quads, mut starts) = (Vec::new(), [0; 25]);
        for (index, mut group) in mesher.groups.into_iter().enumerate() {
            // They were made along the rising axis, which is from the back for the faces that look that way.
            let is_from_back = Face::ALL[index % 6] < Face::West;
            if is_from_back != (index / 6 == Opacity::Translucent as usize) {
                group.reverse();
            }
            quads.append(&mut group);
            starts[index + 1] = quads.len() as u32;
        }
        Self { quads, contents: Contents { starts, height: volume.height() } }
    }
}

struct Mesher<'a> {
    volume: &'a Volume,
    /// For each padded row, a bit for each block, and a bit for each opaque one.
    rows: Vec<[u64; 2]>,
    groups: [Vec<Quad>; 24],
}

impl<'a> Mesher<'a> {
    fn new(volume: &'a Volume) -> Self {
        let masks = |row: &[u32]| {
            row.iter().rev().fold([0, 0], |[filled, opaque], &kind| {
                let is_opaque = kind != 0 && volume.styles[kind as usize].opacity == Opacity::Opaque;
                [filled << 1 | u64::from(kind != 0), opaque << 1 | u64::from(is_opaque)]
            })
        };
        Self { volume, rows: volume.kinds.chunks(PADDED).map(masks).collect(), groups: Default::default() }
    }

    fn add(&mut self, face: Face) {
        let extent = [SIDE, SIDE, self.volume.height()];
        if extent[2] == 0 {
            return;
        }
        let (axis, [across, up]) = (face.axis(), face.plane());
        let border = if face < Face::West { SIDE - 1 } else { 0 };
        let (mut planes, mut skirts) = (vec![0u32; extent[axis] * extent[up]], vec![0u32; extent[up]]);
        for (y, z) in (0..extent[2]).flat_map(|z| (0..SIDE).map(move |y| (y, z))) {
            let [shown, covered] = self.faces_of_row(face, y, z);
            for block in bits(shown).map(|x| [x, y, z]) {
                planes[block[axis] * extent[up] + block[up]] |= 1 << block[across];
            }
            match axis {
                0 => skirts[z] |= (covered >> border & 1) << y,
                1 if y == border => skirts[z] = covered,
                _ => {}
            }
        }
        for (depth, plane) in planes.chunks_mut(extent[up]).enumerate() {
            self.merge(face, depth, plane, Group::Faces);
        }
        self.merge(face, border, &mut skirts, |_| Group::Skirts);
    }

    /// Bits along x: the faces that show, and the opaque ones that do not.
    fn faces_of_row(&self, face: Face, y: usize, z: usize) -> [u32; 2] {
        let [dx, dy, dz] = face.normal().map(|step| step as isize);
        let row = (z + 1) * PADDED + y + 1;
        let beside = row.wrapping_add_signed(dz * PADDED as isize + dy);
        let [filled, opaque] = self.rows[row].map(|mask| (mask >> 1) as u32);
        let [touched, hidden] = self.rows[beside].map(|mask| (mask >> (1 + dx)) as u32);
        let mut shown = filled & !hidden;
        for x in bits(shown & touched & !opaque) {
            let kinds = &self.volume.kinds;
            if kinds[row * PADDED + x + 1] == kinds[beside * PADDED + x + (1 + dx) as usize] {
                shown &= !(1 << x);
            }
        }
        [shown, opaque & hidden]
    }

    /// Covers the bits of `plane` with rectangles, each as wide as it can be and then as high.
    fn merge(&mut self, face: Face, depth: usize, plane: &mut [u32], group: impl Fn(Opacity) -> Group) {
        let block = |across: usize, up: usize| match face.axis() {
            0 => [depth, across, up],
            1 => [across, depth, up],
            _ => [across, up, depth],
        };
        let volume = self.volume;
        let style_at = |across, up| {
            let [x, y, z] = block(across, up);
            let style = &volume.styles[volume.kinds[((z + 1) * PADDED + y + 1) * PADDED + x + 1] as usize];
            (style.slots[face.slot_index()], style.opacity)
        };
        for up in 0..plane.len() {
            while plane[up] != 0 {
                let first = plane[up].trailing_zeros() as usize;
                let (style, run) = (style_at(first, up), (plane[up] >> first).trailing_ones() as usize);
                let width = (first..first + run).take_while(|&across| style_at(across, up) == style).count();
                let mask = u32::MAX >> (SIDE - width) << first;
                let matches = |&row: &usize| {
                    plane[row] & mask == mask
                        && (first..first + width).all(|across| style_at(across, row) == style)
                };
                let height = 1 + (up + 1..plane.len()).take_while(matches).count();
                plane[up..up + height].iter_mut().for_each(|row| *row &= !mask);
                let quad = Quad::new(block(first, up), [width, height], face, style.0);
                self.groups[group(style.1).index(face)].push(quad);
            }
        }
    }
}

/// The positions of the bits that are set.
fn bits(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let position = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(position)
    })
}
