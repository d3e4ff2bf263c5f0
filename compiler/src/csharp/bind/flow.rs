//! Checks that variables are assigned before they are read, and that control ends where it may.
//!
//! One pass is enough, since a jump backwards brings no variable that was not assigned the first time.

use ahash::HashMap;
use mvm_vm::Span;

use crate::csharp::Constant;
use crate::csharp::problem::{Problem, with_stack};
use crate::csharp::symbols::{Member, Symbols, Ty};
use crate::csharp::tree::{Body, Expr, ExprKind, Function, LabelId, LocalId, Stmt};

/// The variables that may have no value yet, in order; `None` where control cannot be.
type State = Option<Vec<LocalId>>;

fn join(a: State, b: State) -> State {
    match (a, b) {
        (Some(mut a), Some(b)) => {
            a.extend(b);
            a.sort_unstable();
            a.dedup();
            Some(a)
        }
        (a, b) => a.or(b),
    }
}

/// What either way assigns counts as assigned. C# follows a `bool` through `?.`, `??`, `?:` and
/// `== true`, which are sugar by now, so the check errs on the side of accepting.
fn join_leniently(a: State, b: State) -> State {
    match (a, b) {
        (Some(a), Some(b)) => Some(unassigned_in_both(a, &b)),
        (a, b) => a.or(b),
    }
}

fn unassigned_in_both(mut a: Vec<LocalId>, b: &[LocalId]) -> Vec<LocalId> {
    a.retain(|local| b.binary_search(local).is_ok());
    a
}

pub(super) fn check(body: &Body, sym: &Symbols) -> Vec<Problem> {
    let mut reachable = vec![0];
    reachable.extend(body.functions.iter().flat_map(|function| &function.inner));
    reachable.sort_unstable();
    reachable.dedup();
    let problems_of = |id: usize| {
        let function = &body.functions[id];
        let mut flow = Flow::through(function, body, sym);
        if flow.state.is_some() && function.returns != Ty::VOID && function.yields.is_none() {
            flow.problems.push(Problem::error(function.span, "not every path returns a value"));
        }
        flow.leave(function.span);
        flow.problems
    };
    reachable.into_iter().flat_map(problems_of).collect()
}

pub(super) fn runs_off_its_end(function: &Function, body: &Body, sym: &Symbols) -> bool {
    Flow::through(function, body, sym).state.is_some()
}

struct Flow<'a, 'w> {
    sym: &'a Symbols<'w>,
    body: &'a Body,
    function: &'a Function,
    state: State,
    at_labels: HashMap<LabelId, State>,
    /// How many `finally` blocks will run, and may assign variables, before a jump arrives.
    pending_finally: usize,
    problems: Vec<Problem>,
}

impl<'a, 'w> Flow<'a, 'w> {
    fn through(function: &'a Function, body: &'a Body, sym: &'a Symbols<'w>) -> Self {
        let state = Some(Vec::new());
        let mut flow = Flow {
            sym,
            body,
            function,
            state,
            at_labels: HashMap::default(),
            pending_finally: 0,
            problems: Vec::new(),
        };
        for &param in &function.out_params {
            flow.unassign(param);
        }
        flow.statements(&function.body);
        flow
    }

    fn unassign(&mut self, id: LocalId) {
        let local = &self.body.locals[id];
        let has_no_fields = || {
            local.ty.keyword().is_none()
                && self.sym.is_value_type(local.ty)
                && !self.sym.is_enum(local.ty)
                && self.sym.instance_fields(local.ty).is_empty()
        };
        // A local function may be what assigns a captured variable.
        if let Some(unassigned) = &mut self.state
            && let Err(position) = unassigned.binary_search(&id)
            && !(local.name.is_empty() || local.needs_cell() || has_no_fields())
        {
            unassigned.insert(position, id);
        }
    }

    /// Gives whether the variable had no value.
    fn assign(&mut self, id: LocalId) -> bool {
        let position = self.state.as_ref().and_then(|unassigned| unassigned.binary_search(&id).ok());
        self.state.as_mut().zip(position).map(|(unassigned, position)| unassigned.remove(position)).is_some()
    }

