//! One thread's way into a packed machine.

use std::mem;
use std::sync::Arc;

use super::Setting;
use super::cache::{Cache, Clock, Economy};
use super::control::{Control, Move};
use super::domains::Domain;
use super::encoding::{Encoding, MOST_WORDS, Widening, apply_moves};
use super::expansion::Expansion;
use super::machine::{PackedMachine, Unpackable};
use super::moves::Task;
use super::observe::{Curiosity, Observation};
use super::outcomes::Outcome;
use super::packer::Packer;
use super::spread::{Policy, Recasting};
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Region};
use crate::program::TypeId;
use crate::scalar::Word;
use crate::vm::Vm;

/// What a state's own conditions say: whether its invariants hold, and which programs accept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Verdict(pub(super) u32);

impl Verdict {
    /// All conditions hold.
    pub const FINE: Verdict = Verdict(0);
    /// An invariant is false.
    pub const BROKEN: Verdict = Verdict(1);
    /// A condition threw, or did what packed states cannot follow.
    pub const DOUBT: Verdict = Verdict(2);
    /// The most programs whose accepting conditions it can tell apart.
    pub const MOST_PROGRAMS: usize = 30;

    pub(super) fn rejection(program: usize) -> Word {
        4 << program
    }

    /// Whether the state's moves were made.
    #[inline(always)]
    pub fn is_sound(self) -> bool {
        self.0 & (Verdict::BROKEN.0 | Verdict::DOUBT.0) == 0
    }
}

/// Why a worker has stopped short of a state. It can go on once that is put right.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pause {
    /// Its control is not [defined](Worker::define).
    Undefined,
    /// A domain offers a member that the control does not know of.
    MoreMembers,
    /// This domain of the control must be [taught](Worker::teach) what it offers.
    Untaught(usize),
    /// The move at a position has more alternatives for one of its choices than it knows of.
    MoreChoices { position: usize, depth: usize, count: usize },
}

/// Why a worker's output must be thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Misfit {
    /// Something does not fit the encoding: call [`Worker::widen`], and try again.
    Narrow,
    /// States have grown too wide, or memory is out.
    Hopeless,
}

/// What a worker has found. Its successors have the control number of their parents.
#[derive(Debug, Default)]
pub struct Expanded {
    pub states: Vec<Word>,
    /// For each successor, the key of its move.
    pub keys: Vec<u32>,
    /// For those that have more to tell, in order.
    pub reports: Vec<Report>,
    /// For each parent, the number of its successors, and its verdict.
    pub counts: Vec<u32>,
    pub verdicts: Vec<Verdict>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Report {
    pub successor: usize,
    /// Of its move, in the control as it then was.
    pub position: usize,
    pub outcome: Outcome,
}

/// Visits every state that is stored.
pub type Stored<'a> = &'a dyn Fn(&mut dyn FnMut(&[Word]));

pub struct Worker {
    machine: Arc<PackedMachine>,
    cx: Context,
    /// By number.
    controls: Vec<Option<Arc<Control>>>,
    /// Zero but for the successors of the state at hand.
    differences: Region,
    cache: Cache,
}

impl Expanded {
    pub fn clear(&mut self) {
        self.truncate(0, 0);
        self.counts.clear();
        self.verdicts.clear();
    }

    /// Keeps only the first successors.
    pub(super) fn truncate(&mut self, successors: usize, width: usize) {
        self.states.truncate(successors * width);
        self.keys.truncate(successors);
        self.reports.truncate(self.reports.partition_point(|report| report.successor < successors));
    }

