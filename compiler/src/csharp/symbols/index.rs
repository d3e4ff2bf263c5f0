//! The index of namespaces and type definitions.
//!
//! A file of the library is parsed and indexed only when one of its types is needed.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use ahash::{HashMap, HashSet};
use indexmap::IndexMap;
use smallvec::SmallVec;

use super::hierarchy::Bases;
use super::members::MemberTable;
use super::types::PREDEFINED;
use super::{Scope, ScopeKind, Symbols, Table, Ty, Tys};
use crate::csharp::ProjectId;
use crate::source::FileId;
use crate::syntax::ast::{self, Modifiers, Name, TypeDeclKind};

/// The project that the class library counts as.
pub(in crate::csharp) const LIBRARY: ProjectId = ProjectId::MAX;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::csharp) struct NamespaceId(u32);

impl NamespaceId {
    pub const GLOBAL: NamespaceId = NamespaceId(0);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(in crate::csharp) struct DefId(pub(super) u32);

#[derive(Default)]
pub(in crate::csharp) struct Namespace<'w> {
    pub full_name: String,
    pub children: RefCell<HashMap<&'w str, NamespaceId>>,
    /// Several for one name if they differ in arity or in project.
    pub types: RefCell<HashMap<&'w str, SmallVec<[DefId; 1]>>>,
    /// The classes that declare an extension method, by its name.
    pub extension_methods: RefCell<HashMap<&'w str, SmallVec<[DefId; 1]>>>,
}

/// A class, struct, interface, enum or delegate, before type arguments are given.
pub(in crate::csharp) struct Def<'w> {
    pub name: Name,
    pub arity: usize,
    pub namespace: NamespaceId,
    pub outer: Option<DefId>,
    pub project: ProjectId,
    pub(super) library_files: RefCell<SmallVec<[usize; 1]>>,
    /// Each partial declaration, with the scope around it.
    pub(super) declarations: RefCell<SmallVec<[(&'w ast::TypeDecl, Scope); 1]>>,
    pub(super) header: OnceCell<Rc<Header<'w>>>,
    pub(super) bases: RefCell<Option<Rc<Bases>>>,
    pub(super) members: OnceCell<Rc<MemberTable>>,
}

/// What is known of a definition without resolving any name.
pub(in crate::csharp) struct Header<'w> {
    pub kind: TypeDeclKind,
    pub modifiers: Modifiers,
    pub is_record: bool,
    /// The type as its own code sees it: its arguments are its parameters.
    pub this: Ty,
    pub parts: Vec<Part<'w>>,
    pub nested: IndexMap<(&'w str, usize), DefId, ahash::RandomState>,
}

#[derive(Clone, Copy)]
pub(in crate::csharp) struct Part<'w> {
    pub syntax: &'w ast::TypeDecl,
    /// For the base list: it has the type parameters, but not the members.
    pub head: Scope,
    pub inside: Scope,
}

#[derive(Default)]
pub(in crate::csharp) struct Index<'w> {
    namespaces: Table<Namespace<'w>>,
    pub(super) defs: Table<Def<'w>>,
    loaded_files: RefCell<HashSet<usize>>,
    pub(super) global_usings: RefCell<Vec<(ProjectId, &'w ast::Using)>>,
    /// The library's files with an extension method, by its name.
    library_extensions: OnceCell<HashMap<&'w str, Vec<(&'w str, usize)>>>,
    pub(super) base_names: OnceCell<HashSet<&'w str>>,
    /// Each user file with its outermost scope.
    pub units: RefCell<Vec<(&'w ast::Unit, Scope)>>,
    /// The user's top-level types, in the order of the sources.
    pub declared: RefCell<Vec<DefId>>,
}

impl<'w> Def<'w> {
    pub(super) fn new(name: Name, arity: usize, namespace: NamespaceId, project: ProjectId) -> Self {
        Def {
            name,
            arity,
            namespace,
            outer: None,
            project,
            library_files: RefCell::default(),
            declarations: RefCell::default(),
            header: OnceCell::new(),
            bases: RefCell::default(),
            members: OnceCell::new(),
        }
    }
}

