//! What the threads of a packed machine share: its schema, its code, and the shapes met so far.

use std::ops::Range;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ahash::HashMap;
use indexmap::IndexSet;

use super::assemble::Assembler;
use super::cache::traced_copy;
use super::effects::Effects;
use super::encoding::Overflows;
use super::generate::{Generator, argument_words};
use super::memo::Memoized;
use super::packer::Packer;
use super::pinning::Pinning;
use super::schema::{Register, Schema};
use super::shapes::{Shape, Shapes};
use super::{Argument, Call, Move, Plan, domains};
use crate::bytecode::{Function, Op};
use crate::code::{Code, Extension};
use crate::heap::Sharing;
use crate::optimize::{self, Constants};
use crate::program::{FuncId, NativeId, TypeKind};
use crate::scalar::Word;
use crate::snapshot::Waiting;
use crate::vm::Vm;

/// A rule is specialised for each of its rows of arguments while all copies together stay this small.
const MOST_SPECIALIZED_INSTRUCTIONS: usize = 3000;
/// Constants do less for a rule that loops, so fewer copies pay.
const MOST_SPECIALIZED_WITH_LOOPS: usize = 400;
/// Cranelift takes more than linear time on longer functions.
const MOVES_IN_A_RUN: usize = 64;

/// The generated functions: these two, a body and a step for each rule, a step for each row, and
/// then the runs and the memoised functions.
const CHECK: u32 = 0;
const GUARD: u32 = 1;
const FIRST_RULE: u32 = 2;

pub(super) struct Machine {
    pub vm: Vm,
    pub plan: Plan,
    pub schema: Schema,
    pub memoized: Vec<Memoized>,
    /// By control state.
    pub runs: Vec<Vec<Run>>,
    effects: Effects,
    /// The calls of the moves without their argument words, each with a body and a step for any words.
    rules: IndexSet<Vec<Call>, ahash::RandomState>,
    rows_of_rule: Vec<usize>,
    /// The calls of the moves, each with a step of its own.
    rows: IndexSet<Vec<Call>, ahash::RandomState>,
    specialized: Vec<OnceLock<bool>>,
    /// By control state and move.
    entries: Vec<Vec<OnceLock<Entries>>>,
    traced: OnceLock<Vm>,
    first_function: u32,
    shared: Mutex<Shared>,
}

/// The ways to make one move, each a function with the words to pass it.
#[derive(Clone)]
pub(super) struct Entries {
    /// It only makes the calls and asks the filters.
    pub body: (FuncId, Vec<Word>),
    /// It also emits the successor, and undoes its writes.
    pub step: (FuncId, Vec<Word>),
}

/// Consecutive moves that one function makes.
pub(super) struct Run {
    func: FuncId,
    control: usize,
    pub moves: Range<usize>,
    /// What its function loops over.
    tables: OnceLock<Vec<Vec<Word>>>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub shapes: Shapes,
    pub by_id: Vec<Arc<Shape>>,
    /// All that ever overflowed: an abandoned wave will meet the same values again.
    pub overflows: Overflows,
}

fn without_words(calls: &[Call]) -> Vec<Call> {
    let blank = |arg: &Argument| {
        if let Argument::Variable(..) = arg { arg.clone() } else { Argument::Word(0) }
    };
    calls.iter().map(|call| Call { func: call.func, args: call.args.iter().map(blank).collect() }).collect()
}

fn is_same_rule(a: &Move, b: &Move) -> bool {
    without_words(&a.calls) == without_words(&b.calls)
}

