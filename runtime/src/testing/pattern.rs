//! What the model says about one value, and how that compares with the JSON of an adapter.

use std::sync::Arc;

use indexmap::IndexMap;
use serde_json::Value as Json;

/// A value of the model, or a set of values that it allows.
#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Any,
    Null,
    Bool(bool),
    Int(i128),
    Single(f32),
    Double(f64),
    /// A string or a character.
    Text(Arc<str>),
    /// An enum value, by name and number.
    Member(Arc<str>, i128),
    /// A `decimal`, in digits.
    Decimal(Arc<str>),
    /// The round-trip text of a `DateTime`, `TimeSpan`, `Guid` or other native value.
    Native(Arc<str>),
    /// A struct or compound value: its type's full name, and its fields.
    Record(Arc<str>, Vec<(Arc<str>, Pattern)>),
    List(Vec<Pattern>),
    /// Elements in any order. A map is a set of two-element lists.
    Set(Vec<Pattern>),
    /// A model object, such as `Door#0`. It stands for what the system first showed in its place.
    Object(Arc<str>),
    /// A value that the system chooses. The first sight binds it.
    Variable(u32),
    /// An integer in this inclusive range.
    Between(i128, i128),
    OneOf(Vec<Pattern>),
    NoneOf(Vec<Pattern>),
}

/// What the model's objects and variables stand for in one test.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Bindings {
    /// Keyed by the system's value, which no two objects share.
    objects: IndexMap<Json, Arc<str>, ahash::RandomState>,
    /// The position of each object in `objects`.
    positions: IndexMap<Arc<str>, usize, ahash::RandomState>,
    variables: Vec<Option<Json>>,
}

/// A comparison in progress, whose new bindings count only if all of it succeeds.
pub(super) struct Attempt<'a> {
    known: &'a Bindings,
    fresh: Fresh,
}

/// The bindings that an observation adds, each under its `Object` or `Variable` pattern.
pub(super) type Fresh = Vec<(Pattern, Json)>;

