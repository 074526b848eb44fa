//! The other faults of a manifest that has failed to load, found by trying each of its tables alone.

use std::collections::HashSet;
use std::slice;

use tilewright_core::{Color, Image, Layout, Map, TerrainOptions};

use super::layers::{LayerLegend, LayerPlan};
use super::schema::{LayerTable, Manifest, TerrainTable};
use super::source::Source;
use super::tilesets::Tilesets;
use super::{grid, read, terrains};
use crate::cells::CellFile;
use crate::cells::legend::{NumberLegend, TerrainLegend};
use crate::files::File;
use crate::reader::{Reader, Session};
use crate::{Files, LoadError};

/// Notes them in the session. It gives up on a manifest that cannot be parsed, whose fault the load has told.
pub(crate) async fn audit(reader: &mut Reader<'_, impl Files>, file: &File) -> Option<()> {
    let (source, mut manifest) = read(reader, file).await.ok()?;
    let names = super::file_names(&manifest);
    if let Some(mut map) = empty_map(&manifest) {
        let (mut sound, mut broken) = (Vec::new(), HashSet::new());
        for table in std::mem::take(&mut manifest.tilesets) {
            match Tilesets::add_all(reader, &source, slice::from_ref(&table), &mut map.clone()).await.err() {
                None => sound.push(table),
                Some(error) => {
                    reader.session.note(error);
                    broken.insert(table.name.into_inner());
                }
            }
        }
        match Tilesets::add_all(reader, &source, &sound, &mut map).await {
            Ok(mut art) => audit_tables(reader.session, &manifest, &broken, &mut art, &mut map),
            Err(error) => reader.session.note(error),
        }
    }
    let told = HashSet::<_>::from_iter(reader.session.faults.iter().flatten().map(|it| it.path().to_owned()));
    for error in names.iter().filter_map(|name| source.with_file(name, |_| Ok(())).err()) {
        if !(error.is_not_found() && told.contains(error.path())) {
            reader.session.note(error);
        }
    }
    Some(())
}

fn empty_map(manifest: &Manifest) -> Option<Map> {
    let mut map = Map::new(manifest.tile_size.get_ref().0).ok()?;
    if let Some(table) = &manifest.grid {
        map.set_grid(grid::kind(table.get_ref(), map.cell_size()).ok()?).ok()?;
    }
    Some(map)
}

/// What uses one of the `broken` tilesets is passed over, as its faults would only follow from theirs.
fn audit_tables(
    session: &mut Session,
    Manifest { terrains, layers, .. }: &Manifest,
    broken: &HashSet<String>,
    art: &mut Tilesets<'_>,
    map: &mut Map,
) {
    let source = art.source;
    let is_stacked = |table: &TerrainTable| {
        table.under.is_some() || terrains.iter().any(|it| it.under.as_ref() == Some(&table.name))
    };
    let is_sound =
        |table: &&TerrainTable| table.wang.as_ref().is_none_or(|it| !broken.contains(it.tileset.get_ref()));
    for table in terrains.iter().filter(is_sound) {
        let error = match (is_stacked(table), &table.image) {
            (false, _) => terrains::add_all(source, slice::from_ref(table), art, &mut map.clone()).err(),
            (true, image) => image.as_ref().and_then(|image| art.image(image).err()),
        };
        error.into_iter().for_each(|error| session.note(error));
    }
    let Some(legend) = stand_ins(source, terrains, session) else { return };
    let names_broken = |table: &LayerTable| {
        table.tileset.iter().flat_map(|list| list.get_ref().as_slice()).any(|name| broken.contains(name))
    };
    for table in layers {
        let plans = LayerPlan::measure_all_with(source, slice::from_ref(table), CellFile::measure_leniently);
        let faults = plans.and_then(|plans| {
            let plan = plans.first().filter(|_| !names_broken(table));
            plan.map_or(Ok(Vec::new()), |plan| cell_faults(plan, &legend, art, map))
        });
        faults.unwrap_or_else(|error| vec![error]).into_iter().for_each(|error| session.note(error));
    }
    LayerPlan::measure_all(source, layers).err().into_iter().for_each(|error| session.note(error));
}

/// A legend that takes the same numbers and colours as the real one, and needs no art.
fn stand_ins(source: &Source<'_>, tables: &[TerrainTable], session: &mut Session) -> Option<TerrainLegend> {
    let keys = terrains::keys(source, tables).map_err(|error| session.note(error)).ok()?;
    let (image, options) = (Image::from_fn(2, 2, |_, _| Color::TRANSPARENT), TerrainOptions::default());
    let any = Map::new([2, 2]).ok()?.add_terrain("any", &image, &options.layout(Layout::Plain)).ok()?;
    Some(TerrainLegend {
        listed: vec![any; tables.len()],
        keys: keys.into_keys().map(|key| (key, Some(any))).collect(),
    })
}

fn cell_faults(
    plan: &LayerPlan<'_>,
    terrains: &TerrainLegend,
    art: &mut Tilesets<'_>,
    map: &mut Map,
) -> Result<Vec<LoadError>, LoadError> {
    let faults = match plan.legend(terrains, art, map)? {
        LayerLegend::Terrain(legend) => plan.file.faults(legend),
        LayerLegend::Tiles(legend) => plan.file.faults(&legend),
        LayerLegend::Numbers => plan.file.faults(&NumberLegend),
        LayerLegend::Colors(_) => Vec::new(),
    };
    Ok(faults)
}
