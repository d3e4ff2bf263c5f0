//! Turns a machine's expression into behaviors.

use std::sync::Arc;

use mvm_compiler::machine::{Code, Composition, Construct, Expression, Invocation, Phase, VariableId};
use mvm_vm::Span;

use super::construct::Recorded;
use super::derive::{Construction, Transform};
use super::matcher::Matcher;
use super::model_program::ModelProgram;
use super::parallel::{Parallel, Sharing};
use super::scenario::{AnyStep, Invoke, Repeat, Sequence, Union};
use super::scope::{Bind, Bounded, Expanded, Let, Postcondition};
use super::signature::{Signature, symbols_of};
use super::step_matcher::StepMatcher;
use crate::semantics::machine::programs;
use crate::semantics::shared::Shared;
use crate::semantics::{Behavior, Node};

pub fn behavior(expression: &Expression, machine: &Shared) -> Node {
    Builder { machine, variables: Vec::new(), has_partner: false }.node(expression)
}

/// `operand`, with equivalent states merged.
pub fn cleaned(operand: &Expression, machine: &Shared) -> Node {
    let builder = Builder { machine, variables: Vec::new(), has_partner: false };
    builder.recorded(operand, Transform::CleanUp, None, machine.definition.span)
}

/// Whether it is a construct that explores its operand to a graph first.
pub fn is_recorded(expression: &Expression) -> bool {
    let is_direct = |construct: &Construct| {
        matches!(construct, Construct::BoundedExploration { .. } | Construct::ParameterExpansion)
    };
    matches!(expression, Expression::Construct(construct, ..) if !is_direct(construct))
}

#[derive(Clone)]
struct Builder<'m> {
    machine: &'m Shared,
    /// Those in scope.
    variables: Vec<VariableId>,
    /// Something around the expression has a say in the values of its steps.
    has_partner: bool,
}

fn node(behavior: impl Behavior + 'static, may_be_empty: bool) -> Node {
    Node { behavior: Arc::new(behavior), may_be_empty }
}

fn sequence(operands: Vec<Node>) -> Node {
    let may_be_empty = operands.iter().all(|operand| operand.may_be_empty);
    node(Sequence(operands), may_be_empty)
}

fn union(operands: Vec<Node>) -> Node {
    let may_be_empty = operands.iter().any(|operand| operand.may_be_empty);
    node(Union(operands), may_be_empty)
}

/// A behavior around `body` that accepts at most where that does.
fn around<B: Behavior + 'static>(body: Node, wrap: impl FnOnce(Node) -> B) -> Node {
    let may_be_empty = body.may_be_empty;
    node(wrap(body), may_be_empty)
}

