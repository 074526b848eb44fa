//! The images and notes of a save. Each is named by its content, so levels share them and none is written twice.

use std::collections::{BTreeMap, HashMap};

use rayon::prelude::*;
use serde::Serialize;
use tilewright_core::Image;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use super::description::{ImageSource, NoteName, is_default};
use super::error::{Fault, Result};
use super::notes;
use super::record::Kind;
use crate::images::Images;

/// By the address of an image's pixels: its name, and the image, which keeps that address its own.
#[derive(Clone, Default)]
pub(super) struct ImageNames(HashMap<usize, (String, Image)>);

/// By the address of an image's pixels, which equal images share: the path to save in their place, and the image.
#[derive(Clone, Debug, Default)]
pub(super) struct ImageLinks(HashMap<usize, (Option<String>, Image)>);

impl ImageLinks {
    /// Pixels that two files have get no link, since nothing tells which file they should follow.
    pub fn add(&mut self, image: &Image, path: &str) {
        let (link, _) = self.0.entry(address_of(image)).or_insert_with(|| (Some(path.into()), image.clone()));
        link.take_if(|link| link != path);
    }

    pub fn overridden_by(&self, newer: &Self) -> Self {
        Self(self.0.clone().into_iter().chain(newer.0.clone()).collect())
    }
}

fn address_of(image: &Image) -> usize {
    image.rgba().as_ptr().addr()
}

#[derive(Default)]
pub(super) struct Attachments {
    pub links: ImageLinks,
    /// From the last save, which spares hashing the same pixels again.
    known: ImageNames,
    pub names: ImageNames,
    images: BTreeMap<String, Image>,
    notes: BTreeMap<String, Vec<u8>>,
}

impl Attachments {
    pub fn new(known: &ImageNames, links: ImageLinks) -> Self {
        Self { links, known: known.clone(), ..Self::default() }
    }

    pub fn image(&mut self, image: &Image) -> ImageSource {
        let address = address_of(image);
        if let Some((Some(path), _)) = self.links.0.get(&address) {
            return ImageSource::Linked(path.clone());
        }
        let (name, _) = self.names.0.entry(address).or_insert_with(|| {
            let hashed = || format!("{:032x}", xxh3_128_with_seed(image.rgba(), image.size()[0].into()));
            self.known.0.remove(&address).unwrap_or_else(|| (hashed(), image.clone()))
        });
        self.images.insert(name.clone(), image.clone());
        ImageSource::Embedded(name.clone())
    }

    /// An empty note needs no record.
    pub fn note(&mut self, note: &(impl Serialize + Default + PartialEq)) -> Result<Option<NoteName>> {
        if is_default(note) {
            return Ok(None);
        }
        let plain = notes::encode(note)?;
        let name = format!("{:032x}", xxh3_128(&plain));
        self.notes.insert(name.clone(), plain);
        Ok(Some(name))
    }

    /// The records of those that are not stored yet.
    pub fn records(&self, is_stored: impl Fn(Kind, &str) -> bool) -> Result<Vec<(Kind, &str, Vec<u8>)>> {
        // What is saved must load again.
        let mut room = Images::default();
        for [width, height] in self.images.values().map(Image::size) {
            room.make_room(width, height).map_err(Fault::invalid)?;
        }
        let images: Vec<_> = self.images.iter().filter(|(name, _)| !is_stored(Kind::Image, name)).collect();
        let notes: Vec<_> = self.notes.iter().filter(|(name, _)| !is_stored(Kind::Note, name)).collect();
        let images = images
            .into_par_iter()
            .map(|(name, it)| Ok((Kind::Image, &**name, png_of(it).map_err(Fault::invalid)?)));
        let notes =
            notes.into_par_iter().map(|(name, plain)| Ok((Kind::Note, &**name, notes::deflated(plain)?)));
        images.chain(notes).collect()
    }
}

pub(super) fn png_of(image: &Image) -> std::result::Result<Vec<u8>, png::EncodingError> {
    let (mut bytes, [width, height]) = (Vec::new(), image.size());
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_deflate_compression(png::DeflateCompression::Level(3));
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.rgba())?;
    writer.finish()?;
    Ok(bytes)
}
