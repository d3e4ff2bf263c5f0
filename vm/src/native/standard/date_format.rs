//! Formats and parses a `DateTime` as the invariant culture does.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;

use super::date_time::{DateTime, LOCAL, UNSPECIFIED, UTC};
use super::time_span::{HOUR, MINUTE, SECOND};
use super::{Token, bad_format, fraction, parse_fraction, tokens};
use crate::native::Exception;

const FIELDS: &str = "yMdHhmsfFtKzg";
const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

/// What `Parse` accepts: one of these dates, and then perhaps one of these times.
const DATES: [&str; 8] = [
    "yyyy-M-d",
    "M/d/yyyy",
    "yyyy/M/d",
    "d MMMM yyyy",
    "d MMM yyyy",
    "MMMM d, yyyy",
    "MMM d, yyyy",
    "ddd, d MMM yyyy",
];
const TIMES: [&str; 7] = ["", "TH:m:s.FFFFFFFK", " H:m:s.FFFFFFFK", "TH:mK", " H:mK", " h:m:s tt", " h:m tt"];

/// The custom format that a standard one stands for.
fn expand(format: &str) -> Result<&str, Exception> {
    Ok(match format {
        "" | "G" => "MM/dd/yyyy HH:mm:ss",
        "g" => "MM/dd/yyyy HH:mm",
        "d" => "MM/dd/yyyy",
        "D" => "dddd, dd MMMM yyyy",
        "f" => "dddd, dd MMMM yyyy HH:mm",
        "F" | "U" => "dddd, dd MMMM yyyy HH:mm:ss",
        "m" | "M" => "MMMM dd",
        "o" | "O" => "yyyy-MM-ddTHH:mm:ss.fffffffK",
        "r" | "R" => "ddd, dd MMM yyyy HH:mm:ss 'GMT'",
        "s" => "yyyy-MM-ddTHH:mm:ss",
        "t" => "HH:mm",
        "T" => "HH:mm:ss",
        "u" => "yyyy-MM-dd HH:mm:ssZ",
        "y" | "Y" => "yyyy MMMM",
        _ if format.chars().count() == 1 => return Err(bad_format()),
        _ => format,
    })
}

/// Three letters abbreviate a name, and more spell it out.
fn name(full: &str, letters: usize) -> &str {
    if letters == 3 { &full[..3] } else { full }
}

impl DateTime {
    pub fn format(&self, format: &str) -> Result<String, Exception> {
        let mut text = String::new();
        for token in tokens(expand(format)?, FIELDS)? {
            match token {
                Token::Literal(literal) => text += literal,
                Token::Field(letter, count) => {
                    let field = self.field(letter, count)?;
                    if letter == 'F' && field.is_empty() && text.ends_with('.') {
                        text.pop();
                    }
                    text += &field;
                }
            }
        }
        Ok(text)
    }

    fn field(&self, letter: char, count: usize) -> Result<String, Exception> {
        let (date, hour) = (self.date(), self.ticks / HOUR % 24);
        let width = count.min(if letter == 'y' { 9 } else { 2 });
        let number = match (letter, count) {
            ('y', ..=2) => i64::from(date.year() % 100),
            ('y', _) => date.year().into(),
            ('M', ..=2) => date.month().into(),
            ('d', ..=2) => date.day().into(),
            ('H', _) => hour,
            ('h', _) => (hour + 11) % 12 + 1,
            ('m', _) => self.ticks / MINUTE % 60,
            ('s', _) => self.ticks / SECOND % 60,
            ('f' | 'F', _) => return fraction(self.ticks as u64, letter, count),
            _ => return Ok(self.word(letter, count).into()),
        };
        Ok(format!("{number:0width$}"))
    }

    fn word(&self, letter: char, count: usize) -> &'static str {
        let date = self.date();
        match (letter, count) {
            ('M', _) => name(MONTHS[date.month() as usize - 1], count),
            ('d', _) => name(DAYS[date.weekday().to_sunday_zero_offset() as usize], count),
            ('t', _) => &["AM", "PM"][(self.ticks / HOUR % 24 / 12) as usize][..count.min(2)],
            ('g', _) => "A.D.",
            ('K', _) if self.kind == UNSPECIFIED => "",
            ('K', _) if self.kind == UTC => "Z",
            ('z', 1) => "+0",
            ('z', 2) => "+00",
            _ => "+00:00",
        }
    }

    pub fn parse_exact(text: &str, format: &str) -> Result<DateTime, Exception> {
        let tokens = tokens(expand(format)?, FIELDS)?;
        let reader = Reader { rest: text, date: [1; 3], ..Reader::default() };
        reader.read(&tokens).ok_or_else(|| not_a_date(text))
    }
}

