//! Spells steps, values and names, in the way that the three languages' support code shares.

use std::collections::HashSet;
use std::sync::Arc;

use crate::graph::{Action, ActionKind};
use crate::testing::{Pattern, Step};

/// Longer statements get a line for each of their parts.
const WIDTH: usize = 100;

/// How a language calls the functions that build steps and patterns.
pub(super) trait Notation {
    fn string(&self, text: &str) -> String;

    /// A boolean, an integer, a text or null, if the language needs no function for it.
    fn literal(&self, pattern: &Pattern) -> Option<String>;

    /// The name of a builder function or method, given in snake case.
    fn function(&self, name: &str) -> String {
        name.into()
    }

    fn method(&self, name: &str) -> String {
        name.into()
    }

    /// Passes any number of arguments.
    fn several(&self, items: Vec<String>) -> Vec<String> {
        items
    }

    fn apply(&self, name: &str, arguments: impl IntoIterator<Item = String>) -> String {
        format!("{}({})", self.function(name), join(arguments))
    }

    fn patterns(&self, patterns: &[Pattern]) -> Vec<String> {
        self.several(patterns.iter().map(|item| self.pattern(item)).collect())
    }

    fn pattern(&self, pattern: &Pattern) -> String {
        if let Some(literal) = self.literal(pattern) {
            return literal;
        }
        let named = |function, text: &str| self.apply(function, [self.string(text)]);
        let real = |function, digits: String| named(function, &digits.replace("inf", "Infinity"));
        match pattern {
            Pattern::Any => self.apply("anything", []),
            Pattern::Null => self.apply("null", []),
            Pattern::Bool(value) => self.apply("boolean", [value.to_string()]),
            Pattern::Int(value) => self.apply("int", [value.to_string()]),
            Pattern::Single(value) => real("single", format!("{value:?}")),
            Pattern::Double(value) => real("double", format!("{value:?}")),
            Pattern::Text(text) => named("text", text),
            Pattern::Utf16(units) => {
                self.apply("utf16", self.several(units.iter().map(u16::to_string).collect()))
            }
            Pattern::Member(name, number) => self.apply("member", [self.string(name), number.to_string()]),
            Pattern::Decimal(digits) => named("decimal", digits),
            Pattern::Native(text) => named("native", text),
            Pattern::Record(ty, fields) => {
                let field = |(name, value): &(Arc<str>, Pattern)| {
                    self.apply("field", [self.string(name), self.pattern(value)])
                };
                let fields = self.several(fields.iter().map(field).collect());
                self.apply("record", [self.string(ty)].into_iter().chain(fields))
            }
            Pattern::List(items) => self.apply("sequence", self.patterns(items)),
            Pattern::Set(items) => self.apply("unordered", self.patterns(items)),
            Pattern::Object(name) => named("instance", name),
            Pattern::Variable(name) => named("variable", name),
            Pattern::Between(low, high) => self.apply("between", [low.to_string(), high.to_string()]),
            Pattern::OneOf(options) => self.apply("one_of", self.patterns(options)),
            Pattern::NoneOf(options) => self.apply("none_of", self.patterns(options)),
        }
    }

    /// A step's head, and each method call that refines it.
    fn step_parts(&self, step: &Step) -> Vec<String> {
        let is_return = step.action.is_empty();
        let mut parts = vec![match &step.value {
            Some(value) => self.apply("result", [self.pattern(value)]),
            None if is_return => self.apply("step", []),
            None => {
                let name = [self.string(&step.action)];
                self.apply("action", name.into_iter().chain(self.patterns(&step.args)))
            }
        }];
        let mut refine = |method, arguments: Vec<String>| {
            parts.push(format!(".{}({})", self.method(method), join(arguments)));
        };
        if is_return && !step.args.is_empty() {
            refine("outs", self.patterns(&step.args));
        }
        if let Some(target) = &step.target {
            refine("on", vec![self.pattern(target)]);
        }
        if !step.binds.is_empty() {
            refine("binds", self.several(step.binds.iter().map(|it| self.string(it)).collect()));
        }
        for (method, conditions) in [("given", &step.given), ("such_that", &step.such_that)] {
            for (variable, allowed) in conditions {
                refine(method, vec![self.string(variable), self.pattern(allowed)]);
            }
        }
        if !step.requirements.is_empty() {
            let ids = step.requirements.iter().map(|id| self.string(id));
            refine("captures", self.several(ids.collect()));
        }
        parts
    }

    /// `open`, the steps and `close`, on one line if that is short, each line after `indent`.
    fn step_list<'a>(
        &self,
        indent: &str,
        [open, close]: [&str; 2],
        steps: impl Iterator<Item = &'a Step>,
    ) -> String {
        let steps: Vec<Vec<String>> = steps.map(|step| self.step_parts(step)).collect();
        let line = format!("{indent}{open}{}{close}\n", join(steps.iter().map(|it| it.concat())));
        if line.len() <= WIDTH {
            return line;
        }
        let lines = steps.iter().map(|parts| match parts.concat() {
            short if short.len() + indent.len() < WIDTH => short,
            _ => parts.join(&format!("\n{indent}        ")),
        });
        let lines = lines.collect::<Vec<_>>().join(&format!(",\n{indent}    "));
        format!("{indent}{open}\n{indent}    {lines}\n{indent}{close}\n")
    }
}

pub(super) fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

/// A string literal of C# or Python: JSON's, with the line ends that only C# knows escaped too.
pub(super) fn quoted(text: &str) -> String {
    let literal = serde_json::Value::from(text).to_string();
    ['\u{85}', '\u{2028}', '\u{2029}']
        .iter()
        .fold(literal, |literal, &end| literal.replace(end, &format!("\\u{:04x}", end as u32)))
}

/// `text` with all that cannot stand in an identifier replaced.
pub(super) fn identifier(text: &str) -> String {
    let name = text.replace(|c: char| !c.is_alphanumeric(), "_");
    match name.starts_with(|c: char| !c.is_numeric()) {
        true => name,
        false => format!("_{name}"),
    }
}

pub(super) fn snake_case(text: &str) -> String {
    let letters: Vec<char> = identifier(text).chars().collect();
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let before = index.checked_sub(1).map(|index| letters[index]);
        let ends_acronym = letters.get(index + 1).is_some_and(|next| next.is_lowercase());
        let starts_word = before.is_some_and(|it| it != '_' && (!it.is_uppercase() || ends_acronym));
        if letter.is_uppercase() && starts_word {
            name.push('_');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

/// Hands out names that differ from each other and from reserved words.
pub(super) struct Names(HashSet<String>);

impl Names {
    pub(super) fn avoiding(reserved: &str) -> Self {
        Self(reserved.split_whitespace().map(String::from).collect())
    }

    pub(super) fn fresh(&mut self, wish: &str) -> String {
        let mut name = wish.to_owned();
        for number in 2.. {
            if self.0.insert(name.clone()) {
                break;
            }
            name = format!("{wish}_{number}");
        }
        name
    }

    /// A snake-case method for an action; an event's is called `raise_...`.
    pub(super) fn method_for(&mut self, action: &Action) -> String {
        let member = snake_case(&action.member);
        self.fresh(&match action.kind {
            ActionKind::Method => member,
            ActionKind::Constructor => format!("new_{member}"),
            ActionKind::Event => format!("raise_{member}"),
        })
    }
}
