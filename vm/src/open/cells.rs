//! The open values of one run, and unification over them.

use std::sync::Arc;

use super::formula::Formula;
use super::goal::{Candidate, Goals};
use super::term::is_unordered;
use super::{CellId, Domain, Fork, Term, Trail};
use crate::program::{Program, TypeId, TypeKind};
use crate::scalar::{Scalar, Word};
use crate::vm::Vm;

/// Why a run ends early.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cut {
    /// Its constraints contradict each other.
    Infeasible,
    /// It waits for a row of values: see [`Cells::candidate`].
    Suspended,
    /// A value cannot be generated. The text says why.
    Error(String),
}

/// One open value.
#[derive(Clone, Debug, PartialEq)]
pub struct Cell {
    pub ty: TypeId,
    /// The parameter or variable that it stands for, with the path of a field.
    pub name: Arc<str>,
    pub(super) content: Content,
    /// Terms with cells that it is known not to equal.
    pub differs: Vec<Term>,
    /// A label has shown it as the variable `name`, so a test knows its value from then on.
    pub observed: bool,
    /// Parameter expansion leaves it open.
    pub kept: bool,
    /// Nothing but its type has constrained it yet.
    pub untouched: bool,
    /// While it is untouched, it may be given an undeclared value of its enum.
    pub(super) may_widen: bool,
    /// How often it was split while too large to list.
    pub(super) splits: u32,
    /// It began as a formula, and has only borrowed its type and name.
    pub(super) is_derived: bool,
    /// Its value in the heap, once code has needed that.
    pub(super) word: Option<Word>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Content {
    /// At least two values.
    Free(Domain),
    Bound(Term),
    Derived(Formula, Scalar),
}

impl Cell {
    pub(super) fn new(ty: TypeId, name: Arc<str>, content: Content) -> Cell {
        let differs = Vec::new();
        Cell {
            ty,
            name,
            content,
            differs,
            observed: false,
            kept: false,
            untouched: true,
            may_widen: true,
            splits: 0,
            is_derived: false,
            word: None,
        }
    }

    pub fn free(ty: TypeId, name: Arc<str>, domain: Domain) -> Cell {
        Cell::new(ty, name, Content::Free(domain))
    }

    /// `None` once it has a value.
    pub fn domain(&self) -> Option<&Domain> {
        match &self.content {
            Content::Free(domain) => Some(domain),
            _ => None,
        }
    }
}

/// A requirement that a step captured.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    pub id: Arc<str>,
    /// Something other than the model checks it.
    pub assumed: bool,
}

/// A handle on the program's types.
#[derive(Clone)]
pub(super) struct Types(Vm);

impl std::ops::Deref for Types {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.0.program()
    }
}

/// The cells of a run, with the trail along which it forks.
pub struct Cells {
    pub(super) program: Types,
    pub(super) cells: Vec<Cell>,
    pub trail: Trail,
    /// The types of the exposed objects.
    pub(super) objects: Vec<TypeId>,
    pub goals: Goals,
    /// Conditions that the run assumed while their cells were too large to split.
    pub(super) assumed: Vec<Formula>,
    /// Set by a run that ends in [`Cut::Suspended`].
    pub candidate: Option<Candidate>,
    /// In order. `None` until the first [`Cells::reset`]: until then nobody reads them.
    pub(super) captures: Option<Vec<Capture>>,
    /// The cells without a value that a snapshot has met, in order.
    pub live: Vec<CellId>,
    /// Varies what `Probability` draws between states that have the same data.
    pub salt: u64,
    /// Set when a search for values was not exhaustive. It outlasts [`Cells::reset`].
    pub approximated: bool,
}

impl Cells {
    pub(crate) fn new(vm: Vm) -> Cells {
        Cells {
            program: Types(vm),
            cells: Vec::new(),
            trail: Trail::default(),
            objects: Vec::new(),
            goals: Goals::default(),
            assumed: Vec::new(),
            candidate: None,
            captures: None,
            live: Vec::new(),
            salt: 0,
            approximated: false,
        }
    }

    /// Starts a run in a state that holds `cells`.
    pub fn reset(&mut self, cells: &[Cell]) {
        self.cells.clear();
        self.cells.extend_from_slice(cells);
        self.assumed.clear();
        self.goals.clear();
        self.candidate = None;
        self.captures.get_or_insert_default().clear();
        self.live.clear();
    }

    pub fn capture(&mut self, capture: Capture) {
        if let Some(captures) = &mut self.captures {
            captures.push(capture);
        }
    }

    pub fn captures(&self) -> &[Capture] {
        self.captures.as_deref().unwrap_or_default()
    }

    pub fn all(&self) -> &[Cell] {
        &self.cells
    }

    pub fn is_empty(&self) -> bool {
        self.cells.is_empty()
    }

    pub fn cell(&self, cell: CellId) -> &Cell {
        &self.cells[cell as usize]
    }

    pub fn cell_mut(&mut self, cell: CellId) -> &mut Cell {
        &mut self.cells[cell as usize]
    }

