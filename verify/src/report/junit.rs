//! A run as JUnit XML, with one test for each claim or, failing those, each check.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::check::{headline, plain_check};
use crate::engine::{CheckRecord, ClaimRecord, Outcome, Run};

pub(super) struct TestCase {
    pub name: String,
    pub class: String,
    pub outcome: Outcome,
    /// What a failure or an error is headed with.
    pub message: String,
    pub report: String,
}

pub fn junit(run: &Run) -> io::Result<String> {
    document(&test_cases(run))
}

pub(super) fn document(tests: &[TestCase]) -> io::Result<String> {
    let count = |outcome| tests.iter().filter(|test| test.outcome == outcome).count();
    let counts = [tests.len(), count(Outcome::Fail), count(Outcome::Incomplete)];
    let [total, failures, errors] = counts.map(|count| count.to_string());
    // Jenkins's schema requires these four on a suite, and allows no other count on the root.
    let totals =
        [("name", "counterplay"), ("tests", &total), ("failures", &failures), ("errors", &errors)];

    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        let suite = suite.with_attribute(("skipped", "0"));
        let write = |xml: &mut _| tests.iter().try_for_each(|test| write_test(xml, test));
        suite.write_inner_content(write)?;
        Ok(())
    })?;
    xml.write_indent()?;
    String::from_utf8(xml.into_inner()).map_err(io::Error::other)
}

fn test_cases(run: &Run) -> Vec<TestCase> {
    let test = |record: &CheckRecord, message| TestCase {
        name: record.subject.clone(),
        class: record.problem.clone(),
        outcome: record.outcome,
        message,
        report: plain_check(record, run.seed),
    };
    let of_claim = |claim: &ClaimRecord| {
        let ClaimRecord { statement, expected, observed, .. } = claim;
        let record = CheckRecord {
            problem: claim.source.clone(),
            subject: claim.id.clone(),
            outcome: claim.outcome(),
            findings: claim.findings.clone(),
        };
        let message = format!("{statement}: expected {expected:?}, observed {observed:?}");
        test(&record, message)
    };
    let of_check = |check: &CheckRecord| test(check, headline(&check.findings));
    let checks = run.checks.iter().filter(|_| run.claims.is_empty());
    run.claims.iter().map(of_claim).chain(checks.map(of_check)).collect()
}

fn write_test(xml: &mut Writer<Vec<u8>>, test: &TestCase) -> io::Result<()> {
    let texts = [&test.name, &test.class, &test.message, &test.report];
    let [name, class, message, report] = texts.map(|text| escape_forbidden(text));
    let status = match test.outcome {
        Outcome::Pass => None,
        Outcome::Fail => Some("failure"),
        // A skip would leave a build green.
        Outcome::Incomplete => Some("error"),
    };
    let names = [("name", &*name), ("classname", &*class)];
    xml.create_element("testcase").with_attributes(names).write_inner_content(|xml| {
        if let Some(status) = status {
            let element = xml.create_element(status).with_attribute(("message", &*message));
            element.write_text_content(BytesText::new(&report))?;
        }
        xml.create_element("system-out").write_text_content(BytesText::new(&report))?;
        Ok(())
    })?;
    Ok(())
}

/// XML 1.0 cannot hold U+FFFE, U+FFFF or most control characters, even as references. They are
/// spelt out rather than dropped, as one of them may be all that makes an answer wrong.
fn escape_forbidden(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if (c.is_control() && c != '\n') || matches!(c, '\u{fffe}' | '\u{ffff}') {
            escaped.extend(c.escape_default());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::escape_forbidden;

    #[test]
    fn every_character_becomes_text_that_xml_allows() {
        // The production Char of XML 1.0.
        let is_allowed = |c| matches!(c, '\t' | '\n' | '\r' | ' '..='\u{fffd}' | '\u{10000}'..);
        let all: String = ('\0'..=char::MAX).collect();
        assert!(escape_forbidden(&all).chars().all(is_allowed));
        assert_eq!(escape_forbidden("é\u{1}\u{ffff}\n<𝄞"), "é\\u{1}\\u{ffff}\n<𝄞");
    }
}
