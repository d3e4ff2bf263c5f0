//! Knows states in part, once listing all their steps costs too much.
//!
//! Every run starts by listing, so a small machine is known in full. No decision here depends on
//! time, which keeps the walk of a seed the same.

use std::rc::Rc;

use ahash::HashMap;

use super::{Known, NodeId, Place, Space};
use crate::Result;
use crate::graph::{Flags, StepKind};
use crate::search::Store;
use crate::semantics::{Aim, Focus, Steps, Subject, next_random, state};

/// A state with more transitions than this is wide, and one with more than that is never listed
/// only to choose a step.
const WIDE: usize = 16;
const VAST: u128 = 20_000;
/// Wide states are sampled while so many known steps wait for their turn, or fewer if so many
/// labels are known, since each of those takes about a kilobyte.
const MOST_WAITING: usize = 200_000;
const MANY_LABELS: usize = 16_000;
/// What a space holds before it is to start anew.
const MOST_EDGES: usize = 4_000_000;
const MOST_SAMPLED_LABELS: usize = 50_000;
const MOST_REPLAY_EDGES: usize = 20_000;
const MOST_REPLAY_LABELS: usize = 8_000;
const MOST_REPLAY_BYTES: usize = 16 << 20;
/// The same for a log of which only the step at hand runs. Little of that is ever used again.
const MOST_EDGES_AT_HAND: usize = 8_000;

#[derive(Clone, Copy, PartialEq)]
pub(in crate::testing) enum Purpose {
    /// Its graph is known, so every state is listed.
    Suite,
    /// With the seed of its samples.
    Walk(u64),
    /// Making a log's calls again.
    Replay,
    /// Checking a log, in which no step is ever chosen.
    Log,
}

/// What decides how much of a state is found.
#[derive(Clone)]
pub(super) struct Thrift {
    purpose: Purpose,
    /// By the name that the adapter protocol gives them.
    actions: Rc<HashMap<String, Vec<usize>>>,
    random: u64,
    is_wide: bool,
    is_vast: bool,
    has_restarted: bool,
    has_sampled: bool,
    /// Some action had too many rows, or values without bounds.
    pub has_met_unlisted: bool,
    /// Of the states that it holds. Only a replay counts them all.
    bytes: usize,
    listed_labels: usize,
}

impl Thrift {
    pub fn new(subject: &Subject, purpose: Purpose) -> Self {
        let mut actions = HashMap::<_, Vec<_>>::default();
        for (id, action) in subject.machine.actions.iter().enumerate() {
            actions.entry(action.name()).or_default().push(id);
        }
        Self {
            purpose,
            actions: Rc::new(actions),
            random: if let Purpose::Walk(seed) = purpose { !seed } else { 0 },
            is_wide: false,
            is_vast: false,
            has_restarted: false,
            has_sampled: false,
            has_met_unlisted: false,
            bytes: 0,
            listed_labels: 0,
        }
    }

    pub fn renewed(&self) -> Self {
        Self { has_restarted: true, has_sampled: false, bytes: 0, listed_labels: 0, ..self.clone() }
    }

    /// Whether states are listed after a restart.
    pub fn lists_again(&self) -> bool {
        match self.purpose {
            Purpose::Log => false,
            Purpose::Replay => !self.is_wide,
            Purpose::Suite | Purpose::Walk(_) => !self.has_sampled,
        }
    }

    pub fn note_listing(&mut self, transitions: usize, store: &Store) {
        self.is_wide |= transitions > WIDE;
        self.listed_labels = store.course.edges.len();
        if matches!(self.purpose, Purpose::Log | Purpose::Replay) {
            self.bytes = store.bytes();
        }
    }
}

impl Space {
    /// Finds out whether even the first listing would be too large.
    pub(super) fn probe(&mut self) -> Result<()> {
        let initial = self.initial.first().filter(|_| self.thrift.purpose != Purpose::Suite);
        let Some(words) = initial.map(|&node| self.words(node)).transpose()? else { return Ok(()) };
        if !self.stepper.flags(&words)?.has(Flags::ERROR) {
            self.thrift.is_vast = self.stepper.breadth(&words)? > VAST;
        }
        Ok(())
    }

    /// Whether it is time for a [restart](Self::restart).
    pub fn is_crowded(&self) -> bool {
        let (thrift, edges, labels) =
            (&self.thrift, self.edges.len() + self.unmet_returns, self.label_count());
        match thrift.purpose {
            Purpose::Suite => false,
            Purpose::Walk(_) => edges > MOST_EDGES || thrift.has_sampled && labels > MOST_SAMPLED_LABELS,
            Purpose::Log if thrift.has_restarted && edges > MOST_EDGES_AT_HAND => true,
            Purpose::Log | Purpose::Replay => {
                edges > MOST_REPLAY_EDGES || labels > MOST_REPLAY_LABELS || thrift.bytes > MOST_REPLAY_BYTES
            }
        }
    }

    /// The store has those of returns before a test meets them.
    fn label_count(&self) -> usize {
        self.moves.len() + self.thrift.listed_labels
    }

