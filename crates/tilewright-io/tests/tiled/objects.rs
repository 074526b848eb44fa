//! Objects, tile objects and templates.

use tilewright_core::{Id, MapPoint, Object, Property, Shape};

use crate::support::{JSON_SHEET, Loaded, Memory, SHEET, load, png, tmj, tmx};

fn group(attributes: &str, objects: &str) -> String {
    format!("<objectgroup name='o' {attributes}>{objects}</objectgroup>")
}

fn objects(loaded: &Loaded) -> &[Object] {
    loaded.map.layers()[0].objects()
}

#[test]
fn every_shape_reads_alike_from_xml_and_json() {
    let xml = "<object id='7' name='a &amp; b' type='Door' x='1.5' y='-2' width='3' height='4' rotation='90'
            visible='0' opacity='0.5'/>
        <object class='Old'><ellipse/></object><object><capsule/></object><object><point/></object>
        <object><polygon points='0,0 1.5,2 -3,4'/></object><object><polyline points='0,0 5,6'/></object>
        <object><text bold='1' pixelsize='9'>x &lt; y</text></object>";
    let json = r#"{"id": 7, "name": "a & b", "type": "Door", "x": 1.5, "y": -2, "width": 3, "height": 4,
            "rotation": 90, "visible": false, "opacity": 0.5, "ellipse": false},
        {"class": "Old", "ellipse": true}, {"capsule": true}, {"point": true},
        {"polygon": [{"x": 0, "y": 0}, {"x": 1.5, "y": 2}, {"x": -3, "y": 4}]},
        {"polyline": [{"x": 0, "y": 0}, {"x": 5, "y": 6}]},
        {"text": {"text": "x < y", "bold": true, "pixelsize": 9}}"#;
    let plain = |id: u32, shape| Object::new(id, MapPoint::default()).with_shape(shape);
    let style = [("pixelsize", Property::Int(9)), ("bold", Property::Bool(true))].into_iter().collect();
    let expected = [
        Object::new(7, MapPoint::new(1.5, -2.0))
            .with_name("a & b")
            .with_class("Door")
            .with_size([3.0, 4.0])
            .with_rotation(std::f64::consts::FRAC_PI_2)
            .with_visible(false)
            .with_opacity(0.5),
        plain(1, Shape::Ellipse).with_class("Old"),
        plain(2, Shape::Capsule),
        plain(3, Shape::Point),
        plain(4, Shape::Polygon(vec![[0.0, 0.0], [1.5, 2.0], [-3.0, 4.0]])),
        plain(5, Shape::Polyline(vec![[0.0, 0.0], [5.0, 6.0]])),
        plain(6, Shape::Text { text: "x < y".into(), style }),
    ];
    let layers = format!(r#""layers": [{{"type": "objectgroup", "name": "o", "objects": [{json}]}}]"#);
    for text in [tmx([1, 1], "", &group("", xml)), tmj([1, 1], &layers)] {
        let loaded = Memory::new().try_load(&text).unwrap();
        assert_eq!(objects(&loaded), expected);
        let [warning] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
        let cause = "text objects are kept, but not drawn without `--text` or `LoadOptions::text`";
        assert!(warning.ends_with(&format!("layer \"o\": {cause}")), "{warning}");
    }
}

#[test]
fn tile_objects_are_aligned_scaled_flipped_and_turned() {
    let picture = |tileset: &str, object: &str| {
        let tileset = SHEET.replace("name=", &format!("{tileset} name="));
        load(&tmx([2, 2], "", &(tileset + &group("", &format!("<object x='2' y='2' {object}/>"))))).picture()
    };
    assert_eq!(picture("", "gid='5'"), ["..rg", "..bw", "....", "...."]);
    assert_eq!(picture("", "gid='2147483653'"), ["..gr", "..wb", "....", "...."]);
    assert_eq!(picture("", "gid='5' rotation='90'"), ["....", "....", "..br", "..wg"]);
    assert_eq!(picture("objectalignment='topright'", "gid='5'"), ["....", "....", "rg..", "bw.."]);
    let (center, wide) = ("objectalignment='center'", "gid='5' width='4' height='2'");
    assert_eq!(picture(center, wide), ["....", "rrgg", "bbww", "...."]);
    assert_eq!(
        picture(&format!("{center} fillmode='preserve-aspect-fit'"), wide),
        ["....", ".rg.", ".bw.", "...."]
    );
}

