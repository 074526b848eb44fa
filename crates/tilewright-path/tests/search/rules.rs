//! From what cells hold to what they cost.

use tilewright_core::{
    Cell, CellRect, Flip, Image, LayerKind, Layout, Map, Metadata, Property, TerrainOptions, TilesetOptions,
};
use tilewright_path::{BLOCKED, Costs, Searcher};

fn row(costs: &Costs, map: &Map) -> Vec<u32> {
    let ground = costs.on(map);
    map.bounds().unwrap().cells().map(|cell| ground.cost(cell)).collect()
}

#[test]
fn the_topmost_rule_decides_and_numbers_never_open_a_cell() {
    let mut map = Map::bounded([2, 2], CellRect::new(0, 0, 6, 1)).unwrap();
    let image = Image::from_rgba(4, 2, vec![255; 32]).unwrap();
    let plain = TerrainOptions::default().layout(Layout::Plain);
    let [water, sand] = ["water", "sand"].map(|name| map.add_terrain(name, &image, &plain).unwrap());
    let set = map.add_tileset("things", &image, &TilesetOptions::default()).unwrap();
    let [bridge, flower] = [0, 1].map(|index| set.tile(index).unwrap());
    let [numbers, ground, things] =
        [LayerKind::Numbers, LayerKind::Terrain, LayerKind::Tiles].map(|kind| map.add_layer("layer", kind));
    let all = map.bounds().unwrap();
    let (w, s, turned) = (Some(water), Some(sand), bridge.with_flip(Flip::ROTATE_90));
    map.layer_mut(ground).write(all, &[w, w, w, s, s, None]).unwrap();
    map.layer_mut(things).write(all, &[None, Some(turned), Some(flower), None, None, None]).unwrap();
    map.layer_mut(numbers).write(all, &[5, 0, 0, 0, 70_000, 0]).unwrap();

    assert_eq!(row(&Costs::default(), &map), [1; 6]);
    let costs = Costs::default().terrain(water, BLOCKED).terrain(sand, 3).tile(bridge, 2);
    assert_eq!(row(&costs, &map), [0, 2, 0, 3, 3, 1]);
    assert_eq!(row(&costs.clone().layer(things, 9), &map), [0, 2, 9, 3, 3, 1]);
    assert_eq!(row(&costs.clone().cost_layer(numbers), &map), [0, 2, 0, 3, 70_000, 1]);
    assert_eq!(row(&costs.clone().layer(numbers, BLOCKED), &map), [0, 2, 0, 3, 0, 1]);
    assert_eq!(
        row(&costs.clone().number(numbers, 70_000, 4).number(numbers, 0, 8), &map),
        [0, 8, 0, 8, 4, 8]
    );
    assert_eq!(row(&Costs::default().otherwise(BLOCKED).terrain(sand, 3), &map), [0, 0, 0, 3, 3, 0]);
    assert_eq!(row(&Costs::default().empty(BLOCKED).otherwise(2), &map), [2, 2, 2, 2, 2, 0]);
}

#[test]
fn one_searcher_serves_several_rules_and_maps() {
    let mut map = Map::bounded([2, 2], CellRect::new(0, 0, 5, 1)).unwrap();
    let layer = map.add_layer("walls", LayerKind::Numbers);
    let open = map.clone();
    map.layer_mut(layer).set(Cell::new(2, 0), 1).unwrap();
    let (ghost, walker) = (Costs::default().otherwise(3), Costs::default().layer(layer, BLOCKED));
    let mut searcher = Searcher::default();
    let costs = [walker.on(&map), ghost.on(&map), walker.on(&open), walker.on(&map)].map(|ground| {
        searcher.find(&ground, Cell::new(0, 0), Cell::new(4, 0)).unwrap().found().map(|path| path.cost())
    });
    assert_eq!(costs, [None, Some(12.0), Some(4.0), None]);
}

#[test]
fn tiles_cost_what_their_properties_say() {
    let mut map = Map::bounded([2, 2], CellRect::new(0, 0, 3, 1)).unwrap();
    let slow = Metadata::default().with_properties([("cost", Property::Int(4))].into_iter().collect());
    let options = TilesetOptions::default()
        .tile_metadata(0, slow)
        .tile_metadata(2, Metadata::default().with_class("wall"));
    let set = map.add_tileset("things", &Image::from_rgba(6, 2, vec![255; 48]).unwrap(), &options).unwrap();
    let layer = map.add_layer("things", LayerKind::Tiles);
    map.layer_mut(layer).write(CellRect::new(0, 0, 3, 1), &[0, 1, 2].map(|index| set.tile(index))).unwrap();
    let costs = Costs::default()
        .tiles(&map, |tile| Some(tile.properties().get("cost")?.as_int()? as u32))
        .tiles(&map, |tile| (tile.class() == "wall").then_some(BLOCKED));
    assert_eq!(row(&costs, &map), [4, 1, 0]);
}

#[test]
fn a_cell_takes_the_dearest_that_it_overlaps_of_a_layer_with_other_cells() {
    let mut map = Map::bounded([16, 16], CellRect::new(-100, 0, 104, 1)).unwrap();
    let [fine, coarse] =
        [(8, CellRect::new(0, 0, 6, 2)), (32, CellRect::new(-50, 0, 52, 1))].map(|(side, cells)| {
            map.add_layer_with_cells("walls", LayerKind::Numbers, [side; 2], cells).unwrap()
        });
    map.layer_mut(fine).write(CellRect::new(0, 1, 6, 1), &[2, 5, 0, 0, 7, 9]).unwrap();
    map.layer_mut(coarse).set(Cell::new(1, 0), 3).unwrap();
    assert_eq!(row(&Costs::default().cost_layer(fine).number(fine, 7, BLOCKED), &map)[99..], [1, 5, 1, 0, 1]);
    assert_eq!(row(&Costs::default().cost_layer(coarse), &map)[99..], [1, 1, 1, 3, 3]);

    let (costs, mut searcher) = (Costs::default().layer(coarse, BLOCKED), Searcher::default());
    let mut is_open = |map: &Map| {
        searcher.find(&costs.on(map), Cell::new(-100, 0), Cell::new(-70, 0)).unwrap().found().is_some()
    };
    assert!(is_open(&map));
    map.layer_mut(coarse).set(Cell::new(-40, 0), 1).unwrap();
    assert!(!is_open(&map));
}
