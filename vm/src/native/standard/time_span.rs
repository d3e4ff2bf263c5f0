//! `System.TimeSpan`: a signed number of 100 ns ticks.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::{Token, bad_format, fraction, parse_fraction, tokens};
use crate::native::{Exception, NativeType, Registry};

pub const MICROSECOND: i64 = 10;
pub const MILLISECOND: i64 = 1000 * MICROSECOND;
pub const SECOND: i64 = 1000 * MILLISECOND;
pub const MINUTE: i64 = 60 * SECOND;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// Each unit's name, its ticks, and how many make the next one.
pub const UNITS: [(&str, i64, i64); 6] = [
    ("Day", DAY, i64::MAX),
    ("Hour", HOUR, 24),
    ("Minute", MINUTE, 60),
    ("Second", SECOND, 60),
    ("Millisecond", MILLISECOND, 1000),
    ("Microsecond", MICROSECOND, 1000),
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TimeSpan(pub i64);

impl NativeType for TimeSpan {
    const NAME: &'static str = "System.TimeSpan";
    type Repr = i64;

    fn pack(&self) -> i64 {
        self.0
    }

    fn unpack(ticks: i64) -> Self {
        TimeSpan(ticks)
    }
}

pub fn register(registry: &mut Registry) {
    let mut members = registry
        .native_type::<TimeSpan>()
        .ordered()
        .with_text(TimeSpan::format)
        .constructor(TimeSpan)
        .constructor(|days: i32, hours: i32, minutes: i32, seconds: i32, milliseconds: i32| {
            TimeSpan::sum([days, hours, minutes, seconds, milliseconds].map(i64::from))
                .map_err(|_| Exception::out_of_range(TOO_LONG))
        })
        .property("Ticks", |span: TimeSpan| span.0)
        .operator("+", |a: TimeSpan, b: TimeSpan| checked(a.0.checked_add(b.0)))
        .operator("-", |a: TimeSpan, b: TimeSpan| checked(a.0.checked_sub(b.0)))
        .operator("*", |span: TimeSpan, factor: f64| from_real((span.0 as f64 * factor).round_ties_even()))
        .operator("/", |span: TimeSpan, divisor: f64| from_real((span.0 as f64 / divisor).round_ties_even()))
        .with_csharp(
            "public TimeSpan(int hours, int minutes, int seconds) : this(0, hours, minutes, seconds, 0) { }
            public TimeSpan(int days, int hours, int minutes, int seconds) : this(days, hours, minutes, seconds, 0) { }
            public static TimeSpan Zero => default(TimeSpan);
            public static TimeSpan MinValue => new TimeSpan(long.MinValue);
            public static TimeSpan MaxValue => new TimeSpan(long.MaxValue);
            public static TimeSpan FromTicks(long value) => new TimeSpan(value);
            public static TimeSpan operator -(TimeSpan t) => Zero - t;
            public static TimeSpan operator +(TimeSpan t) => t;
            public static TimeSpan operator *(double factor, TimeSpan timeSpan) => timeSpan * factor;
            public static double operator /(TimeSpan t1, TimeSpan t2) => t1.Ticks / (double)t2.Ticks;
            public TimeSpan Add(TimeSpan ts) => this + ts;
            public TimeSpan Subtract(TimeSpan ts) => this - ts;
            public TimeSpan Multiply(double factor) => this * factor;
            public TimeSpan Divide(double divisor) => this / divisor;
            public TimeSpan Negate() => -this;
            public TimeSpan Duration() => Ticks < 0 ? -this : this;",
        );
    for (unit, ticks, per_next) in UNITS {
        members = members
            .property(&format!("{unit}s"), move |span: TimeSpan| (span.0 / ticks % per_next) as i32)
            .function(&format!("From{unit}s"), move |count: f64| from_real(count * ticks as f64))
            .with_csharp(&format!(
                "public const long TicksPer{unit} = {ticks};
                public double Total{unit}s => (double)Ticks / TicksPer{unit};"
            ));
    }
}

const TOO_LONG: &str = "TimeSpan overflowed because the duration is too long.";

fn checked(ticks: Option<i64>) -> Result<TimeSpan, Exception> {
    ticks.map(TimeSpan).ok_or_else(|| Exception::overflow(TOO_LONG))
}

fn from_real(ticks: f64) -> Result<TimeSpan, Exception> {
    if ticks.is_nan() {
        return Err(Exception::argument("TimeSpan does not accept floating point Not-a-Number values."));
    }
    checked((ticks.abs() <= i64::MAX as f64).then_some(ticks as i64))
}

impl TimeSpan {
    /// From days, hours, minutes, seconds and milliseconds.
    fn sum(counts: [i64; 5]) -> Result<TimeSpan, Exception> {
        let parts = counts.iter().zip(UNITS);
        let ticks: i128 = parts.map(|(&count, (_, ticks, _))| i128::from(count) * i128::from(ticks)).sum();
        checked(ticks.try_into().ok())
    }

    fn format(&self, format: &str) -> Result<String, Exception> {
        let ticks = self.0.unsigned_abs();
        let (has_days, has_fraction) = (ticks >= DAY as u64, !ticks.is_multiple_of(SECOND as u64));
        let [days, time, seconds] = match format {
            "" | "c" | "t" | "T" => [r"d\.", r"hh\:mm\:ss", r"\.fffffff"],
            "g" => [r"d\:", r"h\:mm\:ss", r"\.FFFFFFF"],
            "G" => ["", r"d\:hh\:mm\:ss\.fffffff", ""],
            _ if format.len() == 1 => return Err(bad_format()),
            _ => return custom(ticks, format),
        };
        let parts = [(self.0 < 0, r"\-"), (has_days, days), (true, time), (has_fraction, seconds)];
        let pattern: String = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        custom(ticks, &pattern)
    }
}

fn custom(ticks: u64, format: &str) -> Result<String, Exception> {
    const FIELDS: &str = "dhms";
    // Unlike a date's format, this one allows no bare punctuation.
    let parts = tokens(format, "dhmsfF:.- ,/")?.into_iter().map(|token| match token {
        Token::Literal(text) => Ok(text.into()),
        Token::Field(letter @ ('f' | 'F'), digits) => fraction(ticks, letter, digits),
        Token::Field(letter, width) => {
            let (_, unit, per_next) = UNITS[FIELDS.find(letter).ok_or_else(bad_format)?];
            let width = width.min(8);
            Ok(format!("{:0width$}", ticks / unit as u64 % per_next as u64))
        }
    });
    parts.collect()
}

impl Display for TimeSpan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.format("c").map_err(|_| fmt::Error)?)
    }
}