#[test]
fn objects_are_drawn_from_the_top_down_unless_by_index() {
    let both = "<object gid='1' y='3'/><object gid='2' y='2'/>";
    let picture = |order| load(&tmx([1, 2], "", &[SHEET, &group(order, both)].concat())).picture();
    assert_eq!(picture(""), ["gg", "rr", "rr", ".."]);
    assert_eq!(picture("draworder='index'"), ["gg", "gg", "rr", ".."]);
}

#[test]
fn isometric_and_oblique_objects_are_projected() {
    let content =
        [SHEET, &group("", "<object x='4' width='4' height='4'/><object gid='5' x='4' y='4'/>")].concat();
    let outline = |loaded: &Loaded| {
        let origin = loaded.map.origin();
        objects(loaded)[0].outline().iter().map(|at| [at.x + origin.x, at.y + origin.y]).collect::<Vec<_>>()
    };
    // The rectangle is cell 1,0, and the tile stands with its middle on the bottom corner of cell 0,0.
    let isometric = load(&tmx([2, 1], "orientation='isometric' tilewidth='8' tileheight='4'", &content));
    assert_eq!(outline(&isometric), [[8.0, 2.0], [12.0, 4.0], [8.0, 6.0], [4.0, 4.0]]);
    assert_eq!(isometric.picture()[2..4], ["...rg.......", "...bw......."]);
    let oblique = load(&tmx(
        [2, 1],
        "orientation='oblique' tilewidth='4' tileheight='4' skewx='2' skewy='1'",
        &content,
    ));
    assert_eq!(outline(&oblique), [[4.0, 1.0], [8.0, 2.0], [10.0, 6.0], [6.0, 5.0]]);
}

#[test]
fn a_template_gives_what_its_object_lacks_and_numbers_its_own_tiles() {
    let tx = "<template><tileset firstgid='11' source='../own.tsx'/>
        <object name='chest' type='Box' gid='13' width='4' height='2'><properties>
        <property name='gold' type='int' value='1'/><property name='key' value='iron'/></properties></object></template>";
    let tj = r#"{"type": "template", "tileset": {"firstgid": 11, "source": "../own.tsx"},
        "object": {"name": "chest", "type": "Box", "gid": 13, "width": 4, "height": 2, "properties": [
        {"name": "gold", "type": "int", "value": 1}, {"name": "key", "type": "string", "value": "iron"}]}}"#;
    let instances = r#"{"id": 1, "template": "t/chest", "y": 2},
        {"id": 2, "template": "t/chest", "y": 4, "name": "mimic", "gid": 2,
            "properties": [{"name": "gold", "type": "int", "value": 9}]}"#;
    let fields = format!(
        r#""tilesets": [{JSON_SHEET}], "layers": [{{"type": "objectgroup", "objects": [{instances}]}}]"#
    );
    for template in [tx, tj] {
        let loaded =
            Memory::new().with("own.tsx", SHEET).with("t/chest", template).load(&tmj([2, 2], &fields));
        assert_eq!(loaded.picture(), ["bbbb", "bbbb", "gggg", "gggg"]);
        assert_eq!(loaded.map.tilesets().len(), 2);
        let mimic = &objects(&loaded)[1];
        assert_eq!((mimic.id(), mimic.name(), mimic.class()), (&Id::Number(2), "mimic", "Box"));
        assert!(
            mimic
                .properties()
                .iter()
                .eq([("gold", &Property::Int(9)), ("key", &Property::Text("iron".into()))])
        );
    }
}

#[test]
fn a_shrunk_tile_shows_single_pixels_as_in_the_editor() {
    let files = Memory::new().with("s.png", png(&["rgbbwr"; 6]));
    let tileset = "<tileset firstgid='1'><tile id='0'><image source='s.png'/></tile></tileset>";
    let content = [tileset, &group("", "<object gid='1' y='2' width='2' height='2'/>")].concat();
    assert_eq!(files.load(&tmx([1, 1], "", &content)).picture(), ["gw"; 2]);
}

#[test]
fn objects_and_layers_without_ids_are_numbered_from_the_maps_next_ones() {
    let ids = |attributes| {
        let inner = group("id='3'", "<object/><object id='2'/><object id='0'/>");
        let map =
            load(&tmx([1, 1], attributes, &format!("<group>{inner}</group>{}", group("", "<object/>")))).map;
        let objects = map.layers().iter().flat_map(|layer| layer.objects()).map(Object::id);
        let layers = map.layers().iter().filter_map(|layer| layer.metadata().id());
        objects.chain(layers).map(Id::to_string).collect::<Vec<_>>()
    };
    assert_eq!(ids(""), ["1", "2", "3", "4", "3", "2"]);
    assert_eq!(ids("nextobjectid='10' nextlayerid='20'"), ["10", "2", "11", "12", "3", "21"]);
}
