//! The bodies that the compiler supplies: automatic accessors, and the members of records, structs and
//! anonymous types.

use super::Binder;
use crate::csharp::problem::Res;
use crate::csharp::symbols::{Member, MemberKind, Role, Synthesized, Ty, names};
use crate::csharp::tree::{Expr, ExprKind, LocalId, Stmt};
use crate::syntax::ast::{AccessorKind, BinaryOp, Modifiers, Name};

impl Binder<'_, '_> {
    pub(super) fn synthesized(
        &mut self,
        kind: Synthesized,
        method: Member,
        role: Role,
        params: &[LocalId],
        out: &mut Vec<Stmt>,
    ) -> Res<()> {
        let (ty, mut args) =
            (method.owner, params.iter().map(|&param| self.local(param)).collect::<Vec<Expr>>());
        let result = match kind {
            Synthesized::Empty => return Ok(()),
            Synthesized::Accessor(field) => {
                let field = self.field(self.this.map(|this| self.local(this)), method.sibling(field))?;
                let value = match (role, args.pop()) {
                    (_, None) => {
                        out.push(Stmt::Return(Some(field), self.span));
                        return Ok(());
                    }
                    (Role::Accessor(AccessorKind::Add), Some(handler)) => {
                        self.operate(BinaryOp::Add, field.duplicate(), handler)?
                    }
                    (Role::Accessor(AccessorKind::Remove), Some(handler)) => {
                        self.operate(BinaryOp::Subtract, field.duplicate(), handler)?
                    }
                    (_, Some(value)) => value,
                };
                out.push(Stmt::Expr(self.store(field, value)));
                return Ok(());
            }
            Synthesized::Deconstruct => {
                for (&param, variable) in params.iter().zip(args) {
                    let (this, name) = (self.this_value()?, self.body.locals[param].name.clone());
                    let value = self.read_named(this, &name)?;
                    let value = self.convert_value(value, variable.ty)?;
                    out.push(Stmt::Expr(self.store(variable, value)));
                }
                return Ok(());
            }
            Synthesized::EqualsObject => self.equals_object(ty, args.remove(0))?,
            Synthesized::EqualsSameType => self.record_equals(ty, args.remove(0))?,
            Synthesized::EqualityOperator { negated } => {
                let equal = self.call_library("Mvm.Equality", "Equal", &[ty], args)?;
                if negated { self.not(equal) } else { equal }
            }
            Synthesized::GetHashCode => self.hash_code(ty)?,
            Synthesized::ToString => self.printed(ty)?,
            Synthesized::Clone => self.cloned(ty)?,
        };
        out.push(Stmt::Return(Some(result), self.span));
        Ok(())
    }

    /// What the base record's own `name` gives, if there is a base record.
    fn inherited(&mut self, ty: Ty, name: &str, args: &[&Expr]) -> Res<Option<Expr>> {
        let Some(base) = self.sym.base_class(ty).filter(|&base| self.sym.is_record(base)) else {
            return Ok(None);
        };
        let takes_base = |method: &Member| {
            let signature = self.sym.signature(*method);
            signature.is_ok_and(|signature| {
                signature.params.len() == args.len() && signature.params.iter().all(|param| param.ty == base)
            })
        };
        let method = self.sym.declared_named(base, name).into_iter().find(takes_base);
        let (this, args) = (self.this_value()?, args.iter().map(|arg| arg.duplicate()).collect());
        method.map(|method| self.dispatch(method, Some(this), args, Some(base))).transpose()
    }

    fn equals_object(&mut self, ty: Ty, other: Expr) -> Res<Expr> {
        let (mut tests, mut setup) = (vec![self.is_instance(other.duplicate(), ty)], Vec::new());
        let other = self.spill(self.reference_cast(other, ty), &mut setup);
        tests.push(self.sequence(setup, self.truth(true)));
        if self.sym.is_record(ty) {
            let this = self.this_value()?;
            let equal = self.call_named(this, "Equals", vec![other])?;
            tests.push(self.convert_value(equal, Ty::BOOL)?);
        } else {
            self.compare_fields(ty, &other, &mut tests)?;
        }
        Ok(self.all(tests))
    }

