//! The disk as Linux and the web see it, on any system: a name must have the letter case of its file.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::{Contents, Disk, Files};

pub(super) struct ExactCase {
    /// Its path is as the user typed it, which is no fault of the map.
    map: PathBuf,
    /// The names in each folder, by their lower case.
    folders: HashMap<PathBuf, HashMap<String, Vec<String>>>,
    /// How the disk spells each path that was asked for in the wrong case.
    spellings: HashMap<PathBuf, PathBuf>,
    /// Those of them that are read all the same.
    forgiven: HashSet<PathBuf>,
}

impl ExactCase {
    pub fn new(map: &Path) -> Self {
        Self { map: map.into(), folders: HashMap::new(), spellings: HashMap::new(), forgiven: HashSet::new() }
    }

    pub fn spelling(&self, path: &Path) -> Option<&Path> {
        self.spellings.get(path).map(PathBuf::as_path)
    }

    /// From now on reads the files that were asked for in the wrong case. Tells whether any of those is new.
    pub fn forgive(&mut self) -> bool {
        let before = self.forgiven.len();
        self.forgiven.extend(self.spellings.keys().cloned());
        self.forgiven.len() > before
    }

    /// Whether a file or a folder has exactly this path. Nothing is forgiven here.
    pub fn exists(&mut self, path: &Path) -> bool {
        self.other_spelling(path).is_none() && Path::new(".").join(path).exists()
    }

    fn other_spelling(&mut self, path: &Path) -> Option<PathBuf> {
        let typed = path.iter().zip(&self.map).take_while(|(one, other)| one == other).count();
        let mut found = PathBuf::from_iter(path.iter().take(typed));
        for part in path.iter().skip(typed) {
            let names = self.folders.entry(found.clone()).or_insert_with(|| by_lower_case(&found));
            let alike = part.to_str().and_then(|part| names.get(&part.to_lowercase()));
            match alike.filter(|alike| alike.iter().all(|name| part != name.as_str())) {
                Some(alike) => found.push(alike.iter().min()?),
                None => found.push(part),
            }
        }
        let found = (found != path && found.exists()).then_some(found)?;
        self.spellings.insert(path.into(), found.clone());
        Some(found)
    }
}

fn by_lower_case(folder: &Path) -> HashMap<String, Vec<String>> {
    let mut names = HashMap::<_, Vec<_>>::new();
    for name in pollster::block_on(Disk.list(folder)).unwrap_or_default() {
        names.entry(name.to_lowercase()).or_default().push(name);
    }
    names
}

impl Files for ExactCase {
    fn read(&mut self, path: &Path) -> impl Future<Output = io::Result<Contents>> {
        std::future::ready(match self.other_spelling(path) {
            Some(_) if !self.forgiven.contains(path) => Err(ErrorKind::NotFound.into()),
            found => crate::files::on_disk(found.as_deref().unwrap_or(path)),
        })
    }

    async fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        Disk.list(folder).await
    }
}
