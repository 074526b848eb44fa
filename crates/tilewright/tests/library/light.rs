//! Light and shadows, against a tracer that follows one ray at a time.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{
    Barrier, Barriers, Camera, Cell, CellRect, Color, Filter, GridKind, LayerId, LayerKind, Light, Lighting,
    Map, MapPoint, Metadata, Object, Property, Shape, Sprite, Sprites, Stagger, TilesetOptions, Value,
};

use crate::support::scene::flat;
use crate::support::town::Town;
use crate::support::{Backend, Gpu, Picture, RED, bytes, camera_at, drawn, swatches};

const BLACK: Color = Color::rgb(0, 0, 0);

/// A white floor, and a layer of numbers in which 1 is a wall.
struct Room {
    map: Map,
    floor: LayerId,
    walls: LayerId,
    barriers: Barriers,
}

impl Room {
    fn new(grid: GridKind, around: Cell) -> Self {
        let mut map = Map::new([12, 8]).unwrap();
        map.set_grid(grid).unwrap();
        let [floor, walls] = [LayerKind::Colors, LayerKind::Numbers].map(|kind| map.add_layer("", kind));
        map.layer_mut(floor)
            .fill(CellRect::new(around.x - 100, around.y - 100, 200, 200), Color::WHITE)
            .unwrap();
        Self { map, floor, walls, barriers: Barriers::default().layer(walls, Barrier::OPAQUE) }
    }

    fn build(&mut self, cells: impl IntoIterator<Item = Cell>) {
        cells.into_iter().for_each(|cell| self.map.layer_mut(self.walls).set(cell, 1).unwrap());
    }

    fn lit_by(&self, lights: impl IntoIterator<Item = Light>) -> Lighting {
        let mut lighting = Lighting::new(BLACK).shadows(&self.barriers);
        lighting.lights_mut().extend(lights);
        lighting
    }

    fn is_wall(&self, at: MapPoint) -> bool {
        let layer = self.map.layer(self.walls);
        layer.get(layer.cell_at(at).unwrap()) == Value::Number(1)
    }
}

fn hard(x: f64, y: f64, radius: f64) -> Light {
    Light::new(MapPoint::new(x, y), Color::WHITE, radius).with_softness(0.0)
}

