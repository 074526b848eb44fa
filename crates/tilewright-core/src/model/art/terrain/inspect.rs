//! Looking at a terrain's art, for the command's reports.

use glam::{UVec2, Vec4};

use super::layout::corner_color;
use super::{FULL, PartUsage, TerrainArt};
use crate::basics::color::straight;
use crate::model::art::float_image::FloatImage;
use crate::model::art::sheet::Sheet;
use crate::{Color, ColorSpace, Image, Layout, Map, Terrain};

/// How many of a sheet's 64 corners may look wrong, since art may have a flower or pebble in one.
const MAX_ODD_CORNERS: usize = 4;
/// Two terrains whose premultiplied colours are closer than this cannot be told apart by their corners.
const MIN_CONTRAST: f32 = 0.12;

/// A texture's corners match a layout by chance alone, which leaves about half of the 64 odd.
const MIN_ODD_IN_A_TEXTURE: usize = 12;
/// Between premultiplied colours: about one step of a channel.
const MIN_DIFFERENCE: f32 = 0.003;

const PLAIN: &str = "for a seamless texture, use the plain layout";
const CHECK: &str = "check the tile size and the order of the tiles";

fn art_of(map: &Map, terrain: Terrain) -> &TerrainArt {
    &map.art.terrains[usize::from(terrain.0.get()) - 1]
}

/// A terrain's 15 parts as a standard sheet, without its shadow, its variants or its later frames.
pub fn standard_sheet(map: &Map, terrain: Terrain) -> Image {
    let art = art_of(map, terrain);
    let mut tiles: [_; 16] = Default::default();
    for mask in 1..=FULL {
        let own = art.wang.as_ref().map_or(0, |color| color.number());
        let alone =
            PartUsage::Junction([0, 1, 2, 3].map(|corner| if mask >> corner & 1 == 1 { own } else { 0 }));
        let number =
            art.singles().find(|(_, single)| single.used == alone).map_or(mask - 1, |(number, _)| number);
        tiles[Layout::Standard.tile_for(mask).unwrap_or(0) as usize] =
            Some(art.unshadowed(number, ColorSpace::Gamma));
    }
    let size = art.shape.size;
    Image::from_fn(4 * size.x, 4 * size.y, |x, y| {
        let tile = tiles[(y / size.y * 4 + x / size.x) as usize].as_ref();
        tile.map_or(Color::TRANSPARENT, |tile| straight(tile.at(UVec2::new(x, y) % size)))
    })
}

/// A hint, if a terrain's image does not seem to have the layout that was given for it.
pub fn misfit(map: &Map, terrain: Terrain) -> Option<String> {
    let (art, sheets) = (art_of(map, terrain), [Layout::Standard, Layout::Binary]);
    let (declared, sheet) = (art.options.layout, &art.sheets[0].0);
    let warning = |advice: &str| {
        format!(
            "terrain \"{}\": the corners of its tiles do not fit the {declared} layout; {advice}",
            art.name
        )
    };
    if matches!(declared, Layout::Minimal | Layout::RpgMaker) {
        // These layouts have no empty tile, so the far corner of a one-corner part shows what lies underneath.
        let part = |mask: u32| art.unshadowed(mask.max(1) - 1, ColorSpace::Gamma);
        let color =
            |mask: u32, corner: u32| corner_color(&part(mask), art.shape, if mask == 0 { 3 } else { corner });
        let other = if declared == Layout::Minimal { Layout::RpgMaker } else { Layout::Minimal };
        let advice =
            if other.takes(sheet.grid) { format!("the {other} layout may fit") } else { CHECK.into() };
        return count_odd(&color, MIN_CONTRAST)
            .is_none_or(|odd| odd > MAX_ODD_CORNERS)
            .then(|| warning(&advice));
    }
    if !Layout::Standard.takes(sheet.grid) {
        return None;
    }
    let fitting =
        sheets.into_iter().find(|&it| odd_corners(art, sheet, it).is_some_and(|odd| odd <= MAX_ODD_CORNERS));
    let advice = match fitting {
        Some(layout) if layout == declared => return None,
        Some(layout) => format!("the {layout} layout would fit"),
        None if declared == Layout::Plain => return None,
        // One texture has the same colour in its corners, and so may subtle art.
        None if sheets.iter().all(|&it| odd_corners(art, sheet, it).is_none()) && is_opaque(sheet) => {
            let name = &art.name;
            return is_texture(art, sheet, declared).then(|| {
                format!("terrain \"{name}\": its image is cut up as a {declared} sheet, but shows no edges; {PLAIN}")
            });
        }
        None => format!("no other layout fits either, so {CHECK}; {PLAIN}"),
    };
    Some(warning(&advice))
}

/// The tile for each mask.
fn tiles(sheet: &Sheet, layout: Layout) -> impl Iterator<Item = FloatImage> {
    (0..=FULL).map(move |mask| sheet.tile(layout.tile_for(mask).unwrap_or(0), ColorSpace::Gamma))
}

fn corner_colors(art: &TerrainArt, sheet: &Sheet, layout: Layout) -> impl Fn(u32, u32) -> Vec4 + use<> {
    let corners = |tile: FloatImage| [0, 1, 2, 3].map(|corner| corner_color(&tile, art.shape, corner));
    let colors: Vec<_> = tiles(sheet, layout).map(corners).collect();
    move |mask, corner| colors[mask as usize][corner as usize]
}

fn odd_corners(art: &TerrainArt, sheet: &Sheet, layout: Layout) -> Option<usize> {
    count_odd(&corner_colors(art, sheet, layout), MIN_CONTRAST)
}

/// Whether a sheet of little contrast shows neither two shades that follow the layout nor a line drawn between them.
fn is_texture(art: &TerrainArt, sheet: &Sheet, layout: Layout) -> bool {
    let odd = count_odd(&corner_colors(art, sheet, layout), MIN_DIFFERENCE);
    let spread = |tile: FloatImage| {
        let count = tile.pixels.len() as f32;
        let mean = tile.pixels.iter().sum::<Vec4>() / count;
        tile.pixels.iter().map(|pixel| pixel.distance(mean)).sum::<f32>() / count
    };
    // A line makes every tile that it crosses more varied than the empty and the full one.
    let spreads: Vec<f32> = tiles(sheet, layout).map(spread).collect();
    let without_line = spreads[0].max(spreads[FULL as usize]);
    let has_lines = spreads[1..FULL as usize].iter().all(|&it| it > without_line + MIN_DIFFERENCE);
    odd.is_none_or(|odd| odd >= MIN_ODD_IN_A_TEXTURE) && !has_lines
}

/// The corners that look more like the wrong terrain, unless the full and the empty tile differ by less than
/// `least_contrast`. `color` takes a mask and a corner.
fn count_odd(color: &dyn Fn(u32, u32) -> Vec4, least_contrast: f32) -> Option<usize> {
    let means = [0, FULL].map(|mask| (0..4).map(|corner| color(mask, corner)).sum::<Vec4>() / 4.0);
    let is_odd = |&(mask, corner): &(u32, u32)| {
        let (color, wanted) = (color(mask, corner), (mask >> corner & 1) as usize);
        color.distance(means[wanted]) > color.distance(means[1 - wanted])
    };
    let corners = (0..=FULL).flat_map(|mask| (0..4).map(move |corner| (mask, corner)));
    (means[0].distance(means[1]) >= least_contrast).then(|| corners.filter(is_odd).count())
}

fn is_opaque(sheet: &Sheet) -> bool {
    sheet.image.rgba().as_chunks().0.iter().all(|&[_, _, _, alpha]| alpha == u8::MAX)
}
