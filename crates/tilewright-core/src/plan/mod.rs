//! What a view shows, as a flat list of [steps](Step) that each back end runs in order. The back ends decide only how
//! to draw each one.

mod block_set;
mod clip;
mod damage;
mod detail;
mod fused;
mod grid;
mod interleave;
mod layer_order;
mod layer_picture;
mod material;
mod material_cells;
mod page;
pub(crate) mod pick;
mod quad_list;
mod radix_sort;
mod repeat;
mod run;
mod sector;
mod splice;
mod sprite_batch;
mod usage;

use std::ops::Range;
use std::sync::Arc;

use glam::{DVec2, Vec4};

pub use self::block_set::{BLOCK_SIDE, BlockSet};
pub use self::clip::Clip;
pub use self::damage::DamageTracker;
pub use self::detail::{is_aligned, least_zoom_of_tiles};
pub use self::fused::{FusedRun, Zone};
pub use self::grid::GridPlan;
pub use self::interleave::{QuadRun, interleave};
pub use self::layer_order::LayerOrder;
pub use self::layer_picture::{LayerPicture, SOLID, cells_around, foot};
pub use self::material::{MaterialFrame, MaterialSet, MaterialSlot, NO_MATERIAL, SPRITE_SLOT};
pub use self::material_cells::{CellSamples, SampleSource};
pub use self::page::{PAGE_SHIFT, PAGE_SIDE, PageKey, PageShape};
pub use self::quad_list::{ListKey, QuadPlan, TileList};
pub use self::repeat::Repeat;
pub use self::run::Fallback;
pub use self::splice::Splice;
pub use self::sprite_batch::{SpriteBatch, SpritePlan};
pub use self::usage::{LayerUsage, Usage, largest_image};
use crate::basics::area::Area;
pub use crate::basics::axes::PixelSteps;
pub use crate::basics::blend::blended;
pub use crate::basics::color::{premultiplied, texel};
pub use crate::basics::stamp::Stamp;
pub use crate::display::colors::{Node, Shading};
pub use crate::display::quad::{ADDITIVE, Quad};
pub use crate::display::tiles::{DisplayLayer, DisplayTile};
pub use crate::display::uniform::Period;
pub use crate::model::art::animation::Timeline;
pub use crate::model::art::baked_sheet::BakedSheet;
pub use crate::model::art::baked_tile::{AtlasLevel, BakedTile, Coverage};
pub use crate::model::art::image_table::ImageTable;
pub use crate::model::art::mipped_image::MippedImage;
pub use crate::model::art::mips::{MipRect, copy_sheet, mip_rects, sheet_size};
pub use crate::model::art::playback::Clock;
pub use crate::model::art::tile_atlas::{ANIMATED, TileAtlasData};
pub use crate::model::material::program::{MAX_PARAMETERS, Program, SURFACE_WGSL};
use crate::overview::FarView;
pub use crate::raster::filtering::sharp_bilinear;
pub use crate::raster::placement::{Placement, Sampling, TIE_BREAK};
pub use crate::raster::quad_frame::QuadFrame;
pub use crate::raster::quad_sampler::QuadSampler;
use crate::{Camera, ColorSpace, Error, Layer, LayerId, Lighting, Map, Sprites};

/// What to plan.
#[derive(Clone, Copy)]
pub struct ViewParams<'a> {
    /// The map to draw.
    pub map: &'a Map,
    /// The sprites to draw with the map.
    pub sprites: Option<&'a Sprites>,
    /// The camera that sees the map.
    pub camera: &'a Camera,
    /// The pixels of the camera's viewport that are wanted.
    pub window: Area,
    /// The values in which colours are blended.
    pub space: ColorSpace,
    /// Layers that must start a run, because the host draws something under them.
    pub splits: &'a [LayerId],
    /// What the view is lit by.
    pub lighting: Option<&'a Lighting>,
    /// Whether the back end draws materials.
    pub materials: bool,
}

