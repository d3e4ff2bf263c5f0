//! Follows the model along what happens in one test, and says what it does not allow.
//!
//! Equal labels may lead to different states, so the judge keeps every state that the model may be in.

mod explain;

use std::sync::Arc;

use super::bindings::{Bindings, Fresh};
use super::failure::Reason;
use super::space::{Edge, EdgeId, NodeId, Space};
use super::trace::Trace;
use super::{AdapterError, Exchange, Invocation, Step, clues, open_argument};
use crate::Error;
use crate::graph::{Flags, StepKind};
use crate::semantics::Aim;

/// Past this many states at once, the model hides too much to judge by.
const MAX_CANDIDATES: usize = 10_000;

/// Why a test ends early.
pub(super) enum Stop {
    /// With the exchange that the model does not allow, if that is the reason.
    Failed(Reason, Option<Box<Exchange>>),
    Inconclusive(String),
    /// No further test can run.
    Aborted(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Aborted(error)
    }
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Self {
        Self::Failed(reason, None)
    }
}

impl From<AdapterError> for Stop {
    fn from(error: AdapterError) -> Self {
        match error {
            AdapterError::Failed(message) => Reason::Error(message).into(),
            AdapterError::Unresponsive(message) => Reason::Hang(message).into(),
            AdapterError::Inconclusive(message) => Self::Inconclusive(message),
            AdapterError::Broken(message) => Error::NoVerdict(message).into(),
        }
    }
}

/// What the model allows now.
#[derive(Clone, Copy, Default)]
pub(super) struct Offer {
    pub calls: bool,
    pub events: bool,
    pub accepts: bool,
}

#[derive(Clone, PartialEq)]
struct Candidate {
    node: NodeId,
    bindings: Bindings,
}

pub(super) struct Judge {
    pub space: Space,
    /// Whether steps count toward coverage.
    pub counts: bool,
    /// The test so far.
    pub trace: Trace,
    candidates: Vec<Candidate>,
    /// The edges of the last event, or of the last call and its return.
    last: Vec<EdgeId>,
    /// The edges that each step of `trace` may have been, by its position.
    path: Vec<(usize, EdgeId)>,
    matches: Vec<(usize, EdgeId, Fresh)>,
}

impl Judge {
    pub(super) fn new(space: Space) -> Self {
        Self {
            space,
            counts: true,
            trace: Trace::default(),
            candidates: Vec::new(),
            last: Vec::new(),
            path: Vec::new(),
            matches: Vec::new(),
        }
    }

    /// Starts a test.
    pub(super) fn begin(&mut self) -> Result<(), Stop> {
        self.trace.clear();
        self.last.clear();
        self.path.clear();
        self.candidates.clear();
        self.candidates
            .extend(self.space.initial.iter().map(|&node| Candidate { node, bindings: Bindings::default() }));
        self.arrive()
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.candidates.iter().map(|candidate| candidate.node)
    }

    /// The steps that the model allows now.
    pub(super) fn enabled(&self) -> impl Iterator<Item = EdgeId> {
        self.candidates.iter().flat_map(|it| self.enabled_in(it))
    }

    /// The calls to choose from. Where the model's state is in doubt, those that all of its
    /// candidates allow are safe, and so come first.
    pub(super) fn calls(&self, calls: &mut Vec<EdgeId>) {
        let edges = &self.space.edges;
        calls.clear();
        calls.extend(self.enabled().filter(|&id| edges[id].kind == StepKind::Call));
        if self.candidates.len() > 1 && calls.iter().any(|&call| self.is_safe(call)) {
            calls.retain(|&call| self.is_safe(call));
        }
    }

    fn is_safe(&self, call: EdgeId) -> bool {
        let edges = &self.space.edges;
        let same = |id: EdgeId| edges[id].action.choice == edges[call].action.choice;
        self.candidates.iter().all(|candidate| self.enabled_in(candidate).any(same))
    }

    /// Finds all steps of the candidates.
    pub(super) fn expand(&mut self) -> Result<(), Error> {
        self.candidates.iter().try_for_each(|it| self.space.expand(it.node).map(drop))
    }

