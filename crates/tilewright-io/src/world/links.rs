//! The image files that a world file links to, and those that it could.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::SaveOptions;
use super::contents::Contents;
use super::database::Database;
use super::description::is_relative;
use super::error::{Fault, WorldError, blame};
use crate::origin::Origin;
use crate::tiled::relocated;
use crate::{Project, files, load_image};

/// Those of every level. None of them is read.
pub fn linked_images(path: &Path) -> Result<Vec<PathBuf>, WorldError> {
    blame(path, || {
        let location = path.canonicalize()?;
        let database = Database::read(&location)?;
        let contents = Contents::head(&database)?;
        let levels = serde_json::to_value((&contents.description, contents.later_levels(&database)?));
        let levels = levels.map_err(Fault::damaged)?;
        let (mut pending, mut links) = (vec![&levels], Vec::new());
        while let Some(value) = pending.pop() {
            links.extend(value["linked"].as_str().map(|name| files::beside(&location, name)));
            pending.extend(value.as_array().into_iter().flatten().rev());
            pending.extend(value.as_object().into_iter().flat_map(|table| table.values()));
        }
        Ok(links)
    })
}

/// The image files that the levels loaded so far have taken art from.
pub fn art_files(project: &Project) -> Vec<PathBuf> {
    let (_, session) = project.parts();
    let of_manifests = session.origins.values().flat_map(|origin| match origin {
        Origin::Manifest { art_files, .. } => &art_files[..],
        Origin::Tiled { .. } => &[],
    });
    let all: HashSet<&PathBuf> = session.images.paths().chain(of_manifests).collect();
    session.paths.iter().filter(|path| all.contains(path)).cloned().collect()
}

/// Has a save to `world` link all art that is the whole of one of these `images`, as it is on the disk now.
pub fn link_images(mut options: SaveOptions, images: &[PathBuf], world: &Path) -> SaveOptions {
    let Some(world) = world.canonicalize().ok().or_else(|| in_real_folder(world)) else { return options };
    for path in images {
        let link = in_real_folder(path).and_then(|path| relative(&world, &path));
        if let Some((link, image)) = link.zip(load_image(path).ok()) {
            options.image_links.add(&image, &link);
        }
    }
    options
}

/// The file's own name is kept, so that an image which is a symbolic link is followed wherever that leads later.
fn in_real_folder(path: &Path) -> Option<PathBuf> {
    Some(Path::new(".").join(path.parent()?).canonicalize().ok()?.join(path.file_name()?))
}

/// What the file at `from` calls the one at `to`, if it can name it on every system.
fn relative(from: &Path, to: &Path) -> Option<String> {
    let link = relocated(to.file_name()?.to_str()?, to, from);
    (is_relative(&link) && files::beside(from, &link) == to).then_some(link)
}
