//! Merges the steps that a tester cannot tell apart, so that a test never has to guess.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ahash::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{Derived, TransformError, with_end_flag};
use crate::graph::{Flags, Graph, GraphBuilder, Label, LabelId, State, StateId, Step, StepKind};

/// One of the states that the model may be in. Between a call and its return it has the call's
/// label, whose requirements are captured only once the return has shown which call it was.
type Member = (StateId, Option<LabelId>);

/// The subset construction, or `None` if no state has two steps that look alike.
pub(crate) fn determinize(graph: &Graph) -> Result<Option<Derived>, TransformError> {
    let mut looks = IndexSet::<Look, RandomState>::default();
    let labels = graph.labels().iter();
    let looks: Vec<usize> = labels.map(|l| looks.insert_full(Look(l)).0).collect();
    let mut last_seen = vec![None; looks.len()];
    let mut repeats =
        |step: &Step| last_seen[looks[step.label as usize]].replace(step.source) == Some(step.source);
    if !graph.steps().iter().any(&mut repeats) {
        return Ok(None);
    }

    let limit = 1_000_000 + 16 * graph.steps().len();
    let mut members_seen = 0;
    let mut builder = GraphBuilder::derived_from(graph);
    let mut sets = IndexSet::<Vec<Member>, RandomState>::default();
    for &state in graph.initial() {
        builder.add_initial(sets.insert_full(vec![(state, None)]).0 as StateId);
    }
    let mut origins = Vec::new();
    while let Some(members) = sets.get_index(origins.len()) {
        members_seen += members.len();
        if members_seen > limit {
            return Err(TransformError::TooAmbiguous { limit });
        }
        let mut groups = IndexMap::<usize, Vec<_>, RandomState>::default();
        for &(state, call) in members {
            for &step in graph.steps_from(state) {
                let group = groups.entry(looks[step.label as usize]).or_default();
                group.push((call, step));
            }
        }
        let (origin, state) = merge_states(graph, members);
        let source = builder.add_state(with_end_flag(state, !groups.is_empty()));
        origins.push(origin);
        for group in groups.values() {
            let (label, targets) = merge_steps(graph, group);
            let label = label.map_or(group[0].1.label, |label| builder.intern(label));
            builder.add_step(source, label, sets.insert_full(targets).0 as StateId);
        }
    }
    Ok(Some(Derived { graph: builder.finish(), origins, warnings: Vec::new() }))
}

/// A set of states accepts if one of them does, and is an error only if all are.
fn merge_states(graph: &Graph, members: &[Member]) -> (StateId, State) {
    let states = members.iter().map(|&(state, _)| state);
    let sound = states.clone().find(|&id| !graph.flags(id).has(Flags::ERROR));
    let origin = sound.unwrap_or(members[0].0);
    let mut state = graph.state(origin).clone();
    for other in states {
        state.flags |= graph.flags(other) & (Flags::ACCEPTING | Flags::STOPPED);
    }
    (origin, state)
}

/// The label of steps that look alike, unless the first one's will do, and where they lead.
fn merge_steps(graph: &Graph, group: &[(Option<LabelId>, Step)]) -> (Option<Label>, Vec<Member>) {
    let first: &Arc<Label> = graph.label(group[0].1.label);
    let captures = |label: LabelId| &graph.label(label).requirements;
    let postpones = first.kind == StepKind::Call
        && (group.iter()).all(|(_, step)| graph.is_inside_call(step.target))
        && (group.iter()).any(|(_, step)| *captures(step.label) != first.requirements);

    let mut targets = Vec::new();
    let mut requirements = IndexSet::<_, RandomState>::default();
    for &(call, step) in group {
        let postponed = postpones.then_some(step.label);
        targets.push((step.target, postponed));
        let captured = call.into_iter().chain((!postpones).then_some(step.label));
        requirements.extend(captured.flat_map(captures));
    }
    targets.sort_unstable();
    targets.dedup();
    let is_changed = !requirements.iter().copied().eq(&first.requirements);
    let label = is_changed
        .then(|| Label { requirements: requirements.into_iter().cloned().collect(), ..Label::clone(first) });
    (label, targets)
}

/// A label without what a tester does not see: its requirements and its source.
struct Look<'a>(&'a Label);

impl PartialEq for Look<'_> {
    fn eq(&self, other: &Self) -> bool {
        let (a, b) = (self.0, other.0);
        (&a.text, &a.action, &a.receiver) == (&b.text, &b.action, &b.receiver)
            && (&a.arguments, &a.result, &a.binds) == (&b.arguments, &b.result, &b.binds)
            && (&a.preconstraints, &a.constraints) == (&b.preconstraints, &b.constraints)
    }
}

impl Eq for Look<'_> {}

impl Hash for Look<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.text.hash(hasher);
        self.0.preconstraints.hash(hasher);
        self.0.constraints.hash(hasher);
    }
}
