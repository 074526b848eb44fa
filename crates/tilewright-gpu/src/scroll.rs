//! Which texels a scrolling texture holds. It wraps around, so texel x,y of the picture is always at x,y modulo its
//! size, and a pan moves nothing.

use glam::{I64Vec2, UVec2};
use tilewright_core::area::Area;

/// On a side where the view runs out of texels, this many more are drawn, so that most frames draw none.
pub const LOOKAHEAD: i64 = 64;

/// The texels to hold next: all that are `visible`, as many as can be kept of those `held`, and some ahead. They stay
/// within `limit`, and fit `size`, as `visible` does.
pub fn next_held(held: Area, visible: Area, limit: Area, size: UVec2) -> Area {
    if held.intersection(visible).is_empty() {
        return visible;
    }
    let along = |ends: fn(Area) -> [i64; 2], size: u32| {
        let ([held, visible, limit], room) = ([held, visible, limit].map(ends), i64::from(size));
        let kept = [visible[0] - held[0], held[1] - visible[1]];
        let wanted = kept.map(|kept| if kept < 0 { LOOKAHEAD } else { kept.min(LOOKAHEAD) });
        let mut margins = [wanted[0].min(visible[0] - limit[0]), wanted[1].min(limit[1] - visible[1])];
        // The side towards which the view moves gets the room first.
        let (leading, spare) = (usize::from(kept[1] < 0), room - (visible[1] - visible[0]));
        margins[leading] = margins[leading].min(spare);
        margins[1 - leading] = margins[1 - leading].min(spare - margins[leading]);
        [visible[0] - margins[0], visible[1] + margins[1]]
    };
    let ([x0, x1], [y0, y1]) = (along(|it| [it.x0, it.x1], size.x), along(|it| [it.y0, it.y1], size.y));
    Area { x0, y0, x1, y1 }
}

/// The parts of `texels` between the lines where a texture of `size` wraps, each with the texel at the texture's corner.
pub fn unwrapped(texels: Area, size: UVec2) -> impl Iterator<Item = (Area, I64Vec2)> {
    let size = size.as_i64vec2();
    let first = I64Vec2::new(texels.x0, texels.y0).div_euclid(size);
    let corners = Area::new(first.x, first.y, 2, 2).points().map(move |(x, y)| I64Vec2::new(x, y) * size);
    let parts = corners.map(move |at| (Area::new(at.x, at.y, size.x, size.y).intersection(texels), at));
    parts.filter(|(part, _)| !part.is_empty())
}

/// As [`unwrapped`], with the texels within `margin` of the texture's edge in parts of their own, which are marked.
pub fn split_at_seams(texels: Area, size: UVec2, margin: i64) -> impl Iterator<Item = (Area, I64Vec2, bool)> {
    unwrapped(texels, size).flat_map(move |(part, corner)| {
        let whole = Area::new(corner.x, corner.y, size.x.into(), size.y.into());
        let inner @ Area { x0, y0, x1, y1 } = whole.grown(-margin, -margin);
        let rim = [
            Area { y1: y0, ..whole },
            Area { y0: y1, ..whole },
            Area { x1: x0, x0: whole.x0, ..inner },
            Area { x0: x1, x1: whole.x1, ..inner },
        ];
        let parts = rim.map(|area| (area, true)).into_iter().chain([(inner, false)]);
        parts
            .map(move |(area, wraps)| (area.intersection(part), corner, wraps))
            .filter(|(area, ..)| !area.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pan_draws_ahead_and_never_holds_more_than_fits() {
        for (width, most_fills) in [(100, 200), (130, 50), (228, 20)] {
            let (mut held, mut fills) = (Area::default(), 0);
            for x in (0..100).chain((0..100).rev()) {
                let (visible, size) = (Area::new(6 * x - 300, -5, 100, 10), UVec2::new(width, 10));
                let next = next_held(held, visible, visible.grown(80, 80), size);
                assert!(next.covers(visible) && next.width() <= width as usize && next.height() == 10);
                assert_eq!(unwrapped(next, size).map(|(part, _)| part.count()).sum::<u64>(), next.count());
                fills += usize::from(!std::mem::replace(&mut held, next).covers(next));
            }
            assert!(fills <= most_fills, "{fills} fills at a width of {width}");
        }
    }
}
