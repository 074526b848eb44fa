//! Materials, and the playback of animations.

use std::fmt::Debug;
use std::time::Duration;

use tilewright::{
    Error, Image, Layer, LayerId, LayerMut, Map, Material, Playback, SpriteImage, Sprites, Tile, Value,
};

use crate::AutoTraits;

fn layer() {
    let _: fn(&Layer) -> &[Material] = Layer::materials;
}

fn layer_mut<'m>(_: LayerMut<'m>) {
    let _: for<'a> fn(&'a mut LayerMut<'m>) -> &'a mut [Material] = LayerMut::materials_mut;

    fn set_materials<'a, 'm>(
        it: &'a mut LayerMut<'m>,
        materials: impl IntoIterator<Item = Material>,
    ) -> Result<&'a mut LayerMut<'m>, Error> {
        LayerMut::set_materials(it, materials)
    }
}

fn map() {
    let _: fn(&Map) -> Playback = Map::playback;
    let _: fn(&mut Map, Playback) -> &mut Map = Map::set_playback;

    fn set_tile_playback(it: &mut Map, tile: Tile, playback: impl Into<Option<Playback>>) -> &mut Map {
        Map::set_tile_playback(it, tile, playback)
    }
}

fn material() {
    implements!(Material: Clone + Debug + AutoTraits);
    let _: fn(&str, &str) -> Result<Material, Error> = Material::new;
    let _: fn(&str) -> Result<Material, Error> = Material::built_in;
    let _: fn(&Material) -> &str = Material::name;
    let _: for<'a> fn(&'a mut Material, &str, &[f64]) -> Result<&'a mut Material, Error> = Material::set;
    let _: fn(Material, &Image) -> Result<Material, Error> = Material::with_texture;
    let _: fn(Material, LayerId) -> Material = Material::with_numbers;

    fn only<V: Into<Value>>(it: Material, values: impl IntoIterator<Item = V>) -> Material {
        Material::only(it, values)
    }
    fn id_of(value: impl Into<Value>) -> u32 {
        Material::id_of(value)
    }
}

fn playback() {
    implements!(Playback: Copy + Debug + Default + PartialEq + AutoTraits);
    let _: fn(Duration) -> Playback = Playback::starting_at;
    let _: fn(Playback) -> Playback = Playback::once;
    let _: fn(Playback, f64, Duration) -> Playback = Playback::with_speed;
}

fn sprites() {
    let _: fn(&mut Sprites, SpriteImage, Playback) = Sprites::set_playback;
    let _: fn(&Sprites, LayerId) -> Option<&Material> = Sprites::material;

    fn set_material(it: &mut Sprites, id: LayerId, material: impl Into<Option<Material>>) {
        Sprites::set_material(it, id, material)
    }
}
