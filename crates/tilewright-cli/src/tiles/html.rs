//! What the current page and that of the first release have in common.

use std::ops::Range;

/// The script that shows the tiles.
pub const VIEWER: &str = "tilewright-viewer.js";

/// The first `text` at or after `start`. A page is bytes, since its owner may save it in any encoding.
pub fn find(html: &[u8], start: usize, text: &str) -> Option<Range<usize>> {
    let at = start + html[start..].windows(text.len()).position(|window| window == text.as_bytes())?;
    Some(at..at + text.len())
}
