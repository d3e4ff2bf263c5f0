//! The packed space: it runs a plan on one of the VM's packed machines.

use std::sync::Arc;

use ahash::HashMap;
use mvm_vm::packed::{Clock, Expanded, Misfit, Verdict, Worker};

use super::general::General;
use super::sequels::Sequels;
use super::{Batch, Change, Course, Packing, Recode, Space, Stored, Successors};
use crate::graph::Flags;
use crate::plan::{Place, Plan, Planned, Planner, setting};
use crate::semantics::state::{self, Stage};
use crate::{Error, Result};

pub(super) struct Packed {
    pub worker: Worker,
    pub plan: Arc<Plan>,
    /// For what the plan leaves to it.
    pub general: General,
    /// The versions that the worker has, by control number.
    pub controls: HashMap<u32, Arc<Planned>>,
    pub sequels: Sequels,
    /// By control and verdict; none where code of the script has a say.
    acceptance: HashMap<(u32, Verdict), Option<Flags>>,
    found: Expanded,
}

/// Why a packed space cannot go on.
pub(super) enum Halt {
    Change(Change),
    Failed(Error),
}

pub(super) type Flow<T> = Result<T, Halt>;

impl From<Change> for Halt {
    fn from(change: Change) -> Halt {
        Halt::Change(change)
    }
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Failed(error)
    }
}

impl From<mvm_vm::Stop> for Halt {
    fn from(_: mvm_vm::Stop) -> Halt {
        Halt::Failed(Error::out_of_memory())
    }
}

fn sorted<T>(outcome: Flow<T>) -> Result<Result<T, Change>> {
    match outcome {
        Ok(value) => Ok(Ok(value)),
        Err(Halt::Change(change)) => Ok(Err(change)),
        Err(Halt::Failed(error)) => Err(error),
    }
}

const TOO_WIDE: &str = "its states are too large to pack";

/// The packed form of a general state, or why it has none. It means nothing unless it then fits.
fn pack(worker: &mut Worker, plan: &Plan, general: &[u64]) -> Result<Vec<u64>, &'static str> {
    let (header, is_broken) = state::packable_header(general).ok_or("its state holds symbolic values")?;
    let is_checked = Stage::of(&header) == Stage::AtRest && !is_broken;
    let packed =
        worker.pack(state::split(general).1, |exposed| plan.control_number(Place { header, exposed }));
    let packed = packed.ok_or("its labels show too many objects")?;
    if is_checked && !worker.has_overflowed() && worker.verdict(&packed) == Ok(Verdict::BROKEN) {
        return Err("an invariant is false in a state that its model program has not entered");
    }
    Ok(packed)
}

impl Packed {
    fn new(general: General, worker: Worker, plan: Arc<Plan>) -> Packed {
        let (controls, sequels, acceptance, found) = Default::default();
        Packed { worker, plan, general, controls, sequels, acceptance, found }
    }

    /// A packed machine with room for the `stored` states of the general space, or why there is none.
    pub fn holding(course: &Arc<Course>, stored: Stored<'_>) -> Result<(Worker, Arc<Plan>), String> {
        let clock = if course.packing == Packing::Audited { Clock::Simulated } else { Clock::Real };
        let worker = Worker::new(&course.subject.machine.vm, setting(&course.subject)?, clock);
        let (mut worker, edges) = (worker.map_err(|reason| reason.to_string())?, course.edges.clone());
        let plan = Plan::new(course.wants_labels(), move || edges.reserve());
        loop {
            let (mut refusal, mut packed) = (None, Vec::new());
            stored(&mut |state| match pack(&mut worker, &plan, state) {
                Ok(state) => packed.extend((!worker.has_overflowed()).then_some(state)),
                Err(reason) => refusal = Some(reason),
            });
            match refusal.map_or(Ok(worker.fits()), Err)? {
                Ok(()) => return Ok((worker, Arc::new(plan))),
                Err(Misfit::Narrow) => {
                    drop(worker.widen(&|visit| packed.iter().for_each(|state| visit(state))))
                }
                Err(Misfit::Hopeless) => return Err(TOO_WIDE.into()),
            }
        }
    }

    /// Takes over from the general space.
    pub fn succeed(
        general: General,
        worker: Worker,
        plan: Arc<Plan>,
    ) -> Result<(Box<dyn Space>, Option<Recode>)> {
        general.course.note_packed(plan.clone(), worker.vm().clone());
        let (mut packer, places) = (worker.fork().map_err(|_| Error::out_of_memory())?, plan.clone());
        let recode = move |state: &[u64], out: &mut Vec<u64>| {
            out.extend(pack(&mut packer, &places, state).map_err(|_| Error::out_of_memory())?);
            Ok(())
        };
        Ok((Box::new(Packed::new(general, worker, plan)), Some(Box::new(recode))))
    }

    fn give_up(&self, reason: &str) -> Change {
        self.general.course.refuse_packing(reason);
        Change::Switch
    }

    pub fn fits(&mut self) -> Result<(), Change> {
        self.worker.fits().map_err(|misfit| match misfit {
            Misfit::Narrow => Change::Widen,
            Misfit::Hopeless => self.give_up(TOO_WIDE),
        })
    }

    pub fn planner<'a>(&'a mut self, state: &'a [u64]) -> Planner<'a> {
        Planner { plan: &self.plan, worker: &mut self.worker, stepper: &mut self.general.stepper, state }
    }

