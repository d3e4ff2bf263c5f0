//! Resolves behaviors, and replaces each invocation of a machine by its body.

use super::Result;
use super::invocation::wrong_count;
use super::linker::{Frame, Linker, distinct};
use crate::csharp::Parameter;
use crate::diagnostic::Diagnostic;
use crate::machine::{ActionKind, Expression, Invocation, Pattern, VariableId};
use crate::source::Span;
use crate::syntax::ast::Passing;
use crate::syntax::cord::{self, Behavior, BehaviorKind, Constraint};
use crate::syntax::{MAX_NESTING, with_stack};

/// The most operators and invocations in one machine, with all that it invokes written out.
const MAX_SIZE: usize = 1_000_000;
/// Nobody reads more errors than this, and each costs a search for what was meant.
const MAX_ERRORS: usize = 200;
const MAX_DEPTH: u32 = 2 * MAX_NESTING;

/// A variable with its domain.
type Bound = (VariableId, Pattern);

impl<'w> Linker<'w> {
    /// The body of `machine`. Without an invocation, its parameters stay open.
    pub(super) fn substitute(
        &mut self,
        machine: &'w cord::MachineDeclaration,
        invocation: Option<(&Frame<'w>, &cord::Invocation)>,
        span: Span,
    ) -> Result<Expression> {
        self.check_recursion(machine, span)?;
        let mut frame = Frame::new(self.signature(&machine.configs));
        let parameters = Vec::from_iter(machine.parameters.iter().chain(&machine.result));
        let (mut variables, places) = self.declare_all(&mut frame, &parameters)?;
        if let Some((caller, invocation)) = invocation {
            for (index, value) in arguments(machine, invocation)? {
                variables[index].1 = self.pattern(caller, value, places[index].ty)?;
            }
        }
        self.explored.callers.push(machine);
        let body = self.expression(&frame, &machine.body);
        self.explored.callers.pop();
        Ok(match variables.is_empty() {
            true => body,
            false => Expression::Let { variables, constraint: None, body: Box::new(body) },
        })
    }

    fn check_recursion(&self, machine: &cord::MachineDeclaration, span: Span) -> Result<()> {
        let callers = &self.explored.callers;
        let Some(first) = callers.iter().position(|&caller| std::ptr::eq(caller, machine)) else {
            return Ok(());
        };
        let name = &*machine.name.name;
        let cycle = Vec::from_iter(callers[first..].iter().map(|it| &*it.name.name).chain([name]));
        let message = format!("machine `{name}` invokes itself: {}", cycle.join(" -> "));
        Err(Diagnostic::error(span, message).with_help("repeat a behavior with `*` instead"))
    }

    fn declare_all(
        &mut self,
        frame: &mut Frame<'w>,
        declared: &[&cord::Parameter],
    ) -> Result<(Vec<Bound>, Vec<Parameter>)> {
        distinct(declared.iter().map(|variable| &variable.name))?;
        let variables = declared.iter().map(|variable| {
            let ty = self.value_type(&variable.ty)?.model;
            let id = self.declare(frame, variable.name.name.clone(), ty);
            Ok(((id, Pattern::Any), Parameter { name: variable.name.clone(), ty, passing: Passing::Value }))
        });
        variables.collect()
    }

    /// An error is recorded, and the behavior then stands as one that does nothing.
    pub(super) fn expression(&mut self, frame: &Frame<'w>, behavior: &'w Behavior) -> Expression {
        if self.explored.is_refused {
            return Expression::Sequence(Vec::new());
        }
        let lists_signature =
            matches!(behavior.kind, BehaviorKind::Any | BehaviorKind::Anything | BehaviorKind::Not(_));
        self.explored.size += 1 + usize::from(lists_signature) * frame.signature.actions.len() / 16;
        self.explored.depth += 1;
        let resolved = match (self.explored.size, self.explored.depth) {
            (..=MAX_SIZE, ..=MAX_DEPTH) => with_stack(|| self.resolve(frame, behavior)),
            _ => self.refuse_size(),
        };
        self.explored.depth -= 1;
        self.explored.errors += usize::from(resolved.is_err());
        self.explored.is_refused |= self.explored.errors > MAX_ERRORS;
        self.or_report(resolved).unwrap_or(Expression::Sequence(Vec::new()))
    }

    fn refuse_size(&mut self) -> Result<Expression> {
        let limit = match self.explored.size {
            ..=MAX_SIZE => format!("is nested more than {MAX_DEPTH} levels deep"),
            _ => format!("has more than {MAX_SIZE} parts"),
        };
        self.explored.is_refused = true;
        let name = &self.explored.callers[0].name;
        let message = format!("with the machines that it invokes written out, `{}` {limit}", name.name);
        Err(Diagnostic::error(name.span, message))
    }

    pub(super) fn operand(&mut self, frame: &Frame<'w>, behavior: &'w Behavior) -> Box<Expression> {
        Box::new(self.expression(frame, &behavior.operands[0]))
    }

    fn operands(&mut self, frame: &Frame<'w>, behavior: &'w Behavior) -> Vec<Expression> {
        behavior.operands.iter().map(|operand| self.expression(frame, operand)).collect()
    }

    fn resolve(&mut self, frame: &Frame<'w>, behavior: &'w Behavior) -> Result<Expression> {
        let any =
            |except| Expression::Any { signature: frame.signature.actions.keys().copied().collect(), except };
        Ok(match &behavior.kind {
            BehaviorKind::Invoke(invocation) => match self.invoked_machine(frame, invocation) {
                Some(machine) => self.substitute(machine, Some((frame, invocation)), invocation.span)?,
                None => Expression::Invoke(self.invocation(frame, invocation)?),
            },
            BehaviorKind::Not(invocation) => any(Some(self.negated(frame, invocation)?)),
            BehaviorKind::Any => any(None),
            BehaviorKind::Anything => Expression::Repeat { body: Box::new(any(None)), min: 0, max: None },
            BehaviorKind::Sequence => Expression::Sequence(self.operands(frame, behavior)),
            BehaviorKind::Union => Expression::Union(self.operands(frame, behavior)),
            BehaviorKind::Permutation => Expression::Permutation(Box::new(
                [0, 1].map(|at| self.expression(frame, &behavior.operands[at])),
            )),
            BehaviorKind::Parallel(composition) => {
                Expression::Parallel(*composition, self.operands(frame, behavior))
            }
            &BehaviorKind::Repeat { min, max } => {
                let body = self.operand(frame, behavior);
                if max.is_none_or(|max| max > 1) && never_accepts(&body) {
                    return Err(Diagnostic::error(
                        behavior.span,
                        "this behavior always fails, so it cannot be repeated",
                    ));
                }
                Expression::Repeat { body, min, max }
            }
            BehaviorKind::Let(variables, constraint) => {
                self.let_in(frame.clone(), variables, constraint.as_ref(), behavior)?
            }
            BehaviorKind::Bind(patterns) => {
                let patterns = patterns.iter().filter_map(|pattern| {
                    let invocation = self.invocation(frame, pattern);
                    self.or_report(invocation)
                });
                Expression::Bind(patterns.collect(), self.operand(frame, behavior))
            }
            BehaviorKind::Precondition(code) => {
                let body = self.operand(frame, behavior);
                Expression::Precondition(self.condition(frame, code)?, body)
            }
            BehaviorKind::Postcondition(code) => {
                Expression::Postcondition(self.operand(frame, behavior), self.condition(frame, code)?)
            }
            BehaviorKind::Fail => Expression::Fail(self.operand(frame, behavior), behavior.span),
            BehaviorKind::Construct(construct) => self.construct(frame, construct, behavior)?,
        })
    }

    /// A simple name is a machine if one has it. In that machine's own body it is an action.
    fn invoked_machine(
        &self,
        frame: &Frame<'w>,
        invocation: &cord::Invocation,
    ) -> Option<&'w cord::MachineDeclaration> {
        let name = &invocation.name.name;
        let is_own = self.explored.callers.last().is_some_and(|caller| caller.name.name == *name);
        let is_action = frame.signature.by_name.contains_key(name) && (is_own || invocation.phase.is_some());
        let is_simple = invocation.qualifier.is_empty() && !invocation.is_new;
        self.scripts.machines.get(name).filter(|_| is_simple && !is_action)
    }

