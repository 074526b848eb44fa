//! A map's size, layers, art and levels, as JSON and as text.

use std::collections::HashMap;

use indicatif::DecimalBytes;
use serde_json::json;
use tilewright::{GridKind, Group, Layer, LayerKind, Level, Map, Project, Tileset, World};

use crate::shared::internals;
use crate::shared::region::Region;
use crate::shared::scene::Scene;

/// The levels that `render` would draw, as if they were one map.
pub struct Summary<'a> {
    project: &'a Project,
    /// The bottom level, whose grid and terrains stand for those of all.
    first: &'a Map,
    cells: Option<[u64; 2]>,
    canvas: Region,
    layers: Vec<LayerTotal<'a>>,
    tilesets: Vec<&'a Tileset>,
}

/// A layer, summed with those of the same name in later levels.
struct LayerTotal<'a> {
    layer: &'a Layer,
    cell_bytes: usize,
    objects: usize,
}

impl<'a> Summary<'a> {
    pub fn of(scene: &'a Scene, project: &'a Project) -> Self {
        let first = &scene.levels[0].map;
        let cells = match (&scene.levels[..], first.bounds()) {
            ([_], Some(bounds)) => Some([bounds.width(), bounds.height()].map(u64::from)),
            (levels, _) => levels.iter().filter_map(|level| level.bounds).reduce(Region::union).map(|all| {
                let [width, height] = first.cell_size().map(u64::from);
                [(all.width as u64).div_ceil(width), (all.height as u64).div_ceil(height)]
            }),
        };
        let layers = merged(scene.maps().map(Map::layers), |layer| (layer.name(), layer.kind()));
        let total = |alike: Vec<&'a Layer>| LayerTotal {
            layer: alike[0],
            cell_bytes: alike.iter().map(|layer| layer.cell_bytes()).sum(),
            objects: alike.iter().map(|layer| layer.objects().len()).sum(),
        };
        let tilesets = merged(scene.maps().map(Map::tilesets), |set| (set.name(), set.tile_count()));
        Self {
            project,
            first,
            cells,
            canvas: scene.canvas.translated(scene.origin.map(|at| -at)),
            layers: layers.into_iter().map(total).collect(),
            tilesets: tilesets.into_iter().map(|alike| alike[0]).collect(),
        }
    }

    fn cell_bytes(&self) -> usize {
        self.layers.iter().map(|total| total.cell_bytes).sum()
    }

    fn grid(&self) -> &'static str {
        match self.first.grid() {
            GridKind::Isometric => "isometric",
            GridKind::Staggered(..) => "staggered",
            GridKind::Hexagonal(..) => "hexagonal",
            GridKind::Oblique(..) => "oblique",
            _ => "orthogonal",
        }
    }

    /// Each world with its levels. A file that is a single map has none to list.
    fn worlds(&self) -> impl Iterator<Item = (&World, &[Level])> {
        let worlds = self.project.worlds().iter().filter(|world| !internals::is_one_map(world));
        worlds.map(|world| (world, &self.project.levels()[world.levels()]))
    }

    pub fn as_json(&self) -> serde_json::Value {
        let region =
            |Region { x, y, width, height }| json!({ "x": x, "y": y, "width": width, "height": height });
        let layer = |&LayerTotal { layer, cell_bytes, objects }| {
            json!({
                "name": layer.name(),
                "kind": kind_name(layer.kind()),
                "visible": layer.visible(),
                "groups": layer.groups().iter().map(Group::name).collect::<Vec<_>>(),
                "objects": objects,
                "cell_bytes": cell_bytes,
            })
        };
        let tileset = |set: &&Tileset| json!({ "name": set.name(), "tiles": set.tile_count(), "columns": set.columns() });
        let level = |world: &World, level: &Level| {
            let bounds = level.bounds().map(Region::enclosing).map(region);
            json!({ "name": level.name(), "world": world.name(), "bounds": bounds, "depth": level.depth() })
        };
        let levels = self.worlds().flat_map(|(world, levels)| levels.iter().map(|it| level(world, it)));
        json!({
            "width": self.cells.map(|[width, _]| width),
            "height": self.cells.map(|[_, height]| height),
            "tile_size": self.first.cell_size(),
            "grid": self.grid(),
            "canvas": region(self.canvas),
            "layers": self.layers.iter().map(layer).collect::<Vec<_>>(),
            "tilesets": self.tilesets.iter().map(tileset).collect::<Vec<_>>(),
            "terrains": self.first.terrains().map(|(_, name)| json!({ "name": name })).collect::<Vec<_>>(),
            "levels": levels.collect::<Vec<_>>(),
            "cell_bytes": self.cell_bytes(),
        })
    }

    pub fn as_lines(&self) -> Vec<String> {
        let mut lines = Vec::new();
        let (Region { x, y, width, height }, [cell_width, cell_height]) =
            (self.canvas, self.first.cell_size());
        let size = self.cells.map_or("endless".into(), |[width, height]| format!("{width}x{height}"));
        lines.push(format!("Cells     {size}, each {cell_width}x{cell_height} pixels, {}", self.grid()));
        lines.push(format!("Canvas    {width}x{height} pixels at {x},{y}"));
        lines.push(format!("Memory    {} of cells", DecimalBytes(self.cell_bytes() as u64)));
        for &LayerTotal { layer, cell_bytes, objects } in &self.layers {
            let groups: String = layer.groups().iter().map(|group| format!("{} / ", group.name())).collect();
            let content = match layer.kind() {
                LayerKind::Objects => format!("objects, {objects}"),
                LayerKind::Image => "image".into(),
                kind => format!("{kind}, {}", DecimalBytes(cell_bytes as u64)),
            };
            let hidden = if layer.visible() { "" } else { ", hidden" };
            lines.push(format!("Layer     {groups}{}: {content}{hidden}", layer.name()));
        }
        for set in &self.tilesets {
            let columns = set.columns().map(|columns| format!(" in {columns} columns")).unwrap_or_default();
            lines.push(format!("Tileset   {}: {} tiles{columns}", set.name(), set.tile_count()));
        }
        let terrains: Vec<&str> = self.first.terrains().map(|(_, name)| name).collect();
        if !terrains.is_empty() {
            lines.push(format!("Terrains  {}", terrains.join(", ")));
        }
        for (world, levels) in self.worlds() {
            lines.push(format!("World     {}", world.name()));
            for level in levels {
                let place = level
                    .bounds()
                    .map(Region::enclosing)
                    .map(|Region { x, y, width, height }| format!(": {width}x{height} pixels at {x},{y}"));
                lines.push(format!("Level     {}{}", level.name(), place.unwrap_or_default()));
            }
        }
        lines
    }
}

fn kind_name(kind: LayerKind) -> String {
    match kind {
        LayerKind::Colors => "colors".into(),
        LayerKind::Image => "image".into(),
        _ => kind.to_string(),
    }
}

/// Groups the items of several lists by key. Items of one list that share a key stay in separate groups.
fn merged<'a, T, K: Clone + Eq + std::hash::Hash>(
    lists: impl Iterator<Item = &'a [T]>,
    key: impl Fn(&'a T) -> K,
) -> Vec<Vec<&'a T>> {
    let (mut gathered, mut places) = (Vec::<Vec<&T>>::new(), HashMap::new());
    for list in lists {
        let mut seen = HashMap::<K, usize>::new();
        for thing in list {
            let nth = *seen.entry(key(thing)).and_modify(|count| *count += 1).or_default();
            let place = *places.entry((key(thing), nth)).or_insert(gathered.len());
            gathered.resize_with(gathered.len().max(place + 1), Vec::new);
            gathered[place].push(thing);
        }
    }
    gathered
}
