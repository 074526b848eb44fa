//! Finding a font: among the system's, or else one of two that are built in.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock};

use fontdb::{Database, Family, ID, Query, Source, Style, Weight};
use skrifa::{Font, FontRef, MetadataProvider};

/// What stands in for a family that is not installed, the best first. Each list ends with a built-in font.
const SANS: &[&str] = &["DejaVu Sans", "Noto Sans", "Arial", "Helvetica", "Liberation Sans", "Ubuntu"];
const ARIAL: &[&str] = &["Liberation Sans", "Arial", "Helvetica", "DejaVu Sans", "Ubuntu"];
const SERIF: &[&str] = &["DejaVu Serif", "Noto Serif", "Times New Roman", "Liberation Serif", "Ubuntu"];
const TIMES: &[&str] = &["Liberation Serif", "Times New Roman", "DejaVu Serif", "Ubuntu"];
const MONO: &[&str] = &["DejaVu Sans Mono", "Consolas", "Menlo", "Liberation Mono", "Hack"];
const COURIER: &[&str] = &["Liberation Mono", "Courier New", "DejaVu Sans Mono", "Hack"];

/// Searching the system's folders is slow, so it is done once, when text is first drawn.
pub(crate) static INSTALLED: LazyLock<Arc<Database>> = LazyLock::new(|| {
    let mut database = built_in();
    database.load_system_fonts();
    database.into()
});

pub(super) fn built_in() -> Database {
    let mut database = Database::new();
    for font in [epaint_default_fonts::UBUNTU_LIGHT, epaint_default_fonts::HACK_REGULAR] {
        database.load_font_source(Source::Binary(Arc::new(font)));
    }
    database
}

/// The face of `family` that is nearest to this style, or that of a family like it.
pub(crate) fn select(database: &Database, family: &str, bold: bool, italic: bool) -> Option<ID> {
    let lower = family.to_lowercase();
    let has = |words: &[&str]| words.iter().any(|word| lower.contains(word));
    let alike = match &*lower {
        "arial" | "helvetica" => ARIAL,
        _ if has(&["times"]) => TIMES,
        _ if has(&["courier"]) => COURIER,
        _ if has(&["mono", "consol", "menlo"]) => MONO,
        _ if has(&["serif", "georgia"]) && !has(&["sans"]) => SERIF,
        _ => SANS,
    };
    let mut names = database.faces().flat_map(|face| &face.families).map(|(name, _)| name.as_str());
    let own = names.find(|name| name.eq_ignore_ascii_case(family));
    let families: Vec<_> = own.iter().chain(alike).map(|name| Family::Name(name)).collect();
    let weight = if bold { Weight::BOLD } else { Weight::NORMAL };
    let style = if italic { Style::Italic } else { Style::Normal };
    database.query(&Query { families: &families, weight, style, ..Query::default() })
}

/// A font, and the styles that it has of itself.
#[derive(Clone)]
pub(super) struct Face {
    pub id: ID,
    pub font: Font,
    pub bold: bool,
    pub italic: bool,
}

/// The fonts that one project has used.
#[derive(Default)]
pub(crate) struct Fonts {
    database: Option<Arc<Database>>,
    faces: HashMap<ID, Option<Face>>,
    fallbacks: HashMap<(char, bool, bool), Option<ID>>,
}

impl Fonts {
    #[cfg(test)]
    pub(super) fn of(database: Database) -> Self {
        Self { database: Some(database.into()), ..Self::default() }
    }

    fn database(&mut self) -> Arc<Database> {
        self.database.get_or_insert_with(|| INSTALLED.clone()).clone()
    }

    pub(super) fn family(&mut self, family: &str, bold: bool, italic: bool) -> Option<Face> {
        let database = self.database();
        // A system's font may be damaged, or have only bitmaps.
        [family, "Ubuntu"].into_iter().find_map(|name| self.face(select(&database, name, bold, italic)?))
    }

    /// A face that has `char`.
    pub(super) fn fallback(&mut self, char: char, bold: bool, italic: bool) -> Option<Face> {
        let (database, used) = (self.database(), &self.faces);
        let id = *self.fallbacks.entry((char, bold, italic)).or_insert_with(|| {
            let mut faces: Vec<_> = database.faces().collect();
            // Folders list their files in any order, and the same map should always get the same fonts.
            faces.sort_by_key(|face| {
                let weight = face.weight.0.abs_diff(if bold { 700 } else { 400 });
                let slant = (face.style != Style::Normal) != italic;
                let plain = face.post_script_name.contains("Sans") && !face.monospaced;
                (slant, weight, !used.contains_key(&face.id), !plain, &face.post_script_name)
            });
            faces.iter().map(|face| face.id).find(|&id| {
                let has = |font: FontRef<'_>| has_outlines(&font) && font.charmap().map(char).is_some();
                database.with_face_data(id, |data, index| FontRef::from_index(data, index).is_ok_and(has))
                    == Some(true)
            })
        });
        self.face(id?)
    }

    fn face(&mut self, id: ID) -> Option<Face> {
        let database = self.database();
        let read = || {
            let font = database.with_face_data(id, |data, index| {
                FontRef::from_index(data, index).ok().filter(has_outlines)?;
                Font::new(data.to_vec(), index)
            })??;
            let info = database.face(id)?;
            Some(Face {
                id,
                font,
                bold: info.weight >= Weight::SEMIBOLD,
                italic: info.style != Style::Normal,
            })
        };
        self.faces.entry(id).or_insert_with(read).clone()
    }
}

/// Emoji fonts hold bitmaps or layers of colour in place of outlines, and those are not drawn.
fn has_outlines(font: &FontRef<'_>) -> bool {
    let is_colored =
        [b"COLR", b"CBDT", b"sbix"].iter().any(|tag| font.table_data(skrifa::Tag::new(tag)).is_some());
    font.outline_glyphs().format().is_some() && !is_colored
}
