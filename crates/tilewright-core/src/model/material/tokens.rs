//! Just enough reading of WGSL to list and rename what a material declares.

/// A word, a number or one other character.
#[derive(Clone, Copy)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    /// Where it starts in the source, in bytes.
    pub start: usize,
    /// How many braces are open around it.
    pub depth: usize,
    /// Whether it names a member of a struct or an attribute, and so never a declaration of the module.
    pub is_member: bool,
}

/// The tokens of `source`, without its comments.
pub(super) fn tokens(source: &str) -> Vec<Token<'_>> {
    let (mut all, mut rest, mut depth, mut in_struct) = (Vec::<Token>::new(), source, 0usize, false);
    loop {
        rest = past_blanks(rest);
        let Some(first) = rest.chars().next() else { return all };
        let is_in_word =
            |it: char| it.is_alphanumeric() || it == '_' || (it == '.' && first.is_ascii_digit());
        let length = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()).max(first.len_utf8());
        let (start, (text, after)) = (source.len() - rest.len(), rest.split_at(length));
        depth = depth.saturating_sub((text == "}").into());
        in_struct = text == "struct" || (in_struct && text != "}");
        let is_member = all.last().is_some_and(|last| matches!(last.text, "." | "@"))
            || (in_struct && past_blanks(after).starts_with(':'));
        all.push(Token { text, start, depth, is_member });
        depth += usize::from(text == "{");
        rest = after;
    }
}

/// What follows the white space and the comments at the start of `text`. Block comments nest.
fn past_blanks(mut text: &str) -> &str {
    let mut open = 0;
    loop {
        text = text.trim_start();
        text = match text.get(..2) {
            Some("/*") => {
                open += 1;
                &text[2..]
            }
            Some("*/") if open > 0 => {
                open -= 1;
                &text[2..]
            }
            Some("//") if open == 0 => text.find(['\n', '\r']).map_or("", |end| &text[end..]),
            _ if open == 0 || text.is_empty() => return text,
            _ => &text[text.ceil_char_boundary(1)..],
        };
    }
}

/// Each declaration of the module, as its tokens from its name to its body, its value or its end.
pub(super) fn declarations<'a>(tokens: &'a [Token<'a>]) -> impl Iterator<Item = (&'a str, &'a [Token<'a>])> {
    tokens.iter().enumerate().filter(|(_, token)| token.depth == 0).filter_map(|(at, keyword)| {
        let skipped = match keyword.text {
            "fn" | "const" | "struct" | "alias" => 1,
            "var" => "var < private >".split(' ').count(),
            _ => return None,
        };
        let rest = tokens.get(at + skipped..)?;
        let length = rest.iter().position(|token| matches!(token.text, "{" | ";")).unwrap_or(rest.len());
        (length > 0).then(|| (keyword.text, &rest[..length]))
    })
}

/// `source` with `prefix` before every use of what it declares and of the name `also`, so that it clashes with nothing.
pub(super) fn prefixed(source: &str, prefix: &str, also: &str) -> String {
    let tokens = tokens(source);
    let names: Vec<&str> = declarations(&tokens).map(|(_, tokens)| tokens[0].text).chain([also]).collect();
    let (mut renamed, mut copied) = (String::new(), 0);
    for token in tokens.iter().filter(|token| !token.is_member && names.contains(&token.text)) {
        renamed.extend([&source[copied..token.start], prefix]);
        copied = token.start;
    }
    renamed + &source[copied..]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn declarations_are_renamed_and_members_and_comments_are_not() {
        let source = "const x = 1.; // struct x.\nstruct S { x: array<S2, x> } /* /* x */ é */ \
                      var<private> v: f32; fn f(s: S) -> f32 { let v2 = s.x[0].x; return x + v + t; }";
        let expected = "const m_x = 1.; // struct x.\nstruct m_S { x: array<S2, m_x> } /* /* x */ é */ \
                        var<private> m_v: f32; fn m_f(s: m_S) -> f32 { let v2 = s.x[0].x; return m_x + m_v + m_t; }";
        assert_eq!(prefixed(source, "m_", "t"), expected);
    }
}
