//! A text file that is changed in places, and keeps its encoding and its line ends.

use std::ops::Range;

use crate::LoadError;
use crate::files::File;

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// New text for a range of the old.
pub(crate) type Splice = (Range<usize>, String);

#[derive(Clone, Copy)]
enum Encoding {
    Utf8 { marked: bool },
    Utf16 { big_endian: bool },
}

pub(crate) struct Document {
    /// Without a byte order mark.
    pub text: String,
    pub newline: &'static str,
    encoding: Encoding,
}

impl Document {
    /// Unlike a load, this refuses a broken character, which could not be written back as it was.
    pub fn read(file: &File, most_bytes: u64) -> Result<Self, LoadError> {
        let bytes = file.bytes(most_bytes)?;
        let encoding = match bytes[..] {
            [0xff, 0xfe, ..] => Encoding::Utf16 { big_endian: false },
            [0xfe, 0xff, ..] => Encoding::Utf16 { big_endian: true },
            _ => Encoding::Utf8 { marked: bytes.starts_with(BYTE_ORDER_MARK.as_bytes()) },
        };
        let text = match (encoding, bytes.as_chunks()) {
            (Encoding::Utf8 { .. }, _) => String::from_utf8(bytes).ok(),
            (Encoding::Utf16 { big_endian }, (units, [])) => {
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                char::decode_utf16(units.iter().map(|&pair| unit(pair))).map(Result::ok).collect()
            }
            _ => None,
        };
        let mut text = text.ok_or_else(|| LoadError::new(&file.path, "the text has a broken character"))?;
        if text.starts_with(BYTE_ORDER_MARK) {
            text.remove(0);
        }
        let newline = match text.find(['\r', '\n']).map(|at| &text.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        Ok(Self { text, newline, encoding })
    }

    /// The splices must not overlap. Those at one place go in in their order.
    pub fn splice(&mut self, splices: impl IntoIterator<Item = Splice>) {
        let mut splices = Vec::from_iter(splices);
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let mut splicer = Splicer::new(&self.text);
        splices.into_iter().for_each(|(range, text)| splicer.replace(range, &text));
        self.text = splicer.finish();
    }

    pub fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind(['\r', '\n']).map_or(0, |end| end + 1)
    }

    /// Before the line's own end.
    pub fn line_end(&self, at: usize) -> usize {
        self.text[at..].find(['\r', '\n']).map_or(self.text.len(), |length| at + length)
    }

    /// The start of the white space that ends at `at`.
    pub fn space_start(&self, at: usize) -> usize {
        self.text[..at].trim_ascii_end().len()
    }

    /// What starts a new line that is indented as the line of `at` is.
    pub fn line_break(&self, at: usize) -> String {
        let line = &self.text[self.line_start(at)..at];
        [self.newline, &line[..line.len() - line.trim_ascii_start().len()]].concat()
    }

    /// The [line break](Self::line_break) before what starts at `at`, or nothing if that does not start its line.
    pub fn break_before(&self, at: usize) -> String {
        let starts_line = self.text[self.space_start(at)..at].contains(['\r', '\n']);
        if starts_line { self.line_break(at) } else { String::new() }
    }

    /// Where `slice`, which is cut from the text, lies in it.
    pub fn span_of(&self, slice: &str) -> Range<usize> {
        let start = slice.as_ptr().addr() - self.text.as_ptr().addr();
        start..start + slice.len()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        match self.encoding {
            Encoding::Utf8 { marked: false } => self.text.into_bytes(),
            Encoding::Utf8 { marked: true } => [BYTE_ORDER_MARK, &self.text].concat().into_bytes(),
            Encoding::Utf16 { big_endian } => {
                let bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                BYTE_ORDER_MARK.encode_utf16().chain(self.text.encode_utf16()).flat_map(bytes).collect()
            }
        }
    }
}

/// Copies a text from start to end, with some ranges replaced.
pub(crate) struct Splicer<'a> {
    old: &'a str,
    copied: usize,
    new: String,
}

impl<'a> Splicer<'a> {
    pub fn new(old: &'a str) -> Self {
        Self { old, copied: 0, new: String::with_capacity(old.len()) }
    }

    /// Each range must come after the one before.
    pub fn replace(&mut self, range: Range<usize>, text: &str) {
        self.new.push_str(&self.old[self.copied..range.start]);
        self.new.push_str(text);
        self.copied = range.end;
    }

    pub fn finish(self) -> String {
        self.new + &self.old[self.copied..]
    }
}
