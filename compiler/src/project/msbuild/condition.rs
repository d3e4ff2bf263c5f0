//! MSBuild's conditions: `'$(A)' == 'b' And !Exists('c')`.

use std::cmp::Ordering;

use super::Doubt;
use super::expand::Expander;
use super::framework::Version;
use super::text;
use crate::project::files;
use crate::syntax::{MAX_NESTING, with_stack};

/// What a condition is taken to be.
#[derive(Clone)]
pub struct Truth {
    pub holds: bool,
    pub doubt: Doubt,
}

impl Truth {
    pub const TRUE: Self = Self { holds: true, doubt: None };

    /// Whether it is false beyond doubt.
    pub fn is_ruled_out(&self) -> bool {
        !self.holds && self.doubt.is_none()
    }

    pub fn negated(self) -> Self {
        Self { holds: !self.holds, ..self }
    }

    pub fn and(self, other: Self) -> Self {
        let is_decided = self.is_ruled_out() || other.is_ruled_out();
        Self { holds: self.holds && other.holds, doubt: self.doubt.or(other.doubt).filter(|_| !is_decided) }
    }

    fn or(self, other: Self) -> Self {
        self.negated().and(other.negated()).negated()
    }
}

impl Expander<'_> {
    /// Evaluates the element's `Condition`.
    pub fn condition(self) -> Truth {
        let rest = self.element.attribute("Condition").trim();
        if rest.is_empty() {
            return Truth::TRUE;
        }
        let mut reader = Reader { rest, expander: self };
        let truth = reader.disjunction(0).filter(|_| reader.rest.is_empty());
        truth.unwrap_or_else(|| reader.conclude(None))
    }
}

/// Its methods give `None` for a syntax error.
struct Reader<'a> {
    rest: &'a str,
    expander: Expander<'a>,
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let split = self.rest.trim_start().split_at_checked(token.len());
        let found = split.filter(|(first, _)| first.eq_ignore_ascii_case(token));
        found.inspect(|(_, rest)| self.rest = rest).is_some()
    }

    fn conclude(&mut self, holds: Option<bool>) -> Truth {
        if holds.is_none() {
            self.expander.doubt("mvm cannot evaluate this condition, and takes it as false".into());
        }
        Truth { holds: holds == Some(true), doubt: self.expander.doubt.take() }
    }

    fn disjunction(&mut self, depth: u32) -> Option<Truth> {
        let (mut any, mut all) = (Truth::TRUE.negated(), Truth::TRUE);
        loop {
            all = all.and(with_stack(|| self.factor(depth))?);
            if self.eat("or") {
                (any, all) = (any.or(all), Truth::TRUE);
            } else if !self.eat("and") {
                return Some(any.or(all));
            }
        }
    }

    fn factor(&mut self, depth: u32) -> Option<Truth> {
        let holds = if depth > MAX_NESTING {
            return None;
        } else if self.eat("!") {
            return self.factor(depth + 1).map(Truth::negated);
        } else if self.eat("(") {
            return self.disjunction(depth + 1).filter(|_| self.eat(")"));
        } else if self.eat("exists") {
            let list = self.argument()?;
            Some(self.all_exist(&list))
        } else if self.eat("hastrailingslash") {
            Some(self.argument()?.ends_with(['/', '\\']))
        } else {
            let left = text::unescape(&self.operand()?);
            match ["==", "!=", "<=", ">=", "<", ">"].into_iter().find(|operator| self.eat(operator)) {
                Some(operator) => compare(&left, operator, &text::unescape(&self.operand()?)),
                None => as_bool(&left),
            }
        };
        Some(self.conclude(holds))
    }

    fn all_exist(&self, list: &str) -> bool {
        let Expander { element, project_folder, .. } = self.expander;
        // These three take a path from their own file, and all others from the project.
        let is_local = matches!(element.name.as_str(), "Import" | "ImportGroup" | "PropertyGroup");
        let folder = if is_local { element.folder() } else { project_folder };
        let exists = |written| files::existing(&files::join(folder, &text::unescape(written))).is_some();
        text::entries(list).next().is_some() && text::entries(list).all(exists)
    }

    fn argument(&mut self) -> Option<String> {
        self.eat("(").then(|| self.operand())?.filter(|_| self.eat(")"))
    }

    fn operand(&mut self) -> Option<String> {
        let text = self.rest.trim_start();
        let is_word = |c: char| c.is_alphanumeric() || "_.+-".contains(c);
        let (operand, rest) = match text.as_bytes() {
            [b'\'', ..] => text::split_at(&text[1..], '\'')?,
            [b'$' | b'@', b'(', ..] => text.split_at(text::split_at(&text[2..], ')')?.0.len() + 3),
            _ => text.split_at(text.find(|c| !is_word(c)).unwrap_or(text.len())),
        };
        self.rest = rest;
        Some(self.expander.expand(operand))
    }
}

pub fn as_bool(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "!false" | "!off" | "!no" => Some(true),
        "false" | "off" | "no" | "!true" | "!on" | "!yes" => Some(false),
        _ => None,
    }
}

fn as_number(text: &str) -> Option<f64> {
    match text.strip_prefix("0x") {
        Some(digits) => u32::from_str_radix(digits, 16).ok().map(f64::from),
        None => text.parse().ok().filter(|_| !text.contains(char::is_alphabetic)),
    }
}

fn compare(left: &str, operator: &str, right: &str) -> Option<bool> {
    let numeric = as_number(left).zip(as_number(right)).and_then(|(left, right)| left.partial_cmp(&right));
    if let "==" | "!=" = operator {
        let are_equal = numeric == Some(Ordering::Equal)
            || as_bool(left).is_some_and(|left| Some(left) == as_bool(right))
            || left.to_lowercase() == right.to_lowercase();
        return Some(are_equal == (operator == "=="));
    }
    Some(match numeric.or_else(|| Some(Version::parse(left)?.cmp(&Version::parse(right)?)))? {
        Ordering::Less => operator.starts_with('<'),
        Ordering::Equal => operator.ends_with('='),
        Ordering::Greater => operator.starts_with('>'),
    })
}
