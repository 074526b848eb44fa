//! An old save in a map that was built with other art and layers.

use tilewright_core::{Cell, CellRect, Flip, LayerKind, Map, MapPoint, Value};
use tilewright_io::world::WorldErrorKind::Mismatch;

use crate::support::*;

fn old_save() -> Place {
    let (place, mut map) = (Place::new(), small_map());
    set(&mut map, "things", 0, 0, &tile("props", 3, Flip::ROTATE_90));
    set(&mut map, "things", 100, 0, &tile("walls", 0, Flip::VERTICAL));
    set(&mut map, "ground", 0, 0, &terrain("water"));
    map.set_start(MapPoint::new(10.0, 20.0));
    place.create(&map);
    place
}

#[test]
fn cells_follow_their_names_through_later_saves() {
    let place = old_save();
    let mut map = Map::new([2, 2]).unwrap();
    add_art(&mut map, &[("signs", 5), ("walls", 9), ("props", 6)], &["lava", "water", "mud"]);
    for (name, kind) in [("roofs", LayerKind::Tiles), LAYERS[1], LAYERS[0]] {
        map.add_layer(name, kind);
    }
    set(&mut map, "roofs", 0, 0, &tile("signs", 4, Flip::NONE));
    set(&mut map, "things", 900, 0, &tile("signs", 4, Flip::NONE));
    let mut file = place.open();
    file.load_into(&mut map).unwrap();
    set(&mut map, "things", 1, 0, &tile("props", 5, Flip::NONE));
    set(&mut map, "ground", 200, 0, &terrain("lava"));
    file.save(&map, &plain()).unwrap();

    for map in [map, place.load()] {
        assert_eq!(get(&map, "things", 0, 0), tile("props", 3, Flip::ROTATE_90));
        assert_eq!(get(&map, "things", 1, 0), tile("props", 5, Flip::NONE));
        assert_eq!(get(&map, "things", 100, 0), tile("walls", 0, Flip::VERTICAL));
        assert_eq!(get(&map, "things", 900, 0), Named::Nothing);
        assert_eq!(get(&map, "roofs", 0, 0), tile("signs", 4, Flip::NONE));
        assert_eq!([0, 200].map(|x| get(&map, "ground", x, 0)), [terrain("water"), terrain("lava")]);
        assert_eq!(
            map.layers().iter().map(|it| it.name()).collect::<Vec<_>>(),
            ["roofs", "things", "ground"]
        );
    }
}

#[test]
fn what_has_no_match_is_named_and_the_map_is_left_alone() {
    let place = old_save();
    let furnished = |mut map: Map, things| {
        add_art(&mut map, &[("props", 4), ("walls", 1)], &["water"]);
        map.add_layer("ground", LayerKind::Terrain);
        map.add_layer("things", things);
        map
    };
    let narrow = Map::bounded([2, 2], CellRect::new(0, 0, 100, 1)).unwrap();
    for (mut map, words) in [
        (map_with(&[("props", 4)], &["water"]), "tileset \"walls\""),
        (map_with(&[("props", 3), ("walls", 1)], &["water"]), "index 3 of tileset \"props\""),
        (map_with(&[("props", 4), ("walls", 1)], &["grass"]), "terrain \"water\""),
        (furnished(Map::new([2, 2]).unwrap(), LayerKind::Numbers), "layer of tiles named \"things\""),
        (furnished(narrow, LayerKind::Tiles), "cell 100,0"),
    ] {
        let start = map.start();
        assert_refused(place.open().load_into(&mut map), Mismatch, words);
        assert!(map.start() == start && map.layers().iter().all(|layer| layer.cell_bytes() == 0));
    }
}

#[test]
fn things_that_share_a_name_pair_in_order() {
    let build = || {
        let mut map = Map::new([2, 2]).unwrap();
        add_art(&mut map, &[("same", 1), ("same", 2)], &[]);
        let layers =
            [LayerKind::Tiles, LayerKind::Numbers, LayerKind::Tiles].map(|it| map.add_layer("same", it));
        (map, layers)
    };
    let (place, (mut map, layers), cell) = (Place::new(), build(), Cell::new(0, 0));
    let values: [Value; 3] = [map.tilesets()[1].tile(0).into(), 5.into(), map.tilesets()[0].tile(0).into()];
    layers.iter().zip(values).for_each(|(&layer, value)| map.layer_mut(layer).set(cell, value).unwrap());
    place.create(&map);
    let (mut map, _) = build();
    place.open().load_into(&mut map).unwrap();
    assert_eq!(layers.map(|layer| map.layer(layer).get(cell)), values);
}

#[test]
fn the_start_stays_over_its_cell_when_cells_grow() {
    let (place, mut map) = (Place::new(), Map::new([2, 2]).unwrap());
    map.set_start(MapPoint::new(10.0, 20.0));
    place.create(&map);
    let mut larger = Map::new([4, 8]).unwrap();
    place.open().load_into(&mut larger).unwrap();
    assert_eq!(larger.start(), MapPoint::new(20.0, 80.0));
}

#[test]
fn linked_art_is_embedded_once_it_has_been_repainted() {
    let (place, mut map) = (Place::new(), map_with(&[("props", 4)], &["grass"]));
    let (sheet, grass) = (map.tilesets()[0].clone(), map.find_terrain("grass").unwrap());
    for (name, image) in [("props.png", sheet.image().unwrap()), ("grass.png", &picture(8, 8, b'g'))] {
        let ([width, height], path) = (image.size(), place.folder.path().join(name));
        image::save_buffer(path, image.rgba(), width, height, image::ColorType::Rgba8).unwrap();
    }
    let linked = plain().link_tileset("props", "props.png").link_terrain("grass", "grass.png");
    let mut file = tilewright_io::world::WorldFile::create(&place.path, &map, &linked).unwrap();
    map.replace_tileset_image(&sheet, &picture(2, 12, 1)).unwrap();
    map.replace_terrain_image(grass, &picture(8, 8, 2)).unwrap();
    file.save(&map, &plain()).unwrap();
    let loaded = place.load();
    assert_eq!(loaded.tilesets()[0].image(), Some(&picture(2, 12, 1)));
    assert_eq!(tilewright_core::store::terrain_recipes(&loaded).next().unwrap().image, &picture(8, 8, 2));
}
