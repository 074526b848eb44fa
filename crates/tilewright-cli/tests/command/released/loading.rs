//! The flags of every command that reads a map.

use std::fs;

use super::project;
use crate::files::tmx;

#[test]
fn each_command_takes_its_own_and_refuses_outside_files() {
    let project = project();
    fs::create_dir(project.path("in")).unwrap();
    project.write("in/m.tmx", &tmx("../tiles.png", ""));
    for command in [
        "render -o a.png",
        "tiles -o site",
        "view",
        "info",
        "check",
        "import -o a.tilewright",
        "export -o a.tmx",
        "terrain -o a.png",
        "path --from 0,0 --to 1,0",
        "colliders --blocked floor",
    ] {
        let rules = if command == "check" { "" } else { "--run-rules" };
        let run = project.run(&format!("{command} in/m.tmx --text {rules} --no-outside-files"));
        let printed = String::from_utf8([run.stdout, run.stderr].concat()).unwrap();
        assert!(run.status.code() == Some(1) && printed.contains("outside"), "{command}: {printed}");
    }
}

#[test]
fn text() {
    let project = project();
    let text = "<object id='1' width='16' height='8'><text pixelsize='8' color='#ffffff'>WW</text></object>";
    project.write("m.tmx", &tmx("tiles.png", &format!("<objectgroup>{text}</objectgroup>")));
    assert!(project.render("m.tmx --text") != project.render("m.tmx"));
}
