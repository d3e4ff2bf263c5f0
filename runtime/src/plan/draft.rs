//! All that is known of one control, from which its versions are made.

use std::sync::atomic::AtomicU32;
use std::sync::{Arc, OnceLock};

use ahash::HashMap;
use indexmap::{IndexMap, IndexSet};
use mvm_compiler::machine::Symbol;
use mvm_vm::open::Term;
use mvm_vm::packed::{Curiosity, Domain, Guard, MOST_MEMBERS, Move, Observation, Task};
use mvm_vm::{FuncId, Span};

use super::choices::Choices;
use super::{Place, Planned, PlannedMove, Planner, lock};
use crate::semantics::state::{self, Stage};
use crate::semantics::{Finding, Focus, Guesses, Sketch, Surveyed};
use crate::{Error, Result};

/// A move with more sequences of choices is left to the general expander.
const MOST_SEQUENCES: usize = 1024;

const TOO_MANY: &str = "its arguments or choices take too many values";
const OVERLAPS: &str = "it may make the same step as another branch of the machine";

pub(super) struct Draft {
    place: Arc<Place>,
    /// What holds in all states, once it has been surveyed.
    survey: Option<Survey>,
    families: HashMap<Focus, Family>,
    /// Steps that have turned out to need the general expander, and why.
    general: IndexMap<Focus, &'static str>,
    rows: HashMap<(Focus, Option<Sketch>), Row>,
    latest: Option<Arc<Planned>>,
}

struct Survey {
    found: Vec<Surveyed>,
    /// The domains that depend on the state, with the members that they were taken to have.
    guessed: IndexMap<FuncId, (Arc<Domain>, IndexSet<Term>)>,
}

/// Steps whose arguments only a look at each state can tell.
struct Family {
    domain: Arc<Domain>,
    /// Those met so far, which are the domain's members.
    members: IndexMap<(Focus, Sketch), Surveyed>,
}

/// A move, with what is kept of it from one version to the next.
struct Row {
    step: Arc<PlannedMove>,
    /// None if it cannot be packed.
    task: Option<Task>,
    choices: Choices,
}

/// What one state says of a family.
pub(super) struct Lesson {
    family: Focus,
    found: Vec<Surveyed>,
    seen: Observation,
}

/// A known step, or some that are left to the general expander.
struct Entry<'a> {
    focus: &'a Focus,
    symbol: Option<Symbol>,
    rule: Option<Span>,
    sketch: Result<&'a Sketch, &'static str>,
    guards: Vec<Guard>,
}

impl Planner<'_> {
    fn observe(
        &mut self,
        place: &Place,
        focus: &Focus,
        guesses: Option<&Guesses<'_>>,
    ) -> Result<(Vec<Surveyed>, Observation)> {
        let curiosity = if guesses.is_some() { Curiosity::None } else { Curiosity::Bounded };
        let header = state::join(&place.header, |_| Ok::<_, Error>(()))?;
        let survey = |cx: &mut _| self.stepper.survey(cx, &header, focus, guesses);
        let (found, seen) =
            self.worker.observe(self.state, curiosity, survey).map_err(|_| Error::out_of_memory())?;
        let fails = || Surveyed {
            focus: focus.clone(),
            symbol: None,
            rule: None,
            finding: Finding::Awkward(TOO_MANY),
        };
        Ok((settled(found.unwrap_or_else(|_| vec![fails()])), seen))
    }

    pub(super) fn study(&mut self, family: &Focus) -> Result<Lesson> {
        let (found, seen) = self.observe(&self.plan.place(self.number()), family, None)?;
        Ok(Lesson { family: family.clone(), found, seen })
    }
}

