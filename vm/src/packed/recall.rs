//! Remembers lookups in collections that hold objects, for as long as one state is expanded.
//!
//! Such collections cannot be interned, but they never change, and no address is used twice while
//! a state's moves run. Most guards of a state ask the same few questions.

use super::assemble::Assembler;
use super::schema::{Register, Schema};
use crate::bytecode::{Function, Op, Reg};
use crate::optimize;
use crate::program::FuncId;
use crate::scalar::{BinOp, Cmp, Word};

const ENTRIES: u32 = 32;
/// The number of the state, the collection, the key and the result.
const ENTRY_WORDS: u32 = 4;
pub(super) const TABLE_WORDS: u32 = ENTRIES * ENTRY_WORDS;

pub(super) fn suits(function: &Function) -> bool {
    function.repeatable && function.memoize.is_none() && (function.params, function.results) == (2, 1)
}

/// What is called in the function's place. Its table starts at static `slot`.
pub(super) fn lookup(schema: &Schema, function: &Function, slot: u32, refill: FuncId) -> Function {
    let mut code = Assembler::new(&function.name, 2, 1);
    let (missed, [collection, key]) = (code.block(), [Reg(0), Reg(1)]);
    let address = code.binary_with(BinOp::Shr, collection, 3);
    let hash = code.binary(BinOp::Add, address, key);
    let index = code.binary_with(BinOp::And, hash, Word::from(ENTRIES - 1));
    let offset = code.binary_with(BinOp::Mul, index, Word::from(ENTRY_WORDS) * 8);
    let table = code.value(|dst| Op::StaticAddr { dst, slot, words: TABLE_WORDS });
    let entry = code.binary(BinOp::Add, table, offset);
    let state = code.load_static(schema.register(Register::Expansions));
    for (offset, wanted) in (0..).zip([state, collection, key]) {
        let held = code.load(entry, offset);
        code.require(Cmp::Eq, held, wanted, missed);
    }
    let values = vec![code.load(entry, 3)];
    code.push(Op::Return { values });
    code.current = missed;
    let results = code.regs(1);
    code.push(Op::Call { func: refill, args: vec![collection, key, entry, state], results: results.clone() });
    code.push(Op::Return { values: results });
    code.function
}

/// Runs `function`, which is `func`, and fills the entry.
pub(super) fn refill(func: FuncId, function: &Function) -> Function {
    let mut code = Assembler::new(&function.name, 4, 1);
    let ([collection, key, base, state], results) = ([0, 1, 2, 3].map(Reg), code.regs(1));
    let (block, position) =
        code.push(Op::Call { func, args: vec![collection, key], results: results.clone() });
    for (offset, src) in (0..).zip([state, collection, key, results[0]]) {
        code.push(Op::Store { base, offset, src, owner: None });
    }
    code.push(Op::Return { values: results });
    optimize::splice(&mut code.function, block, position, func, function);
    Function { never_inline: true, ..code.function }
}
