//! Materials and the night in `render`.

use std::process::Command;

use image::RgbaImage;
use tempfile::TempDir;

const MANIFEST: &str = "tile_size = 8\n[[layer]]\nname = 'ground'\ntiles = 'cells.csv'\ntileset = 'tiles.png'
    material = [{ wgsl = 'red.wgsl' }]";
const MAP: &str = "<map orientation='orthogonal' width='4' height='1' tilewidth='8' tileheight='8'>
    <tileset firstgid='1' name='set' tilewidth='8' tileheight='8'><image source='tiles.png'/></tileset>
    <layer name='floor' width='4' height='1'><data encoding='csv'>1,1,1,1</data></layer>
    <layer name='walls' width='4' height='1'><data encoding='csv'>0,1,0,0</data></layer>
    <objectgroup name='lamps'><object id='1' x='4' y='4'><properties><property name='light' type='color' value='#ffffffff'/>
        <property name='light_softness' type='float' value='0'/></properties></object></objectgroup></map>";

/// The picture, if there is one, and what was printed.
fn render(args: &str) -> (Option<RgbaImage>, String) {
    let folder = TempDir::new().unwrap();
    let red = "fn shade(s: Surface) -> vec3f { return vec3(1.0, 0.0, 0.0); }";
    for (name, text) in [("map.toml", MANIFEST), ("map.tmx", MAP), ("cells.csv", "1"), ("red.wgsl", red)] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    image::RgbImage::from_pixel(8, 8, [255; 3].into()).save(folder.path().join("tiles.png")).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
    let output = command
        .current_dir(folder.path())
        .args(["render", "-o", "out.png"])
        .args(args.split(' '))
        .output()
        .unwrap();
    (
        image::open(folder.path().join("out.png")).ok().map(|it| it.into_rgba8()),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn a_map_with_materials_takes_a_gpu_and_the_cpu_warns() {
    let [auto, cpu, strict] =
        ["", " --backend cpu", " --backend cpu --strict"].map(|it| render(&format!("map.toml{it}")));
    assert_eq!((auto.0.unwrap()[(0, 0)].0, auto.1.contains("materials")), ([255, 0, 0, 255], false));
    assert_eq!((cpu.0.unwrap()[(0, 0)].0, cpu.1.contains("only a GPU")), ([255; 4], true));
    assert!(strict.0.is_none());
}

#[test]
fn by_night_an_object_gives_light_and_a_named_layer_stops_it() {
    for backend in ["cpu", "gpu"] {
        let is_lit = |flags: &str| {
            let picture = render(&format!("map.tmx --backend {backend} --night{flags}")).0.unwrap();
            [4, 12, 20].map(|x| picture[(x, 4)].0 == [255; 4])
        };
        assert_eq!([is_lit(""), is_lit(" --opaque walls")], [[true; 3], [true, true, false]]);
    }
    assert!(render("map.tmx --night --opaque wals").1.contains("nothing is named \"wals\""));
}