#[test]
fn every_back_end_agrees_with_a_tracer_on_every_grid() {
    const RADIUS: f64 = 46.0;
    let grids = [
        (GridKind::Orthogonal, Cell::new(64, -1_000_000_000)),
        (GridKind::Isometric, Cell::new(0, 0)),
        (GridKind::Oblique([3, -2]), Cell::new(-64, 64)),
        (GridKind::Staggered(Stagger::OddRows), Cell::new(1, 64)),
        (GridKind::Hexagonal(Stagger::EvenColumns, 4), Cell::new(0, 0)),
    ];
    for (seed, (grid, middle)) in (0..).zip(grids) {
        let (mut room, mut rng) = (Room::new(grid, middle), Rng::with_seed(seed));
        room.build(CellRect::new(middle.x - 15, middle.y - 20, 30, 40).cells().filter(|_| rng.u8(..9) == 0));
        let center = room.map.layer(room.floor).cell_center(middle);
        let (left, top) = (center.x.floor() - 32.0, center.y.floor() - 24.0);
        let objects = room.map.add_layer("", LayerKind::Objects);
        let disc = Object::new(1, MapPoint::new(left + 20.0, top + 14.0))
            .with_size([12.0; 2])
            .with_shape(Shape::Ellipse);
        room.map.layer_mut(objects).set_objects([disc]).unwrap();
        room.barriers = room.barriers.layer(objects, Barrier::OPAQUE);
        let is_opaque = |x: f64, y: f64| {
            room.is_wall(MapPoint::new(x, y)) || (x - left - 26.0).hypot(y - top - 20.0) < 6.0
        };

        // One for each channel. The last is out of view.
        let places = [[10.0, 30.0], [45.0, 20.0], [-12.0, 8.0]].map(|[x, y]| {
            let mut tries = std::iter::repeat_with(|| {
                [left + x + f64::from(rng.i8(-20..20)) / 4.0, top + y + f64::from(rng.i8(-20..20)) / 4.0]
            });
            tries
                .find(|&[x, y]| {
                    [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]]
                        .iter()
                        .all(|by| !is_opaque(x + by[0], y + by[1]))
                })
                .unwrap()
        });
        let colors = [Color::rgb(255, 0, 0), Color::rgb(0, 255, 0), Color::rgb(0, 0, 255)];
        let lighting = room.lit_by(
            places.iter().zip(colors).map(|(&[x, y], color)| Light::new(MapPoint::new(x, y), color, RADIUS)),
        );
        let is_seen = |[from_x, from_y]: [f64; 2], x: f64, y: f64| {
            (1..=300)
                .map(|step| f64::from(step) / 300.0)
                .all(|t| !is_opaque(from_x + (x - from_x) * t, from_y + (y - from_y) * t))
        };
        // What each pixel's channel must be, away from walls and from the edges of shadows.
        let traced =
            CellRect::new(0, 0, 64, 48).cells().flat_map(|pixel| (0..3).map(move |channel| (pixel, channel)));
        let traced = traced.filter_map(|(pixel, channel)| {
            let (x, y, from) =
                (left + f64::from(pixel.x) + 0.5, top + f64::from(pixel.y) + 0.5, places[channel]);
            let around = [[0.0, 0.0], [-0.8, -0.8], [0.8, -0.8], [-0.8, 0.8], [0.8, 0.8]];
            let share = (1.0 - (x - from[0]).hypot(y - from[1]) / RADIUS).max(0.0);
            let mut verdicts = around.iter().map(|by| {
                (!is_opaque(x + by[0], y + by[1])).then(|| share > 0.0 && is_seen(from, x + by[0], y + by[1]))
            });
            let first = verdicts.next()??;
            let value = if first { 255.0 * share * share * (3.0 - 2.0 * share) } else { 0.0 };
            verdicts.all(|it| it == Some(first)).then_some((pixel, channel, value, share > 0.2 && !first))
        });
        let traced: Vec<_> = traced.collect();
        assert!(
            traced.iter().filter(|it| it.2 > 20.0).count() > 500
                && traced.iter().filter(|it| it.3).count() > 200,
            "{grid:?}"
        );

        let mut first: Option<Picture> = None;
        for mut backend in Backend::all() {
            backend.set_lighting(lighting.clone());
            let picture = backend.draw(&room.map, &camera_at(left, top, [64, 48]));
            let wrong = traced.iter().filter(|&&(at, channel, value, _)| {
                (f64::from(picture.at(at.x as u32, at.y as u32)[channel]) - value).abs() > 2.0
            });
            // A ray can slip through a gap, or past a corner, that is finer than the tracer's steps.
            assert!(wrong.clone().count() <= 3, "{grid:?} on {}: {:?}", picture.by, Vec::from_iter(wrong));
            picture.assert_matches_but(2, first.get_or_insert(picture.clone()), 1, &format!("{grid:?}"));
        }
    }
}

#[test]
fn a_walls_face_is_lit_and_nothing_leaks_at_a_corner() {
    // A diamond of cells that touch only at their corners, around the corner of four chunks.
    let mut diamond = Room::new(GridKind::Orthogonal, Cell::new(0, 0));
    diamond.build(CellRect::new(-4, -4, 9, 9).cells().filter(|cell| cell.x.abs() + cell.y.abs() == 3));
    let mut cave = Room::new(GridKind::Orthogonal, Cell::new(0, 0));
    cave.build(CellRect::new(-3, -3, 7, 7).cells().filter(|cell| cell.x.abs().max(cell.y.abs()) > 1));
    let (camera, cell_of) = (camera_at(-60.0, -40.0, [132, 88]), |x: u32, y: u32| {
        [(x / 12) as i32 - 5, (y / 8) as i32 - 5].map(i32::abs)
    });
    for mut backend in Backend::all() {
        for [x, y] in [[6.0, 4.0], [0.0, 0.0], [0.5, 0.5], [17.5, 3.25]] {
            backend.set_lighting(diamond.lit_by([hard(x, y, 200.0)]));
            let picture = backend.draw(&diamond.map, &camera);
            for (x, y) in (0..88).flat_map(|y| (0..132).map(move |x| (x, y))) {
                let steps: i32 = cell_of(x, y).iter().sum();
                assert!(steps <= 3 || picture.at(x, y) == bytes(BLACK), "{x},{y} on {}", picture.by);
            }
            backend.set_lighting(cave.lit_by([hard(x, y, 200.0)]));
            let lit =
                |x, y| bytes(if cell_of(x, y).iter().all(|&far| far <= 2) { Color::WHITE } else { BLACK });
            backend.draw(&cave.map, &camera).assert_matches(
                &Picture::from_fn("the rules", [132, 88], lit),
                0,
                "the cave",
            );
        }
    }
}

