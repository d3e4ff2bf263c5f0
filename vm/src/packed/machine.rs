//! What the threads of a packed machine share: its schema, its code, and the shapes met so far.

use std::ops::Range;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ahash::{HashMap, HashSet};

use super::Setting;
use super::assemble::Assembler;
use super::cache::traced_copy;
use super::control::{Control, Move};
use super::domains::{Domain, MOST_DOMAINS};
use super::effects::Effects;
use super::encoding::Overflows;
use super::generate::Generator;
use super::memo::Memoized;
use super::moves::Task;
use super::pinning::Pinning;
use super::schema::Schema;
use super::services::Service;
use super::shapes::{Shape, Shapes};
use crate::bytecode::{Function, Kind, Op};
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

/// Room for generated functions: some for each function of the setting, and the rest for those
/// that only make it faster.
const NEEDED_PER_FUNCTION: usize = 8;
const OPTIONAL_FUNCTIONS: usize = 768;

/// Why a machine's states cannot be packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unpackable {
    #[error("its state holds objects that are no part of it, such as those of a `NativeType`")]
    ObjectsOutside,
    #[error("its code compares strings by reference")]
    StringIdentity,
    #[error("it has made more strings and collections than snapshots can name")]
    TooManyValues,
    #[error("no memory is left for that")]
    NoMemory,
}

pub(super) struct PackedMachine {
    pub vm: Vm,
    pub setting: Setting,
    pub schema: Schema,
    pub memoized: Vec<Memoized>,
    pub effects: Effects,
    traced: OnceLock<Vm>,
    check: OnceLock<Option<FuncId>>,
    /// The generated functions that have been declared, and how many of those were optional.
    declared: AtomicUsize,
    optional: AtomicUsize,
    controls: AtomicU32,
    catalog: Mutex<Catalog>,
    shared: Mutex<Shared>,
}

/// The code that tasks have been given.
#[derive(Default)]
struct Catalog {
    rules: HashMap<Task, Arc<Rule>>,
    rows: HashMap<Task, Arc<Row>>,
    /// By the addresses of their rows.
    programs: HashMap<Vec<usize>, Arc<Program>>,
}

/// The code for all tasks of one form. Both functions take a task's words.
struct Rule {
    form: Task,
    /// It only asks the guards, makes the calls and asks the filters.
    body: FuncId,
    /// It also emits the successor, and undoes its writes. It takes the move's position first.
    step: FuncId,
    rows: AtomicUsize,
}

/// The code for one task.
pub(super) struct Row {
    /// It keeps alive what the words point at.
    pub task: Task,
    rule: Arc<Rule>,
    pub words: Vec<Word>,
    /// A step that takes no words, if the rule is small enough to be copied.
    specialized: OnceLock<Option<FuncId>>,
}

/// The code for a list of tasks.
pub(super) struct Program {
    pub rows: Vec<Arc<Row>>,
    runs: OnceLock<Vec<Run>>,
    pub visits: AtomicU32,
}

/// Consecutive moves, and the function that makes them all, if there was room for one.
pub(super) struct Run {
    pub func: Option<FuncId>,
    pub moves: Range<usize>,
    /// What its function loops over.
    _tables: Vec<Vec<Word>>,
}

#[derive(Default)]
pub(super) struct Shared {
    pub shapes: Shapes,
    pub by_id: Vec<Arc<Shape>>,
    /// All that ever overflowed: an abandoned wave will meet the same values again.
    pub overflows: Overflows,
    /// The fixed fields that have had their one chance to be spread.
    pub unspreadable: HashSet<usize>,
}

impl PackedMachine {
    pub fn new(vm: &Vm, setting: Setting) -> Result<PackedMachine, Unpackable> {
        let (image, mut cx) = (&vm.code.image, vm.context());
        cx.restore(&setting.origin).map_err(|_| Unpackable::NoMemory)?;
        if image.program.types.iter().any(|def| def.kind == TypeKind::Opaque)
            || image.untracked_slots.iter().any(|slot| slot.may_hold_objects(&image.program))
        {
            return Err(Unpackable::ObjectsOutside);
        }
        if image.program.strings_keep_identity() {
            return Err(Unpackable::StringIdentity);
        }
        let is_value = |waiting: &Waiting| image.layout(waiting.object.ty()).sharing == Sharing::Value;
        if image.interner.is_closed()
            && (cx.walk.queue.iter().any(is_value)
                || image.untracked_slots.iter().any(|slot| slot.is_reference()))
        {
            return Err(Unpackable::TooManyValues);
        }
        let effects = Effects::of(&cx, setting.functions.iter().copied());
        let schema = Schema::new(image, Pinning::of(&cx, &effects, setting.exposes_objects));
        let memoizes = |func: &&FuncId| {
            image.program.function(**func).memoize.is_some() && image.program.function(**func).params > 0
        };
        let memoized: Vec<_> = (effects.reachable.iter().filter(memoizes).enumerate())
            .map(|(table, &func)| Memoized { func, table, slot: schema.memo(table) })
            .collect();
        let vm = extended(vm, &schema, &memoized, (setting.functions.len() + 1) * NEEDED_PER_FUNCTION);
        // The rules are observed before any step is made of them.
        vm.expect_calls(setting.functions.clone());
        Ok(PackedMachine {
            vm,
            declared: (2 * memoized.len()).into(),
            optional: 0.into(),
            controls: 0.into(),
            setting,
            schema,
            memoized,
            effects,
            traced: OnceLock::new(),
            check: OnceLock::new(),
            catalog: Mutex::default(),
            shared: Mutex::default(),
        })
    }

