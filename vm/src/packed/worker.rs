//! One thread's way into a packed machine.

use std::mem;
use std::sync::Arc;

use super::Plan;
use super::encoding::{Encoding, MOST_WORDS, Widening, apply_moves};
use super::machine::Machine;
use super::packer::Packer;
use super::schema::Register;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::{Addr, Region};
use crate::interp::invoke;
use crate::program::FuncId;
use crate::scalar::Word;
use crate::vm::Vm;

/// What a state's own conditions say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Plain,
    Accepting,
    Error,
}

/// Why a worker's output must be thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// Something does not fit the encoding: call [`Worker::widen`], and try again.
    Widen,
    /// A limit or a trap stopped a step, or states have grown too wide. The general expander can say more.
    GiveUp,
}

/// What is known of a state once it has been expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Expanded {
    pub verdict: Verdict,
    pub successors: u32,
}

/// Visits every state that is stored.
pub type Stored<'a> = &'a dyn Fn(&mut dyn FnMut(&[Word]));

pub struct Worker {
    machine: Arc<Machine>,
    cx: Context,
    /// Zero but for the successors of the state at hand.
    differences: Region,
    check: Option<FuncId>,
}

impl From<Stop> for Interrupt {
    fn from(_: Stop) -> Interrupt {
        Interrupt::GiveUp
    }
}

impl Worker {
    /// None if the plan needs the general expander.
    pub fn new(vm: &Vm, plan: Plan) -> Option<Worker> {
        let machine = Machine::new(vm, plan)?;
        let encoding = Encoding::first(&vm.code.image, &machine.schema);
        Worker::start(Arc::new(machine), Arc::new(encoding))
    }

    /// A worker of the same machine and encoding, for another thread.
    pub fn fork(&self) -> Option<Worker> {
        Worker::start(Arc::clone(&self.machine), Arc::clone(self.encoding()))
    }

    fn start(machine: Arc<Machine>, encoding: Arc<Encoding>) -> Option<Worker> {
        let mut cx = machine.vm.context();
        cx.restore(&machine.plan.initial).ok()?;
        machine.schema.pinning.install(&mut cx);
        cx.packer = Some(Box::new(Packer::new(&mut cx, Arc::clone(&machine), Arc::clone(&encoding))));
        let check =
            (machine.plan.invariants.len() + machine.plan.accepting.len() > 0).then(|| machine.check());
        Some(Worker { differences: Worker::differences(&machine, &encoding), machine, cx, check })
    }

    fn differences(machine: &Machine, encoding: &Encoding) -> Region {
        let most_moves = machine.plan.controls.iter().map(|control| control.moves.len()).max().unwrap_or(0);
        Region::new((most_moves + 1) * encoding.width)
    }

    fn encoding(&self) -> &Arc<Encoding> {
        &self.cx.packer.as_ref().expect("a worker's context has a packer").encoding
    }

    /// The words in each state.
    pub fn width(&self) -> usize {
        self.encoding().width
    }

    /// The VM that runs the generated code.
    pub fn vm(&self) -> &Vm {
        &self.machine.vm
    }

    pub fn initial(&mut self) -> Result<Vec<Word>, Interrupt> {
        let mut fresh = self.fork().ok_or(Interrupt::GiveUp)?;
        let state = fresh.cx.with_packer(Packer::pack_whole)?;
        fresh.report_overflows().map(|()| state)
    }

    fn report_overflows(&mut self) -> Result<(), Interrupt> {
        if self.width() > MOST_WORDS {
            return Err(Interrupt::GiveUp);
        }
        let found = self.cx.with_packer(|packer, _| mem::take(&mut packer.overflows));
        if self.machine.shared().overflows.add(found) { Err(Interrupt::Widen) } else { Ok(()) }
    }

    /// Appends the successors of each of `parents` to `successors`, and tells `expanded` of each parent.
    pub fn expand(
        &mut self,
        parents: &[Word],
        successors: &mut Vec<Word>,
        mut expanded: impl FnMut(Expanded),
    ) -> Result<(), Interrupt> {
        let (width, first) = (self.width(), self.differences.start);
        let (machine, check) = (&*self.machine, self.check);
        self.cx.with_stack(|cx| {
            for parent in parents.chunks_exact(width) {
                let mut expansion = Expansion { machine, cx, check, first, width };
                let verdict = expansion.run(parent);
                let words = expansion.cursor().words_since(first);
                let differences = first.slice_mut::<Word>(words).iter_mut();
                match *parent {
                    [word] => successors.extend(differences.map(|bits| mem::take(bits) ^ word)),
                    _ => successors.extend(
                        differences.zip(parent.iter().cycle()).map(|(bits, word)| mem::take(bits) ^ word),
                    ),
                }
                expanded(Expanded {
                    verdict: verdict?,
                    successors: if width == 1 { words } else { words / width } as u32,
                });
            }
            Ok::<_, Stop>(())
        })?;
        self.report_overflows()
    }

