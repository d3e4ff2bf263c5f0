//! A shape as objects in one thread's memory, ready to take the leaves of any state of that shape.

use std::iter::repeat;
use std::mem;
use std::ops::Range;

use ahash::HashSet;
use hashbrown::HashTable;

use super::changes::Changes;
use super::encoding::{Bits, Encoding};
use super::reshape::Reshaping;
use super::schema::{Class, Kind, Role, Schema};
use super::shapes::{Leaves, kind_of, null_code};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Arena, Layout, Obj, Sharing, Slot, SlotKind};
use crate::program::TypeId;
use crate::scalar::Word;
use crate::snapshot::{Decoder, INTERNED, Place, Source, Waiting};

/// A list whose length is part of its shape can take so many more elements before it must grow.
const SPARE_ELEMENTS: usize = 2;

/// A word of memory that is a field of the packed state.
#[derive(Clone, Copy)]
pub(super) struct Field {
    pub at: Addr,
    pub shadow: Addr,
    pub bits: Bits,
    pub kind: Kind,
    pub class: Class,
    /// Whether null is of its kind. In a slot of a wider type it is not.
    pub nullable: bool,
}

/// What a change to a word of an instance, or to a root, amounts to.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Nothing,
    Structure,
    Leaf(u32),
}

pub(super) struct List {
    holder: Addr,
    count: Addr,
    array: Obj,
    stride: usize,
    /// The length that its shape gives it, or none for a flat list.
    length: Option<Word>,
}

impl List {
    pub fn count(&self) -> usize {
        self.count.get(0) as usize
    }

    /// The words of these elements.
    #[inline]
    pub fn words(&self, elements: Range<usize>) -> impl Iterator<Item = Addr> + use<> {
        let first = self.array.elements();
        (elements.start * self.stride..elements.end * self.stride).map(move |word| first.plus(word))
    }

    /// Its count, if that is part of its shape.
    #[inline]
    pub fn exact_count(&self) -> Option<u32> {
        self.length.map(|_| self.count.get(0) as u32)
    }

    /// Zeroes the elements of a flat list that no longer count, and tells of each word. False if the shape has changed.
    #[inline]
    pub fn settle(&self, mut cleared: impl FnMut(Addr)) -> bool {
        let count = self.count.get(0);
        if let Some(length) = self.length {
            return count == length;
        }
        // An array that the list has let go of may have another owner by now.
        let kept = self.holder.get(0) == self.array.word();
        if kept {
            for at in self.words(count as usize..self.array.length()) {
                if at.get(0) != 0 {
                    at.set(0, 0);
                    cleared(at);
                }
            }
        }
        kept
    }
}

pub(super) struct Instance {
    /// Its objects take `words` from here, and their shadow as many after that.
    pub start: Addr,
    pub words: usize,
    /// The first `root_leaves` of them lie among the statics.
    pub leaves: Vec<Field>,
    pub root_leaves: usize,
    /// Follows the state that they hold, once it `is_filled`.
    pub changes: Changes,
    pub is_filled: bool,
    /// For each root, then for each of its words.
    pub meanings: Vec<Meaning>,
    /// The cells that refer to its objects.
    pub pointers: Vec<(u32, Word)>,
    pub lists: Vec<List>,
    /// Any change may reorder a set of objects, and so change the shape.
    pub reorders: bool,
    /// The changes of shape that steps from here have made.
    pub reshapings: HashTable<Reshaping>,
    /// For each of its words, the slot that it is and its place in its record.
    slots: Vec<(Slot, u32)>,
    pub fits: bool,
}

/// Reads a shape's codes, and notes where its leaves and pointers come to lie.
struct Builder<'a> {
    schema: &'a Schema,
    layouts: &'a [Layout],
    capacities: &'a [u32],
    codes: std::slice::Iter<'a, u32>,
    leaves: Vec<(Place, Kind)>,
    pointers: Vec<Place>,
    lists: Vec<List>,
    last_length: Option<Word>,
}

impl Place {
    fn address(self) -> Addr {
        self.record.plus(self.at)
    }
}

