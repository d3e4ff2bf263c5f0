//! Calling a model's C# methods.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use mvm::Instance;
use serde_json::Value as Json;

use crate::model::MvmModel;
use crate::status::{MvmStatus, arguments_in, borrowed, given, owned, parsed, produce};

/// Static C# methods, with a state of their own.
pub struct MvmInstance(Instance);

/// Compiles the static methods in a JSON array such as `["Prices.Total"]`; `[]` means all.
///
/// # Safety
/// `names` is a string.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_model_instance(
    model: Option<&MvmModel>,
    names: *const c_char,
    instance: Option<&mut MaybeUninit<Box<MvmInstance>>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let names = unsafe { borrowed(names) };
    produce(instance, || {
        let names: Vec<String> = parsed(names?)?;
        let names = Vec::from_iter(names.iter().map(String::as_str));
        Ok(Box::new(MvmInstance(given(model)?.0.instance(&names)?)))
    })
}

/// Calls a method with a JSON array of arguments. A call that fails changes nothing.
///
/// # Safety
/// `name` and `arguments` are strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn mvm_instance_call(
    instance: Option<&mut MvmInstance>,
    name: *const c_char,
    arguments: *const c_char,
    json: Option<&mut MaybeUninit<*mut c_char>>,
) -> MvmStatus {
    // SAFETY: the caller's promise.
    let (name, arguments) = unsafe { (borrowed(name), borrowed(arguments)) };
    produce(json, || {
        let result = given(instance)?.0.call::<Json>(name?, arguments_in(arguments?)?)?;
        Ok(owned(mvm::testing::write_json(&result)))
    })
}

#[unsafe(no_mangle)]
pub extern "C" fn mvm_instance_free(instance: Option<Box<MvmInstance>>) {
    drop(instance);
}
