//! Text to syntax trees, for C# and for Cord. The two share one lexer and one parser core.

pub mod ast;
pub mod cord;
mod deep;
mod lexer;
mod literal;
mod parser;
mod token;

pub use deep::with_stack;

use crate::diagnostic::Diagnostic;
use crate::source::{FileId, SourceMap, Span};
use ast::{Code, Deferred, Parsed, Unit};
use lexer::{Directives, Language};
use parser::Parser;

/// How deeply brackets, statements, types and behaviors may nest.
pub const MAX_NESTING: u32 = 256;

/// Parses the declarations of a C# file, with the `#if` symbols `defines`.
pub fn parse_unit(
    sources: &SourceMap,
    file: FileId,
    defines: &[String],
) -> (Unit, Vec<Diagnostic>) {
    let span = sources.whole(file);
    let mut parser = Parser::new(
        sources,
        span,
        Language::CSharp,
        Directives::evaluated(defines),
    );
    let unit = parser.unit();
    (unit, parser.finish())
}

/// Parses `span` as one C# expression.
pub fn parse_expression(sources: &SourceMap, span: Span) -> Parsed {
    Parser::new(sources, span, Language::CSharp, Directives::evaluated(&[])).code(false)
}

/// Parses `span` as C# statements, with no braces around them.
pub fn parse_statements(sources: &SourceMap, span: Span) -> Parsed {
    let mut parser = Parser::new(sources, span, Language::CSharp, Directives::evaluated(&[]));
    let code = Code::Block(parser.statements_to_end());
    Parsed {
        code,
        errors: parser.finish(),
    }
}

impl Deferred {
    /// Parses the code at the first call.
    pub fn code(&self, sources: &SourceMap) -> &Parsed {
        self.parsed.get_or_init(|| {
            let directives = Directives::replayed(&self.inactive);
            let parser = Parser::new(sources, self.span, Language::CSharp, directives);
            Box::new(parser.code(self.is_block))
        })
    }
}
