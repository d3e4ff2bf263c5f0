//! A signature that `packed` is about to provide.

use crate::behavior::CompiledMachine;
use crate::explore::BatchExpander;

pub fn expander(_: &CompiledMachine) -> Option<Box<dyn BatchExpander>> {
    None
}
