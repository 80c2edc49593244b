//! The quick way to hold a function of one float to equations, on every input.
//!
//! The equations are run on intervals of doubles. Where their value changes slowly, one interval
//! covers a whole stretch of inputs. An input whose nearest float that leaves open goes the usual way.

use std::sync::Arc;

use counterplay_core::exact::double_interval::DoubleInterval;

use super::{Equations, run_at};
use crate::domain::{Domain, Width};
use crate::engine::generate::sweep::Row;
use crate::engine::{Distance, MakeFilter, RowFilter};
use crate::judge::catch;
use crate::judge::compare::ulps::distance;
use crate::lang::{Machine, Precision, Value, near};

/// The steps for one run. Longer equations gain little here, and a row cannot be stopped.
const BUDGET: u64 = 500;

/// A stretch is halved only if it has this many inputs for each value that it may have.
const INPUTS_A_VALUE: u64 = 8;

/// Replaces each input by the subject's answer. `None` if it has none for some.
pub type FloatSubject<'a> = Arc<dyn Fn(&mut [f64]) -> Option<()> + Send + Sync + 'a>;

#[derive(Clone)]
struct FloatFilter<'a> {
    equations: Equations,
    subject: FloatSubject<'a>,
    most: Distance,
}

impl Equations {
    /// For a subject that gives an `f32`, which may lie `ulps` from the nearest. Doubles are too
    /// coarse to find the nearest double.
    pub fn float_filter<'a>(
        &self,
        ulps: u64,
        subject: FloatSubject<'a>,
    ) -> Arc<dyn MakeFilter + 'a> {
        Arc::new(FloatFilter { equations: self.clone(), subject, most: Distance::ulps(ulps) })
    }
}

impl MakeFilter for FloatFilter<'_> {
    fn filter(&self, domain: &Domain, _: u64) -> Option<Box<dyn RowFilter + '_>> {
        let [field] = domain.fields() else { return None };
        let is_float =
            field.is_single() && field.extent.grid.width().is_some() && field.extent.is_finite();
        let applies = is_float && !domain.has_rules() && !self.equations.code().has_branch_cut;
        applies.then(|| Box::new(self.clone()) as _)
    }
}

/// Sets each right answer that intervals settle, for inputs that rise.
fn settle(machine: &mut Machine, inputs: &[f64], rights: &mut [f64]) {
    let all = || Value::Near(DoubleInterval { low: inputs[0], high: inputs[inputs.len() - 1] });
    let bounds = run_at(machine, BUDGET, all).and_then(|value| near(&value)).ok();
    let ends = bounds.map(|bounds| [bounds.low, bounds.high].map(|end| Width::Single.round(end)));
    let spread = ends.and_then(|[low, high]| Some((high, Width::Single.ulps_between(low, high)?)));
    let size = match spread {
        Some((right, 0)) => return rights.fill(right),
        _ if inputs.len() == 1 => return,
        Some((_, ulps)) if ulps * INPUTS_A_VALUE <= inputs.len() as u64 => inputs.len().div_ceil(2),
        _ => 1,
    };
    for (inputs, rights) in inputs.chunks(size).zip(rights.chunks_mut(size)) {
        settle(machine, inputs, rights);
    }
}

impl RowFilter for FloatFilter<'_> {
    fn oracle(&self) -> u8 {
        0
    }

    /// Each error that is the row's largest so far is in doubt too, so that the report has the largest of all.
    fn doubts(&self, row: &Row, doubts: &mut Vec<usize>) -> Option<()> {
        let (width, first) = (row.grid.width()?, row.first as i64);
        let mut values = Vec::from_iter((0..row.length as i64).map(|nth| width.at(first + nth)));
        let mut rights = vec![f64::NAN; row.length];
        let settle_row = |machine: &mut _| settle(machine, &values, &mut rights);
        self.equations.with_machine(Precision::DOUBLES, settle_row);

        // The subject gets no input that may be undefined.
        let mut rest = &mut values[..];
        for run in rights.chunk_by(|a, b| a.is_nan() == b.is_nan()) {
            let inputs = rest.split_off_mut(..run.len())?;
            if !run[0].is_nan() {
                catch(|| (self.subject)(inputs)).ok()??;
            }
        }
        let mut passing = Distance::default();
        for (nth, (&right, &got)) in rights.iter().zip(&values).enumerate() {
            if right != got
                && let error = distance(Width::Single, right, got)
                && error > passing
            {
                passing = if error <= self.most { error } else { passing };
                doubts.push(nth);
            }
        }
        Some(())
    }
}
