//! `tilewright export`.

use std::fs;

use crate::render::Project;
use crate::{files, levels};

#[track_caller]
fn export(project: &Project, args: &str) -> String {
    let output = project.run(&format!("export {args}"));
    let message = String::from_utf8_lossy(&output.stderr).into_owned();
    assert!(output.status.success(), "{message}");
    message
}

#[test]
fn levels_become_maps_and_a_world_that_places_them() {
    let project = levels::project("1.5.3");
    assert!(
        export(&project, "p.ldtk -o out.tmj").contains("out.world places a map for each of the 3 levels")
    );
    assert!(project.path("out-Attic.tmj").is_file() && !project.path("out.tmj").exists());
    let view = "--backend cpu --background none --region -10,-4,42,12";
    assert!(project.render(&format!("out.world {view}")) == project.render(&format!("p.ldtk {view}")));

    assert_eq!(export(&project, "p.ldtk --level lake --region 7,0,2,2 -o lake.tmx"), "");
    let expected = project.render("p.ldtk --level lake --backend cpu --background none --region 0,0,16,8");
    assert!(project.render("lake.tmx --backend cpu --background none") == expected);
    let message = project.refusal(project.command("export p.ldtk --region 0,0,8,8 -o part.tmx"), 1);
    assert!(message.contains("--level"), "{message}");
}

#[test]
fn files_are_replaced_only_by_force_and_never_the_projects_own() {
    let project = files::world();
    let refuses = |args: &str, status, words: &str| {
        let message = project.refusal(project.command(&format!("export {args}")), status);
        assert!(message.contains(words), "{args}: {message}");
    };
    refuses("map.toml -o a.png", 2, ".tmx or .tmj");
    refuses("demo -o a.tmx", 1, "--region");
    refuses("demo -o a.tmx --region 0,0,20000,20000cells", 1, "is the most");
    refuses("map.toml -o a.tmx --region 9000,0,8,8", 1, "outside the map");
    refuses("map.toml -o map.toml/a.tmx", 1, "cannot make map.toml");
    refuses("w.world --level town -o cave.tmx --force", 1, "the map uses this file");
    refuses("w.world -o w.tmx --force", 1, "w.world: the map uses this file");
    assert!(!project.path("w-town.tmx").exists());

    export(&project, "map.toml -o new/deep/a.tmx");
    assert!(project.path("new/deep/a.tmx").is_file());
    export(&project, "map.toml -o a.tmx");
    refuses("map.toml -o a.tmx", 1, "a.tmx: the file exists already; --force replaces it");
    export(&project, "map.toml -o a.tmx --force");
    fs::copy(project.path("a.tmx"), project.path("copy.tmx")).unwrap();
    refuses("copy.tmx -o a.tmx --force", 1, ".png: the map uses this file");
}

#[test]
fn strict_writes_nothing_after_a_warning() {
    let project = files::world();
    let door = "<properties><property name='door' type='object' value='9'/></properties>";
    project.write("a.tmx", &files::tmx("cave.png", door));
    assert!(project.refusal(project.command("export a.tmx -o b.tmx --strict"), 1).contains("\"door\""));
    assert!(export(&project, "a.tmx -o b.tmx").contains("\"door\""));
}

/// A limit on the size of files fails a write as a full disk does.
#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_old_export_and_no_other_file() {
    let project = Project::new();
    project.write("cells.csv", &"0,1,2,3\n".repeat(2000));
    project.write(
        "tall.toml",
        "tile_size = 8\n[[layer]]\nname = 'a'\ntiles = 'cells.csv'\ntileset = 'tiles.png'",
    );
    export(&project, "tall.toml -o a.tmx --region 0,0,2,1cells");
    let contents = || {
        let paths = fs::read_dir(project.path("")).unwrap().map(|entry| entry.unwrap().path());
        std::collections::BTreeMap::from_iter(paths.map(|path| (path.clone(), fs::read(path).unwrap())))
    };
    let (before, command) = (contents(), project.command("export tall.toml -o a.tmx --force"));
    let mut limited = std::process::Command::new("sh");
    limited
        .args(["-c", "trap '' XFSZ; ulimit -f 8; exec \"$@\"", "sh"])
        .arg(command.get_program())
        .args(command.get_args());
    let output = limited.current_dir(project.path("")).output().unwrap();
    assert!(output.status.code() == Some(1) && String::from_utf8_lossy(&output.stderr).contains("a.tmx: "));
    assert!(contents() == before);
}
