//! The manifest's keys, and the words that stand as values.

use std::collections::HashSet;

use image::{Rgb, RgbImage};
use tilewright::world::{SaveOptions, WorldBytes};
use tilewright::{Blend, DrawOrder, GridKind, LoadError, Map, Stagger};

use crate::render::Project;

const EVERY_KEY: &str = include_str!("every_key.toml");
const DESERT: &str = "<tileset name='desert' tilewidth='8' tileheight='8'><image source='tiles.png'/><wangsets>
    <wangset name='First' type='corner'><wangcolor name='Rock'/><wangtile tileid='0' wangid='0,1,0,1,0,1,0,1'/></wangset>
    <wangset name='Second' type='corner'><wangcolor name='Rock'/><wangtile tileid='1' wangid='0,1,0,1,0,1,0,1'/></wangset>
</wangsets></tileset>";

fn project() -> Project {
    let project = Project::new();
    RgbImage::from_fn(64, 48, |x, y| Rgb([4 * x as u8, 5 * y as u8, 0]))
        .save(project.path("sheet.png"))
        .unwrap();
    RgbImage::from_pixel(3, 2, Rgb([0, 255, 0])).save(project.path("green.png")).unwrap();
    project.write("desert.tsx", DESERT);
    project
}

fn load(project: &Project, manifest: &str) -> Result<Map, LoadError> {
    project.write("map.toml", manifest);
    tilewright::load(project.path("map.toml"))
}

/// A map of one tile layer, with more keys at the top and in the layer.
#[track_caller]
fn with_keys(project: &Project, top: &str, layer: &str) -> Map {
    let table = "[[layer]]\nname = 'a'\ntiles = 'floor.csv'\ntileset = 'tiles.png'";
    load(project, &format!("tile_size = 8\n{top}\n{table}\n{layer}")).unwrap()
}

/// All that a map has, in a form that can be compared.
fn saved(map: &Map) -> Vec<u8> {
    WorldBytes::save(map, &SaveOptions::default()).unwrap()
}

#[test]
fn every_key_is_read_and_has_an_effect() {
    let project = project();
    let whole = saved(&load(&project, EVERY_KEY).unwrap());
    assert!(saved(&load(&project, EVERY_KEY).unwrap()) == whole);
    assert_eq!(project.render("map.toml").height(), 18);
    let lines: Vec<&str> = EVERY_KEY.lines().collect();
    for (at, line) in lines.iter().enumerate().filter(|(_, line)| line.contains(" = ")) {
        let without = [&lines[..at], &lines[at + 1..]].concat().join("\n");
        assert!(!load(&project, &without).is_ok_and(|map| saved(&map) == whole), "line {}: {line}", at + 1);
    }
}

#[test]
fn version() {
    let project = project();
    assert!(saved(&with_keys(&project, "version = 1", "")) == saved(&with_keys(&project, "", "")));
    assert!(load(&project, "version = 999\ntile_size = 8").unwrap_err().to_string().contains("999"));
}

#[test]
fn a_pair_may_be_one_number_and_a_number_may_be_quoted() {
    let project = project();
    for offset in ["[3, 3]", "3", "'3'", "['3', 3.0]"] {
        assert_eq!(with_keys(&project, "", &format!("offset = {offset}")).layers()[0].offset(), [3.0; 2]);
    }
    let animated = |ms| {
        let animations = format!("animations = [{{ tile = 1, frames = [1, 2], ms = {ms} }}]");
        saved(&with_keys(
            &project,
            &format!("tileset = [{{ name = 't', image = 'tiles.png', {animations} }}]"),
            "",
        ))
    };
    assert!(animated("50") == animated("[50, 50]"));
}

#[test]
fn grids() {
    let project = project();
    for (keys, grid) in [
        ("kind = 'orthogonal'", GridKind::Orthogonal),
        ("kind = 'isometric'", GridKind::Isometric),
        ("kind = 'staggered', stagger = 'odd-rows'", GridKind::Staggered(Stagger::OddRows)),
        ("kind = 'staggered', stagger = 'even-rows'", GridKind::Staggered(Stagger::EvenRows)),
        ("kind = 'staggered', stagger = 'odd-columns'", GridKind::Staggered(Stagger::OddColumns)),
        (
            "kind = 'hexagonal', stagger = 'even-columns', side = 2",
            GridKind::Hexagonal(Stagger::EvenColumns, 2),
        ),
        ("kind = 'oblique', skew = [2, -1]", GridKind::Oblique([2, -1])),
    ] {
        assert_eq!(with_keys(&project, &format!("grid = {{ {keys} }}"), "").grid(), grid);
    }
}

#[test]
fn orders_and_blend_modes() {
    let project = project();
    for (word, order) in [
        ("right-down", DrawOrder::RightDown),
        ("right-up", DrawOrder::RightUp),
        ("left-down", DrawOrder::LeftDown),
        ("left-up", DrawOrder::LeftUp),
    ] {
        assert_eq!(with_keys(&project, &format!("order = '{word}'"), "").draw_order(), order);
    }
    for (word, blend) in [
        ("normal", Blend::Normal),
        ("add", Blend::Add),
        ("multiply", Blend::Multiply),
        ("screen", Blend::Screen),
        ("overlay", Blend::Overlay),
        ("darken", Blend::Darken),
        ("lighten", Blend::Lighten),
        ("color-dodge", Blend::ColorDodge),
        ("color-burn", Blend::ColorBurn),
        ("hard-light", Blend::HardLight),
        ("soft-light", Blend::SoftLight),
        ("difference", Blend::Difference),
        ("exclusion", Blend::Exclusion),
    ] {
        assert_eq!(with_keys(&project, "", &format!("blend = '{word}'")).layers()[0].blend(), blend);
    }
}

#[test]
fn each_layout_edge_style_and_kind_of_autotile_gives_other_art() {
    let (project, mut seen) = (project(), HashSet::new());
    for (table, keys) in [
        ("terrain", "region = [0, 0, 32, 32], layout = 'standard'"),
        ("terrain", "region = [0, 0, 32, 32], layout = 'binary'"),
        ("terrain", "region = [0, 0, 32, 32], layout = 'plain'"),
        ("terrain", "region = [0, 0, 16, 24], layout = 'minimal'"),
        ("terrain", "region = [0, 0, 16, 24], layout = 'rpgmaker'"),
        ("terrain", "region = [0, 0, 8, 8], edge.style = 'square'"),
        ("terrain", "region = [0, 0, 8, 8], edge.style = 'rounded'"),
        ("terrain", "region = [0, 0, 8, 8], edge.style = 'noise'"),
        ("terrain", "region = [0, 0, 8, 8], edge.style = 'voronoi'"),
        ("tileset", "autotile = 'edges'"),
        ("tileset", "autotile = 'blob'"),
    ] {
        let map =
            with_keys(&project, &format!("{table} = [{{ name = 'a', image = 'sheet.png', {keys} }}]"), "");
        assert!(seen.insert(saved(&map)), "{keys}");
    }
}
