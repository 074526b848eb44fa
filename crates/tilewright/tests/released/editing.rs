//! Stacks, tints, objects, the Wang brush, and changes to a map's layers and art.

use std::fmt::Debug;
use std::hash::Hash;

use tilewright::{
    Cell, CellRect, Color, Edge, Error, Id, Image, Layer, LayerId, LayerKind, LayerMut, Map, MapPoint,
    Object, Samples, StackedTile, Terrain, Tile, Tileset, WangColor, WangPart,
};

use crate::AutoTraits;

fn edge() {
    let _: fn(Edge, bool) -> Edge = Edge::join_diagonals;
}

fn error() {
    let _: fn(LayerId) -> Error = Error::NoSuchLayer;
    let _: fn(Id) -> Error = Error::NoSuchObject;
    let _: fn(Id) -> Error = Error::DuplicateId;
    let _: fn(String) -> Error = Error::ForeignArt;
    let _: fn(String) -> Error = Error::WrongLength;
    let _: fn(String) -> Error = Error::OutOfRange;
    let _: fn(String) -> Error = Error::ImageMismatch;
}

fn layer() {
    let _: fn(&Layer) -> bool = Layer::column_sorted;
    let _: fn(&Layer) -> bool = Layer::is_saved;
    let _: fn(&Layer, Cell) -> MapPoint = Layer::cell_center;
    let _: fn(&Layer) -> bool = Layer::is_drawable;
    let _: for<'a> fn(&'a Layer, &Id) -> Option<&'a Object> = Layer::object;
    let _: fn(&Layer, [MapPoint; 2]) -> Vec<&Object> = Layer::objects_in;
    let _: for<'a> fn(&'a Layer, &'a Layer) -> Vec<[Option<&'a Object>; 2]> = Layer::object_changes_since;
    let _: fn(&Layer, Cell) -> Vec<StackedTile> = Layer::stack;
    let _: fn(&Layer, CellRect, &mut [Vec<StackedTile>]) -> Result<(), Error> = Layer::read_stacks;
    let _: fn(&Layer, Cell) -> Color = Layer::cell_tint;
    let _: fn(&Layer, CellRect, &mut [Color]) -> Result<(), Error> = Layer::read_tints;
}

