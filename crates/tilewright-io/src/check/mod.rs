//! Listing every problem of a map, where a load stops at the first or forgives it.
//!
//! The loaders do the finding. In a check they hand each fault to `Session::tolerate` and go on without that part.

mod links;
mod problem;
mod sniff;
mod spelling;

use std::path::Path;

use indexmap::IndexSet;

use self::links::Links;
pub use self::problem::Problem;
pub use self::sniff::is_map;
use self::spelling::ExactCase;
pub use crate::error::ProblemKind;
use crate::error::excerpt;
use crate::project::{Listing, Source};
use crate::reader::{Reader, Session};
use crate::{LoadOptions, Warning, files, manifest};

/// What a check has found.
pub struct Findings {
    /// What is wrong with the map or its files, by file and line.
    pub problems: Vec<Problem>,
    /// What is sound, but is left out or drawn differently.
    pub warnings: Vec<Warning>,
}

/// Loads every level of the map at `path`, from the disk.
pub fn check(path: &Path, options: &LoadOptions) -> Findings {
    let (mut disk, mut problems) = (ExactCase::new(path), IndexSet::new());
    // A file in the wrong case fails one pass, which tells the line that names it. The next pass reads it.
    loop {
        let mut session =
            Session { options: options.clone(), faults: Some(Vec::new()), ..Session::default() };
        pollster::block_on(load_all(&mut Reader { files: &mut disk, session: &mut session }, path));
        let faults = session.faults.unwrap_or_default();
        // A loader may do without a file that lies outside the allowed folder.
        let outside = session.outside.filter(|it| faults.iter().all(|fault| fault.path() != it.path()));
        let found = Vec::from_iter(
            faults.iter().chain(&outside).map(|it| Problem::new(it, disk.spelling(it.path()))),
        );
        let is_last = !disk.forgive();
        problems.extend(found.into_iter().filter(|it| is_last || it.kind == ProblemKind::LetterCase));
        if is_last {
            problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
            let warnings = session.warnings.into_iter().collect();
            return Findings { problems: problems.into_iter().collect(), warnings };
        }
    }
}

async fn load_all(reader: &mut Reader<'_, ExactCase>, path: &Path) {
    #[cfg(feature = "world")]
    if files::extension(path) == "tilewright" {
        for image in crate::world::linked_images(path).unwrap_or_default() {
            if let Err(error) = reader.image(&image).await {
                reader.session.note(error.named_by(path));
            }
        }
        if reader.session.fault_count() > 0 {
            return;
        }
    }
    let mut listing = match Listing::read(reader, path).await {
        Ok(listing) => listing,
        Err(error) => {
            reader.session.note(error);
            if let ("toml", Ok(file)) = (&*files::extension(path), reader.file(path).await) {
                manifest::audit(reader, &file).await;
            }
            return Links::default().follow(reader);
        }
    };
    let mut links = Links::default();
    listing.worlds.iter().for_each(|world| links.add_world(world, path));
    let own_files = match &listing.source {
        Source::Tiled(maps) => maps.paths().collect(),
        _ => Vec::new(),
    };
    for index in 0..listing.levels.len() {
        let before = if listing.worlds[0].one_map { 0 } else { reader.session.fault_count() };
        let loaded = listing.load(reader, index).await.map_err(|error| reader.session.note(error));
        let level = &listing.levels[index];
        let (file, place) = match own_files.get(index) {
            Some(file) => (file.as_path(), String::new()),
            None if listing.worlds[0].one_map => (path, String::new()),
            None => (path, format!("level \"{}\", ", excerpt(level.name()))),
        };
        let lacks_objects = reader.session.lost_level.take().is_some()
            || reader
                .session
                .faults
                .iter()
                .flatten()
                .skip(before)
                .any(|it| it.kind() == ProblemKind::Invalid && it.path() == file);
        links.add_level(level, loaded.ok().as_ref(), lacks_objects, file, &place);
    }
    // A world file keeps paths as its source had them, and does not know that source's folder.
    if files::extension(path) == "tilewright" {
        links.forget_files();
    }
    links.follow(reader);
}
