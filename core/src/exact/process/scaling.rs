//! The rule that the factors of a state's equation add up to at most 1.

use rug::Rational;

use super::{Process, Unsettled};

impl Process<Rational> {
    /// The sum of the sizes of a row's factors.
    pub(super) fn weight(&self, row: usize) -> Rational {
        self.steps(row).fold(Rational::new(), |sum, (_, factor)| sum + &*factor.as_abs())
    }

    /// Tells of each row whether its factors add up to less than 1, so that it may end the process. The parts of
    /// an equation are first scaled if they need that, as in `max(a + b, c + d)/2`.
    pub(super) fn leaks(&mut self) -> Result<Vec<bool>, Unsettled> {
        let leaks = |this: &Self| {
            let rows = (0..this.len()).flat_map(|node| this.rows(node).map(move |row| (node, row)));
            let leaks = |(node, row)| {
                Some(this.weight(row))
                    .filter(|sum| *sum <= 1)
                    .map(|sum| sum < 1)
                    .ok_or(Unsettled::Factors(node))
            };
            rows.map(leaks).collect::<Result<Vec<_>, _>>()
        };
        leaks(self).or_else(|_| {
            self.scale_parts();
            leaks(self)
        })
    }

    /// Divides each node that is no state by the largest weight of its rows, and multiplies the steps to it by that.
    fn scale_parts(&mut self) {
        let mut scales = vec![Rational::from(1); self.len()];
        for node in 0..self.len() {
            let rows = self.rows(node);
            let steps = self.step_places(rows.start).start..self.step_places(rows.end - 1).end;
            self.steps[steps.clone()]
                .iter_mut()
                .for_each(|(next, factor)| *factor *= &scales[*next as usize]);
            let largest = rows.clone().map(|row| self.weight(row)).max().unwrap_or_default();
            if !self.is_state(node) && largest > 0 {
                self.steps[steps].iter_mut().for_each(|(_, factor)| *factor /= &largest);
                self.rows[rows].iter_mut().for_each(|(gain, _)| *gain /= &largest);
                scales[node] = largest;
            }
        }
    }
}
