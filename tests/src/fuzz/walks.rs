//! Holds a walker on packed states against one on general states, and against the explorer.

use std::collections::HashSet;

use mvm::graph::Counts;
use mvm::{Error, Machine};

use mvm::explore::Packing;

use super::Dice;
use crate::ok;

/// Walks without asking for the steps. The machine's actions
/// are `R0(i)` to `R4(i)`.
pub fn walk_blindly(machine: &Machine, dice: &mut Dice) {
    let mut walker = ok(machine.walker_with(Packing::Always));
    let initial = walker.snapshot();
    for _ in 0..120 {
        let mut reference = ok(machine.walker_with(Packing::Never));
        ok(reference.restore(&walker.snapshot()));
        let listed = ok(reference.steps()).to_vec();
        let (index, taken) = if dice.below(2) == 0 {
            let index = dice.below(listed.len() + 1);
            let taken = match walker.take(index) {
                Err(Error::Usage(_)) => None,
                taken => Some(ok(taken)),
            };
            ((index < listed.len()).then_some(index), taken)
        } else {
            let (action, argument) = (format!("R{}", dice.below(5)), dice.below(3) as i32);
            let text = format!("{action}({argument})");
            let index = listed.iter().position(|step| step.label.text.ends_with(&text));
            (index, ok(walker.perform(&action, (argument,))))
        };
        let expected = index.map(|index| &listed[index]);
        let [taken, expected] = [taken, expected].map(|step| step.map(|step| (&step.label, &step.answer)));
        assert_eq!(taken, expected);
        if let Some(index) = index {
            ok(reference.take(index));
        }
        assert_eq!(walker.snapshot(), reference.snapshot());
        if listed.is_empty() || dice.below(40) == 0 {
            ok(walker.restore(&initial));
        }
    }
}

/// Visits every state through snapshots.
pub fn search(machine: &Machine) -> Counts {
    let mut walker = ok(machine.walker());
    let (mut seen, mut open) = (HashSet::from([walker.snapshot()]), vec![walker.snapshot()]);
    let mut transitions = 0;
    while let Some(state) = open.pop() {
        ok(walker.restore(&state));
        for step in 0..ok(walker.steps()).len() {
            ok(walker.restore(&state));
            ok(walker.take(step));
            transitions += 1;
            open.extend(seen.insert(walker.snapshot()).then(|| walker.snapshot()));
        }
    }
    Counts { states: seen.len() as u64, transitions }
}
