//! How a terrain is drawn.

use std::time::Duration;

use glam::{IVec2, UVec2};

use super::FULL;
use crate::model::art::random::check_weight;
use crate::{Edge, Error, Image, Layout};

/// How a terrain is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainOptions {
    pub(crate) layout: Layout,
    pub(crate) priority: Option<i32>,
    pub(crate) shadow: Option<(IVec2, f32)>,
    pub(crate) full_tile: Option<Image>,
    pub(crate) edge: Edge,
    /// Each variant's mask if it replaces only one part, its image and its weight.
    pub(crate) variants: Vec<(Option<u8>, Image, f32)>,
    pub(crate) frames: Vec<(Image, Duration)>,
}

impl TerrainOptions {
    /// How the image is arranged.
    #[must_use]
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self
    }

    /// Where terrains meet, a higher priority lies on top, and on a tie the one added later. The default is the
    /// terrain's position in the order added, from 1.
    #[must_use]
    pub fn priority(mut self, priority: i32) -> Self {
        self.priority = Some(priority);
        self
    }

    /// Casts the terrain's outline in black on what lies under it, moved by `offset` pixels, with an opacity
    /// from 0 to 1.
    #[must_use]
    pub fn shadow(mut self, offset: [i32; 2], opacity: f32) -> Self {
        self.shadow = Some((offset.into(), opacity));
        self
    }

    /// Draws `tile` where the terrain fills all four corners, in place of its image's own. Frames and variants
    /// keep theirs.
    #[must_use]
    pub fn full_tile(mut self, tile: &Image) -> Self {
        self.full_tile = Some(tile.clone());
        self
    }

    /// How the transitions of a [plain](Layout::Plain) terrain are generated.
    #[must_use]
    pub fn edge(mut self, edge: Edge) -> Self {
        self.edge = edge;
        self
    }

    /// Adds another image of the same size and layout. Each display tile picks one by its position alone, in proportion
    /// to the weights. The terrain's own image weighs 1.
    #[must_use]
    pub fn variant(mut self, image: &Image, weight: f32) -> Self {
        self.variants.push((None, image.clone(), weight));
        self
    }

    /// Adds a [variant](Self::variant) of one part. `mask` sums the corners that `tile` fills: top left 1, top
    /// right 2, bottom left 4 and bottom right 8.
    #[must_use]
    pub fn part_variant(mut self, mask: u8, tile: &Image, weight: f32) -> Self {
        self.variants.push((Some(mask), tile.clone(), weight));
        self
    }

    /// Draws a loop of `frames` in place of the terrain's image: each another of the same size and layout, and how
    /// long it shows. Variants stay still.
    #[must_use]
    pub fn animation(mut self, frames: impl IntoIterator<Item = (Image, Duration)>) -> Self {
        self.frames = frames.into_iter().collect();
        self
    }

    pub(super) fn check(&self, image: &Image, tile_size: UVec2) -> Result<(), Error> {
        let check_size = |what: &str, image: &Image, [x, y]: [u32; 2]| match image.size() {
            size if size == [x, y] => Ok(()),
            [width, height] => {
                Err(Error::Invalid(format!("{what} must be {x}x{y} pixels, not {width}x{height}")))
            }
        };
        if let Some((_, opacity)) = self.shadow.filter(|(_, opacity)| !(0.0..=1.0).contains(opacity)) {
            return Err(Error::Invalid(format!("a shadow's opacity is from 0 to 1, not {opacity}")));
        }
        self.full_tile.iter().try_for_each(|tile| check_size("the full tile", tile, tile_size.into()))?;
        self.frames.iter().try_for_each(|(frame, _)| check_size("a frame", frame, image.size()))?;
        for (mask, variant, weight) in &self.variants {
            check_weight(*weight)?;
            match mask.map(u32::from) {
                None => check_size("a variant", variant, image.size())?,
                Some(1..=FULL) => check_size("a variant of one part", variant, tile_size.into())?,
                Some(mask) => {
                    return Err(Error::Invalid(format!("a part's mask is from 1 to 15, not {mask}")));
                }
            }
        }
        self.edge.check()
    }
}
