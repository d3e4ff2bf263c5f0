//! Single UTF-16 units: their case, their class, and their place in the invariant culture's order.

use std::cmp::Ordering;

use crate::Natives;
use crate::native::typed;

pub fn install(natives: &mut Natives) {
    natives.add("char.to_upper", typed(|_, unit| Ok(to_upper(unit))));
    natives.add("char.to_lower", typed(|_, unit| Ok(to_lower(unit))));
    natives.add("char.class", typed(|_, unit| Ok(class(unit) as i32)));
}

pub fn to_upper(unit: u16) -> u16 {
    change_case(unit, char::to_uppercase)
}

pub fn to_lower(unit: u16) -> u16 {
    change_case(unit, char::to_lowercase)
}

/// .NET maps one unit to one, and never maps into ASCII from outside it.
fn change_case<I: ExactSizeIterator<Item = char>>(unit: u16, change: fn(char) -> I) -> u16 {
    let Some(original) = char::from_u32(unit.into()) else {
        return unit;
    };
    let mut changed = change(original);
    match (changed.len(), changed.next()) {
        (1, Some(changed)) if changed.is_ascii() == original.is_ascii() => {
            u16::try_from(changed).unwrap_or(unit)
        }
        _ => unit,
    }
}

/// As `Char.Class` in the prelude.
enum Class {
    Upper,
    Lower,
    Letter,
    Digit,
    Number,
    Punctuation,
    Symbol,
    Separator,
    Other,
}

fn class(unit: u16) -> Class {
    let Some(c) = char::from_u32(unit.into()) else {
        return Class::Other;
    };
    match c {
        '0'..='9' | '٠'..='٩' | '۰'..='۹' | '०'..='९' | '০'..='৯' | '๐'..='๙' | '０'..='９' => {
            Class::Digit
        }
        _ if c.is_numeric() => Class::Number,
        _ if c.is_uppercase() => Class::Upper,
        _ if c.is_lowercase() => Class::Lower,
        _ if c.is_alphabetic() => Class::Letter,
        _ if c.is_control() => Class::Other,
        _ if c.is_whitespace() => Class::Separator,
        '$' | '+' | '<' | '=' | '>' | '^' | '`' | '|' | '~' => Class::Symbol,
        '!'..='}'
        | '¡'
        | '§'
        | '«'
        | '¶'
        | '·'
        | '»'
        | '¿'
        | '‐'..='‧'
        | '‰'..='⁞'
        | '、'..='〃'
        | '〈'..='】' => Class::Punctuation,
        '¢'..='¬' | '®'..='÷' | '₠'..='₿' | '℀'..='⯿' => Class::Symbol,
        _ => Class::Other,
    }
}

/// What sorts before letters, in order.
const NON_LETTERS: &str = "\t\n\u{b}\u{c}\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789";
/// Each letter, and then its accented forms in order.
const ACCENTED: [&str; 12] = [
    "aáàăâåäãą",
    "cćčç",
    "dď",
    "eéèêěëę",
    "iíìîï",
    "lł",
    "nńňñ",
    "oóòôöőõø",
    "sśšş",
    "uúùûůüű",
    "yýÿ",
    "zźžż",
];

/// Letters decide first, then accents, then case, with lower before upper.
pub fn collate(a: &[u16], b: &[u16], ignore_case: bool) -> Ordering {
    let shared = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let keys = |text, level: usize| {
        let rest: &[u16] = text;
        rest.iter().filter_map(move |&unit| Some(weights(unit)?[level]))
    };
    (0..3 - usize::from(ignore_case))
        .map(|level| keys(&a[shared..], level).cmp(keys(&b[shared..], level)))
        .find(|order| order.is_ne())
        .unwrap_or(Ordering::Equal)
}

/// None for a control character, which the order ignores.
fn weights(unit: u16) -> Option<[usize; 3]> {
    let lower = to_lower(unit);
    let c = char::from_u32(lower.into()).unwrap_or(char::MAX);
    if c.is_ascii() && !c.is_ascii_alphabetic() {
        return NON_LETTERS.find(c).map(|place| [place, 0, 0]);
    }
    let forms = if c.is_ascii() { &[][..] } else { &ACCENTED };
    let (letter, accent) = forms
        .iter()
        .find_map(|forms| Some((forms.as_bytes()[0].into(), forms.find(c)?)))
        .unwrap_or((lower.into(), 0));
    Some([letter, accent, usize::from(lower != unit)])
}
