//! A pattern's text into tests.

use super::recipe::{MAX_RADIUS, Test};
use crate::Error;

/// See [`Rule::new`](super::Rule::new).
pub(super) fn parse(text: &str) -> Result<Vec<Test>, Error> {
    let rows = text.split(['\n', '/']).map(|row| row.split_whitespace().collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
    let (width, height, most) = (rows.first().map_or(0, Vec::len), rows.len(), 2 * MAX_RADIUS as usize + 1);
    if let Some(row) = rows.iter().position(|row| row.len() != width) {
        return Err(Error::Invalid(format!(
            "row {} of the pattern has {} cells, but the first has {width}",
            row + 1,
            rows[row].len()
        )));
    }
    if [width, height].iter().any(|&side| side % 2 == 0 || side > most) {
        return Err(Error::Invalid(format!(
            "a pattern's sides are odd and at most {most}, so that it has a centre, and this one is {width}x{height}"
        )));
    }
    let mut tests = Vec::new();
    for (row, y) in rows.iter().zip(-(height as i32 / 2)..) {
        for (&cell, x) in row.iter().zip(-(width as i32 / 2)..).filter(|(cell, _)| **cell != ".") {
            let (list, is_among) = cell.strip_prefix('!').map_or((cell, true), |list| (list, false));
            let numbers = list.split('|').map(str::parse).collect::<Result<Vec<u32>, _>>();
            let mut numbers = numbers.map_err(|_| {
                let cell = &cell[..cell.floor_char_boundary(32)];
                Error::Invalid(format!("a pattern's cell is like `.`, `1`, `!1` or `1|2`, and not `{cell}`"))
            })?;
            numbers.sort_unstable();
            tests.push(Test { at: [x, y], numbers: numbers.into(), is_among });
        }
    }
    Ok(tests)
}
