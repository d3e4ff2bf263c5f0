//! What a step says about open values: the variables that it binds, and its constraints.

use std::sync::Arc;

use mvm_compiler::machine::Phase;
use mvm_vm::open::{CellId, Constraint, Domain, Relation, Term};
use mvm_vm::{Scalar, TypeId, TypeKind, Value};

use super::conclude::ANYTHING;
use crate::semantics::{Attempt, Flow};

/// Up to this many integers are listed; more are given as ranges.
const MOST_LISTED_INTEGERS: u128 = 4;
/// The same for enums, bools and chars, which tests know by name.
const MOST_LISTED_NAMES: u128 = 4096;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Symbolic {
    /// The name of each cell in the label's values, in order.
    pub names: Vec<Arc<str>>,
    pub binds: Vec<Arc<str>>,
    pub constraints: Vec<Constraint>,
    pub preconstraints: Vec<Constraint>,
    pub domains: Vec<Constraint>,
}

impl Attempt<'_> {
    /// Names the cells that the label is the first to show, and states what the step has learnt.
    pub fn symbolic(&mut self, shown: &[Term]) -> Flow<Option<Box<Symbolic>>> {
        if self.replayed.is_some() || (self.source.cells.is_empty() && shown.iter().all(Term::is_ground)) {
            return Ok(None);
        }
        let mut symbolic = Symbolic::default();
        let mut cells = Vec::new();
        for term in shown.iter().filter(|&term| *term != ANYTHING) {
            term.any(&mut |part| {
                cells.extend(if let Term::Cell(cell) = *part { Some(cell) } else { None });
                false
            });
        }
        let named = self.name_cells(&cells);
        for &cell in &named {
            symbolic.binds.push(self.cx.cells.cell(cell).name.clone());
            let whole = self.cx.cells.domain_of_type(self.cx.cells.cell(cell).ty);
            self.constrain(cell, &whole, &[], &mut symbolic.constraints)?;
        }
        let shown_name = |cell: &CellId| {
            Some(self.cx.cells.cell(*cell))
                .filter(|cell| cell.observed)
                .map_or("_".into(), |cell| cell.name.clone())
        };
        symbolic.names = cells.iter().map(shown_name).collect();

        // A construct that has just started has brought cells of its own.
        let earlier = if self.data.is_replaced() { &[] } else { &self.source.cells[..] };
        for (cell, before) in (0..).zip(earlier).filter(|(_, before)| before.observed) {
            let (Some(domain), count) = (before.domain(), symbolic.preconstraints.len()) else {
                continue;
            };
            let known: Vec<Term> =
                before.differs.iter().cloned().chain(named.iter().copied().map(Term::Cell)).collect();
            self.constrain(cell, domain, &known, &mut symbolic.preconstraints)?;
            if symbolic.preconstraints.len() > count
                && self.symbol.is_some_and(|symbol| symbol.phase == Phase::Call)
            {
                let relation = self.relation(before.ty, domain, false)?;
                symbolic.domains.push(Constraint { variable: before.name.clone(), relation });
            }
        }
        Ok((symbolic != Symbolic::default()).then(|| Box::new(symbolic)))
    }

    /// Makes variables of those `cells` that are new and matter, and gives them.
    fn name_cells(&mut self, cells: &[CellId]) -> Vec<CellId> {
        /// The variable, of a name with the path of a field.
        fn root(name: &str) -> &str {
            name.split('.').next().unwrap_or_default()
        }

        let earlier = &self.source.cells;
        let is_taken = |name: &str| earlier.iter().any(|cell| cell.observed && root(&cell.name) == name);
        let mut named: Vec<CellId> = Vec::new();
        for &id in cells {
            let store = &mut self.cx.cells;
            let cell = store.cell(id);
            let is_alone =
                cells.iter().filter(|&&other| other == id).count() == 1 && !store.live.contains(&id);
            if cell.observed || (cell.untouched && is_alone) {
                continue;
            }
            let (stem, fields) = cell.name.split_at(root(&cell.name).len());
            let roots = std::iter::once(stem.to_owned()).chain((1..).map(|number| format!("{stem}{number}")));
            let mut names = roots.filter(|root| !is_taken(root)).map(|root| root + fields);
            let name = names.find(|name| named.iter().all(|&other| *store.cell(other).name != **name));
            let cell = store.cell_mut(id);
            (cell.name, cell.observed) = (name.unwrap_or_default().into(), true);
            named.push(id);
        }
        named
    }

    /// Adds the constraints that say more of a variable than that it is in `before`, and that it
    /// differs from the terms in `known`.
    fn constrain(
        &mut self,
        id: CellId,
        before: &Domain,
        known: &[Term],
        out: &mut Vec<Constraint>,
    ) -> Flow<()> {
        let cell = self.cx.cells.cell(id);
        if cell.domain() == Some(before) && cell.differs.is_empty() {
            return Ok(());
        }
        let cell = cell.clone();
        let mut add = |relation| out.push(Constraint { variable: cell.name.clone(), relation });
        let name_of = |attempt: &Self, term: &Term| {
            let other = attempt.cx.cells.cell(attempt.cx.cells.free(term)?.0);
            other.observed.then(|| other.name.clone())
        };
        match cell.domain() {
            Some(domain) if domain == before => {}
            Some(domain) => add(self.relation(cell.ty, domain, true)?),
            None => match name_of(self, &Term::Cell(id)) {
                Some(other) => add(Relation::Equals(other)),
                None => add(Relation::OneOf(vec![self.value(cell.ty, &Term::Cell(id))?])),
            },
        }
        let mut differs =
            self.cx.cells.cells_in(cell.differs.iter().filter(|term| self.cx.cells.free(term).is_some()));
        differs.retain(|&mut other| !known.contains(&Term::Cell(other)));
        differs
            .into_iter()
            .filter_map(|other| name_of(self, &Term::Cell(other)))
            .for_each(|other| add(Relation::Differs(other)));
        Ok(())
    }

    /// A domain as a relation. With `may_exclude`, it says what is left out if that is shorter.
    pub fn relation(&mut self, ty: TypeId, domain: &Domain, may_exclude: bool) -> Flow<Relation> {
        let is_number = match self.cx.program().ty(ty).kind {
            TypeKind::Primitive(scalar) => !matches!(scalar, Scalar::Bool | Scalar::Char),
            _ => false,
        };
        let most = if is_number { MOST_LISTED_INTEGERS } else { MOST_LISTED_NAMES };
        let whole = self.cx.cells.domain_of_type(ty);
        let excluded = whole.without(domain);
        let is_within = domain.without(&whole).size() == 0;
        let excludes = may_exclude && is_within && excluded.size() < domain.size() && excluded.size() <= most;
        match domain {
            Domain::Except(_) => self.values(ty, &excluded).map(Relation::NoneOf),
            _ if excludes => self.values(ty, &excluded).map(Relation::NoneOf),
            Domain::Integers(ranges) if domain.size() > most => Ok(Relation::Within(ranges.to_vec())),
            _ => self.values(ty, domain).map(Relation::OneOf),
        }
    }

    fn values(&mut self, ty: TypeId, domain: &Domain) -> Flow<Vec<Value>> {
        // A test never sees an object that no label has shown.
        let visible =
            domain.members().filter(|term| !term.any(&mut |part| matches!(part, Term::Unexposed(_))));
        visible.map(|term| self.value(ty, &term)).collect()
    }

    pub fn value(&mut self, ty: TypeId, term: &Term) -> Flow<Value> {
        let words = self.words(ty, term)?;
        let value = self.cx.read(ty, &words);
        self.check(value)
    }
}
