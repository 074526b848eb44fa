//! What shows at a point of the screen.

use std::time::Duration;

use glam::{DAffine2, DVec2};

use super::{ADDITIVE, Clock, ImageTable, Quad, QuadFrame, QuadSampler, SpritePlan};
use crate::basics::area::Area;
use crate::display::layout::lay_out;
use crate::display::quad::Owner;
use crate::model::art::animation::nanoseconds;
use crate::{Camera, Cell, ColorSpace, Layer, LayerId, Map, ScreenPoint, Sprites};

/// A thing that [`Map::pick`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pick {
    /// The cell of a layer that a tile or terrain belongs to. For a tall tile that is not the one under the point.
    Cell(LayerId, Cell),
    /// A layer, and an index into its [sprites](Sprites::layer).
    Sprite(LayerId, usize),
    /// A layer, and an index into its [objects](Layer::objects).
    Object(LayerId, usize),
}

impl Map {
    /// The topmost tile, terrain, object or sprite whose own pixel at `point` is at least half opaque, with
    /// animations at `time`. Colour and image layers let the point through, and so do layers that do not show.
    pub fn pick(
        &self,
        sprites: &Sprites,
        camera: &Camera,
        point: ScreenPoint,
        time: Duration,
    ) -> Option<Pick> {
        camera.check().ok().filter(|()| point.x.is_finite() && point.y.is_finite())?;
        let at = camera.screen_to_map(point).vector();
        let is_clipped = self
            .clip()
            .is_some_and(|[least, most]| !(at.cmpge(least.vector()) & at.cmplt(most.vector())).all());
        self.layers().iter().rev().find_map(|layer| {
            match (
                pick_tile(self, layer, camera, point, time).filter(|_| !is_clipped),
                pick_sprite(sprites, layer, camera, point, time),
            ) {
                (Some((tile_base, tile)), Some((base, _))) if layer.y_sorted() && tile_base > base => {
                    Some(tile)
                }
                (tile, sprite) => sprite.or(tile).map(|(_, pick)| pick),
            }
        })
    }
}

/// The topmost tile, terrain or object of a layer at `point`, with its base in map pixels.
fn pick_tile(
    map: &Map,
    layer: &Layer,
    camera: &Camera,
    point: ScreenPoint,
    time: Duration,
) -> Option<(f64, Pick)> {
    layer.shown_tint(ColorSpace::Gamma).filter(|_| layer.image().is_none())?;
    let point = Some(camera.screen_to_layer(point, layer)).filter(|point| point.is_finite())?;
    let placed = lay_out(layer, &layer.content.planes, &map.art, Area::around([point]).grown(1, 1));
    let hit = placed.iter().rfind(|placed| {
        is_hit(&placed.quad(point), map.art.image_table(), DVec2::ZERO, &Clock::of(map, time))
    })?;
    let pick = match hit.owner {
        Owner::Cell(cell) => Pick::Cell(layer.id(), cell),
        Owner::Object(key) => Pick::Object(layer.id(), layer.content.objects.position(key)),
        Owner::Junction => Pick::Cell(layer.id(), nearest_terrain(layer, point)?),
        Owner::Image => return None,
    };
    Some((hit.base + layer.shift().y, pick))
}

/// Of the four cells around a point, the nearest that is not empty. Terrain may spill over its cell's edge.
fn nearest_terrain(layer: &Layer, point: DVec2) -> Option<Cell> {
    let at = layer.geometry.pixel_from_node().inverse().transform_point2(point);
    let first = at.floor().as_i64vec2();
    let corners = Area::new(first.x, first.y, 2, 2).intersection(layer.cells).points();
    let distance = |&(x, y): &(i64, i64)| at.distance(DVec2::new(x as f64, y as f64));
    let filled = corners.filter(|&(x, y)| layer.content.planes.words.get(x, y) != 0);
    filled.min_by(|a, b| distance(a).total_cmp(&distance(b))).map(|(x, y)| Cell::new(x as i32, y as i32))
}

fn pick_sprite(
    sprites: &Sprites,
    layer: &Layer,
    camera: &Camera,
    point: ScreenPoint,
    time: Duration,
) -> Option<(f64, Pick)> {
    let point = DVec2::new(point.x, point.y);
    let plan = SpritePlan::new(sprites, layer, camera, Area::around([point]), None)?;
    let at = plan.frame.from_screen.transform_point2(point);
    let hits = plan.sprites.iter().enumerate().filter(|(_, sprite)| {
        plan.quad(sprite, nanoseconds(time))
            .is_some_and(|quad| is_hit(&quad, plan.image_table(), at, &Clock::default()))
    });
    let based = hits.map(|(index, sprite)| (plan.base(plan.key(sprite)), Pick::Sprite(layer.id(), index)));
    based.reduce(|top, next| if plan.sorted && top.0 > next.0 { top } else { next })
}

fn is_hit(quad: &Quad, image_table: &ImageTable, at: DVec2, clock: &Clock) -> bool {
    // A pixel so small that it shows one texel.
    const PIXEL: f64 = 1.0 / 4096.0;
    let DAffine2 { matrix2, .. } = DAffine2::from_scale(DVec2::splat(PIXEL));
    let frame = QuadFrame::new(matrix2, at);
    let image = image_table.image_at(quad.image & !ADDITIVE, clock, ColorSpace::Gamma);
    quad.tint[3] > 0 && image.is_some_and(|image| QuadSampler::new(quad, &image, &frame).color(0, 0).w >= 0.5)
}
