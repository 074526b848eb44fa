//! One cell for each texel: a quick draft, and all that a generator can give of a wide area.

use glam::Vec4;

use super::run::{Member, Run};
use crate::area::Area;
use crate::cells::{CHUNK_SHIFT, Grid};
use crate::stream::generated::Generated;

/// The premultiplied texels of `area` on `level`, which is at least 1, in reading order.
pub(super) fn draw(run: &Run, area: Area, level: u32) -> Vec<Vec4> {
    // A texel is `1 << shift` cells across, and its sample is the first of them.
    let shift = level - 1;
    let moved = |member: &Member| (member.shift + (1 << shift)) >> level;
    let existing = Area { x0: run.cells.x0 - 1, y0: run.cells.y0 - 1, ..run.cells }.blocks(shift);
    let existing = Area { x0: existing.x0 + 1, y0: existing.y0 + 1, ..existing };
    let samples_of = |member: &Member| area.moved(-moved(member).x, -moved(member).y).intersection(existing);

    let quarters = run.bank.quarters(run.space);
    let mut texels = vec![Vec4::ZERO; area.count() as usize];
    for (member, generated) in
        run.members.iter().zip(run.generate(1 << shift, |member| Some(samples_of(member))))
    {
        let (samples, grid) = (samples_of(member), &member.layer.grid);
        let source = run.source(member, grid);
        let color = |word: u32| {
            if word == 0 { Vec4::ZERO } else { quarters.mean(source.alone(word), source.is_terrain()) }
        };
        let mut colors: Vec<Vec4> = match (generated, &member.layer.generated) {
            (Some(words), _) => words.into_iter().map(color).collect(),
            (None, Some(_)) => vec![Vec4::ZERO; samples.count() as usize],
            (None, None) => samples.points().map(|(x, y)| color(grid.get(x << shift, y << shift))).collect(),
        };
        if let Some(generated) = &member.layer.generated {
            mix_in_edits(generated, samples, shift, &mut colors, color);
        }
        let moved = moved(member);
        for ((x, y), color) in samples.points().zip(colors) {
            let (below, above) = (&mut texels[area.index(x + moved.x, y + moved.y)], color * member.tint);
            *below = above + *below * (1.0 - above.w);
        }
    }
    texels
}

/// Every edited cell counts by its share of its texel, so a road shows however the samples fall.
fn mix_in_edits(
    generated: &Generated,
    samples: Area,
    shift: u32,
    colors: &mut [Vec4],
    color: impl Fn(u32) -> Vec4,
) {
    let cells = samples.scaled(shift);
    let chunks = generated.edited.chunks_in(cells);
    if chunks.is_empty() {
        return;
    }
    let (land, share) = (colors.to_vec(), 0.25f32.powi(shift as i32));
    for (x, y) in chunks {
        let [edited, edits] =
            [&generated.edited, &generated.edits].map(|grid: &Grid| grid.chunk(x, y).to_words());
        let block = Area::block(x, y, CHUNK_SHIFT);
        for (((x, y), edited), edit) in block.points().zip(edited).zip(edits) {
            if edited != 0 && cells.contains(x, y) {
                let at = samples.index(x >> shift, y >> shift);
                colors[at] += (color(edit) - land[at]) * share;
            }
        }
    }
}
