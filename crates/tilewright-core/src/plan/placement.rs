//! Where a layer's display tiles land on the screen, and how they are sampled.
//!
//! Positions are counted from a tile near the middle of the view, in `f64`, so that the `f32` of a back end
//! only ever holds small numbers and the picture is the same anywhere in the world.

use glam::{DAffine2, DMat2, DVec2, I64Vec2, Vec2};

use super::{Mip, Source};
use crate::area::Area;
use crate::{Camera, Filter};

/// The camera is rounded to this many steps to a map pixel. That is coarser than what `f64` loses at the far
/// end of the world, and finer than the eye sees.
const STEPS_TO_A_PIXEL: f64 = 1024.0;
/// In screen pixels. Moves a pixel's centre off a texel's edge, where rounding would pick a side at random.
pub const TIE_BREAK: f64 = 1.0 / 512.0;
/// In display tiles. Every cell is nearer than this, and sums of such numbers cannot overflow.
const FAR: f64 = (1u64 << 40) as f64;

/// How a pixel gets its colour from the display tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// The texel of this mip level under the pixel's centre.
    Texel {
        /// 0 is the tile's own size.
        level: usize,
    },
    /// The mean over the pixel's footprint, which on each of two mip levels is taken to be at most a texel
    /// wide, and which stops at a tile's edge as if its last texels repeated.
    Filtered {
        /// The finer level.
        level: usize,
        /// The weight of the next coarser level.
        coarser: f32,
        /// Whether every tile that the footprint touches counts by its share, instead of only the one under
        /// the pixel's centre.
        across_tiles: bool,
    },
}

/// A layer's place in a view.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The display tile from which the positions below are counted.
    pub origin: I64Vec2,
    /// From screen pixels to display tiles.
    pub tile_from_screen: DAffine2,
    /// The width and height of a screen pixel in display tiles, at most 1.
    pub footprint: Vec2,
    /// The map's top left and bottom right corners, in display tiles. Nothing is drawn outside them.
    pub clip: [DVec2; 2],
    /// How pixels are sampled.
    pub sampling: Sampling,
    /// The display tiles that the viewport can read.
    pub visible: Area,
    viewport: DVec2,
}

impl Placement {
    /// `center` is the map pixel of the layer in the middle of the view. Gives nothing if the layer is out
    /// of sight.
    pub(super) fn new(camera: &Camera, center: DVec2, source: &Source, mips: &[Mip]) -> Option<Self> {
        let size = mips[0].size.as_dvec2();
        let shift = if source.is_terrain() { 0.5 } else { 0.0 };
        let origin = (center / size).floor();
        if !origin.abs().cmplt(DVec2::splat(FAR)).all() {
            return None;
        }
        let center = ((center - origin * size) * STEPS_TO_A_PIXEL).round() / STEPS_TO_A_PIXEL;
        let step = DMat2::from_diagonal(size.recip()) * camera.map_from_screen();
        let corner = center / size - shift - step * camera.half_viewport();
        let mut tile_from_screen = DAffine2::from_mat2_translation(step, corner);
        let footprint = DVec2::new(step.row(0).length(), step.row(1).length());
        let sampling = choose_sampling(tile_from_screen, footprint, camera.filter(), mips);
        if let Sampling::Texel { level } = sampling {
            snap_to_texels(&mut tile_from_screen, mips[level].size.as_dvec2());
        }
        if !matches!(sampling, Sampling::Filtered { across_tiles: true, .. }) {
            tile_from_screen.translation += footprint * TIE_BREAK;
        }
        let Area { x0, y0, x1, y1 } = source.cells;
        let mut placement = Self {
            origin: origin.as_i64vec2(),
            tile_from_screen,
            footprint: footprint.min(DVec2::ONE).as_vec2(),
            clip: [(x0, y0), (x1, y1)].map(|(x, y)| DVec2::new(x as f64, y as f64) - origin - shift),
            sampling,
            visible: source.tiles(),
            viewport: camera.half_viewport() * 2.0,
        };
        let [width, height] = camera.viewport().map(i64::from);
        placement.visible = placement.tiles_under(Area::new(0, 0, width, height));
        (!placement.visible.is_empty()).then_some(placement)
    }

