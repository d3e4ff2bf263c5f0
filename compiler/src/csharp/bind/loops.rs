//! Loops, which become labels and jumps.

use super::Binder;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Implementation, MemberKind, Ty};
use crate::csharp::tree::{Entry, Expr, Stmt};
use crate::syntax::ast::{self, BinaryOp, Code, Designation, ExprKind as Syntax};

/// Binds what is done with one item.
type Visitor<'v, B> = &'v mut dyn FnMut(&mut B, Expr, &mut Vec<Stmt>) -> Res<()>;
/// Binds a part of a round.
type Part<'p, B> = &'p mut dyn FnMut(&mut B, &mut Vec<Stmt>) -> Res<()>;

impl Binder<'_, '_> {
    /// Repeats `round`, then `tail`, which is where `continue` leads. Each round has its own variables.
    fn repeat(&mut self, round: Part<Self>, tail: Part<Self>) -> Stmt {
        let [top, next, end] = [(); 3].map(|()| self.new_label());
        let outer = (self.frame.break_to.replace(end), self.frame.continue_to.replace(next));
        let round = self.block_of(|this, out| {
            round(this, out)?;
            out.push(Stmt::Label(next, Entry::Structured));
            tail(this, out)
        });
        (self.frame.break_to, self.frame.continue_to) = outer;
        let [top_label, end_label] = [top, end].map(|label| Stmt::Label(label, Entry::Structured));
        Stmt::Block(Vec::new(), vec![top_label, round, Stmt::Goto(top), end_label])
    }

    fn leave_unless(&self, condition: Expr, out: &mut Vec<Stmt>) {
        out.extend(self.frame.break_to.map(|end| self.goto_if(self.not(condition), end)));
    }

    pub(super) fn while_loop(
        &mut self,
        condition: Option<&ast::Expr>,
        body: &ast::Stmt,
        steps: &[ast::Expr],
    ) -> Stmt {
        let mut round = |this: &mut Self, out: &mut Vec<Stmt>| {
            if let Some(condition) = condition.map(|condition| this.condition(condition)) {
                this.leave_unless(condition, out);
            }
            out.push(this.embedded(body));
            Ok(())
        };
        self.repeat(&mut round, &mut |this, out| {
            for step in steps {
                out.push(this.expression_statement(step)?);
            }
            Ok(())
        })
    }

    pub(super) fn do_loop(&mut self, body: &ast::Stmt, condition: &ast::Expr) -> Stmt {
        let mut round = |this: &mut Self, out: &mut Vec<Stmt>| {
            out.push(this.embedded(body));
            Ok(())
        };
        self.repeat(&mut round, &mut |this, out| {
            let condition = this.condition(condition);
            this.leave_unless(condition, out);
            Ok(())
        })
    }

    pub(super) fn for_each(
        &mut self,
        variable: &ast::Expr,
        source: &ast::Expr,
        body: &ast::Stmt,
    ) -> Res<Stmt> {
        let source = self.typed_value(source)?;
        Ok(self.iterate(source, |this, item, out| {
            out.push(match &variable.kind {
                Syntax::Declaration(ty, Designation::Name(name)) => {
                    let ty = this.resolve_unless_var(ty)?.unwrap_or(item.ty);
                    let item = this.at(variable.span, |this| this.cast_value(item, ty))?;
                    let local = this.declare(name, ty);
                    this.body.locals[local].is_readonly = true;
                    Stmt::Let(local, item)
                }
                _ => Stmt::Expr(this.deconstruction(variable, Ok(item.into()))?),
            });
            out.push(this.embedded(body));
            Ok(())
        }))
    }

