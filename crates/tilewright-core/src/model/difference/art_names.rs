//! Tiles and terrains in terms that outlast changes to a map's art.

use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::pairing::Pairing;
use crate::model::stacked_tile::check_placement;
use crate::{Flip, Id, Image, Map, StackedTile, Tile, Tileset};

/// What a tileset or terrain is matched by.
#[derive(PartialEq)]
pub struct ArtName {
    /// Its name.
    pub name: String,
    /// A tileset's id, if the editor gave it one.
    pub id: Option<Id>,
    /// A sheet's width in tiles, by which its tiles keep their places if it changes.
    pub columns: Option<u32>,
    /// A hash of its pixels, which finds it under another name. Only art that the edits use has one.
    pub hash: Option<u64>,
}

/// A tile by its place.
#[derive(Clone, Copy, PartialEq)]
pub struct TileName {
    /// An index into [`ArtNames::tilesets`].
    pub tileset: usize,
    /// Its index in that tileset.
    pub index: u32,
    /// How it is laid down.
    pub flip: Flip,
}

/// A [`StackedTile`] by its place.
#[derive(PartialEq)]
#[expect(missing_docs, reason = "each is the stacked tile's own")]
pub struct StackEntry {
    pub tile: TileName,
    pub order: u32,
    pub offset: [f32; 2],
    pub opacity: f32,
}

/// The art of an edited map.
#[derive(Default, PartialEq)]
pub struct ArtNames {
    /// All of its tilesets, in order.
    pub tilesets: Vec<ArtName>,
    /// All of its terrains, in order.
    pub terrains: Vec<ArtName>,
    /// Each stack that a changed cell holds, from the bottom up. A plain tile is a stack of one.
    pub stacks: Vec<Vec<StackEntry>>,
}

impl ArtNames {
    pub(super) fn is_valid(&self) -> bool {
        let is_valid = |entry: &StackEntry| {
            entry.tile.tileset < self.tilesets.len() && check_placement(entry.offset, entry.opacity).is_ok()
        };
        let is_in_order = |stack: &[StackEntry]| stack.is_sorted_by_key(|entry| entry.order);
        self.stacks.iter().all(|stack| !stack.is_empty() && is_in_order(stack) && stack.iter().all(is_valid))
    }
}

/// Whether a word of `base` means the same in `edited`. Art is only ever added to a map, so it does in a later snapshot.
pub(super) fn numbers_agree(base: &Map, edited: &Map) -> bool {
    let (old, new) = (&base.art, &edited.art);
    let is_same = |(old, new): (&Tileset, &Tileset)| {
        old.is_same(new) || (old.name(), old.first_number()) == (new.name(), new.first_number())
    };
    old.tilesets.len() <= new.tilesets.len()
        && old.terrains.len() <= new.terrains.len()
        && old.tilesets.iter().zip(&new.tilesets).all(is_same)
        && old.terrains.iter().zip(&new.terrains).all(|(old, new)| old.name == new.name)
}

/// Saved differences hold this hash, so it must never change.
fn hash_of<'a>(images: impl IntoIterator<Item = &'a Image>) -> u64 {
    images
        .into_iter()
        .fold(0, |hash, image| xxh3_64_with_seed(image.rgba(), hash ^ u64::from(image.size()[0])))
}

fn hash_of_tileset(tileset: &Tileset) -> u64 {
    match tileset.image() {
        Some(sheet) => hash_of([sheet]),
        None => hash_of(tileset.numbers().map(|number| tileset.pixels(number).0)),
    }
}

/// Names the art that the edits of a map use.
pub(super) struct Namer<'a> {
    map: &'a Map,
    names: ArtNames,
    values: FxHashMap<Vec<[u32; 5]>, u32>,
    /// The key of the latest stack, kept for its memory.
    key: Vec<[u32; 5]>,
}

impl<'a> Namer<'a> {
    pub fn new(map: &'a Map) -> Self {
        let tileset = |it: &Tileset| ArtName {
            name: it.name().into(),
            id: it.metadata().id().cloned(),
            columns: it.columns(),
            hash: None,
        };
        let terrain =
            |(_, name): (_, &str)| ArtName { name: name.into(), id: None, columns: None, hash: None };
        let names = ArtNames {
            tilesets: map.tilesets().iter().map(tileset).collect(),
            terrains: map.terrains().map(terrain).collect(),
            stacks: Vec::new(),
        };
        Self { map, names, values: FxHashMap::default(), key: Vec::new() }
    }

