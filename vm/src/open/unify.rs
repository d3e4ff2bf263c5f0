//! Equality and membership over terms, which narrow and bind their cells.

use super::cell::Content;
use super::cells::require;
use super::term::is_unordered;
use super::{CellId, Cells, Cut, Domain, Fork, Term};
use crate::program::TypeKind;
use crate::scalar::Word;

impl Cells {
    /// Lets the untouched enums of a term take undeclared values, for a caller that now supplies them.
    pub fn widen(&mut self, term: &Term) {
        match self.head(term).clone() {
            Term::Cell(cell) if self.cell(cell).takes_undeclared_values() => {
                self.cell_mut(cell).content = Content::Free(Domain::all(&self.program, self.cell(cell).ty));
            }
            other => other.parts().iter().for_each(|part| self.widen(part)),
        }
    }

    /// Lets an untouched enum take the one value that a script compares it with, declared or not.
    pub(super) fn admit(&mut self, cell: CellId, word: Word) {
        let open = self.cell(cell);
        if let TypeKind::Enum { underlying, .. } = self.program.ty(open.ty).kind
            && open.takes_undeclared_values()
        {
            let value = underlying.integer(word);
            let added = Domain::ranges([(value, value)]).intersection(&Domain::all(&self.program, open.ty));
            self.cell_mut(cell).content = Content::Free(self.domain(cell).union(&added));
        }
    }

    /// Gives a free cell a part of its domain.
    pub(super) fn narrow(&mut self, cell: CellId, domain: Domain) -> Result<(), Cut> {
        match domain.size() {
            0 => Err(Cut::Infeasible),
            1 => self.bind(cell, domain.member(0)),
            _ => {
                let cell = self.cell_mut(cell);
                cell.untouched = false;
                cell.content = Content::Free(domain);
                Ok(())
            }
        }
    }

    pub(super) fn bind(&mut self, cell: CellId, term: Term) -> Result<(), Cut> {
        self.cell_mut(cell).content = Content::Bound(term.clone());
        for other in std::mem::take(&mut self.cell_mut(cell).differs) {
            if self.equal(&term, &other)? {
                return Err(Cut::Infeasible);
            }
        }
        Ok(())
    }

    /// Requires the term to be in `domain`. A cell needs no fork for that.
    pub fn restrict(&mut self, term: &Term, domain: &Domain) -> Result<(), Cut> {
        if let Some((cell, current)) = self.free(term) {
            let wider = self.with_twins_of(domain, term);
            return self.narrow(cell, current.intersection(wider.as_ref().unwrap_or(domain)));
        }
        let term = self.resolve(term);
        if !term.is_ground()
            && !matches!(term, Term::Cell(_))
            && let Domain::Among(members) = domain
        {
            return self.require_one_of(&term, members);
        }
        let value = self.ground(&term)?;
        require(self.is_member(value, domain))
    }

    /// Whether the term is in `domain`; forks if both answers are possible.
    pub fn is_in(&mut self, term: &Term, domain: &Domain) -> Result<bool, Cut> {
        let Some((cell, current)) = self.free(term) else {
            let value = self.ground(term)?;
            return Ok(self.is_member(value, domain));
        };
        let wider = self.with_twins_of(domain, term);
        let domain = wider.as_ref().unwrap_or(domain);
        let (inside, outside) = (current.intersection(domain), current.without(domain));
        let is_in = self.agrees(false);
        self.narrow(cell, if is_in { inside } else { outside })?;
        Ok(is_in)
    }

    /// Requires the term to equal one of `members`, which may have cells.
    pub fn require_one_of(&mut self, term: &Term, members: &[Term]) -> Result<(), Cut> {
        let mut members: Vec<Term> = members.iter().map(|member| self.resolve(member)).collect();
        if members.iter().all(Term::is_ground) {
            if self.head(term).parts().iter().all(Term::is_ground) {
                return self.restrict(term, &Domain::among(members));
            }
            members.sort();
            members.dedup();
        }
        require(!members.is_empty())?;
        let member = &members[self.trail.choose(members.len(), Fork::Incidental)];
        self.require_equal(term, member)
    }

    pub fn require_equal(&mut self, a: &Term, b: &Term) -> Result<(), Cut> {
        require(self.unify(a, b, true)?)
    }

    /// Whether two terms are equal; forks if both answers are possible.
    pub fn equal(&mut self, a: &Term, b: &Term) -> Result<bool, Cut> {
        self.unify(a, b, false)
    }

