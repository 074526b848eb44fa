//! `[[layer]]` tables into layers.

use tilewright_core::{CellRect, Color, Error, Image, LayerKind, LayerMut, Map, WangKind};
use toml::Spanned;

use super::rules;
use super::schema::LayerTable;
use super::source::Source;
use super::tilesets::Tilesets;
use crate::cells::CellFile;
use crate::cells::legend::{NumberLegend, TerrainLegend, TileLegend};
use crate::files::File;
use crate::words::LAYER_KINDS;
use crate::{LoadError, limits};

/// A layer whose keys agree and whose size is known.
pub(super) struct LayerPlan<'a> {
    table: &'a LayerTable,
    kind: LayerKind,
    file_name: &'a Spanned<String>,
    pub file: CellFile,
}

pub(super) enum LayerLegend<'a> {
    Terrain(&'a TerrainLegend),
    Tiles(TileLegend),
    Colors(Image),
    Numbers,
}

impl<'a> LayerPlan<'a> {
    /// Leaves out derived layers, which have no file.
    pub fn measure_all(source: &Source<'_>, tables: &'a [LayerTable]) -> Result<Vec<Self>, LoadError> {
        Self::measure_all_with(source, tables, CellFile::measure)
    }

    pub fn measure_all_with(
        source: &Source<'_>,
        tables: &'a [LayerTable],
        measure: fn(&File) -> Result<CellFile, LoadError>,
    ) -> Result<Vec<Self>, LoadError> {
        let mut layers: Vec<Self> = Vec::new();
        for table in tables {
            rules::check_keys(source, table)?;
            if table.source.is_some() {
                continue;
            }
            let (kind, file_name) = cells_of(source, table)?;
            check_keys(source, table, kind)?;
            let layer = Self { table, kind, file_name, file: source.with_file(file_name, measure)? };
            match layers.first() {
                Some(first) => layer.check_same_size(source, first)?,
                None => layer.check_cell_count(source, tables.len())?,
            }
            layers.push(layer);
        }
        Ok(layers)
    }

    pub fn size(&self) -> [u32; 2] {
        self.file.size
    }

    /// Adds the tilesets that only this layer names.
    pub fn legend<'t>(
        &self,
        terrains: &'t TerrainLegend,
        tilesets: &mut Tilesets<'_>,
        map: &mut Map,
    ) -> Result<LayerLegend<'t>, LoadError> {
        Ok(match self.kind {
            LayerKind::Terrain => LayerLegend::Terrain(terrains),
            LayerKind::Tiles => LayerLegend::Tiles(TileLegend {
                tilesets: tilesets.of_layer(self.table, map)?,
                first: self.table.first.as_ref().map_or(1, |first| *first.get_ref()),
            }),
            LayerKind::Colors if self.file.is_csv() => {
                return Err(tilesets.source.error(self.file_name, "`colors` come from a PNG"));
            }
            LayerKind::Colors => LayerLegend::Colors(tilesets.image(self.file_name)?),
            _ => LayerLegend::Numbers,
        })
    }

    pub fn add_to(
        &self,
        map: &mut Map,
        source: &Source<'_>,
        legend: &LayerLegend<'_>,
    ) -> Result<(), LoadError> {
        let id = map.add_layer(self.table.name.get_ref(), self.kind);
        let layer = &mut map.layer_mut(id);
        set_look(layer, self.table);
        if let (Some(autotile), LayerLegend::Tiles(legend)) = (&self.table.autotile, legend) {
            let mut colors = legend.tilesets.iter().flat_map(|tileset| tileset.wang_colors());
            if *autotile.get_ref() && colors.all(|color| color.kind() == WangKind::Corner) {
                return Err(source
                    .error(autotile, "none of the layer's tilesets has an edge or mixed set")
                    .hint(
                        "give its [[tileset]] `autotile = \"blob\"` or `\"edges\"`, or take it from Tiled",
                    ));
            }
            layer.set_autotiled(*autotile.get_ref()).map_err(|error| source.error(autotile, error))?;
        }
        source.with_file(self.file_name, |file| match legend {
            LayerLegend::Colors(image) => {
                write_colors(layer, image).map_err(|error| LoadError::new(&file.path, error))
            }
            LayerLegend::Terrain(legend) => self.file.write_to(layer, *legend),
            LayerLegend::Tiles(legend) => self.file.write_to(layer, legend),
            LayerLegend::Numbers => self.file.write_to(layer, &NumberLegend),
        })
    }

    fn check_same_size(&self, source: &Source<'_>, first: &Self) -> Result<(), LoadError> {
        if self.size() == first.size() {
            return Ok(());
        }
        let describe = |layer: &Self| {
            let [width, height] = layer.size();
            format!("layer \"{}\" ({}) has {width}x{height} cells", layer.table.name, layer.file_name)
        };
        let cause = format!("all layers must have one size: {}, but {}", describe(self), describe(first));
        let error = source.error(self.file_name, cause);
        if self.file.is_csv() || first.file.is_csv() {
            return Err(error.hint("a CSV ends at its last row and column that have a number"));
        }
        Err(error)
    }

    fn check_cell_count(&self, source: &Source<'_>, layers: usize) -> Result<(), LoadError> {
        let ([width, height], most) = (self.size(), limits::CELLS);
        if u64::from(width) * u64::from(height) * layers as u64 <= most {
            return Ok(());
        }
        let cause =
            format!("{layers} layers of {width}x{height} cells are too many: {most} cells is the most");
        Err(source.error(self.file_name, cause))
    }
}

