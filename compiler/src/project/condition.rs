//! MSBuild's conditions: `'$(A)' == 'b' And !Exists('c')`.

use std::path::Path;

use super::files;
use crate::syntax::MAX_NESTING;

struct Reader<'a> {
    rest: &'a str,
    folder: &'a Path,
    expand: &'a dyn Fn(&str) -> String,
}

/// `None` if the condition uses more than comparisons for equality, `Exists` and logic.
pub fn evaluate(text: &str, folder: &Path, expand: &dyn Fn(&str) -> String) -> Option<bool> {
    if text.trim().is_empty() {
        return Some(true);
    }
    let mut reader = Reader { rest: text, folder, expand };
    reader.disjunction(0).filter(|_| reader.rest.trim().is_empty())
}

impl Reader<'_> {
    fn eat(&mut self, token: &str) -> bool {
        let split = self.rest.trim_start().split_at_checked(token.len());
        let found = split.filter(|(first, _)| first.eq_ignore_ascii_case(token));
        found.inspect(|(_, rest)| self.rest = rest).is_some()
    }

    fn disjunction(&mut self, depth: u32) -> Option<bool> {
        let (mut any, mut all) = (false, true);
        loop {
            all &= self.factor(depth)?;
            if self.eat("or") {
                (any, all) = (any || all, true);
            } else if !self.eat("and") {
                return Some(any || all);
            }
        }
    }

    fn factor(&mut self, depth: u32) -> Option<bool> {
        if depth > MAX_NESTING {
            None
        } else if self.eat("!") {
            self.factor(depth + 1).map(|value| !value)
        } else if self.eat("(") {
            self.disjunction(depth + 1).filter(|_| self.eat(")"))
        } else if self.eat("exists") {
            let written = self.eat("(").then(|| self.operand())??;
            let exists =
                !written.is_empty() && files::existing(&files::join(self.folder, &written)).is_some();
            self.eat(")").then_some(exists)
        } else {
            let left = self.operand()?;
            match () {
                () if self.eat("==") => Some(left.eq_ignore_ascii_case(&self.operand()?)),
                () if self.eat("!=") => Some(!left.eq_ignore_ascii_case(&self.operand()?)),
                () => left.to_ascii_lowercase().parse().ok(),
            }
        }
    }

    fn operand(&mut self) -> Option<String> {
        let text = self.rest.trim_start();
        let (operand, rest) = match text.as_bytes() {
            [b'\'', ..] => text[1..].split_once('\'')?,
            [b'$', ..] => text.split_at(text.find(')')? + 1),
            _ => text.split_at(text.find(|c: char| !c.is_alphanumeric()).unwrap_or(text.len())),
        };
        self.rest = rest;
        Some((self.expand)(operand))
    }
}
