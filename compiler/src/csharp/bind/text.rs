//! Concatenation and interpolation of strings.

use super::Binder;
use crate::csharp::Constant;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::{Expr, ExprKind};
use crate::syntax::ast::Interpolation;

/// `string.Concat` has an overload for each number of strings up to this one.
const MOST_OPERANDS: usize = 4;
/// Constants that are made of each other can double in length with each line.
const LONGEST_CONSTANT: usize = 10_000_000;

impl Binder<'_, '_> {
    /// A value as a string, where null is empty.
    pub(super) fn text_of(&mut self, value: Expr) -> Res<Expr> {
        match value.ty {
            Ty::STRING => Ok(value),
            Ty::NULL => Ok(self.string("")),
            ty => self.call_library("Mvm.Text", "Of", &[ty], vec![value]),
        }
    }

    pub(super) fn concatenate(&mut self, left: Expr, right: Expr) -> Res<Expr> {
        let mut text = |value: Expr| match self.value_converts(&value, Ty::STRING) {
            true => self.convert_value(value, Ty::STRING),
            false => self.text_of(value),
        };
        let (mut left, right) = (text(left)?, text(right)?);
        let mut parts = match (&mut left.kind, right.constant()) {
            (ExprKind::Const(Constant::String(a)), Some(Constant::String(b))) => {
                return self.folded(&[a, b]);
            }
            (ExprKind::Call(call), _)
                if self.concat_method(call.args.len()) == Some(call.method)
                    && call.args.len() < MOST_OPERANDS =>
            {
                std::mem::take(&mut call.args)
            }
            _ => vec![left],
        };
        parts.push(right);
        self.join(parts)
    }

    fn folded(&self, literals: &[&[u16]]) -> Res<Expr> {
        if literals.iter().map(|literal| literal.len()).sum::<usize>() > LONGEST_CONSTANT {
            return self.fail(format!("this constant has more than {LONGEST_CONSTANT} characters"));
        }
        Ok(self.constant(Constant::String(literals.concat().into()), Ty::STRING))
    }

    fn concat_method(&self, count: usize) -> Option<Member> {
        self.sym.declared_named(Ty::STRING, "Concat").into_iter().find(|&method| {
            self.sym.signature(method).is_ok_and(|signature| {
                signature.params.len() == count && signature.params.iter().all(|param| param.ty == Ty::STRING)
            })
        })
    }

    pub(super) fn join(&mut self, mut parts: Vec<Expr>) -> Res<Expr> {
        let literals: Option<Vec<&[u16]>> = parts
            .iter()
            .map(|part| match part.constant() {
                Some(Constant::String(text)) => Some(&**text),
                _ => None,
            })
            .collect();
        if let Some(literals) = literals {
            return self.folded(&literals);
        }
        if parts.len() == 1 {
            parts.push(self.string(""));
        }
        match self.concat_method(parts.len()) {
            Some(method) => self.call(method, None, parts),
            None => self.call_library("System.String", "Concat", &[], parts),
        }
    }

    pub(super) fn interpolation(&mut self, parts: &[Interpolation]) -> Res<Expr> {
        let literal = |this: &Self, text: &[u16]| this.constant(Constant::String(text.into()), Ty::STRING);
        let mut texts = Vec::new();
        for part in parts {
            texts.push(match part {
                Interpolation::Text(text) => literal(self, text),
                Interpolation::Hole { value, alignment: None, format: None } => match self.value(value)? {
                    text if matches!(text.ty, Ty::STRING | Ty::NULL) => self.text_of(text)?,
                    value => self.call_library("Mvm.Text", "Hole", &[value.ty], vec![value])?,
                },
                Interpolation::Hole { value, alignment, format } => {
                    let value = self.typed_value(value)?;
                    let alignment =
                        alignment.as_ref().map_or(Ok(self.int(0)), |width| self.value_as(width, Ty::INT))?;
                    let format =
                        format.as_ref().map_or(self.default_of(Ty::STRING), |format| literal(self, format));
                    self.call_library("Mvm.Text", "Format", &[value.ty], vec![value, alignment, format])?
                }
            });
        }
        self.join(texts)
    }
}
