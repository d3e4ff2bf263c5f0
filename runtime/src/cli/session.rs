//! An opened model with the command line's options: picks, compiles and explores its machines.

use std::collections::HashSet;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use mvm_compiler::diagnostic::closest;

use super::saved::{self, Entry, Slot};
use super::warnings::{self, Rendered, rendered};
use super::{ModelArgs, files, terminal};
use crate::explore::{Bounds, Cancel, Exploration, Keep, Options, Packing};
use crate::graph::Budget;
use crate::{Error, Machine, MachineInfo, Model, Result, SwitchValue, Switches};

/// The bounds that `check` applies only where they are set.
const LIFTED_BY_CHECK: [&str; 4] = ["StateBound", "StepBound", "PathDepthBound", "StepsPerStateBound"];

/// After a longer run, the rules that made it slow are named.
const LONG_RUN: Duration = Duration::from_secs(2);

/// Whether an exploration is a look at the model or a verdict on it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    Run,
    Check,
}

pub(super) struct Session {
    args: ModelArgs,
    gate: Gate,
    model: Model,
    fingerprint: OnceLock<blake3::Hash>,
    /// Machines share code, and so warnings; each is printed once.
    warned: Mutex<HashSet<String>>,
}

impl Session {
    pub fn open(args: &ModelArgs, gate: Gate) -> Result<Self> {
        let session = Self {
            args: args.clone(),
            gate,
            model: args.builder().build()?,
            fingerprint: OnceLock::new(),
            warned: Mutex::default(),
        };
        session.check_switches()?;
        session.warn(&rendered(&session.model.warnings(), terminal::styles_notes()));
        Ok(session)
    }

    /// A script may set switches of its own, but on the command line an unknown one is a slip.
    fn check_switches(&self) -> Result<()> {
        for (name, value) in &self.args.switches {
            let is_set = |machine: &MachineInfo| machine.switches.is_set(name);
            if Switches::canonical_name(name).is_none() && !self.model.machines().iter().any(is_set) {
                return Err(unknown("switch", name, Switches::NAMES));
            }
            let outcome = Switches::default().set(name, value.clone());
            outcome.map_err(|wrong| Error::Usage(wrong.to_string()))?;
        }
        Ok(())
    }

    pub fn model(&self) -> &Model {
        &self.model
    }

    pub fn cancel(&self) -> &Cancel {
        terminal::interrupt()
    }

    pub fn info(&self, name: &str) -> Result<&MachineInfo> {
        let machines = self.model.machines();
        let names: Vec<&str> = machines.iter().map(|machine| &*machine.name).collect();
        let found = machines.iter().find(|machine| machine.name == name);
        found.ok_or_else(|| unknown("machine", name, &names))
    }

    fn overrides(&self, machine: &MachineInfo) -> Vec<(String, SwitchValue)> {
        let is_lifted = |name: &&str| self.gate == Gate::Check && !machine.switches.is_set(name);
        let lifted = LIFTED_BY_CHECK.into_iter().filter(is_lifted);
        let lifted = lifted.map(|name| (name.to_owned(), SwitchValue::None));
        lifted.chain(self.args.switches.iter().cloned()).collect()
    }

    /// A machine's switches, with the command line's.
    pub fn switches(&self, machine: &MachineInfo) -> Switches {
        let mut switches = machine.switches.clone();
        for (name, value) in self.overrides(machine) {
            switches.set(&name, value).expect("checked on opening");
        }
        switches
    }

    /// The machines that `-m` names, or else those of `PATH` that are `wanted`.
    pub fn select(&self, wanted: impl Fn(&Switches) -> bool) -> Result<Vec<String>> {
        let mut names = indexmap::IndexSet::new();
        for name in &self.args.machines {
            names.insert(self.info(name)?.name.clone());
        }
        if names.is_empty() {
            let machines = self.model.machines().iter();
            let machines = machines.filter(|machine| machine.selected && wanted(&self.switches(machine)));
            names.extend(machines.map(|machine| machine.name.clone()));
        }
        Ok(names.into_iter().collect())
    }

    /// The machine that `-m` names, or the only one that there is to explore.
    pub fn only_machine(&self) -> Result<String> {
        match <[String; 1]>::try_from(self.select(|switches| switches.for_exploration)?) {
            Ok([name]) => Ok(name),
            Err(names) if names.is_empty() => Err(self.nothing_to_explore()),
            Err(names) => Err(Error::Usage(format!("name one machine with -m: {}", names.join(", ")))),
        }
    }

