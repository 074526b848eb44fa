//! Wang sets, and the two older forms that Tiled turns into them.

use std::collections::BTreeMap;

use tilewright_core::Metadata;

use super::Reader;
use crate::tiled::markup::{Element, Fault, whole};
use crate::tiled::model::{WangColor, WangKind, WangSet};

const KINDS: [(&str, WangKind); 3] =
    [("corner", WangKind::Corner), ("edge", WangKind::Edge), ("mixed", WangKind::Mixed)];
/// Where a tile's `terrain` has its top left, top right, bottom left and bottom right in a Wang id.
const TERRAIN_CORNERS: [usize; 4] = [7, 1, 5, 3];

impl Reader<'_> {
    pub(super) fn wang_sets(&mut self, tileset: &Element<'_>) -> Result<Vec<WangSet>, Fault> {
        let terrains = self.terrains(tileset).transpose();
        terrains.into_iter().chain(tileset.all(&["wangset"]).map(|set| self.wang_set(set))).collect()
    }

    fn wang_set(&mut self, set: &Element<'_>) -> Result<WangSet, Fault> {
        set.ignore(&["tile"]);
        let mut colors = self.wang_colors(set, "wangcolor")?;
        // Before Tiled 1.5 edges and corners each counted their own colours.
        let first_edge = colors.len();
        colors.extend(self.wang_colors(set, "wangedgecolor")?);
        let first_corner = if colors.len() > first_edge { colors.len() } else { 0 };
        colors.extend(self.wang_colors(set, "wangcornercolor")?);

        let mut tiles = BTreeMap::new();
        for tile in set.all(&["wangtile"]) {
            let index = tile.int("tileid").unwrap_or(0);
            let id = self.lenient(tile, "wangid", "eight of the set's colours", |text| {
                let mut id = wang_id(text)?;
                for corner in id.iter_mut().skip(1).step_by(2).filter(|corner| **corner != 0) {
                    *corner = corner.checked_add(first_corner.try_into().ok()?)?;
                }
                id.iter().all(|&color| usize::from(color) <= colors.len()).then_some(id)
            });
            // Flipped copies were once listed too. The tileset's transformations have taken their place.
            let flips = [tile.flag("hflip"), tile.flag("vflip"), tile.flag("dflip")];
            tiles.extend(id.filter(|_| !flips.contains(&Some(true))).map(|id| (index, id)));
        }
        let uses =
            |first: usize| tiles.values().any(|id| id.iter().skip(first).step_by(2).any(|&it| it != 0));
        let kind = self.choice(set, "type", &KINDS).unwrap_or_else(|| match (uses(0), uses(1)) {
            (false, true) => WangKind::Corner,
            (true, false) => WangKind::Edge,
            _ => WangKind::Mixed,
        });
        Ok(WangSet { name: set.string("name"), kind, metadata: self.metadata(set), colors, tiles })
    }

    /// The terrains of Tiled before 1.5, as a corner set.
    fn terrains(&mut self, tileset: &Element<'_>) -> Result<Option<WangSet>, Fault> {
        let colors = self.wang_colors(tileset, "terrain")?;
        let mut tiles = BTreeMap::new();
        for tile in tileset.all(&["tile"]) {
            let id = self.lenient(tile, "terrain", "four of the tileset's terrains", |text| {
                let mut id = [0; 8];
                for (terrain, at) in text.split(',').zip(TERRAIN_CORNERS) {
                    let terrain = if terrain.trim().is_empty() { -1 } else { whole(terrain)? };
                    id[at] = u8::try_from(terrain.checked_add(1)?).ok()?;
                }
                id.iter().all(|&color| usize::from(color) <= colors.len()).then_some(id)
            });
            if let Some(id) = id {
                tiles.insert(tile.int("id").unwrap_or(0), id);
            }
        }
        let (name, metadata) = ("Terrains".into(), Metadata::default());
        Ok((!colors.is_empty()).then_some(WangSet { name, kind: WangKind::Corner, metadata, colors, tiles }))
    }

    fn wang_colors(&mut self, parent: &Element<'_>, name: &str) -> Result<Vec<WangColor>, Fault> {
        let color = |element: &Element<'_>| {
            element.ignore(&["tile"]);
            Ok(WangColor {
                name: element.string("name"),
                color: self.color(element, "color"),
                probability: element.float("probability")?.unwrap_or(1.0),
                metadata: self.metadata(element),
            })
        };
        parent.all(&[name]).map(color).collect()
    }
}

