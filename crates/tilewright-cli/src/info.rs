//! The `info` command.

use std::fmt::Write as _;
use std::io::{ErrorKind, Write as _};

use anyhow::Result;
use indicatif::DecimalBytes;
use serde_json::json;
use tilewright::{CellRect, Layer, Map, Tileset};

use crate::canvas::{self, Region};

pub fn run(map: &Map, json: bool) -> Result<()> {
    let text = if json { format!("{:#}\n", as_json(map)) } else { as_text(map)? };
    match std::io::stdout().write_all(text.as_bytes()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn cell_bytes(map: &Map) -> usize {
    map.layers().iter().map(Layer::cell_bytes).sum()
}

fn as_json(map: &Map) -> serde_json::Value {
    let Region { x, y, width, height } = canvas::of(map);
    let layer = |layer: &Layer| {
        json!({
            "name": layer.name(),
            "kind": layer.kind().to_string(),
            "visible": layer.visible(),
            "cell_bytes": layer.cell_bytes(),
        })
    };
    let tileset =
        |set: &Tileset| json!({ "name": set.name(), "tiles": set.tile_count(), "columns": set.columns() });
    json!({
        "width": map.bounds().map(CellRect::width),
        "height": map.bounds().map(CellRect::height),
        "tile_size": map.cell_size(),
        "canvas": { "x": x, "y": y, "width": width, "height": height },
        "layers": map.layers().iter().map(layer).collect::<Vec<_>>(),
        "tilesets": map.tilesets().iter().map(tileset).collect::<Vec<_>>(),
        "terrains": map.terrains().map(|(_, name)| json!({ "name": name })).collect::<Vec<_>>(),
        "cell_bytes": cell_bytes(map),
    })
}

fn as_text(map: &Map) -> Result<String> {
    let mut text = String::new();
    let (Region { x, y, width, height }, [cell_width, cell_height]) = (canvas::of(map), map.cell_size());
    let size =
        map.bounds().map_or("endless".into(), |bounds| format!("{}x{}", bounds.width(), bounds.height()));
    writeln!(text, "Cells     {size}, each {cell_width}x{cell_height} pixels")?;
    writeln!(text, "Canvas    {width}x{height} pixels at {x},{y}")?;
    writeln!(text, "Memory    {} of cells", DecimalBytes(cell_bytes(map) as u64))?;
    for layer in map.layers() {
        let hidden = if layer.visible() { "" } else { ", hidden" };
        let bytes = DecimalBytes(layer.cell_bytes() as u64);
        writeln!(text, "Layer     {}: {}, {bytes}{hidden}", layer.name(), layer.kind())?;
    }
    for set in map.tilesets() {
        let columns = set.columns().map(|columns| format!(" in {columns} columns")).unwrap_or_default();
        writeln!(text, "Tileset   {}: {} tiles{columns}", set.name(), set.tile_count())?;
    }
    if map.terrains().len() > 0 {
        writeln!(text, "Terrains  {}", map.terrains().map(|(_, name)| name).collect::<Vec<_>>().join(", "))?;
    }
    Ok(text)
}
