//! The real maps, from the corpus in `../shared` or wherever `TILEWRIGHT_SHARED` points.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::{Value, json};

use crate::protocol::MapFile;
use crate::report::MissingInput;

/// The level is repeated this often each way, which is the least that fills the screen all through a pan.
const REPEATS: u64 = 6;

pub fn find() -> Result<PathBuf> {
    let shared = std::env::var_os("TILEWRIGHT_SHARED").unwrap_or("../shared".into());
    let corpus = Path::new(&shared).join("corpus");
    corpus.canonicalize().with_context(|| MissingInput(format!("the corpus in {}", corpus.display())))
}

/// Copies The Mana World's `009-1` into `folder`. Its tilesets gain `tilecount`, without which the peer refuses them.
pub fn tiled(corpus: &Path, folder: &Path) -> Result<MapFile> {
    let (game, path) = (corpus.join("tiled/themanaworld"), "maps/009-1.tmx");
    let map = fs::read_to_string(game.join(path))?;
    write(&folder.join(path), &map)?;
    for tileset in attributes(&map, "source").map(|source| source.trim_start_matches("../")) {
        let text = fs::read_to_string(game.join(tileset))?;
        let first = |name| attributes(&text, name).next().with_context(|| format!("{tileset} lacks {name}"));
        let number = |name| anyhow::Ok(first(name)?.parse::<u32>()?);
        let count = number("width")? / number("tilewidth")? * (number("height")? / number("tileheight")?);
        write(
            &folder.join(tileset),
            text.replacen("<tileset ", &format!("<tileset tilecount=\"{count}\" "), 1),
        )?;
        let art = first("source")?.trim_start_matches("../");
        write(&folder.join(art), fs::read(game.join(art))?)?;
    }
    Ok(MapFile { folder: folder.into(), path: path.into(), pixels: [3744, 2400] })
}

/// The value of each attribute with this name.
fn attributes<'a>(xml: &'a str, name: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let values: Vec<_> = xml.split(&format!(" {name}=\"")).skip(1).collect();
    values.into_iter().filter_map(|rest| rest.split('"').next())
}

fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    fs::create_dir_all(path.parent().context("a file needs a folder")?)?;
    Ok(fs::write(path, contents)?)
}

/// Writes a project into `folder`, whose one level is the first of `Typical_TopDown_example`, repeated.
pub fn ldtk(corpus: &Path, folder: &Path) -> Result<MapFile> {
    let (samples, name) = (corpus.join("ldtk/ldtk/app/extraFiles/samples"), "Typical_TopDown_example.ldtk");
    let mut project: Value = serde_json::from_slice(&fs::read(samples.join(name))?)?;
    let mut level = project["levels"][0].take();
    let pixels = repeat_level(&mut level).with_context(|| format!("{name} lacks a field"))?;
    project["levels"] = json!([level]);
    fs::write(folder.join(name), project.to_string())?;
    let art = "atlas/TopDown_by_deepnight.png";
    write(&folder.join(art), fs::read(samples.join(art))?)?;
    Ok(MapFile { folder: folder.into(), path: name.into(), pixels })
}

/// Gives the new size in pixels. Entities are left out, as neither side draws them.
fn repeat_level(level: &mut Value) -> Option<[u32; 2]> {
    let [width, height] = [level["pxWid"].as_u64()?, level["pxHei"].as_u64()?];
    (level["pxWid"], level["pxHei"]) = (json!(width * REPEATS), json!(height * REPEATS));
    level["__neighbours"] = json!([]);
    for layer in level["layerInstances"].as_array_mut()? {
        let [columns, rows] = [layer["__cWid"].as_u64()?, layer["__cHei"].as_u64()?];
        (layer["__cWid"], layer["__cHei"]) = (json!(columns * REPEATS), json!(rows * REPEATS));
        layer["entityInstances"] = json!([]);
        let source = layer["intGridCsv"].as_array()?.chunks(columns as usize);
        let wide: Vec<Value> = source.flat_map(repeated).collect();
        layer["intGridCsv"] = repeated(&wide).collect();
        for key in ["autoLayerTiles", "gridTiles"] {
            let mut tiles = Vec::new();
            for copy in 0..REPEATS * REPEATS {
                for mut tile in layer[key].as_array()?.iter().cloned() {
                    let [x, y] = [tile["px"][0].as_u64()?, tile["px"][1].as_u64()?];
                    tile["px"] = json!([x + copy % REPEATS * width, y + copy / REPEATS * height]);
                    tiles.push(tile);
                }
            }
            layer[key] = tiles.into();
        }
    }
    Some([width, height].map(|side| (side * REPEATS) as u32))
}

fn repeated(values: &[Value]) -> impl Iterator<Item = Value> {
    (0..REPEATS).flat_map(move |_| values.iter().cloned())
}
