//! The night of `render --night` and of the viewer.

use std::path::Path;

use anyhow::Result;
use clap::Args;
use tilewright::{Barrier, Barriers, Color, Lighting, Map};
use tilewright_demo::{Effects, MOONLIGHT};

use super::barriers::named;

#[derive(Args, Clone, Default)]
pub struct NightArgs {
    /// Show the map by night, lit by its tiles and objects that have the property `light`
    #[arg(long)]
    pub night: bool,
    /// What casts shadows by night: any name that `colliders` takes
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    pub opaque: Vec<String>,
}

impl NightArgs {
    /// The night of each level of the file at `path`.
    pub fn lightings<'a>(
        &self,
        maps: impl Iterator<Item = &'a Map> + Clone,
        path: &Path,
    ) -> Result<Vec<Lighting>> {
        let start = Barriers::default().not_loaded(Barrier::NONE);
        let barriers =
            named(&self.opaque, Barrier::OPAQUE, maps.clone().map(|map| (map, start.clone())), path)?;
        let of_level = |(map, barriers)| match Effects::of(map).filter(|_| self.opaque.is_empty()) {
            Some(demo) => demo.night(),
            None => Lighting::new(MOONLIGHT).shadows(&barriers),
        };
        Ok(maps.zip(barriers).map(of_level).collect())
    }
}

/// A background by night. The renderers leave backgrounds to their host.
pub fn moonlit(Color { r, g, b, a }: Color) -> Color {
    let times = |one: u8, other: u8| (u16::from(one) * u16::from(other) / 255) as u8;
    Color::rgba(times(r, MOONLIGHT.r), times(g, MOONLIGHT.g), times(b, MOONLIGHT.b), a)
}
