//! World files and saved edits of format 2, which every release must open. Those in `format-2` are never written again.

use std::fs;
use std::path::Path;

use serde_json::json;
use tilewright_core::*;
use tilewright_cpu::{Frame, Renderer};
use tilewright_io::Project;
use tilewright_io::world::{Edits, WorldBytes, WorldFile};

use crate::support::*;

const BOUNDS: CellRect = CellRect::new(-3, -2, 12, 10);
const WGSL: &str = "var<private> glow: vec2f; var<private> steps: i32;
fn shade(surface: Surface) -> vec3f { return vec3(glow, f32(steps)); }";

fn rules(tileset: &Tileset) -> Rules {
    let rule = |pattern| Rule::new(pattern).unwrap();
    let all = [
        rule(". 0 . / !2 1|2 . / . . .").tiles([1, 2]).flips(true, true).outside(0).chance(0.8).seed(7),
        rule("2").stamp([[Some(0), None], [Some(3), Some(1)]]).pivot([1.0, 0.5]).break_on_match(false),
        rule("1").tiles([3]).modulo([2, 3], [1, -1]).checker(Checker::Horizontal).opacity(0.5),
        rule("1").tiles([2]).noise(0.3, 2, 5).offset([1, -1]).random_offset(-1..=1, 0..=2).group("moss"),
        rule("!0").tiles([0]).group("snow"),
    ];
    Rules::new(tileset, all).unwrap().with_seed(99).with_group("snow", false).unwrap()
}

fn stack(map: &Map) -> [StackedTile; 2] {
    let [under, over] = [0, 3].map(|index| map.tilesets()[0].tile(index).unwrap());
    let over = StackedTile::new(over.with_flip(Flip::DIAGONAL));
    [under.into(), over.with_offset([0.5, -1.0]).with_opacity(0.25).with_order(3)]
}

/// All that format 2 adds to format 1.
fn town() -> Map {
    let mut map = Map::bounded([8, 8], BOUNDS).unwrap();
    map.set_clip(Some([MapPoint::new(-20.0, -10.5), MapPoint::new(60.0, 50.0)]));
    let props = map.add_tileset("props", &picture(16, 16, 1), &TilesetOptions::default()).unwrap();
    let joined = TerrainOptions::default().layout(Layout::Plain);
    let joined = joined.edge(Edge::new(EdgeStyle::Rounded).join_diagonals(true));
    let road = map.add_terrain("road", &picture(8, 8, 200), &joined).unwrap();
    let [ground, things, cost] = LAYERS.map(|(name, kind)| map.add_layer(name, kind));
    let [art, heat] = [("art", LayerKind::Tiles), ("heat", LayerKind::Colors)]
        .map(|(name, kind)| map.add_layer(name, kind));
    let people = map.add_layer("people", LayerKind::Objects);

    (0..5).for_each(|at| map.layer_mut(ground).set(Cell::new(at, at), road).unwrap());
    map.layer_mut(ground).fill_tint(CellRect::new(-1, -1, 3, 3), Color::rgba(9, 80, 7, 200)).unwrap();
    let stack = stack(&map);
    map.layer_mut(things).write_stacks(CellRect::new(-1, 0, 2, 1), &[stack; 2]).unwrap();
    map.layer_mut(things).set_y_sorted(true).set_column_sorted(true);
    map.layer_mut(cost).write(BOUNDS, &Vec::from_iter((0..120u32).map(|n| n * n / 7 % 3))).unwrap();
    map.set_rules(art, cost, &rules(&props)).unwrap();
    map.layer_mut(art).set_cell_tint(Cell::new(2, 2), Color::rgb(1, 2, 3)).unwrap();
    map.set_rules(heat, cost, &Rules::colors([(2, Color::rgba(255, 0, 0, 40))])).unwrap();
    let person = |id: u32| Object::new(id, MapPoint::new(id.into(), 4.0)).with_name("guard");
    map.layer_mut(people).set_objects([1, 2].map(person)).unwrap();

    let bare = Material::new("glow.wgsl", WGSL).unwrap();
    let mut full = bare.clone().with_texture(&picture(3, 2, 77)).unwrap().with_numbers(cost).only([road]);
    full.set("glow", &[0.5, -2.0]).unwrap().set("steps", &[-3.0]).unwrap();
    map.layer_mut(ground).set_materials([full]).unwrap();
    map.layer_mut(things).set_materials([bare.clone().only(props.tile(3)), bare]).unwrap();
    map
}

