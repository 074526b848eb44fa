//! What a view shows: which layers, which of their tiles, at what level of detail, and how those are sampled.
//! The back ends decide only how to draw it.
//!
//! A *display tile* is a square of the picture that one lookup serves. In a tile layer it is a cell. In a
//! terrain layer, display tile x,y lies half a cell right of and below cell x,y, between four cells' centres.

mod clip;
mod colors;
mod detail;
mod page;
mod placement;
pub mod quads;
mod resolve;
mod run;

use std::sync::Arc;

use glam::Vec4;

pub use self::clip::Clip;
pub use self::colors::{Node, Shading};
pub(crate) use self::detail::cells_in_view;
pub use self::detail::{Levels, is_aligned, least_zoom_of_tiles};
pub use self::page::{PAGE_SHIFT, PAGE_SIDE, PageKey, PageShape};
pub use self::placement::{Placement, Sampling, TIE_BREAK};
pub use self::resolve::{Resolved, Source};
pub use self::run::{Drawing, RunPlan};
use crate::area::Area;
pub use crate::art::bank::{ANIMATED, Bank, Cover, Mip};
pub use crate::art::gallery::Gallery;
pub use crate::art::picture::Picture;
pub(crate) use crate::art::quarters::Quarters;
pub use crate::blend::blended;
pub use crate::color::{premultiplied, texel};
pub use crate::sprites::batch::{SpriteBatch, SpritePlan};
pub use crate::stamp::Stamp;
use crate::{Blend, Camera, ColorSpace, Error, Layer, LayerId, LayerKind, Map, Sprites};

/// What to plan.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    /// What is seen.
    pub map: &'a Map,
    /// What moves on it.
    pub sprites: Option<&'a Sprites>,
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
    /// The whole viewport, with no sprites and no splits.
    pub fn new(map: &'a Map, camera: &'a Camera, space: ColorSpace) -> Self {
        Self { map, sprites: None, camera, window: Self::viewport(camera), space, splits: &[] }
    }

    fn viewport(camera: &Camera) -> Area {
        let [width, height] = camera.viewport().map(i64::from);
        Area::new(0, 0, width, height)
    }
}

/// One view of one map.
pub struct Plan<'a> {
    /// The pictures that the grid layers refer to.
    pub bank: &'a Arc<Bank>,
    /// Where the layers may draw. Sprites may draw anywhere, since they walk from level to level.
    pub clip: Clip,
    /// From bottom to top.
    pub runs: Vec<RunPlan<'a>>,
}

/// One layer's display tiles in a view.
pub struct LayerPlan<'a> {
    /// Which layer it is.
    pub id: LayerId,
    /// What its display tiles show.
    pub source: Source<'a>,
    /// Where they land.
    pub placement: Placement,
    /// Its tint and opacity, premultiplied.
    pub tint: Vec4,
    /// How it combines with what is under it.
    pub blend: Blend,
    /// If it is a colour layer.
    pub shading: Option<Shading>,
}

impl<'a> LayerPlan<'a> {
    /// Gives nothing if the layer is out of sight.
    fn new(shot: Shot<'a>, layer: &'a Layer, tint: Vec4, under_overview: bool) -> Option<Self> {
        let Shot { map, camera, window, .. } = shot;
        let (source, center) = (Source::new(layer, &layer.grid, map.art.bank()), camera.center_over(layer));
        let shading = (layer.kind() == LayerKind::Colors).then(|| Shading::of(layer));
        let placement = match shading {
            Some(_) => Placement::nodes(camera, window, center, &source),
            None => Placement::tiles(camera, window, center, &source, under_overview),
        };
        Some(Self { id: layer.id(), source, placement: placement?, tint, blend: layer.blend(), shading })
    }
}

impl<'a> Plan<'a> {
    /// Fails if the camera is not valid.
    pub fn new(shot: Shot<'a>) -> Result<Self, Error> {
        check_camera(shot.camera)?;
        let clip = Clip::new(shot.map, shot.camera, shot.window);
        let run = |span| RunPlan::new(shot, &shot.map.layers()[span], !clip.pixels.is_empty());
        let runs = run::spans(shot).into_iter().filter(|_| !shot.window.is_empty()).map(run);
        Ok(Self { bank: shot.map.art.bank(), clip, runs: runs.collect() })
    }
}

/// Whether a layer has anything of its own to draw, when it is visible.
fn is_drawable(layer: &Layer) -> bool {
    match layer.kind() {
        LayerKind::Tiles | LayerKind::Terrain | LayerKind::Colors => true,
        LayerKind::Objects => !layer.scatter.is_empty(),
        LayerKind::Image => layer.backdrop.is_some(),
        LayerKind::Numbers => false,
    }
}

/// A layer's premultiplied tint and opacity, unless it is not drawn.
pub(crate) fn tint(layer: &Layer, space: ColorSpace) -> Option<Vec4> {
    let tint = premultiplied(layer.tint(), space) * layer.opacity();
    (layer.visible() && is_drawable(layer) && tint.w > 0.0 && layer.shift().is_finite()).then_some(tint)
}

pub(crate) fn check_camera(camera: &Camera) -> Result<(), Error> {
    let (step, center) = (camera.map_from_screen(), camera.center());
    if step.is_finite() && step.determinant().is_normal() && center.x.is_finite() && center.y.is_finite() {
        return Ok(());
    }
    Err(Error::Invalid(format!(
        "the camera needs a finite place and angle and a zoom that is not 0, but has place {},{}, angle {} and \
         zoom {:e}",
        center.x,
        center.y,
        camera.rotation(),
        camera.zoom()
    )))
}
