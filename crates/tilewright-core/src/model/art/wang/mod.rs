//! Wang sets: tiles labelled with the colours along their edges and at their corners.

pub(crate) mod autotiles;
pub(crate) mod palette;
mod part;
mod terrain;

use std::num::NonZeroU32;

pub use self::part::WangPart;
use super::random::check_weight;
use crate::{Error, Flip, Tile, Tileset};

/// Whether a [`WangSet`] colours its tiles' corners, their edges or both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WangKind {
    /// The four corners. Its colours can also be [terrains](crate::Map::add_wang_terrain).
    Corner,
    /// The four edges, as for roads and fences. It is [autotiled](crate::LayerMut::set_autotiled).
    Edge,
    /// Both, as in the 47-tile blob. It is [autotiled](crate::LayerMut::set_autotiled).
    Mixed,
}

/// A tile of a set, laid down in one way.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the argument of that name in `WangSet::tile`")]
pub struct WangTile {
    pub index: u32,
    pub flip: Flip,
    pub colors: [u8; 8],
    pub weight: f32,
}

/// Tiles that join by colour, as in Tiled's terrain sets. It goes in
/// [`TilesetOptions::wang_set`](crate::TilesetOptions::wang_set).
#[derive(Clone, Debug, PartialEq)]
pub struct WangSet {
    pub(crate) name: String,
    pub(crate) kind: WangKind,
    pub(crate) colors: Vec<String>,
    pub(crate) tiles: Vec<WangTile>,
}

impl WangSet {
    /// A set with no tiles yet. Its colours, of which there may be 255, are numbered from 1.
    pub fn new(name: &str, kind: WangKind, colors: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            name: name.into(),
            kind,
            colors: colors.into_iter().map(Into::into).collect(),
            tiles: Vec::new(),
        }
    }

    /// 16 tiles of one colour, from the index `first` on, in rising order of the sides on which they join: top 1,
    /// right 2, bottom 4 and left 8.
    pub fn edges(name: &str, first: u32) -> Self {
        Self::in_order(name, WangKind::Edge, first, |joins| joins & 0b1010_1010 == 0)
    }

    /// The 47 tiles of a blob of one colour, from the index `first` on, in rising order of where they join: top 1,
    /// top right 2, right 4, and so on clockwise to top left 128. A corner joins only between two sides that do.
    pub fn blob(name: &str, first: u32) -> Self {
        Self::in_order(name, WangKind::Mixed, first, |joins| without_lone_corners(joins) == joins)
    }

    fn in_order(name: &str, kind: WangKind, first: u32, exists: impl Fn(u8) -> bool) -> Self {
        let all = (0..=u8::MAX).filter(|&joins| exists(joins)).zip(0..);
        all.fold(Self::new(name, kind, [name]), |set, (joins, nth)| {
            set.tile(first.saturating_add(nth), std::array::from_fn(|at| joins >> at & 1), 1.0)
        })
    }

    /// Adds the tile at `index`. `colors` go clockwise from its top edge, through corners and edges in turn, and 0 is
    /// none. Among tiles with equal colours, each cell picks one in proportion to the weights.
    #[must_use]
    pub fn tile(mut self, index: u32, colors: [u8; 8], weight: f32) -> Self {
        self.tiles.push(WangTile { index, flip: Flip::NONE, colors, weight });
        self
    }

    /// Lets the tiles added so far be laid down with each of `flips` too: always, or only for colours that no
    /// unflipped tile has.
    #[must_use]
    pub fn flips(mut self, flips: &[Flip], only_if_missing: bool) -> Self {
        let own: Vec<WangTile> = self.tiles.iter().copied().filter(|tile| tile.flip == Flip::NONE).collect();
        let drawn: rustc_hash::FxHashSet<[u8; 8]> = own.iter().map(|tile| tile.colors).collect();
        let flips = flips.iter().filter(|&&flip| flip != Flip::NONE);
        let flipped = flips.flat_map(|&flip| {
            own.iter().map(move |&tile| WangTile { flip, colors: flipped(tile.colors, flip), ..tile })
        });
        self.tiles.extend(flipped.filter(|tile| !(only_if_missing && drawn.contains(&tile.colors))));
        self
    }

    pub(super) fn check(&self, tileset: &Tileset) -> Result<(), Error> {
        let refusal = |why: String| Err(Error::Invalid(format!("Wang set \"{}\" {why}", self.name)));
        if self.colors.len() > u8::MAX.into() {
            return refusal(format!("has {} colours, and 255 is the most", self.colors.len()));
        }
        for &WangTile { index, colors, weight, flip } in &self.tiles {
            check_weight(weight)?;
            if tileset.tile(index).is_none() {
                let count = tileset.tile_count();
                return refusal(format!(
                    "uses the tile at index {index}, but the tileset has only {count} tiles"
                ));
            }
            if let Some(color) = colors.iter().find(|&&color| usize::from(color) > self.colors.len()) {
                return refusal(format!("has no colour {color}"));
            }
            if flip.contains(Flip::ROTATE_60) || flip.contains(Flip::ROTATE_120) {
                return refusal("cannot turn its tiles by sixths".into());
            }
        }
        Ok(())
    }
}

