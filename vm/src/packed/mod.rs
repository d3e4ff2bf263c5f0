//! Packed machines: states of a few words, and compiled functions that yield their successors.
//!
//! Objects that no rule can replace are *pinned* among the statics, where the optimiser sees their
//! addresses. The rest of the heap is split into its *shape*, which is interned, and the numbers
//! and interned values at its *leaves*. A packed state is the shape's id, the statics that can
//! change, and the leaves, each in as few bits as the values so far have needed. A collection that
//! differs in nearly every state is not interned but `spread`, member by member.
//!
//! A state is unpacked into ordinary memory, with a shadow copy. A rule runs on that memory; what
//! it changed is patched into a copy of the parent's words, and then put back from the shadow. Only
//! a rule that changes the shape pays for a walk over the heap. In a long run, `cache` spares most
//! states even that.
//!
//! A state also has a *control* number, which means nothing here but a list of moves. Whoever runs
//! the machine defines those lists as they are needed, and may replace them at any time.

mod assemble;
mod cache;
mod changes;
mod choices;
mod commit;
mod compare;
mod control;
mod convert;
mod domains;
mod effects;
mod encoding;
mod expansion;
mod generate;
mod instance;
mod machine;
mod memo;
mod moves;
mod observe;
mod outcomes;
mod packer;
mod pinning;
mod reshape;
mod schema;
mod services;
mod shapes;
mod spread;
mod worker;

pub use cache::Clock;
pub(crate) use cache::Instrumenter;
pub use control::{Control, Move};
pub use domains::{Domain, MOST_DOMAINS, MOST_MEMBERS};
pub use machine::Unpackable;
pub use moves::{Argument, Guard, Output, Predicate, RuleCall, Task};
pub use observe::{Curiosity, Observation};
pub use outcomes::Outcome;
pub(crate) use packer::Packer;
pub(crate) use schema::Descriptor;
pub use worker::{Expanded, Misfit, Pause, Report, Stored, Verdict, Worker};

use crate::program::FuncId;

/// What holds for all states of a packed machine.
#[derive(Clone, Debug, Default)]
pub struct Setting {
    /// A snapshot of a state from which all others come.
    pub origin: Vec<u8>,
    /// Every function that a step may call, whether it is made here or elsewhere.
    pub functions: Vec<FuncId>,
    pub invariants: Vec<Predicate>,
    /// The accepting conditions of each model program.
    pub accepting: Vec<Vec<Predicate>>,
    /// Whether labels may show objects, which then become part of the state.
    pub exposes_objects: bool,
}
