//! The flags for overlays, animations, sets of pictures, the night and a picture's area.

use std::collections::HashSet;
use std::fs::File;
use std::io::BufReader;

use image::AnimationDecoder;
use image::codecs::png::PngDecoder;

use super::{output, project};
use crate::files::tmx;
use crate::render::COLORS;

#[test]
fn each_overlay_and_the_night_give_another_picture() {
    let (project, mut seen) = (project(), HashSet::new());
    project.write("cost.toml", "tile_size = 8\nlayer = [{ name = 'a', numbers = 'land.csv' }]");
    project.write(
        "m.tmx",
        &tmx("tiles.png", "<objectgroup><object id='1' x='2' y='2' width='4' height='4'/></objectgroup>"),
    );
    for args in [
        "m.tmx",
        "m.tmx --overlay objects",
        "m.tmx --overlay grid",
        "m.tmx --overlay objects,grid",
        "m.tmx --overlay collision --blocked t:0",
        "m.tmx --overlay collision --blocked t:0,t:1",
        "m.tmx --night",
        "cost.toml",
        "cost.toml --overlay numbers",
    ] {
        assert!(seen.insert(project.render(args).into_raw()), "{args}");
    }
}

#[test]
fn animate() {
    let project = project();
    output(&project, "render map.toml --animate -o loop.png");
    let decoder = PngDecoder::new(BufReader::new(File::open(project.path("loop.png")).unwrap())).unwrap();
    let frames = decoder.apng().unwrap().into_frames().map(|it| it.unwrap().buffer()[(8, 0)].0);
    assert_eq!(Vec::from_iter(frames), COLORS[1..3]);
}

#[test]
fn each() {
    let project = project();
    for (what, files) in [
        ("level", &["o-Hall.png", "o-Yard.png"][..]),
        ("layer", &["o-Walls.png"]),
        ("level,layer", &["o-Hall-Walls.png", "o-Yard-Walls.png"]),
    ] {
        assert_eq!(
            Vec::from_iter(output(&project, &format!("render p.ldtk --each {what} -o o.png")).lines()),
            files
        );
        assert!(files.iter().all(|file| project.path(file).is_file()));
    }
}

#[test]
fn a_region_in_cells_and_a_canvas_that_grows() {
    let project = project();
    project.write("m.tmx", &tmx("tiles.png", "<imagelayer><image source='tiles.png'/></imagelayer>"));
    for (site, (args, size, at, color)) in [
        ("map.toml --region 1,0,2,1cells", (16, 8), (0, 0), COLORS[1]),
        ("m.tmx --grow-canvas", (32, 8), (20, 0), COLORS[2]),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(project.render(args).dimensions(), size, "{args}");
        output(&project, &format!("tiles {args} -o site{site}"));
        let tile = image::open(project.path(&format!("site{site}/0/0/0.png"))).unwrap().into_rgba8();
        assert_eq!(tile[at].0, color, "{args}");
    }
    output(&project, "import map.toml --region 1,0,2,1cells -o part.tilewright");
    assert_eq!(project.render("part.tilewright").dimensions(), (16, 8));
}

/// What these flags do in a window is for the viewer's tests. Here each must get as far as the map.
#[test]
fn view() {
    let project = project();
    let view =
        project.command("view gone.toml --night --opaque a,b --overlay objects,collision,numbers,grid");
    assert!(project.refusal(view, 1).contains("gone.toml"));
}
