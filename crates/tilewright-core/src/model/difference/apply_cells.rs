//! Writing runs of cells and tints to a layer, a chunk at a time. Nothing is autotiled, since the runs have the tiles
//! that autotiling chose.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use super::art_names::{Found, FoundArt};
use super::{LayerChanges, Run, Unplaced};
use crate::basics::area::Area;
use crate::basics::stamp::Stamp;
use crate::model::art::Art;
use crate::model::cells::{
    CHUNK_CELLS, CHUNK_SHIFT, CHUNK_SIDE, CellPlanes, Chunk, FEW_CELLS, Grid, StackGrid, index_in_chunk,
};
use crate::model::store::Plane;
use crate::model::stream::Generation;
use crate::model::value::Stored;
use crate::{Cell, CellRect, Color, Layer, LayerKind, LayerMut, StackedTile};

/// A run in the map's own terms.
struct Span<'a> {
    indices: Range<usize>,
    /// `None` takes an edit out of a generated layer.
    word: Option<u32>,
    /// Empty for a plain cell.
    stack: &'a [StackedTile],
}

/// The number of cells that were lost and a box around them, by the art that they lack or `None` for those outside.
type Losses<'a> = BTreeMap<Option<&'a str>, (u64, Area)>;

pub(super) fn apply(edits: &LayerChanges, name: &str, art: &FoundArt, layer: &mut LayerMut) -> Vec<Unplaced> {
    let (mut losses, shared) = (Losses::new(), (layer.art, layer.generation));
    let cells = if layer.has_saved_cells() { &edits.cells[..] } else { &[] };
    let refused = (cells.len() < edits.cells.len()).then(|| Unplaced::NotSaved { layer: name.into() });
    for (plane, runs) in [(Plane::Values, cells), (Plane::Tints, &edits.tints)] {
        let kind = if plane == Plane::Tints { LayerKind::Numbers } else { layer.kind() };
        for runs in runs.chunk_by(|a, b| a.block == b.block) {
            let block = Area::block(runs[0].block[0].into(), runs[0].block[1].into(), CHUNK_SHIFT);
            // A layer that is not generated has no edits to take out.
            let runs = runs.iter().filter(|run| run.value.is_some() || layer.content.generated.is_some());
            let mut spans = Vec::new();
            for run in runs {
                let mut lose = |why, indices: Range<usize>| {
                    let (count, area) = losses.entry(why).or_default();
                    (*count, *area) = (*count + indices.len() as u64, area.union(box_around(block, indices)));
                };
                let Span { indices, word, stack } = match resolve(run, kind, art) {
                    Ok(span) => span,
                    Err(lacking) => {
                        lose(Some(lacking), run.indices());
                        continue;
                    }
                };
                split(block, indices, layer.cells, |indices, is_inside| match is_inside {
                    true => spans.push(Span { indices, word, stack }),
                    false => lose(None, indices),
                });
            }
            let write = |layer: &mut Layer| write(layer, shared, plane, block, &spans);
            if layer.content.is_read_by_rules {
                let boxes = spans.iter().map(|span| box_around(block, span.indices.clone()));
                layer.write_and_derive(boxes.fold(Area::default(), Area::union), write);
            } else {
                write(layer.layer);
            }
        }
    }
    let unplaced = |(why, (count, area)): (Option<&str>, (u64, Area))| {
        let (layer, area) = (name.into(), CellRect::from_area(area));
        match why {
            Some(art) => Unplaced::Art { layer, art: art.into(), count, area },
            None => Unplaced::OutOfBounds { layer, count, area },
        }
    };
    refused.into_iter().chain(losses.into_iter().map(unplaced)).collect()
}

fn resolve<'a>(run: &Run, kind: LayerKind, art: &'a FoundArt) -> Found<'a, Span<'a>> {
    let (word, stack) = match (run.value, kind) {
        (Some(value @ 1..), LayerKind::Tiles) => {
            let stack = art.stacks[value as usize - 1].as_deref().map_err(|&lacking| lacking)?;
            let top = stack[stack.len() - 1].tile();
            (Some(top.0.get()), if stack == [top.into()] { &[][..] } else { stack })
        }
        (Some(value @ 1..), LayerKind::Terrain) => (Some(art.terrains[value as usize - 1]?), &[][..]),
        // Every clear colour is stored as 0.
        (Some(value), LayerKind::Colors) => (Some(Color::from_word(value).to_word()), &[][..]),
        (value, _) => (value, &[][..]),
    };
    Ok(Span { indices: run.indices(), word, stack })
}

fn cell_at(block: Area, index: usize) -> (i64, i64) {
    (block.x0 + (index % CHUNK_SIDE) as i64, block.y0 + (index / CHUNK_SIDE) as i64)
}

