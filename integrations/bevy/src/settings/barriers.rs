//! What blocks, as a component.

use std::sync::Arc;

use bevy::prelude::*;
use tilewright::{Barrier, Barriers, LayerKind, Map};

use super::{Setting, layer_named, number_layer_named};
use crate::Tilemap;

type Rule = Arc<dyn Fn(&Map, Barriers) -> Result<Barriers, String> + Send + Sync>;

/// Says what is solid, one-way or opaque in a map, for its colliders, physics, fog and shadows.
///
/// [`Tilemap::barriers`] gives the same rules for finding paths. With the feature `query`, the entity also gets
/// `TilemapColliders`.
#[derive(Component, Clone, Default)]
#[cfg_attr(feature = "query", require(crate::TilemapColliders))]
pub struct TilemapBarriers(Vec<Rule>);

impl TilemapBarriers {
    /// Whatever the layer of this name holds that has no rule of its own. Of an LDtk IntGrid layer, only the numbers count.
    #[must_use]
    pub fn layer(self, name: impl Into<String>, barrier: Barrier) -> Self {
        let name = name.into();
        self.rule(move |map, barriers| {
            let numbers = map.find_layer_of_kind(&name, LayerKind::Numbers);
            Ok(barriers.layer(numbers.map_or_else(|| layer_named(map, &name), Ok)?, barrier))
        })
    }

    /// The cells in which the number layer of this name holds `number`.
    #[must_use]
    pub fn number(self, layer: impl Into<String>, number: u32, barrier: Barrier) -> Self {
        let name = layer.into();
        self.rule(move |map, barriers| Ok(barriers.number(number_layer_named(map, &name)?, number, barrier)))
    }

    /// The tiles and objects of exactly this class.
    #[must_use]
    pub fn class(self, class: impl Into<String>, barrier: Barrier) -> Self {
        let class: Arc<str> = class.into().into();
        self.with(move |map, barriers| {
            let (tiles, class) =
                (barriers.tiles(map, |it| (*it.class() == *class).then_some(barrier)), class.clone());
            tiles.objects(move |it| (*it.class() == *class).then_some(barrier))
        })
    }

    /// Any other [rules](Barriers), such as for tiles' collision shapes. `add` is called for each map, and again when that
    /// gets other layers or more art.
    #[must_use]
    pub fn with(self, add: impl Fn(&Map, Barriers) -> Barriers + Send + Sync + 'static) -> Self {
        self.rule(move |map, barriers| Ok(add(map, barriers)))
    }

    fn rule(
        mut self,
        rule: impl Fn(&Map, Barriers) -> Result<Barriers, String> + Send + Sync + 'static,
    ) -> Self {
        self.0.push(Arc::new(rule));
        self
    }
}

impl Setting for TilemapBarriers {
    fn apply(&self, tilemap: &mut Tilemap) -> Vec<String> {
        let (mut barriers, mut faults) = (Barriers::default(), Vec::new());
        for rule in &self.0 {
            match rule(tilemap, barriers.clone()) {
                Ok(more) => barriers = more,
                Err(fault) => faults.push(fault),
            }
        }
        tilemap.barriers = Some(barriers);
        faults
    }

    fn remove(&self, tilemap: &mut Tilemap, _: Option<&Self>) {
        tilemap.barriers = None;
    }
}

impl std::fmt::Debug for TilemapBarriers {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("TilemapBarriers").finish_non_exhaustive()
    }
}
