//! Moves terms to and from the heap.

use super::Term;
use super::term::is_unordered;
use crate::bytecode::FIRST_FIELD;
use crate::context::{Context, Words};
use crate::fault::{FailureKind, Stop};
use crate::heap::{Addr, Flag, Obj, Str};
use crate::program::{Storage, TypeId, TypeKind};
use crate::scalar::Word;

/// Terms nest no deeper, so that code may recurse over them.
const DEEPEST: u32 = 128;

impl Context {
    /// The value in `words`, a variable of type `ty`.
    pub fn read_term(&mut self, ty: TypeId, words: &[Word]) -> Result<Term, Stop> {
        assert_eq!(words.len(), self.program().words(ty) as usize, "wrong number of words");
        self.read_variable(ty, Addr::of(words.as_ptr()), 0)
    }

    /// The elements of an array.
    pub fn read_items(&mut self, array: Word) -> Result<Vec<Term>, Stop> {
        let array = self.object(array)?;
        Ok(self.read_reference(array.word(), 0)?.parts().to_vec())
    }

    fn read_variable(&mut self, ty: TypeId, at: Addr, depth: u32) -> Result<Term, Stop> {
        let kind = &self.image().program.ty(ty).kind;
        match kind.scalar() {
            Some(scalar) => {
                Ok(self.cells.cell_of(at.get(0)).map_or(Term::scalar(scalar, at.get(0)), Term::Cell))
            }
            None if kind.is_reference() => self.read_reference(at.get(0), depth),
            None => self.read_record(ty, at, depth),
        }
    }

    fn read_record(&mut self, ty: TypeId, at: Addr, depth: u32) -> Result<Term, Stop> {
        let program = &self.image().program;
        let fields = program.ty(ty).fields.iter().map(|field| match field.storage {
            Storage::Transient => Ok(Term::zero(program, field.ty)),
            _ => self.read_variable(field.ty, at.plus(field.offset as usize), depth),
        });
        Ok(Term::Record(ty, fields.collect::<Result<_, _>>()?))
    }

    pub(super) fn read_reference(&mut self, word: Word, depth: u32) -> Result<Term, Stop> {
        if let Some(cell) = self.cells.cell_of(word) {
            return Ok(Term::Cell(cell));
        }
        let Some(object) = Obj::from_word(word) else {
            return Ok(Term::Null);
        };
        if depth == DEEPEST {
            let message = format!("an action's value nests more than {DEEPEST} levels deep");
            return Err(self.abort(FailureKind::Unsupported, message));
        }
        let (program, ty) = (&self.image().program, object.ty());
        let (kind, fields) = (&program.ty(ty).kind, object.0.plus(FIRST_FIELD as usize));
        if let Some(element) = kind.element() {
            self.charge(object.length())?;
            let items =
                self.layout(ty).records(object).map(|item| self.read_variable(element, item, depth + 1));
            return Ok(Term::items(program, ty, items.collect::<Result<_, _>>()?));
        }
        Ok(match kind {
            TypeKind::String => Term::Text(Str(object)[..].into()),
            TypeKind::Compound => self.read_record(ty, fields, depth + 1)?,
            TypeKind::Class | TypeKind::Opaque => {
                match self.exposed().iter().position(|&known| known == object) {
                    Some(number) => Term::Object(number as u32),
                    None => Term::Unexposed(word),
                }
            }
            _ => Term::Boxed(ty, [self.read_variable(ty, fields, depth + 1)?].into()),
        })
    }

    /// The words of a variable of type `ty` that holds `term`. They last until the next restore.
    pub fn write_term(&mut self, ty: TypeId, term: &Term) -> Result<Words, Stop> {
        let mut words = Words::from_elem(0, self.program().words(ty) as usize);
        self.write_variable(ty, term, Addr::of(words.as_mut_ptr()))?;
        Ok(words)
    }

