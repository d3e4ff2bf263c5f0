//! What follows `new`, and initialisers.

use super::{Parser, Result};
use crate::syntax::ast::{Expr, ExprKind, InitialValue, Initializer, New, NewArray, Type, TypeKind};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(super) fn creation(&mut self) -> Result<ExprKind> {
        let is_tuple_array = self.past_brackets(self.position).is_some_and(|past| {
            self.kind_at(past + usize::from(self.kind_at(past) == Kind::Question)) == Kind::LBracket
        });
        match self.peek() {
            Kind::LBrace => self.anonymous_object(),
            Kind::LBracket => self.array_creation(None),
            Kind::LParen if !is_tuple_array => self.object_creation(None),
            _ => {
                let mut ty = self.bare_type()?;
                if self.eat(Kind::Question) {
                    ty = Type { span: self.since(ty.span), kind: TypeKind::Nullable(Box::new(ty)) };
                }
                match self.peek() {
                    Kind::LBracket => self.array_creation(Some(ty)),
                    Kind::LParen | Kind::LBrace => self.object_creation(Some(ty)),
                    _ => Err(self.expected("`(`, `[` or `{` after the type")),
                }
            }
        }
    }

    fn anonymous_object(&mut self) -> Result<ExprKind> {
        let members = self.list(Kind::LBrace, |parser| {
            let name = parser.at_assigned_name().then(|| parser.token_as_ident());
            parser.position += usize::from(name.is_some());
            Ok((name, parser.expression()?))
        })?;
        Ok(ExprKind::NewAnonymous(members))
    }

    fn at_assigned_name(&self) -> bool {
        (self.peek(), self.ahead(1)) == (Kind::Ident, Kind::Eq)
    }

    fn object_creation(&mut self, ty: Option<Type>) -> Result<ExprKind> {
        let args = self.when(Kind::LParen, Self::arguments)?.unwrap_or_default();
        let initializers = self.when(Kind::LBrace, Self::initializers)?.unwrap_or_default();
        Ok(ExprKind::New(Box::new(New { ty, args, initializers })))
    }

    fn array_creation(&mut self, element: Option<Type>) -> Result<ExprKind> {
        let start = self.span();
        let (rank, sizes) = if self.is_rank(self.position) {
            (self.rank()?, Vec::new())
        } else {
            let sizes = self.list(Kind::LBracket, Self::expression)?;
            (self.checked_rank(sizes.len(), start)?, sizes)
        };
        if (self.at(Kind::Question) && self.is_rank(self.position + 1)) && element.is_some() {
            // `new int[]?[3]` only annotates the elements.
            self.bump();
        }
        let element = element.map(|element| self.with_ranks(element)).transpose()?;
        let has_items = sizes.is_empty() || element.is_none() || self.at(Kind::LBrace);
        let items = has_items.then(|| self.array_items()).transpose()?;
        Ok(ExprKind::NewArray(Box::new(NewArray { element, rank, sizes, items })))
    }

    fn array_items(&mut self) -> Result<Vec<Expr>> {
        self.nested(|parser| parser.list(Kind::LBrace, Self::variable_value))
    }

    /// An expression, or the `{ ... }` that fills an array.
    pub(super) fn variable_value(&mut self) -> Result<Expr> {
        let start = self.span();
        match self.when(Kind::LBrace, Self::array_items)? {
            Some(items) => Ok(self.expr(start, ExprKind::ArrayInitializer(items))),
            None => self.expression(),
        }
    }

    pub(super) fn initializers(&mut self) -> Result<Vec<Initializer>> {
        self.nested(|parser| parser.list(Kind::LBrace, Self::initializer))
    }

    fn initializer(&mut self) -> Result<Initializer> {
        let past_brackets = self.past_brackets(self.position).map(|past| self.kind_at(past));
        Ok(match self.peek() {
            _ if self.at_assigned_name() => Initializer::Member(self.ident()?, self.initial_value()?),
            Kind::LBracket if past_brackets == Some(Kind::Eq) => {
                Initializer::Index(self.indices()?, self.initial_value()?)
            }
            Kind::LBrace if self.ahead(1) != Kind::RBrace => {
                Initializer::Add(self.list(Kind::LBrace, Self::expression)?)
            }
            _ => Initializer::Add(vec![self.expression()?]),
        })
    }

    fn initial_value(&mut self) -> Result<InitialValue> {
        self.expect(Kind::Eq)?;
        match self.peek() {
            Kind::LBrace => self.initializers().map(InitialValue::Nested),
            _ => self.expression().map(InitialValue::Expr),
        }
    }
}
