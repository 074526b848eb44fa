//! Saving, exporting and quitting, with the dialogs answered.

use tempfile::TempDir;
use tilewright::Value;
use tilewright::world::{SaveOptions, WorldFile};

use super::super::args::ViewArgs;
use super::super::edit::tests::{dab, dabbed, numbers, paint};
use super::super::load::load;
use super::*;

/// A world file with game data, opened and with one unsaved edit.
fn edited() -> (TempDir, Saver, Levels) {
    let (folder, map) = (TempDir::new().unwrap(), numbers().0);
    let options = SaveOptions::default().data("hero", "Ada");
    let path = folder.path().join("a.tilewright");
    WorldFile::create(&path, &map, &options).unwrap();
    let (mut levels, saver) = load(&ViewArgs { map: path, ..ViewArgs::default() }).unwrap();
    dab(levels.document(), 1);
    (folder, saver, levels)
}

fn settle(saver: &mut Saver, levels: &mut Levels) -> Option<String> {
    let mut warning = saver.advance(levels);
    while saver.is_saving() {
        std::thread::yield_now();
        warning = warning.or(saver.advance(levels));
    }
    warning.map(|notice| notice.text)
}

fn saved(folder: &TempDir, name: &str) -> Value {
    dabbed(&WorldFile::open(folder.path().join(name)).unwrap().load().unwrap())
}

#[test]
fn quitting_waits_for_a_save_and_then_asks_about_edits_made_during_it() {
    let (folder, mut saver, mut levels) = edited();
    saver.request(Request::Save, &mut levels);
    dab(levels.document(), 2);
    saver.ask_to_quit(&mut levels);
    assert!(!saver.may_close(&levels));
    settle(&mut saver, &mut levels);
    assert_eq!((&saver.dialog, saved(&folder, "a.tilewright")), (&Some(Dialog::Unsaved), 1.into()));
    saver.answer(Answer::Save, &mut levels);
    assert!(!saver.may_close(&levels));
    settle(&mut saver, &mut levels);
    assert!(saver.may_close(&levels));
    assert_eq!(saved(&folder, "a.tilewright"), 2.into());
}

#[test]
fn a_save_asked_for_during_another_follows_it() {
    let (folder, mut saver, mut levels) = edited();
    saver.request(Request::Save, &mut levels);
    dab(levels.document(), 2);
    saver.request(Request::Save, &mut levels);
    settle(&mut saver, &mut levels);
    assert_eq!((levels.is_unsaved(), saved(&folder, "a.tilewright")), (false, 2.into()));
}

#[test]
fn a_save_never_replaces_a_file_of_the_map() {
    let folder = TempDir::new().unwrap();
    let [path, cells, link] = ["m.toml", "c.csv", "m.tilewright"].map(|name| folder.path().join(name));
    std::fs::write(&path, "tile_size = 1\nlayer = [{ name = 'a', numbers = 'c.csv' }]").unwrap();
    std::fs::write(&cells, "1").unwrap();
    std::fs::hard_link(&cells, &link).unwrap();
    let (mut levels, mut saver) = load(&ViewArgs { map: path, ..ViewArgs::default() }).unwrap();
    saver.answer(Answer::SaveTo { path: link, replace: true }, &mut levels);
    settle(&mut saver, &mut levels);
    let Some(Dialog::SaveAs { problem: Some(problem), .. }) = saver.dialog else { panic!("it was saved") };
    assert!(problem.contains("the map uses this file"), "{problem}");
}

/// A Tiled map of two empty cells, opened and with the first one painted.
fn edited_tiled_map() -> (TempDir, Saver, Levels) {
    const MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="1" tileheight="1">
 <tileset firstgid="1" name="t" tilewidth="1" tileheight="1"><image source="t.png"/></tileset>
 <layer name="a" width="2" height="1"><data encoding="csv">0,0</data></layer>
</map>"#;
    let folder = TempDir::new().unwrap();
    std::fs::write(folder.path().join("m.tmx"), MAP).unwrap();
    image::GrayImage::new(1, 1).save(folder.path().join("t.png")).unwrap();
    let (mut levels, saver) =
        load(&ViewArgs { map: folder.path().join("m.tmx"), ..ViewArgs::default() }).unwrap();
    let (layer, tile) = (levels.map().layers()[0].id(), levels.map().tilesets()[0].tile(0));
    paint(levels.document(), layer, tile.into(), [0, 0]);
    (folder, saver, levels)
}

