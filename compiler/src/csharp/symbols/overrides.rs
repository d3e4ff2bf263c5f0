//! Which method a virtual or interface call runs on an object of a given type.

use super::{Member, Sig, Symbols, Ty, TyKind};
use crate::syntax::ast::Modifiers;

impl Symbols<'_> {
    pub fn same_params(&self, a: &Sig, b: &Sig) -> bool {
        a.params.len() == b.params.len()
            && a.params
                .iter()
                .zip(&b.params)
                .all(|(a, b)| a.is_by_ref() == b.is_by_ref() && self.same(a.ty, b.ty))
    }

    /// `candidate` with the type arguments of `wanted`, if the two then take the same parameters.
    pub fn matching(&self, candidate: Member, wanted: Member) -> Option<Member> {
        if self.items(candidate.args).len() != self.items(wanted.args).len() {
            return None;
        }
        let candidate = Member { args: wanted.args, ..candidate };
        let (a, b) = (self.signature(candidate).ok()?, self.signature(wanted).ok()?);
        self.same_params(&a, &b).then_some(candidate)
    }

    /// The member of a base class that `member` overrides.
    pub fn overridden(&self, member: Member) -> Option<Member> {
        let def = self.member(member.id);
        if !def.modifiers.has(Modifiers::OVERRIDE) {
            return None;
        }
        // The declarations are compared, since two overloads may coincide for some type arguments.
        let declared = self.member_of(self.header(def.owner).this, member.id);
        let found = self
            .base_chain(declared.owner)
            .skip(1)
            .flat_map(|base| self.declared_named(base, &def.name))
            .filter(|other| self.member(other.id).is_virtual())
            .find_map(|other| self.matching(other, declared))?;
        Some(Member {
            id: found.id,
            owner: self.substitute(found.owner, self.subst_of(member.owner)),
            args: member.args,
        })
    }

    /// The first declaration of the virtual member that `member` is or overrides.
    pub fn original(&self, member: Member) -> Member {
        let chain = std::iter::successors(Some(member), |&member| self.overridden(member));
        chain.last().unwrap_or(member)
    }

    /// The method that runs when `method` is called on an instance of `ty`.
    pub fn implementation(&self, ty: Ty, method: Member) -> Member {
        let method =
            if self.is_interface(method.owner) { self.interface_implementation(ty, method) } else { method };
        let def = self.member(method.id);
        if !def.is_virtual() || self.is_interface(method.owner) {
            return method;
        }
        let original = self.original(method).id;
        self.base_chain(ty)
            .flat_map(|class| self.declared_named(class, &def.name))
            .find(|&candidate| self.original(candidate).id == original)
            .map_or(method, |found| Member { args: method.args, ..found })
    }

    fn interface_implementation(&self, ty: Ty, method: Member) -> Member {
        // A `string[]` is an `IList<object>` by being an `object[]`.
        let ty = match (self.kind(ty), &*self.args(method.owner)) {
            (TyKind::Array(_), &[element]) => self.array_of(element),
            _ => ty,
        };
        let supertypes = self.supertypes(ty);
        // Through variance, the type may implement another form of the interface.
        let forms = || supertypes.iter().copied();
        let interface = forms()
            .find(|&form| self.same(form, method.owner))
            .or_else(|| forms().find(|&form| self.is_variant_of(form, method.owner)));
        let method = Member { owner: interface.unwrap_or(method.owner), ..method };
        let name = self.member(method.id).name.clone();
        let lists_interface = |&class: &Ty| {
            let listed = self.listed_supertypes(class);
            listed
                .iter()
                .any(|&other| self.supertypes(other).iter().any(|&base| self.same(base, method.owner)))
        };
        let implicit = |class: Ty| {
            self.declared_named(class, &name)
                .into_iter()
                .filter(|other| self.member(other.id).modifiers.has(Modifiers::PUBLIC))
                .filter(|other| !self.member(other.id).is_static())
                .find_map(|other| self.matching(other, method))
        };
        self.base_chain(ty)
            .skip_while(|class| !lists_interface(class))
            .find_map(|class| self.explicit_implementation(class, method).or_else(|| implicit(class)))
            .or_else(|| forms().find_map(|interface| self.explicit_implementation(interface, method)))
            .unwrap_or(method)
    }

    fn explicit_implementation(&self, ty: Ty, method: Member) -> Option<Member> {
        let name = self.member(method.id).name.clone();
        self.member_table(self.def_of(ty)?).explicit.iter().find_map(|&id| {
            let def = self.member(id);
            let syntax = def.interface.filter(|_| def.name == name)?;
            let interface = self.substitute(self.resolve_type(def.scope, syntax).ok()?, self.subst_of(ty));
            self.same(interface, method.owner).then(|| self.matching(self.member_of(ty, id), method))?
        })
    }
}
