//! Layers among Bevy's sprites and meshes.

use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy_tilewright::{Tilemap, YSort};
use tilewright::{Cell, CellRect, LayerKind, Map, MapPoint};

use crate::offscreen::Offscreen;
use crate::support::*;

/// Red all over, and green over its right half. `cells` span the picture's width.
fn two_layers(cells: u32) -> (Tilemap, Vec3) {
    let mut map = Map::new([8, 8]).unwrap();
    add_filled(&mut map, CellRect::new(0, 0, cells, cells), RED);
    add_filled(&mut map, CellRect::new(cells as i32 / 2, 0, cells, cells), GREEN);
    (Tilemap::new(map), Vec2::splat(SIZE[0] as f32 / (8 * cells) as f32).extend(1.0))
}

/// `thing` is a blue bar across the middle of the picture.
fn check_layers_around(mut app: Offscreen, thing: impl Bundle) {
    app.corner_camera();
    let thing = app.spawn(thing);
    // The second is so far out that the overview draws it.
    for cells in [16, 1024] {
        let (tilemap, scale) = two_layers(cells);
        let map = app.spawn((tilemap, Transform::from_xyz(0.0, 0.0, 5.0).with_scale(scale)));
        let cases = [
            (9.0, [BLUE; 2]),
            (4.9, [RED, GREEN]),
            (5.0, [BLUE, GREEN]),
            (5.9, [BLUE, GREEN]),
            (6.0, [BLUE; 2]),
        ];
        for (z, expected) in cases {
            app.entity(thing).insert(Transform::from_xyz(64.0, -48.0, z));
            let picture = app.settled();
            assert_eq!(
                [rgb(&picture, 40, 48), rgb(&picture, 88, 48)],
                expected,
                "at z {z}, over {cells} cells"
            );
            assert_eq!([rgb(&picture, 40, 10), rgb(&picture, 88, 10)], [RED, GREEN]);
        }
        app.entity(thing).insert(Transform::from_xyz(64.0, -48.0, 9.0));
        app.entity(map).despawn();
    }
}

#[test]
fn a_sprite_goes_between_layers_from_near_and_far() {
    check_layers_around(Offscreen::empty(), Sprite::from_color(bevy_color(BLUE), Vec2::new(80.0, 16.0)));
}

#[test]
fn an_opaque_mesh_does_too() {
    let mut app = Offscreen::empty();
    let mesh = app.app.world_mut().add_asset(Rectangle::new(80.0, 16.0));
    let material = app.app.world_mut().add_asset::<ColorMaterial>(bevy_color(BLUE));
    check_layers_around(app, (Mesh2d(mesh), MeshMaterial2d(material)));
}

#[test]
fn and_so_does_another_map() {
    let mut bar = Map::bounded([8, 8], CellRect::new(0, 0, 10, 2)).unwrap();
    add_filled(&mut bar, CellRect::new(0, 0, 10, 2), BLUE);
    let mut app = Offscreen::empty();
    app.corner_camera();
    let (tilemap, scale) = two_layers(1024);
    app.spawn((tilemap, Transform::from_scale(scale)));
    app.spawn((Tilemap::new(bar), Anchor::CENTER, Transform::from_xyz(64.0, -48.0, 0.5)));
    let picture = app.settled();
    assert_eq!([rgb(&picture, 40, 48), rgb(&picture, 88, 48)], [BLUE, GREEN]);
}

/// Over red ground, a green tree of 16x32 pixels whose base is at y 48, and a white one whose base is at y 64.
fn grove(origin_x: f64) -> Tilemap {
    let mut map = Map::new([16, 16]).unwrap();
    map.set_origin(MapPoint::new(origin_x, 0.0));
    add_filled(&mut map, CellRect::new(0, 0, 4, 6), RED);
    let trees = map.add_layer("trees", LayerKind::Tiles);
    for (cell, color) in [(Cell::new(1, 2), GREEN), (Cell::new(2, 3), WHITE)] {
        let tree = flat_tile(&mut map, [16, 32], color);
        map.layer_mut(trees).set_y_sorted(true).set(cell, tree).unwrap();
    }
    Tilemap::new(map)
}

