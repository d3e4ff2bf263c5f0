//! The names of a suite's cases, and the hash codes by which they are known across versions of a model.

use ahash::HashMap;
use indexmap::IndexSet;

use crate::graph::{Graph, StateId, Step};

/// In `TestCaseName` and `TestMethodAttribute`, in any letter case.
const HASH_CODE: &str = "$testcasehashcode$";

/// The name of each case: `TestCaseName` with a count where it repeats, or the machine and the state.
pub(crate) fn case_names(suite: &Graph) -> Vec<String> {
    let given = suite.header.switch("TestCaseName");
    let given = given.filter(|name| !name.is_empty() && *name != "none");
    let mut uses = HashMap::<String, usize>::default();
    let name = |&state| {
        let Some(given) = given else {
            return format!("{}S{state}", suite.header.machine);
        };
        let name = with_hash_code(given, suite, &[state]);
        match *uses.entry(name.clone()).and_modify(|count| *count += 1).or_default() {
            0 => name,
            count => format!("{name}{count}"),
        }
    };
    suite.initial().iter().map(name).collect()
}

/// `text`, with the hash code of the test that starts in `starts` for each `$TestCaseHashCode$`.
pub(crate) fn with_hash_code(text: &str, suite: &Graph, starts: &[StateId]) -> String {
    let lower = text.to_ascii_lowercase();
    let mut text = text.to_owned();
    if lower.contains(HASH_CODE) {
        let code = format!("0x{:032x}", hash_code(suite, starts));
        for (place, _) in lower.rmatch_indices(HASH_CODE) {
            text.replace_range(place..place + HASH_CODE.len(), &code);
        }
    }
    text
}

/// FNV-1a of the test's steps. States are numbered anew, so that other tests make no difference.
fn hash_code(suite: &Graph, starts: &[StateId]) -> u128 {
    const PRIME: u128 = (1 << 88) + 0x13b;
    let mut hash: u128 = 0x6c62_272e_07bb_0142_62b8_2175_6295_c58d;
    let spell = |step: &Step| {
        let label = suite.label(step.label);
        let action = label.action.as_ref().map(|action| action.name()).unwrap_or_default();
        let conditions = label.preconstraints.iter().chain(&label.constraints);
        let conditions: String = conditions.map(|it| format!(" [{it}]")).collect();
        (format!("{action} {label}{conditions}"), step.target)
    };
    let mut states: IndexSet<StateId> = starts.iter().copied().collect();
    for source in 0.. {
        let Some(&state) = states.get_index(source) else { break };
        let mut steps: Vec<_> = suite.steps_from(state).iter().map(spell).collect();
        steps.sort();
        for (text, target) in steps {
            for byte in format!("{source} {} {text}\n", states.insert_full(target).0).bytes() {
                hash = (hash ^ u128::from(byte)).wrapping_mul(PRIME);
            }
        }
    }
    hash
}
