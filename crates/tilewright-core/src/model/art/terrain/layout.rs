//! The arrangements of terrain art, and reading a part from each.

use glam::{UVec2, Vec2, Vec2Swizzles, Vec4};

use super::FULL;
use crate::model::art::float_image::FloatImage;
use crate::model::art::part_shape::PartShape;
use crate::model::art::sheet::Sheet;
use crate::{ColorSpace, Error, Image};

/// For each mask, its tile in a standard sheet.
const STANDARD_TILES: [u32; 16] = [12, 15, 8, 9, 0, 11, 14, 7, 13, 4, 1, 10, 3, 2, 5, 6];
/// The masks assumed for a minimal sheet when its alpha does not reveal them: corner, side, diagonal, inner corner and
/// full.
const MINIMAL_MASKS: [u32; 5] = [1, 3, 9, 7, 15];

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
    /// One seamless texture, a tile or larger. Its transitions are generated in the style of an
    /// [`Edge`](crate::Edge).
    Plain,
    /// The five distinct shapes, and perhaps a blank tile, in any order. The rest are mirrored and turned from them.
    Minimal,
    /// One autotile of an RPG Maker A2 sheet: two tiles wide and three high.
    RpgMaker,
}

/// The name that a manifest has for it.
impl std::fmt::Display for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Standard => "standard",
            Self::Binary => "binary",
            Self::Plain => "plain",
            Self::Minimal => "minimal",
            Self::RpgMaker => "rpgmaker",
        })
    }
}

impl Layout {
    /// The tile that a sheet has for no corners. In an opaque sheet of two terrains this is the one
    /// underneath, to use as a [`Plain`](Self::Plain) texture or a [full tile](crate::TerrainOptions::full_tile).
    ///
    /// # Errors
    /// If `sheet` does not fit this layout, or the layout is neither standard nor binary.
    pub fn under_tile(self, sheet: &Image, cell_size: [u32; 2]) -> Result<Image, Error> {
        let size = UVec2::from(cell_size).max(UVec2::ONE);
        let Some(index) = self.tile_for(0) else {
            return Err(Error::Invalid(format!("the {self} layout has no tile for a terrain under it")));
        };
        sheet.part(self.cut(sheet, size)?.corner(index).into(), size.into())
    }

    /// The index of a mask's tile, in the layouts that have a tile for every mask.
    pub(super) fn tile_for(self, mask: u32) -> Option<u32> {
        match self {
            Self::Standard => Some(STANDARD_TILES[mask as usize]),
            Self::Binary => Some(mask),
            Self::Plain | Self::Minimal | Self::RpgMaker => None,
        }
    }

    pub(super) fn takes(self, grid: UVec2) -> bool {
        let count = grid.as_u64vec2().element_product();
        match self {
            Self::Standard | Self::Binary => count == 16 || (grid.x == 4 && grid.y > 4),
            Self::Plain => true,
            Self::Minimal => matches!(count, 5 | 6),
            Self::RpgMaker => grid == UVec2::new(2, 3),
        }
    }

    pub(super) fn cut(self, image: &Image, tile_size: UVec2) -> Result<Sheet, Error> {
        let sheet = Sheet::new(image, tile_size, 0, 0)?;
        if self.takes(sheet.grid) {
            return Ok(sheet);
        }
        let wanted = match self {
            Self::Minimal => "5 or 6",
            Self::RpgMaker => "2x3",
            _ => "4x4",
        };
        let advice = match [Self::RpgMaker, Self::Minimal, Self::Standard].iter().find(|it| it.takes(sheet.grid)) {
            Some(other) => format!("the {other} layout would fit"),
            None => "check the tile size, take a region of the image, or use the plain layout for a single texture"
                .into(),
        };
        let ([width, height], UVec2 { x, y }) = (image.size(), tile_size);
        Err(Error::Invalid(format!(
            "a {self} terrain sheet has {wanted} tiles, but at {x}x{y} pixels to a tile this {width}x{height} image \
             has {}x{}: {advice}",
            sheet.grid.x, sheet.grid.y
        )))
    }
}

