//! A function's answer against that of equations.

use std::borrow::Cow;

use itertools::Itertools;

use super::closeness::Closeness;
use super::output::{AnswerTree, Output};
use crate::domain::Width;
use crate::engine::{Halt, Judgement, Kind, Remark, Verdict};
use crate::judge::Solution;
use crate::judge::compare::output::{LONGEST_SHOWN, OTHER_CASE, words};
use crate::judge::compare::ulps::WithinUlps;
use crate::judge::compare::{CaseAt, Compare, Exactly, Match, Rule, ToleranceError};
use crate::lang::{Evaluated, Value};
use crate::text::shortened;

/// Each word of an answer, with its width if it is a float.
type TypedWords = Vec<(String, Option<Width>)>;

/// A float must lie close to the exact value, and all else must equal it.
pub struct Typed {
    /// This comparison holds the rule by which the right answer is shown.
    exactly: Exactly,
    /// The rule for an `f32`, and the rule for an `f64`.
    floats: [Match; 2],
}

fn written(tree: &AnswerTree, all: &mut TypedWords) {
    match tree {
        AnswerTree::List(items) => items.iter().for_each(|item| written(item, all)),
        AnswerTree::Text(text) => all.extend(
            words(text.as_bytes()).map(|word| (String::from_utf8_lossy(word).into(), None)),
        ),
        AnswerTree::Float(width, _) => all.push((tree.to_string(), Some(*width))),
        AnswerTree::Whole(_) | AnswerTree::Nothing => all.push((tree.to_string(), None)),
    }
}

/// How many words a right answer has. A number is one.
fn word_count(right: &Value) -> usize {
    match right {
        Value::List(list) => list.items.iter().map(word_count).sum(),
        Value::Text(text) => words(String::from_iter(text.iter()).as_bytes()).count(),
        _ => 1,
    }
}

/// Whether the two have the same lists, texts and `none`s. Their words alone would not tell `[[5], []]` from
/// `[[], [5]]`. Where only one side has lists within a list, the other stands for the same words in one row.
fn has_same_shape(right: &Value, got: &AnswerTree) -> bool {
    match (right, got) {
        (Value::Text(right), AnswerTree::Text(got)) => got.chars().eq(right.iter().copied()),
        (Value::Text(right), AnswerTree::Nothing) => "none".chars().eq(right.iter().copied()),
        (_, AnswerTree::Nothing) => false,
        (Value::List(right), AnswerTree::List(got))
            if right.items.is_empty()
                || got.is_empty()
                || right.items.iter().any(|item| matches!(item, Value::List(_)))
                    == got.iter().any(|item| matches!(item, AnswerTree::List(_))) =>
        {
            right.items.len() == got.len()
                && right.items.iter().zip(got).all(|(right, got)| has_same_shape(right, got))
        }
        (Value::List(_), _) | (_, AnswerTree::List(_)) => {
            let mut all = Vec::new();
            written(got, &mut all);
            all.len() == word_count(right)
        }
        _ => true,
    }
}

impl Typed {
    pub fn new<O: Output>(closeness: Closeness) -> Result<Self, ToleranceError> {
        let rule = O::WIDTH.map(|width| closeness.rule(width)).transpose()?;
        let exactly = Exactly { rule: rule.unwrap_or(Match::Equal), ignore_case: false };
        // Only the type's first float limits the number of ulps, and every float is allowed that many.
        let of = |width| match closeness {
            Closeness::Ulps(most) => Ok(Match::Ulps(WithinUlps { width, most })),
            _ => closeness.rule(width),
        };
        Ok(Self { exactly, floats: [of(Width::Single)?, of(Width::Double)?] })
    }

    fn judge_words(&self, right: &Solution, got: &TypedWords) -> Evaluated<(Judgement, usize)> {
        let got = got.iter().map(|(word, width)| {
            (word.as_bytes(), width.map_or(&Match::Equal, |width| &self.floats[width as usize]))
        });
        self.exactly.judge_words(right, got)
    }
}

impl<O: Output> Compare<Solution, O> for Typed {
    fn judge(&self, case: CaseAt, right: &Solution, got: &O) -> Result<Judgement, Halt> {
        let (tree, mut all) = (got.tree(), Vec::new());
        if !has_same_shape(&right.first, &tree) {
            return Ok(Verdict::of_equality(false).into());
        }
        written(&tree, &mut all);
        // A function that gives too few values has not failed to print them.
        let judged = |(judgement, _): (Judgement, _)| match judgement.verdict {
            Verdict::Fail(Kind::MissingOutput) => Verdict::of_equality(false).into(),
            _ => judgement,
        };
        right.verdict(case.input.options, || Ok(self.judge_words(right, &all).map(judged)))
    }

    fn text<'r>(&self, right: &'r Solution) -> Cow<'r, [u8]> {
        self.exactly.print(right).as_bytes().into()
    }

    fn remark(&self, _: CaseAt, right: &Solution, got: Option<&O>) -> Remark {
        let (tree, mut all) = (got.map(O::tree), Vec::new());
        tree.iter().for_each(|tree| written(tree, &mut all));
        let judged = tree.as_ref().and_then(|_| self.judge_words(right, &all).ok());
        let words_agree = judged.is_some_and(|(judgement, _)| !judgement.verdict.is_bad());
        if let Some(tree) =
            tree.as_ref().filter(|tree| words_agree && !has_same_shape(&right.first, tree))
        {
            let [right, got] = [right.first.to_string(), tree.to_string()]
                .map(|text| shortened(&text, LONGEST_SHOWN));
            return Remark::plain(right, Some(got));
        }
        let text = tree.map(|_| all.iter().map(|(word, _)| word).join(" "));
        let mut remark = self.exactly.remark_on(
            right,
            text.as_ref().map(String::as_bytes),
            judged.map_or(0, |(_, word)| word),
        );
        remark.details.retain(|detail| detail != OTHER_CASE);
        remark
    }

    fn rule(&self) -> Rule {
        Compare::<_, [u8]>::rule(&self.exactly)
    }
}
