//! `[[layer.material]]`.

use tilewright_core::Value;
use tilewright_core::store::material_recipe;

use crate::folder::{Folder, layer};

const WGSL: &str = "\u{feff}var<private> tint: vec3f;\r\nvar<private> level: i32;\r\nfn shade(s: Surface) -> vec3f { return tint; }";

fn with(keys: &str) -> String {
    layer(&format!("tiles = 'c.csv'\ntileset = 'a.png'\n[[layer.material]]\n{keys}"))
        + "[[layer]]\nname = 'depth'\nnumbers = 'c.csv'"
}

#[test]
fn a_material_gets_its_parameters_texture_numbers_and_tiles() {
    let folder = Folder::new();
    let keys = "wgsl = 'm.wgsl'\nparameters = { tint = '#ff0000', level = '-2' }\ntexture = 'b.png'\nnumbers = 'depth'\nonly = [2]";
    let map = folder.write("c.csv", "1,2").write("m.wgsl", WGSL).load(&with(keys));
    let recipe = material_recipe(&map.layers()[0].materials()[0]);
    assert_eq!(recipe.parameters, [("tint", vec![1.0, 0.0, 0.0]), ("level", vec![-2.0])]);
    assert_eq!((recipe.texture.is_some(), recipe.numbers), (true, map.find_layer("depth")));
    assert_eq!(recipe.chosen, Some(&[Value::Tile(map.tilesets()[0].tile(1).unwrap())][..]));
}

#[test]
fn a_mistake_is_named_where_it_is() {
    let folder = Folder::new();
    folder.write("c.csv", "1,2").write("m.wgsl", WGSL).write("bad.wgsl", "\n\noverride x: f32;");
    for (keys, cause) in [
        ("wgsl = 'bad.wgsl'", "bad.wgsl:3:1: a material may declare"),
        ("wgsl = 'gone.wgsl'", "gone.wgsl"),
        ("built_in = 'fire'", "there are water, wind"),
        ("only = [1]", "either `wgsl` or `built_in`"),
        ("wgsl = 'm.wgsl'\nparameters = { tint = [1, 2] }", "of type vec3f"),
        ("built_in = 'wind'\nnumbers = 'l'", "no layer of numbers"),
        ("built_in = 'wind'\nonly = [17]", "no tile 17"),
        ("built_in = 'wind'\nonly = ['grass']", "takes names in a layer of terrain"),
    ] {
        let message = folder.try_load(&with(keys)).expect_err(keys);
        assert!(message.contains(cause) && message.contains("map.toml"), "{message}");
    }
}