    pub fn nothing_to_explore(&self) -> Error {
        let path = self.args.path.display();
        Error::Usage(match self.model.machines().iter().any(|machine| machine.selected) {
            true => format!("no machine in {path} has the switch ForExploration = true"),
            false => format!("{path} declares no machine"),
        })
    }

    /// Compiles a machine, and prints its warnings.
    pub fn machine(&self, name: &str) -> Result<Machine> {
        let machine = self.model.machine_with(name, &self.overrides(self.info(name)?))?;
        self.warn(&rendered(&machine.warnings(), terminal::styles_notes()));
        Ok(machine)
    }

    fn warn(&self, warnings: &[Rendered]) {
        let mut warned = self.warned.lock().expect("printing does not panic");
        for Rendered { text, is_warning } in warnings {
            warnings::count(*is_warning);
            if warned.insert(text.clone()) {
                terminal::note(format_args!("{text}\n"));
            }
        }
    }

    /// The command line's options for exploring `machine`, with a progress line and Ctrl-C.
    pub fn options(&self, machine: &str, keep: Keep) -> Options {
        Options {
            keep,
            threads: self.args.threads.map(usize::from),
            packing: self.args.packing,
            max_memory: self.args.max_memory,
            cancel: self.cancel().clone(),
            progress: Some(terminal::progress_line(machine)),
        }
    }

    /// The budget for writing an exploration of the machine `name` that began at `start`.
    pub fn budget(&self, name: &str, exploration: &Exploration, start: Instant) -> Result<Budget> {
        let time = Bounds::of(&self.switches(self.info(name)?)).time_left(start);
        Ok(files::budget(exploration, self.options(name, Keep::Graph), time))
    }

    /// Explores a machine, unless its result is saved.
    pub fn explore(&self, name: &str, keep: Keep) -> Result<Exploration> {
        Ok(self.explore_with(name, self.options(name, keep))?.0)
    }

    /// Also tells whether the result is a saved one.
    pub fn explore_with(&self, name: &str, options: Options) -> Result<(Exploration, bool)> {
        let slot = self.slot(self.info(name)?);
        let usable = slot.as_ref().filter(|_| !self.args.re_explore && options.packing == Packing::Auto);
        if let Some(entry) = usable.and_then(|slot| slot.load(options.keep)) {
            self.warn(&entry.warnings);
            return Ok((entry.exploration, true));
        }
        let machine = self.machine(name)?;
        let (started, exploration) = (Instant::now(), machine.explore(&options)?);
        if started.elapsed() > LONG_RUN {
            machine
                .slowdowns()
                .iter()
                .for_each(|slowdown| terminal::note(format_args!("note: {slowdown}\n")));
        }
        let warnings = machine.warnings();
        self.warn(&rendered(&warnings, terminal::styles_notes()));
        let is_repeatable = exploration.stopped_by.iter().all(|stop| stop.is_repeatable());
        let mut entry = Entry { exploration, keep: options.keep, warnings: rendered(&warnings, false) };
        if let Some(slot) = slot.filter(|_| is_repeatable && !machine.has_read_clock()) {
            slot.save(&mut entry);
        }
        Ok((entry.exploration, false))
    }

    fn slot(&self, machine: &MachineInfo) -> Option<Slot> {
        let sources = self.fingerprint.get_or_init(|| saved::fingerprint(self.model.sources()));
        let (switches, now, limits) = (self.switches(machine), self.args.now, self.args.limits());
        let inputs =
            format!("{sources} {} {switches:?} {now:?} {limits:?} {}", machine.name, self.args.max_nesting);
        let extension = if self.gate == Gate::Check { "check" } else { "run" };
        Slot::new(self.model.folder()?, &format!("{}.{extension}", machine.name), &inputs)
    }
}

fn unknown(noun: &str, name: &str, known: &[&str]) -> Error {
    /// A longer list is no help in a message.
    const MOST_LISTED: usize = 12;

    let hint = match closest(name, known) {
        Some(near) => format!("; did you mean `{near}`?"),
        None if (1..=MOST_LISTED).contains(&known.len()) => {
            format!("; there is {}", known.join(", "))
        }
        None => String::new(),
    };
    Error::Usage(format!("there is no {noun} `{name}`{hint}"))
}
