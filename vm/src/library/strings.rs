//! Strings, which are UTF-16: building, slicing, searching and comparing.

use smallvec::SmallVec;

use super::characters::{collate, to_lower, to_upper};
use crate::native::{Exception, typed};
use crate::{Context, Native, NativeCall, Natives, Obj, Stop, Str, Word};

/// Units that are compared in the time of one loop iteration.
const UNITS_PER_FUEL: usize = 32;

// Members of `StringComparison`.
const INVARIANT_IGNORE_CASE: i32 = 3;
const ORDINAL: i32 = 4;

// Members of `Encoding.Form`. The last is big-endian UTF-16.
const ASCII: i32 = 0;
const UTF_8: i32 = 1;
const UTF_16: i32 = 2;

pub fn install(natives: &mut Natives) {
    natives.add("string.concat", Native::new(concat));
    natives.add("string.join", typed(join));
    natives.add("string.repeat", typed(repeat));
    natives.add("string.from_chars", typed(from_chars));
    natives.add("string.substring", typed(substring));
    natives.add("string.index_of", typed(index_of));
    natives.add("string.last_index_of", typed(last_index_of));
    natives.add("string.encode", typed(|_, (form, text)| Ok(encode(form, text))));
    natives.add("string.decode", typed(|_, (form, bytes)| Ok(decode(form, bytes))));
    natives.add("string.compare", typed(compare));
    natives.add("string.to_upper", typed(|cx, text| map(cx, text, to_upper)));
    natives.add("string.to_lower", typed(|cx, text| map(cx, text, to_lower)));
    natives.add(
        "string.starts_with",
        typed(|cx, (text, value): (Str, _)| Ok(text.starts_with(&sought(cx, value)?))),
    );
    natives.add(
        "string.ends_with",
        typed(|cx, (text, value): (Str, _)| Ok(text.ends_with(&sought(cx, value)?))),
    );
    natives.add(
        "console.write",
        typed(|cx, text: Option<String>| {
            cx.print(&text.unwrap_or_default());
            Ok(())
        })
        .of_host("the host's console".into(), (1, 0)),
    );
}

/// Null counts as empty.
#[inline(always)]
pub fn units(text: &Option<Str>) -> &[u16] {
    text.as_deref().unwrap_or_default()
}

/// One new string of all the parts.
#[inline]
fn assemble<'a>(cx: &mut Context, parts: impl Iterator<Item = &'a [u16]> + Clone) -> Result<Word, Stop> {
    cx.new_string_with(parts.clone().map(<[u16]>::len).sum(), |mut rest| {
        for part in parts {
            let (head, tail) = rest.split_at_mut(part.len());
            head.copy_from_slice(part);
            rest = tail;
        }
    })
}

fn concat(cx: &mut Context, call: NativeCall<'_>) -> Result<(), Stop> {
    let mut parts = [None; 4];
    for (part, &word) in parts.iter_mut().zip(call.args) {
        *part = Obj::from_word(word).map(Str);
    }
    call.results[0] = assemble(cx, parts[..call.args.len()].iter().map(units))?;
    Ok(())
}

/// The elements of a `string[]`.
pub fn elements(cx: &mut Context, array: Obj) -> Result<SmallVec<[Option<Str>; 8]>, Stop> {
    (0..array.length()).map(|at| Ok(Obj::from_word(cx.concrete(cx.elements(array)[at])?).map(Str))).collect()
}

fn join(cx: &mut Context, (separator, array): (Option<Str>, Obj)) -> Result<Word, Stop> {
    let items = elements(cx, array)?;
    let parts = items.iter().flat_map(|item| [units(&separator), units(item)]);
    assemble(cx, parts.skip(1))
}

fn repeat(cx: &mut Context, (unit, count): (u16, i32)) -> Result<Word, Stop> {
    let count = usize::try_from(count).map_err(|_| out_of_range(cx, "count"))?;
    cx.new_string_with(count, |string| string.fill(unit))
}

fn from_chars(cx: &mut Context, (chars, start, count): (Obj, i32, i32)) -> Result<Word, Stop> {
    let range = checked_range(cx, start, count, chars.length())?;
    let units: SmallVec<[u16; 128]> =
        range.map(|at| Ok(cx.concrete(cx.elements(chars)[at])? as u16)).collect::<Result<_, Stop>>()?;
    cx.new_string(&units)
}

