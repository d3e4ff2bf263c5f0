//! Files, namespaces, type declarations, attributes and modifiers.

use super::{Parser, Result};
use crate::syntax::ast::{
    Argument, Attribute, Member, MemberKind, Modifiers, Namespace, Passing, TypeDecl, TypeDeclKind, Unit,
    Using,
};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub fn unit(&mut self) -> Unit {
        let mut unit = Unit { file: self.origin.file, symbols: self.symbols.clone(), ..Unit::default() };
        while !self.at(Kind::End) {
            self.recovering(|parser| parser.unit_item(&mut unit));
        }
        unit
    }

    fn unit_item(&mut self, unit: &mut Unit) -> Result<()> {
        let target = self.text_at(self.position + 1);
        if self.at(Kind::LBracket) && matches!(target, "assembly" | "module") {
            return self.attribute_section(&mut unit.attributes);
        }
        let root = &mut unit.root;
        if root.types.is_empty() && root.namespaces.is_empty() && self.at_top_level_statement()? {
            // A program's entry point, such as an adapter's; no model can reach it.
            return self.statement().map(drop);
        }
        self.namespace_item(root)
    }

    fn at_top_level_statement(&mut self) -> Result<bool> {
        if self.at_using_directive() || matches!(self.peek(), Kind::Namespace | Kind::Extern) {
            return Ok(false);
        }
        let start = self.position;
        self.attributes()?;
        let has_access = self.modifiers().has(Modifiers::PUBLIC | Modifiers::INTERNAL);
        let is_declaration = has_access || self.at_type_declaration();
        self.position = start;
        Ok(!is_declaration)
    }

    fn at_using_directive(&self) -> bool {
        let at = self.position + usize::from(self.at_word("global"));
        self.kind_at(at) == Kind::Using
            && self.kind_at(at + 1) != Kind::LParen
            && self.past_typed_name(at + 1).is_none()
    }

    fn namespace_item(&mut self, namespace: &mut Namespace) -> Result<()> {
        if self.at(Kind::Extern) && self.is_word(self.position + 1, "alias") {
            self.position += 2;
            self.ident()?;
            self.semicolon()?;
        } else if self.at(Kind::Using) || self.at_using_directive() {
            namespace.usings.push(self.using_directive()?);
        } else if self.eat(Kind::Namespace) {
            namespace.namespaces.push(self.nested(Self::namespace)?);
        } else if !self.eat(Kind::Semicolon) {
            let (attributes, modifiers) = (self.attributes()?, self.modifiers());
            if !self.at_type_declaration() {
                return Err(self.expected("a class, struct, enum or other type"));
            }
            namespace.types.push(self.type_declaration(attributes, modifiers)?);
        }
        Ok(())
    }

    pub(in crate::syntax) fn using_directive(&mut self) -> Result<Using> {
        let is_global = self.eat_word("global");
        self.bump();
        let is_static = self.eat(Kind::Static);
        self.eat(Kind::Unsafe);
        let alias = (self.ahead(1) == Kind::Eq).then(|| self.ident()).transpose()?;
        self.eat(Kind::Eq);
        let target = self.ty()?;
        self.semicolon()?;
        Ok(Using { is_global, is_static, alias, target })
    }

    fn namespace(&mut self) -> Result<Namespace> {
        let name = self.separated(Kind::Dot, Self::ident)?;
        self.check_length(&name)?;
        let mut namespace = Namespace { name, ..Namespace::default() };
        if self.eat(Kind::Semicolon) {
            while !self.at(Kind::End) {
                self.recovering(|parser| parser.namespace_item(&mut namespace));
            }
        } else {
            self.braced(|parser| parser.namespace_item(&mut namespace))?;
        }
        Ok(namespace)
    }

    /// Runs `item` until the closing brace, recovering from its errors.
    pub(in crate::syntax) fn braced(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(Kind::LBrace)?;
        while !matches!(self.peek(), Kind::RBrace | Kind::End) {
            self.recovering(&mut item);
        }
        self.expect(Kind::RBrace)
    }

    pub(super) fn at_type_declaration(&self) -> bool {
        match self.peek() {
            Kind::Class | Kind::Struct | Kind::Interface | Kind::Enum => true,
            Kind::Delegate => self.ahead(1) != Kind::Star,
            _ => self.at_word("record") && matches!(self.ahead(1), Kind::Ident | Kind::Class | Kind::Struct),
        }
    }

    pub(super) fn type_declaration(
        &mut self,
        attributes: Vec<Attribute>,
        modifiers: Modifiers,
    ) -> Result<TypeDecl> {
        let is_record = self.eat_word("record");
        let kind = match self.peek() {
            Kind::Struct => TypeDeclKind::Struct,
            Kind::Interface => TypeDeclKind::Interface,
            Kind::Enum => TypeDeclKind::Enum,
            Kind::Delegate => TypeDeclKind::Delegate,
            _ => TypeDeclKind::Class,
        };
        self.position += usize::from(!self.at(Kind::Ident));
        let mut declaration = TypeDecl {
            attributes,
            modifiers,
            kind,
            is_record,
            returns: (kind == TypeDeclKind::Delegate).then(|| self.ref_type()).transpose()?,
            name: self.ident()?,
            type_params: self.type_parameters()?,
            params: self.when(Kind::LParen, |parser| parser.parameters(Kind::LParen))?,
            bases: Vec::new(),
            base_args: Vec::new(),
            members: Vec::new(),
            nested: Vec::new(),
        };
        if self.eat(Kind::Colon) {
            declaration.bases = self.separated(Kind::Comma, |parser| {
                let base = parser.ty()?;
                declaration
                    .base_args
                    .extend(parser.when(Kind::LParen, Self::arguments)?.into_iter().flatten());
                Ok(base)
            })?;
        }
        self.constraints(&mut declaration.type_params)?;
        match kind {
            TypeDeclKind::Delegate if declaration.params.is_none() => self.expect(Kind::LParen)?,
            TypeDeclKind::Delegate => self.semicolon()?,
            _ if self.eat(Kind::Semicolon) => {}
            TypeDeclKind::Enum => declaration.members = self.list(Kind::LBrace, Self::enum_value)?,
            _ => self.nested(|parser| parser.braced(|parser| parser.member(&mut declaration)))?,
        }
        Ok(declaration)
    }

    fn enum_value(&mut self) -> Result<Member> {
        Ok(Member {
            attributes: self.attributes()?,
            modifiers: Modifiers::default(),
            name: self.ident()?,
            interface: None,
            kind: MemberKind::EnumValue(self.after(Kind::Eq, |parser| parser.deferred_expression(|_| true))?),
        })
    }

    pub(super) fn attributes(&mut self) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.at(Kind::LBracket) {
            self.attribute_section(&mut attributes)?;
        }
        Ok(attributes)
    }

    fn attribute_section(&mut self, attributes: &mut Vec<Attribute>) -> Result<()> {
        let mut target = None;
        self.list(Kind::LBracket, |parser| {
            if parser.ahead(1) == Kind::Colon {
                target = Some(parser.token_as_ident());
                parser.bump();
            }
            let start = parser.span();
            let name = parser.path()?;
            let args = parser.when(Kind::LParen, |p| p.list(Kind::LParen, Self::attribute_argument))?;
            let (args, span) = (args.unwrap_or_default(), parser.since(start));
            attributes.push(Attribute { target: target.clone(), name, args, span });
            Ok(())
        })?;
        Ok(())
    }

    fn attribute_argument(&mut self) -> Result<Argument> {
        let is_named = self.at(Kind::Ident) && matches!(self.ahead(1), Kind::Eq | Kind::Colon);
        let name = is_named.then(|| self.token_as_ident());
        self.position += usize::from(is_named);
        Ok(Argument { name, passing: Passing::Value, value: self.expression()? })
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::default();
        while let Some(modifier) = self.modifier() {
            modifiers = modifiers | modifier;
            self.bump();
        }
        modifiers
    }

    fn modifier(&self) -> Option<Modifiers> {
        Some(match self.peek() {
            Kind::Public => Modifiers::PUBLIC,
            Kind::Protected => Modifiers::PROTECTED,
            Kind::Internal => Modifiers::INTERNAL,
            Kind::Private => Modifiers::PRIVATE,
            Kind::Static => Modifiers::STATIC,
            Kind::Abstract => Modifiers::ABSTRACT,
            Kind::Virtual => Modifiers::VIRTUAL,
            Kind::Override => Modifiers::OVERRIDE,
            Kind::Sealed => Modifiers::SEALED,
            Kind::New => Modifiers::NEW,
            Kind::Readonly => Modifiers::READONLY,
            Kind::Const => Modifiers::CONST,
            Kind::Extern => Modifiers::EXTERN,
            Kind::Unsafe => Modifiers::UNSAFE,
            Kind::Volatile => Modifiers::VOLATILE,
            Kind::Event => Modifiers::EVENT,
            Kind::Fixed => Modifiers::FIXED,
            Kind::Ref if self.ahead(1) == Kind::Struct => Modifiers::REF,
            Kind::Ref if self.is_word(self.position + 1, "partial") => Modifiers::REF,
            Kind::Ident => {
                let modifier = match self.text_at(self.position) {
                    "partial" => Modifiers::PARTIAL,
                    "async" => Modifiers::ASYNC,
                    "required" => Modifiers::REQUIRED,
                    "file" => Modifiers::FILE,
                    _ => return None,
                };
                // In `file f;` the word is a type.
                let next = self.position + 1;
                let declares = self.kind_at(next).is_keyword() || self.past_typed_name(next).is_some();
                return declares.then_some(modifier);
            }
            _ => return None,
        })
    }
}
