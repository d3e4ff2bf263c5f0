//! What generated Rust suites are written in: a [`Tester`], and functions that build its steps.

use std::sync::Arc;
use std::time::Duration;

use super::adapter::guarded;
use super::bindings::Bindings;
use super::events::Head;
use super::notation::{Notation, Rust};
use super::{Adapter, AdapterError, Events, Exchange, Pattern, Reply, Step};

/// Runs one generated test. Each method panics if the system does not conform.
pub struct Tester {
    adapter: Box<dyn Adapter>,
    events: Events,
    bindings: Bindings,
    proceed_timeout: Duration,
    quiescence_timeout: Duration,
    /// The action of the last call, and its outputs.
    last_call: (String, Reply),
}

impl Tester {
    /// Resets the system. The time-outs are in milliseconds.
    #[track_caller]
    pub fn new(mut adapter: impl Adapter + 'static, proceed: u64, quiescence: u64) -> Self {
        let events = Events::default();
        succeed(adapter.reset(events.clone()));
        Self {
            adapter: Box::new(adapter),
            events,
            bindings: Bindings::default(),
            proceed_timeout: Duration::from_millis(proceed),
            quiescence_timeout: Duration::from_millis(quiescence),
            last_call: Default::default(),
        }
    }

    /// Calls an action of the system.
    #[track_caller]
    pub fn call(&mut self, step: Step) {
        let Some(call) = step.invocation(&self.bindings) else {
            panic!("an argument of {} has no value yet", step.action);
        };
        println!("{}", Exchange::Call(Arc::new(call.clone())).describe(""));
        self.events.begin_call();
        self.last_call = (step.action, succeed(guarded(|| self.adapter.call(&call))));
    }

    /// Which of these returns the last call made.
    #[track_caller]
    pub fn returns(&mut self, steps: &[Step]) -> usize {
        let reply = std::mem::take(&mut self.last_call.1);
        self.judge(&Exchange::Return(reply), steps)
    }

    /// Which of these events comes next. One must.
    #[track_caller]
    pub fn expect(&mut self, steps: &[Step]) -> usize {
        match self.allow(steps) {
            Some(index) => index,
            None => panic!("no event came; expected {}", list(steps)),
        }
    }

    /// Which of these events comes next, if any.
    #[track_caller]
    pub fn allow(&mut self, steps: &[Step]) -> Option<usize> {
        self.event_within(self.quiescence_timeout, steps)
    }

    /// Which of these events comes before the next call is due, if any.
    #[track_caller]
    pub fn poll(&mut self, steps: &[Step]) -> Option<usize> {
        self.event_within(self.proceed_timeout, steps)
    }

    /// The first of these steps that the values seen so far allow.
    pub fn select(&self, steps: &[Step]) -> Option<usize> {
        steps.iter().position(|step| step.is_enabled(&self.bindings))
    }

    /// Prints a line of the test's output.
    pub fn log(&self, text: &str) {
        println!("{text}");
    }

    /// Ends the test. No event may be left.
    #[track_caller]
    pub fn end(&mut self) {
        self.poll(&[]);
    }

    /// Ends the test where the model does not accept.
    #[track_caller]
    pub fn fail(&mut self, reason: &str) {
        panic!("{reason}");
    }

    /// Ends the test without a verdict, which `#[test]` can only show as a failure: a pass would be untrue.
    #[track_caller]
    pub fn give_up(&mut self, reason: &str) {
        panic!("inconclusive: {reason}");
    }

    #[track_caller]
    fn event_within(&mut self, timeout: Duration, steps: &[Step]) -> Option<usize> {
        match succeed(self.events.take(timeout)) {
            Head::Event(event) => Some(self.judge(&Exchange::Event(event), steps)),
            Head::Idle | Head::Empty => None,
        }
    }

    #[track_caller]
    fn judge(&mut self, exchange: &Exchange, steps: &[Step]) -> usize {
        let observed = exchange.describe(&self.last_call.0);
        println!("{observed}");
        for (index, step) in steps.iter().enumerate() {
            if let Some(fresh) = step.accept(exchange, &self.bindings) {
                self.bindings.commit(fresh);
                for requirement in &step.requirements {
                    println!("requirement {requirement}");
                }
                return index;
            }
        }
        panic!("observed {observed}; expected {}", list(steps));
    }
}

