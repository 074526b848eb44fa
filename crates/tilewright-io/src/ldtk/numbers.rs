//! Values as JavaScript reads them, where 16.0 is a whole number and null takes the default.

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer};
use serde_json::value::RawValue;

fn exact<T: TryFrom<i64>>(number: f64) -> Option<T> {
    T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0)
}

pub(super) fn or_default<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    json: D,
) -> Result<T, D::Error> {
    Option::deserialize(json).map(Option::unwrap_or_default)
}

/// Takes the default for a value of any other type, where only rules need it.
pub(super) fn lenient<'de, D: Deserializer<'de>, T: DeserializeOwned + Default>(
    json: D,
) -> Result<T, D::Error> {
    <&RawValue>::deserialize(json).map(|text| serde_json::from_str(text.get()).unwrap_or_default())
}

pub(super) fn whole<'de, D: Deserializer<'de>, T: TryFrom<i64>>(json: D) -> Result<T, D::Error> {
    let number: f64 = or_default(json)?;
    exact(number).ok_or_else(|| D::Error::custom(format_args!("{number:?} is not a whole number in range")))
}

/// A number that counts from 0. LDtk writes -1 or null for one that it has lost, such as a deleted tileset's tile.
#[derive(Clone, Copy)]
pub(super) struct Index(pub Option<u32>);

impl<'de> Deserialize<'de> for Index {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Ok(Self(Option::deserialize(json)?.and_then(exact)))
    }
}

/// A cell of an IntGrid layer. One that is negative or null is empty.
#[derive(Clone, Copy)]
pub(super) struct IntCell(pub u32);

impl<'de> Deserialize<'de> for IntCell {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Index::deserialize(json).map(|index| Self(index.0.unwrap_or(0)))
    }
}

/// A place in pixels, to the nearest whole one.
pub(super) fn pixels<'de, D: Deserializer<'de>>(json: D) -> Result<[i32; 2], D::Error> {
    <[f64; 2]>::deserialize(json).map(|place| place.map(|pixels| pixels.round() as i32))
}
