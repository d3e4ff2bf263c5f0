//! The `switch` statement and expression.

use std::rc::Rc;

use ahash::HashMap;
use mvm_vm::Word;

use super::Binder;
use super::operand::{Choice, Form, Operand};
use super::pattern::Test;
use crate::csharp::Constant;
use crate::csharp::problem::Res;
use crate::csharp::symbols::Ty;
use crate::csharp::tree::{Entry, Expr, LabelId, Stmt};
use crate::syntax::ast::{self, Pattern, PatternKind, SwitchLabel};

/// Where `goto case` leads.
pub(super) struct Cases {
    ty: Ty,
    constants: HashMap<Key, LabelId>,
    default: Option<LabelId>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Key {
    Null,
    Word(Word),
    String(Rc<[u16]>),
}

impl Key {
    fn of(constant: &Constant) -> Option<Key> {
        match constant {
            Constant::Null => Some(Key::Null),
            Constant::String(text) => Some(Key::String(text.clone())),
            number => number.word().map(Key::Word),
        }
    }
}

impl Binder<'_, '_> {
    pub(super) fn switch_expression<'s>(
        &mut self,
        input: &ast::Expr,
        arms: &'s [ast::SwitchArm],
    ) -> Res<Operand<'s>> {
        let mut choice = Choice { setup: Vec::new(), conditions: Vec::new(), values: Vec::new() };
        let input = self.typed_value(input)?;
        let input = self.spill(input, &mut choice.setup);
        for arm in arms {
            self.variables.open();
            let condition = self.guarded(&input, &arm.pattern, arm.guard.as_ref());
            let value = self.operand(&arm.value);
            let (locals, names) = self.variables.close();
            self.variables.keep(locals);
            let value = value?;
            choice.values.push(match value.form {
                Form::Value(_) => value,
                _ => Operand { span: value.span, form: Form::Scoped(names, Box::new(value)) },
            });
            if matches!(arm.pattern.kind, PatternKind::Discard) && arm.guard.is_none() {
                break;
            }
            choice.conditions.push(condition);
        }
        self.choice(choice)
    }

    fn guarded(&mut self, input: &Expr, pattern: &Pattern, guard: Option<&ast::Expr>) -> Expr {
        let matches = self.matches(input, pattern);
        let mut tests = vec![self.recover(matches, Ty::BOOL)];
        tests.extend(guard.map(|guard| self.condition(guard)));
        self.all(tests)
    }

    /// The value of a case that is a plain constant of the input's type.
    fn case_key(&mut self, label: &SwitchLabel, ty: Ty) -> Option<Key> {
        match self.bare_test(label.pattern.as_ref().filter(|_| label.guard.is_none())?) {
            Ok(Some(Test::Constant(value))) => self.key_of(value, ty),
            _ => None,
        }
    }

    fn key_of(&mut self, value: Expr, ty: Ty) -> Option<Key> {
        let ty = if value.ty == Ty::NULL { Ty::OBJECT } else { self.sym.without_nullable(ty) };
        Key::of(self.convert_value(value, ty).ok()?.constant()?)
    }

    /// A `switch` is on the result of a class's or struct's one implicit conversion to an integer or a string.
    fn governing_value(&mut self, input: Expr) -> Res<Expr> {
        let mut conversions = self.sym.conversion_operators(&[input.ty], false);
        conversions.retain(|it| it.from == input.ty && (it.to.is_integral() || it.to == Ty::STRING));
        match conversions[..] {
            [only] => self.convert_value(input, only.to),
            _ => Ok(input),
        }
    }

    pub(super) fn switch_statement(
        &mut self,
        input: &ast::Expr,
        sections: &[ast::SwitchSection],
        out: &mut Vec<Stmt>,
    ) -> Res<()> {
        let input = self.typed_value(input).and_then(|input| self.governing_value(input))?;
        let input = self.spill(input, out);
        let (end, entries) =
            (self.new_label(), sections.iter().map(|_| self.new_label()).collect::<Vec<_>>());
        let mut cases = Cases { ty: input.ty, constants: HashMap::default(), default: None };
        let (mut keys, mut tests, mut scopes) = (Vec::new(), Vec::new(), Vec::new());
        for (section, &entry) in sections.iter().zip(&entries) {
            self.variables.open();
            for label in &section.labels {
                let Some(pattern) = &label.pattern else {
                    cases.default = Some(entry);
                    continue;
                };
                let key = self.case_key(label, input.ty);
                if key.clone().is_some_and(|key| cases.constants.insert(key, entry).is_some()) {
                    let problem = self.at(label.span, |this| this.error("this case occurs twice"));
                    self.body.problems.push(problem);
                }
                keys.push(match key {
                    Some(Key::Word(word)) => Some((word, entry)),
                    _ => None,
                });
                let test = self.guarded(&input, pattern, label.guard.as_ref());
                tests.push((test, vec![Stmt::Goto(entry)]));
            }
            let (locals, names) = self.variables.close();
            self.variables.keep(locals);
            scopes.push(names);
        }
        let otherwise = cases.default.unwrap_or(end);
        let is_integer =
            self.sym.scalar(input.ty).is_some_and(|scalar| scalar.bits() > 1 && !scalar.is_float());
        let mut statements = vec![match keys.into_iter().collect::<Option<Vec<_>>>() {
            Some(keys) if is_integer => Stmt::Switch(input, keys, otherwise),
            _ => Stmt::If(tests, vec![Stmt::Goto(otherwise)]),
        }];
        let outer = (self.frame.break_to.replace(end), self.frame.cases.replace(Rc::new(cases)));
        self.variables.open();
        for section in sections {
            self.declare_ahead(&section.statements);
        }
        for ((section, entry), names) in sections.iter().zip(entries).zip(scopes) {
            statements.push(Stmt::Label(entry, Entry::Anywhere));
            // A section's own variables are in sight in the later ones; those of its patterns are not.
            self.variables.lend(&names);
            for statement in &section.statements {
                self.statement(statement, &mut statements);
            }
            self.variables.take_back(&names);
            let span = section.labels.last().map_or(self.span, |label| label.span);
            statements.push(Stmt::DeadEnd(
                span,
                "control must not leave this case at its end; is `break` missing?",
            ));
        }
        statements.push(Stmt::Label(end, Entry::Structured));
        out.push(Stmt::Block(self.variables.close().0, statements));
        (self.frame.break_to, self.frame.cases) = outer;
        Ok(())
    }

    /// Where `goto case value` or `goto default` leads.
    pub(super) fn case_label(&mut self, value: Option<&ast::Expr>) -> Res<LabelId> {
        let cases =
            self.frame.cases.clone().ok_or_else(|| self.error("`goto case` needs a `switch` around it"))?;
        let label = match value {
            Some(value) => {
                let value = self.value(value)?;
                self.key_of(value, cases.ty).and_then(|key| cases.constants.get(&key).copied())
            }
            None => cases.default,
        };
        label.ok_or_else(|| self.error("the `switch` has no such case"))
    }
}
