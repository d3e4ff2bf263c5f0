//! Opening a model, and evaluating expressions in it.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use mvm::{Engine, Limits, Model, ModelBuilder};

use crate::status::{MvmStatus, borrowed, given, owned, produce};

/// A project's C# and Cord sources.
pub struct MvmModel(pub(crate) Model);

/// How a model's code runs. A member that is zero has its default.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct MvmSettings {
    /// The calls and loop iterations of one step or call.
    pub max_step_work: u64,
    /// The bytes that one step or call may allocate.
    pub max_step_memory: usize,
    /// Nested calls, unless a machine sets `StackDepth`.
    pub stack_depth: u32,
    /// Never generate native code.
    pub interpret: bool,
}

fn builder(settings: Option<&MvmSettings>) -> ModelBuilder {
    let settings = settings.copied().unwrap_or_default();
    let mut limits = Limits::default();
    if settings.max_step_work > 0 {
        limits.fuel = settings.max_step_work;
    }
    if settings.max_step_memory > 0 {
        limits.arena_bytes = settings.max_step_memory;
    }
    if settings.stack_depth > 0 {
        limits.depth = settings.stack_depth;
    }
    Model::builder().limits(limits).engine(if settings.interpret { Engine::Interp } else { Engine::Auto })
}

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
    unsafe { mvm_model_open_with(path, None, model) }
}

/// As `mvm_model_open`. `settings` may be null.
///
/// # Safety
/// `path` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_open_with(
    path: *const c_char,
    settings: Option<&MvmSettings>,
    model: Option<&mut MaybeUninit<Box<MvmModel>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let path = unsafe { borrowed(path) };
    produce(model, || Ok(Box::new(MvmModel(builder(settings).path(path?).build()?))))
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
    unsafe { mvm_model_from_texts_with(csharp, cord, None, model) }
}

/// As `mvm_model_from_texts`. `settings` may be null.
///
/// # Safety
/// `csharp` and `cord` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_from_texts_with(
    csharp: *const c_char,
    cord: *const c_char,
    settings: Option<&MvmSettings>,
    model: Option<&mut MaybeUninit<Box<MvmModel>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let (csharp, cord) = unsafe { (borrowed(csharp), borrowed(cord)) };
    produce(model, || {
        let builder = builder(settings).text("Model.cs", csharp?).text("Config.cord", cord?);
        Ok(Box::new(MvmModel(builder.build()?)))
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

#[unsafe(no_mangle)]
pub extern "C" fn mvm_model_free(model: Option<Box<MvmModel>>) {
    drop(model);
}
