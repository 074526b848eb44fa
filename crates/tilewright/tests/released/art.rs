//! Tilesets, terrains and Wang sets.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::time::Duration;

use tilewright::{
    Color, Edge, EdgeStyle, Error, Flip, Image, Layout, Metadata, TerrainOptions, Tile, Tileset,
    TilesetOptions, WangColor, WangKind, WangSet,
};

use crate::AutoTraits;

fn tileset() {
    implements!(Tileset: Clone + Debug + AutoTraits);
    let _: fn(&Tileset) -> &str = Tileset::name;
    let _: fn(&Tileset) -> &Metadata = Tileset::metadata;
    let _: fn(&Tileset, u32) -> Option<&Metadata> = Tileset::tile_metadata;
    let _: fn(&Tileset) -> Option<&Image> = Tileset::image;
    let _: fn(&Tileset) -> Option<u32> = Tileset::columns;
    let _: fn(&Tileset) -> u32 = Tileset::tile_count;
    let _: fn(&Tileset, u32) -> Option<Tile> = Tileset::tile;
    let _: fn(&Tileset, u32) -> Option<Image> = Tileset::tile_image;

    fn tiles(it: &Tileset) -> impl Iterator<Item = (u32, Tile)> {
        Tileset::tiles(it)
    }
    fn wang_colors(it: &Tileset) -> impl Iterator<Item = WangColor> {
        Tileset::wang_colors(it)
    }
}

fn tileset_options() {
    implements!(TilesetOptions: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(TilesetOptions, u32) -> TilesetOptions = TilesetOptions::margin;
    let _: fn(TilesetOptions, u32) -> TilesetOptions = TilesetOptions::spacing;
    let _: fn(TilesetOptions, [u32; 2]) -> TilesetOptions = TilesetOptions::tile_size;
    let _: fn(TilesetOptions, [i32; 2]) -> TilesetOptions = TilesetOptions::offset;
    let _: fn(TilesetOptions, bool) -> TilesetOptions = TilesetOptions::fit_to_cell;
    let _: fn(TilesetOptions, bool) -> TilesetOptions = TilesetOptions::keep_aspect;
    let _: fn(TilesetOptions, Metadata) -> TilesetOptions = TilesetOptions::metadata;
    let _: fn(TilesetOptions, u32, Metadata) -> TilesetOptions = TilesetOptions::tile_metadata;
    let _: fn(TilesetOptions, WangSet) -> TilesetOptions = TilesetOptions::wang_set;

    fn animation(
        it: TilesetOptions,
        index: u32,
        frames: impl IntoIterator<Item = (u32, Duration)>,
    ) -> TilesetOptions {
        TilesetOptions::animation(it, index, frames)
    }
}

fn terrain_options() {
    implements!(TerrainOptions: Clone + Debug + Default + PartialEq + AutoTraits);
    let _: fn(TerrainOptions, Layout) -> TerrainOptions = TerrainOptions::layout;
    let _: fn(TerrainOptions, i32) -> TerrainOptions = TerrainOptions::priority;
    let _: fn(TerrainOptions, [i32; 2], f32) -> TerrainOptions = TerrainOptions::shadow;
    let _: fn(TerrainOptions, &Image) -> TerrainOptions = TerrainOptions::full_tile;
    let _: fn(TerrainOptions, Edge) -> TerrainOptions = TerrainOptions::edge;
    let _: fn(TerrainOptions, &Image, f32) -> TerrainOptions = TerrainOptions::variant;
    let _: fn(TerrainOptions, u8, &Image, f32) -> TerrainOptions = TerrainOptions::part_variant;

    fn animation(it: TerrainOptions, frames: impl IntoIterator<Item = (Image, Duration)>) -> TerrainOptions {
        TerrainOptions::animation(it, frames)
    }
}

fn layout() {
    implements!(Layout: Copy + Debug + Default + Display + Eq + Hash + AutoTraits);
    let _ = [Layout::Standard, Layout::Binary, Layout::Plain, Layout::Minimal, Layout::RpgMaker];
    let _: fn(Layout, &Image, [u32; 2]) -> Result<Image, Error> = Layout::under_tile;
}

fn edge() {
    implements!(Edge: Copy + Debug + Default + PartialEq + AutoTraits);
    let _: fn(EdgeStyle) -> Edge = Edge::new;
    let _: fn(Edge, f32) -> Edge = Edge::roundness;
    let _: fn(Edge, f32) -> Edge = Edge::roughness;
    let _: fn(Edge, f32) -> Edge = Edge::outline;
    let _: fn(Edge, Color) -> Edge = Edge::outline_color;
    let _: fn(Edge, f32) -> Edge = Edge::softness;
    let _: fn(Edge, u32) -> Edge = Edge::seed;
}

fn edge_style() {
    implements!(EdgeStyle: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [EdgeStyle::Square, EdgeStyle::Rounded, EdgeStyle::Noise, EdgeStyle::Voronoi];
}

fn wang_set() {
    implements!(WangSet: Clone + Debug + PartialEq + AutoTraits);
    let _: fn(&str, u32) -> WangSet = WangSet::edges;
    let _: fn(&str, u32) -> WangSet = WangSet::blob;
    let _: fn(WangSet, u32, [u8; 8], f32) -> WangSet = WangSet::tile;
    let _: fn(WangSet, &[Flip], bool) -> WangSet = WangSet::flips;

    fn new(name: &str, kind: WangKind, colors: impl IntoIterator<Item = impl Into<String>>) -> WangSet {
        WangSet::new(name, kind, colors)
    }
}

fn wang_kind() {
    implements!(WangKind: Copy + Debug + Eq + Hash + AutoTraits);
    let _ = [WangKind::Corner, WangKind::Edge, WangKind::Mixed];
}

fn wang_color() {
    implements!(WangColor: Clone + Debug + AutoTraits);
    let _: fn(&WangColor) -> &str = WangColor::name;
    let _: fn(&WangColor) -> &str = WangColor::wang_set_name;
    let _: fn(&WangColor) -> WangKind = WangColor::kind;
    let _: fn(&WangColor) -> Option<Tile> = WangColor::tile;
}