    /// Moves to an encoding with room for what overflowed in any worker, and for the states that
    /// `stored` visits. The other workers must be forked anew. Gives the function that appends the
    /// new form of a state.
    pub fn widen(&mut self, stored: Stored<'_>) -> impl FnMut(&[Word], &mut Vec<Word>) + use<> {
        let (old, shared) = (Arc::clone(self.encoding()), self.machine.shared());
        let shape_of = {
            let mask = old.shape.mask;
            move |state: &[Word]| (state[0] & mask) as usize
        };
        let mut used = vec![vec![0; old.width]; shared.by_id.len()];
        stored(&mut |state| {
            used[shape_of(state)].iter_mut().zip(state).for_each(|(bits, word)| *bits |= word)
        });

        let widening = Widening {
            image: &self.machine.vm.code.image,
            schema: &self.machine.schema,
            shapes: &shared.by_id,
            old: &old,
        };
        let new = Arc::new(widening.next(&used, &shared.overflows));
        let moves: Vec<_> = shared.by_id.iter().map(|shape| widening.moves(&new, shape)).collect();
        let width = new.width;
        if new.width != old.width {
            self.differences = Worker::differences(&self.machine, &new);
        }
        self.cx.with_packer(|packer, cx| packer.adopt(cx.statics.start, new));
        move |state, out| {
            let start = out.len();
            out.resize(start + width, 0);
            apply_moves(&moves[shape_of(state)], state, &mut out[start..]);
        }
    }
}

/// The expansion of one state.
struct Expansion<'a> {
    machine: &'a Machine,
    cx: &'a mut Context,
    check: Option<FuncId>,
    first: Addr,
    width: usize,
}

impl Expansion<'_> {
    #[inline]
    fn cursor(&self) -> Addr {
        Addr(self.cx.statics.start.get(self.machine.schema.register(Register::Cursor) as usize))
    }

    #[inline]
    fn set(&self, register: Register, word: Word) {
        self.cx.statics.start.set(self.machine.schema.register(register) as usize, word);
    }

    /// Drops the successors from `start` on, and any that was begun.
    fn discard(&self, start: Addr) {
        start.slice_mut::<Word>(self.cursor().words_since(start) + self.width).fill(0);
        self.set(Register::Cursor, start.0);
    }

    /// None if it threw, which is then undone.
    #[inline]
    fn call(&mut self, func: FuncId, args: &[Word]) -> Result<Option<Word>, Stop> {
        self.cx.renew_limits();
        match invoke(self.cx, func, args, self.cx.depth) {
            Err(Stop::Thrown) => {
                self.cx.exceptions.clear();
                self.cx.with_packer(Packer::roll_back);
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    #[inline]
    fn run(&mut self, state: &[Word]) -> Result<Verdict, Stop> {
        self.set(Register::Cursor, self.first.0);
        self.cx.arena.rewind(self.cx.arena.start());
        if self
            .cx
            .with_packer(|packer, cx| packer.unpack(cx, state).map(|shape| shape.thrown_by.is_some()))?
        {
            return Ok(Verdict::Error);
        }
        let verdict =
            self.check.map_or(Ok(Some(Verdict::Accepting as Word)), |check| self.call(check, &[]))?;
        let Some(verdict) = verdict.filter(|&verdict| verdict != Verdict::Error as Word) else {
            return Ok(Verdict::Error);
        };
        let control = self.cx.statics.start.get(self.machine.schema.control as usize) as usize;

        for run in &self.machine.runs[control] {
            let start = self.cursor();
            if self.call(self.machine.run(run), &[])?.is_none() {
                self.discard(start);
                run.moves.clone().try_for_each(|position| self.run_alone(control, position))?;
            }
        }
        let accepts =
            self.machine.plan.controls[control].accepting.unwrap_or(verdict == Verdict::Accepting as Word);
        Ok(if accepts { Verdict::Accepting } else { Verdict::Plain })
    }

    /// Makes one move of a run in which some move throws.
    #[cold]
    fn run_alone(&mut self, control: usize, position: usize) -> Result<(), Stop> {
        let moves = &self.machine.plan.controls[control].moves;
        let step = &moves[position];
        self.set(Register::NextControl, step.next.into());
        let (func, words) = self.machine.step(&step.calls);
        match self.call(func, &words)? {
            Some(_) => Ok(()),
            // Branches of a scenario that make the same calls end in the same error.
            None if moves[..position].iter().any(|earlier| earlier.calls == step.calls) => Ok(()),
            None => self.cx.with_packer(|packer, cx| packer.emit_error(cx, position as u32)),
        }
    }
}
