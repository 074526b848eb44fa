//! What a drag over the map does, and with what.

use tilewright::{Camera, Flip, Layer, LayerId, LayerKind, Map, MapPoint, ScreenPoint, Terrain, Tile, Value};

use super::stroke::{Nib, Place};

/// The diameters that the keys step through, in cells.
pub const SIZES: [u32; 14] = [1, 2, 3, 4, 5, 7, 9, 12, 16, 24, 32, 48, 64, 128];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pan,
    Paint,
    Erase,
    Pick,
    Path,
}

/// A change to the way a tile lies, as seen on the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reorient {
    Mirror,
    UpsideDown,
    QuarterTurn,
}

/// It remembers a value for each kind of layer.
pub struct Brush {
    pub tool: Tool,
    /// `None` in a map without layers.
    pub layer: Option<LayerId>,
    pub size: u32,
    pub terrain: Option<Terrain>,
    pub tile: Option<Tile>,
    pub number: u32,
}

impl Brush {
    pub fn new(map: &Map) -> Self {
        Self {
            tool: Tool::Pan,
            layer: map.layers().first().map(Layer::id),
            size: 1,
            terrain: map.terrains().next().map(|(terrain, _)| terrain),
            tile: map.tilesets().first().and_then(|tileset| tileset.tile(0)),
            number: 1,
        }
    }

    /// The layer that a stroke would write to and its value, unless the tool makes no strokes.
    pub fn ink(&self, map: &Map) -> Option<(LayerId, Value)> {
        let layer = self.layer?;
        let value = match (self.tool, map.layer(layer).kind()) {
            (Tool::Erase, _) => Value::Empty,
            (Tool::Paint, LayerKind::Terrain) => self.terrain?.into(),
            (Tool::Paint, LayerKind::Tiles) => self.tile?.into(),
            (Tool::Paint, LayerKind::Numbers) => self.number.into(),
            _ => return None,
        };
        Some((layer, value))
    }

    /// Takes up `value` to paint with.
    pub fn load(&mut self, value: Value) {
        match value {
            Value::Terrain(terrain) => self.terrain = Some(terrain),
            Value::Tile(tile) => self.tile = Some(tile),
            Value::Number(number) => self.number = number,
            _ => return,
        }
        self.tool = Tool::Paint;
    }

    /// Takes up the topmost thing that shows at `at`, and its layer. Numbers do not show, so they are picked
    /// only while their layer is the chosen one.
    pub fn pick(&mut self, map: &Map, camera: &Camera, at: ScreenPoint) {
        let is_numbers = |layer: &&Layer| layer.kind() == LayerKind::Numbers;
        let numbers = self.layer.map(|id| map.layer(id)).filter(is_numbers);
        let shown = map.layers().iter().rev().filter(|layer| layer.visible() && !is_numbers(layer));
        let found = numbers.into_iter().chain(shown).find_map(|layer| {
            let value = layer.get(camera.screen_to_cell(at, map, layer.id())?);
            (!matches!(value, Value::Empty | Value::NotLoaded)).then_some((layer.id(), value))
        });
        if let Some((layer, value)) = found {
            self.layer = Some(layer);
            self.load(value);
        }
    }

    pub fn next_layer(&mut self, map: &Map) {
        let ids = || map.layers().iter().map(Layer::id);
        self.layer = ids().find(|&id| Some(id) > self.layer).or_else(|| ids().next());
    }

    pub fn grow(&mut self) {
        self.size = SIZES.into_iter().find(|&size| size > self.size).unwrap_or(self.size);
    }

    pub fn shrink(&mut self) {
        self.size = SIZES.into_iter().rfind(|&size| size < self.size).unwrap_or(self.size);
    }

    pub fn reorient(&mut self, change: Reorient) {
        self.tile = self.tile.map(|tile| tile.with_flip(reoriented(tile.flip(), change)));
    }

    pub fn nib(&self) -> Nib {
        Nib::new(self.size)
    }

    /// Where the nib is in `layer` when the pointer is at `at`.
    pub fn place(&self, map: &Map, layer: LayerId, camera: &Camera, at: ScreenPoint) -> Place {
        let point = camera_over(map.layer(layer), camera).screen_to_map(at);
        let [width, height] = map.cell_size().map(f64::from);
        self.nib().place([point.x / width, point.y / height])
    }

    /// The corners of the nib's edge on the screen, unless the tool makes no strokes.
    pub fn outline(&self, map: &Map, camera: &Camera, at: ScreenPoint) -> Option<Vec<ScreenPoint>> {
        let (layer, _) = self.ink(map)?;
        let corners = self.nib().outline(self.place(map, layer, camera, at));
        let (camera, [width, height]) =
            (camera_over(map.layer(layer), camera), map.cell_size().map(f64::from));
        let on_screen =
            |[x, y]: Place| camera.map_to_screen(MapPoint::new(x as f64 * width, y as f64 * height));
        Some(corners.into_iter().map(on_screen).collect())
    }
}

/// The camera that sees `layer`'s own pixels where its offset and parallax put them.
fn camera_over(layer: &Layer, camera: &Camera) -> Camera {
    let (center, parallax, offset) = (camera.center(), layer.parallax(), layer.offset());
    let mut camera = *camera;
    camera.set_center(MapPoint::new(center.x * parallax[0] - offset[0], center.y * parallax[1] - offset[1]));
    camera
}

fn reoriented(flip: Flip, change: Reorient) -> Flip {
    const AXES: [Flip; 3] = [Flip::HORIZONTAL, Flip::VERTICAL, Flip::DIAGONAL];
    let [horizontal, vertical, diagonal] = AXES.map(|axis| flip.contains(axis));
    let wanted = match change {
        Reorient::Mirror => [!horizontal, vertical, diagonal],
        Reorient::UpsideDown => [horizontal, !vertical, diagonal],
        Reorient::QuarterTurn => [!vertical, horizontal, !diagonal],
    };
    AXES.into_iter().zip(wanted).filter(|&(_, on)| on).fold(Flip::NONE, |flip, (axis, _)| flip | axis)
}

#[cfg(test)]
mod tests {
    use super::super::tests::numbers;
    use super::*;

    #[test]
    fn quarter_turns_go_clockwise() {
        let turns = [Flip::NONE, Flip::ROTATE_90, Flip::ROTATE_180, Flip::ROTATE_270, Flip::NONE];
        assert!(turns.windows(2).all(|two| reoriented(two[0], Reorient::QuarterTurn) == two[1]));
        assert_eq!(reoriented(Flip::ROTATE_180, Reorient::Mirror), Flip::VERTICAL);
    }

    #[test]
    fn the_nib_is_on_the_cell_that_shows_under_the_pointer() {
        let (mut map, layer) = numbers();
        map.layer_mut(layer).set_offset([37.0, -90.0]).set_parallax([0.5, 2.0]);
        let mut camera = Camera::new([400, 300]);
        camera.set_zoom(1.7).set_rotation(0.6);
        let at = ScreenPoint::new(31.0, 207.0);
        let cell = camera.screen_to_cell(at, &map, layer).unwrap();
        assert_eq!(Brush::new(&map).place(&map, layer, &camera, at), [cell.x, cell.y].map(i64::from));
    }
}