impl Machine {
    /// None if the plan needs the general expander.
    pub fn new(vm: &Vm, mut plan: Plan) -> Option<Machine> {
        let image = &vm.code.image;
        let first_function = image.program.functions.len() as u32;
        let guard = FuncId(first_function + GUARD);
        domains::lower_guards(&mut plan, guard);
        let moves = || plan.controls.iter().flat_map(|control| &control.moves);
        let rows: IndexSet<_, _> = moves().map(|step| step.calls.clone()).collect();
        let rules: IndexSet<_, _> = rows.iter().map(|calls| without_words(calls)).collect();
        let mut rows_of_rule = vec![0; rules.len()];
        rows.iter()
            .filter_map(|calls| rules.get_index_of(&without_words(calls)))
            .for_each(|rule| rows_of_rule[rule] += 1);

        let predicates = [&plan.filters, &plan.invariants, &plan.accepting].into_iter().flatten().copied();
        let mut cx = vm.context();
        cx.restore(&plan.initial).ok()?;
        let called = rules.iter().flatten().map(|call| call.func).filter(|&func| func != guard);
        let effects =
            Effects::of(&cx, called.chain(predicates).chain(plan.domains.iter().map(|domain| domain.func)))?;

        let outside_the_state = image.program.types.iter().any(|def| def.kind == TypeKind::Opaque)
            || image.untracked_slots.iter().any(|slot| slot.may_hold_objects(&image.program));
        let is_value = |waiting: &Waiting| image.layout(waiting.object.ty()).sharing == Sharing::Value;
        let spells_out_values = image.interner.is_closed()
            && (cx.walk.queue.iter().any(is_value)
                || image.untracked_slots.iter().any(|slot| slot.is_reference()));
        if outside_the_state
            || spells_out_values
            || image.program.strings_keep_identity()
            || !cx.exposed().is_empty()
            || !effects.spares(&cx, &Effects::of(&cx, plan.assumes.iter().copied())?)
        {
            return None;
        }
        let schema = Schema::new(image, Pinning::of(&cx, &effects), plan.controls.len(), plan.domains.len());
        let memoizes = |func: &&FuncId| {
            image.program.function(**func).memoize.is_some() && image.program.function(**func).params > 0
        };
        let memoized = (effects.reachable.iter().filter(memoizes).enumerate())
            .map(|(table, &func)| Memoized { func, table, slot: schema.memo(table) })
            .collect();
        let mut machine = Machine {
            vm: vm.clone(),
            schema,
            memoized,
            runs: Vec::new(),
            effects,
            rules,
            rows_of_rule,
            specialized: rows.iter().map(|_| OnceLock::new()).collect(),
            rows,
            entries: plan.controls.iter().map(|control| vec![OnceLock::new(); control.moves.len()]).collect(),
            traced: OnceLock::new(),
            first_function,
            shared: Mutex::default(),
            plan,
        };
        machine.extend();
        Some(machine)
    }

    /// Moves to code of its own, in which the generated functions have ids but as yet no bodies.
    fn extend(&mut self) {
        let image = Arc::clone(&self.vm.code.image);
        let declare = |params: usize, results| Function {
            name: "a step".into(),
            params: params as u32,
            results,
            ..Function::default()
        };
        let mut natives = Packer::natives();
        let guard = domains::guard(
            self.schema.offers().start,
            self.plan.domains.len(),
            NativeId((image.imports.len() + natives.len()) as u32),
        );
        natives.push(domains::evaluator());
        let mut functions = vec![declare(0, 1), guard];
        functions.extend(
            self.rules.iter().flat_map(|calls| [(); 2].map(|()| declare(argument_words(calls).len(), 0))),
        );
        functions.extend(self.rows.iter().map(|_| declare(0, 0)));
        let mut add = |function| {
            functions.push(function);
            FuncId(self.first_function + functions.len() as u32 - 1)
        };
        for (control, moves) in self.plan.controls.iter().map(|control| &control.moves).enumerate() {
            let mut ends = vec![0];
            let mut end = 0;
            for rows in moves.chunk_by(is_same_rule) {
                end += rows.len();
                ends.extend(
                    (end - ends[ends.len() - 1] >= MOVES_IN_A_RUN || end == moves.len()).then_some(end),
                );
            }
            let run = |ends: &[usize]| Run {
                func: add(declare(0, 0)),
                control,
                moves: ends[0]..ends[1],
                tables: OnceLock::new(),
            };
            self.runs.push(ends.windows(2).map(run).collect());
        }
        let mut replacements = HashMap::default();
        for memoized in &self.memoized {
            let miss = NativeId((image.imports.len() + natives.len()) as u32);
            natives.push(memoized.miss());
            replacements
                .insert(memoized.func, add(memoized.lookup(image.program.function(memoized.func), miss)));
        }
        let constants = Constants {
            statics: self.schema.pinning.cells.iter().map(|cell| cell.known).collect(),
            replacements,
        };
        let static_words = self.schema.memo(self.memoized.len()) as usize;
        self.vm = Vm {
            code: Arc::new(Code::new(
                image,
                Some(Extension { functions, natives, constants, static_words, bodies: None }),
            )),
        };
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn generator(&self) -> Generator<'_> {
        let commit = NativeId(self.vm.code.image.imports.len() as u32);
        let roll_back = NativeId(commit.0 + 1);
        Generator {
            code: &self.vm.code,
            plan: &self.plan,
            schema: &self.schema,
            effects: &self.effects,
            commit,
            roll_back,
        }
    }

