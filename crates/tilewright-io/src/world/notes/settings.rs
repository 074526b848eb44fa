//! The changed settings of a map, a layer or an object.

use std::io::Cursor;
use std::path::Path;

use ciborium::Value;
use serde::{Deserialize, Serialize};
use tilewright_core::store::{self, Setting, TileName};
use tilewright_core::{Group, ImageOptions, MapPoint};

use super::data::{IdNote, MetadataNote, ObjectNote, ShapeNote, ValueNote};
use crate::images::Images;
use crate::words::{BLENDS, ORDERS};
use crate::world::attachments::png_of;
use crate::world::codes::{flip_bits, flip_of};
use crate::world::description::{channels, color};
use crate::world::error::{Fault, Result};

/// The place of its tileset in the list, its index there, and its flips.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct TileNote(usize, u32, u64);

impl From<TileName> for TileNote {
    fn from(TileName { tileset, index, flip }: TileName) -> Self {
        Self(tileset, index, flip_bits(flip))
    }
}

impl From<TileNote> for TileName {
    fn from(TileNote(tileset, index, flips): TileNote) -> Self {
        Self { tileset, index, flip: flip_of(flips) }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum SettingNote {
    Id(Option<IdNote>),
    Name(String),
    Class(String),
    Property(String, Option<ValueNote>),
    Collision(Vec<ObjectNote>),
    Visible(bool),
    Opacity(f32),
    Background([u8; 4]),
    Start(Option<[f64; 2]>),
    Origin([f64; 2]),
    ParallaxOrigin([f64; 2]),
    Order(String),
    Clip(Option<[[f64; 2]; 2]>),
    Tint([u8; 4]),
    Offset([f64; 2]),
    Parallax([f64; 2]),
    Blend(String),
    YSorted(bool),
    ColumnSorted(bool),
    Smooth(bool),
    Autotiled(bool),
    Derived(bool),
    Groups(Vec<(String, MetadataNote)>),
    /// The bytes of a PNG, then its position, size and repetition.
    Picture(Value, [f64; 2], Option<[f64; 2]>, [bool; 2]),
    Shape(ShapeNote),
    Position([f64; 2]),
    Size([f64; 2]),
    Anchor([f64; 2]),
    Rotation(f64),
    Tile(Option<TileNote>),
}

impl SettingNote {
    /// `images` counts the pixels, because what is saved must load again.
    pub fn of(setting: &Setting, images: &mut Images) -> Result<Self> {
        let pair = |MapPoint { x, y }| [x, y];
        Ok(match *setting {
            Setting::Id(ref id) => Self::Id(id.as_ref().map(IdNote::of).transpose()?),
            Setting::Name(ref name) => Self::Name(name.clone()),
            Setting::Class(ref class) => Self::Class(class.clone()),
            Setting::Property(ref name, ref value) => {
                Self::Property(name.clone(), value.as_ref().map(|it| ValueNote::of(it, 0)).transpose()?)
            }
            Setting::Collision(ref shapes) => {
                Self::Collision(shapes.iter().map(|it| ObjectNote::of(it, None)).collect::<Result<_>>()?)
            }
            Setting::Visible(visible) => Self::Visible(visible),
            Setting::Opacity(opacity) => Self::Opacity(opacity),
            Setting::Background(color) => Self::Background(channels(color)),
            Setting::Start(start) => Self::Start(start.map(pair)),
            Setting::Origin(origin) => Self::Origin(pair(origin)),
            Setting::ParallaxOrigin(origin) => Self::ParallaxOrigin(pair(origin)),
            Setting::DrawOrder(order) => Self::Order(ORDERS.write(order)?),
            Setting::Clip(corners) => Self::Clip(corners.map(|corners| corners.map(pair))),
            Setting::Tint(tint) => Self::Tint(channels(tint)),
            Setting::Offset(offset) => Self::Offset(offset),
            Setting::Parallax(parallax) => Self::Parallax(parallax),
            Setting::Blend(blend) => Self::Blend(BLENDS.write(blend)?),
            Setting::YSorted(sorted) => Self::YSorted(sorted),
            Setting::ColumnSorted(sorted) => Self::ColumnSorted(sorted),
            Setting::Smooth(smooth) => Self::Smooth(smooth),
            Setting::Autotiled(autotiled) => Self::Autotiled(autotiled),
            Setting::Derived(derived) => Self::Derived(derived),
            Setting::Groups(ref groups) => {
                let group = |it: &Group| Ok((it.name().into(), MetadataNote::of(it.metadata(), None)?));
                Self::Groups(groups.iter().map(group).collect::<Result<_>>()?)
            }
            Setting::Image(ref image, ref options) => {
                let ([width, height], (position, size, repeat)) =
                    (image.size(), store::image_recipe(options));
                images.make_room(width, height).map_err(Fault::invalid)?;
                Self::Picture(Value::Bytes(png_of(image).map_err(Fault::invalid)?), position, size, repeat)
            }
            Setting::Shape(ref shape) => Self::Shape(ShapeNote::of(shape)?),
            Setting::Position(position) => Self::Position(pair(position)),
            Setting::Size(size) => Self::Size(size),
            Setting::Anchor(anchor) => Self::Anchor(anchor),
            Setting::Rotation(radians) => Self::Rotation(radians),
            Setting::Tile(tile) => Self::Tile(tile.map(Into::into)),
        })
    }

    /// Gives nothing if it is not valid.
    pub fn setting(self, images: &mut Images) -> Option<Setting> {
        let point = |[x, y]: [f64; 2]| MapPoint::new(x, y);
        Some(match self {
            Self::Id(id) => Setting::Id(id.map(Into::into)),
            Self::Name(name) => Setting::Name(name),
            Self::Class(class) => Setting::Class(class),
            Self::Property(name, value) => Setting::Property(name, value.map(Into::into)),
            Self::Collision(shapes) => {
                Setting::Collision(shapes.into_iter().map(|it| it.object(None).ok()).collect::<Option<_>>()?)
            }
            Self::Visible(visible) => Setting::Visible(visible),
            Self::Opacity(opacity) => Setting::Opacity(opacity),
            Self::Background(channels) => Setting::Background(color(channels)),
            Self::Start(start) => Setting::Start(start.map(point)),
            Self::Origin(origin) => Setting::Origin(point(origin)),
            Self::ParallaxOrigin(origin) => Setting::ParallaxOrigin(point(origin)),
            Self::Order(word) => Setting::DrawOrder(ORDERS.value(&word)?),
            Self::Clip(corners) => Setting::Clip(corners.map(|corners| corners.map(point))),
            Self::Tint(channels) => Setting::Tint(color(channels)),
            Self::Offset(offset) => Setting::Offset(offset),
            Self::Parallax(parallax) => Setting::Parallax(parallax),
            Self::Blend(word) => Setting::Blend(BLENDS.value(&word)?),
            Self::YSorted(sorted) => Setting::YSorted(sorted),
            Self::ColumnSorted(sorted) => Setting::ColumnSorted(sorted),
            Self::Smooth(smooth) => Setting::Smooth(smooth),
            Self::Autotiled(autotiled) => Setting::Autotiled(autotiled),
            Self::Derived(derived) => Setting::Derived(derived),
            Self::Groups(groups) => {
                let group =
                    |(name, note): (String, MetadataNote)| Some(Group::new(&name, note.metadata(None).ok()?));
                Setting::Groups(groups.into_iter().map(group).collect::<Option<_>>()?)
            }
            Self::Picture(png, position, size, repeat) => {
                let image = images.decode(Cursor::new(png.into_bytes().ok()?), Path::new("")).ok()?;
                let options = ImageOptions::default().position(position).repeat(repeat);
                Setting::Image(image, size.into_iter().fold(options, ImageOptions::size))
            }
            Self::Shape(shape) => Setting::Shape(shape.into()),
            Self::Position(position) => Setting::Position(point(position)),
            Self::Size(size) => Setting::Size(size),
            Self::Anchor(anchor) => Setting::Anchor(anchor),
            Self::Rotation(radians) => Setting::Rotation(radians),
            Self::Tile(tile) => Setting::Tile(tile.map(Into::into)),
        })
    }
}
