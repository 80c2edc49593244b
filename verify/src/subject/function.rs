//! A Rust function as a subject.

use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

use super::{Crash, Subject};

/// A function from an input to an answer. If it panics, it has crashed on that input.
pub struct Function<F>(pub F);

thread_local! {
    static IN_SUBJECT: Cell<bool> = const { Cell::new(false) };
}

impl<Input, Answer, F> Subject<Input, Answer> for Function<F>
where
    F: Fn(&Input) -> Result<Answer, Crash> + Sync,
{
    fn answer(&self, inputs: &[Input]) -> Vec<Result<Answer, Crash>> {
        let answer = |input| caught(|| (self.0)(input));
        as_subject(|| inputs.iter().map(answer).collect())
    }

    fn answer_all(&self, inputs: &[Input], answers: &mut Vec<Answer>) -> bool {
        answers.clear();
        let answer_each = || {
            inputs.iter().try_for_each(|input| (self.0)(input).map(|answer| answers.push(answer)))
        };
        as_subject(|| caught(answer_each)).is_ok()
    }
}

#[inline]
fn caught<T>(work: impl FnOnce() -> Result<T, Crash>) -> Result<T, Crash> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|payload| Err(describe(&*payload)))
}

#[inline]
fn as_subject<T>(work: impl FnOnce() -> T) -> T {
    silence_subjects_panics();
    let outer = IN_SUBJECT.replace(true);
    let result = work();
    IN_SUBJECT.set(outer);
    result
}

/// Shrinking makes a subject panic thousands of times, and the report has the one that matters.
fn silence_subjects_panics() {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            if !IN_SUBJECT.get() {
                previous(info);
            }
        }));
    });
}

fn describe(payload: &(dyn Any + Send)) -> Crash {
    let owned = payload.downcast_ref::<String>().map(String::as_str);
    let message = owned.or(payload.downcast_ref::<&str>().copied());
    Crash(format!("panic: {}", message.unwrap_or("no message")))
}
