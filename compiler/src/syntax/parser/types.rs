//! Types, type parameters and their constraints.

use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{
    Constraint, Ident, Path, Segment, Type, TypeKeyword, TypeKind, TypeParam, Variance,
};
use crate::syntax::token::Kind;

pub fn type_keyword(kind: Kind) -> Option<TypeKeyword> {
    Some(match kind {
        Kind::Void => TypeKeyword::Void,
        Kind::Bool => TypeKeyword::Bool,
        Kind::Char => TypeKeyword::Char,
        Kind::Sbyte => TypeKeyword::SByte,
        Kind::Byte => TypeKeyword::Byte,
        Kind::Short => TypeKeyword::Short,
        Kind::Ushort => TypeKeyword::UShort,
        Kind::Int => TypeKeyword::Int,
        Kind::Uint => TypeKeyword::UInt,
        Kind::Long => TypeKeyword::Long,
        Kind::Ulong => TypeKeyword::ULong,
        Kind::Float => TypeKeyword::Float,
        Kind::Double => TypeKeyword::Double,
        Kind::Decimal => TypeKeyword::Decimal,
        Kind::String => TypeKeyword::String,
        Kind::Object => TypeKeyword::Object,
        _ => return None,
    })
}

impl Parser<'_> {
    pub(in crate::syntax) fn ty(&mut self) -> Result<Type> {
        self.type_with_suffixes(false)
    }

    /// The type after `is` or `as`, where a `?` or a `*` may belong to the expression around it.
    pub(super) fn type_in_expression(&mut self) -> Result<Type> {
        self.type_with_suffixes(true)
    }

    /// The type of a local or a result, which may be `ref` or `ref readonly`.
    pub(super) fn ref_type(&mut self) -> Result<Type> {
        let start = self.span();
        if !self.eat(Kind::Ref) {
            return self.ty();
        }
        self.eat(Kind::Readonly);
        let kind = TypeKind::Ref(Box::new(self.ty()?));
        Ok(self.type_since(start, kind))
    }

    fn type_since(&self, start: Span, kind: TypeKind) -> Type {
        Type { kind, span: self.since(start) }
    }

    fn type_with_suffixes(&mut self, is_in_expression: bool) -> Result<Type> {
        let start = self.span();
        let mut ty = self.bare_type()?;
        for _ in 0..self.deepest() {
            let is_operator = is_in_expression
                && self.starts_expression(self.position + 1)
                && !self.is_rank(self.position + 1);
            let kind = match self.peek() {
                Kind::Question | Kind::Star if is_operator => return Ok(ty),
                Kind::Question => TypeKind::Nullable,
                Kind::Star => TypeKind::Pointer,
                _ if self.is_rank(self.position) => {
                    ty = self.with_ranks(ty)?;
                    continue;
                }
                _ => return Ok(ty),
            };
            self.bump();
            ty = self.type_since(start, kind(Box::new(ty)));
        }
        Err(self.too_deep())
    }

    /// Applies the `[]` and `[,]` that come next. The first is the outermost.
    pub(super) fn with_ranks(&mut self, element: Type) -> Result<Type> {
        if !self.is_rank(self.position) {
            return Ok(element);
        }
        let rank = self.rank()?;
        let inner = self.nested(|parser| parser.with_ranks(element))?;
        Ok(self.type_since(inner.span, TypeKind::Array(Box::new(inner), rank)))
    }

    pub(super) fn rank(&mut self) -> Result<u8> {
        let start = self.bump();
        let mut dimensions = 1;
        while self.eat(Kind::Comma) {
            dimensions += 1;
        }
        self.expect(Kind::RBracket)?;
        self.checked_rank(dimensions, start)
    }

    pub(super) fn checked_rank(&self, dimensions: usize, start: Span) -> Result<u8> {
        match dimensions {
            1..=32 => Ok(dimensions as u8),
            _ => Err(Diagnostic::error(self.since(start), "an array has at most 32 dimensions")),
        }
    }

    /// A type without `?`, `*` or `[]` after it.
    pub(in crate::syntax) fn bare_type(&mut self) -> Result<Type> {
        let start = self.span();
        let kind = match self.peek() {
            Kind::Ident => TypeKind::Named(self.path()?),
            Kind::LParen => TypeKind::Tuple(self.nested(|parser| {
                parser.list(Kind::LParen, |p| Ok((p.ty()?, p.when(Kind::Ident, Self::ident)?)))
            })?),
            Kind::Delegate if self.ahead(1) == Kind::Star => self.function_pointer()?,
            kind => {
                let keyword = type_keyword(kind).ok_or_else(|| self.expected("a type"))?;
                self.bump();
                TypeKind::Keyword(keyword)
            }
        };
        if matches!(&kind, TypeKind::Tuple(elements) if elements.len() < 2) {
            return Err(Diagnostic::error(self.since(start), "a tuple has at least two elements"));
        }
        Ok(self.type_since(start, kind))
    }

    /// `delegate* unmanaged<int, void>`, which stands as a pointer to its result.
    fn function_pointer(&mut self) -> Result<TypeKind> {
        self.position += 2;
        self.eat(Kind::Ident);
        if self.at(Kind::LBracket) {
            self.skip();
        }
        self.expect(Kind::Lt)?;
        let mut types = self.nested(|parser| parser.separated(Kind::Comma, Self::ref_type))?;
        self.expect(Kind::Gt)?;
        Ok(TypeKind::Pointer(Box::new(types.swap_remove(types.len() - 1))))
    }

    pub(super) fn path(&mut self) -> Result<Path> {
        let alias = (self.ahead(1) == Kind::ColonColon).then(|| self.ident()).transpose()?;
        self.eat(Kind::ColonColon);
        let mut segments = vec![self.type_segment()?];
        while (self.peek(), self.ahead(1)) == (Kind::Dot, Kind::Ident) {
            self.bump();
            segments.push(self.type_segment()?);
        }
        Ok(Path { alias, segments })
    }

    fn type_segment(&mut self) -> Result<Segment> {
        let ident = self.ident()?;
        let type_args = self.when(Kind::Lt, Self::type_arguments)?.unwrap_or_default();
        Ok(Segment { ident, type_args })
    }

    pub(in crate::syntax) fn type_arguments(&mut self) -> Result<Vec<Type>> {
        self.expect(Kind::Lt)?;
        let types = self.separated(Kind::Comma, |parser| match parser.peek() {
            Kind::Comma | Kind::Gt => Ok(Type { kind: TypeKind::Omitted, span: parser.span() }),
            _ => parser.nested(Self::ty),
        })?;
        self.expect(Kind::Gt)?;
        Ok(types)
    }

    pub(super) fn type_parameters(&mut self) -> Result<Vec<TypeParam>> {
        if !self.eat(Kind::Lt) {
            return Ok(Vec::new());
        }
        let parameters = self.separated(Kind::Comma, |parser| {
            parser.attributes()?;
            let variance = match () {
                () if parser.eat(Kind::In) => Variance::In,
                () if parser.eat(Kind::Out) => Variance::Out,
                () => Variance::Invariant,
            };
            Ok(TypeParam { name: parser.ident()?, variance, constraints: Vec::new() })
        })?;
        self.expect(Kind::Gt)?;
        Ok(parameters)
    }

    /// Reads the `where` clauses into the parameters that they name.
    pub(super) fn constraints(&mut self, parameters: &mut [TypeParam]) -> Result<()> {
        while self.eat_word("where") {
            let Ident { name, span } = self.ident()?;
            self.expect(Kind::Colon)?;
            let constraints = self.separated(Kind::Comma, Self::constraint)?;
            let parameter = parameters.iter_mut().find(|parameter| parameter.name.name == name);
            let unknown = || Diagnostic::error(span, format!("`{name}` is not a type parameter"));
            parameter.ok_or_else(unknown)?.constraints.extend(constraints.into_iter().flatten());
        }
        Ok(())
    }

    fn constraint(&mut self) -> Result<Option<Constraint>> {
        Ok(if self.eat(Kind::Class) {
            self.eat(Kind::Question);
            Some(Constraint::Class)
        } else if self.eat(Kind::Struct) || self.eat_word("unmanaged") {
            Some(Constraint::Struct)
        } else if self.eat(Kind::New) {
            self.parenthesized(|_| Ok(Some(Constraint::New)))?
        } else if self.eat(Kind::Default) || self.eat_word("notnull") {
            None
        } else if self.ahead(1) == Kind::Ref && self.eat_word("allows") {
            self.bump();
            self.expect(Kind::Struct)?;
            None
        } else {
            Some(Constraint::Type(self.ty()?))
        })
    }
}
