//! How values are laid out as text: literal words, joined words, padding, and lengths that are not written.
//! Whatever a reader could take in two ways is refused.

use super::bounds::ResolvedLength;
use super::resolve::{Resolved, ResolvedShape, Resolver, Shapes};
use super::syntax::{Dimension, GroupSyntax, ItemSyntax, RuleSyntax, Written, find_rule};
use crate::domain::bound::Expr;
use crate::domain::field::{EndOfRows, Opening};
use crate::domain::shape::{Record, Scalar, Word};
use crate::domain::{Field, Grid, Role};
use crate::lang::syntax::unquoted;

/// The text of a literal word.
pub fn literal(written: &str) -> String {
    if written.starts_with(['"', '\'']) { unquoted(written) } else { written.into() }
}

fn can_open(field: &Field, code: u8) -> bool {
    match field.extent.grid {
        letters @ Grid::Letters(_) => letters.has_letter(code),
        _ => code.is_ascii_digit() || (code == b'-' && field.extent.low < 0),
    }
}

pub fn is_inline(group: &GroupSyntax) -> bool {
    find_rule(&group.rules, &["inline"]).is_some()
}

fn has_one_line_rows(group: &GroupSyntax) -> bool {
    group.alternatives.iter().flatten().all(|item| match item {
        ItemSyntax::Line | ItemSyntax::Blank => false,
        ItemSyntax::Field(declaration) => declaration.dimensions.len() < 2,
        ItemSyntax::Group(inner) => {
            (inner.rows.is_none() || is_inline(inner)) && has_one_line_rows(inner)
        }
        _ => true,
    })
}

impl<'s> Resolver<'s> {
    pub fn ensure_line_goes_on(&self, place: &str) -> Resolved {
        let cause = |name| format!("{name} is read to the end of its line, so put `;` before this");
        self.ends_line.as_ref().map_or(Ok(()), |name| Err(self.error(place, cause(name))))
    }

    pub fn words(&mut self, written: &str, is_joined: bool) -> Resolved<Shapes> {
        self.ensure_line_goes_on(written)?;
        let text = literal(written);
        let is_word = !text.trim().is_empty() && text.bytes().all(|c| (b' '..=b'~').contains(&c));
        self.ensure(is_word, written, "a literal word must be printable ASCII, and not empty")?;
        self.text(written);
        self.outline.words += &text;
        let count = text.split_whitespace().count();
        let word = |(nth, word): (usize, &str)| {
            Box::new(Word { text: word.into(), is_joined: is_joined && nth + 1 == count }) as _
        };
        Ok(text.split_whitespace().enumerate().map(word).collect())
    }

    pub fn pad(&mut self, at: usize, rules: &[RuleSyntax]) -> Resolved {
        let Some(rule) = find_rule(rules, &["padded"]) else { return Ok(()) };
        let extent = self.fields[at].extent;
        let width = match extent.grid {
            Grid::Places(0) if extent.low >= 0 => extent.high.to_string().len(),
            Grid::Places(1..) => 0,
            _ => return Err(self.error(rule, "this needs decimals, or integers of 0 or more")),
        };
        (self.fields[at].usage.padded, self.outline.has_rules) = (Some(width), true);
        Ok(())
    }

    /// Joins two items, which have both just been resolved.
    pub fn join(&mut self, before: &ItemSyntax, place: &str, after: &ItemSyntax) -> Resolved {
        let cause = "this joins literals, integers, decimals, and words that are never empty";
        let one_word = |item: &ItemSyntax| match item {
            ItemSyntax::Word(_) => Ok(None),
            ItemSyntax::Field(declaration)
                if let Some(at) =
                    self.fields.iter().rposition(|own| own.name == declaration.name)
                    && let field @ Field { extent, lengths, .. } = &self.fields[at]
                    && declaration.dimensions.len() <= usize::from(extent.grid.is_letters())
                    && extent.grid.width().is_none()
                    && !extent.grid.is_wide()
                    && !field.usage.is_quoted
                    && field.usage.member.is_none()
                    && (field.usage.big.is_none() || declaration.dimensions.is_empty())
                    && !field.has_space()
                    && lengths.iter().all(|length| self.is_positive(length)) =>
            {
                Ok(Some((
                    at,
                    field.usage.big.is_some()
                        || matches!(declaration.dimensions[..], [Dimension::Unwritten(_)]),
                )))
            }
            _ => Err(self.error(place, cause)),
        };
        let (first, second) = (one_word(before)?, one_word(after)?);
        let Some((at, is_unwritten)) = first else { return Ok(()) };
        let follows = |code: u8| match after {
            ItemSyntax::Word(word) => literal(word).trim_start().as_bytes()[0] == code,
            _ => second.is_some_and(|(next, _)| can_open(&self.fields[next], code)),
        };
        let field @ Field { name, extent, usage, .. } = &self.fields[at];
        let is_fixed =
            if extent.grid.is_letters() { !is_unwritten } else { usage.padded > Some(0) };
        if !is_fixed && (b'!'..=b'~').any(|code| field.can_go_on_with(code) && follows(code)) {
            let advice = "give it a length, or make it `padded`";
            let cause = format!("a reader could not tell where {name} ends; {advice}");
            return Err(self.error(place, cause));
        }
        self.fields[at].usage.is_joined = true;
        Ok(())
    }

