//! Reading a map's layers into costs.

use tilewright_core::area::Area;
use tilewright_core::{Layer, LayerKind, Map, survey};

use crate::BLOCKED;
use crate::costs::{NO_RULE, Rules};

/// Applies the rules in the order that [`Costs`](crate::Costs) describes. `words` is room to work in.
pub fn price(map: &Map, rules: &Rules, area: Area, costs: &mut [u32], words: &mut [u32]) {
    let of_kinds =
        |kinds: &'static [LayerKind]| map.layers().iter().filter(|layer| kinds.contains(&layer.kind()));
    let drawn = of_kinds(&[LayerKind::Terrain, LayerKind::Tiles]);
    costs.fill(NO_RULE);
    for layer in drawn.clone().chain(of_kinds(&[LayerKind::Numbers])) {
        let Some(pricing) = rules.of(layer) else { continue };
        read(map, layer, area, words, |word| match pricing.cost(word) {
            NO_RULE => 0,
            BLOCKED => u32::MAX,
            cost => cost,
        });
        let may_open = layer.kind() != LayerKind::Numbers;
        for (cost, &word) in costs.iter_mut().zip(&*words) {
            let ruled = pricing.cost(word);
            *cost = if ruled != NO_RULE && (may_open || *cost != BLOCKED) { ruled } else { *cost };
        }
    }
    for layer in drawn.filter(|_| rules.empty.is_some()) {
        read(map, layer, area, words, |word| word);
        for (cost, &word) in costs.iter_mut().zip(&*words) {
            *cost = if *cost == NO_RULE && word != 0 { rules.otherwise } else { *cost };
        }
    }
    let rest = rules.empty.unwrap_or(rules.otherwise);
    costs.iter_mut().for_each(|cost| *cost = if *cost == NO_RULE { rest } else { *cost });
}

/// The cells of `layer` that the map's cells in `area` overlap.
pub fn cells_under(map: &Map, layer: &Layer, area: Area) -> Area {
    if layer.cell_size() == map.cell_size() {
        return area;
    }
    let [[x0, x1], [y0, y1]] = [(0, area.x0, area.x1), (1, area.y0, area.y1)].map(|(axis, first, end)| {
        let (ours, theirs) = (i64::from(map.cell_size()[axis]), i64::from(layer.cell_size()[axis]));
        [(first * ours).div_euclid(theirs), (end * ours - 1).div_euclid(theirs) + 1]
    });
    Area { x0, y0, x1, y1 }.intersection(layer.bounds().map_or(Area::ALL_CELLS, Area::from))
}

/// Writes a word for each of the map's cells. Where one overlaps several of the layer's, it takes the one that
/// has the greatest `rank`.
fn read(map: &Map, layer: &Layer, area: Area, words: &mut [u32], rank: impl Fn(u32) -> u32) {
    if layer.cell_size() == map.cell_size() {
        return survey::read_words(layer, area, words);
    }
    let mut under = Vec::new();
    for ((x, y), word) in area.points().zip(words) {
        let cells = cells_under(map, layer, Area::new(x, y, 1, 1));
        under.resize(cells.count() as usize, 0);
        survey::read_words(layer, cells, &mut under);
        *word = under.iter().copied().max_by_key(|&word| rank(word)).unwrap_or(0);
    }
}
