//! One thread's view of a running program: its statics, heap and stack, and the way to call it.

use std::ops::Range;
use std::sync::Arc;
use std::time::{SystemTime, UNIX_EPOCH};

use smallvec::SmallVec;

use crate::code::Code;
use crate::exceptions::Exceptions;
use crate::fault::Stop;
use crate::heap::{Addr, Arena, Layout, Obj, Region, Seen};
use crate::image::Image;
use crate::interp::{self, SAMPLE_TICKS};
use crate::open::{Cells, Tag};
use crate::packed::Packer;
use crate::program::{FuncId, Program, Selector, TypeId};
use crate::scalar::Word;
use crate::snapshot::{Checkpoint, Walk};
use crate::vm::Vm;

const STACK_WORDS: usize = 2 << 20;
/// The most words that one call can take or return.
pub(crate) const MAX_CALL_WORDS: usize = (1 << 16) - 1;
/// Native stack that a call from the host finds free, and what stays in reserve for natives.
const NATIVE_STACK_BYTES: usize = 1 << 20;
const NATIVE_RESERVE_BYTES: usize = 192 << 10;
const UNIX_EPOCH_TICKS: i64 = 621_355_968_000_000_000;

pub type Words = SmallVec<[Word; 4]>;

pub struct Context {
    pub(crate) arena: Arena,
    pub(crate) statics: Region,
    /// Where calls pass the arguments and results that do not travel in machine registers.
    pub(crate) spill: Region,
    /// Zero, or the `Stop` that compiled code is passing up.
    pub(crate) status: Word,
    pub(crate) fuel: i64,
    /// Calls and back edges until the interpreter takes its next sample.
    pub(crate) ticks: i64,
    /// Calls that a native may still nest.
    pub(crate) depth: i64,
    pub(crate) native_stack_limit: usize,
    native_stack_top: Addr,
    stack: Region,
    pub(crate) stack_end: Addr,
    pub(crate) stack_top: Addr,
    running: bool,
    pub(crate) open: bool,
    pub(crate) exceptions: Exceptions,
    pub(crate) seen: Seen,
    pub(crate) walk: Walk,
    pub(crate) checkpoint: Checkpoint,
    /// Set in the context of a packed machine, except while it is in use.
    pub(crate) packer: Option<Box<Packer>>,
    pub(crate) exposed: Vec<Obj>,
    /// Numbers drawn since the last restore.
    pub(crate) draws: u64,
    pub cells: Cells,
    vm: Vm,
}

impl Context {
    pub(crate) fn new(vm: Vm) -> Context {
        let image = &vm.code.image;
        let stack = Region::new(STACK_WORDS);
        Context {
            arena: Arena::new(image.options.limits.arena_bytes),
            statics: Region::new(
                vm.code.extension.as_ref().map_or(image.static_slots.len(), |more| more.static_words),
            ),
            spill: Region::new(MAX_CALL_WORDS),
            status: 0,
            fuel: 0,
            ticks: SAMPLE_TICKS,
            depth: 0,
            native_stack_limit: 0,
            stack_top: stack.start,
            stack_end: stack.end(),
            native_stack_top: Addr(0),
            stack,
            running: false,
            open: false,
            exceptions: Exceptions::default(),
            seen: Seen::new(image.layouts.len()),
            walk: Walk::default(),
            checkpoint: Checkpoint::default(),
            packer: None,
            exposed: Vec::new(),
            draws: 0,
            cells: Cells::new(vm.clone()),
            vm,
        }
    }

    pub fn vm(&self) -> &Vm {
        &self.vm
    }

    #[inline]
    pub fn program(&self) -> &Program {
        self.vm.program()
    }

    /// Does not borrow the context, which keeps the code alive; so it must not outlive the context.
    #[inline(always)]
    pub(crate) fn code<'a>(&self) -> &'a Code {
        Addr::of(Arc::as_ptr(&self.vm.code)).target()
    }

    #[inline(always)]
    pub(crate) fn image<'a>(&self) -> &'a Image {
        &self.code().image
    }

    #[inline(always)]
    pub(crate) fn layout<'a>(&self, ty: TypeId) -> &'a Layout {
        self.image().layout(ty)
    }

    /// Runs `calls` on other code for the same program and statics.
    pub(crate) fn on_code_of<T>(&mut self, vm: &Vm, calls: impl FnOnce(&mut Context) -> T) -> T {
        let own = std::mem::replace(&mut self.vm, vm.clone());
        let outcome = calls(self);
        self.vm = own;
        outcome
    }

    /// Runs the static initialisers on a fresh context.
    pub fn initialize(&mut self) -> Result<(), Stop> {
        self.call(self.program().initializer, &[])?;
        self.remember_untracked()
    }

    /// Calls a function with concrete arguments. A native that calls back stays in its caller's mode.
    #[inline(always)]
    pub fn call(&mut self, func: FuncId, args: &[Word]) -> Result<Words, Stop> {
        let first = self.call_for_word(func, args)?;
        Ok(self.results(func, first))
    }

    /// All that `func` has just returned, given the first word.
    #[inline(always)]
    pub(crate) fn results(&self, func: FuncId, first: Word) -> Words {
        match self.code().source(func).results as usize {
            count @ (0 | 1) => Words::from_buf_and_len([first, 0, 0, 0], count),
            count => (0..count).map(|at| if at == 0 { first } else { self.spill.start.get(at) }).collect(),
        }
    }

    /// The same, for just the first word of the result, or any word if there is none.
    #[inline(always)]
    pub fn call_for_word(&mut self, func: FuncId, args: &[Word]) -> Result<Word, Stop> {
        // Two words come back in registers, which a `Result` of them would not.
        match self.call_with_status(func, args) {
            (word, None) => Ok(word),
            (_, Some(stop)) => Err(stop),
        }
    }

