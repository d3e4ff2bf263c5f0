//! Searches a space, on all cores, and keeps what it finds in one store.
//!
//! [`breadth`] takes the store through all states, and gives counts and traces. Where the store
//! keeps edges, [`pass`] reads them as atomic steps to make a graph, and applies Cord's bounds
//! exactly. It has the store expand whatever it reaches that is not yet expanded.

mod ancestry;
mod archive;
mod atoms;
pub mod breadth;
mod budget;
mod causes;
mod cgroup;
mod crew;
mod hardware;
mod index;
mod links;
mod options;
mod outcome;
mod pace;
pub mod pass;
mod recode;
mod route;
mod store;
mod table;
pub mod variety;
mod visited;
mod watch;
mod wave;

pub use atoms::{Atom, Atoms, GraphAtoms, StoreAtoms};
pub use links::Link;
pub use options::{Bounds, Cancel, Keep, Options, Progress};
pub use outcome::{Exploration, Finding, RuleSteps, Stop, Trace, Variety, rule_steps, transitions};
pub use store::Store;
pub use watch::Watch;

/// A state's number in its store. Where edges are kept, it fits 32 bits.
pub type Number = usize;

/// Why a search ends before it has seen all.
pub(crate) enum Halt {
    Stopped(Stop),
    /// What has been found means nothing, and states must not be packed.
    StartOver,
    Failed(crate::Error),
}

pub(crate) type Flow<T> = Result<T, Halt>;

impl From<crate::Error> for Halt {
    fn from(error: crate::Error) -> Self {
        Self::Failed(error)
    }
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

impl From<std::io::Error> for Halt {
    fn from(_: std::io::Error) -> Self {
        Self::Stopped(Stop::Memory)
    }
}

impl From<Halt> for crate::Error {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Failed(error) => error,
            Halt::Stopped(stop) => Self::NoVerdict(format!("it was stopped by {}", stop.name())),
            Halt::StartOver => Self::NoVerdict("the model's states could not be packed".into()),
        }
    }
}
