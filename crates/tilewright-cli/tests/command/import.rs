//! `tilewright import`, and world files as the map of other commands.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use tempfile::TempDir;
use tilewright::world::{SaveOptions, WorldFile};
use tilewright::{
    Cell, CellRect, GeneratorId, Interest, LayerKind, Map, Samples, StreamOptions, Streamer, Value,
};

const TILEWRIGHT: &str = env!("CARGO_BIN_EXE_tilewright");

struct Folder(TempDir);

impl Folder {
    /// Has `a.toml` and `b.toml`: square maps of 4x4-pixel cells with different random tiles.
    fn new(side: u32) -> Self {
        let folder = Self(TempDir::new().unwrap());
        let sheet = image::RgbImage::from_fn(64, 64, |x, y| image::Rgb([4 * x as u8, 4 * y as u8, 99]));
        sheet.save(folder.path("tiles.png")).unwrap();
        for name in ["a", "b"] {
            let mut rng = fastrand::Rng::with_seed(name.as_bytes()[0].into());
            let cells = image::GrayImage::from_fn(side, side, |_, _| image::Luma([rng.u8(..)]));
            cells.save(folder.path(&format!("{name}.png"))).unwrap();
            let layer =
                format!("[[layer]]\nname = \"floor\"\ntiles = \"{name}.png\"\ntileset = \"tiles.png\"");
            fs::write(folder.path(&format!("{name}.toml")), format!("tile_size = 4\n{layer}")).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(TILEWRIGHT);
        command.args(line.split(' ')).current_dir(self.0.path());
        command
    }

    /// Expects this exit status, and a message with these words, or none.
    #[track_caller]
    fn run(&self, line: &str, status: i32, words: &str) {
        let output = self.command(line).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(status), "{message}");
        assert!(message.contains(words) && message.is_empty() == words.is_empty(), "{message}");
    }

    fn picture(&self, map: &str) -> Vec<u8> {
        self.run(&format!("render {map} --backend cpu -o out.png"), 0, "");
        self.bytes("out.png")
    }

    fn drafts(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.0.path()).unwrap().flatten();
        files.filter(|it| it.file_name().to_string_lossy().starts_with('.')).map(|it| it.path()).collect()
    }
}

#[test]
fn an_imported_map_draws_the_same_without_its_files() {
    let folder = Folder::new(70);
    let expected = folder.picture("a.toml");
    folder.run("import a.toml -o a.tilewright", 0, "");
    ["a.toml", "a.png", "tiles.png"].iter().for_each(|name| fs::remove_file(folder.path(name)).unwrap());
    assert!(folder.picture("a.tilewright") == expected);
}

#[test]
fn only_force_replaces_and_only_a_sound_world() {
    let folder = Folder::new(8);
    folder.run("import a.toml -o w.tilewright", 0, "");
    let first = folder.bytes("w.tilewright");
    folder.run("import b.toml -o w.tilewright", 1, "--force replaces it");
    folder.run("import c.toml -o w.tilewright --force", 1, "c.toml: file not found");
    folder.run("import b.toml -o w.png", 2, "name it .tilewright");
    assert!(folder.bytes("w.tilewright") == first);
    folder.run("import b.toml -o w.tilewright --force", 0, "");
    assert!(folder.picture("w.tilewright") == folder.picture("b.toml"));

    fs::write(folder.path("w.tilewright"), &first[..5000]).unwrap();
    folder.run("info w.tilewright", 1, "w.tilewright: the world file is damaged");
    folder.run("import b.toml -o w.tilewright --force", 1, "move it away");
    assert!(folder.bytes("w.tilewright") == first[..5000] && folder.drafts().is_empty());
}

#[test]
fn a_region_is_widened_to_cells_and_kept_within_the_map() {
    let folder = Folder::new(200);
    folder.run("import a.toml -o w.tilewright --region 800,0,5,5", 1, "outside the map");
    folder.run("import a.toml -o w.tilewright --region -9,7,602,9000", 0, "");
    let part = tilewright::load(folder.path("w.tilewright")).unwrap();
    assert_eq!(part.bounds(), Some(CellRect::new(0, 1, 149, 199)));
    assert!(folder.picture("w.tilewright") == folder.picture("a.toml --region 0,4,596,796"));
}

