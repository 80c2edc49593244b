//! A Rust function as the subject.

use std::borrow::Borrow;
use std::sync::Arc;
use std::time::Duration;

use counterplay_core::exact::stop::heeding;

use crate::domain::{Batch, Case, Decimal, Domain};
use crate::engine::{
    Costs, Explanation, Halt, Judged, Judgement, Kind, Observed, RunOptions, Runner, Summary,
    Until, Verdict,
};
use crate::judge::compare::output::digest;
use crate::judge::{BatchInput, Crash, Expected, InputFormat, Judge, NoAnswer, catch};

/// A function whose type is erased, but which can still run in a tight loop.
pub trait Subject<Input, Answer>: Send + Sync {
    fn answer(&self, input: &Input) -> Result<Answer, Crash>;

    /// Returns `None` if the function crashed on any input.
    fn answer_all(&self, inputs: &[Input]) -> Option<Vec<Answer>>;
}

pub type SharedSubject<Input, Answer> = Arc<dyn Subject<Input, Answer>>;

/// Makes a subject. Unlike the subject itself, this can be kept in a constant.
pub type MakeSubject<Input, Answer> = fn() -> SharedSubject<Input, Answer>;

impl<Input, Answer: Default + Clone, F: Fn(&Input) -> Result<Answer, Crash> + Send + Sync>
    Subject<Input, Answer> for F
{
    fn answer(&self, input: &Input) -> Result<Answer, Crash> {
        self(input)
    }

    fn answer_all(&self, inputs: &[Input]) -> Option<Vec<Answer>> {
        let mut answers = vec![Answer::default(); inputs.len()];
        let mut pairs = answers.iter_mut().zip(inputs);
        let fill = || pairs.try_for_each(|(answer, input)| self(input).map(|own| *answer = own));
        catch(fill).flatten().ok().map(|()| answers)
    }
}

/// What a subject in this process made of one case.
pub enum Reply<Own> {
    Answer(Own),
    Crash(Crash),
    /// One of our own limits ended it, which is not its fault.
    Unjudged,
    Interrupted,
}

/// A subject that is called on each case: a closure, or a formula.
pub trait Function: Send + Sync {
    type Own;

    fn call(&self, case: &[Decimal], options: &RunOptions) -> Reply<Self::Own>;

    /// Roughly how long a case takes, if that is known.
    fn cost(&self, _domain: &Domain) -> Duration {
        Duration::ZERO
    }

    /// The reasons why it left cases unjudged.
    fn notes(&self) -> Vec<String> {
        Vec::new()
    }
}

impl<Own, F: Fn(&[Decimal]) -> Result<Own, Crash> + Send + Sync> Function for F {
    type Own = Own;

    #[inline]
    fn call(&self, case: &[Decimal], _: &RunOptions) -> Reply<Own> {
        self(case).map_or_else(Reply::Crash, Reply::Answer)
    }
}

/// The judge sees what the function gives as a `Got`.
pub struct FunctionRunner<'a, F, Got: ?Sized> {
    function: F,
    judge: Arc<dyn Judge<Got> + 'a>,
    /// For reports, and for an oracle that is a program.
    format: InputFormat,
}

impl<'a, F: Function<Own: Borrow<Got>> + 'a, Got: ?Sized + 'a> FunctionRunner<'a, F, Got> {
    pub fn new(function: F, judge: Arc<dyn Judge<Got> + 'a>, format: InputFormat) -> Self {
        Self { function, judge, format }
    }

    #[inline]
    fn judgement(
        expected: &dyn Expected<Got>,
        at: usize,
        reply: &Reply<F::Own>,
    ) -> Result<Judgement, Halt> {
        match reply {
            Reply::Answer(got) => expected.judge(at, got.borrow()),
            Reply::Crash(_) => Ok(Verdict::Fail(Kind::Crash).into()),
            Reply::Unjudged => Ok(Verdict::Unjudged.into()),
            Reply::Interrupted => Err(Halt::Interrupted),
        }
    }