fn is_painted(path: PathBuf) -> bool {
    dabbed(&tilewright::load(path).unwrap()) != Value::Empty
}

#[test]
fn the_source_is_written_after_one_question_even_through_save_as() {
    let (folder, mut saver, mut levels) = edited_tiled_map();
    let path = || folder.path().join("m.tmx");
    for answer in [Answer::Cancel, Answer::Save] {
        saver.answer(Answer::SaveTo { path: path(), replace: false }, &mut levels);
        settle(&mut saver, &mut levels);
        assert!(matches!(&saver.dialog, Some(Dialog::Source(files)) if files.ends_with("m.tmx")));
        assert!(!is_painted(path()));
        saver.answer(answer, &mut levels);
    }
    settle(&mut saver, &mut levels);
    assert!(is_painted(path()) && !levels.is_unsaved());
    levels.document().undo();
    saver.request(Request::Save, &mut levels);
    settle(&mut saver, &mut levels);
    assert!(!is_painted(path()) && !levels.is_unsaved() && !saver.is_asking());
}

#[test]
fn a_source_that_has_changed_is_left_alone_and_enter_saves_nowhere_else() {
    let (folder, mut saver, mut levels) = edited_tiled_map();
    std::fs::write(folder.path().join("m.tmx"), "theirs").unwrap();
    saver.request(Request::Save, &mut levels);
    settle(&mut saver, &mut levels);
    assert!(matches!(&saver.dialog, Some(Dialog::SaveAs { typed, problem: Some(_) }) if typed.is_empty()));
    assert_eq!(std::fs::read(folder.path().join("m.tmx")).unwrap(), b"theirs");
}

#[test]
fn save_as_exports_a_copy_to_a_tiled_name_and_refuses_other_formats() {
    let (folder, mut saver, mut levels) = edited_tiled_map();
    let mut save_to = |name: &str| {
        saver.answer(Answer::SaveTo { path: folder.path().join(name), replace: false }, &mut levels);
        (settle(&mut saver, &mut levels), saver.dialog.take())
    };
    assert!(save_to("copy.tmj").0.unwrap().contains("still unsaved"));
    assert!(is_painted(folder.path().join("copy.tmj")) && !is_painted(folder.path().join("m.tmx")));
    assert!(matches!(save_to("copy.tmj").1, Some(Dialog::Replace { .. })));
    assert!(
        matches!(save_to("copy.ldtk").1, Some(Dialog::SaveAs { problem: Some(it), .. }) if it.contains(".tmx"))
    );
}

#[test]
fn the_demo_is_saved_with_an_added_layer_and_opens_with_its_land() {
    let folder = TempDir::new().unwrap();
    let (mut levels, mut saver) = load(&ViewArgs { map: "demo".into(), ..ViewArgs::default() }).unwrap();
    let lowest = levels.map().layers()[0].id();
    let layer = levels.document().add_layer("walls", tilewright::LayerKind::Numbers, Some(lowest));
    paint(levels.document(), layer, 7.into(), [0, 0]);
    let path = folder.path().join("demo.tilewright");
    saver.answer(Answer::SaveTo { path: path.clone(), replace: false }, &mut levels);
    settle(&mut saver, &mut levels);
    let (levels, _) = load(&ViewArgs { map: path, ..ViewArgs::default() }).unwrap();
    assert_eq!((levels.map().layers()[1].get(Default::default()), &levels.warnings[..]), (7.into(), &[][..]));
}

