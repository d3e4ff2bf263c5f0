//! The open values of one run: making them, and reading terms through their bindings.

use std::sync::Arc;

use ahash::HashMap;

use super::cell::Content;
use super::classes::KnownClasses;
use super::formula::Formula;
use super::{Candidate, Cell, CellId, CellList, Choosing, Domain, Fork, Goals, Tag, Term, Trail};
use crate::program::{Field, Program, TypeId, TypeKind};
use crate::scalar::Word;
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

/// A requirement that a step captured.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Capture {
    pub id: Arc<str>,
    /// Something other than the model checks it.
    pub assumed: bool,
}

/// A handle on the program's types.
pub(super) struct Types(Vm);

impl std::ops::Deref for Types {
    type Target = Program;

    fn deref(&self) -> &Program {
        self.0.program()
    }
}

type Names = Arc<[Arc<str>]>;

/// The cells of a run, with the trail along which it forks.
pub struct Cells {
    pub(super) program: Types,
    pub(super) cells: Vec<Cell>,
    pub trail: Trail,
    /// That of the open words in memory, if it has held any since the last restore.
    pub(crate) tag: Tag,
    pub(super) spare_tag: Tag,
    /// Numbers that look open, and that the host may hold.
    pub(super) handed_out: Vec<Word>,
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
    pub choosing: Choosing,
    /// The alternatives that the next eager choices must take, the last first.
    pub given_choices: Vec<u32>,
    /// What every run would otherwise work out anew.
    pub(super) known_classes: KnownClasses,
    enum_domains: HashMap<TypeId, Domain>,
    field_names: HashMap<(TypeId, Arc<str>), Names>,
}

impl Cells {
    pub(crate) fn new(vm: Vm) -> Cells {
        Cells {
            program: Types(vm),
            cells: Vec::new(),
            trail: Trail::default(),
            tag: Tag::NONE,
            spare_tag: Tag::FIRST,
            handed_out: Vec::new(),
            objects: Vec::new(),
            goals: Goals::default(),
            assumed: Vec::new(),
            candidate: None,
            captures: None,
            live: Vec::new(),
            salt: 0,
            approximated: false,
            choosing: Choosing::Lazily,
            given_choices: Vec::new(),
            known_classes: KnownClasses::default(),
            enum_domains: HashMap::default(),
            field_names: HashMap::default(),
        }
    }

    /// Starts a run in a state that holds `cells`.
    pub fn reset(&mut self, cells: &[Cell]) {
        self.cells.clear();
        self.cells.extend_from_slice(cells);
        self.assumed.clear();
        self.goals.clear();
        (self.candidate, self.choosing) = (None, Choosing::Lazily);
        self.given_choices.clear();
        self.captures.get_or_insert_default().clear();
        self.live.clear();
    }

    /// Memory has been replaced by a state whose open words have this tag.
    #[inline(always)]
    pub(crate) fn restored(&mut self, tag: Tag) {
        self.tag = tag;
        self.handed_out.clear();
    }

    #[inline(always)]
    pub(crate) fn is_open(&self, word: Word) -> bool {
        self.tag.is_on(word)
    }

    pub(super) fn cell_of(&self, word: Word) -> Option<CellId> {
        self.tag.cell_of(word)
    }

    pub fn capture(&mut self, capture: Capture) {
        if let Some(captures) = &mut self.captures {
            captures.push(capture);
        }
    }

    #[inline]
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
                let domain = self.domain_of_type(ty);
                Term::Cell(self.add(Cell::free(ty, name.clone(), domain)))
            }
        }
    }

    /// What a parameter of this type ranges over if nothing constrains it.
    pub fn domain_of_type(&mut self, ty: TypeId) -> Domain {
        let work_out = || Domain::of_type(&self.program, ty);
        match self.program.ty(ty).kind {
            TypeKind::Enum { .. } => self.enum_domains.entry(ty).or_insert_with(work_out).clone(),
            _ => work_out(),
        }
    }

    /// A struct or compound value whose fields are open.
    pub fn fresh_record(&mut self, ty: TypeId, name: &Arc<str>) -> Term {
        let fields = self.program.ty(ty).fields.iter();
        // The words of a native value are no fields that a user could name.
        let name_of = |field: &Field| match field.name.starts_with("__") {
            true => name.clone(),
            false => format!("{name}.{}", field.name).into(),
        };
        let make_names = || fields.map(name_of).collect();
        let names = self.field_names.entry((ty, name.clone())).or_insert_with(make_names).clone();
        let field = |at: usize| self.fresh(self.program.ty(ty).fields[at].ty, &names[at]);
        Term::Record(ty, (0..names.len()).map(field).collect())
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
        head.map_parts(&self.program, |part| self.resolve(part))
    }

    /// The cells in the terms, with bindings followed.
    pub fn cells_in<'a>(&self, terms: impl IntoIterator<Item = &'a Term>) -> CellList {
        let mut cells = CellList::new();
        terms.into_iter().for_each(|term| self.collect_cells(term, &mut cells));
        cells
    }

    fn collect_cells(&self, term: &Term, cells: &mut CellList) {
        match self.head(term) {
            cell @ Term::Cell(_) => cell.collect_cells(cells),
            value => value.parts().iter().for_each(|part| self.collect_cells(part, cells)),
        }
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

    /// The domain of a cell that is known to be free.
    pub(super) fn domain(&self, cell: CellId) -> &Domain {
        self.cell(cell).domain().expect("the cell is free")
    }
}

pub(super) fn require(condition: bool) -> Result<(), Cut> {
    condition.then_some(()).ok_or(Cut::Infeasible)
}
