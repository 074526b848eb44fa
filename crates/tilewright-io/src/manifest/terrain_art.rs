//! The art that a `[[terrain]]` table names: regions of images, edges, variants, frames and Wang colours.

use std::time::Duration;

use tilewright_core::{Edge, Image, Layout, TerrainOptions, WangColor, WangKind};
use toml::Spanned;

use super::schema::{EdgeTable, Region, TerrainTable, Wang};
use super::source::Source;
use super::tilesets::Tilesets;
use crate::LoadError;

/// Regions are copied, so each counts towards the limit on pixels.
pub(super) fn image(
    source: &Source<'_>,
    file: &Spanned<String>,
    region: Option<&Region>,
    art: &mut Tilesets<'_>,
) -> Result<Image, LoadError> {
    let whole = art.image(file)?;
    let Some(region) = region else { return Ok(whole) };
    let [x, y, width, height] = *region.get_ref();
    let part = whole
        .part([x, y], [width, height])
        .map_err(|error| source.error(region, format!("{file}: {error}")))?;
    art.images.make_room(width, height).map_err(|cause| source.error(region, cause))?;
    Ok(part)
}

/// All of a table's options but its priority and its full tile.
pub(super) fn options(
    source: &Source<'_>,
    table: &TerrainTable,
    art: &mut Tilesets<'_>,
) -> Result<TerrainOptions, LoadError> {
    let mut options = TerrainOptions::default().layout(table.layout());
    if let Some(shadow) = &table.shadow {
        options = options.shadow(shadow.offset.0, shadow.opacity.0);
    }
    if let Some(edge_table) = &table.edge {
        if table.layout() != Layout::Plain {
            let cause =
                format!("`edge` goes with the plain layout: a {} sheet has its own edges", table.layout());
            return Err(source.error(edge_table, cause));
        }
        options = options.edge(edge(edge_table.get_ref()));
    }

    // Without an image of its own, it is another region of the terrain's.
    let mut picture = |file: &Option<Spanned<String>>, region: &Option<Region>| {
        let nameless =
            || source.error(&table.name, "a variant or frame needs an `image` when its terrain has none");
        let region = region.as_ref().or(table.region.as_ref().filter(|_| file.is_none()));
        image(source, file.as_ref().or(table.image.as_ref()).ok_or_else(nameless)?, region, art)
    };
    for variant in &table.variants {
        let (image, weight) = (picture(&variant.image, &variant.region)?, variant.weight.unwrap_or(1.0));
        options = match variant.mask {
            Some(mask) => options.part_variant(mask, &image, weight),
            None => options.variant(&image, weight),
        };
    }
    let frames = table.frames.iter().map(|frame| match *frame.ms.get_ref() {
        0 => Err(source.error(&frame.ms, "a frame lasts at least 1 ms")),
        ms => Ok((picture(&frame.image, &frame.region)?, Duration::from_millis(ms.into()))),
    });
    Ok(options.animation(frames.collect::<Result<Vec<_>, _>>()?))
}

fn edge(table: &EdgeTable) -> Edge {
    let mut edge = table.style.as_ref().map_or_else(Edge::default, |style| Edge::new(style.0));
    edge = table.roundness.into_iter().fold(edge, Edge::roundness);
    edge = table.roughness.into_iter().fold(edge, Edge::roughness);
    edge = table.outline.into_iter().fold(edge, Edge::outline);
    edge = table.outline_color.iter().map(|color| color.0).fold(edge, Edge::outline_color);
    edge = table.softness.into_iter().fold(edge, Edge::softness);
    table.seed.into_iter().fold(edge, Edge::seed).join_diagonals(table.join_diagonals)
}

/// The colour has the terrain's name, unless it is given.
pub(super) fn wang_color(
    source: &Source<'_>,
    table: &TerrainTable,
    wang: &Wang,
    art: &Tilesets<'_>,
) -> Result<WangColor, LoadError> {
    if table.image.is_some() || table.layout.is_some() || table.region.is_some() {
        return Err(source.error(&table.name, "a terrain with `wang` takes no `image`, `region` or `layout`"));
    }
    let name = wang.color.as_ref().unwrap_or(table.name.get_ref());
    let colors: Vec<WangColor> =
        art.named(&wang.tileset)?.wang_colors().filter(|it| it.kind() == WangKind::Corner).collect();
    let in_set = |color: &&WangColor| wang.set.as_ref().is_none_or(|set| set == color.wang_set_name());
    let found: Vec<&WangColor> = colors.iter().filter(in_set).filter(|color| color.name() == name).collect();
    let cause = match found[..] {
        [only] => return Ok(only.clone()),
        [first, ..] if wang.set.is_some() => return Ok(first.clone()),
        [] => format!("tileset \"{}\" has no corner set with a colour named \"{name}\"", wang.tileset),
        _ => format!("several corner sets have a colour named \"{name}\": choose one with `set`"),
    };
    let listed: Vec<String> =
        colors.iter().take(40).map(|it| format!("{} / {}", it.wang_set_name(), it.name())).collect();
    let error = source.error(&wang.tileset, cause);
    Err(if listed.is_empty() {
        error
    } else {
        error.hint(format!("its sets and colours are: {}", listed.join(", ")))
    })
}