impl<'w> Symbols<'w> {
    pub(super) fn index_sources(&self) {
        self.index.namespaces.push(Namespace::default());
        let system = self.declare_namespace(NamespaceId::GLOBAL, "System");
        for (_, name, _) in PREDEFINED {
            self.declare_def(system, name, 0, LIBRARY);
        }
        for entry in self.sources.library_types() {
            let names = entry.namespace.split('.').filter(|name| !name.is_empty());
            let namespace =
                names.fold(NamespaceId::GLOBAL, |outer, name| self.declare_namespace(outer, name));
            let def = self.declare_def(namespace, entry.name, entry.arity, LIBRARY);
            self.def(def).library_files.borrow_mut().push(entry.file);
        }
        for (project, unit) in self.sources.units() {
            let scope = self.index_namespace(&unit.root, NamespaceId::GLOBAL, None, project);
            self.index.units.borrow_mut().push((unit, scope));
        }
    }

    fn declare_namespace(&self, outer: NamespaceId, name: &'w str) -> NamespaceId {
        let outer = self.namespace(outer);
        let mut children = outer.children.borrow_mut();
        *children.entry(name).or_insert_with(|| {
            let dot = if outer.full_name.is_empty() { "" } else { "." };
            NamespaceId(self.index.namespaces.push(Namespace {
                full_name: format!("{}{dot}{name}", outer.full_name),
                ..Namespace::default()
            }))
        })
    }

    fn declare_def(&self, home: NamespaceId, name: &'w str, arity: usize, project: ProjectId) -> DefId {
        let namespace = self.namespace(home);
        let mut types = namespace.types.borrow_mut();
        let namesakes = types.entry(name).or_default();
        let is_same = |&id: &DefId| (self.def(id).arity, self.def(id).project) == (arity, project);
        namesakes.iter().copied().find(is_same).unwrap_or_else(|| {
            let id = DefId(self.index.defs.push(Def::new(name.into(), arity, home, project)));
            namesakes.push(id);
            if project != LIBRARY {
                self.index.declared.borrow_mut().push(id);
            }
            id
        })
    }

    fn index_namespace(
        &self,
        syntax: &'w ast::Namespace,
        mut namespace: NamespaceId,
        outer: Option<Scope>,
        project: ProjectId,
    ) -> Scope {
        let mut scope = outer.unwrap_or_else(|| self.root_scope(project));
        for part in &syntax.name {
            namespace = self.declare_namespace(namespace, &part.name);
            scope = self.add_scope(scope, ScopeKind::Namespace(namespace));
        }
        if outer.is_none() || !syntax.usings.is_empty() {
            let usings = Cow::Borrowed(syntax.usings.as_slice());
            scope = self.add_imports(scope, usings, outer.is_none(), false);
            let global = syntax.usings.iter().filter(|using| using.is_global);
            self.index.global_usings.borrow_mut().extend(global.map(|using| (project, using)));
        }
        for decl in &syntax.types {
            let id = self.declare_def(namespace, &decl.name.name, decl.type_params.len(), project);
            self.def(id).declarations.borrow_mut().push((decl, scope));
            if decl.modifiers.has(Modifiers::STATIC | Modifiers::PARTIAL) {
                self.index_extensions(namespace, id, decl);
            }
        }
        for inner in &syntax.namespaces {
            self.index_namespace(inner, namespace, Some(scope), project);
        }
        scope
    }

    fn index_extensions(&self, namespace: NamespaceId, class: DefId, decl: &'w ast::TypeDecl) {
        let namespace = self.namespace(namespace);
        let mut by_name = namespace.extension_methods.borrow_mut();
        for member in &decl.members {
            if let ast::MemberKind::Method(method) = &member.kind
                && method.params.first().is_some_and(|first| first.is_this)
            {
                let classes = by_name.entry(&member.name.name).or_default();
                if !classes.contains(&class) {
                    classes.push(class);
                }
            }
        }
    }

    fn load_library_file(&self, file: usize) {
        if self.index.loaded_files.borrow_mut().insert(file) {
            let unit = self.sources.library_unit(file);
            self.index_namespace(&unit.root, NamespaceId::GLOBAL, None, LIBRARY);
        }
    }