impl<'a> ViewParams<'a> {
    /// The whole viewport, with no sprites, splits, light or materials.
    pub fn new(map: &'a Map, camera: &'a Camera, space: ColorSpace) -> Self {
        Self {
            map,
            sprites: None,
            camera,
            window: camera.window(),
            space,
            splits: &[],
            lighting: None,
            materials: false,
        }
    }
}

/// One view of one map.
pub struct Plan<'a> {
    /// The images that the grid steps refer to.
    pub atlas_data: &'a Arc<TileAtlasData>,
    /// Where the layers may draw. Sprites may draw anywhere, since they walk from level to level.
    pub clip: Clip,
    /// The steps from back to front.
    pub steps: Vec<Step<'a>>,
    /// In order, the stretches of steps that can be drawn as one picture.
    pub fused: Vec<FusedRun<'a>>,
    /// The steps that are lit, as far as they [blend](crate::Blend) in the normal way.
    pub lit: Range<usize>,
}

/// One layer as a camera sees it.
#[derive(Clone, Copy)]
struct LayerView<'a> {
    map: &'a Map,
    layer: &'a Layer,
    /// Its tint and opacity, premultiplied.
    tint: Vec4,
    camera: Camera,
    /// The layer pixel in the middle of the viewport.
    center: DVec2,
    window: Area,
    space: ColorSpace,
    /// Whether it is drawn with materials.
    has_materials: bool,
}

/// Something to draw over what came before.
pub enum Step<'a> {
    /// Display tiles that each pixel looks up.
    Grid(GridPlan<'a>),
    /// A layer's quads, with the sprites that are sorted among them.
    Quads(QuadPlan<'a>, Option<SpritePlan<'a>>),
    /// Sprites over their layer.
    Sprites(SpritePlan<'a>),
    /// A part of the overview.
    Overview(FarView),
    /// The overview, wherever the back end lacks pages for the grid steps just before.
    Fallback(Fallback<'a>),
}

impl<'a> Plan<'a> {
    /// Plans a view. Fails if the camera is not valid.
    pub fn new(params: ViewParams<'a>) -> Result<Self, Error> {
        params.camera.check()?;
        let mut plan = Self::empty(params.map, Clip::new(params.map, params.camera, params.window));
        if !params.window.is_empty() {
            let lit = params.lighting.map_or(0..0, |it| LayerOrder::of(params.map).lit(it));
            for span in run::spans(params, &lit) {
                run::push_steps(params, &params.map.layers()[span.clone()], &mut plan);
                if span.start < lit.start {
                    plan.lit.start = plan.steps.len();
                }
                if span.start < lit.end {
                    plan.lit.end = plan.steps.len();
                }
            }
        }
        Ok(plan)
    }

    fn empty(map: &'a Map, clip: Clip) -> Self {
        Self { atlas_data: map.art.atlas_data(), clip, steps: Vec::new(), fused: Vec::new(), lit: 0..0 }
    }

    /// The steps that are looked up pixel by pixel, in order.
    pub fn grids(&self) -> impl Iterator<Item = &GridPlan<'a>> {
        self.steps.iter().filter_map(|step| if let Step::Grid(grid) = step { Some(grid) } else { None })
    }
}

impl<'a> LayerView<'a> {
    /// The most map pixels by which materials move its picture.
    fn reach(&self) -> u32 {
        if self.has_materials { self.layer.material_reach() } else { 0 }
    }

    /// Adds the steps that draw the layer's own tiles. One mip level is enough if it lies `under_overview`.
    fn push_steps(self, under_overview: bool, steps: &mut Vec<Step<'a>>) {
        let view = Self { window: self.camera.widened(self.window, self.reach()), ..self };
        match self.layer.needs_quads() {
            true => steps.extend(QuadPlan::new(view).map(|quads| Step::Quads(quads, None))),
            false => steps.extend(GridPlan::all(view, under_overview).map(Step::Grid)),
        }
    }
}
