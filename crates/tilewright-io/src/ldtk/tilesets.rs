//! A project's tilesets. All its levels share them, so a tile of one level can be put in another.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use tilewright_core::{
    Color, Image, Map, Metadata, Properties, Property, Tile, Tileset, TilesetOptions, store,
};

use super::fields;
use super::numbers::Index;
use super::schema::{self, Definitions};
use crate::error::excerpt;
use crate::reader::Reader;
use crate::{Files, LoadError, files, limits};

pub(super) struct Tilesets {
    /// Has the art, and no layers.
    pub map: Map,
    /// Those that have an image. One that cannot be read is an error only for the levels that draw with it.
    by_uid: HashMap<u32, Result<Atlas, LoadError>>,
}

pub(super) struct Atlas {
    pub tileset: Tileset,
    pub cut: Cut,
    /// Tile numbers count along the image as it was when the project was saved.
    recorded_columns: u64,
    /// By tile number, whether LDtk found it opaque.
    opaque: Vec<bool>,
}

/// Where the tiles lie in an image.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub side: u32,
    padding: u32,
    spacing: u32,
}

impl Cut {
    fn step(self) -> u64 {
        (u64::from(self.side) + u64::from(self.spacing)).max(1)
    }

    /// LDtk counts a tile that the image's edge cuts short.
    fn tiles_in(self, pixels: u32) -> u64 {
        u64::from(pixels).saturating_sub(2 * u64::from(self.padding)).div_ceil(self.step()).max(1)
    }

    /// The length of an image in which all those tiles are whole.
    fn whole_length(self, pixels: u32) -> u32 {
        let end = u64::from(self.padding) + self.tiles_in(pixels) * self.step() - u64::from(self.spacing);
        u32::try_from(end).unwrap_or(u32::MAX).max(pixels)
    }
}

impl Atlas {
    /// The column and row of the tile with this number.
    pub fn place_of(&self, number: u32) -> [u32; 2] {
        [u64::from(number) % self.recorded_columns, u64::from(number) / self.recorded_columns]
            .map(|at| at as u32)
    }

    /// The index of the tile with this number, if the image still has it.
    pub fn index_of(&self, number: u32) -> Option<u32> {
        let ([column, row], columns) = (self.place_of(number), self.tileset.columns()?);
        let index = row.checked_mul(columns)?.checked_add(column)?;
        (column < columns && index < self.tileset.tile_count()).then_some(index)
    }

    /// Whether the tile with this number stops later rules.
    pub fn is_opaque(&self, number: u32) -> bool {
        let by_pixels = || self.index_of(number).is_some_and(|index| store::is_opaque(&self.tileset, index));
        self.opaque.get(number as usize).copied().unwrap_or_else(by_pixels)
    }

    /// The tile whose top left corner is this pixel. Unlike its number, that outlasts a resized image.
    pub fn tile_at(&self, pixel: [Index; 2]) -> Option<Tile> {
        let [column, row] = pixel.map(|at| {
            let from_first = u64::from(at.0?.checked_sub(self.cut.padding)?);
            from_first.is_multiple_of(self.cut.step()).then_some((from_first / self.cut.step()) as u32)
        });
        let columns = self.tileset.columns()?;
        self.tileset.tile(row?.checked_mul(columns)?.checked_add(column.filter(|&it| it < columns)?)?)
    }
}

impl Tilesets {
    pub async fn read(
        reader: &mut Reader<'_, impl Files>,
        project: &Path,
        definitions: &Definitions,
        grid_size: u32,
    ) -> Result<Self, LoadError> {
        let mut map = Map::new([grid_size; 2]).map_err(|error| LoadError::new(project, error))?;
        let tags = definitions.tilesets.iter().flat_map(|tileset| &tileset.enum_tags);
        if tags.map(|tag| tag.tile_ids.len()).sum::<usize>() > limits::LDTK_VALUES {
            let cause = format!("too many tags on tiles: {} is the most", limits::LDTK_VALUES);
            return Err(LoadError::new(project, cause));
        }
        let mut by_uid = HashMap::new();
        for stored in &definitions.tilesets {
            let Some(name) = stored.rel_path.as_deref().filter(|name| !name.is_empty()) else { continue };
            let atlas = reader.image(&files::beside(project, name)).await.and_then(|image| {
                add(&mut map, reader, project, stored, definitions, image).map_err(|cause| {
                    LoadError::new(project, format!("tileset \"{}\": {cause}", excerpt(&stored.identifier)))
                })
            });
            match (&atlas, excerpt(&stored.identifier)) {
                (Err(error), _) if reader.session.is_checking() => {
                    reader.session.note(error.clone().named_by(project))
                }
                (Err(error), name) => {
                    reader.warn(project, format!("tileset \"{name}\" is left out: {error}"))
                }
                (Ok(_), _) => {}
            }
            by_uid.insert(stored.uid, atlas.map_err(|error| error.named_by(project)));
        }
        Ok(Self { map, by_uid })
    }

