//! Shapes and labels into pixels.

use std::collections::HashMap;

use tilewright::{Color, Image, MapPoint};
use vello_cpu::kurbo::{self, BezPath, Cap, Rect, Stroke, Vec2};
use vello_cpu::peniko::color::AlphaColor;
use vello_cpu::{Pixmap, RenderContext, Resources};

use crate::shared::draw::{over, premultiplied};
use crate::shared::internals::{Area, Typesetter};
use crate::shared::overlay::{Anchor, LABEL_SIZE, Label, POINT_RADIUS, Shapes};

const PLATE_COLOR: Color = Color::rgba(0, 0, 0, 170);
/// A picture has no use for more labels than this at once.
const MAX_CACHED_LABELS: usize = 1 << 14;

/// A block of premultiplied pixels within longer rows.
pub struct Target<'a> {
    pub pixels: &'a mut [[u8; 4]],
    pub stride: usize,
    pub size: [usize; 2],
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

pub fn paint_shapes(shapes: &Shapes, place: impl Fn(MapPoint) -> kurbo::Point, target: &mut Target) {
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
pub struct Labels {
    typesetter: Typesetter,
    images: HashMap<String, Option<Image>>,
}

impl Labels {
    pub fn paint(&mut self, label: &Label, at: kurbo::Point, target: &mut Target) {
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
