use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};

use tilewright_core::MapPoint;
use tilewright_io::{Contents, Files, Project};

use crate::folder::{Folder, layer, numbers};

/// Files that are never ready when first asked for, like those of a network.
struct Slow(HashMap<PathBuf, Vec<u8>>);

impl Files for Slow {
    async fn read(&mut self, path: &Path) -> io::Result<Contents> {
        let mut asked = false;
        let wait = |context: &mut std::task::Context<'_>| {
            context.waker().wake_by_ref();
            if std::mem::replace(&mut asked, true) { ().into() } else { std::task::Poll::Pending }
        };
        std::future::poll_fn(wait).await;
        Ok(self.0.get(path).ok_or(io::ErrorKind::NotFound)?.clone().into())
    }
}

fn manifest_in_memory() -> Slow {
    let keys = "tiles = 'c.csv'\ntileset = '..\\art\\a.png'\noffset = [-2.5, 1]";
    Slow(HashMap::from([
        ("maps/Cave.TOML".into(), format!("tile_size = 4\n{}", layer(keys)).into_bytes()),
        ("maps/c.csv".into(), b"3,1".into()),
        ("art/a.png".into(), std::fs::read(Folder::new().path("a.png")).unwrap()),
    ]))
}

/// Runs a load on another thread, which also shows that it can be sent there.
fn on_a_thread<T: Send>(load: impl Future<Output = T> + Send) -> T {
    std::thread::scope(|scope| scope.spawn(|| pollster::block_on(load)).join().unwrap())
}

#[test]
fn a_manifest_in_memory_is_a_project_of_one_level() {
    let files = &mut manifest_in_memory();
    let mut project = on_a_thread(Project::open(files, "maps/Cave.TOML")).unwrap();
    assert_eq!(numbers(&on_a_thread(project.load(files, 0)).unwrap()), [3, 1]);
    assert!(project.files().eq(["maps/Cave.TOML", "maps/c.csv", "art/a.png"].map(Path::new)));
    let [level] = project.levels() else { panic!("{project:?}") };
    assert_eq!(level.name(), "Cave");
    assert_eq!(level.bounds(), Some([MapPoint::new(0.0, 0.0), MapPoint::new(8.0, 4.0)]));
    assert_eq!(tilewright_io::canvas(level), Some([MapPoint::new(-3.0, 0.0), MapPoint::new(8.0, 5.0)]));
}

#[test]
fn a_file_that_the_source_lacks_is_named_with_the_one_that_asked() {
    let files = &mut manifest_in_memory();
    files.0.remove(Path::new("maps/c.csv"));
    let message = on_a_thread(Project::open(files, "maps/Cave.TOML")).unwrap_err().to_string();
    assert_eq!(
        message.replace('\\', "/"),
        "maps/c.csv: file not found\n  named in maps/Cave.TOML: line 4, column 9"
    );
}
