//! Cutting a plain, bounded map out of any other.

use std::sync::Arc;

use glam::DVec2;
use rayon::prelude::*;

use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::cells::{CHUNK_CELLS, CHUNK_SHIFT, CellPlanes};
use crate::{CellRect, Error, Map};

/// The chunks that are generated at a time, which bounds the memory of those that wait.
const BATCH: usize = 1024;

/// The part of `map` within `bounds`, at the same coordinates, with generated cells made into plain ones. `progress` is
/// told of each number of cells that has been generated.
///
/// # Errors
/// If no map can have these bounds, or the generator fails.
pub fn cropped(map: &Map, bounds: CellRect, progress: impl Fn(u64) + Sync) -> Result<Map, Error> {
    let area = Area::from(bounds);
    let mut part = Map::bounded(map.cell_size(), bounds)?;
    (part.art, part.common, part.layers) = (map.art.clone(), map.common, map.layers.clone());
    part.layers_added = map.layers_added;
    part.set_background(map.background());
    (part.metadata, part.clip) = (map.metadata.clone(), map.clip);
    if part.cell_at(map.start()).is_some() {
        part.set_start(map.start());
    }
    for layer in &mut part.layers {
        layer.identity = Stamp::fresh();
        let has_map_cells = (layer.cell_size(), layer.bounds()) == (map.cell_size(), map.bounds());
        let kept = match has_map_cells {
            true => area,
            false => layer
                .geometry
                .cells_under(Area::around(map.art.geometry.extent(area)))
                .intersection(layer.cells),
        };
        // A layer with cells of its own keeps its bounds, as none of them may be left.
        layer.cells = if has_map_cells { area } else { layer.cells };
        let content = &mut layer.content;
        // Rules would see new edges, so they are turned off and their tiles stay.
        content.derivation.iter_mut().for_each(|derivation| Arc::make_mut(derivation).program = None);
        content.is_read_by_rules = false;
        content.planes = if content.generated.take().is_some() {
            CellPlanes::default()
        } else {
            cut(&content.planes, kept)
        };
    }
    let Some(generation) = &map.generation else { return Ok(part) };
    let generate = |&(x, y): &(i64, i64)| {
        let chunk = generation.chunk(x, y, area).map_err(Error::Invalid)?;
        progress(Area::block(x, y, CHUNK_SHIFT).intersection(area).count());
        Ok((x, y, chunk))
    };
    for batch in area.blocks(CHUNK_SHIFT).points().collect::<Vec<_>>().chunks(BATCH) {
        for (x, y, chunk) in batch.par_iter().map(generate).collect::<Result<Vec<_>, Error>>()? {
            for (layer, original) in part.layers.iter_mut().zip(&map.layers) {
                let Some((generated, planes)) =
                    original.content.generated.as_ref().zip(chunk.planes(layer.id()))
                else {
                    continue;
                };
                let mut edited = CellPlanes::default();
                generated.show(&mut edited, x, y, Some(planes));
                layer.content.planes.copy_chunk(&cut(&edited, area), x, y);
                layer.note_loaded(&map.art, planes, x, y);
            }
        }
    }
    Ok(part)
}

fn cut(planes: &CellPlanes, area: Area) -> CellPlanes {
    let mut part = CellPlanes::default();
    for (x, y) in [&planes.words, &planes.tints].into_iter().flat_map(|grid| grid.chunks_in(area)) {
        let inside = Area::block(x, y, CHUNK_SHIFT).intersection(area);
        if inside.count() == CHUNK_CELLS as u64 {
            part.copy_chunk(planes, x, y);
        } else {
            part.copy_chunk(&CellPlanes::new(&planes.read(inside)), x, y);
        }
    }
    part
}

/// The box around the map's cells that lie under `pixels`, or whose tiles may show there. `pixels` is not empty.
pub fn cells_under(map: &Map, pixels: Area) -> Area {
    let geometry = &map.art.geometry;
    let under = |pixels: Area, shift: DVec2| {
        let centers = pixels.corner_points().map(|(x, y)| DVec2::new(x as f64, y as f64) + 0.5 - shift);
        let cells = centers.into_iter().map(|center| geometry.cell_at(center));
        cells.map(|cell| Area::new(cell.x, cell.y, 1, 1)).fold(Area::default(), Area::union)
    };
    let of_layers =
        map.layers.iter().filter(|layer| layer.shift().is_finite()).map(|layer| match layer.hints.reach {
            Some(reach) => under(pixels.spread(reach.opposite()), layer.shift()).grown(1, 1),
            None => under(pixels, layer.shift()),
        });
    // Between its corners, a side crosses the zigzag of a staggered grid.
    let slack = i64::from(geometry.staggered().is_some());
    of_layers.fold(under(pixels, map.common.origin), Area::union).grown(slack, slack).intersection(map.area())
}

/// An empty map with the grid and the art of `map`.
///
/// # Errors
/// If no map can have these bounds.
pub fn art_alone(map: &Map, bounds: CellRect) -> Result<Map, Error> {
    let mut alone = Map::bounded(map.cell_size(), bounds)?;
    alone.art = map.art.clone();
    Ok(alone)
}
