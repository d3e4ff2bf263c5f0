//! Parses numbers under .NET's `NumberStyles`.

use super::{Number, fit};
use crate::native::Exception;
use crate::{Scalar, Word};

/// Far past any type's range, and far from overflowing when digits are counted in.
const MAX_EXPONENT: i32 = 100_000_000;

/// The bits of a `NumberStyles`.
#[derive(Clone, Copy)]
pub struct Style(pub u32);

impl Style {
    const LEADING_WHITE: Style = Style(1);
    const TRAILING_WHITE: Style = Style(2);
    pub const SIGN: Style = Style(4);
    const TRAILING_SIGN: Style = Style(8);
    const PARENTHESES: Style = Style(16);
    const POINT: Style = Style(32);
    const THOUSANDS: Style = Style(64);
    const EXPONENT: Style = Style(128);
    const HEX: Style = Style(512);
    const BINARY: Style = Style(1024);
    pub const NUMBER: Style = Style(111);

    fn allows(self, part: Style) -> bool {
        self.0 & part.0 != 0
    }

    fn trim(self, mut text: &str) -> &str {
        let is_white = |c| matches!(c, ' ' | '\t'..='\r');
        if self.allows(Style::LEADING_WHITE) {
            text = text.trim_start_matches(is_white);
        }
        if self.allows(Style::TRAILING_WHITE) {
            text = text.trim_end_matches(is_white);
        }
        text
    }

    /// Whether the number is negative, and the text without its sign.
    fn sign(self, text: &str) -> (bool, &str) {
        let bracketed = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let forms = [
            (Style::SIGN, text.strip_prefix(['+', '-']), text.starts_with('-')),
            (Style::TRAILING_SIGN, text.strip_suffix(['+', '-']), text.ends_with('-')),
            (Style::PARENTHESES, bracketed, true),
        ];
        let mut allowed = forms.into_iter().filter(|form| self.allows(form.0));
        allowed.find_map(|(_, rest, negative)| Some((negative, rest?))).unwrap_or((false, text))
    }

    /// Splits at the separator, if this style allows the part that it starts.
    fn split<'a>(
        self,
        part: Style,
        text: &'a str,
        separators: &[char],
        default: &'a str,
    ) -> (&'a str, &'a str) {
        text.split_once(separators).filter(|_| self.allows(part)).unwrap_or((text, default))
    }
}

fn malformed(text: &str) -> Exception {
    Exception::format(format!("The input string '{text}' was not in a correct format."))
}

fn all_digits(text: &str) -> bool {
    text.bytes().all(|digit| digit.is_ascii_digit())
}

impl Number {
    /// Keeps trailing zeros, which a decimal shows.
    pub fn parse(text: &str, style: Style) -> Result<Number, Exception> {
        let (negative, unsigned) = style.sign(style.trim(text));
        let (digits, exponent) = style.split(Style::EXPONENT, unsigned, &['e', 'E'], "0");
        let (whole, decimals) = style.split(Style::POINT, digits, &['.'], "");
        let grouped = style.allows(Style::THOUSANDS) && !whole.starts_with(',');
        let whole = if grouped { whole.replace(',', "") } else { whole.into() };
        let (shrinks, exponent) = Style::SIGN.sign(exponent);
        if ![&whole, decimals, exponent].into_iter().all(all_digits)
            || exponent.is_empty()
            || (whole.is_empty() && decimals.is_empty())
        {
            return Err(malformed(text));
        }
        let exponent = exponent.parse().unwrap_or(MAX_EXPONENT).min(MAX_EXPONENT);
        let point = whole.len() as i32 + if shrinks { -exponent } else { exponent };
        Ok(Number::new(negative, whole.bytes().chain(decimals.bytes()), point))
    }
}

pub fn primitive(text: &str, scalar: Scalar, style: Style) -> Result<Word, Exception> {
    if scalar.is_float() {
        return real(text, scalar, style).map(f64::to_bits);
    }
    if style.allows(Style::HEX) || style.allows(Style::BINARY) {
        return bits(style.trim(text), if style.allows(Style::HEX) { 16 } else { 2 }, scalar);
    }
    let mut number = Number::parse(text, style)?;
    number.round(i32::MAX);
    fit(number.scaled(0).filter(|_| number.decimals() <= 0), scalar)
}

/// Digits that give the bits of an integer, so that the top one is its sign.
pub fn bits(text: &str, radix: u32, scalar: Scalar) -> Result<Word, Exception> {
    if text.is_empty() || !text.chars().all(|digit| digit.is_digit(radix)) {
        return Err(malformed(text));
    }
    let bits = i128::from_str_radix(text, radix).ok().filter(|bits| bits >> scalar.bits() == 0);
    fit(bits.map(|bits| scalar.integer(scalar.wrap(bits as Word))), scalar)
}

fn real(text: &str, scalar: Scalar, style: Style) -> Result<f64, Exception> {
    let plain = match Number::parse(text, style) {
        Ok(number) => {
            let (sign, digits) =
                (if number.negative { "-" } else { "" }, String::from_utf8_lossy(&number.digits));
            format!("{sign}0.{digits}0e{}", number.point)
        }
        Err(error) => {
            let name = Style::SIGN.sign(text.trim()).1;
            if !["nan", "infinity"].iter().any(|known| name.eq_ignore_ascii_case(known)) {
                return Err(error);
            }
            text.trim().into()
        }
    };
    match scalar {
        Scalar::F32 => plain.parse::<f32>().map(f64::from),
        _ => plain.parse(),
    }
    .map_err(|_| malformed(text))
}
