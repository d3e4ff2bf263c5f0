//! Types as interned numbers, and substitution of type arguments.

use std::cell::OnceCell;
use std::rc::Rc;

use ahash::HashMap;
use mvm_vm::Scalar;

use super::{DefId, MemberId, Scope, Symbols};
use crate::syntax::ast::{self, Name, TypeKeyword};

/// A C# type. Two types are the same if their numbers are, but for the names of tuple elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ty(u32);

/// A list of types.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::csharp) struct Tys(u32);

impl Tys {
    pub const EMPTY: Tys = Tys(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::csharp) enum TyKind {
    /// The arguments of enclosing types come first.
    Named(DefId, Tys),
    /// Of rank 1. Rectangular arrays are classes of the library.
    Array(Ty),
    Param(u32),
    /// The type of the literal `null`.
    Null,
}

/// The type arguments of a type and of one of its methods.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(in crate::csharp) struct Subst {
    pub of_type: Tys,
    pub of_method: Tys,
}

macro_rules! predefined {
    ($($index:literal $constant:ident $keyword:ident $text:literal $name:literal $scalar:expr;)*) => {
        impl Ty {
            $(pub const $constant: Ty = Ty($index);)*

            pub(in crate::csharp) fn of_keyword(keyword: TypeKeyword) -> Ty {
                match keyword {
                    $(TypeKeyword::$keyword => Ty::$constant,)*
                }
            }
        }

        /// Keyword, name in `System` and representation, by the number of the type and of its definition.
        pub(super) const PREDEFINED: &[(&str, &str, Option<Scalar>)] = &[$(($text, $name, $scalar)),*];
    };
}

predefined! {
    0 VOID Void "void" "Void" None;
    1 BOOL Bool "bool" "Boolean" Some(Scalar::Bool);
    2 CHAR Char "char" "Char" Some(Scalar::Char);
    3 SBYTE SByte "sbyte" "SByte" Some(Scalar::I8);
    4 BYTE Byte "byte" "Byte" Some(Scalar::U8);
    5 SHORT Short "short" "Int16" Some(Scalar::I16);
    6 USHORT UShort "ushort" "UInt16" Some(Scalar::U16);
    7 INT Int "int" "Int32" Some(Scalar::I32);
    8 UINT UInt "uint" "UInt32" Some(Scalar::U32);
    9 LONG Long "long" "Int64" Some(Scalar::I64);
    10 ULONG ULong "ulong" "UInt64" Some(Scalar::U64);
    11 FLOAT Float "float" "Single" Some(Scalar::F32);
    12 DOUBLE Double "double" "Double" Some(Scalar::F64);
    13 DECIMAL Decimal "decimal" "Decimal" None;
    14 STRING String "string" "String" None;
    15 OBJECT Object "object" "Object" None;
}

impl Ty {
    pub(in crate::csharp) const NULL: Ty = Ty(PREDEFINED.len() as u32);

    pub(in crate::csharp) fn keyword(self) -> Option<&'static str> {
        PREDEFINED.get(self.0 as usize).map(|entry| entry.0)
    }

    /// The representation of `bool`, `char` or a number other than `decimal`.
    pub(in crate::csharp) fn primitive(self) -> Option<Scalar> {
        PREDEFINED.get(self.0 as usize)?.2
    }

    /// With `char` and `decimal`.
    pub(in crate::csharp) fn is_numeric(self) -> bool {
        (Ty::CHAR.0..=Ty::DECIMAL.0).contains(&self.0)
    }

    pub(in crate::csharp) fn is_integral(self) -> bool {
        (Ty::CHAR.0..=Ty::ULONG.0).contains(&self.0)
    }
}

pub(in crate::csharp) struct TypeParam {
    pub syntax: ast::TypeParam,
    pub of_method: bool,
    pub index: usize,
    /// Where its constraints are resolved.
    pub scope: Scope,
    /// The method that declares it.
    pub(super) method: OnceCell<MemberId>,
}

pub(in crate::csharp) type ElementNames = Rc<[Option<Name>]>;

struct TyData {
    kind: TyKind,
    names: Option<ElementNames>,
    /// The same type with no tuple element names anywhere in it.
    erased: Ty,
    mentions_params: bool,
    size: u32,
}

pub(super) struct Interner {
    types: Vec<TyData>,
    type_numbers: HashMap<(TyKind, Option<ElementNames>), Ty>,
    lists: Vec<Rc<[Ty]>>,
    list_numbers: HashMap<Rc<[Ty]>, Tys>,
}

impl Default for Interner {
    fn default() -> Self {
        let mut interner = Interner {
            types: Vec::new(),
            type_numbers: HashMap::default(),
            lists: Vec::new(),
            list_numbers: HashMap::default(),
        };
        interner.list(&[]);
        for def in 0..PREDEFINED.len() as u32 {
            interner.intern(TyKind::Named(DefId(def), Tys::EMPTY), None);
        }
        interner.intern(TyKind::Null, None);
        interner
    }
}

impl Interner {
    fn data(&self, ty: Ty) -> &TyData {
        &self.types[ty.0 as usize]
    }

    fn list(&mut self, items: &[Ty]) -> Tys {
        if let Some(&known) = self.list_numbers.get(items) {
            return known;
        }
        let (number, items) = (Tys(self.lists.len() as u32), Rc::<[Ty]>::from(items));
        self.lists.push(items.clone());
        self.list_numbers.insert(items, number);
        number
    }

