//! Conversion between screen, map and cell.

use std::f64::consts::FRAC_PI_2;

use tilewright::{Camera, Cell, CellRect, Error, LayerKind, Map, MapPoint, ScreenPoint, Sprites, cpu};

use crate::support::{Backend, RED, bytes, swatches};

#[test]
fn a_quarter_turn_is_clockwise_about_the_centre() {
    let mut camera = Camera::new([200, 100]);
    camera.set_center(MapPoint::new(1000.0, 500.0)).set_zoom(2.0).set_rotation(FRAC_PI_2);
    let ScreenPoint { x, y } = camera.map_to_screen(MapPoint::new(1010.0, 500.0));
    assert!((x - 100.0).abs() < 1e-9 && (y - 70.0).abs() < 1e-9);
    let MapPoint { x, y } = camera.screen_to_map(ScreenPoint::new(80.0, 50.0));
    assert!((x - 1000.0).abs() < 1e-9 && (y - 510.0).abs() < 1e-9);
}

#[test]
fn the_cell_under_a_pixel_is_the_one_drawn_there() {
    let mut map = Map::bounded([16, 32], CellRect::new(-4, -4, 8, 8)).unwrap();
    let red = swatches(&mut map, &[RED]).tile(0);
    let (id, cell) = (map.add_layer("marks", LayerKind::Tiles), Cell::new(-2, 1));
    map.layer_mut(id).set_offset([7.0, -3.0]).set_parallax([0.5, 0.8]).set(cell, red).unwrap();
    let mut camera = Camera::new([160, 120]);
    camera.set_zoom(1.7).set_rotation(0.6).set_axes([-1.0, 0.2], [0.0, 1.1]);
    camera.pin(map.cell_center(cell), ScreenPoint::new(60.0, 70.0));
    for mut backend in Backend::all() {
        let picture = backend.draw(&map, &camera);
        let expected = crate::support::Picture::from_fn("picking", picture.size, |x, y| {
            let under =
                camera.screen_to_cell(ScreenPoint::new(f64::from(x) + 0.5, f64::from(y) + 0.5), &map, id);
            if under == Some(cell) { bytes(RED) } else { [0; 4] }
        });
        assert!(expected.pixels.iter().filter(|pixel| pixel[3] > 0).count() > 1000);
        picture.assert_matches_but(2, &expected, 0, "picked");
    }
    assert_eq!(map.cell_at(MapPoint::new(-0.1, 31.9)), Some(Cell::new(-1, 0)));
    assert_eq!(map.cell_at(MapPoint::new(64.0, 0.0)), None);
    assert_eq!(map.cell_at(MapPoint::new(f64::NAN, 0.0)), None);
}

#[test]
fn a_camera_that_is_not_finite_is_an_error() {
    let map = Map::new([16, 16]).unwrap();
    let camera = Camera::new([4, 4]);
    for camera in [
        *{ camera }.set_zoom(0.0),
        *{ camera }.set_zoom(f64::INFINITY),
        *{ camera }.set_rotation(f64::NAN),
        *{ camera }.set_center(MapPoint::new(f64::NAN, 0.0)),
    ] {
        let drawn =
            cpu::Renderer::new().draw(&map, &Sprites::new(), &camera, &cpu::Frame::default(), &mut [0; 64]);
        assert!(matches!(drawn, Err(Error::Invalid(_))), "{camera:?}");
    }
}
