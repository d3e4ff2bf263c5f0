//! Resolves values, patterns and domains for the type of the place where they stand.

use super::code::dotted;
use super::linker::{Frame, Linker, distinct};
use super::{Result, ends_with_name};
use crate::csharp::{Constant, MemberClass, Ty, TypeClass};
use crate::diagnostic::Diagnostic;
use crate::machine::Pattern;
use crate::syntax::ast::{Code, CollectionElement, Expr, ExprKind, Ident, Literal, Name, Type};
use crate::syntax::cord::{Value, ValueKind, joined};
use crate::syntax::with_stack;

impl<'w> Linker<'w> {
    pub(super) fn pattern(&mut self, frame: &Frame<'w>, value: &Value, ty: Ty) -> Result<Pattern> {
        with_stack(|| match &value.kind {
            ValueKind::Any => Ok(Pattern::Any),
            ValueKind::Name(path) => self.named(frame, value, path, ty),
            ValueKind::Constant(_) => self.single(frame, value, ty),
            ValueKind::Cast(_, inner)
                if as_expression(inner, &mut Vec::new()).is_some() && !is_null(inner) =>
            {
                self.single(frame, value, ty)
            }
            ValueKind::Cast(cast, inner) => {
                self.written_type(frame, cast, ty)?;
                self.pattern(frame, inner, ty)
            }
            ValueKind::Record(record, fields) => self.record(frame, record, fields, ty),
            ValueKind::Collection(collection, items) => self.collection(frame, value, collection, items, ty),
            ValueKind::Maplet(_) => Err(Diagnostic::error(value.span, "only a `Map` holds `key -> value`")),
            ValueKind::OneOf(choices) => {
                let choices = choices.iter().map(|choice| self.pattern(frame, choice, ty));
                choices.collect::<Result<_>>().map(Pattern::OneOf)
            }
            ValueKind::Range(ends) => self.range(frame, ends, ty),
            ValueKind::Code(embedded) => {
                let captures = self.captures(frame, &embedded.names, embedded.span);
                let Code::Expr(values) = &embedded.code else {
                    return Err(Diagnostic::error(
                        value.span,
                        "a domain is an expression, between `(.` and `.)`",
                    ));
                };
                self.values_of(
                    self.scope_for_value(frame, &captures.parameters, values),
                    values,
                    &captures,
                    ty,
                )
            }
            ValueKind::Instances(class) => {
                let found = self.written_type(frame, class, ty)?;
                if !self.is_reference(found) {
                    return Err(Diagnostic::error(class.span, "only a class has instances"));
                }
                Ok(Pattern::OneOf(vec![Pattern::Null, Pattern::Instances(self.compiler.type_id(found))]))
            }
            ValueKind::Sized(collection, least, most) => {
                let found = self.written_type(frame, collection, ty)?;
                if found != ty || self.immutable_elements(ty).is_none() {
                    return Err(Diagnostic::error(
                        collection.span,
                        "only a `Sequence`, a `Set` or a `Map` takes sizes",
                    ));
                }
                Ok(Pattern::Sized(*least as usize, *most as usize))
            }
        })
    }

    /// The type that a value has by itself, if any. It decides between overloads.
    pub(super) fn natural_type(&self, frame: &Frame<'w>, value: &Value) -> Option<Ty> {
        match &value.kind {
            ValueKind::OneOf(choices) => self.natural_type(frame, choices.first()?),
            ValueKind::Range(ends) => self.natural_type(frame, &ends[0]),
            ValueKind::Cast(ty, _) | ValueKind::Record(ty, _) | ValueKind::Collection(ty, _) => {
                self.model_type(frame, ty).ok()
            }
            _ => {
                let mut names = Vec::new();
                let expression = as_expression(value, &mut names)?;
                let parameters = self.captures(frame, &names, value.span).parameters;
                let scope = self.scope_for_value(frame, &parameters, &expression);
                self.compiler.type_of(scope, &parameters, &expression).ok()
            }
        }
    }

