//! Evaluating operators and paths.

use std::cell::{Cell, OnceCell};

use rustc_hash::{FxHashMap, FxHashSet};

use super::syntax::{Expr, Step};
use super::{Item, Value};
use crate::{Dom, DomError, NodeId};

/// Nested paths multiply, and native code cannot be interrupted, so one evaluation may visit only so many nodes.
const MAX_VISITS: usize = 50_000_000;

#[derive(Clone, Copy)]
pub struct Focus {
    pub item: Item,
    pub position: usize,
    pub size: usize,
}

pub struct Evaluator<'a> {
    pub dom: &'a Dom,
    visits: Cell<usize>,
    /// Each node's place in document order, numbered when first needed.
    order: OnceCell<FxHashMap<NodeId, usize>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(dom: &'a Dom) -> Self {
        Self { dom, visits: Cell::new(0), order: OnceCell::new() }
    }

    fn spend(&self, visits: usize) -> Result<(), DomError> {
        self.visits.update(|spent| spent.saturating_add(visits));
        let too_costly = DomError::not_supported("The XPath expression visits too many nodes.");
        if self.visits.get() > MAX_VISITS { Err(too_costly) } else { Ok(()) }
    }

    pub fn value(&self, expr: &Expr, focus: Focus) -> Result<Value, DomError> {
        let nodes = |expr| self.value(expr, focus)?.into_nodes();
        Ok(match expr {
            Expr::Literal(text) => Value::String(text.clone()),
            Expr::Number(number) => Value::Number(*number),
            Expr::Root => Value::Nodes(vec![self.dom.root(focus.item.node).into()]),
            Expr::Context => Value::Nodes(vec![focus.item]),
            Expr::Chain(first, rest) => {
                rest.iter().try_fold(self.value(first, focus)?, |left, (operator, right)| {
                    self.operate(left, operator, || self.value(right, focus))
                })?
            }
            Expr::Union(parts) => {
                let parts = parts.iter().map(nodes).collect::<Result<Vec<_>, _>>()?;
                Value::Nodes(self.in_order(parts.concat()))
            }
            Expr::Call(name, arguments) => {
                let arguments = arguments.iter().map(|argument| self.value(argument, focus));
                self.call(name, arguments.collect::<Result<_, _>>()?, focus)?
            }
            Expr::Filter(source, predicates) => Value::Nodes(self.filter(nodes(source)?, predicates)?),
            Expr::Path(start, steps) => {
                Value::Nodes(steps.iter().try_fold(nodes(start)?, |items, step| self.step(&items, step))?)
            }
        })
    }

    fn step(&self, origins: &[Item], Step { axis, test, predicates }: &Step) -> Result<Vec<Item>, DomError> {
        let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
        for &origin in origins {
            let mut items = axis.items(self.dom, origin);
            self.spend(1 + items.len())?;
            items.retain(|&item| test.accepts(self.dom, *axis, item));
            let kept = self.filter(items, predicates)?;
            found.extend(kept.into_iter().filter(|&item| origins.len() == 1 || seen.insert(item)));
        }
        if origins.len() > 1 {
            return Ok(self.in_order(found));
        } else if axis.is_reverse() {
            found.reverse();
        }
        Ok(found)
    }

    fn filter(&self, mut items: Vec<Item>, predicates: &[Expr]) -> Result<Vec<Item>, DomError> {
        for predicate in predicates {
            let size = items.len();
            for (item, position) in std::mem::take(&mut items).into_iter().zip(1..) {
                let passes = match self.value(predicate, Focus { item, position, size })? {
                    Value::Number(number) => number == position as f64,
                    other => other.boolean(),
                };
                items.extend(passes.then_some(item));
            }
        }
        Ok(items)
    }

    pub fn in_order(&self, mut items: Vec<Item>) -> Vec<Item> {
        if let [first, _, ..] = items[..] {
            let order = self
                .order
                .get_or_init(|| self.dom.inclusive_descendants(self.dom.root(first.node)).zip(0..).collect());
            items.sort_by_key(|item| (order.get(&item.node), item.attribute));
            items.dedup();
        }
        items
    }

    fn operate(
        &self,
        left: Value,
        operator: &str,
        right: impl FnOnce() -> Result<Value, DomError>,
    ) -> Result<Value, DomError> {
        let number = |value: &Value| value.number(self.dom);
        Ok(match operator {
            "or" => Value::Boolean(left.boolean() || right()?.boolean()),
            "and" => Value::Boolean(left.boolean() && right()?.boolean()),
            "+" => Value::Number(number(&left) + number(&right()?)),
            "-" => Value::Number(number(&left) - number(&right()?)),
            "*" => Value::Number(number(&left) * number(&right()?)),
            "div" => Value::Number(number(&left) / number(&right()?)),
            "mod" => Value::Number(number(&left) % number(&right()?)),
            _ => {
                let right = right()?;
                let (lefts, rights) = (self.comparands(&left, &right), self.comparands(&right, &left));
                self.spend(lefts.len().saturating_mul(rights.len()))?;
                Value::Boolean(
                    lefts.iter().any(|left| rights.iter().any(|right| self.compare(left, operator, right))),
                )
            }
        })
    }

    /// A set of nodes is compared through each node's text, except with a boolean.
    fn comparands(&self, value: &Value, other: &Value) -> Vec<Value> {
        match (value, other) {
            (Value::Nodes(_), Value::Boolean(_)) => vec![Value::Boolean(value.boolean())],
            (Value::Nodes(items), _) => {
                items.iter().map(|item| Value::String(item.string(self.dom))).collect()
            }
            _ => vec![value.clone()],
        }
    }

    fn compare(&self, left: &Value, operator: &str, right: &Value) -> bool {
        let order = || left.number(self.dom).partial_cmp(&right.number(self.dom));
        let is_equal = || match (left, right) {
            (Value::Boolean(_), _) | (_, Value::Boolean(_)) => left.boolean() == right.boolean(),
            (Value::String(left), Value::String(right)) => left == right,
            _ => order().is_some_and(|order| order.is_eq()),
        };
        match operator {
            "=" => is_equal(),
            "!=" => !is_equal(),
            "<" => order().is_some_and(|order| order.is_lt()),
            "<=" => order().is_some_and(|order| order.is_le()),
            ">" => order().is_some_and(|order| order.is_gt()),
            _ => order().is_some_and(|order| order.is_ge()),
        }
    }
}
