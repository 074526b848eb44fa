//! Lists the cells and polygons that block in an area.

use glam::DVec2;
use rustc_hash::FxHashMap;

use super::polygons::{Polygons, polygons};
use super::{Barrier, BarrierMap, PlacedGrid, is_in_range, snapped};
use crate::basics::area::Area;
use crate::model::cells::{CHUNK_SHIFT, by_cell};
use crate::model::classifier::{Classifier, NO_RULE, WordRules};
use crate::model::raw;
use crate::model::value::TILE_NUMBER;
use crate::{Cell, Id, Layer, LayerId, LayerKind, Object, StackedTile, Tile};

/// Something that blocks. Where it is a [bridge](Barrier::BRIDGE), it first clears what came before it.
pub enum Part<'a> {
    /// Whole cells.
    Cells(CellPart<'a>),
    /// One polygon.
    Shape(ShapePart<'a>),
}

/// The barriers of a rectangle of cells.
pub struct CellPart<'a> {
    /// Their layer, unless they block for being empty or not loaded.
    pub layer: Option<&'a Layer>,
    /// Where they lie.
    pub grid: PlacedGrid,
    /// Which cells they are.
    pub area: Area,
    /// One for each cell, in reading order.
    pub barriers: &'a [Barrier],
    /// Whether they are terrain whose [drawn edge](BarrierMap::junctions) counts.
    pub has_drawn_edges: bool,
}

/// A polygon, which may be degenerate, cross itself and run either way round.
pub struct ShapePart<'a> {
    /// The map position from which its corners are measured.
    pub anchor: DVec2,
    /// Its corners, which are all in range.
    pub corners: &'a [DVec2],
    /// What it stops.
    pub barrier: Barrier,
    /// The layer of its owner.
    pub layer: LayerId,
    /// What it belongs to.
    pub owner: Owner<'a>,
}

/// What a polygon belongs to.
#[derive(Clone, Copy)]
pub enum Owner<'a> {
    /// The cell of its tile.
    Cell(Cell),
    /// An object.
    Object(&'a Id),
}

impl BarrierMap {
    /// From the bottom up, visits at least what blocks in the map pixels of `pixels`.
    pub fn parts(&self, pixels: Area, visit: &mut dyn FnMut(Part)) {
        self.empty_parts(pixels, visit);
        for (layer, grid) in self.layers() {
            if layer.kind() == LayerKind::Objects {
                self.object_parts(layer, grid, pixels, visit);
            } else {
                self.cell_parts(layer, grid, pixels, visit);
                self.tile_shape_parts(layer, grid, pixels, visit);
            }
        }
        self.unloaded_parts(pixels, visit);
    }

    fn cell_parts(&self, layer: &Layer, grid: PlacedGrid, pixels: Area, visit: &mut dyn FnMut(Part)) {
        let Some(rules) = self.barriers.0.classifier.rules_for(layer) else { return };
        let (area, planes) = (grid.cells_under(pixels).intersection(layer.cells), &layer.content.planes);
        if area.is_empty() {
            return;
        }
        let has_shapes = self.shape_reach(layer).is_some();
        let of_word = |word: u32| match barrier_of(&rules, word) {
            None => Barrier::NONE,
            // A bridge with shapes, such as railings, still spans its whole cell.
            Some(barrier) if has_shapes && !self.map.art.collision(word & TILE_NUMBER).is_empty() => {
                if barrier.contains(Barrier::BRIDGE) {
                    Barrier::BRIDGE
                } else {
                    Barrier::NONE
                }
            }
            Some(barrier) => barrier,
        };
        let words = planes.words.to_words(area);
        let mut barriers = Vec::with_capacity(words.len());
        for run in words.chunk_by(|a, b| a == b) {
            barriers.resize(barriers.len() + run.len(), of_word(run[0]));
        }
        for stack in by_cell(&planes.stacks.list(area)) {
            let each = stack.iter().map(|(_, stacked)| of_word(stacked.tile().0.get()));
            barriers[area.index(stack[0].0.x.into(), stack[0].0.y.into())] =
                each.fold(Barrier::NONE, |under, barrier| barrier.over(under));
        }
        let has_drawn_edges =
            self.barriers.0.drawn_edges && layer.kind() == LayerKind::Terrain && grid.is_sheared();
        visit(Part::Cells(CellPart { layer: Some(layer), grid, area, barriers: &barriers, has_drawn_edges }));
    }