fn box_around(block: Area, indices: Range<usize>) -> Area {
    let [(x0, y0), (x1, y1)] = [indices.start, indices.end - 1].map(|index| cell_at(block, index));
    if y0 == y1 { Area { x0, y0, x1: x1 + 1, y1: y1 + 1 } } else { Area { y0, y1: y1 + 1, ..block } }
}

/// Cuts a run where it crosses `bounds`, and tells `visit` of each piece and whether it lies inside.
fn split(block: Area, indices: Range<usize>, bounds: Area, mut visit: impl FnMut(Range<usize>, bool)) {
    if bounds.covers(block) || bounds.intersection(block).is_empty() {
        return visit(indices, bounds.covers(block));
    }
    let is_inside = |index: usize| {
        let (x, y) = cell_at(block, index);
        bounds.contains(x, y)
    };
    let mut start = indices.start;
    while start < indices.end {
        let end = (start..indices.end).find(|&it| is_inside(it) != is_inside(start)).unwrap_or(indices.end);
        visit(start..end, is_inside(start));
        start = end;
    }
}

fn write(
    layer: &mut Layer,
    (art, generation): (&Art, Option<&Arc<Generation>>),
    plane: Plane,
    block: Area,
    spans: &[Span],
) {
    if (plane, layer.kind()) == (Plane::Values, LayerKind::Tiles) {
        layer.note_tiles(art, spans.iter().filter_map(|span| span.word));
        spans.iter().for_each(|span| layer.note_stacked(art, span.stack, span.stack.len()));
    }
    let write_to = |planes: &mut CellPlanes| match plane {
        Plane::Tints => write_words(&mut planes.tints, block, spans, |span| span.word.unwrap_or(0)),
        Plane::Values => {
            write_words(&mut planes.words, block, spans, |span| span.word.unwrap_or(0));
            write_stacks(&mut planes.stacks, block, spans);
        }
    };
    let (id, bounds, content) = (layer.id(), layer.cells, &mut layer.content);
    write_to(&mut content.planes);
    let Some(generated) = &mut content.generated else { return };
    write_to(&mut generated.edits);
    let marks = if plane == Plane::Tints { &mut generated.tinted } else { &mut generated.edited };
    write_words(marks, block, spans, |span| span.word.is_some().into());

    // Where an edit was taken out of loaded land, the generator has to say what lay under it.
    let (x, y) = (block.x0 >> CHUNK_SHIFT, block.y0 >> CHUNK_SHIFT);
    if spans.iter().any(|span| span.word.is_none()) && generated.loaded.contains(&(x, y)) {
        let chunk = generation.and_then(|generation| generation.chunk(x, y, bounds).ok());
        if let Some(planes) = chunk.as_ref().and_then(|chunk| chunk.planes(id)) {
            generated.show(&mut content.planes, x, y, Some(planes));
            layer.note_loaded(art, planes, x, y);
        }
    }
}

/// Whether writing the cells one by one is quicker than packing their chunk again.
fn are_few(spans: &[Span]) -> bool {
    spans.iter().map(|span| span.indices.len()).sum::<usize>() <= FEW_CELLS
}

fn cells_of(block: Area, span: &Span) -> impl Iterator<Item = (i64, i64)> + use<> {
    span.indices.clone().map(move |index| cell_at(block, index))
}

fn write_words(grid: &mut Grid, block: Area, spans: &[Span], word_of: impl Fn(&Span) -> u32) {
    let (x, y) = (block.x0 >> CHUNK_SHIFT, block.y0 >> CHUNK_SHIFT);
    match spans {
        [all] if all.indices.len() == CHUNK_CELLS => {
            grid.put_chunk(x, y, Chunk::uniform(word_of(all), Stamp::fresh()))
        }
        _ if are_few(spans) => {
            spans
                .iter()
                .for_each(|span| cells_of(block, span).for_each(|(x, y)| grid.set(x, y, word_of(span))));
        }
        _ => {
            let mut words = grid.chunk(x, y).to_words();
            spans.iter().for_each(|span| words[span.indices.clone()].fill(word_of(span)));
            grid.put_chunk(x, y, Chunk::from_words(&words, Stamp::fresh()));
        }
    }
}

fn write_stacks(stacks: &mut StackGrid, block: Area, spans: &[Span]) {
    if stacks.signature(block) == 0 && spans.iter().all(|span| span.stack.is_empty()) {
        return;
    }
    let mut is_written = [false; CHUNK_CELLS];
    spans.iter().for_each(|span| is_written[span.indices.clone()].fill(true));
    let mut list = stacks.list(block);
    list.retain(|(cell, _)| !is_written[index_in_chunk(cell.x.into(), cell.y.into())]);
    for span in spans {
        for (x, y) in cells_of(block, span) {
            list.extend(span.stack.iter().map(|&tile| (Cell::new(x as i32, y as i32), tile)));
        }
    }
    stacks.replace(block, &list);
}
