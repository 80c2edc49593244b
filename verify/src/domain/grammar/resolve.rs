//! From items to fields and shapes.

use std::ops::Range;

use itertools::Itertools;

use super::passes::{self, Pass};
use super::recalls::{PendingRecall, blank_field};
use super::syntax::{Declaration, Dimension, ItemSyntax, ValuesSyntax, Written, name_of};
use crate::domain::bound::Expr;
use crate::domain::cases::{Outline, Piece};
use crate::domain::field::{EndOfRows, Scope};
use crate::domain::shape::{Array, Break, Guard, Record, Scalar, Shape, Spent};
use crate::domain::{Domain, Field, Level, MAX_VALUES, Role, Variable};
use crate::lang::SourceError;
use crate::lang::syntax::NodeKind;

pub type Resolved<T = ()> = Result<T, SourceError>;
pub type ResolvedShape = Resolved<Box<dyn Shape>>;
pub type Shapes = Vec<Box<dyn Shape>>;

#[derive(Default)]
pub struct Resolver<'s> {
    /// The text that the current item is a part of.
    pub spec: &'s str,
    pub fields: Vec<Field>,
    pub variables: Vec<Variable>,
    /// The outline so far. Its shape and variables are filled in at the end.
    pub outline: Outline,
    /// The groups and alternatives that are open, and the index of the innermost, if it has one.
    pub scopes: Vec<Scope>,
    pub index: Option<usize>,
    /// The fields that have one value here, and the variables that have any.
    pub singles: Vec<usize>,
    pub visible: Vec<usize>,
    /// The variables of the earlier alternatives, if the innermost scope is one.
    pub siblings: Vec<usize>,
    pub next_id: usize,
    /// A field that a reader takes the rest of its line for.
    pub ends_line: Option<String>,
    pub pass: Pass,
    /// So many of the first fields are set aside for these.
    pub reserved: usize,
    pub recalls: Vec<PendingRecall<'s>>,
    /// The fields whose values a rule keeps apart, each with their number.
    pub distinct_lists: Vec<(usize, Expr)>,
    /// The most values of the fields outside all groups, and the error if those are too many.
    values: usize,
    too_long: Option<SourceError>,
}

pub fn domain(spec: &str, items: &[ItemSyntax]) -> Resolved<Domain> {
    let (shape, resolver) = passes::settle(spec, items)?;
    let Resolver { fields, variables, outline, too_long, .. } = resolver;
    // A condition may keep the cases short. Where it does not, the longer ones are not made.
    too_long.filter(|_| !outline.has_conditions).map_or(Ok(()), Err)?;
    if fields.is_empty() {
        return Err(SourceError::new(spec, 0, "expected a field, such as n:1..100"));
    }
    let has_arrays =
        fields.iter().any(|field| !field.is_single() || field.usage.role != Role::Written);
    let outline = Outline { shape, variables, has_arrays, ..outline }.into();
    Ok(Domain { outline, fields, max_values: MAX_VALUES, is_canonical: false, deadline: None })
}

impl<'s> Resolver<'s> {
    pub fn new(spec: &'s str, pass: Pass, reserved: usize) -> Self {
        Self { spec, pass, reserved, fields: vec![blank_field(); reserved], ..Self::default() }
    }

    /// An error that points at `part`, which is a slice of the spec.
    pub fn error(&self, part: &str, cause: impl ToString) -> SourceError {
        SourceError::at(self.spec, part, cause)
    }

    /// Fails with an error at `part`, unless `holds`.
    pub fn ensure(&self, holds: bool, part: &str, cause: impl ToString) -> Resolved {
        if holds { Ok(()) } else { Err(self.error(part, cause)) }
    }

    pub fn single(&self, name: &str) -> Option<usize> {
        self.singles.iter().copied().rfind(|&field| self.fields[field].name == name)
    }

    pub fn variable(&self, name: &str) -> Option<usize> {
        self.visible.iter().copied().find(|&variable| self.variables[variable].name == name)
    }

    pub fn is_declared(&self, name: &str) -> bool {
        self.single(name).or(self.variable(name)).is_some()
    }

    pub fn text(&mut self, text: impl Into<String>) {
        self.outline.pieces.push(Piece::Text(text.into()));
    }

