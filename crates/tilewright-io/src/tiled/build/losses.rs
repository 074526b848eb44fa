//! Tilesets, images and templates that are missing or damaged. Like Tiled, a map opens without them.

use std::path::PathBuf;

use indexmap::IndexMap;

use crate::LoadError;
use crate::reader::Session;

/// What the loss of a file means to the map, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    Unused,
    HiddenLayer,
    Template,
    Art,
}

#[derive(Default)]
pub(super) struct Losses {
    files: IndexMap<PathBuf, (LoadError, Effect)>,
    /// Whether any tile or image has its art.
    pub any_art_left: bool,
}

impl Losses {
    /// Notes an error that means that the file is lost, and gives any other back.
    pub fn note(&mut self, error: &LoadError, effect: Effect) -> Result<(), LoadError> {
        if !(error.is_not_found() || error.is_lost()) {
            return Err(error.clone());
        }
        let (_, worst) = self.files.entry(error.path().into()).or_insert_with(|| (error.clone(), effect));
        *worst = effect.max(*worst);
        Ok(())
    }

    pub fn errors(self) -> impl Iterator<Item = LoadError> {
        self.files.into_values().map(|(error, _)| error)
    }

    /// Warns of each, unless one refuses the map.
    pub fn report(self, session: &mut Session) -> Result<(), LoadError> {
        let refuses = |(error, effect): &&(LoadError, Effect)| match effect {
            Effect::Art => !self.any_art_left || !error.is_lost(),
            _ => !self.any_art_left && !error.is_not_found(),
        };
        if let Some((error, _)) = self.files.values().find(refuses).filter(|_| !session.is_checking()) {
            return Err(error.clone());
        }
        for (error, effect) in self.files.values() {
            let outcome = match effect {
                Effect::Unused => "but no tile on the map needs it",
                Effect::HiddenLayer => "but its layer is hidden",
                Effect::Template => "so objects that use it have only their own values",
                Effect::Art => "so its art is left out",
            };
            session.warn_of_loss(error, outcome);
        }
        Ok(())
    }
}
