//! Renaming a finished file into place, on systems and volumes that make that hard.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::thread;
use std::time::Duration;

use tempfile::TempPath;

/// The pauses between tries, which add up to about two seconds.
const PAUSES_MS: [u64; 8] = [10, 20, 40, 80, 160, 320, 640, 800];

/// As [`fs::rename`], but waits a little for a program that holds either file.
pub fn rename_when_free(from: &Path, to: &Path) -> io::Result<()> {
    retrying(is_held, || fs::rename(from, to))
}

/// Moves `file` to `destination`, or removes it if that fails.
pub(super) fn into_place(mut file: TempPath, destination: &Path, replace: bool) -> io::Result<()> {
    if replace {
        return rename_when_free(&file, destination).inspect(|()| file.disable_cleanup(true));
    }
    match file.persist_noclobber(destination) {
        // The file may be held, and volumes that lack the exclusive rename do not agree on the error that says so.
        Err(failed) if failed.error.kind() != ErrorKind::AlreadyExists => {
            over_claim(failed.path, destination)
        }
        renamed => renamed.map_err(|failed| failed.error),
    }
}

/// Replaces nobody's file without an exclusive rename, by first taking the name with an empty file.
fn over_claim(file: TempPath, destination: &Path) -> io::Result<()> {
    File::create_new(destination)?;
    into_place(file, destination, true).inspect_err(|_| drop(fs::remove_file(destination)))
}

fn retrying(
    may_pass: impl Fn(&io::Error) -> bool,
    mut rename: impl FnMut() -> io::Result<()>,
) -> io::Result<()> {
    for pause in PAUSES_MS {
        match rename() {
            Err(error) if may_pass(&error) => thread::sleep(Duration::from_millis(pause)),
            renamed => return renamed,
        }
    }
    rename()
}

/// Windows refuses a rename while a virus scanner, an indexer or a sync client has either file open.
fn is_held(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    const LOCK_VIOLATION: i32 = 33;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION | LOCK_VIOLATION))
}

#[cfg(test)]
mod tests {
    use tempfile::{NamedTempFile, TempDir};

    use super::*;

    fn draft(folder: &TempDir, text: &str) -> TempPath {
        let file = NamedTempFile::new_in(folder).unwrap().into_temp_path();
        fs::write(&file, text).unwrap();
        file
    }

    #[test]
    fn only_a_file_that_is_held_is_tried_again() {
        for (kind, tries_expected) in [(ErrorKind::StorageFull, 1), (ErrorKind::ResourceBusy, 4)] {
            let mut tries = 0;
            let rename = || {
                tries += 1;
                if tries < 4 { Err(kind.into()) } else { Ok(()) }
            };
            let renamed = retrying(|error| error.kind() == ErrorKind::ResourceBusy, rename);
            assert_eq!((tries, renamed.is_ok()), (tries_expected, tries_expected == 4));
        }
    }

    #[test]
    fn without_an_exclusive_rename_nothing_is_replaced_or_left_behind() {
        let folder = TempDir::new().unwrap();
        let destination = folder.path().join("world");
        let lost = draft(&folder, "lost");
        fs::remove_file(&lost).unwrap();
        assert_eq!(over_claim(lost, &destination).unwrap_err().kind(), ErrorKind::NotFound);
        over_claim(draft(&folder, "first"), &destination).unwrap();
        let refusal = over_claim(draft(&folder, "second"), &destination).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::AlreadyExists);
        assert_eq!(fs::read_to_string(destination).unwrap(), "first");
        assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    }
}
