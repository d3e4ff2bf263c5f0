//! Packed machines: states of a few words, and one compiled function that yields their successors.
//!
//! Objects that no rule can replace are *pinned* among the statics, where the optimiser sees their
//! addresses. The rest of the heap is split into its *shape*, which is interned, and the numbers
//! and interned values at its *leaves*. A packed state is the shape's id, the statics that can
//! change, and the leaves, each in as few bits as the values so far have needed.
//!
//! A state is unpacked into ordinary memory, with a shadow copy. A rule runs on that memory; what
//! it changed is patched into a copy of the parent's words, and then put back from the shadow. Only
//! a rule that changes the shape pays for a walk over the heap. In a long run, `cache` spares most
//! states even that.

mod assemble;
mod cache;
mod changes;
mod commit;
mod compare;
mod constants;
mod domains;
mod effects;
mod encoding;
mod expansion;
mod generate;
mod instance;
mod machine;
mod memo;
mod packer;
mod pinning;
mod reshape;
mod schema;
mod shapes;
mod worker;

pub use constants::Constants;
pub use domains::MOST_DOMAIN_VALUES;
pub(crate) use packer::Packer;
pub use worker::{Expanded, Interrupt, Stored, Verdict, Worker};

use crate::bytecode::Kind;
use crate::heap::{Slot, slots_of};
use crate::open::Term;
use crate::program::{FuncId, Program, TypeId};
use crate::scalar::Word;

/// A machine whose steps are known calls with known arguments.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    /// A snapshot of the initial state, with no roots or exposed objects.
    pub initial: Vec<u8>,
    /// The states of the controlling scenario, the initial one first. A bare model program has one.
    pub controls: Vec<Control>,
    pub domains: Vec<Domain>,
    /// Each takes nothing and returns a bool. A step into a state where a filter fails is no step.
    pub filters: Vec<FuncId>,
    pub invariants: Vec<FuncId>,
    pub accepting: Vec<FuncId>,
    /// The code that gave the moves their arguments. The plan holds only if what it reads never changes.
    pub assumes: Vec<FuncId>,
}

#[derive(Clone, Debug, Default)]
pub struct Control {
    /// Whether its states accept, or none if the accepting conditions decide.
    pub accepting: Option<bool>,
    /// In the order of the successors.
    pub moves: Vec<Move>,
}

/// The values of an argument, where they depend on the state.
#[derive(Clone, Debug)]
pub struct Domain {
    /// It takes nothing, and returns them as an array.
    pub func: FuncId,
    /// Those that it is known to return in some state, in order. At most [`MOST_DOMAIN_VALUES`].
    pub values: Vec<Term>,
}

/// It holds where a domain has one of its known values. With none it never holds, but still asks.
#[derive(Clone, Copy, Debug)]
pub struct Guard {
    pub domain: usize,
    pub value: Option<usize>,
}

#[derive(Clone, Debug)]
pub struct Move {
    pub guards: Vec<Guard>,
    /// All of them run, in order, as one step.
    pub calls: Vec<Call>,
    /// The control state that it leads to.
    pub next: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    pub func: FuncId,
    pub args: Vec<Argument>,
}

/// One word of a call.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Argument {
    /// A number.
    Word(Word),
    /// An interned value, or null.
    Interned(Word),
    /// The address of a variable of this type with these words, for a `ref` or `out` parameter.
    Variable(TypeId, Vec<Word>),
}

impl Argument {
    /// The words of a value of type `ty` whose references are all interned.
    pub fn of_value(program: &Program, ty: TypeId, words: &[Word]) -> Vec<Argument> {
        let pass = |(slot, &word): (Slot, &Word)| match slot.is_reference() {
            true => Argument::Interned(word),
            false => Argument::Word(word),
        };
        slots_of(program, ty).into_iter().zip(words).map(pass).collect()
    }

    /// The word that it passes, unless it is a variable.
    fn fixed(&self) -> Option<(Kind, Word)> {
        match *self {
            Argument::Word(word) => Some((Kind::Number, word)),
            Argument::Interned(word) => Some((Kind::Reference, word)),
            Argument::Variable(..) => None,
        }
    }
}
