//! Which quads a camera can see, and in what order they are drawn.

use std::ops::Range;

use glam::{DVec3, DVec4};
use rustc_hash::FxHashSet;

use crate::column::Column;
use crate::mesh::{Contents, Face, Group};
use crate::{Camera, Opacity};

/// Solid quads are this many pixels larger all round, which closes the pinholes that rounding opens where the corner of
/// one lies on the edge of another.
const DILATION: f64 = 0.1;

/// The order of the passes.
pub(crate) const OPACITIES: [Opacity; 3] = [Opacity::Opaque, Opacity::CutOut, Opacity::Translucent];

/// A run of one column's quads.
pub(crate) struct Draw {
    pub column: Column,
    pub opacity: Opacity,
    pub quads: Range<u32>,
}

/// The dilation in blocks, for each block of distance.
pub(crate) fn dilation(camera: &Camera) -> f64 {
    DILATION / camera.focal_length()
}

/// Solid quads come first, from near to far, and then translucent ones from far to near. With `cull`, columns
/// outside the view are left out, and faces that look away.
pub(crate) fn list<'a>(
    camera: &Camera,
    shown: impl Iterator<Item = (Column, &'a Contents)>,
    cull: bool,
) -> Vec<Draw> {
    let (eye, matrix) = (camera.position().vector(), camera.matrix());
    let [x, y, w] = [0, 1, 3].map(|row| matrix.row(row));
    let sides = [w + x, w - x, w + y, w - y].map(DVec4::truncate);
    let mut columns: Vec<_> = shown.collect();
    let present: FxHashSet<Column> = columns.iter().map(|&(column, _)| column).collect();
    columns
        .sort_by(|one, other| one.0.gap(eye).length_squared().total_cmp(&other.0.gap(eye).length_squared()));

    let mut passes: [Vec<Draw>; 3] = Default::default();
    for (column, contents) in columns {
        let [least, .., most] = column.area().corners();
        let (least, most) = (least.extend(0.0) - eye, most.extend(contents.height as f64) - eye);
        let margin = 2.0 * dilation(camera) * least.abs().max(most.abs()).length();
        let (least, most) = (least - margin, most + margin);
        let reaches =
            |toward: DVec3| toward.dot(DVec3::select(toward.cmpgt(DVec3::ZERO), most, least)) >= 0.0;
        if cull && !sides.into_iter().all(reaches) {
            continue;
        }
        let may_show = |face: &Face| !cull || reaches(-DVec3::from(face.normal().map(|step| step as f64)));
        let is_seam = |face: &Face| !present.contains(&column.moved(face.normal()[0], face.normal()[1]));
        let faces = Face::ALL.into_iter().filter(may_show);
        for opacity in OPACITIES {
            let ranges = faces.clone().map(|face| contents.range(Group::Faces(opacity), face));
            append(&mut passes[opacity as usize], column, opacity, ranges);
        }
        let skirts = faces.filter(is_seam).map(|face| contents.range(Group::Skirts, face));
        append(&mut passes[Opacity::Opaque as usize], column, Opacity::Opaque, skirts);
    }
    // The sort is stable, so a column's own quads keep their order, however they were cut into runs.
    let [opaque, cut_out, mut translucent] = passes;
    translucent.sort_by(|one, other| {
        other.column.gap(eye).length_squared().total_cmp(&one.column.gap(eye).length_squared())
    });
    opaque.into_iter().chain(cut_out).chain(translucent).collect()
}

/// Ranges that touch become one draw.
fn append(draws: &mut Vec<Draw>, column: Column, opacity: Opacity, ranges: impl Iterator<Item = Range<u32>>) {
    for quads in ranges.filter(|quads| !quads.is_empty()) {
        match draws.last_mut() {
            Some(last) if last.column == column && last.quads.end == quads.start => {
                last.quads.end = quads.end
            }
            _ => draws.push(Draw { column, opacity, quads }),
        }
    }
}
