//! The used tiles, laid out as Tiled's tilesets.

use tilewright_core::Metadata;
use tilewright_core::store::{self, TilesetRecipe};

use super::Builder;
use super::animation::tiled_duration;
use super::tiles::{Origin, UsedTile};
use crate::export::document::{Element, Pixels};

/// The longest side of a texture that nearly every GPU takes.
const SAFE_SIDE: u32 = 4096;

impl Builder<'_> {
    /// With them comes the global id for each index of a used tile.
    pub(super) fn tilesets(&mut self) -> (Vec<Element>, Vec<u32>) {
        let all = std::mem::take(&mut self.tiler.tiles.all);
        let mut sorted = Vec::from_iter((1..).zip(&all));
        sorted.sort_by_key(|(_, tile)| (tile.origin, tile.rank));
        let recipes = Vec::from_iter(store::tileset_recipes(self.map));
        let (mut tilesets, mut gids, mut first) = (Vec::new(), vec![0; all.len() + 1], 1);
        for run in sorted.chunk_by(|(_, a), (_, b)| a.origin == b.origin) {
            run.iter().zip(first..).for_each(|(&(index, _), gid): (&(usize, _), u32)| gids[index] = gid);
            let tiles = Vec::from_iter(run.iter().map(|&(_, tile)| tile));
            let (name, recipe) = match tiles[0].origin {
                Origin::Source(index) => (recipes[index].name.into(), Some(&recipes[index])),
                Origin::Baked => (unused_name("baked", &recipes), None),
                Origin::Numbers => (unused_name("numbers", &recipes), None),
            };
            let header = Element::new("tileset").with("firstgid", first).with("name", name.as_str());
            let (tileset, count) =
                self.tileset(header, &name, recipe, &tiles, |index| gids[index as usize] - first);
            tilesets.push(tileset);
            first += count;
        }
        self.tiler.tiles.all = all;
        (tilesets, gids)
    }

    /// Completes `tileset`, and gives the number of ids that it takes. `id_of` gives a used tile's id in it.
    fn tileset(
        &mut self,
        tileset: Element,
        name: &str,
        recipe: Option<&TilesetRecipe<'_>>,
        tiles: &[&UsedTile],
        id_of: impl Fn(u32) -> u32,
    ) -> (Element, u32) {
        let size = [0, 1].map(|axis| tiles.iter().map(|tile| tile.pixels.size[axis]).max().unwrap_or(1));
        let is_collection = recipe.is_some_and(|it| it.tileset.image().is_none());
        let (columns, count) =
            if is_collection { (0, tiles.len() as u32) } else { square_grid(tiles.len() as u32, size) };
        let cell_box = self.window.cell_box;
        let offset = recipe.map_or([cell_box.x0, cell_box.y1], |it| it.offset.map(i64::from));
        let tileset = tileset
            .with("tilewidth", size[0])
            .with("tileheight", size[1])
            .with("tilecount", count)
            .with("columns", columns)
            .with_if(recipe.is_some_and(|it| it.fit_to_cell), "tilerendersize", "grid")
            .with_if(recipe.is_some_and(|it| it.keep_aspect), "fillmode", "preserve-aspect-fit")
            .with_children(
                (offset != [0; 2])
                    .then(|| Element::new("tileoffset").with("x", offset[0]).with("y", offset[1])),
            );
        let mut tileset = self.described(tileset, recipe.map_or(&Metadata::default(), |it| it.metadata));
        if recipe.is_some_and(|it| !it.wang_sets.is_empty()) {
            self.tiler.warnings.add_of(
                "tileset",
                name,
                "its terrain sets are left out, since only the tiles in use are exported",
            );
        }
        if !is_collection {
            let sheet = sheet(tiles, size, [columns, count / columns]);
            if let [width, height] = sheet.size
                && width.max(height) > SAFE_SIDE
            {
                let cause = format!(
                    "its sheet is {width}x{height} pixels, and some GPUs take only {SAFE_SIDE} to a side"
                );
                self.tiler.warnings.add_of("tileset", name, &cause);
            }
            tileset.children.push(self.image(name, sheet));
        }
        for (id, tile) in tiles.iter().enumerate() {
            let mut element = self.described(Element::new("tile").with("id", id), &tile.metadata);
            if is_collection {
                element.children.push(self.image(&format!("{name}-{id}"), Pixels::clone(&tile.pixels)));
            }
            element.children.extend(self.collision(tile.metadata.collision()));
            let frames = tile.frames.iter().map(|&(index, milliseconds)| {
                Element::new("frame")
                    .with("tileid", id_of(index))
                    .with("duration", tiled_duration(milliseconds))
            });
            element
                .children
                .extend((frames.len() > 0).then(|| Element::new("animation").with_children(frames)));
            if element.attributes.len() > 1 || !element.children.is_empty() {
                tileset.children.push(element);
            }
        }
        (tileset, count)
    }
}

/// Engines find a tileset by its name.
fn unused_name(name: &str, recipes: &[TilesetRecipe<'_>]) -> String {
    let mut names = [name.into()].into_iter().chain((2..).map(|number| format!("{name} {number}")));
    names.find(|name: &String| recipes.iter().all(|it| it.name != name)).unwrap_or_default()
}

/// The columns and the places of a sheet for `count` tiles that is about as wide as it is high.
fn square_grid(count: u32, [width, height]: [u32; 2]) -> (u32, u32) {
    let columns = (f64::from(count) * f64::from(height) / f64::from(width)).sqrt().ceil() as u32;
    let columns = columns.clamp(1, count);
    (columns, count.next_multiple_of(columns))
}

fn sheet(tiles: &[&UsedTile], [width, height]: [u32; 2], [columns, rows]: [u32; 2]) -> Pixels {
    let (size, row_bytes) = ([columns * width, rows * height], 4 * width as usize);
    let mut rgba = Vec::with_capacity(4 * size[0] as usize * size[1] as usize);
    for shelf in tiles.chunks(columns as usize) {
        for y in 0..height as usize {
            shelf.iter().for_each(|tile| rgba.extend(&tile.pixels.rgba[y * row_bytes..][..row_bytes]));
            rgba.resize(rgba.len().next_multiple_of(columns as usize * row_bytes), 0);
        }
    }
    Pixels { size, rgba }
}