    fn call_with_status(&mut self, func: FuncId, args: &[Word]) -> (Word, Option<Stop>) {
        let source = self.code().source(func);
        assert!(args.len() == source.params as usize, "wrong number of words for {}", source.name);
        let outcome = match self.running {
            true => interp::invoke(self, func, args, self.depth - 1),
            false if self.image().profile.is_running() => {
                self.image().profile.time(func, || self.start(func, args))
            }
            false => self.start(func, args),
        };
        (outcome.unwrap_or(0), outcome.err())
    }

    /// Calls a function whose arguments, or the state, may hold open values.
    pub fn call_open(&mut self, func: FuncId, args: &[Word]) -> Result<Words, Stop> {
        let outer = std::mem::replace(&mut self.open, true);
        let results = self.call(func, args);
        self.open = outer;
        results
    }

    /// Calls a function on the state as it is, in the mode that this needs.
    pub(crate) fn call_on_state(&mut self, func: FuncId, args: &[Word]) -> Result<Words, Stop> {
        if self.cells.tag == Tag::NONE { self.call(func, args) } else { self.call_open(func, args) }
    }

    /// Calls the method that the first argument's type has for `selector`.
    pub fn call_virtual(&mut self, selector: Selector, args: &[Word]) -> Result<Words, Stop> {
        let receiver = self.object(args[0])?;
        let func = self.image().method(receiver.ty(), selector).ok_or_else(|| self.missing_method())?;
        self.call(func, args)
    }

    #[inline(always)]
    fn start(&mut self, func: FuncId, args: &[Word]) -> Result<Word, Stop> {
        self.with_stack(
            #[inline(always)]
            |cx| {
                cx.renew_limits();
                interp::invoke(cx, func, args, cx.depth)
            },
        )
    }

    /// Runs `calls`, which enter the VM from the host, with enough native stack.
    #[inline(always)]
    pub(crate) fn with_stack<T>(&mut self, calls: impl FnOnce(&mut Context) -> T) -> T {
        let wanted = NATIVE_STACK_BYTES.max(self.image().options.limits.depth.min(1 << 18) as usize * 1024);
        match stacker::remaining_stack() {
            Some(free) if free >= wanted => self.with_free_stack(free, calls),
            _ => stacker::grow(2 * wanted, || {
                self.with_free_stack(stacker::remaining_stack().unwrap_or(wanted), calls)
            }),
        }
    }

    #[inline(always)]
    fn with_free_stack<T>(&mut self, free: usize, calls: impl FnOnce(&mut Context) -> T) -> T {
        let here = Addr::of(&free).0 as usize;
        self.native_stack_limit = here.saturating_sub(free) + NATIVE_RESERVE_BYTES;
        self.native_stack_top = Addr(here as Word);
        self.exceptions.clear();
        self.running = true;
        let outcome = calls(self);
        self.running = false;
        outcome
    }

    #[inline]
    pub(crate) fn renew_limits(&mut self) {
        let limits = self.image().options.limits;
        self.fuel = limits.fuel.min(i64::MAX as u64) as i64;
        self.depth = i64::from(limits.depth.min(i32::MAX as u32));
    }

    /// Where the registers of the calls under way lie.
    pub(crate) fn stacks(&self) -> [Range<Addr>; 2] {
        [
            self.stack.start..self.stack_end,
            Addr((self.native_stack_limit - NATIVE_RESERVE_BYTES) as Word)..self.native_stack_top,
        ]
    }

    /// The registers of the interpreted calls that wait for a native.
    pub(crate) fn registers(&self) -> &[Word] {
        self.stack.start.slice(self.stack_top.words_since(self.stack.start))
    }

    /// Clears the status that a call left.
    #[inline(always)]
    pub(crate) fn take_status(&mut self) -> Result<(), Stop> {
        match std::mem::take(&mut self.status) {
            0 => Ok(()),
            status if status == Stop::Disabled as Word => Err(Stop::Disabled),
            status if status == Stop::Thrown as Word => Err(Stop::Thrown),
            _ => Err(Stop::Aborted),
        }
    }

    /// Counts `work` loop iterations of a native against the fuel.
    pub fn charge(&mut self, work: usize) -> Result<(), Stop> {
        self.fuel = self.fuel.saturating_sub_unsigned(work as u64);
        if self.fuel < 0 { Err(self.out_of_fuel()) } else { Ok(()) }
    }

    pub fn static_word(&self, slot: u32) -> Word {
        self.statics.start.slice(self.statics.words)[slot as usize]
    }

    /// The objects that labels have shown, oldest first. They are part of the state.
    pub(crate) fn exposed(&self) -> &[Obj] {
        &self.exposed
    }

    /// Exposes an object, and gives its number among the exposed ones of its type.
    pub(crate) fn expose(&mut self, object: Obj) -> u32 {
        if !self.exposed.contains(&object) {
            self.exposed.push(object);
        }
        self.exposed
            .iter()
            .take_while(|&&known| known != object)
            .filter(|known| known.ty() == object.ty())
            .count() as u32
    }

    /// `DateTime.Now` in ticks, the same for the whole run.
    pub fn now(&self) -> i64 {
        let read = || {
            let since = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
            UNIX_EPOCH_TICKS + (since.as_nanos() / 100) as i64
        };
        self.image().options.now.unwrap_or_else(|| *self.image().clock.get_or_init(read))
    }

    pub fn print(&self, text: &str) {
        if let Some(console) = &self.image().options.console {
            console(text);
        }
    }
}
