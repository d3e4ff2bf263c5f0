//! `System.Decimal`: 96 bits of digits and a scale.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use rust_decimal::{Decimal as Exact, RoundingStrategy};

use crate::library::number::{self, Number, Precision, Style};
use crate::native::{Exception, FromModel, IntoModel, Members, NativeType, Registry};

const MAX_SCALE: i32 = 28;
const MAX_DIGITS: i32 = 29;

/// By the members of `MidpointRounding`.
const ROUNDINGS: [RoundingStrategy; 5] = [
    RoundingStrategy::MidpointNearestEven,
    RoundingStrategy::MidpointAwayFromZero,
    RoundingStrategy::ToZero,
    RoundingStrategy::ToNegativeInfinity,
    RoundingStrategy::ToPositiveInfinity,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Decimal(Exact);

impl NativeType for Decimal {
    const NAME: &'static str = "System.Decimal";
    /// The scale, and the high and low parts of the signed digits.
    type Repr = (u8, i64, u64);

    fn pack(&self) -> Self::Repr {
        let digits = self.0.mantissa();
        (self.0.scale() as u8, (digits >> 64) as i64, digits as u64)
    }

    fn unpack((scale, high, low): Self::Repr) -> Self {
        let digits = i128::from(high) << 64 | i128::from(low);
        Decimal(Exact::try_from_i128_with_scale(digits, scale.into()).unwrap_or_default())
    }
}

pub fn register(registry: &mut Registry) {
    let members = registry
        .native_type::<Decimal>()
        .ordered()
        .with_text(Decimal::format)
        .constructor(|low: i32, middle: i32, high: i32, negative: bool, scale: u8| match i32::from(scale) {
            ..=MAX_SCALE => {
                Ok(Decimal(Exact::from_parts(low as u32, middle as u32, high as u32, negative, scale.into())))
            }
            _ => Err(Exception::out_of_range("Decimal's scale value must be between 0 and 28, inclusive.")),
        })
        .property("Scale", |value: Decimal| value.0.scale() as u8)
        .operator("+", |a: Decimal, b: Decimal| a.plus(b.0))
        .operator("-", |a: Decimal, b: Decimal| a.plus(-b.0))
        .operator("*", |a: Decimal, b: Decimal| scaled(a.0.checked_mul(b.0), a.0.scale() + b.0.scale()))
        .operator("/", Decimal::quotient)
        .operator("%", Decimal::remainder)
        .operator("-", |value: Decimal| Decimal(-value.0))
        .method("Rounded", |value: Decimal, places: i32, mode: i32| {
            match (places, ROUNDINGS.get(mode as usize)) {
                (0..=MAX_SCALE, Some(&mode)) => {
                    Ok(Decimal(value.0.round_dp_with_strategy(places as u32, mode)))
                }
                _ => Err(Exception::out_of_range(
                    "Decimal can only round to between 0 and 28 digits of precision.",
                )),
            }
        })
        .explicit(|value: f64| Decimal::from_real(value, 15))
        .explicit(|value: f32| Decimal::from_real(value.into(), 7))
        .explicit(|value: Decimal| value.0.mantissa() as f64 / 10u128.pow(value.0.scale()) as f64)
        .function("ParseStyled", |text: String, style: u32| Decimal::parse(&text, Style(style)))
        .function("ParseStyledOrNull", |text: Option<String>, style: u32| {
            Decimal::parse(&text?, Style(style)).ok()
        })
        .with_csharp(OVERLOADS);
    let conversions = [
        integer::<i8>,
        integer::<u8>,
        integer::<i16>,
        integer::<u16>,
        integer::<i32>,
        integer::<u32>,
        integer::<i64>,
        integer::<u64>,
    ];
    conversions.iter().fold(members, |members, add| add(members));
}

const OVERLOADS: &str = "
    public Decimal(long value) { this = value; }
    public Decimal(double value) { this = (decimal)value; }
    public const decimal Zero = 0m;
    public const decimal One = 1m;
    public const decimal MinusOne = -1m;
    public const decimal MaxValue = 79228162514264337593543950335m;
    public const decimal MinValue = -79228162514264337593543950335m;
    public static implicit operator decimal(char value) => (int)value;
    public static explicit operator char(decimal value) => (char)(ushort)value;
    public static explicit operator float(decimal value) => (float)(double)value;
    public static decimal operator +(decimal d) => d;
    public static decimal operator ++(decimal d) => d + 1m;
    public static decimal operator --(decimal d) => d - 1m;
    public static decimal Add(decimal d1, decimal d2) => d1 + d2;
    public static decimal Subtract(decimal d1, decimal d2) => d1 - d2;
    public static decimal Multiply(decimal d1, decimal d2) => d1 * d2;
    public static decimal Divide(decimal d1, decimal d2) => d1 / d2;
    public static decimal Remainder(decimal d1, decimal d2) => d1 % d2;
    public static decimal Negate(decimal d) => -d;
    public static decimal Round(decimal d, int decimals = 0, MidpointRounding mode = MidpointRounding.ToEven) => d.Rounded(decimals, (int)mode);
    public static decimal Round(decimal d, MidpointRounding mode) => Round(d, 0, mode);
    public static decimal Truncate(decimal d) => Round(d, MidpointRounding.ToZero);
    public static decimal Floor(decimal d) => Round(d, MidpointRounding.ToNegativeInfinity);
    public static decimal Ceiling(decimal d) => Round(d, MidpointRounding.ToPositiveInfinity);
    public static int ToInt32(decimal d) => (int)d;
    public static long ToInt64(decimal d) => (long)d;
    public static double ToDouble(decimal d) => (double)d;
    public static decimal Parse(string s, Globalization.NumberStyles style, IFormatProvider provider = null) => ParseStyled(s, (uint)style);
    public static bool TryParse(string s, Globalization.NumberStyles style, IFormatProvider provider, out decimal result) =>
        Mvm.Numbers.Unwrap<decimal>(ParseStyledOrNull(s, (uint)style), out result);";

fn integer<I>(members: Members<'_, Decimal>) -> Members<'_, Decimal>
where
    I: FromModel + IntoModel + Into<Exact> + TryFrom<i128> + 'static,
{
    members.implicit(|value: I| Decimal(value.into())).explicit(|value: Decimal| {
        let mut names = Vec::new();
        I::describe(&mut names);
        I::try_from(value.0.trunc().mantissa()).map_err(|_| number::overflow(names[0]))
    })
}

/// .NET keeps trailing zeros up to the scale that the operands give, as far as they fit.
fn scaled(result: Option<Exact>, scale: u32) -> Result<Decimal, Exception> {
    let mut result = result.ok_or_else(|| number::overflow(Decimal::NAME))?;
    if result.scale() < scale {
        result.rescale(scale.min(MAX_SCALE as u32));
    }
    Ok(Decimal(result))
}

impl Decimal {
    fn plus(self, other: Exact) -> Result<Decimal, Exception> {
        scaled(self.0.checked_add(other), self.0.scale().max(other.scale()))
    }

    fn quotient(self, other: Decimal) -> Result<Decimal, Exception> {
        let quotient = self.0.checked_div(other.divisor()?);
        let exact = quotient.and_then(|quotient| quotient.checked_mul(other.0)) == Some(self.0);
        let scale = self.0.scale().saturating_sub(other.0.scale());
        scaled(quotient.map(|quotient| quotient.normalize()), if exact { scale } else { 0 })
    }

    fn remainder(self, other: Decimal) -> Result<Decimal, Exception> {
        if self.0.abs() < other.divisor()?.abs() {
            return Ok(self);
        }
        scaled(self.0.checked_rem(other.0), self.0.scale().max(other.0.scale()))
    }

    fn divisor(self) -> Result<Exact, Exception> {
        if self.0.is_zero() {
            return Err(Exception::divide_by_zero("Attempted to divide by zero."));
        }
        Ok(self.0)
    }

    fn from_real(value: f64, significant: usize) -> Result<Decimal, Exception> {
        if !value.is_finite() {
            return Err(number::overflow(Decimal::NAME));
        }
        let rounded = Decimal::from_number(&Number::of_real(value, Precision::Digits(significant)))?;
        Ok(Decimal(rounded.0.normalize()))
    }

    fn from_number(number: &Number) -> Result<Decimal, Exception> {
        let most = (number.digits.len() as i32 - number.point).min(MAX_DIGITS - number.point);
        let most = most.clamp(0, MAX_SCALE);
        // Only some numbers of 29 digits fit.
        [most, (most - 1).max(0)]
            .into_iter()
            .find_map(|scale| Exact::try_from_i128_with_scale(number.scaled(scale)?, scale as u32).ok())
            .map(Decimal)
            .ok_or_else(|| number::overflow(Decimal::NAME))
    }

    fn parse(text: &str, style: Style) -> Result<Decimal, Exception> {
        Decimal::from_number(&Number::parse(text, style)?)
    }

    fn format(&self, format: &str) -> Result<String, Exception> {
        number::format_decimal(self.0.mantissa(), self.0.scale(), format)
    }
}

impl Display for Decimal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Decimal {
    type Err = Exception;

    fn from_str(text: &str) -> Result<Decimal, Exception> {
        Decimal::parse(text, Style::NUMBER)
    }
}