    pub fn new_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    pub fn record(&mut self, items: &[ItemSyntax<'s>]) -> Resolved<Record> {
        let mut shapes = Shapes::new();
        for (nth, item) in items.iter().enumerate() {
            if nth > 0 && !matches!(item, ItemSyntax::Line) {
                self.text(" ");
            }
            let is_joined = matches!(items.get(nth + 1), Some(ItemSyntax::Join(_)));
            match item {
                ItemSyntax::Join(_) => self.text("~"),
                ItemSyntax::Blank => shapes.push(self.line_break("blank", Break::Blank)),
                ItemSyntax::Line => shapes.push(self.line_break(";", Break::Line)),
                ItemSyntax::Field(declaration) => {
                    let outer = std::mem::replace(&mut self.spec, declaration.spec);
                    let first = self.fields.len();
                    shapes.push(self.declare(declaration)?);
                    self.fields[first].usage.starts_line =
                        nth > 0 && matches!(items[nth - 1], ItemSyntax::Line);
                    self.spec = outer;
                }
                ItemSyntax::Word(written) => shapes.extend(self.words(written, is_joined)?),
                ItemSyntax::Group(group) => shapes.push(self.group(group, items, nth)?),
                ItemSyntax::Where(condition) => shapes.extend(self.condition(condition)?),
            }
            self.outline.has_rules |= !matches!(item, ItemSyntax::Line | ItemSyntax::Field(_));
            if let [.., before, ItemSyntax::Join(place), after] = &items[..=nth] {
                self.join(before, place, after)?;
            }
        }
        Ok(Record(shapes))
    }

    fn line_break(&mut self, written: &str, shape: Break) -> Box<dyn Shape> {
        self.text(written);
        self.ends_line = None;
        Box::new(shape)
    }

    /// Dimensions up to the last one with an index are groups, and the rest are the field's own.
    fn declare(&mut self, declaration: &Declaration<'s>) -> ResolvedShape {
        self.ensure_line_goes_on(declaration.name)?;
        let dimensions = &declaration.dimensions[..];
        let last_indexed = dimensions.iter().rposition(|own| matches!(own, Dimension::Indexed(..)));
        let has_ragged_rows = matches!(dimensions, [_, Dimension::Unwritten(_)]);
        // Elements that are more than one plain value each are the rows of a group.
        let is_recalled = |bound: &Written| {
            bound.node.contains(&|node| {
                matches!(node.kind, NodeKind::Call("prev" | "before"))
                    && node.parts.first().and_then(name_of) == Some(declaration.name)
            })
        };
        let has_rows = matches!(&declaration.values, ValuesSyntax::Between(bounds) if bounds.iter().any(is_recalled))
            || self.list_of(declaration).is_some()
            || self.big_bounds(declaration).is_some();
        let groups = if has_rows {
            dimensions.len()
        } else {
            last_indexed.map_or(usize::from(has_ragged_rows), |last| last + 1)
        };
        for dimension in dimensions {
            if let Dimension::Length(length) = dimension {
                self.recall_numbers(&length.node)?;
            }
        }
        if let Some(rule) = declaration.rules.first() {
            let cause = "write the rows as a group, and put this where it applies";
            self.ensure(groups <= 1, rule.name, cause)?;
        }
        let shape = self.nested(declaration, 0..groups)?;
        let field = self.fields.len() - 1;
        let is_unwritten = matches!(dimensions.last(), Some(Dimension::Unwritten(_)));
        let written = &dimensions[..dimensions.len() - usize::from(is_unwritten)];
        self.fields[field].usage.brackets = dimensions.iter().map(brackets).collect();
        self.text(format!("{}{}", declaration.name, written.iter().map(brackets).format("")));
        let length =
            self.fields.iter().rposition(|own| own.name == format!("len({})", declaration.name));
        self.outline.pieces.extend(length.filter(|_| is_unwritten).map(Piece::Length));
        self.outline.pieces.push(Piece::Values(field));
        self.rules_text(&declaration.rules);
        Ok(shape)
    }

    /// Declares a group for each of these dimensions, and the values inside the last.
    fn nested(&mut self, declaration: &Declaration<'s>, mut groups: Range<usize>) -> ResolvedShape {
        let Some(level) = groups.next() else { return self.values(declaration, groups.end) };
        let is_inline = level + 1 == declaration.dimensions.len();
        let rules = if is_inline { &declaration.rules[..] } else { &[] };
        let row = |this: &mut Self| Ok(Record(vec![this.nested(declaration, groups)?]));
        let name = declaration.name;
        let (Dimension::Unwritten(bounds), true) = (&declaration.dimensions[level], is_inline)
        else {
            let rows = self.counted(name, &declaration.dimensions[level])?;
            return self.rows(name, rows, rules, is_inline, row);
        };
        let (at, count) = (self.fields.len(), self.unwritten(&format!("len({name})"), bounds)?);
        self.fields[at].usage.ending = Some(EndOfRows::Line);
        self.allow_empty(at, name, "[]");
        let rows = self.rows(name, (count, None), rules, is_inline, row)?;
        self.ends_line = Some(name.into());
        Ok(Box::new(Record(vec![Box::new(Scalar(at)), rows])))
    }

    /// Declares a scalar, or an array with the dimensions that follow the first `groups`.
    fn values(&mut self, declaration: &Declaration<'s>, groups: usize) -> ResolvedShape {
        let Declaration { name, rules, .. } = declaration;
        let dimensions = &declaration.dimensions[groups..];
        if let ValuesSyntax::Between(bounds) = &declaration.values {
            bounds.iter().try_for_each(|bound| self.recall_numbers(&bound.node))?;
        }
        let (list, big) = (self.list_of(declaration), self.big_bounds(declaration));
        if dimensions.is_empty() && (list.is_some() || big.is_some()) {
            if let Some(rule) = rules.iter().find(|rule| groups == 0 || rule.name == "padded") {
                return Err(self.error(
                    rule.name,
                    format!("this does not apply to {name}; a rule goes after the group"),
                ));
            }
            if let Some(list) = list {
                return self.member(name, list);
            } else if let Some(bounds) = big {
                return self.big_integer(declaration, bounds);
            }
        }
        let (mut lengths, mut most, mut shapes) = (Vec::new(), 1usize, Shapes::new());
        for dimension in dimensions {
            let (length, longest) = match dimension {
                Dimension::Length(written) => self.length(written)?,
                Dimension::Unwritten(bounds) if dimensions.len() == 1 => {
                    shapes.push(Box::new(Scalar(self.fields.len())));
                    self.unwritten(&format!("len({name})"), bounds)?
                }
                _ => return Err(declaration.error("only the last length can go unwritten")),
            };
            if longest > MAX_VALUES {
                return Err(self.too_long(name));
            }
            most = most.saturating_mul(longest.max(1));
            lengths.push(length);
        }
        self.count_values(name, most);
        let mut field = Field { lengths, ..self.field(declaration)? };
        if !shapes.is_empty() {
            let is_letters = field.extent.grid.is_letters();
            let may_be_empty = self.allow_empty(
                self.fields.len() - 1,
                name,
                if is_letters { "\"\"" } else { "[]" },
            );
            field.usage.is_quoted |= may_be_empty && is_letters;
        }
        if field.usage.is_quoted {
            self.outline.unsendable.get_or_insert(name.to_string());
            self.outline.has_hidden_parts = true;
        }
        let (is_letters, has_space) = (field.extent.grid.is_letters(), field.has_space());
        if is_letters && dimensions.is_empty() && (groups > 0 || has_space) {
            return Err(declaration.error("single letters take no index, and no space"));
        }
        let is_unwritten = !shapes.is_empty();
        if is_unwritten && (!is_letters || has_space) {
            self.ends_line = Some(name.to_string());
        }
        self.outline.has_rules |= has_space;
        self.outline.has_hidden_parts |= is_unwritten;
        let at = self.add(field);
        self.name(name, name, at)?;
        self.pad(at, rules)?;
        if let Some(size) = self.fields[at].size() {
            self.count_by(&size);
            self.array_rules(at, size, rules)?;
            shapes.push(Box::new(Array(at)));
        } else if let Some(rule) = rules.iter().find(|rule| groups == 0 && rule.name != "padded") {
            let advice = format!("for one column, write `(…)[n] distinct({name})`");
            return Err(self.error(rule.name, format!("this needs an array or a group; {advice}")));
        } else {
            self.singles.push(at);
            shapes.push(Box::new(Scalar(at)));
        }
        Ok(shapes.into_iter().exactly_one().unwrap_or_else(|all| Box::new(Record(all.collect()))))
    }

    /// Notes that a field has at most so many values each time that it comes.
    pub fn count_values(&mut self, name: &str, most: usize) {
        self.values = self.values.saturating_add(if self.scopes.is_empty() { most } else { 0 });
        if self.values > MAX_VALUES && self.too_long.is_none() {
            self.too_long = Some(self.too_long(name));
        }
    }

    /// Adds a field in the current scope, and returns its position.
    pub fn add(&mut self, mut field: Field) -> usize {
        field.usage.scopes.clone_from(&self.scopes);
        let group = self.scopes.iter().rposition(|scope| scope.rows.is_some());
        let is_outside = |named: &Field| {
            named.lengths.is_empty() && group.is_some_and(|depth| named.usage.scopes.len() <= depth)
        };
        let named = [&field.low, &field.high].map(|bound| bound.expr.fields()).concat();
        field.usage.is_steady =
            group.is_some() && named.iter().all(|&named| is_outside(&self.fields[named]));
        field.usage.is_driver = field.usage.role != Role::Written || field.has_space();
        self.drive(field.depends_on().collect_vec());
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// Gives the field its variable: a new one, or that of an earlier alternative.
    pub fn name(&mut self, name: &str, place: &str, field: usize) -> Resolved {
        let like = self.fields[field].like().clone();
        let (extent, dimensions) =
            (like.extent, if like.usage.big.is_some() { 0 } else { like.lengths.len() });
        let variable = match self.variables.iter().position(|variable| variable.name == name) {
            None if self.single(name).is_none() => {
                let levels = (0..dimensions).map(|_| Level::List(self.new_id())).collect();
                let mut new = Variable::new(name, &like, levels);
                let lengths = new.levels.iter().zip(&self.fields[field].lengths);
                new.lengths = lengths
                    .filter_map(|(level, length)| Some((*level, self.constant_length(length)?)))
                    .collect();
                self.variables.push(new);
                self.variables.len() - 1
            }
            Some(earlier)
                if self.siblings.contains(&earlier) && !self.visible.contains(&earlier) =>
            {
                let Variable { extent: all, levels, big, .. } = &self.variables[earlier];
                let ends = [big, &like.usage.big].map(|big| big.as_ref().map(|big| &big.ends));
                let is_optional = levels.iter().any(|own| matches!(own, Level::Optional(_)));
                let is_alike =
                    all.grid == extent.grid && levels.len() == dimensions && ends[0] == ends[1];
                let cause = "another alternative has this name for another kind of value";
                self.ensure(
                    (is_alike || matches!(self.pass, Pass::Survey)) && !is_optional,
                    place,
                    cause,
                )?;
                self.variables[earlier].lengths.clear();
                let all = &mut self.variables[earlier].extent;
                (all.low, all.high) = (all.low.min(extent.low), all.high.max(extent.high));
                earlier
            }
            _ => return Err(self.error(place, "this field is declared twice")),
        };
        self.variables[variable].fields.push(field);
        self.fields[field].usage.variable = Some(variable);
        self.visible.push(variable);
        Ok(())
    }

    pub fn constant_length(&self, length: &Expr) -> Option<usize> {
        length.ends(&self.fields).filter(|[low, high]| low == high)?[0].try_into().ok()
    }

    pub fn drive(&mut self, fields: impl IntoIterator<Item = usize>) {
        fields.into_iter().for_each(|field| self.fields[field].usage.is_driver = true);
    }

    /// Notes that a case has at least so many values here.
    pub fn count_by(&mut self, size: &Expr) {
        self.give_length(size);
        let guard = Guard { spent: Spent::Values, ..Guard::at_most(size.clone(), Expr::whole(0)) };
        self.guard(guard, Scope::innermost(&self.scopes));
    }

    /// Marks the fields that a length names. An index stands for the fields that bound it.
    pub fn give_length(&mut self, length: &Expr) {
        for named in length.fields() {
            let field = &mut self.fields[named];
            if field.usage.role == Role::Index {
                let high = field.high.expr.clone();
                self.give_length(&high);
            } else {
                (field.usage.gives_length, field.usage.is_driver) = (true, true);
            }
        }
    }

    /// Notes that the cases may stay well below the numbers of rows of the open groups.
    pub fn hinder_rows(&mut self) {
        let rows = self.scopes.iter().flat_map(|scope| scope.rows.clone()).collect_vec();
        rows.iter().for_each(|rows| self.hinder(rows));
    }

    pub fn hinder(&mut self, length: &Expr) {
        length.fields().into_iter().for_each(|at| self.fields[at].usage.is_hindered = true);
    }

    /// Lets a guard narrow the fields that it names in one scope. Those further out may have
    /// values with which that scope is never entered.
    pub fn guard(&mut self, guard: Guard, scope: Option<usize>) {
        let named = [guard.cost.fields(), guard.bound.fields()].concat();
        if named.iter().any(|&field| self.fields[field].is_array()) {
            return;
        }
        for &at in named.iter().unique() {
            let Field { usage, extent, .. } = &mut self.fields[at];
            let is_here = Scope::innermost(&usage.scopes) == scope;
            if is_here && extent.whole().is_some() && usage.role != Role::Index {
                usage.guards.push(guard.clone());
            }
        }
        self.drive(named);
    }

    /// Adds a guard for `cost <= bound` in the current scope.
    pub fn require(&mut self, cost: Expr, bound: Expr) {
        self.guard(Guard::at_most(cost, bound), Scope::innermost(&self.scopes));
    }
}

pub fn brackets(dimension: &Dimension) -> String {
    match dimension {
        Dimension::Length(length) => format!("[{}]", length.compact()),
        Dimension::Unwritten([low, high]) => format!("[{}..{}]", low.compact(), high.compact()),
        Dimension::Indexed(index, [low, high]) => {
            format!("[{index} in {}..{}]", low.compact(), high.compact())
        }
    }
}
