//! A compiled Cord machine.

use std::sync::{Arc, Mutex, PoisonError};

use mvm_compiler::cord::Switches;
use mvm_compiler::diagnostic::Report;
use mvm_vm::FuncId;

use crate::Result;
use crate::explore::{Exploration, Explorer, Identity, Keep, Options, Packing, Walker};
use crate::graph::{Graph, Slowdown};
use crate::semantics::{CompiledMachine, Subject};
use crate::transform::TestOptions;

/// A machine with all the code that it reaches. Clones share it, also between threads, and the
/// last one to be dropped frees the native code.
#[derive(Clone)]
pub struct Machine {
    compiled: Arc<CompiledMachine>,
    identity: Identity,
    slowdowns: Arc<Mutex<Vec<Slowdown>>>,
}

impl Machine {
    pub(crate) fn new(compiled: CompiledMachine) -> Self {
        Self { compiled: Arc::new(compiled), identity: Identity::unique(), slowdowns: Arc::default() }
    }

    pub(crate) fn compiled(&self) -> &CompiledMachine {
        &self.compiled
    }

    /// The same code under the bounds of `switches`, which must otherwise be its own.
    pub(crate) fn with_bounds_of(&self, switches: Switches) -> Self {
        Self::new(self.compiled.with_bounds_of(switches))
    }

    /// What a system is tested against: for `construct test cases for B` that is `B`.
    pub(crate) fn test_basis(&self) -> (Self, TestOptions) {
        match self.compiled.test_basis() {
            Some((basis, options)) => (Self::new(basis), options),
            None => (self.clone(), TestOptions::default()),
        }
    }

    /// Its name in the script.
    pub fn name(&self) -> &str {
        self.compiled.name()
    }

    /// Its switches, with the overrides applied.
    pub fn switches(&self) -> &Switches {
        self.compiled.switches()
    }

    /// What compiling and exploring it has warned of so far.
    pub fn warnings(&self) -> Report {
        self.compiled.report()
    }

    /// Whether its code has read the system's clock, so that another run may differ.
    pub fn has_read_clock(&self) -> bool {
        self.compiled.vm().has_read_clock()
    }

    /// Visits every state that the machine reaches within its bounds.
    pub fn explore(&self, options: &Options) -> Result<Exploration> {
        let explored = self.compiled.for_exploration();
        let explorer = Explorer::new(&explored, options);
        let exploration = explorer.explore(&explored);
        *self.slowdowns.lock().unwrap_or_else(PoisonError::into_inner) = explorer.costs().slowdowns.clone();
        exploration
    }

    /// The rules that its last exploration could not speed up, and why. A short one does not try.
    pub fn slowdowns(&self) -> Vec<Slowdown> {
        self.slowdowns.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Its behavior, whose constructs are explored under `options`.
    pub(crate) fn subject(&self, options: &Options) -> Subject {
        self.compiled.subject(Explorer::new(&self.compiled, options))
    }

    /// Explores with the default options, and keeps every step.
    pub fn graph(&self) -> Result<Graph> {
        let options = Options { keep: Keep::Graph, ..Options::default() };
        Ok(self.explore(&options)?.graph.expect("it was asked for"))
    }

    /// A walker in the initial state, to step through the machine by hand.
    pub fn walker(&self) -> Result<Walker> {
        self.walker_with(Packing::Auto)
    }

    /// The same, with a say in how it holds its states.
    pub fn walker_with(&self, packing: Packing) -> Result<Walker> {
        Walker::new(self.subject(&Options { packing, ..Options::default() }), packing, self.identity)
    }

    /// The bytecode of every function that it reaches.
    pub fn disassemble(&self, optimized: bool) -> String {
        let vm = self.compiled.vm();
        let ids = (0..vm.program().functions.len() as u32).map(FuncId);
        super::model::listing(vm, ids, optimized)
    }
}
