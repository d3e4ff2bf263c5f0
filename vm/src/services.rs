//! The instructions that are too big for a tier to carry itself. Both call this one definition.

use crate::bytecode::Op;
use crate::code::Code;
use crate::context::{Context, Words};
use crate::fault::{FailureKind, Fault, Stop};
use crate::heap::Addr;
use crate::natives::{Native, NativeCall};
use crate::open;
use crate::program::NativeId;
use crate::scalar::Word;

pub(crate) trait Service {
    /// Runs on the words that an instruction reads, in operand order.
    fn serve(&self, cx: &mut Context, inputs: &[Word], outputs: &mut [Word]) -> Result<(), Stop>;
}

impl Service for Op {
    #[inline]
    fn serve(&self, cx: &mut Context, inputs: &[Word], outputs: &mut [Word]) -> Result<(), Stop> {
        if let Op::CallNative { native, .. } = *self {
            return call_native(cx, native, inputs, outputs);
        }
        let result = compute(cx, self, inputs)?;
        outputs.iter_mut().for_each(|output| *output = result);
        Ok(())
    }
}

impl Service for Native {
    #[inline(always)]
    fn serve(&self, cx: &mut Context, args: &[Word], results: &mut [Word]) -> Result<(), Stop> {
        (self.body)(cx, NativeCall { args, results, type_args: &self.type_args })
    }
}

/// The native that `op` calls, to which concrete code can go straight.
pub(crate) fn plain_native<'a>(code: &'a Code, op: &Op) -> Option<&'a Native> {
    if let Op::CallNative { native, .. } = *op { code.native(native) } else { None }
}

fn compute(cx: &mut Context, op: &Op, inputs: &[Word]) -> Result<Word, Stop> {
    if cx.open && open::computes(op) {
        return open::compute(cx, op, inputs);
    }
    Ok(match *op {
        Op::Literal { string, .. } => cx.image().literal(string).ok_or_else(|| cx.out_of_memory())?.word(),
        Op::Binary { op, ty, .. } => op.apply(ty, inputs[0], inputs[1]).map_err(|fault| cx.fault(fault))?,
        Op::Convert { from, to, checked, .. } => {
            from.convert(to, checked, inputs[0]).map_err(|fault| cx.fault(fault))?
        }
        Op::Compare { cmp, .. } => cmp.holds(inputs[0], inputs[1]).into(),
        Op::ContentEqual { .. } => cx.content_equal(inputs[0], inputs[1]).into(),
        Op::ContentOrder { .. } => {
            if cx.open {
                inputs.iter().try_for_each(|&value| cx.resolve_parts(value))?;
            }
            cx.content_order(inputs[0], inputs[1]) as i64 as Word
        }
        Op::New { ty, .. } => cx.new_object(ty)?.word(),
        Op::NewArray { .. } if (inputs[0] as i64) < 0 => return Err(cx.fault(Fault::Overflow)),
        Op::NewArray { ty, .. } => cx.new_array(ty, inputs[0] as usize)?.word(),
        Op::CheckElement { .. } => {
            let array = cx.object(inputs[0])?;
            cx.check_element(array, inputs[1]).map(|()| 0)?
        }
        Op::Reclaim { .. } => cx.reclaim(Addr(inputs[0]), &inputs[1..]).0,
        Op::Catch { .. } => cx.catch()?,
        Op::Throw { .. } => {
            let exception = cx.object(inputs[0])?;
            return Err(cx.throw_object(exception));
        }
        Op::Trap { message } => {
            let message = String::from_utf16_lossy(&cx.program().strings[message.index()]);
            return Err(cx.abort(FailureKind::Unsupported, message));
        }
        Op::CallVirtual { .. } => {
            cx.object(inputs[0])?;
            return Err(cx.missing_method());
        }
        _ => unreachable!("each tier runs {op:?} itself"),
    })
}

fn call_native(cx: &mut Context, id: NativeId, args: &[Word], results: &mut [Word]) -> Result<(), Stop> {
    let Some(native) = cx.code().native(id) else {
        let message = format!("no host has registered `{}`", cx.program().natives[id.index()].name);
        return Err(cx.abort(FailureKind::Unsupported, message));
    };
    if cx.open && !native.takes_open_values {
        let args = args.iter().map(|&arg| cx.concrete(arg)).collect::<Result<Words, Stop>>()?;
        native.serve(cx, &args, results)?;
        return results.iter().try_for_each(|&result| cx.plain(result).map(drop));
    }
    native.serve(cx, args, results)
}
