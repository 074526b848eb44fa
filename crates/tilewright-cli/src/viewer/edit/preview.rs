//! The map as it would be after a click, with the edges, joins and rules that the click would bring.

use tilewright::{Error, Map, Value};

use super::history::Revision;
use super::ink::Ink;
use super::stroke::{Mark, Shape, Stroke};
use crate::shared::internals::{self, Area};

/// A mark of more cells has only its outline, since it is painted anew for each move of the pointer.
const MAX_CELLS: u64 = 1 << 16;
const MAX_WANG_CELLS: u64 = 1 << 12;

pub struct Preview {
    /// What it was made from. Streaming and the panel change a layer without a new revision.
    key: (Mark, Revision, Vec<(u64, bool, f32)>),
    map: Option<Map>,
}

impl Preview {
    /// Gives the `last` one again if nothing has changed, so that the renderer keeps its pages.
    pub fn new(map: &Map, revision: Revision, mark: Mark, last: Option<Self>) -> Self {
        let layers =
            map.layers().iter().map(|it| (internals::cell_signature(it), it.visible(), it.opacity()));
        let key = (mark, revision, layers.collect());
        last.filter(|last| last.key == key).unwrap_or_else(|| {
            // The click itself reports an error.
            let map = previewed(key.0.clone()).and_then(|mark| painted(map.clone(), mark).ok());
            Self { key, map }
        })
    }

    pub fn map(&self) -> Option<&Map> {
        self.map.as_ref()
    }
}

/// The part of a mark to show. Erasing has none, as that would hide what is aimed at.
fn previewed(mut mark: Mark) -> Option<Mark> {
    let cells = match mark.shape {
        Shape::Dab { diameter, .. } => u64::from(diameter).pow(2),
        Shape::Rectangle(area) => area.count(),
        Shape::Fill(cell) => {
            mark.shape = Shape::Rectangle(Area::new(cell.x.into(), cell.y.into(), 1, 1));
            1
        }
    };
    match mark.ink {
        Ink::Value(Value::Empty) | Ink::NoWang(_) => None,
        Ink::Value(_) => (cells <= MAX_CELLS).then_some(mark),
        Ink::Wang(_) => (cells <= MAX_WANG_CELLS).then_some(mark),
    }
}

fn painted(mut map: Map, mark: Mark) -> Result<Map, Error> {
    let mut stroke = Stroke::begin(&mut map, mark)?;
    while stroke.paint_piece(&mut map)? {}
    Ok(map)
}