    pub fn get(&self, uid: Option<u32>) -> Result<Option<&Atlas>, LoadError> {
        uid.and_then(|uid| self.by_uid.get(&uid))
            .map(|atlas| atlas.as_ref().map_err(LoadError::clone))
            .transpose()
    }
}

fn add(
    map: &mut Map,
    reader: &mut Reader<'_, impl Files>,
    project: &Path,
    stored: &schema::Tileset,
    definitions: &Definitions,
    mut image: Image,
) -> Result<Atlas, String> {
    let cut = Cut { side: stored.tile_grid_size, padding: stored.padding, spacing: stored.spacing };
    if cut.side == 0 {
        return Err("its tiles are 0 pixels wide".into());
    }
    let [width, height] = image.size().map(|pixels| cut.whole_length(pixels));
    if [width, height] != image.size() {
        reader.images().make_room(width, height)?;
        image = widened(&image, width, height);
    }
    let [columns, rows] =
        [width, height].map(|pixels| (u64::from(pixels - cut.padding) + u64::from(cut.spacing)) / cut.step());

    let tags = (!stored.tags.is_empty()).then(|| ("tags", fields::texts(&stored.tags)));
    let metadata = Metadata::default().with_id(stored.uid).with_properties(tags.into_iter().collect());
    let mut options = TilesetOptions::default()
        .tile_size([cut.side; 2])
        .margin(cut.padding)
        .spacing(cut.spacing)
        .metadata(metadata);
    let recorded_columns = if stored.px_wid == 0 { columns } else { cut.tiles_in(stored.px_wid) };
    for (number, properties) in tile_properties(stored, definitions) {
        let (column, row) = (u64::from(number) % recorded_columns, u64::from(number) / recorded_columns);
        if column < columns && row < rows {
            let metadata = Metadata::default().with_properties(properties);
            options = options.tile_metadata((row * columns + column) as u32, metadata);
        } else {
            let name = excerpt(&stored.identifier);
            reader.warn(
                project,
                format!("tileset \"{name}\": the data of tiles outside its image is left out"),
            );
        }
    }
    let tileset = map.add_tileset(&fields::name(&stored.identifier), &image, &options);
    let opaque = stored.cached_pixel_data.opaque_tiles.bytes().map(|flag| flag == b'1').collect();
    Ok(Atlas { tileset: tileset.map_err(|error| error.to_string())?, cut, recorded_columns, opaque })
}

fn tile_properties(stored: &schema::Tileset, definitions: &Definitions) -> BTreeMap<u32, Properties> {
    let mut enums = definitions.enums.iter().chain(&definitions.external_enums);
    let name = enums.find(|it| Some(it.uid) == stored.tags_source_enum_uid).map_or("", |it| &it.identifier);
    let mut tags = BTreeMap::<u32, Vec<Property>>::new();
    for tag in &stored.enum_tags {
        let value = Property::Enum { name: fields::name(name), value: fields::name(&tag.enum_value_id) };
        tag.tile_ids
            .iter()
            .filter_map(|id| id.0)
            .for_each(|number| tags.entry(number).or_default().push(value.clone()));
    }
    let tags = tags.into_iter().map(|(number, tags)| (number, "enumTags", Property::List(tags)));
    let data = stored
        .custom_data
        .iter()
        .filter_map(|it| Some((it.tile_id.0?, "customData", Property::Text(it.data.clone()))));
    let mut tiles = BTreeMap::<u32, Properties>::new();
    for (number, name, value) in tags.chain(data) {
        tiles.entry(number).or_default().insert(name, value);
    }
    tiles
}

/// `image`, with clear pixels to its right and below it.
fn widened(image: &Image, width: u32, height: u32) -> Image {
    let ([own_width, own_height], pixels) = (image.size(), image.rgba().as_chunks().0);
    Image::from_fn(width, height, |x, y| {
        if x >= own_width || y >= own_height {
            return Color::TRANSPARENT;
        }
        let [r, g, b, a] = pixels[y as usize * own_width as usize + x as usize];
        Color { r, g, b, a }
    })
}
