//! The equality and order by content that modeling collections use, in line for each type.

use mvm_vm::{BlockId, Cmp, Op, Reg, Scalar};

use super::Lowering;
use crate::csharp::link::WordKind;
use crate::csharp::problem::with_stack;
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::Comparison;
use crate::syntax::ast::BinaryOp;

/// Some words of a value that are compared as one.
struct Part {
    kinds: Vec<WordKind>,
    /// Its type, if it is a number that can be equal to one with other bits.
    loose: Option<Ty>,
}

impl Lowering<'_, '_> {
    fn parts(&mut self, ty: Ty) -> Vec<Part> {
        let sym = self.sym;
        let is_loose = sym.scalar(ty).is_some_and(Scalar::is_float)
            || ["Decimal", "DateTime"].iter().any(|name| sym.is_library(ty, "System", name));
        if is_loose || sym.scalar(ty).is_some() || !sym.is_value_type(ty) {
            return vec![Part { kinds: self.linker.word_kinds(ty), loose: is_loose.then_some(ty) }];
        }
        self.linker.layout(ty).fields.iter().flat_map(|field| with_stack(|| self.parts(field.ty))).collect()
    }

    /// Each part of two values, with its words in both.
    fn paired<'r>(
        &mut self,
        ty: Ty,
        mut a: &'r [Reg],
        mut b: &'r [Reg],
    ) -> Vec<(Part, &'r [Reg], &'r [Reg])> {
        let pair = |part: Part| {
            let words = ..part.kinds.len();
            Some((part, a.split_off(words)?, b.split_off(words)?))
        };
        self.parts(ty).into_iter().map_while(pair).collect()
    }

    fn ask_library(&mut self, name: &str, ty: Ty, a: &[Reg], b: &[Reg]) -> Reg {
        let method = self.linker.library_method("Mvm.Equality", name).expect("the library has it");
        self.call_directly(Member { args: self.sym.list(&[ty]), ..method }, [a, b].concat()).reg()
    }

    fn equal_words(&mut self, kind: WordKind, a: Reg, b: Reg) -> Reg {
        match kind {
            WordKind::Reference(ty) if self.linker.may_have_content(ty) => {
                self.define(|dst| Op::ContentEqual { dst, a, b })
            }
            _ => self.define(|dst| Op::Compare { cmp: Cmp::Eq, dst, a, b }),
        }
    }

    pub(super) fn content_equal(&mut self, ty: Ty, a: &[Reg], b: &[Reg]) -> Reg {
        let parts = self.paired(ty, a, b);
        if let [(Part { kinds, loose: None }, a, b)] = &parts[..] {
            return self.equal_words(kinds[0], a[0], b[0]);
        }
        self.truth(|this, then, otherwise| {
            for (part, a, b) in parts {
                let differs = if part.loose.is_some() { this.new_block() } else { otherwise };
                for (at, &kind) in part.kinds.iter().enumerate() {
                    let (is_equal, next) = (this.equal_words(kind, a[at], b[at]), this.new_block());
                    this.branch_unless_zero(is_equal, next, differs);
                    this.enter(next);
                }
                if let Some(number) = part.loose {
                    let next = this.new_block();
                    this.jump(next);
                    this.enter(differs);
                    let is_alike = this.ask_library("Alike", number, a, b);
                    this.branch_unless_zero(is_alike, next, otherwise);
                    this.enter(next);
                }
            }
            this.jump(then);
        })
    }

    /// -1, 0 or 1, by the first part that differs.
    pub(super) fn content_order(&mut self, ty: Ty, a: &[Reg], b: &[Reg]) -> Reg {
        let (dst, [less, greater, done]) = (self.number(0), [(); 3].map(|()| self.new_block()));
        for (part, a, b) in self.paired(ty, a, b) {
            match (part.loose, part.kinds[0]) {
                (Some(number), _) => {
                    let (order, zero) = (self.ask_library("OrderByInterface", number, a, b), self.number(0));
                    self.order_numbers(Scalar::I32, order, zero, [less, greater]);
                }
                (None, WordKind::Number(scalar)) => self.order_numbers(scalar, a[0], b[0], [less, greater]),
                (None, WordKind::Reference(_)) => {
                    let next = self.new_block();
                    self.emit(Op::ContentOrder { dst, a: a[0], b: b[0] });
                    self.branch_unless_zero(dst, done, next);
                    self.enter(next);
                }
            }
        }
        for (block, value) in [(less, u64::MAX), (greater, 1)] {
            self.jump(done);
            self.enter(block);
            self.emit(Op::Const { dst, value });
        }
        self.enter(done);
        dst
    }

    fn order_numbers(&mut self, scalar: Scalar, a: Reg, b: Reg, [less, greater]: [BlockId; 2]) {
        let cmp = Comparison::new(BinaryOp::Less, Some(scalar)).cmp;
        for (a, b, then) in [(a, b, less), (b, a, greater)] {
            let otherwise = self.new_block();
            self.emit(Op::Branch { cmp, a, b, then, otherwise });
            self.enter(otherwise);
        }
    }
}
