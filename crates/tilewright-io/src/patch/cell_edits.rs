//! A layer's changed cells in reading order, which is the order of every file of cells.

use std::ops::Range;

use tilewright_core::area::Area;
use tilewright_core::store::{self, BLOCK_SHIFT};

/// Cells side by side that were given one value.
#[derive(Clone)]
pub(crate) struct Run<T> {
    pub x: Range<i64>,
    pub y: i64,
    pub value: T,
}

pub(crate) struct CellEdits<T>(Vec<Run<T>>);

impl CellEdits<u32> {
    /// A difference lists its runs block by block, and lets them wrap around within a block.
    pub fn of(runs: &[store::Run]) -> Self {
        let mut rows = Vec::new();
        for run in runs {
            let block = Area::block(run.block[0].into(), run.block[1].into(), BLOCK_SHIFT);
            let (start, side) = (i64::from(run.start), 1 << BLOCK_SHIFT);
            let end = start + i64::from(run.length);
            rows.extend((start / side..=(end - 1) / side).map(|row| Run {
                x: block.x0 + (start - row * side).max(0)..block.x0 + (end - row * side).min(side),
                y: block.y0 + row,
                value: run.value.unwrap_or(0),
            }));
        }
        rows.sort_unstable_by_key(|run| (run.y, run.x.start));
        Self(rows)
    }
}

impl<T> CellEdits<T> {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn runs(&self) -> &[Run<T>] {
        &self.0
    }

    pub fn values(&self) -> impl Iterator<Item = &T> + Clone {
        self.0.iter().map(|run| &run.value)
    }

    /// A refusal is told with the first cell that it holds for.
    pub fn try_map<U>(
        &self,
        mut convert: impl FnMut(&T) -> Result<U, String>,
    ) -> Result<CellEdits<U>, String> {
        let converted = self.0.iter().map(|Run { x, y, value }| match convert(value) {
            Ok(value) => Ok(Run { x: x.clone(), y: *y, value }),
            Err(cause) => Err(format!("cell {},{y}: {cause}", x.start)),
        });
        converted.collect::<Result<_, _>>().map(CellEdits)
    }

    /// The edits inside `area`, each with its index there.
    pub fn within(&self, area: Area) -> impl Iterator<Item = (usize, &T)> {
        (area.y0..area.y1).flat_map(move |y| {
            let first = self.0.partition_point(|run| (run.y, run.x.end) <= (y, area.x0));
            let runs = self.0[first..].iter().take_while(move |run| run.y == y && run.x.start < area.x1);
            runs.flat_map(move |run| {
                (run.x.start.max(area.x0)..run.x.end.min(area.x1))
                    .map(move |x| (area.index(x, y), &run.value))
            })
        })
    }
}
