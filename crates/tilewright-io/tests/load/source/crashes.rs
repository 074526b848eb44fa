//! Saves that are killed or run out of room, in a child process that runs [`child`].

use std::io::{BufRead, BufReader};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use tilewright_core::{LayerKind, Map, Value};
use tilewright_io::world::WorldErrorKind;

use super::tiled::tmx;
use super::{open, paint, tile};
use crate::folder::{Folder, layer};

const PATH: &str = "TILEWRIGHT_TEST_SOURCE";
const FULL: &str = "TILEWRIGHT_TEST_FULL_DISK";

/// Each map's first layer is in a file of over a megabyte, which is quick to load and slow to write.
fn folder() -> Folder {
    let (folder, padding) = (Folder::new(), " ".repeat(1 << 20));
    folder.write(
        "map.tmx",
        tmx("", "<layer name='l'><data encoding='csv'>1,2,3,4,5,6</data></layer>") + &padding,
    );
    folder.write("map.toml", format!("tile_size = 4\n{}", layer("tiles = 'c.csv'\ntileset = 'a.png'")));
    folder.write("c.csv", "1,2,3\n4,5,6\n".to_owned() + &padding);
    folder
}

fn spawn_child(shell: &str, folder: &Folder, name: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", &format!("{shell} exec \"$0\" --exact source::crashes::child --ignored --nocapture")]);
    command.arg(env::current_exe().unwrap()).env(PATH, folder.path(name)).stdout(Stdio::piped());
    command
}

#[test]
#[ignore = "other tests run it in a process of its own"]
fn child() {
    let Some(path) = env::var_os(PATH) else { return };
    let (mut map, mut source) = open(path.as_ref());
    let edit = |map: &mut Map, index| paint(map, 0, [0, 0], tile(map, 0, index));
    if env::var_os(FULL).is_some() {
        map.add_layer("new", LayerKind::Tiles);
        edit(&mut map, 8);
        assert_eq!(source.save(&map).unwrap_err().kind(), WorldErrorKind::Io);
        return println!("refused");
    }
    println!("saving");
    for index in [8, 0].into_iter().cycle() {
        edit(&mut map, index);
        source.save(&map).unwrap();
    }
}

#[test]
fn a_killed_save_leaves_the_old_file_or_the_new() {
    let (folder, mut rng) = (folder(), fastrand::Rng::with_seed(1));
    let drafts = || fs::read_dir(folder.path("")).unwrap().count() - 5;
    let mut cut_short = 0;
    for (name, file) in [("map.tmx", "map.tmx"), ("map.toml", "c.csv")] {
        let old = folder.text(file);
        for _ in 0..5 {
            let (before, mut child) = (drafts(), spawn_child("", &folder, name).spawn().unwrap());
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            assert!(lines.any(|line| line.unwrap().ends_with("saving")));
            while drafts() == before {
                assert!(child.try_wait().unwrap().is_none());
            }
            thread::sleep(Duration::from_micros(rng.u64(..40).pow(2)));
            child.kill().unwrap();
            child.wait().unwrap();
            cut_short += drafts() - before;
            assert!([&old, &old.replace("1,2,3", "9,2,3")].contains(&&folder.text(file)));
        }
    }
    assert!(cut_short > 0);
}

#[test]
fn a_full_disk_changes_no_file() {
    let folder = folder();
    let before = folder.contents();
    for name in ["map.tmx", "map.toml"] {
        // The manifest and the new layer's file fit, and the last file does not.
        let output =
            spawn_child("trap '' XFSZ; ulimit -f 64;", &folder, name).env(FULL, "1").output().unwrap();
        assert!(
            output.status.success() && String::from_utf8_lossy(&output.stdout).contains("refused"),
            "{output:?}"
        );
        assert!(folder.contents() == before);
    }
}

#[test]
fn a_symbolic_link_and_permissions_are_kept() {
    let folder = folder();
    fs::set_permissions(folder.path("map.tmx"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("map.tmx", folder.path("link.tmx")).unwrap();
    folder.edit("link.tmx", |map| paint(map, 0, [0, 0], Value::Empty));
    assert!(folder.path("link.tmx").is_symlink() && folder.text("map.tmx").contains(">0,2,3"));
    assert_eq!(fs::metadata(folder.path("map.tmx")).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn the_owner_and_group_are_kept() {
    use std::os::unix::fs::{MetadataExt, chown};
    let folder = folder();
    // Only root can give the file away.
    let _ = chown(folder.path("map.tmx"), Some(1234), Some(5678));
    let owner = || fs::metadata(folder.path("map.tmx")).map(|it| (it.uid(), it.gid())).unwrap();
    let before = owner();
    folder.edit("map.tmx", |map| paint(map, 0, [0, 0], Value::Empty));
    assert_eq!(owner(), before);
}
