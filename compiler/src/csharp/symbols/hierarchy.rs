//! Base classes and interfaces, and the subtype relation that they make.

use std::rc::Rc;

use ahash::HashSet;
use indexmap::IndexSet;

use super::{DefId, LIBRARY, Symbols, Ty, TyKind};
use crate::csharp::problem::{Problem, with_stack};
use crate::syntax::ast::{self, Modifiers, TypeDeclKind, TypeKind, Variance};

/// From how many of the user's definitions a type may derive.
const MOST_ANCESTORS: usize = 256;
/// How many supertypes a type may have. Only inheritance that expands without end comes near.
const MOST_SUPERTYPES: usize = 2000;
/// How deep variance is followed into type arguments.
const DEEPEST_VARIANCE: u32 = 24;

/// What a definition's base list says, in terms of its type parameters.
#[derive(Default)]
pub(in crate::csharp) struct Bases {
    pub class: Option<Ty>,
    pub interfaces: Vec<Ty>,
    /// Why an entry that may be the base class has been left out.
    pub problem: Option<Problem>,
}

impl<'w> Symbols<'w> {
    pub fn bases(&self, id: DefId) -> Rc<Bases> {
        let def = self.def(id);
        if let Some(known) = &*def.bases.borrow() {
            return known.clone();
        }
        // A name in the base list may be looked for among the bases of this very type.
        def.bases.replace(Some(Rc::default()));
        let bases = Rc::new(with_stack(|| self.read_bases(id)));
        def.bases.replace(Some(bases.clone()));
        bases
    }

    fn read_bases(&self, id: DefId) -> Bases {
        let header = self.header(id);
        let mut bases = Bases::default();
        let listed = header.parts.iter().filter(|_| header.kind != TypeDeclKind::Enum);
        for (part, syntax) in listed.flat_map(|part| part.syntax.bases.iter().map(move |ty| (part, ty))) {
            match self.resolve_type(part.head, syntax) {
                Ok(base) if let Some(fault) = self.ancestry_fault(base, id) => {
                    let message = format!("`{}` {fault}", self.def(id).name);
                    bases.problem = Some(Problem::error(syntax.span, message));
                }
                Ok(base) if self.is_interface(base) => bases.interfaces.push(base),
                Ok(base) if header.kind == TypeDeclKind::Class && self.can_be_base(base, id) => {
                    bases.class = Some(base);
                }
                Ok(base) => {
                    let message =
                        format!("`{}` cannot derive from `{}`", self.def(id).name, self.display(base));
                    bases.problem = Some(Problem::error(syntax.span, message));
                }
                Err(_) if is_named_like_interface(syntax) => {}
                Err(problem) => bases.problem = Some(problem),
            }
        }
        let library = |name, args: &[Ty]| self.type_named(name, args, LIBRARY);
        if header.is_record {
            bases.interfaces.extend(library("System.IEquatable", &[header.this]));
        }
        bases.class = bases.class.or_else(|| match header.kind {
            TypeDeclKind::Class if header.this != Ty::OBJECT => Some(Ty::OBJECT),
            TypeDeclKind::Struct => library("System.ValueType", &[]),
            TypeDeclKind::Enum => library("System.Enum", &[]),
            TypeDeclKind::Delegate => library("System.MulticastDelegate", &[]),
            _ => None,
        });
        bases
    }

    fn can_be_base(&self, base: Ty, derived: DefId) -> bool {
        // The library's code knows the layout of what derives from these.
        let is_special = || {
            ["Array", "Delegate", "MulticastDelegate", "Enum", "ValueType"]
                .iter()
                .any(|name| self.is_library(base, "System", name))
                || self.is_library(base, "Microsoft.Modeling", "ImmutableItems")
        };
        self.decl_kind(base) == Some(TypeDeclKind::Class)
            && (self.def(derived).project == LIBRARY || !(self.is_sealed(base) || is_special()))
    }

    /// Why the definition `derived` cannot have `base` in its base list.
    fn ancestry_fault(&self, base: Ty, derived: DefId) -> Option<String> {
        let mut seen: IndexSet<DefId, ahash::RandomState> = self.def_of(base).into_iter().collect();
        let mut next = 0;
        while let Some(&id) = seen.get_index(next) {
            next += 1;
            if id == derived {
                return Some("derives from itself".to_owned());
            } else if next > MOST_ANCESTORS {
                return Some(format!("has more than {MOST_ANCESTORS} base types"));
            } else if self.def(id).project != LIBRARY {
                let bases = self.bases(id);
                seen.extend(
                    bases.class.iter().chain(&bases.interfaces).filter_map(|&base| self.def_of(base)),
                );
            }
        }
        None
    }

