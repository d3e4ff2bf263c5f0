//! Custom numeric formats, such as `#,##0.00;(0)`.

use super::format::Source;
use super::{Number, Precision};

#[derive(Clone, Copy, PartialEq)]
enum Token {
    /// `0` if it is required, else `#`.
    Digit {
        required: bool,
    },
    Point,
    Comma,
    /// `%` or `‰`, with the power of ten that it scales by.
    Scale(char, i32),
    Exponent {
        e: char,
        plus: bool,
        digits: usize,
    },
    Literal(char),
}

/// The sections between semicolons: for positive numbers, negative ones and zero.
fn sections(format: &str) -> Vec<Vec<Token>> {
    let (mut sections, mut tokens) = (Vec::new(), Vec::new());
    let mut chars = format.chars();
    while let Some(c) = chars.next() {
        match c {
            ';' => sections.push(std::mem::take(&mut tokens)),
            '0' | '#' => tokens.push(Token::Digit { required: c == '0' }),
            '.' => tokens.extend((!tokens.contains(&Token::Point)).then_some(Token::Point)),
            ',' => tokens.push(Token::Comma),
            '%' => tokens.push(Token::Scale(c, 2)),
            '‰' => tokens.push(Token::Scale(c, 3)),
            '\\' => tokens.extend(chars.next().map(Token::Literal)),
            '\'' | '"' => tokens.extend(chars.by_ref().take_while(|&next| next != c).map(Token::Literal)),
            'e' | 'E' => {
                let rest = chars.as_str();
                let zeros = rest.strip_prefix(['+', '-']).unwrap_or(rest);
                let after = zeros.trim_start_matches('0');
                if after.len() == zeros.len() {
                    tokens.push(Token::Literal(c));
                    continue;
                }
                let digits = (zeros.len() - after.len()).min(10);
                tokens.push(Token::Exponent { e: c, plus: rest.starts_with('+'), digits });
                chars = after.chars();
            }
            _ => tokens.push(Token::Literal(c)),
        }
    }
    sections.push(tokens);
    sections
}

/// What a section asks of the digits.
#[derive(Default)]
struct Picture {
    whole: i32,
    least_whole: i32,
    decimals: i32,
    least_decimals: i32,
    grouped: bool,
    shift: i32,
    scientific: bool,
}

impl Picture {
    fn of(tokens: &[Token]) -> Picture {
        let (mut picture, mut commas, mut after_point) = (Picture::default(), 0, false);
        for &token in tokens {
            match token {
                Token::Digit { required } if after_point => {
                    picture.decimals += 1;
                    if required {
                        picture.least_decimals = picture.decimals;
                    }
                }
                Token::Digit { required } => {
                    picture.whole += 1;
                    picture.least_whole += i32::from(required || picture.least_whole > 0);
                    picture.grouped |= std::mem::take(&mut commas) > 0;
                }
                Token::Point => after_point = true,
                Token::Comma => commas += i32::from(picture.whole > 0 && !after_point),
                Token::Scale(_, power) => picture.shift += power,
                Token::Exponent { .. } => picture.scientific = true,
                Token::Literal(_) => {}
            }
        }
        // Commas just before the point divide by a thousand each.
        picture.shift -= 3 * commas;
        picture
    }

    /// The digits to show, and the exponent.
    fn fit(&self, mut number: Number) -> (Number, i32) {
        number.point += self.shift;
        number.round(self.decimals + if self.scientific { self.whole } else { number.point });
        if !self.scientific || number.is_zero() {
            return (number, 0);
        }
        let exponent = std::mem::replace(&mut number.point, self.whole) - self.whole;
        (number, exponent)
    }
}

pub fn format(source: Source, format: &str) -> String {
    let sections = sections(format);
    let significant = if matches!(source, Source::Single(_)) { 7 } else { 15 };
    let exact = source.number(Precision::Digits(significant));
    let section =
        |wanted: usize| sections.get(wanted).filter(|tokens| !tokens.is_empty()).map_or(0, |_| wanted);
    let mut chosen = section(usize::from(exact.negative));
    let (number, exponent) = Picture::of(&sections[chosen]).fit(exact);
    if number.is_zero() {
        chosen = section(2);
    }
    let text = render(&sections[chosen], &number, exponent);
    let shows_sign = chosen == 0 && !(text.is_empty() && number.point == 0);
    format!("{}{text}", if shows_sign { source.sign(&number) } else { "" })
}

fn render(tokens: &[Token], number: &Number, exponent: i32) -> String {
    let picture = Picture::of(tokens);
    let whole = number.whole(picture.least_whole, picture.grouped);
    let decimals = number.decimals().clamp(picture.least_decimals, picture.decimals);
    let mut whole_left = whole.bytes().filter(u8::is_ascii_digit).count() as i32;
    let mut whole = whole.chars().peekable();
    // The first placeholder takes all digits that have none of their own.
    let mut write_whole = |text: &mut String, keep: i32| {
        while whole_left > keep {
            text.extend(whole.next());
            text.extend(whole.next_if_eq(&','));
            whole_left -= 1;
        }
    };
    let (mut text, mut place) = (String::new(), picture.whole);
    for &token in tokens {
        match token {
            Token::Digit { .. } => {
                place -= 1;
                if place >= 0 {
                    write_whole(&mut text, place);
                } else if -place <= decimals {
                    text.push(number.digit(number.point - place - 1));
                }
            }
            Token::Point => {
                write_whole(&mut text, 0);
                text.extend((decimals > 0).then_some('.'));
            }
            Token::Exponent { e, plus, digits } => {
                let sign = if exponent < 0 {
                    "-"
                } else if plus {
                    "+"
                } else {
                    ""
                };
                text += &format!("{e}{sign}{:0digits$}", exponent.abs());
            }
            Token::Scale(c, _) | Token::Literal(c) => text.push(c),
            Token::Comma => {}
        }
    }
    text
}
