//! All the scripts of a project as one unit: configs and machines by name, and their switches.

use ahash::AHashSet;
use indexmap::IndexMap;

use super::{Result, SwitchValue, Switches};
use crate::diagnostic::Diagnostic;
use crate::source::FileId;
use crate::syntax::ast::{Ident, Name, Using};
use crate::syntax::cord::{Clause, Config, MachineDeclaration, Script, Setting};

/// An index into [`Scripts::configs`].
pub(super) type ConfigId = usize;

#[derive(Default)]
pub struct Scripts {
    /// The `using` clauses of each script.
    pub(super) usings: IndexMap<FileId, Vec<Using>>,
    pub(super) configs: IndexMap<Name, Config>,
    pub machines: IndexMap<Name, MachineDeclaration>,
}

impl Scripts {
    /// Joins the scripts, and checks all that can be checked without their C#.
    pub fn new(scripts: Vec<(FileId, Script)>, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut all = Self::default();
        for (file, script) in scripts {
            all.usings.insert(file, script.usings);
            for config in script.configs {
                diagnostics.extend(declare(&mut all.configs, config, |it| &it.name, "config"));
            }
            for machine in script.machines {
                diagnostics.extend(declare(&mut all.machines, machine, |it| &it.name, "machine"));
            }
        }
        for config in all.configs.values() {
            diagnostics.extend(config.parents.iter().filter_map(|name| all.config(name).err()));
            diagnostics.extend(settings_of(config).filter_map(check));
        }
        for machine in all.machines.values() {
            diagnostics.extend(machine.configs.iter().filter_map(|name| all.config(name).err()));
            diagnostics.extend(machine.switches.iter().filter_map(check));
            if machine.configs.is_empty() {
                let Ident { name, span } = &machine.name;
                let error = Diagnostic::error(*span, format!("machine `{name}` has no config"));
                diagnostics.push(error.with_help(format!("write `machine {name}() : Config`")));
            }
        }
        all.walk(all.configs.values().map(|config| &config.name), |parent| {
            let message = format!("config `{}` inherits from itself", parent.name);
            diagnostics.push(Diagnostic::error(parent.span, message));
        });
        all
    }

    pub(super) fn config(&self, name: &Ident) -> Result<ConfigId> {
        self.configs.get_index_of(&name.name).ok_or_else(|| {
            Diagnostic::error(name.span, format!("there is no config `{}`", name.name))
                .suggesting(&name.name, self.configs.keys())
        })
    }

    /// The named configs with all that they inherit, each once and after its parents. Applied in
    /// this order, a child overrides its parents and a later parent an earlier one.
    pub(super) fn lineage(&self, configs: &[Ident]) -> Vec<ConfigId> {
        self.walk(configs.iter(), |_| {})
    }

    fn walk<'a>(
        &'a self,
        roots: impl DoubleEndedIterator<Item = &'a Ident>,
        mut on_cycle: impl FnMut(&Ident),
    ) -> Vec<ConfigId> {
        let (mut order, mut entered, mut left) = (Vec::new(), AHashSet::new(), AHashSet::new());
        let mut pending: Vec<_> = roots.rev().map(|name| (name, false)).collect();
        while let Some((name, is_leaving)) = pending.pop() {
            let Some(id) = self.configs.get_index_of(&name.name) else {
                continue;
            };
            if is_leaving {
                left.insert(id);
                order.push(id);
            } else if entered.insert(id) {
                pending.push((name, true));
                pending.extend(self.configs[id].parents.iter().rev().map(|parent| (parent, false)));
            } else if !left.contains(&id) {
                on_cycle(name);
            }
        }
        order
    }

    /// The switches that `configs` set, in the order in which they apply.
    pub(super) fn settings(&self, configs: &[Ident]) -> impl Iterator<Item = &Setting> {
        self.lineage(configs).into_iter().flat_map(|id| settings_of(&self.configs[id]))
    }

    pub fn switches(&self, machine: &MachineDeclaration) -> Switches {
        let mut switches = Switches::default();
        let settings = self.settings(&machine.configs).chain(&machine.switches);
        apply(&mut switches, settings, &machine.name.name);
        switches
    }
}

fn declare<T>(
    table: &mut IndexMap<Name, T>,
    item: T,
    name_of: fn(&T) -> &Ident,
    noun: &str,
) -> Option<Diagnostic> {
    let Ident { name, span } = name_of(&item).clone();
    if let Some(first) = table.get(&name) {
        let error = Diagnostic::error(span, format!("{noun} `{name}` is declared twice"));
        return Some(error.with_related(name_of(first).span, "first declared here"));
    }
    table.insert(name, item);
    None
}

fn settings_of(config: &Config) -> impl Iterator<Item = &Setting> {
    config.clauses.iter().filter_map(|clause| match clause {
        Clause::Switch(setting) => Some(setting),
        _ => None,
    })
}

fn check(setting: &Setting) -> Option<Diagnostic> {
    let Ident { name, span } = &setting.name;
    if Switches::canonical_name(name).is_none() {
        let warning = Diagnostic::warning(*span, format!("switch `{name}` is unknown, and has no effect"));
        return Some(warning.suggesting(name, Switches::NAMES));
    }
    if let Err(error) = Switches::default().set(name, setting.value.clone()) {
        return Some(Diagnostic::error(setting.value_span, error.to_string()));
    }
    let SwitchValue::Text(text) = substituted(name, &setting.value, "") else {
        return None;
    };
    // Each test case gets its own hash code when its suite is written.
    let is_per_case = ["TestCaseName", "TestMethodAttribute"].iter().any(|it| it.eq_ignore_ascii_case(name));
    let is_undefined = |variable: &&str| !(is_per_case && variable.eq_ignore_ascii_case("TestCaseHashCode"));
    let variable = text.rsplit_once('$')?.0.split('$').skip(1).step_by(2).find(is_undefined)?;
    Some(Diagnostic::warning(
        setting.value_span,
        format!("`${variable}$` is not defined, and stays as it is"),
    ))
}

/// Applies settings that [`check`] has passed, for the machine that is explored.
pub(super) fn apply<'a>(switches: &mut Switches, settings: impl Iterator<Item = &'a Setting>, machine: &str) {
    for Setting { name, value, .. } in settings {
        let _ = switches.set(&name.name, substituted(&name.name, value, machine));
    }
}

/// Only a path may name environment variables: other switches end up in files that people share.
pub(super) fn substituted(switch: &str, value: &SwitchValue, machine: &str) -> SwitchValue {
    let SwitchValue::Text(text) = value else {
        return value.clone();
    };
    let is_path = switch.eq_ignore_ascii_case("GeneratedTestPath");
    let lookup = |name: &str| match name.eq_ignore_ascii_case("MachineName") {
        true => Some(machine.to_owned()),
        false => std::env::var(name).ok().filter(|_| is_path),
    };
    let (mut done, mut rest) = (String::new(), text.as_str());
    while let Some(start) = rest.find(['$', '%']) {
        let (mark, after) = rest[start..].split_at(1);
        let found = after.split_once(mark).and_then(|(name, after)| Some((lookup(name)?, after)));
        let (value, after) = found.unwrap_or((mark.to_owned(), after));
        done.extend([&rest[..start], &value]);
        rest = after;
    }
    SwitchValue::Text(done + rest)
}
