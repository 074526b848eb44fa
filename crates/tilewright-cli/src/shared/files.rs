//! Where a map's files lie on the disk.

use std::path::{Path, PathBuf};

/// The folder that holds `file`, which is `.` for a bare name.
pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Where `file` really is, if it exists and that is outside the folder of `map`.
pub fn outside(file: &Path, map: &Path) -> Option<PathBuf> {
    let folder = folder_of(map).canonicalize().ok()?;
    file.canonicalize().ok().filter(|real| !real.starts_with(folder))
}

/// Whether the name is that of a world file.
pub fn names_a_world(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tilewright"))
}
