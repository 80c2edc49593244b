//! A case as one list of values for each field. That is the form in which cases are changed.

use crate::domain::{Case, Decimal, Domain, Field, Range, Role};

#[derive(Clone)]
pub struct Columns<'a> {
    pub domain: &'a Domain,
    /// The indices of each field's values, in the order in which they are written.
    pub values: Vec<Vec<i128>>,
}

impl<'a> Columns<'a> {
    /// `None` if the case is not in the domain.
    pub fn of(domain: &'a Domain, case: &[Decimal]) -> Option<Self> {
        let mut values = vec![Vec::new(); domain.fields().len()];
        domain.each_span(case, |span| {
            let indices = case[span.positions()].iter().map(|&value| span.range.snap(value));
            values[span.field].extend(indices);
        })?;
        Some(Self { domain, values })
    }

    pub fn field(&self, field: usize) -> &'a Field {
        &self.domain.fields()[field]
    }

    pub fn extent(&self, field: usize) -> Range {
        self.field(field).extent
    }

    /// The fields that have values here, and could have others with no change in any length.
    pub fn free(&self) -> Vec<usize> {
        let is_free =
            |field: &Field| field.is_data() || matches!(field.usage.role, Role::Choice(_));
        let varies = |&at: &usize| is_free(self.field(at)) && self.extent(at).size() > 1;
        (0..self.values.len()).filter(|at| varies(at) && !self.values[*at].is_empty()).collect()
    }

    /// Those of them that have several values.
    pub fn lists(&self) -> Vec<usize> {
        self.free().into_iter().filter(|&at| self.values[at].len() > 1).collect()
    }

    /// The fields that give lengths, and have values here.
    pub fn lengths(&self) -> Vec<usize> {
        let is_length = |&at: &usize| self.domain.gives_length(at) && !self.values[at].is_empty();
        (0..self.values.len()).filter(is_length).collect()
    }

    /// The case of the domain that is nearest to these values. A list that is too short starts
    /// again, and the shapes repair what breaks a rule.
    pub fn build(&self) -> Option<Case> {
        // A repair may go back, so each field keeps the positions that it has filled.
        let mut filled = vec![Vec::new(); self.values.len()];
        self.domain.build(|span, so_far| {
            let (own, filled) = (&self.values[span.field], &mut filled[span.field]);
            while filled.pop_if(|position| *position >= so_far.len()).is_some() {}
            let index = own.get(filled.len() % own.len().max(1)).copied();
            filled.push(so_far.len());
            Some(span.range.clamp(index.unwrap_or(span.range.simplest())))
        })
    }
}
