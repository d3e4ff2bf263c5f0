//! The native types of the class library, registered as a host's own would be.

mod date_format;
mod date_time;
mod decimal;
mod guid;
mod time_span;

use super::{Exception, Members, NativeType, Registry};

pub(super) fn register(registry: &mut Registry) {
    time_span::register(registry);
    date_time::register(registry);
    guid::register(registry);
    decimal::register(registry);
}

impl<T: NativeType<Err = Exception>> Members<'_, T> {
    /// .NET's overloads of `Parse`, `TryParse` and `ToString`. No format is the empty one.
    fn with_text(self, format: fn(&T, &str) -> Result<String, Exception>) -> Self {
        let name = T::NAME;
        self.with_interface("IFormattable")
            .method("ToString", move |value: T, spec: Option<String>| {
                format(&value, &spec.unwrap_or_default())
            })
            .function("Parse", |text: String| text.parse::<T>())
            .function("ParseOrNull", |text: Option<String>| {
                text?.parse::<T>().ok()
            })
            .with_csharp(&format!(
                "public string ToString(IFormatProvider provider) => ToString();
                public string ToString(string format, IFormatProvider provider) => ToString(format);
                public static {name} Parse(string s, IFormatProvider provider) => Parse(s);
                public static bool TryParse(string s, out {name} result) => Mvm.Numbers.Unwrap<{name}>(ParseOrNull(s), out result);"
            ))
    }
}

/// One run of a letter in a custom date or time format, or text that stands for itself.
enum Token<'a> {
    Field(char, usize),
    Literal(&'a str),
}

/// Splits a custom format, where `fields` are the letters that mean something.
fn tokens<'a>(mut format: &'a str, fields: &str) -> Result<Vec<Token<'a>>, Exception> {
    let mut tokens = Vec::new();
    while let Some(first) = format.chars().next() {
        let (head, rest) = format.split_at(first.len_utf8());
        format = rest;
        match first {
            '%' if rest.is_empty() || rest.starts_with('%') => return Err(bad_format()),
            '%' => {}
            '\'' | '"' => {
                let (text, after) = rest.split_once(first).ok_or_else(bad_format)?;
                tokens.push(Token::Literal(text));
                format = after;
            }
            '\\' => {
                let escaped = rest.chars().next().ok_or_else(bad_format)?;
                let (text, after) = rest.split_at(escaped.len_utf8());
                tokens.push(Token::Literal(text));
                format = after;
            }
            _ if fields.contains(first) => {
                format = rest.trim_start_matches(first);
                tokens.push(Token::Field(first, 1 + rest.len() - format.len()));
            }
            _ => tokens.push(Token::Literal(head)),
        }
    }
    Ok(tokens)
}

/// The first digits of the fraction of a second: all for `f`, and without trailing zeros for `F`.
fn fraction(ticks: u64, letter: char, digits: usize) -> Result<String, Exception> {
    let all = format!("{:07}", ticks % time_span::SECOND as u64);
    let kept = all.get(..digits).ok_or_else(bad_format)?;
    Ok(match letter {
        'F' => kept.trim_end_matches('0').into(),
        _ => kept.into(),
    })
}

/// The ticks that the digits after a decimal point stand for.
fn parse_fraction(digits: &str) -> Option<i64> {
    if digits.is_empty() || !digits.bytes().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    format!("{digits:0<7.7}").parse().ok()
}

fn bad_format() -> Exception {
    Exception::format("Input string was not in a correct format.")
}
