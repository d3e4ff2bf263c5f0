//! MSBuild's notation: `%20` escapes, lists with semicolons, quotes and brackets.
//!
//! Values stay escaped until they are used, so that a `;` or a `*` in a folder's name is only a letter.

use std::path::Path;

pub const QUOTES: [char; 3] = ['\'', '"', '`'];

pub fn escape(text: &str) -> String {
    let escaped = |c: char| match "%*?@$();'".contains(c) {
        true => format!("%{:02X}", u32::from(c)),
        false => c.into(),
    };
    text.chars().map(escaped).collect()
}

pub fn escape_path(path: &Path) -> String {
    escape(&path.to_string_lossy())
}

pub fn unescape(text: &str) -> String {
    let mut parts = text.split('%');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        let digits = part.get(..2).filter(|digits| !digits.starts_with('+'));
        match digits.and_then(|digits| u8::from_str_radix(digits, 16).ok()) {
            Some(code) => plain.extend([code.into()].into_iter().chain(part[2..].chars())),
            None => plain.extend(["%", part]),
        }
    }
    plain
}

/// The names in a list with semicolons, still escaped.
pub fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.split(';').map(str::trim).filter(|name| !name.is_empty())
}

pub fn with_trailing_slash(path: &str) -> String {
    format!("{path}{}", if path.is_empty() || path.ends_with(['/', '\\']) { "" } else { "/" })
}

/// Splits `text` around the first `end` that is outside all quotes and round brackets.
pub fn split_at(text: &str, end: char) -> Option<(&str, &str)> {
    // The closing marks that are awaited, innermost last.
    let mut open = Vec::new();
    let mut previous = ' ';
    for (at, c) in text.char_indices() {
        let awaited = open.last().copied().unwrap_or(end);
        let is_quoted = QUOTES.contains(&awaited);
        match c {
            _ if c == awaited && open.pop().is_none() => return Some((&text[..at], &text[at + 1..])),
            _ if c == awaited => {}
            '(' if !is_quoted || matches!(previous, '$' | '@') => open.push(')'),
            _ if !is_quoted && QUOTES.contains(&c) => open.push(c),
            _ => {}
        }
        previous = c;
    }
    None
}

/// The parts between the separators that are outside all quotes and round brackets.
pub fn split(mut text: &str, separator: char) -> Vec<&str> {
    let mut parts = Vec::new();
    while let Some((part, rest)) = split_at(text, separator) {
        parts.push(part.trim());
        text = rest;
    }
    parts.push(text.trim());
    parts
}

pub fn unquoted(text: &str) -> &str {
    QUOTES.iter().find_map(|&quote| text.strip_prefix(quote)?.strip_suffix(quote)).unwrap_or(text)
}

/// Splits off the name that `text` starts with.
pub fn name(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let is_end = |&(at, c): &(usize, char)| {
        !(c.is_alphanumeric() || c == '_' || (c == '-' && !text[at..].starts_with("->")))
    };
    let (name, rest) = text.split_at(text.char_indices().find(is_end).map_or(text.len(), |(at, _)| at));
    (name, rest.trim_start())
}
