//! Cases as the text of a standard input.

mod framing;

use std::cell::OnceCell;
use std::sync::Arc;

pub use framing::{Framing, Terminator};

use crate::domain::{Batch, Decimal, Domain};
use crate::engine::{Halt, RunOptions};
use crate::judge::compare::output::excerpt;
use crate::text::shortened;

type Write = dyn Fn(&[Decimal], &mut String, &RunOptions) -> Result<(), Halt> + Send + Sync;

/// How cases are written, and put together into one input.
#[derive(Clone)]
pub struct InputFormat {
    pub framing: Framing,
    /// Appends one case, without its last line break.
    pub write: Arc<Write>,
}

impl InputFormat {
    /// Writes each case as its declaration lays it out.
    pub fn declared(domain: Domain, framing: Framing) -> Self {
        Self::with(framing, move |case, text| domain.write_input(case, text))
    }

    pub fn with(
        framing: Framing,
        write: impl Fn(&[Decimal], &mut String) + Send + Sync + 'static,
    ) -> Self {
        let write = move |case: &[Decimal], text: &mut String, _: &RunOptions| {
            write(case, text);
            Ok(())
        };
        Self { framing, write: Arc::new(write) }
    }
}

/// A batch as a subject, an oracle and a comparison get it. Its text is written when one asks.
pub struct BatchInput<'a> {
    pub cases: &'a Batch,
    pub format: &'a InputFormat,
    pub options: &'a RunOptions<'a>,
    text: OnceCell<BatchText>,
}

impl<'a> BatchInput<'a> {
    pub fn new(cases: &'a Batch, format: &'a InputFormat, options: &'a RunOptions<'a>) -> Self {
        Self { cases, format, options, text: OnceCell::new() }
    }

    pub fn text(&self) -> Result<&BatchText, Halt> {
        if let Some(text) = self.text.get() {
            return Ok(text);
        }
        let (mut text, mut starts) = (String::new(), Vec::with_capacity(self.cases.len() + 1));
        starts.push(0);
        for case in self.cases.iter() {
            (self.format.write)(case, &mut text, self.options)?;
            text.push('\n');
            starts.push(text.len());
        }
        let framing = self.format.framing.clone();
        let verbatim = self.options.verbatim.map(Into::into);
        Ok(self.text.get_or_init(|| BatchText { framing, verbatim, text, starts }))
    }
}

/// The text of each case of a batch.
pub struct BatchText {
    framing: Framing,
    verbatim: Option<Vec<u8>>,
    text: String,
    /// Where each case starts, and last where the text ends.
    starts: Vec<usize>,
}

impl BatchText {
    pub fn case(&self, at: usize) -> &str {
        &self.text[self.starts[at]..self.starts[at + 1]]
    }

    /// The whole standard input for the cases at these places.
    pub fn stdin(&self, places: &[usize]) -> Vec<u8> {
        let is_whole_batch = places.len() + 1 == self.starts.len();
        if is_whole_batch && let Some(bytes) = &self.verbatim {
            return bytes.clone();
        }
        let text = |run: &[usize]| &self.text[self.starts[run[0]]..self.starts[run[0] + run.len()]];
        let texts = places.chunk_by(|at, next| at + 1 == *next).map(text);
        self.framing.frame(places.len(), texts.collect()).into_bytes()
    }

    /// These cases in a few words, for a message.
    pub fn name(&self, places: &[usize]) -> String {
        let first = self.case(places[0]).trim_end().replace('\n', "; ");
        let first = shortened(&excerpt(first.as_bytes(), 0), 100);
        match places.len() {
            1 => format!("`{first}`"),
            count => format!("{count} cases in one input, starting with `{first}`"),
        }
    }
}