/// Puts tries in order, so that no focus covers another.
fn settled(mut found: Vec<Surveyed>) -> Vec<Surveyed> {
    for it in found.iter_mut().filter(|it| matches!(it.finding, Finding::Awkward(_))) {
        it.focus.values.clear();
    }
    let rank = |it: &Surveyed| match it.finding {
        Finding::Awkward(_) => 0,
        Finding::Undecided => 1,
        Finding::Known(_) => 2,
    };
    found.sort_by(|a, b| a.focus.cmp(&b.focus).then(rank(a).cmp(&rank(b))));
    found.dedup_by(|later, earlier| match (&earlier.finding, &later.finding) {
        (Finding::Known(_), _) if earlier.focus != later.focus => false,
        (Finding::Known(first), Finding::Known(second)) if first != second => {
            earlier.finding = Finding::Awkward("steps with one label differ in what they run");
            true
        }
        _ => earlier.focus.covers(&later.focus),
    });
    found
}

impl Draft {
    pub fn new(place: Arc<Place>) -> Draft {
        let (families, general, rows) = Default::default();
        Draft { place, survey: None, families, general, rows, latest: None }
    }

    pub fn latest(&self) -> Option<&Arc<Planned>> {
        self.latest.as_ref()
    }

    pub fn survey_again(&mut self) {
        (self.survey, self.latest) = (None, None);
    }

    pub fn leave_to_general(&mut self, focus: &Focus, reason: &'static str) {
        let whole = Focus { structure: focus.structure.clone(), ..Focus::default() };
        if self.general.insert(whole, reason).is_none() {
            self.latest = None;
        }
    }

    pub fn widen_choice(&mut self, key: u32, taken: &[u32], count: usize) {
        let Some(row) = self.rows.values_mut().find(|row| row.step.key == key) else { return };
        if row.choices.widen(taken, count.min(MOST_SEQUENCES + 1)) {
            self.latest = None;
        }
        if row.choices.sequences().len() > MOST_SEQUENCES {
            let focus = row.step.focus.clone();
            self.leave_to_general(&focus, TOO_MANY);
        }
    }

    /// Teaches the worker what a family offers in its state, and adds the steps that are new.
    pub fn learn(&mut self, Lesson { family: focus, found, seen }: Lesson, planner: &mut Planner<'_>) {
        let (family, mut offered) = (self.families.get_mut(&focus).expect("a version names it"), Vec::new());
        let (known, mut awkward) = (family.members.len(), None);
        for step in found {
            match &step.finding {
                Finding::Known(sketch) => offered
                    .push(family.members.insert_full((step.focus.clone(), Sketch::clone(sketch)), step).0),
                Finding::Awkward(reason) => awkward = Some(*reason),
                Finding::Undecided => awkward = Some(TOO_MANY),
            }
        }
        if family.members.len() > known {
            self.latest = None;
        }
        match awkward.or((family.members.len() > MOST_MEMBERS).then_some(TOO_MANY)) {
            Some(reason) => self.leave_to_general(&focus, reason),
            None => planner.worker.teach(&family.domain, planner.state, &seen, &offered),
        }
    }

    pub fn version(&mut self, planner: &mut Planner<'_>) -> Result<Arc<Planned>> {
        while self.latest.is_none() {
            if self.survey.is_none() {
                self.survey = Some(self.survey(planner)?);
            }
            match self.assemble(planner) {
                Ok(planned) => self.latest = Some(Arc::new(planned)),
                Err((focus, _)) if self.general.contains_key(&focus) => return Err(Error::out_of_memory()),
                Err((focus, reason)) => self.leave_to_general(&focus, reason),
            }
        }
        Ok(self.latest.clone().expect("it has just been made"))
    }

