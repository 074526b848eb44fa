//! Lists that stop being read at a limit, since their members take far more memory than their text.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Error as _, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::limits;

struct Limited<T>(Vec<T>);

struct Members<T>(PhantomData<T>);

pub(super) fn limited<'de, D: Deserializer<'de>, T: Deserialize<'de>>(json: D) -> Result<Vec<T>, D::Error> {
    limited_or_null(json).map(Option::unwrap_or_default)
}

pub(super) fn limited_or_null<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    json: D,
) -> Result<Option<Vec<T>>, D::Error> {
    Ok(Option::deserialize(json)?.map(|Limited(members)| members))
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Limited<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_seq(Members(PhantomData)).map(Self)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Members<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Vec<T>, A::Error> {
        let mut members = Vec::new();
        while let Some(member) = list.next_element()? {
            if members.len() == limits::LDTK_VALUES {
                return Err(A::Error::custom(format_args!(
                    "a list of more than {} members",
                    limits::LDTK_VALUES
                )));
            }
            members.push(member);
        }
        Ok(members)
    }
}
