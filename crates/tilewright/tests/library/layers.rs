//! A layer's look.

use tilewright::{
    Camera, Cell, CellRect, Color, Image, LayerKind, Layout, Map, MapPoint, Sprites, TerrainOptions, cpu,
};

use crate::support::{BLUE, Backend, Meadow, Picture, RED, bytes, camera_at, drawn, swatches};

#[test]
fn visibility_opacity_and_tint() {
    let mut map = Map::new([4, 4]).unwrap();
    let set = swatches(&mut map, &[BLUE, Color::rgb(200, 100, 40), RED]);
    let [_, faded, hidden] = [0, 1, 2].map(|index| {
        let id = map.add_layer("layer", LayerKind::Tiles);
        map.layer_mut(id).set(Cell::new(0, 0), set.tile(index)).unwrap();
        id
    });
    map.layer_mut(faded).set_opacity(0.5).set_tint(Color::rgba(255, 51, 0, 204));
    map.layer_mut(hidden).set_visible(false);
    // The tinted colour is 200,20,0, and 0.4 of it shows.
    let expected = Picture::from_fn("arithmetic", [4, 4], |_, _| [80, 8, 153, 255]);
    for mut backend in Backend::all() {
        backend.draw(&map, &Camera::new([4, 4])).assert_matches(&expected, 1, "tinted");
    }
}

#[test]
fn a_terrain_layer_fades_as_one_picture() {
    let mut map = Map::bounded([8, 8], CellRect::new(0, 0, 2, 1)).unwrap();
    let terrains = [("low", BLUE), ("high", RED)].map(|(name, color)| {
        map.add_terrain(
            name,
            &Image::from_fn(8, 8, |_, _| color),
            &TerrainOptions::default().layout(Layout::Plain),
        )
        .ok()
    });
    let id = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(id).set_opacity(0.4).write(CellRect::new(0, 0, 2, 1), &terrains).unwrap();
    let expected =
        Picture::from_fn(
            "arithmetic",
            [16, 8],
            |x, _| if x < 8 { [0, 0, 102, 102] } else { [102, 0, 0, 102] },
        );
    for mut backend in Backend::all() {
        backend.draw(&map, &Camera::new([16, 8])).assert_matches(&expected, 1, "faded");
    }
}

#[test]
fn offset_and_parallax_move_a_layer() {
    let mut map = Map::new([4, 4]).unwrap();
    let red = swatches(&mut map, &[RED]).tile(0);
    let id = map.add_layer("clouds", LayerKind::Tiles);
    map.layer_mut(id).set_offset([3.0, -5.0]).set_parallax([0.5, 0.0]).set(Cell::new(12, 0), red).unwrap();
    let camera = *Camera::new([32, 32]).set_center(MapPoint::new(100.0, 9000.0));
    // x: 48 + 3 - 100 / 2 + 16. y: 0 - 5 + 16, wherever the camera is.
    let expected = Picture::from_fn("arithmetic", [32, 32], |x, y| {
        if (17..21).contains(&x) && (11..15).contains(&y) { bytes(RED) } else { [0; 4] }
    });
    for mut backend in Backend::all() {
        backend.draw(&map, &camera).assert_matches(&expected, 0, "moved");
    }
    for offset in [f64::NAN, f64::INFINITY, 1e300] {
        map.layer_mut(id).set_offset([offset, 0.0]);
        assert_eq!(drawn(&map, &camera).pixels, [[0; 4]; 1024]);
    }
}

#[test]
fn strips_over_a_background_make_the_whole_picture() {
    let Meadow { map, .. } = Meadow::new(Map::new([8, 8]).unwrap(), CellRect::new(0, 0, 30, 30), 1);
    for camera in [camera_at(-3.0, 5.0, [150, 200]), *Camera::new([150, 200]).set_zoom(1.3).set_rotation(0.4)]
    {
        let clear = drawn(&map, &camera);
        let expected = Picture::from_fn("the whole", clear.size, |x, y| {
            let [r, g, b, a] = clear.at(x, y);
            [r, g, b + (255 - a), 255]
        });
        let mut strips = Picture::from_fn("strips", clear.size, |_, _| [0; 4]);
        for (strip, first_row) in strips.pixels.chunks_mut(150 * 37).zip((0..).step_by(37)) {
            let frame = cpu::Frame::default().background(BLUE).first_row(first_row);
            cpu::Renderer::new()
                .draw(&map, &Sprites::new(), &camera, &frame, strip.as_flattened_mut())
                .unwrap();
        }
        strips.assert_matches(&expected, 3, "strips");
    }
}
