//! How values are laid out as text: literal words, joined words, padding, and lengths that are not written.
//! Whatever a reader could take in two ways is refused.

use super::resolve::{Resolved, Resolver};
use super::syntax::{self, Dimension, ItemSyntax, RuleSyntax, Written};
use crate::domain::bound::Expr;
use crate::domain::field::EndOfRows;
use crate::domain::shape::{Record, Scalar, Shape, Word};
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

fn is_one_line(items: &[ItemSyntax]) -> bool {
    items.iter().all(|item| match item {
        ItemSyntax::Line | ItemSyntax::Blank => false,
        ItemSyntax::Field(declaration) => declaration.dimensions.len() < 2,
        ItemSyntax::Group(group) => {
            (group.rows.is_none() || group.rules.iter().any(|rule| rule.name == "inline"))
                && group.alternatives.iter().all(|items| is_one_line(items))
        }
        _ => true,
    })
}

impl<'s> Resolver<'s> {
    pub fn ensure_line_goes_on(&self, place: &str) -> Resolved {
        let cause = |name| format!("{name} is read to the end of its line, so put `;` before this");
        self.ends_line.as_ref().map_or(Ok(()), |name| Err(self.error(place, cause(name))))
    }

    pub fn words(&mut self, written: &str, is_joined: bool) -> Resolved<Vec<Box<dyn Shape>>> {
        self.ensure_line_goes_on(written)?;
        let text = literal(written);
        if text.trim().is_empty() || !text.bytes().all(|code| (b' '..=b'~').contains(&code)) {
            return Err(
                self.error(written, "a literal word must be printable ASCII, and not empty")
            );
        }
        self.text(written);
        self.words += &text;
        let count = text.split_whitespace().count();
        let word = |(nth, word): (usize, &str)| {
            Box::new(Word { text: word.into(), is_joined: is_joined && nth + 1 == count }) as _
        };
        Ok(text.split_whitespace().enumerate().map(word).collect())
    }

    pub fn pad(&mut self, at: usize, rules: &[RuleSyntax]) -> Resolved {
        let Some(rule) = rules.iter().find(|rule| rule.name == "padded") else { return Ok(()) };
        let extent = self.fields[at].extent;
        let width = match extent.grid {
            Grid::Places(0) if extent.low >= 0 => extent.high.to_string().len(),
            Grid::Places(1..) => 0,
            _ => return Err(self.error(rule.name, "this needs decimals, or integers of 0 or more")),
        };
        (self.fields[at].usage.padded, self.has_rules) = (Some(width), true);
        Ok(())
    }

    /// Both items have just been resolved.
    pub fn join(&mut self, before: &ItemSyntax, place: &str, after: &ItemSyntax) -> Resolved {
        let one_word = |item: &ItemSyntax| match item {
            ItemSyntax::Word(_) => Ok(None),
            ItemSyntax::Field(declaration)
                if let Some(at) =
                    self.fields.iter().rposition(|field| field.name == declaration.name)
                    && let grid = self.fields[at].extent.grid
                    && declaration.dimensions.len() <= usize::from(grid.is_letters())
                    && grid.width().is_none()
                    && !grid.has_letter(b' ')
                    && self.fields[at].lengths.iter().all(|length| self.is_positive(length)) =>
            {
                Ok(Some((at, matches!(declaration.dimensions[..], [Dimension::Unwritten(_)]))))
            }
            _ => Err(self.error(
                place,
                "this joins literals, integers, decimals, and words that are never empty",
            )),
        };
        let (first, second) = (one_word(before)?, one_word(after)?);
        let Some((at, is_unwritten)) = first else { return Ok(()) };
        let follows = |code: u8| match (after, second) {
            (ItemSyntax::Word(word), _) => literal(word).trim_start().as_bytes()[0] == code,
            (_, next) => next.is_some_and(|(next, _)| can_open(&self.fields[next], code)),
        };
        let field = &self.fields[at];
        let has_fixed_width = if field.extent.grid.is_letters() {
            !is_unwritten
        } else {
            field.usage.padded > Some(0)
        };
        if !has_fixed_width && (b'!'..=b'~').any(|code| field.can_go_on_with(code) && follows(code))
        {
            return Err(self.error(
                place,
                format!(
                    "a reader could not tell where {} ends; give it a length, or make it `padded`",
                    field.name
                ),
            ));
        }
        self.fields[at].usage.is_joined = true;
        Ok(())
    }

    fn is_positive(&self, length: &Expr) -> bool {
        length.interval(&|named| self.fields[named].extent.whole()).is_some_and(|[low, _]| low > 0)
    }

    /// Adds the field of a length that is not written. Gives that length, and the most that it can be.
    pub fn unwritten(
        &mut self,
        name: &str,
        bounds: &[Written; 2],
        least: i128,
    ) -> Resolved<(Expr, usize)> {
        let mut length = self.whole_field(name, bounds)?;
        if length.extent.low < least {
            return Err(self.error(
                bounds[0].text,
                format!("a length that is not written must be at least {least}"),
            ));
        }
        let longest = length.extent.high.try_into().unwrap_or(usize::MAX);
        length.usage.role = Role::Length;
        Ok((Expr::Field(self.add(length)), longest))
    }

    /// Rows that end with a literal line, an empty line or the input. The group stands at this place among these items.
    pub fn uncounted_rows(
        &mut self,
        group: &syntax::GroupSyntax<'s>,
        bounds: &[Written; 2],
        items: &[ItemSyntax<'s>],
        nth: usize,
        row: impl FnOnce(&mut Self) -> Resolved<Record>,
    ) -> Resolved<Box<dyn Shape>> {
        let next = items[nth + 1..]
            .iter()
            .find(|item| !matches!(item, ItemSyntax::Line | ItemSyntax::Where(_)));
        let ending = match next {
            Some(ItemSyntax::Word(word)) => {
                EndOfRows::Word(literal(word).split_whitespace().take(1).collect())
            }
            Some(ItemSyntax::Blank) => EndOfRows::Blank,
            None if self.scopes.is_empty()
                || (self.scopes.len() == 1 && matches!(items[0], ItemSyntax::Blank)) =>
            {
                EndOfRows::Blank
            }
            _ => return Err(self.error(
                bounds[0].text,
                "rows that nothing counts must end with a literal, with `blank` or with the input",
            )),
        };
        if group.rules.iter().any(|rule| rule.name == "inline")
            || !group.alternatives.iter().all(|items| is_one_line(items))
        {
            return Err(
                self.error(bounds[0].text, "rows that nothing counts must be one line each")
            );
        }
        let (at, count) = (
            self.fields.len(),
            self.unwritten("rows", bounds, (ending == EndOfRows::Blank).into())?,
        );
        let rows = self.rows(group.place, (count, None), &group.rules, false, row)?;
        let openings = match self.fields.get(at + 1).map(|field| &field.usage.role) {
            Some(Role::Choice(all)) if group.alternatives.len() > 1 => Some(all.clone()),
            _ => self.opening(&group.alternatives[0], at + 1).map(|(_, opening)| vec![opening]),
        };
        if openings.is_none_or(|all| {
            all.iter()
                .any(|opening| matches!(&ending, EndOfRows::Word(word) if opening.allows(word)))
        }) {
            return Err(self.error(
                group.place,
                "each row must open with a word that cannot be taken for the end of the rows",
            ));
        }
        self.fields[at].usage.ending = Some(ending);
        Ok(Box::new(Record(vec![Box::new(Scalar(at)), rows])))
    }
}
