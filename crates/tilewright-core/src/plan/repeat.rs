//! Telling, without drawing it, that a part of a map's picture is clear or repeats.

use crate::basics::area::Area;
use crate::display::layout::lay_out;
use crate::display::uniform::{Period, UniformCells};
use crate::{ColorSpace, Layer, LayerKind, Map};

/// A picture that repeats. In two parts of one map that have equal ones, pixels a period apart are the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Repeat {
    /// The period, in map pixels.
    pub period: Period,
    /// The position and the cells of each layer that shows.
    layers: Vec<(usize, UniformCells)>,
}

impl Repeat {
    /// What the layers show in these map pixels without parallax. Gives nothing if that may not repeat.
    pub fn of(map: &Map, pixels: Area) -> Option<Self> {
        let mut repeat = Self { period: Period::ONE, layers: Vec::new() };
        let clip = map.clip().map(|corners| Area::around(corners.map(|corner| corner.vector())));
        if clip.is_some_and(|clip| clip.grown(1, 1).intersection(pixels).is_empty()) {
            return Some(repeat);
        }
        let is_shown = |layer: &Layer| layer.is_drawable() && layer.shown_tint(ColorSpace::Gamma).is_some();
        for (at, layer) in map.layers().iter().enumerate().filter(|(_, layer)| is_shown(layer)) {
            let pixels = Area::around(pixels.corners().map(|corner| corner - layer.shift()));
            let cells = cells_in(map, layer, pixels)?;
            if !cells.is_empty() {
                repeat.period = repeat.period.and(cells.period(layer, &map.art)?)?;
                repeat.layers.push((at, cells));
            }
        }
        (repeat.is_clear() || clip.is_none_or(|clip| clip.covers(pixels))).then_some(repeat)
    }

    /// Whether no layer shows.
    pub fn is_clear(&self) -> bool {
        self.layers.is_empty()
    }
}

/// The cells that show in a layer's `pixels`, if they are uniform and nothing else shows there.
fn cells_in(map: &Map, layer: &Layer, pixels: Area) -> Option<UniformCells> {
    let (content, planes) = (&layer.content, &layer.content.planes);
    let cells =
        layer.with_columns_below(layer.cells_showing_in(pixels)).grown(0, 1).intersection(layer.cells);
    let has_more = match layer.kind() {
        LayerKind::Image => !lay_out(layer, planes, &map.art, pixels).is_empty(),
        LayerKind::Objects => content.objects.has_more_in(pixels, 0),
        _ if !layer.materials().is_empty() => {
            let reach = layer.material_reach().into();
            layer.signature_in(pixels.grown(reach, reach)) != [0; 2] || content.generated.is_some()
        }
        _ if content.generated.is_some() => !cells.is_empty(),
        _ => {
            layer.hints.offsets != Area::default()
                && planes.stacks.signature(layer.stacks_showing_in(pixels)) != 0
        }
    };
    if has_more { None } else { UniformCells::of(layer, planes, cells) }
}
