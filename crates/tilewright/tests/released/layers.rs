//! Layers and the values of their cells.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::{BitOr, Deref};
use std::panic::RefUnwindSafe;

use tilewright::{
    Blend, Cell, CellRect, CellValue, Color, Error, Flip, FreeTile, Group, Image, ImageOptions, Layer,
    LayerId, LayerKind, LayerMut, MapPoint, Metadata, Object, Terrain, Tile, Value,
};

use crate::AutoTraits;

fn layer() {
    implements!(Layer: Clone + Debug + AutoTraits);
    let _: fn(&Layer) -> LayerId = Layer::id;
    let _: fn(&Layer) -> &str = Layer::name;
    let _: fn(&Layer) -> &Metadata = Layer::metadata;
    let _: fn(&Layer) -> &[Group] = Layer::groups;
    let _: fn(&Layer) -> LayerKind = Layer::kind;
    let _: fn(&Layer) -> bool = Layer::visible;
    let _: fn(&Layer) -> f32 = Layer::opacity;
    let _: fn(&Layer) -> Color = Layer::tint;
    let _: fn(&Layer) -> [f64; 2] = Layer::offset;
    let _: fn(&Layer) -> [f64; 2] = Layer::parallax;
    let _: fn(&Layer) -> Blend = Layer::blend;
    let _: fn(&Layer) -> bool = Layer::y_sorted;
    let _: fn(&Layer) -> bool = Layer::smooth;
    let _: fn(&Layer) -> bool = Layer::autotiled;
    let _: fn(&Layer) -> [u32; 2] = Layer::cell_size;
    let _: fn(&Layer) -> Option<CellRect> = Layer::bounds;
    let _: fn(&Layer, MapPoint) -> Option<Cell> = Layer::cell_at;
    let _: fn(&Layer) -> Vec<FreeTile> = Layer::free_tiles;
    let _: fn(&Layer) -> &[Object] = Layer::objects;
    let _: fn(&Layer) -> Option<(&Image, &ImageOptions)> = Layer::image;
    let _: fn(&Layer, Cell) -> Value = Layer::get;
    let _: fn(&Layer, &Layer) -> Vec<CellRect> = Layer::changes_since;
    let _: fn(&Layer) -> usize = Layer::cell_bytes;

    fn read<T: CellValue>(it: &Layer, rect: CellRect, out: &mut [T]) -> Result<(), Error> {
        Layer::read::<T>(it, rect, out)
    }
}

