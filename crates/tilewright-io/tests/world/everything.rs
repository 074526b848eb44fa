//! Every kind of grid, art, layer and note, in a project of several levels. `format-1/everything.tilewright` holds
//! the same, and is never written again.

use std::time::Duration;

use serde_json::json;
use tilewright_core::*;
use tilewright_cpu::{Frame, Renderer};
use tilewright_io::Project;
use tilewright_io::world::{WorldBytes, WorldErrorKind, WorldFile};

use crate::support::*;

const BOUNDS: CellRect = CellRect::new(-2, -1, 9, 8);
const GRIDS: [GridKind; 5] = [
    GridKind::Orthogonal,
    GridKind::Isometric,
    GridKind::Hexagonal(Stagger::EvenColumns, 4),
    GridKind::Staggered(Stagger::OddRows),
    GridKind::Oblique([3, -1]),
];

fn properties() -> Properties {
    let inner = [("z", Property::Null), ("a", Property::Float(-0.1))].into_iter().collect();
    let all = [
        Property::Bool(true),
        Property::Int(i64::MIN),
        Property::Text("it's\n\"ü\"".into()),
        Property::Color(Color::rgba(1, 2, 3, 0)),
        Property::File("../a b".into()),
        Property::Object(Reference::new(7)),
        Property::Object(Reference::new("7").with_level("iid")),
        Property::Enum { name: "E".into(), value: "V".into() },
        Property::Point(Cell::new(-1, 2)),
        Property::Tile { tileset: "t".into(), origin: [1, 2], size: [3, 4] },
        Property::Class { name: "C".into(), members: inner },
    ];
    [("list", Property::List(all.into()))].into_iter().collect()
}

fn metadata(class: &str) -> Metadata {
    Metadata::default().with_id(class).with_class(class).with_properties(properties())
}

fn shapes() -> Vec<Object> {
    let line = vec![[0.0, 0.5], [3.0, -4.0]];
    let text = Shape::Text { text: "hi".into(), style: properties() };
    let all = [
        Shape::Rectangle,
        Shape::Ellipse,
        Shape::Capsule,
        Shape::Point,
        Shape::Polygon(line.clone()),
        Shape::Polyline(line),
        text,
    ];
    let object = |(shape, id): (Shape, u32)| {
        Object::new(id, MapPoint::new(5.0 * f64::from(id), 9.5))
            .with_shape(shape)
            .with_name("n")
            .with_class("c")
            .with_properties(properties())
            .with_size([6.0, 9.0])
            .with_anchor([0.5, 1.0])
            .with_rotation(0.3)
            .with_opacity(0.8)
            .with_visible(id != 2)
    };
    all.into_iter().zip(1..).map(object).collect()
}

