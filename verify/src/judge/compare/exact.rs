//! Holds an answer to the exact one that equations give.

use std::borrow::Cow;

use super::output::{kind_of_wrong, words};
use super::real_places::Numbers;
use super::{AnswerForm, CaseAt, Compare, Match, Rule, print};
use crate::engine::{Distance, Halt, Judgement, Kind, Remark, Verdict};
use crate::judge::{AnswerItem, Solution};
use crate::lang::{Arithmetic, Evaluated, Stop, Value, parse_number};

/// The digits of the exact value in a report.
const SHOWN_DIGITS: u32 = 20;
/// An answer is printed with so many digits more than its tolerance needs, or with fewer if those would be costly.
const SPARE_DIGITS: u32 = 4;

/// The rules for the numbers of an answer, and for its other words.
pub struct Exactly {
    pub rule: Match,
    pub ignore_case: bool,
}

/// A word of an answer, with the rule for it if it is a number.
pub type RuledWord<'a> = (&'a [u8], &'a Match);

impl Exactly {
    /// The verdict, and how many words agree before the first that does not.
    pub fn judge_words<'w>(
        &self,
        right: &Solution,
        got: impl Iterator<Item = RuledWord<'w>> + Clone,
    ) -> Evaluated<(Judgement, usize)> {
        right.settle(|arithmetic, items| {
            let (mut got, mut verdict, mut agreed) = (got.clone(), Verdict::Pass, 0);
            let mut error = Distance(0);
            for item in items {
                let text = item.text();
                let due = text.as_ref().map(|text| words(text.as_bytes()).map(Some));
                for due in due.into_iter().flatten().chain(text.is_none().then_some(None)) {
                    let own = match (due, got.next()) {
                        (_, None) => Verdict::Fail(Kind::MissingOutput),
                        (Some(due), Some((word, _))) => {
                            match self.judge_word(due, word, || Numbers::Integers).verdict {
                                Verdict::Unjudged => return Err(Stop::Undecided),
                                verdict => verdict,
                            }
                        }
                        (None, Some((word, rule))) => {
                            let judgement = rule.judge(arithmetic, item, items, word)?;
                            error = error.max(judgement.error);
                            judgement.verdict
                        }
                    };
                    match own {
                        Verdict::Fail(_) => return Ok((own.with_error(error), agreed)),
                        Verdict::Tie => verdict = own,
                        _ => {}
                    }
                    agreed += 1;
                }
            }
            let verdict =
                got.next().map_or(verdict, |(word, _)| Verdict::Fail(kind_of_wrong(word)));
            Ok((verdict.with_error(error), agreed))
        })
    }

    fn words<'w>(&'w self, got: &'w [u8]) -> impl Iterator<Item = RuledWord<'w>> + Clone {
        words(got).map(|word| (word, &self.rule))
    }

    /// The answer as a right program would print it. Where no precision settles the last digit, it
    /// is one that judging may or may not pass.
    pub fn print<'r>(&self, right: &'r Solution) -> &'r str {
        right.text.get_or_init(|| self.digits(right).unwrap_or_else(|_| Self::roughly(right)))
    }

    pub(super) fn digits(&self, right: &Solution) -> Evaluated<String> {
        right.settle(|arithmetic, items| {
            let fewest = if right.is_costly { 1 } else { SPARE_DIGITS };
            let mut texts = (fewest..=SPARE_DIGITS).rev().map(|spare| {
                print::all(items, |item| self.rule.print(arithmetic, item, items, spare))
            });
            texts.find(|text| *text != Err(Stop::Undecided)).unwrap_or(Err(Stop::Undecided))
        })
    }

    pub(super) fn roughly(right: &Solution) -> String {
        let text = right.settle(|arithmetic, items| {
            arithmetic.steps = u64::MAX;
            print::all(items, |item| print::roughly(arithmetic, &item.value))
        });
        text.unwrap_or_default()
    }

    /// The answer with each number as a fraction.
    pub fn fractions(right: &Solution) -> Evaluated<String> {
        right.settle(|_, items| print::all(items, |item| Ok(item.value.exact()?.to_string())))
    }

    /// `word` is the first that is wrong.
    pub fn remark_on(&self, right: &Solution, got: Option<&[u8]>, word: usize) -> Remark {
        let expected = self.print(right);
        let exact = |arithmetic: &mut Arithmetic, items: &[AnswerItem]| match items {
            [AnswerItem { value, .. }] if value.is_number() && !value.is_integer() => {
                let shown = print::significant(arithmetic, value, SHOWN_DIGITS, false)?;
                let is_shown = |exact: &_| parse_number(&shown).as_ref() == Ok(exact);
                let is_exact = value.as_exact().as_deref().is_some_and(is_shown);
                Ok(Some((shown, if is_exact { "" } else { "≈ " })))
            }
            _ => Ok(None),
        };
        let is_cheap = !right.is_costly && !matches!(right.first, Value::Residue(_));
        let exact = is_cheap
            .then(|| right.settle(exact).ok().flatten())
            .flatten()
            .filter(|(exact, _)| exact != expected);
        let mut remark = self.remark_at(expected.as_bytes(), got, word);
        let detail = exact.map(|(exact, sign)| format!("exact value {sign}{exact}"));
        remark.details.splice(0..0, detail);
        remark
    }

    /// The first number of the answer that is not whole, as text.
    fn first_fraction(right: &Solution) -> Evaluated<Option<String>> {
        right.settle(|arithmetic, items| {
            let values = || items.iter().map(|item| &item.value);
            for value in values().filter(|value| value.is_number() && !value.is_integer()) {
                let floor = arithmetic.floor(value)?;
                if arithmetic.compare(value, &floor)?.is_ne() {
                    return print::roughly(arithmetic, value).map(Some);
                }
            }
            if values().any(Value::is_inexact) { Err(Stop::Undecided) } else { Ok(None) }
        })
    }
}

impl Compare<Solution, [u8]> for Exactly {
    fn judge(&self, case: CaseAt, right: &Solution, got: &[u8]) -> Result<Judgement, Halt> {
        right.verdict(case.input.options, || {
            // With no rule for fractions, an answer that has one cannot be compared.
            let needs_integers = matches!(self.rule, Match::Equal);
            let judged = match if needs_integers { Self::first_fraction(right) } else { Ok(None) } {
                Ok(Some(fraction)) => return Err(right.needs_rule(fraction)),
                whole => whole.and_then(|_| self.judge_words(right, self.words(got))),
            };
            Ok(judged.map(|(judgement, _)| judgement))
        })
    }

    fn printed<'g>(&self, got: &'g [u8]) -> &'g [u8] {
        got
    }

    fn text<'r>(&self, right: &'r Solution) -> Cow<'r, [u8]> {
        self.print(right).as_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Solution, got: Option<&[u8]>) -> Remark {
        let judged = got.and_then(|got| self.judge_words(right, self.words(got)).ok());
        let wrong = judged.filter(|(judged, _)| judged.verdict.is_bad());
        self.remark_on(right, got, wrong.map_or(0, |(_, word)| word))
    }

    fn rule(&self) -> Rule {
        let case = if self.ignore_case { ", in either case" } else { "" };
        let text = format!("{}{case}", self.rule);
        Rule { unit: self.rule.unit(), ..Rule::new(text, AnswerForm::LikeExpected) }
    }
}