/// Clears each corner that is not between two joined edges. `joins` has a bit for each edge and corner.
fn without_lone_corners(joins: u8) -> u8 {
    joins & (0b0101_0101 | joins.rotate_left(1) & joins.rotate_right(1))
}

fn flipped(mut colors: [u8; 8], flip: Flip) -> [u8; 8] {
    // Mirroring maps position `at` to `sum - at`, modulo 8.
    for (mirror, sum) in [(Flip::DIAGONAL, 14), (Flip::HORIZONTAL, 8), (Flip::VERTICAL, 12)] {
        if flip.contains(mirror) {
            colors = std::array::from_fn(|at| colors[(sum - at) % 8]);
        }
    }
    colors
}

/// One colour of one of a tileset's Wang sets, from [`Tileset::wang_colors`].
#[derive(Clone, Debug)]
pub struct WangColor {
    pub(crate) tileset: Tileset,
    pub(crate) set: usize,
    number: u8,
}

impl WangColor {
    /// Its name.
    pub fn name(&self) -> &str {
        &self.set().colors[usize::from(self.number) - 1]
    }

    /// The name of its set.
    pub fn wang_set_name(&self) -> &str {
        &self.set().name
    }

    /// The kind of its set.
    pub fn kind(&self) -> WangKind {
        self.set().kind
    }

    /// The tile with the most of this colour, which paints it in an [autotiled](crate::LayerMut::set_autotiled)
    /// layer.
    pub fn tile(&self) -> Option<Tile> {
        let share = |tile: &&WangTile| tile.colors.iter().filter(|&&color| color == self.number).count();
        let tiles = self.set().tiles.iter().filter(|tile| share(tile) > 0 && tile.flip == Flip::NONE);
        let fullest =
            tiles.rev().max_by(|a, b| share(a).cmp(&share(b)).then(a.weight.total_cmp(&b.weight)))?;
        self.tileset.tile(fullest.index)
    }

    pub(crate) fn number(&self) -> u8 {
        self.number
    }

    /// A key that identifies its set within the map.
    pub(crate) fn set_key(&self) -> (u32, usize) {
        (self.tileset.first_number(), self.set)
    }

    fn set(&self) -> &WangSet {
        &self.tileset.options().wang_sets[self.set]
    }

    fn stored(&self, tile: &WangTile) -> Tile {
        self.tileset.tile(tile.index).unwrap_or(Tile(NonZeroU32::MIN)).with_flip(tile.flip)
    }
}

impl Tileset {
    /// The colours of all its Wang sets, in order.
    pub fn wang_colors(&self) -> impl Iterator<Item = WangColor> {
        self.options().wang_sets.iter().enumerate().flat_map(move |(set, it)| {
            (1..=it.colors.len() as u8).map(move |number| WangColor { tileset: self.clone(), set, number })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_turn_with_their_tile() {
        let colors = [1, 2, 3, 4, 5, 6, 7, 8];
        assert_eq!(flipped(colors, Flip::ROTATE_90), [7, 8, 1, 2, 3, 4, 5, 6]);
        assert_eq!(flipped(colors, Flip::ROTATE_180), [5, 6, 7, 8, 1, 2, 3, 4]);
        assert_eq!(flipped(colors, Flip::HORIZONTAL), [1, 8, 7, 6, 5, 4, 3, 2]);
        assert_eq!([WangSet::edges("", 0), WangSet::blob("", 0)].map(|set| set.tiles.len()), [16, 47]);
    }
}
