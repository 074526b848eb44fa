//! Where a layer's display tiles lie on the screen, and how they are sampled.
//!
//! Positions are counted from a tile near the middle of the view, in `f64`, so that the `f32` of a back end
//! only ever holds small numbers and the picture is the same anywhere in the world.

use glam::{DAffine2, DMat2, DVec2, I64Vec2, UVec2, Vec2};

use super::filtering::MipBlend;
use crate::basics::area::Area;
use crate::basics::axes::PixelSteps;
use crate::display::tiles::DisplayLayer;
use crate::{Camera, Filter};

/// The camera is rounded to this many steps to a map pixel. That is coarser than what `f64` loses at the far
/// end of the world, and finer than the eye sees.
pub(super) const STEPS_PER_PIXEL: f64 = 1024.0;
/// A nudge in screen pixels. It moves a pixel's centre off a texel's edge, where rounding would pick a side at random.
pub const TIE_BREAK: f64 = 1.0 / 512.0;
/// Past this zoom, a pixel's centre is too near a texel's edge to leave the choice to a rasteriser.
const MAX_WHOLE_ZOOM: f64 = 64.0;
/// The screen pixels by which the smooth filter can spread a shrunk map past its edge.
const SHRUNK_EDGE_REACH: f64 = 1.5;
/// Every cell is within this many display tiles of the origin, and sums of such numbers cannot overflow.
const FAR: f64 = (1u64 << 40) as f64;

/// How a pixel gets its colour from the display tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sampling {
    /// The texel of this mip level under the pixel's centre.
    Texel {
        /// 0 is the tile's own size.
        level: usize,
    },
    /// A bilinear sample of each of two mip levels, which stops at a tile's edge as if its last texels repeated.
    Filtered {
        /// The finer level.
        level: usize,
        /// The weight of the next coarser level.
        coarser: f32,
        /// Whether the art is magnified, so that texels are blended only over the pixel's footprint.
        sharp: bool,
        /// Whether every tile that the footprint touches counts by its share, instead of only the one under
        /// the pixel's centre.
        across_tiles: bool,
    },
}

/// Where a layer lies in a view, and how it is sampled.
#[derive(Clone, Copy, Debug)]
pub struct Placement {
    /// The display tile from which the positions below are counted.
    pub origin: I64Vec2,
    /// From display tiles to the pixels of the layer.
    pub pixel_from_tile: DAffine2,
    /// From screen pixels to display tiles.
    pub tile_from_screen: DAffine2,
    /// The width and height of a screen pixel in display tiles, at most 1.
    pub footprint: Vec2,
    /// The map's top left and bottom right corners, in display tiles. Nothing is drawn outside them.
    pub clip: [DVec2; 2],
    /// How pixels are sampled.
    pub sampling: Sampling,
    /// The display tiles that the window can read.
    pub visible: Area,
    /// The screen pixels to draw.
    window: Area,
}

impl Placement {
    /// Places a layer's display tiles. `center` is the map pixel of the layer in the middle of the view. Under the
    /// overview, as that fades in, one mip level is enough. Gives nothing if the layer is out of sight.
    pub(crate) fn tiles(
        camera: &Camera,
        window: Area,
        center: DVec2,
        source: &DisplayLayer,
        under_overview: bool,
    ) -> Option<Self> {
        let (mips, shift) = (source.atlas_data.mips(), if source.is_terrain() { 0.5 } else { 0.0 });
        let size = mips[0].size.as_dvec2();
        let lattice = DAffine2::from_scale_angle_translation(size, 0.0, size * shift);
        let mut placement = Self::unsampled(camera, center, lattice, source.clip())?;
        let mut levels = MipBlend::at((placement.pixel_size() * size).max_element().log2());
        if levels.level as usize >= mips.len() - 1 || under_overview {
            levels = MipBlend { level: levels.level.min(mips.len() as u32 - 1), coarser: 0.0 };
        }
        placement.sample(levels, mips[levels.level as usize].size.as_dvec2(), camera.filter(), true);
        placement.with_window(window, source.tiles())
    }

