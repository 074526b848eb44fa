//! A material's WGSL, and what it declares.

use xxhash_rust::xxh3::xxh3_64;

use super::tokens::{Token, declarations, prefixed, tokens};
use crate::Error;

/// What every material is given.
pub const SURFACE_WGSL: &str = include_str!("surface.wgsl");
/// The functions through which a material reads its texture. Each has a copy of its own.
pub(super) const TEXTURE_WGSL: &str = include_str!("texture.wgsl");
/// The most parameters that a material may have.
pub const MAX_PARAMETERS: usize = 16;
const MAX_SOURCE_BYTES: usize = 64 << 10;
const MAX_REACH: u32 = 1024;

/// WGSL that has been checked.
#[derive(Debug)]
pub struct Program {
    /// The name by which errors call its source.
    pub name: String,
    /// The source as it was given.
    pub source: String,
    /// A hash of the source.
    pub hash: u64,
    /// Its parameters, in the order of their declarations.
    pub parameters: Vec<Parameter>,
    /// Whether it has the function `displace`.
    pub displaces: bool,
    /// How many channels its function `shade` gives, if it has one.
    pub shaded_channels: Option<usize>,
    /// Its constant `REACH`.
    pub(super) reach: Option<u32>,
    pub(crate) reads_time: bool,
    pub(crate) reads_id: bool,
}

/// A private variable that the game can set.
#[derive(Debug)]
pub struct Parameter {
    /// Its name in the source.
    pub name: String,
    /// Its type, as the source spells it.
    pub type_name: String,
    /// How many numbers it has.
    pub count: usize,
    pub(crate) is_float: bool,
}

/// A mistake, and the byte of the source at which it lies.
pub(super) type Mistake = (usize, String);

impl Program {
    pub(super) fn new(name: &str, source: &str) -> Result<Self, Error> {
        if source.len() > MAX_SOURCE_BYTES {
            return Err(Error::TooLarge(format!(
                "{name}: a material may have {MAX_SOURCE_BYTES} bytes at most"
            )));
        }
        Self::read(name, source).map_err(|(at, why)| {
            let before = &source[..source.floor_char_boundary(at)];
            let (line, column) =
                (before.split('\n').count(), before.chars().rev().take_while(|&it| it != '\n').count());
            Error::Invalid(format!("{name}:{line}:{}: {why}", column + 1))
        })
    }

    fn read(name: &str, source: &str) -> Result<Self, Mistake> {
        let tokens = tokens(source);
        refuse_other_declarations(&tokens)?;
        let find = |keyword: &str, name: &str| {
            declarations(&tokens)
                .find(|(found, it)| (*found, it[0].text) == (keyword, name))
                .map(|(_, it)| it)
        };
        let reads = |member: &str| tokens.iter().any(|token| token.is_member && token.text == member);
        let functions = ["displace", "shade"].map(|name| find("fn", name));
        let gives_rgb = |it: &[Token]| {
            it.iter().rev().take_while(|it| it.text != ")").any(|it| it.text.starts_with("vec3"))
        };
        let variables = declarations(&tokens).filter(|(keyword, _)| *keyword == "var");
        let program = Self {
            name: name.into(),
            source: source.into(),
            hash: xxh3_64(source.as_bytes()),
            parameters: variables.filter_map(|(_, tokens)| Parameter::of(tokens)).collect(),
            displaces: functions[0].is_some(),
            shaded_channels: functions[1].map(|tokens| if gives_rgb(tokens) { 3 } else { 4 }),
            reach: find("const", "REACH").map(reach).transpose()?,
            reads_time: reads("time"),
            reads_id: reads("id"),
        };
        #[cfg(any(feature = "naga29", feature = "naga30", feature = "naga31"))]
        super::check::check(&program, functions.map(|tokens| tokens.map(|it| it[0].start)))?;
        if functions.iter().all(Option::is_none) {
            return Err((0, "a material needs `fn displace`, `fn shade` or both".into()));
        }
        if program.parameters.len() > MAX_PARAMETERS {
            return Err((0, format!("a material may have {MAX_PARAMETERS} parameters at most")));
        }
        Ok(program)
    }

    /// Its source with `prefix` before all that it declares, and before the `material_texture` that it needs.
    pub fn wgsl(&self, prefix: &str) -> String {
        prefixed(&format!("{}\n{TEXTURE_WGSL}", self.source), prefix, "material_texture")
    }
}

/// Refuses what would become a part of the renderer's own shader.
fn refuse_other_declarations(tokens: &[Token]) -> Result<(), Mistake> {
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| token.depth == 0) {
        let is_refused = match token.text {
            "group" | "vertex" | "fragment" | "compute" => token.is_member,
            "override" | "enable" | "requires" | "diagnostic" => true,
            "var" => !tokens[at + 1..].iter().take(3).map(|it| it.text).eq(["<", "private", ">"]),
            _ => false,
        };
        if is_refused {
            let allowed = "functions, constants, types and `var<private>`";
            return Err((
                token.start,
                format!("a material may declare {allowed}, and has no use for `{}`", token.text),
            ));
        }
    }
    Ok(())
}

fn reach(declaration: &[Token]) -> Result<u32, Mistake> {
    let number = match declaration {
        [.., sign, number] if sign.text == "=" => number.text.trim_end_matches(['u', 'i', 'f']).parse().ok(),
        _ => None,
    };
    let allowed =
        number.filter(|&pixels: &f64| pixels <= MAX_REACH.into()).map(|pixels| pixels.ceil() as u32);
    allowed.ok_or_else(|| {
        (declaration[0].start, format!("REACH must be a plain number of pixels, up to {MAX_REACH}"))
    })
}

impl Parameter {
    /// The parameter that a variable is, if it states a type of one to four numbers.
    fn of(declaration: &[Token]) -> Option<Self> {
        let type_name: String =
            declaration.get(2..)?.iter().map(|it| it.text).take_while(|&it| it != "=").collect();
        let (count, scalar) = match type_name.strip_prefix("vec") {
            Some(rest) => (rest.get(..1)?.parse().ok().filter(|count| (2..=4).contains(count))?, &rest[1..]),
            None => (1, &type_name[..]),
        };
        let is_float = match scalar.trim_matches(['<', '>']) {
            "f" | "f32" => true,
            "i" | "i32" | "u" | "u32" => false,
            _ => return None,
        };
        (declaration[1].text == ":").then(|| Self {
            name: declaration[0].text.into(),
            type_name,
            count,
            is_float,
        })
    }
}
