//! Cord and the rules that it binds, from text to a bounded graph.
//!
//! An input is a script, a form feed, and a C# file.

use std::fs;
use std::path::PathBuf;

use mvm::explore::{Keep, Options};
use mvm::{Model, SwitchValue};

use super::{Dice, Outcome, Target, assert_located, csharp, entries, frugal, mutate, read, refused};

pub const TARGET: Target = Target { name: "cord", seeds, mutate, check };

const WORDS: &str = "abstract accepting action all bind bound bounded call config construct coverage cleanup \
    domain event exclude fail false for from in int let long machine new none null out paths ref return static \
    string switch true void where with _ ... 0 1 2 100 2147483647 || ||| |?| | & -> * + ? ! ; {2} {0,} {1..3} \
    () (_) /_ {.\t.}: (.\ttrue\t.) Set<int> Map<int,int> Sequence<int> Condition Combination Choice";

const BOUNDS: [(&str, i128); 6] = [
    ("StateBound", 24),
    ("StepBound", 48),
    ("PathDepthBound", 12),
    ("StepsPerStateBound", 16),
    ("DefaultParameterExpansionLimit", 64),
    ("StackDepth", 64),
];

fn seeds() -> Vec<Vec<u8>> {
    let others =
        ["tests/fuzz/seeds", "tests/suite/testing/fixtures/shop"].map(|it| crate::repository().join(it));
    let folders = entries("examples").into_iter().chain(entries("tests/models")).chain(others);
    let mut models: Vec<_> = folders.filter_map(model_in).collect();

    let manual = read("docs/cord.md");
    let blocks = |language| manual.split("```").filter_map(move |block| block.strip_prefix(language));
    let (csharp, mut script): (String, String) = (blocks("csharp").collect(), blocks("cord").collect());
    // The manual's later machines invoke earlier ones.
    while let Some(last) = script.rfind("\nmachine ") {
        models.push(format!("{script}\u{c}{csharp}"));
        script.truncate(last);
    }
    models.into_iter().map(String::into_bytes).collect()
}

fn model_in(folder: PathBuf) -> Option<String> {
    let [script, csharp] = ["Config.cord", "Model.cs"].map(|name| fs::read_to_string(folder.join(name)).ok());
    Some(format!("{}\u{c}{}", script?, csharp?))
}

fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let (script, csharp) = input.split_at(input.iter().position(|&byte| byte == 0xc).unwrap_or(input.len()));
    let last_machine = script.windows(8).rposition(|word| word == b"machine ").unwrap_or(0);
    let (earlier, last) = script.split_at(last_machine);
    match dice.below(4) {
        0 => [script, &mutate::text(csharp, csharp::WORDS, dice)].concat(),
        1 => [earlier, &mutate::text(last, WORDS, dice), csharp].concat(),
        _ => [&mutate::text(script, WORDS, dice), csharp].concat(),
    }
}

fn check(input: &[u8]) -> Outcome {
    let text = String::from_utf8_lossy(input);
    let (script, csharp) = text.split_once('\u{c}').unwrap_or((&text, ""));
    let model = frugal().text("Config.cord", script).text("Model.cs", csharp).build();
    model.and_then(|model| explore(&model)).map_or_else(refused, |()| Outcome::Used)
}

/// Explores the last machines, which tend to invoke the others.
fn explore(model: &Model) -> mvm::Result<()> {
    let bounds = BOUNDS.map(|(name, bound)| (name.to_owned(), SwitchValue::Number(bound)));
    let options = Options::default().with(|it| (it.keep, it.threads) = (Keep::Contents, Some(1)));
    assert_located(&model.warnings());
    for info in model.machines().iter().rev().take(2) {
        let machine = model.machine_with(&info.name, &bounds)?;
        let exploration = machine.explore(&options)?;
        assert_located(&machine.warnings());
        assert_eq!(exploration.graph.map(|graph| graph.counts()), Some(exploration.counts));
    }
    Ok(())
}
