//! `render` and `info`, run as users run them.

use std::process::{Command, Output};

use image::{Rgba, RgbaImage};
use tempfile::TempDir;

pub const COLORS: [[u8; 4]; 4] = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 0, 102]];
pub const CLEAR: [u8; 4] = [0; 4];

const MANIFEST: &str = r##"
tile_size = 8
background = "#102030"

[[tileset]]
name = "colors"
image = "tiles.png"
animations = [{ tile = 2, frames = [2, 3], ms = 100 }]

[[layer]]
name = "Floor"
tiles = "floor.csv"
tileset = "colors"

[[layer]]
name = "secret"
tiles = "secret.csv"
tileset = "colors"
visible = false
parallax = 0.5
"##;

/// A folder with `map.toml`, in which the command runs.
pub struct Project(TempDir);

impl Project {
    pub fn new() -> Self {
        let project = Self(TempDir::new().unwrap());
        project.tiles(8);
        project.write("map.toml", MANIFEST);
        project.write("floor.csv", "1,2,0\n4,1,1\n");
        project.write("secret.csv", "0,0,3\n0,0,0\n");
        project
    }

    fn tiles(&self, side: u32) {
        RgbaImage::from_fn(4 * side, side, |x, _| Rgba(COLORS[(x / side) as usize]))
            .save(self.0.path().join("tiles.png"))
            .unwrap();
    }

    pub fn path(&self, name: &str) -> std::path::PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.0.path().join(name), text).unwrap();
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
        command.current_dir(self.0.path()).args(args.split_whitespace());
        command
    }

    pub fn run(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    #[track_caller]
    pub fn render(&self, args: &str) -> RgbaImage {
        let output = self.run(&format!("render {args} -o out.png"));
        assert!(output.status.success() && output.stdout.is_empty(), "{args}: {output:?}");
        image::open(self.0.path().join("out.png")).unwrap().into_rgba8()
    }

    /// Runs a command that must fail and leave `out.png` and the folder alone, and gives its message.
    #[track_caller]
    pub fn refusal(&self, mut command: Command, status: i32) -> String {
        self.write("out.png", "as it was");
        let files = || std::fs::read_dir(self.0.path()).unwrap().count();
        let (before, output) = (files(), command.output().unwrap());
        assert_eq!(output.status.code(), Some(status), "{command:?}: {output:?}");
        assert_eq!(
            (std::fs::read(self.0.path().join("out.png")).unwrap(), files()),
            (b"as it was".to_vec(), before)
        );
        String::from_utf8(output.stderr).unwrap()
    }
}

#[track_caller]
pub fn assert_pixels(picture: &RgbaImage, size: (u32, u32), pixels: &[(u32, u32, [u8; 4])]) {
    assert_eq!(picture.dimensions(), size);
    for &(x, y, expected) in pixels {
        let actual = picture.get_pixel(x, y).0;
        assert!(
            actual.iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1),
            "{actual:?} at {x},{y}, not {expected:?}"
        );
    }
}

#[test]
fn options_frame_the_picture_on_both_back_ends() {
    let (project, [red, green, blue, yellow]) = (Project::new(), COLORS);
    for backend in ["cpu", "gpu"] {
        let render = |options: &str| project.render(&format!("map.toml --backend {backend} {options}"));
        assert_pixels(
            &render(""),
            (24, 16),
            &[(7, 7, red), (8, 0, green), (16, 0, [16, 32, 48, 255]), (0, 8, [112, 121, 29, 255])],
        );
        assert_pixels(
            &render("--background none --time 150"),
            (24, 16),
            &[(8, 0, blue), (16, 0, CLEAR), (0, 8, yellow)],
        );
        assert_pixels(
            &render("--background #ffffff --region -4,-2,14,5"),
            (14, 5),
            &[(3, 2, [255; 4]), (4, 2, red), (12, 4, green)],
        );
        assert_pixels(&render("--scale 2.3"), (55, 37), &[(17, 0, red), (18, 0, green), (54, 36, red)]);
        assert_pixels(
            &render("--scale 1.5 --region 1,0,14,8 --filter smooth"),
            (21, 12),
            &[(9, 0, red), (10, 0, [128, 128, 0, 255])],
        );
        assert_pixels(&render("--fit 300x100"), (150, 100), &[(49, 0, red), (50, 0, green)]);
        assert_pixels(&render("--scale 0.125 --region 4,0,8,8"), (1, 1), &[(0, 0, [128, 128, 0, 255])]);
        assert_pixels(
            &render("--background none --show-layer SECRET"),
            (24, 16),
            &[(0, 0, CLEAR), (16, 0, blue), (23, 7, blue)],
        );
        assert_pixels(
            &render("--background none --hide-layer floor"),
            (24, 16),
            &[(0, 0, CLEAR), (16, 0, CLEAR)],
        );
    }
}

