//! Parses values, patterns and domains.

use super::{Value, ValueKind};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{ExprKind, Segment, Type, UnaryOp};
use crate::syntax::parser::{Parser, Result, type_keyword};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(super) fn value(&mut self) -> Result<Value> {
        self.united(false)
    }

    /// The value after `/`, where a `+` or a `{` may repeat the invocation instead.
    pub(super) fn result_value(&mut self) -> Result<Value> {
        self.united(true)
    }

    fn united(&mut self, is_result: bool) -> Result<Value> {
        let start = self.span();
        let mut parts = vec![self.simple_value(is_result)?];
        while self.at(Kind::Plus) && (!is_result || self.starts_domain(self.position + 1)) {
            self.bump();
            parts.push(self.simple_value(is_result)?);
        }
        Ok(match parts.len() {
            1 => parts.remove(0),
            _ => Value { kind: ValueKind::OneOf(parts), span: self.since(start) },
        })
    }

    fn starts_domain(&self, position: usize) -> bool {
        matches!(self.kind_at(position), Kind::LBrace | Kind::Embedded | Kind::Ident)
    }

    fn simple_value(&mut self, is_result: bool) -> Result<Value> {
        let start = self.span();
        let kind = self.nested(|parser| parser.value_kind(is_result))?;
        Ok(Value { kind, span: self.since(start) })
    }

    fn value_kind(&mut self, is_result: bool) -> Result<ValueKind> {
        let start = self.span();
        let constant = match self.peek() {
            Kind::LBrace => {
                return self.elements(Kind::DotDot, ValueKind::Range).map(ValueKind::OneOf);
            }
            Kind::Embedded => return self.embedded().map(ValueKind::Code),
            Kind::LParen => {
                let ty = self.parenthesized(Self::ty)?;
                return Ok(ValueKind::Cast(ty, Box::new(self.simple_value(is_result)?)));
            }
            Kind::StringLiteral => self.string()?,
            Kind::Number | Kind::CharLiteral | Kind::True | Kind::False | Kind::Null => {
                ExprKind::Literal(self.literal()?)
            }
            Kind::Minus => {
                self.bump();
                let (digits, number) = (self.span(), self.literal()?);
                ExprKind::Unary(UnaryOp::Minus, Box::new(self.expr(digits, ExprKind::Literal(number))))
            }
            kind if let (Some(keyword), Kind::Dot) = (type_keyword(kind), self.ahead(1)) => {
                self.bump();
                let ty = self.expr(start, ExprKind::Keyword(keyword));
                self.bump();
                ExprKind::Member(Box::new(ty), Segment { ident: self.ident()?, type_args: Vec::new() })
            }
            _ => return self.named_value(is_result),
        };
        Ok(ValueKind::Constant(self.expr(start, constant)))
    }

    fn named_value(&mut self, is_result: bool) -> Result<ValueKind> {
        if self.eat_word("_") {
            return Ok(ValueKind::Any);
        }
        if self.at_word("instances") && (self.ahead(1) == Kind::LParen || self.ahead(1) == Kind::Ident) {
            self.bump();
            let in_parentheses = self.when(Kind::LParen, |parser| parser.parenthesized(Self::ty))?;
            return in_parentheses.map_or_else(|| self.bare_type(), Ok).map(ValueKind::Instances);
        }
        let is_typed = self.past_type(self.position).is_some_and(|past| {
            match (self.kind_at(past - 1), self.kind_at(past)) {
                (Kind::Question | Kind::Star, _) => false,
                (last, Kind::LBrace) => !is_result || last != Kind::Ident,
                (_, next) => matches!(next, Kind::LParen | Kind::LBracket),
            }
        });
        if is_typed {
            let ty = self.ty()?;
            return self.typed_value(ty);
        }
        if !self.at_cord_name(self.position) {
            return Err(self.expected("a value, `_` or a domain"));
        }
        self.dotted_name().map(ValueKind::Name)
    }

    fn typed_value(&mut self, ty: Type) -> Result<ValueKind> {
        match self.peek() {
            Kind::LBrace => Ok(ValueKind::Collection(ty, self.elements(Kind::Arrow, ValueKind::Maplet)?)),
            Kind::LParen => {
                let fields = self.list(Kind::LParen, |parser| {
                    let name = parser.word()?;
                    parser.expect(Kind::Eq)?;
                    Ok((name, parser.value()?))
                })?;
                Ok(ValueKind::Record(ty, fields))
            }
            _ => {
                let start = self.span();
                self.expect(Kind::LBracket)?;
                let least = self.count()?;
                let most = self.after(Kind::DotDot, Self::count)?.unwrap_or(least);
                self.expect(Kind::RBracket)?;
                if most < least {
                    return Err(Diagnostic::error(self.since(start), "the smaller size comes first"));
                }
                Ok(ValueKind::Sized(ty, least, most))
            }
        }
    }

    /// Values in braces, of which two may be paired by `joint`.
    fn elements(&mut self, joint: Kind, pair: fn(Box<[Value; 2]>) -> ValueKind) -> Result<Vec<Value>> {
        self.list(Kind::LBrace, |parser| {
            let first = parser.value()?;
            Ok(match parser.after(joint, Self::value)? {
                Some(second) => {
                    Value { span: parser.since(first.span), kind: pair(Box::new([first, second])) }
                }
                None => first,
            })
        })
    }
}
