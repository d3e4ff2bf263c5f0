//! Calls a model's C# methods directly, with no machine.

use std::sync::Arc;

use mvm_compiler::LinkedFunction;
use mvm_compiler::source::SourceMap;
use mvm_vm::{Context, Stop, Value, Vm, Words};

use super::{Arguments, FromValue};
use crate::graph::Fault;
use crate::{Error, Result};

/// Some static methods, with a state of their own. See [`Model::instance`](super::Model::instance).
///
/// A call is atomic: if it fails, the state is as before.
pub struct Instance {
    context: Context,
    functions: Arc<[LinkedFunction]>,
    sources: SourceMap,
    state: Vec<u8>,
}

impl Instance {
    pub(super) fn new(vm: &Vm, functions: Vec<LinkedFunction>, sources: SourceMap) -> Result<Self> {
        let (mut context, mut state) = (vm.context(), Vec::new());
        let initialized = context.initialize();
        match initialized.and_then(|()| context.snapshot(&[], &mut state)) {
            Err(stop) => Err(explain(stop, &mut context, &sources)),
            Ok(()) => Ok(Self { context, functions: functions.into(), sources, state }),
        }
    }

    /// Calls the method whose full name is or ends with `name`. Of overloads it takes the first
    /// that the arguments fit.
    pub fn call<R: FromValue>(&mut self, name: &str, arguments: impl Arguments) -> Result<R> {
        let arguments = arguments.into_values();
        let mut state = Vec::with_capacity(self.state.len());
        let result = match self.run(name, &arguments, &mut state) {
            Ok(Some(result)) => result,
            Ok(None) => return Err(self.mismatch(name, &arguments)),
            Err(stop) => return Err(explain(stop, &mut self.context, &self.sources)),
        };
        let result = R::from_value(result).map_err(|value| {
            let wanted = std::any::type_name::<R>();
            Error::Usage(format!("`{name}` returned {value}, which is no `{wanted}`"))
        })?;
        self.state = state;
        Ok(result)
    }

    /// `None` if no function fits.
    fn run(&mut self, name: &str, arguments: &[Value], state: &mut Vec<u8>) -> Result<Option<Value>, Stop> {
        let cx = &mut self.context;
        cx.restore(&self.state)?;
        'overloads: for function in self.functions.iter().filter(|function| is_named(function, name)) {
            if function.parameters.len() != arguments.len() {
                continue;
            }
            let mut words = Words::new();
            for (&ty, argument) in function.parameters.iter().zip(arguments) {
                let Some(written) = cx.write(ty, argument)? else {
                    continue 'overloads;
                };
                words.extend(written);
            }
            let words = cx.call(function.id, &words)?;
            let result = function.result.map_or(Ok(Value::Null), |ty| cx.read(ty, &words))?;
            cx.snapshot(&[], state)?;
            return Ok(Some(result));
        }
        Ok(None)
    }

    fn mismatch(&self, name: &str, arguments: &[Value]) -> Error {
        let program = self.context.program();
        let signature = |function: &LinkedFunction| {
            let types = function.parameters.iter().map(|&ty| &*program.ty(ty).full_name);
            format!("{}({})", function.name, types.collect::<Vec<_>>().join(", "))
        };
        let any_named = self.functions.iter().any(|function| is_named(function, name));
        let offered = self.functions.iter().filter(|function| !any_named || is_named(function, name));
        let arguments: Vec<String> = arguments.iter().map(Value::to_string).collect();
        Error::Usage(format!(
            "no compiled method fits `{name}({})`; there is {}",
            arguments.join(", "),
            offered.map(signature).collect::<Vec<_>>().join(", ")
        ))
    }
}

/// A clone starts in the same state, shares the code, and goes its own way.
impl Clone for Instance {
    fn clone(&self) -> Self {
        Self {
            context: self.context.vm().context(),
            functions: self.functions.clone(),
            sources: self.sources.clone(),
            state: self.state.clone(),
        }
    }
}

fn is_named(function: &LinkedFunction, name: &str) -> bool {
    let qualifier = function.name.strip_suffix(name);
    qualifier.is_some_and(|qualifier| qualifier.is_empty() || qualifier.ends_with('.'))
}

/// The error for a call from the host that did not return.
pub(super) fn explain(stop: Stop, context: &mut Context, sources: &SourceMap) -> Error {
    match stop {
        Stop::Disabled => {
            Error::Thrown(Box::new(Fault { message: "a `Condition` is false".into(), ..Fault::default() }))
        }
        _ => Error::of(&context.failure(), sources),
    }
}