    /// Appends judgements for the cases that the oracle reached, or up to a failure that ends the batch. After a
    /// panic, the next case is the one that it happened on.
    fn judge_until(
        &self,
        gaps: &[Option<NoAnswer>],
        input: &BatchInput,
        expected: &dyn Expected<Got>,
        Judged { judgements, answers, .. }: &mut Judged,
    ) -> Result<(), Halt> {
        for (at, &gap) in gaps.iter().enumerate().skip(judgements.len()) {
            if gap == Some(NoAnswer::Undefined) {
                judgements.push(Verdict::Undefined.into());
                continue;
            }
            let reply = self.function.call(input.cases.case(at), input.options);
            // Its fields have just been written one by one, and a copy of the whole would wait for them.
            let Judgement { verdict, oracle, error } = Self::judgement(expected, at, &reply)?;
            judgements.push(Judgement { verdict, oracle, error });
            if let (Some(answer), Reply::Answer(got)) = (answers.get_mut(at), &reply)
                && let Some(text) = expected.own_text(got.borrow())
            {
                *answer = Some(digest(text.as_bytes()));
            }
            if ends_batch(input, at, verdict) {
                break;
            }
        }
        Ok(())
    }

    fn explain_run(&self, input: &BatchInput, focus: usize) -> Result<Explanation, Halt> {
        let (expected, halt) = self.judge.expect(input);
        halt.map_or(Ok(()), Err)?;
        if expected.gaps().contains(&Some(NoAnswer::Undefined)) {
            return Ok(Explanation::bare(Verdict::Undefined, focus));
        }
        let places: Vec<_> = (0..input.cases.len()).collect();
        let stdin = String::from_utf8_lossy(&input.text()?.stdin(&places)).into();
        let run = |at| {
            let reply = catch(|| self.function.call(input.cases.case(at), input.options));
            let reply = reply.unwrap_or_else(Reply::Crash);
            Self::judgement(&*expected, at, &reply).map(|judgement| (judgement, reply))
        };
        let mut runs = (0..expected.gaps().len()).map(run).collect::<Result<Vec<_>, _>>()?;
        if runs.len() < places.len() {
            return Err(Halt::Interrupted);
        }
        let (focus, verdict) =
            Explanation::choose(focus, runs.iter().map(|(judgement, _)| judgement.verdict));
        let (_, reply) = runs.swap_remove(focus);
        let got = if let Reply::Answer(got) = &reply { Some(got.borrow()) } else { None };
        if verdict.is_bad() {
            expected.recheck(focus, got)?;
        }
        let remark = expected.remark(focus, got);
        let got = if let Reply::Crash(crash) = reply { crash.0 } else { String::new() };
        Ok(Explanation::new(verdict, focus, stdin, remark, Observed { got, ..Observed::default() }))
    }
}

impl<'a, F: Function<Own: Borrow<Got>> + 'a, Got: ?Sized + 'a> Runner
    for FunctionRunner<'a, F, Got>
{
    fn judge(&self, cases: &Batch, options: &RunOptions) -> Judged {
        let input = BatchInput::new(cases, &self.format, options);
        let (expected, halt) = self.judge.expect(&input);
        let gaps = expected.gaps();
        let reached = gaps.len();
        let mut judged = Judged { judgements: Vec::with_capacity(reached), ..Judged::default() };
        if options.wants_answers {
            // Printing an exact answer may take long, and a search can do without one.
            let answer = |at| Some(digest(&expected.text(at)?));
            let is_interrupted = || options.observer.is_interrupted();
            judged.answers = heeding(&is_interrupted, || (0..reached).map(answer).collect());
        }

        let ending = loop {
            match catch(|| self.judge_until(&gaps, &input, &*expected, &mut judged)) {
                Ok(ending) => break ending,
                Err(_) => judged.judgements.push(Verdict::Fail(Kind::Crash).into()),
            }
            if ends_batch(&input, judged.judgements.len() - 1, Verdict::Fail(Kind::Crash)) {
                break Ok(());
            }
        };
        if let Some(halt) = ending.err().or(halt.filter(|_| judged.judgements.len() == reached)) {
            judged.halt(halt);
        }
        judged
    }

    fn explain(&self, cases: &[Case], focus: usize, options: &RunOptions) -> Explanation {
        let cases = cases.iter().collect();
        let options = RunOptions { is_explaining: true, ..*options };
        let input = BatchInput::new(&cases, &self.format, &options);
        self.explain_run(&input, focus).unwrap_or_else(|halt| Explanation::of_halt(halt, focus))
    }

    fn costs(&self, domain: &Domain) -> Costs {
        Costs::fixed(self.judge.cost(domain).max(self.function.cost(domain)))
    }

    fn summary(&self) -> Summary {
        let mut summary = self.judge.summary();
        summary.notes.extend(self.function.notes());
        summary
    }
}

#[inline]
fn ends_batch(input: &BatchInput, at: usize, verdict: Verdict) -> bool {
    let Verdict::Fail(kind) = verdict else { return false };
    input.options.until == Until::Failure
        && input.options.is_of_interest(input.cases.case(at), kind)
}
