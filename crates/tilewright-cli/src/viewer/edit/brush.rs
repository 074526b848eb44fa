//! The current tool, and the layer, size and value that it paints with.

use std::time::Duration;

use tilewright::{
    Camera, Color, Flip, Layer, LayerId, LayerKind, Map, Pick, ScreenPoint, Sprites, Terrain, Tile, Value,
    WangColor,
};

use super::footprint::{Footprint, GridView};
use super::ink::Ink;
use super::lattice::{Lattice, LatticePoint};
use super::stroke::{Mark, Shape};
use crate::shared::internals::Area;
use crate::viewer::remap;

/// The diameters that the keys step through, in cells.
pub const SIZES: [u32; 14] = [1, 2, 3, 4, 5, 7, 9, 12, 16, 24, 32, 48, 64, 128];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Pan,
    Paint,
    Rectangle,
    Fill,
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

/// The brush remembers a value for each kind of layer.
#[derive(Clone)]
pub struct Brush {
    pub tool: Tool,
    /// The layer to paint on, which is `None` in a map without layers of cells.
    pub layer: Option<LayerId>,
    pub size: u32,
    pub terrain: Option<Terrain>,
    pub tile: Option<Tile>,
    /// A colour that is painted in place of the tile.
    pub wang: Option<WangColor>,
    pub number: u32,
    pub color: Color,
}

impl Brush {
    pub fn new(map: &Map) -> Self {
        Self {
            tool: Tool::Pan,
            layer: paintable(map).next().map(Layer::id),
            size: 1,
            terrain: map.terrains().next().map(|(terrain, _)| terrain),
            tile: map.tilesets().iter().find_map(|tileset| Some(tileset.tiles().next()?.1)),
            wang: None,
            number: 1,
            color: Color::WHITE,
        }
    }

    /// Moves the brush to another map, keeping the layer and the values that also exist there.
    pub fn remap(&mut self, from: &Map, to: &Map) {
        let mut remapped = Self { size: self.size, number: self.number, color: self.color, ..Self::new(to) };
        for held in [self.terrain.into(), self.tile.into()] {
            remap::value(from, to, held).into_iter().for_each(|value| remapped.load(value));
        }
        let layer = self.layer.and_then(|id| remap::layer(from, to, id)).or(remapped.layer);
        let wang = self.wang.as_ref().and_then(|color| remap::wang_color(from, to, color));
        *self = Self { tool: self.tool, layer, wang, ..remapped };
    }

    /// Chooses another layer if an undo or a redo has left the chosen one unfit to paint on.
    pub fn keep_to(&mut self, map: &Map) {
        let chosen = self.layer.and_then(|id| painted_through(map.get_layer(id)?));
        self.layer = chosen.or_else(|| paintable(map).next().map(Layer::id));
    }

    /// What the tool paints when it is pressed at `at`, unless it is one that does not paint.
    pub fn mark(&self, map: &Map, camera: &Camera, at: ScreenPoint, erases: bool) -> Option<Mark> {
        let (layer, cell) = (self.layer?, || self.view(map, camera)?.cell_at(at));
        let shape = match self.tool {
            Tool::Paint | Tool::Erase => Shape::Dab { diameter: self.size, at: self.place(map, camera, at)? },
            Tool::Rectangle => Shape::Rectangle(cell().map(|it| Area::new(it.x.into(), it.y.into(), 1, 1))?),
            Tool::Fill => Shape::Fill(cell()?),
            Tool::Pan | Tool::Pick | Tool::Path => return None,
        };
        let ink = match (map.layer(layer).kind(), self.wang.clone()) {
            _ if self.tool == Tool::Erase => Ink::Value(Value::Empty),
            (LayerKind::Tiles, Some(color)) if erases => Ink::NoWang(color),
            (LayerKind::Tiles, Some(color)) => Ink::Wang(color),
            _ if erases => Ink::Value(Value::Empty),
            (LayerKind::Terrain, _) => Ink::Value(self.terrain?.into()),
            (LayerKind::Tiles, None) => Ink::Value(self.tile?.into()),
            (LayerKind::Numbers, _) => Ink::Value(self.number.into()),
            (LayerKind::Colors, _) => Ink::Value(self.color.into()),
            _ => return None,
        };
        Some(Mark { layer, ink, shape })
    }

