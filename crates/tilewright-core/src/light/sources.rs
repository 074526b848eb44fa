//! The lights that a map's tiles and objects give by their properties.

use glam::{DVec2, Vec2};
use rustc_hash::FxHashMap;

use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::art::Art;
use crate::model::cells::CHUNK_SHIFT;
use crate::model::lighting::MAX_PROPERTY_RADIUS;
use crate::model::value::TILE_NUMBER;
use crate::{Camera, Layer, LayerKind, Light, Map, MapPoint, Object, Property};

/// In a view of more chunks of a layer than this, its tiles give no light.
const MAX_CHUNKS: u64 = 2048;
/// Objects are looked through for squares of `1 << OBJECT_SHIFT` pixels.
const OBJECT_SHIFT: u32 = 9;

#[derive(Default)]
pub(super) struct Sources {
    art: Stamp,
    /// By tile number, each measured from the middle of its image.
    tiles: FxHashMap<u32, Light>,
    /// By layer and area, the signature of what is there, and its lights in layer pixels.
    found: FxHashMap<(Stamp, Area), (u64, Vec<Light>)>,
}

impl Sources {
    /// At least the lights that reach `pixels`.
    pub fn lights_near(&mut self, map: &Map, camera: &Camera, pixels: Area) -> Vec<Light> {
        let (art, cell_side) = (&*map.art, f64::from(map.art.geometry.size.max_element()));
        if self.art != art.stamp {
            let lit = map.described_tiles().filter_map(|(tile, metadata)| {
                Some((tile.number(), Light::of_properties(metadata.properties(), cell_side)?))
            });
            *self = Self { art: art.stamp, tiles: lit.collect(), ..Self::default() };
        }
        let (Self { tiles, found, .. }, mut lights) = (self, Vec::new());
        let mut before = std::mem::take(found);
        for layer in
            map.layers().iter().filter(|layer| layer.visible() && camera.center_over(layer).is_finite())
        {
            let shift = layer.shift() + (camera.center().vector() - camera.center_with_parallax(layer));
            let mut add = |area: Area, signature: u64, find: &dyn Fn() -> Vec<Light>| {
                let known = before.remove(&(layer.identity, area)).filter(|known| known.0 == signature);
                let known = known.unwrap_or_else(|| (signature, find()));
                lights.extend(known.1.iter().map(|light| moved(light, shift)));
                found.insert((layer.identity, area), known);
            };
            let near = |reach: f64| {
                let [least, .., most] = pixels.corners().map(|corner| corner - shift);
                Area::around([least - reach, most + reach])
            };
            if layer.kind() == LayerKind::Objects {
                let (objects, area) = (
                    &layer.content.objects,
                    near(MAX_PROPERTY_RADIUS).blocks(OBJECT_SHIFT).scaled(OBJECT_SHIFT),
                );
                let light = |object| of_object(object, tiles, art, cell_side);
                add(area, objects.whole_signature(area), &|| objects.near(area).filter_map(light).collect());
            } else if layer.kind() == LayerKind::Tiles && !tiles.is_empty() {
                let reach =
                    tiles.values().map(|it| it.radius + it.position.vector().length()).fold(0.0, f64::max);
                let (planes, cells) =
                    (&layer.content.planes, layer.cells_showing_in(near(reach)).intersection(layer.cells));
                if cells.blocks(CHUNK_SHIFT).count() <= MAX_CHUNKS {
                    for chunk in
                        planes.words.chunks_in(cells).into_iter().map(|(x, y)| Area::block(x, y, CHUNK_SHIFT))
                    {
                        add(chunk, planes.signature(chunk), &|| of_cells(layer, chunk, tiles, art));
                    }
                }
            }
        }
        lights
    }
}

fn moved(light: &Light, by: DVec2) -> Light {
    Light { position: MapPoint::of(light.position.vector() + by), ..*light }
}

/// A light on an image whose `axes` say where its own x and y point.
fn oriented(light: &Light, [across, down]: [Vec2; 2]) -> Light {
    let place = |at: Vec2| across * at.x + down * at.y;
    Light {
        position: MapPoint::of(place(light.position.vector().as_vec2()).as_dvec2()),
        cone: light.cone.map(|[direction, width]| [place(Vec2::from_angle(direction)).to_angle(), width]),
        ..*light
    }
}

fn of_cells(layer: &Layer, cells: Area, tiles: &FxHashMap<u32, Light>, art: &Art) -> Vec<Light> {
    let planes = &layer.content.planes;
    let stacked = planes.stacks.list(cells).into_iter();
    let stacked = stacked.map(|(cell, it)| ((cell.x.into(), cell.y.into()), it.tile().0.get(), it.offset()));
    let mut bottoms = vec![0; cells.count() as usize];
    planes.stacks.overlay_depth(0, cells, &mut bottoms);
    let words = cells.points().zip(planes.words.to_words(cells)).zip(bottoms);
    let plain = words
        .filter(|&((_, word), bottom)| word != 0 && bottom == 0)
        .map(|((at, word), _)| (at, word, [0.0; 2]));
    let light = |((x, y), word, offset): ((i64, i64), u32, [f32; 2])| {
        let (light, pose) = (tiles.get(&(word & TILE_NUMBER))?, art.pose(word, layer.geometry.size));
        let middle = layer.geometry.foot(x, y) + (pose.center + Vec2::from(offset)).as_dvec2();
        Some(moved(&oriented(light, pose.axes()), middle))
    };
    plain.chain(stacked).filter_map(light).collect()
}

/// An object's own light, or else its tile's.
fn of_object(object: &Object, tiles: &FxHashMap<u32, Light>, art: &Art, cell_side: f64) -> Option<Light> {
    let light = match object.properties().get("light").filter(|it| **it != Property::Null) {
        Some(_) => Light::of_properties(object.properties(), cell_side),
        None => tiles.get(&object.tile()?.number()).copied(),
    };
    let light = light.filter(|_| object.visible())?;
    let ([least, most], turn) = (object.bounding_box(), Vec2::from_angle(object.rotation() as f32));
    let axes = object.tile_pose(art).map_or([turn, turn.perp()], |pose| pose.axes());
    Some(moved(&oriented(&light, axes), least.midpoint(most)))
}
