//! The C interface: a thin layer on the Rust API. `include/mvm.h` is generated from it.

#![allow(unsafe_code)]

mod status;

use std::ffi::c_char;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::mem::MaybeUninit;

use mvm::explore::Options;
use mvm::{Error, Machine, Model, Snapshot, Walker};

use self::status::{MvmStatus, attempt, borrowed, given, owned, produce};

/// A project's C# and Cord sources.
pub struct MvmModel(Model);

/// A compiled Cord machine.
pub struct MvmMachine(Machine);

/// A machine in one of its states.
pub struct MvmWalker(Walker);

/// A state of a machine.
pub struct MvmSnapshot(Snapshot);

/// Opens a `.cord`, `.cs`, `.csproj` or `.sln` file, or a folder.
///
/// # Safety
/// `path` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_open(
    path: *const c_char,
    model: Option<&mut MaybeUninit<Box<MvmModel>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let path = unsafe { borrowed(path) };
    produce(model, || Ok(Box::new(MvmModel(Model::open(path?)?))))
}

/// Makes a model of one C# source and one Cord script. Either may be empty.
///
/// # Safety
/// `csharp` and `cord` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_from_texts(
    csharp: *const c_char,
    cord: *const c_char,
    model: Option<&mut MaybeUninit<Box<MvmModel>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let (csharp, cord) = unsafe { (borrowed(csharp), borrowed(cord)) };
    produce(model, || {
        let texts = [("Model.cs", csharp?), ("Config.cord", cord?)];
        Ok(Box::new(MvmModel(Model::from_texts(texts)?)))
    })
}

/// Evaluates a C# expression in the initial state, to the text that `Console.WriteLine` prints.
///
/// # Safety
/// `expression` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_eval(
    model: Option<&MvmModel>,
    expression: *const c_char,
    text: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let expression = unsafe { borrowed(expression) };
    produce(text, || Ok(owned(given(model)?.0.eval(expression?)?)))
}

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
    let name = unsafe { borrowed(name) };
    produce(machine, || Ok(Box::new(MvmMachine(given(model)?.0.machine(name?)?))))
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
    let options = Options {
        threads: (threads > 0).then_some(threads),
        max_memory: (max_memory > 0).then_some(max_memory),
        ..Options::default()
    };
    produce(json, || Ok(owned(given(machine)?.0.explore(&options)?.summary())))
}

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
pub extern "C" fn mvm_model_free(model: Option<Box<MvmModel>>) {
    drop(model);
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_machine_free(machine: Option<Box<MvmMachine>>) {
    drop(machine);
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_walker_free(walker: Option<Box<MvmWalker>>) {
    drop(walker);
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_snapshot_free(snapshot: Option<Box<MvmSnapshot>>) {
    drop(snapshot);
}