#[test]
fn an_opaque_map_shrinks_to_its_mean_right_up_to_its_edges() {
    let project = Project::new();
    let row = |y: usize| (0..301).map(|x| ["1", "3"][(x + y) % 2]).collect::<Vec<_>>().join(",") + "\n";
    project.write("floor.csv", &(0..203).map(row).collect::<String>());
    for side in [7, 16, 24] {
        project.tiles(side);
        project.write(
            "map.toml",
            &format!("tile_size = {side}\n[[layer]]\nname = 'a'\ntiles = 'floor.csv'\ntileset = 'tiles.png'"),
        );
        for backend in ["cpu", "gpu"] {
            let picture = project.render(&format!("map.toml --backend {backend} --fit 30x30"));
            let everywhere: Vec<_> = (0..30 * 20).map(|at| (at % 30, at / 30, [128, 0, 128, 255])).collect();
            assert_pixels(&picture, (30, 20), &everywhere);
            let picture = project.render(&format!("map.toml --backend {backend} --fit 1505x1015"));
            assert!(picture.pixels().all(|pixel| pixel[3] == 255 && pixel[1] == 0));
        }
    }
}

#[test]
fn offsets_grow_the_canvas() {
    let project = Project::new();
    project.write("map.toml", &format!("{MANIFEST}offset = [-2.5, 3]\n"));
    assert_pixels(
        &project.render("map.toml --background none"),
        (27, 19),
        &[(2, 0, CLEAR), (3, 0, COLORS[0]), (26, 16, CLEAR)],
    );
    let info: serde_json::Value =
        serde_json::from_slice(&project.run("info map.toml --json").stdout).unwrap();
    assert_eq!(info["canvas"], serde_json::json!({ "x": -3, "y": 0, "width": 27, "height": 19 }));
    assert_eq!(
        (&info["width"], &info["height"], &info["layers"][1]["name"]),
        (&3.into(), &2.into(), &"secret".into())
    );
    assert!(info["cell_bytes"].as_u64().unwrap() > 0);
    assert!(String::from_utf8(project.run("info map.toml").stdout).unwrap().contains("3x2, each 8x8 pixels"));
}

#[test]
fn the_demo_is_the_same_on_both_back_ends_across_strips_and_pieces() {
    let project = Project::new();
    assert_eq!(project.render("demo").dimensions(), (1920, 1080));
    for options in ["--region -392000,357000,2200,1100", "--region -900000,0,1100000,400000 --fit 2200x2200"]
    {
        let [cpu, gpu] =
            ["cpu", "gpu"].map(|backend| project.render(&format!("demo --backend {backend} {options}")));
        assert!(cpu.iter().zip(gpu.iter()).all(|(a, b)| a.abs_diff(*b) <= 3), "{options}");
        let colors: std::collections::HashSet<_> = cpu.pixels().collect();
        assert!(colors.len() > 100, "{options}");
    }
}

#[test]
fn failures_say_why_and_leave_the_output_alone() {
    let project = Project::new();
    let refusal =
        |options: &str, status| project.refusal(project.command(&format!("render {options}")), status);
    let message = refusal("map.toml -o out.png --scale 5000", 1);
    assert!(
        ["map.toml", "120000x80000", "--fit", "--region"].iter().all(|part| message.contains(part)),
        "{message}"
    );
    assert!(
        refusal("map.toml -o out.png --hide-layer roof --strict", 1).contains("no layer is named \"roof\"")
    );
    assert!(refusal("map.toml -o out.png --scale 1e-300", 1).contains("would be less than one pixel"));
    assert!(refusal("nowhere.toml -o out.png", 1).contains("nowhere.toml"));
    assert!(refusal("map.toml -o nowhere/out.png", 1).contains("cannot write nowhere/out.png"));
    for usage in [
        "--scale 0",
        "--scale nan",
        "--region 0,0,0,5",
        "--region 1,2,3",
        "--fit 10",
        "--fit 9x9 --scale 2",
        "--background red",
    ] {
        refusal(&format!("map.toml -o out.png {usage}"), 2);
    }
    refusal("map.toml -o map.toml", 2);

    let warned = project.run("render map.toml -o out.png --hide-layer roof");
    assert!(warned.status.success() && String::from_utf8(warned.stderr).unwrap().starts_with("warning: "));
}

#[test]
fn the_gpu_back_end_never_falls_back_and_auto_needs_no_adapter() {
    let project = Project::new();
    let without_adapter = |backend: &str| {
        let mut command = project.command(&format!("render map.toml -o out.png --backend {backend}"));
        command.env("WGPU_BACKEND", "webgpu");
        command
    };
    assert!(project.refusal(without_adapter("gpu"), 1).contains("--backend cpu"));
    assert!(without_adapter("auto").status().unwrap().success());
}
