//! From a layer of tiles or colours that has materials to draw calls.

use std::hash::BuildHasher;

use glam::{DVec2, I64Vec2};
use rustc_hash::FxBuildHasher;
use tilewright_core::area::Area;
use tilewright_core::plan::{DisplayLayer, DisplayTile, GridPlan, MaterialSet, PAGE_SHIFT, SampleSource};

use super::cell_window::CellWindow;
use super::frame::Frame;
use super::grid_pass::variant;
use super::material_pass::{MaterialBinding, WindowKind};
use super::texture::bind;
use super::tile_atlas::Atlas;
use super::wgpu;
use crate::records::{LayerRecord, PatchRecord};

/// Draws the layer, or if it is upright its part `within` some screen pixels. Says whether its cells fit the device.
pub(super) fn draw(
    frame: &mut Frame,
    atlas: &mut Atlas,
    layer: &GridPlan,
    set: MaterialSet,
    within: Option<&[Area]>,
) -> bool {
    let (placement, depth) = (&layer.placement, layer.source.depth());
    let reach = placement.pixel_from_tile.matrix2.inverse().abs() * DVec2::splat(set.reach().into());
    // A tile's neighbours may blend with it.
    let reach = reach.max_element().ceil() as i64 + 1;
    let tiles = placement.visible.grown(reach + 1, reach + 1);
    if tiles.width().max(tiles.height()) > CellWindow::longest(frame.device) as usize {
        return false;
    }
    let key = (layer.id, WindowKind::Tiles(depth));
    let (mut window, is_first) = frame.materials.take_window(key);
    let format = wgpu::TextureFormat::Rg32Uint;
    window.fit(frame, tiles, [Some(format), layer.tints.map(|_| format)], is_first);
    let squares = tiles.blocks(PAGE_SHIFT).points();
    let filled =
        squares.map(|square| load(frame, atlas, layer, &mut window, square).intersection(placement.visible));
    let reached: Vec<_> =
        filled.filter(|area| !area.is_empty()).map(|area| area.grown(reach, reach)).collect();
    frame.budget.stats.pages_drawn += reached.len();
    frame.budget.stats.parameter_bytes += atlas.show_frames(frame.queue, &frame.clock);

    let (size, corner) = (window.size(), I64Vec2::new(tiles.x0, tiles.y0));
    let patch = |area| PatchRecord::in_window(layer, area, corner.rem_euclid(size.as_i64vec2()) - corner);
    let whole = Area::disjoint(&reached).into_iter().map(patch);
    let patches = match within {
        Some(areas) => whole
            .flat_map(|it| areas.iter().filter_map(move |&area| Some(((), it.within(placement, area)?))))
            .collect(),
        None => whole.map(|patch| ((), patch)).collect(),
    };
    // The tiles stand in for tints that are not read.
    let planes = window.planes.iter().flatten().cycle().take(2);
    let pages = bind(frame.device, &frame.pipelines.pages_layout, planes.map(|plane| plane.binding()));
    frame.materials.keep_window(key, window);

    let materials =
        MaterialBinding::new(frame, set, placement.pixel_from_tile, SampleSource::Depth(depth), size);
    let stacked = layer.source.is_terrain();
    let variant = variant(frame, layer, [stacked, !stacked, layer.tints.is_some()]);
    let pipelines = frame.pipeline_set(variant, layer.blend, Some(&materials));
    let record = LayerRecord::tiles(layer, frame.screen, &atlas.layout);
    frame.list.push((layer.id, layer.blend), record, patches, |()| {
        (pipelines.clone(), [atlas.bind_group.clone(), pages.clone()])
    });
    true
}

/// Brings a square of the window up to date, and gives the box around its tiles.
fn load(
    frame: &mut Frame,
    atlas: &mut Atlas,
    layer: &GridPlan,
    window: &mut CellWindow,
    (x, y): (i64, i64),
) -> Area {
    let (source, square) = (&layer.source, Area::block(x, y, PAGE_SHIFT));
    let tints = layer.tints.map(|tints| tints.page_key(x, y));
    let key = FxBuildHasher.hash_one((x, y, source.page_key(x, y), tints, atlas.epoch(source)));
    if let Some((_, bounds)) = window.held(x, y).filter(|&(held, _)| held == key) {
        return bounds;
    }
    let resolved = |source: &DisplayLayer| {
        let mut tiles = Vec::new();
        source.resolve(square, &mut tiles, &mut Vec::new());
        tiles
    };
    let mut tiles: Vec<DisplayTile> = resolved(source);
    let filled = square.points().zip(&tiles).filter(|(_, tile)| !tile.is_empty());
    let bounds = filled.map(|((x, y), _)| Area::new(x, y, 1, 1)).fold(Area::default(), Area::union);
    // Terrain is not flattened, so that each pixel can tell which part it is on.
    if source.is_terrain() {
        atlas.keep_stacked(frame.queue, &mut frame.budget.stats, &tiles);
    } else if source.names_slots() {
        tiles.iter_mut().for_each(|tile| *tile = tile.renumbered(|number| atlas.translate(number)));
    }
    window.write(frame, 0, square, || tiles);
    layer.tints.inspect(|tints| window.write(frame, 1, square, || resolved(tints)));
    *window.held(x, y) = Some((key, bounds));
    bounds
}
