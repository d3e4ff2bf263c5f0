//! The members of a type. Their code is skipped, to be parsed when something needs it.

use std::sync::OnceLock;

use super::expression::binary_operator;
use super::{Parser, Result};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::ast::{
    Accessor, AccessorKind, ConstructorCall, Deferred, Ident, Member, MemberKind, Method, MethodKind,
    Modifiers, Param, Passing, Path, Segment, Type, TypeDecl, TypeKeyword, TypeKind, UnaryOp,
};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(super) fn member(&mut self, owner: &mut TypeDecl) -> Result<()> {
        if self.eat(Kind::Semicolon) {
            return Ok(());
        }
        let (attributes, modifiers) = (self.attributes()?, self.modifiers());
        if self.at_type_declaration() {
            owner.nested.push(self.type_declaration(attributes, modifiers)?);
            return Ok(());
        }
        let (name, interface, kind) = match (self.peek(), self.ahead(1)) {
            (Kind::Tilde, _) | (Kind::Ident, Kind::LParen) => self.constructor(&owner.name)?,
            (Kind::Implicit | Kind::Explicit, _) => self.conversion()?,
            _ => {
                let ty = self.ref_type()?;
                let interface = self.explicit_interface()?;
                let name = match self.peek() {
                    Kind::This | Kind::Operator => self.token_as_ident(),
                    _ => self.ident()?,
                };
                let kind = match self.peek() {
                    _ if self.kind_at(self.position - 1) == Kind::Operator => self.operator(ty)?,
                    _ if self.kind_at(self.position - 1) == Kind::This => self.property(ty)?,
                    Kind::LParen | Kind::Lt => self.method(ty)?.into(),
                    Kind::LBrace | Kind::FatArrow => self.property(ty)?,
                    _ => {
                        let fields = self.fields(name)?.into_iter();
                        owner.members.extend(fields.map(|(name, value)| Member {
                            attributes: attributes.clone(),
                            modifiers,
                            name,
                            interface: None,
                            kind: MemberKind::Field { ty: ty.clone(), value },
                        }));
                        return Ok(());
                    }
                };
                (name, interface, kind)
            }
        };
        owner.members.push(Member { attributes, modifiers, name, interface, kind });
        Ok(())
    }

    /// The `I<T>.` of `void I<T>.M()`.
    fn explicit_interface(&mut self) -> Result<Option<Type>> {
        let mut span = self.span();
        let alias = (self.ahead(1) == Kind::ColonColon).then(|| self.ident()).transpose()?;
        self.eat(Kind::ColonColon);
        let mut segments = Vec::new();
        while self.at(Kind::Ident) {
            let past = match self.ahead(1) {
                Kind::Lt => self.past_type_arguments(self.position + 1, 0),
                _ => Some(self.position + 1),
            };
            if past.is_none_or(|past| self.kind_at(past) != Kind::Dot) {
                break;
            }
            let ident = self.ident()?;
            let type_args = self.when(Kind::Lt, Self::type_arguments)?.unwrap_or_default();
            segments.push(Segment { ident, type_args });
            span = self.since(span);
            self.bump();
        }
        Ok((!segments.is_empty()).then_some(Type { kind: TypeKind::Named(Path { alias, segments }), span }))
    }

    fn fields(&mut self, first: Ident) -> Result<Vec<(Ident, Option<Deferred>)>> {
        let mut first = Some(first);
        let fields = self.separated(Kind::Comma, |parser| {
            let name = first.take().map_or_else(|| parser.ident(), Ok)?;
            if parser.at(Kind::LBracket) && !parser.is_rank(parser.position) {
                // The size of a `fixed` buffer.
                parser.skip();
            }
            let value = parser.after(Kind::Eq, |p| p.deferred_expression(Self::at_next_field))?;
            Ok((name, value))
        })?;
        self.semicolon()?;
        Ok(fields)
    }

    /// Tells the comma of `a = 1, b = 2` from those of `new Map<A, B>()` and `orderby a, b`.
    fn at_next_field(&mut self) -> bool {
        let mut at = self.position;
        while (self.kind_at(at), self.kind_at(at + 1)) == (Kind::Comma, Kind::Ident) {
            at += 2;
        }
        if at > self.position && matches!(self.kind_at(at), Kind::Eq | Kind::Semicolon) {
            return true;
        }
        self.position = at.saturating_sub(1).max(self.position);
        false
    }

    fn constructor(&mut self, owner: &Ident) -> Result<(Ident, Option<Type>, MemberKind)> {
        let is_destructor = self.eat(Kind::Tilde);
        let name = self.ident()?;
        if name.name != owner.name {
            let message = format!("method `{}` needs a return type, such as `void`", name.name);
            return Err(Diagnostic::error(name.span, message));
        }
        let params = self.parameters(Kind::LParen)?;
        let call = self.after(Kind::Colon, |parser| {
            let start = parser.span();
            let is_base = parser.eat(Kind::Base);
            if !is_base {
                parser.expect(Kind::This)?;
            }
            Ok(ConstructorCall { is_base, args: parser.arguments()?, span: parser.since(start) })
        })?;
        let method = Method {
            kind: if is_destructor { MethodKind::Destructor } else { MethodKind::Constructor(call) },
            is_checked: false,
            returns: Type { kind: TypeKind::Keyword(TypeKeyword::Void), span: name.span },
            type_params: Vec::new(),
            params,
            body: self.body()?,
        };
        Ok((name, None, method.into()))
    }

    fn conversion(&mut self) -> Result<(Ident, Option<Type>, MemberKind)> {
        let is_implicit = self.at(Kind::Implicit);
        self.bump();
        let interface = self.explicit_interface()?;
        if !self.at(Kind::Operator) {
            return Err(self.expected("`operator`"));
        }
        let name = self.token_as_ident();
        let (is_checked, target) = (self.eat(Kind::Checked), self.ty()?);
        let kind = MethodKind::Conversion { is_implicit };
        Ok((name, interface, Method { kind, is_checked, ..self.method(target)? }.into()))
    }

    fn operator(&mut self, returns: Type) -> Result<MemberKind> {
        let is_checked = self.eat(Kind::Checked);
        let (span, symbol, binary) = (self.span(), self.peek(), binary_operator(self));
        self.position += binary.map_or(usize::from(symbol != Kind::End), |found| found.tokens);
        let method = self.method(returns)?;
        let kind = match (method.params.len(), symbol, binary) {
            (2, _, Some(found)) => MethodKind::BinaryOperator(found.op),
            (1, Kind::True | Kind::False, _) => MethodKind::TruthOperator(symbol == Kind::True),
            (1, ..) if let Some(op) = UnaryOp::of(symbol) => MethodKind::UnaryOperator(op),
            _ => return Err(Diagnostic::error(span, "this operator cannot be declared so")),
        };
        Ok(Method { kind, is_checked, ..method }.into())
    }

    /// What follows the name of a method or an operator.
    fn method(&mut self, returns: Type) -> Result<Method> {
        let mut type_params = self.type_parameters()?;
        let params = self.parameters(Kind::LParen)?;
        self.constraints(&mut type_params)?;
        let body = self.body()?;
        Ok(Method { kind: MethodKind::Ordinary, is_checked: false, returns, type_params, params, body })
    }

    fn property(&mut self, ty: Type) -> Result<MemberKind> {
        let params = self.when(Kind::LBracket, |parser| parser.parameters(Kind::LBracket))?;
        let (mut accessors, mut value) = (Vec::new(), None);
        if self.at(Kind::FatArrow) {
            accessors.push(Accessor {
                attributes: Vec::new(),
                modifiers: Modifiers::default(),
                kind: AccessorKind::Get,
                span: self.span(),
                body: self.body()?,
            });
        } else {
            self.braced(|parser| parser.accessor().map(|accessor| accessors.push(accessor)))?;
            value = self.after(Kind::Eq, Self::deferred_to_semicolon)?;
        }
        Ok(MemberKind::Property { ty, params: params.unwrap_or_default(), accessors, value })
    }

    fn accessor(&mut self) -> Result<Accessor> {
        let (attributes, modifiers) = (self.attributes()?, self.modifiers());
        let kind = match self.text_at(self.position) {
            "get" => AccessorKind::Get,
            "set" => AccessorKind::Set,
            "init" => AccessorKind::Init,
            "add" => AccessorKind::Add,
            "remove" => AccessorKind::Remove,
            _ => return Err(self.expected("`get` or `set`")),
        };
        Ok(Accessor { attributes, modifiers, kind, span: self.bump(), body: self.body()? })
    }

    pub(super) fn parameters(&mut self, open: Kind) -> Result<Vec<Param>> {
        self.list(open, |parser| parser.parameter(true))
    }

    pub(super) fn parameter(&mut self, needs_type: bool) -> Result<Param> {
        let attributes = self.attributes()?;
        let (mut passing, mut is_this, mut is_params) = (Passing::Value, false, false);
        loop {
            match self.peek() {
                Kind::Ref => passing = Passing::Ref,
                Kind::Out => passing = Passing::Out,
                Kind::In | Kind::Readonly => passing = Passing::In,
                Kind::This => is_this = true,
                Kind::Params => is_params = true,
                _ if self.at_scoped() => {}
                _ => break,
            }
            self.bump();
        }
        let has_type = needs_type || !matches!(self.ahead(1), Kind::Comma | Kind::RParen);
        Ok(Param {
            attributes,
            passing,
            is_this,
            is_params,
            ty: has_type.then(|| self.ty()).transpose()?,
            name: self.ident()?,
            default: self.after(Kind::Eq, Self::boxed_expression)?,
        })
    }

    pub(super) fn at_scoped(&self) -> bool {
        self.at_word("scoped")
            && (matches!(self.ahead(1), Kind::Ref | Kind::In | Kind::Out)
                || self.past_typed_name(self.position + 1).is_some())
    }

    fn body(&mut self) -> Result<Option<Deferred>> {
        let start = self.span();
        match self.peek() {
            Kind::LBrace if self.past_brackets(self.position).is_some() => {
                self.skip();
                Ok(Some(self.deferred(start, true)))
            }
            Kind::FatArrow => self.after(Kind::FatArrow, Self::deferred_to_semicolon),
            Kind::Semicolon => self.semicolon().map(|()| None),
            _ => Err(self.expected("a body or `;`")),
        }
    }

    fn deferred_to_semicolon(&mut self) -> Result<Deferred> {
        let value = self.deferred_expression(|_| false)?;
        self.semicolon()?;
        Ok(value)
    }

    /// Skips an expression. It ends before anything that starts a member, so that a missing `;`
    /// cannot swallow one unnoticed.
    pub(super) fn deferred_expression(
        &mut self,
        ends_at_comma: impl Fn(&mut Self) -> bool,
    ) -> Result<Deferred> {
        use Kind::*;
        let (first, start) = (self.position, self.span());
        loop {
            let starts_lambda =
                || matches!(self.kind_at(self.position - 1), Eq | FatArrow | Question | Colon);
            match self.peek() {
                Semicolon | RBrace | End | Public | Private | Protected | Internal | Const | Void | Class
                | Struct | Enum => break,
                Static if !starts_lambda() => break,
                Comma if ends_at_comma(self) => break,
                _ => self.skip(),
            }
        }
        if self.position == first {
            return Err(self.expected("an expression"));
        }
        Ok(self.deferred(start, false))
    }

    fn deferred(&self, start: Span, is_block: bool) -> Deferred {
        let span = self.since(start);
        let before = |offset: u32| self.inactive.partition_point(|range| range.start < offset);
        let inactive = self.inactive[before(span.start)..before(span.end)].into();
        Deferred { span, inactive, is_block, max_nesting: self.max_nesting, parsed: OnceLock::new() }
    }
}
