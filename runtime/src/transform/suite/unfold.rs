//! Turns tests into a graph of the machine's own steps, numbered test by test.

use ahash::AHashMap;
use mvm_vm::open::Constraint;

use super::course::{Course, Parts};
use super::store::{NodeId, Tests};
use crate::graph::{Budget, Flags, GraphBuilder, Label, LabelId, StateId, StepId, StepKind, Stopped};
use crate::transform::terrain::Terrain;
use crate::transform::{Derived, NO_STATE, graph_bytes, with_end_flag};

pub(super) fn unfold(
    tests: Tests,
    course: &Course,
    terrain: &Terrain,
    budget: &Budget,
) -> Result<Derived, Stopped> {
    budget.allocate(tests.node_count() * size_of::<Copied>())?;
    let mut suite = Suite {
        course,
        terrain,
        budget,
        tests: &tests,
        builder: GraphBuilder::derived_from(course.machine),
        origins: Vec::new(),
        copies: vec![Copied { id: NO_STATE, inside: NO_STATE }; tests.node_count()],
        other_insides: AHashMap::new(),
        pending: Vec::new(),
        ends: Vec::new(),
        checked: Vec::new(),
        checks: AHashMap::new(),
    };
    for &root in &tests.roots {
        let initial = suite.id_of(root);
        suite.builder.add_initial(initial);
        while let Some(node) = suite.pending.pop() {
            suite.add_steps(node)?;
        }
    }
    let Suite { mut builder, origins, ends, checked, .. } = suite;
    drop(tests);

    // In a loop of their own, the reads of these scattered states overlap.
    for origins in origins.chunks(1 << 12) {
        budget.allocate(graph_bytes(origins.len(), 0))?;
        for &origin in origins {
            builder.add_state(with_end_flag(course.machine.state(origin).clone(), true));
        }
    }
    let bounds = (course.graph.states().iter()).fold(Flags::NONE, |all, state| all | state.flags);
    for (id, end) in ends {
        let state = builder.state_mut(id);
        // Only a bound kept this test from going on.
        if !terrain.accepts(end) && course.graph.step_ids_from(end).any(|step| !terrain.is_coverable(step)) {
            state.flags |= bounds & Flags::STOPPED;
        }
        *state = with_end_flag(std::mem::take(state), false);
    }
    checked.into_iter().for_each(|id| builder.state_mut(id).flags = Flags::NONE);
    budget.allocate(builder.state_count() * size_of::<[u32; 2]>() + graph_bytes(0, builder.step_count()))?;
    let mut graph = builder.finish();
    graph.header.is_test_suite = true;
    Ok(Derived { graph, origins, warnings: Vec::new() })
}

/// A node's state in the suite, and the first state that leads there by a joined return.
#[derive(Clone, Copy)]
struct Copied {
    id: StateId,
    inside: StateId,
}

/// A suite's steps in the making.
struct Suite<'t> {
    course: &'t Course<'t>,
    terrain: &'t Terrain<'t>,
    budget: &'t Budget,
    tests: &'t Tests,
    builder: GraphBuilder,
    origins: Vec<StateId>,
    /// By node.
    copies: Vec<Copied>,
    /// The states inside calls that `copies` has no room for, by origin and by the node after them.
    other_insides: AHashMap<(StateId, NodeId), StateId>,
    /// The nodes that have a state and no steps yet.
    pending: Vec<NodeId>,
    /// The states without steps, each with its state of the course.
    ends: Vec<(StateId, StateId)>,
    /// The states after checks.
    checked: Vec<StateId>,
    /// The label of the check before each call.
    checks: AHashMap<LabelId, LabelId>,
}

impl<'t> Suite<'t> {
    fn add_state(&mut self, origin: StateId) -> StateId {
        self.origins.push(origin);
        self.origins.len() as StateId - 1
    }

    fn id_of(&mut self, node: NodeId) -> StateId {
        if self.copies[node as usize].id == NO_STATE {
            self.copies[node as usize].id = self.add_state(self.course.origin(self.tests.state(node)));
            self.pending.push(node);
        }
        self.copies[node as usize].id
    }

    fn add_steps(&mut self, node: NodeId) -> Result<(), Stopped> {
        let (terrain, id) = (self.terrain, self.copies[node as usize].id);
        let (state, branches) = (self.tests.state(node), self.tests.branches(node));
        self.budget.allocate(graph_bytes(0, 1 + 2 * branches.len()))?;
        if branches.is_empty() {
            self.ends.push((id, state));
        }
        let needs_checks = terrain.is_guarded(state)
            && (branches.iter().map(|&(step, _)| step as StepId))
                .any(|step| terrain.is_call(step) && !self.guard(step).is_empty());
        for &(step, child) in branches {
            let step = step as StepId;
            let source = if needs_checks && terrain.is_call(step) { self.add_check(id, step) } else { id };
            let Parts { label, answer } = self.course.parts(step);
            match answer {
                Some(answer) => self.add_call(source, label, answer, child)?,
                None => {
                    let target = self.id_of(child);
                    self.builder.add_step(source, label, target);
                }
            }
        }
        Ok(())
    }

    /// Adds a call, and its return unless another call has the same.
    fn add_call(
        &mut self,
        source: StateId,
        call: LabelId,
        (origin, answer): (StateId, LabelId),
        child: NodeId,
    ) -> Result<(), Stopped> {
        let new = self.origins.len() as StateId;
        let first = &mut self.copies[child as usize].inside;
        let inside = if *first == NO_STATE {
            *first = new;
            new
        } else if self.origins[*first as usize] == origin {
            *first
        } else {
            let others = &mut self.other_insides;
            self.budget.insert(size_of::<[StateId; 3]>(), others.len(), others.capacity())?;
            *others.entry((origin, child)).or_insert(new)
        };
        self.builder.add_step(source, call, inside);
        if inside == new {
            self.add_state(origin);
            let target = self.id_of(child);
            self.builder.add_step(inside, answer, target);
        }
        Ok(())
    }

    fn guard(&self, call: StepId) -> &'t [Constraint] {
        let graph = self.terrain.graph;
        &graph.label(graph.steps()[call].label).preconstraints
    }

    /// Adds a check of what `call` needs, and returns the state in which it holds.
    fn add_check(&mut self, source: StateId, call: StepId) -> StateId {
        let guard = self.guard(call);
        let call = self.terrain.graph.steps()[call];
        let label = *self.checks.entry(call.label).or_insert_with(|| {
            let texts: Vec<_> = guard.iter().map(Constraint::to_string).collect();
            let text = match texts.is_empty() {
                true => "otherwise".to_owned(),
                false => format!("if {}", texts.join(" && ")),
            };
            self.builder.intern(Label { preconstraints: guard.to_vec(), ..Label::new(StepKind::Check, text) })
        });
        let target = self.add_state(self.course.origin(call.source));
        self.checked.push(target);
        self.builder.add_step(source, label, target);
        target
    }
}