/// Makes an edit of every kind in the town.
fn played(mut map: Map) -> Map {
    let [ground, things, cost, heat, people] =
        ["ground", "things", "cost", "heat", "people"].map(|name| map.find_layer(name).unwrap());
    let (stack, point) = (stack(&map), MapPoint::new(3.0, -4.5));
    let properties = || [("open", Property::Bool(true))].into_iter().collect();
    let shape = Object::new(9, point).with_size([2.0, 3.0]);
    let metadata = Metadata::default().with_id(5).with_class("c").with_properties(properties());
    map.set_background(Color::rgb(4, 5, 6));
    map.set_start(point);
    map.set_origin(MapPoint::new(8.0, 0.0));
    map.set_parallax_origin(point);
    map.set_draw_order(DrawOrder::LeftUp);
    map.set_clip(None).set_metadata(metadata.clone().with_collision(vec![shape.clone()]));

    set(&mut map, "ground", 0, 0, &Named::Nothing);
    set(&mut map, "ground", 5, 0, &terrain("road"));
    set(&mut map, "things", -1, 0, &tile("props", 2, Flip::HORIZONTAL));
    map.layer_mut(cost).fill(CellRect::new(-2, 1, 6, 2), 1).unwrap();
    map.layer_mut(things).set_stack(Cell::new(4, 4), &stack).unwrap();
    map.layer_mut(things).set_cell_tint(Cell::new(4, 4), Color::rgba(7, 7, 7, 7)).unwrap();
    map.layer_mut(things).set_name("items").set_y_sorted(false).set_column_sorted(false);
    map.layer_mut(things).set_autotiled(true).unwrap();
    map.layer_mut(ground).set_opacity(0.5).set_tint(Color::rgb(200, 9, 9)).set_blend(Blend::Add);
    map.layer_mut(ground).set_offset([1.0, 2.0]).set_parallax([0.5, 2.0]);
    map.layer_mut(cost).set_visible(false).set_groups([Group::new("data", metadata)]);

    map.remove_layer(heat).unwrap();
    map.move_layer(people, 0).unwrap();
    let sky = map.insert_layer(1, "sky", LayerKind::Image).unwrap();
    map.layer_mut(sky).set_image(&picture(5, 5, 5), &ImageOptions::default().repeat([true, false])).unwrap();
    let small = CellRect::new(0, 0, 3, 2);
    let fog = map.add_layer_with_cells("fog", LayerKind::Colors, [4, 6], small).unwrap();
    map.layer_mut(fog).set_smooth(true).fill(small, Color::rgba(0, 0, 0, 99)).unwrap();

    let changed = |it: Object| {
        let it =
            it.with_name("thief").with_class("npc").with_properties(properties()).with_tile(stack[1].tile());
        let it = it.with_position(point).with_size([6.0, 9.0]).with_anchor([0.5, 1.0]).with_rotation(0.3);
        it.with_shape(Shape::Ellipse).with_opacity(0.8).with_visible(false)
    };
    let mut people = map.layer_mut(people);
    people.update_object(&1.into(), changed).unwrap();
    people.remove_object(&2.into()).unwrap();
    people.add_object(shape).unwrap();
    map
}

fn meadow(is_played: bool) -> Map {
    let mut map = with_meadow(small_map(), meadow_id());
    if is_played {
        set(&mut map, "ground", i32::MAX, i32::MIN, &terrain("water"));
    }
    map
}

