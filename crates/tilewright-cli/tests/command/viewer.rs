//! Drives `tilewright view` in a real window, on an X server of the test's own.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

type Rgb = [u8; 3];
/// Left, top, width and height.
type Rect = [i32; 4];

const RED: Rgb = [200, 40, 40];
const GREEN: Rgb = [40, 180, 60];
const BLUE: Rgb = [40, 70, 210];
const YELLOW: Rgb = [230, 210, 40];
const MAGENTA: Rgb = [255, 0, 255];
const BACKGROUND: Rgb = [0x12, 0x34, 0x56];
const TILES: [Rgb; 5] = [RED, GREEN, BLUE, YELLOW, MAGENTA];

/// The window is 1280x800, and the panel takes 280 of that. The marker's corner is the map's middle.
const MARKER_AT_START: Rect = [500, 400, 32, 32];
const MARKER_CHECKBOX: [i32; 2] = [1040, 96];
/// Software drawing on a busy machine is slow.
const PATIENCE: Duration = Duration::from_secs(90);

/// Writes a square map of four coloured quarters, with a marker of 2x2 cells on a layer above them.
fn write_map(side: u32, animations: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    let sheet = image::RgbImage::from_fn(80, 16, |x, _| image::Rgb(TILES[x as usize / 16]));
    sheet.save(folder.path().join("tiles.png")).unwrap();
    let write_cells = |name: &str, cell: &dyn Fn(u32, u32) -> u32| {
        let row = |y| (0..side).map(|x| cell(x, y).to_string()).collect::<Vec<_>>().join(",");
        fs::write(folder.path().join(name), (0..side).map(row).collect::<Vec<_>>().join("\n")).unwrap();
    };
    let half = side / 2;
    write_cells("ground.csv", &|x, y| 1 + x / half + 2 * (y / half));
    write_cells("marker.csv", &|x, y| 5 * u32::from([x, y].iter().all(|at| (half..half + 2).contains(at))));
    let manifest = format!(
        r##"tile_size = 16
        background = "#123456"
        tileset = [{{ name = "flat", image = "tiles.png", animations = [{animations}] }}]
        layer = [
            {{ name = "ground", tiles = "ground.csv", tileset = "flat" }},
            {{ name = "marker", tiles = "marker.csv", tileset = "flat" }},
        ]"##
    );
    fs::write(folder.path().join("map.toml"), manifest).unwrap();
    folder
}

fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + PATIENCE;
    while Instant::now() < deadline {
        if let Some(found) = attempt() {
            return Some(found);
        }
        std::thread::sleep(Duration::from_millis(50));
    }
    None
}

/// A child that does not outlive the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Asked first, because a killed X server leaves its socket and shared memory behind.
        if let Ok(None) = self.0.try_wait() {
            let _ = Command::new("sh").args(["-c", &format!("kill {}", self.0.id())]).status();
            poll(|| self.0.try_wait().ok()?);
        }
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The screen as Xvfb keeps it in a file, in the XWD format.
struct Screenshot(Vec<u8>);

impl Screenshot {
    fn header(&self, field: usize) -> usize {
        u32::from_be_bytes(self.0[4 * field..][..4].try_into().unwrap()) as usize
    }

    fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Rgb>> {
        let [header_bytes, big_endian, row_bytes, palette_length] = [0, 7, 12, 19].map(|at| self.header(at));
        let color = move |&[a, b, c, d]: &[u8; 4]| if big_endian == 1 { [b, c, d] } else { [c, b, a] };
        let pixels = &self.0[header_bytes + 12 * palette_length..];
        pixels.chunks_exact(row_bytes).map(move |row| row.as_chunks().0.iter().map(color))
    }

    fn at(&self, x: usize, y: usize) -> Rgb {
        self.rows().nth(y).unwrap().nth(x).unwrap()
    }

    /// The least rectangle that holds every pixel of this colour.
    fn find(&self, color: Rgb) -> Option<Rect> {
        let [mut left, mut top, mut right, mut bottom] = [i32::MAX, i32::MAX, 0, 0];
        for (y, row) in (0..).zip(self.rows()) {
            for (x, _) in (0..).zip(row).filter(|&(_, pixel)| pixel == color) {
                [left, top, right, bottom] = [left.min(x), top.min(y), right.max(x + 1), y + 1];
            }
        }
        (right > 0).then(|| [left, top, right - left, bottom - top])
    }
}

/// The command, with its own folder and perhaps its own X server.
struct Viewer {
    command: Process,
    display: String,
    _server: Option<Process>,
    folder: TempDir,
}

