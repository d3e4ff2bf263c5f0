//! Preprocessor lines: `#if` and its kin choose the text, and the others are skipped.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{line_end, next_token};
use crate::syntax::MAX_NESTING;
use crate::syntax::token::Kind;

pub struct Directives<'a> {
    /// Whether `inactive` comes from an earlier pass over the whole file.
    is_replay: bool,
    symbols: &'a [String],
    /// Symbols from `#define` and `#undef`.
    overrides: BTreeMap<String, bool>,
    open: Vec<Conditional>,
    /// Text that conditions leave out, each from the `#` of its directive, in order.
    pub inactive: Vec<Range<u32>>,
    pub errors: Vec<(Range<usize>, String)>,
}

struct Conditional {
    line: Range<usize>,
    has_taken_branch: bool,
}

impl<'a> Directives<'a> {
    pub fn evaluated(defines: &'a [String]) -> Self {
        Self {
            is_replay: false,
            symbols: defines,
            overrides: BTreeMap::new(),
            open: Vec::new(),
            inactive: Vec::new(),
            errors: Vec::new(),
        }
    }

    /// For a piece of a file, whose conditions were decided when the whole was read.
    pub fn replayed(inactive: &[Range<u32>]) -> Self {
        Self { is_replay: true, inactive: inactive.to_vec(), ..Self::evaluated(&[]) }
    }

    /// Obeys the directive at `start`, and returns where tokens go on.
    pub(super) fn skip(&mut self, text: &str, start: usize) -> usize {
        let line = start..line_end(text, start);
        if self.is_replay {
            let found = self.inactive.binary_search_by_key(&start, |range| range.start as usize);
            return found.map_or(line.end, |index| self.inactive[index].end as usize);
        }
        if self.obey(text, line.clone()) {
            return line.end;
        }
        let end = next_branch(text, line.end);
        self.inactive.push(start as u32..end as u32);
        end
    }

    pub(super) fn end(&mut self) {
        if let Some(conditional) = self.open.pop() {
            self.errors.push((conditional.line, "this `#if` has no `#endif`".into()));
        }
    }

    /// Whether the text after `line` is active.
    fn obey(&mut self, text: &str, line: Range<usize>) -> bool {
        let (name, argument) = split(&text[line.clone()]);
        let mut fail = |message: String| self.errors.push((line.clone(), message));
        match name {
            "if" => self.open.push(Conditional { line: line.clone(), has_taken_branch: false }),
            "elif" | "else" | "endif" if self.open.is_empty() => {
                fail(format!("this `#{name}` has no `#if`"));
            }
            "endif" => drop(self.open.pop()),
            "define" | "undef" => {
                let (_, start, end) = next_token(argument, 0, 0);
                self.overrides.insert(argument[start..end].to_owned(), name == "define");
            }
            "error" => fail(format!("#error: {}", argument.trim())),
            "elif" | "else" | "region" | "endregion" | "pragma" | "nullable" | "line" | "warning" => {}
            "" if argument.starts_with(['!', ':']) => {}
            _ => fail(format!("unknown directive `#{name}`")),
        }
        let holds = match name {
            "if" | "elif" => self.evaluate(argument).unwrap_or_else(|| {
                self.errors.push((line, "this condition cannot be read".into()));
                false
            }),
            "else" => true,
            _ => return true,
        };
        self.open.last_mut().is_none_or(|conditional| {
            let is_active = holds && !conditional.has_taken_branch;
            conditional.has_taken_branch |= holds;
            is_active
        })
    }

    fn evaluate(&self, text: &str) -> Option<bool> {
        let mut at = 0;
        let value = self.condition(text, &mut at, 0, 0)?;
        (next_token(text, at, 0).0 == Kind::End).then_some(value)
    }

    /// Reads operators that bind at least as tightly as `level`.
    fn condition(&self, text: &str, at: &mut usize, level: u8, depth: u32) -> Option<bool> {
        let take = |at: &mut usize| {
            let (kind, start, end) = next_token(text, *at, 0);
            *at = end;
            (kind, &text[start..end])
        };
        let mut value = match take(at) {
            _ if depth > MAX_NESTING => return None,
            (Kind::True, _) => true,
            (Kind::Bang, _) => !self.condition(text, at, u8::MAX, depth + 1)?,
            (Kind::LParen, _) => {
                let inner = self.condition(text, at, 0, depth + 1)?;
                (take(at).0 == Kind::RParen).then_some(inner)?
            }
            (kind, name) if kind == Kind::Ident || kind.is_keyword() => self.is_defined(name),
            _ => return None,
        };
        loop {
            let (tightness, apply): (u8, fn(bool, bool) -> bool) = match next_token(text, *at, 0).0 {
                Kind::PipePipe => (0, |a, b| a || b),
                Kind::AmpAmp => (1, |a, b| a && b),
                Kind::EqEq => (2, |a, b| a == b),
                Kind::BangEq => (2, |a, b| a != b),
                _ => return Some(value),
            };
            if tightness < level {
                return Some(value);
            }
            take(at);
            value = apply(value, self.condition(text, at, tightness + 1, depth + 1)?);
        }
    }

    pub fn defined(&self) -> Vec<String> {
        let named = self.symbols.iter().chain(self.overrides.keys());
        named.filter(|symbol| self.is_defined(symbol)).cloned().collect()
    }

    fn is_defined(&self, symbol: &str) -> bool {
        let is_given = || self.symbols.iter().any(|given| given == symbol);
        self.overrides.get(symbol).copied().unwrap_or_else(is_given)
    }
}

/// The name of the directive on `line`, and what follows it.
fn split(line: &str) -> (&str, &str) {
    let rest = line[1..].trim_start();
    rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()))
}

/// The place of the `#elif`, `#else` or `#endif` that ends the inactive text from `at`.
fn next_branch(text: &str, mut at: usize) -> usize {
    let mut depth = 0u32;
    while at < text.len() {
        let end = line_end(text, at + 1);
        let line = text[at..end].trim_start();
        if line.starts_with('#') {
            match split(line).0 {
                "if" => depth += 1,
                "elif" | "else" | "endif" if depth == 0 => return end - line.len(),
                "endif" => depth -= 1,
                _ => {}
            }
        }
        at = end;
    }
    text.len()
}
