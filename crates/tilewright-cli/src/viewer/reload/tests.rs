//! Reloading and saving together, as the window runs them.

use std::fs;
use std::time::Duration;

use eframe::egui::{Event, Key, Modifiers, RawInput};
use tempfile::TempDir;
use tilewright::Cell;
use tilewright::world::{SaveOptions, WorldFile};

use super::*;
use crate::viewer::edit::tests::paint;
use crate::viewer::labels;
use crate::viewer::load::load;
use crate::viewer::save::Request;

const TERRAINS: &str = "terrain = [
    { name = 'sand', image = 'sand.png', layout = 'plain' },
    { name = 'grass', image = 'grass.png', layout = 'plain' },
]";

struct Session {
    folder: TempDir,
    levels: Levels,
    saver: Saver,
    reloader: Reloader,
}

fn write_texture(folder: &TempDir, name: &str, grey: u8) {
    image::GrayImage::from_pixel(4, 4, [grey].into()).save(folder.path().join(name)).unwrap();
}

fn write_manifest(folder: &TempDir, terrains: &str) {
    let text = format!("tile_size = 4\n{terrains}\n[[layer]]\nname = 'ground'\nterrain = 'ground.csv'\n");
    fs::write(folder.path().join("map.toml"), text).unwrap();
}

/// A manifest with a row of three cells of sand.
fn sand() -> TempDir {
    let folder = TempDir::new().unwrap();
    write_texture(&folder, "sand.png", 1);
    write_texture(&folder, "grass.png", 2);
    fs::write(folder.path().join("ground.csv"), "1,1,1\n").unwrap();
    write_manifest(&folder, TERRAINS);
    folder
}

impl Session {
    fn open(folder: TempDir, map: &str) -> Self {
        let args = ViewArgs { map: folder.path().join(map), ..ViewArgs::default() };
        let (levels, saver) = load(&args).unwrap();
        let reloader = Reloader::new(args, levels.files.clone(), SystemTime::now(), &Context::default());
        Self { folder, levels, saver, reloader }
    }

    fn paint_grass(&mut self, x: i64) {
        let map = self.levels.map();
        let (layer, grass) = (map.layers()[0].id(), map.find_terrain("grass").unwrap());
        paint(self.levels.document(), layer, grass.into(), [x, 0]);
    }

    fn row(&self) -> String {
        let map = self.levels.map();
        [0, 1, 2].map(|x| labels::value(map, map.layers()[0].get(Cell::new(x, 0)))).join(" ")
    }

    /// Tells whether the levels were reloaded.
    fn frame(&mut self) -> bool {
        std::thread::sleep(Duration::from_millis(5));
        self.saver.advance(&mut self.levels);
        let newer = self.reloader.advance(&self.levels, &mut self.saver, &Context::default());
        let Some((mut levels, saver)) = newer else { return false };
        levels.inherit(&mut self.levels);
        self.levels = levels;
        self.saver.follow(saver);
        true
    }

    #[track_caller]
    fn run_until(&mut self, is_done: impl Fn(&Self, bool) -> bool) {
        let deadline = Instant::now() + Duration::from_secs(30);
        loop {
            let reloaded = self.frame();
            if is_done(self, reloaded) {
                return;
            }
            assert!(Instant::now() < deadline, "{:?}", (self.reloader.failure(), self.reloader.losses()));
        }
    }

    /// Says yes if it is asked, and tells whether it was.
    fn save(&mut self) -> bool {
        self.saver.request(Request::Save, &mut self.levels);
        self.run_until(|it, _| !it.saver.is_saving());
        let was_asked = self.saver.is_asking();
        let enter = Event::Key {
            key: Key::Enter,
            physical_key: None,
            pressed: true,
            repeat: false,
            modifiers: Modifiers::NONE,
        };
        let input = RawInput { events: vec![enter], ..RawInput::default() };
        let mut output =
            Context::default().run_ui(input, |ui| self.saver.show_dialog(ui.ctx(), &mut self.levels));
        output.textures_delta.clear();
        self.run_until(|it, _| !it.levels.is_unsaved());
        was_asked
    }

