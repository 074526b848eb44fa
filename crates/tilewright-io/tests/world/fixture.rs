//! Files of format 1, which every release must open. They are never written again.

use std::fs;
use std::path::Path;
use std::time::Duration;

use tilewright_core::{
    CellRect, Color, Flip, LayerKind, Layout, Map, MapPoint, TerrainOptions, TilesetOptions, store,
};
use tilewright_io::world::WorldFile;

use crate::support::*;

const FRAMES: [(u32, Duration); 2] = [(2, Duration::from_millis(150)), (0, Duration::from_nanos(16_666_667))];
const CHEST: CellRect = CellRect::new(-3, 4, 2, 1);
const LAKE: CellRect = CellRect::new(-70, -70, 140, 75);
const BOUNDS: CellRect = CellRect::new(-3, 60, 9, 7);

fn flip(bits: i32) -> Flip {
    let all = [Flip::DIAGONAL, Flip::VERTICAL, Flip::HORIZONTAL].into_iter().enumerate();
    all.filter(|(at, _)| bits >> at & 1 == 1).fold(Flip::NONE, |sum, (_, flip)| sum | flip)
}

/// The art, layers and generator, as the game builds them.
fn game() -> Map {
    let mut map = map_with(&[("props", 4)], &["grass"]);
    let cut = TilesetOptions::default().margin(1).spacing(2).animation(1, FRAMES);
    map.add_tileset("wälle \"2\"", &picture(7, 7, 1), &cut).unwrap();
    let water = TerrainOptions::default().layout(Layout::Binary).priority(-4).shadow([-1, 1], 0.3);
    map.add_terrain("water", &picture(8, 8, 2), &water.full_tile(&picture(2, 2, 3))).unwrap();
    map.add_terrain("sand", &picture(4, 2, 4), &TerrainOptions::default().layout(Layout::Plain)).unwrap();
    with_meadow(map, meadow_id())
}

/// Saves what the fixtures hold, in today's format.
fn write_worlds(folder: &Path) {
    let mut map = game();
    map.set_background(Color::rgba(1, 2, 3, 4));
    map.set_start(MapPoint::new(-0.1, 1e9));
    let [ground, things, cost] = LAYERS.map(|(name, _)| map.find_layer(name).unwrap());
    map.layer_mut(things).set_opacity(0.7).set_tint(Color::rgba(9, 8, 7, 6));
    map.layer_mut(things).set_offset([1.5, -2.0]).set_parallax([0.5, 2.0]);
    map.layer_mut(cost).set_visible(false).set_offset([f64::INFINITY, f64::NAN]);
    let water = map.find_terrain("water");
    map.layer_mut(ground).fill(LAKE, water).unwrap();
    for (name, image) in [("props.png", map.tilesets()[0].image().unwrap()), ("sand.png", &picture(4, 2, 4))]
    {
        let [width, height] = image.size();
        image::save_buffer(folder.join(name), image.rgba(), width, height, image::ColorType::Rgba8).unwrap();
    }
    let options = plain().link_tileset("props", "props.png").link_terrain("sand", "sand.png");
    let mut file = WorldFile::create(folder.join("endless.tilewright"), &map, &options).unwrap();
    (0..8).for_each(|x| set(&mut map, "things", x, -1, &tile("wälle \"2\"", 3, flip(x))));
    set(&mut map, "things", i32::MAX, i32::MIN, &tile("props", 0, Flip::NONE));
    set(&mut map, "ground", 0, 10, &terrain("sand"));
    set(&mut map, "ground", 1, 10, &Named::Nothing);
    set(&mut map, "cost", 0, 10, &Named::Number(u32::MAX));
    set(&mut map, "cost", 1, 10, &Named::Number(0));
    file.save(&map, &plain().data("player", *b"Ada\0\xff").data_at("chest", CHEST, [1, 2, 3])).unwrap();

    let mut map = Map::bounded([3, 5], BOUNDS).unwrap();
    let layer = map.add_layer("height", LayerKind::Numbers);
    map.layer_mut(layer).write(BOUNDS, &(0..63).collect::<Vec<u32>>()).unwrap();
    WorldFile::create(folder.join("bounded.tilewright"), &map, &plain()).unwrap();
}

