//! `[[terrain]]` tables into terrains.

use std::collections::BTreeMap;

use tilewright_core::{Color, Image, Layout, Map, TerrainOptions};
use toml::Spanned;

use super::schema::TerrainTable;
use super::source::Source;
use super::stacking;
use crate::LoadError;
use crate::cells::legend::{Rgb, TerrainLegend};
use crate::images::Images;

/// The tile that a terrain takes from a sheet lying on it.
#[derive(Clone)]
struct UnderTile<'a> {
    tile: Image,
    sheet_file: &'a Spanned<String>,
}

pub(super) fn add_all(
    source: &Source<'_>,
    tables: &[TerrainTable],
    images: &mut Images,
    map: &mut Map,
) -> Result<TerrainLegend, LoadError> {
    let keys = keys(source, tables)?;
    let stacks = stacking::stacks(source, tables)?;
    let priorities = stacking::priorities(source, tables, &stacks)?;
    let mut under_tiles = vec![None; tables.len()];
    for stack in stacks {
        let tile = under_tile(source, &tables[stack.sheet], images, map.cell_size())?;
        under_tiles[stack.under].get_or_insert(tile);
    }

    let mut listed = Vec::new();
    for ((table, priority), under_tile) in tables.iter().zip(priorities).zip(under_tiles) {
        let (file, image, mut options) = art_of(source, table, under_tile, images)?;
        if let Some(shadow) = &table.shadow {
            options = options.shadow(shadow.offset.0, shadow.opacity.0);
        }
        let terrain = map.add_terrain(table.name.get_ref(), &image, &options.priority(priority));
        listed.push(source.blame_file(file, terrain)?);
    }
    let keys = keys.into_iter().map(|(key, position)| (key, Some(listed[position]))).collect();
    Ok(TerrainLegend { listed, keys })
}

/// The file that a terrain's image comes from, the image, and how to read it.
fn art_of<'a>(
    source: &Source<'_>,
    table: &'a TerrainTable,
    under_tile: Option<UnderTile<'a>>,
    images: &mut Images,
) -> Result<(&'a Spanned<String>, Image, TerrainOptions), LoadError> {
    let (name, options) = (&table.name, TerrainOptions::default());
    if let Some(file) = &table.image {
        let options = match under_tile {
            Some(under) => options.full_tile(&under.tile),
            None => options,
        };
        return Ok((file, source.with_file(file, |file| images.get(file))?, options.layout(table.layout())));
    }
    match (under_tile, &table.layout) {
        (None, _) => Err(source.error(name, format!("terrain \"{name}\" needs an `image`")).hint(format!(
            "or take its tile from a sheet that lies on it, by giving that terrain `under = \"{name}\"`"
        ))),
        (Some(_), Some(layout)) if table.layout() != Layout::Plain => {
            Err(source
                .error(layout, format!("terrain \"{name}\" has no `image` for this layout to describe")))
        }
        (Some(under), _) => Ok((under.sheet_file, under.tile, options.layout(Layout::Plain))),
    }
}

fn under_tile<'a>(
    source: &Source<'_>,
    sheet: &'a TerrainTable,
    images: &mut Images,
    cell_size: [u32; 2],
) -> Result<UnderTile<'a>, LoadError> {
    let Some(sheet_file) = sheet.image.as_ref().filter(|_| sheet.layout() != Layout::Plain) else {
        let cause = format!(
            "terrain \"{}\" has `under`, so it needs an `image` in the standard or binary layout",
            sheet.name
        );
        return Err(source.error(sheet.under.as_ref().unwrap_or(&sheet.name), cause));
    };
    let image = source.with_file(sheet_file, |file| images.get(file))?;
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
    Ok(UnderTile { tile, sheet_file })
}

/// The position of the terrain that each key stands for.
fn keys(source: &Source<'_>, tables: &[TerrainTable]) -> Result<BTreeMap<Rgb, usize>, LoadError> {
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
