//! The syntax of Cord: its tree, and the entry points of its parser.

mod behavior;
mod script;
mod tree;
mod value;

pub use tree::*;

use super::lexer::{Directives, Language};
use super::parser::{Origin, Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceMap, Span};

pub fn parse_script(sources: &SourceMap, file: FileId) -> (Script, Vec<Diagnostic>) {
    let directives = Directives::evaluated(&[]);
    let mut parser = super::parser_for(sources, sources.whole(file), Language::Cord, directives);
    let script = parser.script();
    (script, parser.finish())
}

/// Parses the text of `[Rule(Action = "...")]`, which stands at `span`.
pub fn parse_invocation(text: &str, span: Span) -> Result<Invocation> {
    parse_string(text, span, Parser::invocation)
}

/// Parses the text of `[Domain("...")]`, which stands at `span`.
pub fn parse_value(text: &str, span: Span) -> Result<Value> {
    parse_string(text, span, Parser::value)
}

fn parse_string<'a, T>(
    text: &'a str,
    span: Span,
    rule: impl FnOnce(&mut Parser<'a>) -> Result<T>,
) -> Result<T> {
    let origin = Origin::string(text, span);
    let mut parser = Parser::new(origin, 0..text.len(), Language::Cord, Directives::evaluated(&[]));
    let parsed = rule(&mut parser)?;
    parser.expect_end()?;
    parser.errors.into_iter().next().map_or(Ok(parsed), Err)
}

/// Names with dots between them.
pub fn joined<'a>(names: impl IntoIterator<Item = &'a super::ast::Ident>) -> String {
    names.into_iter().map(|ident| &*ident.name).collect::<Vec<_>>().join(".")
}