    #[track_caller]
    fn expect_reload(&mut self) {
        self.run_until(|_, reloaded| reloaded);
    }
}

#[test]
fn strokes_follow_their_terrain_through_a_changed_manifest_and_can_still_be_undone() {
    let mut session = Session::open(sand(), "map.toml");
    session.paint_grass(0);
    session.reloader.reload();
    session.expect_reload();
    session.paint_grass(1);
    write_manifest(
        &session.folder,
        &TERRAINS.replace("[\n", "[{ name = 'mud', image = 'sand.png', layout = 'plain' },"),
    );
    session.expect_reload();
    assert_eq!((session.row(), session.levels.is_unsaved()), ("grass grass mud".into(), true));
    session.levels.document().undo();
    assert_eq!(session.row(), "grass mud mud");
    session.levels.document().undo();
    assert_eq!((session.row(), session.levels.is_unsaved()), ("mud mud mud".into(), false));
}

#[test]
fn a_reload_that_would_lose_strokes_names_them_and_waits_until_they_are_undone() {
    let mut session = Session::open(sand(), "map.toml");
    session.paint_grass(0);
    write_manifest(&session.folder, "terrain = [{ name = 'sand', image = 'sand.png', layout = 'plain' }]");
    session.run_until(|it, _| it.reloader.losses().is_some());
    let losses = session.reloader.losses().unwrap();
    assert!(matches!(losses, [one] if one.contains("1 edit") && one.contains("\"grass\"")), "{losses:?}");
    assert_eq!(session.row(), "grass sand sand");
    session.levels.document().undo();
    assert!(session.frame());
    assert_eq!((session.levels.map().terrains().len(), session.reloader.losses()), (1, None));
}

#[test]
fn a_world_files_linked_image_is_watched_before_and_after_a_save() {
    let folder = sand();
    let map = tilewright::load(folder.path().join("map.toml")).unwrap();
    let options = SaveOptions::default().link_terrain("grass", "grass.png");
    WorldFile::create(folder.path().join("a.tilewright"), &map, &options).unwrap();
    let mut session = Session::open(folder, "a.tilewright");
    for x in 0..2 {
        session.paint_grass(x);
        write_texture(&session.folder, "grass.png", 50 + x as u8);
        session.expect_reload();
        session.save();
    }
    assert_eq!(Session::open(session.folder, "a.tilewright").row(), "grass grass sand");
}

#[test]
fn a_save_to_the_source_is_no_outside_change_and_merges_with_one() {
    let mut session = Session::open(sand(), "map.toml");
    let cells = session.folder.path().join("ground.csv");
    session.paint_grass(0);
    assert!(session.save());
    assert_eq!(fs::read_to_string(&cells).unwrap(), "2,1,1\n");
    assert!(!(0..150).any(|_| session.frame()));

    session.paint_grass(1);
    fs::write(&cells, "2,1,0\n").unwrap();
    session.expect_reload();
    assert!(!session.save(), "it asks only once");
    assert_eq!(fs::read_to_string(&cells).unwrap(), "2,2,0\n");
    (0..2).for_each(|_| session.levels.document().undo());
    session.save();
    assert_eq!(fs::read_to_string(&cells).unwrap(), "1,1,0\n");
}

#[test]
fn what_was_loaded_before_a_save_does_not_replace_what_was_saved() {
    let mut session = Session::open(sand(), "map.toml");
    session.paint_grass(0);
    session.reloader.reload();
    while session.reloader.latest.is_none() {
        session.reloader.latest = session.reloader.watcher.take();
        std::thread::yield_now();
    }
    session.save();
    session.expect_reload();
    assert_eq!((session.row(), session.levels.is_unsaved()), ("grass sand sand".into(), false));
}