fn check_art(map: &Map) {
    let tilesets = store::tileset_recipes(map).map(|it| {
        let animations = it.animations.clone().into_iter().collect::<Vec<_>>();
        (it.name, it.tileset.image().unwrap().clone(), it.margin, it.spacing, animations)
    });
    let props = ("props", picture(2, 8, b'p'), 0, 0, vec![]);
    let walls = ("wälle \"2\"", picture(7, 7, 1), 1, 2, vec![(1, FRAMES.to_vec())]);
    assert_eq!(tilesets.collect::<Vec<_>>(), [props, walls]);
    let terrains = store::terrain_recipes(map)
        .map(|it| (it.name, it.image.clone(), it.layout, it.priority, it.shadow, it.full_tile.cloned()));
    let expected = [
        ("grass", picture(8, 8, b'g'), Layout::Standard, None, None, None),
        ("water", picture(8, 8, 2), Layout::Binary, Some(-4), Some(([-1, 1], 0.3)), Some(picture(2, 2, 3))),
        ("sand", picture(4, 2, 4), Layout::Plain, None, None, None),
    ];
    assert_eq!(terrains.collect::<Vec<_>>(), expected);
}

fn check_endless(map: &Map) {
    check_art(map);
    assert_eq!((map.cell_size(), map.bounds(), map.generator_id()), ([2, 2], None, Some(&meadow_id())));
    assert_eq!((map.background(), map.start()), (Color::rgba(1, 2, 3, 4), MapPoint::new(-0.1, 1e9)));
    assert_eq!(map.layers().iter().map(|it| (it.name(), it.kind())).collect::<Vec<_>>(), LAYERS);
    let [ground, things, cost] = map.layers() else { unreachable!() };
    assert_eq!([ground, things, cost].map(|it| it.visible()), [true, true, false]);
    assert_eq!((things.opacity(), things.tint()), (0.7, Color::rgba(9, 8, 7, 6)));
    assert_eq!([things.offset(), things.parallax()], [[1.5, -2.0], [0.5, 2.0]]);
    assert!(cost.offset()[0] == f64::INFINITY && cost.offset()[1].is_nan());

    for cell in CellRect::new(-71, -71, 142, 77).cells() {
        let expected = if LAKE.contains(cell) { terrain("water") } else { Named::NotLoaded };
        assert_eq!(get(map, "ground", cell.x, cell.y), expected);
    }
    (0..8).for_each(|x| assert_eq!(get(map, "things", x, -1), tile("wälle \"2\"", 3, flip(x))));
    assert_eq!(get(map, "things", 8, -1), Named::Nothing);
    assert_eq!(get(map, "things", i32::MAX, i32::MIN), tile("props", 0, Flip::NONE));
    for (layer, first) in [("ground", terrain("sand")), ("cost", Named::Number(u32::MAX))] {
        assert_eq!([0, 1, 2].map(|x| get(map, layer, x, 10)), [first, Named::Nothing, Named::NotLoaded]);
    }
}

fn check_worlds(folder: &Path) {
    let path = folder.join("endless.tilewright");
    let (mut file, mut map) = (WorldFile::open(&path).unwrap(), game());
    check_endless(&file.load().unwrap());
    file.load_into(&mut map).unwrap();
    check_endless(&map);
    set(&mut map, "cost", 9, 9, &Named::Number(4));
    file.save(&map, &plain()).unwrap();
    let map = tilewright_io::load(&path).unwrap();
    check_endless(&map);
    assert_eq!(get(&map, "cost", 9, 9), Named::Number(4));
    assert_eq!(file.data("player").unwrap().unwrap(), b"Ada\0\xff");
    assert_eq!(file.data_in(CellRect::new(-2, 4, 1, 1)).unwrap(), [("chest".into(), vec![1, 2, 3])]);
    assert_eq!(file.data_in(CellRect::new(-1, 4, 1, 1)).unwrap(), []);

    let (map, mut heights) = (tilewright_io::load(folder.join("bounded.tilewright")).unwrap(), [9u32; 63]);
    assert_eq!((map.cell_size(), map.bounds(), map.generator_id()), ([3, 5], Some(BOUNDS), None));
    map.layers()[0].read(BOUNDS, &mut heights).unwrap();
    assert!(heights.into_iter().eq(0..63));
}

#[test]
fn format_1_opens_whole_and_takes_a_save() {
    let copy = tempfile::tempdir().unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/world/format-1")).unwrap().flatten()
    {
        fs::write(copy.path().join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
    }
    check_worlds(copy.path());
}

#[test]
fn every_feature_survives_a_save() {
    let folder = tempfile::tempdir().unwrap();
    write_worlds(folder.path());
    check_worlds(folder.path());
}
