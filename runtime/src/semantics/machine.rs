//! A machine that is ready to run.

use std::sync::Arc;

use mvm_compiler::cord::Switches;
use mvm_compiler::diagnostic::Report;
use mvm_compiler::machine::{Construct, Expression, MachineDefinition, ModelProgram, TestOptions};
use mvm_vm::Vm;
use mvm_vm::open::Term;

use super::Node;
use super::operators::build::{self, is_recorded};
use super::operators::signature::{descendants, operands};
use super::shared::Shared;
use super::state::{self, Header};
use super::{Explorer, Subject};
use crate::graph;
use crate::{Error, Result};

/// A machine with its program loaded and its statics initialised.
#[derive(Clone)]
pub struct CompiledMachine {
    pub shared: Arc<Shared>,
    /// Its own body, or a part of it.
    body: Arc<Expression>,
    root: Node,
    /// The state before the body is entered.
    origin: Arc<[u64]>,
    /// Its graph is that of the body, cleaned up.
    is_cleaned: bool,
}

impl CompiledMachine {
    /// `vm` runs the machine's program, and `report` has the warnings of compiling it.
    pub fn new(machine: MachineDefinition, vm: Vm, report: Report) -> Result<CompiledMachine> {
        let (mut cx, mut data) = (vm.context(), Vec::new());
        if cx.initialize().and_then(|()| cx.snapshot(&[], &mut data)).is_err() {
            return Err(Error::of(&cx.failure(), &report.sources));
        }
        let shared = Arc::new(Shared::new(machine, vm, report));
        let body = Arc::new(shared.definition.body.clone());
        let initial_modes: Vec<String> =
            programs(&body).flat_map(|program| program.modes.initial.clone()).collect();
        let (header, mut origin) =
            (Header { modes: shared.modes_named(&initial_modes), ..Header::default() }, Vec::new());
        state::encode(&header, &data, &Term::clone, &mut origin);
        Ok(CompiledMachine {
            root: build::behavior(&body, &shared),
            shared,
            body,
            origin: origin.into(),
            is_cleaned: false,
        })
    }

    pub fn name(&self) -> &str {
        &self.shared.definition.name
    }

    pub fn switches(&self) -> &Switches {
        &self.shared.definition.switches
    }

    pub fn vm(&self) -> &Vm {
        &self.shared.vm
    }

    /// The warnings of compiling it, and of exploring it so far.
    pub fn report(&self) -> Report {
        self.shared.report()
    }

    pub fn header(&self) -> graph::Header {
        graph::Header { is_test_suite: is_test_suite(&self.body), ..self.shared.header() }
    }

    /// Whether its graph comes from one that the bounds have cut already.
    pub fn is_derived(&self) -> bool {
        self.is_cleaned || is_derived(&self.body)
    }

    pub fn subject(&self, explorer: Arc<dyn Explorer>) -> Subject {
        Subject {
            machine: self.shared.clone(),
            expression: self.body.clone(),
            root: self.root.clone(),
            origin: self.origin.clone(),
            variables: vec![None; self.shared.definition.variables.len()],
            explorer,
        }
    }

    /// The machine to explore in its place. Cleanup needs the whole graph, so stepping does without.
    pub fn for_exploration(&self) -> CompiledMachine {
        match self.switches().enable_exploration_cleanup && !is_derived(&self.body) {
            true => CompiledMachine {
                root: build::cleaned(&self.body, &self.shared),
                is_cleaned: true,
                ..self.clone()
            },
            false => self.clone(),
        }
    }

    /// It shares no graph with this machine, since bounds shape the graphs that constructs derive.
    pub fn with_bounds_of(&self, switches: Switches) -> CompiledMachine {
        let mut definition = self.shared.definition.clone();
        definition.switches = switches;
        let shared = Arc::new(Shared::new(definition, self.vm().clone(), self.report()));
        CompiledMachine { root: build::behavior(&self.body, &shared), shared, ..self.clone() }
    }

    /// For `construct test cases for B`: the machine `B`, and the options.
    pub fn test_basis(&self) -> Option<(CompiledMachine, TestOptions)> {
        let mut body = Expression::clone(&self.body);
        let mut inner = &mut body;
        while let Expression::Let { body, .. } | Expression::Precondition(_, body) = inner {
            inner = body;
        }
        let Expression::Construct(Construct::TestCases(options), operand, _) = inner.clone() else {
            return None;
        };
        *inner = *operand;
        Some((
            CompiledMachine {
                root: build::behavior(&body, &self.shared),
                body: Arc::new(body),
                ..self.clone()
            },
            options,
        ))
    }
}

fn is_test_suite(expression: &Expression) -> bool {
    match expression {
        Expression::Construct(Construct::TestCases(_), ..) => true,
        Expression::Construct(Construct::AcceptingPaths { .. }, body, _)
        | Expression::Let { body, .. }
        | Expression::Precondition(_, body) => is_test_suite(body),
        _ => false,
    }
}

/// Whether it is made of recorded graphs, with no more than a finite scenario around them.
fn is_derived(expression: &Expression) -> bool {
    fn is_finite(expression: &Expression) -> bool {
        match expression {
            Expression::ModelProgram(_) | Expression::Repeat { max: None, .. } | Expression::Parallel(..) => {
                false
            }
            _ => is_recorded(expression) || operands(expression).into_iter().all(is_finite),
        }
    }
    match expression {
        Expression::Construct(Construct::PointShoot { .. }, ..) => false,
        _ if is_recorded(expression) => true,
        _ => is_finite(expression) && operands(expression).into_iter().any(is_derived),
    }
}

pub fn programs(expression: &Expression) -> impl Iterator<Item = &ModelProgram> {
    descendants(expression).filter_map(|expression| match expression {
        Expression::ModelProgram(program) => Some(&**program),
        _ => None,
    })
}
