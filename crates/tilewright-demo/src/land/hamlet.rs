//! Hamlets: one plan, built here and there where the meadow has room for it.

use super::Sampler;
use crate::ground::Ground;
use crate::prop::{Prop, Slice};
use crate::random::{fraction, hash};

/// `#` is a lane and `.` is kept free of trees. `C` and `F` start the foot of a cottage and a farmhouse, and
/// `>` continues it. `o` is a well, `=` a fence, `w` wheat and `c` cabbages. A space is left to nature.
const PLAN: [&[u8; WIDTH as usize]; HEIGHT as usize] = [
    b"        ......          ",
    b"  ...   .F>>>.  ....    ",
    b" .C>>.....#......C>>.   ",
    b" ..#......#.......#..   ",
    b" ..###...####...###.... ",
    b"  ...#####o######...C>>.",
    b" ........####..##....#..",
    b".======...##....######..",
    b".wwwwww...#.C>>....#... ",
    b".wwwwww..##..#..=====.  ",
    b".wwwwww..#####..ccccc.  ",
    b".wwwwww.##......ccccc.  ",
    b".======.#....  .=====.  ",
    b" ........      .......  ",
];
const WIDTH: i64 = 24;
const HEIGHT: i64 = 14;
/// Each square of this many cells a side has at most one hamlet.
const DISTRICT: i64 = 48;
/// The share of suitable districts that get a hamlet. All have the same plan, so two are better not seen together.
const SETTLED_SHARE: f32 = 0.6;
const SALT: u64 = 0x6861_6d6c;

/// The use of a cell in a hamlet.
#[derive(Clone, Copy)]
pub enum Plot {
    Green,
    Lane,
    Built(Slice),
}

impl Sampler<'_> {
    #[inline]
    pub fn plot(&mut self, x: i64, y: i64) -> Option<Plot> {
        let district = [x.div_euclid(DISTRICT), y.div_euclid(DISTRICT)];
        let bits = hash(self.geography.seed ^ SALT, district[0], district[1]);
        if fraction(bits >> 48) > SETTLED_SHARE {
            return None;
        }
        let left = district[0] * DISTRICT + i64::from(bits as u16) % (DISTRICT - WIDTH);
        let top = district[1] * DISTRICT + i64::from((bits >> 16) as u16) % (DISTRICT - HEIGHT);
        if !(0..WIDTH).contains(&(x - left)) || !(0..HEIGHT).contains(&(y - top)) {
            return None;
        }
        let settled = self.hamlets.get(district[0], district[1]).unwrap_or_else(|| {
            let settled = self.suits_hamlet(left, top);
            self.hamlets.keep(district[0], district[1], settled)
        });
        if settled { planned((x - left) as usize, (y - top) as usize, bits) } else { None }
    }

    /// People settle on open, flat meadow within reach of water.
    fn suits_hamlet(&mut self, left: i64, top: i64) -> bool {
        let middle = self.geography.climate(left + WIDTH / 2, top + HEIGHT / 2);
        let mut cells = (0..HEIGHT).flat_map(|row| (0..WIDTH).map(move |column| (column, row)));
        middle.moisture < 0.08
            && middle.inland.min(middle.river.abs()) < 24.0
            && cells.all(|(column, row)| {
                PLAN[row as usize][column as usize] == b' '
                    || self.site(left + column, top + row).step == Ground::Meadow
            })
    }
}

fn planned(column: usize, row: usize, salt: u64) -> Option<Plot> {
    let start = PLAN[row][..=column].iter().rposition(|&mark| mark != b'>')?;
    let prop = match PLAN[row][start] {
        b'.' => return Some(Plot::Green),
        b'#' => return Some(Plot::Lane),
        b'C' => Prop::Cottage,
        b'F' => Prop::Farmhouse,
        b'o' => Prop::Well,
        b'=' => Prop::Fence,
        b'w' => Prop::Wheat,
        b'c' => Prop::Cabbages,
        _ => return None,
    };
    let variant = hash(salt, start as i64, row as i64) as u16;
    Some(Plot::Built(Slice { prop, variant, column: (column - start) as u8 }))
}
