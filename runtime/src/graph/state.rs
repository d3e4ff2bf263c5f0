//! What a graph knows of a state: its flags, its error, its probes and its contents.

use std::fmt;
use std::ops::{BitAnd, BitOr, BitOrAssign};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Location;

/// A state of a graph. Copies share their details.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct State {
    /// Its verdict, and what stopped its expansion.
    pub flags: Flags,
    /// Absent where the exploration was not asked to keep them; an error state always has them.
    pub details: Option<Arc<Details>>,
}

impl State {
    /// A state without details.
    pub fn new(flags: Flags) -> Self {
        Self { flags, details: None }
    }

    /// Why this is an error state.
    pub fn fault(&self) -> Option<&Fault> {
        self.details.as_ref()?.fault.as_ref()
    }
}

/// A set of state flags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Flags(u16);

impl Flags {
    /// No flag.
    pub const NONE: Self = Self(0);
    /// A run may end here.
    pub const ACCEPTING: Self = Self(1);
    /// An invariant is false, or code has failed.
    pub const ERROR: Self = Self(1 << 1);
    /// It does not accept, and has no step.
    pub const NON_ACCEPTING_END: Self = Self(1 << 2);
    /// `StateBound` has cut its steps.
    pub const STATE_BOUND: Self = Self(1 << 3);
    /// `StepBound` has cut its steps.
    pub const STEP_BOUND: Self = Self(1 << 4);
    /// `PathDepthBound` has cut its steps.
    pub const PATH_DEPTH_BOUND: Self = Self(1 << 5);
    /// `StepsPerStateBound` has cut its steps.
    pub const STEPS_PER_STATE_BOUND: Self = Self(1 << 6);
    /// `ExplorationErrorBound` has cut its steps.
    pub const ERROR_BOUND: Self = Self(1 << 7);
    /// Time, memory or an interrupt ended the run before this state's turn.
    pub const USER_STOPPED: Self = Self(1 << 8);
    /// Every flag that says that a state may lack steps.
    pub const STOPPED: Self = Self(0b11_1111 << 3);

    const NAMES: [(Self, &'static str); 9] = [
        (Self::ACCEPTING, "Accepting"),
        (Self::ERROR, "Error"),
        (Self::NON_ACCEPTING_END, "NonAcceptingEnd"),
        (Self::STATE_BOUND, "StateBoundStopped"),
        (Self::STEP_BOUND, "StepBoundStopped"),
        (Self::PATH_DEPTH_BOUND, "PathDepthBoundStopped"),
        (Self::STEPS_PER_STATE_BOUND, "StepsPerStateBoundStopped"),
        (Self::ERROR_BOUND, "ExplorationErrorBoundStopped"),
        (Self::USER_STOPPED, "UserStopped"),
    ];

    /// True if any of `flags` is set.
    pub fn has(self, flags: Self) -> bool {
        self.0 & flags.0 != 0
    }

    /// The same with some flags cleared.
    #[must_use]
    pub fn without(self, flags: Self) -> Self {
        Self(self.0 & !flags.0)
    }

    /// The flags by Spec Explorer's names.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let named = Self::NAMES.into_iter();
        named.filter_map(move |(flag, name)| self.has(flag).then_some(name))
    }

    /// The flag that has this name in exports.
    pub fn from_name(name: &str) -> Option<Self> {
        let mut named = Self::NAMES.into_iter();
        named.find_map(|(flag, known)| (known == name).then_some(flag))
    }
}

impl BitOr for Flags {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl BitAnd for Flags {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// What can be shown of a state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    /// The control state as text, with `InCall(Action)` between a call and its return.
    pub description: String,
    /// Why it is an error state, if it is one.
    pub fault: Option<Fault>,
    /// The value of each `[Probe]`.
    pub probes: Vec<Probe>,
    /// Its fields.
    pub contents: Contents,
}

/// An exception, a broken invariant or another cause of an error state.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// What went wrong.
    pub message: String,
    /// The source line, if one is to blame.
    pub location: Option<Location>,
    /// The calls under way, innermost first.
    pub stack: Vec<Frame>,
}

impl Fault {
    /// The calls under way, each after a line break.
    pub fn stack_text(&self) -> String {
        /// Of a deeper stack, such as an endless recursion's, the rest is only counted.
        const MOST_FRAMES: usize = 12;

        let lines = self.stack.iter().take(MOST_FRAMES).map(|frame| match &frame.location {
            Some(location) => format!("\n  at {} in {location}", frame.function),
            None => format!("\n  at {}", frame.function),
        });
        let hidden = self.stack.len().checked_sub(MOST_FRAMES).filter(|&hidden| hidden > 0);
        lines.chain(hidden.map(|hidden| format!("\n  ... and {hidden} more calls"))).collect()
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        if let Some(location) = &self.location {
            write!(f, "\n  --> {location}")?;
        }
        f.write_str(&self.stack_text())
    }
}

/// A call that was under way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Frame {
    /// As `Namespace.Type.Method`.
    pub function: String,
    /// How far it had come.
    pub location: Option<Location>,
}

/// The value of a `[Probe]` member in one state.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Probe {
    /// `Namespace.Class.Member`.
    pub name: Arc<str>,
    /// As C# writes it.
    pub type_name: Arc<str>,
    /// The printed value, or the exception.
    pub value: String,
    /// Whether its value is the text of an exception.
    pub threw: bool,
}

/// One node for each static field, named `Class.field`, then one for each exposed object.
pub type Contents = Vec<Arc<Node>>;

/// A field, element or object, with its parts. States share the nodes that they have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Node {
    /// A field's name, an index or a key.
    pub name: Arc<str>,
    /// As C# writes it.
    pub type_name: Arc<str>,
    /// The printed value.
    pub value: String,
    /// Its fields or elements.
    pub children: Vec<Arc<Node>>,
}
