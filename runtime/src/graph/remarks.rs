//! What an exploration has to say about a model's rules.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Location;

/// Why a step that a state tried was not enabled.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    /// The action, with the arguments that were settled.
    pub step: String,
    /// Such as "a condition is false".
    pub reason: String,
    /// Of the condition.
    pub location: Option<Location>,
}

/// A rule, or a whole machine, that runs on general states and so costs microseconds a step.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slowdown {
    /// `None` stands for the whole machine.
    pub rule: Option<String>,
    /// Of the rule or the machine.
    pub location: Option<Location>,
    /// Why it cannot be packed.
    pub reason: String,
}

impl fmt::Display for Slowdown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.rule.as_deref().unwrap_or("The machine"))?;
        self.location.iter().try_for_each(|location| write!(f, " ({location})"))?;
        write!(f, " is slow, because {}", self.reason)
    }
}