    pub fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn generator(&self) -> Generator<'_> {
        Generator { code: &self.vm.code, schema: &self.schema, effects: &self.effects }
    }

    /// The id of a function that has no body yet, if there is room for one.
    fn declare(&self, params: usize, results: u32) -> Option<FuncId> {
        let (code, index) = (&self.vm.code, self.declared.fetch_add(1, Relaxed));
        let function =
            Function { name: "a step".into(), params: params as u32, results, ..Function::default() };
        code.extension.as_ref()?.functions.get(index)?.get_or_init(|| function);
        Some(FuncId((code.image.program.functions.len() + index) as u32))
    }

    fn declare_optional(&self, params: usize) -> Option<FuncId> {
        (self.optional.fetch_add(1, Relaxed) < OPTIONAL_FUNCTIONS).then(|| self.declare(params, 0))?
    }

    /// The function that gives a state's verdict, if there are any conditions.
    pub fn check(&self) -> Option<FuncId> {
        let Setting { invariants, accepting, .. } = &self.setting;
        *self.check.get_or_init(|| {
            invariants.iter().chain(accepting.iter().flatten()).next()?;
            let func = self.declare(0, 1).expect("it is declared first");
            self.vm.code.define(func, || self.generator().check(func, invariants, accepting));
            Some(func)
        })
    }

    /// The same functions, which report what they read.
    pub fn traced(&self) -> &Vm {
        self.traced.get_or_init(|| traced_copy(&self.vm, self.schema.shadow()))
    }

    /// None if there are too many moves, domains or kinds of task.
    pub fn control(
        self: &Arc<Self>,
        moves: Vec<Move>,
        domains: Vec<(Arc<Domain>, usize)>,
        is_checked: bool,
    ) -> Option<Control> {
        (moves.len() <= Control::MOST_MOVES && domains.len() <= MOST_DOMAINS).then_some(())?;
        let catalog = &mut *self.catalog.lock().unwrap_or_else(PoisonError::into_inner);
        let rows: Vec<_> = moves.iter().map(|step| self.row(catalog, &step.task)).collect::<Option<_>>()?;
        let addresses = rows.iter().map(|row| Arc::as_ptr(row).addr()).collect();
        // Most machines have one list of moves, and a run that has come to packing will use it often.
        let is_hot = catalog.programs.is_empty();
        let visits = if is_hot { u32::MAX } else { 0 };
        if is_hot {
            self.prepare_soon(rows.clone());
        }
        let program = || Arc::new(Program { rows, runs: OnceLock::new(), visits: visits.into() });
        Some(Control {
            serial: self.controls.fetch_add(1, Relaxed),
            is_checked,
            domains,
            keys: moves.iter().map(|step| step.key).collect(),
            may_repeat: moves.array_windows().any(|[a, b]| a.key == b.key && !b.choices.is_empty()),
            program: Arc::clone(catalog.programs.entry(addresses).or_insert_with(program)),
            choices: moves.into_iter().map(|step| step.choices).collect(),
        })
    }

    /// Has steps made in the background. It starts from the end, as the explorer starts from the front.
    fn prepare_soon(self: &Arc<Self>, rows: Vec<Arc<Row>>) {
        let Some(background) = self.vm.code.image.background() else { return };
        let machine = Arc::downgrade(self);
        background.run(move || {
            rows.iter()
                .rev()
                .try_for_each(|row| machine.upgrade().map(|machine| _ = machine.step(row, true)));
        });
    }

    fn row(&self, catalog: &mut Catalog, task: &Task) -> Option<Arc<Row>> {
        if let Some(row) = catalog.rows.get(task) {
            return Some(Arc::clone(row));
        }
        let (form, words): (_, Vec<_>) = (task.form(), task.words().into_iter().map(|word| word.1).collect());
        if !catalog.rules.contains_key(&form) {
            let results = task.outputs.iter().map(|output| self.vm.program().words(output.ty)).sum();
            let (body, step) = (self.declare(words.len(), results)?, self.declare(1 + words.len(), 0)?);
            catalog
                .rules
                .insert(form.clone(), Arc::new(Rule { form: form.clone(), body, step, rows: 0.into() }));
        }
        let rule = Arc::clone(&catalog.rules[&form]);
        rule.rows.fetch_add(1, Relaxed);
        let row = Arc::new(Row { task: task.clone(), rule, words, specialized: OnceLock::new() });
        catalog.rows.insert(task.clone(), Arc::clone(&row));
        Some(row)
    }

    /// The function that makes a row's calls and gives its outputs, when it is given the row's words.
    pub fn body(&self, row: &Row) -> FuncId {
        let Rule { ref form, body, .. } = *row.rule;
        self.vm.code.define(body, || self.generator().body(body, form));
        body
    }

    /// The function that makes a move, with the words to pass after the move's position. Only one
    /// that `is_hot` is worth a copy of its own.
    #[inline]
    pub fn step<'a>(&self, row: &'a Row, is_hot: bool) -> (FuncId, &'a [Word]) {
        if is_hot && let Some(func) = *row.specialized.get_or_init(|| self.specialize(row)) {
            return (func, &[]);
        }
        let (code, rule) = (&self.vm.code, &*row.rule);
        code.define(rule.step, || {
            self.generator().step(rule.body, code.optimized(self.body(row)), &rule.form)
        });
        (rule.step, &row.words)
    }

    fn specialize(&self, row: &Row) -> Option<FuncId> {
        let (func, generator) = (self.body(row), self.generator());
        let body = self.vm.code.optimized(func);
        let most = if body.has_loop() { MOST_SPECIALIZED_WITH_LOOPS } else { MOST_SPECIALIZED_INSTRUCTIONS };
        if row.words.is_empty() || body.size() * row.rule.rows.load(Relaxed) > most {
            return None;
        }
        let special =
            Some(generator.specialize(func, body, &row.task)).filter(|it| generator.can_embed(it))?;
        let own = self.declare_optional(1)?;
        self.vm.code.define(own, || generator.step(func, &special, &row.task));
        Some(own)
    }

    /// The moves of a program, in runs that end where a rule's rows do.
    #[inline]
    pub fn runs<'a>(&self, program: &'a Program) -> &'a [Run] {
        program.runs.get_or_init(|| {
            let (mut runs, mut start, mut end) = (Vec::new(), 0, 0);
            for rows in program.rows.chunk_by(|a, b| Arc::ptr_eq(&a.rule, &b.rule)) {
                end += rows.len();
                if end - start >= MOVES_IN_A_RUN || end == program.rows.len() {
                    runs.push(self.run(program, std::mem::replace(&mut start, end)..end));
                }
            }
            runs
        })
    }

    /// Makes the function for some moves, with their steps inlined.
    fn run(&self, program: &Program, moves: Range<usize>) -> Run {
        let Some(own) = self.declare_optional(0) else {
            return Run { func: None, moves, _tables: Vec::new() };
        };
        let mut code = Assembler::new("the steps of a state", 0, 0);
        let (mut places, mut tables) = (Vec::new(), Vec::new());
        let steps: Vec<_> = moves.clone().map(|at| (self.step(&program.rows[at], true), at)).collect();
        for rows in steps.chunk_by(|a, b| a.0.0 == b.0.0) {
            let (func, takes_words) = (rows[0].0.0, !rows[0].0.1.is_empty());
            let words = rows.iter().flat_map(|&((_, words), at)| [&[at as Word], words].concat());
            let table: Vec<Word> = words.collect();
            code.each_row(&table, rows.len(), |code, mut args| {
                if let [(_, at)] = *rows {
                    args[0] = code.fixed((Kind::Number, at as Word));
                }
                // A step for any words is inlined only where a loop uses the copy often.
                let place = code.push(Op::Call { func, args, results: Vec::new() });
                places.extend((!takes_words || rows.len() > 2).then_some((place, func)));
            });
            tables.push(table);
        }
        code.push(Op::Return { values: Vec::new() });
        for ((block, position), func) in places.into_iter().rev() {
            optimize::splice(&mut code.function, block, position, func, self.vm.code.optimized(func));
        }
        self.vm.code.define(own, || optimize::polish(&self.vm.code, code.function));
        Run { func: Some(own), moves, _tables: tables }
    }
}

