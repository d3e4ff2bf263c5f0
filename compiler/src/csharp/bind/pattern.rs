//! Patterns, each of which becomes a condition on its input.

use super::Binder;
use super::call::Receiver;
use super::names::Meaning;
use super::variables::Binding;
use crate::csharp::Constant;
use crate::csharp::problem::{Problem, Res};
use crate::csharp::symbols::{Entity, Ty};
use crate::csharp::tree::{Expr, Stmt};
use crate::syntax::ast::{self, BinaryOp, Designation, Ident, Pattern, PatternKind, Segment, TypeKind};

/// What a bare name in a pattern turns out to be.
pub(super) enum Test {
    Type(Ty),
    Constant(Expr),
}

impl Binder<'_, '_> {
    pub(super) fn is_expression(&mut self, input: &ast::Expr, pattern: &Pattern) -> Res<Expr> {
        let (input, mut setup) = (self.value(input), Vec::new());
        let input = input.inspect_err(|problem| self.declare_rest(pattern, problem))?;
        let input = self.spill(input, &mut setup);
        let test = self.matches(&input, pattern)?;
        Ok(self.sequence(setup, test))
    }

    /// `input` must be one that can be duplicated.
    pub(super) fn matches(&mut self, input: &Expr, pattern: &Pattern) -> Res<Expr> {
        let matched = self.pattern(input, pattern);
        Ok(matched.inspect_err(|problem| self.declare_rest(pattern, problem))?.0)
    }

    /// Declares the variables that a problem kept a pattern from declaring.
    pub(super) fn declare_rest(&mut self, pattern: &Pattern, problem: &Problem) {
        let mut patterns = vec![pattern];
        while let Some(pattern) = patterns.pop() {
            let name = match &pattern.kind {
                PatternKind::Var(Designation::Name(name)) => Some(name),
                PatternKind::Type { positional, properties, name, .. } => {
                    patterns.extend(
                        positional
                            .iter()
                            .flatten()
                            .chain(properties.iter().flatten().map(|(_, inner)| inner)),
                    );
                    name.as_ref()
                }
                PatternKind::List(items, name) => {
                    patterns.extend(items);
                    name.as_ref()
                }
                PatternKind::Not(inner) | PatternKind::Slice(Some(inner)) => {
                    patterns.push(inner);
                    None
                }
                PatternKind::And(left, right) => {
                    patterns.extend([&**left, right]);
                    None
                }
                _ => None,
            };
            if let Some(name) = name {
                self.variables.bind(name.name.clone(), Binding::Failed(problem.clone()));
            }
        }
    }

    /// The condition, and the input under the type that it has once that holds.
    fn pattern(&mut self, input: &Expr, pattern: &Pattern) -> Res<(Expr, Expr)> {
        self.at(pattern.span, |this| {
            let condition = match (this.bare_test(pattern)?, &pattern.kind) {
                (Some(Test::Type(ty)), _) => return this.type_test(input, Some(ty)),
                (Some(Test::Constant(constant)), _) => this.compare_with(input, BinaryOp::Equal, constant)?,
                (_, PatternKind::Relational(op, bound)) => {
                    let bound = this.value(bound)?;
                    this.compare_with(input, *op, bound)?
                }
                (_, PatternKind::Var(designation)) => {
                    let declared = this.designate(designation, input.duplicate())?;
                    this.sequence(vec![Stmt::Expr(declared)], this.truth(true))
                }
                (_, PatternKind::Not(inner)) => {
                    let (inner, _) = this.pattern(input, inner)?;
                    this.not(inner)
                }
                (_, PatternKind::And(left, right)) => {
                    let (left, narrowed) = this.pattern(input, left)?;
                    let (right, narrowed) = this.pattern(&narrowed, right)?;
                    return Ok((this.logical(true, left, right), narrowed));
                }
                (_, PatternKind::Or(left, right)) => {
                    let ((left, _), (right, _)) = (this.pattern(input, left)?, this.pattern(input, right)?);
                    this.logical(false, left, right)
                }
                (_, PatternKind::Type { ty, positional, properties, name }) => {
                    let ty = ty.as_ref().map(|ty| this.resolve(ty)).transpose()?;
                    let (is_instance, narrowed) = this.type_test(input, ty)?;
                    let mut tests = vec![is_instance];
                    tests.extend(
                        positional.as_ref().map(|parts| this.positional(&narrowed, parts)).transpose()?,
                    );
                    for (path, inner) in properties.iter().flatten() {
                        tests.push(this.property(&narrowed, path, inner)?);
                    }
                    tests.extend(this.named(name.as_ref(), &narrowed));
                    return Ok((this.all(tests), narrowed));
                }
                (_, PatternKind::List(items, name)) => {
                    let mut tests = this.list(input, items)?;
                    tests.extend(this.named(name.as_ref(), input));
                    this.all(tests)
                }
                (_, PatternKind::Slice(_)) => {
                    return this.fail("`..` may stand only once, in a list pattern");
                }
                _ => this.truth(true),
            };
            Ok((condition, input.duplicate()))
        })
    }

