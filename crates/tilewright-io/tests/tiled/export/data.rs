//! What an export keeps beside its picture.

use tilewright_core::{
    Blend, Cell, CellRect, Color, Group, Id, LayerKind, Layout, Map, MapPoint, Metadata, Object, Properties,
    Property, Reference, Shape, TerrainOptions, TilesetOptions, Value,
};
use tilewright_io::export::ExportOptions;

use super::{noise, round_trip};

const MARKUP: &str = " <a b=\"c\">&amp;'</a> ]]> \\\"},\r\n\tπ\u{2028} ";

fn properties<const N: usize>(values: [(&str, Property); N]) -> Properties {
    values.into_iter().collect()
}

fn with_objects(objects: impl IntoIterator<Item = Object>) -> Map {
    let mut map = Map::bounded([4, 4], CellRect::new(0, 0, 8, 8)).unwrap();
    let layer = map.add_layer("things", LayerKind::Objects);
    map.layer_mut(layer).set_objects(objects).unwrap();
    map
}

fn property_at(map: &Map, layer: usize, cell: Cell, name: &str) -> Option<Property> {
    let Value::Tile(tile) = map.layers()[layer].get(cell) else { return None };
    map.tile_metadata(tile)?.properties().get(name).cloned()
}

#[test]
fn text_stays_text_and_every_type_and_shape_comes_back() {
    let text = || Property::Text(MARKUP.into());
    let members =
        properties([(MARKUP, text()), ("empty", Property::List(Vec::new())), ("n", Property::Int(-3))]);
    let all = properties([
        (MARKUP, text()),
        ("bool", Property::Bool(true)),
        ("float", Property::Float(2.0)),
        ("color", Property::Color(Color::rgba(1, 2, 3, 4))),
        ("file", Property::File("a&b/c.wav".into())),
        ("door", Property::Object(Reference::new(9))),
        ("unset", Property::Null),
        ("enum", Property::Enum { name: MARKUP.into(), value: MARKUP.into() }),
        ("list", Property::List(vec![text(), Property::List(vec![Property::Float(0.1)])])),
        ("class", Property::Class { name: MARKUP.into(), members }),
    ]);
    let style = properties([
        ("color", Property::Color(Color::rgb(9, 8, 7))),
        ("fontfamily", text()),
        ("wrap", Property::Bool(true)),
    ]);
    let points = || vec![[0.0, 0.0], [3.5, -1.0], [2.0, 8.0]];
    let shapes = [Shape::Rectangle, Shape::Ellipse, Shape::Capsule, Shape::Point, Shape::Polygon(points())];
    let shapes =
        shapes.into_iter().chain([Shape::Polyline(points()), Shape::Text { text: MARKUP.into(), style }]);
    let objects = Vec::from_iter((7..).zip(shapes).map(|(id, shape)| {
        let object = Object::new(id, MapPoint::new(1.25, -7.0)).with_size([3.0, 2.5]).with_shape(shape);
        object.with_name(MARKUP).with_class(MARKUP).with_properties(all.clone()).with_visible(id != 8)
    }));
    let mut map = with_objects(objects.clone());
    let metadata = Metadata::default().with_class(MARKUP).with_properties(all);
    let of_tile = metadata.clone().with_collision(objects[..2].to_vec());
    let options = TilesetOptions::default().metadata(metadata.clone()).tile_metadata(2, of_tile.clone());
    let tileset = map.add_tileset(MARKUP, &noise(16, 4, 1), &options).unwrap();
    let groups = [5, 6].map(|id| Group::new(MARKUP, metadata.clone().with_id(id)));
    for depth in [2, 2, 1] {
        let layer = map.add_layer(MARKUP, LayerKind::Tiles);
        let mut layer = map.layer_mut(layer);
        layer
            .set_groups(groups[..depth].to_vec())
            .set_blend(Blend::Screen)
            .set_parallax([0.5, 2.0])
            .set_visible(false);
        layer.set(Cell::new(1, 1), tileset.tile(2)).unwrap();
    }
    map.set_metadata(metadata.clone()).set_background(Color::rgb(1, 2, 3));

    for (export, warnings) in round_trip(&map, &ExportOptions::default()) {
        assert_eq!(warnings, [""; 0]);
        assert_eq!((export.metadata(), export.background()), (&metadata, map.background()));
        assert_eq!(export.layers()[0].objects(), objects);
        let look = |it: &tilewright_core::Layer| {
            (it.name().to_owned(), it.groups().to_vec(), it.blend(), it.parallax(), it.visible())
        };
        assert_eq!(
            Vec::from_iter(export.layers().iter().map(look)),
            Vec::from_iter(map.layers().iter().map(look))
        );
        let [tileset] = export.tilesets() else { panic!("there is one tileset") };
        assert_eq!((tileset.name(), tileset.metadata(), tileset.tile_count()), (MARKUP, &metadata, 1));
        assert_eq!(tileset.tile_metadata(0), Some(&of_tile));
    }
}