    /// A loop in which `each` binds what is done with an item of `source`.
    pub(super) fn iterate(
        &mut self,
        source: Expr,
        mut each: impl FnMut(&mut Self, Expr, &mut Vec<Stmt>) -> Res<()>,
    ) -> Stmt {
        self.at(source.span, |this| {
            this.block_of(|this, out| {
                let source = match this.sym.array_shape(source.ty) {
                    Some((_, 2..)) => this.rectangular_items(source)?,
                    _ => source,
                };
                match this.element_type(source.ty) {
                    Some(element) => this.iterate_by_index(source, element, &mut each, out),
                    None => this.iterate_by_enumerator(source, &mut each, out),
                }
            })
        })
    }

    /// Keeps a value in a variable that lives as long as the block, also across `yield`.
    pub(super) fn hold(&mut self, value: Expr, out: &mut Vec<Stmt>) -> Expr {
        let local = self.hidden_local(value.ty);
        out.push(Stmt::Let(local, value));
        self.local(local)
    }

    fn iterate_by_index(
        &mut self,
        array: Expr,
        element: Ty,
        each: Visitor<Self>,
        out: &mut Vec<Stmt>,
    ) -> Res<()> {
        let (array, index) = (self.hold(array, out), self.hold(self.int(0), out));
        let mut round = |this: &mut Self, out: &mut Vec<Stmt>| {
            let is_inside =
                this.operate(BinaryOp::Less, index.duplicate(), this.length(array.duplicate()))?;
            this.leave_unless(is_inside, out);
            each(this, this.element(array.duplicate(), index.duplicate(), element), out)
        };
        out.push(self.repeat(&mut round, &mut |this, out| {
            let next = this.arithmetic(BinaryOp::Add, index.duplicate(), this.int(1))?;
            out.push(Stmt::Expr(this.store(index.duplicate(), next)));
            Ok(())
        }));
        Ok(())
    }

    fn iterate_by_enumerator(
        &mut self,
        mut source: Expr,
        each: Visitor<Self>,
        out: &mut Vec<Stmt>,
    ) -> Res<()> {
        let sym = self.sym;
        if self.candidates(source.ty, "GetEnumerator", &[], true).is_empty()
            && sym.extension_methods(self.scope, "GetEnumerator").is_empty()
        {
            let enumerable = match sym.enumerated_type(source.ty) {
                Some(element) => self.library_type("System.Collections.Generic.IEnumerable", &[element])?,
                None => self.library_type("System.Collections.IEnumerable", &[])?,
            };
            if !sym.is_subtype(source.ty, enumerable) {
                let problem = self.error(format!("`{}` cannot be enumerated", self.show(source.ty)));
                return Err(sym.missing_base(source.ty).unwrap_or(problem));
            }
            source = self.reference_cast(source, enumerable);
        }
        let enumerator = self.call_named(source, "GetEnumerator", Vec::new())?;
        let enumerator = self.hold(enumerator, out);
        let mut round = |this: &mut Self, out: &mut Vec<Stmt>| {
            let has_next = this.call_named(enumerator.duplicate(), "MoveNext", Vec::new())?;
            let has_next = this.convert_value(has_next, Ty::BOOL)?;
            this.leave_unless(has_next, out);
            let item = this.read_named(enumerator.duplicate(), "Current")?;
            each(this, item, out)
        };
        let rounds = self.repeat(&mut round, &mut |_, _| Ok(()));
        out.push(match self.needs_disposal(enumerator.ty)? {
            true => Stmt::Finally(vec![rounds], vec![self.disposal(enumerator)?]),
            false => rounds,
        });
        Ok(())
    }

    /// Whether disposing of an enumerator of this type may do anything.
    fn needs_disposal(&self, ty: Ty) -> Res<bool> {
        let (sym, dispose) = (self.sym, self.dispose_method()?);
        if !sym.is_sealed(ty) || !sym.is_subtype(ty, dispose.owner) {
            return Ok(!sym.is_sealed(ty));
        }
        Ok(match sym.member(sym.implementation(ty, dispose).id).kind {
            MemberKind::Method(_, Implementation::Source(body)) => {
                !matches!(self.parsed(body)?, Code::Block(block) if block.statements.is_empty())
            }
            _ => true,
        })
    }
}
