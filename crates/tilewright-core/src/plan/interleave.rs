//! Putting sprites among a sorted layer's tiles, without touching either list.

use std::ops::{Bound, Range, RangeBounds};

/// Quads that follow each other in one list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum QuadRun {
    /// A range of the layer's tiles.
    Tiles(Range<usize>),
    /// A range of the layer's sprites.
    Sprites(Range<usize>),
}

/// Merges two sorted lists of bases into runs, from back to front, as far as they lie in `band`. The tiles' bases count
/// from `tile_shift`. On a tie the sprite is in front.
pub fn interleave<'a>(
    tiles: &'a [f64],
    tile_shift: f64,
    sprites: &'a [f64],
    band: &impl RangeBounds<f64>,
) -> impl Iterator<Item = QuadRun> + 'a {
    let within = |bases: &[f64], shift: f64| {
        let start =
            bases.partition_point(|base| !(band.start_bound(), Bound::Unbounded).contains(&(base + shift)));
        let end =
            bases.partition_point(|base| (Bound::Unbounded, band.end_bound()).contains(&(base + shift)));
        start..end
    };
    let (mut tiles_left, mut sprites_left) = (within(tiles, tile_shift), within(sprites, 0.0));
    let take = |left: &mut Range<usize>, count: usize| {
        left.start += count;
        left.start - count..left.start
    };
    std::iter::from_fn(move || {
        let (tiles, sprites) = (tiles.get(tiles_left.clone())?, sprites.get(sprites_left.clone())?);
        let next_sprite = sprites.first().copied().unwrap_or(f64::INFINITY);
        let behind = tiles.partition_point(|base| base + tile_shift <= next_sprite);
        if behind > 0 {
            return Some(QuadRun::Tiles(take(&mut tiles_left, behind)));
        }
        let next_tile = tiles.first().map_or(f64::INFINITY, |base| base + tile_shift);
        let behind = sprites.partition_point(|&base| base < next_tile);
        (behind > 0).then(|| QuadRun::Sprites(take(&mut sprites_left, behind)))
    })
}

#[cfg(test)]
mod tests {
    use super::QuadRun::{Sprites, Tiles};
    use super::*;

    #[test]
    fn a_sprite_is_in_front_on_a_tie_and_bands_share_nothing() {
        let (tiles, sprites) = ([0.0, 16.0, 16.0, 32.0], [90.0, 116.0, 120.0, 140.0]);
        let stretches =
            |band: (Bound<f64>, Bound<f64>)| interleave(&tiles, 100.0, &sprites, &band).collect::<Vec<_>>();
        assert_eq!(
            stretches((Bound::Unbounded, Bound::Unbounded)),
            [Sprites(0..1), Tiles(0..3), Sprites(1..3), Tiles(3..4), Sprites(3..4)]
        );
        assert_eq!(
            stretches((Bound::Unbounded, Bound::Included(116.0))),
            [Sprites(0..1), Tiles(0..3), Sprites(1..2)]
        );
        assert_eq!(stretches((Bound::Excluded(116.0), Bound::Excluded(140.0))), [Sprites(2..3), Tiles(3..4)]);
        assert_eq!(stretches((Bound::Included(200.0), Bound::Excluded(0.0))), []);
    }
}
