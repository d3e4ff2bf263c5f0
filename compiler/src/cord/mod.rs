//! Cord: resolves scripts against the C# declarations into machine definitions.

mod switches;

pub use switches::{Expansion, SwitchValue, Switches, WrongSwitchType};
