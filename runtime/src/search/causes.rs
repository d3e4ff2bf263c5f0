//! Sorts error states by their cause, so that each cause gets one trace.

use indexmap::IndexMap;

use super::{Finding, Trace};
use crate::graph::{Fault, Location};

/// Of more causes, and of more error states, the rest are only counted.
const MOST_CAUSES: usize = 10;
const MOST_SORTED: u64 = 4096;

/// `S` names a state.
pub(super) struct Causes<S> {
    pub errors: u64,
    first: IndexMap<(Option<Location>, String), (Fault, S, u64)>,
}

impl<S> Default for Causes<S> {
    fn default() -> Self {
        Causes { errors: 0, first: IndexMap::new() }
    }
}

impl<S: Copy> Causes<S> {
    pub fn add<E>(&mut self, state: S, fault: impl FnOnce() -> Result<Fault, E>) -> Result<(), E> {
        self.errors += 1;
        if self.errors <= MOST_SORTED {
            let fault = fault()?;
            // What follows an exception's type often holds the values at hand.
            let kind = fault.message.split(':').next().unwrap_or_default().replace(char::is_numeric, "");
            self.first.entry((fault.location.clone(), kind)).or_insert((fault, state, 0)).2 += 1;
        }
        Ok(())
    }

    pub fn findings<E>(&self, mut trace_to: impl FnMut(S) -> Result<Trace, E>) -> Result<Vec<Finding>, E> {
        let finding = |&(ref fault, state, count)| {
            Ok(Finding { fault: Fault::clone(fault), trace: trace_to(state)?, count })
        };
        self.first.values().take(MOST_CAUSES).map(finding).collect()
    }
}