    /// A type that a pattern spells out, which must fit its place.
    fn written_type(&self, frame: &Frame<'w>, written: &Type, ty: Ty) -> Result<Ty> {
        let found = self.model_type(frame, written)?;
        match self.compiler.converts(found, ty) {
            true => Ok(found),
            false => Err(self.mismatch(written.span, ty, found)),
        }
    }

    fn named(&mut self, frame: &Frame<'w>, value: &Value, path: &[Ident], ty: Ty) -> Result<Pattern> {
        let Some((variable, mut found)) = self.variable(frame, &path[0].name) else {
            if let Some(member) = self.enum_member(path, ty) {
                return Ok(member);
            }
            return self.single(frame, value, ty).map_err(|error| {
                let names = frame.variables.iter().map(|&id| &self.explored.variables[id].0);
                error.suggesting(&path[0].name, names)
            });
        };
        // What takes code or an object to read is no part of the variable's value.
        let mut is_part = true;
        for field in &path[1..] {
            let (member, next) = self.data_member(found, field)?;
            is_part &= self.is_record(found) && self.compiler.is_stored(member);
            found = next;
        }
        if is_part && self.are_interchangeable(found, ty) {
            return Ok(Pattern::Variable(variable, path[1..].iter().map(|it| it.name.to_string()).collect()));
        }
        if (frame.rule_scope.is_none() || !is_part) && self.compiler.converts(found, ty) {
            return self.single(frame, value, ty);
        }
        Err(self.mismatch(value.span, ty, found))
    }

    /// A member of the enum `ty`, named alone or through that enum or the one that it is bound to.
    fn enum_member(&self, path: &[Ident], ty: Ty) -> Option<Pattern> {
        let (name, qualifier) = path.split_last()?;
        let (info, qualifier) = (self.compiler.type_info(ty), joined(qualifier));
        let is_own = qualifier.is_empty()
            || ends_with_name(&info.full_name, &qualifier)
            || ends_with_name(&self.bind(ty).implementation, &qualifier);
        if info.class != TypeClass::Enum || !is_own {
            return None;
        }
        let member = self.compiler.members(ty).into_iter().find(|&member| {
            let info = self.compiler.member_info(member);
            matches!(info.class, MemberClass::Constant) && info.name == name.name
        })?;
        let constant = self.compiler.member_constant(member).ok()?;
        self.literal(constant, ty)
    }

    /// One value, written as C# writes it.
    fn single(&mut self, frame: &Frame<'w>, value: &Value, ty: Ty) -> Result<Pattern> {
        let mut names = Vec::new();
        let Some(mut expression) = as_expression(value, &mut names) else {
            return Err(Diagnostic::error(
                value.span,
                "only single values can stand in a collection of this type",
            ));
        };
        if ty == Ty::FLOAT {
            narrow_to_float(&mut expression);
        }
        let captures = self.captures(frame, &names, value.span);
        let scope = self.scope_for_value(frame, &captures.parameters, &expression);
        if captures.arguments.is_empty()
            && let Ok((constant, _)) = self.compiler.constant(scope, &expression, Some(ty))
            && let Some(pattern) = self.literal(constant, ty)
        {
            return Ok(pattern);
        }
        self.computation(scope, &Code::Expr(expression), value.span, &captures, ty).map(Pattern::Computed)
    }

    /// The pattern for a constant of `ty`, if it is one that needs no code.
    fn literal(&self, constant: Constant, ty: Ty) -> Option<Pattern> {
        let is_scalar = self.is_scalar(ty);
        match constant {
            Constant::Null if self.is_reference(ty) => Some(Pattern::Null),
            Constant::String(units) if ty == Ty::STRING => {
                String::from_utf16(&units).ok().map(Pattern::String)
            }
            Constant::Bool(value) if is_scalar => Some(Pattern::Scalar(value.into())),
            Constant::Integer(value) if is_scalar => Some(Pattern::Scalar(value as u64)),
            Constant::Real(value) if is_scalar => Some(Pattern::Scalar(value.to_bits())),
            _ => None,
        }
    }

