//! Says why a test has failed: what the model expected, and how it got there.

use super::Judge;
use crate::Error;
use crate::graph::StepKind;
use crate::testing::bindings::Bindings;
use crate::testing::failure::{Expected, Failure, Reason, TraceStep};
use crate::testing::moves::Move;
use crate::testing::space::EdgeId;
use crate::testing::{Exchange, Pattern, write_json};

impl Judge {
    /// One path through the space that the test may have followed.
    fn path(&self) -> Vec<EdgeId> {
        let mut path: Vec<EdgeId> = Vec::new();
        for step in self.path.chunk_by(|a, b| a.0 == b.0).rev() {
            let next = path.last().map(|&edge| self.space.edges[edge].source);
            let leads_on = |&edge: &EdgeId| next.is_none_or(|it| self.space.edges[edge].target == it);
            path.extend(step.iter().map(|&(_, edge)| edge).find(leads_on));
        }
        path.reverse();
        path
    }

    /// Describes the test that has just failed. Where the model could not list all its steps, a
    /// mismatch is its own fault.
    pub(in crate::testing) fn failure(
        &mut self,
        reason: Reason,
        rejected: Option<Box<Exchange>>,
    ) -> Result<Failure, Error> {
        self.candidates.iter().try_for_each(|it| self.space.survey(it.node))?;
        let is_mismatch = rejected.is_some() || reason == Reason::Silence;
        let mut edges = self.enabled().map(|edge| &self.space.edges[edge]);
        let unlisted =
            edges.find(|edge| is_mismatch && edge.action.label.action.is_none()).map(|edge| edge.target);
        drop(edges);
        Ok(match unlisted {
            Some(error) => {
                let fault = self.space.fault(error)?;
                self.describe(Reason::ModelError(fault.to_string()), None)
            }
            None => self.describe(reason, rejected),
        })
    }

    fn describe(&self, reason: Reason, rejected: Option<Box<Exchange>>) -> Failure {
        let kind = match (&reason, &rejected) {
            (_, Some(exchange)) => Some(exchange.kind()),
            (Reason::Silence, _) => Some(StepKind::Event),
            (Reason::Error(_) | Reason::Hang(_), _) => Some(StepKind::Return),
            _ => None,
        };
        let expected = self.candidates.iter().flat_map(|candidate| {
            let edges = self.enabled_in(candidate).map(|id| &self.space.edges[id]);
            let edges = edges.filter(move |edge| Some(edge.kind) == kind);
            edges.map(|edge| Expected {
                label: edge.action.label.clone(),
                bound: bound_values(&edge.action, &candidate.bindings, rejected.as_deref()),
            })
        });
        let expected = expected.collect();
        let trace = self
            .trace
            .kept
            .iter()
            .map(|(action, exchange)| TraceStep { label: action.label.clone(), exchange: exchange.clone() });
        Failure {
            reason,
            trace: trace.collect(),
            earlier_steps: self.trace.dropped_steps,
            expected,
            rejected: rejected.map(|exchange| *exchange),
            log: String::new(),
            shrunk_from: None,
            path: self.path(),
        }
    }
}

/// The bindings that explain a mismatch: of the names in the step, and of a result that is taken.
fn bound_values(action: &Move, bindings: &Bindings, rejected: Option<&Exchange>) -> Vec<String> {
    let mut bound = Vec::new();
    action.step.visit(&mut |pattern| {
        if let Pattern::Object(name) | Pattern::Variable(name) = pattern
            && !action.step.binds.contains(name)
        {
            bound.extend(bindings.get(pattern).map(|json| format!("{name} is {}", write_json(json))));
        }
    });
    if let (Some(Exchange::Return(reply)), Some(Pattern::Object(_))) = (rejected, &action.step.value)
        && let Some(owner) = bindings.owner(&reply.value)
    {
        bound.push(format!("{} already stands for {owner}", write_json(&reply.value)));
    }
    bound
}