    /// Finds enough of their steps for an [offer](Self::offer), which a log's judge does not otherwise.
    pub(super) fn sample(&mut self) -> Result<(), Error> {
        self.candidates.iter().try_for_each(|it| self.space.sample(it.node))
    }

    /// Finds those of their steps that may be the ones that `clues` tells of.
    #[inline]
    pub(super) fn seek<'a>(
        &mut self,
        clues: impl Fn(&Bindings) -> (Option<&'a str>, Aim),
    ) -> Result<(), Error> {
        for Candidate { node, bindings } in &self.candidates {
            if !self.space.nodes[*node].is_expanded() {
                let (action, aim) = clues(bindings);
                self.space.seek(*node, action, aim)?;
            }
        }
        Ok(())
    }

    /// Keeps a test of any length in bounded memory. `farewell` sees a space before it is forgotten.
    pub(super) fn make_room(&mut self, farewell: impl FnOnce(&Space)) -> Result<(), Stop> {
        if self.trace.shorten() {
            self.path.clear();
        }
        if !self.space.is_crowded() {
            return Ok(());
        }
        farewell(&self.space);
        let nodes = self.space.restart(&Vec::from_iter(self.nodes()))?;
        self.candidates.iter_mut().zip(nodes).for_each(|(candidate, node)| candidate.node = node);
        self.last.clear();
        self.path.clear();
        self.arrive()
    }

    pub(super) fn accepts(&self) -> bool {
        self.nodes().any(|node| self.space.nodes[node].flags.has(Flags::ACCEPTING))
    }

    pub(super) fn offer(&self) -> Offer {
        let mut offer = Offer::default();
        for candidate in &self.candidates {
            let node = &self.space.nodes[candidate.node];
            let offers = |kind| (self.enabled_in(candidate)).any(|id| self.space.edges[id].kind == kind);
            offer.accepts |= node.flags.has(Flags::ACCEPTING);
            offer.calls |= node.has_calls && (!node.is_guarded || offers(StepKind::Call));
            offer.events |= node.has_events && (!node.is_guarded || offers(StepKind::Event));
        }
        offer
    }

    pub(super) fn is_enabled(&self, edge: EdgeId) -> bool {
        self.candidate_for(edge).is_some()
    }

    /// Whether the values seen so far meet the pre-constraints of a step.
    pub(super) fn allows(&self, step: &Step) -> bool {
        self.candidates.iter().any(|it| step.is_enabled(&it.bindings))
    }

    /// The edges of the last event, or of the last call and its return.
    pub(super) fn last(&self) -> &[EdgeId] {
        &self.last
    }

    /// Takes an enabled call, and gives the message that makes it.
    pub(super) fn call(&mut self, edge: EdgeId) -> Result<Arc<Invocation>, Stop> {
        let action = &self.space.edges[edge].action;
        let message = action.message.clone().or_else(|| {
            let bindings = &self.candidate_for(edge)?.bindings;
            action.step.invocation(bindings).map(Arc::new)
        });
        let Some(message) = message else {
            return Err(Error::Usage(open_argument(&action.label)).into());
        };
        let (choice, is_plain) = (action.choice, action.message.is_some());
        let exchange = Exchange::Call(message.clone());
        self.advance(exchange, |edge, exchange, bindings| {
            let step = &edge.action.step;
            match is_plain && edge.action.message.is_some() {
                true => (edge.action.choice == choice && step.is_enabled(bindings)).then(Fresh::new),
                false => step.accept(exchange, bindings),
            }
        })?;
        Ok(message)
    }

    /// Takes whichever steps `exchange` is an occurrence of.
    pub(super) fn observe(&mut self, exchange: Exchange) -> Result<(), Stop> {
        self.advance(exchange, |edge, exchange, bindings| edge.action.step.accept(exchange, bindings))
    }

