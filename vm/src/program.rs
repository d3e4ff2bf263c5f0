//! A linked program, as plain data: types, statics, functions and what they import.

use indexmap::IndexSet;

use crate::bytecode::{Function, ids};
use crate::scalar::{Scalar, Word};

ids! {
    FuncId "f";
    TypeId "t";
    StringId "s";
    NativeId "n";
    /// A virtual or interface method, for one choice of type arguments.
    Selector "m";
}

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub types: Vec<TypeDef>,
    pub functions: Vec<Function>,
    /// Named `Namespace.Type.Field`. Their offsets are the slots of instructions.
    pub statics: Vec<Field>,
    /// UTF-16, as a C# string need not be valid Unicode.
    pub strings: Vec<Vec<u16>>,
    pub natives: Vec<NativeImport>,
    /// Initialises every static, in dependency order. It takes and returns nothing.
    pub initializer: FuncId,
    pub hooks: Hooks,
}

/// What the VM needs of the class library.
#[derive(Clone, Debug, Default)]
pub struct Hooks {
    pub string: TypeId,
    /// `(string fullTypeName, string message) -> Exception`. It turns a fault of the VM or of a
    /// native into an object, and is needed only by programs that have a `Catch`.
    pub create_exception: Option<FuncId>,
    /// `(Exception) -> string`, needed only by programs that have a `Throw`.
    pub exception_message: Option<FuncId>,
}

#[derive(Clone, Debug)]
pub struct NativeImport {
    pub name: String,
    pub type_args: Vec<TypeId>,
}

/// A type, with any type arguments filled in.
#[derive(Clone, Debug, Default)]
pub struct TypeDef {
    /// As labels show it: `Door`, `Int32`, `MapContainer<String,Int32>`.
    pub name: String,
    /// With namespace and enclosing types: `System.Int32`, `Shop.Model.Door`.
    pub full_name: String,
    pub kind: TypeKind,
    /// The class library or the host declares it, and not the model.
    pub is_from_library: bool,
    /// Of a struct or class, inherited ones first. An auto-property's field has the property's name.
    pub fields: Vec<Field>,
    pub type_args: Vec<TypeId>,
    /// Every other type of the program that an instance is: bases, interfaces, variant forms.
    pub supertypes: Vec<TypeId>,
    /// For a type that is instantiated or boxed. Each takes the object or the box as its receiver.
    pub methods: Vec<(Selector, FuncId)>,
    /// The model's own `ToString` override, for a struct or compound value that a label, a probe or
    /// the host may show. It takes the object, or a box of the struct.
    pub to_string: Option<FuncId>,
    /// It is equal by content, but code can change its instances, compare their references or link them in
    /// a cycle. States then keep which of them are one object.
    pub keeps_identity: bool,
    /// An array of table entries, each with its key first, whose order is no part of the state.
    pub is_unordered: bool,
    pub is_record: bool,
    /// The sources derive another record from this one.
    pub is_base_record: bool,
    pub is_abstract: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub enum TypeKind {
    Primitive(Scalar),
    Enum {
        underlying: Scalar,
        flags: bool,
        members: Vec<(String, Word)>,
    },
    Struct,
    /// A struct of two fields: whether it has a value, then the value, which is all zero if not.
    Nullable,
    /// A struct that a host registered, shown through its `NativeCodec`.
    Native,
    String,
    /// A class, interface or delegate: its objects have identity.
    #[default]
    Class,
    /// A `CompoundValue` or a record: equal by content.
    Compound,
    /// A class under `[assembly: NativeType]`: a write to it lasts until the end of its step.
    Opaque,
    Array(TypeId),
    Sequence(TypeId),
    Set(TypeId),
    /// Its element is the struct of key and value.
    Map(TypeId),
}

#[derive(Clone, Debug, Default)]
pub struct Field {
    pub name: String,
    pub ty: TypeId,
    /// In words from the start of the struct, the statics, or the object's fields (`FIRST_FIELD`).
    pub offset: u32,
    pub storage: Storage,
}

/// How a field takes part in the state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Storage {
    #[default]
    State,
    /// Not at all: after a restore it is zero.
    Transient,
    /// A static outside the state: each step finds it as the initialiser left it.
    Untracked,
    /// An unshared array, of which only as many elements count as the field at this offset says.
    LivePrefix { count: u32 },
}

impl TypeKind {
    pub fn is_reference(&self) -> bool {
        use TypeKind::{Enum, Native, Nullable, Primitive, Struct};
        !matches!(self, Primitive(_) | Enum { .. } | Struct | Nullable | Native)
    }

    pub fn element(&self) -> Option<TypeId> {
        use TypeKind::{Array, Map, Sequence, Set};
        match *self {
            Array(element) | Sequence(element) | Set(element) | Map(element) => Some(element),
            _ => None,
        }
    }

    /// The primitive type of a number, or the one under an enum.
    #[inline]
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            TypeKind::Primitive(scalar) | TypeKind::Enum { underlying: scalar, .. } => Some(scalar),
            _ => None,
        }
    }
}

impl Program {
    #[inline]
    pub fn ty(&self, ty: TypeId) -> &TypeDef {
        &self.types[ty.index()]
    }

    pub fn function(&self, func: FuncId) -> &Function {
        &self.functions[func.index()]
    }

    pub fn is_subtype(&self, ty: TypeId, of: TypeId) -> bool {
        ty == of || self.ty(ty).supertypes.contains(&of)
    }

    /// Whether a value of this type may be, or hold, something whose identity counts.
    pub fn may_hold_objects(&self, ty: TypeId) -> bool {
        let mut types = IndexSet::from([ty]);
        let mut done = 0;
        while let Some(&ty) = types.get_index(done) {
            done += 1;
            let def = self.ty(ty);
            match def.kind {
                TypeKind::Class | TypeKind::Opaque | TypeKind::Array(_) => return true,
                _ if def.keeps_identity && def.kind.is_reference() => return true,
                TypeKind::Compound => types.extend(
                    (0..self.types.len() as u32).map(TypeId).filter(|&other| self.is_subtype(other, ty)),
                ),
                _ => types.extend(def.kind.element()),
            }
            types.extend(def.fields.iter().map(|field| field.ty));
        }
        false
    }

    /// Whether code can tell a string that it has made from an equal literal.
    pub fn strings_keep_identity(&self) -> bool {
        self.types.get(self.hooks.string.index()).is_some_and(|string| string.keeps_identity)
    }

    /// The words that a variable of this type takes.
    pub fn words(&self, ty: TypeId) -> u32 {
        let def = self.ty(ty);
        if def.kind.is_reference() || def.kind.scalar().is_some() { 1 } else { self.extent(&def.fields) }
    }

    pub(crate) fn extent(&self, fields: &[Field]) -> u32 {
        fields.iter().map(|field| field.offset + self.words(field.ty)).max().unwrap_or(0)
    }
}