#[test]
fn a_torch_in_a_wall_lights_one_side_of_it_from_end_to_end() {
    // The wall is a row of cells on a grid of its own, or one arm of a shape.
    let mut row = Room::new(GridKind::Orthogonal, Cell::new(0, 0));
    row.build(CellRect::new(-9, 2, 30, 1).cells());
    row.map.layer_mut(row.walls).set_offset([1.0, 0.0]);
    let mut arm = Room::new(GridKind::Orthogonal, Cell::new(0, 0));
    let corners = [[-99.0, 16.0], [199.0, 16.0], [199.0, 99.0], [190.0, 99.0], [190.0, 24.0], [-99.0, 24.0]];
    let (layer, shape) = (arm.map.add_layer("", LayerKind::Objects), Shape::Polygon(corners.into()));
    arm.map
        .layer_mut(layer)
        .set_objects([Object::new(1, MapPoint::new(0.0, 0.0)).with_shape(shape)])
        .unwrap();
    arm.barriers = arm.barriers.layer(layer, Barrier::OPAQUE);
    for mut backend in Backend::all() {
        for (room, y, rows) in [(&row, 20.0, 16..48), (&row, 18.0, 0..24), (&arm, 20.0, 16..48)] {
            backend.set_lighting(room.lit_by([hard(31.0, y, 200.0)]));
            let lit = |_, y| bytes(if rows.contains(&y) { Color::WHITE } else { BLACK });
            let picture = backend.draw(&room.map, &Camera::new([64, 48]));
            picture.assert_matches(&Picture::from_fn("the rules", [64, 48], lit), 0, &format!("at {y}"));
        }
    }
}

#[test]
fn a_still_light_is_drawn_once_and_its_shadows_follow_edits() {
    let mut room = Room::new(GridKind::Orthogonal, Cell::new(0, 0));
    let many = CellRect::new(0, 0, 60, 50)
        .cells()
        .map(|at| hard(f64::from(at.x * 40 - 1194), f64::from(at.y * 40 - 996), 19.0).with_intensity(0.5));
    let lighting = room.lit_by(many);
    for mut gpu in Gpu::all() {
        room.map.layer_mut(room.walls).fill(CellRect::new(-9, -9, 99, 99), 0).unwrap();
        gpu.view.set_lighting(lighting.clone());
        let mut frame = |map: &Map, left: f64| {
            let (camera, mut cpu) = (camera_at(left, 0.0, [300, 200]), Backend::all().next().unwrap());
            cpu.set_lighting(lighting.clone());
            gpu.draw(map, &camera).assert_matches_but(4, &cpu.draw(map, &camera), 1, "");
            gpu.renderer.stats().lights_drawn
        };
        assert!(frame(&room.map, 0.0) > 40);
        assert_eq!(frame(&room.map, 0.0), 0);
        room.build([Cell::new(7, 11)]);
        assert!((1..30).contains(&frame(&room.map, 0.0)));
        assert!((1..20).map(|step| frame(&room.map, f64::from(step * 23))).all(|drawn| drawn < 30));
    }
}

