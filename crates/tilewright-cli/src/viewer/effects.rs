//! The night, and the demo's materials. Neither becomes a part of the map that is edited and saved.

use std::path::PathBuf;

use anyhow::Result;
use tilewright::{Color, Lighting, Map, MapPoint};
use tilewright_demo::lantern;

use super::args::ViewArgs;
use super::levels::{Level, Levels};
use crate::shared::night::{NightArgs, moonlit};

pub struct Effects {
    args: NightArgs,
    path: PathBuf,
    demo: Option<tilewright_demo::Effects>,
    /// The night of each level.
    lightings: Vec<Lighting>,
    /// Where the lantern is.
    pub lantern: MapPoint,
}

impl Effects {
    pub fn new(args: &ViewArgs, levels: &Levels) -> Result<Self> {
        let (args, path) = (args.night.clone(), args.map.clone());
        let mut effects =
            Self { args, path, demo: None, lightings: Vec::new(), lantern: levels.map().start() };
        effects.follow(levels).map(|()| effects)
    }

    /// Moves on to levels that have been loaded again. After an error they cast no shadows.
    pub fn follow(&mut self, levels: &Levels) -> Result<()> {
        let maps = levels.all().iter().map(Level::map);
        self.demo = tilewright_demo::Effects::of(levels.map());
        self.lightings = NightArgs::default().lightings(maps.clone(), &self.path)?;
        self.lightings = self.args.lightings(maps, &self.path)?;
        Ok(())
    }

    pub fn toggle_night(&mut self) {
        self.args.night = !self.args.night;
    }

    /// The map to draw for a level's.
    pub fn dressed(&self, map: &Map) -> Map {
        let mut map = map.clone();
        self.demo.iter().for_each(|demo| demo.apply(&mut map, self.args.night));
        map
    }

    pub fn background(&self, by_day: Color) -> Color {
        if self.args.night { moonlit(by_day) } else { by_day }
    }

    /// The light of the level at `index`.
    pub fn lighting(&self, index: usize) -> Option<Lighting> {
        let mut lighting = self.lightings.get(index).filter(|_| self.args.night)?.clone();
        lighting.lights_mut().push(lantern(self.lantern));
        Some(lighting)
    }
}