    /// Of the successors from `start` on, drops each that repeats an earlier one of its key.
    fn drop_repeats(&mut self, start: usize, width: usize) {
        let first_report = self.reports.partition_point(|report| report.successor < start);
        let (mut kept, mut kept_reports, mut next_report) = (start, first_report, first_report);
        let mut same_key = start;
        for at in start..self.keys.len() {
            let report = self.reports.get(next_report).copied().filter(|report| report.successor == at);
            next_report += usize::from(report.is_some());
            if kept > start && self.keys[kept - 1] != self.keys[at] {
                same_key = kept;
            }
            let (reports, state) =
                (&self.reports[first_report..kept_reports], &self.states[at * width..][..width]);
            let outcome_of =
                |successor| reports.iter().find(|it| it.successor == successor).map(|it| it.outcome);
            let mut earlier = (same_key..kept).zip(self.states[same_key * width..].chunks_exact(width));
            if earlier.any(|(other, words)| {
                words.iter().eq(state) && outcome_of(other) == report.map(|it| it.outcome)
            }) {
                continue;
            }
            if kept < at {
                self.states.copy_within(at * width..(at + 1) * width, kept * width);
                self.keys[kept] = self.keys[at];
            }
            if let Some(report) = report {
                self.reports[kept_reports] = Report { successor: kept, ..report };
                kept_reports += 1;
            }
            kept += 1;
        }
        self.reports.truncate(kept_reports);
        self.truncate(kept, width);
    }
}

impl Worker {
    pub fn new(vm: &Vm, setting: Setting, clock: Clock) -> Result<Worker, Unpackable> {
        let machine = PackedMachine::new(vm, setting)?;
        let encoding = Encoding::first(&vm.code.image, &machine.schema);
        Worker::start(Arc::new(machine), Arc::new(encoding), Economy::new(clock))
    }

    /// A worker of the same machine and encoding, for another thread. It has no controls.
    pub fn fork(&self) -> Result<Worker, Unpackable> {
        Worker::start(Arc::clone(&self.machine), Arc::clone(self.encoding()), self.cache.economy.clone())
    }

    fn start(
        machine: Arc<PackedMachine>,
        encoding: Arc<Encoding>,
        economy: Economy,
    ) -> Result<Worker, Unpackable> {
        let mut cx = machine.vm.context();
        if !machine.schema.pinning.restore(&mut cx, &machine.setting.origin) {
            return Err(Unpackable::NoMemory);
        }
        cx.packer = Some(Box::new(Packer::new(&mut cx, Arc::clone(&machine), Arc::clone(&encoding))));
        machine.check();
        let cache = Cache::new(&encoding, economy);
        Ok(Worker { differences: Region::new(1), machine, cx, controls: Vec::new(), cache })
    }

    #[inline]
    fn encoding(&self) -> &Arc<Encoding> {
        &self.cx.packer.as_ref().expect("a worker's context has a packer").encoding
    }

    /// The words in each state.
    #[inline]
    pub fn width(&self) -> usize {
        self.encoding().width
    }

    /// The VM that runs the generated code.
    pub fn vm(&self) -> &Vm {
        &self.machine.vm
    }

    /// For making the arguments of tasks.
    pub fn context(&mut self) -> &mut Context {
        &mut self.cx
    }

    pub fn may_choose(&self, task: &Task) -> bool {
        self.machine.effects.chooses(task)
    }

    /// Whether [`Self::fits`] would find something that does not.
    pub fn has_overflowed(&mut self) -> bool {
        self.cx.with_packer(|packer, _| !packer.overflows.is_empty())
    }

    /// None if it would be too large.
    pub fn control(
        &self,
        moves: Vec<Move>,
        domains: Vec<(Arc<Domain>, usize)>,
        is_checked: bool,
    ) -> Option<Control> {
        self.machine.control(moves, domains, is_checked)
    }

    /// Gives the states with this control number their moves.
    pub fn define(&mut self, number: u32, control: Arc<Control>) {
        if self.controls.len() <= number as usize {
            self.controls.resize(number as usize + 1, None);
        }
        self.make_room(control.keys.len());
        if let Some(old) = self.controls[number as usize].replace(control) {
            self.cache.forget(&old);
        }
    }

    fn make_room(&mut self, moves: usize) {
        let words = (moves + 1) * (self.width() + 1);
        if self.differences.words < words {
            self.differences = Region::new(words.next_power_of_two());
        }
        self.cache.make_room(moves);
    }

    #[inline]
    pub fn control_of(&self, state: &[Word]) -> u32 {
        self.encoding().control.read(state) as u32
    }

