//! Cuts a span of text into tokens, and pairs the brackets.
//!
//! A bad token is no error yet: the parser reports it, and only if it needs that code.

mod directives;
pub mod quoted;

pub use directives::Directives;

use logos::Logos;

use super::token::{Kind, Token};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Language {
    CSharp,
    Cord,
}

/// The tokens of `text[start..]`, the last of which is [`Kind::End`].
pub fn tokenize(text: &str, start: usize, language: Language, directives: &mut Directives<'_>) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity((text.len() - start) / 12 + 4);
    let mut open = Vec::new();
    let mut at = start;
    loop {
        let (mut kind, start, mut end) = next_token(text, at, 0);
        if language == Language::Cord {
            (kind, end) = as_cord(text, kind, start, end);
        }
        match kind {
            Kind::Directive if !starts_line(text, start) => kind = Kind::Unknown,
            Kind::Directive => {
                at = directives.skip(text, start);
                continue;
            }
            Kind::LBrace | Kind::LParen | Kind::LBracket => open.push(tokens.len()),
            Kind::RBrace => close(&mut tokens, &mut open, Kind::LBrace),
            Kind::RParen => close(&mut tokens, &mut open, Kind::LParen),
            Kind::RBracket => close(&mut tokens, &mut open, Kind::LBracket),
            _ => {}
        }
        tokens.push(Token { kind, start: start as u32, end: end as u32, partner: 0 });
        if kind == Kind::End {
            directives.end();
            return tokens;
        }
        at = end;
    }
}

/// Pairs the bracket that is about to be pushed. Only a brace closes over unpaired brackets, so a
/// slip inside one body leaves the declarations around it whole.
fn close(tokens: &mut [Token], open: &mut Vec<usize>, opener: Kind) {
    if opener == Kind::LBrace {
        while open.pop_if(|&mut index| tokens[index].kind != opener).is_some() {}
    }
    if let Some(index) = open.pop_if(|&mut index| tokens[index].kind == opener) {
        tokens[index].partner = tokens.len() as u32;
    }
}

/// The kind, start and end of the first token from `at`, inside `depth` interpolated strings.
fn next_token(text: &str, mut at: usize, depth: u32) -> (Kind, usize, usize) {
    loop {
        let mut lexer = Kind::lexer(&text[at..]);
        let Some(found) = lexer.next() else {
            return (Kind::End, text.len(), text.len());
        };
        let (start, end) = (at + lexer.span().start, at + lexer.span().end);
        let closed = |kind, closing: Option<usize>| match closing {
            Some(end) => (kind, start, end),
            None => (Kind::Unterminated, start, line_end(text, start)),
        };
        at = match found {
            Ok(Kind::LineComment) => line_end(text, end),
            Ok(Kind::BlockComment) => match text[end..].find("*/") {
                Some(length) => end + length + 2,
                None => return (Kind::Unterminated, start, text.len()),
            },
            Ok(kind @ Kind::CharLiteral) => return closed(kind, quoted::char_end(text, end)),
            Ok(kind @ Kind::StringLiteral) => match quoted::scan(text, start, depth, &mut |_| {}) {
                Ok(end) => return (kind, start, end),
                Err(gave_up) => return (Kind::Unterminated, start, gave_up),
            },
            Ok(kind) => {
                let goes_on = matches!(text.as_bytes().get(end), Some(0x80.. | b'\\'));
                if goes_on && (kind == Kind::Ident || kind.is_keyword()) {
                    let longer = name_end(text, end);
                    return (if longer > end { Kind::Ident } else { kind }, start, longer);
                }
                return (kind, start, end);
            }
            Err(()) => match beyond_ascii(text, start) {
                (Some(kind), end) => return (kind, start, end),
                (None, end) => end,
            },
        };
    }
}

/// Classifies what the automaton does not know: a name in another script, or a blank (`None`).
fn beyond_ascii(text: &str, start: usize) -> (Option<Kind>, usize) {
    let name = text[start..].strip_prefix('@').unwrap_or(&text[start..]);
    if name.starts_with(unicode_ident::is_xid_start) || name.starts_with("\\u") {
        return (Some(Kind::Ident), name_end(text, text.len() - name.len()));
    }
    if name.starts_with('$') {
        // The automaton has read the whole run in search of a quote, and must not do so again.
        return (Some(Kind::Unknown), text.len() - name.trim_start_matches('$').len());
    }
    let first = text[start..].chars().next().unwrap_or_default();
    let is_blank = first.is_whitespace() || matches!(first, '\u{FEFF}' | '\u{1A}');
    ((!is_blank).then_some(Kind::Unknown), start + first.len_utf8())
}

fn name_end(text: &str, from: usize) -> usize {
    let rest = &text[from..];
    let ends =
        |&(at, c): &(usize, char)| !(unicode_ident::is_xid_continue(c) || rest[at..].starts_with("\\u"));
    from + rest.char_indices().find(ends).map_or(rest.len(), |(at, _)| at)
}

fn starts_line(text: &str, at: usize) -> bool {
    let is_blank = |c: char| c == '\u{FEFF}' || (c.is_whitespace() && !matches!(c, '\n' | '\r'));
    text[..at].chars().rfind(|&c| !is_blank(c)).is_none_or(char::is_whitespace)
}

fn line_end(text: &str, from: usize) -> usize {
    let rest = &text.as_bytes()[from..];
    from + memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())
}

/// Lengthens a C# token into the Cord token that starts with it, if there is one.
fn as_cord(text: &str, kind: Kind, start: usize, end: usize) -> (Kind, usize) {
    match (kind, &text.as_bytes()[end..]) {
        (Kind::DotDot, [b'.', ..]) => (Kind::Ellipsis, end + 1),
        (Kind::PipePipe, [b'|', ..]) => (Kind::Interleave, end + 1),
        (Kind::Pipe, [b'?', b'|', ..]) => (Kind::SyncInterleave, end + 2),
        (Kind::PlusPlus, _) => (Kind::Plus, start + 1),
        (Kind::QuestionQuestion, _) => (Kind::Question, start + 1),
        (Kind::LBrace | Kind::LParen, [b'.', b'.' | b'0'..=b'9', ..]) => (kind, end),
        (Kind::LBrace, [b'.', ..]) => embedded_end(text, end + 1, '}'),
        (Kind::LParen, [b'.', ..]) => embedded_end(text, end + 1, ')'),
        _ => (kind, end),
    }
}

fn embedded_end(text: &str, mut at: usize, closer: char) -> (Kind, usize) {
    loop {
        match next_token(text, at, 0) {
            (Kind::End, _, end) => return (Kind::Unterminated, end),
            (Kind::Dot, _, end) if text[end..].starts_with(closer) => {
                return (Kind::Embedded, end + 1);
            }
            (_, _, end) => at = end,
        }
    }
}