fn walker(color: [u8; 3], width: f32) -> impl Bundle {
    (Sprite::from_color(bevy_color(color), Vec2::new(width, 40.0)), Anchor::BOTTOM_CENTER, YSort::default())
}

#[test]
fn a_y_sorted_sprite_walks_behind_and_before_the_trees_of_neighbouring_maps() {
    let mut app = Offscreen::empty();
    app.corner_camera();
    app.spawn(grove(0.0));
    app.spawn(grove(64.0));
    let sprite = app.spawn(walker(BLUE, 128.0));
    app.settle();
    for (y, expected) in
        [(47.0, [GREEN, WHITE]), (48.0, [BLUE, WHITE]), (63.0, [BLUE, WHITE]), (64.0, [BLUE; 2])]
    {
        let transform = Transform::from_xyz(64.0, -y, -3.0);
        app.entity(sprite).insert(transform);
        let picture = app.next();
        for left in [0, 64] {
            assert_eq!([rgb(&picture, left + 24, 40), rgb(&picture, left + 40, 40)], expected, "at y {y}");
        }
        assert_eq!(rgb(&picture, 4, 40), BLUE, "it is over the ground, whatever its own z");
        assert_eq!(app.get::<Transform>(sprite), &transform);
    }
    app.entity(sprite).insert(YSort::from_offset(1.0));
    assert_eq!(rgb(&app.next(), 40, 40), WHITE);
    app.entity(sprite).remove::<YSort>();
    assert_eq!(rgb(&app.next(), 4, 40), RED);
}

#[test]
fn y_sorted_entities_take_their_children_along_with_or_without_a_map() {
    let mut app = Offscreen::empty();
    app.corner_camera();
    let hat =
        (Sprite::from_color(bevy_color(BLACK), Vec2::new(128.0, 4.0)), Transform::from_xyz(0.0, 10.0, 50.0));
    app.spawn((walker([255, 255, 0], 8.0), Transform::from_xyz(8.0, -52.0, 0.0)));
    app.spawn((walker(BLUE, 128.0), Transform::from_xyz(64.0, -50.0, 0.0), children![hat]));
    let picture = app.settled();
    assert_eq!([8, 24].map(|x| rgb(&picture, x, 40)), [[255, 255, 0], BLACK]);
    assert_eq!([8, 24].map(|x| rgb(&picture, x, 45)), [[255, 255, 0], BLUE]);

    app.spawn(grove(0.0));
    let picture = app.settled();
    assert_eq!([8, 24, 40].map(|x| rgb(&picture, x, 40)), [[255, 255, 0], BLACK, WHITE]);
}

#[test]
fn a_crowd_of_bevy_sprites_sorts_as_our_own_do() {
    let (mut app, mut map) = (Offscreen::empty(), Map::new([8, 8]).unwrap());
    let trees = map.add_layer("trees", LayerKind::Tiles);
    let kinds = [GREEN, WHITE].map(|color| flat_tile(&mut map, [8, 20], color));
    for cell in CellRect::new(0, 0, 16, 12).cells().filter(|cell| (cell.x * 7 + cell.y * 3) % 5 == 0) {
        map.layer_mut(trees).set_y_sorted(true).set(cell, kinds[cell.y as usize % 2]).unwrap();
    }
    let mut sprites = tilewright::Sprites::new();
    for index in 0..90_u8 {
        let (color, x, y) =
            ([index * 2, 0, 255 - index], f32::from(index) * 37.0 % 128.0, f32::from(index) * 53.0 % 97.0);
        let image = sprites.add_image(&flat([10, 14], color)).unwrap();
        sprites.layer_mut(trees).push(tilewright::Sprite::new(image, MapPoint::new(x.into(), y.into())));
        let sprite = Sprite::from_color(bevy_color(color), Vec2::new(10.0, 14.0));
        app.spawn((sprite, YSort::from_offset(-7.0), Transform::from_xyz(x, 7.0 - y, 0.0)));
    }
    app.corner_camera();
    app.spawn(Tilemap::new(map.clone()));
    assert_same("crowd", &on_cpu(&map, &sprites, &tilewright::Camera::new(SIZE)), &app.settled());
}