    fn write_variable(&mut self, ty: TypeId, term: &Term, at: Addr) -> Result<(), Stop> {
        let program = &self.image().program;
        let word = match self.cells.head(term).clone() {
            Term::Null => 0,
            Term::Int(value) => self.hand_out(value as Word)?,
            Term::Float(word) => self.hand_out(word)?,
            Term::Unexposed(word) => word,
            Term::Cell(cell) => self.open_word(cell),
            Term::Object(number) => self.exposed()[number as usize].word(),
            Term::Text(units) => self.new_literal(&units)?,
            Term::Record(ty, fields) if program.ty(ty).kind.is_reference() => {
                let object = self.new_object(ty)?;
                self.write_record(ty, &fields, object.0.plus(FIRST_FIELD as usize))?;
                // It is a copy, so a write would silently miss the record that the domain listed.
                if program.ty(ty).keeps_identity {
                    object.raise(Flag::Frozen);
                }
                object.word()
            }
            Term::Record(_, fields) => return self.write_record(ty, &fields, at),
            Term::Boxed(ty, value) => {
                let object = self.new_object(ty)?;
                self.write_variable(ty, &value[0], object.0.plus(FIRST_FIELD as usize))?;
                object.word()
            }
            Term::Items(ty, items) => self.write_items(ty, &items)?.word(),
        };
        at.set(0, word);
        Ok(())
    }

    fn write_record(&mut self, ty: TypeId, terms: &[Term], record: Addr) -> Result<(), Stop> {
        let mut fields = self.image().program.ty(ty).fields.iter().zip(terms);
        fields.try_for_each(|(field, term)| {
            self.write_variable(field.ty, term, record.plus(field.offset as usize))
        })
    }

    fn write_items(&mut self, ty: TypeId, items: &[Term]) -> Result<Obj, Stop> {
        let program = &self.image().program;
        let sorted = is_unordered(program, ty);
        if sorted && !items.iter().all(Term::is_ground) {
            let ground = self.solve(|cells| cells.ground(&Term::Items(ty, items.into())))?;
            return self.write_items(ty, ground.parts());
        }
        let (collection, element) = (self.new_array(ty, items.len())?, program.ty(ty).kind.element());
        for (record, item) in self.layout(ty).records(collection).zip(items) {
            self.write_variable(element.unwrap_or_default(), item, record)?;
        }
        if sorted {
            self.sort_elements(collection, |_| 0);
        }
        Ok(collection)
    }

    /// Whether a reference is open, or is a value with an open part.
    pub(super) fn holds_open(&self, word: Word) -> bool {
        if self.cells.is_open(word) || self.cells.is_empty() {
            return self.cells.is_open(word);
        }
        self.any_part(word, &|part| self.cells.is_open(part))
    }

    /// The term with its bindings followed and its objects exposed, so that it outlasts a restore.
    pub fn expose_term(&mut self, term: &Term) -> Term {
        let term = self.cells.resolve(term);
        if !term.any(&mut |part| matches!(part, Term::Unexposed(_))) {
            return term;
        }
        let exposed = self.exposing(&term);
        self.list_exposed();
        exposed
    }

    fn exposing(&mut self, term: &Term) -> Term {
        let &Term::Unexposed(word) = term else {
            return term.map_parts(&self.image().program, |part| self.exposing(part));
        };
        let object = Obj(Addr(word));
        self.expose(object);
        Term::Object(self.exposed().iter().take_while(|&&known| known != object).count() as u32)
    }

    /// Restores a snapshot in the middle of a run, whose cells stay.
    pub fn restore_under_cells(&mut self, bytes: &[u8]) -> Result<(), Stop> {
        match self.packer {
            Some(_) => self.return_to_packed_state(),
            None => _ = self.restore(bytes)?,
        }
        self.cells.cells.iter_mut().for_each(|cell| cell.word = None);
        self.list_exposed();
        Ok(())
    }

    fn list_exposed(&mut self) {
        self.cells.objects.clear();
        self.cells.objects.extend(self.exposed.iter().map(|object| object.ty()));
    }
}
