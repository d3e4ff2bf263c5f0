//! Operands, with the member accesses, calls and indices that follow them.

use super::types::type_keyword;
use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{
    Argument, CollectionElement, Designation, Expr, ExprKind, Literal, Passing, Segment, UnaryOp,
};
use crate::syntax::token::Kind;
use crate::syntax::{literal, with_stack};

impl Parser<'_> {
    pub(super) fn primary(&mut self) -> Result<Expr> {
        let start = self.span();
        let kind = self.atom()?;
        self.suffixes(self.expr(start, kind))
    }

    fn atom(&mut self) -> Result<ExprKind> {
        let rule: fn(&mut Self) -> Result<ExprKind> = match self.peek() {
            Kind::Ident => return self.name(),
            Kind::LParen => return self.parenthesized_or_tuple(),
            Kind::LBracket => return self.collection(),
            Kind::StringLiteral => return self.string(),
            Kind::Number | Kind::CharLiteral | Kind::True | Kind::False | Kind::Null => {
                return self.literal().map(ExprKind::Literal);
            }
            Kind::This => |_| Ok(ExprKind::This),
            Kind::Base => |_| Ok(ExprKind::Base),
            Kind::New => Self::creation,
            Kind::Stackalloc => |p| p.creation().map(|_| ExprKind::Unsupported("`stackalloc`")),
            Kind::Typeof => |p| Ok(ExprKind::TypeOf(Box::new(p.parenthesized(Self::ty)?))),
            Kind::Sizeof => |p| Ok(ExprKind::SizeOf(Box::new(p.parenthesized(Self::ty)?))),
            Kind::Default => |p| {
                let ty = p.when(Kind::LParen, |p| p.parenthesized(Self::ty))?;
                Ok(ExprKind::Default(ty.map(Box::new)))
            },
            Kind::Checked => |p| Ok(ExprKind::Checked(true, p.parenthesized(Self::boxed_expression)?)),
            Kind::Unchecked => |p| Ok(ExprKind::Checked(false, p.parenthesized(Self::boxed_expression)?)),
            kind => {
                let keyword = type_keyword(kind).filter(|_| self.ahead(1) == Kind::Dot);
                let keyword = keyword.ok_or_else(|| self.expected("an expression"))?;
                self.bump();
                return Ok(ExprKind::Keyword(keyword));
            }
        };
        self.bump();
        rule(self)
    }

    /// Any literal but a string.
    pub(in crate::syntax) fn literal(&mut self) -> Result<Literal> {
        let text = self.text_at(self.position);
        let value = match self.peek() {
            Kind::Number => literal::number(text),
            Kind::CharLiteral => literal::character(text),
            Kind::True => Ok(Literal::Bool(true)),
            Kind::False => Ok(Literal::Bool(false)),
            Kind::Null => Ok(Literal::Null),
            _ => return Err(self.expected("a literal")),
        };
        let span = self.bump();
        value.map_err(|fault| Diagnostic::error(span, fault))
    }

    fn name(&mut self) -> Result<ExprKind> {
        if self.at_query() {
            return self.query().map(ExprKind::Query);
        }
        if self.at_var_tuple()
            && self.past_brackets(self.position + 1).map(|past| self.kind_at(past)) == Some(Kind::Eq)
        {
            return self.declaration_kind();
        }
        if self.ahead(1) == Kind::ColonColon {
            let alias = self.ident()?;
            self.bump();
            return Ok(ExprKind::Qualified(alias, self.segment()?));
        }
        self.segment().map(ExprKind::Name)
    }

    fn segment(&mut self) -> Result<Segment> {
        let ident = self.ident()?;
        let type_args = if self.at_type_arguments() { self.type_arguments()? } else { Vec::new() };
        Ok(Segment { ident, type_args })
    }

    fn suffixes(&mut self, mut value: Expr) -> Result<Expr> {
        loop {
            let start = value.span;
            let kind = match (self.peek(), self.ahead(1)) {
                (Kind::LParen, _) => ExprKind::Call(Box::new(value), self.arguments()?),
                (Kind::LBracket, _) => ExprKind::Index(Box::new(value), self.indices()?),
                (Kind::Question, Kind::Dot | Kind::LBracket) if !self.at_conditional() => {
                    let receiver = Expr { kind: ExprKind::Receiver, span: self.bump() };
                    let rest = with_stack(|| self.suffixes(receiver))?;
                    ExprKind::IfNotNull(Box::new(value), Box::new(rest))
                }
                _ if self.eat(Kind::Dot) => ExprKind::Member(Box::new(value), self.segment()?),
                _ if self.eat(Kind::PlusPlus) => ExprKind::Unary(UnaryOp::PostIncrement, Box::new(value)),
                _ if self.eat(Kind::MinusMinus) => ExprKind::Unary(UnaryOp::PostDecrement, Box::new(value)),
                _ if self.eat(Kind::Arrow) => self.ident().map(|_| ExprKind::Unsupported("a pointer"))?,
                _ if self.eat(Kind::Bang) => continue,
                _ => return Ok(value),
            };
            value = self.expr(start, kind);
        }
    }

    fn parenthesized_or_tuple(&mut self) -> Result<ExprKind> {
        if self.ahead(1) == Kind::RParen {
            self.bump();
            return Err(self.expected("an expression"));
        }
        let is_assigned = self.past_brackets(self.position).is_some_and(|past| {
            matches!(self.kind_at(past), Kind::Eq | Kind::In | Kind::Comma | Kind::RParen)
        });
        let start = self.span();
        let mut elements = self.list(Kind::LParen, |parser| parser.argument(is_assigned))?;
        if elements.len() > 1 {
            return Ok(ExprKind::Tuple(elements));
        }
        match elements.pop() {
            Some(Argument { name: None, value, passing: Passing::Value | Passing::Ref }) => {
                Ok(ExprKind::Parenthesized(Box::new(value)))
            }
            _ => Err(Diagnostic::error(self.since(start), "a tuple has at least two elements")),
        }
    }

    fn collection(&mut self) -> Result<ExprKind> {
        let elements = self.list(Kind::LBracket, |parser| {
            Ok(CollectionElement { is_spread: parser.eat(Kind::DotDot), value: parser.expression()? })
        })?;
        Ok(ExprKind::Collection(elements))
    }

    pub(super) fn arguments(&mut self) -> Result<Vec<Argument>> {
        self.list(Kind::LParen, |parser| parser.argument(false))
    }

    pub(super) fn indices(&mut self) -> Result<Vec<Argument>> {
        if self.ahead(1) == Kind::RBracket {
            self.bump();
            return Err(self.expected("an index"));
        }
        self.list(Kind::LBracket, |parser| parser.argument(false))
    }

    fn argument(&mut self, may_declare: bool) -> Result<Argument> {
        let is_named = (self.peek(), self.ahead(1)) == (Kind::Ident, Kind::Colon);
        let name = is_named.then(|| self.token_as_ident());
        self.position += usize::from(is_named);
        let passing = self.passing();
        let declares = (may_declare || passing == Passing::Out)
            && (self.at_var_tuple()
                || self.past_typed_name(self.position).is_some_and(|past| {
                    matches!(self.kind_at(past), Kind::Comma | Kind::RParen) && !self.at_word("await")
                }));
        let value = if declares { self.declaration()? } else { self.expression()? };
        Ok(Argument { name, passing, value })
    }

    /// Takes the `ref`, `out` or `in` before an argument.
    pub(in crate::syntax) fn passing(&mut self) -> Passing {
        let passing = match self.peek() {
            Kind::Ref => Passing::Ref,
            Kind::Out => Passing::Out,
            Kind::In => Passing::In,
            _ => return Passing::Value,
        };
        self.bump();
        passing
    }

    fn at_var_tuple(&self) -> bool {
        self.ahead(1) == Kind::LParen && self.at_word("var")
    }

    /// `T name` or `var (a, b)`.
    pub(super) fn declaration(&mut self) -> Result<Expr> {
        let start = self.span();
        let kind = self.declaration_kind()?;
        Ok(self.expr(start, kind))
    }

    fn declaration_kind(&mut self) -> Result<ExprKind> {
        Ok(ExprKind::Declaration(Box::new(self.ref_type()?), self.designation()?))
    }

    pub(super) fn designation(&mut self) -> Result<Designation> {
        if !self.at(Kind::LParen) {
            return self.ident().map(Designation::Name);
        }
        self.nested(|parser| parser.list(Kind::LParen, Self::designation)).map(Designation::Tuple)
    }
}
