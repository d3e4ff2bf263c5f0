//! Damaged protocol messages never make the reader or the judge panic.
//!
//! `MVM_FUZZ_SECONDS=600 cargo test --test suite testing::fuzz` runs for longer, on a new seed.

use std::time::{Duration, Instant};

use mvm::Model;
use mvm::testing::{self, Legality, Log};
use mvm_tests::{ok, repository};
use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};

const SAMPLE: &str = include_str!("fixtures/shop/trace.jsonl");
/// So many of the first scraps are values.
const VALUES: usize = 15;
const SCRAPS: [&str; 24] = [
    "null",
    "true",
    "-0",
    "1e999",
    "18446744073709551616",
    "0.5",
    "\"\"",
    "\"\\ud800\"",
    "\"|\"",
    "\"1.\"",
    "\".é0:\"",
    "[]",
    "[[]]",
    "{}",
    "[1,1]",
    "\u{feff}",
    "\0",
    "\n",
    "\"error\":{},",
    "\"result\":7,",
    "\"method\":\"reset\",",
    "\"target\":[],",
    "\"outs\":{},",
    "\"id\":{},",
];

fn below(random: &mut impl Rng, bound: usize) -> usize {
    random.random_range(0..bound)
}

/// Swaps, drops and adds whole tokens, so that much of the damage is still JSON.
fn damage(random: &mut impl Rng, text: &str) -> String {
    let mut tokens = Vec::new();
    for piece in text.split_inclusive(['{', '}', '[', ']', ',', ':', '\n']) {
        let (token, mark) = piece.split_at(piece.floor_char_boundary(piece.len() - 1));
        tokens.extend([token, mark].into_iter().filter(|it| !it.is_empty()));
    }
    let deep = "[".repeat(5_000);
    for _ in 0..1 + below(random, 2) {
        let (here, there) = (below(random, tokens.len()), below(random, tokens.len()));
        let scrap = SCRAPS[below(random, SCRAPS.len())];

        let is_value =
            |&at: &usize| [":", "["].contains(&tokens[at - 1]) && !["{", "["].contains(&tokens[at]);
        let value = (here.max(1)..tokens.len()).find(is_value).unwrap_or(here);
        match below(random, 16) {
            0 => tokens[here] = &deep,
            1 => tokens[here] = "",
            2 => tokens.insert(here, scrap),
            3..6 => tokens[here] = tokens[there],
            6 => tokens[here] = scrap,
            _ => tokens[value] = SCRAPS[below(random, VALUES)],
        }
    }
    tokens.concat()
}

#[test]
fn damaged_messages_get_an_error_or_a_verdict() {
    let model = ok(Model::open(repository().join("tests/suite/testing/fixtures/shop")));
    let machine = ok(model.machine("Visits"));
    let seconds = std::env::var("MVM_FUZZ_SECONDS").map_or(0, |it| it.parse().unwrap());
    let mut seed = [7; 32];
    if seconds > 0 {
        seed[..4].copy_from_slice(&std::process::id().to_le_bytes());
    }
    let mut random = TestRng::from_seed(RngAlgorithm::ChaCha, &seed);
    let deadline = Instant::now() + Duration::from_secs(seconds);
    let (mut rounds, mut refused, mut illegal) = (0, 0, 0);
    while rounds < 600 || Instant::now() < deadline {
        rounds += 1;
        let text = damage(&mut random, SAMPLE);
        match Log::parse(&text).map(|log| testing::check_log(&machine, &log)) {
            Err((line, cause)) => {
                assert!((1..=text.lines().count()).contains(&line) && cause.len() < 1_000, "{text}");
                refused += 1;
            }
            Ok(Ok(Legality::Illegal { failure, .. })) => {
                assert!(!failure.to_string().contains('\0'), "{text}");
                assert!(Log::parse(&failure.trace_text("Visits")).is_ok(), "{text}");
                illegal += 1;
            }
            Ok(Ok(Legality::Legal { .. }) | Err(mvm::Error::NoVerdict(_))) => {}
            Ok(Err(error)) => panic!("{error}\n{text}"),
        }
    }
    println!("{rounds} inputs: {refused} refused, {illegal} illegal");
    assert!(refused > 50 && illegal > 20);
}