    fn advance(
        &mut self,
        exchange: Exchange,
        accept: impl Fn(&Edge, &Exchange, &Bindings) -> Option<Fresh>,
    ) -> Result<(), Stop> {
        let kind = exchange.kind();
        self.seek(|bindings| clues::of_exchange(&exchange, bindings))?;
        self.matches.clear();
        for (index, candidate) in self.candidates.iter().enumerate() {
            for id in self.space.nodes[candidate.node].edges() {
                let edge = &self.space.edges[id];
                if edge.kind == kind
                    && let Some(fresh) = accept(edge, &exchange, &candidate.bindings)
                {
                    self.matches.push((index, id, fresh));
                }
            }
        }
        let Some(&(_, first, _)) = self.matches.first() else {
            let reason = match kind {
                StepKind::Return => Reason::WrongReturn,
                StepKind::Event => Reason::UnexpectedEvent,
                StepKind::Call | StepKind::Check => Reason::IllegalCall,
            };
            return Err(Stop::Failed(reason, Some(Box::new(exchange))));
        };
        self.remember(kind);
        self.trace.kept.push((self.space.edges[first].action.clone(), exchange));
        self.move_candidates()?;
        self.arrive()?;
        // A call counts only once its return is right.
        if self.counts && kind != StepKind::Call {
            self.last.iter().for_each(|&edge| self.space.mark_taken(edge));
        }
        Ok(())
    }

    fn remember(&mut self, kind: StepKind) {
        let edges = &self.space.edges;
        let matched = || self.matches.iter().map(|&(_, edge, _)| edge);
        match kind {
            StepKind::Return => {
                (self.last).retain(|&call| matched().any(|edge| edges[edge].source == edges[call].target))
            }
            _ => self.last.clear(),
        }
        self.last.extend(matched());
        let position = self.trace.len();
        self.path.extend(matched().map(|edge| (position, edge)));
    }

    fn move_candidates(&mut self) -> Result<(), Stop> {
        let edges = &self.space.edges;
        if let [(index, edge, fresh)] = &mut self.matches[..] {
            self.candidates.swap(0, *index);
            self.candidates.truncate(1);
            self.candidates[0].node = edges[*edge].target;
            self.candidates[0].bindings.commit(std::mem::take(fresh));
            return Ok(());
        }
        if self.matches.len() > MAX_CANDIDATES {
            return Err(Stop::Inconclusive(format!(
                "the model may be in more than {MAX_CANDIDATES} states after the same steps"
            )));
        }
        self.matches.sort_by_key(|&(_, edge, _)| edges[edge].target);
        let mut next: Vec<Candidate> = Vec::new();
        for (index, edge, fresh) in self.matches.drain(..) {
            let mut candidate = self.candidates[index].clone();
            candidate.node = edges[edge].target;
            candidate.bindings.commit(fresh);
            let mut twins = next.iter().rev().take_while(|it| it.node == candidate.node);
            if !twins.any(|twin| *twin == candidate) {
                next.push(candidate);
            }
        }
        self.candidates = next;
        Ok(())
    }

    /// Meets the candidates. Error states are dropped, and fail the test if no other is left.
    fn arrive(&mut self) -> Result<(), Stop> {
        let mut error = None;
        self.space.draw_anew();
        for candidate in &self.candidates {
            if self.space.meet(candidate.node)?.has(Flags::ERROR) {
                error = Some(candidate.node);
            }
        }
        if let Some(node) = error {
            let nodes = &self.space.nodes;
            self.candidates.retain(|it| !nodes[it.node].flags.has(Flags::ERROR));
            if self.candidates.is_empty() {
                return Err(Reason::ModelError(self.space.fault(node)?.to_string()).into());
            }
        }
        // A sample may lack the calls that are safe.
        if self.candidates.len() > 1 && self.space.is_known_in_part() {
            let calls = || self.enabled().filter(|&id| self.space.edges[id].kind == StepKind::Call);
            if calls().next().is_some() && !calls().any(|call| self.is_safe(call)) {
                self.candidates.iter().try_for_each(|it| self.space.survey(it.node))?;
            }
        }
        Ok(())
    }

    fn candidate_for(&self, edge: EdgeId) -> Option<&Candidate> {
        let edge = &self.space.edges[edge];
        let mut candidates = self.candidates.iter();
        candidates.find(|it| it.node == edge.source && edge.action.step.is_enabled(&it.bindings))
    }

    fn enabled_in(&self, candidate: &Candidate) -> impl Iterator<Item = EdgeId> {
        let node = &self.space.nodes[candidate.node];
        node.edges().filter(move |&id| {
            !node.is_guarded || self.space.edges[id].action.step.is_enabled(&candidate.bindings)
        })
    }
}
