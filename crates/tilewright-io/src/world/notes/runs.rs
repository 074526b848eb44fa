//! A difference's runs of cells, in columns of small numbers that compress well.

use serde::{Deserialize, Serialize};
use tilewright_core::store::Run;

#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RunsNote {
    /// For each block: how many columns and rows it lies from the one before, and its number of runs.
    blocks: Vec<(i32, i32, u16)>,
    /// For each run: the cells that lie between it and the one before in its block.
    gaps: Vec<u16>,
    lengths: Vec<u16>,
    values: Vec<Option<u32>>,
}

impl RunsNote {
    pub fn of(runs: &[Run]) -> Self {
        let (mut note, mut last) = (Self::default(), [0, 0]);
        for runs in runs.chunk_by(|a, b| a.block == b.block) {
            let (block, mut end) = (runs[0].block, 0);
            note.blocks.push((block[0] - last[0], block[1] - last[1], runs.len() as u16));
            last = block;
            for run in runs {
                note.gaps.push(run.start - end);
                note.lengths.push(run.length);
                note.values.push(run.value);
                end = run.start + run.length;
            }
        }
        note
    }

    /// Gives nothing if the columns do not agree.
    pub fn runs(self) -> Option<Vec<Run>> {
        let count = self.values.len();
        if [self.gaps.len(), self.lengths.len()] != [count; 2] {
            return None;
        }
        let mut columns = self.gaps.into_iter().zip(self.lengths).zip(self.values);
        let (mut runs, mut block) = (Vec::with_capacity(count), [0i32; 2]);
        for (right, down, count) in self.blocks {
            block = [block[0].checked_add(right)?, block[1].checked_add(down)?];
            let mut end = 0u16;
            for _ in 0..count {
                let ((gap, length), value) = columns.next()?;
                let start = end.checked_add(gap)?;
                end = start.checked_add(length)?;
                runs.push(Run { block, start, length, value });
            }
        }
        (runs.len() == count).then_some(runs)
    }
}
