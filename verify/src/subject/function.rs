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
        silence_subjects_panics();
        let outer = IN_SUBJECT.replace(true);
        let answers = inputs.iter().map(|input| {
            panic::catch_unwind(AssertUnwindSafe(|| (self.0)(input)))
                .unwrap_or_else(|payload| Err(describe(&*payload)))
        });
        let answers = answers.collect();
        IN_SUBJECT.set(outer);
        answers
    }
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
