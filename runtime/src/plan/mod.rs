//! Turns a behavior into lists of moves for a packed machine, as its states turn up.
//!
//! A state's header, with the types of the objects that it has exposed, is its *control*. For each
//! control, a survey of the behavior gives the rules that may run and their arguments. An action
//! whose steps cannot be known ahead gets one move that stands for the general expander.

mod choices;
mod draft;
mod setting;
mod tasks;

pub use setting::setting;

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use ahash::HashMap;
use indexmap::IndexSet;
use mvm_vm::packed::{Control, Domain, Pause, Worker};
use mvm_vm::{FuncId, Span, TypeId};
use smallvec::SmallVec;

use self::draft::Draft;
use crate::Result;
use crate::graph::Slowdown;
use crate::semantics::state::Stage;
use crate::semantics::{Focus, Shared, Stepper};

/// A domain's function, and the types of the objects that have been exposed.
type DomainKey = (FuncId, Vec<TypeId>);

/// What the threads of one exploration share.
pub struct Plan {
    /// Whether each step's outputs are wanted, even where nothing but its label depends on them.
    wants_labels: bool,
    /// Gives each move its key.
    new_key: Box<dyn Fn() -> u32 + Send + Sync>,
    /// Some move changes the state behind the back of a model program that has invariants.
    is_partial: AtomicBool,
    places: Mutex<IndexSet<Arc<Place>, ahash::RandomState>>,
    /// By control number.
    drafts: Mutex<HashMap<u32, Draft>>,
    /// The members of a domain may be exposed objects, so they differ with the types of those.
    domains: Mutex<HashMap<DomainKey, Arc<Domain>>>,
    moves: Mutex<HashMap<u32, Arc<PlannedMove>>>,
    slowdowns: Mutex<IndexSet<(Option<Span>, &'static str)>>,
}

/// What a control number stands for.
#[derive(PartialEq, Eq, Hash)]
pub struct Place {
    pub header: Vec<u8>,
    pub exposed: Vec<TypeId>,
}

/// One version of a control.
pub struct Planned {
    pub control: Arc<Control>,
    /// By position. Those at the end, which only ask domains, are missing.
    moves: Vec<Arc<PlannedMove>>,
    /// For each domain of the control, the steps that it decides, if it must be taught.
    families: Vec<Option<Focus>>,
}

/// The steps within one focus.
pub struct PlannedMove {
    pub key: u32,
    pub focus: Focus,
    /// The general expander makes them.
    pub is_general: bool,
    /// What its step leads to when it has nothing more to tell, once that is known.
    pub sequel: OnceLock<Sequel>,
    doubts: AtomicU32,
}

/// What follows a move with a given outcome, in any state.
#[derive(Clone)]
pub enum Sequel {
    /// The key of each transition, with the control that it leads to.
    Transitions(SmallVec<[(u32, u32); 1]>),
    /// The call leads to this control, whose own moves are the returns.
    Returns { call: u32, control: u32 },
    /// Only the general expander can tell.
    Unknown,
}

/// What one thread plans with.
pub struct Planner<'a> {
    pub plan: &'a Plan,
    pub worker: &'a mut Worker,
    pub stepper: &'a mut Stepper,
    /// A state of the control at hand.
    pub state: &'a [u64],
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Place {
    pub fn stage(&self) -> Stage {
        Stage::of(&self.header)
    }
}

impl Planned {
    pub fn positions_of(&self, key: u32) -> impl Iterator<Item = usize> {
        (0..self.moves.len()).filter(move |&position| self.moves[position].key == key)
    }
}

impl Plan {
    pub fn new(wants_labels: bool, new_key: impl Fn() -> u32 + Send + Sync + 'static) -> Plan {
        Plan {
            wants_labels,
            new_key: Box::new(new_key),
            is_partial: AtomicBool::new(false),
            places: Mutex::default(),
            drafts: Mutex::default(),
            domains: Mutex::default(),
            moves: Mutex::default(),
            slowdowns: Mutex::default(),
        }
    }

    pub fn wants_labels(&self) -> bool {
        self.wants_labels
    }

    /// Whether a state may break an invariant without being an error.
    pub fn is_partial(&self) -> bool {
        self.is_partial.load(Relaxed)
    }

    pub fn control_number(&self, place: Place) -> u32 {
        lock(&self.places).insert_full(Arc::new(place)).0 as u32
    }

    pub fn place(&self, control: u32) -> Arc<Place> {
        lock(&self.places)[control as usize].clone()
    }

    pub fn move_with(&self, key: u32) -> Arc<PlannedMove> {
        lock(&self.moves)[&key].clone()
    }

    /// The rules that run on the general expander, and why.
    pub fn slowdowns(&self, machine: &Shared) -> Vec<Slowdown> {
        let describe = |&(rule, reason): &(Option<Span>, &str)| machine.slowdown(rule, reason);
        lock(&self.slowdowns).iter().map(describe).collect()
    }
}

impl Planner<'_> {
    fn number(&self) -> u32 {
        self.worker.control_of(self.state)
    }

    /// Gives the version of the state's control that lets the worker go on after `pause`. `known` is
    /// the version that the worker has.
    pub fn resume(&mut self, pause: Pause, known: Option<&Arc<Planned>>) -> Result<Arc<Planned>> {
        let lesson = match (pause, known) {
            (Pause::Untaught(domain), Some(known)) => known.families[domain].as_ref(),
            _ => None,
        };
        let lesson = lesson.map(|family| self.study(family)).transpose()?;
        let (plan, number) = (self.plan, self.number());
        let drafts = &mut *lock(&plan.drafts);
        let draft = drafts.entry(number).or_insert_with(|| Draft::new(plan.place(number)));
        let is_current = known.zip(draft.latest()).is_some_and(|(known, latest)| Arc::ptr_eq(known, latest));
        match (pause, known, lesson) {
            (_, _, Some(lesson)) => draft.learn(lesson, self),
            (Pause::MoreMembers, ..) if is_current => draft.survey_again(),
            (Pause::MoreChoices { position, depth, count }, Some(known), _) => {
                let taken: Vec<u32> = known.control.choices(position).take(depth).collect();
                draft.widen_choice(known.moves[position].key, &taken, count);
            }
            _ => {}
        }
        draft.version(self)
    }

    /// Hears that a move of the state has been left to the general expander. If that keeps happening,
    /// gives a version of the control in which only that move is.
    pub fn doubt(&mut self, step: &PlannedMove) -> Result<Option<Arc<Planned>>> {
        /// A few errors do not make a rule slow.
        const MOST_DOUBTS: u32 = 100;

        if step.doubts.fetch_add(1, Relaxed) < MOST_DOUBTS {
            return Ok(None);
        }
        let (plan, number) = (self.plan, self.number());
        let drafts = &mut *lock(&plan.drafts);
        let Some(draft) = drafts.get_mut(&number) else { return Ok(None) };
        draft.leave_to_general(
            &step.focus,
            "it throws, draws random numbers, lists objects or leaves a choice open",
        );
        draft.version(self).map(Some)
    }
}
