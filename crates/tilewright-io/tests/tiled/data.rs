//! Classes, properties and collision shapes, and warnings about what is not understood.

use tilewright_core::{Color, Id, MapPoint, Metadata, Properties, Property, Reference};

use crate::support::{Memory, SHEET, layer, load, tmj, tmx};

fn text(text: &str) -> Property {
    Property::Text(text.into())
}

#[test]
fn every_type_of_property_reads_alike_from_xml_and_json() {
    let xml = "<properties>
        <property name='lines'>one\r\n two &amp; three</property>
        <property name='int' type='int' value='-3'/><property name='float' type='float' value='2'/>
        <property name='bool' type='bool' value='true'/><property name='color' type='color' value='#80010203'/>
        <property name='unset' type='color' value=''/><property name='file' type='file' value='../a.ogg'/>
        <property name='door' type='object' value='12'/><property name='nobody' type='object' value='0'/>
        <property name='enum' propertytype='Way' value='Up'/>
        <property name='class' type='class' propertytype='Stats'>
            <properties><property name='speed' type='float' value='0.5'/></properties></property>
        <property name='list' type='list'><item type='int' value='1'/><item type='list'><item value='a'/></item>
        </property></properties>";
    let json = r##""properties": [
        {"name": "lines", "type": "string", "value": "one\n two & three"},
        {"name": "int", "type": "int", "value": -3}, {"name": "float", "type": "float", "value": 2},
        {"name": "bool", "type": "bool", "value": true}, {"name": "color", "type": "color", "value": "#80010203"},
        {"name": "unset", "type": "color", "value": ""}, {"name": "file", "type": "file", "value": "..\/a.ogg"},
        {"name": "door", "type": "object", "value": 12}, {"name": "nobody", "type": "object", "value": 0},
        {"name": "enum", "type": "string", "propertytype": "Way", "value": "Up"},
        {"name": "class", "type": "class", "propertytype": "Stats", "value": {"speed": 0.5}},
        {"name": "list", "type": "list", "value": [{"type": "int", "value": 1},
            {"type": "list", "value": [{"type": "string", "value": "a"}]}]}]"##;
    let members = [("speed", Property::Float(0.5))].into_iter().collect();
    let expected = Properties::from_iter([
        ("lines", text("one\n two & three")),
        ("int", Property::Int(-3)),
        ("float", Property::Float(2.0)),
        ("bool", Property::Bool(true)),
        ("color", Property::Color(Color::rgba(1, 2, 3, 128))),
        ("unset", Property::Null),
        ("file", Property::File("../a.ogg".into())),
        ("door", Property::Object(Reference::new(12))),
        ("nobody", Property::Null),
        ("enum", Property::Enum { name: "Way".into(), value: "Up".into() }),
        ("class", Property::Class { name: "Stats".into(), members }),
        ("list", Property::List(vec![Property::Int(1), Property::List(vec![text("a")])])),
    ]);
    for text in [tmx([1, 1], "", xml), tmj([1, 1], json)] {
        assert_eq!(load(&text).map.metadata().properties(), &expected);
    }
}

#[test]
fn json_from_before_tiled_1_2_keeps_its_properties() {
    let fields = r##""properties": {"sky": "#0000ff", "n": 2}, "propertytypes": {"sky": "color"},
        "tilesets": [{"firstgid": 1, "tilewidth": 2, "tileheight": 2, "image": "sheet.png",
            "tiles": {"3": {"type": "Wall"}}, "tileproperties": {"3": {"cost": 4}},
            "tilepropertytypes": {"3": {"cost": "float"}}}]"##;
    let map = load(&tmj([1, 1], fields)).map;
    let expected = [("sky", Property::Color(Color::rgb(0, 0, 255))), ("n", Property::Int(2))];
    assert_eq!(map.metadata().properties(), &Properties::from_iter(expected));
    let cost = Properties::from_iter([("cost", Property::Float(4.0))]);
    assert_eq!(
        map.tilesets()[0].tile_metadata(3),
        Some(&Metadata::default().with_class("Wall").with_properties(cost))
    );
}

#[test]
fn maps_groups_layers_and_tilesets_keep_their_ids_and_classes() {
    let inner =
        format!("<group name='inner' id='2' class='Room'>{}</group>", layer("id='3' class='Floor'", "1"));
    let content = SHEET.replace("name=", "class='Art' name=") + "<group name='outer'>" + &inner + "</group>";
    let map = load(&tmx([1, 1], "class='Level' backgroundcolor='#80010203'", &content)).map;
    assert_eq!((map.metadata().class(), map.background()), ("Level", Color::rgba(1, 2, 3, 128)));
    assert_eq!(map.tilesets()[0].metadata().class(), "Art");
    let [layer] = map.layers() else { panic!("{map:?}") };
    assert_eq!((layer.metadata().id(), layer.metadata().class()), (Some(&Id::Number(3)), "Floor"));
    let groups = layer.groups().iter().map(|group| (group.name(), group.metadata().class()));
    assert!(groups.eq([("outer", ""), ("inner", "Room")]));
}

#[test]
fn collision_shapes_are_in_the_pixels_of_their_tile() {
    let outline = |grid: &str| {
        let shapes =
            "<objectgroup draworder='index' id='2'><object id='1' width='1' height='1'/></objectgroup>";
        let tileset = SHEET.replace("</t", &format!("{grid}<tile id='2'>{shapes}</tile></t"));
        let map = load(&tmx([1, 1], "", &tileset)).map;
        let points = map.tilesets()[0].tile_metadata(2).unwrap().collision()[0].outline();
        points.into_iter().map(|MapPoint { x, y }| [x, y]).collect::<Vec<_>>()
    };
    assert_eq!(outline(""), [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]]);
    let diamond = [[1.0, 1.0], [2.0, 1.5], [1.0, 2.0], [0.0, 1.5]];
    assert_eq!(outline("<grid orientation='isometric' width='2' height='1'/>"), diamond);
}

#[test]
fn whatever_is_not_understood_is_a_warning() {
    let content = "<properties><property name='n' type='int' value='many'/></properties>
        <layer mode='hue' tintcolor='123456' glow='2' locked='1'/>
        <particles/><group name='g' mode='add'/>";
    let loaded = Memory::new().try_load(&tmx([1, 1], "version='1.13'", content)).unwrap();
    let expected = [
        "line 1: the format is 1.13, and only 1.12 is known in full",
        "line 2: \"many\" cannot be read as `int`, and is kept as text",
        "line 3: the layer's `tintcolor` is \"123456\", not #RRGGBB or #AARRGGBB, and is left out",
        "line 3: the layer's `mode` is \"hue\", not one of those known, and is left out",
        "line 3: the layer's `glow` is not known, and is left out",
        "line 4: the map's `particles` is not known, and is left out",
        "line 4: the blend mode of group \"g\" is left out: set it on the layers",
    ];
    assert_eq!(loaded.warnings, expected.map(|warning| format!("map.tmx: {warning}")));
    assert_eq!(loaded.map.metadata().properties().get("n"), Some(&text("many")));

    let loaded = Memory::new().try_load(&tmj([1, 1], "\"layers\": [\n{\"type\": \"sound\"}]")).unwrap();
    assert_eq!(loaded.warnings, ["map.tmj: line 3: the map's `sound` is not known, and is left out"]);
}
