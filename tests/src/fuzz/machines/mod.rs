//! Random model programs over many kinds of state, each finite.

mod modeling;
mod ordered;
mod plain;

use mvm::{Engine, Model};

use super::Dice;
use crate::ok;

/// A kind of state: its declarations, guards over it, and updates that keep it finite.
struct Part {
    declaration: &'static str,
    guards: &'static [&'static str],
    updates: &'static [&'static str],
    /// The inside of an interpolated string that shows it, without enumerating a hash collection.
    view: &'static str,
    argument: Option<Argument>,
}

/// A parameter `v` that is more than a small number, and what a rule may do with it.
#[derive(Clone, Copy)]
struct Argument {
    ty: &'static str,
    values: &'static str,
    uses: &'static [&'static str],
}

const NUMBER: Argument = Argument { ty: "int", values: "0, 2", uses: &[""] };

/// The types that the parts use. Real .NET compiles the same file.
const TYPES: &str = include_str!("../../../dotnet/machines/Types.cs");

const RULES: usize = 5;

const BODIES: [&str; 6] = [
    "<update>",
    "Condition.IsTrue(<guard>); <update>",
    "Condition.IsTrue(<guard> || <guard>); <update> <update>",
    "<update> Condition.IsTrue(<guard>); <update>",
    "if (<guard>) { <update> } else { <update> }",
    "<update> <update>",
];

const PREDICATES: [&str; 6] = ["", "", "", "[StateInvariant]", "[StateFilter]", "[AcceptingStateCondition]"];

const BEHAVIORS: [&str; 4] = [
    "Program",
    "Program",
    "(R0; (R1 | R2 | R3(1) | R4)*; R0; (R1 | R2)*) || Program",
    "((R0 | R1; R2 | R1; R3 | R4 | Put)*) || Program",
];

/// What a program may use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Library {
    Plain,
    Modeling,
}

/// Its machines are `Program`, and `Main`, which may put that under a scenario. Their actions are `R0(i)`
/// to `R4(i)`, `Put(v)`, and `Look()`, which returns a view of the state.
pub struct Generated {
    /// Those of the class `Model`.
    pub members: String,
    pub cord: String,
    /// Its code may see the order of a hash collection.
    pub sees_order: bool,
}

impl Generated {
    pub fn new(dice: &mut Dice, library: Library) -> Generated {
        let modeling = if library == Library::Modeling { modeling::PARTS } else { &[] };
        let all: Vec<&Part> = [ordered::PARTS, plain::PARTS, modeling].into_iter().flatten().collect();
        let first = dice.below(all.len());
        let chosen = [first, (first + 1 + dice.below(all.len() - 1)) % all.len()];
        let parts = chosen.map(|at| all[at]);
        let argument = parts.iter().find_map(|part| part.argument).unwrap_or(NUMBER);
        Generated {
            members: members(dice, parts, argument),
            cord: cord(argument, dice.pick(&BEHAVIORS)),
            sees_order: chosen.iter().any(|&at| at < ordered::PARTS.len()),
        }
    }

    pub fn csharp(&self) -> String {
        format!("{TYPES}\nstatic class Model {{\n{}\n}}", self.members)
    }

    pub fn model(&self, engine: Engine) -> Model {
        ok(Model::builder()
            .text("Model.cs", self.csharp())
            .text("Config.cord", &self.cord)
            .engine(engine)
            .build())
    }
}

/// Fills the holes of a template with guards and updates of the parts.
fn fill(dice: &mut Dice, parts: [&Part; 2], template: &str) -> String {
    dice.fill(template, |dice, hole| {
        let part = dice.pick(&parts);
        let code = match hole {
            "guard" => format!("({})", dice.pick(part.guards)),
            "update" => dice.pick(part.updates).to_owned(),
            _ => return None,
        };
        let number = |dice: &mut Dice| dice.pick(&["i", "i", "i", "0", "1", "2"]).to_owned();
        Some(dice.fill(&code, |dice, hole| (hole == "n").then(|| number(dice))))
    })
}

fn members(dice: &mut Dice, parts: [&Part; 2], Argument { ty, values, uses }: Argument) -> String {
    let mut lines = Vec::from(parts.map(|part| part.declaration.to_owned()));
    lines.push(fill(
        dice,
        parts,
        "static IEnumerable<int> Some => Enumerable.Range(0, 3).Where(i => <guard>);",
    ));
    let domains = dice.pick(&[["", ""], ["", "[Domain(\"Some\")] "]]);
    // The last rule is an alternative to the first.
    for rule in 0..=RULES {
        let (body, domain, action) = (dice.pick(&BODIES), dice.pick(&domains), rule % RULES);
        let body = fill(dice, parts, body);
        lines.push(format!(
            "[Rule(Action = \"R{action}(i)\")] static void Rule{rule}({domain}int i) {{ {body} }}"
        ));
    }
    let listed = format!("Condition.In(v, {values}); ");
    let (domain, condition) = dice.pick(&[("[Domain(\"Values\")] ", ""), ("", &listed)]);
    lines.push(format!("static IEnumerable<{ty}> Values => new {ty}[] {{ {values} }};"));
    lines.push(format!("[Rule] static void Put({domain}{ty} v) {{ {condition}{} }}", dice.pick(uses)));
    lines.push(format!("[Rule] static string Look() => $\"{} / {}\";", parts[0].view, parts[1].view));
    let (attribute, holds) = (dice.pick(&PREDICATES), fill(dice, parts, "<guard> || <guard> || !<guard>"));
    lines.push(format!("{attribute} static bool Holds() {{ int i = 1; return {holds}; }}"));
    lines.join("\n")
}

fn cord(Argument { ty, .. }: Argument, behavior: &str) -> String {
    let actions: String = (0..RULES)
        .map(|rule| format!("action abstract static void Sut.R{rule}(int i) where i in {{0..2}};\n"))
        .collect();
    format!(
        "using Microsoft.Modeling;
        config Actions {{ {actions}
            action abstract static void Sut.Put({ty} v); action abstract static string Sut.Look();
            switch StateBound = none; switch StepBound = none; switch PathDepthBound = none; switch ExplorationErrorBound = none; }}
        machine Program() : Actions {{ construct model program from Actions }}
        machine Main() : Actions {{ {behavior} }}"
    )
}
