//! Writing an output file, so that it appears whole or not at all and never replaces an input.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;
use tempfile::NamedTempFile;
use tilewright::export::Export;

use super::files::folder_of;
use super::internals::{keep_access, rename_when_free, write_guarded};
use super::interrupt;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Refuses an `output` that is one of `inputs` under any name. Those are listed only if the output exists.
pub fn refuse_input(output: &Path, inputs: impl FnOnce() -> Vec<PathBuf>) -> Result<()> {
    // Opening a pipe would wait for its other end.
    let open = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let Some(existing) = open(output) else { return Ok(()) };
    let is_input = inputs().iter().any(|input| open(input).as_ref() == Some(&existing));
    ensure!(!is_input, "{}: the map uses this file, so choose another name", output.display());
    Ok(())
}

/// The absolute path of the file that writing to `path` makes or replaces, with every symbolic link followed.
pub fn destination(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        let Ok(target) = path.read_link() else {
            return Ok(folder_of(&path).canonicalize()?.join(path.file_name().unwrap_or_default()));
        };
        path = folder_of(&path).join(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Has `fill` write a temporary file, which then takes the place of the one at `path`.
pub fn write(path: &Path, fill: impl FnOnce(&File) -> Result<()>) -> Result<()> {
    let cannot_write = || format!("cannot write {}", path.display());
    // Renaming would replace a pipe or a device instead of writing to it.
    if path.exists() && !path.is_file() {
        return fill(&File::create(path).with_context(cannot_write)?);
    }
    let destination = destination(path).with_context(cannot_write)?;
    let temporary = temporary_for(&destination).with_context(cannot_write)?;
    fill(temporary.as_file())?;
    let mut temporary = temporary.into_temp_path();
    rename_when_free(&temporary, &destination).with_context(cannot_write)?;
    temporary.disable_cleanup(true);
    Ok(())
}

/// Writes an export, unless one of its files is among `inputs`. Those are listed only if a file exists.
pub fn write_export(export: &Export, inputs: impl FnOnce() -> Vec<PathBuf>) -> Result<()> {
    let inputs = if export.paths().any(Path::exists) { inputs() } else { Vec::new() };
    for path in export.paths() {
        refuse_input(path, || inputs.clone())?;
        prepare_world(path);
    }
    Ok(write_guarded(export, |step| interrupt::uninterrupted(step))?)
}

/// To be called before the library writes a world file at `path`, so that a signal removes its temporary file.
pub fn prepare_world(path: &Path) {
    interrupt::clean_on_signal(folder_of(&path.canonicalize().unwrap_or_else(|_| path.into())));
}

/// An empty file beside `destination` with the same permissions, or with those of any new file.
fn temporary_for(destination: &Path) -> io::Result<NamedTempFile> {
    let (folder, prefix) = (folder_of(destination), interrupt::temporary_prefix());
    interrupt::clean_on_signal(folder);
    let create = || tempfile::Builder::new().prefix(&prefix).make_in(folder, |name| File::create_new(name));
    let temporary = interrupt::uninterrupted(create)?;
    if let Ok(old) = fs::metadata(destination) {
        keep_access(temporary.as_file(), &old)?;
    }
    Ok(temporary)
}
