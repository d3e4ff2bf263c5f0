//! Remembers the results of pure operations on interned values, in tables that generated code reads.

use super::assemble::Assembler;
use crate::bytecode::{Function, Op};
use crate::context::{Context, Words};
use crate::fault::Stop;
use crate::heap::{Addr, Flag, Need, Obj, Region};
use crate::natives::{Native, NativeCall};
use crate::program::{FuncId, NativeId};
use crate::scalar::{BinOp, Cmp, Word};

const FIRST_INDEX_BITS: u32 = 8;
const MOST_INDEX_BITS: u32 = 20;
/// The results for longer collections would fill the interner, and are rarely asked for twice.
const LARGEST_VALUE_WORDS: usize = 256;

/// One thread's direct-mapped table for one function. An entry holds the arguments, the first of
/// them plus one so that an empty entry matches nothing, and then the results.
pub(super) struct Memo {
    entries: Region,
    index_bits: u32,
    misses: usize,
}

/// A memoised function, and where its table is found.
#[derive(Clone, Copy)]
pub(super) struct Memoized {
    pub func: FuncId,
    pub table: usize,
    pub slot: u32,
}

fn multiplier(position: usize) -> Word {
    0x9E37_79B9_7F4A_7C15u64.wrapping_pow(position as u32 + 1)
}

fn entry_words(function: &Function) -> usize {
    ((function.params + function.results) as usize).next_power_of_two()
}

fn is_reference(function: &Function, word: usize) -> bool {
    function.memoize.is_some_and(|references| references >> word & 1 != 0)
}

impl Memoized {
    /// What is called in the function's place. It leaves values that are not interned to a `plain` copy.
    pub fn lookup(self, function: &Function, miss: NativeId, plain: FuncId) -> Function {
        let mut code = Assembler::new(&function.name, function.params, function.results);
        code.function.by_key = function.by_key;
        let (args, missed) = (code.params(), code.block());
        let mut hash = code.binary_with(BinOp::Mul, args[0], multiplier(0));
        for (position, &arg) in args.iter().enumerate().skip(1) {
            let term = code.binary_with(BinOp::Mul, arg, multiplier(position));
            hash = code.binary(BinOp::Add, hash, term);
        }
        let (table, shift) = (code.load_static(self.slot), code.load_static(self.slot + 1));
        let index = code.binary(BinOp::Shr, hash, shift);
        let offset = code.binary_with(BinOp::Mul, index, entry_words(function) as Word * 8);
        let entry = code.binary(BinOp::Add, table, offset);
        for (position, &arg) in (0..).zip(&args) {
            let key = if position == 0 { code.binary_with(BinOp::Add, arg, 1) } else { arg };
            let held = code.load(entry, position);
            code.require(Cmp::Eq, held, key, missed);
        }
        let values = (0..function.results).map(|result| code.load(entry, function.params + result)).collect();
        code.push(Op::Return { values });
        code.current = missed;
        let (results, unshared) = (code.regs(function.results), code.block());
        for (_, &arg) in args.iter().enumerate().filter(|&(at, _)| is_reference(function, at)) {
            let next = code.block();
            code.require_with(Cmp::Ne, arg, 0, next);
            code.require_interned(arg, unshared);
            code.push(Op::Jump { target: next });
            code.current = next;
        }
        code.push(Op::CallNative { native: miss, args: args.clone(), results: results.clone() });
        code.push(Op::Return { values: results.clone() });
        code.current = unshared;
        code.push(Op::Call { func: plain, args, results: results.clone() });
        code.push(Op::Return { values: results });
        code.function
    }

    pub fn miss(self) -> Native {
        Native::new(move |cx, NativeCall { args, results, .. }| {
            results.copy_from_slice(&cx.call(self.func, args)?);
            self.remember(cx, args, results)
        })
    }

    fn remember(self, cx: &mut Context, args: &[Word], results: &mut [Word]) -> Result<(), Stop> {
        let function = cx.code().source(self.func);
        let object = |at: usize, word: Word| Obj::from_word(word).filter(|_| is_reference(function, at));
        let lasts = |value: Obj| {
            value.has(Flag::Interned) && cx.layout(value.ty()).size(value) <= LARGEST_VALUE_WORDS
        };
        if !args.iter().enumerate().all(|(at, &arg)| object(at, arg).is_none_or(lasts)) {
            return Ok(());
        }
        for (at, result) in (args.len()..).zip(&mut *results) {
            if let Some(value) = object(at, *result) {
                let Some(shared) = cx.intern(value, Need::Always)? else {
                    return Ok(());
                };
                *result = shared.word();
            }
        }
        let statics = cx.statics.start;
        if let Some(memo) = cx.packer.as_mut().map(|packer| &mut packer.memos[self.table]) {
            memo.insert(function, &args.iter().chain(&*results).copied().collect::<Words>());
            self.publish(memo, statics);
        }
        Ok(())
    }

    pub fn publish(self, memo: &Memo, statics: Addr) {
        statics.set(self.slot as usize, memo.entries.start.0);
        statics.set(self.slot as usize + 1, Word::from(64 - memo.index_bits));
    }
}

impl Memo {
    pub fn new(function: &Function) -> Memo {
        Memo {
            entries: Region::new(entry_words(function) << FIRST_INDEX_BITS),
            index_bits: FIRST_INDEX_BITS,
            misses: 0,
        }
    }

    fn insert(&mut self, function: &Function, words: &[Word]) {
        self.misses += 1;
        if self.misses > 1 << self.index_bits >> 1 && self.index_bits < MOST_INDEX_BITS {
            self.grow(function);
        }
        self.place(function, words);
    }

    fn place(&self, function: &Function, words: &[Word]) {
        let terms = words[..function.params as usize]
            .iter()
            .enumerate()
            .map(|(position, arg)| arg.wrapping_mul(multiplier(position)));
        let index = terms.fold(0, Word::wrapping_add) >> (64 - self.index_bits);
        let entry = self.entries.start.plus(index as usize * entry_words(function));
        entry.slice_mut(words.len()).copy_from_slice(words);
        entry.set(0, words[0].wrapping_add(1));
    }

    fn grow(&mut self, function: &Function) {
        let Some(entries) = Region::try_dense(self.entries.words * 2) else {
            return;
        };
        let old =
            std::mem::replace(self, Memo { entries, index_bits: self.index_bits + 1, misses: 0 }).entries;
        for entry in old
            .start
            .slice_mut::<Word>(old.words)
            .chunks_mut(entry_words(function))
            .filter(|entry| entry[0] != 0)
        {
            entry[0] -= 1;
            self.place(function, entry);
        }
    }
}
