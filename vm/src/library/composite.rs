//! Composite formats, as in `string.Format`. The prelude turns the arguments into text.

use std::ops::Range;

use smallvec::SmallVec;

use super::strings::{elements, units};
use crate::native::{Exception, typed};
use crate::{Context, Natives, Obj, Stop, Str, Word};

const OPEN: u16 = b'{' as u16;
const CLOSE: u16 = b'}' as u16;
const SPACE: u16 = b' ' as u16;
const NUMBER_LIMIT: usize = 10_000_000;

pub fn install(natives: &mut Natives) {
    natives.add("format.plain_arguments", typed(plain_arguments));
    natives.add(
        "format.fill",
        typed(|cx, (format, a, b, c): (Str, _, _, _)| fill(cx, &format, &[a, b, c], |hole, _| hole.argument)),
    );
    natives.add(
        "format.fill_holes",
        typed(|cx, (format, texts): (Str, Obj)| {
            let texts = elements(cx, texts)?;
            fill(cx, &format, &texts, |_, number| number)
        }),
    );
    natives.add(
        "format.hole_arguments",
        typed(|cx, (format, count): (Option<Str>, i32)| {
            let mut arguments = Vec::new();
            holes(cx, format, count, |hole| arguments.push(hole.argument as i32))?;
            Ok(arguments)
        }),
    );
    natives.add(
        "format.hole_formats",
        typed(|cx, format: Str| {
            let mut formats = Vec::new();
            holes(cx, Some(format), i32::MAX, |hole| {
                let own = &format[hole.format];
                formats.push((!own.is_empty()).then(|| String::from_utf16_lossy(own)));
            })?;
            Ok(formats)
        }),
    );
}

/// `{argument,alignment:format}`.
struct Hole {
    argument: usize,
    alignment: isize,
    format: Range<usize>,
}

struct Scanner<'a> {
    text: &'a [u16],
    at: usize,
}

impl Scanner<'_> {
    #[inline(always)]
    fn take(&mut self, wanted: u16) -> bool {
        let found = self.text.get(self.at) == Some(&wanted);
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    fn until_brace(&mut self) -> Range<usize> {
        let start = self.at;
        while !matches!(self.text.get(self.at), None | Some(&OPEN | &CLOSE)) {
            self.at += 1;
        }
        start..self.at
    }

    #[inline(always)]
    fn number(&mut self) -> Option<usize> {
        let (start, mut number) = (self.at, 0);
        while let Some(&digit @ 0x30..=0x39) = self.text.get(self.at)
            && number < NUMBER_LIMIT
        {
            number = number * 10 + usize::from(digit - 0x30);
            self.at += 1;
        }
        let found = self.at > start && number < NUMBER_LIMIT;
        while self.take(SPACE) {}
        found.then_some(number)
    }

    /// What follows an opening brace.
    #[inline(always)]
    fn hole(&mut self) -> Option<Hole> {
        let mut hole = Hole { argument: self.number()?, alignment: 0, format: 0..0 };
        if self.take(b','.into()) {
            while self.take(SPACE) {}
            let sign = if self.take(b'-'.into()) { -1 } else { 1 };
            hole.alignment = sign * self.number()? as isize;
        }
        if self.take(b':'.into()) {
            hole.format = self.until_brace();
        }
        self.take(CLOSE).then_some(hole)
    }
}

/// Visits each run of plain text, with the hole that follows it if there is one.
#[inline(always)]
fn scan<'a>(
    cx: &mut Context,
    text: &'a [u16],
    mut visit: impl FnMut(&'a [u16], Option<Hole>),
) -> Result<(), Stop> {
    let mut scanner = Scanner { text, at: 0 };
    while scanner.at < text.len() {
        let plain = scanner.until_brace();
        let Some(&brace) = text.get(plain.end) else {
            visit(&text[plain], None);
            break;
        };
        scanner.at += 1;
        if scanner.take(brace) {
            visit(&text[plain.start..=plain.end], None);
        } else if brace == OPEN
            && let Some(hole) = scanner.hole()
        {
            visit(&text[plain], Some(hole));
        } else {
            return Err(Exception::format("Input string was not in a correct format.").raise(cx));
        }
    }
    Ok(())
}

/// Visits each hole of a format that is given `count` arguments.
#[inline(always)]
fn holes(cx: &mut Context, format: Option<Str>, count: i32, mut visit: impl FnMut(Hole)) -> Result<(), Stop> {
    let Some(format) = format else {
        return Err(Exception::argument_null("Value cannot be null. (Parameter 'format')").raise(cx));
    };
    let mut missing = false;
    scan(cx, &format, |_, hole| match hole {
        Some(hole) if hole.argument < count as usize => visit(hole),
        hole => missing |= hole.is_some(),
    })?;
    if missing {
        let message = "Index (zero based) must be greater than or equal to zero and less than the size of the argument list.";
        return Err(Exception::format(message).raise(cx));
    }
    Ok(())
}

fn plain_arguments(cx: &mut Context, (format, count): (Option<Str>, i32)) -> Result<i32, Stop> {
    let mut used = 0;
    holes(cx, format, count, |hole| {
        used |= if hole.format.is_empty() { 1 << hole.argument } else { -1 };
    })?;
    Ok(used)
}

/// `choose` picks one of the texts from a hole and its number.
#[inline(always)]
fn fill(
    cx: &mut Context,
    format: &[u16],
    texts: &[Option<Str>],
    choose: impl Fn(&Hole, usize) -> usize,
) -> Result<Word, Stop> {
    // Each part with its offset. Whatever they leave uncovered is padding.
    let mut parts = SmallVec::<[(usize, &[u16]); 12]>::new();
    let (mut length, mut filled, mut padded) = (0, 0, false);
    scan(cx, format, |plain, hole| {
        if !plain.is_empty() {
            parts.push((length, plain));
            length += plain.len();
        }
        let Some(hole) = hole else { return };
        let text = units(&texts[choose(&hole, filled)]);
        let padding = hole.alignment.unsigned_abs().saturating_sub(text.len());
        parts.push((length + if hole.alignment > 0 { padding } else { 0 }, text));
        length += text.len() + padding;
        padded |= padding > 0;
        filled += 1;
    })?;
    cx.new_string_with(length, |string| {
        if padded {
            string.fill(SPACE);
        }
        for &(offset, part) in &parts {
            string[offset..][..part.len()].copy_from_slice(part);
        }
    })
}
