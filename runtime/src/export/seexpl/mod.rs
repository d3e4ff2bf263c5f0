//! Spec Explorer's `.seexpl`: a zip of XML parts in Open Packaging form.

mod package;
mod read;
mod read_contents;
mod write;

pub use read::{DEFAULT_UNPACKED_LIMIT, read_seexpl, read_seexpl_within};
pub(super) use write::write;

use crate::graph::StepKind;

/// The version of what mvm adds to the format. Spec Explorer's own files have none.
const VERSION: u32 = 1;

const RELATIONSHIP: &str = "http://schemas.microsoft.com/specexplorer/2009/explorationresult/";

const STEP_KINDS: [(StepKind, &str); 4] = [
    (StepKind::Call, "Call"),
    (StepKind::Return, "Return"),
    (StepKind::Event, "Event"),
    (StepKind::Check, "PreConstraintCheck"),
];
