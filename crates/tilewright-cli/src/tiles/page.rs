//! The page that shows the tiles. It needs no network but the server that it comes from.
//!
//! `index.html` is its owner's to edit, so all that changes with the map, except the title, is in other files.

use anyhow::Result;

use super::folder::Folder;
use super::html::{VIEWER, find};
use super::legacy;
use super::metadata::Metadata;

pub const INDEX: &str = "index.html";
const SETTINGS: &str = "tilewright-settings.js";
/// The files that a run may replace.
pub const REWRITTEN: [&str; 3] = [INDEX, VIEWER, SETTINGS];

const LEAFLET: [(&str, &str); 3] = [
    ("leaflet/leaflet.js", include_str!("../../leaflet/leaflet.js")),
    ("leaflet/leaflet.css", include_str!("../../leaflet/leaflet.css")),
    ("leaflet/LICENSE", include_str!("../../leaflet/LICENSE")),
];

/// Has the page show the `new` tiles, from `folder` within the site. Gives a warning if it stays an outdated page.
pub fn write(site: Folder, old: &[Metadata], new: &Metadata, folder: &str) -> Result<Option<String>> {
    for (name, text) in LEAFLET.into_iter().filter(|(name, _)| !site.path(name).exists()) {
        site.write(name, text.as_bytes())?;
    }
    let mut settings = new.to_json();
    settings["folder"] = folder.into();
    site.write(SETTINGS, format!("showTiles({settings});\n").as_bytes())?;
    site.write(VIEWER, include_bytes!("viewer.js"))?;

    let mut html = site.read(INDEX)?.unwrap_or_else(|| include_bytes!("index.html").into());
    let is_legacy = legacy::settings_range(&html).is_some();
    let keeps_old_script = is_legacy && !legacy::upgrade(&mut html, new, folder);
    // Any title but these is the owner's own.
    let placeholders = [""].into_iter().chain(is_legacy.then_some(legacy::TITLE));
    let mut generated = placeholders.chain(old.iter().map(|old| &*old.title));
    if let Some(title) = generated.find_map(|title| find(&html, 0, &title_element(title))) {
        html.splice(title, title_element(&new.title).into_bytes());
    }
    site.write(INDEX, &html)?;
    Ok(keeps_old_script.then(|| {
        format!(
            "{}: the page has an edited script from an older release, which browsers may show from their cache: \
             move the page away to get the current one",
            site.path(INDEX).display()
        )
    }))
}

fn title_element(title: &str) -> String {
    format!("<title>{}</title>", title.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;"))
}