impl Viewer {
    /// `screen` is Xvfb's `WxHxDEPTH`.
    fn launch(folder: TempDir, screen: Option<&str>, environment: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
        command.args(["view", "map.toml"]).current_dir(&folder);
        command.stderr(File::create(folder.path().join("stderr")).unwrap());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env("WINIT_X11_SCALE_FACTOR", "1").envs(environment.iter().copied());
        let mut display = String::new();
        let server = screen.map(|screen| {
            let mut xvfb = Command::new("Xvfb");
            xvfb.args([
                "-displayfd",
                "1",
                "-noreset",
                "-nocursor",
                "-nolisten",
                "tcp",
                "-screen",
                "0",
                screen,
            ]);
            xvfb.arg("-fbdir").arg(folder.path()).stdout(Stdio::piped()).stderr(Stdio::null());
            let mut server = Process(xvfb.spawn().expect("Xvfb must be installed"));
            let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
            display = format!(":{}", number.expect("Xvfb did not start").unwrap());
            command.env("DISPLAY", &display);
            server
        });
        Self { command: Process(command.spawn().unwrap()), display, _server: server, folder }
    }

    /// Returns once the map shows and the window has the keyboard.
    fn open(folder: TempDir, screen: &str, environment: &[(&str, &str)]) -> Self {
        let mut viewer = Self::launch(folder, Some(screen), environment);
        viewer.wait_for(MAGENTA, |found| found.is_some());
        // There is no window manager to give it the focus.
        viewer.xdotool("search --onlyvisible --name Tilewright windowfocus");
        viewer
    }

    /// A map larger than the window, at 1:1.
    fn on_large_map() -> Self {
        let mut viewer = Self::open(write_map(100, ""), "1280x800x24", &[]);
        viewer.expect(MAGENTA, MARKER_AT_START);
        viewer
    }

    fn xdotool(&self, words: &str) {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).status();
        assert!(status.expect("xdotool must be installed").success(), "xdotool {words}");
    }

    fn stderr(&self) -> String {
        fs::read_to_string(self.folder.path().join("stderr")).unwrap()
    }

    fn screenshot(&self) -> Screenshot {
        Screenshot(fs::read(self.folder.path().join("Xvfb_screen0")).unwrap())
    }

    /// Waits until the rectangle that `color` covers is as wanted.
    #[track_caller]
    fn wait_for(&mut self, color: Rgb, wanted: impl Fn(Option<Rect>) -> bool) {
        let mut found = None;
        let seen = poll(|| {
            assert_eq!(self.command.0.try_wait().unwrap(), None, "it exited: {}", self.stderr());
            found = self.screenshot().find(color);
            wanted(found).then_some(())
        });
        assert!(seen.is_some(), "{color:?} stayed at {found:?}\n{}", self.stderr());
    }

    #[track_caller]
    fn expect(&mut self, color: Rgb, rect: Rect) {
        self.wait_for(color, |found| found == Some(rect));
    }

    fn exit_status(&mut self) -> ExitStatus {
        poll(|| self.command.0.try_wait().unwrap()).expect("it did not exit")
    }

    #[track_caller]
    fn expect_refusal(mut self, problem: &str) {
        let (status, message) = (self.exit_status(), self.stderr());
        assert_eq!(status.code(), Some(1), "{message}");
        assert!(message.contains(problem) && message.contains("tilewright render map.toml"), "{message}");
        assert!(!message.contains("panicked") && !message.contains(".rs:"), "{message}");
    }
}

#[test]
fn a_small_map_opens_magnified_over_its_background_on_vulkan_and_gl() {
    for (backend, quit) in [("vulkan", "key Escape"), ("gl", "key ctrl+q")] {
        let mut viewer = Viewer::open(write_map(16, ""), "1280x800x24", &[("WGPU_BACKEND", backend)]);
        viewer.expect(RED, [116, 16, 384, 384]);
        viewer.expect(GREEN, [500, 16, 384, 384]);
        viewer.expect(BLUE, [116, 400, 384, 384]);
        viewer.expect(YELLOW, [500, 400, 384, 384]);
        viewer.expect(MAGENTA, [500, 400, 96, 96]);
        assert_eq!(viewer.screenshot().at(50, 400), BACKGROUND);
        viewer.xdotool(quit);
        assert!(viewer.exit_status().success(), "{}", viewer.stderr());
    }
}

