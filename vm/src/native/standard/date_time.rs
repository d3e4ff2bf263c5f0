//! `System.DateTime`: ticks since the year 1. There are no time zones: local time is universal time.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use jiff::civil::Date;
use jiff::{SignedDuration, Span};

use super::time_span::{DAY, HOUR, MILLISECOND, MINUTE, SECOND, TimeSpan, UNITS};
use crate::native::{Exception, NativeType, Now, Registry};

const FIRST_DAY: Date = Date::constant(1, 1, 1);
/// A date that jiff can reach every other from in one step, and its distance from the first.
const EPOCH: (Date, i64) = (Date::constant(1970, 1, 1), 719_162);
const MAX_TICKS: i64 = 3_652_059 * DAY - 1;

// The members of `DateTimeKind`.
pub const UNSPECIFIED: u8 = 0;
pub const UTC: u8 = 1;
pub const LOCAL: u8 = 2;

/// The kind plays no part in equality or order.
#[derive(Clone, Copy)]
pub struct DateTime {
    pub ticks: i64,
    pub kind: u8,
}

impl NativeType for DateTime {
    const NAME: &'static str = "System.DateTime";
    type Repr = u64;

    fn pack(&self) -> u64 {
        (self.ticks as u64) << 2 | u64::from(self.kind & 3)
    }

    fn unpack(word: u64) -> Self {
        DateTime { ticks: ((word >> 2) as i64).min(MAX_TICKS), kind: word as u8 & 3 }
    }

    fn to_csharp_string(&self) -> String {
        self.format("G").unwrap_or_default()
    }
}

pub fn register(registry: &mut Registry) {
    let mut members = registry
        .native_type::<DateTime>()
        .ordered()
        .with_text(DateTime::format)
        .constructor(|ticks: i64| DateTime::new(ticks.into(), UNSPECIFIED))
        .constructor(|y: i32, m: i32, d: i32, h: i32, min: i32, s: i32, ms: i32| {
            DateTime::civil([y, m, d], [h, min, s, ms])
        })
        .constant("Now", |now: Now| DateTime::new(now.0.into(), LOCAL))
        .property("Ticks", |at: DateTime| at.ticks)
        .property("KindNumber", |at: DateTime| at.kind)
        .property("Year", |at: DateTime| i32::from(at.date().year()))
        .property("Month", |at: DateTime| i32::from(at.date().month()))
        .property("Day", |at: DateTime| i32::from(at.date().day()))
        .property("DayOfYear", |at: DateTime| i32::from(at.date().day_of_year()))
        .method("WithKind", |at: DateTime, kind: u8| DateTime { kind, ..at })
        .method("AddTicks", |at: DateTime, ticks: i64| at.plus(ticks.into()))
        .method("AddMonths", |at: DateTime, months: i32| at.plus_months(months.into()))
        .method("AddYears", |at: DateTime, years: i32| at.plus_months(i64::from(years) * 12))
        .operator("-", |at: DateTime, span: TimeSpan| at.plus(-i128::from(span.0)))
        .function("DaysInMonth", |year: i32, month: i32| {
            DateTime::civil([year, month, 1], [0; 4]).map(|at| i32::from(at.date().days_in_month()))
        })
        .function("ParseExact", |text: String, format: String| DateTime::parse_exact(&text, &format))
        .function("ParseExactOrNull", |text: Option<String>, format: String| {
            DateTime::parse_exact(&text?, &format).ok()
        })
        .with_csharp(OVERLOADS);
    for (unit, ticks, _) in UNITS {
        members = members.method(&format!("Add{unit}s"), move |at: DateTime, count: f64| {
            let count = if count.is_nan() { f64::INFINITY } else { count };
            let whole = i128::from(count.trunc() as i64) * i128::from(ticks);
            at.plus(whole + (count.fract() * ticks as f64) as i128)
        });
    }
}

