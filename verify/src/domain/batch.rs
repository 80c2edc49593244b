//! Many cases in one allocation.

use super::Decimal;

#[derive(Clone, Debug, Default)]
pub struct Batch {
    values: Vec<Decimal>,
    ends: Vec<usize>,
}

impl Batch {
    #[inline]
    pub fn push(&mut self, case: &[Decimal]) {
        match case {
            // A call to copy so little would take longer than the copying.
            [a] => self.values.push(*a),
            [a, b] => self.values.extend([*a, *b]),
            _ => self.values.extend_from_slice(case),
        }
        self.ends.push(self.values.len());
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.ends.clear();
    }

    /// Returns the places of the cases that it drops.
    pub fn retain(&mut self, keep: impl Fn(&[Decimal]) -> bool) -> Vec<usize> {
        let dropped: Vec<usize> =
            (0..self.len()).filter(|&place| !keep(self.case(place))).collect();
        if !dropped.is_empty() {
            let mut gone = dropped.iter().peekable();
            *self = (0..self.len())
                .filter(|place| gone.next_if_eq(&place).is_none())
                .map(|place| self.case(place))
                .collect();
        }
        dropped
    }

    /// The values of all the cases together.
    pub fn values(&self) -> usize {
        self.values.len()
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn is_empty(&self) -> bool {
        self.ends.is_empty()
    }

    #[inline]
    pub fn case(&self, index: usize) -> &[Decimal] {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.values[start..self.ends[index]]
    }

    #[inline]
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[Decimal]> {
        (0..self.len()).map(|index| self.case(index))
    }
}

impl<C: AsRef<[Decimal]>> FromIterator<C> for Batch {
    fn from_iter<I: IntoIterator<Item = C>>(cases: I) -> Self {
        let mut batch = Self::default();
        cases.into_iter().for_each(|case| batch.push(case.as_ref()));
        batch
    }
}
