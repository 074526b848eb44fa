//! Random edits of cells, stacks, tints, objects and the order of layers, with snapshots, streaming, saves and reloads,
//! against hash maps.

use std::collections::HashMap;

use fastrand::Rng;
use tilewright_core::{
    Cell, CellRect, Color, Flip, LayerKind, Map, MapPoint, Object, Samples, StackedTile, Tile, Value,
};

use crate::support::*;

/// Over the corners of four blocks.
const FIELD: CellRect = CellRect::new(-12, -12, 24, 24);
const FAR: [i32; 4] = [i32::MIN, -1000, 5000, i32::MAX];

#[derive(Clone)]
struct State {
    map: Map,
    tilesets: Vec<String>,
    terrains: Vec<String>,
    /// From the bottom up.
    layers: Vec<LayerModel>,
}

/// A stacked tile with its order, and its opacity and offset as one number.
type NamedTile = (Named, u32, f32);

#[derive(Clone)]
struct LayerModel {
    name: String,
    kind: LayerKind,
    /// A value that is not a tile is a stack of one too.
    written: HashMap<Cell, Vec<NamedTile>>,
    tints: HashMap<Cell, Color>,
    /// Each one's id, x and tile.
    objects: Vec<(u32, f64, Named)>,
}

impl LayerModel {
    fn new(name: &str, kind: LayerKind) -> Self {
        Self { name: name.into(), kind, written: HashMap::new(), tints: HashMap::new(), objects: Vec::new() }
    }
}

const GENERATED_TINT: Color = Color::rgba(1, 2, 3, 4);

fn generated_stack() -> Vec<NamedTile> {
    vec![(tile("props", 0, Flip::NONE), 0, 1.0), (tile("walls", 1, Flip::VERTICAL), 2, 0.5)]
}

fn tile_in(map: &Map, named: &Named) -> Option<Tile> {
    if let Value::Tile(tile) = value(map, named) { Some(tile) } else { None }
}

fn stack_in(map: &Map, named: &[NamedTile]) -> Vec<StackedTile> {
    let stacked = |(tile, order, share): &NamedTile| {
        Some(
            StackedTile::new(tile_in(map, tile)?)
                .with_order(*order)
                .with_opacity(*share)
                .with_offset([1.0 - share, 0.0]),
        )
    };
    named.iter().filter_map(stacked).collect()
}

fn object_in(map: &Map, (id, x, tile): &(u32, f64, Named)) -> Object {
    Object::new(*id, MapPoint::new(*x, 0.0)).with_size([2.0; 2]).with_tile(tile_in(map, tile))
}

/// Has a generator fill all of [`LAYERS`], with a tint on `ground` and stacks in `things`.
fn with_generator(mut map: Map) -> Map {
    let layers @ [ground, things, cost] = LAYERS.map(|(name, _)| map.find_layer(name).unwrap());
    let (grass, stack) = (map.find_terrain("grass").unwrap(), stack_in(&map, &generated_stack()));
    let generator = move |samples: &mut Samples| {
        let count = samples.size().iter().product::<u32>() as usize;
        samples.fill_with(ground, |_| grass)?;
        samples.write_tints(ground, &vec![GENERATED_TINT; count])?;
        samples.write_stacks(things, &vec![&stack[..]; count])?;
        samples.fill_with(cost, |_| 9)
    };
    map.set_generator(meadow_id(), &layers, generator).unwrap();
    map
}

impl State {
    /// The same art and layers in a new order, as a later version of a game has them.
    fn rebuilt(&self, rng: &mut Rng, generated: bool) -> Self {
        let mut it = Self { map: Map::new([2, 2]).unwrap(), ..self.clone() };
        rng.shuffle(&mut it.tilesets);
        rng.shuffle(&mut it.terrains);
        rng.shuffle(&mut it.layers);
        it.tilesets.iter().for_each(|name| add_art(&mut it.map, &[(name, rng.u32(4..9))], &[]));
        it.terrains.iter().for_each(|name| add_art(&mut it.map, &[], &[name]));
        for LayerModel { name, kind, .. } in &it.layers {
            it.map.add_layer(name, *kind);
        }
        if generated {
            it.map = with_generator(it.map);
        }
        it
    }

