//! Tilesets, flips and animation.

use std::time::Duration;

use fastrand::Rng;
use tilewright::{Camera, Cell, CellRect, Color, Filter, Flip, Image, LayerKind, Map, TilesetOptions};

use crate::support::{BLUE, Backend, GREEN, Gpu, Picture, RED, all_flips, bytes, color_at, noise};

/// Lays a sample of `image`'s tiles, the first and last among them, and compares them with their pixels.
fn check_sheet(
    backend: &mut Backend,
    image: &Image,
    size: [u32; 2],
    [margin, spacing]: [u32; 2],
    grid: [u32; 2],
) {
    let mut map = Map::new(size).unwrap();
    let set =
        map.add_tileset("sheet", image, &TilesetOptions::default().margin(margin).spacing(spacing)).unwrap();
    let count = grid[0] * grid[1];
    assert_eq!((set.columns(), set.tile_count(), set.tile(count)), (Some(grid[0]), count, None));
    let index = |place: u32| place * (count - 1) / 63;
    let id = map.add_layer("tiles", LayerKind::Tiles);
    map.layer_mut(id)
        .write(CellRect::new(0, 0, 8, 8), &(0..64).map(|at| set.tile(index(at))).collect::<Vec<_>>())
        .unwrap();

    let [width, height] = size;
    let expected = Picture::from_fn("the sheet", [8 * width, 8 * height], |x, y| {
        let index = index(y / height * 8 + x / width);
        let (column, row) = (index % grid[0], index / grid[0]);
        bytes(color_at(
            image,
            margin + column * (width + spacing) + x % width,
            margin + row * (height + spacing) + y % height,
        ))
    });
    backend.draw(&map, &Camera::new(expected.size)).assert_matches(
        &expected,
        0,
        &format!("{count} tiles of {size:?}"),
    );
}

#[test]
fn sheets_of_any_count_size_margin_and_spacing_draw() {
    let mut rng = Rng::with_seed(1);
    let cases = [
        ([16, 16], [16, 16], [0, 0], [1, 1]),
        ([96, 16], [16, 16], [0, 0], [6, 1]),
        ([64, 48], [16, 16], [0, 0], [4, 3]),
        ([128, 8480], [16, 16], [0, 0], [8, 530]),
        ([512, 8480], [32, 32], [0, 0], [16, 265]),
        ([356, 33], [16, 16], [0, 1], [21, 2]),
        ([80, 60], [24, 24], [2, 3], [3, 2]),
        ([70, 64], [16, 32], [0, 0], [4, 2]),
        ([21, 10], [7, 5], [0, 0], [3, 2]),
        ([1040, 1024], [4, 4], [0, 0], [260, 256]),
    ]
    .map(|(image, size, gaps, grid)| (noise(&mut rng, image, &[255]), size, gaps, grid));
    for mut backend in Backend::all() {
        for (image, size, gaps, grid) in &cases {
            check_sheet(&mut backend, image, *size, *gaps, *grid);
        }
    }
}

#[test]
fn one_image_cut_two_ways_serves_one_layer() {
    let image = noise(&mut Rng::with_seed(2), [40, 20], &[255]);
    let mut map = Map::new([16, 16]).unwrap();
    let tight = map.add_tileset("tight", &image, &TilesetOptions::default()).unwrap();
    let loose = map.add_tileset("loose", &image, &TilesetOptions::default().margin(2).spacing(3)).unwrap();
    let id = map.add_layer("tiles", LayerKind::Tiles);
    map.layer_mut(id).write(CellRect::new(0, 0, 2, 1), &[tight.tile(1), loose.tile(1)]).unwrap();
    let (set, index) = map.tile_source(loose.tile(1).unwrap().with_flip(Flip::VERTICAL)).unwrap();
    assert_eq!((set.name(), index), ("loose", 1));

    let expected = Picture::from_fn("the sheet", [32, 16], |x, y| {
        bytes(if x < 16 { color_at(&image, 16 + x, y) } else { color_at(&image, 21 + x - 16, 2 + y) })
    });
    for mut backend in Backend::all() {
        backend.draw(&map, &Camera::new([32, 16])).assert_matches(&expected, 0, "two cuts");
    }
}

