//! The part of a machine that testing has met: its states, their steps, and which of those ran.
//!
//! The model runs once per state. After that, a step costs a look-up.

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use ahash::{HashMap, RandomState};
use indexmap::IndexSet;

use super::bindings::Bindings;
use super::{Invocation, Step};
use crate::Result;
use crate::explore::Stop;
use crate::graph::{Fault, Flags, Graph, Label, StepId, StepKind};
use crate::semantics::{Focus, Stepper, Steps};

pub(super) type NodeId = usize;
pub(super) type EdgeId = usize;

/// A label, prepared for testing.
pub(super) struct Move {
    pub label: Arc<Label>,
    pub step: Step,
    /// Equal for calls that send the same message, whatever rule allows them.
    pub choice: usize,
    /// The message of a call that holds no object or variable.
    pub message: Option<Arc<Invocation>>,
    /// Its position among the moves.
    pub id: usize,
}

pub(super) struct Edge {
    pub source: NodeId,
    pub target: NodeId,
    pub kind: StepKind,
    pub action: Rc<Move>,
    /// The system has taken this step.
    pub taken: bool,
    /// Coverage counts this step.
    pub wanted: bool,
}

#[derive(Clone, Default)]
pub(super) struct Node {
    pub flags: Flags,
    pub edges: Range<EdgeId>,
    pub has_calls: bool,
    pub has_events: bool,
    /// Some step depends on values that the system chose earlier.
    pub is_guarded: bool,
    pub is_expanded: bool,
}

