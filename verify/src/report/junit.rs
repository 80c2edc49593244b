//! A run as JUnit XML, with one test for each claim or, failing those, each check.

use std::io;

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::check::{headline, plain_check};
use crate::record::{CheckRecord, Outcome, Run};

pub fn junit(run: &Run) -> io::Result<String> {
    let claims = run.claims.iter().map(|claim| {
        let record = CheckRecord {
            problem: claim.source.clone(),
            subject: claim.id.clone(),
            outcome: claim.outcome(),
            findings: claim.findings.clone(),
        };
        test(
            &record,
            run.seed,
            format!(
                "{}: expected {:?}, observed {:?}",
                claim.statement, claim.expected, claim.observed
            ),
        )
    });
    let checks = run.checks.iter().filter(|_| run.claims.is_empty());
    let checks = checks.map(|check| test(check, run.seed, headline(&check.findings)));
    let (mut suite, mut report) = (TestSuite::new("counterplay"), Report::new("counterplay"));
    suite.add_test_cases(claims.chain(checks));
    report.add_test_suite(suite).to_string().map_err(io::Error::other)
}

/// No verdict is an error rather than a skip, which would leave a build green.
fn test(record: &CheckRecord, seed: u64, message: String) -> TestCase {
    let text = plain_check(record, seed);
    let mut status = match record.outcome {
        Outcome::Pass => TestCaseStatus::success(),
        Outcome::Fail => TestCaseStatus::non_success(NonSuccessKind::Failure),
        Outcome::Incomplete => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    status.set_message(message).set_description(&text);
    let mut test = TestCase::new(&record.subject, status);
    test.set_classname(&record.problem).set_system_out(text);
    test
}
