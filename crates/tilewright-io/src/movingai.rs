//! The `.map` and `.scen` files of the Moving AI path-finding benchmarks.

use std::path::Path;

use tilewright_core::{
    Cell, CellRect, Color, Image, LayerKind, Layout, Map, Metadata, Property, Terrain, TerrainOptions,
};

use crate::error::{Place, excerpt};
use crate::files::File;
use crate::{Disk, Files, LoadError, limits};

/// Both kinds of file are read whole.
const MOST_BYTES: u64 = 256 * limits::MIB;
const CELL_SIZE: u32 = 8;
/// Rows are turned into cells this many at a time.
const BAND_ROWS: usize = 64;

/// Each terrain's name, characters and colour.
const TERRAINS: [(&str, &str, Color); 5] = [
    ("ground", ".G", Color::rgb(232, 226, 208)),
    ("swamp", "S", Color::rgb(164, 176, 132)),
    ("water", "W", Color::rgb(72, 128, 192)),
    ("trees", "T", Color::rgb(52, 108, 68)),
    ("wall", "@O", Color::rgb(44, 46, 56)),
];

/// The terrains of a `.map` that cannot be walked on.
pub const BLOCKED_TERRAINS: [&str; 3] = ["water", "trees", "wall"];

/// One line of a `.scen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scenario {
    /// Where the path starts.
    pub from: Cell,
    /// Where it ends.
    pub to: Cell,
    /// The length of the shortest, as the file gives it.
    pub length: f64,
}

/// The lines that are not blank, trimmed, with their numbers.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..)
        .zip(text.lines().flat_map(|line| line.split('\r')).map(str::trim))
        .filter(|(_, line)| !line.is_empty())
}

pub(crate) fn load(file: &File) -> Result<Map, LoadError> {
    let (path, text) = (&*file.path, file.text(MOST_BYTES)?);
    let mut lines = lines(&text);
    let [width, height] = read_header(path, &mut lines)?;
    let refused = |error| LoadError::new(path, error);
    let mut map = Map::bounded([CELL_SIZE; 2], CellRect::new(0, 0, width, height)).map_err(refused)?;
    let mut legend: [Option<Terrain>; 128] = [None; 128];
    for (name, characters, color) in TERRAINS {
        let texture = Image::from_fn(CELL_SIZE, CELL_SIZE, |_, _| color);
        let terrain = map.add_terrain(name, &texture, &TerrainOptions::default().layout(Layout::Plain));
        let terrain = Some(terrain.map_err(refused)?);
        characters.bytes().for_each(|character| legend[usize::from(character)] = terrain);
    }
    let blocked = Property::List(BLOCKED_TERRAINS.map(|name| Property::Text(name.into())).into());
    map.set_metadata(
        Metadata::default().with_properties([("blocked_terrains", blocked)].into_iter().collect()),
    );
    let layer = map.add_layer("map", LayerKind::Terrain);

    let mut band = Vec::new();
    for y in 0..height {
        let too_few = || LoadError::new(path, format!("the height is {height}, but the rows end after {y}"));
        let (line, row) = lines.next().ok_or_else(too_few)?;
        let count = row.chars().count();
        if count != width as usize {
            let cause = format!("the width is {width}, but this row has {count} characters");
            return Err(LoadError::new(path, cause).at(Place::Line(line)));
        }
        for (x, character) in row.chars().enumerate() {
            let terrain = legend.get(character as usize).copied().flatten().ok_or_else(|| {
                let error = LoadError::new(path, format!("{character:?} is not a kind of cell"));
                error.at(Place::CellOnLine { line, x, y }).hint("the kinds are . G S W T @ and O")
            })?;
            band.push(Some(terrain));
        }
        let rows = band.len() / width as usize;
        if rows == BAND_ROWS || y + 1 == height {
            let rect = CellRect::new(0, (y + 1 - rows as u32) as i32, width, rows as u32);
            map.layer_mut(layer).write(rect, &band).map_err(refused)?;
            band.clear();
        }
    }
    match lines.next() {
        Some((line, _)) => {
            Err(LoadError::new(path, format!("the height is {height}, but the rows go on"))
                .at(Place::Line(line)))
        }
        None => Ok(map),
    }
}

/// Reads up to the line `map`, and gives the width and height.
fn read_header<'a>(
    path: &Path,
    lines: &mut impl Iterator<Item = (usize, &'a str)>,
) -> Result<[u32; 2], LoadError> {
    const HINT: &str = "a Moving AI map begins with the lines `type octile`, `height N`, `width N` and `map`";
    let mut size = [None; 2];
    for (line, text) in lines {
        let refuse = |cause: String| LoadError::new(path, cause).at(Place::Line(line));
        match text.to_ascii_lowercase().split_whitespace().collect::<Vec<_>>()[..] {
            ["type", "octile"] => {}
            [key @ ("width" | "height"), number] => {
                let side = number.parse().ok().filter(|side| (1..=limits::MAP_SIDE).contains(side));
                let cause =
                    || format!("the {key} is from 1 to {}, not {}", limits::MAP_SIDE, excerpt(number));
                size[usize::from(key == "height")] = Some(side.ok_or_else(|| refuse(cause()))?);
            }
            ["map"] => match size {
                [Some(width), Some(height)] => return Ok([width, height]),
                _ => return Err(refuse("the width or the height is missing".into()).hint(HINT)),
            },
            _ => return Err(refuse(format!("\"{}\" is not a line of the header", excerpt(text))).hint(HINT)),
        }
    }
    Err(LoadError::new(path, "the file ends before its cells begin").hint(HINT))
}

/// Reads a `.scen` file. The name and size of the map in it are not used, since published files get both wrong.
///
/// # Errors
/// If the file cannot be read or is not valid.
pub fn scenarios(path: &Path) -> Result<Vec<Scenario>, LoadError> {
    const HINT: &str = "after `version 1`, each line has a bucket, a map, its width and height, the start's x \
                        and y, the goal's x and y, and a length";
    let text = File::new(path, pollster::block_on(Disk.read(path)))?.text(MOST_BYTES)?;
    let mut lines = lines(&text).peekable();
    if lines.peek().is_none() {
        return Err(LoadError::new(path, "the file is empty").hint(HINT));
    }
    lines.next_if(|(_, line)| line.to_ascii_lowercase().starts_with("version"));
    let read = |(line, text)| {
        let cause = || format!("\"{}\" is not a scenario", excerpt(text));
        scenario(text).ok_or_else(|| LoadError::new(path, cause()).at(Place::Line(line)).hint(HINT))
    };
    lines.map(read).collect()
}

fn scenario(line: &str) -> Option<Scenario> {
    // Counted from the end, because the map's name may have spaces.
    let [_, _, .., width, height, from_x, from_y, to_x, to_y, length] =
        line.split_whitespace().collect::<Vec<_>>()[..]
    else {
        return None;
    };
    let cell = |x: &str, y: &str| Some(Cell::new(x.parse().ok()?, y.parse().ok()?));
    cell(width, height)?;
    Some(Scenario { from: cell(from_x, from_y)?, to: cell(to_x, to_y)?, length: length.parse().ok()? })
}