fn not_a_date(text: &str) -> Exception {
    Exception::format(format!("String '{text}' was not recognized as a valid DateTime."))
}

#[derive(Default)]
struct Reader<'a> {
    rest: &'a str,
    date: [i32; 3],
    time: [i32; 4],
    /// The fraction of a second, less the offset from universal time.
    ticks: i64,
    kind: u8,
}

impl<'a> Reader<'a> {
    fn read(mut self, tokens: &[Token]) -> Option<DateTime> {
        for (at, token) in tokens.iter().enumerate() {
            match (token, tokens.get(at + 1)) {
                (Token::Literal("."), Some(Token::Field('F', _))) => _ = self.word(["."]),
                (Token::Literal(text), _) => _ = self.word([*text])?,
                (&Token::Field(letter, count), _) => self.field(letter, count)?,
            }
        }
        let whole = DateTime::civil(self.date, self.time).ok()?;
        let exact = whole.plus(self.ticks.into()).ok()?;
        self.rest.is_empty().then_some(DateTime { kind: self.kind, ..exact })
    }

    fn field(&mut self, letter: char, count: usize) -> Option<()> {
        match (letter, count) {
            ('y', ..=2) => self.date[0] = 1950 + (self.number(count, 2)? + 50) % 100,
            ('y', _) => self.date[0] = self.number(count, 4)?,
            ('M', ..=2) => self.date[1] = self.number(count, 2)?,
            ('M', _) => self.date[1] = 1 + self.word(MONTHS.map(|month| name(month, count)))?,
            ('d', ..=2) => self.date[2] = self.number(count, 2)?,
            ('d', _) => _ = self.word(DAYS.map(|day| name(day, count)))?,
            ('H' | 'h', _) => self.time[0] = self.number(count, 2)?,
            ('m', _) => self.time[1] = self.number(count, 2)?,
            ('s', _) => self.time[2] = self.number(count, 2)?,
            ('t', _) => self.time[0] = self.time[0] % 12 + 12 * self.word(["AM", "PM"])?,
            ('f', _) => self.ticks += parse_fraction(self.digits(count, count)?)?,
            ('F', _) => self.ticks += parse_fraction(self.digits(0, count)?).unwrap_or(0),
            ('K' | 'z', _) => self.zone()?,
            _ => return None,
        }
        Some(())
    }

    fn zone(&mut self) -> Option<()> {
        match self.word(["+", "-", "Z", " GMT"]) {
            Some(sign @ ..2) => {
                let hours = self.number(1, 2)?;
                let minutes = self.word([":"]).map_or(Some(0), |_| self.number(2, 2))?;
                self.ticks += i64::from((2 * sign - 1) * (hours * 60 + minutes)) * MINUTE;
                self.kind = LOCAL;
            }
            Some(_) => self.kind = UTC,
            None => {}
        }
        Some(())
    }

    /// Which of the words comes next.
    fn word<const N: usize>(&mut self, words: [&str; N]) -> Option<i32> {
        let starts_with =
            |word: &&str| self.rest.get(..word.len()).is_some_and(|head| head.eq_ignore_ascii_case(word));
        let index = words.iter().position(starts_with)?;
        self.rest = &self.rest[words[index].len()..];
        Some(index as i32)
    }

    fn digits(&mut self, least: usize, most: usize) -> Option<&'a str> {
        let count = self.rest.bytes().take(most).take_while(u8::is_ascii_digit).count();
        let (digits, rest) = self.rest.split_at(count);
        self.rest = rest;
        (count >= least).then_some(digits)
    }

    fn number(&mut self, least: usize, most: usize) -> Option<i32> {
        self.digits(least, most)?.parse().ok()
    }
}

impl Display for DateTime {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let text = self.format("yyyy-MM-ddTHH:mm:ss.FFFFFFFK");
        f.write_str(&text.map_err(|_| fmt::Error)?)
    }
}

impl FromStr for DateTime {
    type Err = Exception;

    fn from_str(text: &str) -> Result<DateTime, Exception> {
        DATES
            .iter()
            .flat_map(|date| TIMES.iter().map(move |time| format!("{date}{time}")))
            .find_map(|format| DateTime::parse_exact(text.trim(), &format).ok())
            .ok_or_else(|| not_a_date(text))
    }
}
