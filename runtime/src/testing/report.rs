//! The result of a test run.

use std::time::Duration;

use serde_json::{Value as Json, json};

use super::{Coverage, Failure};
use crate::explore::Stop;
use crate::graph::StepId;

/// What came of a test.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// The system did what the model allows.
    Passed,
    /// It did not.
    Failed(Box<Failure>),
    /// The set-up is at fault, for this reason.
    Inconclusive(String),
    /// Nothing went wrong, but the test ended where the model does not accept.
    Unfinished,
    /// Not run, because of earlier failures.
    Skipped,
}

/// One case of a suite, or a whole on-the-fly run.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// As suites and JUnit files have it.
    pub name: String,
    /// What came of it.
    pub verdict: Verdict,
    /// How long it ran.
    pub time: Duration,
}

/// What came of a run of tests.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The machine's name.
    pub machine: String,
    /// The tests in the order in which they ran.
    pub cases: Vec<Case>,
    /// How often the system was reset and tested, shrinking aside.
    pub tests: u64,
    /// The calls and events of those tests.
    pub steps: u64,
    /// What they have covered together.
    pub coverage: Coverage,
    /// The bounds that cut the machine's graph. What lies beyond them was not tested.
    pub stopped_by: Vec<Stop>,
    /// Why the run ended early, such as an adapter that broke the protocol.
    pub aborted: Option<String>,
    /// For an offline run: the steps of the explored graph that ran, and those of the first failure.
    pub covered_steps: Vec<StepId>,
    /// The way of the first failure through the graph.
    pub failing_steps: Vec<StepId>,
}

impl Verdict {
    /// The word for it in JSON.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Passed => "passed",
            Self::Failed(_) => "failed",
            Self::Inconclusive(_) | Self::Unfinished => "inconclusive",
            Self::Skipped => "skipped",
        }
    }
}

impl Report {
    /// Whether there was a test, and each one passed.
    pub fn passed(&self) -> bool {
        self.aborted.is_none()
            && !self.cases.is_empty()
            && self.cases.iter().all(|case| case.verdict == Verdict::Passed)
    }

    /// Each failed case with its failure.
    pub fn failures(&self) -> impl Iterator<Item = (&Case, &Failure)> {
        self.cases.iter().filter_map(|case| match &case.verdict {
            Verdict::Failed(failure) => Some((case, &**failure)),
            _ => None,
        })
    }

    /// `passed`, `failed` or `inconclusive`.
    pub fn verdict(&self) -> &'static str {
        match self.failures().next() {
            Some(_) => "failed",
            None if self.passed() => "passed",
            None => "inconclusive",
        }
    }

    /// The verdict, with the bounds that limit what it says.
    pub fn qualified_verdict(&self) -> String {
        match Vec::from_iter(self.stopped_by.iter().map(|stop| stop.name())).join(" and ") {
            none if none.is_empty() => self.verdict().into(),
            bounds => format!("{}, on a graph that is incomplete because of {bounds}", self.verdict()),
        }
    }

    /// As `mvm test --json` prints it.
    pub fn to_json(&self) -> Json {
        let cases = self.cases.iter().map(|case| {
            let mut json = json!({"name": case.name, "verdict": case.verdict.name()});
            match &case.verdict {
                Verdict::Failed(failure) => json["failure"] = failure.to_json(),
                Verdict::Inconclusive(why) => json["reason"] = why.as_str().into(),
                _ => {}
            }
            json
        });
        json!({
            "machine": self.machine,
            "verdict": self.verdict(),
            "complete": self.stopped_by.is_empty(),
            "stopped_by": self.stopped_by.first().map(|stop| stop.name()),
            "tests": self.tests,
            "steps": self.steps,
            "aborted": self.aborted,
            "coverage": self.coverage,
            "cases": Json::from_iter(cases),
        })
    }
}
