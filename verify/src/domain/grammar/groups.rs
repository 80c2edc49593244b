//! Groups and choices.

use itertools::Itertools;

use super::bounds::field_over;
use super::layout::{is_inline, literal};
use super::resolve::{Resolved, ResolvedShape, Resolver, brackets};
use super::rules::RowFields;
use super::syntax::{Dimension, GroupSyntax, ItemSyntax, RuleSyntax, find_rule};
use crate::domain::bound::Expr;
use crate::domain::cases::Piece;
use crate::domain::field::{Opening, Scope};
use crate::domain::shape::{Choice, Group, MAX_DEPTH, Record, Scalar};
use crate::domain::{Field, Grid, Level, MAX_VALUES, Range, Role, fingerprint};

const NO_OPENING: &str =
    "each alternative must open with a word of its own, or a field that is never empty";
const SAME_OPENING: &str =
    "an earlier alternative can open with the same word, so a reader could not tell them apart";

/// A number of rows with the most that it can be, and the field of their index, if they have one.
pub type Count = ((Expr, usize), Option<Field>);

impl<'s> Resolver<'s> {
    /// Resolves a group, which is the `nth` of these items.
    pub fn group(
        &mut self,
        group: &GroupSyntax<'s>,
        items: &[ItemSyntax<'s>],
        nth: usize,
    ) -> ResolvedShape {
        let GroupSyntax { place, rules, .. } = group;
        if let Some(rule) = find_rule(rules, &["padded"]) {
            return Err(self.error(rule, "this belongs after a field"));
        }
        self.text("(");
        let first = self.fields.len();
        let shape = match &group.rows {
            Some(Dimension::Unwritten(bounds)) => self.uncounted_rows(group, bounds, items, nth)?,
            Some(rows) => {
                if let Dimension::Length(length) = rows {
                    self.recall_numbers(&length.node)?;
                }
                let rows = self.counted(place, rows)?;
                let shape =
                    self.rows(place, rows, rules, is_inline(group), |this| this.row(group))?;
                self.ensure_line_goes_on(place)?;
                shape
            }
            None if rules.is_empty() => Box::new(self.row(group)?),
            None => return Err(self.error(rules[0].name, "this needs rows, as in `(…)[n]`")),
        };
        self.text(")");
        match &group.rows {
            Some(Dimension::Unwritten(_)) => self.outline.pieces.push(Piece::Length(first)),
            rows => self.text(rows.iter().map(brackets).join("")),
        }
        self.rules_text(&group.rules);
        Ok(shape)
    }

    pub fn row(&mut self, group: &GroupSyntax<'s>) -> Resolved<Record> {
        match &group.alternatives[..] {
            [items] => self.record(items),
            _ => Ok(Record(vec![Box::new(self.choice(group)?)])),
        }
    }

    /// Resolves what lies in a scope, and also returns the variables declared there.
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
                let cause = "a field has this name; call the index something else";
                self.ensure(!self.is_declared(name), name, cause)?;
                let mut index = self.whole_field(name, bounds)?;
                index.usage.role = Role::Index;
                let rows = Expr::count(index.low.expr.clone(), index.high.expr.clone());
                Ok(((rows, index.extent.size().try_into().unwrap_or(usize::MAX)), Some(index)))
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
    ) -> ResolvedShape {
        let depth = self.scopes.iter().filter(|scope| scope.rows.is_some()).count();
        let cause = format!("groups can be nested only {MAX_DEPTH} deep");
        self.ensure(depth < MAX_DEPTH, place, cause)?;
        if most > MAX_VALUES {
            return Err(self.too_long(place));
        }
        let (first, id) = (self.fields.len(), self.next_id + 1);
        let ((index, row), variables) = self.scoped(Some(rows.clone()), Vec::new(), |this| {
            this.ends_line.take_if(|_| !is_inline);
            let first = index.as_ref().map(|field| field.low.expr.clone());
            this.index = index.map(|field| this.add(field));
            this.singles.extend(this.index);
            Ok((this.index.zip(first), row(this)?))
        })?;
        self.ends_line.take_if(|_| !is_inline);
        let length = self.constant_length(&rows).map(|length| (Level::List(id), length));
        for &own in &variables {
            self.variables[own].levels.insert(0, Level::List(id));
            self.variables[own].lengths.extend(length);
        }
        self.visible.extend(&variables);

        let own = first + usize::from(index.is_some())..self.fields.len();
        let inner = &self.fields[own.clone()];
        let direct = inner.iter().filter(|field| field.usage.scopes.len() == self.scopes.len() + 1);
        let is_array = |&named: &usize| named < first && self.fields[named].is_array();
        let beside = direct.clone().flat_map(Field::depends_on).filter(is_array).unique().collect();
        let are_tests =
            inner.iter().any(|field| field.usage.gives_length && field.usage.role == Role::Written);
        if direct.clone().all(Field::is_array) {
            self.give_length(&rows);
        } else {
            self.count_by(&rows);
        }
        // A length of two kinds, as that of a graph's adjacency lists, is first a size.
        for field in rows.fields() {
            let is_named =
                self.fields[own.clone()].iter().any(|inner| inner.depends_on().contains(&field));
            self.fields[field].usage.counts_tests |= are_tests && !is_named && index.is_none();
        }
        self.outline.has_rules = true;
        let of = RowFields { id, own, rows: &rows };
        self.leave_room(&of);
        let rules = self.row_rules(rules, &of)?;
        Ok(Box::new(Group { id, rows, index, beside, row, rules, is_inline, variables }))
    }

