//! The zoom at which a picture smaller than its map is drawn, before it is averaged down the rest of the way.
//!
//! Where cells line up with the renderers' mipmaps and overview, those hold exact means and a coarse zoom will do.
//! Elsewhere they are only close, so the zoom is as near to 1 as time allows.

use tilewright::{Layer, Map};

use crate::shared::internals::{is_aligned, least_zoom_of_tiles};
use crate::shared::scene::Scene;

/// Absorbs the rounding in a zoom such as 1/24.
pub const EPSILON: f64 = 1e-6;
/// How many pixels the CPU draws and averages in a fraction of a second.
const PIXEL_BUDGET: f64 = (1 << 26) as f64;
const SIDE_BUDGET: f64 = (1 << 15) as f64;

/// The zoom along each axis for a picture of `extent` map pixels at a `scale` below 1.
pub fn choose(scene: &Scene, extent: [f64; 2], scale: f64) -> [f64; 2] {
    let first = &scene.levels[0].map;
    let aligned = scene.maps().all(|map| is_aligned(map) && map.cell_size() == first.cell_size());
    let of_cells = aligned.then(|| zoom_of_cells(first, scale));
    if let Some(zoom) = of_cells.filter(|&zoom| lies_on_whole_pixels(scene, zoom)) {
        return zoom;
    }
    let within_budget = (PIXEL_BUDGET / (extent[0] * extent[1])).sqrt().min(SIDE_BUDGET / extent[0]);
    let finest = within_budget.min(1.0).log2().floor().exp2();
    if finest >= scene.maps().map(least_zoom_of_tiles).fold(scale, f64::max) {
        return [finest; 2];
    }
    of_cells.unwrap_or([scale.log2().ceil().exp2(); 2])
}

/// The least zoom, from `scale` up, at which every pixel of a cell is a mean that the renderer holds.
fn zoom_of_cells(map: &Map, scale: f64) -> [f64; 2] {
    let cell = map.cell_size();
    let longest = f64::from(cell[0].max(cell[1]));
    // The overview has 2, 1, 1/2... pixels to a cell.
    let cell_pixels = (scale * longest * (1.0 - EPSILON)).log2().ceil().exp2();
    if cell_pixels <= 2.0f64.min(longest / 2.0) {
        return cell.map(|side| cell_pixels / f64::from(side));
    }
    // Mipmaps are exact as long as they halve evenly. Terrain lies half a cell off, so it needs one more halving.
    let halvings = (cell[0] | cell[1]).trailing_zeros() - u32::from(map.terrains().len() > 0);
    let least = scale.max(least_zoom_of_tiles(map));
    let zooms = (1..=halvings).map(|level| 0.5f64.powi(level as i32));
    [zooms.filter(|&zoom| zoom >= least).fold(1.0, f64::min); 2]
}

/// Whether every layer starts, and every level of several ends, on the edge of a pixel.
fn lies_on_whole_pixels(scene: &Scene, zoom: [f64; 2]) -> bool {
    let is_whole = |axis: usize, at: f64| (at * zoom[axis] - (at * zoom[axis]).round()).abs() < EPSILON;
    scene.levels.iter().all(|level| {
        let origin = [level.map.origin().x, level.map.origin().y];
        let edges = level.bounds.filter(|_| level.clipped || scene.levels.len() > 1);
        (0..2).all(|axis| {
            let shown = level.map.layers().iter().filter(|layer| layer.visible());
            shown.map(Layer::offset).all(|offset| is_whole(axis, origin[axis] + offset[axis]))
                && edges.is_none_or(|edges| edges.edges(axis).iter().all(|&at| is_whole(axis, at as f64)))
        })
    })
}
