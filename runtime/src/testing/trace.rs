//! The steps of one test. Of a long replay, only the last are kept.

use std::rc::Rc;

use super::Exchange;
use super::moves::Move;
use crate::graph::StepKind;

/// A shortened trace keeps at least this many atomic steps.
const KEPT: usize = 1_000;

#[derive(Default)]
pub(super) struct Trace {
    pub kept: Vec<(Rc<Move>, Exchange)>,
    /// How many atomic steps came before those, and how many of them were calls or events.
    dropped: usize,
    pub dropped_steps: usize,
}

impl Trace {
    pub fn clear(&mut self) {
        self.kept.clear();
        (self.dropped, self.dropped_steps) = (0, 0);
    }

    /// The number of atomic steps.
    pub fn len(&self) -> usize {
        self.dropped + self.kept.len()
    }

    /// The number of calls and events.
    pub fn steps(&self) -> usize {
        self.dropped_steps + self.kept.iter().filter(|step| !is_return(step)).count()
    }

    /// The moves from this position on, as far as they are kept.
    pub fn since(&self, position: usize) -> impl Iterator<Item = &Move> {
        self.kept[position.saturating_sub(self.dropped)..].iter().map(|(action, _)| &**action)
    }

    /// True if it was long enough to drop its start.
    pub fn shorten(&mut self) -> bool {
        let is_long = self.kept.len() > 2 * KEPT;
        if is_long {
            let count = KEPT - usize::from(is_return(&self.kept[KEPT]));
            self.dropped += count;
            self.dropped_steps += self.kept.drain(..count).filter(|step| !is_return(step)).count();
        }
        is_long
    }
}

fn is_return((_, exchange): &(Rc<Move>, Exchange)) -> bool {
    exchange.kind() == StepKind::Return
}
