//! The meaning of machines: every operator, construct and model program is a [`Behavior`].
//!
//! A behavior describes one step as a plain function that may make choices. An [`Attempt`] runs it
//! again and again, once for each sequence of choices, and so finds all the steps of a state.
//!
//! The steps of a state are ordered by the choices of operand, action and rule that make them, in
//! the order of the source; then by their values, numbers ascending.

mod attempt;
mod build;
mod call_graph;
mod caller;
mod conclude;
mod construct;
mod control;
mod data;
mod derive;
mod describe;
mod details;
mod direct;
mod flow;
mod label;
mod machine;
mod matcher;
mod model_program;
mod moves;
mod notes;
mod parallel;
mod plan;
mod rule;
mod scenario;
mod scope;
mod search;
mod shared;
mod shortcut;
mod signature;
mod state;
mod step_matcher;
mod stepper;
mod symbolic;

pub(crate) use direct::Direct;
pub use machine::CompiledMachine;
pub(crate) use moves::{Doubt, Moves};
pub use plan::{Acceptance, Call, Plan, Transition};
pub(crate) use shortcut::{Shortcut, Taken};

use std::sync::Arc;

use self::attempt::Attempt;
use self::control::Control;
use self::flow::{Flow, Halt, require};

/// A labelled transition system over the data state that all behaviors of a machine share.
///
/// No method is called with [`Control::Done`].
trait Behavior: Send + Sync {
    /// Does what precedes the first step, at the start of a machine. Elsewhere a behavior starts
    /// as [`Control::Fresh`], and does that as a part of its first step.
    fn enter<'m>(&'m self, _attempt: &mut Attempt<'m>) -> Flow<Control> {
        Ok(Control::Fresh)
    }

    /// Takes part in the attempt's step: chooses or checks its action, constrains its values, and
    /// runs code.
    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control>;

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool>;
}

/// A behavior as an operand.
#[derive(Clone)]
struct Node {
    behavior: Arc<dyn Behavior>,
    /// False if it surely does not accept before its first step.
    may_be_empty: bool,
}

impl Node {
    fn enter<'m>(&'m self, attempt: &mut Attempt<'m>) -> Flow<Control> {
        self.behavior.enter(attempt)
    }

    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control> {
        match control {
            Control::Done => Err(Halt::Pruned),
            _ => self.behavior.step(control, attempt),
        }
    }

    fn may_accept(&self, control: &Control) -> bool {
        self.may_be_empty || *control != Control::Fresh
    }

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool> {
        match control {
            Control::Done => Ok(true),
            _ if !self.may_accept(control) => Ok(false),
            _ => match self.behavior.accepts(control, attempt) {
                Err(Halt::Pruned) => Ok(false),
                answer => answer,
            },
        }
    }
}