fn level(grid: GridKind) -> Map {
    let mut map = Map::bounded([8, 8], BOUNDS).unwrap();
    map.set_grid(grid).unwrap();
    map.set_draw_order(DrawOrder::LeftUp);
    map.set_origin(MapPoint::new(20.0, 10.0));
    map.set_parallax_origin(MapPoint::new(-3.0, 4.0));
    map.set_metadata(metadata("map"));

    let corners = WangSet::new("c", WangKind::Corner, ["a", "b"])
        .tile(0, [0, 1, 0, 1, 0, 1, 0, 1], 1.0)
        .tile(1, [0, 2, 0, 2, 0, 2, 0, 2], 0.5)
        .tile(2, [0, 2, 0, 1, 0, 1, 0, 1], 1.0);
    let cut = TilesetOptions::default()
        .metadata(metadata("sheet"))
        .tile_metadata(3, metadata("tile").with_collision(shapes()));
    let cut = cut
        .wang_set(WangSet::edges("road", 4))
        .wang_set(corners.flips(&[Flip::ROTATE_90, Flip::VERTICAL], true));
    let sheet = map.add_tileset("sheet", &picture(40, 32, 1), &cut).unwrap();
    let tall = map
        .add_tileset(
            "tall",
            &picture(6, 14, 2),
            &TilesetOptions::default().tile_size([6, 14]).offset([1, -2]),
        )
        .unwrap();
    let fitted = TilesetOptions::default().fit_to_cell(true).keep_aspect(true);
    let collection =
        map.add_collection("all", [(5, picture(3, 9, 3)), (900, picture(12, 5, 4))], &fitted).unwrap();
    let tiles = [sheet.tile(3), tall.tile(0), collection.tile(5), collection.tile(900)].map(Option::unwrap);

    let back = map.add_layer("back", LayerKind::Image);
    map.layer_mut(back)
        .set_image(
            &picture(5, 5, 5),
            &ImageOptions::default().position([1.0, 2.0]).size([10.0, 7.0]).repeat([true, false]),
        )
        .unwrap();
    if matches!(grid, GridKind::Orthogonal | GridKind::Isometric) {
        add_terrain(&mut map, &sheet);
    }
    let things = map.add_layer("things", LayerKind::Tiles);
    let mut layer = map.layer_mut(things);
    for (cell, n) in BOUNDS.cells().zip(0..).step_by(5) {
        layer
            .set(
                cell,
                tiles[n % 4].with_flip(
                    [Flip::ROTATE_60, Flip::ROTATE_120 | Flip::HORIZONTAL, Flip::ROTATE_90][n % 3],
                ),
            )
            .unwrap();
    }
    layer
        .set_y_sorted(true)
        .set_metadata(metadata("layer"))
        .set_groups([Group::new("outer", metadata("group")), Group::new("inner", Metadata::default())]);
    layer.set_autotiled(grid == GridKind::Orthogonal).unwrap();
    let fine =
        map.add_layer_with_cells("fine", LayerKind::Tiles, [4, 6], CellRect::new(0, 0, 20, 3)).unwrap();
    let free =
        tiles.map(|tile| FreeTile::new(Cell::new(15, 1), tile).with_offset([1.5, -2.0]).with_opacity(0.5));
    map.layer_mut(fine).set_blend(Blend::SoftLight).set_free_tiles(free).unwrap();
    let objects = map.add_layer("objects", LayerKind::Objects);
    map.layer_mut(objects)
        .set_objects(shapes().into_iter().zip(tiles.into_iter().cycle()).map(|(it, tile)| it.with_tile(tile)))
        .unwrap();
    let fog = map.add_layer("fog", LayerKind::Colors);
    map.layer_mut(fog)
        .set_blend(Blend::Multiply)
        .set_smooth(true)
        .fill(CellRect::new(2, 2, 3, 2), Color::rgba(9, 200, 7, 250))
        .unwrap();
    map
}

fn add_terrain(map: &mut Map, sheet: &Tileset) {
    let edge = Edge::new(EdgeStyle::Voronoi)
        .roundness(0.3)
        .roughness(1.0)
        .outline(1.5)
        .outline_color(Color::rgb(9, 8, 7))
        .softness(2.0)
        .seed(u32::MAX);
    let frames = [6, 7].map(|blue| (picture(8, 8, blue * 30), Duration::from_millis(100)));
    let plain = TerrainOptions::default()
        .layout(Layout::Plain)
        .edge(edge)
        .animation(frames)
        .variant(&picture(8, 8, 8), 0.5)
        .part_variant(3, &picture(8, 8, 99), 2.0);
    let mut terrains = vec![
        map.add_terrain("plain", &picture(8, 8, 9), &plain).unwrap(),
        map.add_terrain("five", &picture(40, 8, 10), &TerrainOptions::default().layout(Layout::Minimal))
            .unwrap(),
    ];
    if map.grid() == GridKind::Orthogonal {
        let options = TerrainOptions::default().layout(Layout::RpgMaker);
        terrains.push(map.add_terrain("a2", &picture(16, 24, 11), &options).unwrap());
    }
    terrains.extend(
        sheet
            .wang_colors()
            .skip(1)
            .map(|color| map.add_wang_terrain(color.name(), &color, &TerrainOptions::default()).unwrap()),
    );
    let ground = map.add_layer("ground", LayerKind::Terrain);
    map.layer_mut(ground)
        .write(BOUNDS, &(0..72).map(|n| Some(terrains[n * n / 37 % terrains.len()])).collect::<Vec<_>>())
        .unwrap();
}

