//! Carries errors, strings and handles across the boundary to C.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mvm::{Error, IntoValue, Result, Value};
use serde::de::DeserializeOwned;

/// How a call ended.
#[repr(C)]
pub enum MvmStatus {
    Ok,
    /// The model is wrong, or cannot be read.
    BadModel,
    /// An argument is wrong.
    BadUsage,
    /// Model code threw an exception.
    Thrown,
    /// Model code ran past a limit on its time or memory.
    Limit,
    /// Anything else, such as a fault in mvm.
    Failed,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of this thread's last failed call. It lasts until the thread's next failure.
#[unsafe(no_mangle)]
pub extern "C" fn mvm_last_error() -> *const c_char {
    LAST_ERROR.with_borrow(|message| message.as_ptr())
}

/// Runs `work`, letting no panic through.
pub fn attempt(work: impl FnOnce() -> Result<()>) -> MvmStatus {
    let panicked = |_| Err(Error::NoVerdict("mvm panicked".into()));
    let Err(error) = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked) else {
        return MvmStatus::Ok;
    };
    LAST_ERROR.set(c_string(&error.to_string()));
    match error {
        Error::Model(_) | Error::Io { .. } => MvmStatus::BadModel,
        Error::Usage(_) => MvmStatus::BadUsage,
        Error::Thrown(_) => MvmStatus::Thrown,
        Error::Limit(_) => MvmStatus::Limit,
        _ => MvmStatus::Failed,
    }
}

/// Runs `work`, and writes its result to `out`.
pub fn produce<T>(out: Option<&mut MaybeUninit<T>>, work: impl FnOnce() -> Result<T>) -> MvmStatus {
    attempt(|| {
        given(out)?.write(work()?);
        Ok(())
    })
}

pub fn given<T>(pointer: Option<T>) -> Result<T> {
    pointer.ok_or_else(|| Error::Usage("an argument is a null pointer".into()))
}

/// # Safety
/// `pointer` is null or a string that ends in zero and outlives `'a`.
pub unsafe fn borrowed<'a>(pointer: *const c_char) -> Result<&'a str> {
    given((!pointer.is_null()).then_some(()))?;
    // SAFETY: it is not null, and the caller promises the rest.
    let text = unsafe { CStr::from_ptr(pointer) }.to_str();
    text.map_err(|_| Error::Usage("a string is not UTF-8".into()))
}

pub fn parsed<T: DeserializeOwned>(json: &str) -> Result<T> {
    let read = mvm::testing::read_json(json);
    read.and_then(|json| serde_json::from_value(json).map_err(|error| error.to_string()))
        .map_err(|error| Error::Usage(format!("an argument is the wrong JSON: {error}")))
}

pub fn arguments_in(json: &str) -> Result<Vec<Value>> {
    Ok(parsed::<Vec<serde_json::Value>>(json)?.into_iter().map(IntoValue::into_value).collect())
}

/// A string for the caller to free.
pub fn owned(text: impl ToString) -> *mut c_char {
    c_string(&text.to_string()).into_raw()
}

fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).expect("no zero is left")
}

/// # Safety
/// `text` is null, or a result that is not yet freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_string_free(text: *mut c_char) {
    if !text.is_null() {
        // SAFETY: by the caller's promise it came from `owned`.
        drop(unsafe { CString::from_raw(text) });
    }
}
