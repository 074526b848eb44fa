//! A Tiled file as a tree of elements, the same whether it was saved as XML or as JSON.
//!
//! The tree has TMX's names, without the elements that only wrap a list. It borrows from the file's text, and
//! cells stay text until they are written to the map, so a large layer is one slice.
//!
//! Every attribute and element remembers whether it was asked for. Those that were not become warnings, so
//! that nothing is dropped in silence, whatever a later Tiled or another tool adds.

mod json;
mod xml;

use std::borrow::Cow;
use std::cell::Cell;
use std::fmt::Display;

use crate::error::excerpt;
use crate::limits;

/// What matters only to the editor, or follows from the rest of the file.
const OF_NO_USE: &[&str] = &[
    "columns",
    "compressionlevel",
    "editorsettings",
    "format",
    "locked",
    "startx",
    "starty",
    "tilecount",
    "tiledversion",
    "version",
];

const WHOLE_NUMBER: &str = "a whole number in range";

/// What is wrong in a file, and on which line.
#[derive(Debug, PartialEq)]
pub(super) struct Fault {
    pub line: usize,
    pub cause: String,
}

impl Fault {
    pub fn new(line: usize, cause: impl Display) -> Self {
        Self { line, cause: cause.to_string() }
    }

    pub fn too_deep(line: usize) -> Self {
        Self::new(line, format!("nested too deeply: {} levels is the most", limits::NESTING))
    }
}

#[derive(Default)]
pub(super) struct Element<'a> {
    pub name: Cow<'a, str>,
    pub line: usize,
    pub text: Cow<'a, str>,
    attributes: Vec<Attribute<'a>>,
    children: Vec<Element<'a>>,
    asked_for: Cell<bool>,
}

struct Attribute<'a> {
    name: Cow<'a, str>,
    value: Cow<'a, str>,
    asked_for: Cell<bool>,
    /// What it was read as, if it turned out not to be that.
    is_not: Cell<Option<&'static str>>,
}

/// Reads a file that should hold a `kind`: a map, a tileset, a template or a world.
pub(super) fn parse<'a>(
    text: &'a str,
    kind: &'static str,
    budget: &mut Budget,
) -> Result<Element<'a>, Fault> {
    let mut builder = Builder { text, offset: 0, line: 1, budget };
    let root = match text.trim_start().bytes().next() {
        Some(b'<') => xml::parse(&mut builder)?,
        Some(b'{') => json::parse(&mut builder, kind)?,
        Some(_) => return Err(Fault::new(1, format!("this is not a Tiled {kind}: it is not XML or JSON"))),
        None => return Err(Fault::new(1, "the file is empty")),
    };
    if root.name != kind {
        return Err(root.fault(format!("this is not a Tiled {kind}, but a \"{}\"", excerpt(&root.name))));
    }
    Ok(root)
}

impl<'a> Element<'a> {
    pub fn fault(&self, cause: impl Display) -> Fault {
        Fault::new(self.line, cause)
    }

    /// An attribute, even if it is empty.
    pub fn verbatim(&self, name: &str) -> Option<&str> {
        self.attribute(name).map(|attribute| &*attribute.value)
    }