#[test]
fn a_y_sorted_sprite_joins_the_level_that_it_stands_on() {
    let mut app = Offscreen::empty();
    app.corner_camera();
    // The second level has more ground layers, which would cover a walker among the first one's trees.
    for (left, grounds) in [(0, 1), (4, 3)] {
        let cells = CellRect::new(left, 0, 4, 6);
        let mut map = Map::bounded([16, 16], cells).unwrap();
        (0..grounds).for_each(|_| _ = add_filled(&mut map, cells, RED));
        let (trees, tree) = (map.add_layer("trees", LayerKind::Tiles), flat_tile(&mut map, [16, 32], GREEN));
        map.layer_mut(trees).set_y_sorted(true).set(Cell::new(left + 1, 2), tree).unwrap();
        app.spawn(Tilemap::new(map));
        app.spawn((walker(BLUE, 48.0), Transform::from_xyz(16.0 * left as f32 + 24.0, -44.0, 0.0)));
    }
    let picture = app.settled();
    assert_eq!([8, 24, 72, 88].map(|x| rgb(&picture, x, 40)), [BLUE, GREEN, BLUE, GREEN]);
}

#[test]
fn blended_meshes_at_one_z_keep_their_order() {
    let mut app = Offscreen::empty();
    app.corner_camera();
    app.spawn(two_layers(16).0);
    let mesh = app.app.world_mut().add_asset(Rectangle::new(80.0, 16.0));
    for color in [BLUE, WHITE, BLACK] {
        let material = app.app.world_mut().add_asset::<ColorMaterial>(bevy_color(color).with_alpha(0.9));
        app.spawn((Mesh2d(mesh.clone()), MeshMaterial2d(material), Transform::from_xyz(64.0, -48.0, 5.0)));
    }
    let first = rgb(&app.settled(), 40, 48);
    assert_ne!(first, RED);
    assert_eq!([(); 6].map(|()| rgb(&app.next(), 40, 48)), [first; 6]);
}

#[test]
fn a_tile_object_on_the_walkers_own_layer_does_not_take_it_from_the_trees() {
    let (mut app, mut tilemap) = (Offscreen::empty(), grove(0.0));
    app.corner_camera();
    let (people, barrel) =
        (tilemap.add_layer("people", LayerKind::Objects), flat_tile(&mut tilemap, [4, 4], BLACK));
    let barrel = tilewright::Object::new(1, MapPoint::new(4.0, 80.0)).with_size([4.0; 2]).with_tile(barrel);
    tilemap.layer_mut(people).set_y_sorted(true).add_object(barrel).unwrap();
    let z = tilemap.layer_z(people);
    app.spawn(tilemap);
    let sprite = app.spawn((walker(BLUE, 48.0), Transform::from_xyz(24.0, -44.0, z)));
    let picture = app.settled();
    assert_eq!([8, 24].map(|x| rgb(&picture, x, 40)), [BLUE, GREEN]);

    app.entity(sprite).insert(YSort::default().on_layer("people"));
    assert_eq!(rgb(&app.next(), 24, 40), BLUE);
    app.entity(sprite).insert((YSort::default().on_layer("filled"), Transform::from_xyz(24.0, -70.0, z)));
    let picture = app.next();
    assert_eq!(
        [8, 24].map(|x| rgb(&picture, x, 40)),
        [BLUE, GREEN],
        "it lies on the ground, under all trees"
    );
}
