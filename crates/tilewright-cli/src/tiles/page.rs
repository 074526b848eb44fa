//! The page that shows the tiles. It needs no network but the server that it comes from.

use anyhow::Result;

use super::folder::Folder;

const PAGE: &str = include_str!("index.html");
const LEAFLET: [(&str, &str); 3] = [
    ("leaflet/leaflet.js", include_str!("../../leaflet/leaflet.js")),
    ("leaflet/leaflet.css", include_str!("../../leaflet/leaflet.css")),
    ("leaflet/LICENSE", include_str!("../../leaflet/LICENSE")),
];

pub fn write(folder: &Folder, settings: &serde_json::Value) -> Result<()> {
    LEAFLET.iter().try_for_each(|(name, text)| folder.write(name, text.as_bytes()))?;
    // Only a `<` can end the element that holds the JSON.
    let settings = settings.to_string().replace('<', "\\u003c");
    folder.write("index.html", PAGE.replace("SETTINGS", &settings).as_bytes())
}
