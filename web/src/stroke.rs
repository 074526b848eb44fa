//! Painting the demo's ground.

use tilewright::{Cell, Error, LayerId, Map, Terrain, Value};

/// One straight move of a 2x2 brush.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Cell,
    pub to: Cell,
    pub ground: LayerId,
    pub terrain: Terrain,
}

impl Segment {
    /// Gives the cells along it the terrain, with nothing on them. It steps by cells, so no zoom leaves gaps.
    pub fn paint(self, map: &mut Map) -> Result<(), Error> {
        let Self { from, to, ground, terrain } = self;
        let steps = i64::from(from.x.abs_diff(to.x).max(from.y.abs_diff(to.y)));
        for id in map.layers().iter().map(|layer| layer.id()).collect::<Vec<_>>() {
            let value = if id == ground { terrain.into() } else { Value::Empty };
            let mut layer = map.layer_mut(id);
            for step in 0..=steps {
                let [x, y] = [(from.x, to.x), (from.y, to.y)].map(|(start, end)| {
                    (i64::from(start) + (i64::from(end) - i64::from(start)) * step / steps.max(1)) as i32
                });
                for (left, up) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
                    layer.set(Cell::new(x.saturating_sub(left), y.saturating_sub(up)), value)?;
                }
            }
        }
        Ok(())
    }
}
