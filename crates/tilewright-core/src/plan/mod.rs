//! What a view shows: which layers, which of their tiles, and how those are sampled. The back ends decide
//! only how to draw it.
//!
//! A *display tile* is a square of the picture that one lookup serves. In a tile layer it is a cell. In a
//! terrain layer, display tile x,y lies half a cell right of and below cell x,y, between four cells' centres.

mod detail;
mod page;
mod placement;
mod resolve;

use std::sync::Arc;

use glam::Vec4;

pub(crate) use self::detail::cells_in_view;
pub use self::page::{PAGE_SHIFT, PAGE_SIDE, PageKey, PageShape};
pub use self::placement::{Placement, Sampling, TIE_BREAK};
pub use self::resolve::{Resolved, Source};
pub use crate::art::bank::{ANIMATED, Bank, Cover, Mip};
pub use crate::color::{premultiplied, texel};
pub use crate::stamp::Stamp;
use crate::{Camera, ColorSpace, Error, LayerId, LayerKind, Map};

/// One view of one map.
pub struct Plan<'a> {
    /// The pictures that the layers refer to.
    pub bank: &'a Arc<Bank>,
    /// The layers that can show, from bottom to top.
    pub layers: Vec<LayerPlan<'a>>,
}

/// One layer in a view.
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
    /// Plans what `camera` sees of `map`, for blending in `space`.
    pub fn new(map: &'a Map, camera: &Camera, space: ColorSpace) -> Result<Self, Error> {
        check(camera)?;
        let bank = map.art.bank();
        let drawn = map.layers().iter().filter(|layer| layer.visible() && layer.kind() != LayerKind::Numbers);
        let layers = drawn.filter_map(|layer| {
            let tint = premultiplied(layer.tint(), space) * layer.opacity();
            let source = Source::new(map, layer, bank);
            let placement = Placement::new(camera, camera.center_over(layer), &source, bank.mips())?;
            (tint.w > 0.0).then_some(LayerPlan { id: layer.id(), source, placement, tint })
        });
        Ok(Self { bank, layers: layers.collect() })
    }
}

fn check(camera: &Camera) -> Result<(), Error> {
    let (step, center) = (camera.map_from_screen(), camera.center());
    if !(step.is_finite() && step.determinant().is_normal() && center.x.is_finite() && center.y.is_finite()) {
        return Err(Error::Invalid(format!(
            "the camera needs a finite place and angle and a zoom that is not 0, but is {camera:?}"
        )));
    }
    Ok(())
}
