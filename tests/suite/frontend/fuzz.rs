//! Seeded mutations of valid sources: whatever comes out, the front end answers with diagnostics.
//!
//! `MVM_FUZZ_SECONDS=600` runs each test that long, and `MVM_FUZZ_SEED` picks the first seed.

use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use mvm::Model;
use mvm_tests::Folder;

use super::report;

const CSHARP: &str = include_str!("seeds/Model.cs");
const CORD: &str = include_str!("seeds/Config.cord");
const PROJECT: &str = include_str!("seeds/Project.xml");
const QUICK_ROUNDS: u64 = 100;
const ODD_PIECES: &[&str] = &[
    "\"",
    "'",
    "$\"{",
    "\"\"\"",
    "@",
    "\\",
    "\\u",
    "/*",
    "//",
    "\n#if A\n",
    "\n#else\n",
    "\n#endif\n",
    "{.",
    ".)",
    "é",
    "\u{FFFD}",
    "\u{1F600}",
    "\0",
    "\r",
    "0x",
    "1e",
    "4294967296",
    "-1",
    "null",
    "void",
    "_",
    "$(",
    "%",
    "*",
];

/// SplitMix64.
struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}

/// Words, and single other characters.
fn pieces(text: &str) -> Vec<&str> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
    let mut start = 0;
    let chunks = text.as_bytes().chunk_by(|a, b| (is_in_word(a) && is_in_word(b)) || *b == b' ');
    let piece = |chunk: &[u8]| {
        start += chunk.len();
        &text[start - chunk.len()..start]
    };
    chunks.map(piece).collect()
}

fn mutated(text: &str, seed: u64) -> String {
    let original = pieces(text);
    let mut pieces = original.clone();
    let mut random = Random(seed);
    for _ in 0..=random.below(3) {
        let at = random.below(pieces.len());
        let from = random.below(original.len());
        let length = 1 + random.below(6);
        match random.below(8) {
            0 => drop(pieces.drain(at..(at + length).min(pieces.len() - 1))),
            1 => pieces.insert(at, ODD_PIECES[random.below(ODD_PIECES.len())]),
            2 => drop(pieces.splice(at..at, original[from..].iter().take(length).copied())),
            3 => pieces[at] = original[from],
            // A piece of the same sort mostly still parses, and so reaches the later stages.
            _ => {
                let sort = |piece: &str| {
                    piece.chars().next().map(|c| (c.is_uppercase(), c.is_lowercase(), c.is_numeric()))
                };
                let alike = original[from..].iter().find(|piece| sort(piece) == sort(pieces[at]));
                pieces[at] = alike.unwrap_or(&pieces[at]);
            }
        }
    }
    pieces.concat()
}

fn fuzz(text: &str, run: fn(&str)) {
    let setting = |name| std::env::var(name).ok().and_then(|value| value.parse::<u64>().ok());
    let first = setting("MVM_FUZZ_SEED").unwrap_or(0);
    let end = Instant::now() + Duration::from_secs(setting("MVM_FUZZ_SECONDS").unwrap_or(0));
    let seeds = (first..).take_while(|seed| seed - first < QUICK_ROUNDS || Instant::now() < end);
    let failed: Vec<_> =
        seeds.filter(|&seed| catch_unwind(|| run(&mutated(text, seed))).is_err()).take(20).collect();
    if let Some(&seed) = failed.first() {
        panic!("seeds {failed:?} panic; the first gives\n{}", mutated(text, seed));
    }
}

fn check(csharp: &str, cord: &str) {
    let report = report(csharp, cord);
    for diagnostic in &report.diagnostics {
        assert!(diagnostic.location(&report.sources).is_some(), "no place for: {}", diagnostic.message());
    }
    assert_eq!(report.to_string().is_empty(), report.diagnostics.is_empty());
}

#[test]
fn the_seeds_are_valid() {
    assert_eq!(report(CSHARP, CORD).to_string(), "");
}

#[test]
fn csharp() {
    fuzz(CSHARP, |csharp| check(csharp, CORD));
}

#[test]
fn cord() {
    fuzz(CORD, |cord| check(CSHARP, cord));
}

#[test]
fn project() {
    fuzz(PROJECT, |project| {
        let folder = Folder::with(&[("a/b/P.csproj", project), ("a/b/A.cs", ""), ("a/b/src/B.cs", "")]);
        if let Err(error) = Model::open(folder.path().join("a/b/P.csproj")) {
            assert!(error.to_string().contains("error: "), "{error}");
        }
    });
}
