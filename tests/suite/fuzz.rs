//! Each fuzz target on a few seeded inputs. `tests/fuzz/run` runs one for longer.

use std::collections::BTreeSet;
use std::ops::Range;
use std::panic::{RefUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::{env, fs, iter, thread};

use mvm_tests::fuzz::{Dice, Outcome, Target, assert_machine_agrees, oracle};
use mvm_tests::repository;

fn fuzz(name: &str, rounds: u64) {
    let target = Target::named(name);
    let seeds = (target.seeds)();
    let is_used = |&round: &u64| {
        let dice = &mut Dice::new(round);
        let input = (target.mutate)(&seeds[dice.below(seeds.len())], dice);
        let outcome = catch_unwind(|| (target.check)(&input));
        outcome.unwrap_or_else(|_| panic!("round {round}:\n{}", String::from_utf8_lossy(&input)))
            == Outcome::Used
    };
    let used = (0..rounds).filter(is_used).count() as u64;
    assert!(used * 20 > rounds, "only {used} of {rounds} inputs came past the reader");
}

macro_rules! targets {
    ($($name:ident: $rounds:literal,)*) => {$(
        #[test]
        fn $name() {
            fuzz(stringify!($name), $rounds);
        }
    )*};
}

targets! {
    csharp: 100,
    cord: 100,
    project: 100,
    seexpl: 400,
    adapter: 600,
    programs: 16,
    machines: 2,
}

/// `MVM_SEEDS` is a number of seeds, or a range such as `40..50`.
fn chosen_seeds() -> Option<Range<u64>> {
    let text = env::var("MVM_SEEDS").ok()?;
    let (first, end) = text.split_once("..").unwrap_or(("0", &text));
    Some(first.parse().expect("a seed")..end.parse().expect("a seed"))
}

/// Checks all seeds on all cores, and names those that fail.
fn for_each_seed(seeds: Range<u64>, check: impl Fn(u64) + Sync + RefUnwindSafe) {
    let (left, failed) = (Mutex::new(seeds), Mutex::new(BTreeSet::new()));
    let next = || left.lock().unwrap().next();
    let work = || {
        for seed in iter::from_fn(next).filter(|&seed| catch_unwind(|| check(seed)).is_err()) {
            eprintln!("that was seed {seed}");
            failed.lock().unwrap().insert(seed);
        }
    };
    let cores = thread::available_parallelism().map_or(1, usize::from);
    thread::scope(|scope| (0..cores).for_each(|_| _ = scope.spawn(work)));
    assert_eq!(failed.into_inner().unwrap(), BTreeSet::new(), "these seeds fail");
}

#[test]
fn generated_machines_run_alike_in_every_way() {
    for_each_seed(chosen_seeds().unwrap_or(0..8), |seed| assert_machine_agrees(&mut Dice::new(seed)));
}

#[test]
fn generated_machines_in_plain_csharp_agree_with_dotnet() {
    const RECORDED: Range<u64> = 0..24;
    let path = repository().join("tests/dotnet/machines/counts.txt");
    if env::var_os("MVM_UPDATE_COUNTS").is_some() {
        fs::write(&path, oracle::search_on_dotnet(RECORDED)).unwrap();
    }
    let (seeds, text) = match chosen_seeds() {
        Some(seeds) => (seeds.clone(), oracle::search_on_dotnet(seeds)),
        None => (RECORDED, fs::read_to_string(path).unwrap()),
    };
    let (first, lines) = (seeds.start, Vec::from_iter(text.lines()));
    for_each_seed(seeds, |seed| oracle::assert_agrees(seed, lines[(seed - first) as usize]));
}
