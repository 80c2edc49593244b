//! Runs many searches side by side, so that their probes share a batch.
//!
//! A search is written as a plain loop in an `async fn`, which waits at each probe. One step takes
//! the case that each search waits for, and judges them all. So the subject is tested on every
//! point that any search visits.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, Waker};

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::domain::{Case, Domain, fingerprint};
use crate::engine::{Answer, CaseRange, Proposal, Scan, Strategy, Tally};

/// The answers are forgotten when there are this many.
const MAX_KNOWN: usize = 1 << 19;

pub type ProbeTask = Pin<Box<dyn Future<Output = ()>>>;

pub fn task(search: impl Future + 'static) -> ProbeTask {
    Box::pin(async { drop(search.await) })
}

/// Where searches ask for the right answer to a case.
pub struct AnswerCache {
    pub domain: Domain,
    known: RefCell<FxHashMap<u64, Option<Answer>>>,
    wanted: RefCell<Vec<Case>>,
}

impl AnswerCache {
    /// `None` if the oracle could not answer. The case must be in the domain.
    pub async fn ask(&self, case: Case) -> Option<Answer> {
        let key = fingerprint(&case);
        let answer = |_: &mut Context| {
            if let Some(&known) = self.known.borrow().get(&key) {
                return Poll::Ready(known);
            }
            self.wanted.borrow_mut().push(case.clone());
            Poll::Pending
        };
        std::future::poll_fn(answer).await
    }
}

pub struct Lockstep {
    pub cache: Rc<AnswerCache>,
    running: Vec<ProbeTask>,
    /// The cases of the step that is being judged.
    asked: Vec<Case>,
}

impl Lockstep {
    pub fn new(domain: &Domain) -> Self {
        let (known, wanted) = Default::default();
        let cache = AnswerCache { domain: domain.clone(), known, wanted };
        Self { cache: cache.into(), running: Vec::new(), asked: Vec::new() }
    }

    pub fn width(&self) -> usize {
        self.running.len()
    }

    /// Takes the search as far as the known answers go.
    pub fn start(&mut self, mut search: ProbeTask) {
        if search.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_pending() {
            self.running.push(search);
        }
    }
}

impl Strategy for Lockstep {
    /// The cases that the searches wait for.
    fn propose<'s>(&'s mut self, mut scan: Scan<'s>, most: u64) -> Option<Proposal<'s>> {
        let wanted = (most > 0).then(|| self.cache.wanted.take())?.into_iter();
        self.asked = wanted.unique_by(|case| fingerprint(case)).take(most as usize).collect();
        (scan.options.wants_signals, scan.options.wants_answers) = (true, true);
        Proposal::of(scan, CaseRange::all("boundaries", &self.asked))
    }

    /// Moves the searches on.
    fn observe(&mut self, results: &Tally, is_own: bool) {
        if is_own {
            let mut known = self.cache.known.borrow_mut();
            if known.len() > MAX_KNOWN {
                known.clear();
            }
            known.extend(self.asked.iter().map(|case| (fingerprint(case), None)));
            known.extend(results.signals.iter().map(|own| (fingerprint(&own.case), own.answer)));
            drop(known);
            std::mem::take(&mut self.running).into_iter().for_each(|search| self.start(search));
        }
    }
}
