//! Comparisons of references in the user's code, of which the linker must know.

use mvm_vm::{Cmp, Op, Reg};

use super::Lowering;
use crate::csharp::symbols::{LIBRARY, Member, Ty};
use crate::csharp::tree::{Expr, ExprKind};

impl<'a> Lowering<'a, '_> {
    pub(super) fn is_reference_equals(&self, method: Member) -> bool {
        method.owner == Ty::OBJECT && &*self.sym.member(method.id).name == "ReferenceEquals"
    }

    /// A call of `ReferenceEquals`, in line, where the types of its arguments are still known.
    pub(super) fn reference_equals(&mut self, left: &'a Expr, right: &'a Expr) -> Reg {
        self.identity_test(left, right).unwrap_or_else(|| {
            let (a, b) = (self.value(left).reg(), self.value(right).reg());
            self.define(|dst| Op::Compare { cmp: Cmp::Eq, dst, a, b })
        })
    }

    /// Notes a comparison, and gives whether the operands are the same if their words alone cannot tell.
    /// That is so for modeling values, which have no identity but their content.
    pub(super) fn identity_test(&mut self, left: &'a Expr, right: &'a Expr) -> Option<Reg> {
        let (sym, types) = (self.sym, [left, right].map(|operand| self.type_before_casts(operand)));
        let is_seen = self.is_users || self.code.is_some_and(|code| self.is_reference_equals(code.member));
        if !is_seen || types.iter().any(|&ty| ty == Ty::NULL || sym.is_value_type(ty)) {
            return None;
        }
        self.notes.identities.push(types.into());
        let compound = sym.type_named("Microsoft.Modeling.CompoundValue", &[], LIBRARY)?;
        let is_compound = types.iter().any(|&ty| sym.is_subtype(ty, compound));
        if !is_compound && !types.iter().all(|&ty| ty == Ty::OBJECT || sym.is_interface(ty)) {
            return None;
        }
        let (a, b) = (self.value(left).reg(), self.value(right).reg());
        if is_compound {
            return Some(self.define(|dst| Op::ContentEqual { dst, a, b }));
        }
        let (dst, ty) =
            (self.define(|dst| Op::Compare { cmp: Cmp::Eq, dst, a, b }), self.linker.type_id(compound));
        let has_content = self.define(|dst| Op::IsInstance { dst, object: a, ty });
        self.unless_zero(has_content, |this| this.emit(Op::ContentEqual { dst, a, b }));
        Some(dst)
    }

    fn type_before_casts(&self, mut operand: &Expr) -> Ty {
        while let ExprKind::Cast(inner) = &operand.kind
            && (inner.ty == Ty::NULL
                || self.sym.is_subtype(self.concrete(inner.ty), self.concrete(operand.ty)))
        {
            operand = inner;
        }
        match operand.kind {
            ExprKind::Default => Ty::NULL,
            _ if operand.constant().is_some_and(|constant| constant.word() == Some(0)) => Ty::NULL,
            _ => self.concrete(operand.ty),
        }
    }
}