    fn lists(&self) -> bool {
        let thrift = &self.thrift;
        let has_enough = || {
            self.untaken + self.unmet_returns
                > if self.label_count() > MANY_LABELS { MANY_LABELS } else { MOST_WAITING }
        };
        match thrift.purpose {
            _ if thrift.is_vast => false,
            Purpose::Suite => true,
            Purpose::Walk(_) => !(thrift.is_wide && has_enough()),
            Purpose::Log | Purpose::Replay => !thrift.has_restarted || thrift.lists_again(),
        }
    }

    /// Learns the flags of a node that a test has come to, and as much of its steps as is needed
    /// to choose one.
    #[inline]
    pub fn meet(&mut self, node: NodeId) -> Result<Flags> {
        if !self.nodes[node].is_expanded() {
            match self.nodes[node].place {
                Place::Inside(..) => _ = self.expand(node)?,
                Place::Stored(_) if self.lists() => _ = self.expand(node)?,
                Place::Stored(_) if self.thrift.purpose != Purpose::Log => self.sample(node)?,
                Place::Stored(_) | Place::Apart(_) => self.learn_flags(node)?,
            }
        }
        Ok(self.nodes[node].flags)
    }

    /// From now on, samples have other rows. Until then, those of like states are alike.
    pub fn draw_anew(&mut self) {
        self.thrift.random = next_random(&mut self.thrift.random);
    }

    /// Finds at least one step of each action that a node has.
    pub fn sample(&mut self, node: NodeId) -> Result<()> {
        self.learn_flags(node)?;
        if self.nodes[node].is_expanded() {
            return Ok(());
        }
        let parts = self.stepper.sample(&self.words(node)?, self.thrift.random)?;
        self.thrift.has_sampled = true;
        parts.iter().try_for_each(|steps| self.add_steps(node, steps))?;
        if parts[0].narrowed.is_empty() {
            self.mark_complete(node);
        }
        // The rows that were drawn may be those that the values seen so far rule out.
        if self.nodes[node].is_guarded { self.expand(node).map(drop) } else { Ok(()) }
    }

    /// Finds the steps of a node as far as a report needs them.
    pub fn survey(&mut self, node: NodeId) -> Result<()> {
        if self.thrift.is_vast { self.sample(node) } else { self.expand(node).map(drop) }
    }

    /// Finds the steps of a node that `aim` wants, of the actions with this name. A return has none.
    pub fn seek(&mut self, node: NodeId, action: Option<&str>, mut aim: Aim) -> Result<()> {
        if let Some(name) = action {
            let Some(actions) = self.thrift.actions.get(name) else { return Ok(()) };
            aim.actions.clone_from(actions);
        }
        aim.assumes_bounds = !self.thrift.has_met_unlisted;
        let steps = self.stepper.aim(&self.words(node)?, &aim)?;
        self.add_steps(node, &steps)?;
        if action.is_none() && steps.narrowed.is_empty() {
            self.mark_complete(node);
        }
        Ok(())
    }

    /// Adds the steps that a node lacks.
    pub(super) fn complete(&mut self, node: NodeId) -> Result<()> {
        self.learn_flags(node)?;
        if !self.nodes[node].is_expanded() {
            let steps = self.stepper.steps(&self.words(node)?, Focus::ALL, true)?;
            self.add_steps(node, &steps)?;
            self.mark_complete(node);
        }
        Ok(())
    }

    pub(super) fn node_with(&mut self, words: &[u64]) -> Result<NodeId> {
        self.thrift.bytes += size_of_val(words);
        // Packed, each state inside a call would be a control of its own.
        if state::is_inside_call(words) {
            return Ok(self.add_node(Place::Apart(words.into())));
        }
        let state = self.store.add(words)?;
        Ok(self.node_of(state))
    }

    fn learn_flags(&mut self, node: NodeId) -> Result<()> {
        if self.nodes[node].known == Known::Nothing {
            if let Place::Stored(state) = self.nodes[node].place {
                self.nodes[node].flags = self.store.flags(state)?;
            }
            self.nodes[node].known = Known::Part;
            self.partial += 1;
            if self.nodes[node].flags.has(Flags::ERROR) {
                self.mark_complete(node);
            }
        }
        Ok(())
    }

    fn mark_complete(&mut self, node: NodeId) {
        self.partial -= usize::from(self.nodes[node].known == Known::Part);
        self.nodes[node].known = Known::All;
    }

    fn add_steps(&mut self, node: NodeId, steps: &Steps) -> Result<()> {
        let earlier = self.nodes[node].found.len();
        for step in &steps.steps {
            let label = step.label.as_ref().expect("labels were wanted");
            let is_fleeting = self.thrift.purpose == Purpose::Log && label.kind == StepKind::Return;
            let action = if is_fleeting { self.moves.prepare_once(label) } else { self.moves.prepare(label) };
            let words = steps.target(step);
            let stored = (!state::is_inside_call(words)).then(|| self.node_with(words)).transpose()?;
            let is_it = |&edge: &usize| {
                let edge = &self.edges[edge];
                (Rc::ptr_eq(&edge.action, &action) || is_fleeting && edge.action.label == *label)
                    && match &self.nodes[edge.target].place {
                        Place::Apart(known) => **known == *words,
                        _ => stored == Some(edge.target),
                    }
            };
            if !self.nodes[node].found[..earlier].iter().any(is_it) {
                let target = stored.map_or_else(|| self.node_with(words), Ok)?;
                self.nodes[node].found.push(self.edges.len());
                self.add_edge(node, action, target);
            }
        }
        Ok(())
    }
}