/// One of the eight ways to mirror and turn a part. Those that keep rows as rows come first.
#[derive(Clone, Copy)]
struct Symmetry(u32);

impl Symmetry {
    /// The point of the original that shows at `within`. Both run from 0 to 1 along the grid's axes.
    fn source(self, within: Vec2) -> Vec2 {
        let mirrored = Vec2::select([self.0 & 1 != 0, self.0 & 2 != 0].into(), 1.0 - within, within);
        if self.0 & 4 != 0 { mirrored.yx() } else { mirrored }
    }

    fn mask(self, original: u32) -> u32 {
        let source =
            |corner: u32| self.source(corner_position(corner).as_vec2()).dot(Vec2::new(1.0, 2.0)) as u32;
        (0..4).map(|corner| (original >> source(corner) & 1) << corner).sum()
    }

    /// The first of the tiles with these `masks` that can be made into `mask`.
    fn find(masks: &[u32], mask: u32) -> Option<(u32, Self)> {
        (0..8).map(Self).find_map(|it| Some((masks.iter().position(|&own| it.mask(own) == mask)? as u32, it)))
    }
}

pub(super) fn corner_position(corner: u32) -> UVec2 {
    UVec2::new(corner & 1, corner >> 1)
}

/// The mask of each tile of a minimal sheet.
pub(super) fn minimal_masks(sheet: &Sheet, shape: PartShape) -> Vec<u32> {
    let mask = |index: u32| {
        let tile = sheet.tile(index, ColorSpace::Gamma);
        (0..4).map(|corner| u32::from(corner_color(&tile, shape, corner).w > 0.25) << corner).sum()
    };
    let masks: Vec<u32> = (0..sheet.tile_count() as u32).map(mask).collect();
    if MINIMAL_MASKS.iter().all(|&mask| Symmetry::find(&masks, mask).is_some()) {
        return masks;
    }
    MINIMAL_MASKS.into()
}

/// The mean colour of a tile near one of its corners, where no transition reaches.
pub(super) fn corner_color(tile: &FloatImage, shape: PartShape, corner: u32) -> Vec4 {
    let towards = corner_position(corner).as_vec2();
    let steps = [0.03, 0.1, 0.17];
    let points = steps.into_iter().flat_map(|x| steps.map(|y| (towards - Vec2::new(x, y)).abs()));
    points.map(|within| tile.at(shape.pixel(within))).sum::<Vec4>() / 9.0
}

pub(super) fn minimal_part(
    sheet: &Sheet,
    masks: &[u32],
    shape: PartShape,
    mask: u32,
    space: ColorSpace,
) -> FloatImage {
    let (index, symmetry) = Symmetry::find(masks, mask).unwrap_or((0, Symmetry(0)));
    let tile = sheet.tile(index, space);
    FloatImage::from_fn(shape.size, |at| match shape.contains(at) {
        true => tile.at(shape.pixel(symmetry.source(shape.within(at)))),
        false => Vec4::ZERO,
    })
}

/// RPG Maker builds a cell from four quarters, each chosen by the three other cells at its corner. A part is the
/// four quarters around one such corner.
pub(super) fn rpg_maker_part(sheet: &Sheet, mask: u32, space: ColorSpace) -> FloatImage {
    let half = sheet.tile_size / 2;
    let whole = FloatImage::cut(&sheet.image, UVec2::ZERO, half * UVec2::new(4, 6), space);
    FloatImage::from_fn(sheet.tile_size, |at| {
        let cell = at / half;
        let holds = |across: u32| mask >> ((cell.x + 2 * cell.y) ^ across) & 1 == 1;
        // The lower 2x2 tiles are an island, whose middle quarters join on all sides.
        let along = |cell: u32, joined: bool| if joined { 1 + cell } else { 3 * (1 - cell) };
        let quarter = match (holds(0), holds(1), holds(2)) {
            (false, ..) => return Vec4::ZERO,
            (true, true, true) if mask != FULL => UVec2::new(3 - cell.x, 1 - cell.y),
            (true, beside, upright) => UVec2::new(along(cell.x, beside), 2 + along(cell.y, upright)),
        };
        whole.at(quarter * half + at % half)
    })
}
