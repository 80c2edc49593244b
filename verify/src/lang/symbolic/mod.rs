//! Runs compiled equations on symbols. Each way through their branches gives the comparisons that
//! lead there, and the answer as nodes of a graph.
//!
//! It follows the same instructions as the machine, and leaves whatever is known to the machine's
//! own arithmetic, so the two round alike.

mod operations;

use counterplay_core::bounds::{Fact, Graph, Id};
use counterplay_core::exact::ulps::Width;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::code::{Code, Instruction, Operand};
use super::{Arithmetic, Form, Operator, Precision, Relation, Stop, Value};

/// Past these limits, a proof would be too slow. That on the nodes also bounds the depth of recursion over them.
const MAX_PATHS: usize = 400;
const MAX_NODES: usize = 1500;
const MAX_STEPS: u64 = 2_000_000;
/// What an instruction costs here, in the machine's steps.
const INSTRUCTION_STEPS: u64 = 10;

/// One way through the branches.
pub struct Way {
    pub facts: Vec<Fact>,
    pub ending: Result<Vec<SymbolicItem>, DeadEnd>,
}

/// Why a way has no answer.
#[derive(Clone, Debug, PartialEq)]
pub enum DeadEnd {
    Undefined,
    /// It has something that is not followed, which this names.
    Unsupported(String),
}

/// A number or a text of the answer.
#[derive(Clone, PartialEq)]
pub enum SymbolicItem {
    Number { node: Id, is_count: bool },
    Text(Value),
}

type Followed<T> = Result<T, DeadEnd>;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Symbol {
    /// A float also has the constant that it stands for, if it has been worked out from others.
    Known(Value, Option<Id>),
    /// A node, with its width if it is a float.
    Term(Id, Option<Width>),
    List(Vec<Symbol>),
}

/// The graph that several texts are run into.
#[derive(Clone, Default)]
pub struct Symbols {
    pub graph: Graph,
    /// The constants of the exact texts so far. A float of a formula is taken for the first that rounds to it.
    constants: Vec<(Id, Value)>,
}

struct Execution<'a> {
    code: &'a Code,
    symbols: &'a mut Symbols,
    arithmetic: &'a mut Arithmetic,
    variables: &'a [Symbol],
    /// The outcomes of the comparisons, in order. Any further one holds.
    choices: &'a mut Vec<bool>,
    facts: Vec<(Fact, Relation, bool)>,
    memo: FxHashMap<(usize, Vec<Symbol>), Symbol>,
}

fn unsupported<T>(what: impl Into<String>) -> Followed<T> {
    Err(DeadEnd::Unsupported(what.into()))
}

impl From<Stop> for DeadEnd {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Undefined(_) => Self::Undefined,
            Stop::Limit(_) => Self::Unsupported("too many steps".into()),
            _ => Self::Unsupported("a step that cannot be worked out".into()),
        }
    }
}

impl Symbols {
    /// `inputs` has the node of each variable, with its width if it is a float. An error names what is not followed.
    pub fn ways(
        &mut self,
        code: &Code,
        inputs: &[(Id, Option<Width>)],
    ) -> Result<Vec<Way>, String> {
        if code.routines.iter().any(|routine| routine.is_recursive) {
            return Err("a recursion".into());
        }
        let variables = inputs.iter().map(|&(node, width)| Symbol::Term(node, width)).collect_vec();
        let arithmetic = &mut Arithmetic::new(Precision::FRACTIONS, MAX_STEPS);
        let (mut ways, mut choices) = (Vec::new(), Vec::new());
        while ways.len() < MAX_PATHS {
            let (facts, memo) = Default::default();
            let mut run = Execution {
                code,
                symbols: self,
                arithmetic,
                variables: &variables,
                choices: &mut choices,
                facts,
                memo,
            };
            let ending = run
                .call(code.routines.len() - 1, Vec::new())
                .and_then(|answer| run.items(answer, &code.answer));
            let facts = run.facts.into_iter().map(|(fact, ..)| fact).collect_vec();
            choices.truncate(facts.len());
            ways.push(Way { facts, ending });
            while choices.pop_if(|holds| !*holds).is_some() {}
            let Some(last) = choices.last_mut() else { return Ok(ways) };
            *last = false;
        }
        Err("too many branches".into())
    }
}