#[test]
fn a_saved_demo_gets_its_land_back_and_a_region_bakes_it() {
    let folder = Folder::new(1);
    folder.run("import demo -o w.tilewright", 1, "--region");
    folder.run("import demo -o w.tilewright --region 0,0,262145,262144", 1, "16384x16384");
    let (mut demo, bounds) = (tilewright_demo::map(), CellRect::new(-10, -70, 30, 80));
    let ground = demo.layers()[0].id();
    demo.layer_mut(ground).set(Cell::new(3, 3), Value::Empty).unwrap();
    WorldFile::create(folder.path("saved.tilewright"), &demo, &SaveOptions::default().data("key", [1]))
        .unwrap();
    folder.run("import saved.tilewright -o w.tilewright --region -160,-1120,480,1280", 0, "");

    let mut file = WorldFile::open(folder.path("w.tilewright")).unwrap();
    let baked = file.load().unwrap();
    // Trees and houses reach into the region from the cells around it.
    assert_eq!((baked.bounds(), baked.generator_id()), (Some(CellRect::new(-15, -71, 36, 86)), None));
    assert_eq!(file.data("key").unwrap(), Some(vec![1]));
    Streamer::new(StreamOptions::default()).wait(&mut demo, &[Interest::rect(bounds)]);
    for layer in demo.layers() {
        assert!(bounds.cells().all(|cell| baked.layer(layer.id()).get(cell) == layer.get(cell)));
    }
    assert_ne!(baked.layer(ground).get(Cell::new(4, 3)), Value::Empty);

    let forest = "--region -391200,357900,200,150";
    folder.run(&format!("import saved.tilewright -o forest.tilewright {forest}"), 0, "");
    let [part, whole] =
        ["forest", "saved"].map(|name| folder.picture(&format!("{name}.tilewright {forest}")));
    assert!(part == whole);
}

#[test]
fn a_world_of_another_generator_opens_with_a_warning() {
    let (folder, mut map) = (Folder::new(1), Map::new([4, 4]).unwrap());
    let layer = map.add_layer("cost", LayerKind::Numbers);
    map.set_generator(GeneratorId::new("caves", 2, 5), &[layer], |_: &mut Samples| Ok(())).unwrap();
    WorldFile::create(folder.path("w.tilewright"), &map, &SaveOptions::default()).unwrap();
    folder.run("info w.tilewright", 0, "warning: w.tilewright: the land is missing");
    folder.run("render w.tilewright -o out.png --strict", 1, "\"caves\" (version 2, seed 5)");
}

#[cfg(unix)]
#[test]
fn a_killed_import_leaves_the_old_world_or_the_new() {
    kill_imports(20);
}

#[cfg(unix)]
#[test]
#[ignore = "scripts/check-release.sh runs it"]
fn a_hundred_killed_imports_leave_the_old_world_or_the_new() {
    kill_imports(100);
}

#[cfg(unix)]
fn kill_imports(kills: u32) {
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    let (folder, mut rng) = (Folder::new(512), fastrand::Rng::with_seed(1));
    let [old, new] = ["a", "b"].map(|name| {
        folder.run(&format!("import {name}.toml -o {name}.tilewright"), 0, "");
        folder.bytes(&format!("{name}.tilewright"))
    });
    let (mut length, mut mid_write) = (Duration::ZERO, 0);
    for round in 0..=kills {
        fs::write(folder.path("w.tilewright"), &old).unwrap();
        let mut child = folder.command("import b.toml -o w.tilewright --force").spawn().unwrap();
        // Until there is a draft it only reads.
        while folder.drafts().is_empty() && child.try_wait().unwrap().is_none() {
            sleep(Duration::from_micros(100));
        }
        let started = Instant::now();
        if round == 0 {
            assert!(child.wait().unwrap().success());
            length = started.elapsed();
        }
        sleep(length.mul_f64(rng.f64() * 1.1));
        child.kill().unwrap();
        child.wait().unwrap();
        for draft in folder.drafts() {
            mid_write += 1;
            fs::remove_file(draft).unwrap();
        }
        // The same map always gives the same bytes.
        let found = folder.bytes("w.tilewright");
        assert!(found == new || (found == old && round > 0), "round {round}");
        WorldFile::open(folder.path("w.tilewright")).unwrap();
    }
    println!("{mid_write} kills left a draft");
    assert!(mid_write >= kills / 10);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_world() {
    let folder = Folder::new(512);
    folder.run("import a.toml -o w.tilewright --region 0,0,9,9", 0, "");
    let old = folder.bytes("w.tilewright");
    let script = "trap '' XFSZ; ulimit -f 100; exec \"$0\" import b.toml -o w.tilewright --force";
    let output =
        Command::new("sh").args(["-c", script, TILEWRIGHT]).current_dir(folder.0.path()).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("the disk is full"), "{message}");
    assert!(folder.bytes("w.tilewright") == old && folder.drafts().is_empty());
}

#[test]
fn a_region_keeps_the_tall_and_moved_tiles_that_show_in_it() {
    let project = crate::render::Project::new();
    project.write(
        "c.csv",
        &(0..30)
            .map(|y| (0..30).map(|x| ((x * x + y) % 3).to_string() + ",").collect::<String>() + "\n")
            .collect::<String>(),
    );
    for grid in ["'orthogonal'", "'isometric'", "'hexagonal'", "'oblique', skew = [2, 0]"] {
        let art = "tileset = [{ name = 't', image = 'tiles.png', tile_size = [16, 8], offset = [0, -9] }]";
        let layer = "layer = [{ name = 'a', tiles = 'c.csv', tileset = 't', offset = [13, 0] }]";
        project.write("m.toml", &format!("tile_size = 4\ngrid = {{ kind = {grid} }}\n{art}\n{layer}"));
        assert!(project.run("import m.toml -o m.tilewright --force --region 30,40,9,7").status.success());
        assert!(
            project.render("m.toml --region 30,40,9,7") == project.render("m.tilewright --region 30,40,9,7"),
            "{grid}"
        );
    }
}