    fn attribute(&self, name: &str) -> Option<&Attribute<'a>> {
        self.attributes.iter().find(|it| it.name == name).inspect(|it| it.asked_for.set(true))
    }

    /// An attribute. As in Tiled, an empty one is as good as none.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.verbatim(name).filter(|value| !value.is_empty())
    }

    pub fn string(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().into()
    }

    /// NaN and infinity are refused, since Tiled would take them and then draw nothing.
    pub fn float(&self, name: &str) -> Result<Option<f64>, Fault> {
        match self.or_pass(name, "a number", |text| text.trim().parse::<f64>().ok()) {
            Some(number) if !number.is_finite() => self.parsed(name, "a number", finite),
            number => Ok(number),
        }
    }

    /// A whole number, which some tools write with a fraction of zero.
    pub fn int<T: TryFrom<i64>>(&self, name: &str) -> Option<T> {
        self.or_pass(name, WHOLE_NUMBER, |text| T::try_from(whole(text)?).ok())
    }

    pub fn required<T: TryFrom<i64>>(&self, name: &str) -> Result<T, Fault> {
        let value = self.parsed(name, WHOLE_NUMBER, |text| T::try_from(whole(text)?).ok())?;
        value.ok_or_else(|| self.fault(format!("the {} has no `{name}`", self.name)))
    }

    pub fn gid(&self) -> Option<u32> {
        self.or_pass("gid", "the number of a tile", gid)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        self.or_pass(name, "true or false", |text| truth(text).or(whole(text).map(|number| number != 0)))
    }

    pub fn floats(&self, [x, y]: [&str; 2], default: f64) -> Result<[f64; 2], Fault> {
        Ok([self.float(x)?.unwrap_or(default), self.float(y)?.unwrap_or(default)])
    }

    /// Each is 0 if it is absent.
    pub fn ints<T: TryFrom<i64> + Default>(&self, names: [&str; 2]) -> [T; 2] {
        names.map(|name| self.int(name).unwrap_or_default())
    }

    /// An attribute as `parse` reads it, which must be `what`.
    pub fn parsed<T>(
        &self,
        name: &str,
        what: &str,
        parse: impl FnOnce(&str) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        let Some(text) = self.get(name) else { return Ok(None) };
        parse(text).map(Some).ok_or_else(|| self.fault(self.wrong(name, text, what)))
    }

    /// The same, but like Tiled it passes over a value that is not `what`. That becomes a warning.
    fn or_pass<T>(&self, name: &str, what: &'static str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
        let attribute = self.attribute(name).filter(|attribute| !attribute.value.is_empty())?;
        let value = parse(&attribute.value);
        attribute.is_not.set(value.is_none().then_some(what));
        value
    }

    fn wrong(&self, name: &str, text: &str, what: &str) -> String {
        format!("the {}'s `{name}` is \"{}\", not {what}", self.name, excerpt(text))
    }

    /// Passes over attributes that mean nothing here.
    pub fn ignore(&self, names: &[&str]) {
        names.iter().for_each(|name| _ = self.verbatim(name));
    }

    /// The children that have one of these names.
    pub fn all<'s>(&'s self, names: &'s [&str]) -> impl Iterator<Item = &'s Element<'a>> {
        let named = self.children.iter().filter(|child| names.contains(&&*child.name));
        named.inspect(|child| child.asked_for.set(true))
    }

    pub fn child(&self, name: &str) -> Option<&Element<'a>> {
        self.children.iter().find(|child| child.name == name).inspect(|child| child.asked_for.set(true))
    }

    /// Gives `report` the line of whatever nobody asked for or could read, and what is wrong with it.
    pub fn visit_unread(&self, report: &mut impl FnMut(usize, String)) {
        let matters = |name: &str| !(OF_NO_USE.contains(&name) || name == "xmlns" || name.contains(':'));
        let unknown = |name: &str| format!("the {}'s `{}` is not known", self.name, excerpt(name));
        for Attribute { name, value, asked_for, is_not } in &self.attributes {
            if let Some(what) = is_not.get() {
                report(self.line, self.wrong(name, value, what));
            } else if !asked_for.get() && matters(name) {
                report(self.line, unknown(name));
            }
        }
        for child in &self.children {
            if child.asked_for.get() {
                child.visit_unread(report);
            } else if matters(&child.name) {
                report(child.line, unknown(&child.name));
            }
        }
    }
}

/// Scripts that flip a tile in signed arithmetic write a negative number.
pub(super) fn gid(text: &str) -> Option<u32> {
    let number = whole(text)?;
    number.try_into().ok().or_else(|| i32::try_from(number).ok().map(i32::cast_unsigned))
}