    /// Places a colour layer's display tiles.
    pub(crate) fn nodes(camera: &Camera, window: Area, center: DVec2, source: &DisplayLayer) -> Option<Self> {
        let mut placement =
            Self::unsampled(camera, center, source.geometry.pixel_from_node(), source.clip())?;
        placement.footprint = placement.pixel_size().min(DVec2::ONE).as_vec2();
        if camera.filter() == Filter::Smooth && source.geometry.is_orthogonal() {
            // The layers below have a soft edge, and fog must cover all of it.
            let is_shrunk = camera.pixel_size().max_element() > 1.0;
            let reach =
                placement.pixel_size() * if is_shrunk { SHRUNK_EDGE_REACH } else { 0.5 - 2.0 * TIE_BREAK };
            placement.clip = [placement.clip[0] - reach, placement.clip[1] + reach];
        }
        // The nudge differs along x and y, or it could slide along a sloping edge.
        placement.tile_from_screen.translation +=
            placement.tile_from_screen.matrix2 * DVec2::new(TIE_BREAK, 0.7 * TIE_BREAK);
        placement.with_window(window, source.tiles())
    }

    /// Places the texels of one level of the overview, which are `size` map pixels and lie within `extent`.
    pub(crate) fn overview(
        camera: &Camera,
        window: Area,
        center: DVec2,
        size: DVec2,
        extent: Area,
    ) -> Option<Self> {
        let [least, .., most] = extent.corners();
        let mut placement = Self::unsampled(camera, center, DAffine2::from_scale(size), [least, most])?;
        placement.sample(MipBlend { level: 0, coarser: 0.0 }, DVec2::ONE, camera.filter(), false);
        placement.with_window(window, extent)
    }

    /// Places the texels of a fused run, which are `1 << level` map pixels and lie within `extent`.
    pub(crate) fn fused(
        camera: &Camera,
        window: Area,
        center: DVec2,
        level: u32,
        extent: Area,
    ) -> Option<Self> {
        let ([least, .., most], size) = (extent.corners(), DVec2::splat(f64::from(level).exp2()));
        let mut placement = Self::unsampled(camera, center, DAffine2::from_scale(size), [least, most])?;
        placement.sample(MipBlend { level: 0, coarser: 0.0 }, DVec2::ONE, camera.filter(), level == 0);
        if let Some(zoom) = placement.whole_zoom() {
            let corner = &mut placement.tile_from_screen.translation;
            *corner = (*corner * zoom + 0.5).floor() / zoom;
        }
        let mut placement = placement.with_window(window, extent)?;
        if matches!(placement.sampling, Sampling::Filtered { .. }) {
            placement.visible = placement.visible.grown(1, 1).intersection(extent);
        }
        Some(placement)
    }

    /// `lattice` leads from display tiles to map pixels, and `clip` is in display tiles.
    fn unsampled(camera: &Camera, center: DVec2, lattice: DAffine2, clip: [DVec2; 2]) -> Option<Self> {
        let tile_from_pixel = lattice.matrix2.inverse();
        let origin = (tile_from_pixel * center).floor();
        if !origin.abs().cmplt(DVec2::splat(FAR)).all() {
            return None;
        }
        let center = ((center - lattice.matrix2 * origin) * STEPS_PER_PIXEL).round() / STEPS_PER_PIXEL;
        let step = tile_from_pixel * camera.map_from_screen();
        Some(Self {
            origin: origin.as_i64vec2(),
            pixel_from_tile: lattice * DAffine2::from_translation(origin),
            tile_from_screen: DAffine2::from_mat2_translation(
                step,
                tile_from_pixel * (center - lattice.translation) - step * camera.half_viewport(),
            ),
            footprint: Vec2::ONE,
            clip: clip.map(|corner| corner - origin),
            sampling: Sampling::Texel { level: 0 },
            visible: Area::default(),
            window: Area::default(),
        })
    }

    /// The width and height of a screen pixel in display tiles.
    pub fn pixel_size(&self) -> DVec2 {
        self.tile_from_screen.matrix2.pixel_size()
    }

