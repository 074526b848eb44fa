//! The `grid` table into a kind of grid.

use tilewright_core::{GridKind, Stagger};

use super::schema::{GridName, GridTable};

pub(super) fn kind(table: &GridTable, [width, height]: [u32; 2]) -> Result<GridKind, &'static str> {
    let stagger = table.stagger.as_ref().map_or(Stagger::OddRows, |word| word.0);
    let across_rows = if matches!(stagger, Stagger::OddRows | Stagger::EvenRows) { height } else { width };
    match (table.kind, &table.stagger, table.side, &table.skew) {
        (GridName::Orthogonal, None, None, None) => Ok(GridKind::Orthogonal),
        (GridName::Isometric, None, None, None) => Ok(GridKind::Isometric),
        (GridName::Staggered, _, None, None) => Ok(GridKind::Staggered(stagger)),
        (GridName::Hexagonal, _, side, None) => {
            Ok(GridKind::Hexagonal(stagger, side.unwrap_or(across_rows / 2)))
        }
        (GridName::Oblique, None, None, Some(skew)) => Ok(GridKind::Oblique(skew.0)),
        _ => Err(
            "`stagger` goes with a staggered or hexagonal grid, `side` with a hexagonal one, and `skew` with an \
                  oblique one, which needs it",
        ),
    }
}
