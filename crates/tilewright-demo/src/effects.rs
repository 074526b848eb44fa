//! Moving water, wind, and the night.

use tilewright::{Barrier, Barriers, Color, Error, Image, Light, Lighting, Map, MapPoint, Material, Tile};

use crate::art::{LIT_PANES, PANES};
use crate::generator::STANDING_LAYER;
use crate::generator_id;
use crate::ground::Ground;

/// The light of the moon.
pub const MOONLIGHT: Color = Color::rgb(58, 72, 128);

/// A light to carry about.
pub fn lantern(position: MapPoint) -> Light {
    Light::new(position, Color::rgb(255, 206, 128), 150.0).with_softness(0.9)
}

/// The demo's materials and the rules for its shadows.
pub struct Effects {
    water: Material,
    wind: Material,
    lit_windows: Material,
    barriers: Barriers,
}

impl Effects {
    /// Gives nothing unless `map` is the [demo](crate::map), or a world file of it.
    pub fn of(map: &Map) -> Option<Self> {
        (map.generator_id() == Some(&generator_id()))
            .then(|| Self::new(map).expect("the demo's materials are valid"))
    }

    fn new(map: &Map) -> Result<Self, Error> {
        let of_class = |class: &str| -> Vec<Tile> {
            let tiles = map.tilesets().iter().flat_map(|tileset| tileset.tiles()).map(|(_, tile)| tile);
            tiles.filter(|&tile| map.tile_metadata(tile).is_some_and(|it| it.class() == class)).collect()
        };
        let waters = Ground::ALL.into_iter().filter(|ground| ground.is_water());
        let palette = Image::from_fn(2, 2, |x, y| [PANES, LIT_PANES][y as usize][x as usize]);
        Ok(Self {
            water: Material::built_in("water")?
                .only(waters.filter_map(|it| map.find_terrain(&format!("{it:?}")))),
            wind: Material::built_in("wind")?.only(of_class("plant")),
            lit_windows: Material::built_in("palette_swap")?.with_texture(&palette)?.only(of_class("house")),
            barriers: Barriers::default().shapes(|_| Barrier::OPAQUE).not_loaded(Barrier::NONE),
        })
    }

    /// Puts the materials on the demo's layers, by day or by night.
    pub fn apply(&self, map: &mut Map, is_night: bool) {
        let standing = [&self.wind].into_iter().chain(is_night.then_some(&self.lit_windows));
        for (name, materials) in [("ground", vec![&self.water]), (STANDING_LAYER, standing.collect())] {
            if let Some(layer) = map.find_layer(name) {
                map.layer_mut(layer)
                    .set_materials(materials.into_iter().cloned())
                    .expect("a layer takes two");
            }
        }
    }

    /// The night, in which houses and trunks cast shadows.
    pub fn night(&self) -> Lighting {
        Lighting::new(MOONLIGHT).shadows(&self.barriers)
    }
}
