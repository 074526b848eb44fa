//! `tiles`, run on a folder that it wrote before.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::Instant;

use super::{files, tiles};
use crate::render::Project;

/// Levels 0 to 2.
const LARGE: &str = "map.toml --region 0,0,600,300";
/// Levels 0 and 1, in another colour.
const SMALL: &str = "map.toml --region 0,0,300,200 --background #ff00ff";

type Files = BTreeMap<PathBuf, Vec<u8>>;

fn relative_files(folder: &Path) -> Files {
    files(folder)
        .into_iter()
        .map(|(path, bytes)| (path.strip_prefix(folder).unwrap().into(), bytes))
        .collect()
}

/// What the command writes to a new folder.
fn fresh(project: &Project, args: &str) -> Files {
    let folder = project.path("fresh");
    assert!(project.run(&format!("tiles {args} -o fresh")).status.success());
    let written = relative_files(&folder);
    fs::remove_dir_all(folder).unwrap();
    written
}

fn only_tiles(mut files: Files) -> Files {
    files.retain(|path, _| path.iter().count() == 3 && path.extension().is_some_and(|it| it == "png"));
    files
}

fn put(path: &Path, bytes: impl AsRef<[u8]>) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, bytes).unwrap();
}

fn page(site: &Path) -> String {
    fs::read_to_string(site.join("index.html")).unwrap()
}

/// Checks that a run is refused and leaves the site as it was, and gives its message.
#[track_caller]
fn refusal(project: &Project, args: &str) -> String {
    let before = files(&project.path("site"));
    let message = project.refusal(project.command(&format!("tiles {args} -o site")), 1);
    assert!(files(&project.path("site")) == before);
    message
}

#[test]
fn only_tiles_are_deleted() {
    let project = Project::new();
    put(&project.path("site/.git/HEAD"), "mine");
    let site = tiles(&project, LARGE);
    let own =
        [".git/HEAD", "0/a.txt", "1/0/00.png", "1/0/0.jpg", "2/0/old/0.png", "2/3/0.png", "3/0/0.png", "39"];
    own.iter().for_each(|name| put(&site.join(name), "mine"));
    for args in [SMALL, &format!("{LARGE} --format webp"), LARGE] {
        tiles(&project, args);
        let mut expected = fresh(&project, args);
        expected.extend(own.map(|name| (PathBuf::from(name), b"mine".to_vec())));
        assert!(relative_files(&site) == expected, "{args}");
    }
}

#[test]
fn a_file_with_the_name_of_a_new_tile_is_not_replaced() {
    for name in ["2", "2/1", "2/1/1.png"] {
        let project = Project::new();
        put(&tiles(&project, SMALL).join(name), "mine");
        assert!(refusal(&project, LARGE).contains("the map's tiles need this name"));
    }
}

#[test]
fn a_file_that_the_map_reads_is_not_replaced() {
    let project = Project::new();
    tiles(&project, LARGE);
    project.write(
        "map.toml",
        "tile_size = 8\n[[layer]]\nname = 'a'\ntiles = 'floor.csv'\ntileset = 'site/2/0/0.png'",
    );
    assert!(refusal(&project, SMALL).contains("0.png: the map uses this file"));
}

#[test]
fn a_second_run_at_once_is_refused() {
    let project = Project::new();
    let lock = File::open(tiles(&project, LARGE).join(".tilewright-lock")).unwrap();
    lock.lock_shared().unwrap();
    assert!(refusal(&project, SMALL).contains("another run is writing"));
}

#[test]
fn missing_and_truncated_tiles_are_repaired() {
    for format in ["png", "webp"] {
        let (project, args) = (Project::new(), format!("map.toml --region 0,0,2100,10 --format {format}"));
        let site = tiles(&project, &args);
        let whole = files(&site);
        for name in ["4/8/0", "3/1/0", "1/0/0", "0/0/0"] {
            let path = site.join(name).with_extension(format);
            for kept in [None, Some(0), Some(whole[&path].len() / 2)] {
                fs::remove_file(&path).unwrap();
                kept.into_iter().for_each(|length| put(&path, &whole[&path][..length]));
                tiles(&project, &args);
                assert!(files(&site) == whole, "{path:?} {kept:?}");
            }
        }
    }
}

