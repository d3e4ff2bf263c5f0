//! Spells steps and values as generated suites do, in the way that the three languages share.

use std::sync::Arc;

use super::{Pattern, Step};

/// Longer statements get a line for each of their parts.
const WIDTH: usize = 100;

/// How a language calls the functions that build steps and patterns.
pub(crate) trait Notation {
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

pub(crate) fn join(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().collect::<Vec<_>>().join(", ")
}

pub(crate) struct Rust;

impl Notation for Rust {
    fn string(&self, text: &str) -> String {
        format!("{text:?}")
    }

    fn literal(&self, _: &Pattern) -> Option<String> {
        None
    }

    fn several(&self, items: Vec<String>) -> Vec<String> {
        vec![format!("[{}]", join(items))]
    }
}