impl Bindings {
    pub(super) fn attempt(&self) -> Attempt<'_> {
        Attempt {
            known: self,
            fresh: Vec::new(),
        }
    }

    /// Adds new bindings, then renumbers the variables: `carried[i]` becomes variable `i`.
    pub(super) fn commit(&mut self, fresh: Fresh, carried: Option<&[u32]>) {
        for (name, json) in fresh {
            if let Pattern::Object(name) = name {
                self.positions.insert(name.clone(), self.objects.len());
                self.objects.insert(json, name);
            } else if let Pattern::Variable(number) = name {
                let length = self.variables.len().max(number as usize + 1);
                self.variables.resize(length, None);
                self.variables[number as usize] = Some(json);
            }
        }
        if let Some(carried) = carried
            && !self.variables.is_empty()
        {
            let kept = carried.iter().map(|&old| self.variable(old).cloned());
            self.variables = kept.collect();
        }
    }

    /// What an `Object` or `Variable` pattern stands for.
    pub(super) fn get(&self, name: &Pattern) -> Option<&Json> {
        match name {
            Pattern::Variable(number) => self.variable(*number),
            Pattern::Object(name) => Some(self.objects.get_index(*self.positions.get(name)?)?.0),
            _ => None,
        }
    }

    /// The model object that a value of the system stands for.
    pub(super) fn owner(&self, json: &Json) -> Option<&str> {
        self.objects.get(json).map(|name| &**name)
    }

    fn variable(&self, number: u32) -> Option<&Json> {
        self.variables.get(number as usize)?.as_ref()
    }

    /// The value to send for a pattern, unless it leaves a choice.
    pub(super) fn encode(&self, pattern: &Pattern) -> Option<Json> {
        Some(match pattern {
            Pattern::Null => Json::Null,
            Pattern::Bool(value) => Json::Bool(*value),
            Pattern::Int(value) => Json::Number(serde_json::Number::from_i128(*value)?),
            // Through its shortest digits, so that 0.1F is sent as 0.1.
            Pattern::Single(value) => real_to_json(value.to_string().parse().ok()?),
            Pattern::Double(value) => real_to_json(*value),
            Pattern::Decimal(digits) => match digits.parse::<serde_json::Number>() {
                Ok(number) if same_text(&number.to_string(), digits) => Json::Number(number),
                _ => Json::from(&**digits),
            },
            Pattern::Text(text) | Pattern::Member(text, _) | Pattern::Native(text) => {
                Json::from(&**text)
            }
            Pattern::Record(_, fields) => {
                let encode = |(name, field): &(Arc<str>, Pattern)| {
                    Some((name.to_string(), self.encode(field)?))
                };
                Json::Object(fields.iter().map(encode).collect::<Option<_>>()?)
            }
            Pattern::List(items) | Pattern::Set(items) => Json::Array(self.encode_all(items)?),
            Pattern::Object(_) | Pattern::Variable(_) => self.get(pattern)?.clone(),
            Pattern::Any | Pattern::Between(..) | Pattern::OneOf(_) | Pattern::NoneOf(_) => {
                return None;
            }
        })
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
    pub(super) fn holds(&mut self, variable: u32, allowed: &Pattern) -> bool {
        let value = self.get(&Pattern::Variable(variable)).cloned();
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
            (Pattern::Member(name, number), _) => {
                json.as_str().is_some_and(|text| same_flags(name, text))
                    || integer(json) == Some(*number)
            }
            (Pattern::Decimal(digits), Json::Number(number)) => {
                same_text(digits, &number.to_string()) || digits.parse().ok() == number.as_f64()
            }
            (Pattern::Decimal(expected) | Pattern::Native(expected), Json::String(text)) => {
                same_text(expected, text)
            }
            (Pattern::Record(_, fields), Json::Object(values)) => fields.iter().all(|(name, field)| {
                self.matches(field, values.get(&**name).unwrap_or(&Json::Null))
            }),
            (Pattern::List(items), Json::Array(values)) => self.matches_all(items, values),
            (Pattern::Set(items), Json::Array(values)) => self.matches_unordered(items, values),
            (Pattern::Object(_) | Pattern::Variable(_), _) => self.bind(pattern, json),
            (Pattern::OneOf(options), _) => options.iter().any(|one| self.matches(one, json)),
            (Pattern::NoneOf(options), _) => !(options.iter())
                .any(|one| self.is_determined(one) && self.matches(one, json)),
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
        self.known.get(name).or_else(|| Some(&fresh()?.1))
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

impl Pattern {
    /// Shows `visitor` this pattern and each one inside it.
    pub(crate) fn visit<'a>(&'a self, visitor: &mut impl FnMut(&'a Pattern)) {
        visitor(self);
        match self {
            Self::Record(_, fields) => fields.iter().for_each(|(_, field)| field.visit(visitor)),
            Self::List(items) | Self::Set(items) | Self::OneOf(items) | Self::NoneOf(items) => {
                items.iter().for_each(|item| item.visit(visitor));
            }
            _ => {}
        }
    }
}

fn integer(json: &Json) -> Option<i128> {
    match json {
        Json::Number(number) => number.as_i128().or_else(|| {
            let real = number.as_f64()?;
            (real.fract() == 0.0).then_some(real as i128)
        }),
        Json::String(digits) => digits.parse().ok(),
        _ => None,
    }
}

/// JSON has no numbers for NaN and the infinities, so they travel under their .NET names.
fn real_to_json(value: f64) -> Json {
    match value {
        f64::INFINITY => "Infinity".into(),
        f64::NEG_INFINITY => "-Infinity".into(),
        _ if value.is_nan() => "NaN".into(),
        _ => value.into(),
    }
}

fn real(json: &Json) -> Option<f64> {
    let named = || json.as_str()?.parse().ok().filter(|x: &f64| !x.is_finite());
    json.as_f64().or_else(named)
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

/// Equality of round-trip texts, apart from letter case and the zeros that end a fraction.
fn same_text(left: &str, right: &str) -> bool {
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
