//! JSON as the adapter protocol reads and writes it: without loss.
//!
//! A [`Json`] cannot hold every number or string that JSON text can. One that it would change
//! stands as an object of one member: `{"$number": "1e400"}`, or `{"$utf16": [55296]}` for a
//! string with a lone surrogate.

use std::fmt::Write;

use ahash::HashMap;
use serde::de::IgnoredAny;
use serde_json::{Map, Number, Value as Json, json};

const NUMBER: &str = "$number";
const UTF16: &str = "$utf16";
const MOST_NESTING: usize = 128;

/// Reads JSON text, also with numbers of any size and with lone surrogates.
pub fn read_json(text: &str) -> Result<Json, String> {
    read(text, &mut |_, _| {})
}

/// Writes what [`read_json`] reads.
pub fn write_json(json: &Json) -> String {
    let mut text = String::new();
    Spellings::default().write(json, &mut text);
    text
}

/// Also shows `spelled` the text of each value that lies within a message's `params` or `result`.
pub(crate) fn read(text: &str, spelled: &mut dyn FnMut(&Json, &str)) -> Result<Json, String> {
    serde_json::from_str::<IgnoredAny>(text).map_err(|error| error.to_string())?;
    Reader { rest: text, spelled }.value(0)
}

/// The digits of a number that a [`Json`] cannot hold.
pub(crate) fn long_number(json: &Json) -> Option<&str> {
    let digits = only_member(json, NUMBER)?.as_str()?;
    let is_number = digits.bytes().all(is_in_number) && serde_json::from_str::<IgnoredAny>(digits).is_ok();
    (is_number && exact_number(digits).is_none()).then_some(digits)
}

/// The UTF-16 units of a string with a lone surrogate.
pub(crate) fn broken_string(json: &Json) -> Option<Vec<u16>> {
    let units = only_member(json, UTF16)?.as_array()?.iter();
    let units: Vec<u16> = units.map(|unit| unit.as_u64()?.try_into().ok()).collect::<Option<_>>()?;
    String::from_utf16(&units).is_err().then_some(units)
}

/// The string of these UTF-16 units.
pub(crate) fn string(units: &[u16]) -> Json {
    String::from_utf16(units).map_or_else(|_| json!({UTF16: units}), Json::String)
}

/// JSON has no numbers for NaN and the infinities, so they travel under their .NET names.
pub(crate) fn real_to_json(value: f64) -> Json {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => value.into(),
    }
}

pub(crate) fn real(json: &Json) -> Option<f64> {
    let named = || json.as_str()?.parse().ok().filter(|x: &f64| !x.is_finite());
    json.as_f64().or_else(named).or_else(|| long_number(json)?.parse().ok())
}

/// Equality of round-trip texts, apart from letter case and the zeros that end a fraction.
pub(crate) fn same_text(left: &str, right: &str) -> bool {
    fn trimmed(text: &str) -> String {
        let Some((whole, rest)) = text.rsplit_once('.') else {
            return text.to_owned();
        };
        let suffix = rest.trim_start_matches(|c: char| c.is_ascii_digit());
        let fraction = rest[..rest.len() - suffix.len()].trim_end_matches('0');
        // In `1.10:00:00` the dot ends the days of a TimeSpan.
        if suffix.starts_with(':') {
            return text.to_owned();
        }
        let dot = if fraction.is_empty() { "" } else { "." };
        [whole, dot, fraction, suffix].concat()
    }
    trimmed(left).eq_ignore_ascii_case(&trimmed(right))
}

/// A string literal of JSON, C# or Python.
pub(crate) fn literal(units: &[u16]) -> String {
    let mut text = String::from('"');
    for &unit in units {
        match char::from_u32(unit.into()) {
            Some(plain @ ' '..='~') if !matches!(plain, '"' | '\\') => text.push(plain),
            _ => _ = write!(text, "\\u{unit:04x}"),
        }
    }
    text + "\""
}

/// How an adapter first wrote each value of a test, so that its handles go back byte for byte.
#[derive(Default)]
pub(crate) struct Spellings(HashMap<String, String>);

impl Spellings {
    pub(crate) fn note(&mut self, json: &Json, text: &str) {
        if has_many_spellings(json) {
            self.0.entry(write_json(json)).or_insert_with(|| text.into());
        }
    }

    pub(crate) fn write(&self, json: &Json, out: &mut String) {
        if has_many_spellings(json)
            && !self.0.is_empty()
            && let Some(text) = self.0.get(&write_json(json))
        {
            *out += text;
        } else if let Some(digits) = long_number(json) {
            *out += digits;
        } else if let Some(units) = broken_string(json) {
            *out += &literal(&units);
        } else if let Json::Array(items) = json {
            self.write_array(items, out);
        } else if let Json::Object(members) = json {
            out.push('{');
            for (position, (name, member)) in members.iter().enumerate() {
                let _ = write!(out, "{}{}:", if position == 0 { "" } else { "," }, json!(name));
                self.write(member, out);
            }
            out.push('}');
        } else {
            let _ = write!(out, "{json}");
        }
    }

