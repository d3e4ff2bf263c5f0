//! Turns the C# in scripts into functions of the machine's program.

use mvm_vm::FuncId;

use super::Result;
use super::linker::{Frame, Linker};
use super::types::{ident, segment};
use crate::csharp::{Parameter, Scope, Synthetic, Ty};
use crate::machine::{Code, Pattern, VariableId};
use crate::source::Span;
use crate::syntax::ast::{self, Argument, CollectionElement, Expr, ExprKind, Ident, Name, Passing};
use crate::syntax::cord::Embedded;

/// The variables that a piece of code uses, and the parameters that they become.
#[derive(Default)]
pub(super) struct Captures {
    pub arguments: Vec<VariableId>,
    pub parameters: Vec<Parameter>,
}

impl<'w> Linker<'w> {
    pub(super) fn captures(&self, frame: &Frame<'w>, names: &[Name], span: Span) -> Captures {
        let mut used = Vec::from_iter(names.iter().filter_map(|name| self.variable(frame, name)));
        used.sort_by_key(|&(id, _)| id);
        used.dedup();
        let parameter = |&(id, ty): &(VariableId, Ty)| {
            let name = Ident { name: self.explored.variables[id].0.clone(), span };
            Parameter { name, ty, passing: Passing::Value }
        };
        Captures {
            parameters: used.iter().map(parameter).collect(),
            arguments: used.iter().map(|&(id, _)| id).collect(),
        }
    }

    /// Statements, or an expression that must hold.
    pub(super) fn condition(&mut self, frame: &Frame<'w>, embedded: &Embedded) -> Result<Code> {
        let Captures { arguments, parameters } = self.captures(frame, &embedded.names, embedded.span);
        let function = self.condition_function(embedded, parameters)?;
        Ok(Code { function, arguments, span: embedded.span })
    }

    pub(super) fn condition_function(
        &mut self,
        embedded: &Embedded,
        parameters: Vec<Parameter>,
    ) -> Result<FuncId> {
        let span = embedded.span;
        let ast::Code::Expr(value) = &embedded.code else {
            return self.function(self.scope_at(span), &embedded.code, span, parameters, Ty::VOID);
        };
        let root = ExprKind::Qualified(ident("global", span), segment(ident("Microsoft", span)));
        let names = ["Modeling", "Condition", "IsTrue"].map(|name| ident(name, span));
        let callee = members(Expr { kind: root, span }, &names);
        let call = call(callee, vec![value.clone()]);
        self.function(self.scope_at(span), &ast::Code::Expr(call), span, parameters, Ty::VOID)
    }

    /// Code that gives a value of `ty`.
    pub(super) fn computation(
        &mut self,
        scope: Scope,
        code: &ast::Code,
        span: Span,
        captures: &Captures,
        ty: Ty,
    ) -> Result<Code> {
        let function = self.function(scope, code, span, captures.parameters.clone(), ty)?;
        Ok(Code { function, arguments: captures.arguments.clone(), span })
    }

    /// The values of `ty` that an expression gives: its members, or else itself.
    pub(super) fn values_of(
        &mut self,
        scope: Scope,
        value: &Expr,
        captures: &Captures,
        ty: Ty,
    ) -> Result<Pattern> {
        let found = self.compiler.type_of(scope, &captures.parameters, value)?;
        let element = self.compiler.element_type(found);
        if !element.is_some_and(|element| self.compiler.converts(element, ty)) {
            if element.is_some() && !self.compiler.converts(found, ty) {
                let error = self.mismatch(value.span, ty, element.unwrap_or(found));
                return Err(error.with_help("the members of a domain have the type of its parameter"));
            }
            let code = ast::Code::Expr(value.clone());
            return self.computation(scope, &code, value.span, captures, ty).map(Pattern::Computed);
        }
        let spread = CollectionElement { is_spread: true, value: value.clone() };
        let code = ast::Code::Expr(Expr { kind: ExprKind::Collection(vec![spread]), span: value.span });
        let array = self.compiler.array_of(ty);
        self.computation(scope, &code, value.span, captures, array).map(Pattern::Members)
    }

    fn function(
        &mut self,
        scope: Scope,
        code: &ast::Code,
        span: Span,
        params: Vec<Parameter>,
        returns: Ty,
    ) -> Result<FuncId> {
        // All that comes from one string of an attribute has that string's span.
        let is_shared = self.scripts.usings.contains_key(&span.file);
        let key = (span, params.iter().map(|parameter| parameter.ty).chain([returns]).collect());
        if let Some(&known) = self.functions.get(&key).filter(|_| is_shared) {
            return Ok(known);
        }
        let line = self.sources.locate(span).map_or(0, |location| location.line);
        let name = format!("<script line {line}>");
        let (function, _) =
            self.compiler.function(Synthetic { name, scope, params, returns: Some(returns), code })?;
        self.functions.insert(key, function);
        Ok(function)
    }
}

/// `A.B.C`, for a list that is not empty.
pub(super) fn dotted(names: &[Ident]) -> Expr {
    let first = Expr { kind: ExprKind::Name(segment(names[0].clone())), span: names[0].span };
    members(first, &names[1..])
}

fn members(target: Expr, names: &[Ident]) -> Expr {
    names.iter().fold(target, |target, name| Expr {
        span: target.span.to(name.span),
        kind: ExprKind::Member(Box::new(target), segment(name.clone())),
    })
}

pub(super) fn call(callee: Expr, values: Vec<Expr>) -> Expr {
    let arguments = values.into_iter().map(|value| Argument { name: None, passing: Passing::Value, value });
    Expr { span: callee.span, kind: ExprKind::Call(Box::new(callee), arguments.collect()) }
}
