//! The names of an export's files, which all start with that of its map.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::files;
use crate::world::Fault;

/// The most bytes of a level's, layer's or tileset's name that go into a file's name.
const LONGEST_PART: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Xml,
    Json,
}

pub(super) struct Names {
    pub format: Format,
    folder: PathBuf,
    stem: String,
    extension: String,
    /// In lower case, since some file systems ignore case.
    taken: HashSet<String>,
}

impl Names {
    pub fn new(map: &Path) -> Result<Self, Fault> {
        let format = match files::extension(map).as_str() {
            "tmx" => Format::Xml,
            "tmj" => Format::Json,
            _ => return Err(Fault::invalid("the name of a Tiled map ends in .tmx or .tmj")),
        };
        // Loaders take a backslash for a separator, and a colon for the mark of a URL.
        let is_readable =
            |name: &&str| !name.contains(|char: char| char.is_control() || "\\:".contains(char));
        let name = map.file_name().and_then(|name| name.to_str()).filter(is_readable);
        let (stem, extension) = name.and_then(|name| name.rsplit_once('.')).ok_or_else(|| {
            Fault::invalid("the name must be Unicode, with no backslash, colon or control character")
        })?;
        let (folder, taken) = (map.with_file_name(""), HashSet::new());
        Ok(Self { format, folder, stem: stem.into(), extension: extension.into(), taken })
    }

    pub fn file_name(&self) -> String {
        format!("{}.{}", self.stem, self.extension)
    }

    pub fn path(&self) -> PathBuf {
        self.beside(&self.file_name())
    }

    pub fn beside(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    /// The names for the map of one level.
    pub fn level(&mut self, name: &str) -> Self {
        let part = self.unique(name);
        let (folder, extension) = (self.folder.clone(), self.extension.clone());
        Self {
            format: self.format,
            folder,
            stem: format!("{}-{part}", self.stem),
            extension,
            taken: HashSet::new(),
        }
    }

    /// The file name for an image. It has the map's extension in it, so that a map in the other format can lie beside.
    pub fn image(&mut self, name: &str) -> String {
        // A manifest names a tileset after its image.
        let part = self.unique(name.strip_suffix(".png").unwrap_or(name));
        format!("{}.{part}.png", self.file_name())
    }

    fn unique(&mut self, name: &str) -> String {
        let safe = |char: char| if char.is_alphanumeric() || char == '-' { char } else { '_' };
        let chars = name.char_indices().take_while(|&(at, _)| at < LONGEST_PART);
        let part: String = chars.map(|(_, char)| safe(char)).collect();
        let numbered = (self.taken.len() + 1..).map(|number| format!("{part}-{number}"));
        let mut candidates = Some(part.clone()).filter(|part| !part.is_empty()).into_iter().chain(numbered);
        candidates.find(|name| self.taken.insert(name.to_lowercase())).expect("the numbers never run out")
    }
}
