//! Open values.

mod constraint;

pub use constraint::{Constraint, Relation};

use crate::{Cmp, Context, Scalar, Stop, Value, Word};

/// The top 40 bits of an open word: a signalling NaN, no address, and no likely `long`.
const TAG: Word = 0x7FF4_A5C3_9E00_0000;

/// The open values of the running step.
#[derive(Default)]
pub struct Cells;

impl Cells {
    /// The concrete value of a tagged word, if it has one.
    pub(crate) fn known(&self, word: Word) -> Option<Word> {
        Some(word)
    }

    /// For a snapshot: the concrete value, or the cell renumbered by first sight.
    pub(crate) fn canonical(&mut self, word: Word) -> Word {
        word
    }

    /// How `Context::read` shows a word that is not known.
    pub(crate) fn describe(&self, _: Word) -> Value {
        Value::Open("_".into())
    }
}

#[inline(always)]
pub(crate) fn is_open(word: Word) -> bool {
    word >> 24 == TAG >> 24
}

/// Makes a tagged word concrete.
pub(crate) fn resolve(_: &mut Context, word: Word) -> Result<Word, Stop> {
    Ok(word)
}

/// At least one side is tagged.
pub(crate) fn compare(_: &mut Context, cmp: Cmp, a: Word, b: Word) -> Result<bool, Stop> {
    Ok(cmp.holds(a, b))
}

/// Every `ContentEqual` in open mode.
pub(crate) fn content_equal(cx: &mut Context, a: Word, b: Word) -> Result<bool, Stop> {
    Ok(cx.content_equal(a, b))
}

/// The result of a cast of a tagged word, or none if it must be made concrete first.
pub(crate) fn convert(
    _: &mut Context,
    from: Scalar,
    to: Scalar,
    word: Word,
) -> Result<Option<Word>, Stop> {
    Ok(from.fits_in(to).then_some(word))
}
