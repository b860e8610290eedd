//! The core function library. <https://www.w3.org/TR/1999/REC-xpath-19991116/#corelib>

use std::ops::RangeInclusive;

use super::evaluate::{Evaluator, Focus};
use super::{Item, Value};
use crate::{DomError, NodeData, names, ns};

/// How many arguments a function takes; `None` if there is no such function.
pub fn arity(name: &str) -> Option<RangeInclusive<usize>> {
    Some(match name {
        "last" | "position" | "true" | "false" => 0..=0,
        "local-name" | "namespace-uri" | "name" | "string" | "string-length" | "normalize-space"
        | "number" => 0..=1,
        "count" | "id" | "boolean" | "not" | "lang" | "sum" | "floor" | "ceiling" | "round" => 1..=1,
        "starts-with" | "contains" | "substring-before" | "substring-after" => 2..=2,
        "substring" => 2..=3,
        "translate" => 3..=3,
        "concat" => 2..=usize::MAX,
        _ => return None,
    })
}

fn round(number: f64) -> f64 {
    (number + 0.5).floor()
}

impl Evaluator<'_> {
    pub fn call(&self, name: &str, mut arguments: Vec<Value>, focus: Focus) -> Result<Value, DomError> {
        if arguments.is_empty() {
            arguments.push(Value::Nodes(vec![focus.item]));
        }
        let dom = self.dom;
        let string = |index: usize| arguments[index].string(dom);
        let number = |index: usize| arguments[index].number(dom);
        let nodes = || arguments[0].clone().into_nodes();
        Ok(match name {
            "last" => Value::Number(focus.size as f64),
            "position" => Value::Number(focus.position as f64),
            "count" => Value::Number(nodes()?.len() as f64),
            "sum" => {
                Value::Number(nodes()?.iter().map(|item| Value::String(item.string(dom)).number(dom)).sum())
            }
            "id" => Value::Nodes(self.by_ids(&arguments[0], focus.item)),
            "local-name" | "namespace-uri" | "name" => {
                Value::String(nodes()?.first().map(|&item| self.name_part(item, name)).unwrap_or_default())
            }
            "true" | "false" => Value::Boolean(name == "true"),
            "boolean" => Value::Boolean(arguments[0].boolean()),
            "not" => Value::Boolean(!arguments[0].boolean()),
            "lang" => Value::Boolean(self.is_in_language(focus.item, &string(0))),
            "number" => Value::Number(number(0)),
            "floor" => Value::Number(number(0).floor()),
            "ceiling" => Value::Number(number(0).ceil()),
            "round" => Value::Number(round(number(0))),
            "string-length" => Value::Number(string(0).chars().count() as f64),
            "starts-with" => Value::Boolean(string(0).starts_with(&string(1))),
            "contains" => Value::Boolean(string(0).contains(&string(1))),
            "normalize-space" => {
                Value::String(string(0).split_ascii_whitespace().collect::<Vec<_>>().join(" "))
            }
            "substring-before" => {
                Value::String(string(0).split_once(&string(1)).unwrap_or_default().0.into())
            }
            "substring-after" => Value::String(string(0).split_once(&string(1)).unwrap_or_default().1.into()),
            "substring" => {
                let start = round(number(1));
                let span = start..if arguments.len() > 2 { start + round(number(2)) } else { f64::INFINITY };
                Value::String(
                    string(0)
                        .chars()
                        .zip(1u32..)
                        .filter(|&(_, at)| span.contains(&f64::from(at)))
                        .map(|(c, _)| c)
                        .collect(),
                )
            }
            "translate" => {
                let (from, to) = (string(1), string(2));
                let translate =
                    |c| from.chars().position(|other| other == c).map_or(Some(c), |at| to.chars().nth(at));
                Value::String(string(0).chars().filter_map(translate).collect())
            }
            // `string` and `concat`.
            _ => Value::String((0..arguments.len()).map(string).collect()),
        })
    }

    fn by_ids(&self, ids: &Value, context: Item) -> Vec<Item> {
        let lists = match ids {
            Value::Nodes(items) => items.iter().map(|item| item.string(self.dom)).collect(),
            other => vec![other.string(self.dom)],
        };
        let root = self.dom.root(context.node);
        let ids = lists.iter().flat_map(|list| list.split_ascii_whitespace());
        self.in_order(ids.filter_map(|id| self.dom.element_by_id(root, id)).map(Item::from).collect())
    }

    fn name_part(&self, item: Item, function: &str) -> String {
        match (function, item.name(self.dom), self.dom.data(item.node)) {
            ("namespace-uri", name, _) => name.map(|name| name.ns.to_string()).unwrap_or_default(),
            ("local-name", Some(name), _) => name.local.to_string(),
            (_, Some(name), _) => names::qualified(name).into(),
            (_, None, NodeData::Instruction(instruction)) => instruction.target.to_string(),
            _ => String::new(),
        }
    }

    fn is_in_language(&self, item: Item, wanted: &str) -> bool {
        let language = self
            .dom
            .inclusive_ancestors(item.node)
            .find_map(|node| self.dom.attr_ns(node, &ns!(xml), "lang"));
        let parts = language.and_then(|language| language.split_at_checked(wanted.len()));
        parts.is_some_and(|(start, rest)| {
            start.eq_ignore_ascii_case(wanted) && (rest.is_empty() || rest.starts_with('-'))
        })
    }
}
