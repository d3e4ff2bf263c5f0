//! Calls a model's C# methods directly, with no machine.

use std::sync::{Arc, Mutex, PoisonError};

use ahash::HashMap;
use mvm_compiler::source::SourceMap;
use mvm_compiler::{LinkedFunction, LinkedParameter};
use mvm_vm::{Context, Stop, Value, Vm, Words};

use super::{Arguments, FromValue};
use crate::graph::Fault;
use crate::{Error, Result};

/// Some static methods, with a state of their own. See [`Model::instance`](super::Model::instance).
///
/// A call is atomic: if it fails, the state is as before.
pub struct Instance {
    /// Between calls it holds the state, which is also its checkpoint. Only `clone` locks it.
    context: Mutex<Context>,
    methods: Arc<Methods>,
}

struct Methods {
    functions: Vec<LinkedFunction>,
    /// Under each full name, and under each of its tails.
    overloads: HashMap<Box<str>, Vec<usize>>,
    sources: SourceMap,
}

impl Instance {
    pub(super) fn new(vm: &Vm, functions: Vec<LinkedFunction>, sources: SourceMap) -> Result<Self> {
        let mut cx = vm.context();
        (cx.initialize().and_then(|()| keep(&mut cx))).map_err(|stop| explain(stop, &mut cx, &sources))?;
        let mut overloads = HashMap::<Box<str>, Vec<usize>>::default();
        for (index, LinkedFunction { name, .. }) in functions.iter().enumerate() {
            for start in name.match_indices('.').map(|(dot, _)| dot + 1).chain([0]) {
                overloads.entry(name[start..].into()).or_default().push(index);
            }
        }
        Ok(Self { context: cx.into(), methods: Arc::new(Methods { functions, overloads, sources }) })
    }

    /// Calls the method whose full name is or ends with `name`. Of overloads it takes the first
    /// that the arguments fit. A `ref` or `out` parameter gets a copy of its argument.
    #[inline]
    pub fn call<R: FromValue>(&mut self, name: &str, arguments: impl Arguments) -> Result<R> {
        let (cx, methods) = (self.context.get_mut().unwrap_or_else(PoisonError::into_inner), &*self.methods);
        arguments.with_values(|arguments| match methods.run(cx, name, arguments) {
            Ok(result) => Ok(result),
            Err(failure) => Err(methods.undo(cx, name, arguments, failure)),
        })
    }
}

/// Why a call gave no result. It is small, so that results stay in registers.
enum Failure {
    NoFit,
    Stopped(Stop),
    /// The result, and the name of the Rust type that it is not.
    Misfit(Box<(Value, &'static str)>),
}

impl From<Stop> for Failure {
    fn from(stop: Stop) -> Self {
        Self::Stopped(stop)
    }
}

/// Makes the present state the checkpoint, and drops its garbage.
#[inline(always)]
fn keep(cx: &mut Context) -> Result<(), Stop> {
    if cx.keep_in_place() { Ok(()) } else { compact(cx) }
}

fn compact(cx: &mut Context) -> Result<(), Stop> {
    snapshot(cx).and_then(|state| cx.restore(&state).map(drop))
}

fn snapshot(cx: &mut Context) -> Result<Vec<u8>, Stop> {
    let mut state = Vec::new();
    cx.snapshot(&[], &mut state).map(|()| state)
}

/// A clone starts in the same state, shares the code, and goes its own way.
impl Clone for Instance {
    fn clone(&self) -> Self {
        let mut original = self.context.lock().unwrap_or_else(PoisonError::into_inner);
        let mut cx = original.vm().context();
        (snapshot(&mut original).and_then(|state| cx.restore(&state))).expect("the state has fitted before");
        Self { context: cx.into(), methods: self.methods.clone() }
    }
}

impl Methods {
    #[inline]
    fn named(&self, name: &str) -> impl Iterator<Item = &LinkedFunction> {
        let indexes = self.overloads.get(name).map_or(&[][..], Vec::as_slice);
        indexes.iter().map(|&index| &self.functions[index])
    }

    #[inline(always)]
    fn run<R: FromValue>(&self, cx: &mut Context, name: &str, arguments: &[Value]) -> Result<R, Failure> {
        'overloads: for function in self.named(name) {
            if function.parameters.len() != arguments.len() {
                continue;
            }
            let mut words = Words::new();
            for (&LinkedParameter { ty, is_variable }, argument) in function.parameters.iter().zip(arguments)
            {
                let start = words.len();
                if !cx.append(&mut words, ty, argument)? {
                    continue 'overloads;
                }
                if is_variable {
                    let address = cx.new_variable(&words[start..])?;
                    words.truncate(start);
                    words.push(address);
                }
            }
            let misfit = |value| Failure::Misfit(Box::new((value, std::any::type_name::<R>())));
            let result = cx.call_for_value(
                function.id,
                &words,
                function.result,
                #[inline(always)]
                |value| R::from_value(value).map_err(misfit),
            )??;
            return Ok(keep(cx).map(|()| result)?);
        }
        Err(Failure::NoFit)
    }

    #[cold]
    fn undo(&self, cx: &mut Context, name: &str, arguments: &[Value], failure: Failure) -> Error {
        let error = match failure {
            Failure::NoFit => self.mismatch(cx, name, arguments),
            Failure::Stopped(stop) => explain(stop, cx, &self.sources),
            Failure::Misfit(misfit) => {
                Error::Usage(format!("`{name}` returned {}, which is no `{}`", misfit.0, misfit.1))
            }
        };
        cx.revert().map_or_else(|stop| explain(stop, cx, &self.sources), |()| error)
    }

    fn mismatch(&self, cx: &Context, name: &str, arguments: &[Value]) -> Error {
        let signature = |function: &LinkedFunction| {
            let types = function.parameters.iter().map(|parameter| &*cx.program().ty(parameter.ty).full_name);
            format!("{}({})", function.name, types.collect::<Vec<_>>().join(", "))
        };
        let offered: Vec<String> = match self.overloads.contains_key(name) {
            true => self.named(name).map(signature).collect(),
            false => self.functions.iter().map(signature).collect(),
        };
        let arguments: Vec<String> = arguments.iter().map(Value::to_string).collect();
        Error::Usage(format!(
            "no compiled method fits `{name}({})`; there is {}",
            arguments.join(", "),
            offered.join(", ")
        ))
    }
}

/// The error for a call from the host that did not return.
#[cold]
pub(super) fn explain(stop: Stop, context: &mut Context, sources: &SourceMap) -> Error {
    match stop {
        Stop::Disabled => {
            Error::Thrown(Box::new(Fault { message: "a `Condition` is false".into(), ..Fault::default() }))
        }
        _ => Error::of(&context.failure(), sources),
    }
}