    fn survey(&mut self, planner: &mut Planner<'_>) -> Result<Survey> {
        if self.place.stage() == Stage::Error {
            return Ok(Survey { found: Vec::new(), guessed: IndexMap::new() });
        }
        let (plan, asked) = (planner.plan, std::cell::RefCell::new(IndexMap::new()));
        let known = |function| {
            let domains = &mut *lock(&plan.domains);
            let domain = domains.entry((function, self.place.exposed.clone()));
            let domain = domain.or_insert_with(|| Arc::new(Domain::new(Some(function))));
            let members = Some(domain.members()).filter(|members| members.len() <= MOST_MEMBERS)?;
            asked.borrow_mut().insert(function, (domain.clone(), members.iter().cloned().collect()));
            Some(members)
        };
        let guesses = Guesses::new(&known);
        let (found, _) = planner.observe(&self.place, Focus::ALL, Some(&guesses))?;
        let guessed = guesses.functions().map(|it| (it, asked.borrow()[&it].clone())).collect();
        for step in found.iter().filter(|step| matches!(step.finding, Finding::Undecided)) {
            let family = || Family { domain: Arc::new(Domain::new(None)), members: IndexMap::new() };
            self.families.entry(step.focus.clone()).or_insert_with(family);
        }
        Ok(Survey { found, guessed })
    }

    /// Makes a version, or else names steps that must be left to the general expander first.
    fn assemble(&mut self, planner: &mut Planner<'_>) -> Result<Planned, (Focus, &'static str)> {
        let Draft { survey, families, general, rows, place, .. } = self;
        let survey = survey.as_ref().expect("it comes first");
        let is_all_general = general.contains_key(Focus::ALL);
        let guessed = survey.guessed.values().filter(|_| !is_all_general);
        let mut domains: Vec<_> = guessed.map(|(domain, members)| (domain.clone(), members.len())).collect();
        let (mut taught, mut entries) = (vec![None; domains.len()], Vec::new());
        for step in &survey.found {
            let covering =
                general.iter().filter(|(whole, _)| whole.covers(&step.focus)).min_by_key(|it| it.0);
            match (covering, &step.finding) {
                (Some((focus, reason)), _) => {
                    let is_whole = focus.structure.len() == step.focus.structure.len();
                    let (symbol, rule) = (step.symbol.filter(|_| is_whole), step.rule.filter(|_| is_whole));
                    entries.push(Entry { focus, symbol, rule, sketch: Err(reason), guards: Vec::new() })
                }
                (None, Finding::Undecided) => {
                    let (family, domain) = (&families[&step.focus], domains.len());
                    let guarded =
                        |(member, step)| Entry::of(step, vec![Guard { domain, member: Some(member) }]);
                    entries.extend(family.members.values().enumerate().map(guarded));
                    domains.push((family.domain.clone(), family.members.len()));
                    taught.push(Some(step.focus.clone()));
                }
                (None, _) => {
                    entries.push(Entry::of(step, survey.guards(step).ok_or((step.focus.clone(), TOO_MANY))?))
                }
            }
        }
        // A step that a family has shown may lie within steps that have since become general.
        let wider =
            |entry: &&Entry| entry.sketch.is_ok() && general.keys().any(|whole| whole.covers(entry.focus));
        if let Some(entry) = entries.iter().find(wider) {
            let family = taught.iter().flatten().find(|family| family.covers(entry.focus));
            return Err((
                Focus { structure: family.map_or(Vec::new(), |it| it.structure.clone()), ..Focus::default() },
                OVERLAPS,
            ));
        }
        entries.extend(is_all_general.then(|| Entry::general(Focus::ALL, general[Focus::ALL])));
        entries.sort_by_key(|entry| entry.focus);
        entries.dedup_by(|later, earlier| earlier.sketch.is_err() && earlier.focus.covers(later.focus));
        let entries = without_repeats(entries).ok_or((Focus::default(), OVERLAPS))?;

        let (mut moves, mut planned) = (Vec::new(), Vec::new());
        for entry in &entries {
            let row = rows
                .entry((entry.focus.clone(), entry.sketch.ok().cloned()))
                .or_insert_with(|| planner.row(entry));
            let whole = || Focus { structure: entry.focus.structure.clone(), ..Focus::default() };
            let task =
                row.task.clone().ok_or_else(|| (whole(), "it passes an object or an array by reference"))?;
            for choices in row.choices.sequences() {
                moves.push(Move {
                    key: row.step.key,
                    task: Task { guards: entry.guards.clone(), ..task.clone() },
                    choices,
                });
                planned.push(row.step.clone());
            }
        }
        let limit = planner.stepper.subject().machine.settings.limit as usize;
        let mut structures = planned.chunk_by(|a, b| a.focus.structure == b.focus.structure);
        if let Some(crowded) = structures.find(|moves| moves.len() > limit.max(1)) {
            return Err((
                Focus { structure: crowded[0].focus.structure.clone(), ..Focus::default() },
                TOO_MANY,
            ));
        }
        // A domain must be asked even where no member that it is known to have makes a move.
        let ask = |domain| Task { guards: vec![Guard { domain, member: None }], ..Task::default() };
        moves.extend((0..domains.len()).map(|domain| Move {
            key: u32::MAX,
            task: ask(domain),
            choices: Vec::new(),
        }));
        let control = planner.worker.control(moves, domains, place.stage() == Stage::AtRest);
        Ok(Planned {
            control: Arc::new(control.ok_or((Focus::default(), TOO_MANY))?),
            moves: planned,
            families: taught,
        })
    }
}

