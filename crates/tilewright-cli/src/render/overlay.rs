//! `render --overlay`: painting the overlays' shapes over the finished rows of a picture.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use tilewright::{Barriers, Color, Image, LayerKind, Map, MapPoint, Streamer};
use vello_cpu::kurbo::{self, BezPath, Cap, Rect, Stroke, Vec2};
use vello_cpu::peniko::color::AlphaColor;
use vello_cpu::{Pixmap, RenderContext, Resources};

use crate::shared::draw::{over, premultiplied};
use crate::shared::internals::{self, Area, Typesetter};
use crate::shared::overlay::{Anchor, Collision, LABEL_SIZE, Label, Overlay, POINT_RADIUS, Shapes, View};
use crate::shared::region::Region;
use crate::shared::scene::Scene;
use crate::shared::selection::{always_blocked, select};
use crate::shared::streaming::{self, MAX_CELLS};

/// The side of the squares in which a picture is painted, which bounds the shapes that are held at once.
const BLOCK: usize = 1024;
const PLATE_COLOR: Color = Color::rgba(0, 0, 0, 170);
/// A picture has no use for more labels than this at once.
const MAX_CACHED_LABELS: usize = 1 << 14;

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

/// A block of premultiplied pixels within longer rows.
struct Target<'a> {
    pixels: &'a mut [[u8; 4]],
    stride: usize,
    size: [usize; 2],
}

impl Target<'_> {
    /// Lays premultiplied colours over `area`. They are asked for by their place in it.
    fn blend(&mut self, area: Area, color_at: impl Fn(usize, usize) -> [u8; 4]) {
        for (x, y) in area.intersection(Area::new(0, 0, self.size[0] as i64, self.size[1] as i64)).points() {
            let color = color_at((x - area.x0) as usize, (y - area.y0) as usize);
            if color[3] > 0 {
                let pixel = &mut self.pixels[y as usize * self.stride + x as usize];
                *pixel = over(color, *pixel);
            }
        }
    }
}

fn paint_shapes(shapes: &Shapes, place: impl Fn(MapPoint) -> kurbo::Point, target: &mut Target) {
    // Each colour is one path, so that its fills join without a seam and its lines cross without a dot.
    let (mut fills, mut lines) = (Paths::default(), Paths::default());
    for fill in &shapes.fills {
        let path = fills.of(fill.color);
        path.move_to(place(fill.corners[0]));
        fill.corners[1..].iter().for_each(|&corner| path.line_to(place(corner)));
        path.close_path();
    }
    // An upright line is sharp only along the middles of pixels.
    let snapped = |at: f64| (at + 1e-6).floor() + 0.5;
    let mut add_line = |[mut from, mut to]: [kurbo::Point; 2], color| {
        let is_upright = from.x == to.x || from.y == to.y;
        for end in [&mut from, &mut to].into_iter().filter(|_| is_upright) {
            *end = kurbo::Point::new(snapped(end.x), snapped(end.y));
        }
        lines.of(color).extend([kurbo::PathEl::MoveTo(from), kurbo::PathEl::LineTo(to)]);
    };
    shapes.lines.iter().for_each(|line| add_line(line.ends.map(&place), line.color));
    for point in &shapes.points {
        let (at, arm) = (place(point.at), f64::from(POINT_RADIUS));
        for arm in [Vec2::new(arm, 0.0), Vec2::new(0.0, arm)] {
            add_line([at - arm, at + arm], point.color);
        }
    }
    if fills.all.is_empty() && lines.all.is_empty() {
        return;
    }

    let [width, height] = target.size;
    let mut context = RenderContext::new(width as u16, height as u16);
    for (Color { r, g, b, a }, path) in &fills.all {
        context.set_paint(AlphaColor::from_rgba8(*r, *g, *b, *a));
        context.fill_path(path);
    }
    for is_border in [true, false] {
        context.set_stroke(Stroke::new(if is_border { 3.0 } else { 1.0 }).with_caps(Cap::Square));
        for &(Color { r, g, b, a }, ref path) in &lines.all {
            // A faint line gets a much fainter border, or a grid would darken the map.
            let border = AlphaColor::from_rgba8(0, 0, 0, (u16::from(a).pow(2) >> 9) as u8);
            context.set_paint(if is_border { border } else { AlphaColor::from_rgba8(r, g, b, a) });
            context.stroke_path(path);
        }
    }
    let mut pixmap = Pixmap::new(width as u16, height as u16);
    context.flush();
    context.render(&mut pixmap, &mut Resources::new());
    let painted = pixmap.data_as_u8_slice().as_chunks::<4>().0;
    target.blend(Area::new(0, 0, width as i64, height as i64), |x, y| painted[y * width + x]);
}

/// A path for each colour, in an order that is the same in every block.
#[derive(Default)]
struct Paths {
    all: Vec<(Color, BezPath)>,
}

impl Paths {
    fn of(&mut self, color: Color) -> &mut BezPath {
        let key = |Color { r, g, b, a }| [a, r, g, b];
        let index = self.all.binary_search_by_key(&key(color), |it| key(it.0)).unwrap_or_else(|index| {
            self.all.insert(index, (color, BezPath::new()));
            index
        });
        &mut self.all[index].1
    }
}

#[derive(Default)]
struct Labels {
    typesetter: Typesetter,
    images: HashMap<String, Option<Image>>,
}

impl Labels {
    fn paint(&mut self, label: &Label, at: kurbo::Point, target: &mut Target) {
        if self.images.len() > MAX_CACHED_LABELS {
            self.images.clear();
        }
        let image = self.images.entry(label.text.clone());
        let Some(image) = image.or_insert_with(|| self.typesetter.line(&label.text, LABEL_SIZE)) else {
            return;
        };
        let [width, height] = image.size().map(f64::from);
        let lift = if label.anchor == Anchor::Above { height / 2.0 + f64::from(POINT_RADIUS) } else { 0.0 };
        let Rect { x0, y0, .. } = Rect::from_center_size(at - Vec2::new(0.0, lift), (width, height));
        let area =
            Area::new((x0 + 0.501).floor() as i64, (y0 + 0.501).floor() as i64, width as i64, height as i64);
        let inked = |color: Color| {
            let image = &*image;
            move |x: usize, y: usize| {
                let cover = image.rgba()[4 * (y * width as usize + x) + 3];
                premultiplied(Color { a: (u16::from(cover) * u16::from(color.a) / 255) as u8, ..color })
            }
        };
        match label.anchor {
            Anchor::Above => {
                let plate = Area { x0: area.x0 - 3, x1: area.x1 + 3, ..area };
                target.blend(plate, |_, _| premultiplied(PLATE_COLOR));
            }
            Anchor::Center => target.blend(area.moved(1, 1), inked(Color::rgb(0, 0, 0))),
        }
        target.blend(area, inked(label.color));
    }
}
