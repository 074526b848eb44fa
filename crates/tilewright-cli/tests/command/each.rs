//! `render --each`, and `--region` in cells.

use crate::levels;
use crate::render::{CLEAR, COLORS, Project, assert_pixels};

#[track_caller]
fn written(project: &Project, args: &str) -> Vec<String> {
    let output = project.run(&format!("render {args}"));
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(|line| line.replace('\\', "/")).collect()
}

#[test]
fn each_layer_gets_a_safe_name_of_its_own_and_a_clear_background() {
    let (project, long) = (Project::new(), "é".repeat(300));
    let names = ["../up", "a", "A", "a-2", "", "x\\u001b:\\\\*", &long, "a"];
    let layer = |(index, name)| {
        project.write(&format!("{index}.csv"), &format!("{},0", index % 3 + 1));
        format!("[[layer]]\nname = \"{name}\"\ntiles = '{index}.csv'\ntileset = 'tiles.png'\n")
    };
    let layers: String = names.into_iter().enumerate().map(layer).collect();
    project.write("m.toml", &format!("tile_size = 8\nbackground = '#102030'\n{layers}"));
    let files = written(&project, "m.toml --each layer -o new/");
    let expected = ["___up", "a", "A-3", "a-2", "unnamed", "x____", &long[..80], "a-4"];
    assert_eq!(files, expected.map(|name| format!("new/m-{name}.png")));
    for (index, file) in files.iter().enumerate() {
        let picture = image::open(project.path(file)).unwrap().into_rgba8();
        assert_pixels(&picture, (16, 8), &[(0, 0, COLORS[index % 3]), (8, 0, CLEAR)]);
    }
    assert_eq!(written(&project, "map.toml --each layer -o o.png"), ["o-Floor.png"]);
    assert_eq!(written(&project, "map.toml --each layer --show-layer secret -o o.png"), ["o-secret.png"]);
}

#[test]
fn each_level_is_drawn_as_it_is_alone() {
    let project = levels::project("1.5.3");
    for options in ["", "--region 1,0,1,1cells --scale 2"] {
        let files = written(&project, &format!("p.ldtk --each level -o o.png {options}"));
        assert_eq!(files, ["o-Attic.png", "o-Hall.png", "o-Yard.png"]);
        for (file, level) in files.iter().zip(["Attic", "Hall", "Yard"]) {
            let alone = project.render(&format!("p.ldtk --level {level} {options}"));
            assert!(image::open(project.path(file)).unwrap().into_rgba8() == alone, "{file} {options}");
        }
    }
    assert_eq!(written(&project, "p.ldtk --each layer -o o.png"), ["o-Walls.png"]);
    let both = written(&project, "p.ldtk --each level,layer --world caves -o o.png");
    assert_eq!(both, ["o-Pit-Walls.png", "o-Lake-Walls.png"]);
}

#[test]
fn no_picture_of_a_set_is_written_if_one_would_replace_an_input() {
    let project = Project::new();
    std::fs::copy(project.path("tiles.png"), project.path("out-b.png")).unwrap();
    let layer = |name| format!("[[layer]]\nname = '{name}'\ntiles = 'floor.csv'\ntileset = 'out-b.png'\n");
    project.write("m.toml", &format!("tile_size = 8\n{}{}", layer("a"), layer("b")));
    let message = project.refusal(project.command("render m.toml --each layer -o out.png"), 1);
    assert!(message.contains("out-b.png: the map uses this file"), "{message}");
}

#[test]
fn a_region_in_cells_is_the_box_around_them_in_every_command() {
    let project = Project::new();
    assert!(project.render("map.toml --region 1,0,2,1cells") == project.render("map.toml --region 8,0,16,8"));
    let outlines =
        |region| project.run(&format!("colliders map.toml --blocked floor --region {region}")).stdout;
    assert!(
        outlines("-1,1,3,1cells") == outlines("-8,8,24,8")
            && outlines("-1,1,3,1cells") != outlines("-1,1,3,1")
    );
    assert!(project.run("import map.toml --region 1,-5,9,6cells -o part.tilewright").status.success());
    assert!(project.render("part.tilewright") == project.render("map.toml --region 8,0,16,8"));
    assert!(project.run("tiles map.toml --region 0,0,1,1cells -o site").status.success());

    let layer = "[[layer]]\nname = 'a'\nnumbers = 'floor.csv'";
    project.write("iso.toml", &format!("tile_size = [16, 8]\ngrid = {{ kind = 'isometric' }}\n{layer}"));
    assert_eq!(project.render("iso.toml --region 1,0,2,1cells").dimensions(), (24, 12));

    let far =
        project.refusal(project.command("render map.toml --region 2147483647,0,2,1cells -o out.png"), 2);
    assert!(far.contains("cells are numbered from"), "{far}");
    let project = levels::project("1.5.3");
    let several = project.refusal(project.command("render p.ldtk --region 0,0,1,1cells -o out.png"), 1);
    assert!(several.contains("needs --level"), "{several}");
}
