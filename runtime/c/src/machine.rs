//! Compiling and exploring a machine.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use mvm::explore::{Options, Progress};
use mvm::{Machine, SwitchValue};
use serde_json::Value as Json;

use crate::model::MvmModel;
use crate::status::{MvmStatus, borrowed, given, owned, parsed, produce};

/// A compiled Cord machine.
pub struct MvmMachine(pub(crate) Machine);

/// Gets the counts so far, several times a second and from any thread. False ends the exploration.
pub type MvmProgress = Option<unsafe extern "C" fn(data: *mut c_void, states: u64, transitions: u64) -> bool>;

/// Compiles a machine.
///
/// # Safety
/// `name` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_machine(
    model: Option<&MvmModel>,
    name: *const c_char,
    machine: Option<&mut MaybeUninit<Box<MvmMachine>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    unsafe { mvm_model_machine_with(model, name, c"{}".as_ptr(), machine) }
}

/// Compiles a machine with the switches in a JSON object such as `{"StateBound": null}`.
///
/// # Safety
/// `name` and `switches` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_machine_with(
    model: Option<&MvmModel>,
    name: *const c_char,
    switches: *const c_char,
    machine: Option<&mut MaybeUninit<Box<MvmMachine>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let (name, switches) = unsafe { (borrowed(name), borrowed(switches)) };
    produce(machine, || {
        let switches: BTreeMap<String, Json> = parsed(switches?)?;
        let switches = Vec::from_iter(switches.into_iter().map(|(name, value)| (name, switch_value(value))));
        Ok(Box::new(MvmMachine(given(model)?.0.machine_with(name?, &switches)?)))
    })
}

fn switch_value(json: Json) -> SwitchValue {
    match json {
        Json::Null => SwitchValue::None,
        Json::String(text) => SwitchValue::Text(text),
        other => SwitchValue::parse(&other.to_string()),
    }
}

/// Explores a machine, and gives the counts, verdict and traces as `mvm run --json` prints them.
/// Zero threads means all cores, and zero bytes most of the free memory.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_machine_explore(
    machine: Option<&MvmMachine>,
    threads: usize,
    max_memory: u64,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    // SAFETY: there is no function to call.
    unsafe { mvm_machine_explore_with(machine, threads, max_memory, None, std::ptr::null_mut(), json) }
}

/// As `mvm_machine_explore`. An exploration that `progress` ends gives what it has found.
///
/// # Safety
/// `progress` is null, or any thread may call it with `data` until this returns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_machine_explore_with(
    machine: Option<&MvmMachine>,
    threads: usize,
    max_memory: u64,
    progress: MvmProgress,
    data: *mut c_void,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    let mut options = Options::default().with(|it| {
        it.threads = (threads > 0).then_some(threads);
        it.max_memory = (max_memory > 0).then_some(max_memory);
    });
    if let Some(goes_on) = progress {
        let (cancel, data) = (options.cancel.clone(), AtomicPtr::new(data));
        options.progress = Some(Arc::new(move |Progress { counts, .. }| {
            // SAFETY: the caller's promise.
            if !unsafe { goes_on(data.load(Relaxed), counts.states, counts.transitions) } {
                cancel.cancel();
            }
        }));
    }
    produce(json, || Ok(owned(given(machine)?.0.explore(&options)?.summary())))
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_machine_free(machine: Option<Box<MvmMachine>>) {
    drop(machine);
}