fn substring(cx: &mut Context, (text, start, count): (Str, i32, i32)) -> Result<Word, Stop> {
    let range = checked_range(cx, start, count, text.len())?;
    if range.len() == text.len() {
        return Ok(text.0.word());
    }
    cx.new_string(&text[range])
}

fn map(cx: &mut Context, text: Str, change: fn(u16) -> u16) -> Result<Word, Stop> {
    cx.new_string_with(text.len(), |string| {
        for (slot, &unit) in string.iter_mut().zip(text.iter()) {
            *slot = change(unit);
        }
    })
}

fn index_of(
    cx: &mut Context,
    (text, value, start, count): (Str, Option<Str>, i32, i32),
) -> Result<i32, Stop> {
    let value = sought(cx, value)?;
    let range = checked_range(cx, start, count, text.len())?;
    let starts = range.start..(range.end + 1).saturating_sub(value.len());
    first_match(cx, &text, &value, starts)
}

fn last_index_of(cx: &mut Context, (text, value): (Str, Option<Str>)) -> Result<i32, Stop> {
    let value = sought(cx, value)?;
    let starts = 0..(text.len() + 1).saturating_sub(value.len());
    first_match(cx, &text, &value, starts.rev())
}

fn first_match(
    cx: &mut Context,
    text: &[u16],
    value: &[u16],
    starts: impl ExactSizeIterator<Item = usize>,
) -> Result<i32, Stop> {
    cx.charge(starts.len() / UNITS_PER_FUEL)?;
    for start in starts.filter(|&start| value.first().is_none_or(|&first| text[start] == first)) {
        if text[start..].starts_with(value) {
            return Ok(start as i32);
        }
        cx.charge(value.len() / UNITS_PER_FUEL)?;
    }
    Ok(-1)
}

fn compare(cx: &mut Context, (a, b, mode): (Option<Str>, Option<Str>, i32)) -> Result<i32, Stop> {
    let (Some(a), Some(b)) = (a, b) else {
        return Ok(a.is_some().cmp(&b.is_some()) as i32);
    };
    cx.charge(a.len().min(b.len()) / UNITS_PER_FUEL)?;
    if mode <= INVARIANT_IGNORE_CASE {
        return Ok(collate(&a, &b, mode % 2 == 1) as i32);
    }
    let weight = |&unit: &u16| i32::from(if mode == ORDINAL { unit } else { to_upper(unit) });
    let mut differences = a.iter().zip(b.iter()).map(|(a, b)| weight(a) - weight(b));
    let first = differences.find(|&difference| difference != 0);
    Ok(first.unwrap_or(a.len() as i32 - b.len() as i32))
}

fn encode(form: i32, text: String) -> Vec<u8> {
    match form {
        ASCII => text.encode_utf16().map(ascii).collect(),
        UTF_8 => text.into_bytes(),
        UTF_16 => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        _ => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    }
}

fn decode(form: i32, bytes: Vec<u8>) -> String {
    match form {
        ASCII => bytes.iter().map(|&byte| char::from(ascii(byte.into()))).collect(),
        UTF_8 => String::from_utf8_lossy(&bytes).into(),
        _ => {
            let from_bytes = if form == UTF_16 { u16::from_le_bytes } else { u16::from_be_bytes };
            let unit = |pair: &[u8]| pair.try_into().map_or(0xFFFD, from_bytes);
            String::from_utf16_lossy(&Vec::from_iter(bytes.chunks(2).map(unit)))
        }
    }
}

fn ascii(unit: u16) -> u8 {
    u8::try_from(unit).ok().filter(u8::is_ascii).unwrap_or(b'?')
}

#[inline]
fn sought(cx: &mut Context, value: Option<Str>) -> Result<Str, Stop> {
    value.ok_or_else(|| Exception::argument_null("Value cannot be null. (Parameter 'value')").raise(cx))
}

fn checked_range(
    cx: &mut Context,
    start: i32,
    count: i32,
    length: usize,
) -> Result<std::ops::Range<usize>, Stop> {
    let start = usize::try_from(start).ok().filter(|&start| start <= length);
    let start = start.ok_or_else(|| out_of_range(cx, "startIndex"))?;
    match usize::try_from(count) {
        Ok(count) if count <= length - start => Ok(start..start + count),
        _ => Err(out_of_range(cx, "length")),
    }
}

fn out_of_range(cx: &mut Context, parameter: &str) -> Stop {
    Exception::out_of_range(format!(
        "Index and length must refer to a location within the string. (Parameter '{parameter}')"
    ))
    .raise(cx)
}