    pub(crate) fn write_array(&self, items: &[Json], out: &mut String) {
        out.push('[');
        for (position, item) in items.iter().enumerate() {
            *out += if position == 0 { "" } else { "," };
            self.write(item, out);
        }
        out.push(']');
    }
}

fn has_many_spellings(json: &Json) -> bool {
    json.is_string() || json.is_f64() || json.is_array() || json.is_object()
}

fn only_member<'a>(json: &'a Json, name: &str) -> Option<&'a Json> {
    json.as_object().filter(|members| members.len() == 1)?.get(name)
}

fn is_in_number(byte: u8) -> bool {
    byte.is_ascii_digit() || b"+-.eE".contains(&byte)
}

/// The digits of a number without its sign, point, exponent and outer zeros.
pub(crate) fn significant_digits(number: &str) -> String {
    let mantissa = number.split(['e', 'E']).next().unwrap_or_default();
    mantissa.replace(['-', '.'], "").trim_matches('0').into()
}

/// The number, unless writing it again would give another one, or turn an integer into a fraction.
fn exact_number(digits: &str) -> Option<Number> {
    let number: Number = digits.parse().ok()?;
    let is_exact = !number.is_f64()
        || (digits.contains(['.', 'e', 'E'])
            && significant_digits(digits) == significant_digits(&number.to_string()));
    is_exact.then_some(number)
}

/// Walks text that is known to be JSON.
struct Reader<'a> {
    rest: &'a str,
    spelled: &'a mut dyn FnMut(&Json, &str),
}

impl<'a> Reader<'a> {
    fn value(&mut self, depth: usize) -> Result<Json, String> {
        if depth > MOST_NESTING {
            return Err(format!("it nests deeper than {MOST_NESTING} levels"));
        }
        let first = self.next_token();
        let start = self.rest;
        let json = match first {
            b'[' => {
                self.take(1);
                let mut items = Vec::new();
                while !self.closes() {
                    items.push(self.value(depth + 1)?);
                }
                Json::Array(items)
            }
            b'{' => {
                self.take(1);
                let mut members = Map::new();
                while !self.closes() {
                    let name = self.string().unwrap_or_else(|units| literal(&units));
                    members.insert(name, self.value(depth + 1)?);
                }
                Json::Object(members)
            }
            b'"' => self.string().map_or_else(|units| string(&units), Json::String),
            _ => {
                let is_in_word = |byte: &u8| byte.is_ascii_alphabetic() || is_in_number(*byte);
                match self.take(self.rest.bytes().take_while(is_in_word).count()) {
                    "null" => Json::Null,
                    "true" => Json::Bool(true),
                    "false" => Json::Bool(false),
                    digits => exact_number(digits).map_or_else(|| json!({NUMBER: digits}), Json::Number),
                }
            }
        };
        if depth > 1 {
            (self.spelled)(&json, &start[..start.len() - self.rest.len()]);
        }
        Ok(json)
    }

    /// Skips blanks and separators, and gives the byte after them.
    fn next_token(&mut self) -> u8 {
        self.rest = self.rest.trim_start_matches([' ', '\t', '\r', '\n', ',', ':']);
        self.rest.as_bytes()[0]
    }

    fn closes(&mut self) -> bool {
        let closes = matches!(self.next_token(), b']' | b'}');
        self.take(closes.into());
        closes
    }

    fn take(&mut self, length: usize) -> &'a str {
        let taken;
        (taken, self.rest) = self.rest.split_at(length);
        taken
    }

    /// A string, or its UTF-16 units if it has a lone surrogate.
    fn string(&mut self) -> Result<String, Vec<u16>> {
        let (bytes, mut end) = (self.rest.as_bytes(), 1);
        while bytes[end] != b'"' {
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        let quoted = self.take(end + 1);
        serde_json::from_str(quoted).map_err(|_| units_of(&quoted[1..end]))
    }
}

fn units_of(mut escaped: &str) -> Vec<u16> {
    let mut units = Vec::new();
    while let Some((plain, rest)) = escaped.split_once('\\') {
        units.extend(plain.encode_utf16());
        let escape;
        (escape, escaped) = rest.split_at(if rest.starts_with('u') { 5 } else { 1 });
        units.push(match escape.as_bytes()[0] {
            b'u' => u16::from_str_radix(&escape[1..], 16).unwrap_or_default(),
            b'b' => 8,
            b't' => 9,
            b'n' => 10,
            b'f' => 12,
            b'r' => 13,
            itself => itself.into(),
        });
    }
    units.extend(escaped.encode_utf16());
    units
}