impl FromStr for TimeSpan {
    type Err = Exception;

    /// `[-]d`, or `[-][d.]h:m[:s[.f]]`.
    fn from_str(text: &str) -> Result<TimeSpan, Exception> {
        let invalid =
            || Exception::format(format!("String '{text}' was not recognized as a valid TimeSpan."));
        let unsigned = text.trim().strip_prefix('-');
        let mut parts: Vec<&str> = unsigned.unwrap_or(text.trim()).split(':').collect();
        let mut ticks = 0;
        if let [_, _, .., last] = &mut parts[..]
            && let Some((seconds, digits)) = last.split_once('.')
        {
            (*last, ticks) = (seconds, parse_fraction(digits).ok_or_else(invalid)?);
        }
        if matches!(parts.len(), 2 | 3) {
            let (days, hours) = parts[0].split_once('.').unwrap_or(("0", parts[0]));
            parts.splice(..1, [days, hours]);
        }
        if parts.len() > 4 {
            return Err(invalid());
        }
        let counts: Result<Vec<u32>, _> = parts.iter().map(|part| part.parse()).collect();
        let mut total = i128::from(ticks);
        for (count, (_, unit, per_next)) in counts.map_err(|_| invalid())?.into_iter().zip(UNITS) {
            let count = i64::from(count);
            checked((count < per_next).then_some(0))?;
            total += i128::from(count) * i128::from(unit);
        }
        checked(if unsigned.is_some() { -total } else { total }.try_into().ok())
    }
}