    fn tile_shape_parts(&self, layer: &Layer, grid: PlacedGrid, pixels: Area, visit: &mut dyn FnMut(Part)) {
        let Some(reach) = self.shape_reach(layer) else { return };
        let (art, planes, rules) = (&self.map.art, &layer.content.planes, &self.barriers.0);
        let rules = rules.classifier.rules_for(layer);
        let rule_of = |word| rules.as_ref().and_then(|rules| barrier_of(rules, word));
        let mut known = FxHashMap::<u32, Polygons>::default();
        let mut place = |cell: Cell, word: u32, offset: [f32; 2]| {
            let polygons = known.entry(word).or_insert_with(|| {
                let shapes = art.cell_shapes(word, layer.geometry.size);
                let rule = rule_of(word).map(Barrier::without_bridge);
                shapes.flat_map(|(shape, corners)| self.tile_polygons(shape, corners, rule)).collect()
            });
            let foot = layer.geometry.foot(cell.x.into(), cell.y.into()) + grid.shift;
            let anchor = foot + snapped(DVec2::from(offset.map(f64::from)));
            for &(ref corners, barrier) in &*polygons {
                let (layer, owner) = (layer.id(), Owner::Cell(cell));
                visit(Part::Shape(ShapePart { anchor, corners, barrier, layer, owner }));
            }
        };

        let feet = grid.to_layer(pixels).spread(reach.opposite());
        let cells = layer.geometry.cells_under(feet);
        for (x, y) in planes.words.chunks_in(cells) {
            let part = Area::block(x, y, CHUNK_SHIFT).intersection(cells);
            let mut bottoms = vec![0; part.count() as usize];
            planes.stacks.overlay_depth(0, part, &mut bottoms);
            for (((x, y), word), bottom) in part.points().zip(planes.words.to_words(part)).zip(bottoms) {
                if word != 0 && bottom == 0 {
                    place(Cell::new(x as i32, y as i32), word, [0.0; 2]);
                }
            }
        }
        let is_bridge = |(_, stacked): &(Cell, StackedTile)| {
            rule_of(stacked.tile().0.get()).is_some_and(|rule| rule.contains(Barrier::BRIDGE))
        };
        let stacks =
            planes.stacks.list(layer.geometry.cells_under(feet.spread(layer.hints.offsets.opposite())));
        for stack in by_cell(&stacks) {
            for (cell, stacked) in &stack[stack.iter().rposition(is_bridge).unwrap_or(0)..] {
                place(*cell, stacked.tile().0.get(), stacked.offset());
            }
        }
    }

    fn object_parts(&self, layer: &Layer, grid: PlacedGrid, pixels: Area, visit: &mut dyn FnMut(Part)) {
        for object in layer.content.objects.near(grid.to_layer(pixels).grown(1, 1)) {
            let anchor = snapped(object.position.vector()) + grid.shift;
            for &(ref corners, barrier) in &self.object_polygons(layer, object) {
                let (layer, owner) = (layer.id(), Owner::Object(object.id()));
                visit(Part::Shape(ShapePart { anchor, corners, barrier, layer, owner }));
            }
        }
    }

    /// The polygons with which an object blocks, measured from its position.
    pub(super) fn object_polygons(&self, layer: &Layer, object: &Object) -> Polygons {
        if !is_in_range(object.position.vector()) {
            return Vec::new();
        }
        let rules = &self.barriers.0;
        let by_class = || rules.classifier.object_class(layer.id(), object.tile()).map(Barrier::of_class);
        let rule = rules.objects.iter().rev().find_map(|rule| rule(object)).or_else(by_class);
        if rules.shapes.is_some() && !self.map.art.collision(object.tile().map_or(0, Tile::number)).is_empty()
        {
            let shapes = self.map.art.object_shapes(object);
            return shapes.flat_map(|(shape, corners)| self.tile_polygons(shape, corners, rule)).collect();
        }
        rule.map_or(Vec::new(), |barrier| polygons(object, object.local_outline(), barrier))
    }

    fn tile_polygons(&self, shape: &Object, corners: Vec<DVec2>, rule: Option<Barrier>) -> Polygons {
        let own = || self.barriers.0.shapes.as_ref().map(|rule| rule(shape));
        polygons(shape, corners, rule.or_else(own).unwrap_or_default())
    }

    fn empty_parts(&self, pixels: Area, visit: &mut dyn FnMut(Part)) {
        let (empty, map) = (self.barriers.0.empty, &self.map);
        let Some((grid, area)) = self.cells_under(pixels).filter(|_| empty != Barrier::NONE) else { return };
        let (mut classes, mut emptiness) = (vec![0; area.count() as usize], Classifier::new(0));
        emptiness.empty = Some(1);
        emptiness.classify(map, area, &mut classes, &mut vec![0; area.count() as usize]);
        raw::unloaded(map, area).flat_map(Area::points).for_each(|(x, y)| classes[area.index(x, y)] = 0);
        let barriers =
            Vec::from_iter(classes.into_iter().map(|it| if it == 0 { Barrier::NONE } else { empty }));
        visit(Part::Cells(CellPart { layer: None, grid, area, barriers: &barriers, has_drawn_edges: false }));
    }

    fn unloaded_parts(&self, pixels: Area, visit: &mut dyn FnMut(Part)) {
        let Some((grid, area)) = self.cells_under(pixels).filter(|_| self.map.loaded().is_some()) else {
            return;
        };
        let mut barriers = vec![Barrier::NONE; area.count() as usize];
        for (x, y) in raw::unloaded(&self.map, area).flat_map(Area::points) {
            barriers[area.index(x, y)] = self.barriers.0.not_loaded;
        }
        visit(Part::Cells(CellPart { layer: None, grid, area, barriers: &barriers, has_drawn_edges: false }));
    }

    /// The map's own cells there, if it has any.
    fn cells_under(&self, pixels: Area) -> Option<(PlacedGrid, Area)> {
        let grid = self.grid()?;
        let area = grid.cells_under(pixels).intersection(self.map.area());
        (!area.is_empty()).then_some((grid, area))
    }
}

/// The barrier of a stored word, if a rule gives one.
#[inline]
pub(super) fn barrier_of(rules: &WordRules, word: u32) -> Option<Barrier> {
    Some(rules.class(word)).filter(|&class| class != NO_RULE).map(Barrier::of_class)
}
