//! Compares the model's patterns with an adapter's JSON, binding objects and variables at first sight.

use std::sync::Arc;

use ahash::HashMap;
use serde_json::{Value as Json, json};

use super::Pattern;
use crate::graph::wire::{self, real, same_text};

/// What the model's objects and variables stand for in one test.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Bindings {
    objects: HashMap<Arc<str>, Json>,
    /// The same the other way round: no two objects share a value.
    owners: HashMap<Json, Arc<str>>,
    variables: HashMap<Arc<str>, Json>,
}

/// A comparison in progress, whose new bindings count only if all of it succeeds.
pub(super) struct Attempt<'a> {
    known: &'a Bindings,
    /// The variables whose earlier values no longer count.
    rebound: &'a [Arc<str>],
    fresh: Fresh,
}

/// The bindings that an observation adds, each under its `Object` or `Variable` pattern.
pub(super) type Fresh = Vec<(Pattern, Json)>;

impl Bindings {
    pub(super) fn attempt<'a>(&'a self, rebound: &'a [Arc<str>]) -> Attempt<'a> {
        Attempt { known: self, rebound, fresh: Vec::new() }
    }

    pub(super) fn commit(&mut self, fresh: Fresh) {
        for (name, json) in fresh {
            if let Pattern::Object(name) = name {
                self.owners.insert(json.clone(), name.clone());
                self.objects.insert(name, json);
            } else if let Pattern::Variable(name) = name {
                self.variables.insert(name, json);
            }
        }
    }

    /// What an `Object` or `Variable` pattern stands for.
    pub(super) fn get(&self, name: &Pattern) -> Option<&Json> {
        match name {
            Pattern::Variable(name) => self.variables.get(name),
            Pattern::Object(name) => self.objects.get(name),
            _ => None,
        }
    }

    /// The model object that a value of the system stands for.
    pub(super) fn owner(&self, json: &Json) -> Option<&Arc<str>> {
        self.owners.get(json)
    }

    /// The value to send for a pattern, unless it leaves a choice.
    pub(super) fn encode(&self, pattern: &Pattern) -> Option<Json> {
        pattern.to_json(&|name| self.get(name))
    }

    pub(super) fn encode_all(&self, patterns: &[Pattern]) -> Option<Vec<Json>> {
        patterns.iter().map(|item| self.encode(item)).collect()
    }
}

