//! A sprite among a real map's trees.

use tilewright_core::{Camera, Color, Image, Map, MapPoint, Sprite, Sprites};
use tilewright_cpu::{Frame, Renderer};

#[test]
#[ignore = "needs the corpus, in the folder that TILEWRIGHT_SHARED names"]
fn a_crown_hides_the_sprite_behind_it_once_columns_are_sorted() {
    let path = std::path::Path::new(&std::env::var("TILEWRIGHT_SHARED").unwrap())
        .join("corpus/tiled/mapeditor-tiled/examples/orthogonal-outside.tmx");
    let mut map = tilewright_io::load(path).unwrap();
    let (fringe, mut sprites) = (map.find_layer("Fringe").unwrap(), Sprites::new());
    let magenta = sprites.add_image(&Image::from_fn(16, 16, |_, _| Color::rgb(255, 0, 255))).unwrap();
    let mut pixels_shown = |map: &Map, y: f64| {
        let (position, mut pixels) = (MapPoint::new(208.0, y), vec![[0; 4]; 64 * 64]);
        sprites.clear();
        sprites.layer_mut(fringe).push(Sprite::new(magenta, position));
        let camera = *Camera::new([64, 64]).set_center(position);
        Renderer::new().draw(map, &sprites, &camera, &Frame::default(), pixels.as_flattened_mut()).unwrap();
        pixels.iter().filter(|&&pixel| pixel == [255, 0, 255, 255]).count()
    };
    map.layer_mut(fringe).set_y_sorted(true);
    assert_eq!(pixels_shown(&map, 75.0), 16 * 5, "its head pokes through the crown's top row");
    map.layer_mut(fringe).set_column_sorted(true);
    assert_eq!(pixels_shown(&map, 75.0), 0);
}
