//! Components that are filled from properties, in an app with no renderer.

use std::fs;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy_tilewright::prelude::*;
use serde_json::json;
use tempfile::TempDir;
use tilewright::Properties;

use crate::log;

#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq)]
enum Element {
    #[default]
    Fire,
    DeepWater,
    Air,
}

#[derive(Reflect, Clone, Debug, Default, PartialEq)]
struct Loot {
    gold: u32,
    element: Element,
}

#[derive(Component, Reflect, Clone, Debug, PartialEq)]
struct Chest {
    max_weight: f32,
    slots: u8,
    label: String,
    sound: PathBuf,
    glow: Color,
    loot: Loot,
    spare: Vec<Loot>,
    immune: Vec<Element>,
    trap: Option<Element>,
    key: Option<Entity>,
}

impl Default for Chest {
    fn default() -> Self {
        Self {
            max_weight: 0.1,
            slots: 4,
            label: "a \"chest\"".into(),
            sound: "creak.ogg".into(),
            glow: Color::srgb_u8(1, 2, 3),
            loot: Loot { gold: 7, element: Element::Air },
            spare: vec![Loot { gold: 1, element: Element::DeepWater }],
            immune: vec![Element::Fire, Element::Air],
            trap: None,
            key: None,
        }
    }
}

#[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
struct Damage(u32);

struct Game {
    app: App,
    folder: TempDir,
}

impl Game {
    fn new() -> Self {
        log::start();
        let (mut app, folder) = (App::new(), tempfile::tempdir().unwrap());
        image::RgbImage::new(16, 8).save(folder.path().join("tiles.png")).unwrap();
        let file_path = folder.path().to_str().unwrap().into();
        let assets = AssetPlugin { file_path, watch_for_changes_override: Some(false), ..default() };
        app.add_plugins((
            MinimalPlugins,
            assets,
            TransformPlugin,
            TilewrightPlugin::default().live_objects(true),
        ));
        app.register_class::<Chest>("chest").register_class::<Damage>("lava");
        Self { app, folder }
    }

    fn show(&mut self, name: &'static str, text: &str, level: usize) -> Entity {
        fs::write(self.folder.path().join(name), text).unwrap();
        let (server, start) = (self.app.world().resource::<AssetServer>().clone(), Instant::now());
        let handle = server.load(name);
        let entity =
            self.app.world_mut().spawn(TilemapFile::new(handle.clone()).with_level_index(level)).id();
        while !self.app.world().entity(entity).contains::<Tilemap>() {
            let state = server.load_state(&handle);
            assert!(!state.is_failed() && start.elapsed() < Duration::from_secs(60), "{name}: {state:?}");
            self.app.update();
        }
        entity
    }

    fn show_tiled(&mut self, name: &'static str, attributes: &str, content: &str) -> Entity {
        let grid = "orientation='orthogonal' width='3' height='1' tilewidth='8' tileheight='8'";
        self.show(name, &format!("<map {grid} {attributes}>{content}</map>"), 0)
    }

    fn only<C: Component + Clone>(&mut self) -> (Entity, C) {
        let world = self.app.world_mut();
        world.query::<(Entity, &C)>().single(world).map(|(entity, it)| (entity, it.clone())).unwrap()
    }

    fn object(&mut self, name: &str) -> Entity {
        let world = self.app.world_mut();
        world.query::<(Entity, &TilemapObject)>().iter(world).find(|(_, it)| it.name() == name).unwrap().0
    }
}

fn chest(properties: &str) -> String {
    format!(
        "<objectgroup name='things'><object id='1' name='Old one' type='chest'><properties>{properties}</properties>
        </object><object id='2' name='key'/></objectgroup>"
    )
}

#[test]
fn properties_of_every_kind_fill_their_fields() {
    let mut game = Game::new();
    let properties = "<property name='maxWeight' type='int' value='12'/>
        <property name='Label' value='mine'/>
        <property name='glow' type='color' value='#ff102030'/>
        <property name='loot' type='class' propertytype='Loot'><properties>
            <property name='element' propertytype='Element' value='Deep water'/></properties></property>
        <property name='immune' propertytype='ElementFlags' value='Air,DeepWater'/>
        <property name='trap' type='int' propertytype='Element' value='2'/>
        <property name='key' type='object' value='2'/>";
    game.show_tiled("filled.tmx", "", &chest(properties));
    let key = game.object("key");
    let expected = Chest {
        max_weight: 12.0,
        label: "mine".into(),
        glow: Color::srgb_u8(16, 32, 48),
        loot: Loot { gold: 7, element: Element::DeepWater },
        immune: vec![Element::Air, Element::DeepWater],
        trap: Some(Element::Air),
        key: Some(key),
        ..default()
    };
    assert_eq!(game.only(), (game.object("Old one"), expected));
    assert!(!log::text().contains("filled.tmx"), "{}", log::text());

    game.app.world_mut().despawn(key);
    game.app.update();
    assert_eq!(game.only::<Chest>().1.key, None);
}

