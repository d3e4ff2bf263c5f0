//! Exceptions and aborts in flight, and the stack traces that they gather on their way out.

use std::borrow::Cow;

use crate::bytecode::Site;
use crate::context::Context;
use crate::fault::{Failure, FailureKind, Fault, Stop, TraceFrame};
use crate::heap::{Obj, Str};
use crate::image::NO_METHOD_MESSAGE;
use crate::program::FuncId;
use crate::scalar::Word;
use crate::span::Span;

/// A `finally` that throws abandons the exception under it, so the oldest ones are dropped.
const MAX_IN_FLIGHT: usize = 256;
const MAX_TRACE_FRAMES: usize = 1024;

type Trace = Vec<(FuncId, Span)>;

#[derive(Default)]
pub(crate) struct Exceptions {
    /// The newest is last. Those under it wait for a `finally` to end.
    in_flight: Vec<InFlight>,
    /// The last one caught, whose trace goes on if it is thrown again.
    caught: Option<(Obj, Trace)>,
    /// Present while false conditions are explained: the calls that the last one ended.
    pub refusal: Option<Trace>,
}

struct InFlight {
    cause: Cause,
    trace: Trace,
}

enum Cause {
    Object(Obj),
    /// An exception that becomes an object only if it is caught.
    Named {
        ty: Cow<'static, str>,
        message: Cow<'static, str>,
    },
    Abort {
        kind: FailureKind,
        message: String,
    },
}

impl Exceptions {
    #[inline]
    pub fn clear(&mut self) {
        self.in_flight.clear();
        self.caught = None;
    }

    pub fn are_in_flight(&self) -> bool {
        !self.in_flight.is_empty()
    }

    fn raise(&mut self, cause: Cause, trace: Trace) {
        if self.in_flight.len() == MAX_IN_FLIGHT {
            self.in_flight.drain(..MAX_IN_FLIGHT / 2);
        }
        self.in_flight.push(InFlight { cause, trace });
    }

    /// Adds the frames that `site` of `func` stands for to the newest trace.
    pub fn pass(&mut self, func: FuncId, site: &Site) {
        let Some(newest) = self.in_flight.last_mut().filter(|newest| newest.trace.len() < MAX_TRACE_FRAMES)
        else {
            return;
        };
        add_frames(&mut newest.trace, func, site);
    }

    /// The same for a false condition.
    #[inline]
    pub fn pass_refusal(&mut self, func: FuncId, site: &Site) {
        if let Some(trace) = &mut self.refusal {
            add_frames(trace, func, site);
        }
    }
}

fn add_frames(trace: &mut Trace, func: FuncId, site: &Site) {
    let mut span = site.span;
    for inlined in site.inlined_calls() {
        trace.push((inlined.callee, span));
        span = inlined.call.span;
    }
    trace.push((func, span));
}

impl Context {
    /// Throws an exception of the class with this full name.
    #[cold]
    pub fn throw(&mut self, ty: impl Into<Cow<'static, str>>, message: impl Into<Cow<'static, str>>) -> Stop {
        self.exceptions.raise(Cause::Named { ty: ty.into(), message: message.into() }, Trace::new());
        Stop::Thrown
    }

    #[cold]
    pub fn fault(&mut self, fault: Fault) -> Stop {
        let (ty, message) = fault.describe();
        self.throw(ty, message)
    }

    /// Ends the call in a way that no handler sees.
    #[cold]
    pub fn abort(&mut self, kind: FailureKind, message: impl Into<String>) -> Stop {
        self.exceptions.raise(Cause::Abort { kind, message: message.into() }, Trace::new());
        Stop::Aborted
    }

    #[cold]
    pub(crate) fn out_of_memory(&mut self) -> Stop {
        let megabytes = self.image().options.limits.arena_bytes >> 20;
        self.abort(
            FailureKind::Memory,
            format!("one step needs more memory than its limit of {megabytes} MB, or than is free"),
        )
    }