    /// A pattern that is only a type or only a constant.
    pub(super) fn bare_test(&mut self, pattern: &Pattern) -> Res<Option<Test>> {
        let as_expression;
        let syntax = match &pattern.kind {
            PatternKind::Constant(syntax) => syntax,
            PatternKind::Type { ty: Some(ty), positional: None, properties: None, name: None } => {
                match (self.resolve(ty), &ty.kind) {
                    (Err(_), TypeKind::Named(path)) if path.alias.is_none() => {
                        as_expression = path_expression(&path.segments);
                        &as_expression
                    }
                    (ty, _) => return Ok(Some(Test::Type(ty?))),
                }
            }
            _ => return Ok(None),
        };
        let value = match self.meaning(syntax, false)? {
            Meaning::Entity(Entity::Type(ty)) => return Ok(Some(Test::Type(ty))),
            other => self.value_of(other)?,
        };
        match (value.constant(), &syntax.kind) {
            (Some(_), _) => {}
            _ if value.ty == Ty::DECIMAL => {}
            // A variable does not hide a type of the same name here.
            (None, ast::ExprKind::Name(name))
                if let Ok(Some(Entity::Type(ty))) = self.sym.find(self.scope, &name.ident, &[]) =>
            {
                return Ok(Some(Test::Type(ty)));
            }
            (None, _) => drop(self.expect_constant(&value)?),
        }
        Ok(Some(Test::Constant(value)))
    }

    /// With no type, the test is that the input is not null.
    fn type_test(&mut self, input: &Expr, ty: Option<Ty>) -> Res<(Expr, Expr)> {
        let present = self.unwrap_nullable(input.duplicate());
        let Some(ty) =
            ty.map(|ty| self.sym.without_nullable(ty)).filter(|&ty| !self.sym.same(ty, present.ty))
        else {
            return Ok((self.not_null(input.duplicate()), present));
        };
        let mut setup = Vec::new();
        let narrowed = self.spill(self.reference_cast(input.duplicate(), ty), &mut setup);
        let test = self.is_instance(input.duplicate(), ty);
        Ok((self.logical(true, test, self.sequence(setup, self.truth(true))), narrowed))
    }

    fn named(&mut self, name: Option<&Ident>, value: &Expr) -> Option<Expr> {
        let local = self.declare(name.filter(|name| &*name.name != "_")?, value.ty);
        Some(self.sequence(vec![Stmt::Let(local, value.duplicate())], self.truth(true)))
    }