    /// The function that gives a state's verdict.
    pub fn check(&self) -> FuncId {
        let func = FuncId(self.first_function + CHECK);
        self.vm.code.define(func, || self.generator().check(func));
        func
    }

    pub fn most_moves(&self) -> usize {
        self.entries.iter().map(Vec::len).max().unwrap_or(0)
    }

    /// The same functions, which report what they read.
    pub fn traced(&self) -> &Vm {
        self.traced.get_or_init(|| traced_copy(&self.vm, self.schema.shadow()))
    }

    #[inline]
    pub fn entries(&self, control: usize, position: usize) -> &Entries {
        self.entries[control][position]
            .get_or_init(|| self.make_entries(&self.plan.controls[control].moves[position].calls))
    }

    fn make_entries(&self, calls: &[Call]) -> Entries {
        let (code, generator) = (&self.vm.code, self.generator());
        let rule = self.rules.get_index_of(&without_words(calls)).expect("each move's rule is listed");
        let row = self.rows.get_index_of(calls).expect("each move's row is listed");
        let [body_id, any_words, own] = [2 * rule, 2 * rule + 1, 2 * self.rules.len() + row]
            .map(|at| FuncId(self.first_function + FIRST_RULE + at as u32));
        let (body, words) = (code.define(body_id, || generator.body(body_id, calls)), argument_words(calls));
        let specialize = || {
            let most =
                if body.has_loop() { MOST_SPECIALIZED_WITH_LOOPS } else { MOST_SPECIALIZED_INSTRUCTIONS };
            let fits = body.size() * self.rows_of_rule[rule] <= most || words.is_empty();
            let special = fits
                .then(|| generator.specialize(body_id, body, calls))
                .filter(|special| generator.can_embed(special));
            special.map(|special| code.define(own, || generator.step(body_id, &special))).is_some()
        };
        let step = if *self.specialized[row].get_or_init(specialize) {
            (own, Vec::new())
        } else {
            code.define(any_words, || generator.step(body_id, body));
            (any_words, words.clone())
        };
        Entries { body: (body_id, words), step }
    }

    /// The function that makes a run's moves, with their steps inlined.
    pub fn run(&self, run: &Run) -> FuncId {
        self.vm.code.define(run.func, || {
            let mut code = Assembler::new("the steps of a state", 0, 0);
            let (mut places, mut tables) = (Vec::new(), Vec::new());
            let moves = &self.plan.controls[run.control].moves;
            let steps: Vec<_> =
                run.moves.clone().map(|at| (&self.entries(run.control, at).step, moves[at].next)).collect();
            for rows in steps.chunk_by(|a, b| a.0.0 == b.0.0) {
                let func = rows[0].0.0;
                let table: Vec<Word> = rows
                    .iter()
                    .flat_map(|((_, words), next)| words.iter().copied().chain([Word::from(*next)]))
                    .collect();
                code.each_row(&table, rows.len(), |code, mut args| {
                    if let (Some(src), 2..) = (args.pop(), self.plan.controls.len()) {
                        code.push(Op::StoreStatic { slot: self.schema.register(Register::NextControl), src });
                    }
                    // A step for any words is inlined only where a loop uses the copy often.
                    let inlines = args.is_empty() || rows.len() > 2;
                    let place = code.push(Op::Call { func, args, results: Vec::new() });
                    places.extend(inlines.then_some((place, func)));
                });
                tables.push(table);
            }
            run.tables.get_or_init(|| tables);
            code.push(Op::Return { values: Vec::new() });
            for ((block, position), func) in places.into_iter().rev() {
                optimize::splice(&mut code.function, block, position, func, self.vm.code.optimized(func));
            }
            optimize::tidy(&mut code.function);
            code.function
        });
        run.func
    }
}