#[test]
fn a_drag_moves_the_picture_and_the_wheel_zooms_about_the_pointer() {
    let mut viewer = Viewer::on_large_map();
    viewer
        .xdotool("mousemove 300 300 mousedown 1 mousemove 350 280 mousemove 423 255 mouseup 1 mousemove 9 9");
    viewer.expect(MAGENTA, [623, 355, 32, 32]);
    viewer.xdotool("mousemove 623 355 click --repeat 4 4");
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([623, 355, (64..), (64..)])));
    viewer.xdotool("click --repeat 4 5");
    viewer.expect(MAGENTA, [623, 355, 32, 32]);
}

#[test]
fn keys_pan_zoom_turn_fit_and_return() {
    let mut viewer = Viewer::on_large_map();
    viewer.xdotool("key Right");
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([..500, 400, 32, 32])));
    viewer.xdotool("key w");
    viewer.wait_for(MAGENTA, |found| matches!(found, Some([..500, (401..), 32, 32])));
    viewer.xdotool("key Home");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.xdotool("key plus plus");
    viewer.expect(MAGENTA, [500, 400, 64, 64]);
    viewer.xdotool("key e e e e e e");
    viewer.expect(MAGENTA, [436, 400, 64, 64]);
    viewer.xdotool("key 1");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.xdotool("key f");
    viewer.expect(RED, [100, 0, 400, 400]);
}

#[test]
fn the_panel_hides_a_layer_and_tab_hides_the_panel() {
    let mut viewer = Viewer::on_large_map();
    // Neither a drag nor the wheel reaches the map through the panel.
    viewer.xdotool("mousemove 1006 700 click 4 mousedown 1 mousemove 900 600 mouseup 1");
    let [x, y] = MARKER_CHECKBOX;
    viewer.xdotool(&format!("mousemove {x} {y} click 1"));
    viewer.wait_for(MAGENTA, |found| found.is_none());
    viewer.xdotool("click 1");
    viewer.expect(MAGENTA, MARKER_AT_START);
    viewer.xdotool("key Tab");
    viewer.expect(GREEN, [500, 0, 780, 400]);
    viewer.xdotool("key Tab");
    viewer.expect(GREEN, [500, 0, 500, 400]);
}

#[test]
fn a_dense_screen_is_drawn_and_dragged_in_physical_pixels() {
    let mut viewer = Viewer::open(write_map(100, ""), "1920x1200x24", &[("WINIT_X11_SCALE_FACTOR", "1.5")]);
    viewer.expect(MAGENTA, [750, 600, 32, 32]);
    viewer.xdotool("mousemove 300 300 mousedown 1 mousemove 401 250 mouseup 1");
    viewer.expect(MAGENTA, [851, 550, 32, 32]);
}

#[test]
fn animations_play_without_input() {
    let map = write_map(100, "{ tile = 5, frames = [5, 1], ms = 370 }");
    let mut viewer = Viewer::open(map, "1280x800x24", &[]);
    for _ in 0..4 {
        viewer.wait_for(MAGENTA, |found| found.is_none());
        viewer.expect(MAGENTA, MARKER_AT_START);
    }
}

#[test]
fn a_still_map_uses_no_processor_time() {
    let viewer = Viewer::on_large_map();
    let ticks = || {
        let stat = fs::read_to_string(format!("/proc/{}/stat", viewer.command.0.id())).unwrap();
        // User and system time.
        stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2).collect::<Vec<_>>().join(" ")
    };
    let rested = poll(|| {
        let before = ticks();
        std::thread::sleep(Duration::from_secs(1));
        (ticks() == before).then_some(())
    });
    assert!(rested.is_some(), "it kept drawing");
}

#[test]
fn without_a_display_it_points_to_render() {
    Viewer::launch(write_map(4, ""), None, &[]).expect_refusal("no display");
}

#[test]
fn without_an_adapter_it_points_to_render() {
    Viewer::launch(write_map(4, ""), Some("640x480x24"), &[("WGPU_BACKEND", "metal")])
        .expect_refusal("no graphics adapter");
}

#[test]
fn without_a_system_library_it_names_the_library() {
    let libraries = TempDir::new().unwrap();
    for name in ["libxkbcommon-x11.so", "libxkbcommon-x11.so.0"] {
        File::create(libraries.path().join(name)).unwrap();
    }
    let environment = [("LD_LIBRARY_PATH", libraries.path().to_str().unwrap())];
    Viewer::launch(write_map(4, ""), Some("640x480x24"), &environment).expect_refusal("libxkbcommon-x11");
}
