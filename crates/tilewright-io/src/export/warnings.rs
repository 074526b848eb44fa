//! What an export leaves out or changes.

use std::path::Path;

use indexmap::IndexSet;

use crate::error::excerpt;
use crate::{Warning, limits};

/// The same words are said once, even for several levels.
#[derive(Default)]
pub(super) struct Warnings(IndexSet<String>);

impl Warnings {
    pub fn add(&mut self, message: impl Into<String>) {
        self.0.insert(message.into());
    }

    /// Warns of the layer, tileset or property with this name.
    pub fn add_of(&mut self, kind: &str, name: &str, message: &str) {
        self.add(format!("{kind} \"{}\": {message}", excerpt(name)));
    }

    pub fn in_file(self, path: &Path) -> Vec<Warning> {
        let more = self.0.len().saturating_sub(limits::WARNINGS);
        let rest = (more > 0).then(|| format!("there are {more} more warnings"));
        let messages = self.0.into_iter().take(limits::WARNINGS).chain(rest);
        messages.map(|message| Warning::new(path, message)).collect()
    }
}
