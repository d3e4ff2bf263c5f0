//! The natives behind `Choice.Some`.

use super::{Domain, Fork};
use crate::context::Context;
use crate::fault::{FailureKind, Stop};
use crate::natives::NativeCall;
use crate::program::TypeKind;
use crate::scalar::{Scalar, Word};

/// Which choices take one alternative at once. The others make an open value, which a step's
/// outputs may still hold, so that one call has several returns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Choosing {
    #[default]
    Lazily,
    /// Those that list their alternatives.
    AmongLists,
    /// Also those of a bool or an enum.
    Eagerly,
}

/// What `Among` gives the prelude in place of an index.
const STAYS_OPEN: i64 = -1;
const NO_ALTERNATIVE: i64 = -2;

/// `int Among(int count)`
pub(super) fn among(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let index = match cx.chooses(Choosing::AmongLists)? {
        true => cx.choose(call.args[0] as usize)?.map_or(NO_ALTERNATIVE, |index| index as i64),
        false => STAYS_OPEN,
    };
    call.results[0] = index as Word;
    Ok(())
}

/// `T Some<T>()`
pub(super) fn some(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let ty = call.type_args[0];
    let is_listed = match &cx.program().ty(ty).kind {
        TypeKind::Enum { flags, .. } => !flags,
        kind => kind.scalar() == Some(Scalar::Bool),
    };
    let value = if cx.chooses(Choosing::Eagerly)? && is_listed {
        let domain = Domain::all(cx.program(), ty);
        domain.member(cx.choose(domain.size() as usize)?.ok_or(Stop::Disabled)?)
    } else if cx.open {
        cx.cells.fresh(ty, &"choice".into())
    } else {
        return Err(cx.abort(FailureKind::Unsupported, "this choice must stay open"));
    };
    call.results.copy_from_slice(&cx.write_term(ty, &value)?);
    Ok(())
}

impl Context {
    fn chooses(&mut self, way: Choosing) -> Result<bool, Stop> {
        match &self.packer {
            _ if self.open => Ok(self.cells.choosing >= way),
            Some(packer) => Ok(packer.choosing() >= way),
            None => {
                Err(self
                    .abort(FailureKind::Unsupported, "`Choice.Some` can be used only in a rule or in Cord"))
            }
        }
    }

    fn choose(&mut self, count: usize) -> Result<Option<usize>, Stop> {
        if !self.open {
            return self.with_packer(|packer, cx| packer.choose(cx, count));
        }
        Ok(match self.cells.given_choices.pop() {
            Some(given) => Some(given as usize).filter(|&given| given < count),
            None => (count > 0).then(|| self.cells.trail.choose(count, Fork::Incidental)),
        })
    }
}
