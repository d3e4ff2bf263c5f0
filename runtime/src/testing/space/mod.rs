//! The part of a machine that testing has met, as atomic steps, and which of those ran.
//!
//! The states lie in a [`Store`], which lists all steps of one. Where that would take too much,
//! [`partial`] finds only some.

mod mirror;
mod partial;

use std::ops::Range;
use std::rc::Rc;

use ahash::HashMap;
use smallvec::SmallVec;

pub(super) use self::partial::Purpose;
use self::partial::Thrift;
use super::moves::{Move, Moves};
use crate::Result;
use crate::explore::{Packing, Stop};
use crate::graph::{Fault, Flags, StepKind};
use crate::search::{Link, Number, Store};
use crate::semantics::{Stepper, Subject};
use crate::space::{Course, EdgeCache};

pub(super) type NodeId = usize;
pub(super) type EdgeId = usize;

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

pub(super) struct Node {
    place: Place,
    known: Known,
    pub flags: Flags,
    /// The edges that were found all at once, and those that were found apart.
    listed: Range<EdgeId>,
    found: SmallVec<[EdgeId; 2]>,
    pub has_calls: bool,
    pub has_events: bool,
    /// Some step depends on values that the system chose earlier.
    pub is_guarded: bool,
}

enum Place {
    Stored(Number),
    /// Inside the call that these links of a stored state share.
    Inside(Number, Range<u32>),
    /// Inside a call that the store has not listed, with the state's words.
    Apart(Box<[u64]>),
}

#[derive(Clone, Copy, PartialEq)]
enum Known {
    Nothing,
    /// Its flags, and perhaps some steps.
    Part,
    All,
}

pub(super) struct Space {
    store: Store,
    labels: EdgeCache,
    stepper: Stepper,
    /// The nodes of the store's states, and of those inside its calls.
    stored: Vec<Option<NodeId>>,
    inside: HashMap<(u32, u32), NodeId>,
    thrift: Thrift,
    pub moves: Moves,
    /// Whether coverage counts the steps that are met from now on.
    pub wants_all: bool,
    /// The number of wanted steps that have not been taken.
    untaken: usize,
    /// The returns, beyond the first of each call, that the store has listed and no test has met.
    unmet_returns: usize,
    /// The number of nodes that are known in part.
    partial: usize,
    pub initial: Vec<NodeId>,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
}

impl Node {
    /// Whether all its steps are known.
    pub fn is_expanded(&self) -> bool {
        self.known == Known::All
    }

    #[inline]
    pub fn edges(&self) -> impl Iterator<Item = EdgeId> {
        self.listed.clone().chain(self.found.iter().copied())
    }
}

impl Space {
    /// It has only the initial states, and coverage counts every step.
    pub fn new(subject: Subject, packing: Packing, purpose: Purpose) -> Result<Self> {
        // A log's space is forgotten too soon for packing to pay.
        let packing =
            if matches!(purpose, Purpose::Log | Purpose::Replay) { Packing::Never } else { packing };
        let thrift = Thrift::new(&subject, purpose);
        let mut space = Self::with(subject, packing, thrift)?;
        space.probe()?;
        Ok(space)
    }

    fn with(subject: Subject, packing: Packing, thrift: Thrift) -> Result<Self> {
        // Steps that have run cannot be taken back, so the store must never have to start over.
        let packing = if subject.may_evade_invariants() { Packing::Never } else { packing };
        let mut space = Self {
            stepper: subject.stepper(),
            store: Store::new(Course::new(subject, packing, true), 1, true)?,
            labels: EdgeCache::default(),
            stored: Vec::new(),
            inside: HashMap::default(),
            thrift,
            moves: Moves::default(),
            wants_all: true,
            untaken: 0,
            unmet_returns: 0,
            partial: 0,
            initial: Vec::new(),
            nodes: Vec::new(),
            edges: Vec::new(),
        };
        space.initial = (0..space.store.initial).map(|state| space.node_of(state)).collect();
        Ok(space)
    }

    /// Forgets all steps, and all states but the initial ones and `kept`, whose new nodes it gives.
    pub fn restart(&mut self, kept: &[NodeId]) -> Result<Vec<NodeId>> {
        let kept = kept.iter().map(|&node| self.words(node)).collect::<Result<Vec<_>>>()?;
        let packing = if self.thrift.lists_again() { self.store.packing_afresh() } else { Packing::Never };
        *self = Self::with(self.stepper.subject().clone(), packing, self.thrift.renewed())?;
        kept.iter().map(|words| self.node_with(words)).collect()
    }

    /// The node, with its flags and all its steps.
    #[inline]
    pub fn expand(&mut self, node: NodeId) -> Result<&Node> {
        match (self.nodes[node].known, &self.nodes[node].place) {
            (Known::All, _) => {}
            (Known::Nothing, &Place::Stored(state)) => self.list_starts(node, state)?,
            (Known::Nothing, Place::Inside(state, links)) => self.list_returns(node, *state, links.clone()),
            _ => self.complete(node)?,
        }
        Ok(&self.nodes[node])
    }