/// Any project will do as the list of levels.
fn listing(place: &Place) -> Project {
    let level = |n: usize| {
        json!({
            "identifier": format!("L{n}"), "iid": format!("i{n}"), "uid": n, "worldX": 8 * n, "worldY": -8, "worldDepth": n % 2, "pxWid": 8, "pxHei": 16, "__bgColor": "#000000",
            "__neighbours": [{"levelIid": "i0", "dir": "w"}], "fieldInstances": [{"__identifier": "f", "__type": "Int", "__value": n}], "layerInstances": [],
        })
    };
    let world = |name: &str, levels: std::ops::Range<usize>| json!({"identifier": name, "worldLayout": "Free", "levels": levels.map(level).collect::<Vec<_>>()});
    let path = place.folder.path().join("p.ldtk");
    let file = json!({"jsonVersion": "1.5.3", "bgColor": "#102030", "defs": {}, "worlds": [world("A", 0..3), world("B", 3..5)]});
    std::fs::write(&path, file.to_string()).unwrap();
    Project::open_blocking(path).unwrap()
}

fn pixels(map: &Map, ms: u64) -> Vec<u8> {
    let mut pixels = vec![0; 4 * 140 * 100];
    let frame = Frame::default().time(Duration::from_millis(ms));
    Renderer::new().draw(map, &Sprites::new(), &Camera::new([140, 100]), &frame, &mut pixels).unwrap();
    pixels
}

/// All that a game can read of a map.
fn facts(map: &Map) -> String {
    let layer = |it: &Layer| {
        let cells: Vec<Value> = it.bounds().unwrap().cells().map(|cell| it.get(cell)).collect();
        let look = (it.blend(), it.y_sorted(), it.smooth(), it.autotiled(), it.cell_size(), it.bounds());
        format!(
            "{it:?} {:?}",
            (look, cells, it.metadata(), it.groups(), it.objects(), it.free_tiles(), it.image())
        )
    };
    let layers: Vec<String> = map.layers().iter().map(layer).collect();
    format!(
        "{:?}",
        (
            map.grid(),
            map.draw_order(),
            map.origin(),
            map.parallax_origin(),
            map.metadata(),
            map.tilesets(),
            layers
        )
    )
}

#[track_caller]
fn assert_same(found: &Map, expected: &Map) {
    assert_eq!(facts(found), facts(expected));
    assert!([0, 150].iter().all(|&ms| pixels(found, ms) == pixels(expected, ms)), "{:?}", expected.grid());
}

fn check(place: &Place, first: &Map) {
    let (mut project, listed) = (Project::open_blocking(&place.path).unwrap(), listing(place));
    assert_eq!((project.worlds(), &project.levels()[1..]), (listed.worlds(), &listed.levels()[1..]));
    assert_same(&project.load_blocking(0).unwrap(), first);
    (1..5).for_each(|index| assert_same(&project.load_blocking(index).unwrap(), &level(GRIDS[index])));
}

fn saved() -> Place {
    let place = Place::new();
    WorldFile::create_project(&place.path, &listing(&place), &GRIDS.map(level), &plain().data("key", [1]))
        .unwrap();
    place
}

#[test]
fn a_project_survives_a_save() {
    let place = saved();
    check(&place, &level(GRIDS[0]));
    let mut game = level(GRIDS[0]);
    let [fine, objects] = ["fine", "objects"].map(|name| game.find_layer(name).unwrap());
    let stray = FreeTile::new(Cell::new(0, 0), game.tilesets()[0].tile(0).unwrap());
    game.layer_mut(fine).set_free_tiles([stray]).unwrap();
    game.layer_mut(objects).set_objects(Vec::new()).unwrap();
    place.open().load_into(&mut game).unwrap();
    assert_same(&game, &level(GRIDS[0]));
}

