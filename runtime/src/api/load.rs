//! The one place where the runtime takes on the VM's trust.
#![allow(unsafe_code)]

use mvm_vm::{Natives, Options, Program, Vm};

use crate::{Error, Result};

/// `program` must come from a workspace that was loaded with the registry that has `natives`.
pub(crate) fn load(program: Program, natives: &Natives, options: Options) -> Result<Vm> {
    // SAFETY: the compiler has checked the program's types and the registry's signatures. No word or
    // context is part of this crate's interface: a host's values are converted by their type, and a
    // walker takes only snapshots of its own machine.
    let vm = unsafe { Vm::new(program, natives, options) };
    vm.map_err(|error| Error::NoVerdict(format!("mvm compiled invalid bytecode: {error}")))
}
