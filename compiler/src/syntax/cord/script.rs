//! Parses configs and the heads of machines.

use super::{
    Action, Clause, Config, Constraint, Embedded, MachineDeclaration, Parameter, Script, Setting, Visibility,
};
use crate::cord::SwitchValue;
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{ExprKind, Ident, Literal, Passing, Type, TypeKind};
use crate::syntax::parser::{Form, Parser, Result};
use crate::syntax::token::Kind;

impl Parser<'_> {
    pub(super) fn script(&mut self) -> Script {
        let mut script = Script::default();
        while !self.at(Kind::End) {
            self.recovering(|parser| parser.script_item(&mut script));
        }
        script
    }

    fn script_item(&mut self, script: &mut Script) -> Result<()> {
        if self.at(Kind::Using) {
            script.usings.push(self.using_directive()?);
        } else if self.eat_word("config") {
            script.configs.push(self.config()?);
        } else if self.eat_word("machine") {
            script.machines.push(self.machine()?);
        } else if !self.eat(Kind::Semicolon) {
            return Err(self.expected("`using`, `config` or `machine`"));
        }
        Ok(())
    }

    /// A name. Most of C#'s keywords are none in Cord.
    pub(super) fn word(&mut self) -> Result<Ident> {
        if self.at_cord_name(self.position) { Ok(self.token_as_ident()) } else { self.ident() }
    }

    pub(super) fn at_cord_name(&self, position: usize) -> bool {
        use Kind::*;
        match self.kind_at(position) {
            In | For | New | Out | Ref | True | False | Null | Event | Return => false,
            kind => kind == Ident || kind.is_keyword(),
        }
    }

    pub(super) fn dotted_name(&mut self) -> Result<Vec<Ident>> {
        let mut names = vec![self.word()?];
        while self.eat(Kind::Dot) {
            names.push(if self.peek().is_keyword() { self.token_as_ident() } else { self.ident()? });
        }
        self.check_length(&names).map(|()| names)
    }

    fn config(&mut self) -> Result<Config> {
        let name = self.word()?;
        let parents = self.config_list()?;
        let mut clauses = Vec::new();
        self.braced(|parser| {
            if !parser.at(Kind::Semicolon) {
                clauses.push(parser.clause()?);
            }
            parser.semicolon()
        })?;
        Ok(Config { name, parents, clauses })
    }

    fn config_list(&mut self) -> Result<Vec<Ident>> {
        let names = self.after(Kind::Colon, |parser| parser.separated(Kind::Comma, Self::word))?;
        Ok(names.unwrap_or_default())
    }

    fn clause(&mut self) -> Result<Clause> {
        if self.eat(Kind::Switch) {
            self.setting().map(Clause::Switch)
        } else if self.eat_word("domain") {
            let ty = self.ty()?;
            self.expect(Kind::Eq)?;
            Ok(Clause::Domain(ty, self.value()?))
        } else if self.eat_word("bound") {
            let ty = self.ty()?;
            self.expect(Kind::Eq)?;
            Ok(Clause::Bound(ty, (!self.eat_word("none")).then(|| self.count()).transpose()?))
        } else if !self.eat_word("action") {
            Err(self.expected("`action`, `switch`, `domain` or `bound`"))
        } else if self.eat_word("all") {
            let visibility = match () {
                () if self.eat(Kind::Public) => Visibility::Public,
                () if self.eat(Kind::Internal) => Visibility::Internal,
                () => Visibility::Private,
            };
            Ok(Clause::Import(visibility, self.ty()?))
        } else {
            Ok(Clause::Action(Box::new(self.action()?)))
        }
    }

    fn action(&mut self) -> Result<Action> {
        let mut modifiers = Vec::new();
        while let word @ ("exclude" | "abstract" | "event" | "static") = self.text_at(self.position) {
            modifiers.push(word);
            self.bump();
        }
        let first = self.ty()?;
        let (returns, owner, name) = if self.at(Kind::LParen) {
            (None, Some(first.clone()), split_member(first)?.1)
        } else {
            let (owner, name) = split_member(self.ty()?)?;
            (Some(first), owner, name)
        };
        Ok(Action {
            is_excluded: modifiers.contains(&"exclude"),
            is_abstract: modifiers.contains(&"abstract"),
            is_event: modifiers.contains(&"event"),
            is_static: modifiers.contains(&"static"),
            returns,
            owner,
            name,
            parameters: self.list(Kind::LParen, Self::cord_parameter)?,
            constraint: self.optional_constraint()?,
        })
    }

    fn cord_parameter(&mut self) -> Result<Parameter> {
        let passing = self.passing();
        Ok(Parameter { passing, ..self.variable()? })
    }

    pub(super) fn variable(&mut self) -> Result<Parameter> {
        Ok(Parameter { passing: Passing::Value, ty: self.ty()?, name: self.word()? })
    }

    pub(super) fn optional_constraint(&mut self) -> Result<Option<Constraint>> {
        if !self.eat_word("where") {
            return Ok(None);
        }
        if self.at(Kind::Embedded) {
            return Ok(Some(Constraint::Code(self.embedded()?)));
        }
        let domains = self.separated(Kind::Comma, |parser| {
            let name = parser.dotted_name()?;
            parser.expect(Kind::In)?;
            Ok((name, parser.value()?))
        })?;
        Ok(Some(Constraint::Domains(domains)))
    }

    pub(super) fn embedded(&mut self) -> Result<Embedded> {
        if !self.at(Kind::Embedded) {
            return Err(self.expected("C# between `(.` and `.)`"));
        }
        let is_block = self.text_at(self.position).starts_with('{');
        let range = self.range();
        let mut inner = self.inner(range.start + 2..range.end - 2);
        let code = inner.code(if is_block { Form::Statements } else { Form::Value });
        let names = inner.names();
        self.errors.extend(inner.finish());
        Ok(Embedded { code, names, span: self.bump() })
    }

    pub(super) fn optional_settings(&mut self) -> Result<Vec<Setting>> {
        if !self.eat_word("where") {
            return Ok(Vec::new());
        }
        self.separated(Kind::Comma, Self::setting)
    }

    fn setting(&mut self) -> Result<Setting> {
        let name = self.word()?;
        self.expect(Kind::Eq)?;
        let start = self.span();
        let value = self.switch_value()?;
        Ok(Setting { name, value, value_span: self.since(start) })
    }

    fn switch_value(&mut self) -> Result<SwitchValue> {
        if self.eat_word("none") {
            return Ok(SwitchValue::None);
        }
        if self.at(Kind::Ident) {
            return Ok(SwitchValue::Text(super::joined(&self.dotted_name()?)));
        }
        let first = self.position;
        let sign = if self.eat(Kind::Minus) { -1 } else { 1 };
        let literal = match self.peek() {
            Kind::StringLiteral => self.string()?,
            _ => ExprKind::Literal(self.literal()?),
        };
        match (sign, literal) {
            (_, ExprKind::Literal(Literal::Integer { value, .. })) => {
                Ok(SwitchValue::Number(sign * i128::from(value)))
            }
            (1, ExprKind::Literal(Literal::String(text))) => {
                Ok(SwitchValue::Text(String::from_utf16_lossy(&text)))
            }
            (1, ExprKind::Literal(Literal::Bool(value))) => Ok(SwitchValue::Bool(value)),
            (1, ExprKind::Literal(Literal::Null)) => Ok(SwitchValue::None),
            _ => Ok(SwitchValue::Text((first..self.position).map(|at| self.text_at(at)).collect())),
        }
    }

    /// A number of rounds, elements or instances.
    pub(super) fn count(&mut self) -> Result<u32> {
        const WANTED: &str = "a whole number from 0 to 4294967295";
        if !self.at(Kind::Number) {
            return Err(self.expected(WANTED));
        }
        let span = self.span();
        match self.literal()? {
            Literal::Integer { value, .. } if let Ok(count) = u32::try_from(value) => Ok(count),
            _ => Err(Diagnostic::error(span, format!("expected {WANTED}"))),
        }
    }

    fn machine(&mut self) -> Result<MachineDeclaration> {
        let name = self.word()?;
        let parameters = self.list(Kind::LParen, Self::cord_parameter)?;
        let result = self.after(Kind::Slash, Self::variable)?;
        let configs = self.config_list()?;
        let switches = self.optional_settings()?;
        self.expect(Kind::LBrace)?;
        let body = self.behavior()?;
        if !self.eat(Kind::RBrace) {
            return Err(self.expected("an operator such as `;` or `|`, or the closing `}`"));
        }
        Ok(MachineDeclaration { name, parameters, result, configs, switches, body })
    }
}

/// Splits `A.B.C`, parsed as a type, into the type `A.B` and the name `C`.
fn split_member(whole: Type) -> Result<(Option<Type>, Ident)> {
    let mut span = whole.span;
    if let TypeKind::Named(mut path) = whole.kind
        && let Some(last) = path.segments.pop()
    {
        span.end = path.segments.last().map_or(span.end, |segment| segment.ident.span.end);
        let owner = (!path.segments.is_empty()).then_some(TypeKind::Named(path));
        return Ok((owner.map(|kind| Type { kind, span }), last.ident));
    }
    Err(Diagnostic::error(span, "expected the name of the action, as in `void Adapter.Name()`"))
}
