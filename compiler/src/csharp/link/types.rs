//! The program's table of types.

use std::cell::OnceCell;

use ahash::HashMap;
use mvm_vm::{Field, Storage, TypeDef, TypeId, TypeKind};

use super::subtypes::SubtypeIndex;
use super::{Code, Linker};
use crate::csharp::Constant;
use crate::csharp::bind::Semantics;
use crate::csharp::problem::with_stack;
use crate::csharp::symbols::{Member, Ty, attribute_name, find_attribute, text_argument};
use crate::syntax::ast::{Attribute, ExprKind};

/// A type of the program: one of C#, or a class that the compiler makes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(in crate::csharp) enum Class {
    Declared(Ty),
    /// Holds a variable that several functions share.
    Cell(Ty),
    /// A lambda as a delegate of this type. Its fields are what it captures.
    Closure(Code, Ty),
    /// A delegate that calls `method`, on its one field if there is a `receiver`.
    Method {
        delegate: Ty,
        method: Member,
        receiver: Option<Ty>,
        is_direct: bool,
    },
    /// A delegate whose one field is an array of delegates.
    Multicast(Ty),
    /// The state of an iterator method, with the class of the library that it derives from.
    Iterator(Code, Ty),
}

impl Class {
    /// The C# type that its instances count as.
    pub fn seen_as(self) -> Ty {
        match self {
            Class::Cell(_) => Ty::OBJECT,
            Class::Declared(ty) | Class::Closure(_, ty) | Class::Multicast(ty) | Class::Iterator(_, ty) => ty,
            Class::Method { delegate, .. } => delegate,
        }
    }
}

#[derive(Default)]
pub(super) struct Types {
    ids: HashMap<Class, TypeId>,
    entries: Vec<Entry>,
    /// The fields marked `[Stamp]`, each by its type and its position there.
    pub stamps: Vec<(TypeId, usize)>,
    /// The names after `[assembly: NativeType]`.
    native_names: OnceCell<Vec<String>>,
}

struct Entry {
    class: Class,
    has_fields: bool,
    words: u32,
}

