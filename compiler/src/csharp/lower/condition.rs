//! Conditions, which become branches. Each `&&` and `||` is one, as the paths of a rule depend on that.

use mvm_vm::{BlockId, Cmp, Op, Reg};

use super::Lowering;
use crate::csharp::Constant;
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Comparison, Expr, ExprKind};
use crate::syntax::ast::BinaryOp;

impl<'a> Lowering<'a, '_> {
    pub(super) fn branch(&mut self, condition: &'a Expr, then: BlockId, otherwise: BlockId) {
        if self.current.is_none() {
            return;
        }
        self.at(condition, |this| match &condition.kind {
            ExprKind::Const(Constant::Bool(holds)) => this.jump(if *holds { then } else { otherwise }),
            ExprKind::Call(call)
                if let Some(holds) = this.type_predicate(this.concrete_member(call.method)) =>
            {
                this.jump(if holds { then } else { otherwise });
            }
            ExprKind::Not(operand) => this.branch(operand, otherwise, then),
            ExprKind::Logical(is_and, operands) => {
                let (last, others) = operands.split_last().expect("an operator has operands");
                for operand in others {
                    let next = this.new_block();
                    let (if_true, if_false) = if *is_and { (next, otherwise) } else { (then, next) };
                    this.branch(operand, if_true, if_false);
                    this.enter(next);
                }
                this.branch(last, then, otherwise);
            }
            ExprKind::Sequence(setup, last) => {
                this.statements(setup);
                this.branch(last, then, otherwise);
            }
            ExprKind::Compare(op, left, right) if let Some(same) = this.identity_test(left, right) => {
                let (then, otherwise) =
                    if *op == BinaryOp::Equal { (then, otherwise) } else { (otherwise, then) };
                this.branch_unless_zero(same, then, otherwise);
            }
            ExprKind::Compare(op, left, right) => {
                let comparison = Comparison::new(*op, left.ty.primitive());
                let (a, b) = comparison.order(this.value(left).reg(), this.value(right).reg());
                let (then, otherwise) =
                    if comparison.is_negated { (otherwise, then) } else { (then, otherwise) };
                this.emit(Op::Branch { cmp: comparison.cmp, a, b, then, otherwise });
            }
            ExprKind::IsNull(operand) => this.branch_on_presence(operand, otherwise, then),
            ExprKind::IsInstance(operand, ty) => {
                this.branch_on_type(operand, this.concrete(*ty), then, otherwise)
            }
            _ => {
                let holds = this.value(condition).reg();
                this.branch_unless_zero(holds, then, otherwise);
            }
        });
    }

    /// A word that is zero if the value is null; none if it cannot be.
    pub(super) fn presence(&mut self, operand: &'a Expr) -> Option<Reg> {
        let value = self.value(operand);
        self.sym.can_be_null(self.concrete(operand.ty)).then(|| value.reg())
    }

    fn branch_on_presence(&mut self, operand: &'a Expr, present: BlockId, null: BlockId) {
        match self.presence(operand) {
            Some(presence) => self.branch_unless_zero(presence, present, null),
            None => self.jump(present),
        }
    }

    fn branch_on_type(&mut self, operand: &'a Expr, ty: Ty, then: BlockId, otherwise: BlockId) {
        let (own, ty) = (self.sym.without_nullable(self.concrete(operand.ty)), self.sym.without_nullable(ty));
        if self.sym.is_subtype(own, ty) {
            return self.branch_on_presence(operand, then, otherwise);
        }
        let object = self.value(operand).reg();
        if self.sym.is_value_type(own) || own == Ty::STRING {
            return self.jump(otherwise);
        }
        let ty = self.linker.type_id(ty);
        let holds = self.define(|dst| Op::IsInstance { dst, object, ty });
        self.branch_unless_zero(holds, then, otherwise);
    }

    pub(super) fn is_zero(&mut self, a: Reg) -> Reg {
        let b = self.number(0);
        self.define(|dst| Op::Compare { cmp: Cmp::Eq, dst, a, b })
    }

    /// 1 or 0, as `branch` goes to its first or its second block.
    pub(super) fn truth(&mut self, branch: impl FnOnce(&mut Self, BlockId, BlockId)) -> Reg {
        let (dst, [then, otherwise, done]) = (self.registers(1).reg(), [(); 3].map(|()| self.new_block()));
        branch(self, then, otherwise);
        for (block, value) in [(then, 1), (otherwise, 0)] {
            self.enter(block);
            self.emit(Op::Const { dst, value });
            self.jump(done);
        }
        self.enter(done);
        dst
    }

    /// Lowers each arm under its condition, and `otherwise` under none.
    pub(super) fn alternatives<T>(
        &mut self,
        arms: &'a [(Expr, T)],
        otherwise: &'a T,
        mut lower: impl FnMut(&mut Self, &'a T),
    ) {
        let done = self.new_block();
        for (condition, arm) in arms {
            let (then, next) = (self.new_block(), self.new_block());
            self.branch(condition, then, next);
            self.enter(then);
            lower(self, arm);
            self.jump(done);
            self.enter(next);
        }
        lower(self, otherwise);
        self.enter(done);
    }
}
