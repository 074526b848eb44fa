//! Whether a path stays inside a folder, for [`LoadOptions::within`](crate::LoadOptions::within).

use std::path::{Component, Path, PathBuf};

use crate::{LoadError, files};

/// Refuses `path` if it leads outside `folder`.
pub(crate) fn check(path: &Path, folder: &Path) -> Result<(), LoadError> {
    let stays = |rest: &Path| rest.components().all(|part| matches!(part, Component::Normal(_)));
    if real(path).strip_prefix(real(folder)).is_ok_and(stays) {
        return Ok(());
    }
    let shown = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    Err(LoadError::new(path, format!("the file is outside the allowed folder, {}", shown.display())))
}

/// Symbolic links are followed as far as the path is on the disk. The rest may be missing, or in an archive.
fn real(path: &Path) -> PathBuf {
    let on_disk = |start: &Path| {
        let found = Path::new(".").join(start).canonicalize().ok()?;
        Some(path.strip_prefix(start).ok()?.components().fold(found, files::step))
    };
    path.ancestors().find_map(on_disk).unwrap_or_else(|| path.components().fold(PathBuf::new(), files::step))
}