impl Execution<'_> {
    fn items(&mut self, answer: Symbol, form: &Form) -> Followed<Vec<SymbolicItem>> {
        match answer {
            Symbol::List(all) => {
                let each = all
                    .into_iter()
                    .enumerate()
                    .map(|(nth, item)| self.items(item, form.element(nth)));
                each.flatten_ok().collect()
            }
            Symbol::Known(text @ Value::Text(_), _) => Ok(vec![SymbolicItem::Text(text)]),
            number => Ok(vec![SymbolicItem::Number {
                node: self.term(&number)?.0,
                is_count: !form.is_real,
            }]),
        }
    }

    /// Takes the outcome that this way has for a comparison of two nodes.
    fn decide(&mut self, relation: Relation, sides: [Id; 2]) -> Followed<bool> {
        let is_same =
            |(fact, own, _): &&(Fact, Relation, bool)| fact.sides == sides && *own == relation;
        if let Some((.., holds)) = self.facts.iter().find(is_same) {
            return Ok(*holds);
        }
        let orders = [-1, 0, 1].map(|sign| relation.allows(sign.cmp(&0)));
        if orders.contains(&None) {
            return unsupported("`in`");
        }
        self.choices.resize(self.choices.len().max(self.facts.len() + 1), true);
        let holds = self.choices[self.facts.len()];
        self.facts.push((
            Fact { sides, orders: orders.map(|allows| allows == Some(holds)) },
            relation,
            holds,
        ));
        Ok(holds)
    }

    fn call(&mut self, definition: usize, arguments: Vec<Symbol>) -> Followed<Symbol> {
        let (code, key) = (self.code, (definition, arguments));
        if let Some(known) = self.memo.get(&key) {
            return Ok(known.clone());
        }
        let (routine, zero) = (&code.routines[definition], Symbol::of(Value::Int(0)));
        let (mut registers, mut pushed, mut at) = (key.1.clone(), Vec::new(), routine.entry);
        registers.resize(routine.registers, zero.clone());
        loop {
            self.arithmetic.spend(INSTRUCTION_STEPS)?;
            if self.symbols.graph.size() > MAX_NODES {
                return unsupported("too many operations");
            }
            let variables = self.variables;
            let get = |operand: Operand| match usize::try_from(!operand) {
                Ok(global) if global < code.variables => variables[global].clone(),
                Ok(global) => Symbol::of(code.constants[global - code.variables].clone()),
                Err(_) => registers[operand as usize].clone(),
            };
            let all = |arguments| code.operands(arguments).iter().copied().map(get).collect_vec();
            let count_in = |register| {
                if let Symbol::Known(Value::Int(count), _) = get(register) {
                    count as usize
                } else {
                    0
                }
            };
            let whole = |count: usize| Symbol::of(Value::Int(count as i64));
            let (mut results, mut target) = (Vec::new(), None);
            match code.instructions[at] {
                Instruction::Move { to, from } => results.push((to, get(from))),
                Instruction::Apply { operator, to, a, b } => {
                    results.push((to, self.apply(operator, &get(a), &get(b))?))
                }
                Instruction::Builtin { function, to, arguments, width } => {
                    results.push((
                        to,
                        self.builtin(code.functions[&at], function, &all(arguments), width)?,
                    ));
                }
                Instruction::Call { definition, to, arguments, .. } => {
                    results.push((to, self.call(definition as usize, all(arguments))?))
                }
                Instruction::Return(value) => {
                    self.memo.insert(key, get(value));
                    return Ok(get(value));
                }
                Instruction::Jump(label) => target = Some(label),
                Instruction::JumpIf { value, when, target: label } => {
                    target = (self.is_true(&get(value))? == when).then_some(label);
                }
                Instruction::JumpIfRelated { relation, a, b, when, target: label } => {
                    target = (self.holds(relation, &get(a), &get(b))? == when).then_some(label);
                }
                Instruction::JumpIfZero { .. } => return unsupported("a recursion"),
                Instruction::Count { counter, last, exit, .. } => {
                    target =
                        (!self.holds(Relation::Less, &get(counter), &get(last))?).then_some(exit);
                    results.push((counter, self.apply(Operator::Add, &get(counter), &whole(1))?));
                }
                Instruction::Next { sequence, index, to, exit } => {
                    match get(sequence).elements()?.get(count_in(index)) {
                        Some(element) => results
                            .extend([(to, element.clone()), (index, whole(count_in(index) + 1))]),
                        None => target = Some(exit),
                    }
                }
                Instruction::Mark(to) => results.push((to, whole(pushed.len()))),
                Instruction::Push(element) => pushed.push(get(element)),
                Instruction::Collect(to) => {
                    results.push((to, Symbol::List(pushed.split_off(count_in(to)))))
                }
            }
            for (register, result) in results {
                self.arithmetic.spend(result.size() as u64 * INSTRUCTION_STEPS)?;
                if result.size() > MAX_NODES {
                    return unsupported("a long list");
                }
                registers[register as usize] = result;
            }
            at = target.map_or(at + 1, |target| target as usize);
        }
    }
}

impl Symbol {
    fn of(value: Value) -> Self {
        match &value {
            Value::List(list) if value.size() <= MAX_NODES => {
                Self::List(list.items.iter().cloned().map(Self::of).collect())
            }
            _ => Self::Known(value, None),
        }
    }

    fn size(&self) -> usize {
        if let Self::List(items) = self {
            items.iter().map(Self::size).sum::<usize>() + 1
        } else {
            1
        }
    }

    /// Its value, if all of it is known.
    fn value(&self) -> Option<Value> {
        match self {
            Self::Known(value, _) => Some(value.clone()),
            Self::Term(..) => None,
            Self::List(items) => {
                Value::list(items.iter().map(Self::value).collect::<Option<_>>()?).ok()
            }
        }
    }

    fn elements(&self) -> Followed<&[Self]> {
        if let Self::List(items) = self { Ok(items) } else { unsupported("a text or a long list") }
    }
}
