//! One thread's way into a packed machine.

use std::mem;
use std::sync::Arc;
use std::time::Instant;

use super::Plan;
use super::cache::{Cache, Economy};
use super::encoding::{Encoding, MOST_WORDS, Widening, apply_moves};
use super::expansion::Expansion;
use super::machine::Machine;
use super::packer::Packer;
use crate::context::Context;
use crate::fault::Stop;
use crate::heap::Region;
use crate::open::Term;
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

impl Verdict {
    /// By the word that stands for it.
    pub(super) const ALL: [Verdict; 3] = [Verdict::Plain, Verdict::Accepting, Verdict::Error];
}

/// Why a worker's output must be thrown away.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interrupt {
    /// Something does not fit the encoding: call [`Worker::widen`], and try again.
    Widen,
    /// A limit or a trap stopped a step, states have grown too wide, or there are
    /// [unknown values](Worker::take_unknown_values).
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
    cache: Cache,
    /// Its memory and its cache may then be in any state.
    has_given_up: bool,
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
        Worker::start(Arc::new(machine), Arc::new(encoding), Economy::default())
    }

    /// A worker of the same machine and encoding, for another thread.
    pub fn fork(&self) -> Option<Worker> {
        Worker::start(Arc::clone(&self.machine), Arc::clone(self.encoding()), self.cache.economy.clone())
    }

    fn start(machine: Arc<Machine>, encoding: Arc<Encoding>, economy: Economy) -> Option<Worker> {
        let mut cx = machine.vm.context();
        cx.restore(&machine.plan.initial).ok()?;
        machine.schema.pinning.install(&mut cx);
        cx.packer = Some(Box::new(Packer::new(&mut cx, Arc::clone(&machine), Arc::clone(&encoding))));
        let check =
            (machine.plan.invariants.len() + machine.plan.accepting.len() > 0).then(|| machine.check());
        let cache = Cache::new(&machine, &encoding, economy);
        Some(Worker {
            differences: Worker::differences(&machine, &encoding),
            machine,
            cx,
            check,
            cache,
            has_given_up: false,
        })
    }

    fn differences(machine: &Machine, encoding: &Encoding) -> Region {
        Region::new((machine.most_moves() + 1) * encoding.width)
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

    /// The values that domains have had and that the plan does not know, each with its domain.
    pub fn take_unknown_values(&mut self) -> impl Iterator<Item = (usize, Term)> + use<> {
        self.cx.with_packer(|packer, _| mem::take(&mut packer.unknown_values)).into_iter()
    }

    pub fn initial(&mut self) -> Result<Vec<Word>, Interrupt> {
        let mut fresh = self.fork().ok_or(Interrupt::GiveUp)?;
        let state = fresh.cx.with_packer(Packer::pack_whole)?;
        fresh.report_overflows().map(|()| state)
    }

    fn report_overflows(&mut self) -> Result<(), Interrupt> {
        if self.width() > MOST_WORDS || self.cx.with_packer(|packer, _| !packer.unknown_values.is_empty()) {
            return Err(Interrupt::GiveUp);
        }
        let found = self.cx.with_packer(|packer, _| mem::take(&mut packer.overflows));
        if !self.machine.shared().overflows.add(found) {
            return Ok(());
        }
        // What was cached while a value had no room is wrong.
        self.forget_cache();
        Err(Interrupt::Widen)
    }

    fn forget_cache(&mut self) {
        self.cache = Cache::new(&self.machine, self.encoding(), self.cache.economy.clone());
    }

    /// Appends the successors of each of `parents` to `successors`, and what is known of the parent to `expanded`.
    pub fn expand(
        &mut self,
        parents: &[Word],
        successors: &mut Vec<Word>,
        expanded: &mut Vec<Expanded>,
    ) -> Result<(), Interrupt> {
        let outcome = match self.has_given_up {
            true => Err(Interrupt::GiveUp),
            false => self.expand_batch(parents, successors, expanded),
        };
        self.has_given_up = outcome == Err(Interrupt::GiveUp);
        outcome
    }

    fn expand_batch(
        &mut self,
        parents: &[Word],
        successors: &mut Vec<Word>,
        expanded: &mut Vec<Expanded>,
    ) -> Result<(), Interrupt> {
        let (width, first, started) = (self.width(), self.differences.start, Instant::now());
        let (machine, check, cache) = (&*self.machine, self.check, &mut self.cache);
        self.cx.with_stack(|cx| {
            let mut expansion = Expansion { machine, cx, check, first, width };
            // Narrow states get code of their own, with its loops unrolled.
            match width {
                1 => expand_each::<1>(cache, &mut expansion, parents, successors, expanded),
                2 => expand_each::<2>(cache, &mut expansion, parents, successors, expanded),
                _ => expand_each::<0>(cache, &mut expansion, parents, successors, expanded),
            }
        })?;
        self.cache.end_batch(parents.len() / width, started.elapsed());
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
        drop(shared);
        self.cx.with_packer(|packer, cx| packer.adopt(cx.statics.start, new));
        self.forget_cache();
        move |state, out| {
            let start = out.len();
            out.resize(start + width, 0);
            apply_moves(&moves[shape_of(state)], state, &mut out[start..]);
        }
    }
}

/// A `WIDTH` of zero stands for any.
#[inline(never)]
fn expand_each<const WIDTH: usize>(
    cache: &mut Cache,
    expansion: &mut Expansion<'_>,
    parents: &[Word],
    successors: &mut Vec<Word>,
    expanded: &mut Vec<Expanded>,
) -> Result<(), Stop> {
    let width = if WIDTH == 0 { expansion.width } else { WIDTH };
    for parent in parents.chunks_exact(width) {
        let start = successors.len();
        let verdict = cache.expand(expansion, parent, successors)?;
        expanded.push(Expanded { verdict, successors: ((successors.len() - start) / width) as u32 });
    }
    Ok(())
}
