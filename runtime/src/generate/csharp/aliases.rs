//! How a C# suite spells types: long names get an alias, and those that its class hides are qualified.

use std::collections::BTreeMap;

use crate::graph::{Action, DataType, Header};

/// A shorter name is as easy to read in full.
const SHORTEST_ALIASED: usize = 32;

pub(super) struct Aliases {
    /// The full name of each alias, or `None` where a simple name is ambiguous.
    full_names: BTreeMap<String, Option<String>>,
    class: String,
}

impl Aliases {
    /// `namespace` and `class` are the suite's own, whose names an alias must not clash with.
    pub(super) fn of(header: &Header, namespace: &str, class: &str) -> Self {
        let mut aliases = BTreeMap::from([class, "Spec", "Mvm"].map(|name| (name.to_owned(), None)));
        for action in &header.actions {
            let types = action.parameters.iter().map(|it| &it.data_type);
            let types = types.chain(&action.result).map(|ty| &*ty.name);
            for full in types.chain([action.declaring_type.as_str()]) {
                let Some((outer, simple)) = full.rsplit_once('.') else {
                    aliases.insert(full.to_owned(), None);
                    continue;
                };
                let suits =
                    full.len() >= SHORTEST_ALIASED && outer != namespace && !full.contains(['<', '[', '?']);
                let known = aliases.entry(simple.to_owned());
                let known = known.or_insert_with(|| Some(full.to_owned()));
                known.take_if(|other| !suits || other != full);
            }
        }
        Self { full_names: aliases, class: class.into() }
    }

    /// The `using` directives, for the inside of the suite's namespace.
    pub(super) fn directives(&self) -> String {
        let aliases = self.full_names.iter().filter_map(|(simple, full)| Some((simple, full.as_ref()?)));
        aliases.map(|(simple, full)| format!("    using {simple} = global::{full};\n")).collect()
    }

    /// The action, with its types as the suite spells them.
    pub(super) fn apply(&self, action: &Action) -> Action {
        let mut action = action.clone();
        action.declaring_type = self.spell(&action.declaring_type);
        let types = action.parameters.iter_mut().map(|it| &mut it.data_type);
        for DataType { name, .. } in types {
            *name = self.spell(name).into();
        }
        action
    }

    fn spell(&self, full: &str) -> String {
        let simple = full.rsplit('.').next().unwrap_or(full);
        if self.full_names.get(simple).is_some_and(|aliased| aliased.as_deref() == Some(full)) {
            return simple.into();
        }
        let qualified = |name: &str| {
            let outermost = name.split(|c: char| !c.is_alphanumeric() && c != '_').next();
            if outermost == Some(&self.class) { format!("global::{name}") } else { name.into() }
        };
        full.split_inclusive(['<', ',', ' ']).map(qualified).collect()
    }
}
