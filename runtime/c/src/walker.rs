//! Stepping through a machine, and its snapshots.

use std::ffi::c_char;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::MaybeUninit;

use mvm::{Error, Snapshot, Walker};

use crate::machine::MvmMachine;
use crate::status::{MvmStatus, arguments_in, attempt, borrowed, given, owned, produce};

/// A machine in one of its states.
pub struct MvmWalker(Walker);

/// A state of a machine.
pub struct MvmSnapshot(Snapshot);

/// Makes a walker in the machine's initial state.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_machine_walker(
    machine: Option<&MvmMachine>,
    walker: Option<&mut MaybeUninit<Box<MvmWalker>>>,
) -> MvmStatus {
    produce(walker, || Ok(Box::new(MvmWalker(given(machine)?.0.walker()?))))
}

/// Counts the enabled steps. A call with its return is one.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_step_count(
    walker: Option<&mut MvmWalker>,
    count: Option<&mut MaybeUninit<usize>>,
) -> MvmStatus {
    produce(count, || Ok(given(walker)?.0.steps()?.len()))
}

/// Gives the label of an enabled step, such as `Add(2)/3`.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_step_text(
    walker: Option<&mut MvmWalker>,
    index: usize,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    produce(text, || {
        let step = given(walker)?.0.steps()?.get(index).map(owned);
        step.ok_or_else(|| Error::Usage(format!("there is no step {index}")))
    })
}

/// Takes an enabled step.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_take(walker: Option<&mut MvmWalker>, index: usize) -> MvmStatus {
    attempt(|| given(walker)?.0.take(index).map(drop))
}

/// Takes the step of the action with this member name and JSON array of arguments, and tells
/// whether it was enabled.
///
/// # Safety
/// `member` and `arguments` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_walker_perform(
    walker: Option<&mut MvmWalker>,
    member: *const c_char,
    arguments: *const c_char,
    was_enabled: Option<&mut MaybeUninit<bool>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let (member, arguments) = unsafe { (borrowed(member), borrowed(arguments)) };
    produce(was_enabled, || Ok(given(walker)?.0.perform(member?, arguments_in(arguments?)?)?.is_some()))
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_is_accepting(
    walker: Option<&mut MvmWalker>,
    accepts: Option<&mut MaybeUninit<bool>>,
) -> MvmStatus {
    produce(accepts, || given(walker)?.0.is_accepting())
}

/// Gives the message of an error state, and an empty string for any other.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_fault(
    walker: Option<&mut MvmWalker>,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    produce(text, || Ok(given(walker)?.0.fault()?.map_or_else(|| owned(""), owned)))
}

/// Gives the static fields as a JSON object, keyed by `Class.field`.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_state(
    walker: Option<&mut MvmWalker>,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    produce(json, || Ok(owned(given(walker)?.0.state::<serde_json::Value>()?)))
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_snapshot(
    walker: Option<&MvmWalker>,
    snapshot: Option<&mut MaybeUninit<Box<MvmSnapshot>>>,
) -> MvmStatus {
    produce(snapshot, || Ok(Box::new(MvmSnapshot(given(walker)?.0.snapshot()))))
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_restore(
    walker: Option<&mut MvmWalker>,
    snapshot: Option<&MvmSnapshot>,
) -> MvmStatus {
    attempt(|| given(walker)?.0.restore(&given(snapshot)?.0))
}

/// Whether two snapshots are of the same state of the same machine.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_snapshot_equals(left: Option<&MvmSnapshot>, right: Option<&MvmSnapshot>) -> bool {
    left.map(|left| &left.0) == right.map(|right| &right.0)
}

/// Equal snapshots have equal hashes, within one run.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_snapshot_hash(snapshot: Option<&MvmSnapshot>) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(snapshot.map(|snapshot| &snapshot.0))
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_free(walker: Option<Box<MvmWalker>>) {
    drop(walker);
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_snapshot_free(snapshot: Option<Box<MvmSnapshot>>) {
    drop(snapshot);
}
