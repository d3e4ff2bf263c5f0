//! The recursive-descent parser: its token cursor here, and the C# grammar in the submodules.
//!
//! A rule fails with one diagnostic; statements, members and Cord declarations catch it and resume.

mod creation;
mod declaration;
mod expression;
mod lookahead;
mod member;
mod pattern;
mod primary;
mod query;
mod recovery;
mod statement;
mod strings;
mod types;

pub use statement::Form;
pub use types::type_keyword;

use std::ops::Range;

use super::ast::{Ident, Name};
use super::lexer::quoted::Style;
use super::lexer::{self, Directives, Language};
use super::token::{Kind, Token};
use super::{HIGHEST_MAX_NESTING, MAX_NESTING, literal, with_stack};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceMap, Span, UNDECODABLE};

pub type Result<T> = std::result::Result<T, Diagnostic>;

/// The text that a parser reads.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    text: &'a str,
    file: FileId,
    /// For the value of a string, which stands in no file: the span that every node gets.
    pinned: Option<Span>,
}

impl<'a> Origin<'a> {
    pub fn file(sources: &'a SourceMap, file: FileId) -> Self {
        Self { text: sources.text(sources.whole(file)), file, pinned: None }
    }

    pub fn string(text: &'a str, span: Span) -> Self {
        Self { text, file: span.file, pinned: Some(span) }
    }

    fn span(self, start: u32, end: u32) -> Span {
        self.pinned.unwrap_or(Span { file: self.file, start, end })
    }
}

pub struct Parser<'a> {
    origin: Origin<'a>,
    /// The origin up to the end of what is parsed.
    text: &'a str,
    tokens: Vec<Token>,
    /// The next token. It never passes [`Kind::End`].
    pub(super) position: usize,
    depth: u32,
    /// The host's limit on `depth`. Cord has the fixed one, as the runtime recurses on its trees.
    pub(super) max_nesting: Option<u32>,
    /// The `#if` symbols at the end of the text.
    symbols: Vec<String>,
    inactive: Vec<Range<u32>>,
    names: ahash::AHashMap<&'a str, Name>,
    /// Inside a query, words such as `where` and `select` name no variable.
    is_in_query: bool,
    /// The `=>` of the switch arm whose guard is being parsed, which starts no lambda.
    arm_arrow: usize,
    pub(super) errors: Vec<Diagnostic>,
}

impl<'a> Parser<'a> {
    pub fn new(
        origin: Origin<'a>,
        range: Range<usize>,
        language: Language,
        mut directives: Directives<'_>,
    ) -> Self {
        let text = &origin.text[..range.end];
        let tokens = lexer::tokenize(text, range.start, language, &mut directives);
        let symbols = directives.defined();
        let errors = directives.errors.into_iter().map(|(line, message)| {
            Diagnostic::error(origin.span(line.start as u32, line.end as u32), message)
        });
        Self {
            origin,
            text,
            tokens,
            position: 0,
            depth: 0,
            max_nesting: None,
            symbols,
            inactive: directives.inactive,
            names: ahash::AHashMap::default(),
            is_in_query: false,
            arm_arrow: 0,
            errors: errors.collect(),
        }
    }

    /// A parser for the C# that stands inside a token: a hole of a string, or embedded code.
    pub(super) fn inner(&self, range: Range<usize>) -> Self {
        let inner = Self::new(self.origin, range, Language::CSharp, Directives::evaluated(&[]));
        Self { depth: self.depth, max_nesting: self.max_nesting, ..inner }
    }

    /// Every name that has been parsed.
    pub(super) fn names(&self) -> Vec<Name> {
        self.names.values().cloned().collect()
    }

    /// The bytes of the next token.
    pub(super) fn range(&self) -> Range<usize> {
        let token = self.token(self.position);
        token.start as usize..token.end as usize
    }