#[test]
fn what_tiled_cannot_hold_is_a_warning() {
    let own = properties([
        ("bell", Property::Text("a\u{7}b".into())),
        ("huge", Property::Int(1 << 40)),
        ("nan", Property::Float(f64::NAN)),
        ("near", Property::Object(Reference::new("b"))),
        ("far", Property::Object(Reference::new(3))),
        ("elsewhere", Property::Object(Reference::new("b").with_level("other"))),
        ("goal", Property::Point(Cell::new(3, 3))),
    ]);
    let at =
        |id: Id, x| Object::new(id, MapPoint::new(x, 12.0)).with_size([2.0, 4.0]).with_anchor([0.5, 1.0]);
    let map =
        with_objects([at("a".into(), 10.0).with_properties(own), at("b".into(), 14.0), at(3.into(), 30.0)]);
    let exports = round_trip(&map, &ExportOptions::default().region(CellRect::new(2, 1, 3, 3)));
    for ((export, warnings), bell) in exports.into_iter().zip(["a\u{fffd}b", "a\u{7}b"]) {
        let [first, second] = export.layers()[0].objects() else { panic!("the third is outside the region") };
        assert_eq!(first.position(), MapPoint::new(1.0, 4.0));
        let shown = Vec::from_iter(first.properties().iter().map(|(_, value)| value.to_string()));
        let near = format!("object {}", second.id());
        assert_eq!(shown, [bell, "1099511627776", "NaN", &near, "none", "b", "{x: 1, y: 2}", "a"]);
        let named = Vec::from_iter(warnings.iter().filter_map(|it| it.split('"').nth(1)));
        assert_eq!(named[..4], ["huge", "nan", "far", "elsewhere"]);
        assert_eq!(warnings.len(), if bell.contains('\u{7}') { 4 } else { 5 });
    }
}

#[test]
fn tiles_name_their_terrain_and_number() {
    let mut map = Map::bounded([4, 4], CellRect::new(0, 0, 8, 8)).unwrap();
    let sand =
        map.add_terrain("sand", &noise(4, 4, 1), &TerrainOptions::default().layout(Layout::Plain)).unwrap();
    let kinds = [LayerKind::Terrain, LayerKind::Numbers, LayerKind::Numbers];
    let [ground, numbers, unsaved] = kinds.map(|kind| map.add_layer("ground", kind));
    let fine =
        map.add_layer_with_cells("fine", LayerKind::Numbers, [2, 2], CellRect::new(0, 0, 16, 16)).unwrap();
    map.layer_mut(unsaved).set_saved(false);
    map.layer_mut(ground).fill(CellRect::new(0, 0, 8, 4), sand).unwrap();
    map.layer_mut(numbers).set(Cell::new(2, 5), 70).unwrap();
    map.layer_mut(fine).fill(CellRect::new(1, 3, 5, 1), 2).unwrap();

    for (export, warnings) in round_trip(&map, &ExportOptions::default()) {
        let layers = Vec::from_iter(export.layers().iter().map(|it| (it.name(), it.visible())));
        assert_eq!(layers, [("ground", true), ("ground (numbers)", false), ("fine", false)]);
        let terrains = [3, 4].map(|y| property_at(&export, 0, Cell::new(5, y), "terrain"));
        assert_eq!(terrains, [Some(Property::Text("sand".into())), None]);
        assert!(export.tilesets()[0].tile_count() <= 4, "the inside, and each side of the shore");
        assert_eq!(property_at(&export, 1, Cell::new(2, 5), "value"), Some(Property::Int(70)));
        let [run] = export.layers()[2].objects() else { panic!("there is one run") };
        assert_eq!((run.position(), run.size()), (MapPoint::new(2.0, 6.0), [10.0, 2.0]));
        assert_eq!(
            warnings,
            ["layer \"fine\": its cells are not the map's, so its numbers become rectangles"]
        );
    }
}