    fn intern(&mut self, kind: TyKind, names: Option<ElementNames>) -> Ty {
        let key = (kind, names);
        if let Some(&known) = self.type_numbers.get(&key) {
            return known;
        }
        let parts: Rc<[Ty]> = match kind {
            TyKind::Named(_, args) => self.lists[args.0 as usize].clone(),
            TyKind::Array(element) => Rc::new([element]),
            TyKind::Param(_) | TyKind::Null => self.lists[0].clone(),
        };
        let erased_parts: Vec<Ty> = parts.iter().map(|&part| self.data(part).erased).collect();
        let erased = match kind {
            _ if key.1.is_none() && *erased_parts == *parts => Ty(self.types.len() as u32),
            TyKind::Named(def, _) => {
                let args = self.list(&erased_parts);
                self.intern(TyKind::Named(def, args), None)
            }
            _ => self.intern(TyKind::Array(erased_parts[0]), None),
        };
        let parts = || parts.iter().map(|&part| self.data(part));
        let data = TyData {
            kind,
            names: key.1.clone(),
            erased,
            mentions_params: matches!(kind, TyKind::Param(_)) || parts().any(|part| part.mentions_params),
            size: parts().fold(1, |size, part| part.size.saturating_add(size)),
        };
        let ty = Ty(self.types.len() as u32);
        self.types.push(data);
        self.type_numbers.insert(key, ty);
        ty
    }
}

impl Symbols<'_> {
    pub fn kind(&self, ty: Ty) -> TyKind {
        self.types.borrow().data(ty).kind
    }

    pub fn erased(&self, ty: Ty) -> Ty {
        self.types.borrow().data(ty).erased
    }

    pub fn same(&self, a: Ty, b: Ty) -> bool {
        a == b || self.erased(a) == self.erased(b)
    }

    /// How many names it takes to write the type.
    pub fn written_size(&self, ty: Ty) -> u32 {
        self.types.borrow().data(ty).size
    }

    /// Under the default limit, only generics that expand without end come near.
    pub fn is_too_large(&self, ty: Ty) -> bool {
        self.written_size(ty) > 2 * self.sources.max_nesting()
    }

    pub fn mentions_params(&self, ty: Ty) -> bool {
        self.types.borrow().data(ty).mentions_params
    }

    pub fn element_names(&self, tuple: Ty) -> Option<ElementNames> {
        self.types.borrow().data(tuple).names.clone()
    }

    pub fn with_element_names(&self, tuple: Ty, names: Vec<Option<Name>>) -> Ty {
        let names = names.iter().any(Option::is_some).then(|| names.into());
        let kind = self.kind(tuple);
        self.types.borrow_mut().intern(kind, names)
    }

    pub fn list(&self, items: &[Ty]) -> Tys {
        self.types.borrow_mut().list(items)
    }

    pub fn items(&self, list: Tys) -> Rc<[Ty]> {
        self.types.borrow().lists[list.0 as usize].clone()
    }

    pub fn named(&self, def: DefId, args: &[Ty]) -> Ty {
        let kind = TyKind::Named(def, self.list(args));
        self.types.borrow_mut().intern(kind, None)
    }

    pub fn array_of(&self, element: Ty) -> Ty {
        self.types.borrow_mut().intern(TyKind::Array(element), None)
    }

    /// Declares type parameters that follow the `outer` ones, and returns both.
    pub fn declare_type_params(
        &self,
        outer: Tys,
        declared: impl IntoIterator<Item = ast::TypeParam>,
        of_method: bool,
        scope: Scope,
    ) -> Tys {
        let mut all = self.items(outer).to_vec();
        for syntax in declared {
            let number = self.type_params.push(TypeParam {
                syntax,
                of_method,
                index: all.len(),
                scope,
                method: OnceCell::new(),
            });
            all.push(self.types.borrow_mut().intern(TyKind::Param(number), None));
        }
        self.list(&all)
    }

    pub fn as_param(&self, ty: Ty) -> Option<Rc<TypeParam>> {
        match self.kind(ty) {
            TyKind::Param(number) => Some(self.type_params.get(number)),
            _ => None,
        }
    }

    pub fn is_param(&self, ty: Ty) -> bool {
        matches!(self.kind(ty), TyKind::Param(_))
    }

    pub fn def_of(&self, ty: Ty) -> Option<DefId> {
        match self.kind(ty) {
            TyKind::Named(def, _) => Some(def),
            _ => None,
        }
    }

    pub fn arg_list(&self, ty: Ty) -> Tys {
        match self.kind(ty) {
            TyKind::Named(_, args) => args,
            _ => Tys::EMPTY,
        }
    }

    pub fn args(&self, ty: Ty) -> Rc<[Ty]> {
        self.items(self.arg_list(ty))
    }

    /// The substitution that turns the definition of `ty` into `ty`.
    pub fn subst_of(&self, ty: Ty) -> Subst {
        Subst { of_type: self.arg_list(ty), of_method: Tys::EMPTY }
    }

    pub fn substitute(&self, ty: Ty, subst: Subst) -> Ty {
        if !self.mentions_params(ty) {
            return ty;
        }
        let kind = match self.kind(ty) {
            TyKind::Named(def, args) => {
                TyKind::Named(def, self.map_list(args, |arg| self.substitute(arg, subst)))
            }
            TyKind::Array(element) => TyKind::Array(self.substitute(element, subst)),
            TyKind::Param(number) => {
                let param = self.type_params.get(number);
                let args = if param.of_method { subst.of_method } else { subst.of_type };
                return self.items(args).get(param.index).copied().unwrap_or(ty);
            }
            TyKind::Null => return ty,
        };
        let names = self.element_names(ty);
        self.types.borrow_mut().intern(kind, names)
    }

    pub fn map_list(&self, list: Tys, change: impl FnMut(Ty) -> Ty) -> Tys {
        if list == Tys::EMPTY {
            return list;
        }
        let changed: Vec<Ty> = self.items(list).iter().copied().map(change).collect();
        self.list(&changed)
    }
}
