//! Edits into a manifest's files of cells, and into the manifest where those are not enough.

mod cell_files;
mod keys;
mod numbering;
mod tables;

use std::path::Path;

use tilewright_core::store::Setting;
use tilewright_core::{Color, LayerKind};

use self::cell_files::CellFiles;
pub use self::keys::key_color;
use self::tables::Tables;
pub use self::tables::quoted;
use super::schema::Manifest;
use super::source::Source;
use crate::files::File;
use crate::origin::TilesetName;
use crate::patch::{Document, Edits, Patched, Step, in_layer, unwritable};
use crate::words::{BLENDS, LAYER_KINDS};
use crate::{LoadError, limits};

/// New files come first, since the manifest names them. It comes next, since the old files' new cells may need it.
pub(crate) fn patch(path: &Path, tilesets: &[TilesetName], edits: &Edits) -> Result<Vec<Patched>, LoadError> {
    let refused = |cause: String| LoadError::new(path, cause);
    let mut document = Document::read(&File::on_disk(path)?, limits::MANIFEST_BYTES)?;
    let (old_text, old) = (document.text.clone(), parse(path, &document)?);
    let mut files = CellFiles::new(path, &old, edits.map, tilesets, document.newline);

    for step in &edits.steps {
        let layers = Tables::of(&document, "layer").map_err(refused)?;
        let splice = match *step {
            Step::Remove(position) => layers.remove(position),
            Step::Insert(_, layer) if matches!(layer.kind(), LayerKind::Objects | LayerKind::Image) => {
                Err(in_layer(layer, "a manifest has only layers of tiles, terrain, numbers and colours"))
            }
            Step::Insert(position, layer) => {
                let own = edits.layers.iter().find(|it| it.layer.id() == layer.id());
                let name = own.map(|own| files.name_for(own)).unwrap_or_default();
                let kind = LAYER_KINDS.word(layer.kind()).unwrap_or_default();
                let pairs =
                    [format!("name = {}", quoted(layer.name())), format!("{kind} = {}", quoted(&name))];
                layers.insert(position, &pairs)
            }
        };
        document.splice([splice.map_err(refused)?]);
    }

    let manifest = parse(path, &document)?;
    if manifest.layers.len() != edits.layers.len() {
        return Err(refused("the map was not given as it was loaded: it had other layers".into()));
    }
    let [layers, terrains] = ["layer", "terrain"].map(|key| Tables::of(&document, key).map_err(refused));
    let (layers, terrains, mut splices) = (layers?, terrains?, Vec::new());
    let (mut new_files, mut old_files) = (Vec::new(), Vec::new());
    for (position, own) in edits.layers.iter().enumerate() {
        let mut keys = Vec::new();
        if own.is_new || !own.cells.is_empty() {
            let file = files.patch(&manifest.layers, position, own, &mut keys)?;
            if own.is_new { &mut new_files } else { &mut old_files }.push(file);
        }
        for setting in &own.settings {
            keys.push(key_of(setting).map_err(|cause| refused(in_layer(own.layer, cause)))?);
        }
        splices.extend(keys.into_iter().map(|(key, value)| layers.set(position, key, value)));
    }
    for (position, [r, g, b]) in files.new_keys() {
        splices.push(terrains.set(position, "key", hex(Color::rgb(r, g, b))));
    }
    drop((layers, terrains));
    document.splice(splices);

    let manifest =
        (document.text != old_text).then(|| Patched { path: path.into(), bytes: document.into_bytes() });
    Ok(new_files.into_iter().chain(manifest).chain(old_files).collect())
}

fn parse(path: &Path, document: &Document) -> Result<Manifest, LoadError> {
    Source::read(&File::new(path, Ok(document.text.clone().into_bytes().into()))?)?.parse()
}

/// The key of a `[[layer]]` that holds `setting`, and its value in TOML.
fn key_of(setting: &Setting) -> Result<(&'static str, String), String> {
    Ok(match *setting {
        Setting::Name(ref name) => ("name", quoted(name)),
        Setting::Visible(visible) => ("visible", visible.to_string()),
        Setting::Opacity(opacity) => ("opacity", format!("{opacity:?}")),
        Setting::Tint(tint) => ("tint", hex(tint)),
        Setting::Offset(pair) => ("offset", format!("{pair:?}")),
        Setting::Parallax(pair) => ("parallax", format!("{pair:?}")),
        Setting::Blend(blend) => ("blend", quoted(BLENDS.word(blend).unwrap_or_default())),
        Setting::YSorted(sorted) => ("y_sorted", sorted.to_string()),
        Setting::Smooth(smooth) => ("smooth", smooth.to_string()),
        Setting::Autotiled(autotiled) => ("autotile", autotiled.to_string()),
        _ => return Err(unwritable(setting)),
    })
}

fn hex(Color { r, g, b, a }: Color) -> String {
    let alpha = if a == u8::MAX { String::new() } else { format!("{a:02x}") };
    format!("\"#{r:02x}{g:02x}{b:02x}{alpha}\"")
}
