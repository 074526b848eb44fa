//! What pages cost, and that no shortcut changes them.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec4;

use super::budget::{Budget, CELLS_PER_JOB};
use super::page::{Page, PageId, PageJob};
use super::rasterizer::Rasterizer;
use super::{OverviewStyle, Run};
use crate::basics::area::Area;
use crate::basics::color::texel;
use crate::{
    Cell, CellRect, Color, ColorSpace, GeneratorId, GridKind, Image, LayerId, LayerKind, Layout, Map,
    MapPoint, Object, Samples, Stagger, TerrainOptions, Tile, TilesetOptions,
};

fn noise(seed: u64, [width, height]: [u32; 2]) -> Image {
    let mut rng = Rng::with_seed(seed);
    Image::from_fn(width, height, |_, _| Color::rgba(rng.u8(..), rng.u8(..), rng.u8(..), rng.u8(128..)))
}

/// Adds a layer, and four tiles of this size.
fn add_tiles(map: &mut Map, size: [u32; 2]) -> (LayerId, Vec<Tile>) {
    let options = TilesetOptions::default().tile_size(size);
    let name = format!("tiles {}", map.tilesets().len());
    let set = map.add_tileset(&name, &noise(1, [4 * size[0], size[1]]), &options).unwrap();
    (map.add_layer("tiles", LayerKind::Tiles), (0..4).filter_map(|at| set.tile(at)).collect())
}

fn scatter(map: &mut Map, id: LayerId, tiles: &[Tile], rect: CellRect) {
    let mut rng = Rng::with_seed(2);
    let cells: Vec<_> = rect.cells().map(|_| Some(tiles[rng.usize(..tiles.len())])).collect();
    map.layer_mut(id).write(rect, &cells).unwrap();
}

fn job(map: &Map, level: u32, base: Option<Page>) -> PageJob {
    let style = OverviewStyle::of(map.layers().iter()).unwrap();
    let run = Arc::new(Run::new(map, map.layers(), style, ColorSpace::Gamma));
    PageJob { id: PageId { run: run.id, level, x: 0, y: 0 }, run, base: base.map(Arc::new) }
}

/// Runs one background job, which must keep to its budget but for its last step.
fn step(map: &Map, level: u32, base: Option<Page>) -> Page {
    let mut budget = Budget::new(CELLS_PER_JOB);
    let page = job(map, level, base).work(&mut budget);
    assert!(budget.spent <= CELLS_PER_JOB * 3 / 2, "{} cells", budget.spent);
    page
}

/// The final page, and how many jobs that took.
fn settle(map: &Map, level: u32, base: Option<Page>) -> (Page, u64) {
    let (mut page, mut jobs) = (step(map, level, base), 1);
    while !page.finished {
        (page, jobs) = (step(map, level, Some(page)), jobs + 1);
        assert!(jobs < 1000);
    }
    (page, jobs)
}

/// Maps with 2 million cells of detail, or work that is worth as much, in the first block of level 10.
fn detailed_maps() -> Vec<(Map, LayerId, Vec<Tile>)> {
    let map = |grid: GridKind, is_generated: bool, rect: CellRect| {
        let mut map = Map::new([8, 8]).unwrap();
        map.set_grid(grid).unwrap();
        let (id, tiles) = add_tiles(&mut map, [8, 8]);
        if is_generated {
            let tile = tiles[0];
            let generator = move |samples: &mut Samples| samples.fill_with(id, |_| tile);
            map.set_generator(GeneratorId::new("plain", 1, 0), &[id], generator).unwrap();
        }
        scatter(&mut map, id, &tiles, rect);
        (map, id, tiles)
    };
    vec![
        map(GridKind::Orthogonal, false, CellRect::new(0, 0, 2048, 1024)),
        map(GridKind::Orthogonal, true, CellRect::new(0, 0, 2048, 1024)),
        map(GridKind::Isometric, false, CellRect::new(600, 0, 256, 256)),
    ]
}

#[test]
fn jobs_stop_inside_a_block_and_add_up_to_the_same_page() {
    for (map, ..) in detailed_maps() {
        for level in [7, 10, 32] {
            let (page, jobs) = settle(&map, level, None);
            assert!((4..=12).contains(&jobs), "{jobs} jobs on level {level}");
            assert!(page.texels() == job(&map, level, None).finish().texels());
        }
    }
}

#[test]
fn many_objects_on_generated_land_take_many_jobs() {
    let (mut map, _, tiles) = detailed_maps().swap_remove(1);
    let id = map.add_layer("objects", LayerKind::Objects);
    let before = settle(&map, 8, None).1;
    let object = |at: u32| {
        let position = MapPoint::new(f64::from(at % 300 * 9), f64::from(at / 300 * 9));
        Object::new(at, position).with_tile(tiles[1]).with_size([8.0, 8.0])
    };
    let without = job(&map, 8, None).finish();
    map.layer_mut(id).set_objects((0..70_000).map(object)).unwrap();
    let (page, jobs) = settle(&map, 8, None);
    assert!(jobs >= before + 2, "{jobs} jobs, and {before} without objects");
    assert!(page.texels() == job(&map, 8, None).finish().texels() && page.texels() != without.texels());
}

#[test]
fn constant_edits_still_show_and_the_page_settles_after_them() {
    for (mut map, id, tiles) in detailed_maps() {
        let (mut page, jobs) = settle(&map, 10, None);
        let before = page.texels().to_vec();
        map.layer_mut(id).fill(CellRect::new(600, 0, 256, 128), None::<Tile>).unwrap();
        for at in 0..jobs as i32 + 1 {
            map.layer_mut(id).set(Cell::new(600 + at, 0), tiles[0]).unwrap();
            page = step(&map, 10, Some(page));
        }
        assert!(page.texels() != before);
        assert!(settle(&map, 10, Some(page)).0.texels() == job(&map, 10, None).finish().texels());
    }
}

