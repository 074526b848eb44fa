//! What a tile shows, as far as the cells tell without drawing it.

use tilewright::Color;

use super::pyramid::{Pyramid, TileId};
use crate::shared::args::SceneArgs;
use crate::shared::internals::{Area, Period, Repeat};
use crate::shared::region::Region;
use crate::shared::scene::Scene;

/// Land that repeats with more different tiles than this on a level is drawn like any other.
const MOST_PHASES: u64 = 64;
/// In a shrunken picture, a pixel is made from what lies within this many pixels of it.
const FILTER_REACH: i64 = 8;

pub enum Content {
    Clear,
    /// Uniform land, or only a background.
    Repeating(RepeatKey),
    Varied,
}

/// Tiles with equal keys have the same pixels.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct RepeatKey {
    z: u32,
    /// How much of the region lies under the tile, and under its block.
    sizes: [[i64; 2]; 2],
    phase: (i64, i64),
    is_on_canvas: bool,
    /// For each level that shows: its index, whether the tile is within its bounds, and its picture.
    levels: Vec<(usize, bool, Repeat)>,
}

pub struct Survey<'a> {
    scene: &'a Scene,
    pyramid: &'a Pyramid,
    has_background: bool,
    fills_levels: bool,
}

impl<'a> Survey<'a> {
    pub fn new(scene: &'a Scene, scene_args: &SceneArgs, pyramid: &'a Pyramid) -> Self {
        let has_background = scene.background(scene_args).a > 0;
        Self { scene, pyramid, has_background, fills_levels: scene.fills_levels(scene_args) }
    }

    /// What the tile shows if no other level than these shows there, and which of them may show in it.
    pub fn look(&self, id: TileId, levels: &[usize]) -> (Content, Vec<usize>) {
        let Some(region) = self.pyramid.region_under(id) else { return (Content::Clear, Vec::new()) };
        let is_shrunken = self.pyramid.deepest < self.pyramid.full_zoom;
        let margin =
            i64::from(is_shrunken) * (FILTER_REACH << (self.pyramid.full_zoom - self.pyramid.deepest));
        let pixels = area(region).grown(margin, margin);
        let is_within = |bounds: Region| match area(bounds) {
            bounds if bounds.covers(pixels) => Some(true),
            bounds => bounds.intersection(pixels).is_empty().then_some(false),
        };

        let mut shown = Vec::new();
        for &index in levels {
            let level = &self.scene.levels[index];
            let within = level.bounds.map_or(Some(true), is_within);
            if level.clipped && within == Some(false) {
                continue;
            }
            let repeat = Repeat::of(&level.map, pixels);
            let color = if self.fills_levels { level.map.background() } else { Color::TRANSPARENT };
            if !repeat.as_ref().is_some_and(Repeat::is_clear) || (color.a > 0 && within != Some(false)) {
                shown.push((index, within, repeat));
            }
        }
        let showing = shown.iter().map(|&(index, ..)| index).collect();
        if shown.is_empty() && !self.has_background {
            return (Content::Clear, showing);
        }

        let key = || {
            let levels = shown.into_iter().map(|(index, within, repeat)| Some((index, within?, repeat?)));
            let levels: Vec<_> = levels.collect::<Option<_>>()?;
            let period = levels.iter().try_fold(Period::ONE, |period, (.., it)| period.and(it.period))?;
            let phases = period.in_steps_of([self.pyramid.span(self.pyramid.deepest); 2]).area().count();
            let block = self.pyramid.region_under(self.pyramid.block_of(id))?;
            (phases <= MOST_PHASES).then_some(RepeatKey {
                z: id.z,
                sizes: [region, block].map(|it| [it.width, it.height]),
                phase: period.wrap(region.x, region.y),
                // Averaging down leaves out what lies past the canvas.
                is_on_canvas: is_shrunken && is_within(self.scene.canvas)?,
                levels,
            })
        };
        (key().map_or(Content::Varied, Content::Repeating), showing)
    }

    /// Whether most of the deepest tiles under `id` have to be drawn.
    pub fn is_mostly_varied(&self, id: TileId, levels: &[usize]) -> bool {
        2 * self.count_varied(id, levels) > self.pyramid.count_under(id, self.pyramid.deepest)
    }

    fn count_varied(&self, id: TileId, levels: &[usize]) -> u128 {
        match self.look(id, levels) {
            (Content::Varied, _) if id.z == self.pyramid.deepest => 1,
            (Content::Varied, levels) => {
                id.children().map(|(_, child)| self.count_varied(child, &levels)).sum()
            }
            _ => 0,
        }
    }
}

fn area(Region { x, y, width, height }: Region) -> Area {
    Area::new(x, y, width, height)
}
