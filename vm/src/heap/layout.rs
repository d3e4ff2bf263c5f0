//! What each word of an object means, derived once from its type.

use super::{Addr, FIRST_ELEMENT, Likeness, Obj};
use crate::bytecode::FIRST_FIELD;
use crate::program::{Field, Program, Storage, TypeId, TypeKind};
use crate::scalar::Scalar;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum SlotKind {
    Scalar(Scalar),
    Reference,
    /// An array whose live length is in slot `count` of the same record.
    Prefix {
        count: u32,
    },
    Transient,
}

/// One word of a record or an element.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub kind: SlotKind,
    pub ty: TypeId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Record,
    Elements,
    Text,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sharing {
    /// Mutable, and equal only to itself.
    Identity,
    /// Equal by content, yet code can tell two equal ones apart, as with boxes of a struct.
    Boxed,
    /// Immutable, and equal by content.
    Value,
}

pub(crate) struct Layout {
    pub form: Form,
    pub sharing: Sharing,
    /// Of the record, or of one element.
    pub slots: Vec<Slot>,
    /// For each slot.
    pub(super) likeness: Vec<Likeness>,
    /// For a set, a map or the entries of an unordered table: how many leading slots of an element order it.
    pub key_slots: Option<usize>,
    /// Its keys may hold objects, whose order is settled only by a snapshot.
    pub has_unordered_keys: bool,
    pub opaque: bool,
}

/// The words of a variable of type `ty`.
pub(crate) fn slots_of(program: &Program, ty: TypeId) -> Vec<Slot> {
    let def = program.ty(ty);
    match def.kind.scalar() {
        Some(scalar) => vec![Slot { kind: SlotKind::Scalar(scalar), ty }],
        None if def.kind.is_reference() => vec![Slot { kind: SlotKind::Reference, ty }],
        None => Slot::of_fields(program, &def.fields, Storage::State),
    }
}

impl Slot {
    /// A word that is no part of the state.
    pub const IGNORED: Slot = Slot { kind: SlotKind::Transient, ty: TypeId(0) };

    /// The words of a record. Those outside `part`, the state or the untracked rest, are transient.
    pub fn of_fields(program: &Program, fields: &[Field], part: Storage) -> Vec<Slot> {
        let mut slots = vec![Slot::IGNORED; program.extent(fields) as usize];
        for field in fields
            .iter()
            .filter(|field| (field.storage == Storage::Untracked) == (part == Storage::Untracked))
        {
            for (slot, inner) in slots[field.offset as usize..].iter_mut().zip(slots_of(program, field.ty)) {
                let kind = match (field.storage, inner.kind) {
                    (Storage::Transient, _) => SlotKind::Transient,
                    (Storage::LivePrefix { count }, _) => SlotKind::Prefix { count },
                    (_, SlotKind::Prefix { count }) => SlotKind::Prefix { count: count + field.offset },
                    (_, kind) => kind,
                };
                *slot = Slot { kind, ..inner };
            }
        }
        slots
    }

    /// Whether it may refer to something that cannot be interned.
    pub fn may_hold_objects(self, program: &Program) -> bool {
        self.is_reference() && program.may_hold_objects(self.ty)
    }

    pub fn is_reference(self) -> bool {
        matches!(self.kind, SlotKind::Reference | SlotKind::Prefix { .. })
    }
}

impl Layout {
    pub fn of(program: &Program, ty: TypeId) -> Layout {
        let def = program.ty(ty);
        let sharing = match def.kind {
            TypeKind::Class | TypeKind::Opaque | TypeKind::Array(_) => Sharing::Identity,
            TypeKind::Struct | TypeKind::Nullable => Sharing::Boxed,
            _ if def.keeps_identity => Sharing::Boxed,
            _ => Sharing::Value,
        };
        let (form, slots) = match def.kind.element() {
            Some(element) => (Form::Elements, slots_of(program, element)),
            None if def.kind == TypeKind::String => (Form::Text, Vec::new()),
            None if def.kind.is_reference() => {
                (Form::Record, Slot::of_fields(program, &def.fields, Storage::State))
            }
            None => (Form::Record, slots_of(program, ty)),
        };
        let likeness = match def.kind.element() {
            Some(element) => Likeness::of(program, element),
            None if def.kind.is_reference() => Likeness::of_fields(program, &def.fields),
            None => Likeness::of(program, ty),
        };
        let first_field = |pair| program.ty(pair).fields.first().map(|key| program.words(key.ty) as usize);
        let key_slots = match def.kind {
            TypeKind::Set(_) => Some(slots.len()),
            TypeKind::Map(pair) => first_field(pair),
            TypeKind::Array(entry) if def.is_unordered => first_field(entry),
            _ => None,
        };
        let has_unordered_keys =
            slots[..key_slots.unwrap_or(0)].iter().any(|slot| slot.may_hold_objects(program));
        Layout {
            has_unordered_keys,
            form,
            sharing,
            slots,
            likeness,
            key_slots,
            opaque: def.kind == TypeKind::Opaque,
        }
    }

    /// An object's size with its header. A record ignores `length`.
    #[inline]
    pub fn words(&self, length: usize) -> usize {
        match self.form {
            Form::Record => FIRST_FIELD as usize + self.slots.len(),
            Form::Elements => FIRST_ELEMENT + length * self.slots.len(),
            Form::Text => FIRST_ELEMENT + length.div_ceil(4),
        }
    }

    #[inline]
    pub fn length(&self, object: Obj) -> usize {
        if self.form == Form::Record { 1 } else { object.length() }
    }

    #[inline]
    pub fn size(&self, object: Obj) -> usize {
        self.words(self.length(object))
    }

    /// The start of each run of `slots`: the one record, or each element.
    #[inline]
    pub fn records(&self, object: Obj) -> impl Iterator<Item = Addr> + Clone + use<> {
        let (first, count) = match self.form {
            Form::Record => (object.0.plus(FIRST_FIELD as usize), 1),
            Form::Elements => (object.elements(), object.length()),
            Form::Text => (object.elements(), 0),
        };
        let stride = self.slots.len();
        (0..count).map(move |index| first.plus(index * stride))
    }
}