impl Builder<'_> {
    fn node(&self, expression: &Expression) -> Node {
        let nodes =
            |operands: &[Expression]| operands.iter().map(|operand| self.node(operand)).collect::<Vec<_>>();
        let actions = &self.machine.definition.actions;
        match expression {
            Expression::Invoke(invocation) => {
                node(Invoke { steps: self.steps(invocation), span: invocation.span }, false)
            }
            Expression::Any { signature, except } => {
                let symbols = || symbols_of(actions, signature.iter().copied());
                let any = AnyStep {
                    signature: symbols().collect(),
                    starts: symbols().filter(|symbol| symbol.phase != Phase::Return).collect(),
                    except: except.iter().flat_map(|invocation| self.steps(invocation)).collect(),
                };
                node(any, false)
            }
            Expression::Sequence(operands) => sequence(nodes(operands)),
            Expression::Union(operands) => union(nodes(operands)),
            Expression::Permutation(operands) => {
                let forward = nodes(&operands[..]);
                let backward = forward.iter().rev().cloned().collect();
                union(vec![sequence(forward), sequence(backward)])
            }
            Expression::Parallel(composition, operands) => self.parallel(*composition, operands),
            Expression::Repeat { body, min, max } => {
                let body = self.node(body);
                let may_be_empty = *min == 0 || body.may_be_empty;
                node(Repeat { body, min: *min as usize, max: max.map(|max| max as usize) }, may_be_empty)
            }
            Expression::Let { variables, constraint, body } => {
                let declared = &self.machine.definition.variables;
                let matchers = variables.iter().map(|(variable, domain)| {
                    (*variable, self.machine.matcher(domain, declared[*variable].ty))
                });
                self.scope(matchers.collect(), constraint.as_ref(), body)
            }
            Expression::Precondition(code, body) => self.scope(Vec::new(), Some(code), body),
            Expression::Bind(invocations, body) => {
                let patterns: Vec<_> = invocations.iter().map(|invocation| self.steps(invocation)).collect();
                let others = Signature::all(actions)
                    .without(&patterns.iter().flatten().map(|step| step.symbol).collect());
                around(self.with_partner().node(body), |body| Bind { patterns, others, body })
            }
            Expression::Postcondition(body, code) => {
                around(self.node(body), |body| Postcondition { body, code: Ok(code.clone()) })
            }
            Expression::Fail(body, span) => {
                around(self.node(body), |body| Postcondition { body, code: Err(*span) })
            }
            Expression::ModelProgram(program) => node(ModelProgram::new(program, self.machine), true),
            Expression::Construct(construct, body, span) => self.construct(construct, body, *span),
        }
    }

    fn with_partner(&self) -> Self {
        Builder { has_partner: true, ..self.clone() }
    }

    fn steps(&self, invocation: &Invocation) -> Vec<StepMatcher> {
        StepMatcher::of(invocation, &self.machine.definition, self.machine.vm.program())
    }

    fn scope(
        &self,
        variables: Vec<(VariableId, Matcher)>,
        constraint: Option<&Code>,
        body: &Expression,
    ) -> Node {
        if variables.is_empty() && constraint.is_none() {
            return self.node(body);
        }
        let mut inner = self.clone();
        inner.variables.extend(variables.iter().map(|(variable, _)| *variable));
        around(inner.node(body), |body| Let { variables, constraint: constraint.cloned(), body })
    }

    fn parallel(&self, composition: Composition, operands: &[Expression]) -> Node {
        let mut pending: Vec<&Expression> = operands.iter().rev().collect();
        let mut operands = Vec::new();
        while let Some(operand) = pending.pop() {
            match operand {
                Expression::Parallel(inner, nested) if *inner == composition => {
                    pending.extend(nested.iter().rev())
                }
                _ => operands.push(operand),
            }
        }
        if composition != Composition::Interleaved {
            operands.sort_by_cached_key(|operand| programs(operand).next().is_some());
        }
        let sharing = match composition {
            Composition::Synchronized => Sharing::All,
            Composition::Interleaved => Sharing::None,
            Composition::SharedSynchronized => {
                let offered =
                    |operand: &&Expression| Signature::offered_by(operand, &self.machine.definition.actions);
                let offers: Vec<Signature> = operands.iter().map(offered).collect();
                let leads = offers.iter().scan(Signature::default(), |earlier, offer| {
                    let lead = offer.without(earlier);
                    *earlier = earlier.union(offer);
                    Some(lead)
                });
                Sharing::Offered { leads: leads.collect(), offers }
            }
        };
        let inner = self.with_partner();
        let operands: Vec<Node> = operands.into_iter().map(|operand| inner.node(operand)).collect();
        let may_be_empty = operands.iter().all(|operand| operand.may_be_empty);
        node(Parallel { operands, sharing }, may_be_empty)
    }

    fn construct(&self, construct: &Construct, body: &Expression, span: Span) -> Node {
        let (transform, continuation) = match construct {
            Construct::BoundedExploration { path_depth } => {
                return around(self.node(body), |body| Bounded { depth: *path_depth as usize, body });
            }
            Construct::ParameterExpansion => {
                return around(self.with_partner().node(body), Expanded);
            }
            Construct::TestCases(options) => (Transform::TestCases(*options), None),
            &Construct::AcceptingPaths { remove_non_accepting_choices } => {
                (Transform::AcceptingPaths { remove_non_accepting_choices }, None)
            }
            Construct::RequirementCoverage(options) => {
                (Transform::RequirementCoverage(options.clone()), None)
            }
            Construct::AcceptCompletion { completer } => {
                (Transform::Unfinished, Some(self.recorded(completer, Transform::Completion, None, span)))
            }
            Construct::PointShoot { shoot, goal } => (Transform::Goals(goal.clone()), Some(self.node(shoot))),
        };
        self.recorded(body, transform, continuation, span)
    }

    fn recorded(
        &self,
        body: &Expression,
        transform: Transform,
        continuation: Option<Node>,
        span: Span,
    ) -> Node {
        let operand = Builder { has_partner: false, ..self.clone() }.node(body);
        let may_be_empty = operand.may_be_empty || continuation.is_some();
        let construction = Construction { operand, expression: Arc::new(body.clone()), transform, span };
        let (variables, has_partner) = (self.variables.clone(), self.has_partner);
        let derivations = Default::default();
        node(Recorded { construction, continuation, variables, has_partner, derivations }, may_be_empty)
    }
}
