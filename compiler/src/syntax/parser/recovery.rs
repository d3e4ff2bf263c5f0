//! Resuming after a syntax error, and keeping one slip from giving many errors.

use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// Steps over the next token, or over the whole group that it opens.
    pub(in crate::syntax) fn skip(&mut self) {
        match self.past_brackets(self.position) {
            Some(past) => self.position = past,
            None => drop(self.bump()),
        }
    }

    /// Runs the rule for one statement, member or clause. If it fails, records the error and goes
    /// on after the first `;` or block that ends past the error.
    pub(in crate::syntax) fn recovering<T>(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Option<T> {
        let start = self.position;
        let error = match rule(self) {
            Ok(item) => return Some(item),
            Err(error) => error,
        };
        self.errors.push(error);
        let failed_at = std::mem::replace(&mut self.position, start);
        loop {
            let kind = self.peek();
            if kind == Kind::End || (kind == Kind::RBrace && self.position > start) {
                return None;
            }
            self.skip();
            let goes_on = matches!(
                self.peek(),
                Kind::Else | Kind::Catch | Kind::Finally | Kind::Eq | Kind::Dot | Kind::Comma
            ) || (kind == Kind::LBrace && self.at(Kind::Semicolon));
            let ends = matches!(kind, Kind::Semicolon | Kind::LBrace | Kind::RBrace) && !goes_on;
            if ends && self.position > failed_at {
                return None;
            }
        }
    }

    /// Takes a `;`. One that is missing at the end of a line is reported, and parsing goes on.
    pub(in crate::syntax) fn semicolon(&mut self) -> Result<()> {
        match self.expect(Kind::Semicolon) {
            Err(error) if error.span() != Some(self.span()) => self.errors.push(error),
            result => return result,
        }
        Ok(())
    }

    /// The errors found. Where braces do not pair, that alone is reported: the rest follow from it.
    pub fn finish(mut self) -> Vec<Diagnostic> {
        if self.errors.is_empty() {
            return self.errors;
        }
        if let Some(position) = self.tokens.iter().position(|t| t.kind == Kind::Unterminated) {
            self.position = position;
            return vec![self.expected("")];
        }
        self.unpaired_brace().map_or(self.errors, |error| vec![error])
    }

    fn unpaired_brace(&self) -> Option<Diagnostic> {
        let mut open = Vec::new();
        // The first pair whose indentation differs is most likely where the slip is.
        let mut misaligned = None;
        let mut unopened = None;
        for (position, token) in self.tokens.iter().enumerate() {
            match token.kind {
                Kind::LBrace => open.push(position),
                Kind::RBrace => match open.pop() {
                    Some(opener) if misaligned.is_none() && self.is_misaligned(opener, position) => {
                        misaligned = Some((opener, position));
                    }
                    Some(_) => {}
                    None => unopened = unopened.or(Some(position)),
                },
                _ => {}
            }
        }
        let error = match unopened {
            Some(position) => Diagnostic::error(self.span_at(position), "this `}` closes nothing"),
            None => Diagnostic::error(self.span_at(*open.last()?), "this `{` is never closed"),
        };
        Some(match misaligned {
            Some((opener, closer)) => error
                .with_related(self.span_at(opener), "the slip may be between this brace")
                .with_related(self.span_at(closer), "and this one, which is indented otherwise"),
            None => error,
        })
    }

    fn is_misaligned(&self, opener: usize, closer: usize) -> bool {
        let line_before = |position: usize| {
            let before = &self.text[..self.token(position).start as usize];
            &before[before.rfind('\n').map_or(0, |at| at + 1)..]
        };
        self.gap_before(closer).contains('\n') && {
            let opening = line_before(opener);
            opening.len() - opening.trim_start().len() != line_before(closer).len()
        }
    }
}
