//! Terms that are equal although they differ, as those of 1.0m and 1m do.

use super::{Cells, Domain, Term};
use crate::heap::Likeness;
use crate::program::{TypeId, TypeKind};
use crate::scalar::Word;

impl Cells {
    pub(super) fn may_have_twins(&self, term: &Term) -> bool {
        term.any(&mut |part| match part {
            Term::Float(_) => true,
            Term::Record(ty, _) => self.program.ty(*ty).kind == TypeKind::Native,
            _ => false,
        })
    }

    /// What all equal terms have in common.
    pub(super) fn normal(&self, term: &Term) -> Term {
        match term {
            Term::Float(word) => Term::Float(Likeness::normal_real(*word)),
            Term::Record(ty, parts) if let Some(normal) = self.normal_native(*ty, parts) => normal,
            _ => term.map_parts(&self.program, |part| self.normal(part)),
        }
    }

    fn normal_native(&self, ty: TypeId, parts: &[Term]) -> Option<Term> {
        let def = Some(self.program.ty(ty)).filter(|def| def.kind == TypeKind::Native)?;
        let words: Vec<Word> = parts.iter().map(Term::word).collect::<Option<_>>()?;
        let fields = def.fields.iter().zip(Likeness::normal_words(&self.program, ty, &words)?);
        let parts =
            fields.map(|(field, word)| Some(Term::scalar(self.program.ty(field.ty).kind.scalar()?, word)));
        Some(Term::Record(ty, parts.collect::<Option<_>>()?))
    }

    /// A list of values, and those of the `candidates` that equal one. None if that adds nothing.
    pub(super) fn with_twins(&self, domain: &Domain, candidates: &[Term]) -> Option<Domain> {
        let Domain::Among(members) = domain else {
            return None;
        };
        let mut suspects =
            candidates.iter().filter(|term| self.may_have_twins(term) && !domain.contains(term)).peekable();
        suspects.peek()?;
        let normal = Domain::among(members.iter().map(|member| self.normal(member)).collect());
        let twins: Vec<Term> = suspects.filter(|term| normal.contains(&self.normal(term))).cloned().collect();
        (!twins.is_empty()).then(|| Domain::among([&members[..], &twins].concat()))
    }

    /// The same for the values that a term can take, if those are listed.
    pub(super) fn with_twins_of(&self, domain: &Domain, term: &Term) -> Option<Domain> {
        match self.free(term) {
            Some((_, Domain::Among(candidates))) => self.with_twins(domain, candidates),
            _ => None,
        }
    }

    /// Whether a term without cells equals a member of the domain.
    pub(super) fn is_member(&self, term: Term, domain: &Domain) -> bool {
        domain.contains(&term) || self.with_twins(domain, &[term]).is_some()
    }
}