#[test]
fn the_eight_flips_are_tileds() {
    let image = noise(&mut Rng::with_seed(3), [8, 8], &[255]);
    let mut map = Map::new([8, 8]).unwrap();
    let tile = map.add_tileset("one", &image, &TilesetOptions::default()).unwrap().tile(0).unwrap();
    let id = map.add_layer("tiles", LayerKind::Tiles);
    map.layer_mut(id)
        .write(CellRect::new(0, 0, 8, 1), &all_flips().map(|flip| Some(tile.with_flip(flip))))
        .unwrap();

    let source = image::RgbaImage::from_raw(8, 8, image.rgba().to_vec()).unwrap();
    let flipped = all_flips().map(|flip| {
        use image::imageops::{flip_horizontal, flip_vertical, rotate90, rotate180, rotate270};
        match flip {
            Flip::NONE => source.clone(),
            Flip::HORIZONTAL => flip_horizontal(&source),
            Flip::VERTICAL => flip_vertical(&source),
            Flip::ROTATE_90 => rotate90(&source),
            Flip::ROTATE_180 => rotate180(&source),
            Flip::ROTATE_270 => rotate270(&source),
            Flip::DIAGONAL => flip_horizontal(&rotate90(&source)),
            _ => flip_vertical(&rotate90(&source)),
        }
    });
    for mut backend in Backend::all() {
        // The second zoom is nudged off the grid so that it takes the filtered path.
        for (zoom, nudge, filter) in
            [(1, 0.0, Filter::Nearest), (2, 0.0, Filter::Nearest), (2, 1e-5, Filter::Smooth)]
        {
            let expected = Picture::from_fn("turning", [64 * zoom, 8 * zoom], |x, y| {
                flipped[(x / zoom / 8) as usize].get_pixel(x / zoom % 8, y / zoom).0
            });
            let mut camera = Camera::new([64, 8]);
            camera.set_viewport(expected.size).set_zoom(f64::from(zoom) + nudge).set_filter(filter);
            backend.draw(&map, &camera).assert_matches(&expected, 1, "flips");
        }
    }
}

fn blinking() -> Map {
    let mut map = Map::new([4, 4]).unwrap();
    let image = Image::from_fn(16, 4, |x, _| [Color::TRANSPARENT, RED, GREEN, BLUE][x as usize / 4]);
    let ms = Duration::from_millis;
    let options = TilesetOptions::default()
        .animation(0, [(3, ms(100)), (2, ms(0)), (1, ms(7)), (0, ms(50)), (2, ms(843))]);
    let set = map.add_tileset("lights", &image, &options).unwrap();
    let id = map.add_layer("tiles", LayerKind::Tiles);
    map.layer_mut(id).set(Cell::new(0, 0), set.tile(0).unwrap().with_flip(Flip::ROTATE_90)).unwrap();
    map.layer_mut(id).set(Cell::new(1, 0), set.tile(1)).unwrap();
    map
}

#[test]
fn frames_show_for_their_own_durations() {
    let map = blinking();
    let a_year = 1000 * 3600 * 24 * 365;
    for mut backend in Backend::all() {
        for (ms, color) in
            [(0, BLUE), (99, BLUE), (100, RED), (107, Color::TRANSPARENT), (999, GREEN), (a_year + 106, RED)]
        {
            let picture = backend.draw_at(&map, &Camera::new([8, 4]), Duration::from_millis(ms));
            assert_eq!(
                [picture.at(1, 1), picture.at(5, 1)],
                [color, RED].map(bytes),
                "{} at {ms} ms",
                picture.by
            );
        }
    }
}

#[test]
fn animation_uploads_no_pages() {
    let map = blinking();
    for mut gpu in Gpu::all() {
        let first = gpu.draw(&map, &Camera::new([8, 4]));
        let later = gpu.draw_at(&map, &Camera::new([8, 4]), Duration::from_millis(500));
        assert_ne!(first.at(1, 1), later.at(1, 1));
        assert_eq!(gpu.renderer.stats().pages_uploaded, 0);
    }
}

#[test]
fn bad_tilesets_are_refused() {
    let mut map = Map::new([16, 16]).unwrap();
    let mut refusal = |width, options: TilesetOptions| {
        map.add_tileset("bad", &Image::from_fn(width, 16, |_, _| RED), &options).unwrap_err().to_string()
    };
    let options = TilesetOptions::default;
    assert_eq!(refusal(15, options()), "a tile of 16x16 pixels is larger than its 15x16 image");
    assert!(refusal(16, options().margin(u32::MAX)).contains("inside a margin"));
    assert!(refusal(32, options().animation(0, [(2, Duration::ZERO)])).contains("only 2 tiles"));
    assert!(refusal(32, options().animation(0, [])).contains("no frames"));
    assert!(map.tilesets().is_empty());
}
