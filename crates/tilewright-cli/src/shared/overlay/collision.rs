//! The overlay of what is solid, from the colliders that a game gets.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use tilewright::query::Colliders;
use tilewright::{Barrier, Barriers, Color, Map, MapPoint};

use super::shapes::{Fill, Shapes};
use crate::shared::barriers;

const EDGE_COLOR: Color = Color::rgb(255, 96, 96);
const FILL_COLOR: Color = Color::rgba(255, 32, 32, 90);

/// Keep it between views: it works out only what has changed or come into view.
#[derive(Default)]
pub struct Collision {
    colliders: Colliders,
    chunks: BTreeMap<[i64; 2], Solid>,
}

/// What is solid in one chunk.
struct Solid {
    walls: Vec<[MapPoint; 2]>,
    pieces: Vec<Vec<MapPoint>>,
}

impl Collision {
    /// Each level's rules: those of `colliders --blocked`, or with no names the tiles' collision shapes.
    pub fn barriers<'a>(
        maps: impl Iterator<Item = &'a Map> + Clone,
        names: &[String],
        path: &Path,
    ) -> Result<Vec<Barriers>> {
        let start = Barriers::default().not_loaded(Barrier::NONE);
        let start = if names.is_empty() { start.shapes(|_| Barrier::SOLID) } else { start };
        barriers::blocked(names, maps, &start, path)
    }

    pub fn update<'a>(&mut self, levels: impl IntoIterator<Item = (&'a Map, &'a Barriers)>) {
        self.colliders.update(levels);
    }
}

impl Shapes {
    /// Fails if the view is too large for colliders.
    pub fn add_collision(&mut self, collision: &mut Collision) -> Result<(), tilewright::Error> {
        let [least, .., most] = self.view.reach().corners().map(|at| MapPoint::new(at.x, at.y));
        for chunk in collision.colliders.changed_chunks(&[[least, most]])? {
            if chunk.is_empty() {
                collision.chunks.remove(&chunk.id());
            } else {
                let walls = chunk.walls().map(|wall| [wall.from, wall.to]).collect();
                collision.chunks.insert(chunk.id(), Solid { walls, pieces: chunk.convex_pieces() });
            }
        }
        for Solid { walls, pieces } in collision.chunks.values() {
            self.fills.extend(pieces.iter().map(|piece| Fill { corners: piece.clone(), color: FILL_COLOR }));
            walls.iter().for_each(|&ends| self.add_line(ends, EDGE_COLOR));
        }
        Ok(())
    }
}
