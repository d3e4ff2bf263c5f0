//! A copy of a packed machine's code that reports each word that it reads or writes.

use std::sync::Arc;

use ahash::HashSet;

use super::keyed::keyed_registers;
use crate::bytecode::{BlockId, Function, Inlined, Op};
use crate::code::{Code, Extension};
use crate::context::{Context, Words};
use crate::heap::Addr;
use crate::natives::Native;
use crate::packed::Packer;
use crate::packed::assemble::Assembler;
use crate::program::{FuncId, NativeId};
use crate::scalar::Word;
use crate::vm::Vm;

/// What the copy tells the packer, before an instruction runs. Its natives follow in this order.
#[derive(Clone, Copy)]
enum Report {
    /// The address of a load or a store.
    Word,
    /// Two references that are compared for equality.
    Values,
    /// The arguments of a native that copies elements.
    Arrays,
    /// The arguments of any other native.
    Anything,
    /// The address of a collection that is only reached by key, and then a key if one is used.
    Key,
}

type Note = fn(&mut Packer, &mut Context, &[Word]);

/// Makes the functions of the copy from those of the original.
pub(crate) struct Instrumenter {
    original: Arc<Code>,
    /// The number of statics that can be part of a state.
    cells: u32,
    first_report: u32,
}

pub(in crate::packed) fn traced_copy(vm: &Vm, cells: u32) -> Vm {
    let original = Arc::clone(&vm.code);
    let mut extension: Extension = original.extension.clone().expect("it is a packed machine's code");
    let first_report = (original.image.imports.len() + extension.natives.len()) as u32;
    let reports: [Note; 5] = [
        |packer, _, words| words.iter().for_each(|&word| packer.note_word(Addr(word))),
        |packer, cx, words| words.iter().for_each(|&word| packer.note_value(cx, word)),
        |packer, cx, words| words.iter().for_each(|&word| packer.note_reachable(cx, word, false)),
        |packer, cx, words| words.iter().for_each(|&word| packer.note_reachable(cx, word, true)),
        |packer, cx, words| packer.note_key(cx, Addr(words[0]), &words[1..]),
    ];
    extension.natives.extend(reports.map(|note| {
        let report = Native::new(move |cx, call| {
            let known = |&word| if cx.cells.is_open(word) { cx.cells.known(word).unwrap_or(0) } else { word };
            let has_open = call.args.iter().any(|&word| cx.cells.is_open(word));
            let settled: Option<Words> = has_open.then(|| call.args.iter().map(known).collect());
            cx.with_packer(|packer, cx| {
                note(packer, cx, settled.as_deref().unwrap_or(call.args));
                packer.allow_read(cx)
            })
        });
        report.taking_open_values()
    }));
    let image = Arc::clone(&original.image);
    extension.instrumented = Some(Arc::new(Instrumenter { original, cells, first_report }));
    Vm { code: Arc::new(Code::new(image, Some(extension))) }
}

impl Instrumenter {
    pub fn optimized(&self, func: FuncId) -> Function {
        self.instrument(self.original.optimized(func).clone())
    }

    pub fn instrument(&self, function: Function) -> Function {
        let Instrumenter { ref original, cells, first_report } = *self;
        let lookups: HashSet<_> =
            original.constants().iter().flat_map(|known| known.replacements.values()).collect();
        // It reads only its table of memoised results.
        let is_lookup = |inlined: &Inlined| lookups.contains(&inlined.callee);
        let keyed = keyed_registers(original, &function);
        let mut code = Assembler { function, current: BlockId(0) };
        for at in 0..code.function.blocks.len() {
            code.current = BlockId(at as u32);
            for instr in std::mem::take(&mut code.function.blocks[at].instrs) {
                let report = match instr.op {
                    Op::Load { .. } if instr.site.inlined_calls().next().is_some_and(is_lookup) => None,
                    Op::LoadStatic { slot, .. } | Op::StoreStatic { slot, .. } if slot >= cells => None,
                    Op::LoadStatic { dst: reg, .. } | Op::StoreStatic { src: reg, .. }
                        if keyed.contains_key(&reg) =>
                    {
                        code.address_of(&instr.op).map(|address| (Report::Key, vec![address]))
                    }
                    Op::Call { ref args, .. }
                        if let Some(&slot) = args.first().and_then(|it| keyed.get(it)) =>
                    {
                        let address = code.value(|dst| Op::StaticAddr { dst, slot, words: 1 });
                        Some((Report::Key, [&[address], &args[1..]].concat()))
                    }
                    Op::ContentEqual { a, b, .. } => Some((Report::Values, vec![a, b])),
                    // Objects are ordered by their fields.
                    Op::ContentOrder { a, b, .. } => Some((Report::Anything, vec![a, b])),
                    // The machine's own natives report for themselves, or call code that does.
                    Op::CallNative { native, ref args, .. } => {
                        let import = original.image.imports.get(native.index()).and_then(Option::as_ref);
                        import.map(|import| {
                            (if import.writes { Report::Arrays } else { Report::Anything }, args.clone())
                        })
                    }
                    ref op => code.address_of(op).map(|address| (Report::Word, vec![address])),
                };
                if let Some((report, args)) = report {
                    code.push(Op::CallNative {
                        native: NativeId(first_report + report as u32),
                        args,
                        results: Vec::new(),
                    });
                }
                code.function.blocks[at].instrs.push(instr);
            }
        }
        code.function
    }
}