const OVERLOADS: &str = r#"
    public DateTime(long ticks, DateTimeKind kind) { this = SpecifyKind(new DateTime(ticks), kind); }
    public DateTime(int year, int month, int day) : this(year, month, day, 0, 0, 0, 0) { }
    public DateTime(int year, int month, int day, int hour, int minute, int second, DateTimeKind kind = DateTimeKind.Unspecified)
        : this(year, month, day, hour, minute, second, 0, kind) { }
    public DateTime(int year, int month, int day, int hour, int minute, int second, int millisecond, DateTimeKind kind)
    {
        this = SpecifyKind(new DateTime(year, month, day, hour, minute, second, millisecond), kind);
    }
    public static DateTime MinValue => default(DateTime);
    public static DateTime MaxValue => new DateTime(9999, 12, 31).AddTicks(TimeSpan.TicksPerDay - 1);
    public static DateTime UnixEpoch => new DateTime(1970, 1, 1).ToUniversalTime();
    public static DateTime UtcNow => Now.ToUniversalTime();
    public static DateTime Today => Now.Date;
    public static DateTime FromFileTimeUtc(long fileTime) => new DateTime(1601, 1, 1).ToUniversalTime().AddTicks(fileTime);
    public static DateTime FromFileTime(long fileTime) => FromFileTimeUtc(fileTime).ToLocalTime();
    public long ToFileTimeUtc() => (this - FromFileTimeUtc(0)).Ticks;
    public long ToFileTime() => ToFileTimeUtc();
    public static bool IsLeapYear(int year) => DaysInMonth(year, 2) == 29;
    public static DateTime SpecifyKind(DateTime value, DateTimeKind kind) => value.WithKind((byte)kind);
    public static DateTime ParseExact(string s, string format, IFormatProvider provider) => ParseExact(s, format);
    public static bool TryParseExact(string s, string format, IFormatProvider provider, Globalization.DateTimeStyles style, out DateTime result) =>
        Mvm.Numbers.Unwrap<DateTime>(ParseExactOrNull(s, format), out result);
    public static DateTime operator +(DateTime d, TimeSpan t) => d.AddTicks(t.Ticks);
    public static TimeSpan operator -(DateTime d1, DateTime d2) => new TimeSpan(d1.Ticks - d2.Ticks);
    public DateTimeKind Kind => (DateTimeKind)KindNumber;
    public DayOfWeek DayOfWeek => (DayOfWeek)((Ticks / TimeSpan.TicksPerDay + 1) % 7);
    public TimeSpan TimeOfDay => new TimeSpan(Ticks % TimeSpan.TicksPerDay);
    public DateTime Date => this - TimeOfDay;
    public int Hour => TimeOfDay.Hours;
    public int Minute => TimeOfDay.Minutes;
    public int Second => TimeOfDay.Seconds;
    public int Millisecond => TimeOfDay.Milliseconds;
    public DateTime Add(TimeSpan value) => this + value;
    public DateTime Subtract(TimeSpan value) => this - value;
    public TimeSpan Subtract(DateTime value) => this - value;
    public DateTime ToUniversalTime() => SpecifyKind(this, DateTimeKind.Utc);
    public DateTime ToLocalTime() => SpecifyKind(this, DateTimeKind.Local);
    public string ToShortDateString() => ToString("d");
    public string ToLongDateString() => ToString("D");
    public string ToShortTimeString() => ToString("t");
    public string ToLongTimeString() => ToString("T");"#;

fn unrepresentable() -> Exception {
    Exception::out_of_range(
        "The added or subtracted value results in an un-representable DateTime. (Parameter 'value')",
    )
}

fn start_of(date: Date) -> i64 {
    date.duration_since(FIRST_DAY).as_secs() * SECOND
}

impl DateTime {
    fn new(ticks: i128, kind: u8) -> Result<DateTime, Exception> {
        match i64::try_from(ticks) {
            Ok(ticks @ 0..=MAX_TICKS) => Ok(DateTime { ticks, kind }),
            _ => Err(unrepresentable()),
        }
    }

    /// From year, month and day, and hour, minute, second and millisecond.
    pub fn civil([year, month, day]: [i32; 3], time: [i32; 4]) -> Result<DateTime, Exception> {
        let date = || Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok();
        let date = date().filter(|date| *date >= FIRST_DAY).ok_or_else(|| {
            Exception::out_of_range("Year, Month, and Day parameters describe an un-representable DateTime.")
        })?;
        let [hour @ 0..24, minute @ 0..60, second @ 0..60, millisecond @ 0..1000] = time.map(i64::from)
        else {
            return Err(Exception::out_of_range(
                "Hour, Minute, and Second parameters describe an un-representable DateTime.",
            ));
        };
        let ticks =
            start_of(date) + hour * HOUR + minute * MINUTE + second * SECOND + millisecond * MILLISECOND;
        DateTime::new(ticks.into(), UNSPECIFIED)
    }

    pub fn date(self) -> Date {
        let (epoch, days) = EPOCH;
        epoch.saturating_add(SignedDuration::from_hours((self.ticks / DAY - days) * 24))
    }

    pub fn plus(self, ticks: i128) -> Result<DateTime, Exception> {
        DateTime::new(i128::from(self.ticks) + ticks, self.kind)
    }

    fn plus_months(self, months: i64) -> Result<DateTime, Exception> {
        let date = Span::new().try_months(months).and_then(|span| self.date().checked_add(span));
        let date = date.map_err(|_| unrepresentable())?;
        DateTime::new((start_of(date) + self.ticks % DAY).into(), self.kind)
    }
}

impl PartialEq for DateTime {
    fn eq(&self, other: &Self) -> bool {
        self.ticks == other.ticks
    }
}

impl Eq for DateTime {}

impl PartialOrd for DateTime {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for DateTime {
    fn cmp(&self, other: &Self) -> Ordering {
        self.ticks.cmp(&other.ticks)
    }
}

impl Hash for DateTime {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.ticks.hash(state);
    }
}
