//! `render --overlay`: painting the overlays' shapes over the finished rows of a picture.

mod paint;

use std::collections::HashMap;

use anyhow::{Result, ensure};
use tilewright::{Barriers, LayerKind, Map, MapPoint, Streamer};
use vello_cpu::kurbo;

use self::paint::{Labels, Target, paint_shapes};
use crate::shared::internals::{self, Area};
use crate::shared::overlay::{Collision, Overlay, Shapes, View};
use crate::shared::region::Region;
use crate::shared::scene::Scene;
use crate::shared::selection::{always_blocked, select};
use crate::shared::streaming::{self, MAX_CELLS};

/// The side of the squares in which a picture is painted, which bounds the shapes that are held at once.
const BLOCK: usize = 1024;

/// The overlays of one picture.
pub struct Overlays {
    kinds: Vec<Overlay>,
    levels: Vec<(Map, Barriers)>,
    region: Region,
    size: [u32; 2],
    collision: Collision,
    streamer: Streamer,
    labels: Labels,
}

impl Overlays {
    /// The picture shows `region` in `size` pixels. `barriers` has the rules of each level, by its index in the project.
    pub fn new(
        kinds: &[Overlay],
        scene: &Scene,
        barriers: &HashMap<usize, Barriers>,
        region: Region,
        size: [u32; 2],
    ) -> Result<Self> {
        let mut kinds = kinds.to_vec();
        kinds.sort_unstable();
        kinds.dedup();
        let levels = scene.levels.iter().map(|it| (it.map.clone(), barriers[&it.index].clone())).collect();
        let (collision, streamer, labels) = Default::default();
        let overlays = Self { kinds, levels, region, size, collision, streamer, labels };
        for map in scene.maps().filter(|map| overlays.reads_every_cell(map)) {
            let count = internals::cells_under(map, region.into()).count();
            ensure!(
                count <= MAX_CELLS,
                "the picture shows {count} cells, and this overlay takes at most {MAX_CELLS}: draw a part with \
                 --region X,Y,W,H"
            );
        }
        Ok(overlays)
    }

    /// Whether a grid is asked for that would be too fine to draw.
    pub fn lacks_grid(&self) -> bool {
        let view = self.view(Area::new(0, 0, 1, 1));
        self.kinds.contains(&Overlay::Grid) && self.levels.iter().any(|(map, _)| !view.shows_grid(map))
    }

    /// Paints over whole premultiplied rows.
    pub fn paint(&mut self, first_row: usize, rows: &mut [u8]) -> Result<()> {
        if self.kinds.is_empty() {
            return Ok(());
        }
        let (width, pixels) = (self.size[0] as usize, rows.as_chunks_mut::<4>().0);
        for (band, top) in pixels.chunks_mut(width * BLOCK).zip((first_row..).step_by(BLOCK)) {
            for left in (0..width).step_by(BLOCK) {
                let size = [BLOCK.min(width - left), band.len() / width];
                let block = Area::new(left as i64, top as i64, size[0] as i64, size[1] as i64);
                self.paint_block(block, &mut Target { pixels: &mut band[left..], stride: width, size })?;
            }
        }
        Ok(())
    }

    fn paint_block(&mut self, block: Area, target: &mut Target) -> Result<()> {
        let (view, zoom, Region { x, y, .. }) = (self.view(block), self.zoom(), self.region);
        let place = |at: MapPoint| {
            let [right, down] = [(at.x - x as f64) * zoom[0], (at.y - y as f64) * zoom[1]];
            kurbo::Point::new(right - block.x0 as f64, down - block.y0 as f64)
        };
        for level in 0..self.levels.len() {
            if self.reads_every_cell(&self.levels[level].0) {
                streaming::load_under(&mut self.streamer, &mut self.levels[level].0, view.reach())?;
            }
        }
        for &kind in &self.kinds {
            let (mut shapes, maps) = (Shapes::new(view), self.levels.iter().map(|(map, _)| map));
            let layers = maps.clone().flat_map(|map| map.layers().iter().map(move |layer| (map, layer)));
            let layers = layers.filter(|(_, layer)| layer.visible());
            match kind {
                Overlay::Numbers => layers.for_each(|(map, layer)| shapes.add_numbers(map, layer)),
                Overlay::Objects => layers.for_each(|(map, layer)| shapes.add_objects(map, layer)),
                Overlay::Grid => maps.for_each(|map| shapes.add_grid(map)),
                Overlay::Collision => {
                    self.collision.update(self.levels.iter().map(|(map, barriers)| (map, barriers)));
                    shapes.add_collision(&mut self.collision)?;
                }
            }
            paint_shapes(&shapes, place, target);
            shapes.labels.iter().for_each(|label| self.labels.paint(label, place(label.at), target));
        }
        Ok(())
    }

    /// Whether the work grows with the cells that show, and not with the picture.
    fn reads_every_cell(&self, map: &Map) -> bool {
        let mut numbers = map.layers().iter().filter(|it| it.visible() && it.kind() == LayerKind::Numbers);
        self.kinds.contains(&Overlay::Collision)
            || (self.kinds.contains(&Overlay::Numbers) && numbers.any(internals::is_generated))
    }

    fn zoom(&self) -> [f64; 2] {
        [
            f64::from(self.size[0]) / self.region.width as f64,
            f64::from(self.size[1]) / self.region.height as f64,
        ]
    }

    /// What a block of the picture's pixels shows.
    fn view(&self, block: Area) -> View {
        let ([least, .., most], zoom) = (block.corners(), self.zoom());
        let area = Region::enclosing([least, most].map(|at| MapPoint::new(at.x / zoom[0], at.y / zoom[1])));
        View { area: area.translated([self.region.x, self.region.y]), zoom: zoom[0].min(zoom[1]), grain: 1.0 }
    }
}

/// Why an overlay has nothing to show in any of `maps`, if that is so.
pub fn lack<'a>(
    overlay: Overlay,
    mut maps: impl Iterator<Item = &'a Map>,
    blocked: &[String],
) -> Option<&'static str> {
    let mut shows = |kind| maps.any(|map| map.layers().iter().any(|it| it.visible() && it.kind() == kind));
    match overlay {
        Overlay::Numbers if !shows(LayerKind::Numbers) => Some("no visible layer holds numbers to overlay"),
        Overlay::Objects if !shows(LayerKind::Objects) => Some("no visible layer holds objects to overlay"),
        Overlay::Collision if blocked.is_empty() => {
            let blocks = |map| select(map, "shapes").is_some() || !always_blocked(map).is_empty();
            (!maps.any(blocks))
                .then_some("no tile has collision shapes, so name what is solid with --blocked")
        }
        _ => None,
    }
}