    /// The bits of a state's first word to flip so that its control number changes.
    pub fn control_flips(&mut self, from: u32, to: u32) -> Word {
        self.cx.with_packer(|packer, _| {
            let bits = packer.encoding.control;
            let flips = bits.flips(0, from.into()).zip(bits.flips(0, to.into()));
            if flips.is_none() {
                packer.overflows.note(packer.machine.schema.control_class(), to.into());
            }
            flips.map_or(0, |(old, new)| old ^ new)
        })
    }

    /// The packed form of a snapshot, if it can have one. Ask [`Self::fits`] before it is used.
    /// `control` gives its control number, by the types of the objects that it has exposed.
    pub fn pack(&mut self, snapshot: &[u8], control: impl FnOnce(Vec<TypeId>) -> u32) -> Option<Vec<Word>> {
        self.cx.with_packer(|packer, cx| packer.pack(cx, snapshot, control))
    }

    /// Appends the snapshot of a state.
    pub fn snapshot(&mut self, state: &[Word], out: &mut Vec<u8>) -> Result<(), Stop> {
        self.cx.with_packer(|packer, cx| packer.snapshot(cx, state, out))
    }

    /// What a state's conditions say, whatever its control.
    pub fn verdict(&mut self, state: &[Word]) -> Result<Verdict, Stop> {
        let Some(check) = self.machine.check() else { return Ok(Verdict::FINE) };
        self.cx.with_packer(|packer, cx| packer.unpack(cx, state))?;
        let word = self.cx.call_for_word(check, &[]);
        self.cx.with_packer(Packer::roll_back);
        Ok(word.map_or(Verdict::DOUBT, |word| Verdict(word as u32)))
    }

    /// Runs `work` on a context that holds `state`. To it, any restore goes back to that state.
    pub fn observe<T>(
        &mut self,
        state: &[Word],
        curiosity: Curiosity,
        work: impl FnOnce(&mut Context) -> T,
    ) -> Result<(T, Observation), Stop> {
        self.cx.with_packer(|packer, cx| {
            packer.begin_reads(Some(curiosity));
            packer.unpack(cx, state)
        })?;
        let outcome = self.cx.on_code_of(self.machine.traced(), work);
        self.cx.cells.reset(&[]);
        self.cx.return_to_packed_state();
        Ok((outcome, self.cx.with_packer(|packer, _| packer.end_reads())))
    }

    /// Notes that a domain offers `members` in all states that agree with `state` in what was `seen`.
    pub fn teach(&mut self, domain: &Domain, state: &[Word], seen: &Observation, members: &[usize]) {
        self.cx.with_packer(|packer, _| packer.teach(domain, state, seen, members));
    }

    /// Whether all that this worker has made since it was last asked fits the encoding.
    pub fn fits(&mut self) -> Result<(), Misfit> {
        if self.width() > MOST_WORDS {
            return Err(Misfit::Hopeless);
        }
        if !self.has_overflowed() {
            return Ok(());
        }
        let found = self.cx.with_packer(|packer, _| mem::take(&mut packer.overflows));
        self.machine.shared().overflows.add(found);
        // What was cached while a value had no room is wrong.
        self.cx.with_packer(|packer, _| self.cache.clear(&packer.encoding));
        Err(Misfit::Narrow)
    }

    /// Appends what comes of each of `parents`, up to one that needs a pause. Ask [`Self::fits`] afterwards.
    pub fn expand(&mut self, parents: &[Word], out: &mut Expanded) -> Result<Option<Pause>, Stop> {
        // Reading the clock would cost a walk more than its steps do.
        let is_timed = parents.len() > self.width() || self.cache.economy.is_audited();
        let (started, before) = (is_timed.then(|| self.cache.economy.now()), out.counts.len());
        // Narrow states get code of their own, with its loops unrolled.
        let expand = match self.width() {
            1 => expand_each::<1>,
            2 => expand_each::<2>,
            _ => expand_each::<0>,
        };
        let Worker { machine, cx, controls, differences, cache } = self;
        let outcome =
            cx.with_stack(|cx| expand(machine, cx, controls, differences.start, cache, parents, out));
        started.inspect(|&started| self.cache.end_batch(out.counts.len() - before, started));
        outcome
    }