#[track_caller]
fn succeed<T>(result: Result<T, AdapterError>) -> T {
    match result {
        Ok(value) => value,
        Err(AdapterError::Inconclusive(reason)) => panic!("inconclusive: {reason}"),
        Err(error) => panic!("{error}"),
    }
}

fn list(steps: &[Step]) -> String {
    let steps: Vec<String> = steps.iter().map(|step| Rust.step_parts(step).concat()).collect();
    match steps.is_empty() {
        true => "no event".into(),
        false => steps.join(" or "),
    }
}

/// A call or an event.
pub fn action<const N: usize>(name: &str, args: [Pattern; N]) -> Step {
    Step { action: name.into(), args: args.into(), ..Step::default() }
}

/// A return with a result.
pub fn result(value: Pattern) -> Step {
    Step { value: Some(value), ..Step::default() }
}

/// A return without a result, or a bare condition.
pub fn step() -> Step {
    Step::default()
}

impl Step {
    /// Names the object of an instance action.
    pub fn on(mut self, target: Pattern) -> Self {
        self.target = Some(target);
        self
    }

    /// Expects these values of the `out` and `ref` parameters.
    pub fn outs<const N: usize>(mut self, values: [Pattern; N]) -> Self {
        self.args = values.into();
        self
    }

    /// The step gives these variables new values.
    pub fn binds<const N: usize>(mut self, variables: [&str; N]) -> Self {
        self.binds = variables.map(Arc::from).into();
        self
    }

    /// The step needs this of a variable that an earlier one bound.
    pub fn given(mut self, variable: &str, allowed: Pattern) -> Self {
        self.given.push((variable.into(), allowed));
        self
    }

    /// The step needs this of a variable that it binds.
    pub fn such_that(mut self, variable: &str, allowed: Pattern) -> Self {
        self.such_that.push((variable.into(), allowed));
        self
    }

    /// Names the requirements that the step covers.
    pub fn captures<const N: usize>(mut self, requirements: [&str; N]) -> Self {
        self.requirements = requirements.map(String::from).into();
        self
    }
}

/// Defines the function that builds each kind of [`Pattern`].
macro_rules! patterns {
    ($($name:ident $(<const $length:ident>)? ($($parameter:ident: $ty:ty),*) => $pattern:expr;)*) => {$(
        /// Builds the pattern of this name.
        pub fn $name $(<const $length: usize>)? ($($parameter: $ty),*) -> Pattern {
            $pattern
        }
    )*};
}

patterns! {
    anything() => Pattern::Any;
    null() => Pattern::Null;
    boolean(value: bool) => Pattern::Bool(value);
    int(value: i128) => Pattern::Int(value);
    single(digits: &str) => Pattern::Single(digits.parse().unwrap_or(f32::NAN));
    double(digits: &str) => Pattern::Double(digits.parse().unwrap_or(f64::NAN));
    text(value: &str) => Pattern::Text(value.into());
    utf16<const N>(units: [u16; N]) => Pattern::Utf16(units.into());
    member(name: &str, number: i128) => Pattern::Member(name.into(), number);
    decimal(digits: &str) => Pattern::Decimal(digits.into());
    native(text: &str) => Pattern::Native(text.into());
    record<const N>(ty: &str, fields: [(Arc<str>, Pattern); N]) => Pattern::Record(ty.into(), fields.into());
    sequence<const N>(items: [Pattern; N]) => Pattern::List(items.into());
    unordered<const N>(items: [Pattern; N]) => Pattern::Set(items.into());
    instance(name: &str) => Pattern::Object(name.into());
    variable(name: &str) => Pattern::Variable(name.into());
    between(low: i128, high: i128) => Pattern::Between(low, high);
    one_of<const N>(options: [Pattern; N]) => Pattern::OneOf(options.into());
    none_of<const N>(options: [Pattern; N]) => Pattern::NoneOf(options.into());
}

/// A field of a record's pattern.
pub fn field(name: &str, value: Pattern) -> (Arc<str>, Pattern) {
    (name.into(), value)
}