    fn choice(&mut self, group: &GroupSyntax<'s>) -> Resolved<Choice> {
        let choices = self.variables.iter().filter(|variable| !variable.words.is_empty()).count();
        let name = if choices == 0 { "choice".into() } else { format!("choice{}", choices + 1) };
        let extent =
            Range { grid: Grid::Places(0), low: 0, high: group.alternatives.len() as i128 - 1 };
        let mut field = field_over(&name, extent);
        field.usage.role = Role::Choice(Vec::new());
        let (number, variable) = (self.add(field), self.variables.len());
        self.name(&name, group.place, number)?;
        let word = |items: &Vec<ItemSyntax>| match items[0] {
            ItemSyntax::Word(word) if word.starts_with(['"', '\'']) => {
                format!("\"{}\"", literal(word))
            }
            ItemSyntax::Word(number) => number.into(),
            _ => "\"\"".into(),
        };
        self.variables[variable].words = group.alternatives.iter().map(word).collect();

        let (mut all, mut alternatives, mut openings) = (Vec::new(), Vec::new(), Vec::new());
        let (before, mut ends_line) = (self.ends_line.clone(), None);
        for items in &group.alternatives {
            self.text(if openings.is_empty() { "" } else { " | " });
            self.ends_line.clone_from(&before);
            let first = self.fields.len();
            let (record, own) = self.scoped(None, all.clone(), |this| this.record(items))?;
            ends_line = ends_line.or(self.ends_line.take());
            let is_joined = matches!(items.get(1), Some(ItemSyntax::Join(_)));
            let Some((place, opening)) = self.opening(items, first).filter(|_| !is_joined) else {
                return Err(self.error(group.place, NO_OPENING));
            };
            let is_taken = openings.iter().any(|earlier| overlap(earlier, &opening));
            self.ensure(!is_taken, place, SAME_OPENING)?;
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
        // A choice keeps, with each alternative, the variables that it lacks.
        for (_, variables) in &mut alternatives {
            *variables = all.iter().copied().filter(|other| !variables.contains(other)).collect();
        }
        Ok(Choice { number: Scalar(number), alternatives })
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
                let scopes = &field.usage.scopes[self.scopes.len() + 1..];
                let mut counts = scopes.iter().flat_map(|scope| &scope.rows).chain(&field.lengths);
                let is_filled = counts.all(|count| self.is_positive(count));
                let Field { extent, usage, .. } = field.like();
                let opening = usage
                    .big
                    .as_ref()
                    .map_or(Opening::Value(*extent), |big| Opening::Big(big.hull.clone()));
                (is_filled && !usage.is_quoted).then_some((declaration.name, opening))
            }
            _ => None,
        }
    }
}

fn overlap(a: &Opening, b: &Opening) -> bool {
    let (a, b) = match (a, b) {
        (Opening::Word(word), other) | (other, Opening::Word(word)) => return other.allows(word),
        (Opening::Value(a), Opening::Value(b)) => (a, b),
        _ => return true,
    };
    let reaches = |a: &Range, b: &Range| a.grid.value(a.high) >= b.grid.value(b.low);
    match (a.grid, b.grid) {
        (Grid::Letters(a), Grid::Letters(b)) => a.overlaps(b),
        (Grid::Letters(letters), _) | (_, Grid::Letters(letters)) => {
            (b'0'..=b'9').any(|digit| letters.contains(digit.into()))
        }
        _ => reaches(a, b) && reaches(b, a),
    }
}