    /// The blanks and comments before the token at `position`.
    fn gap_before(&self, position: usize) -> &'a str {
        let start = self.token(position).start as usize;
        let previous = position.checked_sub(1).map_or(start, |at| self.token(at).end as usize);
        &self.text[previous..start]
    }

    fn token(&self, position: usize) -> Token {
        self.tokens[position.min(self.tokens.len() - 1)]
    }

    pub(super) fn kind_at(&self, position: usize) -> Kind {
        self.token(position).kind
    }

    pub(super) fn text_at(&self, position: usize) -> &'a str {
        let token = self.token(position);
        &self.text[token.start as usize..token.end as usize]
    }

    fn span_at(&self, position: usize) -> Span {
        let Token { start, end, .. } = self.token(position);
        self.origin.span(start, end)
    }

    /// The position after the bracket that closes the one at `position`.
    pub(super) fn past_brackets(&self, position: usize) -> Option<usize> {
        let partner = self.token(position).partner as usize;
        (partner != 0).then_some(partner + 1)
    }

    pub(super) fn peek(&self) -> Kind {
        self.tokens[self.position].kind
    }

    pub(super) fn ahead(&self, count: usize) -> Kind {
        self.kind_at(self.position + count)
    }

    pub(super) fn at(&self, kind: Kind) -> bool {
        self.peek() == kind
    }

    /// Whether the token at `position` is the contextual keyword `word`.
    pub(super) fn is_word(&self, position: usize, word: &str) -> bool {
        self.text_at(position) == word
    }

    pub(super) fn at_word(&self, word: &str) -> bool {
        self.is_word(self.position, word)
    }

    /// The span of the next token.
    pub(super) fn span(&self) -> Span {
        self.span_at(self.position)
    }

    /// From the start of `first` to the end of the last token taken.
    pub(super) fn since(&self, first: Span) -> Span {
        let end = self.token(self.position.saturating_sub(1)).end;
        self.origin.span(first.start, end.max(first.start))
    }

    pub(super) fn bump(&mut self) -> Span {
        let span = self.span();
        self.position += usize::from(!self.at(Kind::End));
        span
    }

    pub(super) fn eat(&mut self, kind: Kind) -> bool {
        let is_next = self.at(kind);
        // Not `+= usize::from(is_next)`, which Rust 1.95 miscompiles: see .ci/lost_comparisons.py.
        if is_next {
            self.position += 1;
        }
        is_next
    }

    pub(super) fn eat_word(&mut self, word: &str) -> bool {
        let is_next = self.at_word(word);
        if is_next {
            self.position += 1;
        }
        is_next
    }

    pub(super) fn expect(&mut self, kind: Kind) -> Result<()> {
        if self.eat(kind) {
            return Ok(());
        }
        Err(self.missing(kind.spelling()))
    }

    pub(super) fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.missing(word)) }
    }

    pub(super) fn expect_end(&self) -> Result<()> {
        if self.at(Kind::End) { Ok(()) } else { Err(self.expected("nothing more")) }
    }

    /// Punctuation that is left out at the end of a line is reported there, not on the next one.
    fn missing(&self, spelling: &str) -> Diagnostic {
        let error = self.expected(&format!("`{spelling}`"));
        let previous = self.span_at(self.position.saturating_sub(1));
        let is_bad_token = matches!(self.peek(), Kind::Unknown | Kind::Unterminated);
        if is_bad_token || !self.gap_before(self.position).contains(['\n', '\r']) {
            return error;
        }
        Diagnostic::error(Span { start: previous.end, ..previous }, error.message())
    }

    /// The error for a next token that is not `wanted`.
    pub(super) fn expected(&self, wanted: &str) -> Diagnostic {
        let found = self.text_at(self.position);
        let message = match self.peek() {
            Kind::End => format!("expected {wanted}, but the text ends"),
            Kind::Unknown if found == "\u{FFFD}" => UNDECODABLE.into(),
            Kind::Unknown if found == "\0" => {
                "the file holds a zero byte; if it is UTF-16, save it with a byte order mark".into()
            }
            Kind::Unknown => format!("unexpected character {:?}", found.chars().next().unwrap_or_default()),
            Kind::Unterminated => match found.as_bytes() {
                [b'/', ..] => "this comment has no closing `*/`",
                [b'{', ..] => "this code has no closing `.}`",
                [b'(', ..] => "this code has no closing `.)`",
                [b'\'', ..] => "this character has no closing quote",
                _ if Style::of(found).dollars > 0 => {
                    "this string lacks a closing quote or brace, or nests too many strings"
                }
                _ => "this string has no closing quote",
            }
            .into(),
            Kind::StringLiteral => format!("expected {wanted}, found a string"),
            Kind::Embedded => format!("expected {wanted}, found embedded C#"),
            _ => format!("expected {wanted}, found `{found:.60}`"),
        };
        Diagnostic::error(self.span(), message)
    }

    pub(super) fn ident(&mut self) -> Result<Ident> {
        if !self.at(Kind::Ident) {
            return Err(self.expected("a name"));
        }
        Ok(self.token_as_ident())
    }

    /// Takes the next token as a name, even if it is a keyword.
    pub(super) fn token_as_ident(&mut self) -> Ident {
        let text = self.text_at(self.position);
        let name = self.names.entry(text).or_insert_with(|| {
            let text = text.trim_start_matches('@');
            if !text.contains('\\') {
                return text.into();
            }
            let units = literal::unescape(text, Style::of("\""));
            units.map_or_else(|_| text.into(), |units| String::from_utf16_lossy(&units).into())
        });
        Ident { name: name.clone(), span: self.bump() }
    }

    /// Runs a rule one level of nesting deeper.
    pub(super) fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth >= self.deepest() {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let result = with_stack(|| rule(self));
        self.depth -= 1;
        result
    }

    fn deepest(&self) -> u32 {
        self.max_nesting.unwrap_or(MAX_NESTING)
    }

    pub(super) fn too_deep(&self) -> Diagnostic {
        let error = Diagnostic::error(
            self.span(),
            format!("this is nested more than {} levels deep", self.deepest()),
        );
        match self.max_nesting {
            Some(..HIGHEST_MAX_NESTING) => error.with_help("`--max-nesting` raises the limit"),
            _ => error,
        }
    }

    /// Each part of a dotted name is a level of nesting to whatever resolves it.
    pub(super) fn check_length(&self, names: &[Ident]) -> Result<()> {
        if names.len() > self.deepest() as usize { Err(self.too_deep()) } else { Ok(()) }
    }

    /// One or more items with `separator` between them.
    pub(super) fn separated<T>(
        &mut self,
        separator: Kind,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Any number of items between brackets, with commas. Except in parentheses, one may trail.
    pub(super) fn list<T>(
        &mut self,
        open: Kind,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let close = match open {
            Kind::LParen => Kind::RParen,
            Kind::LBracket => Kind::RBracket,
            _ => Kind::RBrace,
        };
        self.expect(open)?;
        let mut items = Vec::new();
        while !self.at(close) || (close == Kind::RParen && !items.is_empty()) {
            items.push(item(self)?);
            if !self.eat(Kind::Comma) {
                break;
            }
        }
        self.expect(close)?;
        Ok(items)
    }

    /// Runs `rule` if the next token is `kind`, after taking that token.
    pub(super) fn after<T>(
        &mut self,
        kind: Kind,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.eat(kind).then(|| rule(self)).transpose()
    }

    /// Runs `rule` if the next token is `kind`, leaving that token to the rule.
    pub(super) fn when<T>(
        &mut self,
        kind: Kind,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.at(kind).then(|| rule(self)).transpose()
    }

    pub(super) fn parenthesized<T>(&mut self, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.expect(Kind::LParen)?;
        let inner = rule(self)?;
        self.expect(Kind::RParen)?;
        Ok(inner)
    }
}
