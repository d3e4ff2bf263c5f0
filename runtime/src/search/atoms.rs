//! Transition systems as atomic steps, in which a call and its return have a state between them.

use std::sync::Arc;

use ahash::HashMap;
use smallvec::SmallVec;

use super::{Flow, Halt, Link, Number, Stop, Store, Watch};
use crate::Result;
use crate::graph::{Details, Flags, Graph, Label, Refusal, StateId};
use crate::semantics::{Origins, RuleId, Stepper};
use crate::space::{EdgeCache, Edges};

/// The most states that are expanded ahead of their turn, so that all threads have work.
const MOST_AHEAD: usize = 1 << 14;

/// What a pass reads.
pub trait Atoms {
    type State: Copy;

    fn initial(&self) -> Vec<Self::State>;

    /// Appends the steps of a state, each with a small number that stands for its label. The states
    /// `ahead` are likely to be asked for next.
    fn steps(
        &mut self,
        state: Self::State,
        ahead: impl Iterator<Item = Self::State>,
        watch: &mut Watch,
        steps: &mut Vec<(u32, Self::State)>,
    ) -> Flow<()>;

    /// A label, with the rules that made its step.
    fn label(&mut self, number: u32) -> (Arc<Label>, SmallVec<[RuleId; 2]>);

    /// Where the pass keeps the state's id, which is [`NO_ID`] at first.
    fn id(&mut self, state: Self::State) -> &mut StateId;

    fn flags(&mut self, state: Self::State) -> Flow<Flags>;

    /// Whether it lies between a call and its returns.
    fn is_inside_call(&self, state: Self::State) -> bool;

    /// In the general space.
    fn words(&mut self, state: Self::State) -> Result<Vec<u64>>;

    fn stepper(&mut self) -> &mut Stepper;

    fn bytes(&self) -> usize;

    fn details(&mut self, state: Self::State, with_contents: bool) -> Result<Details> {
        let words = self.words(state)?;
        self.stepper().details(&words, with_contents)
    }

    fn refusals(&mut self, state: Self::State) -> Result<Vec<Refusal>> {
        let words = self.words(state)?;
        self.stepper().refusals(&words)
    }
}

pub const NO_ID: StateId = StateId::MAX;

/// A state of a store, or the one inside the call that one of its links starts.
#[derive(Clone, Copy)]
pub struct Atom {
    state: u32,
    link: u32,
}

const NO_LINK: u32 = u32::MAX;

/// A store that keeps labelled edges, which is filled as the pass goes.
pub struct StoreAtoms {
    pub store: Store,
    stepper: Stepper,
    table: Arc<Edges>,
    edges: EdgeCache,
    ids: Vec<StateId>,
    /// By what an edge says of the inside of its call, and by the first return's target.
    inside_ids: HashMap<(u32, u32), StateId>,
    expanded: usize,
    looks_ahead: bool,
    /// What ends a pass at the first state that is not expanded.
    stop: Option<Stop>,
}

impl Atom {
    fn of(state: u32) -> Atom {
        Atom { state, link: NO_LINK }
    }
}

impl StoreAtoms {
    pub fn new(store: Store) -> Self {
        let (stepper, table) = (store.course.subject.stepper(), store.course.edges.clone());
        let (edges, ids, inside_ids) = Default::default();
        Self { store, stepper, table, edges, ids, inside_ids, expanded: 0, looks_ahead: true, stop: None }
    }

    pub fn expands_no_more(&mut self, stop: Stop) {
        self.stop = Some(stop);
    }

    /// After a pass, lets go of all but what gives the words of states.
    pub fn rest(&mut self) {
        (self.ids, self.inside_ids) = Default::default();
        self.store.dismiss_crew();
    }

    fn expand(&mut self, state: Number, ahead: impl Iterator<Item = Atom>, watch: &mut Watch) -> Flow<()> {
        self.stop.map_or(Ok(()), Err)?;
        // A bound may leave the states ahead unused, so they are a small part of the work so far.
        let most = if self.looks_ahead { (self.expanded / 8).min(MOST_AHEAD) } else { 0 };
        let waiting =
            ahead.take(8 * most).filter(|atom| atom.link == NO_LINK).map(|atom| atom.state as Number);
        let mut states = vec![state];
        states.extend(waiting.filter(|&state| self.store.links(state).is_none()).take(most));
        self.expanded += states.len();
        if states.len() > 1 {
            match self.store.expand_all(states, watch) {
                // It may be the failure of a state whose turn never comes.
                Err(Halt::Failed(_)) => self.looks_ahead = false,
                outcome => outcome?,
            }
        }
        self.store.expand_one(state).map(drop)
    }

    fn link(&self, atom: Atom) -> Link {
        self.store.links(atom.state as Number).expect("its call is known").0[atom.link as usize]
    }

    fn inside(&mut self, atom: Atom) -> (u32, u32) {
        let link = self.link(atom);
        (self.edges.get(&self.table, link.key).inside, link.target)
    }
}