pub(super) fn finite(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn whole(text: &str) -> Option<i64> {
    let with_fraction = || finite(text).filter(|it| it.fract() == 0.0 && it.abs() < 2f64.powi(53));
    text.trim().parse().ok().or_else(|| with_fraction().map(|number| number as i64))
}

pub(super) fn truth(text: &str) -> Option<bool> {
    let among = |words: [&str; 2]| words.iter().any(|word| word.eq_ignore_ascii_case(text.trim()));
    if among(["1", "true"]) { Some(true) } else { among(["0", "false"]).then_some(false) }
}

/// The memory that a map and the files that it names may take, apart from cells and images.
#[derive(Default)]
pub(super) struct Budget {
    spent: u64,
}

impl Budget {
    const ELEMENT: usize = 256;
    const ATTRIBUTE: usize = 64;

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn is_spent(&self) -> bool {
        self.spent > limits::MARKUP_BYTES
    }

    pub fn spend(&mut self, bytes: u64, line: usize) -> Result<(), Fault> {
        self.spent += bytes;
        if self.is_spent() {
            let most = limits::MARKUP_BYTES / limits::MIB;
            return Err(Fault::new(
                line,
                format!("too many objects, properties or chunks: {most} MiB of them is the most"),
            ));
        }
        Ok(())
    }

    /// Takes back what was spent on an element that is not kept.
    fn refund(&mut self, element: &Element<'_>) {
        let attributes = element.attributes.iter().map(|it| Self::ATTRIBUTE + it.name.len() + it.value.len());
        self.spent -= (Self::ELEMENT + element.name.len() + attributes.sum::<usize>()) as u64;
    }
}

/// Makes elements, within the limits.
struct Builder<'a, 'b> {
    text: &'a str,
    /// The place last asked about, from which the next is a short way.
    offset: usize,
    line: usize,
    budget: &'b mut Budget,
}

impl<'a> Builder<'a, '_> {
    fn line_at(&mut self, offset: usize) -> usize {
        let offset = offset.min(self.text.len());
        let between = &self.text.as_bytes()[offset.min(self.offset)..offset.max(self.offset)];
        let breaks = between.iter().filter(|&&byte| byte == b'\n').count();
        self.line = if offset < self.offset { self.line - breaks } else { self.line + breaks };
        self.offset = offset;
        self.line
    }

    fn element(&mut self, name: Cow<'a, str>, line: usize, depth: usize) -> Result<Element<'a>, Fault> {
        if depth > limits::NESTING {
            return Err(Fault::too_deep(line));
        }
        self.budget.spend((Budget::ELEMENT + name.len()) as u64, line)?;
        Ok(Element { name, line, ..Element::default() })
    }

    fn set(
        &mut self,
        element: &mut Element<'a>,
        name: impl Into<Cow<'a, str>>,
        value: impl Into<Cow<'a, str>>,
    ) -> Result<(), Fault> {
        let (name, value) = (name.into(), value.into());
        // Four characters can be a point, which takes sixteen bytes.
        let bytes = value.len() as u64 * if name == "points" { 4 } else { 1 };
        self.budget.spend((Budget::ATTRIBUTE + name.len()) as u64 + bytes, element.line)?;
        element.attributes.push(Attribute {
            name,
            value,
            asked_for: Cell::new(false),
            is_not: Cell::new(None),
        });
        Ok(())
    }

    fn append(&mut self, element: &mut Element<'a>, text: Cow<'a, str>) -> Result<(), Fault> {
        if !holds_cells(element) {
            self.budget.spend(text.len() as u64, element.line)?;
        }
        if element.text.is_empty() {
            element.text = text;
        } else {
            element.text.to_mut().push_str(&text);
        }
        Ok(())
    }
}

fn holds_cells(element: &Element<'_>) -> bool {
    matches!(&*element.name, "data" | "chunk")
}
