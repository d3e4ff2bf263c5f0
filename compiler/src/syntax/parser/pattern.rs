//! Patterns.

use super::expression::{Precedence, binary_operator};
use super::{Parser, Result};
use crate::source::Span;
use crate::syntax::ast::{Ident, Pattern, PatternKind, Type};
use crate::syntax::token::Kind;

impl Parser<'_> {
    /// After `is`, a constant ends before `|` or `==`, which belong to the expression around it.
    pub(super) fn is_pattern(&mut self) -> Result<Pattern> {
        self.disjunction(Precedence::Relational)
    }

    /// A pattern that a `:`, a `=>`, a comma or a bracket ends.
    pub(super) fn case_pattern(&mut self) -> Result<Pattern> {
        self.disjunction(Precedence::Coalesce)
    }

    fn disjunction(&mut self, floor: Precedence) -> Result<Pattern> {
        self.nested(|parser| {
            parser.joined("or", PatternKind::Or, |parser| {
                parser.joined("and", PatternKind::And, |parser| parser.simple_pattern(floor))
            })
        })
    }

    fn joined(
        &mut self,
        word: &str,
        join: fn(Box<Pattern>, Box<Pattern>) -> PatternKind,
        operand: impl Fn(&mut Self) -> Result<Pattern>,
    ) -> Result<Pattern> {
        let mut left = operand(self)?;
        while self.eat_word(word) {
            let start = left.span;
            let kind = join(Box::new(left), Box::new(operand(self)?));
            left = self.pattern(start, kind);
        }
        Ok(left)
    }

    fn pattern(&self, start: Span, kind: PatternKind) -> Pattern {
        Pattern { kind, span: self.since(start) }
    }

    fn simple_pattern(&mut self, floor: Precedence) -> Result<Pattern> {
        let start = self.span();
        let relation =
            binary_operator(self).filter(|_| matches!(self.peek(), Kind::Lt | Kind::LtEq | Kind::Gt));
        let kind = match self.peek() {
            _ if let Some(relation) = relation => {
                self.position += relation.tokens;
                PatternKind::Relational(relation.op, self.binary(Precedence::Relational)?)
            }
            _ if self.eat_word("not") => {
                PatternKind::Not(Box::new(self.nested(|parser| parser.simple_pattern(floor))?))
            }
            _ if self.eat_word("_") => PatternKind::Discard,
            _ if self.eat_word("var") => PatternKind::Var(self.designation()?),
            Kind::LBracket => {
                PatternKind::List(self.list(Kind::LBracket, Self::list_element)?, self.captured_name())
            }
            Kind::LBrace => self.recursive_pattern(None)?,
            Kind::LParen if !self.at_parenthesized_constant() => {
                let mut kind = self.recursive_pattern(None)?;
                if let PatternKind::Type { positional: Some(inner), properties: None, name: None, .. } =
                    &mut kind
                    && inner.len() == 1
                {
                    return Ok(inner.remove(0));
                }
                kind
            }
            _ if self.at_type_pattern() => {
                let ty = self.type_in_expression()?;
                self.recursive_pattern(Some(ty))?
            }
            _ => PatternKind::Constant(self.binary(floor)?),
        };
        Ok(self.pattern(start, kind))
    }

    /// `(int)Color.Red` or `(A + 1) * 2`.
    fn at_parenthesized_constant(&self) -> bool {
        use Kind::*;
        let next = self.past_brackets(self.position).map(|past| self.kind_at(past));
        let is_tuple = self.past_type(self.position).is_some();
        (self.at_cast() && !is_tuple)
            || matches!(next, Some(Plus | Minus | Star | Slash | Percent | LtLt | Pipe | Amp | Caret))
    }

    /// A bare dotted name is left to be read as a constant.
    fn at_type_pattern(&self) -> bool {
        let Some(mut past) = self.past_type(self.position) else {
            return false;
        };
        past -= usize::from(self.kind_at(past - 1) == Kind::Question);
        match self.kind_at(past) {
            Kind::Dot => false,
            Kind::LParen => !self.at_word("nameof"),
            Kind::LBrace => true,
            _ => self.kind_at(past - 1) != Kind::Ident || self.is_captured_name(past),
        }
    }

    fn is_captured_name(&self, position: usize) -> bool {
        self.is_variable(position) && !["and", "or", "when"].contains(&self.text_at(position))
    }

    fn captured_name(&mut self) -> Option<Ident> {
        self.is_captured_name(self.position).then(|| self.token_as_ident())
    }

    fn recursive_pattern(&mut self, ty: Option<Type>) -> Result<PatternKind> {
        let positional = self.when(Kind::LParen, |parser| {
            parser.list(Kind::LParen, |parser| {
                if (parser.peek(), parser.ahead(1)) == (Kind::Ident, Kind::Colon) {
                    parser.position += 2;
                }
                parser.case_pattern()
            })
        })?;
        let properties = self.when(Kind::LBrace, |parser| {
            parser.list(Kind::LBrace, |parser| {
                let path = parser.separated(Kind::Dot, Self::ident)?;
                parser.check_length(&path)?;
                parser.expect(Kind::Colon)?;
                Ok((path, parser.case_pattern()?))
            })
        })?;
        Ok(PatternKind::Type { ty, positional, properties, name: self.captured_name() })
    }

    fn list_element(&mut self) -> Result<Pattern> {
        let start = self.span();
        if !self.eat(Kind::DotDot) {
            return self.case_pattern();
        }
        let has_pattern = !matches!(self.peek(), Kind::Comma | Kind::RBracket);
        let rest = has_pattern.then(|| self.case_pattern().map(Box::new)).transpose()?;
        Ok(self.pattern(start, PatternKind::Slice(rest)))
    }
}
