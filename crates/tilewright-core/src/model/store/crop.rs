//! Cutting a plain, bounded map out of any other.

use glam::DVec2;
use rayon::prelude::*;

use crate::area::Area;
use crate::cells::{CHUNK_CELLS, CHUNK_SHIFT, Chunk, Grid};
use crate::stamp::Stamp;
use crate::{CellRect, Error, Map};

/// The part of `map` within `bounds`, at the same coordinates, with generated land made into plain cells.
/// `progress` is told of each number of cells that has been generated.
///
/// # Errors
/// If no map can have these bounds, or the generator fails.
pub fn cropped(map: &Map, bounds: CellRect, progress: impl Fn(u64) + Sync) -> Result<Map, Error> {
    let area = Area::from(bounds);
    let mut part = Map::bounded(map.cell_size(), bounds)?;
    (part.art, part.common, part.layers) = (map.art.clone(), map.common, map.layers.clone());
    part.set_background(map.background());
    (part.metadata, part.clip) = (map.metadata.clone(), map.clip);
    if part.cell_at(map.start()).is_some() {
        part.set_start(map.start());
    }
    for layer in &mut part.layers {
        layer.lineage = Stamp::fresh();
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
        layer.grid = if layer.generated.take().is_some() { Grid::default() } else { cut(&layer.grid, kept) };
        layer.scatter.keep_free_tiles(kept);
    }
    let Some(generation) = &map.generation else { return Ok(part) };
    let generate = |(x, y): (i64, i64)| {
        let inside = Area::block(x, y, CHUNK_SHIFT).intersection(area);
        let layers = generation.layers().zip(generation.run(inside, 1).map_err(Error::Invalid)?);
        let chunks = layers.map(|(id, mut words)| {
            map.layer(id).generated.iter().for_each(|generated| generated.overlay(inside, &mut words));
            (id, x, y, chunk_with(inside, &words))
        });
        progress(inside.count());
        Ok(chunks.collect())
    };
    let chunks: Vec<_> = area.blocks(CHUNK_SHIFT).points().collect();
    let land: Vec<Vec<_>> = chunks.into_par_iter().map(generate).collect::<Result<_, Error>>()?;
    land.into_iter().flatten().for_each(|(id, x, y, chunk)| part.layers[id.0].grid.put_chunk(x, y, chunk));
    Ok(part)
}

fn cut(grid: &Grid, area: Area) -> Grid {
    let mut part = Grid::default();
    for (x, y) in grid.chunks_in(area) {
        let inside = Area::block(x, y, CHUNK_SHIFT).intersection(area);
        if inside.count() == CHUNK_CELLS as u64 {
            part.put_chunk(x, y, grid.chunk(x, y).clone());
        } else {
            let mut words = vec![0; inside.count() as usize];
            grid.read(inside, &mut words, inside.width());
            part.put_chunk(x, y, chunk_with(inside, &words));
        }
    }
    part
}

/// The chunk that has `cells` in its part `inside`, and is empty around them.
fn chunk_with(inside: Area, cells: &[u32]) -> Chunk {
    let whole = Area::block(inside.x0 >> CHUNK_SHIFT, inside.y0 >> CHUNK_SHIFT, CHUNK_SHIFT);
    let mut words = [0; CHUNK_CELLS];
    for (row, y) in cells.chunks(inside.width()).zip(inside.y0..) {
        words[whole.index(inside.x0, y)..][..row.len()].copy_from_slice(row);
    }
    Chunk::from_words(&words, Stamp::fresh())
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
        map.layers.iter().filter(|layer| layer.shift().is_finite()).map(|layer| match layer.reach {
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
