//! Each function in the forms that it takes on its way to native code, made when first needed.

use std::sync::atomic::{AtomicU32, AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use crate::bytecode::Function;
use crate::heap::Addr;
use crate::image::Image;
use crate::interp::Threaded;
use crate::natives::Native;
use crate::optimize::{self, Constants};
use crate::options::Engine;
use crate::packed::Instrumenter;
use crate::program::{FuncId, NativeId};
use crate::scalar::Word;
use crate::vm::JitStats;

/// Instructions that Cranelift compiles in the time that one sample of interpreting takes.
const INSTRUCTIONS_PER_SAMPLE: usize = 3;
const SAMPLES_PER_FUNCTION: usize = 16;
/// In the background a function is compiled so many times sooner. A packed machine's few functions
/// are sure to be wanted.
const HEAD_START: usize = 4;
const PACKED_HEAD_START: usize = 16;
/// Freeing more instructions than this takes longer than starting a thread for it.
const MOST_FREED_IN_PLACE: usize = 1000;

pub(crate) struct Code {
    pub image: Arc<Image>,
    pub extension: Option<Extension>,
    pub forms: Box<[Forms]>,
    #[cfg(feature = "jit")]
    pub jit: crate::jit::Jit,
}

/// What a packed machine adds to a program. Its ids follow the program's own.
#[derive(Clone)]
pub(crate) struct Extension {
    /// Each is declared when it is first needed.
    pub functions: Arc<[OnceLock<Function>]>,
    pub natives: Vec<Native>,
    pub constants: Constants,
    pub static_words: usize,
    /// Set in a copy of the code that reports what it reads.
    pub instrumented: Option<Arc<Instrumenter>>,
}

/// Most functions never get any, so they are boxed.
#[derive(Default)]
pub(crate) struct Forms {
    /// The address of `threaded` while calls should interpret it, else zero.
    pub ready: AtomicU64,
    /// The address of the native code, or zero.
    pub compiled: AtomicU64,
    simplified: OnceLock<Box<Function>>,
    optimized: OnceLock<Box<Function>>,
    threaded: OnceLock<Box<Threaded>>,
    open: OnceLock<Box<Threaded>>,
    samples: AtomicU32,
    only_reads: OnceLock<bool>,
}

/// How to run a function now.
pub(crate) enum Entry<'a> {
    Threaded(&'a Threaded),
    #[cfg(feature = "jit")]
    Compiled(Addr),
}

impl Code {
    pub fn new(image: Arc<Image>, extension: Option<Extension>) -> Code {
        let count = image.program.functions.len() + extension.as_ref().map_or(0, |more| more.functions.len());
        Code {
            image,
            extension,
            forms: (0..count).map(|_| Forms::default()).collect(),
            #[cfg(feature = "jit")]
            jit: crate::jit::Jit::new(count),
        }
    }

    pub fn constants(&self) -> Option<&Constants> {
        self.extension.as_ref().map(|extension| &extension.constants)
    }

    /// As the compiler emitted it.
    #[inline]
    pub fn source(&self, func: FuncId) -> &Function {
        let own = &self.image.program.functions;
        match &self.extension {
            Some(extension) if func.index() >= own.len() => extension.functions[func.index() - own.len()]
                .get()
                .expect("only declared functions are named"),
            _ => &own[func.index()],
        }
    }

    #[inline]
    pub fn native(&self, native: NativeId) -> Option<&Native> {
        match self.image.imports.get(native.index()) {
            Some(import) => import.as_ref(),
            None => self.extension.as_ref()?.natives.get(native.index() - self.image.imports.len()),
        }
    }

    pub fn only_reads(&self, func: FuncId) -> bool {
        *self.forms[func.index()].only_reads.get_or_init(|| optimize::only_reads(self, func))
    }

    /// Cleaned up, with nothing inlined: the form that is inlined into callers.
    pub fn simplified(&self, func: FuncId) -> &Function {
        self.forms[func.index()]
            .simplified
            .get_or_init(|| optimize::simplify(self, self.source(func).clone()).into())
    }

    /// The form that both tiers run.
    pub fn optimized(&self, func: FuncId) -> &Function {
        self.define(func, || match self.instrumenter() {
            Some(instrumenter) => instrumenter.optimized(func),
            None => optimize::optimize(self, func, self.simplified(func).clone()),
        })
    }

    pub fn is_optimized(&self, func: FuncId) -> bool {
        self.forms[func.index()].optimized.get().is_some()
    }

    /// The form that open mode runs.
    pub fn unoptimized(&self, func: FuncId) -> Function {
        let source = self.source(func).clone();
        match self.instrumenter() {
            Some(instrumenter) => instrumenter.instrument(source),
            None => source,
        }
    }

    pub fn instrumenter(&self) -> Option<&Instrumenter> {
        self.extension.as_ref()?.instrumented.as_deref()
    }

    /// Gives a function a body that needs no more work, unless it has one.
    pub fn define(&self, func: FuncId, body: impl FnOnce() -> Function) -> &Function {
        self.forms[func.index()].optimized.get_or_init(|| optimize::enforce_kinds(&self.image, body()).into())
    }

    #[inline(always)]
    pub fn entry(&self, func: FuncId, open: bool) -> Entry<'_> {
        let forms = &self.forms[func.index()];
        match (open, forms.compiled.load(Ordering::Acquire), forms.ready.load(Ordering::Acquire)) {
            #[cfg(feature = "jit")]
            (false, address @ 1.., _) => Entry::Compiled(Addr(address)),
            (false, _, address @ 1..) => Entry::Threaded(Addr(address).target()),
            _ => self.prepare(func, open),
        }
    }

    fn prepare(&self, func: FuncId, open: bool) -> Entry<'_> {
        let forms = &self.forms[func.index()];
        if open {
            return Entry::Threaded(forms.open.get_or_init(|| Threaded::open(self, func).into()));
        }
        #[cfg(feature = "jit")]
        {
            if self.image.options.engine == Engine::Jit {
                self.compile(func);
            }
            if let address @ 1.. = forms.compiled.load(Ordering::Acquire) {
                return Entry::Compiled(Addr(address));
            }
        }
        Entry::Threaded(forms.threaded.get().unwrap_or_else(|| {
            let threaded = forms.threaded.get_or_init(|| Threaded::concrete(self, func).into());
            forms.ready.store(Addr::of(&**threaded).0, Ordering::Release);
            threaded
        }))
    }

    /// Counts one sample of the interpreter in `func`. It is compiled once interpreting it has cost as
    /// much as that will, or sooner in the background. True if it is still interpreted much later, as
    /// one call has not ended.
    pub fn sample(self: &Arc<Self>, func: FuncId) -> bool {
        if !cfg!(feature = "jit") || self.image.options.engine == Engine::Interp {
            return false;
        }
        let cost = SAMPLES_PER_FUNCTION + self.optimized(func).size() / INSTRUCTIONS_PER_SAMPLE;
        let samples = self.forms[func.index()].samples.fetch_add(1, Ordering::Relaxed) as usize;
        let head_start = if self.extension.is_some() { PACKED_HEAD_START } else { HEAD_START };
        if samples >= cost {
            self.compile(func);
        } else if samples == cost / head_start
            && let Some(background) = self.image.background()
        {
            let code = Arc::downgrade(self);
            background.run(move || code.upgrade().into_iter().for_each(|code| code.compile(func)));
        }
        samples >= 2 * cost
    }

    /// Makes later calls of `func` run natively, where the options and the platform allow it.
    #[inline]
    pub fn compile(&self, func: FuncId) {
        let forms = &self.forms[func.index()];
        if forms.compiled.load(Ordering::Relaxed) == 0
            && self.image.options.engine != Engine::Interp
            && let Some(address) = self.native_code(func)
        {
            forms.compiled.store(address, Ordering::Release);
            forms.ready.store(0, Ordering::Release);
        }
    }
}

impl Drop for Code {
    fn drop(&mut self) {
        let made = self.forms.iter().filter_map(|forms| Some(forms.optimized.get()?.size()));
        if made.sum::<usize>() > MOST_FREED_IN_PLACE
            && let Some(background) = self.image.background()
        {
            let forms = std::mem::take(&mut self.forms);
            background.run(move || drop(forms));
        }
    }
}

#[cfg(feature = "jit")]
impl Code {
    fn native_code(&self, func: FuncId) -> Option<Word> {
        self.jit.compile(self, func, None).map(|address| address.0)
    }

    pub fn jit_stats(&self) -> JitStats {
        self.jit.stats()
    }
}

#[cfg(not(feature = "jit"))]
impl Code {
    fn native_code(&self, _: FuncId) -> Option<Word> {
        None
    }

    pub fn jit_stats(&self) -> JitStats {
        JitStats::default()
    }
}
