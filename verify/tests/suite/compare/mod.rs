//! Each comparison by itself: its verdicts, its errors and its words for a report.

mod exact;
mod functions;
mod lines;
mod words;

use counterplay::internals::engine::{Judgement, Kind, Remark, RunOptions, Verdict};
use counterplay::internals::judge::compare::{CaseAt, Compare};
use counterplay::internals::judge::{BatchInput, Framing, InputFormat};

use crate::common::domain;

const PASS: Verdict = Verdict::Pass;
const WRONG: Verdict = Verdict::Fail(Kind::WrongAnswer);
const NOT_A_NUMBER: Verdict = Verdict::Fail(Kind::NotANumber);

const DOMAIN: &str = "n:1..9";

/// Works on the case n = 3.
fn on_a_case<T>(work: impl FnOnce(CaseAt) -> T) -> T {
    let (cases, options) = ([vec![3.into()]].iter().collect(), RunOptions::default());
    let format = InputFormat::declared(domain(DOMAIN), Framing::Single);
    work(CaseAt { input: &BatchInput::new(&cases, &format, &options), at: 0 })
}

fn judge<Right, Got: ?Sized>(
    compare: &impl Compare<Right, Got>,
    right: &Right,
    got: &Got,
) -> Judgement {
    on_a_case(|case| compare.judge(case, right, got).unwrap())
}

/// What is expected, what was got, and the details, with ` | ` between them.
fn remark<Right, Got: ?Sized>(
    compare: &impl Compare<Right, Got>,
    right: &Right,
    got: Option<&Got>,
) -> String {
    let Remark { expected, got, details, .. } = on_a_case(|case| compare.remark(case, right, got));
    Vec::from_iter([expected].into_iter().chain(got).chain(details)).join(" | ")
}

fn text<Right, Got: ?Sized>(compare: &impl Compare<Right, Got>, right: &Right) -> String {
    String::from_utf8(compare.text(right).into()).unwrap()
}
