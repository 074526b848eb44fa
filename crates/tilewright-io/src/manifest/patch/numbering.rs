//! The tilesets that a layer must name for its new tiles, and those tiles' numbers.

use tilewright_core::{Map, Tile, store};

use super::tables::quoted;
use crate::cells::legend::TileLegend;
use crate::error::excerpt;
use crate::manifest::schema::LayerTable;
use crate::origin::TilesetName;

/// A layer's `tileset` list. It only ever grows at its end, so that no cell needs a new number.
pub(super) struct Numbering<'a> {
    map: &'a Map,
    known: &'a [TilesetName],
    listed: Vec<&'a TilesetName>,
    /// How many of those the manifest lists already.
    old_length: usize,
    /// The layer's margin and spacing, as the manifest has them and as they are to be.
    old_cut: [u32; 2],
    cut: [u32; 2],
    pub legend: TileLegend,
}

impl<'a> Numbering<'a> {
    pub fn of(table: &LayerTable, map: &'a Map, known: &'a [TilesetName]) -> Result<Self, String> {
        let [margin, spacing, first] =
            [&table.margin, &table.spacing, &table.first].map(|key| key.as_ref().map(|it| *it.get_ref()));
        let cut = [margin.unwrap_or(0), spacing.unwrap_or(0)];
        let listed = table.tileset.iter().flat_map(|list| list.get_ref().as_slice()).map(|name| {
            let found = known.iter().find(|it| it.name == *name && it.cut.is_none_or(|own| own == cut));
            let found = found.filter(|it| it.tileset < map.tilesets().len());
            found.ok_or_else(|| format!("the tileset \"{}\" was not loaded", excerpt(name)))
        });
        let listed = listed.collect::<Result<Vec<_>, _>>()?;
        let tilesets = listed.iter().map(|it| map.tilesets()[it.tileset].clone()).collect();
        let legend = TileLegend { tilesets, first: first.unwrap_or(1) };
        Ok(Self { map, known, old_length: listed.len(), listed, old_cut: cut, cut, legend })
    }

    /// Adds the tile's tileset to the list if it is not there.
    pub fn number(&mut self, tile: Tile) -> Result<i64, String> {
        let (tileset, index) = store::tile_place(self.map, tile).ok_or("the tile is of another map")?;
        let position = match self.listed.iter().position(|it| it.tileset == tileset) {
            Some(position) => position,
            None => self.add(tileset)?,
        };
        self.legend.number_for(position, index, tile.flip())
    }

    fn add(&mut self, tileset: usize) -> Result<usize, String> {
        let own =
            self.map.tilesets().get(tileset).ok_or("the manifest has no tileset for a layer of tiles")?;
        let mut names = self.known.iter().filter(|it| it.tileset == tileset).peekable();
        let name = excerpt(own.name());
        names.peek().ok_or_else(|| format!("the manifest does not have the tileset \"{name}\""))?;
        let cuts_nothing = self.listed.iter().all(|it| it.cut.is_none());
        let found = names.find(|it| cuts_nothing || it.cut.is_none_or(|cut| cut == self.cut)).ok_or_else(|| {
            format!("\"{name}\" has another margin or spacing than this layer's images, so give it a [[tileset]]")
        })?;
        self.cut = found.cut.unwrap_or(self.cut);
        self.listed.push(found);
        self.legend.tilesets.push(own.clone());
        Ok(self.listed.len() - 1)
    }

    /// The keys of the layer's table that must change, with their values in TOML.
    pub fn changed_keys(mut self) -> Result<Vec<(&'static str, String)>, String> {
        if self.listed.is_empty() {
            self.add(0)?;
        }
        let names: Vec<String> = self.listed.iter().map(|it| quoted(&it.name)).collect();
        let list = if let [only] = &names[..] { only.clone() } else { format!("[{}]", names.join(", ")) };
        let cut = ["margin", "spacing"].into_iter().zip(self.cut).zip(self.old_cut);
        let cut = cut.filter(|((_, new), old)| new != old).map(|((key, new), _)| (key, new.to_string()));
        Ok((names.len() > self.old_length).then_some(("tileset", list)).into_iter().chain(cut).collect())
    }
}
