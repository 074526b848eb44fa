//! Layers' materials in a save.

use tilewright_core::store::{self, material_recipe};
use tilewright_core::{CellRect, Map, Material};

use crate::support::*;

#[test]
fn materials_come_back_whole_and_a_map_that_is_loaded_into_keeps_its_own() {
    let (mut map, place) = (small_map(), Place::new());
    let [ground, things, cost] = ["ground", "things", "cost"].map(|name| map.find_layer(name).unwrap());
    let mut hole = Material::built_in("cut_out").unwrap().only(map.tilesets()[1].tile(2));
    hole.set("center", &[-70_000.0, 5.0]).unwrap().set("radius", &[0.1]).unwrap();
    let water = Material::built_in("water").unwrap().only(map.find_terrain("water")).with_numbers(cost);
    map.layer_mut(ground).set_materials([water.with_texture(&picture(3, 2, 77)).unwrap()]).unwrap();
    map.layer_mut(things).set_materials([hole, Material::built_in("wind").unwrap()]).unwrap();
    let described = |map: &Map| {
        let recipes = map.layers().iter().flat_map(|layer| layer.materials()).map(material_recipe);
        Vec::from_iter(recipes.map(|it| {
            format!("{:?}", (it.source, it.parameters, it.texture.map(|it| it.rgba()), it.numbers, it.chosen))
        }))
    };
    place.create(&map);
    assert_eq!(described(&map).len(), 3);
    assert_eq!(described(&place.load()), described(&map));
    assert_eq!(described(&store::cropped(&map, CellRect::new(0, 0, 2, 2), drop).unwrap()), described(&map));

    let mut into = small_map();
    place.open().load_into(&mut into).unwrap();
    assert!(described(&into).is_empty());
}
