//! The second tier: optimised bytecode compiled to native code by Cranelift.

mod abi;
mod arithmetic;
mod control;
mod memory;
mod proofs;
mod translate;

pub(crate) use abi::enter;

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use ahash::HashMap;
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::FunctionBuilderContext;
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::bytecode::BlockId;
use crate::code::Code;
use crate::heap::Addr;
use crate::program::FuncId;
use crate::vm::JitStats;

pub(crate) struct Jit {
    /// What compiled code calls for each function: its native code, or the way into the interpreter.
    entries: Box<[AtomicU64]>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Made at the first compilation. The inner none says that this platform has no JIT.
    backend: Option<Option<Backend>>,
    /// Failures too, so that they are not tried again.
    compiled: HashMap<(FuncId, Option<BlockId>), Option<Addr>>,
    stats: JitStats,
}

struct Backend {
    module: abi::OwnedModule,
    context: cranelift_codegen::Context,
    builder: FunctionBuilderContext,
}

impl Jit {
    pub fn new(functions: usize) -> Jit {
        Jit {
            entries: (0..functions).map(|_| AtomicU64::new(abi::interpreter_entry().0)).collect(),
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn stats(&self) -> JitStats {
        self.state().stats
    }

    /// Native code for `func`, or none if it has to stay interpreted. With `resume`, the code takes
    /// the address of an interpreter frame, and carries on from that block.
    pub fn compile(&self, code: &Code, func: FuncId, resume: Option<BlockId>) -> Option<Addr> {
        let mut state = self.state();
        if let Some(&known) = state.compiled.get(&(func, resume)) {
            return known;
        }
        let started = Instant::now();
        let backend = state.backend.get_or_insert_with(Backend::new);
        let address = backend.as_mut().and_then(|backend| backend.compile(code, func, resume));
        state.compiled.insert((func, resume), address);
        state.stats.functions += usize::from(address.is_some());
        state.stats.time += started.elapsed();
        if let (Some(address), None) = (address, resume) {
            self.entries[func.index()].store(address.0, Ordering::Release);
        }
        address
    }
}

impl Backend {
    fn new() -> Option<Backend> {
        let verify = if cfg!(debug_assertions) { "true" } else { "false" };
        let mut flags = settings::builder();
        for (name, value) in [
            ("opt_level", "speed"),
            ("enable_verifier", verify),
            ("unwind_info", "false"),
            ("enable_probestack", "true"),
            ("probestack_strategy", "inline"),
        ] {
            flags.set(name, value).ok()?;
        }
        let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
        let module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
        Some(Backend {
            context: module.make_context(),
            module: abi::OwnedModule::new(module),
            builder: FunctionBuilderContext::new(),
        })
    }

    fn compile(&mut self, code: &Code, func: FuncId, resume: Option<BlockId>) -> Option<Addr> {
        let module = self.module.get();
        module.clear_context(&mut self.context);
        let id = translate::translate(code, func, resume, module, &mut self.context.func, &mut self.builder)?;
        let defined = module.define_function(id, &mut self.context);
        debug_assert!(defined.is_ok(), "cannot compile {}: {defined:?}", code.source(func).name);
        defined.ok()?;
        module.finalize_definitions().ok()?;
        Some(Addr::of(module.get_finalized_function(id)))
    }
}
