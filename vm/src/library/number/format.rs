//! The standard numeric formats: a letter and a precision.

use super::{Number, Precision, custom};
use crate::native::Exception;
use crate::{Scalar, Word};

const MAX_PRECISION: i32 = 60_000;
const DECIMAL_DIGITS: i32 = 29;

#[derive(Clone, Copy)]
pub(super) enum Source {
    Integer(i128),
    Decimal(i128, u32),
    Single(f64),
    Double(f64),
}

impl Source {
    /// Only floating-point numbers heed the precision; the others give all their digits.
    pub fn number(self, precision: Precision) -> Number {
        match self {
            Source::Integer(value) => Number::of_scaled(value, 0),
            Source::Decimal(digits, scale) => Number::of_scaled(digits, scale),
            Source::Single(value) | Source::Double(value) => Number::of_real(value, precision),
        }
    }

    fn is_real(self) -> bool {
        matches!(self, Source::Single(_) | Source::Double(_))
    }

    /// Only floating-point numbers have a negative zero.
    pub fn sign(self, rounded: &Number) -> &'static str {
        let has_sign = !rounded.is_zero() || self.is_real();
        if rounded.negative && has_sign { "-" } else { "" }
    }
}

pub fn primitive(word: Word, scalar: Scalar, format: &str) -> Result<String, Exception> {
    let real = f64::from_bits(word);
    let source = match scalar {
        _ if !scalar.is_float() => Source::Integer(scalar.integer(word)),
        _ if real.is_nan() => return Ok("NaN".into()),
        _ if real.is_infinite() => {
            return Ok(if real < 0.0 { "-Infinity" } else { "Infinity" }.into());
        }
        Scalar::F32 => Source::Single(real),
        _ => Source::Double(real),
    };
    let (Source::Integer(value), Some((letter, precision))) = (source, standard(format)?) else {
        return any_format(source, format);
    };
    let (bits, width) = (word & (Word::MAX >> (64 - scalar.bits())), precision.unwrap_or(0) as usize);
    Ok(match letter {
        'X' => format!("{bits:0width$X}"),
        'x' => format!("{bits:0width$x}"),
        'B' | 'b' => format!("{bits:0width$b}"),
        'D' | 'd' => format!("{value:0width$}", width = width + usize::from(value < 0)),
        _ => return any_format(source, format),
    })
}

pub fn format_decimal(digits: i128, scale: u32, format: &str) -> Result<String, Exception> {
    any_format(Source::Decimal(digits, scale), format)
}

fn invalid() -> Exception {
    Exception::format("Format specifier was invalid.")
}

/// The letter and the precision, or none for a custom format.
fn standard(format: &str) -> Result<Option<(char, Option<i32>)>, Exception> {
    let mut chars = format.chars();
    let (letter, digits) = (chars.next().unwrap_or('G'), chars.as_str());
    if !letter.is_ascii_alphabetic() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return Ok(None);
    }
    match digits.parse() {
        _ if digits.is_empty() => Ok(Some((letter, None))),
        Ok(precision @ ..=MAX_PRECISION) => Ok(Some((letter, Some(precision)))),
        _ => Err(invalid()),
    }
}

fn any_format(source: Source, format: &str) -> Result<String, Exception> {
    let Some((letter, precision)) = standard(format)? else {
        return Ok(custom::format(source, format));
    };
    let e = if letter.is_ascii_uppercase() { 'E' } else { 'e' };
    let fixed = |shift: i32, grouped| {
        let decimals = precision.unwrap_or(2);
        let mut number = source.number(Precision::Decimals((decimals + shift) as usize));
        number.point += shift;
        number.round(number.point + decimals);
        (source.sign(&number), number.fixed(decimals, grouped))
    };
    let (sign, text) = match letter.to_ascii_uppercase() {
        'F' => fixed(0, false),
        'N' => fixed(0, true),
        'P' => {
            let (sign, text) = fixed(2, true);
            (sign, text + " %")
        }
        'C' => match fixed(0, true) {
            ("", text) => ("", format!("¤{text}")),
            (_, text) => ("", format!("(¤{text})")),
        },
        'E' => {
            let decimals = precision.unwrap_or(6);
            let mut number = source.number(Precision::Digits(decimals as usize + 1));
            number.round(decimals + 1);
            (source.sign(&number), scientific(number, decimals, e, 3))
        }
        'R' if source.is_real() => general(source, None, e),
        'G' | 'R' => match (precision, source) {
            (Some(0), Source::Decimal(..)) => general(source, Some(DECIMAL_DIGITS), e),
            _ => general(source, precision.filter(|&digits| digits > 0), e),
        },
        _ => return Err(invalid()),
    };
    Ok(format!("{sign}{text}"))
}

fn general(source: Source, digits: Option<i32>, e: char) -> (&'static str, String) {
    let (precision, fixed_up_to) = match (digits, source) {
        (Some(digits), _) => (Precision::Digits(digits as usize), digits),
        (None, Source::Single(_)) => (Precision::Single, 9),
        (None, Source::Double(_)) => (Precision::Double, 17),
        (None, _) => {
            let number = source.number(Precision::Double);
            return (source.sign(&number), number.fixed(number.decimals(), false));
        }
    };
    let mut number = source.number(precision);
    number.round(digits.unwrap_or(i32::MAX));
    let (sign, length) = (source.sign(&number), number.digits.len() as i32);
    if (-3..=fixed_up_to.max(length)).contains(&number.point) {
        (sign, number.fixed(number.decimals(), false))
    } else {
        (sign, scientific(number, length - 1, e, 2))
    }
}

fn scientific(mut number: Number, decimals: i32, e: char, exponent_digits: usize) -> String {
    let exponent = if number.is_zero() { 0 } else { number.point - 1 };
    number.point = 1;
    let width = exponent_digits + 1;
    format!("{}{e}{exponent:+0width$}", number.fixed(decimals, false))
}
