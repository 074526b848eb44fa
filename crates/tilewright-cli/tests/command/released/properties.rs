//! The properties of tiles and objects that change a picture.

use std::collections::HashSet;

use image::{Rgb, RgbImage};

use crate::render::{COLORS, Project};

/// Each is a name, a type and a value.
fn properties(all: &[(&str, &str, &str)]) -> String {
    let property =
        |(name, kind, value): &(_, _, _)| format!("<property name='{name}' type='{kind}' value='{value}'/>");
    format!("<properties>{}</properties>", String::from_iter(all.iter().map(property)))
}

fn map(image: &str, tiles: &str, layers: &str) -> String {
    format!(
        "<map orientation='orthogonal' width='8' height='2' tilewidth='8' tileheight='8'>
        <tileset firstgid='1' name='t' tilewidth='8' tileheight='8'><image source='{image}'/>{tiles}</tileset>{layers}</map>"
    )
}

fn layer(name: &str, row: &str) -> String {
    format!("<layer name='{name}'><data encoding='csv'>{row},{row}</data></layer>")
}

#[test]
fn each_property_of_a_light_gives_another_picture() {
    let (project, mut seen) = (Project::new(), HashSet::new());
    RgbImage::from_pixel(8, 8, Rgb([255; 3])).save(project.path("white.png")).unwrap();
    let layers = layer("floor", "1,1,1,1,1,1,1,1") + &layer("walls", "0,0,1,0,0,0,0,0");
    let (torch, cone) = (("light", "bool", "true"), ("light_cone", "float", "90"));
    for light in [
        &[][..],
        &[torch],
        &[("light", "color", "#ff00ff00")],
        &[torch, ("light_radius", "float", "9")],
        &[torch, ("light_x", "float", "3")],
        &[torch, ("light_y", "float", "3")],
        &[torch, ("light_intensity", "float", "0.5")],
        &[torch, ("light_softness", "float", "0")],
        &[torch, ("light_shadows", "bool", "false")],
        &[torch, cone],
        &[torch, cone, ("light_direction", "float", "90")],
    ] {
        let lamp =
            format!("<objectgroup><object id='1' x='8' y='8'>{}</object></objectgroup>", properties(light));
        project.write("m.tmx", &map("white.png", "", &format!("{layers}{lamp}")));
        assert!(seen.insert(project.render("m.tmx --night --opaque walls").into_raw()), "{light:?}");
    }
    let tile = format!("<tile id='0'>{}</tile>", properties(&[torch]));
    project.write("m.tmx", &map("white.png", &tile, &layers));
    assert!(seen.insert(project.render("m.tmx --night --opaque walls").into_raw()));
}

#[test]
fn random_phase() {
    let project = Project::new();
    let frames =
        "<animation><frame tileid='0' duration='100'/><frame tileid='1' duration='100'/></animation>";
    for (value, is_scattered) in [("false", false), ("true", true)] {
        let tile = format!("<tile id='0'>{}{frames}</tile>", properties(&[("random_phase", "bool", value)]));
        project.write("m.tmx", &map("tiles.png", &tile, &layer("field", "1,1,1,1,1,1,1,1")));
        assert_eq!(project.render("m.tmx").pixels().any(|it| it.0 == COLORS[1]), is_scattered);
    }
}

#[test]
fn sort_offset() {
    use tilewright::{Camera, MapPoint, Sprite, Sprites, cpu};

    let project = Project::new();
    for (pixels, on_top) in [("0", COLORS[1]), ("20", COLORS[0])] {
        let tile = format!("<tile id='0'>{}</tile>", properties(&[("sort_offset", "float", pixels)]));
        project.write("m.tmx", &map("tiles.png", &tile, &layer("trees", "1,0,0,0,0,0,0,0")));
        let (mut map, mut sprites) = (tilewright::load(project.path("m.tmx")).unwrap(), Sprites::new());
        let trees = map.layers()[0].id();
        map.layer_mut(trees).set_y_sorted(true);
        let green = sprites.add_tile(&map, map.tilesets()[0].tile(1).unwrap()).unwrap();
        sprites.layer_mut(trees).push(Sprite::new(green, MapPoint::new(4.0, 12.0)));
        let (camera, mut picture) = (*Camera::new([2, 2]).set_center(MapPoint::new(4.0, 6.0)), [0; 16]);
        cpu::Renderer::new().draw(&map, &sprites, &camera, &cpu::Frame::default(), &mut picture).unwrap();
        assert_eq!(picture[..4], on_top, "{pixels}");
    }
}