    fn compare_with(&mut self, input: &Expr, op: BinaryOp, constant: Expr) -> Res<Expr> {
        if constant.constant() == Some(&Constant::Null) {
            return Ok(self.is_null(input.duplicate()));
        }
        let own = self.sym.without_nullable(input.ty);
        let is_comparable = own == Ty::STRING || (self.sym.is_value_type(own) && !self.sym.is_param(own));
        let (is_instance, value) = self.type_test(input, (!is_comparable).then_some(constant.ty))?;
        let constant = self.convert_value(constant, value.ty)?;
        let holds = match constant.constant() {
            Some(Constant::Real(number)) if number.is_nan() => {
                self.operate(BinaryOp::NotEqual, value.duplicate(), value)?
            }
            _ => self.operate(op, value, constant)?,
        };
        Ok(self.logical(true, is_instance, holds))
    }

    /// Matches a value that is computed once.
    fn part_matches(&mut self, part: Expr, pattern: &Pattern) -> Res<Expr> {
        let mut setup = Vec::new();
        let part = self.spill(part, &mut setup);
        let (test, _) = self.pattern(&part, pattern)?;
        Ok(self.after(setup, test))
    }

    fn positional(&mut self, input: &Expr, patterns: &[Pattern]) -> Res<Expr> {
        let mut setup = Vec::new();
        let parts = self.parts_of(input.duplicate(), patterns.len(), &mut setup)?;
        let tests = parts
            .iter()
            .zip(patterns)
            .map(|(part, pattern)| Ok(self.pattern(part, pattern)?.0))
            .collect::<Res<_>>()?;
        Ok(self.after(setup, self.all(tests)))
    }

    fn property(&mut self, input: &Expr, path: &[Ident], pattern: &Pattern) -> Res<Expr> {
        let (member, mut setup) = (self.read_member(input.duplicate(), &path[0])?, Vec::new());
        if path.len() == 1 {
            return self.part_matches(member, pattern);
        }
        let member = self.spill(member, &mut setup);
        let (is_present, member) = self.type_test(&member, None)?;
        let rest = self.property(&member, &path[1..], pattern)?;
        Ok(self.after(setup, self.logical(true, is_present, rest)))
    }

    fn list(&mut self, input: &Expr, patterns: &[Pattern]) -> Res<Vec<Expr>> {
        let slice = patterns.iter().position(|pattern| matches!(pattern.kind, PatternKind::Slice(_)));
        let count = self.count_of(input.duplicate())?;
        let long_enough = match slice {
            Some(_) => self.operate(BinaryOp::GreaterOrEqual, count, self.int(patterns.len() as i128 - 1))?,
            None => self.operate(BinaryOp::Equal, count, self.int(patterns.len() as i128))?,
        };
        let mut tests = vec![self.not_null(input.duplicate()), long_enough];
        let index = self.library_type("System.Index", &[])?;
        let position = |this: &mut Self, at: usize| {
            let from_end = slice.is_some_and(|slice| at > slice);
            let offset = if from_end { patterns.len() - at } else { at };
            this.construct_from(index, vec![this.int(offset as i128), this.truth(from_end)])
        };
        for (at, pattern) in patterns.iter().enumerate() {
            let (selector, pattern) = match &pattern.kind {
                PatternKind::Slice(None) if Some(at) == slice => continue,
                PatternKind::Slice(Some(inner)) if Some(at) == slice => {
                    let bounds = vec![position(self, at)?, position(self, at + 1)?];
                    (self.construct_from(self.library_type("System.Range", &[])?, bounds)?, &**inner)
                }
                _ => (position(self, at)?, pattern),
            };
            let item = self.index_with(Receiver::Value(input.duplicate()), vec![selector.into()])?;
            let item = self.value_of(item)?;
            tests.push(self.part_matches(item, pattern)?);
        }
        Ok(tests)
    }
}

/// The expression that is spelt like a dotted name.
fn path_expression(segments: &[Segment]) -> ast::Expr {
    let first = ast::Expr { kind: ast::ExprKind::Name(segments[0].clone()), span: segments[0].ident.span };
    segments[1..].iter().fold(first, |target, segment| ast::Expr {
        span: target.span.to(segment.ident.span),
        kind: ast::ExprKind::Member(Box::new(target), segment.clone()),
    })
}