fn cells_of<'a>(
    source: &Source<'_>,
    table: &'a LayerTable,
) -> Result<(LayerKind, &'a Spanned<String>), LoadError> {
    let keys = [
        (LayerKind::Terrain, &table.terrain),
        (LayerKind::Tiles, &table.tiles),
        (LayerKind::Numbers, &table.numbers),
        (LayerKind::Colors, &table.colors),
    ];
    let mut given = keys.into_iter().filter_map(|(kind, file)| Some((kind, file.as_ref()?)));
    let name = &table.name;
    match (given.next(), given.next()) {
        (Some(only), None) => Ok(only),
        (Some((one, _)), Some((other, file))) => Err(source
            .error(file, format!("layer \"{name}\" has both `{}` and `{}`", key_of(one), key_of(other)))
            .hint("give each a [[layer]] of its own")),
        (None, _) => Err(source.error(
            name,
            format!("layer \"{name}\" needs one of `terrain`, `tiles`, `numbers` and `colors`"),
        )),
    }
}

fn key_of(kind: LayerKind) -> &'static str {
    LAYER_KINDS.word(kind).unwrap_or_default()
}

fn check_keys(source: &Source<'_>, table: &LayerTable, kind: LayerKind) -> Result<(), LoadError> {
    let keys = [
        ("tileset", LayerKind::Tiles, table.tileset.as_ref().map(Spanned::span)),
        ("margin", LayerKind::Tiles, table.margin.as_ref().map(Spanned::span)),
        ("spacing", LayerKind::Tiles, table.spacing.as_ref().map(Spanned::span)),
        ("first", LayerKind::Tiles, table.first.as_ref().map(Spanned::span)),
        ("autotile", LayerKind::Tiles, table.autotile.as_ref().map(Spanned::span)),
        ("smooth", LayerKind::Colors, table.smooth.as_ref().map(Spanned::span)),
    ];
    match keys.into_iter().find_map(|(key, needs, span)| Some((key, needs, span.filter(|_| needs != kind)?)))
    {
        Some((key, needs, span)) => {
            let cause = format!(
                "`{key}` goes with `{}`, but layer \"{}\" has `{}`",
                key_of(needs),
                table.name,
                key_of(kind)
            );
            Err(source.error_at(span, cause))
        }
        None => Ok(()),
    }
}

fn write_colors(layer: &mut LayerMut<'_>, image: &Image) -> Result<(), Error> {
    let ([width, height], pixels) = (image.size(), image.rgba().as_chunks().0);
    let colors: Vec<Color> = pixels.iter().map(|&[r, g, b, a]| Color { r, g, b, a }).collect();
    layer.write(CellRect::new(0, 0, width, height), &colors)
}

pub(super) fn set_look(layer: &mut LayerMut<'_>, table: &LayerTable) {
    layer
        .set_y_sorted(table.y_sorted)
        .set_smooth(table.smooth.as_ref().is_some_and(|smooth| *smooth.get_ref()));
    if let Some(blend) = &table.blend {
        layer.set_blend(blend.0);
    }
    if let Some(visible) = table.visible {
        layer.set_visible(visible);
    }
    if let Some(opacity) = &table.opacity {
        layer.set_opacity(opacity.0);
    }
    if let Some(tint) = &table.tint {
        layer.set_tint(tint.0);
    }
    if let Some(offset) = &table.offset {
        layer.set_offset(offset.0);
    }
    if let Some(parallax) = &table.parallax {
        layer.set_parallax(parallax.0);
    }
}