#[test]
fn every_level_survives_a_save_to_bytes() {
    for map in GRIDS.map(level) {
        let bytes = WorldBytes::save(&map, &plain()).unwrap();
        assert_same(&WorldBytes::open(&bytes).unwrap().load().unwrap(), &map);
    }
}

#[test]
fn format_1_opens_whole() {
    let place = Place::new();
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/world/format-1/everything.tilewright"),
        &place.path,
    )
    .unwrap();
    check(&place, &level(GRIDS[0]));
}

#[test]
fn a_save_brings_format_1_up_to_date_and_loses_nothing() {
    let place = Place::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/world/format-1/everything.tilewright");
    std::fs::write(&place.path, std::fs::read(fixture).unwrap()).unwrap();
    let mut file = place.open();
    let (mut loaded, mut expected) = (file.load().unwrap(), level(GRIDS[0]));
    for map in [&mut loaded, &mut expected] {
        let (fine, tile) = (map.find_layer("fine").unwrap(), map.tilesets()[0].tile(1).unwrap());
        map.layer_mut(fine).set_stack(Cell::new(2, 1), &[tile, tile].map(StackedTile::new)).unwrap();
    }
    file.save(&loaded, &plain()).unwrap();
    assert_eq!(place.sql().pragma_query_value(None, "user_version", |row| row.get(0)), Ok(2));
    check(&place, &expected);
}

#[test]
fn saving_the_first_level_keeps_the_others_and_what_they_share() {
    let place = saved();
    let (mut file, mut bare) = (place.open(), Map::bounded([3, 3], CellRect::new(0, 0, 2, 2)).unwrap());
    bare.add_layer("new", LayerKind::Numbers);
    let (whole, records) = (file.load().unwrap(), [1, 4].map(|kind| place.records(kind)));
    file.save(&bare, &plain()).unwrap();
    check(&place, &bare);
    assert_eq!(Project::open_blocking(&place.path).unwrap().levels()[0].bounds(), bare.extent());
    file.save(&whole, &plain()).unwrap();
    assert_eq!([1, 4].map(|kind| place.records(kind)), records);

    let copy = Place::new();
    file.save_as(&copy.path, &bare, &plain()).unwrap();
    check(&copy, &bare);
    assert_eq!(file.data("key").unwrap(), Some(vec![1]));
}

#[test]
fn changed_objects_replace_their_note_and_need_their_layer() {
    let (place, mut map) = (Place::new(), Map::new([2, 2]).unwrap());
    let layer = map.add_layer("objects", LayerKind::Objects);
    let mut file = place.create(&map);
    for count in [3, 1, 7] {
        map.layer_mut(layer).set_objects(shapes().into_iter().take(count)).unwrap();
        file.save(&map, &plain()).unwrap();
        assert_eq!((place.load().layers()[0].objects(), place.records(4)), (&shapes()[..count], 1));
    }
    assert_refused(
        file.load_into(&mut Map::new([2, 2]).unwrap()),
        WorldErrorKind::Mismatch,
        "layer of objects named \"objects\"",
    );
}

#[test]
fn properties_that_could_not_be_loaded_are_not_saved() {
    let nested = |depth: usize| {
        let class =
            |members, _| [("m", Property::Class { name: String::new(), members })].into_iter().collect();
        let shape = Object::new(1, MapPoint::default()).with_shape(Shape::Text {
            text: String::new(),
            style: (0..depth).fold(Properties::default(), class),
        });
        let mut map = Map::new([2, 2]).unwrap();
        map.add_tileset(
            "t",
            &picture(2, 2, 0),
            &TilesetOptions::default().tile_metadata(0, Metadata::default().with_collision(vec![shape])),
        )
        .unwrap();
        map
    };
    let (place, deep) = (Place::new(), nested(49));
    assert_refused(
        WorldFile::create(&place.path, &nested(50), &plain()),
        WorldErrorKind::Invalid,
        "nest more than 48 deep",
    );
    place.create(&deep);
    assert_eq!(place.load().tilesets()[0].tile_metadata(0), deep.tilesets()[0].tile_metadata(0));
}
