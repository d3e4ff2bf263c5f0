//! Mistakes in a type's declaration that no use of it would show, and that would change its meaning.

use super::{DefId, Member, MemberId, MemberKind, Role, Symbols, Ty, TyKind};
use crate::csharp::problem::Problem;
use crate::syntax::ast::{Modifiers, Variance};

impl Symbols<'_> {
    pub fn declaration_problems(&self, id: DefId) -> Vec<Problem> {
        let header = self.header(id);
        let twice = |name: &str, first, second| {
            let problem = Problem::error(second, format!("`{name}` is declared twice"));
            Problem(problem.0.with_related(first, "first here"))
        };
        if let [first, second, ..] = header.parts[..]
            && !header.parts.iter().all(|part| part.syntax.modifiers.has(Modifiers::PARTIAL))
        {
            return vec![twice(&first.syntax.name.name, first.syntax.name.span, second.syntax.name.span)];
        }
        let mut problems = Vec::new();
        for member in self.declared_members(header.this) {
            let def = self.member(member.id);
            let namesakes = self.declared_named(header.this, &def.name);
            if matches!(def.kind, MemberKind::Method(Role::Accessor(_), _)) || !namesakes.contains(&member) {
                continue;
            }
            let mut earlier = namesakes.into_iter().take_while(|&other| other != member);
            if let Some(first) = earlier.find(|&other| self.clashes(other, member)) {
                problems.push(twice(&self.display_member(member), self.member(first.id).span, def.span));
            } else if def.modifiers.has(Modifiers::OVERRIDE) && self.overrides_nothing(member) {
                let message = format!("`{}` has no virtual member to override", self.display_member(member));
                problems.push(Problem::error(def.span, message));
            }
        }
        problems
    }

    /// Why `found` cannot run when `method` is called on an instance of `ty`.
    pub fn implementation_problem(&self, ty: Ty, method: Member, found: Member) -> Option<Problem> {
        let def = self.member(found.id);
        let (given, wanted) = (self.type_of(found).ok(), self.type_of(method).ok()?);
        let name = self.display_member(method);
        if def.modifiers.has(Modifiers::ABSTRACT | Modifiers::STATIC) {
            let span = self.header(self.def_of(ty)?).parts.first()?.syntax.name.span;
            Some(Problem::error(span, format!("`{}` does not implement `{name}`", self.display(ty))))
        } else {
            let message = || format!("this must give a `{}`, as `{name}` does", self.display(wanted));
            (!self.keeps_words(given?, wanted)).then(|| Problem::error(def.span, message()))
        }
    }

    /// An `in` or `out` type parameter that a virtual method uses against its direction.
    pub fn variance_problem(&self, id: MemberId) -> Option<Problem> {
        let (def, signature) = (self.member(id), self.declared_signature(id).ok()?);
        let mut uses: Vec<(Ty, Variance)> = vec![(signature.returns, Variance::Out)];
        for param in &signature.params {
            uses.push((param.ty, if param.is_by_ref() { Variance::Invariant } else { Variance::In }));
        }
        while let Some((ty, direction)) = uses.pop() {
            match (self.kind(ty), self.as_param(ty)) {
                (_, Some(param)) if ![Variance::Invariant, direction].contains(&param.syntax.variance) => {
                    let message =
                        format!("the variance of `{}` does not allow this use of it", self.display(ty));
                    return Some(Problem::error(def.span, message));
                }
                (TyKind::Array(element), _) => uses.push((element, direction)),
                (TyKind::Named(named, args), _) => {
                    let inner = |at| match (self.variance(named, at), direction) {
                        (Variance::Out, same) => same,
                        (Variance::In, Variance::In) => Variance::Out,
                        (Variance::In, Variance::Out) => Variance::In,
                        _ => Variance::Invariant,
                    };
                    uses.extend(self.items(args).iter().enumerate().map(|(at, &arg)| (arg, inner(at))));
                }
                _ => {}
            }
        }
        None
    }

    /// Conversion operators may differ in their results alone.
    fn clashes(&self, a: Member, b: Member) -> bool {
        let [first, second] = [a, b].map(|member| self.member(member.id));
        let is_overloadable =
            first.is_method() == second.is_method() && (first.is_method() || !first.param_syntax.is_empty());
        let same_result = || self.type_of(a).ok() == self.type_of(b).ok();
        !is_overloadable
            || (self.matching(a, b).is_some() && (!first.name.ends_with(" operator") || same_result()))
    }

    /// Only where all base classes are known in full.
    fn overrides_nothing(&self, member: Member) -> bool {
        let mut bases = self.base_chain(member.owner);
        self.signature(member).is_ok()
            && self.overridden(member).is_none()
            && self.missing_base(member.owner).is_none()
            && bases.all(|base| base == Ty::OBJECT || !self.is_from_library(base))
    }
}