    /// Chooses `value` to paint with, and takes up a tool that does.
    pub fn load(&mut self, value: Value) {
        match value {
            Value::Terrain(terrain) => self.terrain = Some(terrain),
            Value::Tile(tile) => (self.tile, self.wang) = (Some(tile), None),
            Value::Number(number) => self.number = number,
            Value::Color(color) => self.color = color,
            _ => return,
        }
        if !matches!(self.tool, Tool::Rectangle | Tool::Fill) {
            self.tool = Tool::Paint;
        }
    }

    pub fn load_wang(&mut self, color: WangColor) {
        self.load(color.tile().into());
        self.wang = Some(color);
    }

    /// Picks the topmost tile or terrain at `at`, and its layer. A number or colour is picked only while its
    /// layer is the chosen one, or in place of a tile that rules derive from it.
    pub fn pick(&mut self, map: &Map, camera: &Camera, at: ScreenPoint) {
        let chosen =
            self.layer.and_then(|id| Some((id, map.layer(id).get(camera.screen_to_cell(at, map, id)?))));
        let plain = chosen.filter(|(_, value)| matches!(value, Value::Number(_) | Value::Color(_)));
        let found = plain.or_else(|| {
            let (id, value) = topmost(map, camera, at)?;
            match painted_through(map.layer(id))? {
                same if same == id => Some((id, value)),
                source => Some((source, map.layer(source).get(camera.screen_to_cell(at, map, source)?))),
            }
        });
        if let Some((layer, value)) = found {
            self.layer = Some(layer);
            self.load(value);
        }
    }

    pub fn next_layer(&mut self, map: &Map) {
        let ids = || paintable(map).map(Layer::id);
        self.layer = ids().skip_while(|&id| Some(id) != self.layer).nth(1).or_else(|| ids().next());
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

    /// The chosen layer's grid.
    pub fn view(&self, map: &Map, camera: &Camera) -> Option<GridView> {
        GridView::new(map, map.layer(self.layer?), camera)
    }

    /// The position of the footprint in its layer when the pointer is at `at`.
    pub fn place(&self, map: &Map, camera: &Camera, at: ScreenPoint) -> Option<LatticePoint> {
        Footprint::new(self.size, Lattice::of(map.grid())).place(&self.view(map, camera)?, at)
    }
}

/// The layers whose cells can be written, from the bottom.
pub fn paintable(map: &Map) -> impl DoubleEndedIterator<Item = &Layer> + Clone {
    map.layers().iter().filter(|layer| painted_through(layer) == Some(layer.id()))
}

/// The layer to paint on to change this one: itself, or the numbers that it is derived from.
pub fn painted_through(layer: &Layer) -> Option<LayerId> {
    match layer.kind() {
        LayerKind::Objects | LayerKind::Image => None,
        _ if layer.is_derived() => layer.rules_source(),
        _ => Some(layer.id()),
    }
}

/// The tile or terrain whose pixel shows at `at`, or else the topmost whose cell is there, and its layer.
pub fn topmost(map: &Map, camera: &Camera, at: ScreenPoint) -> Option<(LayerId, Value)> {
    let seen = match map.pick(&Sprites::new(), camera, at, Duration::ZERO) {
        Some(Pick::Cell(layer, cell)) => Some((layer, cell)),
        _ => None,
    };
    let shown = map.layers().iter().rev().filter(|layer| layer.visible()).map(Layer::id);
    let under = shown.filter_map(|layer| Some((layer, camera.screen_to_cell(at, map, layer)?)));
    let mut held = seen.into_iter().chain(under).map(|(layer, cell)| (layer, map.layer(layer).get(cell)));
    held.find(|(_, value)| matches!(value, Value::Tile(_) | Value::Terrain(_)))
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
    use super::*;

    #[test]
    fn quarter_turns_go_clockwise() {
        let turns = [Flip::NONE, Flip::ROTATE_90, Flip::ROTATE_180, Flip::ROTATE_270, Flip::NONE];
        assert!(turns.windows(2).all(|two| reoriented(two[0], Reorient::QuarterTurn) == two[1]));
        assert_eq!(reoriented(Flip::ROTATE_180, Reorient::Mirror), Flip::VERTICAL);
    }
}