    /// Moves to an encoding with room for what overflowed in any worker, and for the states that
    /// `stored` visits. The other workers must be forked anew. Gives the function that appends the
    /// new form of a state.
    pub fn widen(&mut self, stored: Stored<'_>) -> impl FnMut(&[Word], &mut Vec<Word>) + use<> {
        let (old, mut shared) = (Arc::clone(self.encoding()), self.machine.shared());
        let shape_of = {
            let mask = old.shape.mask;
            move |state: &[Word]| (state[0] & mask) as usize
        };
        let mut used = vec![vec![0; old.width]; shared.by_id.len()];
        stored(&mut |state| {
            used[shape_of(state)].iter_mut().zip(state).for_each(|(bits, word)| *bits |= word)
        });

        let policy = if self.cache.economy.is_audited() { Policy::EAGER } else { Policy::USUAL };
        let any: Vec<Word> =
            (0..old.width).map(|at| used.iter().fold(0, |all, bits| all | bits[at])).collect();
        let (cx, schema) = (&mut self.cx, &self.machine.schema);
        let (rooms, recasts) =
            Recasting { cx, schema, old: &old, shared: &mut shared, stored, policy }.plan(&any);
        let widening = Widening {
            image: &self.machine.vm.code.image,
            schema: &self.machine.schema,
            shapes: &shared.by_id,
            old: &old,
        };
        let new = Arc::new(widening.next(&used, &shared.overflows, &rooms));
        let moves: Vec<_> = shared.by_id.iter().map(|shape| widening.moves(&new, shape)).collect();
        drop(shared);
        self.cache.clear(&new);
        self.cx.with_packer(|packer, cx| packer.adopt(cx.statics.start, Arc::clone(&new)));
        self.make_room(self.controls.iter().flatten().map(|control| control.keys.len()).max().unwrap_or(0));
        move |state, out| {
            let start = out.len();
            out.resize(start + new.width, 0);
            apply_moves(&moves[shape_of(state)], state, &mut out[start..]);
            recasts.iter().for_each(|recast| recast.apply(&new, state, &mut out[start..]));
        }
    }
}

/// A `WIDTH` of zero stands for any.
#[inline(never)]
fn expand_each<const WIDTH: usize>(
    machine: &PackedMachine,
    cx: &mut Context,
    controls: &[Option<Arc<Control>>],
    first: Addr,
    cache: &mut Cache,
    parents: &[Word],
    out: &mut Expanded,
) -> Result<Option<Pause>, Stop> {
    let (bits, width) = cx.with_packer(|packer, _| (packer.encoding.control, packer.encoding.width));
    let width = if WIDTH == 0 { width } else { WIDTH };
    let mut parents = parents.chunks_exact(width).peekable();
    while let Some(number) = parents.peek().map(|parent| bits.read(parent)) {
        let Some(Some(control)) = controls.get(number as usize) else { return Ok(Some(Pause::Undefined)) };
        cx.with_packer(|packer, _| packer.control = Addr::of(Arc::as_ptr(control)));
        let check = machine.check().filter(|_| control.is_checked);
        let mut expansion = Expansion { machine, cx, control, check, first, width };
        while let Some(parent) = parents.next_if(|parent| bits.read(parent) == number) {
            let start = out.keys.len();
            match cache.expand(&mut expansion, parent, out) {
                Ok(verdict) => out.verdicts.push(verdict),
                Err(stop) => {
                    expansion.discard(first);
                    cache.abandon_state();
                    out.truncate(start, width);
                    return cx.with_packer(|packer, _| packer.pause.take()).map(Some).ok_or(stop);
                }
            }
            if control.may_repeat {
                out.drop_repeats(start, width);
            }
            out.counts.push((out.keys.len() - start) as u32);
        }
    }
    Ok(None)
}