/// A map of each style and grid, whose layers each have one value in `rect`, but for a few cells.
fn uniform_maps(rect: CellRect) -> Vec<Map> {
    let spot = CellRect::new(rect.origin().x + 150, rect.origin().y + 70, 3, 2);
    let grids = [
        (GridKind::Orthogonal, [8, 8]),
        (GridKind::Isometric, [32, 16]),
        (GridKind::Isometric, [30, 17]),
        (GridKind::Oblique([4, 0]), [12, 8]),
        (GridKind::Hexagonal(Stagger::OddRows, 6), [14, 12]),
    ];
    let mut maps = Vec::new();
    for (grid, size) in grids {
        let mut empty = Map::bounded(size, rect).unwrap();
        empty.set_grid(grid).unwrap();

        let mut map = empty.clone();
        let (id, tiles) = add_tiles(&mut map, size);
        map.layer_mut(id).fill(rect, tiles[0]).unwrap();
        map.layer_mut(id).fill(spot, tiles[1]).unwrap();
        maps.push(map.clone());

        let (id, tiles) = add_tiles(&mut map, [size[0] + 3, 2 * size[1]]);
        map.layer_mut(id).fill(rect, tiles[2]).unwrap();
        map.layer_mut(id).fill_tint(rect, Color::rgba(255, 99, 0, 200)).unwrap();
        map.layer_mut(id).set_offset([5.0, -3.0]).set_cell_tint(Cell::new(20, 99), Color::WHITE).unwrap();
        maps.push(map);

        let mut map = empty.clone();
        let id = map.add_layer("colours", LayerKind::Colors);
        map.layer_mut(id).fill(rect, Color::rgb(9, 99, 199)).unwrap();
        map.layer_mut(id).fill(spot, Color::WHITE).unwrap();
        maps.push(map);

        if grid == GridKind::Orthogonal || size == [32, 16] {
            let (mut map, options) = (empty, TerrainOptions::default().layout(Layout::Plain));
            let cells = if grid == GridKind::Orthogonal { [3, 2] } else { [1, 1] };
            let image = noise(3, [cells[0] * size[0], cells[1] * size[1]]);
            let (terrain, id) = (
                map.add_terrain("grass", &image, &options).unwrap(),
                map.add_layer("land", LayerKind::Terrain),
            );
            map.layer_mut(id).fill(rect, terrain).unwrap();
            map.layer_mut(id).fill(spot, crate::Value::Empty).unwrap();
            maps.push(map);
        }
    }
    maps
}

/// Holds a page's texels in `area` to the mean of all their samples.
fn assert_is_mean(job: PageJob, area: Area) {
    let (run, id) = (job.run.clone(), job.id);
    let (page, finer) = (job.finish(), run.style.levels_of_samples(run.texel).saturating_sub(id.level));
    let mut rasterizer = Rasterizer::new(&run, finer);
    let samples = area.scaled(id.level + finer);
    rasterizer.start(samples);
    for (index, run_layer) in run.run_layers.iter().enumerate() {
        rasterizer.paint(index, &run_layer.layer.content.planes);
    }
    for (x, y) in area.points() {
        let block = Area::block(x, y, id.level + finer);
        let rows =
            (block.y0..block.y1).map(|y| rasterizer.row(block.x0, y, block.width()).iter().sum::<Vec4>());
        let expected = texel(rows.sum::<Vec4>() / block.count() as f32, run.space);
        let found = page.texels()[id.texels().index(x, y)];
        let is_close = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= 1);
        assert!(is_close, "{:?}, level {}, {x},{y}: {found:?} for {expected:?}", run.style, id.level);
    }
}

#[test]
fn uniform_land_is_the_mean_of_its_cells() {
    for map in uniform_maps(CellRect::new(-90, -50, 300, 290)) {
        for (level, side) in [(2, 130), (4, 40), (8, 3)] {
            assert_is_mean(job(&map, level, None), Area::new(-1, -1, side, side));
        }
    }
}

#[test]
fn uniform_land_costs_a_small_part_of_its_cells() {
    for map in uniform_maps(CellRect::new(-100, -8192, 16384, 16384)) {
        let (job, mut budget) = (job(&map, 6, None), Budget::new(u64::MAX));
        job.work(&mut budget);
        let samples = job.id.texels().scaled(6).count();
        assert!(budget.spent < samples / 16, "{:?} {:?}: {}", map.grid(), job.run.style, budget.spent);
    }
}

#[test]
fn a_terrain_with_variants_is_its_mean_from_afar() {
    let mut map = Map::new([8, 8]).unwrap();
    let [own, variant] = [60, 120].map(|green| Image::from_fn(8, 8, |_, _| Color::rgb(0, green, 0)));
    let options = TerrainOptions::default().layout(Layout::Plain).variant(&variant, 0.5);
    let (terrain, id) =
        (map.add_terrain("grass", &own, &options).unwrap(), map.add_layer("land", LayerKind::Terrain));
    map.layer_mut(id).fill(CellRect::new(-200, -200, 17000, 17000), terrain).unwrap();
    assert!(settle(&map, 8, None).1 <= 4);
    assert_is_mean(job(&map, 8, None), Area::new(0, 0, 4, 4));
    assert_is_mean(job(&map, 2, None), Area::new(0, 0, 64, 64));
}
