//! Each command's flags, with their short forms and their values.

use std::fs;

use image::RgbaImage;

use super::{output, project};
use crate::render::{CLEAR, COLORS, Project};

const BACKGROUND: [u8; 4] = [16, 32, 48, 255];

/// The flags that `render` and `tiles` share, and a pixel that each one changes.
const LOOKS: [(&str, (u32, u32), [u8; 4]); 10] = [
    ("map.toml --strict", (8, 0), COLORS[1]),
    ("map.toml --time 100", (8, 0), COLORS[2]),
    ("map.toml --region -8,0,16,8", (8, 0), COLORS[0]),
    ("map.toml --background none", (16, 0), CLEAR),
    ("map.toml --background #010203", (16, 0), [1, 2, 3, 255]),
    ("map.toml --hide-layer floor --hide-layer secret", (0, 0), BACKGROUND),
    ("map.toml --show-layer secret --show-layer floor", (16, 0), COLORS[2]),
    ("p.ldtk --background none", (16, 0), COLORS[0]),
    ("p.ldtk --background none --level yard", (16, 0), CLEAR),
    ("p.ldtk --background none --world caves", (16, 0), CLEAR),
];

fn picture(project: &Project, name: &str) -> RgbaImage {
    image::open(project.path(name)).unwrap().into_rgba8()
}

/// The message of a run that is understood, and fails.
#[track_caller]
fn failure(project: &Project, args: &str) -> String {
    project.refusal(project.command(args), 1)
}

#[test]
fn help_and_version() {
    let project = project();
    for flag in ["-V", "--version"] {
        assert_eq!(output(&project, flag).trim(), concat!("tilewright ", env!("CARGO_PKG_VERSION")));
    }
    for args in ["-h", "--help", "help", "render -h", "render --help", "help render"] {
        assert!(output(&project, args).contains("Usage:"), "{args}");
    }
}

#[test]
fn render() {
    let project = project();
    for (args, at, color) in LOOKS {
        assert_eq!(project.render(args)[at].0, color, "{args}");
    }
    assert!(failure(&project, "render map.toml -o out.png --hide-layer roof --strict").contains("roof"));
    for (args, size) in [("--scale 0.5", (12, 8)), ("--fit 48x48", (48, 32)), ("--fit 6X6", (6, 4))] {
        assert_eq!(project.render(&format!("map.toml {args}")).dimensions(), size, "{args}");
    }
    for backend in ["auto", "gpu", "cpu"] {
        output(&project, &format!("render map.toml --backend {backend} --output {backend}.png"));
        assert_eq!(picture(&project, &format!("{backend}.png"))[(0, 0)].0, COLORS[0]);
    }
    let seam = |filter| project.render(&format!("map.toml --scale 1.3 --filter {filter}"))[(10, 0)].0;
    assert!(COLORS.contains(&seam("nearest")) && !COLORS.contains(&seam("smooth")));
}

#[test]
fn render_voxels() {
    let project = project();
    let from_above =
        |args| project.render(&format!("map.toml --voxels --fit 8x8 --look 0,-90 {args}"))[(4, 4)].0;
    assert_eq!(from_above("--eye 1.5,0.5,3"), COLORS[1]);
    for args in ["--eye -9.5,0.5,3", "--eye 1.5,0.5,3 --cutoff 0", "--eye 1.5,0.5,300 --radius 1"] {
        assert_ne!(from_above(args), COLORS[1], "{args}");
    }
}

#[test]
fn tiles() {
    let project = project();
    for (site, (args, at, color)) in LOOKS.into_iter().enumerate() {
        output(&project, &format!("tiles {args} -o site{site}"));
        assert_eq!(picture(&project, &format!("site{site}/0/0/0.png"))[at].0, color, "{args}");
    }
    assert!(failure(&project, "tiles map.toml -o strict --hide-layer roof --strict").contains("roof"));
    for format in ["png", "webp"] {
        let args = format!("--region 0,0,1000,16 --max-zoom 1 --title Overworld --format {format}");
        output(&project, &format!("tiles map.toml {args} --output {format}"));
        assert_eq!(picture(&project, &format!("{format}/1/0/0.{format}"))[(0, 0)].0, COLORS[0]);
        assert!(!project.path(&format!("{format}/2")).exists());
        assert!(
            fs::read_to_string(project.path(&format!("{format}/index.html"))).unwrap().contains("Overworld")
        );
    }
}

