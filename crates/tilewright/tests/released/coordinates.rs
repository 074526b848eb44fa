//! Coordinates, grids and cameras.

use std::fmt::Debug;
use std::hash::Hash;

use tilewright::{
    Camera, Cell, CellRect, DrawOrder, Filter, GridKind, LayerId, Map, MapPoint, ScreenPoint, Stagger,
};

use crate::AutoTraits;

fn cell() {
    implements!(Cell: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = |x: i32, y: i32| Cell { x, y };

    const fn new(x: i32, y: i32) -> Cell {
        Cell::new(x, y)
    }
}

fn cell_rect() {
    implements!(CellRect: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _: fn(CellRect, Cell) -> bool = CellRect::contains;

    const fn new(x: i32, y: i32, width: u32, height: u32) -> CellRect {
        CellRect::new(x, y, width, height)
    }
    const fn origin(it: CellRect) -> Cell {
        CellRect::origin(it)
    }
    const fn width(it: CellRect) -> u32 {
        CellRect::width(it)
    }
    const fn height(it: CellRect) -> u32 {
        CellRect::height(it)
    }
    fn cells(it: CellRect) -> impl Iterator<Item = Cell> {
        CellRect::cells(it)
    }
}

fn map_point() {
    implements!(MapPoint: Copy + Debug + Default + PartialEq + AutoTraits);
    let _ = |x: f64, y: f64| MapPoint { x, y };

    const fn new(x: f64, y: f64) -> MapPoint {
        MapPoint::new(x, y)
    }
}

fn screen_point() {
    implements!(ScreenPoint: Copy + Debug + Default + PartialEq + AutoTraits);
    let _ = |x: f64, y: f64| ScreenPoint { x, y };

    const fn new(x: f64, y: f64) -> ScreenPoint {
        ScreenPoint::new(x, y)
    }
}

fn grid_kind() {
    implements!(GridKind: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [GridKind::Orthogonal, GridKind::Isometric];
    let _: fn(Stagger) -> GridKind = GridKind::Staggered;
    let _: fn(Stagger, u32) -> GridKind = GridKind::Hexagonal;
    let _: fn([i32; 2]) -> GridKind = GridKind::Oblique;
}

fn stagger() {
    implements!(Stagger: Copy + Debug + Eq + Hash + AutoTraits);
    let _ = |it: Stagger| match it {
        Stagger::OddRows | Stagger::EvenRows | Stagger::OddColumns | Stagger::EvenColumns => (),
    };
}

fn draw_order() {
    implements!(DrawOrder: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [DrawOrder::RightDown, DrawOrder::RightUp, DrawOrder::LeftDown, DrawOrder::LeftUp];
}

fn camera() {
    implements!(Camera: Copy + Debug + PartialEq + AutoTraits);
    let _: fn([u32; 2]) -> Camera = Camera::new;
    let _: fn(&Camera) -> [u32; 2] = Camera::viewport;
    let _: fn(&mut Camera, [u32; 2]) -> &mut Camera = Camera::set_viewport;
    let _: fn(&Camera) -> MapPoint = Camera::center;
    let _: fn(&mut Camera, MapPoint) -> &mut Camera = Camera::set_center;
    let _: fn(&Camera) -> f64 = Camera::zoom;
    let _: fn(&mut Camera, f64) -> &mut Camera = Camera::set_zoom;
    let _: fn(&Camera) -> f64 = Camera::rotation;
    let _: fn(&mut Camera, f64) -> &mut Camera = Camera::set_rotation;
    let _: fn(&mut Camera, [f64; 2], [f64; 2]) -> &mut Camera = Camera::set_axes;
    let _: fn(&Camera) -> Filter = Camera::filter;
    let _: fn(&mut Camera, Filter) -> &mut Camera = Camera::set_filter;
    let _: fn(&mut Camera, MapPoint, ScreenPoint) -> &mut Camera = Camera::pin;
    let _: fn(&Camera, ScreenPoint) -> MapPoint = Camera::screen_to_map;
    let _: fn(&Camera, MapPoint) -> ScreenPoint = Camera::map_to_screen;
    let _: fn(&Camera, ScreenPoint, &Map, LayerId) -> Option<Cell> = Camera::screen_to_cell;
}

fn filter() {
    implements!(Filter: Copy + Debug + Default + Eq + Hash + AutoTraits);
    let _ = [Filter::Nearest, Filter::Smooth];
}