#[test]
fn the_back_ends_agree_at_every_zoom_and_white_light_changes_nothing() {
    use Filter::{Nearest, Smooth};
    let (Town { map, layers, tall, .. }, mut lighting) =
        (Town::new(GridKind::Orthogonal, 5), Lighting::new(Color::rgb(30, 40, 90)));
    lighting.lights_mut().extend([
        Light::new(MapPoint::new(3.0, -4.0), Color::rgb(255, 200, 90), 300.0)
            .with_cone(0.7, 2.0)
            .with_shadows(false),
        Light::new(MapPoint::new(-14.0, 9.0), RED, 50.0),
        Light::new(MapPoint::new(f64::NAN, 0.0), RED, 50.0),
        hard(0.0, 0.0, f64::INFINITY),
        hard(0.0, 0.0, 9.0).with_cone(f32::NAN, 1.0),
    ]);
    let lighting = lighting.shadows(&Barriers::default().tile(tall[0], Barrier::OPAQUE)).layers(layers[1]..);
    let views = [
        (1.0, 0.0, Nearest, 4),
        (3.0, 0.0, Nearest, 20),
        (2.3, 0.5, Smooth, 30),
        (0.4, 0.0, Nearest, 30),
        (0.05, 0.3, Nearest, 30),
    ];
    for (zoom, rotation, filter, ties) in views {
        let camera = *Camera::new([120, 90])
            .set_center(MapPoint::new(0.0, 0.0))
            .set_zoom(zoom)
            .set_rotation(rotation)
            .set_filter(filter);
        let (plain, mut first) = (drawn(&map, &camera), None::<Picture>);
        for mut backend in Backend::all() {
            backend.set_lighting(lighting.clone());
            let picture = backend.draw(&map, &camera);
            assert!(picture.mean_difference(&plain) > 5.0);
            picture.assert_matches_but(ties, first.get_or_insert(picture.clone()), 6, &format!("at {zoom}"));
            backend.set_lighting(Lighting::new(Color::WHITE));
            backend.draw(&map, &camera).assert_matches_but(ties, &plain, 5, &format!("white at {zoom}"));
            backend.set_lighting(lighting.clone().set_ambient(Color::WHITE).clone());
            assert!(backend.draw(&map, &camera).mean_difference(&plain) < picture.mean_difference(&plain));
        }
    }
}

#[test]
fn only_the_range_of_layers_and_their_sprites_are_lit() {
    let (mut map, mut sprites) = (Map::new([4, 4]).unwrap(), Sprites::new());
    let (tile, image) = (
        swatches(&mut map, &[Color::WHITE]).tile(0).unwrap(),
        sprites.add_image(&flat([4, 4], Color::WHITE)).unwrap(),
    );
    let layers = [0, 1, 2].map(|x| {
        let layer = map.add_layer("", LayerKind::Tiles);
        map.layer_mut(layer).set(Cell::new(x, 0), tile).unwrap();
        sprites.layer_mut(layer).push(Sprite::new(image, MapPoint::new(f64::from(4 * x + 2), 8.0)));
        layer
    });
    let expected =
        Picture::from_fn("the rules", [12, 8], |x, _| bytes(if x / 4 == 1 { RED } else { Color::WHITE }));
    for mut backend in Backend::all() {
        backend.set_lighting(Lighting::new(RED).layers(layers[1]..layers[2]));
        backend
            .draw_with(&map, &sprites, &Camera::new([12, 8]), Duration::ZERO)
            .assert_matches(&expected, 0, "");
    }
}

#[test]
fn tiles_and_objects_give_light_by_a_property() {
    let properties = |color: Property| {
        [("light", color), ("light_radius", Property::Int(30)), ("light_y", Property::Float(-2.0))]
            .into_iter()
            .collect()
    };
    let mut room = Room::new(GridKind::Orthogonal, Cell::new(0, 0));
    let options = TilesetOptions::default()
        .tile_metadata(0, Metadata::default().with_properties(properties(Property::Color(RED))));
    let torch =
        room.map.add_tileset("", &flat([12, 8], Color::TRANSPARENT), &options).unwrap().tile(0).unwrap();
    let [tiles, objects] = [LayerKind::Tiles, LayerKind::Objects].map(|kind| room.map.add_layer("", kind));
    let (plain, camera) = (room.map.clone(), Camera::new([64, 48]));
    let lamp = Object::new(1, MapPoint::new(40.0, 30.0))
        .with_size([4.0; 2])
        .with_properties(properties(Property::Text("#00ff00".into())));
    let put_out = Object::new(2, MapPoint::new(20.0, 40.0)).with_size([12.0, 8.0]).with_tile(torch);
    let put_out = put_out.with_properties(properties(Property::Bool(false)));
    let lights = [(-6.0, 10.0, RED), (42.0, 30.0, Color::rgb(0, 255, 0))]
        .map(|(x, y, it)| Light::new(MapPoint::new(x, y), it, 30.0));
    for mut backend in Backend::all() {
        backend.set_lighting(room.lit_by(lights));
        let (expected, mut map) = (backend.draw(&plain, &camera), plain.clone());
        backend.set_lighting(room.lit_by([]));
        assert!(backend.draw(&map, &camera).pixels.iter().all(|&pixel| pixel == bytes(BLACK)));
        map.layer_mut(tiles).set(Cell::new(-1, 1), torch).unwrap();
        map.layer_mut(objects).set_objects([lamp.clone(), put_out.clone()]).unwrap();
        backend.draw(&map, &camera).assert_matches(&expected, 0, "");
    }
}
