//! String literals, and the code in the holes of interpolated ones.

use std::ops::Range;

use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Expr, ExprKind, Interpolation, Literal};
use crate::syntax::lexer::quoted::{self, Part, Style};
use crate::syntax::literal;
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(in crate::syntax) fn string(&mut self) -> Result<ExprKind> {
        let style = Style::of(self.text_at(self.position));
        let (start, span) = (self.range().start, self.bump());
        let (mut texts, mut holes) = (Vec::new(), Vec::new());
        // The lexer has found the end, so this scan does too.
        let _ = quoted::scan(self.text, start, 0, &mut |part| match part {
            Part::Text(range) => texts.push(self.text[range].to_owned()),
            Part::Hole { code, format } => holes.push((code, format)),
        });
        if style.is_raw() {
            literal::dedent(&mut texts);
        }
        let unescape =
            |text: &str| literal::unescape(text, style).map_err(|fault| Diagnostic::error(span, fault));
        if self.gap_before(self.position).is_empty() && (self.eat_word("u8") || self.eat_word("U8")) {
            return Ok(ExprKind::Unsupported("a UTF-8 string literal"));
        }
        if style.dollars == 0 {
            return Ok(ExprKind::Literal(Literal::String(unescape(&texts[0])?)));
        }
        let mut parts = Vec::new();
        let mut holes = holes.into_iter();
        for text in &texts {
            if !text.is_empty() {
                parts.push(Interpolation::Text(unescape(text)?));
            }
            if let Some((code, format)) = holes.next() {
                let (value, alignment) = self.hole(code)?;
                let format = format.map(|range| unescape(&self.text[range])).transpose()?;
                parts.push(Interpolation::Hole { value, alignment, format });
            }
        }
        Ok(ExprKind::Interpolated(parts))
    }

    /// The value and the alignment of a hole.
    fn hole(&mut self, code: Range<usize>) -> Result<(Expr, Option<Box<Expr>>)> {
        let mut inner = self.inner(code);
        let parsed = (inner.expression()?, inner.after(Kind::Comma, Parser::boxed_expression)?);
        inner.expect_end()?;
        self.errors.append(&mut inner.errors);
        self.names.extend(inner.names);
        Ok(parsed)
    }
}