/// Code of the machine's own, with room for `needed` generated functions and the optional ones.
fn extended(vm: &Vm, schema: &Schema, memoized: &[Memoized], needed: usize) -> Vm {
    let image = Arc::clone(&vm.code.image);
    let (mut natives, mut replacements) = (Service::natives(), HashMap::default());
    let mut functions = Vec::new();
    for memoized in memoized {
        let miss = NativeId((image.imports.len() + natives.len()) as u32);
        natives.push(memoized.miss());
        let id = |offset: usize| FuncId((image.program.functions.len() + functions.len() + offset) as u32);
        let (lookup, plain, function) = (id(0), id(1), image.program.function(memoized.func));
        replacements.insert(memoized.func, lookup);
        functions.push(OnceLock::from(memoized.lookup(function, miss, plain)));
        functions.push(OnceLock::from(Function { memoize: None, never_inline: true, ..function.clone() }));
    }
    functions.resize_with(functions.len() + needed + OPTIONAL_FUNCTIONS, OnceLock::new);
    let statics = schema.pinning.cells.iter().map(|cell| cell.known).collect();
    let extension = Extension {
        functions: functions.into(),
        natives,
        constants: Constants { statics, replacements },
        static_words: schema.memo(memoized.len()) as usize,
        instrumented: None,
    };
    Vm { code: Arc::new(Code::new(image, Some(extension))) }
}