#[test]
fn the_page_keeps_its_edits_and_follows_the_title() {
    let project = Project::new();
    let site = tiles(&project, &format!("{LARGE} --title </title>&"));
    assert!(page(&site).contains("<title>&lt;/title&gt;&amp;</title>"));
    put(&site.join("index.html"), page(&site) + "<p>Mine</p>");
    tiles(&project, &format!("{SMALL} --title Second"));
    assert!(page(&site).contains("<title>Second</title>") && page(&site).ends_with("<p>Mine</p>"));

    let retitled = page(&site).replace("Second", "Mine");
    put(&site.join("index.html"), &retitled);
    tiles(&project, LARGE);
    assert_eq!(page(&site), retitled);
}

#[test]
fn a_site_of_the_first_release_is_taken_over() {
    let settings = r#"{"deepest":2,"extension":"png","fullZoom":2,"region":[0,0,600,300],"title":"map"}"#;
    let first = include_str!("first_release.html").replace("SETTINGS", settings);
    let (viewer, marker) = (r#"<script src="tilewright-viewer.js">"#, "L.marker([1, 1]).addTo(map);");
    for (html, kept, has_viewer) in [
        (first.clone(), "<title>map</title>", true),
        (first.replace('\n', "\r\n") + "<p>Mine</p>", "<p>Mine</p>", true),
        (first.replace("  follow();", marker), marker, false),
        (format!("{first}<script>{marker}</script>"), marker, false),
        ("<p>Mine</p>".into(), "<p>Mine</p>", false),
    ] {
        let project = Project::new();
        let site = project.path("site");
        only_tiles(fresh(&project, LARGE)).iter().for_each(|(path, bytes)| put(&site.join(path), bytes));
        put(&site.join("2/0/1.png.draft"), "");
        put(&site.join("3/0/0.png"), "mine");
        put(&site.join(".tilewright-tiles"), "0123456789abcdef\n");
        put(&site.join("index.html"), &html);
        tiles(&project, SMALL);

        let mut expected = only_tiles(fresh(&project, SMALL));
        expected.insert("3/0/0.png".into(), "mine".into());
        assert!(only_tiles(relative_files(&site)) == expected && !site.join("2").exists());
        let page = page(&site);
        assert!(page.contains(kept) && page.contains(viewer) == has_viewer, "{page}");
        assert_eq!(page.contains("[0,0,300,200]") && page.contains("png?v="), kept == marker, "{page}");
    }
}

#[cfg(unix)]
#[test]
fn permissions_are_kept() {
    use std::os::unix::fs::PermissionsExt;
    let project = Project::new();
    let site = tiles(&project, LARGE);
    let modes =
        [("1", 0o750), ("1/0/0.png", 0o640), ("index.html", 0o664), ("tilewright-settings.js", 0o604)];
    for (name, mode) in modes {
        fs::set_permissions(site.join(name), fs::Permissions::from_mode(mode)).unwrap();
    }
    tiles(&project, &format!("{SMALL} --title Other"));
    for (name, mode) in modes {
        assert_eq!(site.join(name).metadata().unwrap().permissions().mode() & 0o777, mode, "{name}");
    }
}

#[test]
fn a_killed_run_leaves_the_page_one_whole_version() {
    let project = Project::new();
    let versions = [LARGE, SMALL].map(|args| only_tiles(fresh(&project, args)));
    let site = tiles(&project, SMALL);
    let start = Instant::now();
    tiles(&project, LARGE);
    let (length, whole) = (start.elapsed(), files(&site));
    for tenths in 1..=10 {
        let mut run = project.command(&format!("tiles {SMALL} -o site")).spawn().unwrap();
        std::thread::sleep(length * tenths / 10);
        run.kill().and_then(|()| run.wait()).unwrap();
        let settings = fs::read_to_string(site.join("tilewright-settings.js")).unwrap();
        let json = settings.trim_start_matches("showTiles(").trim_end_matches(");\n");
        let settings: serde_json::Value = serde_json::from_str(json).unwrap();
        let shown = only_tiles(relative_files(&site.join(settings["folder"].as_str().unwrap())));
        assert!(shown == versions[usize::from(settings["deepest"] == 1)], "after {tenths} tenths");
        tiles(&project, LARGE);
        assert!(files(&site) == whole);
    }
}
