//! A compiled Cord machine.

use std::sync::{Arc, OnceLock};

use mvm_compiler::cord::Switches;
use mvm_compiler::diagnostic::Report;
use mvm_vm::FuncId;

use crate::Result;
use crate::behavior::{CompiledMachine, Moves, Shortcut};
use crate::explore::{BatchExpander, Expanders, Exploration, Identity, Keep, Options, Subject, Walker};
use crate::graph::Graph;
use crate::packed::Attempts;
use crate::transform::TestOptions;

/// A machine with all the code that it reaches. Clones share it, also between threads, and the
/// last one to be dropped frees the native code.
#[derive(Clone)]
pub struct Machine {
    compiled: Arc<CompiledMachine>,
    identity: Identity,
    /// For its walkers.
    moves: Arc<OnceLock<Option<Arc<Moves>>>>,
}

impl Machine {
    pub(crate) fn new(compiled: CompiledMachine) -> Self {
        Self { compiled: Arc::new(compiled), identity: Identity::unique(), moves: Arc::default() }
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

    pub fn name(&self) -> &str {
        self.compiled.name()
    }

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

    pub fn explore(&self, options: &Options) -> Result<Exploration> {
        let explored = self.for_exploration();
        let attempts = Attempts::new(&explored.compiled);
        explored.subject(options, &|| attempts.next()).explore(options)
    }

    pub(crate) fn for_exploration(&self) -> Self {
        Self::new(self.compiled.for_exploration())
    }

    pub(crate) fn subject<'a>(
        &self,
        options: &Options,
        next_fast: &'a dyn Fn() -> Option<Box<dyn BatchExpander>>,
    ) -> Subject<'a> {
        Subject {
            header: self.compiled.header(),
            bounds: self.compiled.bounds(),
            expanders: self.expanders(options),
            next_fast,
        }
    }

    /// Explores with the default options, and keeps every step.
    pub fn graph(&self) -> Result<Graph> {
        let options = Options { keep: Keep::Graph, ..Options::default() };
        Ok(self.explore(&options)?.graph.expect("it was asked for"))
    }

    /// A walker in the initial state, to step through the machine by hand.
    pub fn walker(&self) -> Result<Walker> {
        let moves = self.moves.get_or_init(|| Moves::of(&self.compiled).map(Arc::new));
        let shortcut = moves.clone().map(|moves| Shortcut::new(moves, &self.compiled));
        Walker::new(&self.expanders(&Options::default()), shortcut, self.identity)
    }

    fn expanders(&self, options: &Options) -> Expanders {
        let (compiled, options) = (self.compiled.clone(), options.clone());
        Arc::new(move || compiled.expander(&options))
    }

    /// The bytecode of every function that it reaches.
    pub fn disassemble(&self, optimized: bool) -> String {
        let vm = self.compiled.vm();
        let ids = (0..vm.program().functions.len() as u32).map(FuncId);
        super::model::listing(vm, ids, optimized)
    }
}
