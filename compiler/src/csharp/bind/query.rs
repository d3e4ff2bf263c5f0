//! Queries, which are rewritten to the method calls that they stand for.
//!
//! Where several range variables are in play, they travel together in one anonymous object, and each
//! lambda starts by unpacking it.

use mvm_vm::Span;

use super::Binder;
use crate::csharp::problem::Res;
use crate::csharp::tree;
use crate::syntax::ast::{
    Argument, Block, Code, Expr, ExprKind, Ident, Lambda, Locals, Modifiers, Param, Passing, Path,
    QueryClause, RangeVariable, Segment, Stmt, StmtKind, Type, TypeKind,
};

impl Binder<'_, '_> {
    pub(super) fn query(&mut self, clauses: &[QueryClause]) -> Res<tree::Expr> {
        let [QueryClause::From(first), rest @ ..] = clauses else {
            return self.fail("a query starts with `from`");
        };
        let mut query = Query { variables: vec![first.name.clone()] };
        let calls = rest.iter().fold(source_of(first), |source, clause| query.apply(source, clause));
        self.value(&calls)
    }
}

struct Query {
    variables: Vec<Ident>,
}

impl Query {
    fn apply(&mut self, source: Expr, clause: &QueryClause) -> Expr {
        match clause {
            QueryClause::Where(condition) => {
                call(source, "Where", vec![self.lambda(None, condition.clone())])
            }
            QueryClause::Select(value) => call(source, "Select", vec![self.lambda(None, value.clone())]),
            QueryClause::Group(element, key) => call(
                source,
                "GroupBy",
                vec![self.lambda(None, key.clone()), self.lambda(None, element.clone())],
            ),
            QueryClause::OrderBy(keys) => {
                keys.iter().enumerate().fold(source, |source, (at, (key, is_descending))| {
                    let name = [
                        if at == 0 { "OrderBy" } else { "ThenBy" },
                        if *is_descending { "Descending" } else { "" },
                    ]
                    .concat();
                    call(source, &name, vec![self.lambda(None, key.clone())])
                })
            }
            QueryClause::Into(variable) => {
                self.variables = vec![variable.clone()];
                source
            }
            QueryClause::Let(variable, value) => {
                call(source, "Select", vec![self.extend(variable, Some(value.clone()))])
            }
            QueryClause::From(inner) => {
                let collection = self.lambda(None, source_of(inner));
                call(source, "SelectMany", vec![collection, self.extend(&inner.name, None)])
            }
            QueryClause::Join(join) => {
                let inner = Query { variables: vec![join.variable.name.clone()] };
                let args = vec![
                    source_of(&join.variable),
                    self.lambda(None, join.outer_key.clone()),
                    inner.lambda(None, join.inner_key.clone()),
                    self.extend(join.into.as_ref().unwrap_or(&join.variable.name), None),
                ];
                call(source, if join.into.is_some() { "GroupJoin" } else { "Join" }, args)
            }
        }
    }

    /// The lambda that packs one more variable with the others. With no `value`, that is its second parameter.
    fn extend(&mut self, variable: &Ident, value: Option<Expr>) -> Expr {
        let second = value.is_none().then_some(variable);
        let mut members: Vec<_> = self.variables.iter().map(|known| (None, name(known))).collect();
        members.push((Some(variable.clone()), value.unwrap_or_else(|| name(variable))));
        let lambda = self.lambda(second, Expr { kind: ExprKind::NewAnonymous(members), span: variable.span });
        self.variables.push(variable.clone());
        lambda
    }

    fn lambda(&self, second: Option<&Ident>, value: Expr) -> Expr {
        let span = value.span;
        let (first, body) = match &self.variables[..] {
            [only] => (only.clone(), Code::Expr(value)),
            several => {
                let packed = ident("range variables", span);
                let mut statements: Vec<Stmt> =
                    several.iter().map(|variable| unpack(&packed, variable)).collect();
                statements.push(Stmt { kind: StmtKind::Return(Some(value)), span });
                (packed, Code::Block(Block { statements, span }))
            }
        };
        let params = std::iter::once(first).chain(second.cloned()).map(Param::untyped);
        let lambda = Lambda { modifiers: Modifiers::default(), params: Some(params.collect()), body };
        Expr { kind: ExprKind::Lambda(Box::new(lambda)), span }
    }
}

fn ident(text: &str, span: Span) -> Ident {
    Ident { name: text.into(), span }
}

fn segment(ident: Ident) -> Segment {
    Segment { ident, type_args: Vec::new() }
}

fn name(ident: &Ident) -> Expr {
    Expr { kind: ExprKind::Name(segment(ident.clone())), span: ident.span }
}

/// `var variable = packed.variable;`
fn unpack(packed: &Ident, variable: &Ident) -> Stmt {
    let span = variable.span;
    let var = Path { alias: None, segments: vec![segment(ident("var", span))] };
    let value = Expr { kind: ExprKind::Member(Box::new(name(packed)), segment(variable.clone())), span };
    let locals = Locals {
        is_const: false,
        is_using: false,
        ty: Type { kind: TypeKind::Named(var), span },
        variables: vec![(variable.clone(), Some(value))],
    };
    Stmt { kind: StmtKind::Locals(Box::new(locals)), span }
}

fn source_of(variable: &RangeVariable) -> Expr {
    match &variable.ty {
        Some(ty) => call_generic(
            variable.source.clone(),
            Segment { ident: ident("Cast", ty.span), type_args: vec![ty.clone()] },
            Vec::new(),
        ),
        None => variable.source.clone(),
    }
}

fn call(source: Expr, method: &str, args: Vec<Expr>) -> Expr {
    let span = args.first().map_or(source.span, |first| first.span);
    call_generic(source, segment(ident(method, span)), args)
}

fn call_generic(source: Expr, method: Segment, args: Vec<Expr>) -> Expr {
    let span = method.ident.span;
    let target = Expr { kind: ExprKind::Member(Box::new(source), method), span };
    let args = args.into_iter().map(|value| Argument { name: None, passing: Passing::Value, value });
    Expr { kind: ExprKind::Call(Box::new(target), args.collect()), span }
}