    fn range(&mut self, frame: &Frame<'w>, [low, high]: &[Value; 2], mut ty: Ty) -> Result<Pattern> {
        if let TypeClass::Nullable(inner) = self.compiler.type_info(ty).class {
            ty = inner;
        }
        let is_whole = self.is_scalar(ty) && ![Ty::BOOL, Ty::FLOAT, Ty::DOUBLE].contains(&ty);
        let mut end = |end: &Value| match self.pattern(frame, end, ty)? {
            single @ (Pattern::Scalar(_) | Pattern::Variable(..) | Pattern::Computed(_)) if is_whole => {
                Ok(single)
            }
            _ => Err(Diagnostic::error(
                end.span,
                "the ends of a range are whole numbers, characters or enum members",
            )),
        };
        Ok(Pattern::Range(Box::new([end(low)?, end(high)?])))
    }

    fn record(
        &mut self,
        frame: &Frame<'w>,
        written: &Type,
        fields: &[(Ident, Value)],
        ty: Ty,
    ) -> Result<Pattern> {
        let record = self.written_type(frame, written, ty)?;
        distinct(fields.iter().map(|(name, _)| name))?;
        let mut patterns = Vec::new();
        for (name, value) in fields {
            let field = self.field_type(record, name)?;
            patterns.push((name.name.to_string(), self.pattern(frame, value, field)?));
        }
        Ok(Pattern::Record(self.compiler.type_id(record), patterns))
    }

    /// The type arguments of a `Sequence`, a `Set` or a `Map`.
    fn immutable_elements(&self, ty: Ty) -> Option<Vec<Ty>> {
        let info = self.compiler.type_info(ty);
        let name = info.full_name.strip_prefix("Microsoft.Modeling.")?;
        matches!(name, "Sequence" | "Set" | "Map").then_some(info.args)
    }

    fn collection(
        &mut self,
        frame: &Frame<'w>,
        whole: &Value,
        written: &Type,
        items: &[Value],
        ty: Ty,
    ) -> Result<Pattern> {
        let found = self.written_type(frame, written, ty)?;
        let Some(elements) = self.immutable_elements(ty).filter(|_| found == ty) else {
            return self.single(frame, whole, ty);
        };
        let mut patterns = Vec::new();
        for item in items {
            let parts = match &item.kind {
                ValueKind::Maplet(pair) if elements.len() == 2 => &pair[..],
                _ if elements.len() == 2 => {
                    return Err(Diagnostic::error(item.span, "expected `key -> value`"));
                }
                _ => std::slice::from_ref(item),
            };
            for (part, &ty) in parts.iter().zip(&elements) {
                patterns.push(self.pattern(frame, part, ty)?);
            }
        }
        Ok(Pattern::Collection(patterns))
    }
}

fn is_null(value: &Value) -> bool {
    matches!(value.kind, ValueKind::Constant(Expr { kind: ExprKind::Literal(Literal::Null), .. }))
}

/// Lets a script write `1.5` for a `float`.
fn narrow_to_float(expression: &mut Expr) {
    match &mut expression.kind {
        ExprKind::Unary(_, operand) => narrow_to_float(operand),
        ExprKind::Literal(literal) if let Literal::Double(value) = *literal => {
            *literal = Literal::Float(value as f32)
        }
        _ => {}
    }
}

/// The C# for a single value. Adds to `names` those that may be variables.
fn as_expression(value: &Value, names: &mut Vec<Name>) -> Option<Expr> {
    let expression = |kind| Expr { kind, span: value.span };
    let (ty, operand) = match &value.kind {
        ValueKind::Constant(constant) => return Some(constant.clone()),
        ValueKind::Name(path) => {
            names.push(path[0].name.clone());
            return Some(dotted(path));
        }
        ValueKind::Cast(ty, inner) => (ty, as_expression(inner, names)?),
        ValueKind::Collection(ty, items) => {
            let items = items
                .iter()
                .map(|item| Some(CollectionElement { is_spread: false, value: as_expression(item, names)? }));
            (ty, expression(ExprKind::Collection(items.collect::<Option<_>>()?)))
        }
        _ => return None,
    };
    Some(expression(ExprKind::Cast(Box::new(ty.clone()), Box::new(operand))))
}
