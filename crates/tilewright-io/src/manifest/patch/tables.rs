//! Adding and removing the tables of a manifest, and setting their keys, with all other text left as it is.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::patch::{Document, Splice};

/// The tables of one list, such as `layer`. They have `[[headers]]`, or are inline.
pub(super) struct Tables<'a> {
    document: &'a Document,
    key: &'static str,
    tables: Vec<Spanned<DeValue<'a>>>,
    /// Where each value or table starts that is outside the list.
    others: Vec<usize>,
}

impl<'a> Tables<'a> {
    pub fn of(document: &'a Document, key: &'static str) -> Result<Self, String> {
        let mut root =
            DeTable::parse(&document.text).map_err(|error| error.message().to_owned())?.into_inner();
        let tables = match root.remove(key).map(Spanned::into_inner) {
            Some(DeValue::Array(tables)) => tables.into_iter().collect(),
            _ => Vec::new(),
        };
        let others = root.values().flat_map(spans).map(|span| span.start).collect();
        Ok(Self { document, key, tables, others })
    }

    fn is_inline(&self) -> bool {
        self.tables.first().is_some_and(|table| self.document.text[table.span()].starts_with('{'))
    }

    /// `value` is TOML. A new key follows the table's name.
    pub fn set(&self, position: usize, key: &str, value: impl std::fmt::Display) -> Splice {
        let table = &self.tables[position];
        if let Some(old) = table.get_ref().get(key) {
            return (old.span(), value.to_string());
        }
        let name = table.get_ref().get("name").unwrap_or(table).span();
        if self.is_inline() {
            return (name.end..name.end, format!(", {key} = {value}"));
        }
        let end = self.document.line_end(name.end);
        (end..end, format!("{}{key} = {value}", self.document.line_break(name.start)))
    }

    /// Each of `pairs` is a key and its value in TOML.
    pub fn insert(&self, position: usize, pairs: &[String]) -> Result<Splice, String> {
        let (document, Some(last)) = (self.document, self.tables.last()) else {
            return Err("a manifest without layers has no size to give a new one".into());
        };
        let next = self.tables.get(position).map(|table| table.span().start);
        if self.is_inline() {
            let (table, end) = (format!("{{ {} }}", pairs.join(", ")), last.span().end);
            let gap =
                Some(document.break_before(next.unwrap_or(last.span().start))).filter(|it| !it.is_empty());
            let gap = gap.unwrap_or(" ".into());
            return Ok(
                next.map_or((end..end, format!(",{gap}{table}")), |at| (at..at, format!("{table},{gap}")))
            );
        }
        let newline = document.newline;
        let table = format!("[[{}]]{newline}{}", self.key, pairs.join(newline));
        let at =
            next.map_or(document.line_end(document.space_start(document.text.len())), |at| self.before(at));
        Ok((at..at, if at == 0 { table + newline + newline } else { [newline, newline, &table].concat() }))
    }

    /// The end of the last line before the header at `at`, and before the comments that stand right over it.
    fn before(&self, at: usize) -> usize {
        let (document, mut start) = (self.document, self.document.line_start(at));
        loop {
            let end = document.space_start(start);
            let above = document.line_start(end);
            let is_adjacent = document.text[end..start].matches('\n').count() == 1;
            if !(is_adjacent && document.text[above..end].trim_start().starts_with('#')) {
                return if end == 0 { 0 } else { document.line_end(end) };
            }
            start = above;
        }
    }

    /// Comments over the table stay.
    pub fn remove(&self, position: usize) -> Result<Splice, String> {
        let (document, own) = (self.document, self.tables[position].span());
        let range = if self.is_inline() {
            let has_no_comment = |gap: Range<usize>| !document.text[gap].contains('#');
            let previous = position.checked_sub(1).map(|at| self.tables[at].span().end);
            match (previous, self.tables.get(position + 1).map(|next| next.span().start)) {
                (_, Some(next)) if has_no_comment(own.end..next) => own.start..next,
                (Some(previous), None) if has_no_comment(previous..own.start) => previous..own.end,
                _ => return Ok(self.remove_among_comments(own)),
            }
        } else {
            let end = spans(&self.tables[position]).into_iter().map(|span| span.end).max().unwrap_or(own.end);
            document.line_end(document.space_start(own.start)).min(own.start)..document.line_end(end)
        };
        if self.others.iter().any(|start| range.contains(start)) {
            return Err("a layer cannot be removed while other tables lie among its own".into());
        }
        Ok((range, String::new()))
    }

    /// Removes only an inline table and the comma after it, and their line if nothing else is on it.
    fn remove_among_comments(&self, own: Range<usize>) -> Splice {
        let (document, text) = (self.document, &self.document.text);
        let past_space = |at: usize| text.len() - text[at..].trim_ascii_start().len();
        let mut next = past_space(own.end);
        while text[next..].starts_with('#') {
            next = past_space(document.line_end(next));
        }
        let (end, kept) =
            if text[next..].starts_with(',') { (next + 1, &text[own.end..next]) } else { (own.end, "") };
        let ends_line = kept.is_empty() && past_space(end) > document.line_end(end);
        if ends_line && !document.break_before(own.start).is_empty() {
            return (
                document.line_end(document.space_start(own.start))..document.line_end(end),
                String::new(),
            );
        }
        (own.start..end, kept.into())
    }
}

/// Those of `value` and of all that is in it. A table with a header spans only that.
fn spans(value: &Spanned<DeValue<'_>>) -> Vec<Range<usize>> {
    let inside: Vec<_> = match value.get_ref() {
        DeValue::Table(table) => table.values().flat_map(spans).collect(),
        DeValue::Array(list) => list.iter().flat_map(spans).collect(),
        _ => Vec::new(),
    };
    [vec![value.span()], inside].concat()
}

/// `text` as a TOML string on one line.
pub fn quoted(text: &str) -> String {
    // JSON's escapes are all TOML's, which needs one more.
    serde_json::Value::from(text).to_string().replace('\u{7f}', "\\u007f")
}