    pub fn tile(&mut self, tile: Tile) -> TileName {
        let tileset = self.map.art.tileset_index(tile.number());
        let own = &self.map.tilesets()[tileset];
        self.names.tilesets[tileset].hash.get_or_insert_with(|| hash_of_tileset(own));
        TileName {
            tileset,
            index: own.index_of(tile).expect("a tile is in its own tileset"),
            flip: tile.flip(),
        }
    }

    /// The value of a run of cells with this stack.
    pub fn stack(&mut self, stack: impl Iterator<Item = StackedTile> + Clone) -> u32 {
        self.key.clear();
        self.key.extend(stack.clone().map(|it| it.bits()));
        if let Some(&value) = self.values.get(&self.key) {
            return value;
        }
        let entry = |it: StackedTile| StackEntry {
            tile: self.tile(it.tile()),
            order: it.order(),
            offset: it.offset(),
            opacity: it.opacity(),
        };
        let entries = stack.map(entry).collect();
        self.names.stacks.push(entries);
        let value = self.names.stacks.len() as u32;
        self.values.insert(self.key.clone(), value);
        value
    }

    /// The value of a run of cells with the terrain of this word, which is not 0.
    pub fn terrain(&mut self, word: u32) -> u32 {
        let index = word as usize - 1;
        self.names.terrains[index].hash.get_or_insert_with(|| hash_of([&self.map.art.terrains[index].image]));
        word
    }

    pub fn finish(self) -> ArtNames {
        self.names
    }
}

/// A thing of a map's art, or the name of the tileset or terrain in which the map lacks it.
pub(super) type Found<'a, T> = Result<T, &'a str>;

/// What the names of a difference stand for in a map.
pub(super) struct FoundArt<'a> {
    names: &'a ArtNames,
    tilesets: Vec<Option<Tileset>>,
    /// Each terrain's word.
    pub terrains: Vec<Found<'a, u32>>,
    pub stacks: Vec<Found<'a, Vec<StackedTile>>>,
}

impl<'a> FoundArt<'a> {
    pub fn new(names: &'a ArtNames, map: &Map) -> Self {
        let (old, new) = (&names.tilesets, map.tilesets());
        let pairing = Pairing::new(old.len(), new.len()).by_id_and_name(
            |a, b| old[a].id.is_some() && old[a].id.as_ref() == new[b].metadata().id(),
            |a, b| old[a].name == new[b].name(),
        );
        let tilesets = with_renamed(pairing, old, |index| hash_of_tileset(&new[index]));
        let tilesets = tilesets.into_iter().map(|index| Some(new[index?].clone())).collect();

        let (old, new) = (&names.terrains, &map.art.terrains);
        let pairing = Pairing::new(old.len(), new.len()).by(|a, b| old[a].name == new[b].name);
        let terrains = with_renamed(pairing, old, |index| hash_of([&new[index].image])).into_iter().zip(old);
        let terrains = terrains.map(|(index, old)| index.map(|index| index as u32 + 1).ok_or(&*old.name));

        let mut found = Self { names, tilesets, terrains: terrains.collect(), stacks: Vec::new() };
        let stacked = |&StackEntry { tile, order, offset, opacity }: &StackEntry| {
            Ok(StackedTile::new(found.tile(tile)?)
                .with_order(order)
                .with_offset(offset)
                .with_opacity(opacity))
        };
        found.stacks = names.stacks.iter().map(|stack| stack.iter().map(stacked).collect()).collect();
        found
    }

    pub fn tile(&self, TileName { tileset, index, flip }: TileName) -> Found<'a, Tile> {
        let name = &self.names.tilesets[tileset];
        let find = |tileset: &Tileset| match name.columns.zip(tileset.columns()) {
            Some((old, new)) => {
                let (row, column) = (index.checked_div(old)?, Some(index % old).filter(|&it| it < new)?);
                tileset.tile(row.checked_mul(new)?.checked_add(column)?)
            }
            None => tileset.tile(index),
        };
        self.tilesets[tileset].as_ref().and_then(find).map(|tile| tile.with_flip(flip)).ok_or(&name.name)
    }
}

/// Completes a pairing with the art that has a new name and the same pixels. Only candidates are hashed.
fn with_renamed(pairing: Pairing, old: &[ArtName], hash_of_new: impl Fn(usize) -> u64) -> Vec<Option<usize>> {
    let hashes = vec![std::cell::OnceCell::new(); pairing.is_taken.len()];
    pairing
        .by(|a, b| old[a].hash.is_some_and(|hash| hash == *hashes[b].get_or_init(|| hash_of_new(b))))
        .partners
}