/// An LDtk level of two cells that store tile 3, and whose rule, which is off, gives tile 1.
fn cave(place: &Place) -> Project {
    let rule = json!({"uid": 5, "size": 1, "pattern": [1], "tileRectsIds": [[1]]});
    let definition = json!({"uid": 3, "identifier": "walls", "gridSize": 2, "intGridValues": [{"value": 1, "color": "#000000"}],
        "autoRuleGroups": [{"uid": 4, "name": "all", "rules": [rule]}]});
    let stored = [0, 2].map(|x| json!({"px": [x, 0], "src": [0, 6]}));
    let layer = json!({"__identifier": "walls", "__type": "IntGrid", "__cWid": 2, "__cHei": 1, "__gridSize": 2,
        "__tilesetDefUid": 1, "layerDefUid": 3, "intGridCsv": [1, 1], "autoLayerTiles": stored});
    let tileset = json!({"uid": 1, "identifier": "T", "relPath": "t.png", "pxWid": 2, "tileGridSize": 2});
    let level = json!({"identifier": "cave", "iid": "c", "uid": 2, "worldX": 0, "worldY": 0, "pxWid": 4, "pxHei": 2,
        "layerInstances": [layer]});
    let file = json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "levels": [level],
        "defs": {"tilesets": [tileset], "layers": [definition]}});
    let [sheet, path] = ["t.png", "cave.ldtk"].map(|name| place.folder.path().join(name));
    image::save_buffer(sheet, picture(2, 8, 3).rgba(), 2, 8, image::ColorType::Rgba8).unwrap();
    fs::write(&path, file.to_string()).unwrap();
    Project::open_blocking(path).unwrap()
}

fn cave_tiles(map: &Map) -> [Option<u32>; 2] {
    let layer = map.layer(map.find_layer_of_kind("walls", LayerKind::Tiles).unwrap());
    [0, 1].map(|x| Some(map.tile_source(layer.stack(Cell::new(x, 0)).first()?.tile())?.1))
}

/// Saves what the fixtures hold, in today's format.
fn write_files(folder: &Path) {
    let town = town();
    WorldFile::create(folder.join("town.tilewright"), &town, &plain()).unwrap();
    fs::write(folder.join("town.bytes"), WorldBytes::save(&town, &plain()).unwrap()).unwrap();

    let place = Place::new();
    let mut project = cave(&place);
    let base = project.load_blocking(0).unwrap();
    WorldFile::create(folder.join("cave.tilewright"), &base, &plain()).unwrap();
    let mut dug = base.clone();
    dug.run_rules().unwrap();
    let walls = dug.find_layer_of_kind("walls", LayerKind::Numbers).unwrap();
    dug.layer_mut(walls).set(Cell::new(0, 0), 0).unwrap();

    Edits::default()
        .set_map("town", Difference::between(&town, &played(town.clone())).unwrap())
        .set_map("meadow", Difference::between(&meadow(false), &meadow(true)).unwrap())
        .set_level(&project, 0, Difference::between(&base, &dug).unwrap())
        .set_data("player", *b"Ada\0\xff")
        .save(folder.join("played.edits"))
        .unwrap();
}

/// All that a game can read of a map, with a line for the map and one for each layer.
fn facts(map: &Map) -> Vec<String> {
    let name = |id| map.layer(id).name();
    let material = |material: &Material| {
        let it = store::material_recipe(material);
        format!(
            "{:?}",
            (
                material.name(),
                it.source,
                it.parameters,
                it.texture.map(Image::rgba),
                it.numbers.map(name),
                it.chosen
            )
        )
    };
    let layer = |it: &Layer| {
        let cells =
            it.bounds().unwrap().cells().map(|cell| (it.get(cell), it.stack(cell), it.cell_tint(cell)));
        let look = (it.visible(), it.opacity(), it.tint(), it.offset(), it.parallax(), it.blend());
        let flags = (it.y_sorted(), it.column_sorted(), it.smooth(), it.autotiled(), it.is_derived());
        let rules = (it.rules_source().map(name), it.rules().map(|rules| Vec::from_iter(rules.groups())));
        let data =
            (it.name(), it.kind(), it.cell_size(), it.metadata(), it.groups(), it.objects(), it.image());
        let materials = Vec::from_iter(it.materials().iter().map(material));
        format!("{:?}", (data, look, flags, rules, materials, Vec::from_iter(cells)))
    };
    let place = (map.start(), map.origin(), map.parallax_origin(), map.clip());
    let own = format!("{:?}", (place, map.background(), map.draw_order(), map.metadata()));
    [own].into_iter().chain(map.layers().iter().map(layer)).collect()
}

