//! Counts what `construct accepting paths` keeps, on the edges of a store that holds all of its operand.

use crate::graph::{Counts, Flags, StepKind, leading_to};
use crate::search::{Exploration, Store, rule_steps};
use crate::space::EdgeCache;

/// None if there is something to warn of, for which the construct needs the graph.
pub(super) fn count(store: &Store, may_remove_answers: bool) -> Option<Exploration> {
    let links = |state| store.links(state).unwrap_or_default();
    let targets = |state| links(state).0.iter().map(|link| link.target as usize);
    let is_live = leading_to(store.len(), targets, |state| links(state).1.has(Flags::ACCEPTING));
    is_live[..store.initial].contains(&true).then_some(())?;

    let (table, mut edges) = (&store.course.edges, EdgeCache::default());
    let (mut states, mut by_key) = (0, vec![0; table.len()]);
    for state in (0..store.len()).filter(|&state| is_live[state]) {
        states += 1;
        let mut loses_some = false;
        for link in links(state).0 {
            by_key[link.key as usize] += u64::from(is_live[link.target as usize]);
            loses_some |= !is_live[link.target as usize];
        }
        // A call goes as a whole, without a word, if all its returns do.
        let mut is_choice = |at: usize| {
            let edge = edges.get(table, links(state).0[at].key);
            let is_event = edge.transition.as_ref().is_some_and(|it| it.label.kind == StepKind::Event);
            is_event || !edge.starts_call
        };
        if loses_some && !may_remove_answers && (0..links(state).0.len()).any(&mut is_choice) {
            return None;
        }
    }
    let machine = &store.course.subject.machine;
    let mut steps = vec![0; machine.rules.len()];
    for (key, &times) in (0..).zip(&by_key).filter(|&(_, &times)| times > 0) {
        edges.get(table, key).rules.iter().for_each(|&rule| steps[rule] += times);
    }
    let counts = Counts { states, transitions: by_key.iter().sum() };
    Some(Exploration { counts, rules: rule_steps(machine, steps), ..Exploration::default() })
}