    /// Chooses the sampling for tiles of `size` texels on the finer level. Art keeps its pixels sharp when it
    /// is magnified; the overview does not.
    fn sample(&mut self, MipBlend { level, coarser }: MipBlend, size: DVec2, filter: Filter, is_art: bool) {
        let texel_from_screen = DAffine2::from_scale(size) * self.tile_from_screen;
        let (step, screen_from_texel) = (texel_from_screen.matrix2, texel_from_screen.inverse());
        let magnified = is_art && level == 0 && (self.pixel_size() * size).max_element() <= 1.0 + 1e-9;
        let one_to_one = step.abs().abs_diff_eq(DMat2::IDENTITY, 1e-9);
        let one_texel_is_enough = match filter {
            Filter::Nearest => magnified || one_to_one,
            // Blending has nothing to do when every texel's edges fall between pixels.
            Filter::Smooth => {
                let upright = step.x_axis.y.abs() + step.y_axis.x.abs() < 1e-9;
                let edges =
                    [screen_from_texel.x_axis, screen_from_texel.y_axis, screen_from_texel.translation];
                (one_to_one || (magnified && upright))
                    && edges.iter().all(|at| at.abs_diff_eq(at.round(), 1e-6))
            }
        };
        let (level, across_tiles) = (level as usize, is_art && filter == Filter::Smooth);
        let sharp = is_art && level == 0 && (self.pixel_size() * size).min_element() < 1.0;
        self.footprint = self.pixel_size().min(DVec2::ONE).as_vec2();
        self.sampling = match one_texel_is_enough && coarser == 0.0 {
            true => Sampling::Texel { level },
            false => Sampling::Filtered { level, coarser, sharp, across_tiles },
        };
        if matches!(self.sampling, Sampling::Texel { .. }) {
            snap_to_texels(&mut self.tile_from_screen, size);
        }
        if !matches!(self.sampling, Sampling::Filtered { across_tiles: true, .. }) {
            self.tile_from_screen.translation += self.pixel_size() * TIE_BREAK;
        }
    }

    fn with_window(mut self, window: Area, existing: Area) -> Option<Self> {
        (self.window, self.visible) = (window, existing);
        self.visible = self.tiles_under(window);
        (!self.visible.is_empty()).then_some(self)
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
        Area::around(corners).moved(self.origin.x, self.origin.y).intersection(self.visible)
    }

    /// The screen pixels to a display tile along x and y, if they are whole, upright and unfiltered.
    pub fn whole_zoom(&self) -> Option<DVec2> {
        let zoom = self.pixel_size().recip();
        let is_whole = zoom.abs_diff_eq(zoom.round().clamp(DVec2::ONE, DVec2::splat(MAX_WHOLE_ZOOM)), 1e-9);
        (is_whole && self.is_upright() && matches!(self.sampling, Sampling::Texel { .. }))
            .then(|| zoom.round())
    }

    /// Whether rows of display tiles run along the screen's rows.
    pub fn is_upright(&self) -> bool {
        self.tile_from_screen.matrix2.is_upright()
    }

    /// Whether any of `tiles` can show. In a turned view, those in the corners of `visible` cannot.
    pub(crate) fn shows(&self, tiles: Area) -> bool {
        self.is_upright() || !self.pixels_over(tiles.grown(1, 1)).intersection(self.window).is_empty()
    }

    /// If screen pixels step one by one through the texels of tiles that have `size` of them: the texel under the
    /// top left pixel, counted from the corner of the origin tile.
    pub fn one_to_one(&self, size: UVec2) -> Option<I64Vec2> {
        let first = self.tile_from_screen.transform_point2(DVec2::splat(0.5)) * size.as_dvec2();
        let copied = matches!(self.sampling, Sampling::Texel { .. })
            && is_one_to_one(self.tile_from_screen, size.as_dvec2());
        copied.then(|| first.floor().as_i64vec2())
    }

    /// The box of screen pixels around `tiles`.
    pub fn pixels_over(&self, Area { x0, y0, x1, y1 }: Area) -> Area {
        let screen_from_tile = self.tile_from_screen.inverse();
        let corner =
            |(x, y)| screen_from_tile.transform_point2((I64Vec2::new(x, y) - self.origin).as_dvec2());
        Area::around([(x0, y0), (x1, y0), (x0, y1), (x1, y1)].map(corner))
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
