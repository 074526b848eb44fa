//! The command in a window, and the means to press its keys and see its pixels.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::{MAGENTA, MARKER_AT_START, Rect, Rgb, write_map};

/// Software drawing on a busy machine is slow.
const PATIENCE: Duration = Duration::from_secs(90);

pub fn poll<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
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
pub struct Screenshot(Vec<u8>);

impl Screenshot {
    fn header(&self, field: usize) -> usize {
        u32::from_be_bytes(self.0[4 * field..][..4].try_into().unwrap()) as usize
    }

    pub fn rows(&self) -> impl Iterator<Item = impl Iterator<Item = Rgb>> {
        let [header_bytes, big_endian, row_bytes, palette_length] = [0, 7, 12, 19].map(|at| self.header(at));
        let color = move |&[a, b, c, d]: &[u8; 4]| if big_endian == 1 { [b, c, d] } else { [c, b, a] };
        let pixels = &self.0[header_bytes + 12 * palette_length..];
        pixels.chunks_exact(row_bytes).map(move |row| row.as_chunks().0.iter().map(color))
    }

    pub fn at(&self, x: usize, y: usize) -> Rgb {
        self.rows().nth(y).unwrap().nth(x).unwrap()
    }

    /// The least rectangle that holds every pixel of this colour left of column `end`.
    fn find(&self, color: Rgb, end: usize) -> Option<Rect> {
        let [mut left, mut top, mut right, mut bottom] = [i32::MAX, i32::MAX, 0, 0];
        for (y, row) in (0..).zip(self.rows()) {
            for (x, _) in (0..).zip(row.take(end)).filter(|&(_, pixel)| pixel == color) {
                [left, top, right, bottom] = [left.min(x), top.min(y), right.max(x + 1), y + 1];
            }
        }
        (right > 0).then(|| [left, top, right - left, bottom - top])
    }
}

/// The command, with its own folder and perhaps its own X server.
pub struct Viewer {
    command: Process,
    display: String,
    _server: Option<Process>,
    folder: TempDir,
    /// Colours are sought only this far across, because the palette has them too.
    pub map_width: usize,
}

impl Viewer {
    /// `screen` is Xvfb's `WxHxDEPTH`.
    pub fn launch(folder: TempDir, screen: Option<&str>, environment: &[(&str, &str)]) -> Self {
        Self::launch_on("map.toml", folder, screen, environment)
    }

    /// `map` may be followed by options.
    pub fn launch_on(map: &str, folder: TempDir, screen: Option<&str>, environment: &[(&str, &str)]) -> Self {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tilewright"));
        command.arg("view").args(map.split(' ')).current_dir(&folder);
        command.stderr(File::create(folder.path().join("stderr")).unwrap());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command.env("WINIT_X11_SCALE_FACTOR", "1").envs(environment.iter().copied());
        let scale = environment.iter().find(|(name, _)| *name == "WINIT_X11_SCALE_FACTOR");
        let map_width = (1000.0 * scale.map_or(1.0, |(_, scale)| scale.parse().unwrap())) as usize;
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
        Self { command: Process(command.spawn().unwrap()), display, _server: server, folder, map_width }
    }

    /// Returns once the map shows and the window has the keyboard.
    pub fn open(folder: TempDir, screen: &str, environment: &[(&str, &str)]) -> Self {
        Self::launch(folder, Some(screen), environment).once_shown()
    }

    /// Waits for the marker, and gives the window the keyboard.
    pub fn once_shown(mut self) -> Self {
        self.wait_for(MAGENTA, |found| found.is_some());
        self.focus();
        self
    }

    /// There is no window manager to do it.
    pub fn focus(&self) {
        self.xdotool("search --onlyvisible --name Tilewright windowfocus");
    }

    /// A map larger than the window, at 1:1.
    pub fn on_large_map() -> Self {
        let mut viewer = Self::open(write_map(100, ""), "1280x800x24", &[]);
        viewer.expect(MAGENTA, MARKER_AT_START);
        viewer
    }

    pub fn xdotool(&self, words: &str) {
        let status = Command::new("xdotool").env("DISPLAY", &self.display).args(words.split(' ')).status();
        assert!(status.expect("xdotool must be installed").success(), "xdotool {words}");
    }

    pub fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    #[track_caller]
    pub fn expect_title(&self, name: &str) {
        let (wanted, mut title) = (format!("{name} - Tilewright\n"), Vec::new());
        let mut xdotool = Command::new("xdotool");
        xdotool.env("DISPLAY", &self.display).args(["getwindowfocus", "getwindowname"]);
        let seen = poll(|| {
            title = xdotool.output().unwrap().stdout;
            (title == wanted.as_bytes()).then_some(())
        });
        assert!(seen.is_some(), "the title stayed {:?}\n{}", String::from_utf8_lossy(&title), self.stderr());
    }

    pub fn edit(&self, file: &str, from: &str, to: &str) {
        let text = fs::read_to_string(self.path(file)).unwrap();
        assert!(text.contains(from), "{file} has no {from}");
        fs::write(self.path(file), text.replace(from, to)).unwrap();
    }

    /// Waits until it has used no processor time for a second.
    #[track_caller]
    pub fn expect_rest(&self) {
        let ticks = || {
            let stat = fs::read_to_string(format!("/proc/{}/stat", self.command.0.id())).unwrap();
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

    pub fn stderr(&self) -> String {
        fs::read_to_string(self.folder.path().join("stderr")).unwrap()
    }

    pub fn screenshot(&self) -> Screenshot {
        Screenshot(fs::read(self.folder.path().join("Xvfb_screen0")).unwrap())
    }

    /// Waits until the rectangle that `color` covers is as wanted.
    #[track_caller]
    pub fn wait_for(&mut self, color: Rgb, wanted: impl Fn(Option<Rect>) -> bool) {
        let mut found = None;
        let seen = poll(|| {
            assert_eq!(self.command.0.try_wait().unwrap(), None, "it exited: {}", self.stderr());
            found = self.screenshot().find(color, self.map_width);
            wanted(found).then_some(())
        });
        assert!(seen.is_some(), "{color:?} stayed at {found:?}\n{}", self.stderr());
    }

    #[track_caller]
    pub fn expect(&mut self, color: Rgb, rect: Rect) {
        self.wait_for(color, |found| found == Some(rect));
    }

    pub fn exit_status(&mut self) -> ExitStatus {
        poll(|| self.command.0.try_wait().unwrap()).expect("it did not exit")
    }

    #[track_caller]
    pub fn expect_refusal(mut self, problem: &str) {
        let (status, message) = (self.exit_status(), self.stderr());
        assert_eq!(status.code(), Some(1), "{message}");
        assert!(message.contains(problem) && message.contains("tilewright render map.toml"), "{message}");
        assert!(!message.contains("panicked") && !message.contains(".rs:"), "{message}");
    }
}
