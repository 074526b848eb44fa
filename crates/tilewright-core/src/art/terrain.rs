//! A terrain's art, and how it becomes a part for each mask of corners.
//!
//! In a mask the top left corner is 1, top right 2, bottom left 4 and bottom right 8.

use glam::{IVec2, UVec2};

use super::Art;
use super::canvas::Canvas;
use super::part_shape::PartShape;
use super::plain::rounded;
use super::sheet::Sheet;
use crate::{ColorSpace, Error, GridKind, Image};

/// The mask of all four corners, and so also the number of parts.
pub(crate) const FULL: u32 = 15;
/// For each mask, its tile in a standard sheet.
const STANDARD_TILES: [u32; 16] = [12, 15, 8, 9, 0, 11, 14, 7, 13, 4, 1, 10, 3, 2, 5, 6];

/// How a terrain's image is arranged. On an isometric grid a sheet's tiles are diamonds, whose top corner counts as
/// the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Layout {
    /// The 4x4 sheet that most dual-grid art uses.
    #[default]
    Standard,
    /// 16 tiles, each numbered by the corners that it fills: top left 1, top right 2, bottom left 4 and
    /// bottom right 8.
    Binary,
    /// One seamless texture, a tile or larger. Its rounded transitions are generated.
    Plain,
}

impl Layout {
    /// The tile that a sheet has for no corners. In an opaque sheet of two terrains this is the one
    /// underneath, to use as a [`Plain`](Self::Plain) texture or a [full tile](TerrainOptions::full_tile).
    ///
    /// # Errors
    /// If `sheet` does not fit this layout, or the layout is not one of a sheet.
    pub fn under_tile(self, sheet: &Image, cell_size: [u32; 2]) -> Result<Image, Error> {
        let size = UVec2::from(cell_size).max(UVec2::ONE);
        let Some(index) = self.tile_for(0) else {
            return Err(Error::Invalid("a plain texture holds one terrain, so none lies under it".into()));
        };
        let corner = self.cut(sheet, size)?.corner(index);
        Ok(Image::from_fn(size.x, size.y, |x, y| sheet.pixel(corner.x + x, corner.y + y)))
    }

    fn tile_for(self, mask: u32) -> Option<u32> {
        match self {
            Self::Standard => Some(STANDARD_TILES[mask as usize]),
            Self::Binary => Some(mask),
            Self::Plain => None,
        }
    }

    fn cut(self, image: &Image, tile_size: UVec2) -> Result<Sheet, Error> {
        let sheet = Sheet::new(image, tile_size, 0, 0)?;
        if self == Self::Plain || sheet.tile_count() == 16 || (sheet.grid.x == 4 && sheet.grid.y > 4) {
            return Ok(sheet);
        }
        let ([width, height], UVec2 { x, y }) = (image.size(), tile_size);
        Err(Error::Invalid(format!(
            "a terrain sheet has 4x4 tiles, but at {x}x{y} pixels to a tile this {width}x{height} image has \
             {}x{}: check the tile size, or use the plain layout for a single texture",
            sheet.grid.x, sheet.grid.y
        )))
    }
}

/// How a terrain is drawn.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainOptions {
    pub(crate) layout: Layout,
    pub(crate) priority: Option<i32>,
    pub(crate) shadow: Option<(IVec2, f32)>,
    pub(crate) full_tile: Option<Image>,
}

impl TerrainOptions {
    /// How the image is arranged.
    #[must_use]
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self
    }

    /// Where terrains meet, a higher priority lies on top, and on a tie the one added later. The default is
    /// the terrain's place in the order added, from 1.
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

    /// Draws `tile` where the terrain fills all four corners, in place of its image's own.
    #[must_use]
    pub fn full_tile(mut self, tile: &Image) -> Self {
        self.full_tile = Some(tile.clone());
        self
    }
}

pub(crate) struct TerrainArt {
    pub name: String,
    pub priority: i32,
    /// After how many tiles across and down its parts repeat.
    pub period: UVec2,
    pub shape: PartShape,
    sheet: Sheet,
    pub options: TerrainOptions,
}

impl TerrainArt {
    pub(super) fn new(name: &str, image: &Image, options: &TerrainOptions, art: &Art) -> Result<Self, Error> {
        let (kind, size @ UVec2 { x, y }) = (art.geometry.kind, art.geometry.size);
        if !matches!(kind, GridKind::Orthogonal | GridKind::Isometric) {
            return Err(Error::Invalid(format!(
                "terrain needs an orthogonal or isometric grid, not {kind:?}"
            )));
        }
        if x % 2 == 1 || y % 2 == 1 {
            return Err(Error::Invalid(format!(
                "terrain is drawn half a cell off the grid, so the tile size must be even, not {x}x{y}"
            )));
        }
        if let Some((_, opacity)) = options.shadow.filter(|(_, opacity)| !(0.0..=1.0).contains(opacity)) {
            return Err(Error::Invalid(format!("a shadow's opacity is from 0 to 1, not {opacity}")));
        }
        if let Some([width, height]) =
            options.full_tile.as_ref().map(Image::size).filter(|&size| size != [x, y])
        {
            return Err(Error::Invalid(format!(
                "the full tile must be {x}x{y} pixels, not {width}x{height}"
            )));
        }
        let sheet = options.layout.cut(image, size)?;
        let shape = PartShape { size, diamond: kind == GridKind::Isometric };
        let period = match options.layout {
            Layout::Plain => shape.period(image.size().into()),
            _ => UVec2::ONE,
        };
        let priority = options.priority.unwrap_or(art.terrains.len() as i32 + 1);
        Ok(Self { name: name.into(), priority, period, shape, sheet, options: options.clone() })
    }

    pub fn image(&self) -> &Image {
        &self.sheet.image
    }

    pub(super) fn part_count(&self) -> u64 {
        u64::from(FULL) * self.period.as_u64vec2().element_product()
    }

    /// Parts are numbered by their place in the period, in reading order, and then by mask from 1.
    pub(super) fn part(&self, number: u32, space: ColorSpace) -> Canvas {
        let size = self.shape.size;
        let (place, mask) = (number / FULL, number % FULL + 1);
        let part = match (&self.options.full_tile, self.options.layout.tile_for(mask)) {
            (Some(tile), _) if mask == FULL => Canvas::cut(tile, UVec2::ZERO, size, space),
            (_, Some(index)) => self.sheet.tile(index, space),
            (_, None) => {
                let corner = self.shape.corner(UVec2::new(place % self.period.x, place / self.period.x));
                let corner = corner.rem_euclid(UVec2::from(self.image().size()).as_ivec2()).as_uvec2();
                rounded(&Canvas::cut(&self.sheet.image, corner, size, space), self.shape, mask)
            }
        };
        match self.options.shadow {
            Some((offset, opacity)) => part.over_shadow(self.shape, offset, opacity),
            None => part,
        }
    }
}
