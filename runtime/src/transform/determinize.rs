//! Merges the steps that a tester cannot tell apart, so that a test never has to guess.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use ahash::RandomState;
use indexmap::{IndexMap, IndexSet};

use super::{Derived, NO_STATE, TransformError, graph_bytes, with_end_flag};
use crate::graph::{
    Budget, Flags, Graph, GraphBuilder, Label, LabelId, State, StateId, Step, StepKind, Stopped,
};

/// One of the states that the model may be in. Between a call and its return it has the call's
/// label, whose requirements are captured only once the return has shown which call it was.
type Member = (StateId, Option<LabelId>);

/// The subset construction, or `None` if no state has two steps that look alike.
pub(crate) fn determinize(graph: &Graph, budget: &Budget) -> Result<Option<Derived>, TransformError> {
    // This also stands for the copy of the labels that each later graph makes.
    budget.allocate(graph.labels().len() * 64 + graph.states().len())?;
    let mut looks = IndexSet::<Look, RandomState>::default();
    let looks: Vec<usize> = graph.labels().iter().map(|label| looks.insert_full(Look(label)).0).collect();
    let mut last_seen = vec![NO_STATE; looks.len()];
    let mut is_ambiguous = vec![false; graph.states().len()];
    for step in graph.steps() {
        if std::mem::replace(&mut last_seen[looks[step.label as usize]], step.source) == step.source {
            is_ambiguous[step.source as usize] = true;
        }
    }
    if !is_ambiguous.contains(&true) {
        return Ok(None);
    }

    let limit = 1_000_000 + 16 * graph.steps().len();
    let mut members_seen = 0;
    let mut builder = GraphBuilder::derived_from(graph);
    budget.allocate(graph.states().len() * size_of::<StateId>())?;
    let mut sets = Sets { singles: vec![NO_STATE; graph.states().len()], ..Sets::default() };
    for &state in graph.initial() {
        builder.add_initial(sets.single(state));
    }
    let (mut origins, mut members, mut targets) = (Vec::new(), Vec::new(), Vec::new());
    // The steps of a set, by the place of their look among its looks.
    let (mut steps, mut places) = (Vec::new(), vec![usize::MAX; looks.len()]);
    while sets.read(origins.len(), &mut members) {
        members_seen += members.len();
        if members_seen > limit {
            return Err(TransformError::TooAmbiguous { limit });
        }
        let step_count = members.iter().map(|&(state, _)| graph.steps_from(state).len()).sum();
        budget.allocate(graph_bytes(2, step_count))?;
        let (origin, state) = merge_states(graph, &members);
        let source = builder.add_state(with_end_flag(state, step_count > 0));
        origins.push(origin);
        if members == [(origin, None)] && !is_ambiguous[origin as usize] {
            for step in graph.steps_from(origin) {
                builder.add_step(source, step.label, sets.single(step.target));
            }
            continue;
        }
        steps.clear();
        for &(state, call) in &members {
            steps.extend(graph.steps_from(state).iter().map(|&step| (call, step)));
        }
        let look = |(_, step): &(_, Step)| looks[step.label as usize];
        for (place, step) in steps.iter().enumerate().rev() {
            places[look(step)] = place;
        }
        steps.sort_by_key(|step| places[look(step)]);
        for group in steps.chunk_by(|one, other| look(one) == look(other)) {
            let label = merge_steps(graph, group, &mut targets);
            let label = label.map_or(group[0].1.label, |label| builder.intern(label));
            builder.add_step(source, label, sets.number(&targets, budget)?);
        }
    }
    Ok(Some(Derived { graph: builder.finish(), origins, warnings: Vec::new() }))
}

/// Numbers sets of members. Most are one plain state, and need no hashing.
#[derive(Default)]
struct Sets {
    all: Vec<Set>,
    /// By state.
    singles: Vec<StateId>,
    others: IndexMap<Box<[Member]>, StateId, RandomState>,
}

#[derive(Clone, Copy)]
enum Set {
    Single(StateId),
    /// A position in [`Sets::others`].
    Other(u32),
}

impl Sets {
    fn single(&mut self, state: StateId) -> StateId {
        let number = &mut self.singles[state as usize];
        if *number == NO_STATE {
            *number = self.all.len() as StateId;
            self.all.push(Set::Single(state));
        }
        *number
    }

    fn number(&mut self, members: &[Member], budget: &Budget) -> Result<StateId, Stopped> {
        if let [(state, None)] = *members {
            return Ok(self.single(state));
        }
        if let Some(&known) = self.others.get(members) {
            return Ok(known);
        }
        budget.insert(size_of::<usize>(), self.others.len(), self.others.capacity())?;
        budget.allocate(48 + size_of_val(members))?;
        let number = self.all.len() as StateId;
        self.all.push(Set::Other(self.others.insert_full(members.into(), number).0 as u32));
        Ok(number)
    }

    /// Puts the members of a set into `members`. False if there is no such set.
    fn read(&self, number: usize, members: &mut Vec<Member>) -> bool {
        members.clear();
        match self.all.get(number) {
            Some(&Set::Single(state)) => members.push((state, None)),
            Some(&Set::Other(position)) => members.extend_from_slice(&self.others.keys()[position as usize]),
            None => {}
        }
        !members.is_empty()
    }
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

/// The label of steps that look alike, unless the first one's will do. Puts where they lead into `targets`.
fn merge_steps(graph: &Graph, group: &[(Option<LabelId>, Step)], targets: &mut Vec<Member>) -> Option<Label> {
    let first: &Arc<Label> = graph.label(group[0].1.label);
    let captures = |label: LabelId| &graph.label(label).requirements;
    let postpones = first.kind == StepKind::Call
        && (group.iter()).any(|(_, step)| *captures(step.label) != first.requirements)
        && (group.iter()).all(|(_, step)| graph.is_inside_call(step.target));

    targets.clear();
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
    is_changed
        .then(|| Label { requirements: requirements.into_iter().cloned().collect(), ..Label::clone(first) })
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
