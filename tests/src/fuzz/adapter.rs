//! The reader of an adapter's messages, and the judge of what they say.
//!
//! An input is a log, whose lines are read just as a running adapter's are.

use std::sync::LazyLock;

use mvm::testing::{self, Legality, Log};
use mvm::{Error, Machine, Model};

use super::{Dice, Outcome, Target, mutate, read};
use crate::{ok, repository};

pub const TARGET: Target = Target {
    name: "adapter",
    seeds: || vec![read(format!("{SHOP}/trace.jsonl")).into_bytes()],
    mutate,
    check,
};

const SHOP: &str = "tests/suite/testing/fixtures/shop";
const VALUES: &str =
    r#"null true -0 1e999 18446744073709551616 0.5 "" "\ud800" "|" "1." ".é0:" [] [[]] {} [1,1]"#;
const WORDS: &str =
    r#""error":{}, "result":7, "method":"reset", "target":[], "outs":{}, "id":{}, idle event"#;

static MACHINE: LazyLock<Machine> =
    LazyLock::new(|| ok(ok(Model::open(repository().join(SHOP))).machine("Visits")));

/// Mostly replaces a value, so that the line is still a message.
fn mutate(input: &[u8], dice: &mut Dice) -> Vec<u8> {
    let near = dice.below(input.len() + 1);
    let is_scalar = |&at: &usize| b":[".contains(&input[at - 1]) && !b"{[]".contains(&input[at]);
    let Some(start) = (near.max(1)..input.len()).find(is_scalar).filter(|_| dice.below(3) > 0) else {
        return mutate::text(input, WORDS, dice);
    };
    let end = (start..input.len()).find(|&at| b",]}".contains(&input[at])).unwrap_or(start);
    let deep = "[".repeat(5_000);
    let values: Vec<_> = VALUES.split(' ').chain([&*deep]).collect();
    [&input[..start], dice.pick(&values).as_bytes(), &input[end..]].concat()
}

fn check(input: &[u8]) -> Outcome {
    let text = String::from_utf8_lossy(input);
    match Log::parse(&text).map(|log| testing::check_log(&MACHINE, &log)) {
        Err((line, cause)) => {
            assert!((1..=text.lines().count()).contains(&line) && cause.len() < 1_000, "{line}: {cause}");
            return Outcome::Refused;
        }
        Ok(Ok(Legality::Illegal { failure, .. })) => {
            assert!(!failure.to_string().contains('\0'));
            Log::parse(&failure.trace_text("Visits")).expect("a failure's trace can be read");
        }
        Ok(Ok(Legality::Legal { .. }) | Err(Error::NoVerdict(_))) => {}
        Ok(Err(error)) => panic!("{error}"),
    }
    Outcome::Used
}
