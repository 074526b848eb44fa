//! A tileset's Wang sets into its options.

use tilewright_core::{Flip, TilesetOptions, WangKind, WangSet};

use crate::tiled::model::{self, Tileset, Transformations};

/// The most that a Wang id can name.
const MOST_COLORS: usize = u8::MAX as usize;

/// Tiles that do not exist are left out, since they could not be painted.
pub(super) fn with_sets(
    options: TilesetOptions,
    tileset: &Tileset,
    exists: impl Fn(u32) -> bool,
) -> TilesetOptions {
    let sets = tileset.wang_sets.iter().map(|set| {
        let kind = match set.kind {
            model::WangKind::Corner => WangKind::Corner,
            model::WangKind::Edge => WangKind::Edge,
            model::WangKind::Mixed => WangKind::Mixed,
        };
        let empty =
            WangSet::new(&set.name, kind, set.colors.iter().take(MOST_COLORS).map(|color| &color.name));
        let tiles = set.tiles.iter().filter(|&(&index, colors)| exists(index) && *colors != [0; 8]);
        let whole = tiles.fold(empty, |all, (&index, &colors)| {
            // The colours' own probabilities are the same for all tiles that compete for a place.
            let weight = tileset.tiles.get(&index).and_then(|tile| tile.probability).unwrap_or(1.0);
            all.tile(index, colors, (weight as f32).clamp(0.0, 1e9))
        });
        whole.flips(&flips(&tileset.transformations), tileset.transformations.prefer_untransformed)
    });
    sets.fold(options, TilesetOptions::wang_set)
}

fn flips(allowed: &Transformations) -> Vec<Flip> {
    let &Transformations { flip_horizontally, flip_vertically, rotate, .. } = allowed;
    let both = rotate && (flip_horizontally || flip_vertically);
    let all = [
        (Flip::HORIZONTAL, flip_horizontally || both),
        (Flip::VERTICAL, flip_vertically || both),
        (Flip::ROTATE_180, rotate || (flip_horizontally && flip_vertically)),
        (Flip::ROTATE_90, rotate),
        (Flip::ROTATE_270, rotate),
        (Flip::DIAGONAL, both),
        (Flip::DIAGONAL | Flip::ROTATE_180, both),
    ];
    all.into_iter().filter_map(|(flip, is_allowed)| is_allowed.then_some(flip)).collect()
}
