//! The meaning of machines: every operator, construct and model program is a [`Behavior`].
//!
//! A behavior describes one step as a plain function that may make choices. An [`Attempt`] runs it
//! again and again, once for each sequence of choices, and so finds all the steps of a state.
//!
//! The steps of a state are ordered by the choices of operand, action and rule that make them, in
//! the order of the source; then by their values, numbers ascending.

mod aim;
mod attempt;
mod call_graph;
mod control;
mod describe;
mod inventory;
mod machine;
mod operators;
mod shared;
pub mod state;
mod stepper;

pub use aim::{Aim, Clue, next_random};
pub use attempt::focus::Focus;
pub use attempt::survey::{Finding, Guesses, Sketch, Surveyed};
pub use call_graph::callers_of;
pub use inventory::code_around_rules;
pub use machine::{CompiledMachine, programs};
pub use operators::build::is_recorded;
pub use operators::derive::{Construction, Explored, Explorer, Origins};
pub use operators::signature::descendants;
pub use shared::{RuleId, RuleInfo, Shared};
pub use stepper::{Step, Stepper, Steps, Subject};

use std::sync::Arc;

use self::attempt::Attempt;
use self::attempt::flow::{Flow, Halt, require};
use self::control::Control;

/// A labelled transition system over the data state that all behaviors of a machine share.
///
/// No method is called with [`Control::Done`].
pub trait Behavior: Send + Sync {
    /// Does what precedes the first step, at the start of a machine. Elsewhere a behavior starts
    /// as [`Control::Fresh`], and does that as a part of its first step.
    fn enter<'m>(&'m self, _attempt: &mut Attempt<'m>) -> Flow<Control> {
        Ok(Control::Fresh)
    }

    /// Takes part in the attempt's step: chooses or checks its action, constrains its values, and
    /// runs code.
    fn step<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<Control>;

    fn accepts<'m>(&'m self, control: &Control, attempt: &mut Attempt<'m>) -> Flow<bool>;

    /// If it is a construct whose graph is all there is to it.
    fn as_construction(&self) -> Option<&Construction> {
        None
    }
}

/// A behavior as an operand.
#[derive(Clone)]
pub struct Node {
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