    fn random_tile(&self, rng: &mut Rng) -> Named {
        let flips = [Flip::NONE, Flip::DIAGONAL, Flip::VERTICAL, Flip::HORIZONTAL, Flip::ROTATE_270];
        tile(rng.choice(&self.tilesets).unwrap(), rng.u32(..4), flips[rng.usize(..5)])
    }

    fn edit(&mut self, rng: &mut Rng) {
        let at = rng.usize(..self.layers.len());
        let (id, kind) = (self.map.layers()[at].id(), self.layers[at].kind);
        let named = match kind {
            _ if rng.u8(..3) == 0 => Named::Nothing,
            LayerKind::Tiles | LayerKind::Objects => self.random_tile(rng),
            LayerKind::Terrain => terrain(rng.choice(&self.terrains).unwrap()),
            _ => Named::Number(u32::MAX >> rng.u32(..32)),
        };
        let rect = match rng.u8(..4) {
            0 => CellRect::new(FAR[rng.usize(..4)], FAR[rng.usize(..4)], 1, 1),
            1 => CellRect::new(rng.i32(-12..=0), rng.i32(-12..=0), rng.u32(1..=12), rng.u32(1..=12)),
            _ => CellRect::new(rng.i32(-12..12), rng.i32(-12..12), 1, 1),
        };
        match (kind, rng.u8(..3)) {
            (LayerKind::Objects, _) => self.edit_object(rng, at, named),
            (LayerKind::Tiles | LayerKind::Terrain, 0) => {
                let tint = if rng.bool() { Color::WHITE } else { Color::rgba(rng.u8(..), 0, 9, rng.u8(..2)) };
                self.map.layer_mut(id).fill_tint(rect, tint).unwrap();
                self.layers[at].tints.extend(rect.cells().map(|cell| (cell, tint)));
            }
            (LayerKind::Tiles, 1) => {
                let height = rng.u32(1..5);
                let stacked = |depth| (self.random_tile(rng), depth / 2, [1.0, 0.25][rng.usize(..2)]);
                let named: Vec<NamedTile> = (0..height).map(stacked).collect();
                let stacks = vec![stack_in(&self.map, &named); rect.cells().count()];
                self.map.layer_mut(id).write_stacks(rect, &stacks).unwrap();
                self.layers[at].written.extend(rect.cells().map(|cell| (cell, named.clone())));
            }
            _ => {
                let value = value(&self.map, &named);
                self.map.layer_mut(id).fill(rect, value).unwrap();
                self.layers[at]
                    .written
                    .extend(rect.cells().map(|cell| (cell, vec![(named.clone(), 0, 1.0)])));
            }
        }
    }

    fn edit_object(&mut self, rng: &mut Rng, at: usize, tile: Named) {
        let (new, id) = ((rng.u32(..6), rng.f64(), tile), self.map.layers()[at].id());
        let (object, objects) = (object_in(&self.map, &new), &mut self.layers[at].objects);
        let mut layer = self.map.layer_mut(id);
        match objects.iter().position(|old| old.0 == new.0) {
            None => {
                layer.add_object(object).unwrap();
                objects.push(new);
            }
            Some(old) if rng.bool() => {
                layer.remove_object(object.id()).unwrap();
                objects.remove(old);
            }
            Some(old) => {
                layer.update_object(&new.0.into(), |_| object).unwrap();
                objects[old] = new;
            }
        }
    }

    /// Moves any layer, or renames or removes one that the generator does not know.
    fn rearrange(&mut self, rng: &mut Rng) {
        let (from, to, name) =
            (rng.usize(..self.layers.len()), rng.usize(..self.layers.len()), new_name(rng));
        let (id, is_new) = (self.map.layers()[from].id(), self.layers[from].name.starts_with("new"));
        match rng.u8(..3) {
            0 if is_new => {
                self.map.remove_layer(id).unwrap();
                self.layers.remove(from);
            }
            1 if is_new && self.map.find_layer(&name).is_none() => {
                self.map.layer_mut(id).set_name(&name);
                self.layers[from].name = name;
            }
            _ => {
                self.map.move_layer(id, to).unwrap();
                let moved = self.layers.remove(from);
                self.layers.insert(to, moved);
            }
        }
    }

