//! Resolves `construct`: its name, its options and its operand.

use super::linker::{Frame, Linker};
use super::switches::SwitchType;
use super::{Result, comma_list};
use crate::csharp::Ty;
use crate::diagnostic::Diagnostic;
use crate::machine::{Construct, CoverageOptions, Expression, TestOptions};
use crate::source::Span;
use crate::syntax::ast::Ident;
use crate::syntax::cord::{self, Behavior, Setting};

const NAMES: [&str; 8] = [
    "model program",
    "test cases",
    "accepting paths",
    "requirement coverage",
    "bounded exploration",
    "accept completion",
    "point shoot",
    "parameter expansion",
];

/// Reads a construct's options, and remembers which names it knows.
pub(super) struct Options<'a> {
    syntax: &'a cord::Construct,
    known: Vec<&'static str>,
}

impl<'a> Options<'a> {
    fn setting(&mut self, name: &'static str) -> Option<&'a Setting> {
        self.known.push(name);
        self.syntax.options.iter().rfind(|option| option.name.name.eq_ignore_ascii_case(name))
    }

    fn located<T: SwitchType>(&mut self, name: &'static str) -> Result<Option<(T, Span)>> {
        let Some(Setting { value, value_span, .. }) = self.setting(name) else {
            return Ok(None);
        };
        match Option::<T>::read(value) {
            Some(value) => Ok(value.map(|value| (value, *value_span))),
            None => Err(Diagnostic::error(
                *value_span,
                format!("option `{name}` expects {}, not `{value}`", T::expected()),
            )),
        }
    }

    fn get<T: SwitchType>(&mut self, name: &'static str) -> Result<Option<T>> {
        Ok(self.located(name)?.map(|(value, _)| value))
    }

    fn count(&mut self, name: &'static str) -> Result<Option<u32>> {
        Ok(self.get::<u64>(name)?.map(|count| u32::try_from(count).unwrap_or(u32::MAX)))
    }

    /// A list with commas; an empty one counts as none.
    pub fn list(&mut self, name: &'static str) -> Result<Option<(Vec<String>, Span)>> {
        let list = self.located::<String>(name)?.map(|(text, span)| (comma_list(&text), span));
        Ok(list.filter(|(entries, _)| !entries.is_empty()))
    }

    /// Whether the option is `second` rather than `first`, which is the default.
    fn is_second(&mut self, name: &'static str, first: &str, second: &str) -> Result<bool> {
        match self.located::<String>(name)? {
            Some((text, _)) if text.eq_ignore_ascii_case(second) => Ok(true),
            Some((text, span)) if !text.eq_ignore_ascii_case(first) => Err(Diagnostic::error(
                span,
                format!("option `{name}` expects \"{first}\" or \"{second}\", not \"{text}\""),
            )),
            _ => Ok(false),
        }
    }

    fn lacks(&self, what: &str) -> Diagnostic {
        self.unknown().unwrap_or_else(|| {
            Diagnostic::error(self.syntax.name_span, format!("`construct {}` needs {what}", self.syntax.name))
        })
    }

    /// The error for an option that nothing has asked for.
    fn unknown(&self) -> Option<Diagnostic> {
        let is_known = |name: &str| self.known.iter().any(|known| known.eq_ignore_ascii_case(name));
        let Ident { name, span } = &self.syntax.options.iter().find(|it| !is_known(&it.name.name))?.name;
        let error =
            Diagnostic::error(*span, format!("`construct {}` has no option `{name}`", self.syntax.name));
        Some(match self.known.is_empty() {
            true => error,
            false => error
                .suggesting(name, &self.known)
                .with_help(format!("its options are {}", self.known.join(", "))),
        })
    }
}

impl<'w> Linker<'w> {
    pub(super) fn construct(
        &mut self,
        frame: &Frame<'w>,
        syntax: &'w cord::Construct,
        behavior: &'w Behavior,
    ) -> Result<Expression> {
        let name = syntax.name.as_str();
        if !NAMES.contains(&name) {
            let error = Diagnostic::error(syntax.name_span, format!("there is no construct `{name}`"));
            return Err(error
                .suggesting(name, NAMES)
                .with_help(format!("the constructs are {}", NAMES.join(", "))));
        }
        let is_program = name == "model program";
        let stray = [
            ("from", syntax.from.as_ref().filter(|_| !is_program).map(|config| config.span)),
            ("with", syntax.with.as_ref().filter(|_| name != "point shoot").map(|goal| goal.span)),
            ("for", behavior.operands.first().filter(|_| is_program).map(|operand| operand.span)),
        ];
        if let Some((word, span)) = stray.into_iter().find_map(|(word, span)| Some((word, span?))) {
            return Err(Diagnostic::error(span, format!("`construct {name}` takes no `{word}`")));
        }
        let mut options = Options { syntax, known: Vec::new() };
        let expression = if is_program {
            self.model_program(frame, syntax.from.as_ref(), &mut options, behavior.span)?
        } else if behavior.operands.is_empty() {
            return Err(Diagnostic::error(
                syntax.name_span,
                format!("`construct {name}` needs `for` and a behavior"),
            ));
        } else {
            let operand = self.operand(frame, behavior);
            self.transformation(frame, &mut options, operand, behavior.span)?
        };
        options.unknown().map_or(Ok(expression), Err)
    }