    pub fn is_positive(&self, length: &Expr) -> bool {
        length.ends(&self.fields).is_some_and(|[low, _]| low > 0)
    }

    /// Adds the field of a length that is not written.
    pub fn unwritten(&mut self, name: &str, bounds: &[Written; 2]) -> ResolvedLength {
        let mut length = self.whole_field(name, bounds)?;
        self.ensure(
            length.extent.low >= 0,
            bounds[0].text,
            "a length that is not written must be at least 0",
        )?;
        let longest = length.extent.high.try_into().unwrap_or(usize::MAX);
        length.usage.role = Role::Length;
        Ok((Expr::Field(self.add(length)), longest))
    }

    /// If the unwritten length at this position may be 0, has `word` stand for no values. Tells whether it may.
    pub fn allow_empty(&mut self, length: usize, name: &str, word: &'static str) -> bool {
        let may_be_empty = self.fields[length].extent.low == 0;
        if may_be_empty {
            self.fields[length].usage.empty = Some(word);
            self.outline.unsendable.get_or_insert(name.into());
        }
        may_be_empty
    }

    /// Resolves rows that end with a literal line, an empty line or the input.
    /// The group is the `nth` of these items.
    pub fn uncounted_rows(
        &mut self,
        group: &GroupSyntax<'s>,
        bounds: &[Written; 2],
        items: &[ItemSyntax<'s>],
        nth: usize,
    ) -> ResolvedShape {
        let is_written = |item: &&_| !matches!(item, ItemSyntax::Line | ItemSyntax::Where(_));
        let may_end_input = self.scopes.len() <= usize::from(matches!(items[0], ItemSyntax::Blank));
        let cause =
            "rows that nothing counts must end with a literal, with `blank` or with the input";
        let ending = match items[nth + 1..].iter().find(is_written) {
            Some(ItemSyntax::Word(word)) => {
                EndOfRows::Word(literal(word).split_whitespace().take(1).collect())
            }
            Some(ItemSyntax::Blank) => EndOfRows::Blank,
            None if may_end_input => EndOfRows::Blank,
            _ => return Err(self.error(bounds[0].text, cause)),
        };
        let cause = "rows that nothing counts must be one line each";
        self.ensure(!is_inline(group) && has_one_line_rows(group), bounds[0].text, cause)?;
        let at = self.fields.len();
        let count = self.unwritten("rows", bounds)?;
        if ending == EndOfRows::Blank {
            self.allow_empty(at, "rows", "[]");
        }
        let row = |this: &mut Self| this.row(group);
        let rows = self.rows(group.place, (count, None), &group.rules, false, row)?;
        let openings = match self.fields.get(at + 1).map(|field| &field.usage.role) {
            Some(Role::Choice(all)) if group.alternatives.len() > 1 => Some(all.clone()),
            _ => self.opening(&group.alternatives[0], at + 1).map(|(_, opening)| vec![opening]),
        };
        let is_end = |own: &Opening| matches!(&ending, EndOfRows::Word(word) if own.allows(word));
        let cause = "each row must open with a word that cannot be taken for the end of the rows";
        self.ensure(openings.is_some_and(|all| !all.iter().any(is_end)), group.place, cause)?;
        self.fields[at].usage.ending = Some(ending);
        Ok(Box::new(Record(vec![Box::new(Scalar(at)), rows])))
    }
}