    fn grow(&mut self, rng: &mut Rng) {
        let name = new_name(rng);
        match rng.u8(..3) {
            0 if !self.tilesets.contains(&name) => {
                add_art(&mut self.map, &[(&name, rng.u32(4..9))], &[]);
                self.tilesets.push(name);
            }
            1 if !self.terrains.contains(&name) => {
                add_art(&mut self.map, &[], &[&name]);
                self.terrains.push(name);
            }
            2 if self.map.find_layer(&name).is_none() => {
                let kinds = [LayerKind::Terrain, LayerKind::Tiles, LayerKind::Numbers, LayerKind::Objects];
                let (kind, at) = (kinds[rng.usize(..4)], rng.usize(..=self.layers.len()));
                self.map.insert_layer(at, &name, kind).unwrap();
                self.layers.insert(at, LayerModel::new(&name, kind));
            }
            _ => {}
        }
    }

    fn check(&self, map: &Map, seed: u64) {
        assert_eq!(map.layers().len(), self.layers.len(), "seed {seed}");
        for (layer, model) in map.layers().iter().zip(&self.layers) {
            assert_eq!((layer.name(), layer.kind()), (model.name.as_str(), model.kind), "seed {seed}");
            assert!(
                layer.objects().iter().cloned().eq(model.objects.iter().map(|it| object_in(map, it))),
                "seed {seed}"
            );
            let far = FAR.into_iter().flat_map(|x| FAR.map(|y| Cell::new(x, y)));
            for cell @ Cell { x, y } in FIELD.cells().chain(far) {
                let one = |named| vec![(named, 0, 1.0)];
                let (unwritten, untinted) = match layer.name() {
                    name if map.generator_id().is_none() || name.starts_with("new") => {
                        (one(Named::Nothing), Color::WHITE)
                    }
                    _ if !map.is_loaded(CellRect::new(x, y, 1, 1)) => (one(Named::NotLoaded), Color::WHITE),
                    "ground" => (one(terrain("grass")), GENERATED_TINT),
                    "things" => (generated_stack(), Color::WHITE),
                    _ => (one(Named::Number(9)), Color::WHITE),
                };
                let (stack, tint) = (model.written.get(&cell).unwrap_or(&unwritten), model.tints.get(&cell));
                assert_eq!(
                    (&get(map, layer.name(), x, y), layer.stack(cell), layer.cell_tint(cell)),
                    (&stack[stack.len() - 1].0, stack_in(map, stack), *tint.unwrap_or(&untinted)),
                    "seed {seed}: {} at {x},{y}",
                    layer.name()
                );
            }
        }
    }
}

/// One of a few, so that forks give the same name to different things.
fn new_name(rng: &mut Rng) -> String {
    format!("new {}", rng.u8(..4))
}

fn run(seed: u64) {
    let (mut rng, generated, place) = (Rng::with_seed(seed), seed % 2 == 1, Place::new());
    let first = State {
        map: small_map(),
        tilesets: vec!["props".into(), "walls".into()],
        terrains: vec!["grass".into(), "water".into()],
        layers: LAYERS
            .into_iter()
            .chain([("new 0", LayerKind::Objects)])
            .map(|(name, kind)| LayerModel::new(name, kind))
            .collect(),
    };
    let mut state = first.rebuilt(&mut rng, generated);
    let (mut file, mut saved, mut snapshots) = (place.create(&state.map), state.clone(), vec![state.clone()]);
    for _ in 0..200 {
        match rng.u8(..20) {
            0 => snapshots.push(state.clone()),
            1 => state = rng.choice(&snapshots).unwrap().clone(),
            2 | 3 => state.grow(&mut rng),
            4 => stream(&mut state.map, CellRect::new(rng.i32(-100..100), rng.i32(-100..100), 40, 40)),
            5..=7 => {
                saved = if rng.bool() { &state } else { rng.choice(&snapshots).unwrap() }.clone();
                match rng.u8(..8) {
                    0 => file.save_as(&place.path, &saved.map, &plain().replace(true)).unwrap(),
                    _ => file.save(&saved.map, &plain()).unwrap(),
                }
                saved.check(&place.load(), seed);
            }
            8 => {
                state.check(&state.map, seed);
                (file, state) = (place.open(), saved.rebuilt(&mut rng, generated));
                file.load_into(&mut state.map).unwrap();
                state.check(&state.map, seed);
            }
            9 => state.rearrange(&mut rng),
            _ => state.edit(&mut rng),
        }
    }
}

#[test]
fn every_save_and_reload_agrees_with_a_hash_map() {
    (0..16).for_each(run);
}
