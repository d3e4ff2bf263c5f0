//! Finds the end and the parts of a literal in quotes: plain, verbatim, raw or interpolated.

use std::ops::Range;

use super::next_token;
use crate::syntax::token::Kind;

/// Interpolated strings are scanned once for each level around them, which this keeps cheap.
const MAX_INTERPOLATION_DEPTH: u32 = 32;

pub enum Part {
    /// Text as it is written, escapes included.
    Text(Range<usize>),
    /// `{code:format}`, where the code includes an alignment.
    Hole { code: Range<usize>, format: Option<Range<usize>> },
}

/// What the opening of a string literal says about the rest.
#[derive(Clone, Copy)]
pub struct Style {
    /// How many braces open a hole; 0 if the string is not interpolated.
    pub dollars: usize,
    pub is_verbatim: bool,
    /// Three or more in a raw string; else one.
    pub quotes: usize,
}

impl Style {
    pub fn of(literal: &str) -> Self {
        let body = literal.trim_start_matches(['$', '@']);
        let prefix = &literal[..literal.len() - body.len()];
        let is_verbatim = prefix.contains('@');
        let quotes = run(body.as_bytes(), b'"');
        Self {
            dollars: prefix.len() - usize::from(is_verbatim),
            is_verbatim,
            quotes: if quotes >= 3 && !is_verbatim { quotes } else { 1 },
        }
    }

    pub fn is_raw(self) -> bool {
        self.quotes > 1
    }

    pub fn has_backslash_escapes(self) -> bool {
        !self.is_verbatim && !self.is_raw()
    }
}

fn run(bytes: &[u8], of: u8) -> usize {
    bytes.iter().take_while(|&&byte| byte == of).count()
}

/// The end of the character literal whose content starts at `at`.
pub fn char_end(text: &str, mut at: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    loop {
        match bytes.get(at)? {
            b'\'' => return Some(at + 1),
            b'\r' | b'\n' => return None,
            b'\\' => at += 2,
            _ => at += 1,
        }
    }
}

/// Reports the parts of the string literal at `start`, and returns its end. A literal that does
/// not end gives the place where the search stopped.
pub fn scan(text: &str, start: usize, depth: u32, report: &mut dyn FnMut(Part)) -> Result<usize, usize> {
    let bytes = text.as_bytes();
    let style = Style::of(&text[start..]);
    let mut at = start + style.dollars + usize::from(style.is_verbatim) + style.quotes;
    let mut text_start = at;
    loop {
        match bytes.get(at).ok_or(text.len())? {
            b'"' if style.is_verbatim && bytes.get(at + 1) == Some(&b'"') => at += 2,
            b'"' => match run(&bytes[at..], b'"') {
                quotes if quotes < style.quotes => at += quotes,
                _ => {
                    report(Part::Text(text_start..at));
                    return Ok(at + style.quotes);
                }
            },
            b'\\' if style.has_backslash_escapes() => at += 2,
            b'\r' | b'\n' if style.has_backslash_escapes() => return Err(at),
            b'{' if style.dollars > 0 => {
                let braces = run(&bytes[at..], b'{');
                at += braces;
                let opens = if style.is_raw() { braces >= style.dollars } else { braces % 2 == 1 };
                if opens {
                    let width = if style.is_raw() { style.dollars } else { 1 };
                    report(Part::Text(text_start..at - width));
                    let closer = hole(text, at, depth + 1, report)?;
                    at = closer + run(&bytes[closer..], b'}').min(width);
                    text_start = at;
                }
            }
            _ => at += 1,
        }
    }
}

/// Reports the hole whose code starts at `start`, and returns the place of its closing brace.
fn hole(text: &str, start: usize, depth: u32, report: &mut dyn FnMut(Part)) -> Result<usize, usize> {
    if depth > MAX_INTERPOLATION_DEPTH {
        return Err(text.len());
    }
    let (mut at, mut brackets) = (start, 0u32);
    loop {
        let (kind, token_start, token_end) = next_token(text, at, depth);
        let code = start..token_start;
        match kind {
            Kind::End | Kind::Unterminated => return Err(token_end),
            Kind::RBrace if brackets == 0 => {
                report(Part::Hole { code, format: None });
                return Ok(token_start);
            }
            Kind::Colon if brackets == 0 => {
                let closer = token_end + text[token_end..].find('}').ok_or(text.len())?;
                report(Part::Hole { code, format: Some(token_end..closer) });
                return Ok(closer);
            }
            Kind::LBrace | Kind::LParen | Kind::LBracket => brackets += 1,
            Kind::RBrace | Kind::RParen | Kind::RBracket => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        at = token_end;
    }
}
