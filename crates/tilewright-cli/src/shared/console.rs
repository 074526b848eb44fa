//! All that the command prints. Text from a file stays text here, and a closed or full stream never panics.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};

use anyhow::{Context, Result};
use tilewright::LoadError;
use tilewright::world::WorldError;

/// Starts each further line of a message.
const CONTINUATION: &str = "\n  ";

/// A message of one line or more, in which all text is [escaped](escape).
#[derive(Clone, Debug)]
pub struct Message(String);

impl Message {
    /// Each of `details` is indented on a line of its own.
    pub fn new(summary: impl Display, details: impl IntoIterator<Item = impl Display>) -> Self {
        Self(details.into_iter().fold(escape(summary), |text, line| text + CONTINUATION + &escape(line)))
    }

    /// The error and its causes. Only the kinds of error that lay out their own lines keep line breaks.
    pub fn of_error(error: &anyhow::Error) -> Self {
        let text = format!("{error:#}");
        if error.is::<Self>() || error.is::<LoadError>() || error.is::<WorldError>() {
            Self(text.split(CONTINUATION).map(escape).collect::<Vec<_>>().join(CONTINUATION))
        } else {
            Self(escape(text))
        }
    }
}

impl Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Message {}

/// Whether a terminal acts on the character: a control code, a line separator or a change of writing direction.
fn is_control(char: char) -> bool {
    char.is_control() || matches!(char, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Spells out control characters, as in `\n` and `\u{1b}`.
pub fn escape(text: impl Display) -> String {
    let mut escaped = String::new();
    for char in text.to_string().chars() {
        if is_control(char) { escaped.extend(char.escape_default()) } else { escaped.push(char) }
    }
    escaped
}

pub fn error(error: &anyhow::Error) {
    to_stderr("error", &Message::of_error(error).0);
}

pub fn warning(text: impl Display) {
    to_stderr("warning", &escape(text));
}

/// Reports something that is no fault.
pub fn note(message: &Message) {
    to_stderr("note", &message.0);
}

fn to_stderr(label: &str, text: &str) {
    // There is nowhere left to report this failure, and it is no reason to stop the work.
    let _ = io::stderr().write_all(format!("{label}: {text}\n").as_bytes());
}

pub fn print_lines(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    to_stdout(&lines.into_iter().map(|line| escape(line) + "\n").collect::<String>())
}

/// Takes serialised JSON, whose strings may still hold the control characters that JSON allows in them.
pub fn print_json(json: impl Display) -> Result<()> {
    let mut text = String::new();
    for char in json.to_string().chars() {
        if is_control(char) && char != '\n' {
            text += &format!("\\u{:04x}", u32::from(char));
        } else {
            text.push(char);
        }
    }
    to_stdout(&(text + "\n"))
}

fn to_stdout(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        // A reader such as `head` may stop early.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}