    pub fn fault(&mut self, node: NodeId) -> Result<Fault> {
        let words = self.words(node)?;
        Ok(self.stepper.details(&words, false)?.fault.unwrap_or_default())
    }

    pub fn mark_taken(&mut self, edge: EdgeId) {
        let edge = &mut self.edges[edge];
        self.untaken -= usize::from(edge.wanted && !edge.taken);
        edge.taken = true;
    }

    /// The bounds that have cut the graphs of the machine's constructs.
    pub fn stopped_by(&self) -> Vec<Stop> {
        Stop::of_flags(self.stepper.subject().machine.stopped(), Stop::Interrupt).collect()
    }

    pub fn is_known_in_part(&self) -> bool {
        self.partial > 0
    }

    /// Zero only if every wanted step of the states that were met has been taken.
    pub fn untaken(&self) -> usize {
        self.untaken + self.partial
    }

    fn list_starts(&mut self, node: NodeId, state: Number) -> Result<()> {
        let (links, flags) = self.store.expand_one(state)?;
        let (links, first, mut at) = (links.to_vec(), self.edges.len(), 0);
        while let Some(&link) = links.get(at) {
            let table = &self.store.course.edges;
            let returns = links[at + 1..].iter().take_while(|it| !self.labels.get(table, it.key).starts_call);
            let end = at + 1 + returns.count();
            let edge = self.labels.get(table, link.key);
            let transition = edge.transition.as_ref().expect("the store has labels");
            let (action, inside) = (self.moves.prepare(&transition.label), (edge.inside, link.target));
            let target = match (transition.answer.is_some(), self.inside.get(&inside)) {
                (false, _) => self.node_of(link.target as Number),
                (true, Some(&known)) => known,
                (true, None) => {
                    self.inside.insert(inside, self.nodes.len());
                    self.unmet_returns += end - at - 1;
                    self.add_node(Place::Inside(state, at as u32..end as u32))
                }
            };
            self.add_edge(node, action, target);
            at = end;
        }
        self.thrift.note_listing(links.len(), &self.store);
        self.close_list(node, first, flags);
        Ok(())
    }

    fn list_returns(&mut self, node: NodeId, state: Number, links: Range<u32>) {
        let first = self.edges.len();
        self.unmet_returns -= links.len() - 1;
        for at in links {
            let link = self.link(state, at);
            let transition = self.labels.get(&self.store.course.edges, link.key).transition.as_ref();
            let answer = transition.and_then(|it| it.answer.as_ref()).expect("its call has returns");
            let (action, target) = (self.moves.prepare(answer), self.node_of(link.target as Number));
            self.add_edge(node, action, target);
        }
        self.close_list(node, first, Flags::NONE);
    }

    fn close_list(&mut self, node: NodeId, first: EdgeId, flags: Flags) {
        let node = &mut self.nodes[node];
        (node.listed, node.flags, node.known) = (first..self.edges.len(), flags, Known::All);
    }

    fn link(&self, state: Number, at: u32) -> Link {
        self.store.links(state).expect("its calls are listed").0[at as usize]
    }

    /// In the general space.
    fn words(&self, node: NodeId) -> Result<Vec<u64>> {
        match &self.nodes[node].place {
            Place::Stored(state) => self.store.unpack(*state),
            Place::Inside(state, links) => self.store.unpack_inside(self.link(*state, links.start)),
            Place::Apart(words) => Ok(words.to_vec()),
        }
    }

    fn node_of(&mut self, state: Number) -> NodeId {
        if self.stored.len() <= state {
            self.stored.resize(state + 1, None);
        }
        self.stored[state].unwrap_or_else(|| {
            self.stored[state] = Some(self.nodes.len());
            self.add_node(Place::Stored(state))
        })
    }

    fn add_node(&mut self, place: Place) -> NodeId {
        self.nodes.push(Node {
            place,
            known: Known::Nothing,
            flags: Flags::NONE,
            listed: 0..0,
            found: SmallVec::new(),
            has_calls: false,
            has_events: false,
            is_guarded: false,
        });
        self.nodes.len() - 1
    }

    fn add_edge(&mut self, source: NodeId, action: Rc<Move>, target: NodeId) {
        let (node, label) = (&mut self.nodes[source], &action.label);
        node.has_calls |= !label.kind.is_observable();
        node.has_events |= label.kind == StepKind::Event;
        node.is_guarded |= !label.preconstraints.is_empty();
        self.thrift.has_met_unlisted |= label.action.is_none();
        self.untaken += usize::from(self.wants_all);
        self.edges.push(Edge {
            source,
            target,
            kind: label.kind,
            action,
            taken: false,
            wanted: self.wants_all,
        });
    }
}
