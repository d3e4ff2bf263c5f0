//! Strongly connected components, by Pearce's form of Tarjan's algorithm, with one number a state.

use crate::graph::{Budget, StateId, Stopped};

/// A state whose successors are being searched.
struct Visit<I> {
    state: StateId,
    number: u32,
    successors: I,
}

/// For each of `count` states, a number that it shares with the states on its cycles alone.
pub(super) fn components<I: Iterator<Item = StateId>>(
    count: usize,
    successors: impl Fn(StateId) -> I,
    budget: &Budget,
) -> Result<Vec<u32>, Stopped> {
    budget.allocate(count * size_of::<u32>())?;
    // 0 until a state is met; then the lowest visit that it reaches; last its component's number.
    // Those count down from the top, so a finished state lowers no other.
    let mut marks = vec![0; count];
    let (mut visits, mut component) = (0, u32::MAX);
    let (mut path, mut unfinished) = (Vec::<Visit<I>>::new(), Vec::<StateId>::new());
    for root in 0..count as StateId {
        let mut unmet = Some(root).filter(|&root| marks[root as usize] == 0);
        loop {
            if let Some(state) = unmet {
                budget.allocate(size_of::<Visit<I>>())?;
                visits += 1;
                marks[state as usize] = visits;
                path.push(Visit { state, number: visits, successors: successors(state) });
            }
            let Some(visit) = path.last_mut() else { break };
            let (state, number) = (visit.state, visit.number);
            let mut lowest = marks[state as usize];
            unmet = visit.successors.find(|&next| {
                let mark = marks[next as usize];
                lowest = if mark == 0 { lowest } else { lowest.min(mark) };
                mark == 0
            });
            marks[state as usize] = lowest;
            if unmet.is_some() {
                continue;
            }
            path.pop();
            unfinished.push(state);
            if lowest == number {
                while let Some(member) = unfinished.pop_if(|member| marks[*member as usize] >= number) {
                    marks[member as usize] = component;
                }
                component -= 1;
            } else if let Some(parent) = path.last() {
                marks[parent.state as usize] = marks[parent.state as usize].min(lowest);
            }
        }
    }
    Ok(marks)
}
