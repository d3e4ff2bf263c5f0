//! A test run as JUnit XML.

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use crate::testing::{Case, Failure, Report, Verdict};

/// `details` describes a failed case.
pub(super) fn text(report: &Report, details: impl Fn(&Case, &Failure) -> String) -> String {
    let problem = |mut status: TestCaseStatus, message: &str, description: &str| {
        status.set_message(message).set_description(description);
        status
    };
    let error = |why| problem(TestCaseStatus::non_success(NonSuccessKind::Error), why, why);
    let mut suite = TestSuite::new(&report.machine);
    for case in &report.cases {
        let status = match &case.verdict {
            Verdict::Passed => TestCaseStatus::success(),
            Verdict::Failed(failure) => problem(
                TestCaseStatus::non_success(NonSuccessKind::Failure),
                &failure.reason.to_string(),
                &details(case, failure),
            ),
            Verdict::Inconclusive(why) => problem(TestCaseStatus::skipped(), "inconclusive", why),
            Verdict::Unfinished | Verdict::Skipped => TestCaseStatus::skipped(),
        };
        let mut test = TestCase::new(&case.name, status);
        test.set_classname(&report.machine).set_time(case.time);
        suite.add_test_case(test);
    }
    suite.add_test_cases(report.aborted.iter().map(|why| TestCase::new("adapter", error(why))));
    suite.set_time(report.cases.iter().map(|case| case.time).sum());
    suite.set_system_out(format!("{}\n{}", report.qualified_verdict(), report.coverage));
    if let Some(stop) = report.stopped_by.first() {
        suite.add_properties([("complete", "false"), ("stopped_by", stop.name())]);
    }
    let mut junit = quick_junit::Report::new("mvm");
    junit.add_test_suite(suite);
    let text = junit.to_string().expect("XML can be written to memory");
    // The writer drops control characters, but lets these pass, which XML cannot hold either.
    text.replace('\u{fffe}', "\\ufffe").replace('\u{ffff}', "\\uffff")
}
