//! Each fuzz target on a few seeded inputs. `tests/fuzz/run` runs one for longer.

use std::panic::catch_unwind;

use mvm_tests::fuzz::{Dice, Outcome, Target};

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
    machines: 16,
}