    fn record_equals(&mut self, ty: Ty, other: Expr) -> Res<Expr> {
        let mut tests = vec![self.not_null(other.duplicate())];
        if let Some(inherited) = self.inherited(ty, "Equals", &[&other])? {
            tests.push(inherited);
        } else if !self.sym.is_sealed(ty) {
            let this = self.this_value()?;
            let mine = self.call_library("Mvm.Vm", "TypeIdOf", &[], vec![this])?;
            let theirs = self.call_library("Mvm.Vm", "TypeIdOf", &[], vec![other.duplicate()])?;
            tests.push(self.operate(BinaryOp::Equal, mine, theirs)?);
        }
        self.compare_fields(ty, &other, &mut tests)?;
        Ok(self.all(tests))
    }

    fn own_field(&mut self, field: Member) -> Res<Expr> {
        let this = self.this_value()?;
        self.field(Some(this), field)
    }

    fn compare_fields(&mut self, ty: Ty, other: &Expr, tests: &mut Vec<Expr>) -> Res<()> {
        for (field, field_type) in self.sym.instance_fields(ty) {
            let pair = vec![self.own_field(field)?, self.field(Some(other.duplicate()), field)?];
            tests.push(self.call_library("Mvm.Equality", "Equal", &[field_type], pair)?);
        }
        Ok(())
    }

    fn hash_code(&mut self, ty: Ty) -> Res<Expr> {
        let mut hash = self.inherited(ty, "GetHashCode", &[])?.unwrap_or_else(|| self.int(0));
        for (field, field_type) in self.sym.instance_fields(ty) {
            let value = self.own_field(field)?;
            let part = self.call_library("Mvm.Equality", "Hash", &[field_type], vec![value])?;
            hash = self.call_library("Mvm.Equality", "Mix", &[], vec![hash, part])?;
        }
        Ok(hash)
    }

    /// `Name { A = 1, B = 2 }`.
    fn printed(&mut self, ty: Ty) -> Res<Expr> {
        let sym = self.sym;
        let mut shown: Vec<Name> = Vec::new();
        for member in sym
            .base_chain(ty)
            .collect::<Vec<Ty>>()
            .into_iter()
            .rev()
            .flat_map(|owner| sym.declared_members(owner))
        {
            let def = sym.member(member.id);
            let is_readable =
                def.is_field() || matches!(def.kind, MemberKind::Property { getter: Some(_), .. });
            let is_excluded = def.modifiers.has(Modifiers::STATIC | Modifiers::OVERRIDE | Modifiers::EVENT)
                || *def.name == *names::INDEXER;
            if is_readable && def.modifiers.has(Modifiers::PUBLIC) && !is_excluded {
                shown.push(def.name.clone());
            }
        }
        let opening = if sym.is_anonymous(ty) { "{".to_owned() } else { sym.simple_name(ty) + " {" };
        let mut parts = vec![self.string(&opening)];
        for (at, name) in shown.iter().enumerate() {
            parts.push(self.string(&format!("{} {name} = ", if at == 0 { "" } else { "," })));
            let this = self.this_value()?;
            let value = self.read_named(this, name)?;
            parts.push(self.text_of(value)?);
        }
        parts.push(self.string(" }"));
        self.join(parts)
    }

    /// A copy made by the record's copy constructor, or else field by field.
    fn cloned(&mut self, ty: Ty) -> Res<Expr> {
        let this = self.this_value()?;
        let copies = |constructor: &Member| {
            self.sym
                .signature(*constructor)
                .is_ok_and(|signature| matches!(&signature.params[..], [only] if only.ty == ty))
        };
        let copy = match self.sym.declared_named(ty, names::CONSTRUCTOR).into_iter().find(copies) {
            Some(constructor) => self.node(ExprKind::New(constructor, vec![this]), ty),
            None => self.node(ExprKind::Copy(Box::new(this)), ty),
        };
        Ok(self.reference_cast(copy, Ty::OBJECT))
    }
}