impl Source for Builder<'_> {
    fn structure(&mut self) -> u64 {
        self.codes.next().copied().unwrap_or_default().into()
    }

    fn reference(&mut self, slot: Slot) -> u64 {
        if self.schema.always_interned[slot.ty.index()] {
            INTERNED + 2 * u64::from(slot.ty.0)
        } else {
            self.structure()
        }
    }

    fn scalar(&mut self, place: Place) -> Word {
        self.leaves.push((place, Kind::Scalar));
        0
    }

    fn leaf(&mut self, _: &mut Context, code: u64, place: Place) -> Word {
        self.leaves.push((place, kind_of(code)));
        0
    }

    fn pointer(&mut self, place: Place, slot: Slot, array: Obj) {
        self.pointers.push(place);
        if let SlotKind::Prefix { count } = slot.kind {
            let stride = self.layouts[array.ty().index()].slots.len();
            self.lists.push(List {
                holder: place.address(),
                stride,
                count: place.record.plus(count as usize),
                array,
                length: self.last_length,
            });
        }
    }

    fn list(&mut self, array: TypeId) -> (usize, usize) {
        self.last_length = (!self.schema.flat_lists[array.index()]).then(|| self.structure());
        match self.last_length {
            Some(length) => (length as usize, length as usize + SPARE_ELEMENTS),
            None => [self.capacities[array.index()] as usize; 2].into(),
        }
    }
}

impl Instance {
    /// Builds the objects in `home`, and also tells the shape's runs of leaves.
    pub fn new(
        cx: &mut Context,
        home: &mut Arena,
        schema: &Schema,
        encoding: &Encoding,
        codes: &[u32],
    ) -> Result<(Instance, Vec<Leaves>), Stop> {
        mem::swap(&mut cx.arena, home);
        let built = Instance::build(cx, schema, encoding, codes);
        mem::swap(&mut cx.arena, home);
        built
    }

    fn build(
        cx: &mut Context,
        schema: &Schema,
        encoding: &Encoding,
        codes: &[u32],
    ) -> Result<(Instance, Vec<Leaves>), Stop> {
        let statics = cx.statics.start;
        let roots: Vec<Word> = schema.roots.iter().map(|root| statics.get(root.0 as usize)).collect();
        let (start, end) = (cx.arena.next, cx.arena.end);
        let mut builder = Builder {
            schema,
            layouts: &cx.image().layouts,
            capacities: &encoding.capacities,
            codes: codes.iter(),
            leaves: Vec::new(),
            pointers: Vec::new(),
            lists: Vec::new(),
            last_length: None,
        };
        let decoded = Decoder::run(cx, &mut builder, |decoder| {
            schema.roots.iter().try_for_each(|&(cell, _)| {
                decoder.slot(
                    schema.pinning.cells[cell as usize].slot,
                    Place { record: statics, at: cell as usize, owner: None },
                )
            })
        });
        let root_pointers = builder.pointers.iter().filter(|place| place.owner.is_none());
        let pointers: Vec<_> = root_pointers.map(|place| (place.at as u32, place.address().get(0))).collect();
        // A step may be under way, and needs its own roots back.
        schema.roots.iter().zip(roots).for_each(|(root, word)| statics.set(root.0 as usize, word));
        decoded?;
        let words = cx.arena.next.words_since(start);
        let shadow = (cx.arena.end == end).then(|| cx.arena.take(words)).flatten();
        if shadow != Some(start.plus(words)) {
            // The objects and their shadow must be one run. The chunk that has just begun is larger.
            return Instance::build(cx, schema, encoding, codes);
        }
        start.plus(words).copy_from(start, words);

        // An object that a root refers to has its place in any set, whatever its fields hold.
        let is_placed = |word: Word| {
            pointers.iter().any(|pointer| pointer.1 == word)
                && Obj::from_word(word).is_some_and(|it| cx.layout(it.ty()).sharing == Sharing::Identity)
        };
        let may_reorder = |&Waiting { object, records, .. }: &Waiting| {
            let layout = cx.layout(object.ty());
            let keys = layout.records(object).take(records as usize);
            let mut keys = keys.flat_map(|record| record.slice(layout.key_slots.unwrap_or(0)));
            layout.has_unordered_keys && records > 1 && !keys.all(|&word| is_placed(word))
        };
        let reorders = cx.walk.queue.iter().any(may_reorder);
        let mut instance = Instance {
            start,
            words,
            leaves: Vec::new(),
            root_leaves: builder.leaves.iter().take_while(|leaf| leaf.0.owner.is_none()).count(),
            changes: Changes::default(),
            is_filled: false,
            meanings: vec![Meaning::Nothing; schema.roots.len() + words],
            pointers,
            lists: Vec::new(),
            reorders,
            fits: false,
            reshapings: HashTable::new(),
            slots: vec![(Slot::IGNORED, 0); words],
        };
        for object in cx.walk.queue.iter().map(|waiting| waiting.object) {
            let layout = cx.layout(object.ty());
            for (record, (at, &slot)) in
                layout.records(object).flat_map(|record| repeat(record).zip(layout.slots.iter().enumerate()))
            {
                let word = record.plus(at).words_since(start);
                instance.slots[word] = (slot, at as u32);
                if slot.kind != SlotKind::Transient {
                    instance.meanings[schema.roots.len() + word] = Meaning::Structure;
                }
            }
        }
        instance.meanings[..schema.roots.len()].fill(Meaning::Structure);
        let runs = builder.runs(cx);
        let (places, end) = encoding.place(cx.image(), schema, &runs);
        instance.fits = end as usize <= encoding.width * 64;

        for (&(place, kind), (class, bits)) in builder.leaves.iter().zip(places) {
            let position = instance.position(schema, place);
            instance.meanings[position] = Meaning::Leaf(instance.leaves.len() as u32);
            let shadow =
                place.address().plus(if place.owner.is_some() { words } else { schema.shadow() as usize });
            let slot = instance.word(schema, statics, position).0;
            let nullable = kind == Kind::Scalar || kind == kind_of(null_code(&cx.image().layouts, slot));
            instance.leaves.push(Field { nullable, at: place.address(), shadow, bits, kind, class });
        }
        if !instance.leaves.is_empty() {
            instance.changes = Changes::new(instance.leaves.iter().map(|leaf| leaf.bits), encoding.width);
        }
        instance.lists = builder.lists;
        Ok((instance, runs))
    }