#[test]
fn a_mismatch_is_logged_with_its_file_object_and_field() {
    let mut game = Game::new();
    let properties = "<property name='slots' type='int' value='300'/>
        <property name='colour' value='red'/>
        <property name='key' type='object' value='99'/>
        <property name='loot' type='class'><properties><property name='element' value='Mud'/></properties></property>";
    game.show_tiled("wrong.tmx", "", &chest(properties));
    assert_eq!(game.only::<Chest>().1, Chest::default());
    let log = log::text();
    for (field, cause) in
        [("slots", "u8"), ("colour", "no such field"), ("key", "99"), ("loot.element", "Mud")]
    {
        let parts = ["WARN", "wrong.tmx", "object 1", "Old one", &format!("{field:?}"), cause];
        assert!(log.lines().any(|line| parts.iter().all(|part| line.contains(part))), "{field}: {log}");
    }
}

#[test]
fn a_changed_property_is_written_and_the_games_own_changes_stay() {
    let mut game = Game::new();
    let map = game.show_tiled("changed.tmx", "", &chest("<property name='slots' type='int' value='1'/>"));
    let (entity, _) = game.only::<Chest>();
    game.app.world_mut().get_mut::<Chest>(entity).unwrap().slots = 9;
    let mut tilemap = game.app.world_mut().get_mut::<Tilemap>(map).unwrap();
    let properties: Properties =
        [("slots", Property::Int(1)), ("label", Property::Text("new".into()))].into_iter().collect();
    let layer = tilemap.find_layer("things").unwrap();
    tilemap.layer_mut(layer).update_object(&1.into(), |it| it.with_properties(properties)).unwrap();
    game.app.update();
    assert_eq!(game.only(), (entity, Chest { slots: 9, label: "new".into(), ..default() }));

    let mut tilemap = game.app.world_mut().get_mut::<Tilemap>(map).unwrap();
    let properties: Properties = [("slots", Property::Int(1))].into_iter().collect();
    tilemap.layer_mut(layer).update_object(&1.into(), |it| it.with_properties(properties)).unwrap();
    game.app.update();
    assert_eq!(game.only(), (entity, Chest { slots: 9, ..default() }));
}

#[test]
fn tiles_layers_and_levels_get_components_too() {
    let damage =
        |value| format!("<properties><property name='damage' type='int' value='{value}'/></properties>");
    let content = format!(
        "{}<tileset firstgid='1' tilewidth='8' tileheight='8'><image source='tiles.png'/>
        <tile id='1' type='lava'>{}</tile></tileset>
        <layer name='ground' class='lava' width='3' height='1'>{}<data encoding='csv'>1,2,1</data></layer>",
        damage(1),
        damage(2),
        damage(3)
    );
    let mut game = Game::new();
    let map = game.show_tiled("lava.tmx", "class='lava'", &content);
    let ((tile_entity, tile), (layer_entity, layer)) =
        (game.only::<TilemapTile>(), game.only::<TilemapLayer>());
    assert_eq!(
        [map, tile_entity, layer_entity].map(|it| game.app.world().get::<Damage>(it).unwrap().0),
        [1, 2, 3]
    );
    assert_eq!((tile.cell(), tile.layer()), (Cell::new(1, 0), layer.id()));
    assert_eq!(
        game.app.world().get::<Transform>(tile_entity).unwrap().translation,
        Vec3::new(12.0, -4.0, 0.0)
    );

    let mut tilemap = game.app.world_mut().get_mut::<Tilemap>(map).unwrap();
    tilemap.layer_mut(layer.id()).write(CellRect::new(1, 0, 2, 1), &[None, Some(tile.tile())]).unwrap();
    game.app.update();
    assert_eq!(game.only::<TilemapTile>().1.cell(), Cell::new(2, 0));

    game.app.world_mut().entity_mut(map).remove::<Tilemap>();
    game.app.update();
    assert_eq!(game.app.world_mut().query::<&Damage>().iter(game.app.world()).count(), 0);
}