    /// Loads the library's extension methods of this name in this namespace.
    pub(super) fn load_extensions(&self, namespace: &str, name: &str) {
        let by_name = self.index.library_extensions.get_or_init(|| {
            let mut by_name: HashMap<_, Vec<_>> = HashMap::default();
            for entry in self.sources.library_extensions() {
                by_name.entry(entry.name).or_default().push((entry.namespace, entry.file));
            }
            by_name
        });
        for &(home, file) in by_name.get(name).into_iter().flatten() {
            if home == namespace {
                self.load_library_file(file);
            }
        }
    }

    /// Whether a file has this `#if` symbol. Code outside C# files has those of the main project.
    pub fn defines(&self, file: FileId, symbol: &str) -> bool {
        let units = self.index.units.borrow();
        let own = units.iter().find(|(unit, _)| unit.file == file).or(units.first());
        own.is_some_and(|(unit, _)| unit.symbols.iter().any(|defined| defined == symbol))
    }

    pub fn namespace(&self, id: NamespaceId) -> Rc<Namespace<'w>> {
        self.index.namespaces.get(id.0)
    }

    pub fn namespaces(&self) -> impl Iterator<Item = Rc<Namespace<'w>>> {
        (0..self.index.namespaces.len()).map(|id| self.index.namespaces.get(id))
    }

    pub fn def(&self, id: DefId) -> Rc<Def<'w>> {
        self.index.defs.get(id.0)
    }

    pub fn header(&self, id: DefId) -> Rc<Header<'w>> {
        let def = self.def(id);
        def.header.get_or_init(|| Rc::new(self.read_header(id, &def))).clone()
    }

    fn read_header(&self, id: DefId, def: &Def<'w>) -> Header<'w> {
        for file in def.library_files.take() {
            self.load_library_file(file);
        }
        let declarations = def.declarations.borrow().clone();
        let mut header = Header {
            kind: TypeDeclKind::Struct,
            modifiers: Modifiers::default(),
            is_record: false,
            this: self.named(id, &[]),
            parts: Vec::new(),
            nested: IndexMap::default(),
        };
        let outer_params = def.outer.map_or(Tys::EMPTY, |outer| self.arg_list(self.header(outer).this));
        let constrained = declarations
            .iter()
            .rev()
            .max_by_key(|(syntax, _)| syntax.type_params.iter().any(|param| !param.constraints.is_empty()));
        let Some(&(first, around)) = constrained else {
            return header;
        };
        let (_, params) = self.add_type_params(around, outer_params, first.type_params.clone(), false);
        header.this = self.named(id, &self.items(params));
        header.kind = first.kind;
        header.is_record = first.is_record;
        for (syntax, around) in declarations {
            let head = match def.arity {
                0 => around,
                _ => self.add_scope(around, ScopeKind::TypeParams(params.into())),
            };
            let inside = self.add_scope(head, ScopeKind::Type(header.this));
            header.modifiers = header.modifiers | syntax.modifiers;
            header.parts.push(Part { syntax, head, inside });
            for decl in &syntax.nested {
                let key = (&*decl.name.name, decl.type_params.len());
                let nested = *header.nested.entry(key).or_insert_with(|| {
                    DefId(self.index.defs.push(Def {
                        outer: Some(id),
                        ..Def::new(decl.name.name.clone(), key.1, def.namespace, def.project)
                    }))
                });
                self.def(nested).declarations.borrow_mut().push((decl, inside));
            }
        }
        header
    }

    /// Whether `ty` is this top-level type of the library, with any arguments.
    pub fn is_library(&self, ty: Ty, namespace: &str, name: &str) -> bool {
        self.def_of(ty).map(|id| self.def(id)).is_some_and(|def| {
            def.project == LIBRARY
                && *def.name == *name
                && def.outer.is_none()
                && self.namespace(def.namespace).full_name == namespace
        })
    }

    pub fn is_from_library(&self, ty: Ty) -> bool {
        self.def_of(ty).is_none_or(|id| self.def(id).project == LIBRARY)
    }
}