fn layer_mut<'m>(_: LayerMut<'m>) {
    let _: for<'a> fn(&'a mut LayerMut<'m>, bool) -> &'a mut LayerMut<'m> = LayerMut::set_column_sorted;
    let _: for<'a> fn(&'a mut LayerMut<'m>, &str) -> &'a mut LayerMut<'m> = LayerMut::set_name;
    let _: for<'a> fn(&'a mut LayerMut<'m>, bool) -> &'a mut LayerMut<'m> = LayerMut::set_saved;
    let _: fn(&mut LayerMut<'m>, Object) -> Result<(), Error> = LayerMut::add_object;
    let _: fn(&mut LayerMut<'m>, &Id) -> Result<Object, Error> = LayerMut::remove_object;
    let _: fn(&mut LayerMut<'m>, Cell, &[StackedTile]) -> Result<(), Error> = LayerMut::set_stack;
    let _: fn(&mut LayerMut<'m>, Cell, Color) -> Result<(), Error> = LayerMut::set_cell_tint;
    let _: fn(&mut LayerMut<'m>, CellRect, Color) -> Result<(), Error> = LayerMut::fill_tint;
    let _: fn(&mut LayerMut<'m>, CellRect, &[Color]) -> Result<(), Error> = LayerMut::write_tints;
    let _: fn(&mut LayerMut<'m>, CellRect, &WangColor) -> Result<Vec<Cell>, Error> = LayerMut::paint_wang;
    let _: fn(&mut LayerMut<'m>, CellRect, &WangColor) -> Result<Vec<Cell>, Error> = LayerMut::erase_wang;
    let _: fn(&mut LayerMut<'m>, Cell, WangPart, &WangColor) -> Result<Vec<Cell>, Error> =
        LayerMut::paint_wang_part;

    fn update_object(it: &mut LayerMut, id: &Id, change: impl FnOnce(Object) -> Object) -> Result<(), Error> {
        LayerMut::update_object(it, id, change)
    }
    fn write_stacks(
        it: &mut LayerMut,
        rect: CellRect,
        stacks: &[impl AsRef<[StackedTile]>],
    ) -> Result<(), Error> {
        LayerMut::write_stacks(it, rect, stacks)
    }
}

fn map() {
    let _: fn(&Map) -> Option<[MapPoint; 2]> = Map::clip;
    let _: fn(&mut Map, Option<[MapPoint; 2]>) -> &mut Map = Map::set_clip;
    let _: fn(&mut Map, &Tileset, &Image) -> Result<Tileset, Error> = Map::replace_tileset_image;
    let _: fn(&mut Map, Tile, &Image) -> Result<(), Error> = Map::replace_tile_image;
    let _: fn(&mut Map, Terrain, &Image) -> Result<(), Error> = Map::replace_terrain_image;
    let _: fn(&mut Map, Tile, f64) -> Result<(), Error> = Map::set_sort_offset;
    let _: fn(&mut Map, Tile, bool) -> Result<(), Error> = Map::set_random_phase;
    let _: fn(&mut Map, usize, &str, LayerKind) -> Result<LayerId, Error> = Map::insert_layer;
    let _: fn(&mut Map, LayerId, usize) -> Result<(), Error> = Map::move_layer;
    let _: fn(&mut Map, LayerId) -> Result<(), Error> = Map::remove_layer;
    let _: fn(&Map, LayerId) -> Option<usize> = Map::layer_position;
    let _: fn(&Map, &str, LayerKind) -> Option<LayerId> = Map::find_layer_of_kind;
    let _: fn(&Map, LayerId) -> Option<&Layer> = Map::get_layer;
    let _: fn(&mut Map, LayerId) -> Option<LayerMut<'_>> = Map::get_layer_mut;

    fn wang_colors(it: &Map, tile: Tile, part: WangPart) -> impl Iterator<Item = WangColor> {
        Map::wang_colors(it, tile, part)
    }
}

fn samples() {
    let _: fn(&mut Samples, LayerId, &[Color]) -> Result<(), Error> = Samples::write_tints;

    fn write_stacks(
        it: &mut Samples,
        layer: LayerId,
        stacks: &[impl AsRef<[StackedTile]>],
    ) -> Result<(), Error> {
        Samples::write_stacks(it, layer, stacks)
    }
}

fn stacked_tile() {
    implements!(StackedTile: Copy + Debug + From<Tile> + PartialEq + AutoTraits);
    let _: fn(Tile) -> StackedTile = StackedTile::new;
    let _: fn(StackedTile, [f32; 2]) -> StackedTile = StackedTile::with_offset;
    let _: fn(StackedTile, f32) -> StackedTile = StackedTile::with_opacity;
    let _: fn(StackedTile, u32) -> StackedTile = StackedTile::with_order;
    let _: fn(&StackedTile) -> Tile = StackedTile::tile;
    let _: fn(&StackedTile) -> [f32; 2] = StackedTile::offset;
    let _: fn(&StackedTile) -> f32 = StackedTile::opacity;
    let _: fn(&StackedTile) -> u32 = StackedTile::order;
}

fn wang_color() {
    implements!(WangColor: Eq);
}

fn wang_part() {
    implements!(WangPart: Copy + Debug + Eq + Hash + AutoTraits);
    let _ = [
        WangPart::Top,
        WangPart::TopRight,
        WangPart::Right,
        WangPart::BottomRight,
        WangPart::Bottom,
        WangPart::BottomLeft,
        WangPart::Left,
        WangPart::TopLeft,
    ];
    const _: [WangPart; 8] = WangPart::ALL;
}
