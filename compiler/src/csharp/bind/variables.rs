//! Local variables: their scopes, who changes them, and which functions capture them.

use ahash::HashMap;

use super::Binder;
use crate::csharp::Constant;
use crate::csharp::problem::{Problem, Res};
use crate::csharp::symbols::{Member, Ty};
use crate::csharp::tree::{Expr, ExprKind, Function, FunctionId, Local, LocalId, Stmt};
use crate::syntax::ast::{Ident, Name};

/// What a name in a body stands for.
#[derive(Clone)]
pub(super) enum Binding {
    Local(LocalId),
    Const(Constant, Ty),
    Function(Member),
    /// Its declaration has this problem, which each use repeats instead of a new one.
    Failed(Problem),
}

#[derive(Default)]
pub(super) struct Variables {
    /// The innermost last, each with the number of blocks that were open.
    bindings: HashMap<Name, Vec<(Binding, usize)>>,
    blocks: Vec<OpenBlock>,
}

#[derive(Default)]
struct OpenBlock {
    names: Vec<Name>,
    locals: Vec<LocalId>,
}

impl Variables {
    pub fn open(&mut self) {
        self.blocks.push(OpenBlock::default());
    }

    /// Ends the innermost block, and gives its variables and what its names meant.
    pub fn close(&mut self) -> (Vec<LocalId>, Vec<(Name, Binding)>) {
        let block = self.blocks.pop().unwrap_or_default();
        let unbind = |name: Name| Some((name.clone(), self.bindings.get_mut(&name)?.pop()?.0));
        (block.locals, block.names.into_iter().filter_map(unbind).collect())
    }

    pub fn bind(&mut self, name: Name, binding: Binding) {
        let depth = self.blocks.len();
        self.bindings.entry(name.clone()).or_default().push((binding, depth));
        self.innermost().names.push(name);
    }

    /// Puts names of an ended scope in sight again, until they are taken back.
    pub fn lend(&mut self, names: &[(Name, Binding)]) {
        for (name, binding) in names {
            let depth = self.blocks.len();
            self.bindings.entry(name.clone()).or_default().push((binding.clone(), depth));
        }
    }

    pub fn take_back(&mut self, names: &[(Name, Binding)]) {
        for (name, _) in names {
            self.bindings.get_mut(name).and_then(Vec::pop);
        }
    }

    /// Makes variables live as long as the innermost block.
    pub fn keep(&mut self, locals: impl IntoIterator<Item = LocalId>) {
        self.innermost().locals.extend(locals);
    }

    fn innermost(&mut self) -> &mut OpenBlock {
        self.blocks.last_mut().expect("a body has a block")
    }

    pub fn get(&self, name: &str) -> Option<&Binding> {
        Some(&self.bindings.get(name)?.last()?.0)
    }

    pub fn names(&self) -> Vec<Name> {
        self.blocks.iter().flat_map(|block| block.names.clone()).collect()
    }

    fn is_in_innermost(&self, name: &str) -> bool {
        let latest = self.bindings.get(name).and_then(|all| all.last());
        latest.is_some_and(|(_, depth)| *depth == self.blocks.len())
    }
}

impl Binder<'_, '_> {
    pub(super) fn new_function(&mut self, name: String, returns: Ty) -> FunctionId {
        self.body.functions.push(Function {
            name,
            span: self.span,
            params: Vec::new(),
            out_params: Vec::new(),
            returns,
            yields: None,
            body: Vec::new(),
            captures: Vec::new(),
            inner: Vec::new(),
        });
        self.body.functions.len() - 1
    }

    pub(super) fn function(&mut self) -> &mut Function {
        &mut self.body.functions[self.frame.function]
    }

    pub(super) fn new_local(&mut self, name: Name, ty: Ty) -> LocalId {
        self.body.locals.push(Local {
            name,
            ty,
            function: self.frame.function,
            is_ref: false,
            is_readonly: false,
            starts_empty: true,
            is_mutated: false,
            is_captured: false,
        });
        self.body.locals.len() - 1
    }

    /// A variable with no name, which lives as long as the innermost block.
    pub(super) fn hidden_local(&mut self, ty: Ty) -> LocalId {
        let local = self.new_local(Name::default(), ty);
        self.variables.keep([local]);
        local
    }

    pub(super) fn declare(&mut self, ident: &Ident, ty: Ty) -> LocalId {
        let local = self.new_local(ident.name.clone(), ty);
        self.variables.keep([local]);
        self.bind_name(ident, Binding::Local(local));
        local
    }

    pub(super) fn bind_name(&mut self, ident: &Ident, binding: Binding) {
        if self.variables.is_in_innermost(&ident.name) && &*ident.name != "_" {
            let message = format!("`{}` is already declared in this scope", ident.name);
            self.body.problems.push(Problem::error(ident.span, message));
        }
        self.variables.bind(ident.name.clone(), binding);
    }

    /// Binds statements in a scope of their own.
    pub(super) fn block_of(&mut self, bind: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Res<()>) -> Stmt {
        let mut statements = Vec::new();
        self.variables.open();
        if let Err(problem) = bind(self, &mut statements) {
            statements = vec![Stmt::Expr(self.recover(Err(problem), Ty::VOID))];
        }
        Stmt::Block(self.variables.close().0, statements)
    }

    pub(super) fn local(&self, local: LocalId) -> Expr {
        self.node(ExprKind::Local(local), self.body.locals[local].ty)
    }

    /// A use of a variable that may belong to an enclosing function.
    pub(super) fn use_local(&mut self, id: LocalId) -> Res<Expr> {
        let local = &self.body.locals[id];
        if local.function != self.frame.function {
            if local.is_ref {
                return self
                    .fail(format!("a lambda or local function cannot use the reference `{}`", local.name));
            }
            self.function().captures.push(id);
        }
        Ok(self.local(id))
    }

    /// Notes that a variable, or the struct that it is a part of, may change.
    pub(super) fn mark_mutated(&mut self, mut variable: &Expr) {
        loop {
            match &variable.kind {
                ExprKind::Local(local) => return self.body.locals[*local].is_mutated = true,
                ExprKind::Field(Some(outer), _) if !self.sym.is_reference_type(outer.ty) => variable = outer,
                _ => return,
            }
        }
    }

    /// Gives each function the captures of those inside it. Lambdas of rejected overloads are inside none.
    pub(super) fn close_captures(&mut self) {
        let (functions, locals) = (&mut self.body.functions, &mut self.body.locals);
        let mut changed = functions.len() > 1;
        while std::mem::take(&mut changed) {
            for id in (1..functions.len()).rev() {
                let inherited = functions[id].inner.iter().flat_map(|&inner| &functions[inner].captures);
                let mut all: Vec<LocalId> = inherited
                    .chain(&functions[id].captures)
                    .copied()
                    .filter(|&local| locals[local].function != id)
                    .collect();
                all.sort_unstable();
                all.dedup();
                changed |= all != functions[id].captures;
                functions[id].captures = all;
            }
        }
        for &local in functions.iter().flat_map(|function| &function.captures) {
            locals[local].is_captured = true;
        }
    }
}