/// Eight numbers, or before Tiled 1.5 eight hexadecimal digits with the first on the right.
fn wang_id(text: &str) -> Option<[u8; 8]> {
    if let Some(digits) = text.strip_prefix("0x") {
        let packed = u32::from_str_radix(digits, 16).ok()?;
        return Some(std::array::from_fn(|at| (packed >> (4 * at) & 0xf) as u8));
    }
    let colors: Option<Vec<u8>> = text.split(',').map(|color| color.trim().parse().ok()).collect();
    colors?.try_into().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tiled::markup::Budget;
    use crate::tiled::read;

    /// The kind, the names of the colours, and tile 5's.
    fn only_set(tileset: &str) -> (WangKind, Vec<String>, [u8; 8]) {
        let read =
            read::file(tileset, "tileset", &mut Budget::default(), |reader, root| reader.tileset(root));
        let (mut tileset, warnings) = read.unwrap();
        assert_eq!((warnings, tileset.wang_sets.len()), (vec![], 1));
        let set = tileset.wang_sets.remove(0);
        (set.kind, set.colors.into_iter().map(|color| color.name).collect(), set.tiles[&5])
    }

    #[test]
    fn every_form_of_a_corner_set_reads_alike() {
        for tileset in [
            r##"<tileset><wangsets><wangset name="s" type="corner" tile="-1">
                <wangcolor name="a" color="#ff0000" tile="-1" probability="1"/><wangcolor name="b"/>
                <wangtile tileid="5" wangid="0,2,0,0,0,1,0,1"/></wangset></wangsets></tileset>"##,
            r#"{"wangsets": [{"type": "corner", "colors": [{"name": "a"}, {"name": "b"}],
                "wangtiles": [{"tileid": 5, "wangid": [0, 2, 0, 0, 0, 1, 0, 1]}]}]}"#,
            r#"<tileset><wangsets><wangset><wangcornercolor name="a"/><wangcornercolor name="b"/>
                <wangtile tileid="5" wangid="0x10100020"/>
                <wangtile tileid="5" wangid="0x20001010" hflip="true"/></wangset></wangsets></tileset>"#,
            r#"<tileset><terraintypes><terrain name="a" tile="0"/><terrain name="b"/></terraintypes>
                <tile id="5" terrain="0,1,0,"/></tileset>"#,
            r#"{"terrains": [{"name": "a"}, {"name": "b"}], "tiles": {"5": {"terrain": [0, 1, 0, -1]}}}"#,
        ] {
            let expected = (WangKind::Corner, vec!["a".into(), "b".into()], [0, 2, 0, 0, 0, 1, 0, 1]);
            assert_eq!(only_set(tileset), expected, "{tileset}");
        }
    }

    #[test]
    fn old_edge_and_corner_colours_join_one_list() {
        let tileset = r#"{"wangsets": [{"edgecolors": [{"name": "e"}], "cornercolors": [{"name": "c"}],
            "wangtiles": [{"tileid": 5, "wangid": [1, 1, 0, 0, 0, 0, 0, 0]}]}]}"#;
        assert_eq!(
            only_set(tileset),
            (WangKind::Mixed, vec!["e".into(), "c".into()], [1, 2, 0, 0, 0, 0, 0, 0])
        );
    }
}