#[test]
fn a_world_file_of_several_levels_keeps_its_links_through_save_and_save_as() {
    let (folder, ..) = edited_tiled_map();
    let [world, own, other] =
        ["w.world", "a.tilewright", "b.tilewright"].map(|name| folder.path().join(name));
    std::fs::copy(folder.path().join("m.tmx"), folder.path().join("n.tmx")).unwrap();
    std::fs::write(
        &world,
        r#"{"maps": [{"fileName": "m.tmx", "x": 0, "y": 0}, {"fileName": "n.tmx", "x": 2, "y": 0}]}"#,
    )
    .unwrap();
    let mut project = tilewright::Project::open_blocking(world).unwrap();
    let maps = [0, 1].map(|level| project.load_blocking(level).unwrap());
    WorldFile::create_project(&own, &project, &maps, &SaveOptions::default().link_tileset("t", "t.png"))
        .unwrap();
    let (mut levels, mut saver) = load(&ViewArgs { map: own.clone(), ..ViewArgs::default() }).unwrap();
    for answer in [Answer::Save, Answer::SaveTo { path: other.clone(), replace: false }] {
        saver.answer(answer, &mut levels);
        settle(&mut saver, &mut levels);
        assert_eq!(saver.dialog, None);
    }
    assert_eq!(
        [own, other].map(|path| crate::shared::internals::linked_images(&path).unwrap().len()),
        [2, 2]
    );
}

#[test]
fn edits_outlive_a_failed_save_and_can_go_elsewhere() {
    let (folder, mut saver, mut levels) = edited();
    std::fs::remove_file(folder.path().join("a.tilewright")).unwrap();
    saver.ask_to_quit(&mut levels);
    saver.answer(Answer::Save, &mut levels);
    settle(&mut saver, &mut levels);
    assert!(matches!(saver.dialog, Some(Dialog::SaveAs { problem: Some(_), .. })));
    assert!(levels.is_unsaved() && !saver.may_close(&levels));
    saver.answer(Answer::SaveTo { path: folder.path().join("b.tilewright"), replace: false }, &mut levels);
    assert!(settle(&mut saver, &mut levels).unwrap().contains("without the game's own data"));
    assert_eq!(saved(&folder, "b.tilewright"), 1.into());
}

/// A world of these maps, with the first cell of each painted. The map in `deep` has a file property.
fn edited_world(names: [&str; 2]) -> (TempDir, Saver, Levels) {
    let (folder, ..) = edited_tiled_map();
    let property = "<properties><property name='song' type='file' value='a.ogg'/></properties></map>";
    let map = std::fs::read_to_string(folder.path().join("m.tmx")).unwrap();
    std::fs::create_dir(folder.path().join("deep")).unwrap();
    std::fs::write(
        folder.path().join("deep/n.tmx"),
        map.replace("t.png", "../t.png").replace("</map>", property),
    )
    .unwrap();
    let maps = [0, 1].map(|at| serde_json::json!({"fileName": names[at], "x": 2 * at, "y": 0}));
    std::fs::write(folder.path().join("w.world"), serde_json::json!({ "maps": maps }).to_string()).unwrap();
    let (mut levels, saver) =
        load(&ViewArgs { map: folder.path().join("w.world"), ..ViewArgs::default() }).unwrap();
    for level in [1, 0] {
        levels.choose(level);
        let document = levels.document();
        let (layer, tile) = (document.map.layers()[0].id(), document.map.tilesets()[0].tile(0));
        paint(document, layer, tile.into(), [0, 0]);
    }
    (folder, saver, levels)
}

#[test]
fn a_map_that_is_edited_in_two_places_of_a_world_is_not_written() {
    let (folder, mut saver, mut levels) = edited_world(["m.tmx", "m.tmx"]);
    saver.request(Request::Save, &mut levels);
    settle(&mut saver, &mut levels);
    let Some(Dialog::SaveAs { problem: Some(problem), .. }) = saver.dialog else {
        panic!("it was not refused")
    };
    assert!(problem.contains("more than once") && !is_painted(folder.path().join("m.tmx")), "{problem}");
}

#[test]
fn file_properties_of_an_exported_level_lead_from_its_own_map() {
    let (folder, mut saver, mut levels) = edited_world(["deep/n.tmx", "deep/n.tmx"]);
    saver.answer(Answer::SaveTo { path: folder.path().join("copy.tmx"), replace: false }, &mut levels);
    settle(&mut saver, &mut levels);
    assert!(std::fs::read_to_string(folder.path().join("copy.tmx")).unwrap().contains("\"deep/a.ogg\""));
}
