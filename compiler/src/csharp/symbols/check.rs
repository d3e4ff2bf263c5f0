//! Mistakes in a type's declaration that no use of it would show, and that would change its meaning.

use super::{DefId, Member, MemberKind, Role, Symbols, Ty};
use crate::csharp::problem::Problem;
use crate::syntax::ast::Modifiers;

impl Symbols<'_> {
    pub fn declaration_problems(&self, id: DefId) -> Vec<Problem> {
        let header = self.header(id);
        let twice = |name: &str, first, second| {
            let problem = Problem::error(second, format!("`{name}` is declared twice"));
            Problem(problem.0.with_related(first, "first here"))
        };
        if let [first, second, ..] = header.parts[..]
            && !header
                .parts
                .iter()
                .all(|part| part.syntax.modifiers.has(Modifiers::PARTIAL))
        {
            return vec![twice(
                &first.syntax.name.name,
                first.syntax.name.span,
                second.syntax.name.span,
            )];
        }
        let mut problems = Vec::new();
        for member in self.declared_members(header.this) {
            let def = self.member(member.id);
            let namesakes = self.declared_named(header.this, &def.name);
            if matches!(def.kind, MemberKind::Method(Role::Accessor(_), _))
                || !namesakes.contains(&member)
            {
                continue;
            }
            let mut earlier = namesakes.into_iter().take_while(|&other| other != member);
            if let Some(first) = earlier.find(|&other| self.clashes(other, member)) {
                problems.push(twice(
                    &self.display_member(member),
                    self.member(first.id).span,
                    def.span,
                ));
            } else if def.modifiers.has(Modifiers::OVERRIDE) && self.overrides_nothing(member) {
                let message = format!(
                    "`{}` has no virtual member to override",
                    self.display_member(member)
                );
                problems.push(Problem::error(def.span, message));
            }
        }
        problems
    }

    /// Conversion operators may differ in their results alone.
    fn clashes(&self, a: Member, b: Member) -> bool {
        let [first, second] = [a, b].map(|member| self.member(member.id));
        let is_overloadable = first.is_method() == second.is_method()
            && (first.is_method() || !first.param_syntax.is_empty());
        let same_result = || self.type_of(a).ok() == self.type_of(b).ok();
        !is_overloadable
            || (self.matching(a, b).is_some()
                && (!first.name.ends_with(" operator") || same_result()))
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
