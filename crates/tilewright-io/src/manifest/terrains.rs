//! `[[terrain]]` tables into terrains.

use std::collections::BTreeMap;

use tilewright_core::{Color, Image, Layout, Map, Terrain, TerrainOptions};

use super::schema::TerrainTable;
use super::source::Source;
use super::tilesets::Tilesets;
use super::{stacking, terrain_art};
use crate::LoadError;
use crate::cells::legend::{Rgb, TerrainLegend};

pub(super) fn add_all(
    source: &Source<'_>,
    tables: &[TerrainTable],
    art: &mut Tilesets<'_>,
    map: &mut Map,
) -> Result<TerrainLegend, LoadError> {
    let keys = keys(source, tables)?;
    let stacks = stacking::stacks(source, tables)?;
    let priorities = stacking::priorities(source, tables, &stacks)?;
    let mut under_tiles = vec![None; tables.len()];
    for stack in stacks {
        let tile = under_tile(source, &tables[stack.sheet], art, map.cell_size())?;
        under_tiles[stack.under].get_or_insert(tile);
    }

    let mut listed = Vec::new();
    for ((table, priority), under_tile) in tables.iter().zip(priorities).zip(under_tiles) {
        let options = terrain_art::options(source, table, art)?.priority(priority);
        listed.push(add(source, table, under_tile, options, art, map)?);
    }
    let keys = keys.into_iter().map(|(key, position)| (key, Some(listed[position]))).collect();
    Ok(TerrainLegend { listed, keys })
}

/// `under_tile` comes from a sheet that lies on it.
fn add(
    source: &Source<'_>,
    table: &TerrainTable,
    under_tile: Option<Image>,
    options: TerrainOptions,
    art: &mut Tilesets<'_>,
    map: &mut Map,
) -> Result<Terrain, LoadError> {
    let name = &table.name;
    let options = under_tile
        .iter()
        .filter(|_| table.image.is_some() || table.wang.is_some())
        .fold(options, TerrainOptions::full_tile);
    let in_table = |error| source.error(name, format!("terrain \"{name}\": {error}"));
    if let Some(wang) = &table.wang {
        let color = terrain_art::wang_color(source, table, wang, art)?;
        return map.add_wang_terrain(name.get_ref(), &color, &options).map_err(in_table);
    }
    match (&table.image, under_tile, &table.layout) {
        (Some(file), ..) => {
            let image = terrain_art::image(source, file, table.region.as_ref(), art)?;
            // A trial tells the image's faults from those of the table's other keys.
            let trial = map.clone().add_terrain(
                name.get_ref(),
                &image,
                &TerrainOptions::default().layout(table.layout()),
            );
            source.blame_file(file, trial)?;

            map.add_terrain(name.get_ref(), &image, &options).map_err(in_table)
        }
        (None, None, _) => {
            Err(source.error(name, format!("terrain \"{name}\" needs an `image`")).hint(format!(
                "or take its tile from a sheet that lies on it, by giving that terrain `under = \"{name}\"`"
            )))
        }
        (None, Some(_), Some(layout)) if table.layout() != Layout::Plain => {
            Err(source
                .error(layout, format!("terrain \"{name}\" has no `image` for this layout to describe")))
        }
        (None, Some(tile), _) => {
            map.add_terrain(name.get_ref(), &tile, &options.layout(Layout::Plain)).map_err(in_table)
        }
    }
}

fn under_tile(
    source: &Source<'_>,
    sheet: &TerrainTable,
    art: &mut Tilesets<'_>,
    cell_size: [u32; 2],
) -> Result<Image, LoadError> {
    let Some(sheet_file) =
        sheet.image.as_ref().filter(|_| matches!(sheet.layout(), Layout::Standard | Layout::Binary))
    else {
        let cause = format!(
            "terrain \"{}\" has `under`, so it needs an `image` in the standard or binary layout",
            sheet.name
        );
        return Err(source.error(sheet.under.as_ref().unwrap_or(&sheet.name), cause));
    };
    let image = terrain_art::image(source, sheet_file, sheet.region.as_ref(), art)?;
    let tile = source.blame_file(sheet_file, sheet.layout().under_tile(&image, cell_size))?;
    // Otherwise the terrain beneath would be invisible, with nothing to say why.
    if tile.rgba().as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == 0) {
        let cause = format!(
            "{sheet_file} shows no terrain under \"{}\": its tile for no corners is clear",
            sheet.name
        );
        return Err(source
            .error(sheet.under.as_ref().unwrap_or(&sheet.name), cause)
            .hint("`under` is for opaque sheets: a transparent one lies on any terrain of lower priority"));
    }
    Ok(tile)
}

/// The position of the terrain that each key stands for.
pub(super) fn keys(source: &Source<'_>, tables: &[TerrainTable]) -> Result<BTreeMap<Rgb, usize>, LoadError> {
    let mut keys = BTreeMap::new();
    for (position, table) in tables.iter().enumerate() {
        let Some(key) = &table.key else { continue };
        let Color { r, g, b, a: u8::MAX } = key.get_ref().0 else {
            return Err(source.error(key, "a key is an opaque colour: write #RRGGBB"));
        };
        if let Some(earlier) = keys.insert([r, g, b], position) {
            let cause =
                format!("terrains \"{}\" and \"{}\" have the same key", tables[earlier].name, table.name);
            return Err(source.error(key, cause));
        }
    }
    Ok(keys)
}
