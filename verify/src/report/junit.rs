//! A run as JUnit XML, with one test for each claim or, failing those, each check.

use std::io;

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::check::{headline, plain_check};
use crate::engine::{CheckRecord, Outcome, Run};

type XmlWriter = Writer<Vec<u8>>;

pub fn junit(run: &Run) -> io::Result<String> {
    let tests = test_cases(run);
    let count = |outcome| tests.iter().filter(|test| test.outcome == outcome).count().to_string();
    let (total, failures, errors) =
        (tests.len().to_string(), count(Outcome::Fail), count(Outcome::Incomplete));
    // Jenkins's schema requires these four on a suite, and allows no other count on the root.
    let totals =
        [("name", "counterplay"), ("tests", &total), ("failures", &failures), ("errors", &errors)];

    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 4);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").with_attributes(totals).write_inner_content(|xml| {
        let suite = xml.create_element("testsuite").with_attributes(totals);
        let suite = suite.with_attribute(("skipped", "0"));
        suite.write_inner_content(|xml| tests.iter().try_for_each(|test| test.write(xml)))?;
        Ok(())
    })?;
    xml.write_indent()?;
    String::from_utf8(xml.into_inner()).map_err(io::Error::other)
}

fn test_cases(run: &Run) -> Vec<TestCase> {
    let claims = run.claims.iter().map(|claim| {
        let record = CheckRecord {
            problem: claim.source.clone(),
            subject: claim.id.clone(),
            outcome: claim.outcome(),
            findings: claim.findings.clone(),
        };
        let message = format!(
            "{}: expected {:?}, observed {:?}",
            claim.statement, claim.expected, claim.observed
        );
        TestCase::new(&record, run.seed, &message)
    });
    let checks = run.checks.iter().filter(|_| run.claims.is_empty());
    let checks = checks.map(|check| TestCase::new(check, run.seed, &headline(&check.findings)));
    claims.chain(checks).collect()
}

/// Its texts have only characters that XML allows.
struct TestCase {
    name: String,
    class: String,
    outcome: Outcome,
    message: String,
    report: String,
}

impl TestCase {
    fn new(record: &CheckRecord, seed: u64, message: &str) -> Self {
        Self {
            name: escape_forbidden(&record.subject),
            class: escape_forbidden(&record.problem),
            outcome: record.outcome,
            message: escape_forbidden(message),
            report: escape_forbidden(&plain_check(record, seed)),
        }
    }

    fn write(&self, xml: &mut XmlWriter) -> io::Result<()> {
        let status = match self.outcome {
            Outcome::Pass => None,
            Outcome::Fail => Some("failure"),
            // A skip would leave a build green.
            Outcome::Incomplete => Some("error"),
        };
        let names = [("name", &*self.name), ("classname", &*self.class)];
        xml.create_element("testcase").with_attributes(names).write_inner_content(|xml| {
            if let Some(status) = status {
                let element =
                    xml.create_element(status).with_attribute(("message", &*self.message));
                element.write_text_content(BytesText::new(&self.report))?;
            }
            xml.create_element("system-out").write_text_content(BytesText::new(&self.report))?;
            Ok(())
        })?;
        Ok(())
    }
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
