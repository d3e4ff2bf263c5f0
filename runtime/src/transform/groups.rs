//! Lists of items by a small whole number, in one allocation.

use crate::graph::{Budget, Graph, StateId, Stopped};

/// Each group is in its original order.
pub(super) struct Groups<T> {
    items: Vec<T>,
    starts: Vec<u32>,
}

impl<T: Copy + Default> Groups<T> {
    /// Groups items by their keys, each of which is less than `count`.
    pub fn new(
        count: usize,
        keyed: impl Iterator<Item = (u32, T)> + Clone,
        budget: &Budget,
    ) -> Result<Self, Stopped> {
        budget.allocate(count * size_of::<u32>())?;
        // Shifted by one, each start serves as its group's cursor, and ends up in its own place.
        let mut starts = vec![0; count + 2];
        keyed.clone().for_each(|(key, _)| starts[key as usize + 2] += 1);
        for key in 1..=count {
            starts[key + 1] += starts[key];
        }
        let total = starts[count + 1] as usize;
        budget.allocate(total * size_of::<T>())?;
        let mut items = vec![T::default(); total];
        keyed.for_each(|(key, item)| {
            let next = &mut starts[key as usize + 1];
            items[*next as usize] = item;
            *next += 1;
        });
        Ok(Self { items, starts })
    }

    pub fn get(&self, key: u32) -> &[T] {
        &self.items[self.starts[key as usize] as usize..self.starts[key as usize + 1] as usize]
    }
}

/// The steps of `graph` by target, each with its source.
pub(super) fn incoming(graph: &Graph, budget: &Budget) -> Result<Groups<(u32, StateId)>, Stopped> {
    let steps = graph.steps().iter().zip(0..);
    Groups::new(graph.states().len(), steps.map(|(step, id)| (step.target, (id, step.source))), budget)
}
