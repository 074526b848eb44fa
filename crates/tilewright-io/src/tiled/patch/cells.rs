//! A tile layer's edits into the blocks that hold its cells, and into new chunks where an infinite map has none.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use tilewright_core::area::Area;

use super::outline::{Node, Scalar, Syntax};
use crate::patch::{CellEdits, Document, Splice};
use crate::tiled::markup::truth;

/// The side of Tiled's chunks, unless a map says otherwise.
const CHUNK_SIDE: i64 = 16;

pub(super) fn is_infinite(map: &Node) -> bool {
    map.get("infinite").and_then(truth).or(map.int("infinite").map(|number| number != 0)).unwrap_or(false)
}

pub(super) fn patch<S: Syntax>(
    document: &Document,
    map: &Node,
    layer: &Node,
    gids: &CellEdits<u32>,
) -> Result<Vec<Splice>, String> {
    let data = S::data(layer).ok_or("it has no <data> to hold its cells")?;
    let [left, top] = layer.ints(["x", "y"]);
    let [width, height] = ["width", "height"].map(|name| layer.int(name).or(map.int(name)).unwrap_or(0));
    let [x, y] = if S::RECORDS_BOUNDS { layer.ints(["startx", "starty"]) } else { [0; 2] };
    let (own, has_cells) = (Area::new(left + x, top + y, width, height), S::has_cells(document, data));

    let chunks = chunks(data).map(|(_, chunk, area)| (chunk, area.moved(left, top)));
    let chunks = chunks.filter(|(chunk, _)| S::has_cells(document, chunk));
    let blocks: Vec<(&Node, Area)> = has_cells.then_some((data, own)).into_iter().chain(chunks).collect();
    let mut splices = Vec::new();
    for (node, area) in &blocks {
        let mut edits = gids.within(*area).map(|(index, &gid)| (index, gid)).peekable();
        if let Some(content) = node.content.clone().filter(|_| edits.peek().is_some()) {
            splices.push(S::patch_cells(document, content, S::format(data), *area, edits)?);
        }
    }

    if !has_cells && (is_infinite(map) || !blocks.is_empty()) {
        let held: Vec<Area> = blocks.iter().map(|&(_, area)| area).collect();
        splices.extend(add_chunks::<S>(document, layer, data, &held, gids)?);
        return Ok(splices);
    }
    let mut ends = gids.runs().iter().flat_map(|run| [(run.x.start, run.y), (run.x.end - 1, run.y)]);
    if let Some((x, y)) = ends.find(|&(x, y)| !own.contains(x, y)) {
        return Err(format!("cell {x},{y} lies outside the layer, which Tiled can resize"));
    }
    if !has_cells {
        splices.push(S::fill(document, data, own.width(), &filled(own, gids)));
    }
    Ok(splices)
}

/// Each with its position in `data`, and its rectangle in its layer.
fn chunks(data: &Node) -> impl Iterator<Item = (usize, &Node, Area)> {
    data.children.iter().enumerate().filter(|(_, child)| child.name == "chunk").map(|(position, chunk)| {
        let ([x, y], [width, height]) = (chunk.ints(["x", "y"]), chunk.ints(["width", "height"]));
        (position, chunk, Area::new(x, y, width, height))
    })
}

fn filled(area: Area, edits: &CellEdits<u32>) -> Vec<u32> {
    let mut gids = vec![0; area.count() as usize];
    edits.within(area).for_each(|(index, &gid)| gids[index] = gid);
    gids
}

/// Chunks for the edits that lie outside what the layer `held`.
fn add_chunks<S: Syntax>(
    document: &Document,
    layer: &Node,
    data: &Node,
    held: &[Area],
    gids: &CellEdits<u32>,
) -> Result<Vec<Splice>, String> {
    let ([left, top], exact) = (layer.ints(["x", "y"]), HashSet::<&Area>::from_iter(held));
    let [width, height] =
        held.first().map_or([CHUNK_SIDE; 2], |first| [first.x1 - first.x0, first.y1 - first.y0]);
    let squares = gids.runs().iter().flat_map(|run| {
        let columns = (run.x.start - left).div_euclid(width)..=(run.x.end - 1 - left).div_euclid(width);
        columns.map(|column| ((run.y - top).div_euclid(height), column))
    });
    let old: Vec<(usize, Area)> = chunks(data).map(|(position, _, area)| (position, area)).collect();
    let mut bounds = old.iter().fold(Area::default(), |bounds, &(_, area)| bounds.union(area));
    let mut new = BTreeMap::<usize, Vec<String>>::new();
    for (row, column) in BTreeSet::from_iter(squares) {
        let own = Area::new(column * width, row * height, width, height);
        let area = own.moved(left, top);
        if exact.contains(&area) {
            continue;
        }
        let overlapping: Vec<&Area> = held.iter().filter(|it| !it.intersection(area).is_empty()).collect();
        let cells = filled(area, gids);
        let is_held = |x, y| overlapping.iter().any(|it| it.contains(x, y));
        if area.points().zip(&cells).all(|((x, y), &gid)| gid == 0 || is_held(x, y)) {
            continue;
        }
        // Tiled lists chunks in reading order. One that is off the grid must come later, to keep its cells.
        let follows = |it: Area| (it.y0, it.x0) > (own.y0, own.x0) || !it.intersection(own).is_empty();
        let position = old.iter().find(|&&(_, it)| follows(it)).map_or(data.children.len(), |&(at, _)| at);
        new.entry(position).or_default().push(S::chunk(own, S::format(data), &cells));
        bounds = bounds.union(own);
    }

    let mut splices = Vec::from_iter(new.iter().map(|(&at, chunks)| S::insert(document, data, at, chunks)));
    if S::RECORDS_BOUNDS && layer.attribute("chunks").is_none() && new.is_empty() {
        splices.push(S::insert(document, data, 0, &[]));
    }
    if S::RECORDS_BOUNDS && !new.is_empty() {
        let Area { x0, y0, x1, y1 } = bounds;
        for (name, number) in [("startx", x0), ("starty", y0), ("width", x1 - x0), ("height", y1 - y0)] {
            splices.push(S::set(document, layer, name, &Scalar::number(number))?);
        }
    }
    Ok(splices)
}
