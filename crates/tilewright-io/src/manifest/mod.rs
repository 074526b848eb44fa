//! The manifest: a TOML file that names a map's art and its files of cells. See `docs/manifest.md`.

mod audit;
mod grid;
mod layers;
mod materials;
#[cfg(feature = "save")]
mod patch;
mod rules;
mod schema;
mod source;
mod stacking;
mod terrain_art;
mod terrains;
mod tilesets;

use std::collections::HashSet;
use std::path::PathBuf;

use tilewright_core::{CellRect, GridKind, LayerKind, Map};
use toml::Spanned;

pub(crate) use self::audit::audit;
use self::layers::{LayerLegend, LayerPlan};
#[cfg(feature = "save")]
pub(crate) use self::patch::patch;
#[cfg(feature = "save")]
pub use self::patch::{key_color, quoted};
use self::rules::DerivedPlan;
use self::schema::{Manifest, Version};
use self::source::Source;
use self::tilesets::Tilesets;
use crate::files::File;
use crate::origin::Origin;
use crate::reader::Reader;
use crate::{Files, LoadError, limits};

const VERSION: u32 = 1;

pub(crate) async fn load(reader: &mut Reader<'_, impl Files>, file: &File) -> Result<Map, LoadError> {
    let (source, manifest) = read(reader, file).await?;
    let layers = LayerPlan::measure_all(&source, &manifest.layers)?;
    let cell_size = manifest.tile_size.get_ref().0;
    let map = match layers.first().map(LayerPlan::size) {
        Some([width, height]) => Map::bounded(cell_size, CellRect::new(0, 0, width, height)),
        // Art alone, for a game that makes its own cells.
        None if !(manifest.terrains.is_empty() && manifest.tilesets.is_empty()) => Map::new(cell_size),
        None => {
            return Err(LoadError::new(&file.path, "the manifest has no layers").hint(
                "add a [[layer]] with a `name` and one of `terrain`, `tiles`, `numbers` and `colors`",
            ));
        }
    };
    let mut map = map.map_err(|error| source.error(&manifest.tile_size, error))?;
    if let Some(table) = &manifest.grid {
        let kind = grid::kind(table.get_ref(), cell_size).map_err(|cause| source.error(table, cause))?;
        if !(manifest.terrains.is_empty() || matches!(kind, GridKind::Orthogonal | GridKind::Isometric)) {
            return Err(source.error(table, "terrain needs an orthogonal or isometric grid"));
        }
        map.set_grid(kind).map_err(|error| source.error(table, error))?;
    }
    map.set_draw_order(manifest.order.as_ref().map_or_else(Default::default, |order| order.0));
    if let Some(background) = &manifest.background {
        map.set_background(background.0);
    }

    // All art comes before any cells, so that a mistake in it is not reported after a long wait.
    let mut tilesets = Tilesets::add_all(reader, &source, &manifest.tilesets, &mut map).await?;
    let terrains = terrains::add_all(&source, &manifest.terrains, &mut tilesets, &mut map)?;
    let legends = layers.iter().map(|layer| layer.legend(&terrains, &mut tilesets, &mut map));
    let legends: Vec<LayerLegend<'_>> = legends.collect::<Result<_, _>>()?;
    let derived = DerivedPlan::read_all(reader, &manifest.layers, &mut tilesets, &mut map).await?;
    for (layer, legend) in layers.iter().zip(&legends) {
        layer.add_to(&mut map, &source, legend)?;
    }
    for DerivedPlan { position, table, .. } in &derived {
        let id = map.insert_layer(*position, table.name.get_ref(), LayerKind::Tiles);
        layers::set_look(&mut map.layer_mut(id.map_err(|error| source.error(&table.name, error))?), table);
    }
    derived.iter().try_for_each(|layer| layer.run(&mut map, &source))?;
    materials::add_all(&manifest.layers, &mut tilesets, &mut map)?;
    tilesets.images.warnings.iter().for_each(|(path, warning)| reader.warn(path, warning));
    let cell_files: Vec<PathBuf> = layers.iter().map(|layer| layer.file.path().into()).collect();
    let art_files = tilesets.images.paths().filter(|path| !cell_files.contains(path)).cloned().collect();
    let origin = Origin::Manifest { cell_files, art_files, tilesets: tilesets.names };
    reader.session.origins.insert(file.path.clone(), origin);
    Ok(map)
}

/// Parses the manifest, and finds the files that it names.
async fn read<'a>(
    reader: &mut Reader<'_, impl Files>,
    file: &'a File,
) -> Result<(Source<'a>, Manifest), LoadError> {
    let mut source = Source::read(file)?;
    check_version(&source)?;
    let manifest: Manifest = source.parse()?;
    source.check_count(manifest.layers.iter().map(|table| &table.name), limits::LAYERS, "layers")?;
    source.check_count(manifest.terrains.iter().map(|table| &table.name), limits::TERRAINS, "terrains")?;
    for name in file_names(&manifest) {
        source.fetch(reader, name.get_ref()).await;
    }
    Ok((source, manifest))
}

fn file_names(manifest: &Manifest) -> Vec<Spanned<String>> {
    let Manifest { terrains, tilesets, layers, .. } = manifest;
    let of_terrains = terrains.iter().flat_map(|table| {
        let more = table.variants.iter().map(|it| &it.image).chain(table.frames.iter().map(|it| &it.image));
        [&table.image].into_iter().chain(more)
    });
    let cells = layers.iter().flat_map(|table| [&table.terrain, &table.tiles, &table.numbers, &table.colors]);
    let named: HashSet<&String> = tilesets.iter().map(|table| table.name.get_ref()).collect();
    let of_layers = layers.iter().flat_map(|table| &table.tileset).flat_map(|list| {
        list.get_ref().as_slice().iter().map(|name| Spanned::new(list.span(), name.clone()))
    });
    let files = of_terrains.chain(tilesets.iter().map(|table| &table.image)).chain(cells).flatten();
    let projects = layers.iter().flat_map(|table| &table.ldtk).map(|link| &link.get_ref().project);
    let materials = layers.iter().flat_map(|table| &table.materials).map(|table| table.get_ref());
    files
        .chain(materials.flat_map(|table| table.wgsl.iter().chain(&table.texture)))
        .chain(projects)
        .cloned()
        .chain(of_layers.filter(|name| !named.contains(name.get_ref())))
        .collect()
}

fn check_version(source: &Source<'_>) -> Result<(), LoadError> {
    let Some(version) = source.parse::<Version>()?.version else { return Ok(()) };
    match *version.get_ref() {
        0 => Err(source.error(&version, "there is no version 0: the first is 1")),
        1..=VERSION => Ok(()),
        newer => Err(source
            .error(
                &version,
                format!("the manifest is version {newer}, and only version {VERSION} can be read"),
            )
            .hint("use a newer Tilewright")),
    }
}