    #[cold]
    pub(crate) fn out_of_fuel(&mut self) -> Stop {
        let fuel = self.image().options.limits.fuel;
        self.abort(FailureKind::Fuel, format!("one step made more than {fuel} calls and loop iterations"))
    }

    #[cold]
    pub(crate) fn too_deep(&mut self) -> Stop {
        let depth = self.image().options.limits.depth;
        self.abort(
            FailureKind::StackDepth,
            format!("stack overflow: calls nest deeper than the StackDepth of {depth} allows"),
        )
    }

    #[cold]
    pub(crate) fn missing_method(&mut self) -> Stop {
        self.abort(FailureKind::Unsupported, NO_METHOD_MESSAGE)
    }

    pub(crate) fn throw_object(&mut self, exception: Obj) -> Stop {
        let rethrown = self.exceptions.caught.take().filter(|caught| caught.0 == exception);
        self.exceptions.raise(Cause::Object(exception), rethrown.map(|caught| caught.1).unwrap_or_default());
        Stop::Thrown
    }

    pub(crate) fn catch(&mut self) -> Result<Word, Stop> {
        // A loop can close through a handler alone.
        self.charge(1)?;
        let create = self.program().hooks.create_exception;
        let (exception, trace) = match (self.exceptions.in_flight.pop(), create) {
            (Some(InFlight { cause: Cause::Object(exception), trace }), _) => (exception, trace),
            (Some(InFlight { cause: Cause::Named { ty, message }, trace }), Some(create)) => {
                let args = [self.new_str(&ty)?, self.new_str(&message)?];
                let made = self.call(create, &args)?[0];
                (self.object(made)?, trace)
            }
            _ => {
                return Err(self.abort(FailureKind::Unsupported, "this exception cannot be caught"));
            }
        };
        self.exceptions.caught = Some((exception, trace));
        Ok(exception.word())
    }

    /// Takes what lies behind the last `Stop::Thrown` or `Stop::Aborted`. Ask before the next call or restore.
    pub fn failure(&mut self) -> Failure {
        let unknown = || InFlight {
            cause: Cause::Abort { kind: FailureKind::Assertion, message: "a condition is false".into() },
            trace: Trace::new(),
        };
        let InFlight { cause, trace } = self.exceptions.in_flight.pop().unwrap_or_else(unknown);
        let (kind, message) = match cause {
            Cause::Abort { kind, message } => (kind, message),
            Cause::Named { ty, message } => (FailureKind::Exception, format!("{ty}: {message}")),
            Cause::Object(exception) => {
                let message = self.message_of(exception).unwrap_or_default();
                (
                    FailureKind::Exception,
                    format!("{}: {message}", self.program().ty(exception.ty()).full_name),
                )
            }
        };
        Failure { kind, message, trace: self.frames(trace) }
    }

    fn frames(&self, trace: Trace) -> Vec<TraceFrame> {
        let frame = |(func, span)| TraceFrame { function: self.code().source(func).name.clone(), span };
        trace.into_iter().map(frame).collect()
    }

    /// While this is on, a call in open mode notes where a false condition ends it.
    pub fn explain_conditions(&mut self, is_on: bool) {
        self.exceptions.refusal = is_on.then(Trace::new);
    }

    pub fn explains_conditions(&self) -> bool {
        self.exceptions.refusal.is_some()
    }

    /// Takes what lies behind the last `Stop::Disabled`, if conditions are explained.
    #[inline]
    pub fn refusal(&mut self) -> Option<Failure> {
        let trace = std::mem::take(self.exceptions.refusal.as_mut()?);
        Some(Failure {
            kind: FailureKind::Assertion,
            message: "a condition is false".into(),
            trace: self.frames(trace),
        })
    }

    fn message_of(&mut self, exception: Obj) -> Option<String> {
        let message =
            self.call_on_state(self.program().hooks.exception_message?, &[exception.word()]).ok()?[0];
        Obj::from_word(self.concrete(message).ok()?).map(|message| Str(message).to_string())
    }
}