    /// The slot, the record and the place in it of the word that has this place among the meanings.
    #[inline]
    pub fn word(&self, schema: &Schema, statics: Addr, place: usize) -> (Slot, Addr, usize) {
        match place.checked_sub(schema.roots.len()) {
            Some(word) => {
                let (slot, at) = self.slots[word];
                (slot, self.start.plus(word - at as usize), at as usize)
            }
            None => {
                let cell = schema.roots[place].0 as usize;
                (schema.pinning.cells[cell].slot, statics, cell)
            }
        }
    }

    pub fn bytes(&self) -> usize {
        size_of::<Instance>()
            + size_of_val(&*self.leaves)
            + size_of_val(&*self.meanings)
            + size_of_val(&*self.slots)
            + self.changes.bytes()
    }

    /// Where a word is among the meanings.
    fn position(&self, schema: &Schema, place: Place) -> usize {
        place.root(schema).unwrap_or_else(|| schema.roots.len() + place.address().words_since(self.start))
    }
}

impl Place {
    fn root(self, schema: &Schema) -> Option<usize> {
        match self.owner {
            None if let Role::Root(root) = schema.roles[self.at] => Some(root as usize),
            _ => None,
        }
    }
}

impl Builder<'_> {
    /// A flat list is a run even while it has room for nothing, so this follows the walk itself.
    fn runs(&self, cx: &Context) -> Vec<Leaves> {
        let mut leaves = self.leaves.iter().map(|leaf| leaf.0).peekable();
        let mut runs = Vec::new();
        while let Some(root) = leaves.peek().and_then(|place| place.root(self.schema)) {
            runs.push(Leaves::One(self.schema.roots[root].1));
            leaves.next();
        }
        let flat: HashSet<Obj> =
            self.lists.iter().filter(|list| list.length.is_none()).map(|list| list.array).collect();
        for object in cx.walk.queue.iter().map(|waiting| waiting.object) {
            let own = std::iter::from_fn(|| leaves.next_if(|place| place.owner == Some(object)));
            if flat.contains(&object) {
                own.for_each(drop);
                runs.push(Leaves::List(object.ty()));
            } else {
                runs.extend(own.map(|place| {
                    Leaves::One(self.schema.first_class[object.ty().index()] + place.at as Class)
                }));
            }
        }
        runs
    }
}