    fn leave(&mut self, span: Span) {
        for &param in &self.function.out_params {
            if self.assign(param) && self.pending_finally == 0 {
                let name = &self.body.locals[param].name;
                self.problems.push(Problem::error(
                    span,
                    format!("the `out` parameter `{name}` is not assigned on every path"),
                ));
            }
        }
        self.state = None;
    }

    fn jump(&mut self, label: LabelId, state: State) {
        let earlier = self.at_labels.remove(&label).flatten();
        self.at_labels.insert(label, join(earlier, state));
    }

    fn statements(&mut self, statements: &[Stmt]) {
        for statement in statements {
            with_stack(|| self.statement(statement));
        }
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Expr(value) | Stmt::Yield(value) => self.value(value),
            Stmt::Let(local, value) => {
                self.value(value);
                self.assign(*local);
            }
            Stmt::Block(locals, statements) => {
                for &local in locals.iter().filter(|&&local| self.body.locals[local].starts_empty) {
                    self.unassign(local);
                }
                self.statements(statements);
                for &local in locals {
                    self.assign(local);
                }
            }
            Stmt::If(arms, otherwise) => {
                self.alternatives(arms, otherwise, join, |this, arm| this.statements(arm))
            }
            Stmt::Label(label, _) => {
                self.state = join(self.state.take(), self.at_labels.remove(label).flatten());
            }
            Stmt::Goto(label) => {
                let state = self.state.take();
                self.jump(*label, state);
            }
            Stmt::Switch(input, cases, otherwise) => {
                self.value(input);
                let state = self.state.take();
                let mut targets: Vec<LabelId> = cases.iter().map(|case| case.1).chain([*otherwise]).collect();
                if let Some(word) = input.constant().and_then(Constant::word) {
                    targets =
                        vec![cases.iter().find(|case| case.0 == word).map_or(*otherwise, |case| case.1)];
                }
                for label in targets {
                    self.jump(label, state.clone());
                }
            }
            Stmt::Return(value, span) => {
                value.iter().for_each(|value| self.value(value));
                self.leave(*span);
            }
            Stmt::Catch(body, _, handler) => {
                let before = self.state.clone();
                self.statements(body);
                let after = std::mem::replace(&mut self.state, before);
                self.statements(handler);
                self.state = join(after, self.state.take());
            }
            Stmt::Finally(body, finally) => self.with_finally(body, finally),
            Stmt::DeadEnd(span, message) => {
                if self.state.take().is_some() {
                    self.problems.push(Problem::error(*span, *message));
                }
            }
        }
    }

    fn with_finally(&mut self, body: &[Stmt], finally: &[Stmt]) {
        let before = self.state.clone();
        let earlier_jumps = std::mem::take(&mut self.at_labels);
        self.pending_finally += 1;
        self.statements(body);
        self.pending_finally -= 1;
        let after_body = std::mem::replace(&mut self.state, before);
        let jumps_out = std::mem::replace(&mut self.at_labels, earlier_jumps);
        self.statements(finally);
        let by_finally = self.state.take();
        let after_finally = |state: State| Some(unassigned_in_both(state?, by_finally.as_ref()?));
        for (label, state) in jumps_out {
            self.jump(label, after_finally(state));
        }
        self.state = after_finally(after_body);
    }

    fn alternatives<T>(
        &mut self,
        arms: &[(Expr, T)],
        otherwise: &T,
        join: fn(State, State) -> State,
        mut walk: impl FnMut(&mut Self, &T),
    ) {
        let mut after = None;
        for (condition, arm) in arms {
            let when_false;
            (self.state, when_false) = self.condition(condition);
            walk(self, arm);
            after = join(after, std::mem::replace(&mut self.state, when_false));
        }
        walk(self, otherwise);
        self.state = join(after, self.state.take());
    }

    /// The states in which the condition is true and false.
    fn condition(&mut self, condition: &Expr) -> (State, State) {
        with_stack(|| match &condition.kind {
            ExprKind::Const(Constant::Bool(true)) => (self.state.take(), None),
            ExprKind::Const(Constant::Bool(false)) => (None, self.state.take()),
            ExprKind::Not(inner) => {
                let (when_true, when_false) = self.condition(inner);
                (when_false, when_true)
            }
            ExprKind::Logical(is_and, operands) => {
                let mut decided = None;
                for operand in operands {
                    let (when_true, when_false) = self.condition(operand);
                    let (goes_on, ends) =
                        if *is_and { (when_true, when_false) } else { (when_false, when_true) };
                    (self.state, decided) = (goes_on, join(decided, ends));
                }
                if *is_and { (self.state.take(), decided) } else { (decided, self.state.take()) }
            }
            ExprKind::Sequence(setup, last) => {
                self.statements(setup);
                self.condition(last)
            }
            _ => {
                self.value(condition);
                (self.state.clone(), self.state.take())
            }
        })
    }

    fn values<'e>(&mut self, values: impl IntoIterator<Item = &'e Expr>) {
        for value in values {
            self.value(value);
        }
    }

    /// Walks what a variable's place depends on. Writing a field of a struct counts as writing all of it.
    fn place(&mut self, variable: &Expr) -> Option<LocalId> {
        match &variable.kind {
            ExprKind::Local(local) => return Some(*local),
            ExprKind::Field(Some(outer), _) if self.sym.is_value_type(outer.ty) => {
                return with_stack(|| self.place(outer));
            }
            _ => self.value(variable),
        }
        None
    }

    fn arguments(&mut self, method: Member, args: &[Expr]) {
        let signature = self.sym.declared_signature(method.id);
        let is_out = |at: usize| signature.as_ref().is_ok_and(|signature| signature.params[at].is_out());
        let mut written = Vec::new();
        for (position, arg) in args.iter().enumerate() {
            match &arg.kind {
                ExprKind::Ref(variable) if is_out(position) => written.extend(self.place(variable)),
                _ => self.value(arg),
            }
        }
        for local in written {
            self.assign(local);
        }
    }

    fn value(&mut self, value: &Expr) {
        with_stack(|| match &value.kind {
            ExprKind::Local(local) => {
                if self.assign(*local) {
                    let name = &self.body.locals[*local].name;
                    self.problems.push(Problem::error(
                        value.span,
                        format!("`{name}` may be read before it is assigned"),
                    ));
                }
            }
            ExprKind::Assign(variable, assigned) => {
                let local = self.place(variable);
                self.value(assigned);
                local.map(|local| self.assign(local));
            }
            ExprKind::Call(call) | ExprKind::MethodDelegate(call) => {
                self.values(&call.receiver);
                self.arguments(call.method, &call.args);
            }
            ExprKind::New(constructor, args) => self.arguments(*constructor, args),
            ExprKind::Logical(..) | ExprKind::Not(_) => {
                let (when_true, when_false) = self.condition(value);
                self.state = join_leniently(when_true, when_false);
            }
            ExprKind::Choose(arms, otherwise) => {
                self.alternatives(arms, otherwise, join_leniently, Self::value)
            }
            ExprKind::Sequence(setup, last) => {
                self.statements(setup);
                self.value(last);
            }
            ExprKind::Throw(exception) => {
                self.value(exception);
                self.state = None;
            }
            ExprKind::Trap(_) => self.state = None,
            ExprKind::Field(receiver, _) => self.values(receiver.as_deref()),
            ExprKind::Compose(values) | ExprKind::ArrayOf(values) => self.values(values),
            ExprKind::Element(a, b) | ExprKind::Arithmetic(_, a, b) | ExprKind::Compare(_, a, b) => {
                self.values([&**a, b])
            }
            ExprKind::Length(inner)
            | ExprKind::Ref(inner)
            | ExprKind::Copy(inner)
            | ExprKind::NewArray(inner)
            | ExprKind::Convert(inner, _)
            | ExprKind::Cast(inner)
            | ExprKind::IsNull(inner)
            | ExprKind::IsInstance(inner, _) => self.value(inner),
            ExprKind::Const(_) | ExprKind::Default | ExprKind::NewOfParameter | ExprKind::Lambda(_) => {}
        });
    }
}