    /// The display tiles that these screen pixels can read.
    pub fn tiles_under(&self, pixels: Area) -> Area {
        if pixels.is_empty() {
            return Area::default();
        }
        let Area { x0, y0, x1, y1 } = pixels;
        let corners = [(x0, y0), (x1, y0), (x0, y1), (x1, y1)]
            .map(|(x, y)| self.tile_from_screen.transform_point2(DVec2::new(x as f64, y as f64)));
        // Pixels' centres are half a pixel inside these corners, which is room for their footprints.
        let tile = |at: DVec2| at.clamp(DVec2::splat(-FAR), DVec2::splat(FAR)).as_i64vec2() + self.origin;
        let least = tile(corners.into_iter().fold(DVec2::INFINITY, DVec2::min).floor());
        let most = tile(corners.into_iter().fold(DVec2::NEG_INFINITY, DVec2::max).ceil());
        Area { x0: least.x, y0: least.y, x1: most.x, y1: most.y }.intersection(self.visible)
    }

    /// Whether any of `tiles` can show. In a turned view, those in the corners of `visible` cannot.
    pub(super) fn shows(&self, tiles: Area) -> bool {
        let step = self.tile_from_screen.matrix2;
        if step.x_axis.y == 0.0 && step.y_axis.x == 0.0 {
            return true;
        }
        let screen_from_tile = self.tile_from_screen.inverse();
        let half = DVec2::new(tiles.width() as f64, tiles.height() as f64) / 2.0;
        let middle = (I64Vec2::new(tiles.x0, tiles.y0) - self.origin).as_dvec2() + half;
        let reach = screen_from_tile.matrix2.abs() * (half + 1.0) + self.viewport / 2.0;
        (screen_from_tile.transform_point2(middle) - self.viewport / 2.0).abs().cmple(reach).all()
    }

    /// If screen pixels step through the texels of a mip level one by one: the level, and the texel under the
    /// top left pixel, counted from the corner of the origin tile.
    pub fn one_to_one(&self, mips: &[Mip]) -> Option<(usize, I64Vec2)> {
        let Sampling::Texel { level } = self.sampling else { return None };
        let size = mips[level].size.as_dvec2();
        let first = self.tile_from_screen.transform_point2(DVec2::splat(0.5)) * size;
        is_one_to_one(self.tile_from_screen, size).then(|| (level, first.floor().as_i64vec2()))
    }
}

/// At one texel to a pixel, moves the pixels' centres onto the texels', so that copying gives what sampling does.
fn snap_to_texels(tile_from_screen: &mut DAffine2, size: DVec2) {
    if is_one_to_one(*tile_from_screen, size) {
        tile_from_screen.translation = (tile_from_screen.translation * size + 0.5 + TIE_BREAK).floor() / size;
    }
}

fn is_one_to_one(tile_from_screen: DAffine2, size: DVec2) -> bool {
    (DMat2::from_diagonal(size) * tile_from_screen.matrix2).abs_diff_eq(DMat2::IDENTITY, 1e-9)
}

fn choose_sampling(tile_from_screen: DAffine2, footprint: DVec2, filter: Filter, mips: &[Mip]) -> Sampling {
    let mut detail = (footprint * mips[0].size.as_dvec2()).max_element().log2();
    if (detail - detail.round()).abs() < 1e-6 {
        detail = detail.round();
    }
    let clamped = detail.clamp(0.0, (mips.len() - 1) as f64);
    let (level, coarser) = (clamped as usize, clamped.fract() as f32);

    let texel_from_screen = DAffine2::from_scale(mips[level].size.as_dvec2()) * tile_from_screen;
    let whole = |at: DVec2| at.abs_diff_eq(at.round(), 1e-6);
    let upright = |step: DMat2| step.x_axis.y.abs() + step.y_axis.x.abs() < 1e-9;
    let step = texel_from_screen.matrix2;
    let one_texel_is_enough = match filter {
        Filter::Nearest => detail <= 0.0 || (coarser == 0.0 && step.abs().abs_diff_eq(DMat2::IDENTITY, 1e-9)),
        // Blending has nothing to do when every texel's edges fall between pixels.
        Filter::Smooth => {
            let screen_from_texel = texel_from_screen.inverse();
            let pixels = screen_from_texel.matrix2;
            let on_grid =
                whole(pixels.x_axis) && whole(pixels.y_axis) && whole(screen_from_texel.translation);
            coarser == 0.0 && upright(step) && on_grid
        }
    };
    if one_texel_is_enough {
        Sampling::Texel { level }
    } else {
        Sampling::Filtered { level, coarser, across_tiles: filter == Filter::Smooth }
    }
}