    fn negated(&mut self, frame: &Frame<'w>, syntax: &cord::Invocation) -> Result<Invocation> {
        let name = &syntax.name.name;
        if self.invoked_machine(frame, syntax).is_some() && !frame.signature.by_name.contains_key(name) {
            return Err(Diagnostic::error(
                syntax.span,
                format!("`{name}` is a machine; only an action can be negated"),
            ));
        }
        let invocation = self.invocation(frame, syntax)?;
        if syntax.phase.is_none() && self.action(invocation.action).kind != ActionKind::Event {
            let warning =
                Diagnostic::warning(syntax.span, format!("`!{name}` excludes both its call and its return"));
            self.diagnostics
                .push(warning.with_help(format!("write `!call {name}` to say which step is meant")));
        }
        Ok(invocation)
    }

    fn let_in(
        &mut self,
        mut frame: Frame<'w>,
        declared: &[cord::Parameter],
        constraint: Option<&Constraint>,
        behavior: &'w Behavior,
    ) -> Result<Expression> {
        let (mut variables, places) = self.declare_all(&mut frame, &Vec::from_iter(declared))?;
        let body = self.operand(&frame, behavior);
        let mut code = None;
        match constraint {
            Some(Constraint::Code(embedded)) => code = Some(self.condition(&frame, embedded)?),
            Some(Constraint::Domains(domains)) => {
                for (index, domain) in self.domains(&frame, domains, &places)? {
                    match (&mut variables[index].1, domain) {
                        (free @ Pattern::Any, domain) => *free = domain,
                        (Pattern::Record(_, fields), Pattern::Record(_, more)) => fields.extend(more),
                        _ => {
                            let name = &places[index].name;
                            return Err(Diagnostic::error(
                                name.span,
                                format!("`{}` is given two domains", name.name),
                            ));
                        }
                    }
                }
            }
            None => {}
        }
        Ok(Expression::Let { variables, constraint: code, body })
    }
}