impl Survey {
    fn guards(&self, step: &Surveyed) -> Option<Vec<Guard>> {
        let Finding::Known(sketch) = &step.finding else { return Some(Vec::new()) };
        let guard = |(term, function): &(Term, FuncId)| {
            let (domain, _, (_, members)) = self.guessed.get_full(function)?;
            Some(Guard { domain, member: Some(members.get_index_of(term)?) })
        };
        sketch.members.iter().map(guard).collect()
    }
}

impl<'a> Entry<'a> {
    fn of(step: &'a Surveyed, guards: Vec<Guard>) -> Entry<'a> {
        let sketch = match &step.finding {
            Finding::Known(sketch) => Ok(&**sketch),
            Finding::Awkward(reason) => Err(*reason),
            Finding::Undecided => Err(TOO_MANY),
        };
        Entry { focus: &step.focus, symbol: step.symbol, rule: step.rule, sketch, guards }
    }

    fn general(focus: &'a Focus, reason: &'static str) -> Entry<'a> {
        Entry { focus, symbol: None, rule: None, sketch: Err(reason), guards: Vec::new() }
    }
}

/// Drops each step that an earlier branch of the machine makes too. None if that depends on the state.
fn without_repeats(mut entries: Vec<Entry<'_>>) -> Option<Vec<Entry<'_>>> {
    fn may_agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
        a.zip(b).is_none_or(|(a, b)| a == b)
    }
    for general in entries.iter().filter(|entry| entry.sketch.is_err()) {
        let mut others = entries.iter().filter(|other| other.focus.structure != general.focus.structure);
        if others.any(|other| may_agree(general.symbol, other.symbol) && may_agree(general.rule, other.rule))
        {
            return None;
        }
    }
    let (mut guards, mut is_certain) = (HashMap::default(), true);
    entries.retain(|entry| {
        let earlier = entry.sketch.ok().and_then(|sketch| guards.insert(sketch.step(), entry.guards.clone()));
        is_certain &= earlier.as_ref().is_none_or(|earlier| *earlier == entry.guards);
        earlier.is_none()
    });
    is_certain.then_some(entries)
}

impl Planner<'_> {
    fn row(&mut self, entry: &Entry<'_>) -> Row {
        let step = Arc::new(PlannedMove {
            key: (self.plan.new_key)(),
            focus: entry.focus.clone(),
            is_general: entry.sketch.is_err(),
            sequel: OnceLock::new(),
            doubts: AtomicU32::new(0),
        });
        lock(&self.plan.moves).insert(step.key, step.clone());
        let task = match entry.sketch {
            Ok(sketch) => self.task(entry.symbol.map(|symbol| symbol.action), sketch),
            Err(reason) => {
                lock(&self.plan.slowdowns).insert((entry.rule, reason));
                Some(Task::default())
            }
        };
        Row { step, task, choices: Choices::default() }
    }
}