impl Atoms for StoreAtoms {
    type State = Atom;

    fn initial(&self) -> Vec<Atom> {
        (0..self.store.initial as u32).map(Atom::of).collect()
    }

    #[inline]
    fn steps(
        &mut self,
        atom: Atom,
        ahead: impl Iterator<Item = Atom>,
        watch: &mut Watch,
        steps: &mut Vec<(u32, Atom)>,
    ) -> Flow<()> {
        if self.store.links(atom.state as Number).is_none() {
            self.expand(atom.state as Number, ahead, watch)?;
        }
        let (links, _) = self.store.links(atom.state as Number).expect("it is expanded");
        let first = if atom.link == NO_LINK { 0 } else { atom.link };
        for (at, link) in (first..).zip(&links[first as usize..]) {
            let (edge, target) = (self.edges.get(&self.table, link.key), Atom::of(link.target));
            let has_answer = edge.transition.as_ref().is_some_and(|transition| transition.answer.is_some());
            match (atom.link == NO_LINK, edge.starts_call) {
                (true, true) => {
                    steps.push((2 * link.key, if has_answer { Atom { link: at, ..atom } } else { target }))
                }
                (true, false) => {}
                (false, true) if at > first => break,
                (false, _) => steps.push((2 * link.key + 1, target)),
            }
        }
        Ok(())
    }

    fn label(&mut self, number: u32) -> (Arc<Label>, SmallVec<[RuleId; 2]>) {
        let edge = self.edges.get(&self.table, number / 2);
        let transition = edge.transition.as_ref().expect("a store that keeps edges has labels");
        match &transition.answer {
            Some(answer) if number % 2 == 1 => (answer.clone(), edge.return_rules.clone()),
            _ => {
                let own = edge.rules.iter().filter(|rule| !edge.return_rules.contains(rule));
                (transition.label.clone(), own.copied().collect())
            }
        }
    }

    #[inline]
    fn id(&mut self, atom: Atom) -> &mut StateId {
        if atom.link != NO_LINK {
            let inside = self.inside(atom);
            return self.inside_ids.entry(inside).or_insert(NO_ID);
        }
        if self.ids.len() <= atom.state as usize {
            self.ids.resize(self.store.len(), NO_ID);
        }
        &mut self.ids[atom.state as usize]
    }

    #[inline]
    fn flags(&mut self, atom: Atom) -> Flow<Flags> {
        if atom.link == NO_LINK { self.store.flags(atom.state as Number) } else { Ok(Flags::NONE) }
    }

    fn is_inside_call(&self, atom: Atom) -> bool {
        atom.link != NO_LINK
    }

    fn words(&mut self, atom: Atom) -> Result<Vec<u64>> {
        if atom.link == NO_LINK {
            return self.store.unpack(atom.state as Number);
        }
        self.store.unpack_inside(self.link(atom))
    }

    fn stepper(&mut self) -> &mut Stepper {
        &mut self.stepper
    }

    fn bytes(&self) -> usize {
        self.store.bytes()
    }
}

/// The graph that a construct has derived.
pub struct GraphAtoms<'a> {
    graph: &'a Graph,
    origins: Origins,
    stepper: Stepper,
    ids: Vec<StateId>,
}

impl<'a> GraphAtoms<'a> {
    pub fn new(graph: &'a Graph, origins: Origins, stepper: Stepper) -> Self {
        Self { graph, origins, stepper, ids: vec![NO_ID; graph.states().len()] }
    }
}

impl Atoms for GraphAtoms<'_> {
    type State = StateId;

    fn initial(&self) -> Vec<StateId> {
        self.graph.initial().to_vec()
    }

    fn steps(
        &mut self,
        state: StateId,
        _: impl Iterator<Item = StateId>,
        _: &mut Watch,
        steps: &mut Vec<(u32, StateId)>,
    ) -> Flow<()> {
        steps.extend(self.graph.steps_from(state).iter().map(|step| (step.label, step.target)));
        Ok(())
    }

    fn label(&mut self, number: u32) -> (Arc<Label>, SmallVec<[RuleId; 2]>) {
        let label = self.graph.label(number);
        (label.clone(), self.stepper.subject().machine.rule_of(label).into_iter().collect())
    }

    fn id(&mut self, state: StateId) -> &mut StateId {
        &mut self.ids[state as usize]
    }

    fn flags(&mut self, state: StateId) -> Flow<Flags> {
        Ok(self.graph.flags(state).without(Flags::NON_ACCEPTING_END))
    }

    fn is_inside_call(&self, state: StateId) -> bool {
        self.graph.is_inside_call(state)
    }

    fn words(&mut self, state: StateId) -> Result<Vec<u64>> {
        (self.origins)(state)
    }

    fn stepper(&mut self) -> &mut Stepper {
        &mut self.stepper
    }

    fn bytes(&self) -> usize {
        0
    }
}
