//! A loaded program, which threads share and contexts run.

use std::sync::Arc;
use std::time::Duration;

use crate::bytecode::Function;
use crate::code::Code;
use crate::context::Context;
use crate::image::Image;
use crate::natives::Natives;
use crate::options::Options;
use crate::program::{FuncId, Program};
use crate::verify::{VerifyError, verify};

/// A program with fewer instructions is optimised too soon for another thread to help.
const LEAST_OPTIMIZED_AHEAD: usize = 1000;

/// Cheap to clone. The last clone or context to go frees the compiled code and interned values.
#[derive(Clone)]
pub struct Vm {
    pub(crate) code: Arc<Code>,
}

/// What the JIT has done so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct JitStats {
    pub functions: usize,
    pub time: Duration,
}

impl Vm {
    /// The one way to a [`Context`], and so to everything that reads memory by a word.
    ///
    /// # Safety
    /// The program must be well typed, and each native must keep to the signature under which it is
    /// imported. Each word and snapshot that this `Vm` is later given must be of the type that is asked
    /// for, and must have come from it: a reference since its context was last restored.
    #[allow(unsafe_code)]
    pub unsafe fn new(program: Program, natives: &Natives, options: Options) -> Result<Vm, VerifyError> {
        verify(&program, natives)?;
        let image = Arc::new(Image::new(program, natives, options));
        Ok(Vm { code: Arc::new(Code::new(image, None)) })
    }

    #[inline]
    pub fn program(&self) -> &Program {
        &self.code.image.program
    }

    pub fn options(&self) -> &Options {
        &self.code.image.options
    }

    /// A context with zeroed statics: initialise or restore it next.
    pub fn context(&self) -> Context {
        Context::new(self.clone())
    }

    /// Hears that these functions are about to be called, in this order. If the options allow it, they
    /// are optimised in the background, from the last one back.
    pub fn expect_calls(&self, mut functions: Vec<FuncId>) {
        let size: usize = self.program().functions.iter().map(Function::size).sum();
        functions.retain(|&func| size >= LEAST_OPTIMIZED_AHEAD && !self.code.is_optimized(func));
        if !functions.is_empty()
            && let Some(background) = self.code.image.background()
        {
            let (code, queue) = (Arc::downgrade(&self.code), background.clone());
            background.run(move || {
                while let (Some(func), Some(code)) = (functions.pop(), code.upgrade())
                    && !queue.has_waiting_jobs()
                {
                    code.optimized(func);
                }
            });
        }
    }

    pub fn jit_stats(&self) -> JitStats {
        self.code.jit_stats()
    }

    /// Whether the model asked for the time without the host having fixed it.
    pub fn has_read_clock(&self) -> bool {
        self.code.image.clock.get().is_some()
    }

    /// The memory that interned values take.
    pub fn interned_bytes(&self) -> usize {
        self.code.image.interner.bytes()
    }
}
