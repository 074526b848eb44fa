//! A colour of a corner set as a terrain. A corner tile is a whole display tile of the dual grid already.

use std::time::Duration;

use glam::{Vec2, Vec4};

use super::{WangColor, WangTile};
use crate::basics::color::{premultiplied, straight};
use crate::model::art::part_shape::PartShape;
use crate::model::art::terrain::{PartUsage, SinglePart, TerrainArt, part_shape};
use crate::model::art::{Art, check_amount};
use crate::{ColorSpace, Error, Image, Layout, TerrainOptions, Tile, Tileset, WangKind};

/// The indices in a tile's colours of its top left, top right, bottom left and bottom right corners.
const CORNERS: [usize; 4] = [7, 1, 5, 3];

/// The offsets of a diamond and of those around it, in cell sizes.
const AROUND: [[f32; 2]; 7] =
    [[0.0, 0.0], [-0.5, 0.5], [0.5, 0.5], [0.0, 1.0], [-0.5, -0.5], [0.5, -0.5], [0.0, -1.0]];

impl WangColor {
    /// The same colour in a later version of its tileset.
    pub(crate) fn in_tileset(&self, tileset: &Tileset) -> Self {
        Self { tileset: tileset.clone(), ..*self }
    }

    /// Makes this colour's terrain. That holds the tiles whose highest colour it is, since only junctions with it can
    /// need those.
    pub(crate) fn terrain(
        &self,
        name: &str,
        options: &TerrainOptions,
        art: &Art,
    ) -> Result<TerrainArt, Error> {
        let refusal = |why: &str| {
            Error::Invalid(format!(
                "colour \"{}\" of Wang set \"{}\" {why}",
                self.name(),
                self.wang_set_name()
            ))
        };
        let own = art.tileset_of(self.tileset.first_number()).filter(|own| own.is_same(&self.tileset));
        let own = own.ok_or_else(|| refusal("is of another map"))?;
        if self.kind() != WangKind::Corner {
            return Err(refusal(
                "cannot be a terrain, which needs a corner set: paint it in an autotiled layer",
            ));
        }
        if options.full_tile.is_some() || !options.variants.is_empty() || !options.frames.is_empty() {
            return Err(refusal(
                "takes its full tile, variants and frames from its set, and from nowhere else",
            ));
        }
        let shape = part_shape(art)?;
        let texture = repeating(
            &in_cell(art, shape, self.tile().ok_or_else(|| refusal("is on no tile"))?, true),
            shape,
        );
        let mut terrain = TerrainArt::new(name, &texture, &options.clone().layout(Layout::Plain), art)?;
        for tile in &self.set().tiles {
            let colors = CORNERS.map(|at| tile.colors[at]);
            if colors.iter().max() == Some(&self.number) {
                let still = vec![(tile.index, Duration::ZERO)];
                let frames = self.tileset.options().animations.get(&tile.index).unwrap_or(&still).iter();
                let image = |index| {
                    in_cell(art, shape, self.stored(&WangTile { index, ..*tile }), !colors.contains(&0))
                };
                let frames = frames.map(|&(index, duration)| (image(index), duration)).collect();
                let whole =
                    Some(self.stored(tile).0.get()).filter(|&word| shape.diamond && stays_near(art, word));
                terrain.push(SinglePart {
                    used: PartUsage::Junction(colors),
                    weight: tile.weight,
                    whole,
                    frames,
                });
                let parts = terrain.part_count();
                check_amount(parts, parts * u64::from(shape.size.element_product()))?;
            }
        }
        terrain.wang = Some(self.in_tileset(own));
        Ok(terrain)
    }
}

/// Whether a tile reaches at most a cell's size each way from the middle, which is all the overhang that a terrain
/// layer allows.
fn stays_near(art: &Art, word: u32) -> bool {
    let (pose, size) = (art.pose(word, art.geometry.size), art.geometry.size.as_vec2());
    ((pose.center - size * Vec2::new(0.5, -0.5)).abs() + pose.reach()).cmple(size).all()
}

/// What shows of `tile` in the box of its own cell. Isometric art may lie off its diamond, so if it is `solid`,
/// what it leaves clear there comes from copies of it in the cells around.
fn in_cell(art: &Art, shape: PartShape, tile: Tile, solid: bool) -> Image {
    let (pose, size) = (art.pose(tile.0.get(), shape.size), shape.size);
    let source = art.tileset_of(tile.number()).map(|tileset| tileset.pixels(tile.number()));
    let color = |from_foot: Vec2| {
        let (image, corner, tile_size) = source?;
        let upright = (pose.turn * Vec2::new(1.0, -1.0)).rotate(from_foot - pose.center);
        let at = ((upright / pose.half + 1.0) / 2.0 * tile_size.as_vec2()).floor();
        let is_inside = at.min_element() >= 0.0 && at.as_uvec2().cmplt(tile_size).all();
        is_inside.then(|| {
            premultiplied(image.pixel(corner.x + at.x as u32, corner.y + at.y as u32), ColorSpace::Gamma)
        })
    };
    Image::from_fn(size.x, size.y, |x, y| {
        let from_foot = Vec2::new(x as f32, y as f32 - size.y as f32) + 0.5;
        let copies = if solid && shape.diamond && shape.contains([x, y].into()) { AROUND.len() } else { 1 };
        let all =
            AROUND[..copies].iter().filter_map(|&step| color(from_foot - Vec2::from(step) * size.as_vec2()));
        straight(all.fold(Vec4::ZERO, |above, below| above + below * (1.0 - above.w)))
    })
}

/// A seamless texture of `tile`. Around a diamond it has the pixels that its neighbours would show.
fn repeating(tile: &Image, shape: PartShape) -> Image {
    Image::from_fn(shape.size.x, shape.size.y, |x, y| {
        let within = shape.within([x, y].into());
        let at = shape.pixel(within - within.floor());
        tile.pixel(at.x, at.y)
    })
}
