//! What a machine's definition holds, for those who plan it or report on it.

use ahash::HashSet;
use indexmap::IndexSet;
use mvm_compiler::machine::{ActionId, Code, Construct, Expression, Invocation, Pattern, Phase};
use mvm_vm::open::CAPTURE_NATIVES;
use mvm_vm::{FuncId, Op, Program, Reg, Span};

use super::machine::programs;
use super::operators::signature::descendants;
use super::shared::Shared;

fn invocations(expression: &Expression) -> impl Iterator<Item = &Invocation> {
    descendants(expression).flat_map(|part| match part {
        Expression::Invoke(invocation) | Expression::Any { except: Some(invocation), .. } => {
            std::slice::from_ref(invocation)
        }
        Expression::Bind(invocations, _) => invocations,
        _ => &[],
    })
}

fn add_code(pattern: &Pattern, found: &mut Vec<FuncId>) {
    match pattern {
        Pattern::Computed(code) | Pattern::Members(code) => found.push(code.function),
        Pattern::Record(_, fields) => fields.iter().for_each(|(_, field)| add_code(field, found)),
        Pattern::Collection(parts) | Pattern::OneOf(parts) => {
            parts.iter().for_each(|part| add_code(part, found))
        }
        Pattern::Range(ends) => ends.iter().for_each(|end| add_code(end, found)),
        _ => {}
    }
}

/// The functions that an expression may call, beside its rules.
pub fn code_around_rules(expression: &Expression) -> Vec<FuncId> {
    let (mut found, mut patterns) = (Vec::new(), Vec::<&Pattern>::new());
    patterns.extend(invocations(expression).flat_map(|invocation| &invocation.slots));
    for part in descendants(expression) {
        let code: Option<&Code> = match part {
            Expression::Let { variables, constraint, .. } => {
                patterns.extend(variables.iter().map(|(_, domain)| domain));
                constraint.as_ref()
            }
            Expression::Precondition(code, _)
            | Expression::Postcondition(_, code)
            | Expression::Construct(Construct::PointShoot { goal: code, .. }, ..) => Some(code),
            _ => None,
        };
        found.extend(code.map(|code| code.function));
    }
    for program in programs(expression) {
        for rule in &program.rules {
            patterns.extend(rule.parameters.iter().flat_map(|parameter| &parameter.domain));
            patterns.extend(&rule.action.slots);
        }
        patterns
            .extend(program.constraints.iter().flat_map(|clause| &clause.domains).map(|(_, domain)| domain));
        patterns.extend(program.type_domains.iter().map(|(_, domain)| domain));
        found.extend(program.constraints.iter().filter_map(|clause| clause.code));
        let predicates = [&program.invariants, &program.filters, &program.accepting_conditions];
        found.extend(predicates.into_iter().flatten().map(|predicate| predicate.function));
    }
    patterns.into_iter().for_each(|pattern| add_code(pattern, &mut found));
    found
}

impl Shared {
    /// Whether anything but a label depends on what a rule for this action gives back.
    pub fn looks_at_outputs(&self, expression: &Expression, action: ActionId) -> bool {
        let slots = &self.definition.actions[action].slots;
        let is_output = |at: usize| slots[at].role.is_in(Phase::Return) || slots[at].role.is_in(Phase::Event);
        let mentions = |invocation: &Invocation| {
            let mut patterns = invocation.slots.iter().enumerate();
            invocation.action == action
                && patterns.any(|(at, pattern)| is_output(at) && !matches!(pattern, Pattern::Any))
        };
        let mut rules = programs(expression).flat_map(|program| &program.rules).map(|rule| &rule.action);
        invocations(expression).any(mentions)
            || rules.any(|rule| rule.action == action && rule.phase == Some(Phase::Return))
            || slots.iter().any(|slot| self.vm.program().may_hold_objects(slot.ty))
            || self.definition.actions[action].phases() == [Phase::Event]
    }

    /// The requirements that its rules name by literals, each with a place where one does.
    pub fn named_requirements(&self) -> Vec<(String, Span)> {
        let program = self.vm.program();
        let rules = programs(&self.definition.body).flat_map(|program| &program.rules);
        let mut functions: IndexSet<FuncId> = rules.map(|rule| rule.function).collect();
        let mut done = 0;
        while let Some(&function) = functions.get_index(done) {
            done += 1;
            let callees = program.function(function).blocks.iter().flat_map(|block| &block.instrs);
            functions.extend(
                callees.filter_map(
                    |instr| {
                        if let Op::Call { func, .. } = instr.op { Some(func) } else { None }
                    },
                ),
            );
        }
        // The parameters that end up as a requirement's id.
        let (mut ids, mut found) = (HashSet::<(FuncId, usize)>::default(), indexmap::IndexMap::new());
        let mut known = usize::MAX;
        while std::mem::replace(&mut known, ids.len()) != ids.len() {
            for &function in &functions {
                for (id, span) in ids_passed(program, function, &ids) {
                    match id {
                        Passed::Parameter(at) => _ = ids.insert((function, at)),
                        Passed::Literal(text) => _ = found.entry(text).or_insert(span),
                    }
                }
            }
        }
        found.into_iter().collect()
    }
}

#[derive(Clone)]
enum Passed {
    Parameter(usize),
    Literal(String),
}

/// What `function` passes where a requirement's id is taken.
fn ids_passed(program: &Program, function: FuncId, ids: &HashSet<(FuncId, usize)>) -> Vec<(Passed, Span)> {
    let (function, mut passed) = (program.function(function), Vec::new());
    let mut holds: ahash::HashMap<Reg, Passed> =
        (0..function.params).map(|at| (Reg(at), Passed::Parameter(at as usize))).collect();
    for instr in function.blocks.iter().flat_map(|block| &block.instrs) {
        let mut pass = |reg: &Reg| passed.extend(holds.get(reg).map(|id| (id.clone(), instr.site.span)));
        match &instr.op {
            Op::CallNative { native, args, .. }
                if program.natives[native.index()].name.starts_with(CAPTURE_NATIVES) =>
            {
                pass(&args[0])
            }
            Op::Call { func, args, .. } => args
                .iter()
                .enumerate()
                .filter(|&(at, _)| ids.contains(&(*func, at)))
                .for_each(|(_, reg)| pass(reg)),
            &Op::Literal { dst, string } => {
                holds
                    .insert(dst, Passed::Literal(String::from_utf16_lossy(&program.strings[string.index()])));
            }
            Op::Move { dst, src } => _ = holds.get(src).cloned().map(|id| holds.insert(*dst, id)),
            _ => {}
        }
    }
    passed
}