fn pixels(map: &Map) -> Vec<u8> {
    let mut pixels = vec![0; 4 * 120 * 100];
    let camera = *Camera::new([120, 100]).set_center(MapPoint::new(24.0, 24.0));
    Renderer::new().draw(map, &Sprites::new(), &camera, &Frame::default(), &mut pixels).unwrap();
    pixels
}

#[track_caller]
fn assert_same(found: &Map, expected: &Map) {
    assert_eq!(found.layers().len(), expected.layers().len());
    for (found, expected) in facts(found).into_iter().zip(facts(expected)) {
        assert_eq!(found, expected);
    }
    assert!(pixels(found) == pixels(expected));
}

fn check_worlds(folder: &Path) {
    let bytes = fs::read(folder.join("town.bytes")).unwrap();
    assert_same(&WorldBytes::open(&bytes).unwrap().load().unwrap(), &town());

    let path = folder.join("town.tilewright");
    let mut file = WorldFile::open(&path).unwrap();
    let (mut loaded, mut expected) = (file.load().unwrap(), town());
    assert_same(&loaded, &expected);
    assert!(store::terrain_recipes(&loaded).next().unwrap().edge.join_diagonals);
    for map in [&mut loaded, &mut expected] {
        let cost = map.find_layer("cost").unwrap();
        map.layer_mut(cost).fill(CellRect::new(0, 0, 6, 6), 1).unwrap();
    }
    file.save(&loaded, &plain()).unwrap();
    assert_same(&tilewright_io::load(&path).unwrap(), &expected);

    let mut cave = tilewright_io::load(folder.join("cave.tilewright")).unwrap();
    assert_eq!(cave_tiles(&cave), [Some(3); 2]);
    cave.run_rules().unwrap();
    assert_eq!(cave_tiles(&cave), [Some(1); 2]);
}

fn check_edits(folder: &Path) {
    let (edits, place) = (Edits::open(folder.join("played.edits")).unwrap(), Place::new());
    let applied = |difference: Option<&Difference>, mut base| {
        assert_eq!(difference.unwrap().apply(&mut base), []);
        base
    };
    assert_same(&applied(edits.map("town"), town()), &played(town()));
    assert_eq!(edits.map("meadow").unwrap().generator_id(), Some(&meadow_id()));
    let mut meadow = applied(edits.map("meadow"), meadow(false));
    stream(&mut meadow, CellRect::new(i32::MAX - 1, i32::MIN, 2, 1));
    assert_eq!(
        [1, 0].map(|back| get(&meadow, "ground", i32::MAX - back, i32::MIN)),
        ["grass", "water"].map(terrain)
    );
    let mut project = cave(&place);
    let base = project.load_blocking(0).unwrap();
    assert_eq!(cave_tiles(&applied(edits.level(&project, 0), base)), [None, Some(1)]);
    assert_eq!(edits.data("player"), Some(&b"Ada\0\xff"[..]));
    edits.save(folder.join("played.edits")).unwrap();
}

#[test]
fn format_2_opens_whole_and_takes_a_save() {
    let copy = tempfile::tempdir().unwrap();
    for file in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/world/format-2")).unwrap().flatten()
    {
        fs::write(copy.path().join(file.file_name()), fs::read(file.path()).unwrap()).unwrap();
    }
    check_worlds(copy.path());
    check_edits(copy.path());
}

#[test]
fn every_feature_survives_a_save() {
    let folder = tempfile::tempdir().unwrap();
    write_files(folder.path());
    check_worlds(folder.path());
    check_edits(folder.path());
}