/// What these flags do in a window is for the viewer's tests. Here each must get as far as the map.
#[test]
fn view() {
    let project = project();
    for (args, words) in [
        ("p.ldtk --level attic", "attic"),
        ("p.ldtk --world moon", "moon"),
        ("land.toml --blocked sea,lava", "lava"),
        ("land.toml --cost sea=2,grass=3 --cost mud=4 --moves edges", "mud"),
        ("gone.toml --voxels --eye -1,2,3 --look -90,-10 --radius 50 --cutoff 3", "gone.toml"),
    ] {
        assert!(failure(&project, &format!("view {args}")).contains(words), "{args}");
    }
}

#[test]
fn info() {
    let project = project();
    for (args, size) in [("", "40x8"), ("--level yard", "24x8"), ("--world caves", "32x8")] {
        let text = output(&project, &format!("info p.ldtk {args}"));
        assert!(text.lines().any(|line| line.starts_with("Canvas") && line.contains(size)), "{args}: {text}");
    }
}

#[test]
fn import() {
    let project = project();
    output(&project, "import map.toml -o saved.tilewright");
    assert_eq!(project.render("saved.tilewright").dimensions(), (24, 16));
    assert!(failure(&project, "import map.toml -o saved.tilewright").contains("--force"));
    output(&project, "import map.toml --output saved.tilewright --force --region -8,0,24,8");
    assert_eq!(project.render("saved.tilewright").dimensions(), (16, 8));
}

#[test]
fn path() {
    let project = project();
    let across = "path map.toml --from 0,0 --to 2,0 --moves edges";
    for (args, cost) in [
        ("", "2"),
        ("--blocked colors:1", "4"),
        ("--cost colors:1=9,colors:3=2 --cost colors:0=2", "7"),
        ("--blocked colors:1,colors:3 --nearest", "0"),
    ] {
        assert_eq!(output(&project, &format!("{across} {args}")).lines().next(), Some(cost), "{args}");
    }
    assert!(failure(&project, "path map.toml --from -1,0 --to -2,0").contains("from -1,0 to -2,0"));
    assert_eq!(output(&project, "path p.ldtk --level hall --from 0,0 --to 1,0"), "1\n0,0\n1,0\n");
    assert_eq!(output(&project, "path p.ldtk --world caves --from 2,0 --to 3,0"), "1\n2,0\n3,0\n");
    for (flag, name) in [("-o", "short.png"), ("--output", "long.png")] {
        output(&project, &format!("{across} {flag} {name}"));
        assert!(picture(&project, name) != project.render("map.toml"));
    }
}

#[test]
fn path_scenarios_and_moves() {
    let project = project();
    project.write("a.map", "type octile\nheight 2\nwidth 4\nmap\n.@..\n@...\n");
    // One diagonal step each: in the open, past a wall, and between two.
    project
        .write("a.scen", "version 1\n0 a.map 4 2 2 0 3 1 0\n0 a.map 4 2 2 0 1 1 0\n0 a.map 4 2 0 0 1 1 0\n");
    for (moves, costs) in [
        ("edges", "2\n2\nnone\n"),
        ("4", "2\n2\nnone\n"),
        ("diagonals", "1.414214\n2\nnone\n"),
        ("8", "1.414214\n2\nnone\n"),
        ("cut-corners", "1.414214\n1.414214\nnone\n"),
        ("squeeze", "1.414214\n1.414214\n1.414214\n"),
    ] {
        assert_eq!(
            output(&project, &format!("path a.map --scenarios a.scen --moves {moves}")),
            costs,
            "{moves}"
        );
    }
}

#[test]
fn terrain() {
    let project = project();
    for (flag, name) in [("-o", "short.png"), ("--output", "long.png")] {
        output(&project, &format!("terrain land.toml grass {flag} {name}"));
        assert_eq!(picture(&project, name).dimensions(), (32, 32));
    }
    for (args, width, corner) in [
        ("", 192, CLEAR),
        ("--against sea", 96, COLORS[2]),
        ("--against sea --against sea --scale 2", 384, COLORS[2]),
        ("--against sea --time 100", 96, COLORS[0]),
    ] {
        output(&project, &format!("terrain land.toml grass --preview preview.png {args}"));
        let preview = picture(&project, "preview.png");
        assert_eq!((preview.width(), preview[(0, 0)].0), (width, corner), "{args}");
    }
}