    pub fn adopt(&mut self, state: &[u64], planned: Arc<Planned>) {
        let number = self.worker.control_of(state);
        if self.controls.get(&number).is_none_or(|known| !Arc::ptr_eq(known, &planned)) {
            self.worker.define(number, planned.control.clone());
            self.controls.insert(number, planned);
        }
    }

    /// Makes the moves of `parents`, and extends the plan wherever it falls short.
    pub fn make_moves(&mut self, parents: &[u64], found: &mut Expanded) -> Flow<()> {
        let width = self.worker.width();
        found.clear();
        while let Some(pause) = self.worker.expand(&parents[found.counts.len() * width..], found)? {
            let state = &parents[found.counts.len() * width..][..width];
            let known = self.controls.get(&self.worker.control_of(state)).cloned();
            let planned = self.planner(state).resume(pause, known.as_ref())?;
            self.adopt(state, planned);
        }
        Ok(self.fits()?)
    }

    fn expand_batch(&mut self, parents: &[u64], out: &mut Successors) -> Flow<()> {
        let mut found = std::mem::take(&mut self.found);
        self.make_moves(parents, &mut found)?;
        if self.sequels.are_plain(&found) {
            std::mem::swap(&mut out.states.words, &mut found.states);
            std::mem::swap(&mut out.keys, &mut found.keys);
            std::mem::swap(&mut out.counts, &mut found.counts);
        } else {
            self.follow(parents, &found, out)?;
        }
        let wants_all = self.plan.wants_labels();
        out.flags.resize(out.counts.len(), Flags::NONE);
        for (at, &verdict) in found.verdicts.iter().enumerate() {
            if wants_all || out.counts[at] == 0 {
                out.flags[at] =
                    self.judge(&parents[at * self.worker.width()..][..self.worker.width()], verdict)?;
            }
        }
        self.found = found;
        Ok(self.fits()?)
    }

    /// The flags of a state whose conditions have given `verdict`.
    fn judge(&mut self, state: &[u64], verdict: Verdict) -> Flow<Flags> {
        if !verdict.is_sound() && self.plan.is_partial() {
            return Err(Change::StartOver.into());
        }
        let key = (self.worker.control_of(state), verdict);
        match self.acceptance.get(&key) {
            _ if verdict == Verdict::BROKEN => Ok(Flags::ERROR),
            Some(&Some(flags)) => Ok(flags),
            _ => {
                let general = self.unpack(state)?;
                let (flags, has_run_code) = self.general.stepper.judge(&general)?;
                let flags = flags.unwrap_or(Flags::ERROR);
                self.acceptance.insert(key, (verdict.is_sound() && !has_run_code).then_some(flags));
                Ok(flags)
            }
        }
    }

    fn verdict(&mut self, state: &[u64], place: &Place) -> Result<Verdict> {
        match place.stage() {
            Stage::AtRest => self.worker.verdict(state).map_err(|_| Error::out_of_memory()),
            Stage::InsideCall | Stage::Error => Ok(Verdict::FINE),
        }
    }
}

impl Space for Packed {
    fn width(&self) -> Option<usize> {
        Some(self.worker.width())
    }

    fn expand(&mut self, parents: Batch<'_>, out: &mut Successors) -> Result<Result<(), Change>> {
        sorted(self.expand_batch(parents.words, out))
    }

    fn flags(&mut self, state: &[u64]) -> Result<Result<Flags, Change>> {
        let verdict = self.verdict(state, &self.plan.place(self.worker.control_of(state)))?;
        sorted(self.judge(state, verdict))
    }

    fn pack(&mut self, general: &[u64]) -> Result<Vec<u64>, Change> {
        let packed = pack(&mut self.worker, &self.plan, general).map_err(|reason| self.give_up(reason))?;
        self.fits().map(|()| packed)
    }

    fn unpack(&mut self, state: &[u64]) -> Result<Vec<u64>> {
        let place = self.plan.place(self.worker.control_of(state));
        let general = state::join(&place.header, |bytes| self.worker.snapshot(state, bytes));
        let general = general.map_err(|_| Error::out_of_memory())?;
        match self.verdict(state, &place)?.is_sound() {
            true => Ok(general),
            false => self.general.stepper.with_invariants_checked(&general),
        }
    }

    fn fork(&self) -> Result<Box<dyn Space>> {
        let worker = self.worker.fork().map_err(|_| Error::out_of_memory())?;
        Ok(Box::new(Packed::new(General::new(self.general.course.clone()), worker, self.plan.clone())))
    }

    fn change(
        mut self: Box<Self>,
        change: Change,
        stored: Stored<'_>,
    ) -> Result<(Box<dyn Space>, Option<Recode>)> {
        if change == Change::Widen {
            let mut widen = self.worker.widen(stored);
            self.sequels.forget();
            let recode = move |state: &[u64], out: &mut Vec<u64>| {
                widen(state, out);
                Ok(())
            };
            return Ok((self, Some(Box::new(recode))));
        }
        self.general.course.refuse_packing(TOO_WIDE);
        let general = self.general.course.first_space();
        let recode = move |state: &[u64], out: &mut Vec<u64>| {
            out.extend(self.unpack(state)?);
            Ok(())
        };
        Ok((general, Some(Box::new(recode))))
    }
}
