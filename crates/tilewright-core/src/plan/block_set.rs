//! Sets of the square blocks that the texels of a fused run or a light map are cut into.

use crate::basics::area::Area;

pub(super) use crate::light::BLOCK_SHIFT;

/// The texels along a block's side.
pub const BLOCK_SIDE: u32 = 1 << BLOCK_SHIFT;

/// Some of the blocks in a box.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BlockSet {
    /// The numbers of the blocks in the box.
    blocks: Area,
    members: Vec<bool>,
}

impl BlockSet {
    /// Those of the numbered `blocks` for which `has` holds.
    pub fn from_fn(blocks: Area, mut has: impl FnMut(i64, i64) -> bool) -> Self {
        Self { blocks, members: blocks.points().map(|(x, y)| has(x, y)).collect() }
    }

    /// The blocks with any of `texels` that are outside `known`.
    pub fn outside(texels: Area, known: Area) -> Self {
        let is_known = |x, y| known.covers(Area::block(x, y, BLOCK_SHIFT).intersection(texels));
        Self::from_fn(texels.blocks(BLOCK_SHIFT), |x, y| !is_known(x, y))
    }

    /// Applies `rule` to each block and its like in `other`, which has the same box.
    #[must_use]
    pub fn combined(&self, other: &Self, rule: impl Fn(bool, bool) -> bool) -> Self {
        debug_assert_eq!(self.blocks, other.blocks);
        let members = self.members.iter().zip(&other.members).map(|(&ours, &theirs)| rule(ours, theirs));
        Self { blocks: self.blocks, members: members.collect() }
    }

    /// Spreads the blocks that are in it, or with `false` those that are not, to their eight neighbours.
    #[must_use]
    pub fn spread(&self, member: bool) -> Self {
        let reaches = |x, y| {
            let near = Area::new(x - 1, y - 1, 3, 3).intersection(self.blocks);
            near.points().any(|(x, y)| self.has(x, y) == member)
        };
        Self::from_fn(self.blocks, |x, y| reaches(x, y) == member)
    }

    #[inline]
    fn has(&self, x: i64, y: i64) -> bool {
        self.members[self.blocks.index(x, y)]
    }

    /// How many blocks it has.
    pub fn count(&self) -> usize {
        self.members.iter().filter(|&&member| member).count()
    }

    /// Whether any of `texels` is in one of its blocks.
    #[inline]
    pub fn touches(&self, texels: Area) -> bool {
        texels.blocks(BLOCK_SHIFT).intersection(self.blocks).points().any(|(x, y)| self.has(x, y))
    }

    /// Those of `texels` that are in its blocks, as a few areas that do not overlap.
    pub fn areas(&self, texels: Area) -> Vec<Area> {
        let blocks = texels.blocks(BLOCK_SHIFT).intersection(self.blocks);
        let (mut areas, mut above, mut here) = (Vec::<Area>::new(), Vec::<usize>::new(), Vec::new());
        for y in (blocks.y0..blocks.y1).filter(|_| !blocks.is_empty()) {
            let mut x0 = blocks.x0;
            for run in self.members[self.blocks.index(x0, y)..][..blocks.width()].chunk_by(bool::eq) {
                let area = Area::new(x0, y, run.len() as i64, 1);
                x0 = area.x1;
                if !run[0] {
                    continue;
                }
                let same_columns =
                    above.iter().find(|&&at| (areas[at].x0, areas[at].x1) == (area.x0, area.x1));
                here.push(same_columns.copied().unwrap_or(areas.len()));
                match same_columns {
                    Some(&at) => areas[at].y1 = area.y1,
                    None => areas.push(area),
                }
            }
            above = std::mem::take(&mut here);
        }
        areas.into_iter().map(|blocks| blocks.scaled(BLOCK_SHIFT).intersection(texels)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_have_each_texel_of_the_set_once() {
        let (mut rng, texels) = (fastrand::Rng::with_seed(1), Area::new(-70, -45, 200, 150));
        for fullness in [0, 30, 80, 100] {
            let set = BlockSet::from_fn(texels.blocks(BLOCK_SHIFT), |_, _| rng.u8(..100) < fullness);
            let areas = set.areas(texels);
            for (x, y) in texels.grown(2, 2).points() {
                let is_in = texels.contains(x, y) && set.touches(Area::new(x, y, 1, 1));
                assert_eq!(areas.iter().filter(|area| area.contains(x, y)).count(), usize::from(is_in));
            }
            assert!(fullness < 100 || areas == [texels]);
        }
    }
}
