//! Text to syntax trees, for C# and for Cord. The two share one lexer and one parser core.

pub mod ast;
pub mod cord;
mod deep;
mod lexer;
mod literal;
mod parser;
mod token;

pub use deep::{with_nesting, with_stack};

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceMap, Span};
use ast::{Deferred, Parsed, Unit};
use lexer::{Directives, Language};
use parser::{Form, Origin, Parser};

/// How deeply brackets, statements, types and behaviors may nest, unless a host allows C# more.
pub const MAX_NESTING: u32 = 256;

/// The most that a host can allow.
pub const HIGHEST_MAX_NESTING: u32 = 4096;

/// Parses the declarations of a C# file, with the `#if` symbols `defines`.
pub fn parse_unit(
    sources: &SourceMap,
    file: FileId,
    defines: &[String],
    max_nesting: u32,
) -> (Unit, Vec<Diagnostic>) {
    let directives = Directives::evaluated(defines);
    let mut parser = parser_for(sources, sources.whole(file), Language::CSharp, directives);
    parser.max_nesting = Some(max_nesting);
    let unit = with_nesting(max_nesting, || parser.unit());
    (unit, parser.finish())
}

/// Parses `span` as one C# expression.
pub fn parse_expression(sources: &SourceMap, span: Span, max_nesting: u32) -> Parsed {
    parse_code(sources, span, Form::Value, Directives::evaluated(&[]), Some(max_nesting))
}

impl Deferred {
    /// Parses the code at the first call.
    pub fn code(&self, sources: &SourceMap) -> &Parsed {
        self.parsed.get_or_init(|| {
            let form = if self.is_block { Form::Block } else { Form::Value };
            Box::new(parse_code(
                sources,
                self.span,
                form,
                Directives::replayed(&self.inactive),
                self.max_nesting,
            ))
        })
    }
}

fn parse_code(
    sources: &SourceMap,
    span: Span,
    form: Form,
    directives: Directives<'_>,
    max_nesting: Option<u32>,
) -> Parsed {
    let mut parser = parser_for(sources, span, Language::CSharp, directives);
    parser.max_nesting = max_nesting;
    let code = parser.code(form);
    Parsed { code, errors: parser.finish() }
}

fn parser_for<'a>(
    sources: &'a SourceMap,
    span: Span,
    language: Language,
    directives: Directives<'_>,
) -> Parser<'a> {
    let range = span.start as usize..span.end as usize;
    Parser::new(Origin::file(sources, span.file), range, language, directives)
}
