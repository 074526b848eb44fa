//! Faulty files that Tiled opens.

use tilewright_core::{Property, Shape};

use crate::support::{JSON_SHEET, Memory, SHEET, layer, load, tmj, tmx};

/// A map with one red tile, and then `more`.
fn red_and(more: &str) -> String {
    tmx([2, 1], "", &[SHEET, &layer("", "1,0"), more].concat())
}

fn second_tileset(image: &str) -> String {
    let tile = "<tile id='0' type='Chest'><properties><property name='gold' type='int' value='5'/></properties></tile>";
    SHEET.replace("\"1\"", "'10'").replace("sheet.png", image).replace("</t", &format!("{tile}</t"))
}

#[test]
fn a_map_opens_without_the_art_that_is_missing_or_damaged() {
    let files = Memory::new().with("cut.tsx", "<tileset>").with("text.png", "not an image");
    let uses = |tileset: &str| tileset.to_owned() + &layer("", "0,10");
    for (more, lost) in [
        (uses("<tileset firstgid='10' source='gone.tsx'/>"), "gone.tsx: file not found"),
        (uses("<tileset firstgid='10' source='cut.tsx'/>"), "cut.tsx: the file ends inside"),
        (uses(&second_tileset("gone.png")), "gone.png: file not found"),
        (uses(&second_tileset("text.png")), "text.png: the image cannot be decoded"),
        ("<imagelayer><image source='gone.png'/></imagelayer>".into(), "gone.png: file not found"),
    ] {
        let loaded = files.try_load(&red_and(&more)).unwrap();
        assert_eq!(loaded.picture(), ["rr.."; 2]);
        let [warning] = &loaded.warnings[..] else { panic!("{:?}", loaded.warnings) };
        assert!(warning.starts_with(lost) && warning.ends_with("so its art is left out"), "{warning}");
    }
}

#[test]
fn art_whose_name_differs_only_in_letter_case_is_an_error() {
    let text = red_and(&(second_tileset("Sheet.PNG") + &layer("", "0,10")));
    Memory::new().refuses(&text, "Sheet.PNG: file not found");
}

#[test]
fn an_object_whose_image_is_lost_keeps_its_box_and_what_its_tile_gives() {
    let objects = "<objectgroup><object gid='10' y='2' width='2' height='2'/></objectgroup>";
    let map = Memory::new().try_load(&red_and(&(second_tileset("gone.png") + objects))).unwrap().map;
    let object = &map.layers()[1].objects()[0];
    assert_eq!((object.class(), object.properties().get("gold")), ("Chest", Some(&Property::Int(5))));
    assert_eq!((object.tile(), object.shape(), object.anchor()), (None, &Shape::Rectangle, [0.0, 1.0]));
}

#[test]
fn an_object_whose_template_is_lost_keeps_its_own_values() {
    let objects =
        "<objectgroup><object template='gone.tx' name='a'/><object template='gone.tx'/></objectgroup>";
    let loaded = Memory::new().try_load(&tmx([1, 1], "", objects)).unwrap();
    assert!(loaded.map.layers()[0].objects().iter().map(|object| object.name()).eq(["a", ""]));
    let cause = "file not found (named in map.tmx), so objects that use it have only their own values";
    assert_eq!(loaded.warnings, [format!("gone.tx: {cause}")]);

    let loaded = Memory::new().with("gone.tx", "<template/>").try_load(&red_and(objects)).unwrap();
    assert!(loaded.warnings[0].starts_with("gone.tx: the template has no object"), "{:?}", loaded.warnings);
}

#[test]
fn a_value_that_is_not_a_number_is_passed_over_with_a_warning() {
    let loaded =
        Memory::new().try_load(&red_and(&layer("offsetx='left' x='0.5' visible='2'", "0,2"))).unwrap();
    assert_eq!(loaded.picture(), ["rrgg"; 2]);
    let causes = ["`offsetx` is \"left\", not a number", "`x` is \"0.5\", not a whole number in range"];
    assert_eq!(
        loaded.warnings,
        causes.map(|it| format!("map.tmx: line 2: the layer's {it}, and is left out"))
    );
}

#[test]
fn what_scripts_and_old_versions_write_needs_no_warning() {
    let sloppy =
        [SHEET, &layer("", "1,,2"), &layer("", "<chunk x='0' y='0' width='0' height='0'/>")].concat();
    assert_eq!(load(&tmx([3, 1], "version='2017.05.26'", &sloppy)).picture(), ["rr..gg"; 2]);
    let signed = format!(r#""tilesets": [{JSON_SHEET}], "layers": [{{"data": [-2147483643]}}]"#);
    assert_eq!(load(&tmj([1, 1], &signed)).picture(), ["gr", "wb"]);
    assert_eq!(
        load(&tmx([0, 0], "", "<objectgroup><object/></objectgroup>")).map.layers()[0].objects().len(),
        1
    );
}
