//! How natives and the host make objects and reach their contents.

use super::{Addr, LENGTH, Obj, Str};
use crate::context::Context;
use crate::fault::{Fault, Stop};
use crate::open;
use crate::program::TypeId;
use crate::scalar::Word;

/// Words that are zeroed or copied in the time of one loop iteration.
const WORDS_PER_FUEL: usize = 16;

impl Context {
    /// The object that a word of a reference type stands for. Null throws, and an open value is resolved.
    #[inline]
    pub(crate) fn object(&mut self, word: Word) -> Result<Obj, Stop> {
        Obj::from_word(self.concrete(word)?).ok_or_else(|| self.fault(Fault::NullReference))
    }

    /// A word that a native read from the heap, made concrete.
    #[inline]
    pub fn concrete(&mut self, word: Word) -> Result<Word, Stop> {
        if self.cells.is_open(word) { open::resolve(self, word) } else { Ok(word) }
    }

    #[inline]
    pub(crate) fn string(&mut self, word: Word) -> Result<Str, Stop> {
        self.object(word).map(Str)
    }

    /// A copy of the string that a call has returned.
    pub fn text(&mut self, word: Word) -> Result<String, Stop> {
        self.string(word).map(|text| text.to_string())
    }

    #[inline(always)]
    pub(crate) fn allocate(&mut self, ty: TypeId, words: usize) -> Result<Obj, Stop> {
        let start = self.arena.take(words).ok_or_else(|| self.out_of_memory())?;
        start.slice_mut::<Word>(words).fill(0);
        start.set(0, Word::from(ty.0));
        Ok(Obj(start))
    }

    /// A zeroed object or box.
    #[inline]
    pub(crate) fn new_object(&mut self, ty: TypeId) -> Result<Obj, Stop> {
        self.allocate(ty, self.layout(ty).words(0))
    }

    /// A zeroed array, string or immutable collection.
    #[inline]
    pub(crate) fn new_array(&mut self, ty: TypeId, length: usize) -> Result<Obj, Stop> {
        if length > i32::MAX as usize {
            return Err(self.out_of_memory());
        }
        let array = self.allocate(ty, self.layout(ty).words(length))?;
        array.0.set(LENGTH, length as Word);
        Ok(array)
    }

    /// A string of `length` units, which `fill` writes.
    #[inline]
    pub(crate) fn new_string_with(
        &mut self,
        length: usize,
        fill: impl FnOnce(&mut [u16]),
    ) -> Result<Word, Stop> {
        let string = self.new_array(self.program().hooks.string, length)?;
        fill(string.elements().slice_mut(length));
        Ok(string.word())
    }

    #[inline]
    pub(crate) fn new_string(&mut self, units: &[u16]) -> Result<Word, Stop> {
        self.new_string_with(units.len(), |string| string.copy_from_slice(units))
    }

    pub(crate) fn new_str(&mut self, text: &str) -> Result<Word, Stop> {
        self.new_string_with(text.encode_utf16().count(), |string| {
            string.iter_mut().zip(text.encode_utf16()).for_each(|(slot, unit)| *slot = unit);
        })
    }

    /// A shallow copy of any object.
    pub(crate) fn clone_object(&mut self, object: Obj) -> Result<Obj, Stop> {
        let words = self.layout(object.ty()).size(object);
        let copy = self.allocate(object.ty(), words)?;
        copy.0.plus(1).copy_from(object.0.plus(1), words - 1);
        Ok(copy)
    }

    /// The words of all elements of an array or an immutable collection.
    #[inline]
    pub(crate) fn elements(&self, array: Obj) -> &[Word] {
        array.elements().slice(array.length() * self.layout(array.ty()).slots.len())
    }

    /// The same for writing. An immutable collection must be new.
    #[inline]
    pub(crate) fn elements_mut(&mut self, array: Obj) -> &mut [Word] {
        array.elements().slice_mut(array.length() * self.layout(array.ty()).slots.len())
    }

    /// Copies `count` elements, also within one array. A range out of bounds throws, as do elements
    /// that `to` cannot hold.
    #[inline]
    pub(crate) fn copy_elements(
        &mut self,
        from: Obj,
        start: usize,
        to: Obj,
        at: usize,
        count: usize,
    ) -> Result<(), Stop> {
        if start.saturating_add(count) > from.length() || at.saturating_add(count) > to.length() {
            return Err(self.fault(Fault::IndexOutOfRange));
        }
        let stride = self.layout(from.ty()).slots.len();
        let source = from.elements().plus(start * stride);
        if from.ty() != to.ty() {
            self.check_copy(from, source, count, to)?;
        }
        to.elements().plus(at * stride).copy_from(source, count * stride);
        self.charge(count * stride / WORDS_PER_FUEL)
    }

    fn check_copy(&mut self, from: Obj, source: Addr, count: usize, to: Obj) -> Result<(), Stop> {
        let program = &self.image().program;
        let element = |array: Obj| program.ty(array.ty()).kind.element();
        let is_reference = |ty: TypeId| program.ty(ty).kind.is_reference();
        match (element(from), element(to)) {
            (Some(a), Some(b)) if a == b => Ok(()),
            (Some(a), Some(b)) if is_reference(a) && is_reference(b) => {
                (0..count).try_for_each(|index| self.check_element(to, source.get(index)))
            }
            _ => Err(self.fault(Fault::ArrayTypeMismatch)),
        }
    }

    pub(crate) fn check_element(&mut self, array: Obj, value: Word) -> Result<(), Stop> {
        let Some(value) = Obj::from_word(self.concrete(value)?) else {
            return Ok(());
        };
        match self.program().ty(array.ty()).kind.element() {
            Some(element) if self.image().instance_table(element)[value.ty().index()] != 0 => Ok(()),
            _ => Err(self.fault(Fault::ArrayTypeMismatch)),
        }
    }

    /// The words of a variable that [`Context::new_variable`] has made.
    #[inline]
    pub fn referent(&mut self, address: Word, words: usize) -> &mut [Word] {
        Addr(address).slice_mut(words)
    }

    /// The address of a copy of `value` that lasts until the next restore, to pass as `ref` or `out`.
    pub fn new_variable(&mut self, value: &[Word]) -> Result<Word, Stop> {
        let address = self.allocate(TypeId(0), value.len() + 1)?.0.plus(1).0;
        self.referent(address, value.len()).copy_from_slice(value);
        Ok(address)
    }
}