    fn transformation(
        &mut self,
        frame: &Frame<'w>,
        options: &mut Options<'w>,
        operand: Box<Expression>,
        span: Span,
    ) -> Result<Expression> {
        let construct = match options.syntax.name.as_str() {
            "accepting paths" => Construct::AcceptingPaths {
                remove_non_accepting_choices: options.is_second(
                    "NonDeterministicPathRemoval",
                    "None",
                    "RemoveNonAcceptingChoices",
                )?,
            },
            "test cases" => Construct::TestCases(TestOptions {
                long_tests: options.is_second("Strategy", "ShortTests", "LongTests")?,
                allow_undetermined_coverage: options.get("AllowUndeterminedCoverage")?.unwrap_or(false),
                stop_at_accepting: options.get("StopAtAccepting")?.unwrap_or(false),
                minimum_path_length: options.count("MinimumPathLength")?.unwrap_or(0),
            }),
            "requirement coverage" => Construct::RequirementCoverage(CoverageOptions {
                selective: options.is_second("Strategy", "Full", "Selective")?,
                requirements: options.list("RequirementsToCover")?.map(|(ids, _)| ids),
                minimum_count: options.count("MinimumRequirementCount")?.unwrap_or(0) as usize,
            }),
            "bounded exploration" => {
                let (has_depth, bounded) = self.bounded(options, operand, span)?;
                return if has_depth { Ok(*bounded) } else { Err(options.lacks("the option `PathDepth`")) };
            }
            "accept completion" => {
                let completer = self.named_machine(options, "Completer")?;
                Construct::AcceptCompletion {
                    completer: completer.ok_or_else(|| options.lacks("the option `Completer`"))?,
                }
            }
            "point shoot" => self.point_shoot(frame, options, span)?,
            _ => Construct::ParameterExpansion,
        };
        Ok(Expression::Construct(construct, operand, span))
    }

    /// Wraps `body` as `PathDepth` and `Completer` say, and tells whether there is a `PathDepth`.
    fn bounded(
        &mut self,
        options: &mut Options<'w>,
        body: Box<Expression>,
        span: Span,
    ) -> Result<(bool, Box<Expression>)> {
        let depth = options.count("PathDepth")?;
        let completes = options.get("Complete")?.unwrap_or(true);
        let completer = self.named_machine(options, "Completer")?.filter(|_| completes);
        let constructs = [
            depth.map(|path_depth| Construct::BoundedExploration { path_depth }),
            completer.map(|completer| Construct::AcceptCompletion { completer }),
        ];
        let wrap = |body, construct| Box::new(Expression::Construct(construct, body, span));
        Ok((depth.is_some(), constructs.into_iter().flatten().fold(body, wrap)))
    }

    fn point_shoot(&mut self, frame: &Frame<'w>, options: &mut Options<'w>, span: Span) -> Result<Construct> {
        let Some(shoot) = self.named_machine(options, "Shoot")? else {
            options.known.extend(["PathDepth", "Complete", "Completer"]);
            return Err(options.lacks("the option `Shoot`"));
        };
        let shoot = self.bounded(options, shoot, span)?.1;
        let goal =
            options.syntax.with.as_ref().ok_or_else(|| options.lacks("a goal: `with (. condition .)`"))?;
        let captures = self.captures(frame, &goal.names, goal.span);
        let goal = self.computation(self.scope_at(span), &goal.code, goal.span, &captures, Ty::BOOL)?;
        Ok(Construct::PointShoot { shoot, goal })
    }

    fn named_machine(
        &mut self,
        options: &mut Options<'w>,
        option: &'static str,
    ) -> Result<Option<Box<Expression>>> {
        let Some((name, span)) = options.located::<String>(option)? else {
            return Ok(None);
        };
        let machines = &self.scripts.machines;
        let machine = machines.get(name.trim()).ok_or_else(|| {
            Diagnostic::error(span, format!("there is no machine `{name}`"))
                .suggesting(&name, machines.keys())
        })?;
        Ok(Some(Box::new(self.substitute(machine, None, span)?)))
    }
}