    /// Whether two terms are equal. With `wanted`, does not follow the side on which they differ.
    pub fn unify(&mut self, a: &Term, b: &Term, wanted: bool) -> Result<bool, Cut> {
        let (a, b) = (self.decided_head(a)?, self.decided_head(b)?);
        match (&a, &b) {
            _ if a == b => Ok(true),
            (&Term::Cell(x), &Term::Cell(y)) => self.unify_cells(x, y, wanted),
            (&Term::Cell(cell), other) | (other, &Term::Cell(cell)) => {
                self.unify_cell(cell, self.resolve(other), wanted)
            }
            _ if self.may_have_twins(&a)
                && let [a, b] = [&a, &b].map(|term| self.resolve(term))
                && a.is_ground()
                && b.is_ground() =>
            {
                Ok(self.normal(&a) == self.normal(&b))
            }
            (Term::Items(ty, xs), Term::Items(_, ys)) if is_unordered(&self.program, *ty) => {
                self.unify_unordered(xs, ys, wanted)
            }
            (Term::Record(s, xs), Term::Record(t, ys))
            | (Term::Boxed(s, xs), Term::Boxed(t, ys))
            | (Term::Items(s, xs), Term::Items(t, ys))
                if s == t && xs.len() == ys.len() =>
            {
                for (x, y) in xs.iter().zip(ys.iter()) {
                    if !self.unify(x, y, wanted)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
            _ => Ok(false),
        }
    }

    fn unify_unordered(&mut self, xs: &[Term], ys: &[Term], wanted: bool) -> Result<bool, Cut> {
        if xs.len() != ys.len() || xs.iter().chain(ys).all(Term::is_ground) {
            return Ok(false);
        }
        let mut unmatched = ys.to_vec();
        'members: for x in xs {
            for at in 0..unmatched.len() {
                if self.unify(x, &unmatched[at], wanted && at + 1 == unmatched.len())? {
                    unmatched.remove(at);
                    continue 'members;
                }
            }
            return Ok(false);
        }
        Ok(true)
    }

    fn unify_cell(&mut self, cell: CellId, other: Term, wanted: bool) -> Result<bool, Cut> {
        if other.is_ground() {
            if self.may_have_twins(&other)
                && let Some(twins) =
                    self.with_twins_of(&Domain::among(vec![other.clone()]), &Term::Cell(cell))
            {
                return match wanted {
                    true => self.restrict(&Term::Cell(cell), &twins).map(|()| true),
                    false => self.is_in(&Term::Cell(cell), &twins),
                };
            }
            let domain = self.domain(cell);
            let same = domain.contains(&other) && (domain.size() == 1 || self.agrees(wanted));
            match same {
                true => self.bind(cell, other)?,
                false => self.narrow(cell, self.domain(cell).without(&Domain::among(vec![other])))?,
            }
            return Ok(same);
        }
        let Domain::Except(excluded) = self.domain(cell).clone() else {
            let value = self.enumerate(cell, Fork::Incidental)?;
            return self.unify(&value, &other, wanted);
        };
        if other.any(&mut |part| *part == Term::Cell(cell)) {
            return Ok(false);
        }
        let same = self.agrees(wanted);
        if same {
            self.cell_mut(cell).differs.extend(excluded);
            self.bind(cell, other)?;
        } else {
            self.cell_mut(cell).differs.push(other);
        }
        Ok(same)
    }

    fn unify_cells(&mut self, x: CellId, y: CellId, wanted: bool) -> Result<bool, Cut> {
        /// Up to this size, a cell is listed rather than left to differ from another.
        const FEW: u128 = 64;

        // The one that a test already knows, or else the older one, stands for both.
        let rank = |cell: CellId| (!self.cell(cell).observed, cell);
        let (kept, merged) = if rank(x) < rank(y) { (x, y) } else { (y, x) };
        let common = self.domain(x).intersection(self.domain(y));
        if common.size() == 0 {
            return Ok(false);
        }
        if self.agrees(wanted) {
            self.narrow(kept, common)?;
            self.cell_mut(kept).kept |= self.cell(merged).kept;
            return self.bind(merged, Term::Cell(kept)).map(|()| true);
        }
        if let Some(small) = [merged, kept].into_iter().find(|&cell| self.domain(cell).size() <= FEW) {
            self.enumerate(small, Fork::Incidental)?;
            return require(!self.equal(&Term::Cell(x), &Term::Cell(y))?).map(|()| false);
        }
        for (cell, other) in [(x, y), (y, x)] {
            let cell = self.cell_mut(cell);
            cell.untouched = false;
            cell.differs.push(Term::Cell(other));
        }
        Ok(false)
    }

    fn agrees(&mut self, wanted: bool) -> bool {
        wanted || self.trail.choose(2, Fork::Path) == 0
    }
}
