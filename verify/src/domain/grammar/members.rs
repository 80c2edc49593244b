//! Fields that are one of an earlier list: `u:s`, or `y:before(x)`.

use std::sync::Arc;

use super::bounds::{called, new_field};
use super::resolve::{Resolved, ResolvedShape, Resolver};
use super::syntax::{Declaration, ValuesSyntax, Written, listed_before};
use crate::domain::bound::Expr;
use crate::domain::field::{Bound, Membership};
use crate::domain::shape::{Fold, Member};
use crate::domain::{Field, Grid, Level, Range};
use crate::lang::Operator::Subtract;

/// The recall of a list, the number of different elements in it, and a field that is like each.
type ListOfMember = (usize, Expr, Field);

impl<'s> Resolver<'s> {
    pub fn is_member(&self, name: &str) -> bool {
        let fields = self.variable(name).map_or(&[][..], |own| &self.variables[own].fields);
        fields.iter().any(|&at| self.fields[at].usage.member.is_some())
    }

    /// The list that a declared field is one of, if it is.
    pub fn list_of<'d>(&self, declaration: &'d Declaration<'s>) -> Option<&'d Written<'s>> {
        let ValuesSyntax::Named(list) = &declaration.values else { return None };
        (listed_before(&list.node).is_some() || self.is_declared(list.text)).then_some(list)
    }

    pub fn member(&mut self, name: &'s str, written: &Written<'s>) -> ResolvedShape {
        let (list, count, like) = match listed_before(&written.node) {
            Some(source) => {
                let described = self.described(source)?;
                let list = self.recall_list(source, written.text, Fold::Set, described.rows)?;
                (list, Expr::Field(list), described.like)
            }
            None => self.complete_list(written.text)?,
        };
        let is_one_word = !like.has_space() && (!like.is_word() || self.is_filled(&like));
        self.ensure(
            is_one_word,
            written.text,
            "the elements of this list must be single words that are never empty",
        )?;

        let last = count.with(Subtract, Expr::whole(1));
        let high = self.most(&last);
        let [low, last] = [Expr::whole(0), last].map(|expr| Bound { text: String::new(), expr });
        let field = new_field(name, low, last, Range { grid: Grid::Places(0), low: 0, high });
        let (rule, mut field) =
            (format!("{name}:{}", written.compact()), called(written.compact(), field));
        field.usage.member = Some(Arc::new(Membership { list, like, rule }));
        let at = self.add(field);
        self.name(name, name, at)?;
        Ok(Box::new(Member(at)))
    }

    /// A word in quotes is written even when it is empty, unless its length is. One of a later field is taken on trust.
    fn is_filled(&self, word: &Field) -> bool {
        let is_known = word.lengths[0].fields().iter().all(|&at| at < self.fields.len());
        word.usage.is_quoted || !is_known || self.is_positive(&word.lengths[0])
    }

    pub fn complete_list(&mut self, name: &'s str) -> Resolved<ListOfMember> {
        let cause = format!(
            "{name} is no list of numbers or words; for one of its earlier rows, write `before({name})`"
        );
        let variable = self.variable(name).ok_or_else(|| self.error(name, &cause))?;
        let described = self.describe(&self.variables[variable]);
        let (mut like, variable) = (described.like, described.variable);
        let first = variable.fields[0];
        let group = self.closed_group(&variable);
        let most = match group {
            Some(_) => described.rows,
            None if like.is_array() => self.most(&like.lengths.remove(0)),
            None => 0,
        };
        let is_list = matches!(variable.levels[..], [Level::List(_), ..]);
        let words = usize::from(like.is_word() && like.usage.big.is_none());
        self.ensure(
            is_list && variable.dimensions() == 1 + words && variable.words.is_empty(),
            name,
            cause,
        )?;

        // Where the elements differ by a rule, their number is known before they are, which a graph needs.
        let length = self
            .distinct_lists
            .iter()
            .find(|(field, length)| *field == first && self.is_known(length));
        let length = length.map(|(_, length)| length.clone());
        let list = self.recall_list(
            name,
            name,
            if length.is_some() { Fold::List } else { Fold::Set },
            most,
        )?;
        self.complete_recall(list, first, group);
        variable.fields.iter().for_each(|&at| self.fields[at].usage.is_listed |= group.is_none());
        Ok((list, length.unwrap_or(Expr::Field(list)), like))
    }
}
