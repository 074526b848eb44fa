//! What a view shows: which layers, which of their tiles, at what level of detail, and how those are sampled.
//! The back ends decide only how to draw it.
//!
//! A *display tile* is a square of the picture that one lookup serves. In a tile layer it is a cell. In a
//! terrain layer, display tile x,y lies half a cell right of and below cell x,y, between four cells' centres.

mod detail;
mod page;
mod placement;
mod resolve;
mod run;

use std::sync::Arc;

use glam::Vec4;

use self::detail::Detail;
pub use self::detail::Levels;
pub(crate) use self::detail::cells_in_view;
pub use self::page::{PAGE_SHIFT, PAGE_SIDE, PageKey, PageShape};
pub use self::placement::{Placement, Sampling, TIE_BREAK};
pub use self::resolve::{Resolved, Source};
pub use self::run::RunPlan;
use crate::area::Area;
pub use crate::art::bank::{ANIMATED, Bank, Cover, Mip};
pub(crate) use crate::art::quarters::Quarters;
pub use crate::color::{premultiplied, texel};
pub use crate::stamp::Stamp;
use crate::{Camera, ColorSpace, Error, Layer, LayerId, LayerKind, Map};

/// What to plan.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    /// What is seen.
    pub map: &'a Map,
    /// From where.
    pub camera: &'a Camera,
    /// The pixels of the camera's viewport that are wanted.
    pub window: Area,
    /// The values in which colours are blended.
    pub space: ColorSpace,
    /// Layers that must start a run, because the host draws something under them.
    pub splits: &'a [LayerId],
}

impl<'a> Shot<'a> {
    /// The whole viewport, with no splits.
    pub fn new(map: &'a Map, camera: &'a Camera, space: ColorSpace) -> Self {
        let [width, height] = camera.viewport().map(i64::from);
        Self { map, camera, window: Area::new(0, 0, width, height), space, splits: &[] }
    }
}

/// One view of one map.
pub struct Plan<'a> {
    /// The pictures that the layers refer to.
    pub bank: &'a Arc<Bank>,
    /// From bottom to top.
    pub runs: Vec<RunPlan<'a>>,
}

/// One layer's tiles in a view.
pub struct LayerPlan<'a> {
    /// Which layer it is.
    pub id: LayerId,
    /// What its display tiles show.
    pub source: Source<'a>,
    /// Where they land.
    pub placement: Placement,
    /// Its tint and opacity, premultiplied.
    pub tint: Vec4,
}

impl<'a> Plan<'a> {
    /// Fails if the camera is not valid.
    pub fn new(shot: Shot<'a>) -> Result<Self, Error> {
        check(shot.camera)?;
        let (layers, detail) = (shot.map.layers(), Detail::new(shot.map, shot.camera));
        // Hidden layers count, so that showing one mends a pyramid instead of starting another.
        let mut spans: Vec<std::ops::Range<usize>> = Vec::new();
        for (at, layer) in layers.iter().enumerate().filter(|(_, layer)| layer.kind() != LayerKind::Numbers) {
            let is_split = |from: usize| shot.splits.iter().any(|split| (from..=at).contains(&split.0));
            match spans.last_mut() {
                Some(span) if layers[span.start].parallax == layer.parallax && !is_split(span.end) => {
                    span.end = at + 1
                }
                _ => spans.push(at..at + 1),
            }
        }
        let runs = spans.into_iter().filter_map(|span| RunPlan::new(shot, &layers[span], detail)).collect();
        Ok(Self { bank: shot.map.art.bank(), runs })
    }
}

/// A layer's premultiplied tint and opacity, unless it is not drawn.
pub(crate) fn tint(layer: &Layer, space: ColorSpace) -> Option<Vec4> {
    let tint = premultiplied(layer.tint(), space) * layer.opacity();
    (layer.visible() && layer.kind() != LayerKind::Numbers && tint.w > 0.0).then_some(tint)
}

fn check(camera: &Camera) -> Result<(), Error> {
    let (step, center) = (camera.map_from_screen(), camera.center());
    if step.is_finite() && step.determinant().is_normal() && center.x.is_finite() && center.y.is_finite() {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the camera needs a finite place and angle and a zoom that is not 0, but is {camera:?}"
    )))
}