impl Linker<'_> {
    pub fn class(&self, id: TypeId) -> Class {
        self.types.entries[id.index()].class
    }

    pub fn type_id(&mut self, ty: Ty) -> TypeId {
        self.class_id(Class::Declared(if ty == Ty::NULL { Ty::OBJECT } else { ty }))
    }

    /// The fields of a class are left out until they are needed, as their types lead ever further.
    pub fn class_id(&mut self, class: Class) -> TypeId {
        if let Some(&known) = self.types.ids.get(&class) {
            return known;
        }
        let id = TypeId(self.program.types.len() as u32);
        self.program.types.push(TypeDef::default());
        self.types.ids.insert(class, id);
        self.types.entries.push(Entry { class, has_fields: false, words: 0 });
        if self.check_size(class.seen_as()) {
            with_stack(|| self.describe(class, id));
        }
        id
    }

    fn describe(&mut self, class: Class, id: TypeId) {
        let ty = class.seen_as();
        let mut def = TypeDef {
            name: self.sym().label_name(ty),
            full_name: self.sym().runtime_name(ty),
            is_from_library: self.sym().is_from_library(ty),
            ..TypeDef::default()
        };
        if let Class::Declared(_) = class {
            def.type_args = self.sym().args(ty).iter().map(|&arg| self.type_id(arg)).collect();
            def.kind = self.kind_of(ty);
            def.is_abstract = self.sym().is_abstract(ty);
            def.is_record = self.sym().is_record(ty);
            def.is_base_record = def.is_record && !self.sym().is_final(ty);
            def.keeps_identity = self.sym().is_mutable_record(ty);
        } else if self.sym().is_delegate(ty) {
            // Whether two equal delegates are one object must not tell states apart.
            def.kind = TypeKind::Compound;
        }
        let is_needed_whole = !def.kind.is_reference() || !matches!(class, Class::Declared(_));
        self.program.types[id.index()] = def;
        if is_needed_whole {
            self.list_fields(id);
        }
        let (name, ty) = match class {
            Class::Cell(ty) => ("value", ty),
            Class::Method { receiver: Some(ty), .. } => ("target", ty),
            Class::Multicast(ty) => ("parts", self.sym().array_of(ty)),
            _ => return,
        };
        self.add_field(id, name, Class::Declared(ty));
    }

    fn kind_of(&mut self, ty: Ty) -> TypeKind {
        let element = self.collection_element(ty).map(|element| self.type_id(element));
        let sym = self.sym();
        match (sym.scalar(ty), element, sym.shape(ty).as_deref()) {
            (Some(underlying), ..) if sym.is_enum(ty) => TypeKind::Enum {
                underlying,
                flags: sym.has_attribute(ty, "Flags"),
                members: self.enum_members(ty),
            },
            (Some(scalar), ..) => TypeKind::Primitive(scalar),
            (_, Some(element), Some("Sequence")) => TypeKind::Sequence(element),
            (_, Some(element), Some("Set")) => TypeKind::Set(element),
            (_, Some(element), Some("Map")) => TypeKind::Map(element),
            (_, Some(element), _) => TypeKind::Array(element),
            (.., Some(_)) => TypeKind::Compound,
            _ if ty == Ty::STRING => TypeKind::String,
            _ if sym.nullable_value(ty).is_some() => TypeKind::Nullable,
            _ if sym.is_from_library(ty) && sym.has_attribute(ty, "NativeValue") => TypeKind::Native,
            _ if sym.is_value_type(ty) => TypeKind::Struct,
            _ if self.is_declared_native(ty) => TypeKind::Opaque,
            _ if sym.is_value_record(ty) => TypeKind::Compound,
            _ => TypeKind::Class,
        }
    }

    fn enum_members(&mut self, ty: Ty) -> Vec<(String, u64)> {
        let mut members = Vec::new();
        for member in self.sym().declared_members(ty) {
            match self.semantics.constant(member.id) {
                Ok(value) => members
                    .extend(value.word().map(|word| (self.sym().member(member.id).name.to_string(), word))),
                Err(problem) => self.report(problem),
            }
        }
        members
    }

    pub(super) fn is_declared_native(&self, ty: Ty) -> bool {
        if self.sym().is_from_library(ty) {
            return false;
        }
        let names = self.types.native_names.get_or_init(|| native_names(&self.semantics));
        let full_name = self.sym().full_name(ty);
        names.iter().any(|name| {
            name.strip_suffix('*').map_or(*name == full_name, |prefix| full_name.starts_with(prefix))
        })
    }

    /// Gives a type its fields.
    pub fn list_fields(&mut self, id: TypeId) {
        let entry = &mut self.types.entries[id.index()];
        if std::mem::replace(&mut entry.has_fields, true) {
            return;
        }
        let ty = entry.class.seen_as();
        let layout = self.layout(ty);
        self.types.entries[id.index()].words = layout.words;
        for slot in &layout.fields {
            let def = self.sym().member(slot.field.id);
            let is_library = self.sym().is_from_library(slot.field.owner);
            let counter = text_argument(def.attributes, "LivePrefix").and_then(|name| {
                layout.fields.iter().find(|other| *self.sym().member(other.field.id).name == name)
            });
            let is_stamp = is_library && find_attribute(def.attributes, "Stamp").is_some();
            if is_stamp {
                self.types.stamps.push((id, self.program.ty(id).fields.len()));
            }
            let storage = match counter {
                _ if is_stamp => Storage::Transient,
                Some(counter) if is_library => Storage::LivePrefix { count: counter.offset },
                _ if is_library && find_attribute(def.attributes, "Transient").is_some() => {
                    Storage::Transient
                }
                _ => Storage::State,
            };
            let field =
                Field { name: def.name.to_string(), ty: self.type_id(slot.ty), offset: slot.offset, storage };
            self.program.types[id.index()].fields.push(field);
        }
    }

    /// Adds a field to a class that the compiler makes, and gives its offset.
    pub fn add_field(&mut self, id: TypeId, name: &str, class: Class) -> u32 {
        let offset = self.types.entries[id.index()].words;
        let field =
            Field { name: name.to_owned(), ty: self.class_id(class), offset, storage: Storage::State };
        self.types.entries[id.index()].words += self.words(class.seen_as());
        self.program.types[id.index()].fields.push(field);
        offset
    }

    pub fn known_class(&self, class: Class) -> Option<TypeId> {
        self.types.ids.get(&class).copied()
    }

    pub(super) fn list_supertypes(&mut self) {
        let sym = &self.semantics.symbols;
        let mut declared = SubtypeIndex::<(), TypeId>::default();
        for (id, entry) in (0..).map(TypeId).zip(&self.types.entries) {
            if let Class::Declared(ty) = entry.class {
                declared.add_wanted(sym, ty, id);
            }
        }
        for ((id, entry), def) in (0..).map(TypeId).zip(&self.types.entries).zip(&mut self.program.types) {
            def.supertypes = declared.wanted_of(sym, entry.class.seen_as());
            def.supertypes.retain(|&other| other != id);
        }
    }
}

fn native_names(semantics: &Semantics) -> Vec<String> {
    let sym = &semantics.symbols;
    let units = sym.index.units.borrow().clone();
    let attributes = units
        .iter()
        .flat_map(|&(unit, scope)| unit.attributes.iter().map(move |attribute| (attribute, scope)));
    let name_in = |(attribute, scope): (&Attribute, _)| {
        let argument = &attribute.args.first().filter(|_| attribute_name(attribute) == "NativeType")?.value;
        if let ExprKind::TypeOf(ty) = &argument.kind {
            return Some(sym.full_name(sym.resolve_type(scope, ty).ok()?));
        }
        match semantics.evaluate(scope, argument, Some(Ty::STRING)).ok()? {
            (Constant::String(name), _) => Some(String::from_utf16_lossy(&name).replace('+', ".")),
            _ => None,
        }
    };
    attributes.filter_map(name_in).collect()
}