impl Attempt<'_> {
    pub(super) fn into_fresh(self) -> Fresh {
        self.fresh
    }

    /// Whether `json` fits. If not, nothing is bound.
    pub(super) fn matches(&mut self, pattern: &Pattern, json: &Json) -> bool {
        let mark = self.fresh.len();
        let fits = self.compare(pattern, json);
        if !fits {
            self.fresh.truncate(mark);
        }
        fits
    }

    pub(super) fn matches_all(&mut self, patterns: &[Pattern], values: &[Json]) -> bool {
        patterns.len() == values.len()
            && (patterns.iter().zip(values)).all(|(pattern, json)| self.matches(pattern, json))
    }

    /// Whether a variable fits `allowed`. One that the system has not shown yet may still fit.
    pub(super) fn holds(&mut self, variable: &Arc<str>, allowed: &Pattern) -> bool {
        let value = self.get(&Pattern::Variable(variable.clone())).cloned();
        value.is_none_or(|json| self.matches(allowed, &json))
    }

    fn compare(&mut self, pattern: &Pattern, json: &Json) -> bool {
        match (pattern, json) {
            (Pattern::Any, _) | (Pattern::Null, Json::Null) => true,
            (Pattern::Bool(expected), Json::Bool(value)) => expected == value,
            (Pattern::Int(expected), _) => integer(json) == Some(*expected),
            (Pattern::Between(low, high), _) => {
                integer(json).is_some_and(|value| (*low..=*high).contains(&value))
            }
            (Pattern::Single(expected), _) => {
                real(json).is_some_and(|value| same_real(f64::from(value as f32), (*expected).into()))
            }
            (Pattern::Double(expected), _) => real(json).is_some_and(|x| same_real(x, *expected)),
            (Pattern::Text(expected), Json::String(text)) => **expected == **text,
            (Pattern::Utf16(expected), _) => {
                wire::broken_string(json).is_some_and(|units| *units == **expected)
            }
            (Pattern::Member(name, number), _) => {
                json.as_str().is_some_and(|text| same_flags(name, text)) || integer(json) == Some(*number)
            }
            (Pattern::Decimal(digits), Json::Number(number)) => {
                same_text(digits, &number.to_string()) || digits.parse().ok() == number.as_f64()
            }
            (Pattern::Decimal(expected), Json::Object(_)) => {
                wire::long_number(json).is_some_and(|digits| same_decimal(expected, digits))
            }
            (Pattern::Decimal(expected) | Pattern::Native(expected), Json::String(text)) => {
                same_text(expected, text)
            }
            (Pattern::Record(_, fields), Json::Object(values)) => fields
                .iter()
                .all(|(name, field)| self.matches(field, values.get(&**name).unwrap_or(&Json::Null))),
            (Pattern::List(items), Json::Array(values)) => self.matches_all(items, values),
            (Pattern::Set(items), Json::Array(values)) => self.matches_unordered(items, values),
            // A map whose keys are strings may be written as an object.
            (Pattern::Set(items), Json::Object(members)) => {
                let pairs = Vec::from_iter(members.iter().map(|(key, value)| json!([key, value])));
                items.iter().all(|item| matches!(item, Pattern::List(_)))
                    && self.matches_unordered(items, &pairs)
            }
            (Pattern::Object(_) | Pattern::Variable(_), _) => self.bind(pattern, json),
            (Pattern::OneOf(options), _) => options.iter().any(|one| self.matches(one, json)),
            (Pattern::NoneOf(options), _) => {
                !(options.iter()).any(|one| self.is_determined(one) && self.matches(one, json))
            }
            _ => false,
        }
    }

    /// Pairs the determined elements first, so that a new object cannot take the place of one.
    fn matches_unordered(&mut self, items: &[Pattern], values: &[Json]) -> bool {
        if items.len() != values.len() {
            return false;
        }
        let mut items: Vec<&Pattern> = items.iter().collect();
        items.sort_by_cached_key(|item| !self.is_determined(item));
        // Reversed, so that elements in the model's order are found and removed at once.
        let mut left: Vec<&Json> = values.iter().rev().collect();
        items.into_iter().all(|item| {
            let found = left.iter().rposition(|json| self.matches(item, json));
            found.map(|position| left.remove(position)).is_some()
        })
    }

    fn bind(&mut self, name: &Pattern, json: &Json) -> bool {
        if let Some(bound) = self.get(name) {
            return bound == json;
        }
        let is_object = |name: &Pattern| matches!(name, Pattern::Object(_));
        let taken = || {
            self.known.owner(json).is_some()
                || (self.fresh.iter()).any(|(other, value)| is_object(other) && value == json)
        };
        if is_object(name) && (json.is_null() || taken()) {
            return false;
        }
        self.fresh.push((name.clone(), json.clone()));
        true
    }

    fn get(&self, name: &Pattern) -> Option<&Json> {
        let fresh = || self.fresh.iter().find(|(other, _)| other == name);
        let stale = matches!(name, Pattern::Variable(name) if self.rebound.contains(name));
        let known = self.known.get(name).filter(|_| !stale);
        known.or_else(|| Some(&fresh()?.1))
    }

    fn is_determined(&self, pattern: &Pattern) -> bool {
        let mut determined = true;
        pattern.visit(&mut |part| match part {
            Pattern::Any => determined = false,
            Pattern::Object(_) | Pattern::Variable(_) => determined &= self.get(part).is_some(),
            _ => {}
        });
        determined
    }
}

pub(super) fn integer(json: &Json) -> Option<i128> {
    match json {
        Json::Number(number) => number.as_i128().or_else(|| {
            let real = number.as_f64()?;
            (real.fract() == 0.0).then_some(real as i128)
        }),
        Json::String(digits) => digits.parse().ok(),
        _ => {
            let digits = wire::long_number(json)?;
            let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
            whole.parse().ok().filter(|_| fraction.bytes().all(|digit| digit == b'0'))
        }
    }
}

/// A number with no more digits than a `double` prints may have been rounded to one.
fn same_decimal(expected: &str, digits: &str) -> bool {
    const DIGITS_OF_A_DOUBLE: usize = 17;
    let significant = wire::significant_digits(digits);
    expected.parse::<f64>().ok() == digits.parse().ok()
        && (significant.len() <= DIGITS_OF_A_DOUBLE || significant == wire::significant_digits(expected))
}

fn same_real(left: f64, right: f64) -> bool {
    left == right || (left.is_nan() && right.is_nan())
}

fn same_flags(left: &str, right: &str) -> bool {
    let within = |part: &str, whole: &str| {
        (part.split('|')).all(|flag| whole.split('|').any(|other| other.trim() == flag.trim()))
    };
    left == right || (within(left, right) && within(right, left))
}
