//! Walks through an endless world that a closure makes, and draws the last frame to `endless.png`.

use tilewright::{
    Camera, Cell, Color, GeneratorId, Image, Interest, LayerKind, Map, MapPoint, Samples, Sprites,
    StreamEvent, Streamer, TilesetOptions, cpu,
};

const VIEWPORT: [u32; 2] = [1280, 720];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut map = Map::new([16, 16])?;
    let colors = [Color::rgb(40, 110, 170), Color::rgb(110, 170, 70), Color::rgb(200, 60, 50)];
    let sheet = Image::from_fn(48, 16, |x, _| colors[x as usize / 16]);
    let tileset = map.add_tileset("colors", &sheet, &TilesetOptions::default())?;
    let [water, grass, flag] = [0, 1, 2].map(|index| tileset.tile(index));
    let ground = map.add_layer("ground", LayerKind::Tiles);

    // A function of the cell alone, so it serves for land that loads and for far views alike.
    let islands = move |samples: &mut Samples| {
        samples.fill_with(ground, |cell| {
            let (x, y) = (f64::from(cell.x), f64::from(cell.y));
            let height = (x / 9.0 + (y / 13.0).sin()).sin() + (y / 7.0 + (x / 23.0).cos()).cos();
            if height > 0.2 { grass } else { water }
        })
    };
    map.set_generator(GeneratorId::new("islands", 1, 0), &[ground], islands)?;

    // An edit may come before its land, and outlives it.
    map.layer_mut(ground).set(Cell::new(600, 0), flag)?;

    let mut streamer = Streamer::default();
    let mut camera = Camera::new(VIEWPORT);
    for frame in 0..=600 {
        camera.set_center(MapPoint::new(f64::from(frame) * 16.0, 0.0));
        let view = Interest::view(&map, &camera);
        // A game would call `update`, which never blocks.
        for event in streamer.wait(&mut map, &view) {
            if let StreamEvent::Failed { rect, message, .. } = event {
                eprintln!("{rect:?} failed: {message}");
            }
        }
    }

    let [width, height] = VIEWPORT;
    let mut pixels = vec![0; (4 * width * height) as usize];
    cpu::Renderer::new().draw(&map, &Sprites::new(), &camera, &cpu::Frame::default(), &mut pixels)?;
    image::save_buffer("endless.png", &pixels, width, height, image::ColorType::Rgba8)?;
    Ok(())
}