#[test]
fn a_reference_into_another_level_follows_that_level() {
    let level = |name: &str, class: &str, fields| {
        let entity = json!({"__identifier": class, "iid": class, "px": [0, 0], "width": 8, "height": 8, "fieldInstances": fields});
        let layer = json!({"__identifier": "Things", "__type": "Entities", "__cWid": 1, "__cHei": 1, "__gridSize": 8,
            "layerDefUid": 0, "entityInstances": [entity]});
        json!({"identifier": name, "iid": name, "uid": name.len(), "worldX": 0, "worldY": 0, "pxWid": 8, "pxHei": 8,
            "layerInstances": [layer]})
    };
    let fields = json!([
        {"__identifier": "key", "__type": "EntityRef", "__value": {"entityIid": "key", "levelIid": "cellar"}},
        {"__identifier": "immune", "__type": "Array<LocalEnum.Element>", "__value": ["Deep_water"]},
        {"__identifier": "trap", "__type": "LocalEnum.Element", "__value": null},
    ]);
    let levels = [level("hall", "chest", fields), level("cellar", "key", json!([]))];
    let project =
        json!({"jsonVersion": "1.5.3", "worldLayout": "Free", "defs": {}, "levels": levels}).to_string();
    let mut game = Game::new();
    game.show("house.ldtk", &project, 0);
    assert_eq!(game.only::<Chest>().1, Chest { immune: vec![Element::DeepWater], ..default() });
    let cellar = game.show("house.ldtk", &project, 1);
    assert_eq!(game.only::<Chest>().1.key, Some(game.object("key")));
    game.app.world_mut().despawn(cellar);
    game.app.update();
    assert_eq!(game.only::<Chest>().1.key, None);
}

#[test]
fn exported_types_give_the_defaults_back_and_leave_the_rest_of_the_project() {
    let mut game = Game::new();
    let path = game.folder.path().join("game.tiled-project");
    let theirs = json!({"id": 5, "name": "chest", "type": "class", "color": "#ff112233", "useAs": ["object"], "members": []});
    fs::write(&path, json!({"commands": [1], "propertyTypes": [theirs]}).to_string()).unwrap();
    game.app.export_tiled_types(&path).unwrap();
    let project: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let types = project["propertyTypes"].as_array().unwrap();
    let names: Vec<_> =
        types.iter().map(|it| (it["id"].as_u64().unwrap(), it["name"].as_str().unwrap())).collect();
    assert_eq!(names, [(5, "chest"), (6, "Element"), (7, "ElementFlags"), (8, "Loot"), (9, "lava")]);
    assert_eq!((&project["commands"], &types[0]["color"]), (&json!([1]), &json!("#ff112233")));

    game.show_tiled("defaults.tmx", "", &chest(""));
    let (entity, filled) = game.only::<Chest>();
    assert_eq!(game.app.world().get::<TilemapObject>(entity).unwrap().properties().iter().count(), 10);
    assert_eq!(filled, Chest::default());
    assert!(!log::text().contains("defaults.tmx"), "{}", log::text());

    fs::write(&path, "{oops").unwrap();
    let error = game.app.export_tiled_types(&path).err().unwrap().to_string();
    assert!(error.contains("game.tiled-project") && error.contains("line 1"), "{error}");
    assert_eq!(fs::read_to_string(&path).unwrap(), "{oops");
}

#[test]
fn an_export_keeps_the_projects_spelling_and_an_enum_apart_from_its_class() {
    #[derive(Component, Reflect, Clone, Debug, Default, PartialEq)]
    enum Door {
        #[default]
        Shut,
        Open,
    }
    let mut game = Game::new();
    let path = game.folder.path().join("game.tiled-project");
    let members = json!([{"name": "maxWeight", "type": "float", "value": 0}]);
    let theirs = json!({"id": 1, "name": "chest", "type": "class", "useAs": ["object"], "members": members});
    fs::write(&path, json!({"propertyTypes": [theirs]}).to_string()).unwrap();
    game.app.register_class::<Door>("Door").export_tiled_types(&path).unwrap();
    let project: serde_json::Value = serde_json::from_slice(&fs::read(&path).unwrap()).unwrap();
    let named = |name: &str| {
        project["propertyTypes"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()
    };
    assert_eq!(named("Door")["members"][0]["propertyType"], "DoorKind");
    assert_eq!(named("DoorKind")["values"], json!(["Shut", "Open"]));

    game.show_tiled("spelt.tmx", "", &chest("<property name='maxWeight' type='float' value='50'/>"));
    assert_eq!(game.only::<Chest>().1.max_weight, 50.0);
}
