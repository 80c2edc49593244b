//! Groups and choices.

use itertools::Itertools;

use super::bounds::{all_of, new_field};
use super::layout::literal;
use super::resolve::{Resolved, Resolver, brackets};
use super::syntax::{self, Dimension, ItemSyntax, RuleSyntax, Written};
use crate::domain::bound::Expr;
use crate::domain::cases::Piece;
use crate::domain::field::{Opening, Scope};
use crate::domain::shape::{Choice, Group, MAX_DEPTH, Record, Scalar, Shape};
use crate::domain::{Field, Grid, Level, MAX_VALUES, Range, Role, fingerprint};

/// A number of rows with the most that it can be, and the field of their index, if they have one.
pub type Count = ((Expr, usize), Option<Field>);

impl<'s> Resolver<'s> {
    /// It stands at this place among these items.
    pub fn group(
        &mut self,
        group: &syntax::GroupSyntax<'s>,
        items: &[ItemSyntax<'s>],
        nth: usize,
    ) -> Resolved<Box<dyn Shape>> {
        let row = |this: &mut Self| match &group.alternatives[..] {
            [items] => this.record(items),
            _ => Ok(Record(vec![Box::new(this.choice(group)?)])),
        };
        self.text("(");
        let first = self.fields.len();
        let shape = match (&group.rows, group.rules.first()) {
            _ if let Some(rule) = group.rules.iter().find(|rule| rule.name == "padded") => {
                return Err(self.error(rule.name, "this belongs after a field"));
            }
            (Some(Dimension::Unwritten(bounds)), _) => {
                self.uncounted_rows(group, bounds, items, nth, row)?
            }
            (Some(rows), _) => {
                let (is_inline, rows) = (
                    group.rules.iter().any(|rule| rule.name == "inline"),
                    self.counted(group.place, rows)?,
                );
                let shape = self.rows(group.place, rows, &group.rules, is_inline, row)?;
                self.ensure_line_goes_on(group.place).map(|()| shape)?
            }
            (None, None) => Box::new(row(self)?),
            (None, Some(rule)) => {
                return Err(self.error(rule.name, "this needs rows, as in `(…)[n]`"));
            }
        };
        self.text(")");
        match &group.rows {
            Some(Dimension::Unwritten(_)) => self.pieces.push(Piece::Length(first)),
            rows => self.text(rows.iter().map(brackets).join("")),
        }
        self.rules_text(&group.rules);
        Ok(shape)
    }

    /// Resolves what lies in a scope, and tells which variables that has.
    fn scoped<T>(
        &mut self,
        rows: Option<Expr>,
        siblings: Vec<usize>,
        inside: impl FnOnce(&mut Self) -> Resolved<T>,
    ) -> Resolved<(T, Vec<usize>)> {
        let (id, singles, visible) = (self.new_id(), self.singles.len(), self.visible.len());
        let outer = (std::mem::replace(&mut self.siblings, siblings), self.index.take());
        self.scopes.push(Scope { id, rows });
        let result = inside(self)?;
        self.scopes.pop();
        self.singles.truncate(singles);
        (self.siblings, self.index) = outer;
        Ok((result, self.visible.split_off(visible)))
    }

    pub fn counted(&self, place: &str, dimension: &Dimension) -> Resolved<Count> {
        match dimension {
            Dimension::Length(length) => Ok((self.length(length)?, None)),
            Dimension::Indexed(name, bounds) => {
                self.index_field(name, bounds).map(|(rows, field)| (rows, Some(field)))
            }
            Dimension::Unwritten(_) => Err(self
                .error(place, "rows that nothing counts need a group, as in `(x[3]:0..9)[1..9]`")),
        }
    }

    pub fn rows(
        &mut self,
        place: &str,
        ((rows, most), index): Count,
        rules: &[RuleSyntax<'s>],
        is_inline: bool,
        row: impl FnOnce(&mut Self) -> Resolved<Record>,
    ) -> Resolved<Box<dyn Shape>> {
        if self.scopes.iter().filter(|scope| scope.rows.is_some()).count() == MAX_DEPTH {
            return Err(self.error(place, format!("groups can be nested only {MAX_DEPTH} deep")));
        }
        if most > MAX_VALUES {
            return Err(self.too_long(place));
        }
        let (first, id) = (self.fields.len(), self.next_id + 1);
        let ((index, row), variables) = self.scoped(Some(rows.clone()), Vec::new(), |this| {
            this.ends_line.take_if(|_| !is_inline);
            let index = index.map(|field: Field| (field.low.expr.clone(), this.add(field)));
            this.index = index.as_ref().map(|(_, at)| *at);
            this.singles.extend(this.index);
            Ok((index.map(|(first, at)| (at, first)), row(this)?))
        })?;
        self.ends_line.take_if(|_| !is_inline);
        variables.iter().for_each(|&own| self.variables[own].levels.insert(0, Level::List(id)));
        self.visible.extend(&variables);

        let own = first + usize::from(index.is_some())..self.fields.len();
        let inner = || self.fields[own.clone()].iter();
        let is_array = |&named: &usize| named < first && !self.fields[named].lengths.is_empty();
        let beside = inner()
            .filter(|field| field.usage.scopes.len() == self.scopes.len() + 1)
            .flat_map(Field::depends_on);
        let beside = beside.filter(is_array).unique().collect_vec();
        let are_tests =
            inner().any(|field| field.usage.gives_length && field.usage.role == Role::Written);
        let has_value = inner().any(|field| {
            field.lengths.is_empty() && field.usage.scopes.len() == self.scopes.len() + 1
        });
        if has_value {
            self.count_by(&rows)
        } else {
            self.give_length(&rows)
        }
        // A length of two kinds, as that of a graph's adjacency lists, is first a size.
        for field in rows.fields() {
            let is_named =
                self.fields[own.clone()].iter().any(|inner| inner.depends_on().contains(&field));
            self.fields[field].usage.counts_tests |= are_tests && !is_named && index.is_none();
        }
        self.has_rules = true;
        let rules = self.row_rules(rules, id, own, &rows)?;
        Ok(Box::new(Group { rows, index, beside, row, rules, is_inline, variables }))
    }

    /// The number of rows with the most that it can be, and the field of their index.
    fn index_field(&self, name: &str, bounds: &[Written; 2]) -> Resolved<((Expr, usize), Field)> {
        if self.is_declared(name) {
            return Err(self.error(name, "a field has this name; call the index something else"));
        }
        let mut field = self.whole_field(name, bounds)?;
        field.usage.role = Role::Index;
        let most = field.extent.size().try_into().unwrap_or(usize::MAX);
        Ok(((Expr::count(field.low.expr.clone(), field.high.expr.clone()), most), field))
    }

    fn choice(&mut self, group: &syntax::GroupSyntax<'s>) -> Resolved<Choice> {
        let choices = self.variables.iter().filter(|variable| !variable.words.is_empty()).count();
        let name = if choices == 0 { "choice".into() } else { format!("choice{}", choices + 1) };
        let extent =
            Range { grid: Grid::Places(0), low: 0, high: group.alternatives.len() as i128 - 1 };
        let mut field = new_field(&name, all_of(extent));
        field.usage.role = Role::Choice(Vec::new());
        let (number, variable) = (self.add(field), self.variables.len());
        self.name(&name, group.place, number)?;
        self.variables[variable].words = group
            .alternatives
            .iter()
            .map(|items| match items[0] {
                ItemSyntax::Word(word) if word.starts_with(['"', '\'']) => {
                    format!("\"{}\"", literal(word))
                }
                ItemSyntax::Word(number) => number.into(),
                _ => "\"\"".into(),
            })
            .collect();

        let (mut all, mut alternatives, mut openings) = (Vec::new(), Vec::new(), Vec::new());
        let (before, mut ends_line) = (self.ends_line.clone(), None);
        for items in &group.alternatives {
            self.text(if openings.is_empty() { "" } else { " | " });
            self.ends_line.clone_from(&before);
            let first = self.fields.len();
            let (record, own) = self.scoped(None, all.clone(), |this| this.record(items))?;
            ends_line = ends_line.or(self.ends_line.take());
            let (place, opening) = self.opening(items, first).filter(|_| !matches!(items.get(1), Some(ItemSyntax::Join(_)))).ok_or_else(|| {
                self.error(
                    group.place,
                    "each alternative must open with a word of its own, or a field that is never empty",
                )
            })?;
            if openings.iter().any(|earlier| overlap(earlier, &opening)) {
                return Err(self.error(place, "an earlier alternative can open with the same word, so a reader could not tell them apart"));
            }
            openings.push(opening);
            all = all.into_iter().chain(own.iter().copied()).unique().collect();
            alternatives.push((record, own));
        }
        self.ends_line = ends_line;
        self.fields[number].usage.role = Role::Choice(openings);
        for &variable in &all {
            let has_it = alternatives.iter().map(|(_, own)| own.contains(&variable)).collect_vec();
            let levels = &mut self.variables[variable].levels;
            if has_it.contains(&false) && !matches!(levels[..], [Level::Optional(_), ..]) {
                levels.insert(0, Level::Optional(fingerprint((number, has_it)) as usize));
            }
        }
        self.visible.extend(&all);
        let with_absent = |(record, own): (Record, Vec<usize>)| {
            (record, all.iter().copied().filter(|other| !own.contains(other)).collect())
        };
        Ok(Choice {
            number: Scalar(number),
            alternatives: alternatives.into_iter().map(with_absent).collect(),
        })
    }

    /// What the first word of these items can be. `first` is the position of their first field.
    pub fn opening(&self, items: &[ItemSyntax<'s>], first: usize) -> Option<(&'s str, Opening)> {
        match &items[0] {
            ItemSyntax::Word(word) => {
                Some((word, Opening::Word(literal(word).split_whitespace().next()?.into())))
            }
            ItemSyntax::Field(declaration) => {
                let field =
                    self.fields[first..].iter().find(|field| field.usage.role == Role::Written)?;
                let counts = field.usage.scopes[self.scopes.len() + 1..]
                    .iter()
                    .flat_map(|scope| &scope.rows);
                let least =
                    |count: &Expr| count.interval(&|named| self.fields[named].extent.whole());
                let is_filled = counts
                    .chain(&field.lengths)
                    .all(|count| least(count).is_some_and(|[low, _]| low > 0));
                is_filled.then_some((declaration.name, Opening::Value(field.extent)))
            }
            _ => None,
        }
    }
}

fn overlap(a: &Opening, b: &Opening) -> bool {
    match (a, b) {
        (Opening::Word(word), other) | (other, Opening::Word(word)) => other.allows(word),
        (Opening::Value(a), Opening::Value(b)) => match (a.grid, b.grid) {
            (Grid::Letters(a), Grid::Letters(b)) => a.overlaps(b),
            (letters @ Grid::Letters(_), _) | (_, letters @ Grid::Letters(_)) => {
                (b'0'..=b'9').any(|digit| letters.has_letter(digit))
            }
            _ => {
                a.grid.value(a.low) <= b.grid.value(b.high)
                    && b.grid.value(b.low) <= a.grid.value(a.high)
            }
        },
    }
}