/// The values that an invocation gives, each with the index of the machine's parameter or result.
fn arguments<'a>(
    machine: &cord::MachineDeclaration,
    invocation: &'a cord::Invocation,
) -> Result<Vec<(usize, &'a cord::Value)>> {
    let (what, count) = (format!("machine `{}`", machine.name.name), machine.parameters.len());
    if invocation.phase.is_some() {
        return Err(Diagnostic::error(invocation.span, format!("{what} has no `call`, `return` or `event`")));
    }
    if invocation.arguments.as_ref().is_some_and(|arguments| arguments.len() != count) {
        return Err(wrong_count(invocation, &what, count));
    }
    if let (Some(result), None) = (&invocation.result, &machine.result) {
        return Err(Diagnostic::error(result.span, format!("{what} has no result")));
    }
    let values = invocation.arguments.iter().flatten().map(|(_, value)| value).enumerate();
    Ok(values.chain(invocation.result.iter().map(|result| (count, result))).collect())
}

/// Whether every way through the behavior ends in `fail`.
fn never_accepts(expression: &Expression) -> bool {
    match expression {
        Expression::Fail(..) => true,
        Expression::Sequence(parts) | Expression::Parallel(_, parts) => parts.iter().any(never_accepts),
        Expression::Permutation(parts) => parts.iter().any(never_accepts),
        Expression::Union(parts) => parts.iter().all(never_accepts),
        Expression::Let { body, .. }
        | Expression::Bind(_, body)
        | Expression::Precondition(_, body)
        | Expression::Postcondition(body, _) => never_accepts(body),
        _ => false,
    }
}
