//! Numbers to and from text as in .NET's invariant culture, and the conversions of `Convert`.

mod custom;
mod digits;
mod format;
mod parse;

pub use digits::{Number, Precision};
pub use format::format_decimal;
pub use parse::Style;

use crate::native::{Exception, typed, typed_generic};
use crate::{Context, Natives, Obj, Scalar, Stop, Str, TypeId, Word};

pub fn install(natives: &mut Natives) {
    natives.add("number.format", typed_generic(format));
    natives.add(
        "number.parse",
        typed_generic(|cx, ty, (text, style): (String, _)| {
            Ok(parse::primitive(&text, scalar(cx, ty)?, Style(style)))
        }),
    );
    natives.add(
        "number.try_parse",
        typed_generic(|cx, ty, (text, style): (Option<String>, _)| {
            let scalar = scalar(cx, ty)?;
            Ok(text.and_then(|text| parse::primitive(&text, scalar, Style(style)).ok()))
        }),
    );
    natives.add(
        "number.unbox",
        typed(|cx, boxed: Obj| scalar(cx, boxed.ty()).and_then(|_| cx.concrete(boxed.field(0)))),
    );
    natives.add(
        "number.convert",
        typed_generic(|cx, to, (from, word)| Ok(convert(scalar(cx, from)?, scalar(cx, to)?, word))),
    );
    natives.add(
        "number.from_base",
        typed_generic(|cx, to, (text, radix): (Option<String>, _)| {
            Ok(from_base(text.as_deref().unwrap_or("0"), radix, scalar(cx, to)?))
        }),
    );
    natives.add("number.to_base", typed(|_, (value, radix)| Ok(to_base(value, radix))));
}

#[inline]
fn scalar(cx: &mut Context, ty: TypeId) -> Result<Scalar, Stop> {
    cx.program().ty(ty).kind.scalar().ok_or_else(|| {
        let name = &cx.program().ty(ty).full_name;
        Exception::invalid_cast(format!(
            "Unable to cast object of type '{name}' to type 'System.IConvertible'."
        ))
        .raise(cx)
    })
}

fn format(cx: &mut Context, ty: TypeId, (word, format): (Word, Option<Str>)) -> Result<Word, Stop> {
    let scalar = scalar(cx, ty)?;
    if format.is_none() && !scalar.is_float() {
        return plain_integer(cx, scalar.integer(word));
    }
    let format = format.map_or_else(String::new, |format| String::from_utf16_lossy(&format));
    let text = format::primitive(word, scalar, &format).map_err(|error| error.raise(cx))?;
    cx.new_str(&text)
}

/// Writes the digits straight into the new string, as this is by far the most common case.
#[inline]
fn plain_integer(cx: &mut Context, value: i128) -> Result<Word, Stop> {
    let (sign, mut rest) = (usize::from(value < 0), value.unsigned_abs() as u64);
    let digits = rest.checked_ilog10().unwrap_or(0) as usize + 1;
    cx.new_string_with(sign + digits, |string| {
        string[0] = b'-'.into();
        for unit in string[sign..].iter_mut().rev() {
            *unit = u16::from(b'0') + (rest % 10) as u16;
            rest /= 10;
        }
    })
}

/// The exception for a value that the named type cannot hold.
pub fn overflow(full_name: &str) -> Exception {
    let target = match full_name.trim_start_matches("System.") {
        "SByte" => "a signed byte".into(),
        "Byte" => "an unsigned byte".into(),
        "Char" => "a character".into(),
        name if name.starts_with('I') => format!("an {name}"),
        name => format!("a {name}"),
    };
    Exception::overflow(format!("Value was either too large or too small for {target}."))
}

/// The word of an integer. None stands for one beyond any type's range.
pub fn fit(value: Option<i128>, scalar: Scalar) -> Result<Word, Exception> {
    let (least, greatest) = scalar.range();
    match value {
        Some(value) if (least..=greatest).contains(&value) => Ok(value as Word),
        _ => Err(overflow(&match scalar {
            Scalar::I8 => "SByte".into(),
            Scalar::U8 => "Byte".into(),
            Scalar::Char => "Char".into(),
            _ if scalar.is_signed() => format!("Int{}", scalar.bits()),
            _ => format!("UInt{}", scalar.bits()),
        })),
    }
}

fn convert(from: Scalar, to: Scalar, word: Word) -> Result<Word, Exception> {
    let real = f64::from_bits(word);
    match (from.is_float(), to.is_float()) {
        (_, true) => Ok(from.convert(to, false, word).unwrap_or_default()),
        (true, false) => fit(real.is_finite().then(|| real.round_ties_even() as i128), to),
        (false, false) => fit(Some(from.integer(word)), to),
    }
}

fn invalid_base() -> Exception {
    Exception::argument("Invalid Base.")
}

fn from_base(text: &str, radix: u32, scalar: Scalar) -> Result<Word, Exception> {
    match radix {
        10 => parse::primitive(text, scalar, Style::SIGN),
        16 => parse::bits(text.strip_prefix("0x").or(text.strip_prefix("0X")).unwrap_or(text), radix, scalar),
        2 | 8 => parse::bits(text, radix, scalar),
        _ => Err(invalid_base()),
    }
}

fn to_base(value: i64, radix: i32) -> Result<String, Exception> {
    match radix {
        2 => Ok(format!("{value:b}")),
        8 => Ok(format!("{value:o}")),
        10 => Ok(value.to_string()),
        16 => Ok(format!("{value:x}")),
        _ => Err(invalid_base()),
    }
}