    /// A free cell as the next state holds it: without what it knew of things that are gone by then.
    pub fn lasting(&self, cell: CellId) -> Cell {
        let lasts = |term: &Term| {
            !term.any(&mut |part| match part {
                Term::Cell(cell) => !self.live.contains(cell),
                other => matches!(other, Term::Unexposed(_)),
            })
        };
        let mut cell = self.cell(cell).clone();
        cell.differs = cell.differs.iter().map(|term| self.resolve(term)).filter(lasts).collect();
        cell.differs.sort();
        cell.differs.dedup();
        if let Content::Free(Domain::Except(excluded)) = &mut cell.content {
            excluded.retain(lasts);
        }
        cell
    }

    pub(super) fn add(&mut self, cell: Cell) -> CellId {
        self.cells.push(cell);
        self.cells.len() as CellId - 1
    }

    /// Any value of type `ty`. A struct gets a cell for each field.
    pub fn fresh(&mut self, ty: TypeId, name: &Arc<str>) -> Term {
        match self.program.ty(ty).kind {
            TypeKind::Nullable if self.trail.choose(2, Fork::Incidental) == 0 => {
                Term::zero(&self.program, ty)
            }
            TypeKind::Nullable => {
                let value = self.fresh(self.program.ty(ty).fields[1].ty, name);
                Term::Record(ty, [Term::Int(1), value].into())
            }
            TypeKind::Struct | TypeKind::Native => self.fresh_record(ty, name),
            _ => {
                let domain = Domain::of_type(&self.program, ty);
                Term::Cell(self.add(Cell::free(ty, name.clone(), domain)))
            }
        }
    }

    /// A struct or compound value whose fields are open.
    pub fn fresh_record(&mut self, ty: TypeId, name: &str) -> Term {
        let program = self.program.clone();
        let fields = program.ty(ty).fields.iter();
        let fields = fields.map(|field| self.fresh(field.ty, &format!("{name}.{}", field.name).into()));
        Term::Record(ty, fields.collect())
    }

    /// Follows bindings until the top of the term is a value or a cell without one.
    pub fn head<'a>(&'a self, mut term: &'a Term) -> &'a Term {
        while let Term::Cell(cell) = term
            && let Content::Bound(bound) = &self.cell(*cell).content
        {
            term = bound;
        }
        term
    }

    /// The term with all bindings followed.
    pub fn resolve(&self, term: &Term) -> Term {
        let head = self.head(term);
        if head.parts().iter().all(Term::is_ground) {
            return head.clone();
        }
        head.map_leaves(&mut |leaf| self.resolve(leaf)).sorted(&self.program)
    }

    /// The cell at the top of the term, if it has a domain.
    pub fn free(&self, term: &Term) -> Option<(CellId, &Domain)> {
        let &Term::Cell(cell) = self.head(term) else {
            return None;
        };
        Some((cell, self.cell(cell).domain()?))
    }

    /// Whether nothing but its type constrains the term.
    pub fn is_untouched(&self, term: &Term) -> bool {
        match self.head(term) {
            Term::Cell(cell) => self.cell(*cell).untouched,
            Term::Record(_, fields) => fields.iter().all(|field| self.is_untouched(field)),
            _ => false,
        }
    }

    /// Lets the untouched enums of a term take undeclared values, for a caller that now supplies them.
    pub fn widen(&mut self, term: &Term) {
        match self.head(term).clone() {
            Term::Cell(cell)
                if self.cell(cell).untouched
                    && self.cell(cell).may_widen
                    && !self.cell(cell).observed
                    && self.cell(cell).domain().is_some() =>
            {
                self.cell_mut(cell).content = Content::Free(Domain::all(&self.program, self.cell(cell).ty));
            }
            other => other.parts().iter().for_each(|part| self.widen(part)),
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
            return self.narrow(cell, current.intersection(domain));
        }
        let term = self.resolve(term);
        if !term.is_ground()
            && !matches!(term, Term::Cell(_))
            && let Domain::Among(members) = domain
        {
            return self.require_one_of(&term, members);
        }
        require(domain.contains(&self.ground(&term)?))
    }

    /// Whether the term is in `domain`; forks if both answers are possible.
    pub fn is_in(&mut self, term: &Term, domain: &Domain) -> Result<bool, Cut> {
        let Some((cell, current)) = self.free(term) else {
            return Ok(domain.contains(&self.ground(term)?));
        };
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
        let domain = self.domain(cell).clone();
        if other.is_ground() {
            let same = domain.contains(&other) && (domain.size() == 1 || self.agrees(wanted));
            match same {
                true => self.bind(cell, other)?,
                false => self.narrow(cell, domain.without(&Domain::among(vec![other])))?,
            }
            return Ok(same);
        }
        let Domain::Except(excluded) = domain else {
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

    /// The domain of a cell that is known to be free.
    pub(super) fn domain(&self, cell: CellId) -> &Domain {
        self.cell(cell).domain().expect("the cell is free")
    }
}

pub(super) fn require(condition: bool) -> Result<(), Cut> {
    condition.then_some(()).ok_or(Cut::Infeasible)
}