    /// Whether the type has no instances of its own.
    pub fn is_abstract(&self, ty: Ty) -> bool {
        let modifiers = self.def_of(ty).map(|def| self.header(def).modifiers);
        self.is_interface(ty) || modifiers.is_some_and(|all| all.has(Modifiers::ABSTRACT | Modifiers::STATIC))
    }

    pub fn is_sealed(&self, ty: Ty) -> bool {
        match self.kind(ty) {
            TyKind::Named(id, _) => {
                let header = self.header(id);
                header.modifiers.has(Modifiers::SEALED | Modifiers::STATIC)
                    || !matches!(header.kind, TypeDeclKind::Class | TypeDeclKind::Interface)
            }
            TyKind::Array(element) => self.is_sealed(element),
            TyKind::Param(_) | TyKind::Null => false,
        }
    }

    /// Whether no class derives from `ty`: it is sealed, or the user's and named in no base list.
    pub fn is_final(&self, ty: Ty) -> bool {
        let is_extended =
            |id: DefId| self.index.base_names.get_or_init(|| self.base_names()).contains(&*self.def(id).name);
        self.is_sealed(ty) || (!self.is_from_library(ty) && !self.def_of(ty).is_some_and(is_extended))
    }

    /// The last part of each name in the user's base lists, and of each aliased name.
    fn base_names(&self) -> HashSet<&'w str> {
        let mut namespaces: Vec<&ast::Namespace> =
            self.index.units.borrow().iter().map(|(unit, _)| &unit.root).collect();
        let (mut types, mut named) = (Vec::new(), Vec::new());
        while let Some(namespace) = namespaces.pop() {
            namespaces.extend(&namespace.namespaces);
            types.extend(&namespace.types);
            named.extend(
                namespace.usings.iter().filter(|using| using.alias.is_some()).map(|using| &using.target),
            );
        }
        while let Some(decl) = types.pop() {
            types.extend(&decl.nested);
            named.extend(&decl.bases);
        }
        named.into_iter().filter_map(last_name).collect()
    }

    pub fn enum_underlying(&self, ty: Ty) -> Option<Ty> {
        if !self.is_enum(ty) {
            return None;
        }
        let part = *self.header(self.def_of(ty)?).parts.first()?;
        let declared = part.syntax.bases.first().and_then(|base| self.resolve_type(part.head, base).ok());
        Some(declared.filter(|ty| ty.is_integral()).unwrap_or(Ty::INT))
    }

    /// The class that holds an array's members counts as its base.
    pub fn base_class(&self, ty: Ty) -> Option<Ty> {
        match self.kind(ty) {
            TyKind::Named(id, _) => Some(self.substitute(self.bases(id).class?, self.subst_of(ty))),
            TyKind::Array(element) => self.type_named("Mvm.ArrayOf", &[element], LIBRARY),
            TyKind::Param(_) | TyKind::Null => None,
        }
    }

    /// `ty`, its base class, and so on.
    pub fn base_chain(&self, ty: Ty) -> impl Iterator<Item = Ty> {
        let mut last = None;
        // Not `successors`, which would resolve each base before it is asked for.
        std::iter::from_fn(move || {
            last = Some(last.map_or(Some(ty), |last| self.base_class(last))?);
            last
        })
    }

    /// Why members of `ty` may be missing.
    pub fn missing_base(&self, ty: Ty) -> Option<Problem> {
        self.base_chain(ty).find_map(|ty| self.bases(self.def_of(ty)?).problem.clone())
    }

    /// The interfaces in the base list of `ty`, or the types in its constraints.
    pub fn listed_supertypes(&self, ty: Ty) -> Vec<Ty> {
        let Some(id) = self.def_of(ty) else {
            return self.bounds(ty);
        };
        let instantiate = |&interface: &Ty| self.substitute(interface, self.subst_of(ty));
        self.bases(id).interfaces.iter().map(instantiate).collect()
    }

    /// `ty` and every type that it is declared to be: classes first, derived before base; `object` last.
    pub fn supertypes(&self, ty: Ty) -> Rc<[Ty]> {
        if let Some(known) = self.supertypes.borrow().get(&ty) {
            return known.clone();
        }
        let mut all: Vec<Ty> = self.base_chain(ty).filter(|&base| base != Ty::OBJECT).collect();
        let mut next = 0;
        while next < all.len().min(MOST_SUPERTYPES) {
            for listed in self.listed_supertypes(all[next]) {
                for base in self.base_chain(listed) {
                    if base != Ty::OBJECT && !all.contains(&base) {
                        all.push(base);
                    }
                }
            }
            next += 1;
        }
        all[usize::from(ty != Ty::OBJECT)..].sort_by_key(|&base| self.is_interface(base));
        all.push(Ty::OBJECT);
        let all: Rc<[Ty]> = all.into();
        self.supertypes.borrow_mut().insert(ty, all.clone());
        all
    }

    /// The supertypes of `ty` that are made from the definition `of`.
    pub fn supertypes_from(&self, ty: Ty, of: DefId) -> Vec<Ty> {
        let all = self.supertypes(ty);
        all.iter().copied().filter(|&base| self.def_of(base) == Some(of)).collect()
    }

    /// Whether each value of `ty` is an `of`, as it is or boxed.
    pub fn is_subtype(&self, ty: Ty, of: Ty) -> bool {
        let (ty, of) = (self.erased(ty), self.erased(of));
        if ty == of || of == Ty::OBJECT {
            return ty != Ty::VOID;
        }
        if of.keyword().is_some() {
            return false;
        }
        if let (Some((from, rank)), Some((to, other_rank))) = (self.array_shape(ty), self.array_shape(of)) {
            return rank == other_rank && self.is_reference_subtype(from, to);
        }
        if let (TyKind::Array(element), [wanted]) = (self.kind(ty), &*self.args(of))
            && element != *wanted
            && self.is_interface(of)
            && self.is_reference_subtype(element, *wanted)
        {
            return self.is_subtype(self.array_of(*wanted), of);
        }
        self.supertypes(ty).iter().any(|&base| self.is_variant_of(base, of))
    }

    fn is_reference_subtype(&self, ty: Ty, of: Ty) -> bool {
        if self.variance_depth.get() == DEEPEST_VARIANCE || !self.is_reference_type(ty) {
            return false;
        }
        self.variance_depth.update(|depth| depth + 1);
        let holds = self.is_subtype(ty, of);
        self.variance_depth.update(|depth| depth - 1);
        holds
    }

    /// Whether `ty` is `of`, or differs only in arguments as far as their variance allows.
    pub fn is_variant_of(&self, ty: Ty, of: Ty) -> bool {
        let Some(id) = self.def_of(ty).filter(|&id| ty != of && self.def_of(of) == Some(id)) else {
            return ty == of;
        };
        let (args, wanted) = (self.args(ty), self.args(of));
        (0..args.len()).all(|at| {
            self.same(args[at], wanted[at])
                || match self.variance(id, at) {
                    Variance::Out => self.is_reference_subtype(args[at], wanted[at]),
                    Variance::In => self.is_reference_subtype(wanted[at], args[at]),
                    Variance::Invariant => false,
                }
        })
    }

    pub fn variance(&self, id: DefId, position: usize) -> Variance {
        let header = self.header(id);
        let may_vary = matches!(header.kind, TypeDeclKind::Interface | TypeDeclKind::Delegate);
        let param = self.as_param(self.args(header.this)[position]).filter(|_| may_vary);
        param.map_or(Variance::Invariant, |param| param.syntax.variance)
    }

    /// The `T` of the `IEnumerable<T>` that `ty` is.
    pub fn enumerated_type(&self, ty: Ty) -> Option<Ty> {
        let is_enumerable = |&&base: &&Ty| self.is_library(base, "System.Collections.Generic", "IEnumerable");
        Some(self.args(*self.supertypes(ty).iter().find(is_enumerable)?)[0])
    }
}

/// `IAdapter`, by .NET's convention. A class loses nothing by such a base that has no source.
fn is_named_like_interface(ty: &ast::Type) -> bool {
    let name = last_name(ty).and_then(|name| name.strip_prefix('I'));
    name.is_some_and(|rest| rest.starts_with(char::is_uppercase))
}

fn last_name(ty: &ast::Type) -> Option<&str> {
    match &ty.kind {
        TypeKind::Named(path) => Some(&path.segments.last()?.ident.name),
        _ => None,
    }
}
