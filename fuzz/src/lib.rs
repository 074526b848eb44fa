//! What every fuzz target does with its input: load it from memory, and draw a little of it from near and far.

use std::io;
use std::path::Path;
use std::sync::LazyLock;

use tilewright::cpu::{Frame, Renderer};
use tilewright::{Camera, Contents, Files, Map, Project, ScreenPoint, Sprites};

const MOST_LEVELS: usize = 3;
const VIEW_SIDE: u32 = 16;
/// Between two mipmap levels, so that both are read.
const MIPMAP_ZOOM: f64 = 0.7;
/// Pixels to a cell at which the tiles fade into the overview.
const HANDOVER_PIXELS: f64 = 2.8;
/// Pixels to a cell at which two levels of the overview are blended.
const OVERVIEW_PIXELS: f64 = 0.35;

/// 16x16 pixels of grey, which serve as art and as cells.
static PICTURE: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let mut bytes = Vec::new();
    let greys: Vec<u8> = (0..=255).map(|at| at % 2).collect();
    png::Encoder::new(&mut bytes, 16, 16).write_header().unwrap().write_image_data(&greys).unwrap();
    bytes
});

/// The first part is the map, and the others are the files whose names start with
/// `c`, `d` and so on. Any PNG is the [`PICTURE`].
struct Parts<'a> {
    map: &'a Path,
    parts: Vec<&'a [u8]>,
}

impl Files for Parts<'_> {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        let name = path.file_name().unwrap_or_default().as_encoded_bytes();
        let bytes = match name {
            _ if path == self.map => self.parts.first().copied(),
            _ if name.ends_with(b".png") => Some(&PICTURE[..]),
            [first @ b'c'..=b'z', ..] => self.parts.get(usize::from(first - b'b')).copied(),
            _ => None,
        };
        Ok(bytes.ok_or(io::ErrorKind::NotFound)?.to_vec().into())
    }

    async fn list(&mut self, _: &Path) -> io::Result<Vec<String>> {
        Ok(vec!["c0_0.tmx".into(), "c-1_2.tmx".into(), "e.tiled-project".into()])
    }
}

/// Opens `input`, cut into files at each `~`.
pub fn open(name: &str, input: &[u8]) {
    open_parts(name, input.split(|&byte| byte == b'~').collect());
}

/// Opens the first part as a file with this `name`. An error is fine; a panic, a hang or a huge allocation is a
/// fault.
pub fn open_parts(name: &str, parts: Vec<&[u8]>) {
    let files = &mut Parts { map: Path::new(name), parts };
    let Ok(mut project) = pollster::block_on(Project::open(files, name)) else { return };
    for level in 0..project.levels().len().min(MOST_LEVELS) {
        if let Ok(map) = pollster::block_on(project.load(files, level)) {
            draw(&map);
        }
    }
}

/// Draws the map's corner at each level of detail, and then all of the map at once.
fn draw(map: &Map) {
    let (mut renderer, mut camera) = (Renderer::new(), Camera::new([VIEW_SIDE; 2]));
    let [least, most] = map.extent().unwrap_or([map.origin(); 2]);
    let cell_side = f64::from(map.cell_size()[0].max(map.cell_size()[1]));
    let whole = f64::from(VIEW_SIDE) / (most.x - least.x).max(most.y - least.y).max(1.0);
    let closer = [1.0, MIPMAP_ZOOM, HANDOVER_PIXELS / cell_side, OVERVIEW_PIXELS / cell_side];
    for (zoom, corner) in closer.map(|zoom| (zoom, map.origin())).into_iter().chain([(whole, least)]) {
        camera.set_zoom(zoom).pin(corner, ScreenPoint::new(0.0, 0.0));
        let pixels = &mut [0; (4 * VIEW_SIDE * VIEW_SIDE) as usize];
        let _ = renderer.draw(map, &Sprites::default(), &camera, &Frame::default(), pixels);
    }
}