fn layer_mut<'m>(_: LayerMut<'m>) {
    implements!(LayerMut<'_>: Send + Sync + Unpin + RefUnwindSafe);
    implements!(LayerMut<'_>: Deref<Target = Layer>);
    let _: fn(&mut LayerMut<'m>, &Image, &ImageOptions) -> Result<(), Error> = LayerMut::set_image;
    let _: for<'a> fn(&'a mut LayerMut<'m>, bool) -> Result<&'a mut LayerMut<'m>, Error> =
        LayerMut::set_autotiled;
    let _: for<'a> fn(&'a mut LayerMut<'m>, Metadata) -> &'a mut LayerMut<'m> = LayerMut::set_metadata;
    let _: for<'a> fn(&'a mut LayerMut<'m>, Blend) -> &'a mut LayerMut<'m> = LayerMut::set_blend;
    let _: for<'a> fn(&'a mut LayerMut<'m>, bool) -> &'a mut LayerMut<'m> = LayerMut::set_y_sorted;
    let _: for<'a> fn(&'a mut LayerMut<'m>, bool) -> &'a mut LayerMut<'m> = LayerMut::set_smooth;
    let _: for<'a> fn(&'a mut LayerMut<'m>, bool) -> &'a mut LayerMut<'m> = LayerMut::set_visible;
    let _: for<'a> fn(&'a mut LayerMut<'m>, f32) -> &'a mut LayerMut<'m> = LayerMut::set_opacity;
    let _: for<'a> fn(&'a mut LayerMut<'m>, Color) -> &'a mut LayerMut<'m> = LayerMut::set_tint;
    let _: for<'a> fn(&'a mut LayerMut<'m>, [f64; 2]) -> &'a mut LayerMut<'m> = LayerMut::set_offset;
    let _: for<'a> fn(&'a mut LayerMut<'m>, [f64; 2]) -> &'a mut LayerMut<'m> = LayerMut::set_parallax;

    fn set(it: &mut LayerMut<'_>, cell: Cell, value: impl Into<Value>) -> Result<(), Error> {
        LayerMut::set(it, cell, value)
    }
    fn fill(it: &mut LayerMut<'_>, rect: CellRect, value: impl Into<Value>) -> Result<(), Error> {
        LayerMut::fill(it, rect, value)
    }
    fn write<T: CellValue>(it: &mut LayerMut<'_>, rect: CellRect, cells: &[T]) -> Result<(), Error> {
        LayerMut::write::<T>(it, rect, cells)
    }
    fn set_free_tiles(it: &mut LayerMut<'_>, tiles: impl IntoIterator<Item = FreeTile>) -> Result<(), Error> {
        LayerMut::set_free_tiles(it, tiles)
    }
    fn set_objects(it: &mut LayerMut<'_>, objects: impl IntoIterator<Item = Object>) -> Result<(), Error> {
        LayerMut::set_objects(it, objects)
    }
    fn set_groups<'a, 'm>(
        it: &'a mut LayerMut<'m>,
        groups: impl IntoIterator<Item = Group>,
    ) -> &'a mut LayerMut<'m> {
        LayerMut::set_groups(it, groups)
    }
}

fn layer_id() {
    implements!(LayerId: Copy + Debug + Hash + Ord + AutoTraits);
}

fn layer_kind() {
    implements!(LayerKind: Copy + Debug + Display + Eq + Hash + AutoTraits);
    let _ = [
        LayerKind::Tiles,
        LayerKind::Terrain,
        LayerKind::Numbers,
        LayerKind::Colors,
        LayerKind::Objects,
        LayerKind::Image,
    ];
}

fn image_options() {
    implements!(ImageOptions: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(ImageOptions, [f64; 2]) -> ImageOptions = ImageOptions::position;
    let _: fn(ImageOptions, [f64; 2]) -> ImageOptions = ImageOptions::size;
    let _: fn(ImageOptions, [bool; 2]) -> ImageOptions = ImageOptions::repeat;
}

fn free_tile() {
    implements!(FreeTile: Copy + Debug + PartialEq + AutoTraits);
    let _: fn(Cell, Tile) -> FreeTile = FreeTile::new;
    let _: fn(FreeTile, [f32; 2]) -> FreeTile = FreeTile::with_offset;
    let _: fn(FreeTile, f32) -> FreeTile = FreeTile::with_opacity;
    let _: fn(&FreeTile) -> Cell = FreeTile::cell;
    let _: fn(&FreeTile) -> Tile = FreeTile::tile;
    let _: fn(&FreeTile) -> [f32; 2] = FreeTile::offset;
    let _: fn(&FreeTile) -> f32 = FreeTile::opacity;
}

fn value() {
    implements!(Value: Copy + Debug + Default + Eq + Hash + AutoTraits);
    implements!(Value: From<Color> + From<Terrain> + From<Tile> + From<u32>);
    let _ = [Value::Empty, Value::NotLoaded];
    let _: fn(Tile) -> Value = Value::Tile;
    let _: fn(Terrain) -> Value = Value::Terrain;
    let _: fn(u32) -> Value = Value::Number;
    let _: fn(Color) -> Value = Value::Color;

    fn from_option(value: Option<impl Into<Value>>) -> Value {
        Value::from(value)
    }
}

fn tile() {
    implements!(Tile: Copy + Debug + Eq + Hash + AutoTraits);
    let _: fn(Tile, Flip) -> Tile = Tile::with_flip;

    const fn flip(it: Tile) -> Flip {
        Tile::flip(it)
    }
}

fn flip() {
    implements!(Flip: Copy + Debug + Default + Eq + Hash + AutoTraits);
    implements!(Flip: BitOr<Output = Flip>);
    let _: Flip = Flip::NONE;
    let _: Flip = Flip::ROTATE_60;
    let _: Flip = Flip::ROTATE_120;
    let _: Flip = Flip::DIAGONAL;
    let _: Flip = Flip::VERTICAL;
    let _: Flip = Flip::HORIZONTAL;
    let _: Flip = Flip::ROTATE_90;
    let _: Flip = Flip::ROTATE_180;
    let _: Flip = Flip::ROTATE_270;

    const fn contains(it: Flip, other: Flip) -> bool {
        Flip::contains(it, other)
    }
}

fn terrain() {
    implements!(Terrain: Copy + Debug + Eq + Hash + AutoTraits);
}

fn cell_value() {
    implements!(u32: CellValue);
    implements!(Color: CellValue);
    implements!(Option<Tile>: CellValue);
    implements!(Option<Terrain>: CellValue);

    fn supertraits(value: impl CellValue) -> impl Copy + Send + Sync {
        value
    }
}
