//! Which classes the `Scope` and `Features` of a model program take.

use super::catalog::{Marker, ModelClass};
use super::linker::Linker;
use super::{Result, comma_list};
use crate::diagnostic::Diagnostic;
use crate::source::Span;
use crate::syntax::cord::BehaviorKind;

/// The entries of `Scope` or `Features`, and their place.
pub(super) type Selector = Option<(Vec<String>, Span)>;

impl<'w> Linker<'w> {
    /// At least one of the classes has a rule.
    pub(super) fn select<'c>(
        &mut self,
        all: &'c [ModelClass<'w>],
        scopes: &Selector,
        features: &Selector,
        span: Span,
    ) -> Result<Vec<&'c ModelClass<'w>>> {
        let mut classes = Vec::from_iter(all);
        let mut lack = Diagnostic::error(span, "the project has no `[Rule]`");
        if let Some((scopes, span)) = scopes {
            let names = all.iter().filter(|class| class.contributes()).flat_map(|class| {
                let name = &class.full_name;
                name.match_indices('.').map(|(at, _)| &name[..at]).chain([name.as_str()])
            });
            let holds_none = |scope: &str| {
                let error = Diagnostic::error(*span, format!("the scope `{scope}` holds no rule"));
                error.suggesting(scope, names.clone())
            };
            let is_empty = |scope: &&String| !all.iter().any(|it| it.contributes() && it.is_within(scope));
            if let Some(scope) = scopes.iter().find(is_empty) {
                return Err(holds_none(scope));
            }
            lack = holds_none(&scopes.join(", "));
            classes.retain(|class| scopes.iter().any(|scope| class.is_within(scope)));
        }
        if let Some((features, span)) = features {
            let names = classes.iter().filter_map(|class| class.feature.as_ref());
            if let Some(feature) = features.iter().find(|feature| !names.clone().any(|name| name == *feature))
            {
                let error =
                    Diagnostic::error(*span, format!("no class in scope has the feature `{feature}`"));
                return Err(error.suggesting(feature, names));
            }
            for class in classes.iter().filter(|class| class.feature.is_none() && !class.members.is_empty()) {
                let message = format!(
                    "`{}` has no `[Feature]`, so its rules, conditions and invariants are left out",
                    class.full_name
                );
                self.diagnostics.push(Diagnostic::warning(*span, message));
            }
            lack = Diagnostic::error(*span, "no class with these features has a rule");
            classes.retain(|class| class.feature.as_ref().is_some_and(|name| features.contains(name)));
        }
        if !classes.iter().any(|class| class.has_rules()) {
            return Err(lack);
        }
        if let Some((scopes, _)) = scopes {
            self.report_out_of_all_scopes(
                all.iter().filter(|it| !scopes.iter().any(|scope| it.is_within(scope))),
            );
        }
        Ok(classes)
    }

    /// A condition outside this program's scope is in order if another program takes it.
    fn report_out_of_all_scopes<'c>(&mut self, outside: impl Iterator<Item = &'c ModelClass<'w>>)
    where
        'w: 'c,
    {
        for class in outside {
            let conditions =
                class.members.iter().filter(|(marker, ..)| !matches!(marker, Marker::Rule | Marker::Probe));
            for (_, member, attribute) in conditions {
                if self.all_scopes().iter().any(|scope| scope.is_empty() || class.is_within(scope)) {
                    break;
                }
                let name = self.member_name(*member);
                let message = format!("`{name}` is never checked: no machine has it in its scope");
                let help = format!("add `{}` to the `Scope`", class.full_name);
                self.diagnostics.push(Diagnostic::warning(attribute.syntax.span, message).with_help(help));
            }
        }
    }

    /// The scopes of the model programs in all machines. An empty one is the whole project.
    fn all_scopes(&self) -> &[String] {
        self.all_scopes.get_or_init(|| {
            let mut pending = Vec::from_iter(self.scripts.machines.values().map(|machine| &machine.body));
            let mut scopes = Vec::new();
            while let Some(behavior) = pending.pop() {
                pending.extend(&behavior.operands);
                if let BehaviorKind::Construct(construct) = &behavior.kind
                    && construct.name == "model program"
                {
                    let option =
                        construct.options.iter().rfind(|it| it.name.name.eq_ignore_ascii_case("Scope"));
                    let listed =
                        option.map(|it| comma_list(&it.value.to_string())).filter(|it| !it.is_empty());
                    scopes.extend(listed.unwrap_or_else(|| vec![String::new()]));
                }
            }
            scopes
        })
    }
}