pub(super) struct Space {
    expander: Stepper,
    states: IndexSet<Box<[u64]>, RandomState>,
    moves: HashMap<Arc<Label>, Rc<Move>>,
    choices: HashMap<(String, String), usize>,
    /// Whether coverage counts the steps that are met from now on.
    pub wants_all: bool,
    /// The number of wanted steps that have not been taken.
    untaken: usize,
    pub initial: Vec<NodeId>,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl Space {
    /// A space in which coverage counts every step.
    pub(super) fn new(expander: Stepper) -> Result<Self> {
        Self::start(expander, true)
    }

    /// A space in which coverage counts the steps of `graph`, an exploration of the same machine.
    /// Also gives the graph's step for each of those edges.
    pub(super) fn mirror(expander: Stepper, graph: &Graph) -> Result<(Self, HashMap<EdgeId, StepId>)> {
        let mut space = Self::start(expander, false)?;
        let mut origins = HashMap::default();
        let initial = space.initial.iter().copied();
        let mut pending: Vec<_> = initial.zip(graph.initial().iter().copied()).collect();
        let mut seen: ahash::HashSet<NodeId> = space.initial.iter().copied().collect();
        while let Some((node, state)) = pending.pop() {
            // A bound or the clean-up may drop steps, but those that stay keep their order.
            let mut edges = space.expand(node)?.edges.clone();
            for id in graph.step_ids_from(state) {
                let step = graph.steps()[id];
                let same = |&edge: &EdgeId| space.edges[edge].action.label == *graph.label(step.label);
                let unwanted = |edge: &EdgeId| !space.edges[*edge].wanted && same(edge);
                let all = || space.nodes[node].edges.clone().find(unwanted);
                let Some(edge) = edges.find(unwanted).or_else(all) else {
                    continue;
                };
                origins.insert(edge, id);
                space.untaken += 1;
                space.edges[edge].wanted = true;
                if seen.insert(space.edges[edge].target) {
                    pending.push((space.edges[edge].target, step.target));
                }
            }
        }
        Ok((space, origins))
    }

    fn start(expander: Stepper, wants_all: bool) -> Result<Self> {
        let mut space = Self {
            expander,
            states: IndexSet::default(),
            moves: HashMap::default(),
            choices: HashMap::default(),
            wants_all,
            untaken: 0,
            initial: Vec::new(),
            nodes: Vec::new(),
            edges: Vec::new(),
        };
        space.restart()?;
        Ok(space)
    }

    /// Forgets everything but the initial states.
    pub(super) fn restart(&mut self) -> Result<()> {
        self.states.clear();
        self.moves.clear();
        self.choices.clear();
        self.nodes.clear();
        self.edges.clear();
        self.untaken = 0;
        self.initial = self.expander.initial()?.iter().map(|state| self.intern(state)).collect();
        Ok(())
    }

    /// The node, with its flags and steps.
    pub(super) fn expand(&mut self, node: NodeId) -> Result<&Node> {
        if !self.nodes[node].is_expanded {
            self.nodes[node] = self.run_model(node)?;
        }
        Ok(&self.nodes[node])
    }

    pub(super) fn fault(&mut self, node: NodeId) -> Result<Fault> {
        let details = self.expander.details(&self.states[node], false)?;
        Ok(details.fault.unwrap_or_default())
    }

    pub(super) fn mark_taken(&mut self, edge: EdgeId) {
        let edge = &mut self.edges[edge];
        self.untaken -= usize::from(edge.wanted && !edge.taken);
        edge.taken = true;
    }

    /// The bounds that have cut the graphs of the machine's constructs.
    pub(super) fn stopped_by(&self) -> Vec<Stop> {
        Stop::of_flags(self.expander.subject().machine.stopped(), Stop::Interrupt).collect()
    }

    pub(super) fn untaken(&self) -> usize {
        self.untaken
    }

    /// The number that calls with this label share, if the space has met one.
    pub(super) fn choice(&self, label: &Label) -> Option<usize> {
        self.choices.get(&choice_key(label)).copied()
    }

    fn run_model(&mut self, source: NodeId) -> Result<Node> {
        let flags = self.expander.flags(&self.states[source])?;
        let steps = match flags.has(Flags::ERROR) {
            true => Steps::default(),
            false => self.expander.steps(&self.states[source], Focus::ALL, true)?,
        };
        let labels = || steps.steps.iter().flat_map(|step| &step.label);
        let first = self.edges.len();
        for (label, target) in labels().zip(steps.steps.iter().map(|step| steps.target(step))) {
            let edge = Edge {
                source,
                target: self.intern(target),
                kind: label.kind,
                action: self.prepare(label),
                taken: false,
                wanted: self.wants_all,
            };
            self.untaken += usize::from(edge.wanted);
            self.edges.push(edge);
        }
        let node = Node {
            flags,
            edges: first..self.edges.len(),
            has_calls: labels().any(|label| !label.kind.is_observable()),
            has_events: labels().any(|label| label.kind == StepKind::Event),
            is_guarded: labels().any(|it| !it.preconstraints.is_empty()),
            is_expanded: true,
        };
        Ok(node)
    }

    fn intern(&mut self, state: &[u64]) -> NodeId {
        self.states.get_index_of(state).unwrap_or_else(|| {
            self.nodes.push(Node::default());
            self.states.insert_full(state.into()).0
        })
    }

    fn prepare(&mut self, label: &Arc<Label>) -> Rc<Move> {
        if let Some(known) = self.moves.get(label) {
            return known.clone();
        }
        let step = Step::from(&**label);
        let is_call = label.kind == StepKind::Call;
        let message = is_call.then(|| step.invocation(&Bindings::default()));
        let choices = self.choices.len();
        let prepared = Rc::new(Move {
            label: label.clone(),
            choice: *self.choices.entry(choice_key(label)).or_insert(choices),
            message: message.flatten().map(Arc::new),
            step,
            id: self.moves.len(),
        });
        self.moves.insert(label.clone(), prepared.clone());
        prepared
    }
}

/// The text alone would not do: it hides the declaring type, and what a `ToString` leaves out.
fn choice_key(label: &Label) -> (String, String) {
    let action = label.action.as_ref().map(|action| action.name());
    let Label { kind, receiver, arguments, result, .. } = label;
    let values = format!("{kind:?}{receiver:?}{arguments:?}{result:?}");
    (action.unwrap_or_default(), values)
}
