//! The values of number, character and string literals.

use super::ast::Literal;
use super::lexer::quoted::Style;
use crate::source::UNDECODABLE;

/// What is wrong with a literal.
pub type Fault = &'static str;

pub fn number(text: &str) -> Result<Literal, Fault> {
    let text = text.replace('_', "").to_ascii_lowercase();
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ if text.contains(['.', 'e', 'f', 'd', 'm']) => return real(&text),
        _ => (10, text.as_str()),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'l']).len());
    if !matches!(suffix, "" | "u" | "l" | "ul" | "lu") {
        return Err("this number has an unknown suffix");
    }
    let value = u64::from_str_radix(digits, radix).map_err(|error| match error.kind() {
        std::num::IntErrorKind::PosOverflow => "this number is too large for `ulong`",
        _ => "this is not a valid number",
    })?;
    Ok(Literal::Integer { value, unsigned: suffix.contains('u'), long: suffix.contains('l') })
}

fn real(text: &str) -> Result<Literal, Fault> {
    let digits = text.strip_suffix(['f', 'd', 'm']).unwrap_or(text);
    let double: f64 = digits.parse().map_err(|_| "this is not a valid number")?;
    match (&text[digits.len()..], digits.parse::<f32>()) {
        ("m", _) => Ok(Literal::Decimal(digits.to_owned())),
        ("f", Ok(float)) if float.is_finite() => Ok(Literal::Float(float)),
        ("" | "d", _) if double.is_finite() => Ok(Literal::Double(double)),
        _ => Err("this number is too large for its type"),
    }
}

pub fn character(text: &str) -> Result<Literal, Fault> {
    match unescape(&text[1..text.len() - 1], Style::of("\""))?[..] {
        [unit] => Ok(Literal::Char(unit)),
        _ => Err("a character literal holds exactly one UTF-16 character"),
    }
}

/// The UTF-16 value of text that stands in a literal of the given style.
pub fn unescape(text: &str, style: Style) -> Result<Vec<u16>, Fault> {
    let mut units = Vec::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let is_doubled = match c {
            char::REPLACEMENT_CHARACTER => return Err(UNDECODABLE),
            '\\' if style.has_backslash_escapes() => {
                escape(&mut chars, &mut units)?;
                continue;
            }
            '"' => style.is_verbatim,
            '{' | '}' => style.dollars > 0 && !style.is_raw(),
            _ => false,
        };
        if is_doubled && chars.next() != Some(c) {
            return Err("a brace in an interpolated string is written twice");
        }
        units.extend_from_slice(c.encode_utf16(&mut [0; 2]));
    }
    Ok(units)
}

/// Reads what follows a backslash.
fn escape(chars: &mut std::str::Chars<'_>, units: &mut Vec<u16>) -> Result<(), Fault> {
    const UNKNOWN: Fault = r#"unknown escape; write `\\` for a backslash, or use @"...""#;
    let letter = chars.next().ok_or(UNKNOWN)?;
    let mut hex = |least: usize, most: usize| {
        let rest = chars.as_str();
        let length = rest.bytes().take(most).take_while(u8::is_ascii_hexdigit).count();
        *chars = rest[length..].chars();
        u32::from_str_radix(&rest[..length], 16).ok().filter(|_| length >= least).ok_or(UNKNOWN)
    };
    let code = match letter {
        '\'' | '"' | '\\' => letter as u32,
        '0' => 0,
        'a' => 7,
        'b' => 8,
        't' => 9,
        'n' => 10,
        'v' => 11,
        'f' => 12,
        'r' => 13,
        'e' => 27,
        'x' => hex(1, 4)?,
        'u' => hex(4, 4)?,
        'U' => hex(8, 8)?,
        _ => return Err(UNKNOWN),
    };
    match u16::try_from(code) {
        Ok(unit) => units.push(unit),
        Err(_) => {
            let astral = char::from_u32(code).ok_or(UNKNOWN)?;
            units.extend_from_slice(astral.encode_utf16(&mut [0; 2]));
        }
    }
    Ok(())
}

/// Takes the layout out of the texts of a raw string that spans lines: the first and last line
/// break, and from each line the indentation of the closing quotes.
pub fn dedent(texts: &mut [String]) {
    let Some((_, indent)) = texts.last().and_then(|last| last.rsplit_once('\n')) else {
        return;
    };
    let indented = format!("\n{indent}");
    for text in &mut *texts {
        *text = text.replace(&indented, "\n");
    }
    if let Some((_, rest)) = texts[0].split_once('\n') {
        texts[0] = rest.to_owned();
    }
    if let Some(last) = texts.last_mut() {
        let kept = last.strip_suffix("\r\n").or(last.strip_suffix('\n'));
        last.truncate(kept.map_or(last.len(), str::len));
    }
}
