//! The table of Rust functions that bytecode can call, and of the native types that labels can show.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

use ahash::HashMap;

use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::program::TypeId;
use crate::scalar::Word;

/// One call of a native. The words are as the `extern` declaration lays them out, receiver first.
pub struct NativeCall<'a> {
    pub args: &'a [Word],
    pub results: &'a mut [Word],
    pub type_args: &'a [TypeId],
}

type Body = dyn Fn(&mut Context, NativeCall<'_>) -> Result<(), Stop> + Send + Sync;

#[derive(Clone)]
pub struct Native {
    pub(crate) body: Arc<Body>,
    pub(crate) writes: bool,
    pub(crate) takes_open_values: bool,
    pub(crate) draws: bool,
    pub(crate) tests_for_open_values: bool,
    /// How many words it takes and gives, if its declaration is not the library's own.
    pub(crate) words: Option<(usize, usize)>,
    /// Those of the import that it is bound to.
    pub(crate) type_args: Vec<TypeId>,
}

impl Native {
    /// A native that may allocate, throw and call back, but changes no object that exists already.
    pub fn new(
        body: impl Fn(&mut Context, NativeCall<'_>) -> Result<(), Stop> + Send + Sync + 'static,
    ) -> Native {
        Native {
            body: Arc::new(body),
            writes: false,
            takes_open_values: false,
            draws: false,
            tests_for_open_values: false,
            words: None,
            type_args: Vec::new(),
        }
    }

    /// It runs the host's code, and takes and gives so many `words`. A panic in it aborts the call.
    pub(crate) fn of_host(self, what: String, words: (usize, usize)) -> Native {
        let body = Arc::clone(&self.body);
        let guarded = Native::new(move |cx, call| {
            without_unwinding(|| body(cx, call))
                .unwrap_or_else(|| Err(cx.abort(FailureKind::Unsupported, format!("{what} panicked"))))
        });
        Native { body: guarded.body, words: Some(words), ..self }
    }

    /// It writes through an address, or to elements of an array that it is given. If it is generic,
    /// those elements are of one of its type arguments.
    #[must_use]
    pub fn writing(self) -> Native {
        Native { writes: true, ..self }
    }

    /// Its arguments are not made concrete first.
    #[must_use]
    pub fn taking_open_values(self) -> Native {
        Native { takes_open_values: true, ..self }
    }

    /// It only tests for open values, so the optimiser takes it to be false.
    #[must_use]
    pub fn testing_for_open_values(self) -> Native {
        Native { tests_for_open_values: true, ..self.taking_open_values() }
    }

    /// It draws random numbers from a hash of the state.
    #[must_use]
    pub fn drawing(self) -> Native {
        Native { draws: true, ..self }
    }
}

/// None if the host's code panics, which must not unwind through compiled code.
#[inline(always)]
pub(crate) fn without_unwinding<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// Turns the words of a native type into round-trip text and back.
pub trait NativeCodec: Send + Sync {
    fn format(&self, words: &[Word]) -> String;
    fn parse(&self, text: &str) -> Option<Vec<Word>>;
}

#[derive(Clone, Default)]
pub struct Natives {
    pub(crate) functions: HashMap<Cow<'static, str>, Native>,
    pub(crate) codecs: HashMap<String, Arc<dyn NativeCodec>>,
}

impl Natives {
    pub fn add(&mut self, name: impl Into<Cow<'static, str>>, native: Native) {
        self.functions.insert(name.into(), native);
    }

    pub fn add_codec(&mut self, full_type_name: impl Into<String>, codec: Arc<dyn NativeCodec>) {
        self.codecs.insert(full_type_name.into(), codec);
    }
}
