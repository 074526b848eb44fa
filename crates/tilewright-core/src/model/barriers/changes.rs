//! Where barriers lie, and where they differ between two snapshots. All areas here are map pixels.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{Barrier, BarrierMap, PlacedGrid};
use crate::basics::area::Area;
use crate::model::cells::CHUNK_SHIFT;
use crate::model::raw;
use crate::{Layer, LayerKind};

/// Past this many changed chunks in a layer, it is quicker to take them whole than to compare their cells.
const FEW_CHUNKS: usize = 64;

impl BarrierMap {
    /// Boxes around all that blocks otherwise in `earlier`, unless that differs in more than its cells and objects.
    pub fn changes_since(&self, earlier: &Self) -> Option<Vec<Area>> {
        let whole = |it: &Self| {
            let map = &it.map;
            (
                it.barriers.0.stamp,
                map.art.stamp,
                map.common.origin,
                map.bounds(),
                map.clip,
                map.loaded().is_some(),
            )
        };
        let key = |(layer, grid): (&Layer, PlacedGrid)| (layer.identity, grid.shift, layer.cells);
        let identity = |layer: &Layer| layer.identity;
        if whole(self) != whole(earlier)
            || !self.layers().map(key).eq(earlier.layers().map(key))
            || !self.filling_layers().map(identity).eq(earlier.filling_layers().map(identity))
        {
            return None;
        }
        let mut changes = Vec::new();
        for ((now, grid), (then, _)) in self.layers().zip(earlier.layers()) {
            for cells in changed_cells(now, then) {
                changes.push(self.reach_of(now, grid, cells).union(earlier.reach_of(then, grid, cells)));
            }
            let objects = now.content.objects.differences(&then.content.objects).into_iter();
            let blocking = objects.filter(|(_, _, object)| !self.object_polygons(now, object).is_empty());
            changes.extend(blocking.map(|&(_, pixels, _)| grid.to_map(pixels).grown(1, 1)));
        }
        let Some(grid) = self.grid() else { return Some(changes) };
        for (now, then) in self.filling_layers().zip(earlier.filling_layers()) {
            let own = PlacedGrid { geometry: now.geometry, ..grid };
            let under =
                changed_cells(now, then).into_iter().map(|cells| grid.cells_under(own.pixels_of(cells)));
            changes.extend(under.map(|cells| grid.pixels_of(cells)));
        }
        if let Some((now, then)) = self.map.loaded().zip(earlier.map.loaded())
            && !Arc::ptr_eq(now, then)
        {
            let chunks = now.symmetric_difference(then);
            changes.extend(chunks.map(|&(x, y)| grid.pixels_of(Area::block(x, y, CHUNK_SHIFT))));
        }
        Some(changes)
    }

    /// Hashes all that the [barriers of the cells](Self::cells) in `area` depend on.
    pub fn hash_cells(&self, area: Area, hasher: &mut impl Hasher) {
        let Some(own) = self.grid() else { return };
        let pixels = own.pixels_of(area);
        (self.barriers.0.stamp, self.map.art.stamp, pixels).hash(hasher);
        for (layer, grid) in self.layers() {
            let (near, planes) = (grid.to_layer(pixels).grown(1, 1), &layer.content.planes);
            let reach = self.shape_reach(layer).unwrap_or_default().spread(layer.hints.offsets);
            let cells = grid.geometry.cells_under(near.union(near.spread(reach.opposite())));
            (layer.identity, (grid.shift - own.shift).to_array().map(f64::to_bits)).hash(hasher);
            (planes.words.signature(cells), planes.stacks.signature(cells)).hash(hasher);
            layer.content.objects.whole_signature(near).hash(hasher);
        }
        for layer in self.filling_layers() {
            let cells = PlacedGrid { geometry: layer.geometry, ..own }.cells_under(pixels);
            layer.content.planes.words.signature(cells).hash(hasher);
        }
        raw::unloaded(&self.map, area).for_each(|part| part.hash(hasher));
    }

    /// The layers that decide which cells are empty, if those block.
    fn filling_layers(&self) -> impl Iterator<Item = &Layer> {
        let layers = if self.barriers.0.empty == Barrier::NONE { &[] } else { self.map.layers() };
        layers.iter().filter(|layer| matches!(layer.kind(), LayerKind::Tiles | LayerKind::Terrain))
    }

    /// A box around the barriers that depend on some cells of a layer.
    fn reach_of(&self, layer: &Layer, grid: PlacedGrid, cells: Area) -> Area {
        let margin = i64::from(self.barriers.0.drawn_edges && layer.kind() == LayerKind::Terrain);
        let shapes = self.shape_reach(layer).map_or(Area::default(), |reach| {
            grid.to_map(layer.geometry.feet(cells).spread(reach).spread(layer.hints.offsets))
        });
        grid.pixels_of(cells.grown(margin, margin)).union(shapes)
    }
}

/// Boxes around the cells whose values or stacks differ.
fn changed_cells(now: &Layer, then: &Layer) -> Vec<Area> {
    let (now, then) = (&now.content.planes, &then.content.planes);
    if now.stamps() == then.stamps() {
        return Vec::new();
    }
    let chunks = [now.words.changed_chunks(&then.words), now.stacks.changed_chunks(&then.stacks)].concat();
    if chunks.len() > FEW_CHUNKS {
        return chunks.into_iter().map(|(x, y)| Area::block(x, y, CHUNK_SHIFT)).collect();
    }
    [now.words.changes(&then.words), now.stacks.changes(&then.stacks)].concat()
}
