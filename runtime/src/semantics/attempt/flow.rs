//! The ways in which a try at a step can end early.

use mvm_vm::open::Cut;

use crate::Error;
use crate::graph::Fault;

/// Why a try ends without a step.
pub enum Halt {
    /// The choices made so far lead nowhere.
    Pruned,
    /// It waits for parameter expansion to choose its rows.
    Suspended,
    /// A survey cannot go on without a look at the state.
    Undecided,
    /// The model is at fault, so the step leads to an error state.
    Fault(Box<Fault>),
    /// Exploration cannot go on.
    Fatal(Box<Error>),
}

pub type Flow<T> = Result<T, Halt>;

impl From<Cut> for Halt {
    fn from(cut: Cut) -> Halt {
        match cut {
            Cut::Infeasible => Halt::Pruned,
            Cut::Suspended => Halt::Suspended,
            Cut::Error(message) => Halt::Fault(Box::new(Fault { message, ..Fault::default() })),
        }
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Fatal(Box::new(error))
    }
}

pub fn require(condition: bool) -> Flow<()> {
    condition.then_some(()).ok_or(Halt::Pruned)
}
