//! `tiles`, run as users run it.

mod republish;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use image::{Rgba, RgbaImage, imageops};

use crate::render::Project;

/// A map of 4403x603 pixels with a gap in it: three blocks wide, and with edges that cut tiles.
fn wide_project() -> Project {
    let (project, mut random) = (Project::new(), fastrand::Rng::with_seed(9));
    let mut cell =
        |x| if (100..200).contains(&x) { "0" } else { ["0", "1", "2", "3", "4"][random.usize(..5)] };
    let rows: String =
        (0..75).map(|_| (0..550).map(&mut cell).collect::<Vec<_>>().join(",") + "\n").collect();
    project.write("floor.csv", &rows);
    let layer = |name| format!("[[layer]]\nname = '{name}'\ntiles = 'floor.csv'\ntileset = 'tiles.png'\n");
    project.write("map.toml", &format!("tile_size = 8\n{}{}offset = [-3, 3]", layer("low"), layer("high")));
    project
}

#[track_caller]
fn tiles(project: &Project, args: &str) -> PathBuf {
    let output = project.run(&format!("tiles {args} -o site"));
    assert!(output.status.success() && output.stdout.is_empty(), "{args}: {output:?}");
    project.path("site")
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let inside = |path: PathBuf| match path.is_dir() {
        true => files(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    fs::read_dir(folder).unwrap().flat_map(|entry| inside(entry.unwrap().path())).collect()
}

/// The top left of a level. Nothing may lie outside it, and no tile may be empty.
fn level(site: &Path, z: u32, (width, height): (u32, u32)) -> RgbaImage {
    let (mut whole, mut seen) = (RgbaImage::new(width, height), 0);
    let shown = |image: &RgbaImage| image.pixels().filter(|pixel| pixel[3] > 0).count();
    for (path, bytes) in files(&site.join(z.to_string())) {
        let number = |path: &Path| path.file_stem().unwrap().to_str().unwrap().parse::<i64>().unwrap();
        let tile = image::load_from_memory(&bytes).unwrap().into_rgba8();
        assert!(tile.dimensions() == (256, 256) && shown(&tile) > 0, "{path:?}");
        seen += shown(&tile);
        imageops::replace(&mut whole, &tile, 256 * number(path.parent().unwrap()), 256 * number(&path));
    }
    assert_eq!(shown(&whole), seen);
    whole
}

#[test]
fn the_deepest_tiles_are_the_picture_of_render() {
    let project = wide_project();
    for (args, format, deepest) in [
        ("map.toml", "png", 5),
        ("map.toml --hide-layer low --background #405060 --region -9,5,2100,301", "webp", 4),
        ("map.toml --region 1,1,20,9", "png", 0),
        ("demo --region -392000,357000,2100,300 --time 400", "png", 4),
    ] {
        let (site, picture) = (tiles(&project, &format!("{args} --format {format}")), project.render(args));
        assert!(level(&site, deepest, picture.dimensions()) == picture, "{args}");
        assert!(site.join(format!("0/0/0.{format}")).exists());
        assert!(!site.join((deepest + 1).to_string()).exists(), "{args}");
    }
}

#[test]
fn each_level_is_the_mean_of_the_one_below() {
    let project = wide_project();
    let site = tiles(&project, "map.toml");
    assert!(site.join("5/3/0.png").exists() && !site.join("5/4/0.png").exists());
    let size = |z: u32| (4403u32.div_ceil(32 >> z), 603u32.div_ceil(32 >> z));
    let weighted = |image: &RgbaImage, x, y, channel: usize| {
        let pixel = image.get_pixel_checked(x, y).map_or([0; 4], |it| it.0).map(f32::from);
        [pixel[0], pixel[1], pixel[2], 255.0][channel] * pixel[3] / 255.0
    };
    for z in 0..5 {
        let (above, below) = (level(&site, z, size(z)), level(&site, z + 1, size(z + 1)));
        for (x, y, _) in above.enumerate_pixels() {
            for channel in 0..4 {
                let sum: f32 =
                    (0..4).map(|at| weighted(&below, 2 * x + at % 2, 2 * y + at / 2, channel)).sum();
                assert!((weighted(&above, x, y, channel) - sum / 4.0).abs() < 1.5, "{x},{y} in level {z}");
            }
        }
    }
}

#[test]
fn max_zoom_ends_the_pyramid_with_a_shrunken_picture() {
    let project = wide_project();
    let site = tiles(&project, "map.toml --region 0,0,4400,600 --max-zoom 4");
    let picture = project.render("map.toml --region 0,0,4400,600 --scale 0.5");
    assert!(level(&site, 4, picture.dimensions()) == picture && !site.join("5").exists());
}

#[test]
fn uniform_land_and_empty_space_are_the_picture_of_render() {
    let project = Project::new();
    RgbaImage::from_fn(48, 24, |x, y| {
        Rgba([5 * x as u8, 10 * y as u8, 90, if x % 7 == 0 { 99 } else { 255 }])
    })
    .save(project.path("art.png"))
    .unwrap();
    let cell = |x: usize, y: usize| match (x, y) {
        (40, 70) => "2",
        (..130, _) => "1",
        (190, 10) => "2",
        _ => "0",
    };
    let row = |y| (0..200).map(|x| cell(x, y)).collect::<Vec<_>>().join(",") + "\n";
    project.write("floor.csv", &(0..130).map(row).collect::<String>());
    let layer = "[[layer]]\nname = 'a'\ntiles = 'floor.csv'\ntileset = 'art.png'\noffset = [5, -3]";
    for (grid, region, more) in [
        ("tile_size = 12", "-300,-7,2900,1400", ""),
        ("tile_size = 12", "-300,-7,2900,1400", "--background #40506080"),
        ("tile_size = [24, 12]\ngrid = { kind = 'isometric' }", "-900,1,3000,1300", ""),
    ] {
        project.write("map.toml", &format!("{grid}\n{layer}"));
        let args = format!("map.toml --region {region} {more}");
        let (site, picture) = (tiles(&project, &args), project.render(&args));
        assert!(level(&site, 4, picture.dimensions()) == picture, "{grid} {args}");
        let site = tiles(&project, &format!("{args} --max-zoom 3"));
        let picture = project.render(&format!("{args} --scale 0.5"));
        assert!(level(&site, 3, picture.dimensions()) == picture, "{grid} {args} at half the size");
    }
}

#[test]
fn a_run_that_failed_is_resumed_and_a_changed_map_starts_afresh() {
    let project = wide_project();
    let site = tiles(&project, "map.toml");
    let whole = files(&site);
    // A folder in place of a tile stops a run in its second block.
    (0..=5).for_each(|z| fs::remove_dir_all(site.join(z.to_string())).unwrap());
    fs::create_dir_all(site.join("5/9/1.png")).unwrap();
    let stopped = project.run("tiles map.toml -o site");
    assert!(!stopped.status.success() && String::from_utf8(stopped.stderr).unwrap().contains("1.png"));
    fs::remove_dir(site.join("5/9/1.png")).unwrap();

    let finished = site.join("5/0/0.png");
    fs::write(&finished, "left alone").unwrap();
    tiles(&project, "map.toml");
    assert_eq!(fs::read(&finished).unwrap(), b"left alone");
    fs::write(&finished, &whole[&finished]).unwrap();
    assert!(files(&site) == whole);

    project.write("floor.csv", &(vec!["1"; 550].join(",") + "\n").repeat(74));
    tiles(&project, "map.toml");
    let picture = project.render("map.toml");
    assert!(level(&site, 5, picture.dimensions()) == picture);
}

#[test]
fn refusals_say_why_and_touch_nothing() {
    let project = Project::new();
    for (args, words) in [
        ("demo -o site", "--region"),
        ("demo -o site --region 0,0,9000000,9000000", "--max-zoom 12"),
        ("map.toml -o .", "has other files in it"),
        ("map.toml -o out.png", "cannot write to out.png"),
        ("map.toml -o site --hide-layer roof --strict", "--strict"),
    ] {
        let message = project.refusal(project.command(&format!("tiles {args}")), 1);
        assert!(message.contains(words), "{message}");
    }
}
